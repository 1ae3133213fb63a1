"""One session counts once, however often it was copied; two count twice, whatever they are called."""

import hashlib
from collections import Counter

from analysis.reading.exports import export_folder
from analysis.reading.problems import Problems
from analysis.reading.session_data import SessionData
from experiment.log import data_use
from experiment.log.columns import DATA_USE
from experiment.roster.identity import canonical
from plumbing.tables import parse_number


def each_once(entries: list[SessionData], problems: Problems) -> list[SessionData]:
    """One copy of each session, each with a session id of its own."""
    logs: dict[str, list[SessionData]] = {}
    entries = _without_exported_twins(entries, problems)
    for entry in entries:
        if entry.is_log:
            logs.setdefault(entry.identity["session"], []).append(entry)
    kept = [best for copies in logs.values() if (best := _best_copy(copies, problems))]

    kept = _without_repeated_pilots(kept, problems)

    # Other software calls everybody's session 001, so a table's sessions are known by what they hold.
    typed: dict[str, SessionData] = {}
    for entry in entries:
        if entry.is_log:
            continue
        digest = _digest(entry)
        original = (
            logs[entry.identity["session"]][0] if entry.identity["session"] in logs else typed.get(digest)
        )
        if original:
            original.fields = _with_the_graver_answer(original.fields, entry.fields)
            who = entry.identity["participant"]
            problems.note(entry.file, f"Participant {who} is also in {original.file}. Counted once.")
        else:
            typed[digest] = entry
    uses = Counter(entry.identity["session"] for entry in typed.values())
    for digest, entry in typed.items():
        given = entry.identity["session"]
        if not given or uses[given] > 1:
            entry.identity["session"] = f"{given or 'table'}-{digest[:12]}"
    return kept + list(typed.values())


def _with_the_graver_answer(fields: dict[str, str], of_a_copy: dict[str, str]) -> dict[str, str]:
    """The fields, with a copy's answer after the debrief if that is the one that counts."""
    if not of_a_copy.get(DATA_USE):
        return fields
    answers = (data_use.of_typed(own.get(DATA_USE, "")) for own in (fields, of_a_copy))
    return fields | {DATA_USE: data_use.decisive(answers)}


def _without_exported_twins(entries: list[SessionData], problems: Problems) -> list[SessionData]:
    """Drop each exported session that is also there as it was logged, or in an earlier export."""
    if not any(entry.is_exported for entry in entries):
        return entries
    originals: dict[str, SessionData] = {}
    kept = []
    for entry in sorted(entries, key=lambda entry: entry.is_exported):
        original = originals.setdefault(_answers(entry, "onset", "rt"), entry)
        # Two people in one export can be alike, if they came from a table without times.
        is_apart = export_folder(original.file) != export_folder(entry.file)
        if original is not entry and entry.is_exported and (is_apart or not original.is_exported):
            problems.note(entry.file, f"An export of {original.file}. Counted once.")
        else:
            kept.append(entry)
    return kept


def _without_repeated_pilots(logs: list[SessionData], problems: Problems) -> list[SessionData]:
    """Drop each pilot that repeats another. A pilot's id follows from its seed, and so do its answers."""
    uses = Counter(log.identity["participant"] for log in logs if log.identity["source"] == "simulated")
    originals: dict[tuple[str, str], SessionData] = {}
    kept = []
    for log in logs:
        who = log.identity["participant"]
        original = originals.setdefault((who, _answers(log)), log) if uses[who] > 1 else log
        if original is log:
            kept.append(log)
        else:
            problems.note(
                log.file, f"A pilot with the same seed as {original.file}, and no more data. Counted once."
            )
    return kept


def _answers(entry: SessionData, *times: str) -> str:
    """A digest of what was shown and answered, whatever the session is called."""
    names = [
        name
        for name in ("phase", "trial", "item", "label", "response", *times)
        if name in entry.events.column_names
    ]
    rows = [[_plain(cell) for cell in column] for column in entry.events.select(names).to_pydict().values()]
    return hashlib.sha256(
        repr(([entry.identity[name] for name in ("condition", "protocol")], rows)).encode()
    ).hexdigest()


def _reconcile(form: SessionData, second: SessionData, problems: Problems) -> None:
    """Take in what only a second typist typed. Where the two differ, neither is trusted."""
    for ours, theirs in ((form.fields, second.fields), (form.sidecar.interview, second.sidecar.interview)):
        for name, typed in theirs.items():
            if name != "rule" and ours.get(name) and _plain(ours[name]) != _plain(typed):
                problems.warning(
                    second.file,
                    f"Participant {form.identity['participant']}: {name} is {typed!r} here and {ours[name]!r} in "
                    f"{form.file}. It is left blank until the two agree.",
                )
                ours[name] = ""
            ours.setdefault(name, typed)


def _best_copy(copies: list[SessionData], problems: Problems) -> SessionData | None:
    best, *others = sorted(copies, key=lambda e: (not e.verified, -e.events.num_rows, len(e.warnings)))
    differing = [other for other in others if not _is_start_of(other, best)]
    if differing and (not best.verified or any(other.verified for other in differing)):
        for copy in copies:
            other = differing[0] if copy is best else best
            problems.left_out(
                copy.file,
                f"{other.file} has the same session id but other content, and no checksum tells which is "
                "right. Remove the wrong one.",
            )
        return None
    for other in others:
        if any(other is odd for odd in differing):
            problems.warning(
                other.file, f"An altered copy of {best.file}, which matches its checksum and is used."
            )
        else:
            problems.note(other.file, f"A copy of {best.file}. Counted once.")
            if best.identity["medium"] == "paper":
                _reconcile(best, other, problems)
    return best


def _is_start_of(part: SessionData, whole: SessionData) -> bool:
    """Whether one copy is the other, or its beginning, though a spreadsheet may have saved it again."""
    recorded = {
        copy.sidecar.texts["csv_sha256"] if copy.verified else copy.checksum for copy in (part, whole)
    }
    if len(recorded) == 1:
        return True
    shorter = _content(part)
    return shorter == _content(whole)[: len(shorter)]


def _content(entry: SessionData) -> list[list[object]]:
    rows = entry.events.drop_columns(["row"]).to_pylist()
    return [[_plain(value) for value in row.values()] for row in (entry.identity, *rows)]


def _plain(value: object) -> object:
    text = "" if value is None else str(value)
    try:
        return round(parse_number(text), 6)
    except ValueError:
        return text.casefold()


def _digest(entry: SessionData) -> str:
    """A digest of a table's session, the same in any order of rows, since people sort their spreadsheets."""
    rows = sorted(map(repr, zip(*entry.events.drop_columns(["row"]).to_pydict().values(), strict=True)))
    identity = entry.identity | {"participant": canonical(entry.identity["participant"])}
    return hashlib.sha256(repr((sorted(identity.items()), rows)).encode()).hexdigest()
