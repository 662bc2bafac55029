"""Meta-estimators that replace the labels by 0..K-1: the right costs, or an error that says why."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from joblib import parallel_config
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, RidgeClassifierCV
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier, OutputCodeClassifier
from sklearn.pipeline import make_pipeline

from estimators import (
    HistogramClassifier,
    KNNClassifier,
    LeastSquaresClassifier,
    PlugInClassifier,
    loss_scorer,
)

X = np.random.default_rng(0).random((60, 1))
COSTS = np.array([[0, 1, 4], [9, 0, 2], [1, 7, 0]])
EXPLAINED = r"recode.*Use 0\.\.K-1 as the labels"


def predicting(wrap):
    return lambda rule, y: wrap(rule).fit(X, y).predict(X)


RECODERS = {
    "cross_val_predict": lambda rule, y: cross_val_predict(
        rule,
        X,
        y,
        method="predict_proba" if hasattr(rule, "predict_proba") else "decision_function",
    ),
    "voting": predicting(lambda rule: VotingClassifier([("a", rule)])),
    "pipeline in voting": predicting(lambda rule: VotingClassifier([("a", make_pipeline(rule))])),
    "stacking": predicting(lambda rule: StackingClassifier([("a", rule)], cv=2)),
    "stacked on top": predicting(
        lambda rule: StackingClassifier([("a", KNNClassifier())], rule, cv=2)
    ),
    "bagging": predicting(lambda rule: BaggingClassifier(rule, 3, random_state=0)),
    "calibration": predicting(lambda rule: CalibratedClassifierCV(rule, ensemble=False, cv=2)),
}
REDUCTIONS = {
    "one-vs-rest": predicting(OneVsRestClassifier),
    "one-vs-one": predicting(OneVsOneClassifier),
    "output codes": predicting(lambda rule: OutputCodeClassifier(rule, random_state=0)),
    "in batches": lambda rule, y: OneVsRestClassifier(rule).partial_fit(X, y, np.unique(y)),
}


def labelled(labels):
    return pd.DataFrame(COSTS[: len(labels), : len(labels)], labels, labels)


def namings(labels):
    frame = labelled(labels)
    yield {"loss": frame.iloc[::-1]}
    yield {"loss": frame.to_numpy(), "classes": labels}
    yield {"loss": pl.DataFrame(frame.to_numpy(), [*map(str, labels)], orient="row")}


@pytest.mark.parametrize("recoder", RECODERS)
@pytest.mark.parametrize(
    ("named", "shown"),
    [
        (["bad", "good"], ["bad", "good"]),
        ([1, 2], [1, 2]),
        ([1, 2, 3], [1, 2, 3]),
        ([-1, 1], [-1, 1]),
        # In these, every code is also a label.
        ([0, 1, 2], [1, 2]),
        ([0, 1, 2], [0, 2]),
        ([-1, 0, 1], [-1, 1]),
    ],
    ids=str,
)
def test_codes_are_never_taken_for_labels(recoder, named, shown):
    for naming in namings(named):
        with pytest.raises(ValueError, match=EXPLAINED):
            RECODERS[recoder](HistogramClassifier(**naming), np.resize(shown, 60))


@pytest.mark.parametrize("reduction", REDUCTIONS)
def test_a_loss_for_three_classes_is_not_cut_down_to_two(reduction):
    for naming in [*namings([0, 1, 2]), {"loss": COSTS}]:
        with pytest.raises(ValueError, match=EXPLAINED):
            REDUCTIONS[reduction](HistogramClassifier(**naming), np.resize([0, 1, 2], 60))


@pytest.mark.parametrize("recoder", RECODERS)
@pytest.mark.parametrize("labels", [[0, 1, 2], [False, True], [0.0, 1.0]], ids=str)
def test_labels_that_equal_their_codes_work(recoder, labels):
    y, frame = np.resize(labels, 60), labelled(labels)
    expected = RECODERS[recoder](LeastSquaresClassifier(loss=frame.to_numpy()), y)
    rule = LeastSquaresClassifier(loss=frame.iloc[::-1], classes=labels)
    assert_array_equal(RECODERS[recoder](rule, y), expected)


def test_the_remedies_give_the_right_costs(rule):
    names, codes = np.array(["a", "b", "c"]), np.resize([0, 1, 2, 2], 60)
    expected = rule.set_params(loss=labelled(names)).fit(X, names[codes]).predict(X)
    assert_array_equal(RECODERS["voting"](rule.set_params(loss=COSTS), names[codes]), expected)
    rule.set_params(loss=labelled([0, 1, 2]), classes=[0, 1, 2])
    assert_array_equal(names[RECODERS["voting"](rule, codes)], expected)
    bagged = BaggingClassifier(rule.set_params(loss=None, classes=None), 3, random_state=0)
    outside = PlugInClassifier(bagged, loss=labelled(names)).fit(X, names[codes])
    assert_allclose(outside.expected_loss(X), bagged.fit(X, codes).predict_proba(X) @ COSTS)


class Resampled(KNNClassifier):
    """Bagging draws rows for a `fit` that takes no weights."""

    def fit(self, X, y):
        return super().fit(X, y)


def test_bagging_gives_the_same_by_weights_as_by_drawing_rows():
    codes = np.append(0, np.resize([1, 2], 59))
    by_weights, by_rows = (
        BaggingClassifier(rule, max_samples=20, random_state=1).fit(X, codes).predict_proba(X)
        for rule in (KNNClassifier(), Resampled())
    )
    assert_array_equal(by_weights, by_rows)


def test_a_bootstrap_sample_that_lacks_a_class():
    def bagged(y, **naming):
        rule = Resampled(1, **naming)
        return BaggingClassifier(rule, 1, max_samples=10, random_state=1).fit(X, y).estimators_[0]

    codes = np.append(0, np.resize([1, 2], 59))
    assert bagged(codes).classes_.tolist() == [1, 2]
    member = bagged(codes, loss=COSTS, classes=[0, 1, 2])
    assert_array_equal(member.expected_loss(X), member.eta_hat(X) @ COSTS)
    for naming in [*namings([1, 2, 3]), {"loss": COSTS}]:
        with pytest.raises(ValueError, match=EXPLAINED):
            bagged(codes + 1, **naming)


def test_recoding_is_found_in_a_worker():
    rule = HistogramClassifier(loss=COSTS, classes=[0, 1, 2])
    with parallel_config("threading"), pytest.raises(ValueError, match=EXPLAINED):
        VotingClassifier([("a", rule), ("b", rule)], n_jobs=2).fit(X, np.resize([1, 2], 60))


def test_labels_that_are_not_recoded_may_lack_a_class():
    rule, y = HistogramClassifier(1, loss=COSTS, classes=[0, 1, 2]), np.resize([0, 1], 60)
    assert set(cross_val_predict(rule, X, y)) == set(rule.fit(X, y).predict(X)) == {1}


def test_codes_from_any_other_library_are_explained(rule):
    for naming in namings(["bad", "good"]):
        with pytest.raises(ValueError, match=EXPLAINED):
            rule.set_params(**{"classes": None} | naming).fit(X, np.resize([0, 1], 60))


@pytest.mark.parametrize("labels", [["bad", "good"], [1, 2]], ids=str)
def test_a_frozen_model_knows_only_the_labels(labels):
    y = np.resize(labels, 60)
    with pytest.raises(ValueError, match=EXPLAINED):
        RECODERS["voting"](PlugInClassifier(FrozenEstimator(LogisticRegression().fit(X, y))), y)


def test_the_scorer_does_not_take_codes_for_labels():
    for naming in namings([0, 1, 2]):
        scorer = loss_scorer(**naming)
        search = GridSearchCV(KNNClassifier(), {}, scoring=scorer, error_score="raise")
        with pytest.raises(ValueError, match=EXPLAINED):
            RECODERS["voting"](search, np.resize([1, 2], 60))


def test_a_ridge_search_recodes_for_its_scorer():
    search = RidgeClassifierCV(scoring=loss_scorer(1 - np.eye(4), classes=[0, 1, 2, 3]))
    assert search.fit(X, np.resize([0, 1, 2, 3], 60)).best_score_ < 0
    with pytest.raises(ValueError, match=EXPLAINED):
        search.fit(X, np.resize([1, 2, 3], 60))


def test_spare_classes_do_no_harm_where_no_cost_hangs_on_them():
    rows, y = np.array([[0.0], [1.0]] * 5), np.array([0, 1] * 5)
    voting = VotingClassifier([("rule", HistogramClassifier(2, classes=[0, 1, 2]))])
    assert voting.fit(rows, y).predict([[0.0], [1.0]]).tolist() == [0, 1]
    with pytest.raises(ValueError, match="recode"):
        voting.set_params(rule__loss=COSTS).fit(rows, y + 1)
