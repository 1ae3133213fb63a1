import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.active.claims import CLAIMS
from analysis.analyze import analyze
from analysis.results import summary
from experiment.log.storage import AtTheEnd
from experiment.log.writer import SessionLog
from experiment.paradigms.active.columns import COLUMNS
from experiment.session.pilot import Pilot
from tests.analysis.made import mark
from tests.lab import make_study, rademacher

N = np.arange(3, 46, 3)
SETTING = {"paradigm": "active", "source": "human", "medium": "screen", "stimulus_set": "s", "protocol": "p"}


def write(folder, who, condition, errors, keep=None, **changes):
    """A log whose guesses miss by `errors[noise]`, to the nearest shape. The starting egg misses by 0.39."""
    folder.mkdir(parents=True, exist_ok=True)
    path, rng = folder / f"{who}.csv", np.random.default_rng(list(who.encode()))
    identity = {"participant": who, "session": who, "condition": condition}
    log = SessionLog(AtTheEnd(path), COLUMNS, SETTING | identity | changes)
    guesses = []
    for block, (noise, misses) in enumerate(errors.items(), 1):
        threshold = round(float(rng.uniform(0.1, 0.12)), 6)
        values = np.round(320 * (threshold + misses)).clip(0, 320) / 320
        where = {"phase": "guess", "block": block, "noise": noise, "threshold": threshold, "rt": 2.0}
        guesses += [where | {"n": int(n), "guess": float(guess)} for n, guess in zip(N, values, strict=True)]
    log.start({"guesses": len(guesses), "noise_told": 1}, {})
    log.write(*guesses[:keep])
    log.end("stopped" if keep else "finished", 99.0)
    return path


def group(folder, condition, curves, people=12):
    rng = np.random.default_rng(list(condition.encode()))
    for index in range(people):
        errors = {noise: curve * rng.uniform(0.5, 1.5, len(N)) for noise, curve in curves.items()}
        write(folder, f"{condition}{index}", condition, errors)


def verdicts(results):
    return [finding.verdict for finding in results._report.findings[:5]]


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    group(folder, "active", {0.0: 0.25 * np.exp(-0.2 * N), 0.2: 0.25 * np.exp(-0.03 * N)})
    group(folder, "yoked", {0.0: 0.25 * np.exp(-0.2 * N), 0.2: 0.25 * np.exp(-0.08 * N)})
    group(folder, "random", {0.0: 0.7 / N, 0.2: 0.3 / N**0.25})
    return analyze(folder)


def test_planted_decay_constants_are_recovered_although_the_error_meets_the_floor(planted):
    decay = planted.decay.set_index(["condition", "noise"])
    for cell, constant in {("active", 0.0): 0.2, ("active", 0.2): 0.03, ("yoked", 0.2): 0.08}.items():
        row = decay.loc[cell]
        assert row["decay"] == pytest.approx(constant, rel=0.08)
        assert row["ci_low"] < constant < row["ci_high"]
    assert decay.loc[("active", 0.0), ["first_n", "last_n"]].tolist() == [3, 18]
    assert decay.loc[("active", 0.0), "theory_decay"] == pytest.approx(0.3466, abs=5e-5)
    assert decay.loc[("random", 0.0), "loglog_slope"] == pytest.approx(-1, abs=0.06)


def test_conditions_are_compared_by_welchs_test_on_each_persons_log_error(planted):
    means = planted.guesses.query("noise == 0.2").groupby(["condition", "session"])["error"].mean()
    yoked, active = np.log(means["yoked"]), np.log(means["active"])
    row = planted.comparisons.set_index(["first", "second", "noise"]).loc["yoked", "active", 0.2]
    assert len(planted.comparisons) == 4
    assert row["t"] == pytest.approx(stats.ttest_ind(yoked, active, equal_var=False).statistic)
    assert row["error_ratio"] == pytest.approx(np.exp(yoked.mean() - active.mean()))


def test_data_that_hold_the_papers_findings_support_them(planted):
    assert verdicts(planted) == ["supported"] * 5


