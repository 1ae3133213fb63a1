"""The files that open the assistant's page on a double click, one for each system."""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from plumbing import ownership
from plumbing.english import printable
from plumbing.file_names import portable

_ENDINGS = {"win32": "(Windows).bat", "darwin": "(macOS).command", "linux": "(Linux).desktop"}
_ADVICE = (
    "See above. If the program or the study was not found, run rademacher launchers STUDY on this machine."
)


def write_launchers(study: Path, into: Path | None = None, options: Sequence[str] = ()) -> Path:
    """Write this system's launcher, for the Python that runs now, and return its path.

    In the study folder, the other systems get one too if they have none: it looks for `rademacher` on the PATH.
    """
    folder, title = (into, _title(study, into)) if into else (study, study.name)
    names = {system: f"{title if into else 'Assistant'} {ending}" for system, ending in _ENDINGS.items()}
    files = {}
    for system, name in names.items():
        if system == sys.platform or not (into or (folder / name).exists()):
            program = [sys.executable, "-m", "rademacher"] if system == sys.platform else ["rademacher"]
            files[name] = launcher(system, [*program, "assistant", *options], study, not into, title).encode()
    ownership.write_files(folder, files)
    for name in files:
        with suppress(OSError):  # Sticks and some shares have no such permission.
            (folder / name).chmod((folder / name).stat().st_mode | 0o555)
    return folder / names[sys.platform]


def launcher(system: str, command: Sequence[str], study: Path, beside: bool, title: str = "") -> str:
    """The text of a file that runs `command` on the study. If that fails, its terminal stays open to be read.

    One that lies `beside` study.toml finds the study wherever the two are moved, if its system allows that.
    """
    if system == "win32":
        where = '"%~dp0."' if beside else _study_as_written(system, study)
        lines = (
            "@echo off",
            "chcp 65001 >nul",
            " ".join([*map(_for_cmd, command), where]),
            # A crash gives a negative status, which `if errorlevel 1` would take for success.
            "if %errorlevel% equ 0 exit /b 0",
            f"echo {_ADVICE}",
            "pause",
        )
        return "\r\n".join(lines) + "\r\n"
    where = '"$(dirname "$0")"' if beside and system == "darwin" else _for_sh(str(study))
    script = (
        f"{' '.join(map(_for_sh, command))} {where} || {{ echo {_ADVICE} Enter closes this.; read line; }}"
    )
    if system == "darwin":
        return f"#!/bin/sh\n{script}\n"
    name = " ".join(printable(title or study.name).replace("\\", " ").split())
    return (
        f"[Desktop Entry]\nType=Application\nName=Assistant for {name}\nTerminal=true\n"
        f'Exec=sh -c "{_for_desktop_entry(script)}"\n'
    )


def _title(study: Path, folder: Path) -> str:
    """What the study's launcher in this folder is called: as before if it has one, and never as another study's."""
    ending, written = _ENDINGS[sys.platform], f" {_study_as_written(sys.platform, study)}".encode()
    for path in sorted(folder.glob(f"* {ending}")):
        text = path.read_bytes()
        if written + b" ||" in text or written + b"\r\n" in text:
            return path.name.removesuffix(f" {ending}")
    wanted = chain(
        [study.name, f"{study.name} in {study.parent.name}"], (f"{study.name} {n}" for n in count(2))
    )
    return next(title for title in map(portable, wanted) if not os.path.lexists(folder / f"{title} {ending}"))


def _study_as_written(system: str, study: Path) -> str:
    """The study's whole path, as this system's launcher has it."""
    if system == "win32":
        return _for_cmd(f"{study}\\.")  # The dot keeps a backslash off the quote.
    word = _for_sh(str(study))
    return word if system == "darwin" else _for_desktop_entry(word)


def _for_cmd(word: str) -> str:
    # Percent signs are the only thing that cmd reads within quotes.
    return '"{}"'.format(printable(word).replace("%", "%%"))


def _for_sh(word: str) -> str:
    if printable(word) == word:
        return shlex.quote(word)
    # A launcher must be UTF-8, so a path that is not is spelled out in bytes.
    octal = "".join(f"\\{byte:03o}" for byte in os.fsencode(word))
    return f"\"$(printf '{octal}')\""


def _for_desktop_entry(script: str) -> str:
    # A desktop entry is unescaped twice: as a value, and then as a quoted argument.
    return (
        re.sub(r'["`$\\]', r"\\\g<0>", script).replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n")
    )
