"""False starts, the confirmed no, questions that screen or check, and what a session earns."""

import csv
from decimal import Decimal
from itertools import product

import pytest

from analysis.analyze import analyze
from experiment.display.events import SUBMIT, Key, Mouse, Turn, Typed
from experiment.display.scene import Text, find
from experiment.paradigms.payment import Payment
from experiment.paradigms.zhu2009.plan import chance_of_both_labels
from experiment.roster.allocation import Allocator
from experiment.roster.roster import Roster
from experiment.session.messages import after_session
from experiment.session.pilot import Pilot
from experiment.session.status import study_status
from experiment.session.wording_remarks import wording_remarks
from plumbing.errors import UserError
from tests.lab import Killed, edit, instead, kill, make_study, rademacher, record, rows, sit, stop

PAY = 'payment={currency="EUR", base=8.0, per_correct=0.07, credit=0.5, screened_out=1.5}'
AGE = 'fields.age={question="Age?", number=true, eligible={minimum=18}}'
ASKS = 'consent.after_debrief="May we?"'
SMALL = {
    "zhu2009": ({"word/noise/5": 2}, "sums=0"),
    "active": ({"active": 2}, "eggs=6", "noise=[0]"),
    "manifold": ({"highlighted/4": 2},),
}


def small(tmp_path, *changes, preset="zhu2009"):
    return make_study(tmp_path / "s", *SMALL[preset], "practice=false", *changes, preset=preset)


def typing(*entries):
    return instead(*(Typed(1, key) for entry in entries for key in entry + SUBMIT))


def states(study):
    return [each.state for each in Roster(study).attempts()]


def watching(shown, then=None):
    """Keep the texts of each scene that the participant sees from now on, and let them click by `then`."""

    def begin(display):
        usual = display.responder

        def respond(scene):
            shown.append(" ".join(text.text for text in find(scene, Text)))
            return (then and then(scene)) or usual(scene)

        display.responder = respond

    return begin


def click(scene, *captions):
    boxes = [text.box for caption in captions for text in find(scene, Text) if text.text.endswith(caption)]
    if len(boxes) != len(captions):
        return []
    return [Mouse(1, action, *box.center) for box in boxes for action in ("press", "release")]


@pytest.mark.parametrize("preset", SMALL)
@pytest.mark.parametrize("screen", ["welcome", "consent"])
def test_a_false_start_leaves_the_id_and_the_slot_as_they_were(tmp_path, preset, screen):
    study = small(tmp_path, 'consent.text="Agree?"', ASKS, preset=preset)
    slots, debriefed = Allocator(Roster(study)).open_slots(), []
    result = sit(study, "P1", {screen: stop, "debrief": debriefed.append})
    assert result.is_undone and not debriefed and states(study) == []
    assert not list(study.logs("human").iterdir()) and Allocator(Roster(study)).open_slots() == slots
    assert record(sit(study, "P1").log)["slot"] == str(slots[0][0])


@pytest.mark.parametrize(("consent", "screen"), [("Agree?", "field age"), ("", "before study")])
def test_a_stop_after_the_consent_or_in_the_instructions_is_kept(tmp_path, consent, screen):
    study = small(tmp_path, f'consent.text="{consent}"', AGE)
    assert not sit(study, "P1", {screen: stop}).is_undone and states(study) == ["stopped"]


def test_a_no_erases_only_when_another_key_confirms_it(tmp_path):
    study, asked = small(tmp_path, ASKS), []

    def no_at_first(display):
        asked.append(True)
        if len(asked) == 1:
            instead(Key(1, "j"))(display)

    again = instead(Key(1, "j"), Key(1, "j"), Key(1, "space"))
    kept = sit(study, "P1", {"data use": no_at_first, "confirm": again})
    assert (len(asked), record(kept.log)["data_use"]) == (2, "yes")
    sit(study, "P2", {"data use": instead(Key(1, "j")), "confirm": instead(Key(1, "y"))})
    assert sorted(states(study)) == ["done", "withdrawn"]


def test_yes_and_no_have_their_own_keys_and_can_be_clicked(tmp_path):
    study = small(tmp_path, "keys.yes='1'", "keys.no='2'", 'consent.text="Agree?"')
    at = {
        "consent": instead(Key(1, "j"), Key(1, "1")),
        "welcome": watching([], lambda scene: click(scene, "1 = yes")),
    }
    saved = record(sit(study, "P1", at).log)
    assert (saved["consent"], saved["interview"]["knew_study"]) == ("agreed", "yes")


