"""From events to one row for each block, and from blocks to one row for each person and condition.

A block is a sample that somebody studied and was tested on.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from analysis.reading.batch import Batch
from analysis.reading.options import option
from analysis.sample.series import GROUP, domain_names
from analysis.zhu2009.importing.codes import category, is_longer_list, role
from experiment.paradigms.zhu2009.settings import NOISE
from plumbing.english import count, some_of

WHO = ["participant", "domain", "task", "n"]
BLOCK_ID = "block_id"
"""The column of the answers that holds their block's index. Without blocks it is the session."""

_DESIGN = ["domain", "task", "n", "block", "test_trials", "sampling", "study_seconds", "item_px"]
_ALLOWED = {"role": ("train", "novel"), "label": ("A", "B"), "response": ("A", "B")}
_OTHER_ROWS = " If some rows are not test answers, choose those that are with --where COLUMN=VALUE."


def score(batch: Batch) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The blocks that can be scored, and their test answers. A session with none is left out.

    A study without blocks has one for each session, whose `block` is missing.
    """
    blocks = _designs(batch)
    answers = answers_of(batch)

    unreadable = _unreadable_blocks(batch, answers)
    answers["right"] = answers["label"] == answers["response"]
    for name, prefix in (("train", "train"), ("novel", "test")):
        counts = answers[answers["role"] == name].groupby(BLOCK_ID)["right"].agg(["size", "sum"])
        counts = counts.reindex(blocks.index, fill_value=0).astype(int)
        blocks[f"{prefix}_items"], blocks[f"{prefix}_wrong"] = counts["size"], counts["size"] - counts["sum"]

    blocks = _complete(batch, blocks[~blocks["session"].isin(batch.left_out)], unreadable)
    answers = answers[answers[BLOCK_ID].isin(blocks.index)]
    blocks["n"] = blocks["n"].astype(int)
    blocks["fit"] = (2 * (blocks["n"] - 2 * blocks["train_wrong"])).abs() / blocks["n"]
    blocks["accuracy"] = (blocks["n"] - blocks["train_wrong"]) / blocks["n"]
    blocks["train_error"] = blocks["train_wrong"] / blocks["n"]
    blocks["test_error"] = blocks["test_wrong"] / blocks["test_items"].replace(0, np.nan)
    blocks = blocks.join(_ceilings(answers[answers["role"] == "train"]))
    _warn_of_short_tests(batch, blocks)
    return blocks, answers


def answers_of(batch: Batch) -> pd.DataFrame:
    """Every test answer, with its role, label and response spelt our way where they are known."""
    answers = events_by_block(batch, "test", ["row", "item", *_ALLOWED, "rt", "interrupted"])
    for name, decode in (("role", role), ("label", category), ("response", category)):
        answers[name] = _each_distinct(answers[name], decode)
    return answers


def events_by_block(batch: Batch, phase: str, columns: list[str]) -> pd.DataFrame:
    """These columns of a phase's events, with `session` and BLOCK_ID."""
    events = batch.events.loc[batch.events["phase"] == phase, ["session", "block", *columns]]
    return events.assign(**{BLOCK_ID: _block_ids(events)}).drop(columns="block")


def _block_ids(rows: pd.DataFrame) -> pd.Series:
    if rows["block"].isna().all():
        return rows["session"]
    return rows["session"] + ("#" + rows["block"].astype("Int64").astype(str)).where(
        rows["block"].notna(), ""
    )


def _designs(batch: Batch) -> pd.DataFrame:
    """A row for each block that was begun, with its session's columns and `blocks_due`."""
    events = batch.events[["session", *_DESIGN, "blocks", "block_stimuli"]]
    starts, opened = events.drop_duplicates("session"), events[batch.events["phase"] == "block"]
    rows = pd.concat([starts[~starts["session"].isin(opened["session"])], opened]).sort_index()
    rows = rows.drop_duplicates(["session", "block"]).astype({"block": "Int64"})
    rows = rows.set_axis(_block_ids(rows).tolist())
    blocks = batch.sessions.loc[rows["session"]].set_axis(rows.index).join(rows[_DESIGN])
    return blocks.assign(
        stimulus_set=rows["block_stimuli"].where(rows["block_stimuli"] != "", blocks["stimulus_set"]),
        blocks_due=rows["session"].map(starts.set_index("session")["blocks"]).astype(float),
    )