def test_people_who_learn_nothing_support_no_finding(tmp_path):
    for condition in ("random", "active", "yoked"):
        group(tmp_path, condition, {0.0: np.full(15, 0.39), 0.2: np.full(15, 0.39)}, people=8)
    assert verdicts(analyze(tmp_path)) == ["not supported"] * 5


def test_errors_that_differ_by_condition_and_noise_but_never_beat_a_blind_guess_support_no_finding(tmp_path):
    for condition, error in {"random": 0.6, "active": 0.48, "yoked": 0.39}.items():
        group(tmp_path, condition, {0.0: np.full(15, error), 0.2: np.full(15, 1.2 * error)}, people=6)
    results = analyze(tmp_path)
    assert (results.comparisons["p_holm"] < 0.05).all()
    assert "supported" not in verdicts(results)


def test_error_that_falls_as_a_power_of_n_is_not_called_exponential(tmp_path):
    group(tmp_path, "active", {0.0: 0.7 / N})
    assert verdicts(analyze(tmp_path))[0] == "not supported"


def test_one_person_gets_a_decay_constant_but_no_interval_and_no_verdict(tmp_path):
    group(tmp_path, "active", {0.1: 0.25 * np.exp(-0.05 * N)}, people=1)
    results = analyze(tmp_path)
    assert results.decay[["decay", "ci_low"]].isna().values.tolist() == [[False, True]]
    assert verdicts(results) == ["too little data"] * 3


def test_sessions_that_are_cut_short_or_spoilt_are_left_out_with_the_reason(tmp_path):
    errors = {0.1: np.full(15, 0.1)}
    group(tmp_path, "active", errors, people=2)
    write(tmp_path, "short", "active", errors, keep=7)
    write(tmp_path, "odd", "passive", errors)
    write(tmp_path, "other", "active", {0.3: errors[0.1]})
    spoilt = write(tmp_path, "spoilt", "active", errors)
    table = pd.read_csv(spoilt, dtype=str)
    table.loc[4, "guess"] = "160"
    table.to_csv(spoilt, index=False)
    spoilt.with_suffix(".json").unlink()  # Its checksum would tell first.
    results = analyze(tmp_path)
    reasons = " ".join(results.problems.query("level == 'left out'")["reason"])
    assert results.decay["m"].tolist() == [2]
    for reason in (
        "7 guesses instead of 15",
        "'passive' is not",
        "not those of its protocol",
        "row 6, the guess",
    ):
        assert reason in reasons


def test_unlike_protocols_and_stimulus_sets_are_never_pooled(tmp_path):
    for who, changes in {"a": {}, "b": {"protocol": "q"}, "c": {"stimulus_set": "t"}}.items():
        write(tmp_path, who, "active", {0.1: np.full(15, 0.1)}, **changes)
    results = analyze(tmp_path)
    assert results.decay["m"].tolist() == [1, 1, 1]
    assert summary(results)[0].headings[:2] == ["Protocol", "Stimulus set"]
    assert len({plot.name for plot in results._report.plots}) == 9


@pytest.mark.parametrize("people", [1, 3])
def test_an_excluded_session_is_only_in_the_results_with_exclusions(tmp_path, people):
    (tmp_path / "study.toml").write_text('paradigm = "active"', encoding="utf-8")
    group(tmp_path / "sessions", "active", {0.1: np.full(15, 0.1)}, people)
    mark(tmp_path, "exclusions", tmp_path / "sessions" / "active0.csv")
    results = analyze(tmp_path)
    assert (results.decay["m"].sum(), results.sensitivity.query("sample == 'with excluded'").m.sum()) == (
        people - 1,
        people,
    )
    said = "Of the three who began, one was excluded"
    assert (said in " ".join(results._report.methods)) == (people > 1)


