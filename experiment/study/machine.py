"""This workstation: who it is, and what it remembers about each study outside the study's folder."""

import os
import socket
import tempfile
import uuid
from pathlib import Path
from typing import Any

import platformdirs
import psutil

from experiment.log import files
from experiment.study.folder import Study, digest
from plumbing import atomic
from plumbing.errors import UserError

# Windows works out its boot time from the clock and the uptime, so two readings differ.
_BOOT_DRIFT_SECONDS = 60


def name() -> str:
    """The computer's name."""
    return socket.gethostname()


def home() -> Path:
    """The folder in which this user keeps what belongs to this machine."""
    default = platformdirs.user_data_dir("human-rademacher", appauthor=False)
    return Path(os.environ.get("RADEMACHER_HOME") or default)


def rescue_folders(name: str) -> list[Path]:
    """The rescue folders of this name, in the order in which they are tried.

    The temporary folder is second, as it may be on another disk but is not kept for long.
    """
    return [home() / f"rescue-{name}", Path(tempfile.gettempdir()) / f"rademacher-rescue-{name}"]


def station(study: Study, given: int | None = None) -> int:
    """The number whose share of the slots this machine takes. A given one is remembered."""
    stations = study.settings.stations
    # By the folder's path, so that each copy of a study on this machine has its own number.
    memory = home() / "stations" / f"{digest(str(study.path.resolve()))}.json"
    if stations == 1:
        if given not in (None, 1):
            raise UserError(
                f"There is no station {given}: study.toml says stations = 1. Machines that work in one shared "
                "folder need no --station. For machines with their own copies, raise `stations`."
            )
        return 1
    number = files.read_json(memory).get("station") if given is None else given
    if number is None or not 1 <= number <= stations:
        raise UserError(
            f"This study has {stations} stations, and this machine needs its own number from 1 to {stations}. "
            "Give it once with --station; no two machines may have the same."
        )
    if given is not None:
        memory.parent.mkdir(parents=True, exist_ok=True)
        atomic.replace(memory, files.to_json({"station": given}))
    return int(number)


def this_process() -> dict[str, Any]:
    """What a claim records of its process, so that this machine can tell later whether it still runs."""
    booted = psutil.boot_time()
    return {
        "boot": digest([name(), round(booted)]),
        "host": _host(),
        "booted": booted,
        "pid": os.getpid(),
        "born": psutil.Process().create_time(),
    }


def has_died(process: dict[str, Any]) -> bool:
    """Whether a process has certainly ended, which can be known only of one on this machine."""
    return _is_alive(process) is False


def is_running_here(process: dict[str, Any]) -> bool:
    """Whether a process is certainly alive on this machine, even if it is suspended."""
    return _is_alive(process) is True


def _host() -> str:
    # Lab machines that are cloned from one image may share a name, but not a network address.
    return digest([name(), uuid.getnode()])


def _is_alive(process: dict[str, Any]) -> bool | None:
    """None if it cannot be known."""
    booted = psutil.boot_time()
    near = abs(process.get("booted", 0) - booted) < _BOOT_DRIFT_SECONDS
    if process.get("boot") != digest([name(), round(booted)]) and not (near and process["host"] == _host()):
        return None
    try:
        found = psutil.Process(process["pid"])
        return bool(
            found.status() != psutil.STATUS_ZOMBIE and abs(found.create_time() - process["born"]) <= 2
        )
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:
        return None
