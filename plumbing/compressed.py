"""Compressed downloads: the one table inside a .gz, .bz2, .xz or .zip."""

import io
from collections.abc import Collection
from pathlib import PurePosixPath

from xopen import xopen

from plumbing.english import some_of
from plumbing.errors import UserError

ZIP = b"PK\x03\x04"
_TAR_MARK = slice(257, 262)
_DAMAGED = "It is not a readable .xlsx workbook or compressed file. Download or save it again."


def unpacked(data: bytes, suffixes: Collection[str], limit: int, workbook_limit: int) -> bytes:
    """The table in a compressed file. A workbook, or a file that is not compressed, is returned as it is."""
    try:
        if data.startswith(ZIP):
            data = _from_zip(data, suffixes, limit, workbook_limit)
        else:
            with xopen(io.BytesIO(data), "rb", threads=0) as stream:
                data = stream.read(limit + 1)
            _require_within(len(data), limit)
        if data[_TAR_MARK] == b"ustar":
            raise UserError("It is an archive of several files. Unpack it.")
        return _from_zip(data, (), limit, workbook_limit) if data.startswith(ZIP) else data
    except UserError:
        raise
    except Exception as error:  # Each decompressor has errors of its own.
        raise UserError(_DAMAGED) from error


def _from_zip(data: bytes, suffixes: Collection[str], limit: int, workbook_limit: int) -> bytes:
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
            _require_within(sum(part.file_size for part in archive.infolist()), workbook_limit)
            return data
        paths = [PurePosixPath(name) for name in archive.namelist()]
        tables = [path for path in paths if path.suffix.lower() in suffixes and not path.name.startswith(".")]
        # Beside a table, a .txt is its README.
        tables = [path for path in tables if path.suffix.lower() != ".txt"] or tables
        if len(tables) != 1:
            names = f", {some_of(tables)}" if tables else ""
            raise UserError(f"It is an archive with {len(tables)} tables{names}. Unpack it.")
        _require_within(archive.getinfo(str(tables[0])).file_size, limit)
        return archive.read(str(tables[0]))


def _require_within(size: int, limit: int) -> None:
    if size > limit:
        raise UserError(f"It unpacks to over {limit / 1e6:.0f} MB, the limit. Split it.")
