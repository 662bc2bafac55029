"""A user's own distribution in studies, audits, commands and plots."""

import json
import runpy
import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from typer.testing import CliRunner

from estimators import HistogramClassifier, KNNClassifier
from proofs_checks import audit, plots, study
from proofs_checks._app.cli import app
from proofs_checks._running.user_files import import_file
from theory import Distribution, FiniteDistribution, SimulatedDistribution, named

MINE = """
import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from theory import SimulatedDistribution

SCALE = 100

def patients(n, rng):
    return pd.DataFrame({"age": rng.uniform(20, 90, n), "$ward^": rng.choice(["A", "$_"], n)})

def chance(X):
    return X["age"] / SCALE * np.where(X["$ward^"] == "A", 1, 0.7)

def rule(n=None):
    parts = (OneHotEncoder(handle_unknown="ignore"), ["$ward^"]), ("passthrough", ["age"])
    return make_pipeline(make_column_transformer(*parts), LogisticRegression(max_iter=1000))

simulator = SimulatedDistribution(chance, patients, classes=["well", "ill"])
X, y = simulator.sample(400, rng=0)
table = SimulatedDistribution.from_model(rule().fit(X, y), X)
line = SimulatedDistribution(lambda x: x, lambda n, rng: rng.random(n), classes=["well", "ill"])
"""
COSTS = [[0, 1], [3, 0]]


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("mine.py").write_text(MINE)
    return import_file("mine.py")


def uniform(n, rng):
    return rng.random(n)


def test_a_simulator_of_linear_gives_the_runs_of_linear():
    rules = {"k-NN": KNNClassifier(), "h": HistogramClassifier(bounds=(0, 1))}
    same = SimulatedDistribution(lambda x: x, uniform, smoothness=(1, 1))
    ours, theirs = (study(rules, each, [50, 200], repeats=4) for each in (same, named("linear")))
    for key in ("excess_risk", "median"):
        assert [r[key] for r in ours.rows[:2]] == pytest.approx([r[key] for r in theirs.rows[:2]])
    assert ours.comparisons == theirs.comparisons
    assert {(row["exact"], row["envelope"], row["sharp_envelope"]) for row in ours.rows} == {
        (None, None, None)
    }
    assert ours.rates[0]["theoretical_slope"] == pytest.approx(-1 / 3)
    assert abs(ours.distribution["bayes_risk"] - 0.25) < ours.distribution["bayes_risk_error"]


@pytest.mark.parametrize(("name", "method"), [("simulator", "risk on"), ("table", "exact risk")])
def test_frames_and_labels_reach_the_rule(mine, name, method):
    class Strict:
        def fit(self, X, y):
            assert (type(X), set(y)) == (pd.DataFrame, {"well", "ill"})

        def predict(self, X):
            X["age"] = 0
            return ["well"] * len(X)

    truth = getattr(mine, name)
    result = study({"always well": Strict(), "mine": mine.rule}, truth, [300], repeats=6)
    gaps = np.diff(truth.eta(truth.sample(50_000, rng=0)[0])[:, np.argsort(truth.classes)[::-1]])
    assert result.rows[0]["excess_risk"] == pytest.approx(np.maximum(gaps, 0).mean(), rel=0.03)
    assert result.rows[0]["method"].startswith(method)
    assert "mine beats always well" in repr(result)
    assert any("memorises" in each for each in result.warnings) == (name == "table")


def test_a_plain_loss_follows_the_simulators_classes(mine):
    frame = pd.DataFrame(COSTS, index=["well", "ill"], columns=["well", "ill"])
    rules = {"frame": KNNClassifier(loss=frame), "sorted": KNNClassifier(loss=COSTS)}
    result = study(rules, mine.line, [2000], repeats=2, loss=COSTS)
    assert result.rows[0]["excess_risk"] < 0.02 < 0.3 < result.rows[1]["excess_risk"]
    assert [each.split()[0] for each in result.warnings] == ["sorted"]


