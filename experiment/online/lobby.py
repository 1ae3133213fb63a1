"""Who gets in, and what everyone else is told. Each visitor who begins gets an ordinary session in a thread."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote

from experiment.log import data_use
from experiment.log.columns import BROWSER, DECLINED, FINISHED, SCREENED_OUT
from experiment.online.display import BrowserDisplay, Connection
from experiment.online.reports import Hello
from experiment.paradigms.base import Paradigm
from experiment.paradigms.settings import Quota
from experiment.roster import ids
from experiment.roster.allocation import Allocator, Claim
from experiment.roster.identity import canonical, same
from experiment.roster.record import Record
from experiment.roster.roster import Roster
from experiment.routines.wording import fill
from experiment.session import messages
from experiment.session.asking_again import ask_again
from experiment.session.background import run_with_timeout
from experiment.session.human import HumanSession, SessionResult
from experiment.session.messages import Message
from experiment.study import versions
from experiment.study.folder import Study, digest
from plumbing.errors import UserError

STARTS_A_SLOT = 20
"""One run of the server starts at most so many sessions for each slot of the design, as each leaves files."""
_LOGICAL_SIZE = (1024, 768)
_FRESH_SECONDS, _FRESH_WHEN_FULL_SECONDS = 30, 2
_RETRY_SECONDS = 2

Notice = dict[str, Any]


def logical_size(study: Study) -> tuple[int, int]:
    """The size at which every screen is laid out. The page scales it to its window."""
    width, height = study.settings.screen_area or _LOGICAL_SIZE
    return width, height


@dataclass
class _Visit:
    participant: str
    display: BrowserDisplay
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
        self._closing = threading.Event()
        self._threads: list[threading.Thread] = []
        self._starts_left = STARTS_A_SLOT * sum(study.settings.quotas.values())
        self._read_roster()

    def greet(self, hello: Hello, connection: Connection) -> BrowserDisplay | None:
        """Join the page to its session, begun now if need be; or tell it why not, and return None."""
        try:
            participant = self._participant(hello)
        except UserError:
            connection.end(_notice(self.online.texts.no_id))
            return None
        key = (hello.token, canonical(participant))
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
        self._closing.set()
        for thread in self._threads:
            thread.join()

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
            is_full = not self._allocator.open_slots(self._attempts)
            if time.monotonic() - self._read_at > (_FRESH_WHEN_FULL_SECONDS if is_full else _FRESH_SECONDS):
                self._read_roster()
            if any(same(participant, running) for running in self._running()):
                return _notice(texts.elsewhere)
            if ids.holder(self._study, participant) and not ids.records_with(participant, self._roster):
                self._read_roster()
            if earlier := ids.records_with(participant, self._roster):
                return self._for_a_repeat_visitor(key, participant, hello, earlier[0])
            if ids.holder(self._study, participant):
                return _notice(texts.repeat)
            if not self._allocator.open_slots(self._attempts):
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
            if not (claim := next(self._allocator.claims(BROWSER, self._attempts), None)):
                return _notice(texts.full)
            self._attempts.append(Record(claim.session, claim.slot, "running", claim.number, participant))
        self._start(key, participant, hello, lambda visit: self._run(key, visit, claim))
        self._say_who_runs(f"{participant} began.")
        return None

    def _start(
        self, key: tuple[str, str], participant: str, hello: Hello, work: Callable[[_Visit], None]
    ) -> None:
        size = logical_size(self._study)
        display = BrowserDisplay(size, self._study.typesetter, self.fonts, self.online, hello.device)
        visit = self._visits[key] = _Visit(participant, display)
        self._starts_left -= 1
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        self._threads.append(threading.Thread(target=work, args=(visit,), daemon=True))
        self._threads[-1].start()

    def _read_roster(self) -> None:
        """Reading every running log at each arrival would stall the others. Claims and ids are exclusive anyway."""
        self._roster = self._allocator.roster.read()
        self._attempts = self._roster.attempts
        """The roster's, and those that began here since."""
        self._read_at = time.monotonic()

    def _mark(self, key: tuple[str, str]) -> Path:
        """An empty file that says that this browser began under this id, also after a restart."""
        return self._study.allocation / "browsers" / digest(key, 32)

    def _for_a_repeat_visitor(
        self, key: tuple[str, str], participant: str, hello: Hello, record: Record
    ) -> Notice | None:
        """The page for someone who has been here; None if they are first asked what they never answered."""
        if record.state == "running":
            return _notice(self.online.texts.elsewhere)
        debrief = self._debrief(record) if record.began and record.state != "withdrawn" else ""
        if not self._mark(key).exists():
            return _notice(self.online.texts.repeat, "" if self.online.shared_devices else debrief)
        if self._is_to_be_asked(record) and self._starts_left > 0:
            self._start(key, participant, hello, lambda visit: self._ask_again(key, visit, record))
            return None
        return self._farewell(participant, record, debrief)

    def _is_to_be_asked(self, record: Record) -> bool:
        """Whether the question after the debrief is still open. A shared browser may be in someone else's hands."""
        return record.began and record.data_use == data_use.UNANSWERED and not self.online.shared_devices

    def _debrief(self, record: Record) -> str:
        condition, arm = Quota.parse(record.slot.condition)
        settings = self._study.settings.of_arm(arm)
        return fill(settings.debrief_for(condition), settings.placeholders())

    def _ask_again(self, key: tuple[str, str], visit: _Visit, record: Record) -> None:
        try:
            if answer := ask_again(self._study, record, visit.display):
                self._tell(
                    Message(f"{visit.participant} came back, and said of the use of their data: {answer}.")
                )
        except (UserError, OSError) as error:
            self._tell(
                Message(f"The answer of {visit.participant} is not saved. {messages.in_words(error)}", True)
            )
        finally:
            self._end(key, visit, self._farewell(visit.participant, record, ""), None)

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
            debrief = result.debrief if result.record.began and not result.debriefed else ""
            last_page = (
                self._start_page()
                if result.is_undone
                else self._farewell(visit.participant, result.record, debrief)
            )
        except (UserError, OSError) as error:
            self._tell(
                Message(
                    f"The session of {visit.participant} could not start. {messages.in_words(error)}", True
                )
            )
        finally:
            self._end(key, visit, last_page, result)
        if result:
            self._report(visit.participant, result)
        if result and result.storage.failure and not result.withdrawal:
            self._keep_until_saved(result)

    def _end(
        self, key: tuple[str, str], visit: _Visit, last_page: Notice, result: SessionResult | None
    ) -> None:
        """Send the last page. It is kept for their return, unless the roster will have a better one."""
        with self._door, self._ending:
            if result and result.record.state == "done" and not self._is_to_be_asked(result.record):
                self._attempts = [
                    record._replace(state="done") if record.session == result.record.session else record
                    for record in self._attempts
                ]
            else:
                self._read_at = -_FRESH_SECONDS
            visit.last_page = last_page
            if self._rehearsal or not result or result.is_undone or self._is_to_be_asked(result.record):
                del self._visits[key]
            for connection in visit.display.connections():
                connection.end(last_page)

    def _keep_until_saved(self, result: SessionResult) -> None:
        """Offer a log to the study folder again and again, and once more as the server stops."""
        storage, is_last_try = result.storage, False
        while storage.failure and not is_last_try:
            is_last_try = self._closing.wait(_RETRY_SECONDS)
            run_with_timeout(storage.save_again)
        if storage.path:
            self._tell(Message(f"Every answer of {result.record.participant} is now in {storage.path}"))
        else:
            self._tell(*messages.unsaved_files(result))

    def _farewell(self, participant: str, record: Record, debrief: str) -> Notice:
        """The last page of someone's own browser. A shared one may be in the next person's hands, and has no debrief."""
        online, has_finished = self.online, record.outcome in (FINISHED, "missing")
        own_urls = {DECLINED: online.declined_url, SCREENED_OUT: online.screened_out_url}
        url = online.finished_url if has_finished else own_urls.get(record.outcome) or online.stopped_url
        debrief = "" if online.shared_devices else debrief
        is_owed = has_finished or bool(record.due and record.due.total)
        has_a_code = is_owed and not (online.id_parameter or self._rehearsal)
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
        due = result.record.due
        owed = f" {messages.what_to_pay(due)}" if due and not (result.is_undone or self._rehearsal) else ""
        self._say_who_runs(f"{participant}: {'left before beginning' if result.is_undone else how}.{owed}")
        if result.withdrawal:
            self._tell(Message(result.withdrawal, True))
        elif result.record.state == "left out" and not self._rehearsal:
            self._tell(Message(messages.left_out(result.record), True))
        if result.storage.failure and not result.withdrawal:
            where = f"is in {result.log}" if result.log else "is only in memory, so leave the server running"
            self._tell(
                Message(
                    f"The study folder did not take their log ({result.storage.failure}). It {where}, "
                    "and is saved as soon as it can be.",
                    True,
                )
            )

    def _say_who_runs(self, news: str) -> None:
        running = self._running()
        names = f": {', '.join(running)}" if 0 < len(running) <= 5 else ""
        self._tell(Message(f"{time.strftime('%H:%M:%S')} {news} {len(running)} running{names}."))


def _notice(*paragraphs: str) -> Notice:
    return {"kind": "notice", "text": "\n\n".join(filter(None, paragraphs))}
