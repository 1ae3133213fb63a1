"""The Method section's paragraphs, filled in from what the logs say was done."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import pandas as pd

from analysis.reading.batch import Batch
from analysis.sample.analysis_plan import Options
from analysis.sample.exclusions import known_flags
from analysis.sample.series import domain_names
from analysis.statistics.claims import MIN_PEOPLE
from analysis.writing.report import DEPARTURES, MATERIALS, PROCEDURE, Paragraph
from analysis.writing.wording import blank, span
from analysis.zhu2009 import published
from analysis.zhu2009.claims import Observation
from analysis.zhu2009.flags import FLAGS
from analysis.zhu2009.individuals import findings as individuals
from analysis.zhu2009.published import ITEMS
from analysis.zhu2009.scores import has_blocks
from experiment.paradigms.zhu2009.settings import NOISE
from experiment.routines.wording import Keys
from plumbing.english import capitalized, count, listed, spaced
from plumbing.errors import UserError
from stimuli.store import frozen

_PAPERS = {"study_seconds": 180, "sums": 10, "test_items": 100}


def of_series(batch: Batch, people: pd.DataFrame) -> list[Paragraph]:
    """The paragraphs on materials, procedure and departures from the paper."""
    settings = batch.settings_of(people)
    return [
        *(Paragraph(text, MATERIALS) for text in _materials(batch, people)),
        Paragraph(_design(people, settings), PROCEDURE),
        Paragraph(" ".join(_session(people, settings)), PROCEDURE),
        Paragraph(_departures(people, settings), DEPARTURES),
    ]


def _materials(batch: Batch, people: pd.DataFrame) -> Iterator[str]:
    for (domain, stimulus_set), own in people.groupby(["domain", "stimulus_set"]):
        sentences = [materials(domain, stimulus_set, _items(batch, domain, stimulus_set))]
        if len(pixels := own["item_px"].dropna()):
            is_text = stimulus_set.startswith(("vader-", "wisconsin-", "words-"))
            sentences.append(f"{'The type was' if is_text else 'Each item was'} {span(pixels)} pixels high.")
        yield " ".join([*sentences, *rules(stimulus_set, sorted(set(own["task"]) - {NOISE}))])


def _items(batch: Batch, domain: str, stimulus_set: str) -> int | None:
    """How many items the set has, if one of the studies holds it."""
    for study in batch.studies:
        with suppress(UserError, OSError, ValueError):
            return len(frozen.load(study, domain, stimulus_set).items)
    return None


def _design(blocks: pd.DataFrame, settings: Mapping[str, Any]) -> str:
    sentences = list(_blocks(blocks, settings))
    for is_noise, part in sorted(blocks.groupby(blocks["task"] == NOISE), key=lambda pair: not pair[0]):
        tasks = listed(sorted((part["domain"] if is_noise else part["domain"] + " " + part["task"]).unique()))
        sizes = part.groupby(["domain", "task", "n", "stimulus_set"])["session"].nunique()
        sentences.append(
            f"Labels {'were coin flips' if is_noise else 'followed a rule'} for {part['session'].nunique():,} "
            f"({tasks}; n = {listed(sorted(part['n'].unique()))}; {span(sizes)} in each condition)."
        )
    return " ".join(sentences)


def _blocks(blocks: pd.DataFrame, settings: Mapping[str, Any]) -> Iterator[str]:
    if not has_blocks(blocks):
        yield "Each participant served in one condition."
        return
    each = blocks.groupby("session").agg(done=("session", "size"), due=("blocks_due", "first"))
    how_many = span(each["due"].fillna(each["done"]))
    if order := settings.get("block_order"):
        are_alike = len(blocks[["domain", "task", "n"]].drop_duplicates()) == 1
        yield f"Each participant was given {how_many} blocks{'' if are_alike else f', {in_order(order)}'}."
        yield "Each block had its own study phase and test, a break came between blocks, and no item returned."
    else:
        yield f"Each participant did {how_many} blocks. {blank('their order, and whether items returned')}"
    if short := int((each["done"] < each["due"]).sum()):
        yield f"Of those analyzed, {short:,} stopped early; the blocks that they finished count."


def in_order(block_order: str) -> str:
    """The phrase that says in what order a session's blocks come."""
    return (
        "in a fixed order" if block_order == "fixed" else "in an order counterbalanced by a Williams design"
    )


