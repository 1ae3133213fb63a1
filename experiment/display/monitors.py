"""A screen's measurements, kept as a profile of PsychoPy's Monitor Center."""

import socket
from typing import Any

from psychopy import monitors

from experiment.display.geometry import Geometry
from plumbing.errors import UserError, suggest

_OURS = "rademacher-"
_FOLLOWS = "Follows the profile "
# PsychoPy makes these by itself, with made-up measurements.
_MADE_UP = ("testMonitor", "__blank__")


def geometry_of(screen: int, size: tuple[int, int]) -> Geometry | None:
    """The measurements of a screen that has `size` real pixels; None if it has none.

    They are those that `record` or `follow` gave it, or else those of the lab's only profile for that size.
    A profile for another resolution is never used, as it may be that of another monitor.
    """
    names = monitors.getAllMonitors()
    if (own := _own_name(screen)) in names:
        notes = _open(own).getNotes() or ""
        names = [notes.removeprefix(_FOLLOWS) if notes.startswith(_FOLLOWS) else own]
    else:
        names = _labs_names()
    found = [geometry for name in names if (geometry := _measured(name, size))]
    return found[0] if len(found) == 1 else None


def record(screen: int, size: tuple[int, int], width_cm: float, distance_cm: float) -> None:
    """Save a screen's measurements."""
    _save(screen, size, width_cm, distance_cm, "Measured for `rademacher check`.")


def follow(screen: int, size: tuple[int, int], name: str) -> None:
    """From now on, take a screen's measurements from one of the lab's profiles."""
    if name not in (names := _labs_names()):
        nearest = suggest(name, names) if names else "Give --width-cm and --distance-cm instead."
        raise UserError(f"PsychoPy's Monitor Center has no profile {name!r}. {nearest}")
    if not (found := _measured(name, size)):
        raise UserError(
            f"The profile {name!r} needs a width, a distance and this screen's size, {size[0]}x{size[1]} pixels. "
            "Complete it in PsychoPy's Monitor Center, or give --width-cm and --distance-cm."
        )
    _save(screen, size, found.width_cm, found.distance_cm, _FOLLOWS + name)


def _own_name(screen: int) -> str:
    # With the machine's name, since an account's profiles may roam.
    return f"{_OURS}{socket.gethostname().partition('.')[0]}-{screen}"


def _labs_names() -> list[str]:
    return [name for name in monitors.getAllMonitors() if name not in _MADE_UP and not name.startswith(_OURS)]


def _open(name: str) -> Any:
    try:
        return monitors.Monitor(name, autoLog=False)
    except (ValueError, TypeError, KeyError):  # A damaged profile counts as an empty one.
        return monitors.Monitor("__blank__", autoLog=False)


def _measured(name: str, size: tuple[int, int]) -> Geometry | None:
    profile = _open(name).currentCalib
    width, distance, pixels = (profile.get(key) for key in ("width", "distance", "sizePix"))
    if width and distance and pixels is not None and tuple(pixels) == size:
        return Geometry(size[0], float(width), float(distance), name)
    return None


def _save(screen: int, size: tuple[int, int], width_cm: float, distance_cm: float, notes: str) -> None:
    profile = _open(_own_name(screen))
    profile.name = _own_name(screen)
    profile.setWidth(width_cm)
    profile.setDistance(distance_cm)
    profile.setSizePix(list(size))
    profile.setNotes(notes)
    profile.save()
