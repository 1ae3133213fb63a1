"""What the roster needs to know of a printed packet: its slot, and whether its forms can be scored."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from experiment.log import data_use, files
from experiment.log.columns import FINISHED
from experiment.paradigms.payment import Due, Payment
from experiment.roster.file_entries import FileEntry
from experiment.roster.forms import STOPPED
from experiment.roster.identity import canonical
from stimuli.domain import LETTERS

_LETTERS = {"a": "A", "1": "A", "+1": "A", "b": "B", "-1": "B", "−1": "B"}


def packet_file(study: Path, session: str) -> Path:
    return study / "allocation" / "sheets" / f"{session}.json"


class Printed(NamedTuple):
    """A printed packet."""

    session: str
    slot: str
    ends: list[int]
    """The number of each block's last item."""
    letters: dict[str, str]
    """The letter of each category's name, in lower case."""
    labels: str = ""
    """The letter of each item's label."""
    payment: dict[str, Any] | None = None
    asks_after_debrief: bool = False

    @classmethod
    def read(cls, path: Path) -> "Printed | None":
        """The packet in this file; None if the file is damaged, or is a syncing program's second copy."""
        saved = files.read_json(path)
        try:
            texts = saved["settings"]["texts"]
            names = {texts["category_a"].strip().casefold(): "A", texts["category_b"].strip().casefold(): "B"}
            blocks = saved["plan"].get("blocks", [saved["plan"]])
            printed = cls(
                saved["session"],
                saved["slot"],
                list(accumulate(len(each["test"]) for each in blocks)),
                names,
                "".join(LETTERS[trial["label"]] for each in blocks for trial in each["test"]),
                saved["settings"].get("payment"),
                bool(saved["settings"]["consent"].get("after_debrief")),
            )
        except (KeyError, TypeError, AttributeError):
            return None
        return printed if printed.session == path.stem else None

    def due(self, forms: Sequence[FileEntry]) -> Due | None:
        """What was earned, by the fullest of the forms; None until one has an id and an answer."""
        typed = max(
            (form.typed or {} for form in forms if form.participant),
            key=lambda own: sum(map(bool, own.values())),
            default=None,
        )
        if not (typed and any(typed.values()) and self.payment):
            return None
        letters = _LETTERS | self.letters
        right = sum(
            letters.get(typed.get(f"item {number}", "").casefold()) == label
            for number, label in enumerate(self.labels, 1)
        )
        return Payment.model_validate(self.payment).due(FINISHED, right)

    def outcome(self, forms: Sequence[FileEntry]) -> str:
        """Finished if the forms agree, and have an id and a readable answer to every item; partial if up to a stop."""
        if any(form.data_use == data_use.UNCLEAR for form in forms):
            return "printed"
        letters, typings = _LETTERS | {STOPPED: STOPPED} | self.letters, set()
        rows = [f"item {number}" for number in range(1, self.ends[-1] + 1)]
        for form in forms:
            typed = form.typed or {}
            if form.complete and form.participant and all(row in typed for row in rows):
                items = tuple(letters.get(typed[row].casefold(), "") for row in rows)
                sums = sorted(
                    (name, cell) for name, cell in typed.items() if cell and name.startswith("sum ")
                )
                typings.add((canonical(form.participant), items, tuple(sums)))
        if len(typings) != 1:
            return "printed"
        ((_, items, _),) = typings
        if STOPPED in items:
            finished = max((end for end in self.ends if end <= items.index(STOPPED)), default=0)
            return "partial" if finished and all(items[:finished]) else "printed"
        return FINISHED if all(items) else "printed"
