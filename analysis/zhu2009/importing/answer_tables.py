"""The table of answers: one row a test answer, any number of people. Paper sheets and other software use it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
from statistics import median
from typing import NamedTuple

from analysis.reading.options import option
from analysis.reading.problems import Problems
from analysis.reading.session_data import UNKNOWN, SessionData, Table, events_of
from analysis.reading.where import NOTHING, NumberedRow, chosen_rows, value_key
from analysis.sample.series import GROUP
from analysis.zhu2009.importing import correctness
from analysis.zhu2009.importing.answer_columns import REQUIRED, AnswerColumns, check_column_map, find_columns
from analysis.zhu2009.importing.codes import CODED, decoded, unwrapped
from analysis.zhu2009.importing.correctness import CORRECT
from experiment.log import data_use
from experiment.log.columns import DATA_USE, Value
from experiment.roster.file_entries import TABLE, FileEntry
from plumbing.english import count, printable
from plumbing.errors import UserError
from plumbing.tables import from_text, is_number, parse_number

__all__ = ["check_column_map", "read"]

MAX_N = 10_000

_PER_SECOND = {"s": 1, "ms": 1000}
# Nobody's median response takes 50 s, or 50 ms.
_TELLS_THE_UNIT = 50
_WITH_THOUSANDS = re.compile(r"[1-9]\d?[.,]\d{3}")
_OTHER_MEANING = "If that column means something else, add --ignore {}."


class Answer(NamedTuple):
    number: int
    cells: dict[str, str]
    """By our names. The label, response and role are decoded."""
    row: list[str]


def read(table: Table, problems: Problems) -> list[SessionData]:
    """The sessions in a table of answers, or their blocks. A person who cannot be read is left out."""
    table, columns = find_columns(table)
    people: dict[str, list[Answer]] = {}
    for answer in _answers(table, columns):
        people.setdefault(answer.cells["participant"], []).append(answer)
    if nameless := people.pop("", None):
        problems.left_out(
            table.file,
            f"{table.where(nameless[0].number)} has no participant ({count(len(nameless), 'such row')}). "
            "Put the id on every row, or choose the answers' rows with --where COLUMN=VALUE.",
        )
    elif not people:
        raise UserError("The table has a header and no answers.")

    every = [answer for answers in people.values() for answer in answers]
    _require_true_labels(table, columns, every)
    blocks: list[list[Answer]] = []
    for participant, answers in people.items():
        try:
            blocks += _split(table, columns, answers)
        except UserError as error:
            problems.left_out(table.file, f"Participant {participant}: {error}")
    fields = {
        name: column
        for name, column in columns.others.items()
        if all(len(_field_values(answers, column)) <= 1 for answers in blocks)
    }
    times = [_times(table, answers) for answers in blocks]
    per_second = _per_second(table, [own for own, _ in times])
    sessions = []
    for answers, (own, warnings) in zip(blocks, times, strict=True):
        seconds = [time / per_second if per_second and time is not None else None for time in own]
        sessions.append(replace(_session(table, answers, fields, seconds), warnings=warnings))
        if (column := columns.others.get(DATA_USE)) is not None:
            sessions[-1].fields[DATA_USE] = data_use.decisive(
                data_use.of_typed(own.row[column]) for own in answers
            )
    return sessions


def _answers(table: Table, columns: AnswerColumns) -> Iterator[Answer]:
    """The rows that are test answers."""
    rows = _of_the_test(
        _without_closing_line(chosen_rows(table, columns.header, columns.ours), columns), columns
    )
    decode = cache(partial(decoded, table))
    width, has_other_rows = len(columns.header.names), columns.has_other_rows
    required = [columns.ours[name] for name in (*REQUIRED, CORRECT) if name in columns.ours]
    implied = columns.implied
    for number, row in rows:
        row = row + [""] * (width - len(row)) if len(row) < width else row
        if not any(row[column] for column in required):
            continue
        cells = {name: from_text(row[column]) for name, column in columns.ours.items()} | columns.constants
        cells["written response"] = cells[CORRECT if implied == "response" else "response"]
        for name in CODED:
            cells[name] = "" if name == implied else decode(name, cells[name])
        was_asked = bool(cells["label"])
        if CORRECT in cells:
            correctness.fill_in(table, number, cells, implied)
            was_asked = was_asked or cells[CORRECT].casefold() not in NOTHING
        if cells["response"] or not has_other_rows or (was_asked and cells["role"]):
            yield Answer(number, cells, row)


def _require_true_labels(table: Table, columns: AnswerColumns, answers: list[Answer]) -> None:
    """Raises UserError if what was given as the labels cannot be them. The answers would then seem to be guesses."""
    cure = "name it with --column correct=HEADING"
    right_or_wrong = [
        name
        for name in CODED[:2]
        if (column := columns.ours.get(name)) is not None
        and correctness.is_such_a_column(columns.header.names[column], {each.row[column] for each in answers})
    ]
    if "label" in columns.constants:
        if not right_or_wrong and CORRECT not in columns.ours:
            raise UserError(
                f"--constant label gives every item one label. If a column says which answers were right, {cure}."
            )
    elif right_or_wrong:
        theirs = columns.header.as_written(table.rows)[columns.ours[right_or_wrong[0]]]
        raise UserError(
            f"The column {theirs!r} is given as the {right_or_wrong[0]}, but seems to say which answers were right. "
            f"If it does, {cure}. If it holds categories, rename it."
        )


def _without_closing_line(rows: list[NumberedRow], columns: AnswerColumns) -> list[NumberedRow]:
    """The rows but for a last one such as Gorilla's END OF FILE. A row cut off within its id is no such line."""
    if len(rows) < 2 or len(columns.header.names) < 2 or any(rows[-1][1][1:]):
        return rows
    text, earlier = rows[-1][1][0], {row[0] for _, row in rows[:-1]}
    return rows if any(cell.startswith(text) for cell in earlier) else rows[:-1]