@pytest.mark.parametrize("preset", SMALL)
def test_whoever_is_not_eligible_takes_no_slot_and_is_counted(tmp_path, preset):
    study = small(tmp_path, AGE, preset=preset)
    young = sit(study, "P1", {"field age": typing("", "17")})
    saved = record(young.log)
    assert (saved["status"], saved["screened_out_by"], saved["fields"]) == ("screened out", "age", {})
    assert record(sit(study, "P2", {"field age": typing("18")}).log)["slot"] == saved["slot"]
    assert sorted(states(study)) == ["done", "screened out"]
    assert "one did not meet the criteria" in " ".join(analyze(study.path)._report.methods)


def test_choices_and_scales_are_clicked_and_several_are_kept_in_order(tmp_path):
    fields = (
        'fields.speaks={question="Speaks?", choices=["de", "en", "tr"], several=true}',
        'fields.effort={question="Effort?", scale=5, when="after"}',
    )
    clicks = watching([], lambda scene: click(scene, " tr", " de", "OK") or click(scene, "4", "OK"))
    saved = record(sit(small(tmp_path, *fields), "P1", {"welcome": clicks}).log)
    assert saved["fields"] == {"speaks": "de; tr", "effort": "4"}


def test_the_arrow_keys_move_the_cursor(tmp_path):
    study = small(tmp_path, 'fields.town={question="Town?"}')
    events = (
        *(Typed(1, key) for key in "Um"),
        Turn(1, steps=-1, by="arrow"),
        Typed(1, "l"),
        Typed(1, SUBMIT),
    )
    assert record(sit(study, "P1", {"field town": instead(*events)}).log)["fields"] == {"town": "Ulm"}


def test_a_failed_check_shows_the_instructions_again_and_logs_the_tries(tmp_path):
    check = 'fields.check={question="How many?", choices=["one", "two"], answer="two"}'
    study, read = small(tmp_path, check, "texts.instructions=There are two."), []

    def wrong_at_first(display):
        if len(read) == 1:
            typing("1")(display)

    saved = record(sit(study, "P1", {"instructions": read.append, "field check": wrong_at_first}).log)
    assert (len(read), saved["tries"], saved["fields"]["check_tries"]) == (2, {"check": ["one", "two"]}, "2")


@pytest.mark.parametrize("preset", SMALL)
def test_pilots_pass_the_questions_and_the_closing_ones_can_be_turned_off(tmp_path, preset):
    check = 'fields.check={question="How many?", choices=["one", "two"], answer="two"}'
    study = small(tmp_path, AGE, check, "closing_questions=false", preset=preset)
    Pilot(study, study.paradigm(), study.paradigm().learners[0], seed=1).run()
    saved = [record(log) for log in study.logs("simulated").glob("*.csv")]
    assert [(each["status"], each.get("interview", {})) for each in saved] == [("finished", {})] * 2


@pytest.mark.parametrize(("markup", "shown"), [("true", "Rights • Stop"), ("false", "# Rights\n- Stop")])
def test_headings_and_lists_need_their_setting(tmp_path, markup, shown):
    texts = []
    study = small(tmp_path, f"markup={markup}", 'consent.text="# Rights\\n- Stop"')
    sit(study, "P1", {"welcome": watching(texts)})
    assert any(sorted(shown.split()) == sorted(text.partition("F =")[0].split()) for text in texts)


def test_money_is_exact_to_the_cent():
    for cents, right in product((1, 7, 29, 57), range(0, 201, 7)):
        due = Payment(currency="EUR", base=8.1, per_correct=cents / 100).due("finished", right)
        assert due.total * 100 == 810 + cents * right
    assert Payment(currency="EUR", per_correct=0.005).due("finished", 3).bonus == Decimal("0.02")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("keys.yes=y", "four different keys"),
        ('fields.a={question="?", number=true, eligible={minimun=18}}', "give a minimum"),
        ("payment.base=8", "give the currency"),
        ('payment={currency="EUR", base=8.001}', "two decimals"),
        ("texts.instructions={score} so far", "only after the last test"),
        ('fields.a={question="?", choices=["x"], answer="y"}', "none of the choices"),
        ('fields.a={question="?", eligible={minimum=18}}', "needs number = true"),
    ],
)
def test_settings_that_cannot_work_are_refused(tmp_path, change, message):
    with pytest.raises(UserError, match=message):
        small(tmp_path, change)


