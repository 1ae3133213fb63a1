"""What `power` was asked for."""

from collections.abc import Sequence
from dataclasses import dataclass

from experiment.paradigms.settings import Settings
from experiment.paradigms.zhu2009.settings import MOST_BLOCKS
from plumbing.errors import UserError


@dataclass(frozen=True)
class Effects:
    """The effects for which people are to be traded against blocks. Whatever is None comes from the data."""

    correlation: float | None = None
    arm_difference: float | None = None
    reliability: float | None = None
    """The reliability of one block's score."""
    blocks: Sequence[int] = ()

    def __post_init__(self) -> None:
        for option, value, top, example in (
            ("--correlation", self.correlation, 1, 0.3),
            ("--arm-difference", self.arm_difference, 2, 0.2),
        ):
            if value is not None and not 0 < abs(value) < top:
                raise UserError(
                    f"{option} cannot be {value:g}. Give a size between 0 and {top}, such as {example}."
                )
        if self.reliability is not None and not 0 < self.reliability <= 1:
            raise UserError(f"--reliability cannot be {self.reliability:g}. Give one above 0 and up to 1.")
        if not all(1 <= blocks <= MOST_BLOCKS for blocks in self.blocks):
            raise UserError(f"--blocks must be from 1 to {MOST_BLOCKS}.")

    @property
    def any_given(self) -> bool:
        return self != Effects()


@dataclass(frozen=True)
class Request:
    """The options of `power`, but for those that say which sessions to read."""

    width: float = 0.2
    """The wanted width of a 95% interval."""
    power: float = 0.8
    alpha: float = 0.05
    minutes: float | None = None
    """The lab time for one person, if it is not to be taken from the data."""
    means: Sequence[float] = ()
    """With `sds` and `sizes`: the cells that are expected, in place of data."""
    sds: Sequence[float] = ()
    sizes: Sequence[int] = ()
    paper: bool = False
    """Whether to expect the paper's effects, in place of data."""
    effects: Effects = Effects()
    settings: Settings | None = None
    """Those of the study that is planned, if it declares hypotheses."""

    def __post_init__(self) -> None:
        if not 0.001 <= self.width <= 2:
            raise UserError(f"--width cannot be {self.width:g}. Give one from 0.001 to 2, such as 0.2.")
        if not 0 < self.alpha < self.power < 1:
            raise UserError(
                f"--power {self.power:g} and --alpha {self.alpha:g} must be probabilities, with the power the "
                "larger: such as 0.8 and 0.05."
            )

    @property
    def states_cells(self) -> bool:
        return bool(self.means or self.sds or self.sizes)
