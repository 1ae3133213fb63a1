"""The [analysis] plan, the preregistration, and the report's list of departures."""

import hashlib
import json

import pytest

from analysis.analyze import analyze
from analysis.preregister import preregister
from experiment.study.folder import Study
from plumbing.errors import UserError
from tests.analysis.made import answers, write_log
from tests.lab import make_study, rademacher, sit


def declare(folder, plan):
    (folder / "study.toml").write_text(f'paradigm = "zhu2009"\n[analysis]\n{plan}', encoding="utf-8")


def edit(study, old, new):
    path = study.path / "study.toml"
    path.write_text(path.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")
    return Study.open(study.path)


def topics(results):
    return set(results.tables["departures"]["topic"]) if "departures" in results.tables else set()


def test_the_plan_is_followed_and_an_option_that_overrides_it_is_a_departure(tmp_path):
    declare(tmp_path, 'delta = 0.1\nexclude_flags = ["Low_filler accuracy"]\nby = "hand"')
    for person, sums_right in enumerate((10, 10, 0)):
        write_log(
            tmp_path, str(person), given=answers(5, person), sums_right=sums_right, fields={"hand": "left"}
        )
    followed = analyze(tmp_path)
    assert list(followed.complexity.loc[0, ["m", "complexity", "delta"]]) == [2, 1.6, 0.1]
    assert (followed.attrition.excluded[0], followed.groups.m[0], topics(followed)) == (1, 2, set())
    assert "one was excluded by a quality flag (low filler accuracy: 1)" in " ".join(followed._report.methods)

    overridden = analyze(tmp_path, delta=0.05, exclude_flags=[], by="")
    assert (overridden.complexity.m[0], topics(overridden)) == (3, {"delta", "exclude_flags", "by"})
    assert "δ was 0.05, where the plan has 0.1." in " ".join(overridden._report.cautions)
    assert analyze(tmp_path, exclude_flags=["low filler accuracy", "one key throughout"]).complexity.m[0] == 2


def test_a_plan_that_cannot_be_followed_is_never_passed_over_in_silence(tmp_path):
    write_log(tmp_path, "P1", sums_right=0)
    declare(tmp_path, 'by = "hand"')
    assert topics(analyze(tmp_path)) == {"by"}
    declare(tmp_path, "delta = 5")
    with pytest.raises(UserError, match="delta cannot be 5"):
        analyze(tmp_path)
    declare(tmp_path, 'exclude_flags = ["fast answer"]')
    with pytest.raises(UserError, match="Did you mean 'fast answers'"):
        analyze(tmp_path)
    declare(tmp_path, 'exclude_flags = ["low filler accuracy"]')
    assert analyze(tmp_path).complexity.empty


def test_a_preregistration_is_recorded_once_and_every_later_change_is_listed(tmp_path):
    study = make_study(tmp_path / "study", {"word/noise/5": 2})
    ran = rademacher("preregister", study.path, "--basis", "All that we can afford.")
    document = study.path / "preregistration.md"
    text, checksum = document.read_text(encoding="utf-8"), hashlib.sha256(document.read_bytes()).hexdigest()
    (record,) = study.path.glob("allocation/preregistrations/*")
    assert checksum in ran.output and json.loads(record.read_bytes())["sha256"] == checksum
    assert "All that we can afford." in text and "exceeds that of guessing" in text and "Claim" not in text
    assert not preregister(study, "All that we can afford.").is_new

    sit(study, "P1")
    early = analyze(study.path)
    assert topics(early) == {"sample size"}
    assert not any(file.endswith(".md") for file in early.problems.file)
    study = edit(edit(study, "delta = 0.05", "delta = 0.2"), "blank_seconds = 0.3", "blank_seconds = 0.5")
    assert preregister(study).registration.document == "preregistration-2.md"
    sit(study, "P2")
    document.write_text(text + "More.", encoding="utf-8")
    results = analyze(study.path)
    assert topics(results) == {"delta", "amendment", "protocol", "document"}
    assert "blank_seconds from 0.3 to 0.5" in " ".join(results.departures.reason)
    assert checksum in results._report.plan_statement


def test_a_preregistration_after_the_data_says_so_and_a_misspelt_field_is_refused(tmp_path):
    study = make_study(tmp_path / "study", {"word/noise/5": 1})
    sit(study, "P1")
    with pytest.raises(UserError, match="asks for no such field"):
        preregister(edit(study, 'by = ""', 'by = "knew_stdy"'))
    assert "will not ask for hand" in preregister(edit(study, "knew_stdy", "hand")).registration.text
    assert topics(analyze(study.path)) == {"timing", "by"}