def _each_distinct(column: pd.Series, decode: Callable[[str], str]) -> pd.Series:
    changes = {cell: decode(cell) for cell in column.unique() if decode(cell) != cell}
    return column.map(lambda cell: changes.get(cell, cell)) if changes else column


def _unreadable_blocks(batch: Batch, answers: pd.DataFrame) -> dict[str, str]:
    """The blocks with a role, label or response that is missing or unknown, each with a sentence on the first."""
    reasons: dict[str, str] = {}
    for name, allowed in _ALLOWED.items():
        is_odd = ~answers[name].isin(allowed)
        if not is_odd.any():
            continue
        if name == "label":  # Where labels follow from the responses, a missed answer has none.
            is_odd &= (answers["label"] != "") | (answers["response"] != "")
        mostly_odd = is_odd.groupby(answers[BLOCK_ID]).mean() >= 0.5
        odd = answers[is_odd].drop_duplicates(BLOCK_ID)
        for block, session, row, cell in odd[[BLOCK_ID, "session", "row", name]].itertuples(index=False):
            # One missing response is a missed answer. Anything else may be a row of another kind.
            may_be_other_row = _is_table(batch, session) and (cell or name != "response" or mostly_odd[block])
            reason = _unreadable(row, name, cell)
            is_a_form = batch.sessions.at[session, "medium"] == "paper" and not _is_table(batch, session)
            if is_a_form and session not in batch.left_out:  # It may be half typed, so it waits as a whole.
                batch.leave_out(session, reason)
            reasons.setdefault(block, reason + _OTHER_ROWS if may_be_other_row else reason)
    return reasons


def _unreadable(row: int, name: str, cell: str) -> str:
    if not cell:
        return f"row {row} has no {name}."
    if is_longer_list(cell):
        return (
            f"row {row}: {name} is {cell}, a list of several keys, so the answer is not known. Keep only the key "
            "that counts, and have the runner store one key."
        )
    expected = "train or novel" if name == "role" else "A, B, +1 or -1"
    code = option("code", cell, _ALLOWED[name][-1])
    return f"row {row}: {name} is {cell!r}. Make it {expected}, or say what it means with {code}."


def _is_table(batch: Batch, session: str) -> bool:
    return bool(batch.sessions.at[session, "status"] == "")


def _complete(batch: Batch, blocks: pd.DataFrame, unreadable: dict[str, str]) -> pd.DataFrame:
    """The blocks that have all their answers. A session that lacks some is reported, or left out if it has none."""
    given = blocks["train_items"] + blocks["test_items"]
    miscounted = blocks["test_trials"].notna() & (given != blocks["test_trials"])
    unnamed = (blocks["domain"] == "") | (blocks["task"] == "") | ~(blocks["n"] >= 1)
    is_faulty = miscounted | unnamed | (blocks["train_items"] != blocks["n"]) | blocks.index.isin(unreadable)
    reasons: dict[str, str] = {}
    for row in blocks[is_faulty].itertuples():
        if row.Index in unreadable:
            reason = unreadable[row.Index]
        elif miscounted[row.Index]:
            reason = f"{count(given[row.Index], 'test answer')} where {row.test_trials:.0f} are due."
        elif unnamed[row.Index]:
            reason = "the first row lacks its domain, task or n."
        else:
            reason = (
                f"{count(row.train_items, 'answer')} with the role train in {row.domain}/{row.task}/{row.n:.0f}, "
                f"where n is {row.n:.0f}."
            )
            if row.train_items > row.n:
                reason += " If two sessions share the id, tell them apart in a column called session."
                reason += " If the person did several blocks, add --column block=HEADING."
                reason += _OTHER_ROWS
        if pd.notna(row.block):
            reason = f"in block {row.block}, {reason}"
        reasons.setdefault(row.session, reason)
    kept = blocks[~is_faulty]
    for session in reasons.keys() - set(kept["session"]):
        batch.leave_out(session, reasons[session])
    is_short = kept.groupby("session")["session"].transform("size") < kept["blocks_due"]
    for session, own in kept[is_short | kept["session"].isin(reasons)].groupby("session"):
        who = own.iloc[0]
        (batch.problems.note if who["excluded"] else batch.problems.warning)(
            who["file"],
            f"Participant {who['participant']}: {reasons.get(session, 'the session ended early.')} Only "
            f"{'block' if len(own) == 1 else 'blocks'} {some_of(own['block'])} can be scored.",
        )
    return kept


