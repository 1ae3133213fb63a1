"""Features as an array or as numbers alone, with a list of their rows' items."""

import io

import numpy as np
import pandas as pd
import pytest

import rademacher as api
from analysis.zhu2009.models.features import FeatureTables
from plumbing.errors import UserError
from stimuli.arrays import features_of
from stimuli.domain import Domain, Item
from tests.lab import make_study, rademacher

DOMAIN = Domain("w", "word", "set", tuple(Item(word, (9.0,)) for word in ("ant", "bee", "cod")), {}, ("own",))
ITEMS = "cod\nelk\nant\nbee\n"
ARRAY = np.array([[4, 100], [7, 7], [1.5, -20], [0, 0.25]])


def saved(save, array=ARRAY, **options):
    file = io.BytesIO()
    save(file, array, **options)
    return file.getvalue()


def as_frame(**options):
    return pd.DataFrame(ARRAY).to_csv(**options).encode()


def features(tmp_path, data, items=ITEMS):
    (tmp_path / "f").write_bytes(data)
    (tmp_path / "items.txt").write_text(items)
    tables = FeatureTables({"w": tmp_path / "f"}, items={"w": tmp_path / "items.txt"} if items else {})
    return features_of(tables.attach({"w": DOMAIN})[0]["w"]).tolist()


FORMS = {
    "npy": saved(np.save),
    "npy of float32 by columns": saved(np.save, np.asfortranarray(ARRAY, dtype="float32")),
    "savetxt": saved(np.savetxt, header="two features"),
    "padded": saved(np.savetxt, fmt="%16.7e"),
    "commas": saved(np.savetxt, delimiter=","),
    "decimal commas": as_frame(sep=";", decimal=",", header=False, index=False),
    "pandas": as_frame(),
    "pandas without index": as_frame(index=False),
    "R": as_frame(header=["V1", "V2"]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("items", [ITEMS, "word\n" + ITEMS])
def test_rows_go_to_the_items_in_the_lists_order(tmp_path, form, items):
    assert features(tmp_path, FORMS[form], items) == [[1.5, -20], [0, 0.25], [4, 100]]


FAULTS = [
    (FORMS["npy"], "", "--feature-items"),
    (FORMS["savetxt"], "", "--feature-items w=FILE"),
    (FORMS["npy"], "ant\nbee\ncod\n", "4 rows of numbers, but --feature-items lists 3 items"),
    (FORMS["commas"], ITEMS + "fox\n", "4 rows of numbers, but --feature-items lists 5 items"),
    (saved(np.save, ARRAY.T), ITEMS, "Transpose it"),
    (saved(np.save, ARRAY.astype(object)), ITEMS, "pickled Python objects"),
    (FORMS["npy"][:-9], ITEMS, "damaged"),
    (saved(np.save, ARRAY[:, :, None]), ITEMS, r"shape \(4, 2, 1\)"),
    (saved(np.save, ARRAY * np.nan), ITEMS, r"Row 1 \(cod\) has 'nan'"),
    (FORMS["npy"], "cod\nant\nant\nbee\n", "Rows 2 and 3 give ant different numbers"),
    (b"cod,1\nelk,2\nant,3\nbee,4\n", ITEMS, "leave out --feature-items"),
    (b"V1 V2\n1 4 100\n2 7 7\n3 1 2\n4 0 0\n", ITEMS, "more columns than headings"),
]


@pytest.mark.parametrize(("data", "items", "message"), FAULTS, ids=[fault[2] for fault in FAULTS])
def test_numbers_that_cannot_be_given_to_items_are_refused(tmp_path, data, items, message):
    with pytest.raises(UserError, match=message):
        features(tmp_path, data, items)


def test_the_command_and_the_function_take_an_array_as_they_take_a_named_table(tmp_path):
    study = make_study(tmp_path / "study", {"word/noise/5": 1})
    words = sorted(study.domains()["word"].by_id)
    array = np.random.default_rng(0).random((len(words), 3))
    np.save(tmp_path / "f.npy", array)
    pd.DataFrame({"word": words}).to_csv(tmp_path / "words.csv", index=False)
    files = ["--features", f"word={tmp_path / 'f.npy'}", "--feature-items", f"word={tmp_path / 'words.csv'}"]
    assert (
        rademacher(
            "models", study.path, "--model", "prototype", "--replicates", 50, "--jobs", 1, *files
        ).status
        == 0
    )
    found = pd.read_csv(study.results / "models.csv").set_index("model").complexity["prototype"]
    for given in (
        {"features": {"word": pd.DataFrame(array, index=words)}},
        {"features": {"word": array}, "feature_items": {"word": words}},
    ):
        table = api.model_complexity("prototype", study.path, replicates=50, jobs=1, **given)
        assert table.complexity[0] == pytest.approx(found)
