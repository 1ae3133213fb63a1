"""The forms in which a lab has its features, each turned into rows of an item and its numbers."""

import io
import os
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from plumbing.english import count
from plumbing.errors import UserError
from plumbing.other_formats import NPY
from plumbing.tables import (
    Rows,
    is_number,
    parse_table,
    read_bytes,
    split_at_spaces,
    why_unreadable,
    without_margin,
)
from stimuli.own.bare_list import HeadingInDoubt
from stimuli.own.item_table import read_item_table

# As GloVe, word2vec and fastText write text: two lines of a word and numbers, parted by spaces.
_WORD_VECTORS = re.compile(rb"(?!\S+[,;] )(\S+( -?[0-9.]+([eE][+-]?[0-9]+)?)+ ?\r?\n){2}")

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame | NDArray[Any]
ItemList: TypeAlias = str | os.PathLike[str] | Sequence[str]


def origin_of(source: Source, domain: str) -> tuple[str, str]:
    """What messages call the source, and what models.csv calls it."""
    if isinstance(source, pd.DataFrame):
        return f"The DataFrame for {domain}", "a DataFrame"
    if isinstance(source, np.ndarray):
        return f"The array for {domain}", "an array"
    if not isinstance(source, str | os.PathLike):
        raise UserError(f"The features of {domain} must be a file's path, a DataFrame or a NumPy array.")
    return str(source), Path(source).name


def read_items(given: ItemList, encoding: str | None) -> tuple[list[str], list[str]]:
    """The items in their order, and notes on how the file that lists them was read."""
    if isinstance(given, str | os.PathLike):
        try:
            table = read_item_table(Path(given).expanduser(), "", encoding=encoding)
        except HeadingInDoubt as doubt:  # If it is an item after all, the number of rows will tell.
            table = read_item_table(Path(given).expanduser(), doubt.heading, encoding=encoding)
        return [row[table.item_column] for row in table.rows.values()], [f"{given}: {n}" for n in table.notes]
    if not isinstance(given, Iterable) or isinstance(given, set | frozenset):
        raise UserError("feature_items must give each domain a file's path, or a list of items in order.")
    return [str(item) for item in given], []


def rows_of(
    source: Source, encoding: str | None, items: Sequence[str] | None, is_wanted: Callable[[str], bool]
) -> tuple[Rows, str]:
    """The table's cells with the items first, and any note on its encoding.

    `items` name the rows of a source that has only numbers. Of a large array, only the wanted rows are made text.
    """
    content, note = _content(source, encoding, has_items=items is not None)
    if isinstance(content, np.ndarray):
        return _named_array(content, items, is_wanted), note
    return content if items is None else _named_rows(content, items, is_wanted), note


def _content(source: Source, encoding: str | None, has_items: bool) -> tuple[Rows | NDArray[Any], str]:
    """A frame's index is the items, unless it is whole numbers."""
    if isinstance(source, np.ndarray):
        return source, ""
    if isinstance(source, pd.DataFrame):
        frame = source if pd.api.types.is_integer_dtype(source.index) else source.reset_index()
        rows = (frame.columns, *frame.to_numpy(dtype=object).tolist())
        return [[str(cell) for cell in row] for row in rows], ""
    path = Path(source).expanduser()
    data = read_bytes(path)
    if data.startswith(NPY):
        return _load_array(data), ""
    if not has_items and _WORD_VECTORS.match(data):
        # Their words include commas and quotes, so they are no CSV. Those programs write UTF-8.
        return [line.split() for line in data.decode("utf-8-sig", "replace").split("\n")], ""
    try:
        table = parse_table(data, encoding)
    except UserError as error:
        raise UserError(why_unreadable(path, error)) from error
    return table.rows, table.note


def _load_array(data: bytes) -> NDArray[Any]:
    try:
        return np.asarray(np.load(io.BytesIO(data), allow_pickle=False))
    except Exception as error:  # NumPy lets through whatever parsing the file's header raises.
        raise UserError(
            "It is damaged, or holds pickled Python objects, which are never loaded. Save an array of plain "
            "numbers: numpy.save(FILE, numpy.asarray(features, dtype=float))."
        ) from error