def _ceilings(studied: pd.DataFrame) -> pd.DataFrame:
    """The best fit of one answer for each item: (2/n) sum over items of |sum of that item's labels|."""
    signs = studied.assign(sign=np.where(studied["label"] == "A", 1, -1), unnamed=studied["item"] == "")
    items = signs.groupby([BLOCK_ID, "item"], sort=False).agg(
        net=("sign", "sum"), draws=("sign", "size"), unnamed=("unnamed", "any")
    )
    sums = items.abs().groupby(BLOCK_ID).sum()
    known = sums["unnamed"] == 0
    return pd.DataFrame(
        {
            "ceiling": (2 * sums["net"] / sums["draws"]).where(known),
            "both_labels": (sums["net"] < sums["draws"]).astype("boolean").where(known),
        }
    )


def _warn_of_short_tests(batch: Batch, blocks: pd.DataFrame) -> None:
    """Warns of fewer novel answers than others in the condition have: a table does not say how many were due."""
    typed = blocks[blocks["test_trials"].isna() & (blocks["task"] != NOISE)]
    most = typed.groupby([*WHO[1:], *GROUP])["test_items"].transform("max")
    for row in typed[(typed["test_items"] < most) | (most == 0)].itertuples():
        if row.test_items:
            reason = (
                f"{row.test_items} novel answers where others have {most[row.Index]}. Test error is over "
                "those."
            )
        else:
            reason = f"no novel answers, so no test error. If the labels were random, call the task {NOISE}."
        batch.problems.warning(row.file, f"Participant {row.participant}: {reason}")


CONDITION = ["domain", "task", "n", *GROUP]

_HOW = {
    **dict.fromkeys(("fit", "accuracy", "train_error", "test_error", "ceiling", "rt_median"), "mean"),
    **dict.fromkeys(("train_items", "train_wrong", "test_items", "test_wrong"), "sum"),
    "both_labels": "max",
}


def has_blocks(blocks: pd.DataFrame) -> bool:
    """Whether any of these rows is from a study with blocks."""
    return bool(blocks["block"].notna().any())


def first_blocks(blocks: pd.DataFrame) -> pd.DataFrame:
    """The block that each person did first, before they could know that the studied items are tested."""
    return blocks[blocks["block"].fillna(1) == 1]


def by_person(blocks: pd.DataFrame) -> pd.DataFrame:
    """Each person's blocks of one condition as one row: scores averaged, answers added, and `blocks` counted."""
    own = ["session", *CONDITION]
    if not has_blocks(blocks):
        return blocks.assign(blocks=1)
    each = blocks.groupby(own, sort=False)
    summary = {name: each[name].transform(how) for name, how in _HOW.items() if name in blocks}
    return blocks.assign(**summary, blocks=each["session"].transform("size")).drop_duplicates(own)


def by_cell(blocks: pd.DataFrame) -> pd.DataFrame:
    """`by_person`, as effects are tested on it. Two sets of items for one domain count as two domains."""
    people = by_person(blocks)
    names = domain_names(people)
    return people.assign(
        domain=[names[curve] for curve in zip(people["domain"], people["stimulus_set"], strict=True)],
        fit=people["fit"].where(people["task"] == NOISE),
        overfitting=people["test_error"] - people["train_error"],
        answers=people["n"] * people["blocks"],
    )


def block_column(blocks: pd.DataFrame) -> list[str]:
    """The column `block` for a result table, which has it only if the study has blocks."""
    return ["block"] if has_blocks(blocks) else []