def test_everyone_is_paid_however_their_session_ended(tmp_path):
    study, shown = small(tmp_path, PAY, AGE, ASKS, 'consent.text="Agree?"'), []
    done = sit(study, "P1", {"welcome": watching(shown)}, learner="perfect")
    right = sum(row["response"] == row["label"] for row in rows(done.log, "test"))
    bonus = Decimal("0.07") * right
    assert right >= 4 and str(done.record.due) == f"{8 + bonus} EUR + 0.5 credit"
    (told,) = (place for place, text in enumerate(shown) if "correctly" in text)
    assert f"{right} of 5" in shown[told] and f"receive {8 + bonus} EUR" in shown[told]
    assert any("last item" in text for text in shown[:told])
    sit(study, "P2", {"before study": stop})
    sit(study, "P3", {"field age": typing("17")})
    sit(study, "P4", {"consent": instead(Key(1, "j"))})
    withdrawn = sit(study, "P5", {"data use": instead(Key(1, "j"))})
    study = edit(study, "base = 8.0", "base = 9.0")

    assert rademacher("payments", study.path, "--out", tmp_path / "pay.csv").status == 0
    with open(tmp_path / "pay.csv", encoding="utf-8-sig", newline="") as file:
        totals = {row["participant"]: (row["total"], row["credit"]) for row in csv.DictReader(file)}
    assert totals == {
        "P1": (str(8 + bonus), "0.5"),
        "P2": ("8.00", "0.5"),
        "P3": ("1.50", "0"),
        "(withdrawn)": (str(withdrawn.record.due.total), "0.5"),
    }
    assert (
        "No session came from Prolific"
        in rademacher("payments", study.path, "--out", "p", "--format", "prolific").output
    )


def test_the_list_of_payments_overwrites_no_file_of_the_labs(tmp_path):
    study = small(tmp_path, PAY)
    sit(study, "P1")
    (mine := tmp_path / "pay.csv").write_text("mine", encoding="utf-8")
    assert rademacher("payments", study.path, "--out", mine).status == 1
    assert mine.read_text(encoding="utf-8") == "mine"


def test_texts_and_key_names_left_in_english_are_named(tmp_path):
    own = (
        "texts.welcome=Willkommen zur Studie.",
        "texts.go_on=Weiter mit {key_go_on}.",
        "texts.debrief=Vielen Dank.",
    )
    assert list(wording_remarks(small(tmp_path / "english", own[0]).settings)) == []
    texts, keys = wording_remarks(small(tmp_path, *own).settings)
    assert "in English: stop, yes_no" in texts and "'space'" in keys


def test_the_chance_of_both_labels_is_that_of_every_sample_counted():
    samples = list(product(product(range(3), "AB"), repeat=4))
    both = sum(len(set(sample)) > len({item for item, _ in sample}) for sample in samples)
    assert chance_of_both_labels(4, 3) == pytest.approx(both / len(samples))


def test_stimuli_says_how_often_an_item_has_both_labels(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/40": 1})
    said = " ".join(rademacher("stimuli", study.path).output.split())
    assert f"{chance_of_both_labels(40, 321):.0%} of those" in said and "without_replacement" in said


def test_a_no_that_is_left_unconfirmed_is_neither_analyzed_nor_erased(tmp_path):
    study = small(tmp_path, ASKS)
    sit(study, "P1")
    result = sit(study, "P2", {"data use": instead(Key(1, "j")), "confirm": stop})
    assert result.log.exists() and "gave no plain yes" in list(after_session(study, result, False))[1].text
    results = analyze(study.path)
    assert list(results.sessions.participant) == ["P1"] and results.attrition.unclear_consent.sum() == 1
    assert study_status(study).counts["all"]["remaining"] == sum(study.settings.quotas.values()) - 1


def test_escape_and_the_stop_key_confirm_nothing(tmp_path):
    answers = iter("jf")
    at = {
        "data use": lambda display: instead(Key(1, next(answers)))(display),
        "confirm": instead(Key(1, "escape"), Key(1, "y")),
    }
    assert record(sit(small(tmp_path, ASKS), "P1", at).log)["data_use"] == "yes"


def test_a_kill_before_the_consent_earns_nothing(tmp_path):
    study = small(tmp_path, PAY, 'consent.text="Agree?"')
    for who, screen in (("P1", "consent"), ("P2", "before study")):
        with pytest.raises(Killed):
            sit(study, who, {screen: kill})
    assert {each.participant: bool(each.due) for each in Roster(study).attempts()} == {
        "P1": False,
        "P2": True,
    }


def test_a_list_of_choices_screens_out_the_others(tmp_path):
    study = small(tmp_path, 'fields.sight={question="Sight?", choices=["poor", "good"], eligible=["good"]}')
    assert sit(study, "P1", {"field sight": typing("1")}).outcome.status == "screened out"
    assert sit(study, "P2", {"field sight": typing("2")}).outcome.status == "finished"
