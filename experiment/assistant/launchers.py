"""The files that open the assistant's page on a double click, one for each system."""

import re
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from plumbing import ownership

_ENDINGS = {"win32": "(Windows).bat", "darwin": "(macOS).command", "linux": "(Linux).desktop"}
_ADVICE = (
    "See above. If the program or the study was not found, run rademacher launchers STUDY on this machine."
)


def write_launchers(study: Path, into: Path | None = None, options: Sequence[str] = ()) -> Path:
    """Write this system's launcher, for the Python that runs now, and return its path.

    In the study folder, the other systems get one too if they have none: it looks for `rademacher` on the PATH.
    """
    folder, stem = (into, study.name) if into else (study, "Assistant")
    names = {system: f"{stem} {ending}" for system, ending in _ENDINGS.items()}
    files = {}
    for system, name in names.items():
        if system == sys.platform or not (into or (folder / name).exists()):
            program = [sys.executable, "-m", "rademacher"] if system == sys.platform else ["rademacher"]
            files[name] = launcher(system, [*program, "assistant", *options], study, beside=not into).encode()
    ownership.write_files(folder, files)
    for name in files:
        with suppress(OSError):  # Sticks and some shares have no such permission.
            (folder / name).chmod((folder / name).stat().st_mode | 0o555)
    return folder / names[sys.platform]


def launcher(system: str, command: Sequence[str], study: Path, beside: bool) -> str:
    """The text of a file that runs `command` on the study. If that fails, its terminal stays open to be read.

    One that lies `beside` study.toml finds the study wherever the two are moved, if its system allows that.
    """
    if system == "win32":
        # Percent signs are the only thing that cmd reads within quotes. The dot keeps a backslash off the quote.
        words = ['"{}"'.format(word.replace("%", "%%")) for word in (*command, f"{study}\\.")]
        words[-1] = '"%~dp0."' if beside else words[-1]
        lines = (
            "@echo off",
            "chcp 65001 >nul",
            " ".join(words),
            "if not errorlevel 1 exit /b 0",
            f"echo {_ADVICE}",
            "pause",
        )
        return "\r\n".join(lines) + "\r\n"
    where = '"$(dirname "$0")"' if beside and system == "darwin" else shlex.quote(str(study))
    script = f"{shlex.join(command)} {where} || {{ echo {_ADVICE} Enter closes this.; read line; }}"
    if system == "darwin":
        return f"#!/bin/sh\n{script}\n"
    # A desktop entry is unescaped twice: as a value, and then as a quoted argument.
    quoted = (
        re.sub(r'["`$\\]', r"\\\g<0>", script).replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n")
    )
    name = " ".join(study.name.replace("\\", " ").split())
    return f'[Desktop Entry]\nType=Application\nName=Assistant for {name}\nTerminal=true\nExec=sh -c "{quoted}"\n'
