"""The manual's German study of a bonus, run from the assistant's page in a real window, up to its report."""

import time
from decimal import Decimal

import pandas as pd
import pytest

from experiment.roster.roster import Roster
from experiment.session.wording_remarks import wording_remarks
from experiment.study.folder import Study
from tests.lab import QUICK, record, rows
from tests.manual import DOCS

PAGES = {
    "welcome",
    "instructions",
    "check failed",
    "before study",
    "before filler",
    "before test",
    "after test",
}
PAGES |= {"payment", "debrief", "thanks"}
KEYS = {"consent": "1", "data use": "1", "suspected_random": "2", "knew_study": "2", "please wait": "F9"}
TYPED = {"field sprachen": "1,2\n", "field anstrengung": "6\n"}


@pytest.fixture
def study(tmp_path):
    """The example, with only its length cut."""
    text = (DOCS / "examples" / "bonus.toml").read_text(encoding="utf-8")
    short = "\n".join(each for each in QUICK if not each.startswith("sums"))
    text = text.replace("markup = true", f"markup = true\nsums=0\n{short}")
    text = text.replace('"shape/noise/10" = 30', '"shape/noise/4" = 5')
    Study.create(tmp_path / "bonus", changes=['design={"shape/noise/4" = 1}'])
    (tmp_path / "bonus" / "study.toml").write_text(text, encoding="utf-8")
    return Study.open(tmp_path / "bonus")


def take_part(workstation, participant, age):
    """From the assistant's page to the outcome. The check is answered with yes and then, if that was wrong, with no."""
    workstation.until("assistant")
    time.sleep(0.35)
    workstation.type(f"{participant}\n")
    answers = iter(("1\n", "2\n"))
    while (screen := workstation.next_screen()) != "outcome":
        assert screen not in (None, "assistant"), "".join(workstation.printed)
        time.sleep(0.35)
        if screen in PAGES or screen in KEYS:
            workstation.press(KEYS.get(screen, "space"))
        elif screen == "field verstanden":
            workstation.type(next(answers))
        elif screen == "field alter" or screen in TYPED:
            workstation.type(TYPED.get(screen, f"{age}\n"))
        elif screen == "interview":
            workstation.type("Stachln")
            workstation.press("Left", "Left", "e", "Return")
        elif screen.startswith("test "):
            workstation.press("f")
    time.sleep(0.35)
    workstation.press("Return")


def test_a_bonus_against_a_control_needs_no_terminal(workstation, study, tmp_path):
    assert list(wording_remarks(study.settings)) == []
    workstation.env["BROWSER"] = f"sh -c 'echo \"$0\" > {tmp_path}/opened' %s"
    workstation.start("assistant", study.path, "--follow")
    workstation.until("assistant")
    time.sleep(0.35)
    workstation.type("V1\n")
    workstation.until("welcome")
    workstation.press("Escape", "q")
    take_part(workstation, "", 24)
    take_part(workstation, "V2", 17)
    take_part(workstation, "V30", 31)
    workstation.turn("assistant", "F7")
    workstation.turn("book", "F3")
    workstation.turn("correct", "Tab")
    workstation.type("V3\nVertippt\n")
    workstation.turn("book", "F6")
    workstation.turn("unblind", "F7")
    workstation.turn("book", "Escape")
    workstation.turn("assistant", "Escape")
    status, printed = workstation.finish()
    assert status == 0, printed

    attempts = {each.participant: each for each in Roster(study).attempts()}
    assert {name: each.state for name, each in attempts.items()} == {
        "V1": "done",
        "V2": "screened out",
        "V3": "done",
    }
    assert attempts["V2"].due.total == 2
    sessions = pd.read_csv(study.results / "sessions.csv").set_index("arm")
    assert sessions.field_verstanden_tries.to_dict() == {"bonus": 1, "control": 2}
    for arm, rate in (("bonus", "0.25"), ("control", "0")):
        (log,) = study.logs("human").glob(f"*{sessions.session[arm]}.csv")
        right = sum(row["label"] == "A" for row in rows(log, "test"))
        assert attempts[sessions.participant[arm]].due.total == 8 + right * Decimal(rate)
        assert record(log)["fields"]["sprachen"] == "Deutsch; Englisch"
        assert record(log)["interview"]["rule"] == "Stacheln"
    report = study.results / "report.html"
    assert (tmp_path / "opened").read_text(encoding="utf-8").strip() == report.as_uri()
    page = report.read_text(encoding="utf-8")
    assert "H1 (motivation)" in page and "0.25" in page and "Vertippt" not in page
    assert "Vertippt" in (study.results / "corrections.csv").read_text(encoding="utf-8")
