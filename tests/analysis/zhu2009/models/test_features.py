"""A lab's own features and models."""

import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import rademacher as api
from analysis.zhu2009.models.catalogue import Model
from analysis.zhu2009.models.estimators import load_estimator
from analysis.zhu2009.models.features import FeatureTables, random_features
from analysis.zhu2009.models.monte_carlo import Cell
from plumbing.errors import UserError
from stimuli.arrays import features_of
from stimuli.domain import Domain, Item
from tests.lab import make_study, rademacher

WORDS = Domain("w", "word", "set", tuple(Item(word, (9.0,)) for word in ("café", "word", "NA")), {}, ("own",))
SHAPES = Domain(
    "w", "image", "set", tuple(Item(name, (9.0,)) for name in ("007", "010", "Cat")), {}, ("own",)
)
VALUES = [[1.5, -20], [0, 3e-5], [4, 100]]


def attached(tmp_path, text, domain=WORDS, saved_as="utf-8", **options):
    (tmp_path / "f.csv").write_bytes(text.encode(saved_as))
    return FeatureTables({"w": tmp_path / "f.csv"}, **options).attach({"w": domain})[0]["w"]


@pytest.mark.parametrize(
    ("text", "domain"),
    [
        ("word,a,b\nNA,4,100\nother,x,y\ncafé,1.5,-20\nword,0,3e-5\n", WORDS),
        ("My vectors;;\n\nitem;a;b;\nCafé;1,5;-20;\nword;0;0,00003;\nNA;4;100;\nNA;4;100;\n", WORDS),
        ("café,1.5,-20\nword,0,3e-5\nWord,7,7\nNA,4,100", WORDS),
        (",0,1\ncafé,1.5,-20\nword,0,3e-5\nNA,4,100", WORDS),
        (",item,a,b\n,café,1.5,-20\n,word,0,3e-5\n,NA,4,100", WORDS),
        ("3 2\ncafé 1.5 -20\nword 0 3e-5\nNA 4 100\n", WORDS),
        ("4 2\n, 1 1\ncafé 1.5 -20\nword 0 3e-5\nNA 4 100\n", WORDS),
        ("file,a,b\n7,1.5,-20\nC:\\pictures\\010.png,0,3e-5\nimages/cat.JPG,4,100\n", SHAPES),
    ],
)
def test_a_table_is_used_as_given_and_the_items_stay_the_frozen_ones(tmp_path, text, domain):
    found = attached(tmp_path, text, domain)
    assert features_of(found).tolist() == VALUES
    assert (found.stimulus_set, list(found.by_id)) == ("set", list(domain.by_id))


