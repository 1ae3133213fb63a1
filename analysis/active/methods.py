"""The methods paragraphs, filled in from what the logs say was done."""

from collections.abc import Collection, Mapping

import pandas as pd

from analysis.active.claims import LOW_NOISE
from analysis.active.rates import RATE_ALPHA
from analysis.active.theory import FLOOR_TEXT
from analysis.reading.batch import Batch
from analysis.statistics.intervals import RESAMPLES
from analysis.writing.report import DEPARTURES, PROCEDURE, Paragraph
from experiment.paradigms.active.settings import ACTIVE, RANDOM, YOKED, ActiveSettings
from plumbing.english import count, listed

_EGGS = {
    RANDOM: "were given eggs drawn uniformly (random)",
    ACTIVE: "chose each egg with the mouse wheel or the arrow keys (active)",
    YOKED: "were given the eggs that probabilistic bisection picked, knowing the noise (yoked)",
}

ANALYSIS = (
    "Error is |guess − threshold|, averaged over participants at each n. The decay constant is minus the "
    "least-squares slope of its logarithm on n. The spacing of the shapes puts a floor under the error, so "
    f"only guesses made before the mean error first reached {FLOOR_TEXT} were fitted; where that left one "
    "guess, the line was drawn from the error of the starting egg, at n = 0. Mean errors have expanded "
    f"percentile intervals (Hesterberg, 2015) from {RESAMPLES:,} resamples of participants. Slopes have jackknife "
    "intervals, widened to allow for a rare participant who does not learn and for doubt about where the floor "
    "is reached. "
    "Conditions were compared by Welch's test on the logarithm of "
    "each participant's mean error in a block, with Holm's (1979) adjustment over all such tests. Each numbered "
    f"finding is judged once, across noise levels, of which those up to {LOW_NOISE:g} count as low. Claims about "
    f"a rate rest on one-sided jackknife t tests at {RATE_ALPHA:g}. The fall counts as exponential if n explains "
    "log error beyond ln(n + 1), and ln(n + 1) adds nothing to n at 0.025. It counts as a power law only if that "
    "also improves on an exponential that levels off. "
    "None is granted unless participants' guesses beat the starting egg (one-sided t test, p < .001)."
)


def procedure(batch: Batch, guesses: pd.DataFrame) -> list[Paragraph]:
    """The paragraphs on what one set of sessions did, and on what in it was our choice."""
    people = batch.sessions.loc[guesses["session"].unique()]
    first = batch.events[batch.events["session"] == people.index[0]]
    sizes, noise, n = people["condition"].value_counts().to_dict(), set(guesses["noise"]), guesses["n"]
    return _paragraphs(sizes, noise, n.max(), n.min(), bool((first["noise_told"] == 1).any()))


def planned_procedure(settings: ActiveSettings) -> list[Paragraph]:
    """The same, of a study that has yet to be run."""
    sizes = {name: settings.design[name] for name in settings.conditions}
    return _paragraphs(sizes, settings.noise, settings.eggs, settings.guess_every, settings.tell_noise)


def _paragraphs(
    sizes: Mapping[str, int], noise: Collection[float], eggs: int, guess_every: int, is_told: bool
) -> list[Paragraph]:
    groups = listed(f"{sizes[name]:,} {how}" for name, how in _EGGS.items() if name in sizes)
    told = "told" if is_told else "not told"
    task = (
        "Eggs from spiky (0) to smooth (1) hatched snakes below a hidden threshold and birds from it upward. "
        f"Each participant had {count(len(noise), 'block')} of {count(eggs, 'egg')}, in random order, in which each "
        f"outcome was flipped with probability {listed(f'{level:g}' for level in sorted(noise))}. They were "
        f"{told} each block's probability. Every block had its own threshold, uniform on [1/16, 15/16]. "
        f"Of the participants, {groups}. After every {count(guess_every, 'egg')} they set their best guess of "
        "the boundary, starting from the middle egg, without feedback."
    )
    choices = (
        f"That participants were {told} the noise was our choice: the sources that we had do not say whether the "
        "original's were. The number and length of the blocks, their noise levels, the instructions, the shapes "
        "and the pictures are reconstructed, and may differ from the original's."
    )
    return [Paragraph(task, PROCEDURE), Paragraph(choices, DEPARTURES)]
