"""The paper's rule for choosing words, and its two rule tasks (Zhu, Rogers & Gibson, 2009)."""

from collections.abc import Mapping
from dataclasses import replace

from plumbing.errors import UserError
from stimuli.pool import Candidate, Pool
from stimuli.spec import DomainSpec
from stimuli.words import wisconsin
from stimuli.words.features import form_features
from stimuli.words.tasks import length_label

PAPERS_COUNT = 321
_USUAL_SCALES = ((0, 1), (1, 5), (1, 7), (1, 9), (0, 10), (0, 100))
_SPAN_THAT_TELLS_THE_SCALE = 0.7


def choose_words(pool: Pool, allowed: tuple[Candidate, ...], spec: DomainSpec) -> Pool:
    """The words to use, in order of rating if they have one, with their labels and features."""
    ratings = {word.id: word.rating for word in pool.candidates if word.rating is not None}
    credit = pool.credit
    if ratings:
        midpoint = infer_midpoint(ratings) if spec.midpoint == "auto" else spec.midpoint
        keep = (PAPERS_COUNT if len(ratings) > PAPERS_COUNT else "all") if spec.keep == "auto" else spec.keep
        ranked = sorted(allowed, key=lambda word: (ratings[word.id], word.id))
        kept = ranked if keep == "all" else _extremes(ranked, ratings, midpoint, keep)
        allowed = _with_valence(kept, ratings, midpoint)
        if midpoint:
            credit += f" Ratings above {midpoint:g} count as positive."
    words = _with_form(allowed)
    if wisconsin.are_the_papers(word.id for word in words):
        credit = f"The paper's {PAPERS_COUNT} words, from {wisconsin.DATABASE}"
        return Pool("word", "wisconsin", credit, words)
    return replace(pool, credit=credit, candidates=words)


def infer_midpoint(ratings: Mapping[str, float]) -> float:
    """The neutral rating: 0 if they are signed, else the middle of the narrowest usual scale they nearly fill."""
    low, high = min(ratings.values()), max(ratings.values())
    if low < 0 < high:
        return 0.0
    for bottom, top in _USUAL_SCALES:
        if bottom <= low and high <= top and high - low >= _SPAN_THAT_TELLS_THE_SCALE * (top - bottom):
            return (bottom + top) / 2
    raise UserError(
        f"The ratings run from {low:g} to {high:g}, which does not tell what scale they are on. "
        "Set midpoint to the neutral rating, such as midpoint = 5 for a scale of 1 to 9."
    )


def _extremes(
    ranked: list[Candidate], ratings: Mapping[str, float], midpoint: float, keep: int
) -> list[Candidate]:
    """The most extreme words, half from each end; of an odd number, the extra word is positive."""
    negative = [word for word in ranked if ratings[word.id] < midpoint]
    positive = [word for word in ranked if ratings[word.id] > midpoint]
    below, above = keep // 2, keep - keep // 2
    if len(negative) < below or len(positive) < above:
        raise UserError(
            f"Keeping {keep} words takes {below} below the midpoint {midpoint:g} and {above} above it, but "
            f'there are {len(negative)} and {len(positive)}. Lower keep or set it to "all", leave fewer '
            "words out, or correct the midpoint."
        )
    return negative[:below] + positive[-above:]


def _with_valence(
    words: list[Candidate], ratings: Mapping[str, float], midpoint: float
) -> tuple[Candidate, ...]:
    if not ratings[words[0].id] <= midpoint < ratings[words[-1].id]:
        raise UserError(f"All the ratings lie on one side of the midpoint {midpoint:g}. Correct it.")
    # Scaled by the whole table, so that leaving one word out moves no other.
    reach = max(abs(rating - midpoint) for rating in ratings.values())
    return tuple(
        replace(
            word,
            labels={"emotion": 1 if ratings[word.id] > midpoint else -1, **word.labels},
            features={"valence": 0.5 + (ratings[word.id] - midpoint) / (2 * reach), **word.features},
        )
        for word in words
    )


def _with_form(words: tuple[Candidate, ...]) -> tuple[Candidate, ...]:
    length = {word.id: length_label(word.id) for word in words}
    divides = len(set(length.values())) == 2
    return tuple(
        replace(
            word,
            labels={**word.labels, "length": length[word.id]}
            if divides and "length" not in word.labels
            else word.labels,
            # The union runs twice so that the lab's columns come first, and win where a name is shared.
            features={**word.features, **form_features(word.id), **word.features},
        )
        for word in words
    )
