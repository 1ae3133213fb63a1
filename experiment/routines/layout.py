"""The parts of the screen and the sizes of type, from the size of the real window."""

import math
from dataclasses import dataclass
from functools import cached_property

from experiment.display.geometry import Geometry, Length
from experiment.display.scene import MUTED, SMALLEST_TYPE, Box, Text
from plumbing.errors import UserError


@dataclass(frozen=True)
class Layout:
    """The part of a screen that a study uses, and the size that the study gives its items."""

    area: Box
    geometry: Geometry | None = None
    item_size: Length | None = None
    nominal: bool = False
    """Whether this is a windowless pilot's made-up screen, which no size can be held to."""

    @classmethod
    def within(cls, window: tuple[int, int], limit: tuple[int, ...] = ()) -> "Layout":
        """The whole window or, with a limit, that many pixels in its middle."""
        w, h = (min(pair) for pair in zip(window, limit or window, strict=True))
        return cls(Box(0, 0, *window).centered(w, h))

    def px(self, length: float) -> int:
        """A length that is given for 1024x768, on this screen."""
        return round(length * self._scale)

    @cached_property
    def _scale(self) -> float:
        return min(self.area.w / 1024, self.area.h / 768)

    @property
    def sets_size(self) -> bool:
        """Whether items take `item_size`, rather than a size that suits the screen."""
        return self.item_size is not None and not self.nominal

    def item_px(self, smallest: int, largest: int, what: str, setting: str = "item_size") -> int:
        """`item_size` in pixels. Outside the limits it is refused, naming the nearest size that is possible."""
        size = self.item_size
        assert size is not None
        if size.unit != "px" and self.geometry is None:
            raise UserError(
                f"A size in {size.unit} needs this screen's measurements. Give them once, with "
                "`rademacher check STUDY --width-cm W --distance-cm D`."
            )
        pixels = round(self.geometry.pixels(size) if self.geometry else size.amount)
        if smallest <= pixels <= largest:
            return pixels
        limit = largest if pixels > largest else smallest
        amount = self.geometry.measure(limit)[size.unit] if self.geometry else limit
        if pixels > largest:
            fault, cure, hundredths = "do not fit", "largest that fits", math.floor(100 * amount)
        else:
            fault, cure, hundredths = (
                "are too small to make out",
                "smallest possible",
                math.ceil(100 * amount),
            )
        raise UserError(
            f"{what} of {size} {fault} on {self.area.w}x{self.area.h} pixels. "
            f'The {cure} is {setting} = "{Length(hundredths / 100, size.unit)}", in study.toml.'
        )

    def type(self, size: float) -> int:
        """A size of type that is given for 1024x768, on this screen."""
        return max(SMALLEST_TYPE, self.px(size))

    @cached_property
    def body(self) -> Box:
        return self.area.rows(0, 0.92).inset(self.px(12))

    @cached_property
    def foot(self) -> Box:
        return self.area.rows(0.92, 1).inset(self.px(4))

    @cached_property
    def column(self) -> Box:
        """The body, narrowed to a line length that reads well."""
        return self.body.centered(self.px(820), self.body.h)

    def footnote(self, text: str, role: str = "") -> Text:
        return Text(self.foot, text, self.type(20), color=MUTED, role=role)