def _named_array(array: NDArray[Any], items: Sequence[str] | None, is_wanted: Callable[[str], bool]) -> Rows:
    if array.dtype.kind not in "biuf" or array.ndim not in (1, 2):
        raise UserError(
            f"It is an array of {array.dtype.name} with the shape {array.shape}. Give real numbers, with a row for "
            "each item and a column for each feature."
        )
    if items is None:
        raise UserError(
            "It has numbers alone. List the items of its rows, in order, with --feature-items DOMAIN=FILE."
        )
    matrix = array[:, np.newaxis] if array.ndim == 1 else array
    items = _one_for_each_row(len(matrix), matrix.shape[1], items, is_wanted)
    for index in np.flatnonzero(~np.isfinite(matrix).all(axis=1)).tolist():
        if is_wanted(items[index]):
            raise UserError(f"Row {index + 1} ({items[index]}) has 'nan' or 'inf'. Give it numbers.")
    return [
        [item, *map(str, row.astype(float).tolist())] if is_wanted(item) else []
        for item, row in zip(items, matrix, strict=True)
    ]


def _named_rows(rows: Rows, items: Sequence[str], is_wanted: Callable[[str], bool]) -> Rows:
    """Rows of numbers, each with its item before it. Rows keep their places, so that messages can name them."""
    rows = without_margin(
        split_at_spaces(_without_prose([[] if "".join(row).startswith(("#", "%")) else row for row in rows]))
    )
    filled = [index for index, row in enumerate(rows) if row]
    above = _rows_above_the_numbers([rows[index] for index in filled], len(items))
    headings, body = filled[:above], filled[above:]
    if headings and not rows[headings[-1]][0]:
        rows = [row[1:] for row in rows]  # pandas and R number the rows in a first column without a heading.
    if body and not any(is_number(rows[index][0]) for index in body if rows[index]):
        raise UserError(
            "Its first column is not numbers. If that names the items, leave out --feature-items."
        )
    width = max((len(rows[index]) for index in body), default=0)
    if headings and 1 < len(rows[headings[-1]]) < width:
        raise UserError("It has more columns than headings. Remove any column that numbers the rows.")
    items = _one_for_each_row(len(body), width, items, is_wanted)
    named: Rows = [[] for _ in rows]
    if headings and not all(map(is_number, rows[headings[-1]])):
        named[headings[-1]] = ["(item)", *rows[headings[-1]]]
    for index, item in zip(body, items, strict=True):
        named[index] = [item, *rows[index]]
    return named


def _rows_above_the_numbers(rows: Rows, due: int) -> int:
    """How many rows are a title or headings. pandas heads the columns 0, 1, 2, which counts if it is a row too many."""
    above = next((index for index, row in enumerate(rows) if any(map(is_number, row))), len(rows))
    cells = [cell for row in rows[above : above + 1] for cell in row if cell]
    if len(rows) - above == due + 1 and cells == [str(number) for number in range(len(cells))]:
        return above + 1
    return above


def _without_prose(rows: Rows) -> Rows:
    """The rows, with those above the numbers blanked, but for one that has a heading for each column."""

    def cells(row: list[str]) -> list[str]:
        return row if len(row) > 1 else "".join(row).split()

    def are_numbers(row: list[str]) -> bool:
        return 2 * sum(map(is_number, cells(row))) > sum(map(bool, cells(row)))

    first = next((index for index, row in enumerate(rows) if are_numbers(row)), 0)
    above = max((index for index in range(first) if rows[index]), default=first)
    if above < first and (len(rows[above]) > 1) == (len(rows[first]) > 1):
        lacking = len(cells(rows[first])) - len(cells(rows[above]))
        first = (
            above if lacking == 0 or (lacking == 1 and not rows[above][-1].endswith((".", ":"))) else first
        )
    return [[] for _ in range(first)] + rows[first:]


def _one_for_each_row(
    rows: int, columns: int, items: Sequence[str], is_wanted: Callable[[str], bool]
) -> Sequence[str]:
    """The items. In a list with one line too many, a first line that is none of the domain's is its heading."""
    if len(items) == rows + 1 and not is_wanted(items[0]):
        return items[1:]
    if rows != len(items):
        cure = "Transpose it" if columns == len(items) else "List one item for each row, in the same order"
        raise UserError(
            f"It has {count(rows, 'row')} of numbers, but --feature-items lists {count(len(items), 'item')}. {cure}."
        )
    return items
