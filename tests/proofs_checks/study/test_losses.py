import json
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.figure import Figure
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import make_pipeline
from typer.testing import CliRunner

from estimators import HistogramClassifier
from proofs_checks import plots, study
from proofs_checks._app.cli import app
from theory import FiniteDistribution, named

X, Y = np.full((4, 1), 0.5), ["bad", "good", "good", "good"]
TABLE = FiniteDistribution.from_data(X, Y)
SORTED = [[0, 5], [1, 0]]
FRAME = pd.DataFrame([[0, 1], [5, 0]], index=["good", "bad"], columns=["good", "bad"])
CODED = pd.DataFrame([[0, 1], [5, 0]], index=[1, 0], columns=[1, 0])


def histogram(**parameters):
    return HistogramClassifier(3, bounds=(0, 1), **parameters)


def run(rule, distribution, loss):
    result = study({"rule": rule}, distribution, [20], repeats=3, loss=loss)
    return result.rows, result.loss, result.distribution, result.warnings, result.failures


@pytest.mark.parametrize("loss", [CODED, pl.DataFrame({"1": [0, 5], "0": [1, 0]})])
def test_a_frame_gives_the_study_of_its_matrix(loss):
    expected = run(histogram(loss=SORTED, classes=[0, 1]), named("linear"), SORTED)
    assert 0 < expected[0][0]["exact"] < expected[0][0]["envelope"]
    assert run(histogram(loss=loss, classes=[1, 0]), named("linear"), loss) == expected


@pytest.mark.filterwarnings("ignore:loss is read in the order")
@pytest.mark.parametrize(
    "parameters",
    [
        {"loss": FRAME},
        {"loss": SORTED, "classes": ["bad", "good"]},
        {"loss": [[0, 1], [5, 0]], "classes": ["good", "bad"]},
        {"loss": CODED, "classes": [0, 1]},
    ],
)
def test_a_rule_may_name_the_labels_of_a_table(parameters):
    expected = run(histogram(loss=SORTED, classes=[0, 1]), TABLE, SORTED)
    assert expected[2]["bayes_risk"] == 0.75
    rule = histogram(**parameters)
    assert run(rule, TABLE, FRAME) == expected
    assert run(make_pipeline(rule), TABLE, FRAME)[0][0]["high"] == expected[0][0]["high"]
    assert rule.loss is parameters["loss"]


def test_a_dropped_column_warns_once():
    with pytest.warns(UserWarning, match="review") as caught:
        assert run(DummyClassifier(), TABLE, FRAME.assign(review=0.3))[1] == SORTED
    assert len(caught) == 1


def test_a_loss_that_is_equal_only_as_floats_has_no_exact_row():
    rule = histogram(loss=[[0, 1 / 3], [1, 0]], classes=[0, 1])
    assert run(rule, named("linear"), [[0, Fraction(1, 3)], [1, 0]])[0][0]["exact"] is None


def test_the_commands_loss_keeps_its_meaning_under_listed_classes(tmp_path):
    options = ["--rule", "histogram", "--rule", "histogram(classes=[1, 0])", "--sizes", "30"]
    options += ["--repeats", "2", "--loss", str(SORTED), "--json", tmp_path / "out.json"]
    assert CliRunner().invoke(app, ["study", *options]).exit_code == 0
    plain, listed = json.loads((tmp_path / "out.json").read_text())["rows"]
    assert listed | {"rule": "histogram"} == plain


@pytest.mark.parametrize(("label", "wrong"), [("bad", 0), ("good", 1), (0, 0), (1, 1)])
def test_the_plots_read_a_loss_and_a_classifier_by_their_labels(label, wrong):
    y = Y if isinstance(label, str) else [0, 1, 1, 1]
    rule = DummyClassifier(strategy="constant", constant=label).fit(X, y)
    ax = plots.posterior(TABLE, rule, loss=FRAME, ax=Figure().subplots())
    assert sum(patch.get_gid() == "disagreement" for patch in ax.patches) == wrong

    plane = FiniteDistribution.from_data(np.hstack([X, X]), Y)
    ax = plots.decision_regions(plane, rule, loss=FRAME, ax=Figure().subplots())
    assert len(ax.collections[1].get_offsets()) == wrong
    assert ax.get_legend().get_texts()[0].get_text() == "predicts bad"
