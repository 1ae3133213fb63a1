"""trials.csv and mixed_model.R, with which a lab can check the tests in a model of its own."""

from importlib.resources import files

import pandas as pd

from analysis.reading.batch import Batch
from analysis.sample.series import GROUP, arm
from analysis.zhu2009.scores import BLOCK_ID, answers_of

SCRIPT = "mixed_model.R"
_COLUMNS = [
    "participant",
    "session",
    "arm",
    "block",
    "domain",
    "task",
    "n",
    "item",
    "role",
    "label",
    "response",
]
_COLUMNS += ["correct", "rt", "excluded", *GROUP]


def trials(batch: Batch, blocks: pd.DataFrame) -> pd.DataFrame:
    """One row for each test answer of a scored block. Text is kept as categories, since there may be millions."""
    answers = answers_of(batch)
    places = blocks.index.get_indexer(answers[BLOCK_ID])
    answers, places = answers[places >= 0], places[places >= 0]
    about = blocks.assign(arm=blocks["protocol"].map(arm), block=blocks["block"].fillna(1).astype(int))
    texts = ["participant", "session", "arm", "domain", "task", *GROUP]
    table = about[[*texts, "block", "n", "excluded"]].astype(dict.fromkeys(texts, "category")).take(places)
    own = answers[["item", "role", "label", "response"]].astype("category")
    own = own.assign(correct=(answers["label"] == answers["response"]).astype("int8"), rt=answers["rt"])
    return pd.concat([table.reset_index(drop=True), own.reset_index(drop=True)], axis=1)[_COLUMNS]


def script() -> dict[str, str]:
    return {SCRIPT: files(__package__).joinpath("templates", SCRIPT).read_text(encoding="utf-8")}
