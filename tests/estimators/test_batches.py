"""`partial_fit` and `merge` give the model of one `fit`."""

import functools
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from estimators import HistogramClassifier, KNNClassifier

X, Y = np.array([[0.1], [0.4], [0.9]]), np.array([0, 1, 1])


def two_bins(**parameters):
    return HistogramClassifier(**{"n_bins": 2, "bounds": (0, 1), **parameters})


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("n_bins", "d"), [(4, 2), (70, 2), (1, 70), (2, 70), (10**6, 1)])
def test_batches_and_parts_give_the_same_model(n_bins, d, weighted):
    rng = np.random.default_rng(d)
    rows = rng.random((40, d))[rng.integers(30, size=20_000)]
    labels = np.sort(rng.choice(["a", "bb", "c"], len(rows)))[::-1]  # Early batches lack classes.
    weights = 10.0 ** rng.uniform(-30, 30, len(rows)) if weighted else np.ones(len(rows))
    weights[:50] = 1
    rule = two_bins(n_bins=n_bins)
    whole = clone(rule).fit(rows, labels, weights if weighted else None)

    streamed, parts = clone(rule), []
    for part in np.split(np.arange(len(rows)), [1, 50, 700]):
        some = None if (weights[part] == 1).all() else weights[part]
        streamed.partial_fit(rows[part], labels[part], sample_weight=some)
        parts.append(pickle.loads(pickle.dumps(clone(rule).fit(rows[part], labels[part], some))))
    merged = functools.reduce(HistogramClassifier.merge, parts[::-1])

    queries = np.vstack([rows[:200], rng.random((20, d))])
    for model in (streamed, merged):
        assert_array_equal(model.eta_hat(queries), whole.eta_hat(queries))
        assert_array_equal(model.predict(queries), whole.predict(queries))


def test_merging_changes_neither_part():
    left, right = two_bins().fit(X, Y), two_bins().fit(X, Y + 1)
    before = pickle.dumps((left, right))
    assert left.merge(right).classes_.tolist() == [0, 1, 2]
    assert pickle.dumps((left, right)) == before


def test_counts_beyond_int64_stay_exact():
    rule = two_bins().fit([[0], [0]], [0, 1])
    for _ in range(70):
        rule = rule.merge(rule)
    assert rule.predict([[0]]) == 1
    assert rule.partial_fit([[0]], [0]).predict([[0]]) == 0


@pytest.mark.parametrize(
    ("batch", "cause"),
    [
        ({"X": [[0.1], [np.nan]], "y": [0, 1]}, "NaN"),
        ({"X": [[0.1, 0.2]], "y": [0]}, "2 features"),
        ({"X": [[0.1]], "y": [7]}, "unlisted"),
        ({"X": [[0.1]], "y": [0], "classes": [0, 1, 2]}, "same labels"),
        ({"X": [[0.1]], "y": [0], "sample_weight": [-1]}, "negative"),
    ],
)
def test_a_refused_batch_changes_nothing(batch, cause):
    rule = two_bins().partial_fit(X, Y, classes=[0, 1])
    before = pickle.dumps(rule)
    with pytest.raises(ValueError, match=cause):
        rule.partial_fit(**batch)
    assert pickle.dumps(rule) == before


def test_a_new_label_that_the_loss_lacks_changes_nothing():
    rule = two_bins(loss=[[0, 1], [2, 0]]).partial_fit(X, Y)
    before = pickle.dumps(rule)
    with pytest.raises(ValueError, match="loss has shape"):
        rule.partial_fit([[0.1]], [2])
    assert pickle.dumps(rule) == before


def test_a_refused_first_batch_leaves_the_model_unfitted():
    rule = two_bins()
    with pytest.raises(ValueError, match="infinity"):
        rule.partial_fit([[np.inf]], [0])
    assert vars(rule) == vars(two_bins())


def test_a_weightless_batch_adds_nothing():
    rule = two_bins().fit(X, Y).partial_fit(X, 1 - Y, sample_weight=[0, 0, 0])
    assert rule.eta_hat(X)[:, 1].tolist() == [0.5, 0.5, 1]


def test_fit_forgets_the_batches():
    assert two_bins().partial_fit(X, Y + 5).fit(X, Y).classes_.tolist() == [0, 1]


def test_a_grid_chosen_by_a_part_is_warned_of():
    with pytest.warns(UserWarning, match="first batch fixed the grid"):
        HistogramClassifier().partial_fit(X, Y).partial_fit(X, Y)
    part = two_bins(n_bins="auto").fit(X, Y)
    with pytest.warns(UserWarning, match="Set n_bins"):
        part.merge(part)


@pytest.mark.parametrize(
    "change",
    [
        {"n_bins": 3},
        {"bounds": (0, 2)},
        {"empty": "uniform"},
        {"ties": "first"},
        {"loss": None},
        {"loss": [[0, 1], [3, 0]]},
    ],
    ids=str,
)
def test_unlike_models_do_not_merge(change):
    rule = two_bins(loss=[[0, 1], [2, 0]])
    with pytest.raises(ValueError, match=f"differ in {next(iter(change))}"):
        clone(rule).fit(X, Y).merge(rule.set_params(**change).fit(X, Y))


def test_merge_needs_a_fitted_histogram_of_the_same_features():
    rule = two_bins().fit(pd.DataFrame(X, columns=["a"]), Y)
    with pytest.raises(ValueError, match="feature names"):
        rule.merge(two_bins().fit(pd.DataFrame(X, columns=["b"]), Y))
    with pytest.raises(NotFittedError):
        rule.merge(two_bins())
    with pytest.raises(TypeError, match="KNNClassifier"):
        rule.merge(KNNClassifier().fit(X, Y))
