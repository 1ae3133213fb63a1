"""A marker is planted in every private place, and sought in every file that is meant for others."""

import io
import re
import zipfile

import pytest

from analysis.analyze import analyze
from experiment.display.events import SUBMIT, Typed
from experiment.study import machine
from plumbing.errors import UserError
from tests.analysis.made import PLAIN, answers, plain_rows, save
from tests.lab import edit, instead, make_study, rademacher, sit

FIELDS = (
    'fields.age={question="Age?", number=true}',
    'fields.email={question="E-mail?"}',
    'fields.mood={question="How do you feel?", when="after"}',
    'fields.run_by={question="Who runs it?", when="assistant"}',
)
SURVEY = {
    "IPAddress": "PLANTEDip",
    "LocationLatitude": "47.123",
    "Q9": "PLANTEDaddress@example.org",
    "identity": "PLANTEDgender",
}
RUNNER = {
    "SessionDate": "PLANTEDdate",
    "DataFile.Basename": "PLANTEDfile",
    "Participant Public ID": "PLANTEDpanel",
    "age": 30,
}


def typing(text):
    return instead(*(Typed(1, key) for key in text + SUBMIT))


def markers(*paths):
    """The markers in these files and folders, and in the parts of a Word document."""
    found = set()
    for path in (file for each in paths for file in (each, *each.rglob("*")) if file.is_file()):
        parts = [path.name.encode(), path.read_bytes()]
        if path.suffix == ".docx":
            with zipfile.ZipFile(io.BytesIO(parts[1])) as document:
                parts = [document.read(name) for name in document.namelist() if name.endswith(".xml")]
        found |= {
            marker.decode().lower()
            for part in parts
            for marker in re.findall(rb"(?i)planted[a-z]+|47\.12", part)
        }
    return found


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "name", lambda: "PLANTEDmachine")
    study = make_study(tmp_path / "PLANTEDfolder", {"word/noise/5": 4}, "sums=0", *FIELDS)
    typed = {"field email": "PLANTEDmail", "field mood": "PLANTEDmood", "interview": "PLANTEDrule"}
    for number in range(4):
        at = {screen: typing(text) for screen, text in (typed | {"field age": f"2{number}"}).items()}
        sit(study, f"PLANTEDid{number}", at=at, fields={"run_by": "PLANTEDassistant"})
    rows = ([f"PLANTEDid{number}", *SURVEY.values(), 40 + number] for number in range(4))
    save(tmp_path / "survey.csv", [["participant", *SURVEY, "span"], *rows])
    return study


def methods(results, out):
    return results.write(out).read_text(encoding="utf-8").partition(">Participants<")[2]


def test_the_manuscript_and_the_preregistration_describe_only_what_was_declared(study, tmp_path):
    assert rademacher("preregister", study.path).status == 0
    text = methods(
        analyze(study.path, join=tmp_path / "survey.csv", covariates=["span"]), out := tmp_path / "out"
    )
    assert markers(out / "manuscript.docx", out / "figures", study.path / "preregistration.md") == set()
    assert "21.5" in text and "41.5" in text
    assert not markers(out) & {"plantedip", "plantedaddress", "47.12"}
    assert {"plantedid", "plantedgender", "plantedassistant", "plantedrule"} <= markers(out / "sessions.csv")


def test_describe_replaces_the_default(study, tmp_path):
    study = edit(study, "covariates = []", 'covariates = []\ndescribe = ["identity"]')
    text = methods(analyze(study.path, join=tmp_path / "survey.csv"), tmp_path / "out")
    assert markers(tmp_path / "out" / "manuscript.docx") == {"plantedgender"} and "21.5" not in text
    with pytest.raises(UserError, match="no participant field 'agee', which --describe names"):
        analyze(study.path, describe=["agee"])


@pytest.mark.parametrize(
    ("include", "shared"),
    [
        ((), set()),
        (("fields",), {"plantedmood"}),
        (("run_by",), {"plantedassistant"}),
        (("text",), {"plantedrule"}),
    ],
)
def test_an_export_of_logs_shares_only_what_is_asked_for(study, tmp_path, include, shared):
    ran = rademacher(
        "export", study.path, "--bids", tmp_path / "bids", *(f"--include={each}" for each in include)
    )
    assert ran.status == 0 and markers(tmp_path / "bids") == shared


@pytest.mark.parametrize(
    ("include", "shared"), [("fields", set()), ("fields,age", set()), ("SessionDate", {"planteddate"})]
)
def test_a_runners_columns_are_shared_by_name_only_and_the_readme_is_true(tmp_path, include, shared):
    rows = [[*row, *RUNNER.values()] for who in "ab" for row in plain_rows(who, "word/noise/5", answers(5))]
    table = save(tmp_path / "runner.csv", [[*PLAIN, *RUNNER], *rows])
    assert rademacher("export", table, "--bids", bids := tmp_path / "bids", "--include", include).status == 0
    assert markers(bids) == shared
    assert ("field_age" in (bids / "participants.tsv").read_text(encoding="utf-8")) == ("age" in include)
    denies = "Ids are pseudonyms, and there are no participant fields, free text, dates or machine names."
    assert (denies in (bids / "README").read_text(encoding="utf-8")) == (include == "fields")
    analyze(table).write(tmp_path / "out")
    assert markers(tmp_path / "out") == {"planteddate"} and not markers(tmp_path / "out" / "manuscript.docx")