def _of_the_test(rows: list[NumberedRow], columns: AnswerColumns) -> list[NumberedRow]:
    """The rows of the phase `test`, if a column called phase has any."""
    if (column := columns.ours.get("phase")) is None:
        return rows
    phases = ["".join(row[column : column + 1]).casefold() for _, row in rows]
    if "test" not in phases:
        return rows
    return [row for row, phase in zip(rows, phases, strict=True) if phase in ("test", "")]


def _split(table: Table, columns: AnswerColumns, answers: list[Answer]) -> Iterator[list[Answer]]:
    """One person's answers by session and block. A row that belongs nowhere spoils them all: it may be from any."""
    needed = ["domain", "task", "n", *(name for name in ("arm", "block") if name in columns.ours)]
    width = len(columns.header.names)
    sessions: dict[tuple[str, ...], list[Answer]] = {}
    for answer in answers:
        number, cells, row = answer
        if len(row) > width and any(row[width:]):
            raise UserError(
                f"{_at(table, number)} has more cells than the header. Look for a stray comma, or add a heading."
            )
        for name in needed:
            if not cells[name] or (name == "arm" and cells[name].casefold() in NOTHING - {"none"}):
                raise UserError(
                    f"{_at(table, number)} has no {name}. Fill it in, or choose the answers' rows with --where "
                    "COLUMN=VALUE."
                )
        if not (n := _n(cells["n"])):
            raise UserError(
                f"{_at(table, number)}: n is {cells['n']!r}. Give the number of studied items, from 1 to "
                f"{MAX_N:,}. {_OTHER_MEANING.format('n')}"
            )
        cells["domain"], cells["task"], cells["n"] = cells["domain"].casefold(), cells["task"].casefold(), n
        condition = () if "block" in cells else (cells["domain"], cells["task"], n)
        sessions.setdefault((cells.get("session", ""), *condition), []).append(answer)
    blocks = []
    for session in sessions.values():
        _require_one_value(session, [name for name in (*GROUP, "arm") if name in columns.ours], "session")
        blocks += _blocks(session) if "block" in columns.ours else [session]
    return (_without_study_rows(block) if columns.has_other_rows else block for block in blocks)


def _blocks(session: list[Answer]) -> list[list[Answer]]:
    """A session's answers by block, in the order of their rows."""
    blocks: dict[str | float, list[Answer]] = {}
    for answer in session:
        blocks.setdefault(value_key(answer.cells["block"]), []).append(answer)
    for block in blocks.values():
        _require_one_value(block, ["domain", "task", "n"], "block")
    return list(blocks.values())


def _require_one_value(answers: list[Answer], names: list[str], unit: str) -> None:
    for name in names:
        if len(values := _values(answers, name)) > 1:
            message = f"{name} is both {values[0]!r} and {values[1]!r}. Make one {unit}'s rows agree."
            if name in GROUP:
                message += f" {_OTHER_MEANING.format(name)}"
            raise UserError(message)


def _without_study_rows(answers: list[Answer]) -> list[Answer]:
    """The answers but for empty train rows beyond n. A runner's study loop has labels too, and asks for nothing."""
    train = [answer for answer in answers if answer.cells["role"] == "train"]
    surplus = max(len(train) - int(answers[0].cells["n"]), 0)
    unasked = set([answer.number for answer in train if not answer.cells["written response"]][:surplus])
    return [answer for answer in answers if answer.number not in unasked]