@pytest.mark.parametrize("name", ["simulator", "table"])
def test_the_cache_follows_an_edit_and_workers_give_the_same_runs(mine, name):
    def run(module, **options):
        seen = []
        options |= {"repeats": 2, "progress": lambda done, _: seen.append(done)}
        return study({"a": module.rule}, getattr(module, name), [60], **options).rows, seen[0]

    rows, _ = run(mine)
    assert run(mine, cache="runs", n_jobs=2) == (rows, 0)
    assert run(import_file("mine.py"), cache="runs") == (rows, 2)
    Path("mine.py").write_text(MINE.replace("SCALE = 100", "SCALE = 200"))
    edited, n_cached = run(import_file("mine.py"), cache="runs")
    assert (edited != rows, n_cached) == (True, 0)


class Power:
    exponent = 1

    def __call__(self, x):
        return x**self.exponent


class Family(Distribution):
    n_features, n_classes = 1, 2

    def _eta(self, X):
        return np.c_[1 - Power()(X), Power()(X)]

    def _sample(self, n, rng):
        X = rng.random((n, 1))
        return X, (rng.random(n) < self._eta(X)[:, 1]) * 1


@pytest.mark.parametrize("make", [lambda: SimulatedDistribution(Power(), uniform), Family])
def test_a_worker_that_holds_another_simulator_is_found_out(make, tmp_path, monkeypatch):
    monkeypatch.setattr(Power, "exponent", 2)  # A worker imports this file, and finds 1.
    result = study({"a": KNNClassifier()}, make(), [20], repeats=2, n_jobs=2)
    assert ["other values on this worker" in each["error"] for each in result.failures] == [
        True
    ] * 2
    monkeypatch.setattr(Power, "exponent", 1 + 1e-9)
    with pytest.warns(UserWarning, match="or the simulator, so those runs are not kept"):
        study({"a": KNNClassifier()}, make(), [20], repeats=2, n_jobs=2, cache=tmp_path)
    assert not list(tmp_path.glob("*/*"))


def test_the_cache_sees_a_variable_that_only_pandas_reads(tmp_path):
    names = {"POWER": 1}
    eta = eval('lambda X: X.eval("a ** @POWER")', names)
    truth = SimulatedDistribution(eta, lambda n, rng: pd.DataFrame({"a": rng.random(n)}))
    arguments = {"a": LogisticRegression()}, truth, [60]
    before = study(*arguments, repeats=2, cache=tmp_path).rows
    names["POWER"] = 3
    assert (
        before
        != study(*arguments, repeats=2, cache=tmp_path).rows
        == study(*arguments, repeats=2).rows
    )


def test_dask_gives_the_same_runs(mine):
    from distributed import Client

    arguments = {"a": mine.rule}, mine.simulator, [60]
    options = {"processes": False, "dashboard_address": None, "protocol": "inproc"}
    with Client(**options), joblib.parallel_config("dask"):
        assert study(*arguments, repeats=2, n_jobs=-1).rows == study(*arguments, repeats=2).rows


def test_an_audit_checks_a_pipeline_on_its_own_kind_of_data(mine):
    truths = {"[b]mine": mine.simulator, "table": mine.table}
    report = audit(mine.rule(), distributions=truths, sizes=[2000], max_excess=0.02)
    assert {result.status for result in report.results} == {"passed"}
    assert [result.claim for result in report.results[-2:]] == [
        "audit.excess_risk.[b]mine",
        "audit.excess_risk.table",
    ]
    assert [finding["distribution"] for finding in report.findings] == list(truths)
    assert ["memorises" in each["summary"] for each in report.findings] == [False, True]
    assert ["memorises" in each.evidence[0].detail for each in report.results[-2:]] == [False, True]


