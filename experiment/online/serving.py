"""Starting the server: what must hold first, the link, and the socket."""

import asyncio
import ipaddress
import secrets
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psutil
import uvicorn

from experiment.log import files
from experiment.log.columns import BROWSER
from experiment.online import app
from experiment.online.lobby import Lobby, logical_size
from experiment.online.reports import LONGEST_MESSAGE
from experiment.paradigms.base import Paradigm
from experiment.paradigms.online import OnlineTexts
from experiment.session import checks, proofreading, rescue
from experiment.session.messages import Message
from experiment.session.wording_remarks import is_translated, wording_remarks
from experiment.study import versions
from experiment.study.folder import Study
from plumbing import atomic
from plumbing.english import some_of
from plumbing.errors import UserError

_FILES_A_SESSION = 8
_PRIVATE_NAMES = (".localhost", ".local", ".internal", ".home.arpa")
"""The endings that are set aside for names that the internet does not know."""
_LAST_PAGE_SECONDS = 0.2


class _Uvicorn(uvicorn.Server):
    """Ends the sessions before their connections, so that everyone gets a last page."""

    def __init__(self, config: uvicorn.Config, lobby: Lobby) -> None:
        super().__init__(config)
        self._lobby = lobby

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await asyncio.to_thread(self._lobby.close)
        await asyncio.sleep(_LAST_PAGE_SECONDS)
        await super().shutdown(sockets)


class Server:
    """A study that is ready to be served. Making it checks the study and takes the port."""

    def __init__(
        self,
        study: Study,
        paradigm: Paradigm[Any, Any],
        host: str,
        port: int,
        tell: Callable[..., None],
        station: int = 1,
        rehearsal: bool = False,
    ) -> None:
        _require_fit(study, paradigm, rehearsal)
        self._study, self._paradigm = study, paradigm
        self._secret = secrets.token_urlsafe(16) if rehearsal else _secret(study.allocation / "link.json")
        try:
            self._socket = socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
            )
        except (OSError, OverflowError) as error:
            raise UserError(
                f"Nothing can listen at {host}, port {port} ({error}). Try another --port."
            ) from error
        rescue.move_into_study(study)
        lobby = Lobby(study, paradigm, station, rehearsal, tell)
        config = uvicorn.Config(
            app.build(lobby, self._secret),
            ws="websockets-sansio",
            ws_max_size=LONGEST_MESSAGE,
            ws_per_message_deflate=False,
            limit_concurrency=100 + 4 * app.CONNECTIONS_A_SESSION * study.settings.online.at_once,
            # Its other lines have visitors' addresses in them.
            log_level="error",
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=5,
        )
        self._server = _Uvicorn(config, lobby)

    @property
    def is_local(self) -> bool:
        """Whether only this machine can reach it."""
        return ipaddress.ip_address(self._socket.getsockname()[0]).is_loopback

    def link(self, address: str = "") -> str:
        """The participants' link. `address` is where a proxy in front of the server is reached."""
        host, port = self._socket.getsockname()[:2]
        host = _address_in_the_network() if ipaddress.ip_address(host).is_unspecified else host
        own = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        return f"{address.rstrip('/') or own}/{self._secret}/"

    def remarks(self) -> Iterator[Message]:
        """What the lab should know before it hands out the link."""
        settings = self._study.settings
        if notice := versions.notice(self._study, self._paradigm):
            yield Message(notice, True)
        yield from (Message(text, True) for text in (*self._paradigm.cautions(), *wording_remarks(settings)))
        english = [name for name, text in settings.online.texts if text == getattr(OnlineTexts(), name)]
        if english and is_translated(settings):
            yield Message(
                f"These texts under [online.texts] will appear in English: {some_of(english)}.", True
            )
        if "experimenter" in "".join(map(settings.debrief_for, settings.conditions)):
            yield Message(
                "The debrief sends people to the experimenter. Give your contact details there.", True
            )
        if any(arm.payment.per_correct for arm in settings.by_arm.values()):
            yield Message(
                "A bonus for right answers invites notes and photographs, which no browser can see.", True
            )

    def run(self) -> None:
        """Serve until Ctrl-C or `stop`. Every running session is then closed."""
        _allow_open_files(100 + _FILES_A_SESSION * self._study.settings.online.at_once)
        # An arrival's work would otherwise hold up each step of everybody's answers by 5 ms.
        sys.setswitchinterval(0.0005)
        with self._socket, suppress(KeyboardInterrupt):
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def _require_fit(study: Study, paradigm: Paradigm[Any, Any], rehearsal: bool) -> None:
    faults = [check.detail for check in checks.of_folder(study, paradigm) if check.level == "FAILED"]
    for arm_name, arm in paradigm.arms().items():
        if not (arm.settings.consent.text or arm.settings.consent.elsewhere or rehearsal):
            faults.append(
                f"{f'The arm {arm_name}' if arm_name else 'It'} has no consent text, and nobody is there to ask. Give "
                "`text` under [consent] or, if people have consented before they come, set `elsewhere = true` there."
            )
        if any(
            str(getattr(arm.settings, name, "")).endswith(("cm", "deg"))
            for name in ("item_size", "word_size")
        ):
            faults.append(
                "A browser cannot tell centimetres or degrees. Give sizes in px, or leave them empty."
            )
        faults += [
            f"No assistant is there to fill in the field {name}. Ask the participant, or set required = false."
            for name, field in arm.settings.fields.items()
            if field.when == "assistant" and field.needs_an_answer
        ]
    faults = faults or proofreading.fit_faults(study, paradigm, logical_size(study), medium=BROWSER)
    if faults:
        raise UserError(f"The study cannot be served. {faults[0]}")


def require_private_line(address: str) -> None:
    """Refuse an address at which ids, answers and the link's secret would cross the internet unencrypted."""
    try:
        scheme, host = urlsplit(address).scheme, urlsplit(address).hostname
    except ValueError:
        scheme, host = "", None
    if scheme not in ("http", "https") or not host:
        raise UserError(f"--address is {address!r}. Give a whole address, such as https://study.example.org.")
    try:
        is_private = not ipaddress.ip_address(host).is_global
    except ValueError:
        is_private = ("." not in host and not host.isdecimal()) or host.endswith(_PRIVATE_NAMES)
    if scheme == "http" and not is_private:
        raise UserError(
            f"At {address}, anyone on the way could read the participants' ids and answers. Give an https:// "
            "address. Plain http is only for this machine or a private network."
        )


def _secret(path: Path) -> str:
    """The study's own, so that a link outlives a restart."""
    with suppress(FileExistsError):
        atomic.create(path, files.to_json({"secret": secrets.token_urlsafe(16)}))
    if not isinstance(secret := files.read_json(path).get("secret"), str) or not secret:
        raise UserError(f"{path} is damaged. Delete it to get a new link.")
    return secret


def _address_in_the_network() -> str:
    own = (
        ipaddress.ip_address(each.address)
        for addresses in psutil.net_if_addrs().values()
        for each in addresses
        if each.family == socket.AF_INET
    )
    return next((str(each) for each in own if not (each.is_loopback or each.is_link_local)), "127.0.0.1")


def _allow_open_files(wanted: int) -> None:
    """macOS allows a process 256 open files unless it asks for more, and Linux 1,024."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= allowed < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if most < 0 else min(wanted, most), most))
