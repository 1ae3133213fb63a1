"""A workbook's cells as the text that a person saw in them."""

import io
import math
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from plumbing.compressed import ZIP

XLS = b"\xd0\xcf\x11\xe0"


class Worksheet(NamedTuple):
    """One sheet, whose rows must be read before the next sheet is asked for."""

    name: str
    hidden: bool
    rows: Iterator[list[str]]


def worksheets_of(data: bytes) -> Iterator[Worksheet]:
    """The sheets of an .xlsx, .xls or .ods file. Raises whatever the library does if it is damaged."""
    return (
        _by_openpyxl(data) if data.startswith(ZIP) and b"[Content_Types].xml" in data else _by_calamine(data)
    )


def _by_openpyxl(data: bytes) -> Iterator[Worksheet]:
    """The sheets of an .xlsx file. calamine opens these too, but hides the format that makes 7 the id 007."""
    import openpyxl  # Slow to import, and most tables are text.

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About styles and validation rules, which are not read.
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # Some programs declare a wrong size, which would cut rows off.
            rows = ([_shown(cell.value, cell.number_format) for cell in row] for row in sheet.iter_rows())
            yield Worksheet(sheet.title, sheet.sheet_state != "visible", rows)


def _by_calamine(data: bytes) -> Iterator[Worksheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for sheet in book.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet:
            values = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            rows = ([_shown(value) for value in row] for row in values)
            yield Worksheet(sheet.name, sheet.visible != SheetVisibleEnum.Visible, rows)


def _shown(value: object, number_format: str | None = None) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and math.isfinite(value) and value == int(value):
        padding = number_format or ""
        return str(int(value)).zfill(len(padding) if set(padding) == {"0"} else 0)
    return str(value)
