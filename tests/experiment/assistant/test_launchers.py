import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from experiment.assistant.launchers import launcher, write_launchers
from tests.lab import make_study, rademacher

AWKWARD = "Gedächtnis & Co's 100% $HOME `x` (2)"


@pytest.fixture
def report(tmp_path):
    """A command that writes down its arguments, and a function that waits for them."""
    script, told = tmp_path / "report.py", tmp_path / "told.json"
    script.write_text(
        f"import json, sys\nopen({str(told)!r}, 'w').write(json.dumps(sys.argv[1:]))", encoding="utf-8"
    )

    def arguments():
        for _ in range(500):
            if told.exists() and told.read_text():
                return json.loads(told.read_text())
            time.sleep(0.02)
        raise AssertionError("the command was not run")

    return [sys.executable, str(script)], arguments


@pytest.mark.parametrize("beside", [True, False])
def test_a_script_passes_on_the_study_whatever_its_name_and_finds_it_after_a_move(tmp_path, report, beside):
    system, name = ("win32", "go.bat") if os.name == "nt" else ("darwin", "go.command")
    # Wine's cmd expands a percent sign twice, and reads a script in the old code page whatever chcp says.
    for_wine = AWKWARD.replace("%", "").replace("ä", "ä" if beside else "a").replace("&", "and")
    (study := tmp_path / (for_wine if os.name == "nt" else AWKWARD)).mkdir()
    (script := study / name).write_bytes(
        launcher(system, report[0], tmp_path / "old" if beside else study, beside).encode()
    )
    script.chmod(0o755)
    subprocess.run([script], stdin=subprocess.DEVNULL, capture_output=True, check=True)
    assert os.path.samefile(*report[1](), study)


@pytest.mark.skipif(
    not shutil.which("gio") or os.name == "nt", reason="needs GLib's gio, as Linux desktops have"
)
def test_a_desktop_passes_on_the_study_whatever_its_name(tmp_path, report):
    study = tmp_path / f'{AWKWARD} "\\'
    entry = launcher("linux", report[0], study, True).replace("Terminal=true", "Terminal=false")
    (tmp_path / "go.desktop").write_text(entry, encoding="utf-8")
    subprocess.run(["gio", "launch", tmp_path / "go.desktop"], stdin=subprocess.DEVNULL, check=True)
    assert report[1]() == [str(study)]


def test_init_writes_one_for_each_system_and_rewriting_spares_the_others_and_the_labs_edits(tmp_path):
    assert rademacher("init", tmp_path / "old", "--preset", "manifold").status == 0
    study = (tmp_path / "old").rename(tmp_path / "new")
    before = {path: path.read_bytes() for path in study.glob("Assistant*")}
    assert sorted(path.suffix for path in before) == [".bat", ".command", ".desktop"]
    assert rademacher("launchers", study, "--screen", 1).status == 0
    (ours,) = (path for path in before if path.read_bytes() != before[path])
    text = ours.read_text(encoding="utf-8")
    assert sys.executable in text and "--screen" in text and str(tmp_path / "old") not in text
    assert os.access(ours, os.X_OK)
    ours.write_text("the lab's own")
    assert rademacher("launchers", study).status == 1 and ours.read_text() == "the lab's own"
    assert rademacher("launchers", study, "--into", tmp_path / "desk").status == 0
    assert str(study) in next((tmp_path / "desk").glob("new *")).read_text(encoding="utf-8")


def test_studies_of_one_name_get_a_launcher_each_and_keep_it(tmp_path):
    folders = [tmp_path / AWKWARD / each / "study" for each in ("2025", "2026", "old/2026")]
    desk = tmp_path / "desk"
    for folder in folders:
        make_study(folder, {"word/noise/5": 1})
    written = [write_launchers(folder, desk) for folder in folders]
    before = [path.read_bytes() for path in written]
    assert [path.name.partition(" (")[0] for path in written] == ["study", "study in 2026", "study 2"]
    written[0].unlink()
    assert [write_launchers(folder, desk) for folder in folders[::-1]] == written[::-1]
    assert [path.read_bytes() for path in written] == before


@pytest.mark.skipif(os.name != "nt", reason="needs cmd")
@pytest.mark.parametrize(("status", "stays"), [(0, False), (1, True), (-1073741819, True)])
def test_the_windows_terminal_stays_open_after_any_failure_even_a_crash(tmp_path, status, stays):
    command = [sys.executable, "-c", f"import os; os._exit({status})"]
    (script := tmp_path / "go.bat").write_bytes(launcher("win32", command, tmp_path, True).encode())
    ran = subprocess.run([script], stdin=subprocess.DEVNULL, capture_output=True, check=False)
    assert (b"See above" in ran.stdout) == stays


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("gio"), reason="needs Linux with gio")
def test_a_desktop_passes_on_a_study_whose_path_is_not_utf8(tmp_path, report):
    study = tmp_path / os.fsdecode(b"Ged\xe4chtnis")
    entry = launcher("linux", report[0], study, True).replace("Terminal=true", "Terminal=false")
    (tmp_path / "go.desktop").write_text(entry, encoding="utf-8")
    subprocess.run(["gio", "launch", tmp_path / "go.desktop"], stdin=subprocess.DEVNULL, check=True)
    assert report[1]() == [str(study)]