def test_an_audit_refutes_with_a_script_that_holds_the_simulator(mine):
    frame = pd.DataFrame(COSTS, index=["well", "ill"], columns=["well", "ill"])
    rule = DummyClassifier(strategy="constant", constant="ill")
    options = {"distributions": {"line": mine.line}, "sizes": [50], "max_excess": 0.1}
    report = audit(rule, loss=frame, **options)
    (row,) = report.findings[0]["rows"]
    assert row["low"] < 1 / 2 - 3 / 8 < row["high"] < 0.14
    Path("again.py").write_text(report.results[-1].script)
    with pytest.raises(AssertionError, match=r"the excess risk is 0\.12"):
        runpy.run_path("again.py")
    with pytest.warns(UserWarning, match=r"'line' lists them as \['well', 'ill'\]"):
        audit(rule, loss=COSTS, distributions={"line": mine.line}, sizes=())


def test_an_audit_takes_any_family_and_any_number_of_classes():
    coin = FiniteDistribution.from_data([[0]] * 3 + [[1]] * 3, list("aababb"))
    truths = {"coin": coin, "waves": named("waveform"), "sine": named("sine")}
    waive = {"audit.excess_risk.sine": "a line cannot follow it"}
    report = audit(LogisticRegression(), distributions=truths, sizes=[1000], waive=waive)
    excesses = [finding["rows"][0]["excess_risk"] for finding in report.findings]
    assert (report.ok, excesses[0], excesses[1] < 0.03 < excesses[2]) == (True, 0, True)


def test_a_simulators_fault_is_not_blamed_on_the_classifier():
    rare = SimulatedDistribution(lambda x: np.where(x > 0.9995, 2, x), uniform)
    with pytest.raises(ValueError, match=r"^eta\(X\) is 2"):
        audit(KNNClassifier(), distributions={"rare": rare}, data=([[0], [1]], [0, 1]), sizes=[9])


@pytest.mark.parametrize("given", [{}, [named("sine")], {"a": "sine"}, {1: named("sine")}])
def test_bad_distributions_are_refused(given):
    with pytest.raises(ValueError, match=r"Give a|Name each"):
        audit(KNNClassifier(), distributions=given)


@pytest.mark.filterwarnings("error::RuntimeWarning", "error:loss is read")
def test_both_commands_take_it_from_a_file(mine):
    def run(*arguments):
        result = CliRunner().invoke(app, [*arguments, "--json", "out.json", "--latex", "out.tex"])
        assert (result.exit_code, "Left out" in result.stderr) == (0, False)
        assert r"\toprule" in Path("out.tex").read_text()
        return result.stdout, json.loads(Path("out.json").read_text())

    small = ["--sizes", "200", "--repeats", "2", "--html", "page.html"]
    rule = ["--rule", "mine.py:rule", "--bound", "n^-3"]
    text, _ = run("study", "--distribution", "mine.py:simulator", *rule, *small)
    assert "The data contradict the bound" in text
    _, data = run("study", "--distribution", "mine.py:line", "--loss", str(COSTS), *small)
    assert (data["warnings"], max(row["excess_risk"] for row in data["rows"]) < 0.05) == ([], True)
    truths = ["--distribution", "mine.py:table", "--distribution", "[red]own=mine.py:simulator"]
    text, data = run("audit", "mine.py:rule", *truths, "--sizes", "100")
    assert [each["distribution"] for each in data["findings"]] == ["table", "[red]own"]
    assert text.count("[red]own") == 2


def test_plots_ask_a_simulator_only_about_its_own_points(mine):
    left, right = Figure(layout="constrained").subplots(1, 2)
    plots.posterior(mine.line, LogisticRegression().fit(*mine.line.sample(99, rng=0)), ax=left)
    x, eta = left.lines[0].get_data()
    assert (eta == pytest.approx(x), len(x)) == (True, 4000)
    assert left.get_ylabel() == r"$P(Y =$ ill $\mid X = x)$"
    plots.decision_regions(mine.simulator, mine.rule().fit(mine.X, mine.y), ax=right)
    assert (right.get_xlabel(), right.get_ylabel()) == ("age", "$ward^")
    assert [label.get_text() for label in right.get_yticklabels()] == ["$_", "A"]
    left.figure.draw_without_rendering()
