"""Who gets in, and what everyone else is told. Each visitor who begins gets an ordinary session in a thread."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote

from experiment.log.columns import BROWSER, DECLINED, NEVER_BEGAN, SCREENED_OUT
from experiment.online.display import BrowserDisplay, Connection
from experiment.online.reports import Hello
from experiment.paradigms.base import Paradigm
from experiment.paradigms.settings import Quota
from experiment.roster import ids
from experiment.roster.allocation import Allocator, Claim
from experiment.roster.marks import id_key
from experiment.roster.roster import Attempt, Roster, RosterState
from experiment.routines.wording import fill
from experiment.session import messages
from experiment.session.human import HumanSession, SessionResult
from experiment.session.messages import Message
from experiment.study import versions
from experiment.study.folder import Study, digest
from plumbing.errors import UserError

STARTS_A_SLOT = 20
"""One run of the server starts at most so many sessions for each slot of the design, as each leaves files."""
_LOGICAL_SIZE = (1024, 768)
_FRESH_SECONDS, _FRESH_WHEN_FULL_SECONDS = 30, 2

Notice = dict[str, Any]


def logical_size(study: Study) -> tuple[int, int]:
    """The size at which every screen is laid out. The page scales it to its window."""
    width, height = study.settings.screen_area or _LOGICAL_SIZE
    return width, height


@dataclass
class _Visit:
    participant: str
    display: BrowserDisplay
    thread: threading.Thread | None = None
    last_page: Notice | None = None
    """Set when the session is over."""


class Lobby:
    """One study's visitors. Any thread may call it."""

    def __init__(
        self,
        study: Study,
        paradigm: Paradigm[Any, Any],
        station: int,
        rehearsal: bool,
        tell: Callable[..., None],
    ) -> None:
        self._study, self._paradigm, self._station, self._rehearsal, self._tell = (
            study,
            paradigm,
            station,
            rehearsal,
            tell,
        )
        self.online = study.settings.online
        typesetters = [study.typesetter_of(arm.settings) for arm in paradigm.arms().values()]
        self.fonts: list[Path] = list(
            dict.fromkeys(each.file(bold) for each in typesetters for bold in (False, True))
        )
        self._allocator = Allocator(Roster(study), station)
        self._visits: dict[tuple[str, str], _Visit] = {}
        """By the browser's token and the participant's id."""
        self._door, self._ending = threading.Lock(), threading.Lock()
        self._starts_left = STARTS_A_SLOT * sum(study.settings.quotas.values())
        self._read_roster()

    def greet(self, hello: Hello, connection: Connection) -> BrowserDisplay | None:
        """Join the page to its session, begun now if need be; or tell it why not, and return None."""
        try:
            participant = self._participant(hello)
        except UserError:
            connection.end(_notice(self.online.texts.no_id))
            return None
        key = (hello.token, participant.casefold())
        notice = None
        try:
            if key not in self._visits:
                with self._door:
                    notice = None if key in self._visits else self._admit(key, participant, hello)
        except (UserError, OSError) as error:
            self._tell(Message(f"A visitor was turned away. {messages.in_words(error)}", True))
            notice = self._try_again(self.online.texts.busy)
        if notice:
            connection.end(notice)
            return None
        with self._ending:
            visit = self._visits.get(key)
            if visit and not visit.last_page:
                visit.display.join(hello.page, connection)
                return visit.display
        connection.end(visit.last_page if visit and visit.last_page else self._start_page())
        return None

    def close(self) -> None:
        """Stop every session, and wait until its log is closed."""
        with self._door:
            self._starts_left, visits = 0, list(self._visits.values())
        for visit in visits:
            visit.display.stop("the server was stopped")
        for visit in visits:
            if visit.thread:
                visit.thread.join()

    def _participant(self, hello: Hello) -> str:
        if self._rehearsal:
            return "rehearsal"
        if not self.online.id_parameter:
            return f"W{digest(hello.token, 10).upper()}"
        given = set(parse_qs(hello.query.removeprefix("?")).get(self.online.id_parameter, ()))
        return ids.clean(given.pop() if len(given) == 1 else "")

    def _admit(self, key: tuple[str, str], participant: str, hello: Hello) -> Notice | None:
        """Begin a session, or return the page that the visitor gets instead."""
        texts, (width, height) = self.online.texts, self.online.smallest_window
        if not self._rehearsal:
            is_full = not self._allocator.open_slots(self._roster.attempts)
            if time.monotonic() - self._read_at > (_FRESH_WHEN_FULL_SECONDS if is_full else _FRESH_SECONDS):
                self._read_roster()
            if notice := self._for_a_repeat_visitor(participant, self._mark(key).exists()):
                return notice
            if not self._allocator.open_slots(self._roster.attempts):
                return _notice(texts.full)
        if len(self._running()) >= self.online.at_once or self._starts_left <= 0:
            return self._try_again(texts.busy)
        if hello.device.window_width < width or hello.device.window_height < height:
            return self._try_again(texts.too_small)
        if not hello.start:
            return self._start_page()
        claim = None
        if not self._rehearsal:
            versions.record(self._study, self._paradigm)
            self._mark(key).parent.mkdir(exist_ok=True)
            self._mark(key).touch()
            if not (claim := next(self._allocator.claims(BROWSER, self._roster.attempts), None)):
                return _notice(texts.full)
            self._roster.attempts.append(
                Attempt(claim.session, claim.slot, "running", claim.number, participant)
            )
        display = BrowserDisplay(
            logical_size(self._study), self._study.typesetter, self.fonts, self.online, hello.device
        )
        visit = self._visits[key] = _Visit(participant, display)
        self._starts_left -= 1
        self._say_who_runs(f"{participant} began.")
        visit.thread = threading.Thread(target=self._run, args=(key, visit, claim), daemon=True)
        visit.thread.start()
        return None

    def _read_roster(self) -> None:
        """Reading every running log at each arrival would stall the others. Claims and ids are exclusive anyway."""
        self._roster: RosterState = self._allocator.roster.read()
        self._read_at = time.monotonic()

    def _mark(self, key: tuple[str, str]) -> Path:
        """An empty file that says that this browser began under this id, also after a restart."""
        return self._study.allocation / "browsers" / digest(key, 32)

    def _for_a_repeat_visitor(self, participant: str, is_their_browser: bool) -> Notice | None:
        texts = self.online.texts
        if participant.casefold() in map(str.casefold, self._running()):
            return _notice(texts.elsewhere)
        earlier = next(
            (each for each in self._roster.everyone if ids.same(each.participant, participant)), None
        )
        has_withdrawn = id_key(participant) in self._roster.marks.withdrawn.values()
        if not (earlier or has_withdrawn or ids.holder(self._study, participant)):
            return None
        if earlier and earlier.state == "running":
            return _notice(texts.elsewhere)
        has_begun = earlier and earlier.state not in (*NEVER_BEGAN, "printed")
        debrief = self._debrief(earlier) if earlier and has_begun else ""
        if earlier and is_their_browser:
            return self._farewell(participant, earlier.state, debrief)
        return _notice(texts.repeat, "" if self.online.shared_devices else debrief)

    def _debrief(self, attempt: Attempt) -> str:
        condition, arm = Quota.parse(attempt.slot.condition)
        settings = self._study.settings.of_recorded_arm(arm)
        return fill(settings.debrief_for(condition), settings.placeholders())

    def _run(self, key: tuple[str, str], visit: _Visit, claim: Claim | None) -> None:
        session = HumanSession(
            self._study,
            self._paradigm,
            visit.participant,
            self._station,
            rehearsal=self._rehearsal,
            medium=BROWSER,
            claim=claim,
        )
        result, last_page = None, _notice(self.online.texts.ended)
        try:
            result = session.run(visit.display)
            last_page = self._last_page(visit.participant, result)
        except (UserError, OSError) as error:
            self._tell(
                Message(
                    f"The session of {visit.participant} could not start. {messages.in_words(error)}", True
                )
            )
        finally:
            with self._door, self._ending:
                if claim and not (result and result.outcome.complete and not result.withdrawal):
                    self._read_at = -_FRESH_SECONDS  # Its slot is open again.
                elif claim:
                    self._roster.attempts[:] = (
                        each._replace(state="done") if each.session == claim.session else each
                        for each in self._roster.attempts
                    )
                visit.last_page = last_page
                if self._rehearsal or (result and result.is_undone):
                    del self._visits[key]
                for connection in visit.display.connections():
                    connection.end(last_page)
        if result:
            self._report(visit.participant, result)

    def _last_page(self, participant: str, result: SessionResult) -> Notice:
        if result.is_undone:
            return self._start_page()
        status = result.outcome.status
        debrief = "" if status in NEVER_BEGAN or result.debriefed else result.debrief
        return self._farewell(participant, "done" if result.outcome.complete else status, debrief)

    def _farewell(self, participant: str, state: str, debrief: str) -> Notice:
        """The last page of someone's own browser. A shared one may be in the next person's hands, and has no debrief."""
        online = self.online
        urls = {
            "done": online.finished_url,
            DECLINED: online.declined_url,
            SCREENED_OUT: online.screened_out_url,
        }
        url, debrief = urls.get(state, ""), "" if online.shared_devices else debrief
        has_a_code = not (online.id_parameter or self._rehearsal or state == DECLINED)
        code = fill(online.texts.code, {"participant": participant}) if has_a_code else ""
        notice = _notice(online.texts.ended, debrief, code) | {"forget": online.shared_devices}
        if not url:
            return notice
        return notice | {
            "button": online.texts.return_button,
            "url": fill(url, {"participant": quote(participant, safe="")}),
            "action": "link" if debrief or code else "leave",
        }

    def _try_again(self, text: str) -> Notice:
        return _notice(text) | {"button": self.online.texts.again_button, "action": "again"}

    def _start_page(self) -> Notice:
        return _notice(self.online.texts.start) | {
            "button": self.online.texts.start_button,
            "action": "start",
        }

    def _running(self) -> list[str]:
        return [visit.participant for visit in list(self._visits.values()) if not visit.last_page]

    def _report(self, participant: str, result: SessionResult) -> None:
        outcome = result.outcome
        how = f"stopped, because {outcome.reason}" if outcome.status == "stopped" else outcome.status
        self._say_who_runs(f"{participant}: {'left before beginning' if result.is_undone else how}.")
        if outcome.error or result.withdrawal or result.has_unconfirmed_no or result.storage.failure:
            said = messages.after_session(self._study, result, self._rehearsal)
            self._tell(*(each for each in said if each.urgent), *messages.unsaved_files(result))

    def _say_who_runs(self, news: str) -> None:
        running = self._running()
        names = f": {', '.join(running)}" if 0 < len(running) <= 5 else ""
        self._tell(Message(f"{time.strftime('%H:%M:%S')} {news} {len(running)} running{names}."))


def _notice(*paragraphs: str) -> Notice:
    return {"kind": "notice", "text": "\n\n".join(filter(None, paragraphs))}
