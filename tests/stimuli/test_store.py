import json
import shutil
import subprocess
import sys

import pytest

from plumbing.errors import UserError
from stimuli.spec import DomainSpec
from stimuli.store.frozen import ensure, load, verify
from tests.stimuli.materials import RATINGS, ROOT, ids, words_from

FREEZE = """
import os, sys
from pathlib import Path
from stimuli.store.frozen import DomainSpec, ensure

writes, replace = int(sys.argv[2]), os.replace
def die_when_told(*paths):
    global writes
    if writes == 0:
        os._exit(9)
    writes -= 1
    replace(*paths)
os.replace = die_when_told
print(ensure(Path(sys.argv[1]), "word", DomainSpec(source="vader")).stimulus_set)
print(*sorted({"numpy", "pandas", "matplotlib", "scipy", "PIL", "filelock"} & set(sys.modules)))
"""


def start_freezing(study, dies_after_writes=-1):
    command = [sys.executable, "-c", FREEZE, str(study), str(dies_after_writes)]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_a_copied_study_opens_without_its_source_and_without_writing(tmp_path):
    original = words_from(tmp_path, RATINGS)
    copy = tmp_path / "elsewhere"
    shutil.copytree(tmp_path / "stimuli", copy / "stimuli", ignore=shutil.ignore_patterns(".*"))
    before = snapshot(copy)
    assert ensure(copy, "word", DomainSpec(source="words.csv")) == load(copy, "word") == original
    assert snapshot(copy) == before


def test_words_are_left_out_later_from_the_frozen_copy_and_the_old_set_still_opens(tmp_path):
    first = words_from(tmp_path, RATINGS, keep=2)
    (tmp_path / "words.csv").unlink()
    second = ensure(tmp_path, "word", DomainSpec(source="words.csv", keep=2, leave_out=["grief"]))
    assert ids(second) == ["thorn", "laughter"]
    assert load(tmp_path, "word") == second
    assert load(tmp_path, "word", first.stimulus_set) == first
    assert ensure(tmp_path, "word", DomainSpec(source="words.csv", keep=2)) == first


def test_after_a_mistake_the_mended_table_is_read(tmp_path):
    with pytest.raises(UserError):
        words_from(tmp_path, RATINGS, keep=7)
    assert len(words_from(tmp_path, RATINGS + "joy,4\n", keep=7).items) == 7


def test_a_mistake_leaves_the_frozen_set_in_force(tmp_path):
    first = words_from(tmp_path, RATINGS)
    with pytest.raises(UserError):
        words_from(tmp_path, RATINGS, leave_out=["zebra"])
    assert load(tmp_path, "word") == first


def test_processes_that_freeze_at_once_agree_and_a_later_one_imports_nothing_heavy(tmp_path):
    outputs = [process.communicate()[0].split() for process in [start_freezing(tmp_path) for _ in range(4)]]
    frozen = load(tmp_path, "word").stimulus_set
    assert [output[0] for output in outputs] == [frozen] * 4
    assert verify(tmp_path, "word") == []
    assert start_freezing(tmp_path).communicate()[0].split() == [frozen]


@pytest.mark.parametrize("writes", range(4))
def test_a_process_that_dies_while_freezing_leaves_the_old_set_and_blocks_nobody(tmp_path, writes):
    first = words_from(tmp_path, RATINGS)
    process = start_freezing(tmp_path, writes)
    process.communicate()
    assert process.returncode == 9
    assert load(tmp_path, "word") == first
    assert len(ensure(tmp_path, "word", DomainSpec(source="vader")).items) == 321
    assert verify(tmp_path, "word") == []


def test_an_edited_word_list_is_listed_and_never_shown(tmp_path):
    words_from(tmp_path, RATINGS)
    manifest = tmp_path / "stimuli/word/manifest.json"
    manifest.write_bytes(manifest.read_bytes().replace(b"grief", b"brief"))
    assert verify(tmp_path, "word") == ["stimuli/word/manifest.json has changed"]
    with pytest.raises(UserError, match="damaged or was edited"):
        words_from(tmp_path, RATINGS)


def test_other_line_endings_are_no_change(tmp_path):
    first = words_from(tmp_path, RATINGS)
    for path in tmp_path.rglob("*.json"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert verify(tmp_path, "word") == [] and load(tmp_path, "word") == first


def test_a_newer_format_is_refused(tmp_path):
    words_from(tmp_path, RATINGS)
    (tmp_path / "stimuli/word/manifest.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(UserError, match=r"has format 2.*Upgrade"):
        words_from(tmp_path, RATINGS)


def test_what_was_never_frozen_is_named(tmp_path):
    assert verify(tmp_path, "word") == ["stimuli/word/manifest.json is missing"]
    with pytest.raises(UserError, match="no stimulus set 'vader-0'"):
        load(tmp_path, "word", "vader-0")


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "stimuli").write_text("a file in the way")
    with pytest.raises(UserError, match="could not be frozen"):
        words_from(tmp_path, RATINGS)


def test_a_domains_name_cannot_leave_the_stimuli_folder(tmp_path):
    with pytest.raises(UserError, match="cannot name a domain"):
        ensure(tmp_path, "../sessions", DomainSpec(source="vader"))
