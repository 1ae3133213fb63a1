"""The people who count. `analyze`, `models`, `power` and `export` all take them from here."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from analysis.reading.batch import Batch
from analysis.reading.problems import NOTE
from analysis.sample import pooling
from analysis.sample.analysis_plan import (
    Choices,
    DeclaredPlan,
    Options,
    fields_named,
    options_under,
    read_plans,
)
from analysis.sample.exclusions import exclude_flagged, known_flags
from analysis.sample.fields import Named, answered, carry_named_columns, own_answers, require_fields
from analysis.sample.join import join, refusals_in
from analysis.sample.join_table import JoinTable
from analysis.sample.missing import apply_missing_codes
from analysis.sample.series import SERIES, arm, learner, like, series, without_arms
from analysis.sample.sessions import Sessions
from experiment.log.protocol import Protocol
from experiment.paradigms.analysis_plan import FACTORS
from plumbing.english import count, some_of
from plumbing.errors import UserError
from plumbing.headers import heading


@dataclass(frozen=True)
class Scoring:
    """How one experiment's sessions are scored."""

    score: Callable[[Batch], pd.DataFrame]
    """Gives rows with at least the columns `session`, `excluded` and GROUP. It calls `batch.leave_out` for each
    session that it cannot score."""
    flags: Collection[str] = ()
    """The names of its quality flags. If it has any, the rows have them in a column `flags`, joined by "; "."""
    series_columns: Sequence[str] = tuple(SERIES)
    """The columns in which the sessions of one series agree."""


@dataclass(frozen=True)
class Sample:
    """A batch, scored and with its analysis plan applied."""

    batch: Batch
    plans: Sequence[DeclaredPlan]
    options: Options
    scores: pd.DataFrame
    """The rows of every session that can be scored. Those of excluded sessions are marked in `excluded`."""
    series_columns: Sequence[str]

    @property
    def counted(self) -> pd.DataFrame:
        """The rows of `scores` that count."""
        return self.scores[~self.scores["excluded"]]

    @property
    def is_pooled(self) -> bool:
        """Whether sessions of several protocols count as one series."""
        return pooling.AS_RUN in self.batch.sessions

    def unpooled(self) -> "Sample":
        """The sample as it would be without `pool_protocols`."""
        batch = replace(self.batch, sessions=pooling.as_run(self.batch.sessions))
        protocols = self.scores["session"].map(batch.sessions["protocol"])
        scores = self.scores.assign(protocol=protocols).drop(columns=pooling.AS_RUN, errors="ignore")
        return replace(self, batch=batch, scores=scores)

    def one_series(self, wanted: str | None = None) -> "Series":
        """The largest series, or the largest that has the wanted medium, protocol, arm or pilot learner."""
        self.batch.require_scored()
        if self.counted.empty:
            raise UserError("Every session that can be scored was excluded. Give data with others.")
        pieces = [piece for _, piece in series(self.counted, self.series_columns)]
        chosen = next((piece for piece in pieces if wanted is None or wanted in _names(piece)), None)
        if chosen is None:
            raise UserError(f"No sessions match --series {wanted}. There are: {_described(pieces)}.")
        notes = []
        if others := [piece for piece in pieces if piece is not chosen]:
            notes.append(
                f"Unlike sessions are never pooled. Used: {_described([chosen])}. Not used: {_described(others)}. "
                "Choose with --series."
            )
        if excluded := self.scores.loc[self.scores["excluded"], "session"].nunique():
            notes.append(f"Not used: {count(excluded, 'excluded session')}.")
        if serious := int((self.batch.problems.table()["level"] != NOTE).sum()):
            notes.append(
                f"The data have {count(serious, 'problem')}, which the report of `rademacher analyze` lists."
            )
        return Series(self, chosen, notes)


