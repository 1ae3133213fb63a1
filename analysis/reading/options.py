"""The options for other software's tables, and the record of which of them had an effect."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from analysis.reading.problems import Problems
from plumbing.english import count
from plumbing.errors import UserError

_EXAMPLES = {
    "columns": {"response": "key"},
    "constants": {"task": "noise"},
    "codes": {"f": "A"},
    "where": {"part": "test"},
}


@dataclass(frozen=True)
class ColumnMap:
    """How to read a table that other software wrote."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """Our name for a column -> its heading in the file."""
    constants: Mapping[str, str] = field(default_factory=dict)
    """Our name for a column that the file lacks -> its value on every row."""
    codes: Mapping[str, str] = field(default_factory=dict)
    """A label, response or role as the file has it -> ours."""
    where: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    """A heading -> the value, or values, of the rows to read. With `!` after the heading: of the rows to drop."""
    ignore: Sequence[str] = ()
    """The headings of columns that are not to be read."""
    rt_unit: str | None = None
    """The unit, s or ms. Without it, times are read only if they look like seconds."""
    encoding: str | None = None
    """Without it, the encoding is detected."""
    headings: Sequence[str] = ()
    """The headings, in order, of tables that have no row of them."""

    def __post_init__(self) -> None:
        """Checks what a script passed, and makes texts of its numbers, as in codes={1: "A"}."""
        for name, example in _EXAMPLES.items():
            given = getattr(self, name)
            if not hasattr(given, "items"):
                raise UserError(f"{name} must be a dictionary, as in {name}={example}, and not {given!r}.")
            texts = {str(key): value if name == "where" else str(value) for key, value in given.items()}
            object.__setattr__(self, name, texts)
        if not isinstance(self.encoding, str | None):
            raise UserError(f'encoding must be a name such as "utf-8", and not {self.encoding!r}.')
        headings = self.headings
        if isinstance(headings, str):
            headings = headings.split(",") if headings else ()
        names = () if headings is None else _texts(headings)
        object.__setattr__(self, "headings", tuple(name.strip() for name in names))

    @property
    def conditions(self) -> dict[str, list[str]]:
        """`where`, with a list of texts for each heading."""
        return {name: _texts(values) for name, values in self.where.items()}

    @property
    def ignored(self) -> list[str]:
        return _texts(self.ignore)


def _texts(given: object) -> list[str]:
    if isinstance(given, Iterable) and not isinstance(given, str):
        return [str(each) for each in given]
    return [str(given)]


def option(name: str, *sides: str) -> str:
    """An option as it is typed: `--code f=A`."""
    text = "=".join(sides)
    return f'--{name} "{text}"' if " " in text or "[" in text else f"--{name} {text}"


@dataclass
class OptionEffects:
    """What the options did to a batch's tables, so that it is said once and not for each of a hundred files."""

    met: set[str] = field(default_factory=set)
    """The options, as `option` writes them, that had an effect or that already have a warning."""
    _warnings: dict[str, dict[Path, None]] = field(default_factory=dict)

    def warn(self, file: Path, reason: str) -> None:
        self._warnings.setdefault(reason, {})[file] = None

    def report(self, column_map: ColumnMap, problems: Problems, anything_read: bool) -> None:
        """Adds the warnings. If every file was refused, good options were idle too, and only the refusals count."""
        for reason, (first, *others) in self._warnings.items():
            likewise = f" The same holds for {count(len(others), 'other file')}." if others else ""
            problems.warning(first, reason + likewise)
        for typed, why in _options(column_map):
            if anything_read and typed not in self.met:
                problems.warning("options", f"{typed} had no effect: {why}. Correct it or leave it out.")


def _options(given: ColumnMap) -> Iterator[tuple[str, str]]:
    """Each option, with the reason that it would have had no effect."""
    for name, theirs in given.columns.items():
        yield option("column", name, theirs), "no table that was read has that heading"
    for name, value in given.constants.items():
        yield option("constant", name, str(value)), "no table of answers was read"
    for theirs, ours in given.codes.items():
        yield option("code", theirs, ours), "no label, response or role that was read has that value"
    for name, values in given.conditions.items():
        for value in values:
            yield option("where", name, value), "no row of a table of answers has that value"
    for name in given.ignored:
        yield option("ignore", name), "no table that was read has that heading"
    if given.rt_unit:
        yield (
            option("rt-unit", given.rt_unit),
            "no table's response times were read (see --column rt=HEADING)",
        )
    if given.headings:
        yield option("headings", ",".join(given.headings)), "no table without headings was read"
    if given.encoding:
        yield option("encoding", given.encoding), "no text was read but logs, which are UTF-8"
