import os
import re
import runpy
import shutil
import sys
from pathlib import Path

import pytest
import tomlkit

from scripts import bootstrap

linux_only = pytest.mark.skipif(not shutil.which("dpkg-query"), reason="needs Debian or Ubuntu")


def test_an_unsuitable_python_has_uv_provide_another(monkeypatch):
    commands = []
    monkeypatch.setattr(bootstrap, "find_uv", lambda: ["uv"])
    monkeypatch.setattr(bootstrap, "must", lambda command, what: commands.append(command))
    bootstrap.make_environment()
    monkeypatch.setattr(bootstrap, "version_of", lambda python: "3.14")
    bootstrap.make_environment()
    assert [command[command.index("--python") + 1] for command in commands] == [sys.executable, "3.11"]


def test_uv_is_sent_to_the_mirror_that_pip_uses(monkeypatch):
    for name in ("UV_DEFAULT_INDEX", "UV_INDEX_URL"):
        monkeypatch.delenv(name, raising=False)
    listed = "global.index-url='https://old.example/simple'\n:env:.index-url='https://mirror.example/simple'"
    monkeypatch.setattr(bootstrap, "output", lambda command: listed)
    assert bootstrap.pips_index() == ["--default-index=https://mirror.example/simple"]


@linux_only
def test_a_user_who_is_not_root_is_shown_the_command_and_asked(monkeypatch, capsys):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr("builtins.input", lambda prompt: "n")
    bootstrap.install_system_packages(["dpkg", "absent-library dpkg"])
    with pytest.raises(SystemExit, match="Run that command"):
        bootstrap.install_system_packages(["dpkg", "absent-library"])
    assert '--no-install-recommends absent-library"' in capsys.readouterr().out


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_the_stand_in_display_is_stopped_afterwards():
    import psutil

    def servers():
        return {child.pid for child in psutil.Process().children() if child.name() == "Xvfb"}

    before = servers()
    with bootstrap.virtual_display():
        assert len(servers() - before) == 1
    assert servers() == before


def test_every_dependency_is_pinned():
    project = tomlkit.parse((bootstrap.ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = {
        re.match(r"[\w-]+", line)[0].lower()
        for line in project["dependencies"] + project["optional-dependencies"]["dev"]
    }
    lines = (bootstrap.ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    assert wanted <= {line.partition("==")[0] for line in lines}


@pytest.mark.parametrize(("system", "link_mode"), [("win32", "copy"), ("linux", None)])
def test_uv_copies_on_windows_and_keeps_a_fetched_python_in_the_checkout(monkeypatch, system, link_mode):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        environment = runpy.run_path(bootstrap.__file__)["UV_ENVIRONMENT"]
    assert environment.get("UV_LINK_MODE") == link_mode
    assert bootstrap.ROOT in Path(environment["UV_PYTHON_INSTALL_DIR"]).parents
