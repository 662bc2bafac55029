"""`n_bins` as a sequence and as "loo", and the warning of a grid that is too fine."""

import pickle
import warnings
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_digits, load_iris
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from estimators import HistogramClassifier
from proofs_checks._claims.references import histogram_refits

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.usefixtures("either_path")]

LOSS = [[0, 1, 4], [2, 0, 1], [0.5, 3, 0]]


def noisy(n, d=2):
    rng = np.random.default_rng(n)
    X = rng.random((n, d))
    return X, np.where(rng.random(n) < 0.8, (3 * X[:, 0]).astype(int), rng.integers(3, size=n))


@pytest.mark.parametrize("kind", [list, tuple, np.array, np.uint8, pd.Series])
def test_a_sequence_gives_each_feature_its_bins(kind):
    rule = HistogramClassifier(kind([2, 4]), bounds=(0, 1)).fit(*noisy(200))
    assert rule.n_bins_.tolist() == [2, 4]
    assert [edges.tolist() for edges in rule.edges_] == [[0, 0.5, 1], [0, 0.25, 0.5, 0.75, 1]]
    assert "HistogramClassifier" in clone(rule)._repr_html_()


def test_equal_numbers_give_the_model_of_one_number_and_merge_with_it():
    X, y = noisy(200)
    one, each = (HistogramClassifier(m).fit(X, y) for m in (3, np.array([3, 3])))
    assert (type(one.n_bins_), one.edges_.shape, type(each.edges_)) == (int, (2, 4), list)
    for model in (each, one.merge(each), each.merge(one)):
        assert_array_equal(model.eta_hat(X), one.eta_hat(X))


def test_bins_by_feature_in_batches_and_parts():
    X, y = noisy(300)
    rule = HistogramClassifier(np.array([6, 2]), bounds=(0, 1))
    expected = clone(rule).fit(X, y).eta_hat(X)
    left, right = clone(rule).fit(X[:99], y[:99]), clone(rule).fit(X[99:], y[99:])
    assert_array_equal(left.merge(right).eta_hat(X), expected)
    resumed = pickle.loads(pickle.dumps(left)).partial_fit(X[99:], y[99:])
    assert_array_equal(resumed.eta_hat(X), expected)
    with pytest.raises(ValueError, match="differ in n_bins"):
        left.merge(rule.set_params(n_bins=[2, 6]).fit(X, y))


@pytest.mark.parametrize(
    ("n_bins", "cause"),
    [
        ([], "length 0, but X has 2 features"),
        ([3], "length 1, but X has 2 features"),
        (np.ones((2, 2), int), "for feature 0"),
        ([2, 0], "0 for feature 1"),
        ([2.0, 2], "2.0 for feature 0"),
        ([2, True], "True for feature 1"),
        (["loo", 2], "'loo' for feature 0"),
        ([2, 10**16], r"feature 1.*10\*\*15"),
        ({2, 3}, "Give an integer"),
        (b"ab", "Give an integer"),
    ],
    ids=str,
)
def test_bad_sequences(n_bins, cause):
    with pytest.raises(ValueError, match=f"n_bins is .*{cause}"):
        HistogramClassifier(n_bins).fit(*noisy(20))


@pytest.mark.parametrize("empty", ["prior", "uniform"])
def test_the_risks_are_those_of_refitting(empty):
    X, y = noisy(40)
    rule = HistogramClassifier("loo", bounds=(0, 1), empty=empty, loss=LOSS).fit(X, y)
    for n_bins, risk in rule.loo_risks_.items():
        with warnings.catch_warnings(action="ignore"):
            guesses = cross_val_predict(
                clone(rule).set_params(n_bins=n_bins), X, y, cv=LeaveOneOut()
            )
        assert (type(n_bins), type(risk)) == (int, float)
        assert risk == float(Fraction(np.array(LOSS)[y, guesses].sum()) / 40)
    fixed = clone(rule).set_params(n_bins=rule.n_bins_).fit(X, y)
    assert_array_equal(rule.eta_hat(X), fixed.eta_hat(X))


def test_whole_weights_choose_as_repeated_rows_do():
    X, y = noisy(100)
    weights = np.arange(100) % 3
    weighted = HistogramClassifier("loo").fit(X, y, weights)
    repeated = HistogramClassifier("loo").fit(X.repeat(weights, axis=0), y.repeat(weights))
    assert weighted.loo_risks_ == repeated.loo_risks_


def test_equal_real_weights_choose_as_no_weights_do():
    X, y = noisy(100)
    rule = HistogramClassifier("loo", loss=LOSS)
    assert rule.fit(X, y, np.full(100, 0.01)).loo_risks_ == rule.fit(X, y).loo_risks_