def test_columns_are_rescaled_or_appended_only_when_asked(tmp_path):
    text = "item,a,b\ncafé,2,5\nword,3,5\nNA,6,5\n"
    found = attached(tmp_path, text, saved_as="cp1252", encoding="cp1252", rescale=True, append=True)
    assert features_of(found).tolist() == [[9, 0, 0], [9, 0.25, 0], [9, 1, 0]]
    assert found.feature_names == ("own", "a", "b")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,a\ncafé,1\n", "lacks 2 of the 3 items of w: word and NA"),
        ("item,a,b\ncafé,1,2\nword,1,\nNA,1,2", r"Row 3 \(word\) has nothing under b"),
        ("item,a\ncafé,1\nword,nan\nNA,1", "'nan', which is not a number"),
        ("item,a\ncafé,1\nword,1e200\nNA,1", "The limit is"),
        ("item,a\ncafé,1\nword,2\nNA,1\nword,3", "Rows 3 and 5 give word different numbers"),
        ('item,a\ncafé,"1,200"\nword,0.5\nNA,1', "both 1,200 in row 2 and 0.5 in row 3"),
        ("café\nword\nNA", "It has 0 columns after the items"),
        pytest.param("".join(f"{w}{',1' * 10_001}\n" for w in WORDS.by_id), "10,001 columns", id="wide"),
    ],
)
def test_a_fault_in_the_table_is_named(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        attached(tmp_path, text)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    design = {"word/noise/10": 6, "word/length/20": 6}
    study = make_study(tmp_path_factory.mktemp("own") / "study", design, "test_items=30")
    assert rademacher("pilot", study.path, "--seed", 1, "--learner", "nearest").status == 0
    return study


def test_the_control_has_the_same_values_in_each_column_on_other_items(study):
    domain = study.domains()["word"]
    ours, theirs = features_of(domain), random_features(domain, 0, 1)[0]
    assert (np.sort(ours, axis=0) == np.sort(theirs, axis=0)).all()
    assert abs(np.corrcoef(ours[:, 0], theirs[:, 0])[0, 1]) < 0.2


def test_model_complexity_takes_a_dataframe_or_hands_over_the_items(study):
    words = list(study.domains()["word"].by_id)
    alike = {"word": pd.DataFrame({"x": 1.0}, index=words)}
    row = api.model_complexity("threshold", study.path, n=[5], features=alike).iloc[0]
    assert row["complexity"] == pytest.approx(0.75, abs=3 * row["se"])  # No cut parts equal values.
    reader = make_pipeline(CountVectorizer(analyzer=lambda word: [word]), KNeighborsClassifier(1))
    row = api.model_complexity(reader, study.path, n=[5], replicates=20, inputs="items").iloc[0]
    assert row["complexity"] > 1.9 and row["features"] == "the items themselves"


def test_a_model_of_images_is_handed_the_paths_of_their_files(tmp_path):
    paths = [tmp_path / "a.png", tmp_path / "b.png"]
    items = tuple(Item(path.stem, (0.0,), path) for path in paths)

    class Viewer:
        def fit(self, files, labels):
            pass

        def predict(self, files):
            return [{str(paths[0]): 1, str(paths[1]): -1}[file] for file in files]

    cell = Cell(Domain("d", "image", "set", items, {"rule": (1, -1)}, ("x",)), 3, task="rule")
    assert Model.of_lab("viewer", Viewer(), takes_items=True).measure([cell], 5, 0, 1) == [(0, 0)]


LAB = """
import numpy as np
from neighbour import LONG

class Counter:
    def fit(self, words, labels):
        pass

    def predict(self, words):
        return [len(word) - LONG for word in words]

class First:
    def fit(self, features, labels):
        pass

    def predict(self, features):
        return features[:, 0] - 5500

def broken():
    raise OSError("no weights")
"""


@pytest.fixture
def lab(tmp_path, monkeypatch):
    (tmp_path / "analysis.py").write_text(LAB, encoding="utf-8")
    (tmp_path / "neighbour.py").write_text("LONG = 5", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return tmp_path


def test_a_labs_models_and_features_are_ranked_beside_their_controls(study, lab):
    words = list(study.domains()["word"].by_id)
    pd.DataFrame({"word": words, "letters": [1000 * len(word) for word in words]}).to_csv(
        "f.csv", index=False
    )
    ran = rademacher(
        *(
            "models",
            study.path,
            "--out",
            "out",
            "--model",
            "exemplar",
            "--features",
            "word=f.csv",
            "--jobs",
            1,
        ),
        *("--estimator", "analysis:First", "--item-estimator", "analysis.py:Counter"),
        *("--replicates", 200, "--estimator-replicates", 100, "--recoveries", 2),
    )
    assert ran.status == 0, ran.output
    errors = pd.read_csv("out/rule_errors.csv", index_col="model")["test_error"]
    assert errors[["First", "Counter"]].tolist() == [0, 0]
    assert errors[["random features (First)", "random features"]].tolist() == pytest.approx(
        [0.5, 0.5], abs=0.06
    )
    ranking = pd.read_csv("out/model_ranking.csv", index_col="model")
    assert ranking["control_for"].dropna().to_dict() == {
        "random features": "exemplar (fitted)",
        "random features (First)": "First",
    }
    pairs = pd.read_csv("out/model_pairs.csv").query("criterion == 'rule error'")
    own = pairs["closer"].str.contains("First") & pairs["farther"].str.contains("First")
    assert pairs.loc[own, "p_holm"].tolist() == pairs.loc[own, "p"].tolist()
    assert (pairs.loc[~own, "p_holm"] > pairs.loc[~own, "p"]).any()
    people = pd.read_csv("out/rule_errors.csv")["people_error"][0]
    assert ranking.at["First", "rule_error_distance"] == pytest.approx(people)
    # The table's unit is a thousand times the usual, and the fit must still find its way.
    fit = pd.read_csv("out/exemplar_fit.csv").iloc[0]
    assert fit["estimate"] < 0.1
    assert fit["log_likelihood"] > fit["held_out_log_likelihood"] > fit["random_features_log_likelihood"]


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("analysis", "must read MODULE:NAME"),
        ("analysis:Frist", "Did you mean 'First'"),
        ("analysis:broken", "OSError: no weights"),
        ("analysis:LONG", "needs the methods fit and predict"),
        ("absent:Model", "No module named 'absent'"),
    ],
)
def test_a_model_that_cannot_be_loaded_gets_the_reason(lab, reference, message):
    with pytest.raises(UserError, match=message):
        load_estimator(reference)


def test_a_model_that_fails_on_its_input_is_named_with_the_reason(study, lab):
    ran = rademacher(
        "models",
        study.path,
        "--out",
        "out",
        "--item-estimator",
        "analysis:First",
        "--jobs",
        1,
        "--model",
        "constant",
    )
    assert ran.status == 1 and "First failed: TypeError" in ran.output