@dataclass(frozen=True)
class Series:
    """Those of a sample's people who may be pooled, as `models` and `power` need them."""

    sample: Sample
    scores: pd.DataFrame
    notes: Sequence[str]
    """Sentences on the sessions that are not in it."""

    @property
    def origin(self) -> dict[str, str]:
        """Its source, medium and protocol."""
        return dict(self.scores[SERIES].iloc[0])

    @property
    def simulated(self) -> bool:
        return self.sample.batch.simulated

    @property
    def with_other_arms(self) -> pd.DataFrame:
        """Its rows, and those of the arms that were run beside it."""
        counted = self.sample.counted
        return counted.loc[like(without_arms(counted), without_arms(self.scores)).index]

    @property
    def median_minutes(self) -> float | None:
        """How long its sessions lasted, if they are people's and their logs say."""
        minutes = self.scores.drop_duplicates("session")["session"].map(self.sample.batch.sessions["minutes"])
        return None if self.simulated or minutes.isna().all() else float(minutes.median())


def sample_of(sessions: Sessions, scoring: Scoring, choices: Choices, encoding: str | None = None) -> Sample:
    """Join the fields, settle the options, score the sessions, and exclude those whose flags say so."""
    plans = read_plans(sorted(sessions.found.studies), sessions.exports, sessions.paradigm)
    named, table = fields_named(plans, choices), None
    if choices.join:
        ids = {session.identity["participant"] for session in sessions.each_once}
        table = JoinTable(choices.join, named, sessions.problems).read(ids, choices.join_id, encoding)
        sessions.answers += refusals_in(table, ids)
    elif choices.join_id:
        raise UserError("--join-id names a column of the file that --join gives. Add --join FILE.")
    batch = sessions.as_batch(choices.use_unanswered)
    batch.require_scored()
    not_carried = carry_named_columns(batch, named)
    if table:
        join(batch, table)
        not_carried += table.not_carried
    require_fields(
        batch.sessions,
        filter(None, [choices.by, *(choices.covariates or ()), *(choices.describe or ())]),
        not_carried,
    )
    for pattern in choices.keep or ():
        if not any(name in Named((), [pattern]) for name in answered(batch.sessions)):
            batch.problems.warning("options", f"--keep {pattern} had no effect: no such column has a value.")
    if not_carried:
        batch.problems.note(
            "options",
            f"These columns were not named, and are not carried: {some_of(not_carried)}. --keep NAME adds one.",
        )
    options = options_under(plans, choices, batch)
    if options.pool_protocols:
        pooling.pool(batch)
    batch.described = _described_fields(batch, options)
    of_hypotheses = [name for hypothesis in options.hypotheses.values() for name in hypothesis.fields_named]
    apply_missing_codes(batch, options.missing, [*batch.described, *of_hypotheses])
    scores = scoring.score(batch) if len(batch.events) else pd.DataFrame()
    if scoring.flags and options.exclude_flags and not scores.empty:
        exclude_flagged(batch, scores, known_flags(options.exclude_flags, scoring.flags))
    return Sample(batch, plans, options, scores, scoring.series_columns)


def _described_fields(batch: Batch, options: Options) -> list[str]:
    """The fields that were declared or asked for. A declared one that the sessions lack gets a note."""
    known = answered(batch.sessions)
    declared = own_answers(batch) if options.describe is None else list(map(heading, options.describe))
    if lacking := [name for name in declared if name not in known]:
        batch.problems.note(
            "options",
            f"[analysis] describe has {some_of(lacking)}, which no session has. --join FILE adds fields.",
        )
    tested = [hypothesis.of for hypothesis in options.hypotheses.values() if hypothesis.of not in FACTORS]
    asked_for = map(heading, [options.by or "", *options.covariates, *tested])
    return [name for name in dict.fromkeys([*declared, *asked_for]) if name in known]


def _names(piece: pd.DataFrame) -> tuple[str, ...]:
    """The words by which --series may ask for this series."""
    medium, protocol = piece[["medium", "protocol"]].iloc[0]
    return medium, protocol, learner(protocol) or Protocol.parse(protocol).settings, arm(protocol) or protocol


def _described(pieces: Sequence[pd.DataFrame]) -> str:
    return "; ".join(
        f"{', '.join(_names(piece)[:2])} ({count(piece['session'].nunique(), 'session')})" for piece in pieces
    )
