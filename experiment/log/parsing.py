"""From a file's content to rows, without any guessing if it is a log as we wrote it."""

from contextlib import suppress

from plumbing.errors import UserError
from plumbing.tables import TableFile, parse_table

OPENING = b"format,paradigm,"
"""How every log that we write begins."""


def parse_log_or_table(data: bytes, encoding: str | None = None) -> TableFile:
    """The table in a file. `encoding` does not apply to a log that is still in UTF-8."""
    if data.startswith(OPENING):
        with suppress(UserError):  # A spreadsheet may have saved it again in another encoding.
            return parse_table(data, "utf-8", ",")
    return parse_table(data, encoding)
