import re

import pytest

from experiment.paradigms.registry import PARADIGMS
from experiment.study import config
from experiment.study.folder import Study
from experiment.study.template import to_toml
from plumbing.errors import UserError
from tests.lab import edit, make_study, rademacher

DEFAULT = config.validate({"paradigm": "zhu2009"}, "")


def read(tmp_path, content):
    (tmp_path / "study.toml").write_bytes(content.encode() if isinstance(content, str) else content)
    return Study.open(tmp_path).settings


@pytest.mark.parametrize("paradigm", PARADIGMS)
def test_the_written_file_reads_back_as_the_same_settings(tmp_path, paradigm):
    awkward = 'Quotes """ and \\ back\nslashes, ünï\tcode"'
    changes = [f"texts.debrief={awkward}", 'fields.hand={question="Which?", choices=["l", "r"]}', "keys.a=1"]
    settings = config.override(config.validate({"paradigm": paradigm}, ""), changes)
    assert settings.texts.debrief == awkward
    assert read(tmp_path, to_toml(settings)) == settings


def test_the_default_design_is_the_papers():
    noise = {name: people for name, people in DEFAULT.design.items() if "/noise/" in name}
    assert (sum(DEFAULT.design.values()), len(noise), set(noise.values())) == (120, 8, {10})
    assert (DEFAULT.study_seconds, DEFAULT.sums, DEFAULT.test_items) == (180, 10, 100)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_notepad_is_the_same_study(tmp_path, encoding):
    assert read(tmp_path, to_toml(DEFAULT).replace("\n", "\r\n").encode(encoding)) == DEFAULT


def test_a_legacy_code_page_is_refused_rather_than_guessed(tmp_path):
    with pytest.raises(UserError, match="save it as UTF-8"):
        read(tmp_path, to_toml(DEFAULT).replace("Welcome", "Grüße").encode("cp1252"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("study_seconds", "study_secnds", "study_secnds is not a setting. Did you mean 'study_seconds'?"),
        ("\nwelcome", "\nwelcom", "texts.welcom is not a setting. Did you mean 'welcome'?"),
        ("leave_out", "leaveout", "domains.word.leaveout is not a setting. Did you mean 'leave_out'?"),
        ('= "with_replacement"', '= "with replacement"', "Did you mean 'with_replacement'?"),
        ('go_on = "space"', 'go_on = "spacebar"', "Did you mean 'space'?"),
        ('b = "j"', 'b = "F"', "four different keys"),
        ("= 180.0", "= -1", "study_seconds cannot be -1: it should be greater than 0"),
        ("= 180.0", "= true", "study_seconds cannot be True"),
        ("= 180.0", "= nan", "study_seconds cannot be nan"),
        ("= 180.0", "= 2,5", "is not valid TOML"),
        ("practice = true", 'practice = "no"', "true or false"),
        ('"shape/noise/5"', '"shap/noise/5"', "Did you mean 'shape'?"),
        ('"shape/noise/5"', '"shape/noise/0"', "must read domain/task/n"),
        ("{duration} to", "{duraton} to", "Did you mean 'duration'?"),
        ("[texts]", "[texts]\nsums = 3", "sums belongs at the top"),
        ("[texts]", "[texts]\nfiller = 3", "is not valid TOML"),
        ("[texts]", "[consent]\n[texts]", "edit the one that is there"),
        ('category_b = "B"', 'category_b = "A"', "category_a and category_b must differ"),
        ("{count} minutes", "Minuten", "keep {count}"),
        ('"zhu2009"', '"zhu209"', "Did you mean 'zhu2009'?"),
        ("format = 1", "format = 2", "Upgrade human-rademacher"),
    ],
)
def test_a_wrong_key_or_value_is_named(tmp_path, old, new, message):
    assert old in to_toml(DEFAULT)
    with pytest.raises(UserError, match=re.escape(message)):
        read(tmp_path, to_toml(DEFAULT).replace(old, new, 1))


def test_a_failed_init_leaves_nothing_and_a_second_init_overwrites_nothing(tmp_path):
    ran = rademacher("init", tmp_path / "s", "--set", 'design={"word/lenght/5" = 1}')
    assert (ran.status, "Did you mean 'length'?" in ran.output, (tmp_path / "s").exists()) == (1, True, False)
    study = make_study(tmp_path / "s", {"word/noise/5": 1})
    assert rademacher("init", study.path).status == 1
    assert Study.open(study.path) == study


def test_init_says_when_the_words_are_not_the_papers(tmp_path):
    assert (
        "not the paper's words"
        in rademacher("init", tmp_path / "s", "--set", 'design={"word/noise/5"=1}').output
    )


def test_the_protocol_follows_what_affects_results_and_nothing_else(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/5": 1, "word/noise/20": 1})
    first = study.protocol()
    for old, new in (
        ('5" = 1', '5" = 30'),
        ("stations = 1", "stations = 3"),
        ("Please do not", "Do not"),
        ("= 180.0", "= 180"),
    ):
        assert edit(study, old, new).protocol() == first
    changes = (("= 180", "= 60"), ('/20" = 1', '/40" = 1'), ("Welcome", "Hello"), ('a = "f"', 'a = "d"'))
    assert len({first, *(edit(study, old, new).protocol() for old, new in changes)}) == 5