def _session(people: pd.DataFrame, settings: Mapping[str, Any]) -> Iterator[str]:
    medium, seconds, sums = people["medium"].iloc[0], people["study_seconds"].dropna(), settings.get("sums")
    sampling = listed(sorted(set(people["sampling"].unique()) - {""}), "or").replace("_", " ")
    if medium == "screen" and settings.get("practice"):
        yield "Participants first practised the keys on the two categories' names."
    drawn = f", drawn {sampling}," if sampling else f" {blank('how they were drawn')}"
    shown = f"all at once for {span(seconds)} s" if len(seconds) else blank("how, and for how long")
    yield f"Each studied n labelled items{drawn} {shown}."
    if not isinstance(sums, int):
        yield blank("any task between study and test")
    elif sums:
        yield f"They then worked {count(sums, 'two-digit sum')} (addition or subtraction)."
    novel = people.loc[people["task"] != NOISE, "test_items"]
    mixed = f"; in the rule tasks these were mixed with {span(novel)} further draws" if novel.any() else ""
    yield f"In the test they sorted the same items without their labels{mixed}."
    if medium == "screen" and settings:
        how = (
            "together on a sheet, where answers could be changed until it was submitted,"
            if _is_sheet(settings)
            else "one at a time"
        )
        yield f"Items appeared {how} in a new random order, without feedback or a time limit. {keys(settings)}"
    elif medium == "paper":
        yield "As in the original, the test was on paper, so people could compare items and change answers."
    else:
        yield blank("how the test was given, and with which keys")
    if "interview_suspected_random" in people and (people["interview_suspected_random"] != "").any():
        yield "Last, they described any rule or hunch, and said whether they had suspected that there was no rule."


def _is_sheet(settings: Mapping[str, Any]) -> bool:
    return settings.get("test_layout") == "sheet"


def keys(settings: Mapping[str, Any]) -> str:
    """The sentence that names the response keys."""
    try:
        captions = Keys.model_validate(settings["keys"]).captions()
    except (KeyError, ValueError):
        return blank("the response keys")
    a, b = captions["key_a"], captions["key_b"]
    mouse = " The mouse could be used too." if _is_sheet(settings) else ""
    if settings.get("key_assignment") == "counterbalanced":
        return f"The keys were {a} and {b}, and which stood for which category was counterbalanced.{mouse}"
    return f"The key {a} stood for the first category, and {b} for the second.{mouse}"


def _departures(people: pd.DataFrame, settings: Mapping[str, Any]) -> str:
    medium, sets = people["medium"].iloc[0], people["stimulus_set"].unique()
    found = []
    if medium == "screen":
        found.append(
            "the test's sheet was on a screen, not on paper"
            if _is_sheet(settings)
            else "the test showed one item at a time on a screen, where the original was one sheet of paper on which "
            "people could compare items and change answers"
        )
        if settings.get("practice"):
            found.append("a practice with the keys was added")
        if settings.get("countdown"):
            found.append("the study screen showed the time left")
    if has_blocks(people):
        found.append("people did several blocks, where the original gave each one")
    if any(name.startswith("shapes-") for name in sets):
        found.append("the shapes were a reconstruction, as the original generator is not published")
    if any(name.startswith(("vader-", "words-")) for name in sets):
        found.append("the words were not the original's")
    if others := sorted(
        {name for name, items in domain_names(people) if not published.is_papers_domain(name, items)}
    ):
        found.append(f"the original had no domain {listed(others, 'or')}")
    if sizes := sorted(set(people["n"].unique()) - {5, 10, 20, 40}):
        found.append(f"it did not run n = {listed(sizes, 'or')}")
    if (people["sampling"] == "without_replacement").any():
        found.append("no item was drawn twice, where the original and its theorems draw with replacement")
    found += _other_numbers(people, settings)
    text = (
        f"The study departs from {published.CITATION} as follows. {capitalized('; '.join(found))}."
        if found
        else ""
    )
    if not settings:
        return f"{text} {blank('any departures from the original procedure that these files do not record')}".strip()
    return (
        f"{text} The instructions were reconstructed, since the original's are not published in full.".strip()
    )


def _other_numbers(people: pd.DataFrame, settings: Mapping[str, Any]) -> Iterator[str]:
    ours = {
        "study_seconds": people["study_seconds"].dropna().unique(),
        "sums": [sums] if isinstance(sums := settings.get("sums"), int) else [],
        "test_items": people.loc[people["task"] != NOISE, "test_items"].unique(),
    }
    forms = {
        "study_seconds": "the study time was {} s",
        "sums": "there were {} sums",
        "test_items": "rule tests had {} further draws",
    }
    for name, values in ours.items():
        if set(values) - {_PAPERS[name]}:
            yield f"{forms[name].format(span(values))}, not {_PAPERS[name]}"


