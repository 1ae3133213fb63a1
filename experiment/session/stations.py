"""Compares the size of a study's items on this station with that on the others."""

from typing import Any, Literal

from experiment.display.base import Display
from experiment.display.geometry import Geometry
from experiment.log import files
from experiment.study import machine
from experiment.study.folder import Study, digest
from plumbing import atomic

Record = dict[str, Any]


def compare(
    study: Study, sizes: dict[str, int], display: Display, station: int
) -> tuple[Literal["ok", "warning"], str]:
    """Whether the sizes, in pixels, match what other machines recorded, and why. It records these for them."""
    known = display.geometry
    here: Record = {
        "machine": machine.name(),
        "protocol": study.protocol(),
        "screen": display.size,
        "items": sizes,
        "geometry": [known.width_px, known.width_cm, known.distance_cm] if known else None,
    }
    folder = study.allocation / "stations"
    mine = folder / f"{digest([machine.name(), station])}.json"
    records = (files.read_json(path) for path in sorted(folder.glob("[!.]*.json")) if path != mine)
    others = [record for record in records if record.get("protocol") == here["protocol"]]
    if display.describe()["fullscreen"]:
        folder.mkdir(exist_ok=True)
        atomic.replace(mine, files.to_json(here))
    # Whoever asks for centimetres wants those alike. Otherwise it is the angle that matters.
    unit = "cm" if study.settings.item_size.endswith("cm") else "deg"
    if not (unlike := [other for other in others if _differ(here, other, unit)]):
        return "ok", f"{_listed(here)}; other stations compared: {len(others)}"
    if known and unlike[0].get("geometry"):
        cure = "set item_size in deg or cm"
    else:
        screens = (display.size, *(other["screen"] for other in others))
        smallest = [min(sides) for sides in zip(*screens, strict=True)]
        cure = (
            f"measure each screen with `rademacher check` and set item_size, or set screen_area = {smallest},"
        )
    return "warning", (
        f"Here {_listed(here)}, but on {unlike[0]['machine']} {_listed(unlike[0])}. "
        f"To make them equal, {cure} in study.toml before the first participant."
    )


def _differ(first: Record, second: Record, unit: str) -> bool:
    """Whether any item differs: in `unit` if both screens are measured, and else in pixels."""
    pairs = [
        (pixels, second["items"][name]) for name, pixels in first["items"].items() if name in second["items"]
    ]
    if not (first.get("geometry") and second.get("geometry")):
        return any(mine != theirs for mine, theirs in pairs)
    one, other = Geometry(*first["geometry"]), Geometry(*second["geometry"])
    # Each size is rounded to whole pixels.
    rounding = (one.measure(1)[unit] + other.measure(1)[unit]) / 2
    return any(
        abs(one.measure(mine)[unit] - other.measure(theirs)[unit]) > rounding for mine, theirs in pairs
    )


def _listed(record: Record) -> str:
    def size(pixels: int) -> str:
        if not record.get("geometry"):
            return f"{pixels} px"
        return "{px} px ({cm:.2f} cm, {deg:.2f} deg)".format_map(
            Geometry(*record["geometry"]).measure(pixels)
        )

    return ", ".join(f"{name} {size(pixels)}" for name, pixels in record["items"].items())
