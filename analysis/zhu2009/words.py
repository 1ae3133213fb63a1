"""The 2009 experiment's domains, conditions and measures, in the words of a manuscript."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from analysis.writing.wording import serial, spelled
from experiment.paradigms.analysis_plan import (
    ACCURACY,
    ANY,
    ARM,
    DOMAIN,
    FIT,
    OVERFITTING,
    POSITIVE,
    Hypothesis,
    N,
)
from experiment.paradigms.zhu2009.settings import NOISE, Condition, blocks_of

Label = Callable[[str], str]
"""Gives what reports call a field."""


def domain_in_words(name: str) -> str:
    """As in "words". A lab's own name for a domain stays as it is."""
    return {"word": "words", "shape": "shapes"}.get(name, name)


def block_in_words(block: Condition) -> str:
    """As in "20 words with random labels"."""
    labels = "random labels" if block.task == NOISE else f"the {block.task} rule"
    items = domain_in_words(block.domain)
    return f"{block.n:,} {items if items.endswith('s') else f'{items} items'} with {labels}"


def condition_in_words(name: str) -> str:
    """A condition of the design, with its blocks. One that is not of our form stays as it is."""
    try:
        blocks = Counter(blocks_of(name))
    except ValueError:
        return name
    return serial(
        (f"{spelled(times, 'block')} of " if times > 1 else "") + block_in_words(block)
        for block, times in blocks.items()
    )


def measure_in_words(measure: str, label: Label) -> str:
    return {ACCURACY: "accuracy", FIT: "complexity", OVERFITTING: "overfitting"}.get(measure) or label(
        measure
    )


def level_in_words(of: str, level: object, label: Label) -> str:
    """Where a score was taken, as in "in the long arm" and "for words"."""
    if of == ARM:
        return f"in the {level} arm"
    if of == DOMAIN:
        return f"for {domain_in_words(str(level))}"
    return f"at n = {level}" if of == N else f"where {label(of)} is {level}"


def expectation(hypothesis: Hypothesis, label: Label) -> str:
    """What a hypothesis says, as a clause: "accuracy is higher in the long arm than in the short arm"."""
    measure, of = measure_in_words(hypothesis.measure, label), hypothesis.of
    if steps := list(pairwise(level_in_words(of, level, label) for level in hypothesis.order)):
        return f"{measure} is {serial(f'higher {first} than {second}' for first, second in steps)}"
    if of in (ARM, DOMAIN):
        return f"{measure} differs between the {of}s"
    cause = "the number of studied items" if of == N else label(of)
    if hypothesis.expect == ANY:
        return f"{measure} varies with {cause}"
    return f"{measure} {'rises' if hypothesis.expect == POSITIVE else 'falls'} with {cause}"