def _at(table: Table, number: int) -> str:
    where = table.where(number)
    return where[0].lower() + where[1:]


@lru_cache(maxsize=64)
def _n(cell: str) -> str:
    """The number of studied items in plain digits; empty if the cell is not one."""
    try:
        n = parse_number(cell)
    except ValueError:
        return ""
    return str(int(n)) if n.is_integer() and 1 <= n <= MAX_N else ""


def _values(answers: list[Answer], name: str) -> list[str]:
    return _distinct(dict.fromkeys(answer.cells.get(name, "") for answer in answers))


def _field_values(answers: list[Answer], column: int) -> list[str]:
    return _distinct(dict.fromkeys(answer.row[column] for answer in answers))


def _distinct(cells: dict[str, None]) -> list[str]:
    return list({cell.casefold(): cell for cell in cells if cell}.values())


def _session(
    table: Table, answers: list[Answer], fields: dict[str, int], times: list[float | None]
) -> SessionData:
    first = answers[0].cells
    identity = {
        "paradigm": "zhu2009",
        "participant": first["participant"],
        "session": first.get("session", ""),
        "condition": f"{first['domain']}/{first['task']}/{first['n']}",
        **{name: (_values(answers, name) or [UNKNOWN])[0].casefold() for name in GROUP},
    }
    shared: dict[str, Value] = {
        "phase": "test",
        "domain": first["domain"],
        "task": first["task"],
        "n": int(first["n"]),
    }
    events = [
        {
            **shared,
            "row": number,
            "item": cells.get("item", ""),
            "role": cells["role"],
            "label": cells["label"],
            "response": cells["response"],
            "rt": rt,
        }
        for (number, cells, _), rt in zip(answers, times, strict=True)
    ]
    values = {
        name: printable(from_text(value))
        for name, column in fields.items()
        for value in _field_values(answers, column)
    }
    return SessionData(
        table.file,
        identity,
        events_of("zhu2009", events),
        fields=values,
        entry=FileEntry(
            TABLE,
            first.get("session", ""),
            first["participant"],
            complete=sum(answer.cells["role"] != "novel" for answer in answers) == int(first["n"]),
            visit=parse_number(identity["session"]) if is_number(identity["session"]) else None,
        ),
        arm=first.get("arm", ""),
        block=first.get("block", ""),
    )


def _times(table: Table, answers: list[Answer]) -> tuple[list[float | None], list[str]]:
    """Each answer's response time, and a warning about the first that is no number."""
    times: list[float | None] = []
    warnings: list[str] = []
    for number, cells, _ in answers:
        text = unwrapped(cells.get("rt", ""))
        try:
            times.append(None if text.casefold() in NOTHING else parse_number(text))
        except ValueError:
            times.append(None)
            warnings = warnings or [
                f"{table.where(number)}: the rt {cells['rt']!r} is not a number. The answer is used without it."
            ]
    for index in _with_thousands_marks(answers, times, table.column_map.rt_unit):
        times[index] = float(re.sub("[.,]", "", answers[index].cells["rt"]))
    return times, warnings


def _with_thousands_marks(answers: list[Answer], times: list[float | None], unit: str | None) -> list[int]:
    """The places of times such as 1,034 that stand among whole milliseconds."""
    marked = [
        index for index, each in enumerate(answers) if _WITH_THOUSANDS.fullmatch(each.cells.get("rt", ""))
    ]
    if not marked:
        return []
    others = [time for index, time in enumerate(times) if time is not None and index not in marked]
    are_milliseconds = unit == "ms" or bool(others and median(others) >= _TELLS_THE_UNIT)
    return marked if are_milliseconds and all(time.is_integer() for time in others) else []


def _per_second(table: Table, blocks: list[list[float | None]]) -> int | None:
    """How many of the table's times make a second; None, with a warning, if its unit is in doubt."""
    unit, known = table.column_map.rt_unit, ([time for time in own if time] for own in blocks)
    if not (medians := [median(own) for own in known if own]):
        return 1
    if unit:
        table.effects.met.add(option("rt-unit", unit))
    if unit is None and max(medians) >= _TELLS_THE_UNIT:
        doubt = f"a person's median is {_TELLS_THE_UNIT} or more. Add --rt-unit ms, or --rt-unit s"
    elif unit == "ms" and median(medians) < _TELLS_THE_UNIT:
        doubt = f"with --rt-unit ms, they would be under {_TELLS_THE_UNIT} ms. If they are seconds, give --rt-unit s"
    else:
        return _PER_SECOND[unit or "s"]
    table.effects.warn(table.file, f"Its response times are not used: {doubt}.")
    return None