def analysis(options: Options, judged: Sequence[Observation], in_blocks: bool, repeated: bool) -> list[str]:
    """The paragraphs on the statistics, with the rule for each observation that is `judged`.

    `repeated` says whether people do a condition in more than one of their blocks.
    """
    paragraphs = [
        "A participant's fit is |(2/n) Σ label × response| over the n studied items, with the categories coded "
        "±1. Complexity, R, is the mean fit in a noise condition. Because of the absolute value, guessing scores "
        "above zero, so each R is tested against the exact distribution for guessing. Fits pile up at 2, where "
        "a t interval fails. The 95% interval for R is therefore the mean ± 1.96 standard errors after adding "
        "one imaginary guesser for the lower limit, and half an imaginary perfect participant for the upper "
        "(three quarters for n > 20; for n < 5, one participant at each end of the scale). "
        "Differences and trends are weighted sums of cell means, tested without assuming equal variances "
        "(Welch, 1947; Satterthwaite, 1946), with Hedges' g as the effect size. Those of domains at each n are "
        "adjusted for their number (Holm, 1979).",
        "Overfitting is test error, over the further draws alone, minus training error. The bound on test "
        f"error is training error + R/2 + √(ln(1/δ)/2n) (Bartlett & Mendelson, 2002), with δ = {options.delta:g}.",
    ]
    decided = [f"{each.text}: {each.rule[0].lower()}{each.rule[1:]}" for each in judged]
    if decided:
        paragraphs.append(
            f"The original's claims are judged on cells of at least {MIN_PEOPLE} people, and only if accuracy on "
            f"the studied items exceeds guessing (exact p < .001). {' '.join(decided)}"
        )
    if options.by:
        paragraphs.append(
            f"The groups of {options.by} are compared within each condition by Welch's test: on fit for noise, and "
            "on overfitting for a rule."
        )
    if in_blocks:
        paragraphs.append(
            spaced(individuals.BLOCKS_METHOD, individuals.RELIABILITY_METHOD if repeated else "")
        )
    if options.covariates:
        paragraphs.append(individuals.COVARIATES_METHOD)
    return paragraphs


def flag_rules(exclude_flags: Sequence[str]) -> str:
    """The paragraph that says which quality flags exclude a session."""
    names = known_flags(exclude_flags, FLAGS)
    rule = f"A session is excluded if {listed((FLAGS[name] for name in names), 'or if')}. Other quality flags"
    return (
        f"{rule if names else 'Quality flags'} exclude nobody. As checks, the estimates are repeated without "
        "flagged sessions, and without those who suspected that there was no rule."
    )


_RULES = {
    ("shapes", "threshold"): "the smoother half of the shapes",
    ("shapes", "band"): "the middle half of the range",
    **{
        (family, task): members
        for family in ("vader", "wisconsin")
        for task, members in (("emotion", "the positive words"), ("length", "the words of over five letters"))
    },
    ("words", "length"): "the words of over five letters",
}


def materials(domain: str, stimulus_set: str, items: int | None) -> str:
    """The sentence on one domain. A stimulus set's name begins with its family, such as vader-."""
    family, many = stimulus_set.partition("-")[0], f"{items:,}" if items else blank("how many")
    described = {
        "shapes": f"{many} rendered three-dimensional shapes, ranging from spiky to smooth",
        "vader": f"{many} English words with the most negative and the most positive ratings in the VADER "
        "lexicon (Hutto & Gilbert, 2014), after a language model had screened it for unsuitable entries",
        "wisconsin": f"the original's {ITEMS} words, the most negative and the most positive of the Wisconsin "
        "ratings (Medler et al., 2005)",
        "words": f"{many} words {blank('their source, and how they were chosen')}",
        "images": f"{many} pictures {blank('what they show, and their source')}",
    }
    return f"The domain {domain} consisted of {described.get(family) or blank('what the items were, and how many')}."


def rules(stimulus_set: str, tasks: Sequence[str]) -> Iterator[str]:
    """A sentence on each of a domain's rule tasks."""
    for task in tasks:
        members = _RULES.get((stimulus_set.partition("-")[0], task)) or blank("which items")
        yield f"In the {task} task, the first category was {members}."
