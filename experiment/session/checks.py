"""Whether a workstation is fit for a study."""

import secrets
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from experiment.display.base import Display
from experiment.log.storage import Nowhere
from experiment.log.writer import SessionLog
from experiment.paradigms.base import Paradigm
from experiment.paradigms.settings import Settings
from experiment.routines.key_test import TIMEOUT_SECONDS, key_test
from experiment.routines.layout import Layout
from experiment.routines.stage import Stage
from experiment.session import proofreading, stations
from experiment.session.wording_remarks import wording_remarks
from experiment.study.folder import Study
from plumbing import atomic
from plumbing.errors import UserError

_LEAST_FREE_BYTES = 5_000_000
_USUAL_FRAME_MS = (2.5, 21.0)
_USUAL_STUDY_SECONDS = 180.0


@dataclass(frozen=True)
class CheckResult:
    """One line of the workstation check."""

    subject: str
    level: Literal["ok", "warning", "FAILED"]
    detail: str


def _verdict(subject: str, faults: list[str], otherwise: str) -> CheckResult:
    more = f" (and {len(faults) - 3} more)" if len(faults) > 3 else ""
    return (
        CheckResult(subject, "FAILED", " ".join(faults[:3]) + more)
        if faults
        else CheckResult(subject, "ok", otherwise)
    )


def of_folder(study: Study, paradigm: Paradigm[Any, Any]) -> Iterator[CheckResult]:
    """The checks that need no window."""
    yield _verdict("folder", _folder_faults(study), "writable, with exclusive creation")
    changed = [f"{fault}." for fault in study.stimuli_faults()]
    if changed:
        changed[0] = f"Copy stimuli/ again from another station or a backup: {changed[0]}"
    yield _verdict("stimuli", changed, "every checksum matches")
    yield _verdict(
        "font", proofreading.font_faults(study, paradigm), f"{study.typesetter.path.name} has every glyph"
    )


def of_display(display: Display, settings: Settings | None = None) -> Iterator[CheckResult]:
    """The checks of the screen and the keyboard backend, for a study's settings if there is one."""
    facts = display.describe()
    if known := display.geometry:
        measured = f"{known.width_cm:g} cm wide at {known.distance_cm:g} cm (profile {known.profile})"
    else:
        measured = "not measured"
    yield CheckResult(
        "display", "ok", f"{facts['width']}x{facts['height']} on screen {facts['screen']}, {measured}"
    )
    yield _of_screen_saver(facts, settings)
    usual, longest = facts["frame_ms_median"], facts["frame_ms_max"]
    if _USUAL_FRAME_MS[0] <= usual <= _USUAL_FRAME_MS[1] and longest < 1.5 * usual:
        yield CheckResult("refresh", "ok", f"{1000 / usual:.0f} Hz")
    else:
        yield CheckResult(
            "refresh",
            "warning",
            f"Frames take {usual:.1f} ms and up to {longest:.1f} ms, unlike a monitor's steady refresh. "
            "Answers are not affected, but reaction times may be off by a frame.",
        )
    if facts["keyboard"] == "ptb":
        yield CheckResult("keyboard", "ok", "the precise backend (Psychtoolbox)")
    else:
        yield CheckResult(
            "keyboard", "warning", "Window events, as study.toml asks: reaction times are coarser."
        )


def of_screens(
    study: Study, paradigm: Paradigm[Any, Any], display: Display, station: int
) -> Iterator[CheckResult]:
    """The checks that a study's items and texts fit this screen."""
    try:
        sizes = paradigm.item_sizes(study.settings.layout(display), display.typesetter)
    except UserError as error:
        yield CheckResult("item size", "FAILED", str(error))
        return
    yield _verdict(
        "texts", proofreading.fit_faults(study, paradigm, display.size, display.geometry), "every screen fits"
    )
    if remarks := list(wording_remarks(study.settings)):
        yield CheckResult("wording", "warning", " ".join(remarks))
    yield CheckResult("item size", *stations.compare(study, sizes, display, station))


def of_keys(settings: Settings, display: Display, follow: Callable[[str], None] | None) -> CheckResult:
    """The check that each response key arrives under its name. It asks for three presses, or more if arms differ."""
    for arm in {repr(arm.keys): arm for arm in settings.by_arm.values()}.values():
        if (result := _of_one_arms_keys(arm, display, follow)).level != "ok":
            break
    return result


def _of_one_arms_keys(
    settings: Settings, display: Display, follow: Callable[[str], None] | None
) -> CheckResult:
    stage = Stage(
        display, SessionLog(Nowhere(), (), {}), Layout.within(display.size), settings.keys, settings.texts
    )
    stage.follow = follow
    for role in ("a", "b", "go_on", *(role for role in ("yes", "no") if getattr(settings.keys, role))):
        wanted, got = getattr(settings.keys, role), key_test(stage, role)
        if got is None:
            detail = f"Not tested: no key arrived in {TIMEOUT_SECONDS} s. If you pressed one, the keyboard is not read."
            return CheckResult("response keys", "warning", detail)
        if got != wanted:
            detail = (
                f"{wanted!r} was asked for and {got!r} arrived. Keys are named by their place on a US keyboard: "
                "choose keys that sit alike on yours, such as f and j."
            )
            return CheckResult("response keys", "FAILED", detail)
    return CheckResult("response keys", "ok", "each arrived under its name")


def _of_screen_saver(facts: dict[str, Any], settings: Settings | None) -> CheckResult:
    subject, means = "screen saver", ", ".join(facts["keep_awake"])
    if not means:
        detail = (
            "The screen cannot be kept awake, and may go blank while a participant studies. Turn off the screen "
            "saver and display sleep in the system's settings."
        )
        return CheckResult(subject, "warning", detail)
    if "saver_seconds" not in facts:
        return CheckResult(subject, "ok", f"held off ({means})")
    starts, idle = facts["saver_seconds"], _USUAL_STUDY_SECONDS
    if settings:
        idle = max(arm.idle_seconds for arm in settings.by_arm.values())
    cure = "This program cannot hold it off. Turn it off in Windows' screen saver settings."
    if starts is None:
        return CheckResult(subject, "warning", f"Windows did not say when its screen saver starts. {cure}")
    if 0 < starts <= idle:
        detail = f"Windows' screen saver starts after {starts} s, and a study screen lasts {idle:g} s. {cure}"
        return CheckResult(subject, "warning", detail)
    saver = f"starts after {starts} s without input" if starts else "is off"
    return CheckResult(subject, "ok", f"display sleep is prevented ({means}); Windows' screen saver {saver}")


def _folder_faults(study: Study) -> list[str]:
    for folder in (study.allocation, study.logs("human")):
        probe = folder / f".probe-{secrets.token_hex(4)}"
        try:
            folder.mkdir(exist_ok=True)
            atomic.create(probe, b"?")
            try:
                atomic.create(probe, b"?")
                return [
                    f"{folder} lets a file be created twice, so slots cannot be claimed. Use another drive."
                ]
            except FileExistsError:
                pass
            finally:
                probe.unlink()
            if shutil.disk_usage(folder).free < _LEAST_FREE_BYTES:
                return [f"The disk that holds {folder} is full. Free some space."]
        except OSError as error:
            return [f"{folder} cannot be written ({error.strerror}). Check its permissions and the disk."]
    return []
