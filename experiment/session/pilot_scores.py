"""A table of the pilots' planted abilities, to stand in for a test that people would take apart from the task."""

from pathlib import Path

from experiment.log import files
from experiment.study.folder import Study
from plumbing import ownership
from plumbing.errors import UserError


def write_scores(study: Study, path: Path) -> int:
    """Write each pilot's ability on an IQ's scale, marked as simulated; return how many there are."""
    records = map(files.read_json, sorted(study.logs("simulated").rglob("[!.]*.json")))
    scores = {
        each["participant"]: 100 + 15 * each["traits"]["ability"] for each in records if "traits" in each
    }
    if not scores:
        raise UserError(
            "These pilots do not differ in ability. Set spread under [pilot], such as 1, and pilot again."
        )
    rows = "".join(f"{who},{score:.1f},simulated\r\n" for who, score in scores.items())
    ownership.write_files(path.parent, {path.name: f"participant,iq,source\r\n{rows}".encode()})
    return len(scores)
