"""Run the project as a Windows lab would: Windows Python with the pinned requirements, under Wine.

usage: python -m scripts.wine FOLDER [JOB]...
       python -m scripts.wine FOLDER python ARGUMENT...

The jobs are test, demo, sessions and bootstrap; the default is all four. `python` runs that Windows Python
with the given arguments. FOLDER takes about 4 GB, and a second run reuses what it holds. Needs the project's
own environment, micromamba, and Debian's wine, wine64, binutils-mingw-w64-x86-64, xvfb and xdotool.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from scripts.bootstrap import ROOT, UV_ENVIRONMENT, uv_install, virtual_display

_TOOLS = ("micromamba", "wine", "x86_64-w64-mingw32-ld", "Xvfb", "xdotool")


def call(*command: object, env: dict[str, str] | None = None) -> None:
    subprocess.run([str(part) for part in command], env=env, check=True, stdin=subprocess.DEVNULL)


@dataclass(frozen=True)
class Windows:
    """A folder with a Wine prefix and a Windows Python."""

    folder: Path

    @property
    def python(self) -> Path:
        return self.folder / "python" / "python.exe"

    def install(self) -> None:
        """Bring the folder up to date with this checkout."""
        home = self.python.parent
        if not self.python.exists():
            conda = ("micromamba", "create", "-yq", "--override-channels", "-c", "conda-forge")
            call(*conda, "--platform", "win-64", "-p", home, "python=3.11")
            # Made for the host, and Wine would take lib for Lib.
            for name in ("lib", "bin"):
                shutil.rmtree(home / name, ignore_errors=True)
        sources = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
        wanted, stamp = hashlib.sha256(sources + os.fsencode(ROOT)).hexdigest(), self.folder / "installed"
        if not stamp.exists() or stamp.read_text() != wanted:
            uv = (*uv_install(sys.executable), "--no-deps", "--link-mode=copy")
            target = ("--python-platform=windows", "--python-version=3.11", "--target", self._packages)
            env = {**UV_ENVIRONMENT, **os.environ}
            call(*uv, *target, "--requirement", ROOT / "requirements.txt", "--editable", ROOT, env=env)
            self._fill_wines_gaps()
            stamp.write_text(wanted)

    @contextmanager
    def running(self) -> Iterator[dict[str, str]]:
        """Yield the environment of a Wine with a display of its own. Both end afterwards."""
        home = self.python.parent
        with virtual_display() as display:
            env = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
            env |= {
                "DISPLAY": display,
                "LC_ALL": "C.UTF-8",
                "RADEMACHER_HOME": str(self.folder / "home"),
                "WINEARCH": "win64",
                "WINEDEBUG": "-all",
                # No prompts for Mono and Gecko, no menu entries, and Python's own C library, which numpy needs.
                "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase=n,b",
                "WINEPATH": f"Z:{home};Z:{home}/Library/bin",
                "WINEPREFIX": str(self.folder / "prefix"),
            }
            try:
                if not (self.folder / "prefix").exists():
                    call("wine", "winecfg", "-v", "win10", env=env)
                yield env
            finally:
                subprocess.run(["wineserver", "--kill"], env=env, check=False)

    def run(self, env: dict[str, str], *arguments: object, cwd: Path = ROOT) -> int:
        """Run Python, and return its exit status."""
        command = ["wine", str(self.python), *map(str, arguments)]
        # Through a pipe, since Wine 8 gives Python an invalid handle for a file.
        with subprocess.Popen(
            command,
            env=env,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            while process.stdout and (chunk := os.read(process.stdout.fileno(), 4096)):
                os.write(1, chunk)
        return process.returncode

    @property
    def _packages(self) -> Path:
        return self.python.parent / "Lib" / "site-packages"

    def _fill_wines_gaps(self) -> None:
        """Stand in for two functions of Windows that Wine 8 lacks."""
        with tempfile.TemporaryDirectory() as scratch:
            # Rust's standard library, and so pydantic, takes its random bytes from this one.
            exports, empty = Path(scratch, "exports.def"), Path(scratch, "empty.o")
            exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
            call("x86_64-w64-mingw32-as", os.devnull, "-o", empty)
            library = self.python.with_name("bcryptprimitives.dll")
            call("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, empty, exports)
        # pyserial looks this one up on import, and calls it only to word an error.
        ports = self._packages / "serial" / "tools" / "list_ports_windows.py"
        ports.write_bytes(ports.read_bytes().replace(b"cfgmgr32.CM_MapCrToWin32Err", b"lambda *_: 0"))


def test(windows: Windows, env: dict[str, str]) -> int:
    """The test suite. The tests that drive a window skip themselves; `sessions` stands in for them."""
    # On Windows a test that times out ends the whole run, and Wine is slow.
    pytest = ("-m", "pytest", "-q", "--tb=short", "--timeout=900")
    return max(windows.run(env, *pytest), windows.run(env, *pytest, "--slow"))


def demo(windows: Windows, env: dict[str, str]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        status = windows.run(env, "-m", "rademacher", "demo", cwd=Path(folder))
        return status or int(not Path(folder, "rademacher-demo", "results", "report.html").exists())


def sessions(windows: Windows, env: dict[str, str]) -> int:
    """A session of each experiment, answered by real keys and mouse."""
    command = [sys.executable, "-m", "tests.real_sessions", "wine", str(windows.python)]
    return subprocess.call(command, env=env, cwd=ROOT)


def bootstrap(windows: Windows, env: dict[str, str]) -> int:
    """The README's first command, in a fresh copy of the checkout."""
    names = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")[:-1]
    with tempfile.TemporaryDirectory(dir=windows.folder) as folder:
        for name in names:
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, Path(folder, name))
        # A Python from python.org comes with pip.
        status = windows.run(env, "-m", "ensurepip")
        return status or windows.run(env, "scripts/bootstrap.py", "setup", cwd=Path(folder))


JOBS = {job.__name__: job for job in (test, demo, sessions, bootstrap)}


def main(arguments: list[str]) -> int:
    jobs = arguments[1:] or list(JOBS)
    if not arguments or arguments[0].startswith("-") or not (jobs[0] == "python" or set(jobs) <= set(JOBS)):
        print(__doc__)
        return 2
    if missing := [tool for tool in _TOOLS if not shutil.which(tool)]:
        sys.exit(f"These programs are missing: {', '.join(missing)}. See the top of {__file__}.")
    windows = Windows(Path(arguments[0]).absolute())
    windows.install()
    if jobs[0] == "python":
        with windows.running() as env:
            return windows.run(env, *jobs[1:])
    statuses = {}
    for job in jobs:
        with windows.running() as env:
            statuses[job] = JOBS[job](windows, env)
    for job, status in statuses.items():
        print(f"{job}: {'FAILED' if status else 'passed'}")
    return int(any(statuses.values()))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
