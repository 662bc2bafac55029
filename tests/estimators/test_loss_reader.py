"""Which cost belongs to which classes, and the warnings where that could be misread."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

from estimators import HistogramClassifier, loss_scorer

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

X, Y = np.zeros((4, 1)), ["bad", "good", "good", "good"]
LISTED = ["good", "bad"]
FRAME = pd.DataFrame([[0, 1], [5, 0]], index=LISTED, columns=LISTED)
PLAIN, SORTED = [[0, 1], [5, 0]], [[0, 5], [1, 0]]


@pytest.fixture(params=["fit", "scorer"])
def risk(request, rule):
    """The mean loss of always saying "good": 5/4 under FRAME, and 1/4 if it is read backwards."""

    def by_fitting(loss, y=Y, classes=None):
        return rule.set_params(loss=loss, classes=classes).fit(X, y).expected_loss(X)[0, 1]

    def by_scoring(loss, y=Y, classes=None):
        return -loss_scorer(loss, classes=classes)(rule.fit(X, Y), X, y)

    reader = by_fitting if request.param == "fit" else by_scoring
    return lambda *given, **named: round(reader(*given, **named), 2)


@pytest.mark.parametrize(
    "loss",
    [FRAME.assign(review=0.3), pl.DataFrame({"good": [0, 5], "review": [3, 3], "bad": [1, 0]})],
    ids=["pandas", "polars"],
)
@pytest.mark.parametrize("classes", [None, LISTED], ids=str)
def test_a_decision_that_is_no_class_is_not_dropped_in_silence(risk, loss, classes):
    with pytest.warns(UserWarning, match=r"the columns \['review'\]"):
        assert risk(loss, classes=classes) == 1.25


def test_every_dropped_row_is_named(risk):
    with pytest.warns(UserWarning, match=r"the rows \['a', .*, 'l'\], which"):
        assert risk(FRAME.reindex([*"abcdefghijkl", *LISTED])) == 1.25


@pytest.mark.parametrize(
    "loss",
    [FRAME.drop(index="bad"), FRAME.drop(columns="bad"), pl.DataFrame({"good": [0, 5]})],
    ids=["row", "column", "polars"],
)
def test_a_class_that_a_frame_lacks_is_named(risk, loss):
    with pytest.raises(ValueError, match=r"lack the classes \['bad'\]"):
        risk(loss)


def test_a_matrix_follows_an_unsorted_list_with_a_warning(risk):
    with pytest.warns(UserWarning, match=r"listed, \['good', 'bad'\]"):
        assert risk(PLAIN, classes=LISTED) == 1.25


@pytest.mark.parametrize(
    "y",
    [
        pd.Categorical(Y, LISTED),
        pd.Series(pd.Categorical(Y, ["good", "unused", "bad"], ordered=True)),
        pl.Series(Y, dtype=pl.Enum(LISTED)),
    ],
    ids=["unsorted", "ordered", "polars"],
)
def test_a_matrix_does_not_follow_the_categories_of_y(risk, y):
    with pytest.warns(UserWarning, match=r"y's categories, \['good', 'bad'\]"):
        assert risk(SORTED, y) == 1.25
    assert risk(FRAME, y) == risk(SORTED, y, sorted(LISTED)) == 1.25


def test_one_reading_gives_no_warning(risk):
    assert risk(SORTED) == risk(FRAME, classes=LISTED) == risk(SORTED, pd.Categorical(Y)) == 1.25
    assert risk(SORTED, pl.Series(Y[::-1], dtype=pl.Categorical)) == 1.25
    symmetric = [[0, 5], [5.0, 0]]
    assert risk(symmetric, classes=LISTED) == risk(symmetric, pd.Categorical(Y, LISTED)) == 1.25


def test_the_scorer_warns_if_the_classifier_lists_another_order():
    rule = HistogramClassifier(1, classes=LISTED).fit(X, Y)
    with pytest.warns(UserWarning, match="the classifier's classes"):
        assert loss_scorer(SORTED)(rule, X, Y) == -1.25


def test_a_later_batch_restores_a_dropped_class():
    rule = HistogramClassifier(1, bounds=(0, 1), loss=FRAME)
    with pytest.warns(UserWarning, match=r"the rows \['bad'\] and the columns \['bad'\]"):
        rule.partial_fit(X[1:], Y[1:])
    assert_allclose(rule.partial_fit(X[:1], Y[:1]).expected_loss(X[:1]), [[0.75, 1.25]])