@pytest.mark.parametrize("weighted", [False, True])
def test_neither_row_order_nor_threads_nor_blocks_change_the_search(weighted, monkeypatch):
    X, y = noisy(5000)
    weights = np.random.default_rng(0).lognormal(size=5000) if weighted else np.ones(5000)
    rule = HistogramClassifier("loo", loss=LOSS).fit(X, y, weights)
    for module in ("_grid", "_bin_search"):
        monkeypatch.setattr(f"estimators.{module}.block_rows", lambda _: 300)
    other = clone(rule).set_params(n_jobs=3).fit(X[::-1], y[::-1], weights[::-1])
    assert (other.n_bins_, other.loo_risks_) == (3, rule.loo_risks_)


def test_rows_that_repeat_end_the_search_at_their_number_or_the_last_candidate():
    rule = HistogramClassifier("loo").fit([[0], [1]] * 6, [0, 1] * 6)
    assert (rule.n_bins_, list(rule.loo_risks_)) == (2, [1, 2, 3, 4, 6, 8, 11])
    assert tuple(rule.fit([[0], [1]], [0, 1], 10**9).loo_risks_) == histogram_refits.CANDIDATES


@pytest.mark.parametrize("weight", [None, 0.5])
def test_a_single_row_is_predicted_by_the_uniform_estimate(weight):
    rule = HistogramClassifier("loo", classes=[0, 1], loss=[[0, 3], [1, 0]]).fit([[5]], [1], weight)
    assert (rule.n_bins_, rule.loo_risks_) == (1, {1: 1.0})


def test_the_risks_last_only_while_they_describe_the_model():
    X, y = noisy(200)
    rule = HistogramClassifier("loo", bounds=(0, 1)).partial_fit(X, y)
    risks, n_bins = clone(rule).fit(X, y).loo_risks_, rule.n_bins_
    with pytest.warns(UserWarning, match="rows chose the bins"):
        assert not hasattr(rule.merge(rule), "loo_risks_")
    with pytest.raises(ValueError, match="NaN"):
        rule.fit([[np.nan, 0]], [0])
    assert rule.loo_risks_ == risks
    with pytest.warns(UserWarning, match="first batch fixed the grid"):
        rule.partial_fit(X, 2 - y)
    assert (rule.n_bins_, hasattr(rule, "loo_risks_")) == (n_bins, False)
    assert not hasattr(rule.fit(X, y).set_params(n_bins=2).fit(X, y), "loo_risks_")


@pytest.mark.parametrize("n_bins", ["auto", "loo"])
def test_the_digits_are_warned_of_once(n_bins):
    with pytest.warns(UserWarning, match=r"alone .* of 1797.* = 64. Use fewer feat") as met:
        HistogramClassifier(n_bins).fit(*load_digits(return_X_y=True))
    assert [each.filename for each in met] == [__file__]


def fit_with_lone_rows(n_alone, n_paired, weight=None):
    x = np.hstack([np.arange(n_alone), 99 - np.arange(n_paired) // 2])
    HistogramClassifier(100, bounds=(0, 100)).fit(x[:, None], x % 2, weight)


@pytest.mark.parametrize("weight", [None, 1, 0.5, 1e-300, 1e300])
def test_the_warning_needs_over_half_of_at_least_30_rows(weight):
    fit_with_lone_rows(29, 0, weight)
    fit_with_lone_rows(20, 20, weight)
    for n_alone, n_paired in (30, 0), (21, 20):
        with pytest.warns(UserWarning, match=rf"\({n_alone} of {n_alone + n_paired}\).*fewer bins"):
            fit_with_lone_rows(n_alone, n_paired, weight)


def test_repeated_rows_are_not_alone_and_weightless_ones_are_no_company():
    fit_with_lone_rows(50, 0, 2)
    with pytest.warns(UserWarning, match="40 of 40"):
        fit_with_lone_rows(0, 80, np.arange(80) % 2)


def test_batches_merges_and_the_candidates_of_a_search_are_not_warned_of():
    part = HistogramClassifier(1000, bounds=(0, 1)).partial_fit(*noisy(100))
    part.partial_fit(*noisy(50)).merge(part)
    for n_bins in ("auto", "loo"):
        HistogramClassifier(n_bins).fit(*load_iris(return_X_y=True))


def test_a_series_of_bins_is_matched_to_the_columns():
    X = pd.DataFrame({"a": [0, 1], "b": [0, 1]})
    rule = HistogramClassifier(pd.Series({"b": 1, "a": 4})).fit(X, [0, 1])
    assert rule.n_bins_.tolist() == [4, 1]
