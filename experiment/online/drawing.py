"""A scene as the page draws it. It has no roles and no file names: only lines of text, panels and numbered pictures."""

import io
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from experiment.display.fonts import right_to_left
from experiment.display.painter import paint
from experiment.display.scene import HELD, Box, Drawing, Panel, Part, Picture, Scene, Text, parts
from experiment.display.typesetter import Typesetter

_SHARPEST = 400
"""Pictures are sent at twice their size, for dense screens, up to this many pixels."""


@dataclass
class PageDrawing:
    """Turns one session's scenes into JSON. Pictures are numbered as they first appear, which tells nothing of them."""

    fonts: Sequence[Path]
    """The fonts that the server offers. A text names one by its place here."""
    _numbers: dict[Picture | Drawing, int] = field(default_factory=dict)
    _delivered: set[int] = field(default_factory=set)
    _waiting: dict[int, str] = field(default_factory=dict)

    def parts(self, scene: Scene, typesetter: Typesetter) -> list[dict[str, Any]]:
        return [
            self._part(part, typesetter) | {"box": part.box} | ({"held": True} if part.role == HELD else {})
            for part in parts(scene)
        ]

    def take_pictures(self) -> dict[int, str]:
        """Those that `parts` has named, and that this connection has not been given."""
        waiting, self._waiting = self._waiting, {}
        self._delivered |= waiting.keys()
        return waiting

    def forget_deliveries(self) -> None:
        self._delivered.clear()

    def _part(self, part: Part, typesetter: Typesetter) -> dict[str, Any]:
        if isinstance(part, Text):
            size, lines = typesetter.placed(part)
            ascent, descent = typesetter.font(size, part.bold).getmetrics()
            return {
                "kind": "text",
                "lines": [(line, middle + (ascent - descent) / 2) for line, middle in lines],
                "size": size,
                "font": self.fonts.index(typesetter.file(part.bold)),
                "color": part.color,
                "align": part.align,
                "direction": "rtl" if right_to_left(part.text) else "ltr",
            }
        if isinstance(part, Panel):
            looks = {name: getattr(part, name) for name in ("fill", "outline", "thickness", "radius")}
            return {"kind": "panel", **looks}
        side = max(part.box.w, part.box.h)
        scale = min(2, max(1, _SHARPEST / side))
        source = replace(part, box=Box(0, 0, round(part.box.w * scale), round(part.box.h * scale)), role="")
        number = self._numbers.setdefault(source, len(self._numbers))
        if number not in self._delivered:
            self._waiting[number] = _encoded(source)
        return {"kind": "picture", "picture": number}


@lru_cache(maxsize=4096)
def _encoded(source: Picture | Drawing) -> str:
    """The pixels alone, as WebP in base 64. Small drawings, such as the cards with their thin lines, lose nothing."""
    is_lossless = isinstance(source, Drawing) and max(source.box.w, source.box.h) < _SHARPEST
    file = io.BytesIO()
    # Painting needs a typesetter only for text.
    paint(source, Typesetter()).save(
        file, "WEBP", lossless=is_lossless, quality=92, method=1, exif=b"", xmp=b""
    )
    return b64encode(file.getvalue()).decode()
