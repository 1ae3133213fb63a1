"""A table of words, with or without ratings, as a pool."""

import re
from dataclasses import replace
from pathlib import Path

from plumbing.decoding import NOTE_OPENING
from plumbing.english import some_of
from plumbing.errors import UserError
from plumbing.tables import is_number
from stimuli.own.columns import read_candidates, scale_features
from stimuli.own.item_table import ItemTable, read_item_table
from stimuli.pool import Candidate, Pool
from stimuli.spec import DomainSpec
from stimuli.store.choice import match_key
from stimuli.words import wisconsin

# The Wisconsin database's, the Glasgow Norms', and what a lab would write.
_RATING_HEADINGS = ("Emotion mean", "VAL M", "valence", "valence mean", "mean valence", "rating")
_SENSE_TAG = re.compile(r"(.+?)\s*[(（].+[)）]")
_TWINS_SHOWN = 5


def word_pool(path: Path, spec: DomainSpec) -> Pool:
    """Every usable word of the table. The credit says what was skipped, and how the file was read."""
    if spec.table:
        raise UserError("table goes with a folder of images. For words, source is the table: remove table.")
    table = read_item_table(path, spec.item_column, spec.sheet, spec.encoding)
    _require_known_encoding(table)
    rating = _rating_column(table, spec)
    listed = _without_senses(table)
    rows = [row for row in listed if rating is None or not table.is_missing(row, rating)]
    if not rows:
        raise UserError(f"No word in {path} has a rating. Fill them in, or set rating_column.")
    words, twins = _without_case_twins(read_candidates(table, spec, rows, rating))
    candidates = scale_features(words)
    is_wisconsin = wisconsin.licence_applies(word.id for word in candidates)
    origin = wisconsin.DATABASE if is_wisconsin else f"{path.name}."
    credit = f"These are not the paper's words: they come from {origin}"
    if len(rows) < len(listed):
        credit += f" Words skipped for want of a rating: {len(listed) - len(rows)}."
    if twins:
        more = f" and {len(twins) - _TWINS_SHOWN} more" if twins[_TWINS_SHOWN:] else ""
        credit += f" Of words that differ only in case, one is kept: {'; '.join(twins[:_TWINS_SHOWN])}{more}."
    return Pool("word", "words", " ".join([credit, *table.notes]), candidates)


def _without_case_twins(words: list[Candidate]) -> tuple[list[Candidate], list[str]]:
    """One of each set such as march and March, and a phrase on each choice.

    Norms rate the name apart from the word, and the word is in lower case. If their values agree, the first stays.
    """
    sets: dict[str, list[Candidate]] = {}
    for word in words:
        sets.setdefault(word.id.lower(), []).append(word)
    kept, choices = [], []
    for first, *others in sets.values():
        chosen = first
        if any(replace(other, id=first.id) != first for other in others):
            chosen = min(first, *others, key=lambda word: sum(map(str.isupper, word.id)))
        kept.append(chosen)
        choices += [f"{chosen.id}, not {word.id}" for word in (first, *others) if word is not chosen]
    return kept, choices


def _rating_column(table: ItemTable, spec: DomainSpec) -> int | None:
    if spec.rating_column.casefold() == "none":
        return None
    if spec.rating_column:
        return table.column(spec.rating_column, "rating_column")
    usual = table.find(_RATING_HEADINGS)
    if usual is None:
        for setting in ("rule_columns", "feature_columns"):
            for name in table.expand(getattr(spec, setting)):
                table.column(name, setting)  # A misspelt name is the likelier cause of an unexplained column.
        named = (spec.weight_column, *table.expand((*spec.rule_columns, *spec.feature_columns)))
        taken = {table.item_column, *(table.find([name]) for name in named if name)}
        unexplained = [
            heading
            for column, heading in enumerate(table.headings)
            if heading and column not in taken and any(is_number(row[column]) for row in table.rows.values())
        ]
        if unexplained:
            raise UserError(
                f"It is not clear whether a column of {table.path} holds valence ratings. "
                f'Set rating_column to "none" or to one of: {some_of(unexplained, "or")}.'
            )
    return usual


def _without_senses(table: ItemTable) -> list[int]:
    """The rows but for those such as "toast (bread)", which rate one sense of a word that has its own row."""
    words = {row: match_key(cells[table.item_column]) for row, cells in table.rows.items()}
    present = set(words.values())
    return [
        row for row, word in words.items() if not ((tag := _SENSE_TAG.fullmatch(word)) and tag[1] in present)
    ]


def _require_known_encoding(table: ItemTable) -> None:
    """Participants must not see words that rest on a guess. In a short list, a wrong one looks as good as the right."""
    guess = next((note for note in table.notes if note.startswith(NOTE_OPENING)), "")
    words = [word for row in table.rows.values() if not (word := row[table.item_column]).isascii()]
    if guess and words:
        name = guess.removeprefix(NOTE_OPENING).partition(",")[0]
        raise UserError(
            f"{table.path} is not UTF-8, so its encoding can only be guessed. As {name}, it has the words "
            f'{some_of(words)}. If they are spelt rightly, set encoding = "{name}" for this domain. If not, name the '
            "right one, such as windows-1250, windows-1254 or windows-1257, or save the file as CSV UTF-8."
        )
