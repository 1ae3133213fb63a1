"""The Apparatus section, from what the logs record of computers, screens and software."""

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any

import pandas as pd

from analysis.reading.batch import Batch
from analysis.writing.wording import blank, in_words, number, serial, span, spelled
from experiment.log.columns import BROWSER
from plumbing.english import printable

_MOST_READ = 300
_KEYBOARDS = {"ptb": "Psychtoolbox's keyboard queue", "window": "the window's own events"}


def records(batch: Batch, piece: pd.DataFrame) -> list[dict[str, Any]]:
    """The .json records of these sessions; of very many, an even sample, since each must be read again."""
    sessions = piece["session"].unique()
    return [
        record
        for session in sessions[:: -(-len(sessions) // _MOST_READ)]
        if (record := batch.sidecar(session))
    ]


def _entries(found: Sequence[dict[str, Any]], table: str) -> list[dict[str, Any]]:
    return [record[table] for record in found if isinstance(record.get(table), dict)]


def _distinct(entries: Sequence[dict[str, Any]], key: str) -> str:
    return printable(serial(sorted({str(entry[key]) for entry in entries if entry.get(key)}), "or"))


def apparatus(batch: Batch, piece: pd.DataFrame) -> str:
    """The paragraph for these sessions, which have one medium."""
    medium = piece["medium"].iloc[0]
    if medium == "paper":
        unknown = blank("the setting, and how typing was checked")
        return f"For the sessions on paper, the answers were typed in afterwards. {unknown}"
    found = records(batch, piece.head(1) if batch.simulated else piece)
    programs, displays = _entries(found, "software"), _entries(found, "display")
    ours = _distinct(programs, "human-rademacher")
    if batch.simulated:
        screens = f"the screens of human-rademacher {ours}" if ours else "the screens"
        return f"A computer model answered {screens}."
    if not ours or not displays:
        return blank("the apparatus and software, which these files do not record")
    if medium == BROWSER:
        sentences = [
            f"Participants opened human-rademacher {ours} in their own browsers.",
            *_browsers(batch, piece, displays),
        ]
        return " ".join([*sentences, *_how_many_read(found, piece)])
    texts = (batch.sidecars[session].texts for session in piece["session"].unique())
    machines = len({text["machine"] for text in texts if "machine" in text}) or 1
    systems = {"-".join(str(entry["system"]).split("-")[:2]) for entry in programs if entry.get("system")}
    sentences = [
        f"The experiment ran on {spelled(machines, 'computer')} ({printable(serial(sorted(systems), 'or'))}) with "
        f"human-rademacher {ours}, PsychoPy {_distinct(programs, 'psychopy')} (Peirce et al., 2019), and Python "
        f"{_distinct(programs, 'python')}.",
        *_screens(displays),
    ]
    # A record has the size in its first block only.
    sized = [record for record in found if "+" not in str(record.get("stimulus_set"))]
    if (cm := _numbers(sized, "item_cm")) and (degrees := _numbers(sized, "item_deg")):
        sentences.append(
            f"On the measured screens, items were {span(cm)} cm high, or {span(degrees)}° of visual angle."
        )
    return " ".join([*sentences, *_how_many_read(found, piece)])


def _how_many_read(found: Sequence[dict[str, Any]], piece: pd.DataFrame) -> Iterator[str]:
    if len(found) < (sessions := piece["session"].nunique()):
        yield f"The devices are described from the {len(found):,} of {sessions:,} logs that were consulted."


def _browsers(batch: Batch, piece: pd.DataFrame, displays: Sequence[dict[str, Any]]) -> Iterator[str]:
    names = Counter(str(each.get("browser", "other")) for each in displays)
    touch = sum(each.get("touch") is True for each in displays)
    tally = "; ".join(f"{printable(name)}: {number:,}" for name, number in names.most_common())
    yield f"Of their devices, {in_words(touch) if touch else 'none'} had a touch screen as the main input ({tally})."
    sizes = serial(sorted({f"{each.get('width')} × {each.get('height')}" for each in displays}), "or")
    yield (
        f"Screens were laid out at {printable(sizes)} pixels and scaled to each window, so the "
        f"physical size of the items "
        "and the viewing distance are unknown. Onsets and responses were timed by the browser's clock."
    )
    yield blank("where participants were, and whether anybody supervised them")


def _screens(displays: Sequence[dict[str, Any]]) -> Iterator[str]:
    sizes = sorted(
        {f"{each['width']} × {each['height']}" for each in displays if {"width", "height"} <= each.keys()}
    )
    windowed = sum(each.get("fullscreen") is False for each in displays)
    if sizes:
        in_a_window = f", and was a window in {spelled(windowed, 'session')}" if windowed else ""
        yield f"The display had {serial(sizes, 'or')} pixels{in_a_window}."
    if frames := [ms for each in displays if isinstance(ms := each.get("frame_ms_median"), int | float)]:
        yield f"The median frame lasted {' to '.join(dict.fromkeys(number(end(frames), 1) for end in (min, max)))} ms."
    if keyboards := [
        how for name, how in _KEYBOARDS.items() if any(each.get("keyboard") == name for each in displays)
    ]:
        yield f"Keys were read through {serial(keyboards, 'or')}."
    measured = _entries(displays, "geometry")
    if (widths := _numbers(measured, "width_cm")) and (distances := _numbers(measured, "distance_cm")):
        some = (
            f"In {len(measured):,} of {len(displays):,} sessions, the"
            if len(measured) < len(displays)
            else "The"
        )
        yield f"{some} screen was {span(widths)} cm wide and {span(distances)} cm from the eyes."
    unknown = "" if len(measured) == len(displays) else " and size, the viewing distance"
    yield blank(f"the monitors' model{unknown}, and the room")


def _numbers(entries: Sequence[dict[str, Any]], key: str) -> list[float]:
    return [round(value, 1) for entry in entries if isinstance(value := entry.get(key), int | float)]


def software() -> str:
    """The sentence that names what the analysis ran on."""
    libraries = serial(f"{name} {version(name)}" for name in ("NumPy", "SciPy", "pandas"))
    return f"The analysis used human-rademacher {version('human-rademacher')}, with {libraries}."
