import errno
import os
import subprocess
import sys
from collections import defaultdict
from threading import get_ident
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiment.log.columns import Column
from experiment.log.reader import read_logs
from experiment.log.storage import Durable
from experiment.log.writer import SessionLog
from plumbing import atomic
from plumbing.errors import UserError
from plumbing.tables import as_text, from_text
from tests.lab import record, rows

ITEM = (Column("item", "text", ""),)


def begin(path, *rescue_folders):
    storage = Durable(path, rescue_folders)
    log = SessionLog(storage, ITEM, {"participant": "P1", "session": "s1"})
    log.start({}, {})
    return log, storage


@settings(derandomize=True)
@given(st.text("'=+-@a\t"))
def test_no_cell_starts_a_formula_and_every_cell_reads_back(text):
    assert not as_text(text).startswith(tuple("=+-@\t")) and from_text(as_text(text)) == text


def test_quotes_commas_and_half_an_emoji_survive(tmp_path):
    log, _ = begin(tmp_path / "a.csv")
    log.write({"phase": "test", "item": '=say "null", twice', "rt": -0.5})
    log.note_answer("interview", "rule", "é\ud83d\n")
    log.end("finished", 1.0)
    assert [read_logs(tmp_path / "a.csv")[0].rows[1][name] for name in ("item", "rt")] == [
        '=say "null", twice',
        "-0.5",
    ]
    assert record(tmp_path / "a.csv")["interview"] == {"rule": "é\ud83d\n"}


@pytest.mark.parametrize("rescue_folders", [(), ("rescue",)])
def test_each_row_is_synced_before_write_returns(tmp_path, monkeypatch, rescue_folders):
    log, storage = begin(tmp_path / "a.csv", *(tmp_path / name for name in rescue_folders))
    synced = []
    monkeypatch.setattr(atomic, "sync_file", lambda handle: synced.append(os.fstat(handle)))
    log.write({"phase": "test", "item": "one"})
    (only,) = synced
    assert os.path.samestat(only, tmp_path.joinpath(*rescue_folders, "a.csv").stat())
    assert only.st_size == len(storage.table)
    storage.close()
    storage.settle()


def test_on_macos_a_sync_reaches_the_disk_unless_the_volume_refuses(tmp_path, monkeypatch):
    # By thread, since an earlier test's log may still be on its way home.
    calls = defaultdict(list)

    def full_sync(handle, command):
        calls[get_ident()].append(command)
        if len(calls[get_ident()]) > 1:
            raise OSError(errno.ENOTSUP, "as a share does")

    monkeypatch.setitem(sys.modules, "fcntl", SimpleNamespace(fcntl=full_sync, F_FULLFSYNC=51))
    monkeypatch.setattr(atomic, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(os, "fsync", lambda handle: calls[get_ident()].append("fsync"))
    atomic.create(tmp_path / "disk", b"?")
    atomic.create(tmp_path / "share", b"?")
    assert calls[get_ident()] == [51, 51, "fsync"]


def test_an_existing_log_is_never_overwritten_and_a_column_must_be_declared(tmp_path):
    log, storage = begin(tmp_path / "a.csv")
    with pytest.raises(FileExistsError):
        Durable(tmp_path / "a.csv")
    with pytest.raises(ValueError, match="colour"):
        log.write({"colour": "red"})
    storage.close()


def test_a_cut_off_last_line_is_dropped_and_a_newer_format_is_refused(tmp_path):
    log, storage = begin(path := tmp_path / "a.csv")
    log.write({"phase": "test", "item": "one"}, {"phase": "test", "item": "two"})
    storage.close()
    path.write_bytes(path.read_bytes()[:-12])
    assert [row["item"] for row in read_logs(path)[0].rows] == ["", "one"]
    path.write_bytes(path.read_bytes().replace(b"\n1,", b"\n2,"))
    with pytest.raises(UserError, match="Upgrade"):
        read_logs(path)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_disk_that_was_full_gets_the_whole_log_and_the_rescue_folder_is_emptied(tmp_path):
    (tmp_path / "blocked").write_text("")
    log, storage = begin(tmp_path / "a.csv", tmp_path / "blocked", tmp_path / "rescue")
    log.write({"phase": "test", "item": "one"})
    with open("/dev/full", "wb") as full:
        os.dup2(full.fileno(), storage._copier._copy._file.fileno())
    log.write({"phase": "test", "item": "two"})
    log.end("finished", 1.0)
    assert [row["item"] for row in rows(tmp_path / "rescue" / "a.csv", "test")] == ["one", "two"]
    storage.settle()
    assert (storage.path, storage.failure, os.listdir(tmp_path / "rescue")) == (
        tmp_path / "a.csv",
        "",
        [],
    )
    assert [row["item"] for row in rows(storage.path, "test")] == ["one", "two"]
    assert record(storage.path)["status"] == "finished"


NO_ROOM_ANYWHERE = """
import resource, signal, sys
from pathlib import Path
from experiment.log.storage import Durable

signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
storage = Durable(Path(sys.argv[1], "a.csv"), [Path(sys.argv[1], "rescue")])
limit = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (6, limit[1]))
storage.save(b"one\\ntwo\\n")
print(storage.path)
resource.setrlimit(resource.RLIMIT_FSIZE, limit)
storage.save(b"one\\ntwo\\nthree\\n")
print(storage.path.read_text().split())
"""


@pytest.mark.skipif(os.name == "nt", reason="needs resource limits")
def test_with_no_room_anywhere_rows_wait_in_memory_until_there_is(tmp_path):
    done = subprocess.run([sys.executable, "-c", NO_ROOM_ANYWHERE, tmp_path], capture_output=True, text=True)
    assert done.stdout == "None\n['one', 'two', 'three']\n", done.stderr