def test_guesses_that_were_never_moved_get_a_caution(tmp_path):
    path = write(tmp_path, "idle", "random", {0.1: np.full(15, 0.1)})
    table = pd.read_csv(path, dtype=str)
    table.assign(guess=table["guess"].where(table["guess"].isna(), "0.5")).to_csv(path, index=False)
    path.with_suffix(".json").unlink()
    results = analyze(tmp_path)
    assert results.sessions["unmoved_share"].tolist() == [1]
    assert "(unmoved guesses)" in " ".join(results._report.cautions)


@pytest.fixture(scope="module")
def piloted(tmp_path_factory):
    design = {"random": 40, "active": 40}
    changes = ("noise=[0.0, 0.1, 0.3]", "practice=false")
    study = make_study(tmp_path_factory.mktemp("ideal") / "study", design, *changes, preset="active")
    Pilot(study, study.paradigm(), "ideal", seed=1).run()
    return study


@pytest.mark.slow
def test_ideal_pilots_learn_as_theory_predicts_and_the_report_shows_it(piloted):
    ran = rademacher("analyze", piloted.path)
    assert ran.status == 0, ran.output
    decay = pd.read_csv(piloted.results / "decay.csv").set_index(["condition", "noise"])
    errors = pd.read_csv(piloted.results / "errors.csv").set_index(["condition", "noise", "n"])["mean_error"]
    active, passive = decay.loc["active"], decay.loc["random"]

    assert -1.15 < passive.loc[0.0, "loglog_slope"] < -0.65
    assert errors["random", 0.0, 45] == pytest.approx(1 / (2 * 47), rel=0.35)
    assert active.loc[0.0, "decay"] == pytest.approx(np.log(2), rel=0.15)
    assert errors["active", 0.0, 9] < 2 / 320
    assert active.loc[0.1, "decay"] > passive.loc[0.1, "ci_high"]
    assert errors["active", 0.1, 45] < 2 / 320 < errors["random", 0.1, 45]
    assert active["decay"].is_monotonic_decreasing
    assert errors["random"][:, 45].is_monotonic_increasing

    page = (piloted.results / "report.html").read_text(encoding="utf-8")
    assert "SIMULATED" in page
    assert "before the mean error reaches 2/320" in page
    drawn = {path.stem for path in (piloted.results / "figures").glob("*.pdf")}
    assert drawn == {"error-log", "error-loglog", "decay"}


def test_a_forgetful_pilot_stalls_above_the_floor_and_its_export_gives_the_same_numbers(tmp_path):
    study = make_study(tmp_path / "study", {"yoked": 12}, "noise=[0.1]", preset="active")
    assert rademacher("pilot", study.path, "--learner", "forgetful", "--seed", 1).status == 0
    assert rademacher("export", study.path, "--bids", tmp_path / "bids").status == 0
    results = analyze(study.path)
    assert 2 / 320 < results.errors["mean_error"].tail(5).mean() < results.errors["mean_error"].iloc[0]
    pd.testing.assert_frame_equal(analyze(tmp_path / "bids").decay, results.decay)


@pytest.mark.slow
def test_power_plans_each_verdict_by_resampling(piloted, tmp_path, monkeypatch):
    monkeypatch.setattr("analysis.planning.resampling.STUDIES", 20)
    monkeypatch.setattr("analysis.planning.resampling.SIZES", (5, 32))
    out = tmp_path / "out"
    assert rademacher("power", piloted.path, "--out", out).status == 0
    plan = pd.read_csv(out / "power.csv").set_index("claim")
    curves = pd.read_csv(out / "power_curves.csv").set_index(["claim", "people"])["chance"]
    assert curves[CLAIMS[6].title, 5] < 0.8 <= curves[CLAIMS[6].title, 32]
    assert plan.loc[CLAIMS[6].title, ["people", "people_in_all", "lab_hours"]].tolist() == [32, 64, 32]
    assert np.isnan(plan.at[CLAIMS[3].title, "people"])  # The study has nobody in yoked.
    page = (out / "power.html").read_text(encoding="utf-8")
    assert "SIMULATED" in page and "(a guess; see --minutes)" in page
