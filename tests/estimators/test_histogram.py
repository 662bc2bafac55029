import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from estimators import HistogramClassifier
from proofs_checks._claims.references import bayes_rule, naive

pytestmark = pytest.mark.usefixtures("either_path")

LARGEST = float(np.finfo(float).max)
LOSS = [[0, 0.3, 0.2], [0.1, 0, 0.7], [0.2, 0.1, 0]]
BOXES = [
    (0, 1),
    (0.1, 0.9),
    (-7, 0.3),
    (1.7e9, 1.7e9 + 1),
    (Fraction(1, 3), Fraction(22, 7)),
    (1, 1 + 2**-50),
    (0, 1e-320),
    (-1e-308, 1e-308),
    (-1.7e308, 1.7e308),
    (-LARGEST, LARGEST),
]


def points(rng, shape, n_bins, low, high, on_edges):
    """Values in a few bins, and beyond the bounds. Some are on an edge or one float from it."""
    pool = [-LARGEST, LARGEST]
    for i in [0, n_bins, *rng.integers(n_bins + 1, size=3).tolist()]:
        pool.append(naive.Bins(low, high, 4 * n_bins).edge(max(4 * i - 1, 1)))
        if on_edges:
            edge = naive.Bins(low, high, n_bins).edge(i)
            pool += [edge, np.nextafter(edge, -LARGEST), np.nextafter(edge, LARGEST)]
    return rng.choice(pool, shape)


def check(X, y, queries, n_bins, box, *, weights=None, empty="prior", ties="last"):
    rule = HistogramClassifier(
        n_bins, bounds=box, empty=empty, classes=[0, 1, 2], loss=LOSS, ties=ties
    ).fit(X, y, weights)
    grid = [naive.Bins(*box, n_bins)] * X.shape[1]
    eta = naive.histogram(X, naive.votes(y, 3, weights), queries, grid, empty)
    assert_array_equal(rule.predict_proba(queries), np.array(eta, float))
    assert rule.predict(queries).tolist() == [bayes_rule.decide(row, LOSS, ties) for row in eta]
    assert_array_equal(rule.eta_hat(queries[-1:]), np.array(eta[-1:], float))


# A table of cells, then hashed cells, then edges that are not tabulated.
@pytest.mark.parametrize("n_bins", [1, 2, 10, 49, 5000, 20_000, 10**15])
@pytest.mark.parametrize("box", BOXES, ids=str)
def test_cells_follow_the_definition(n_bins, box):
    rng = np.random.default_rng(n_bins)
    for d, on_edges in [(1, True), (2, False), (3, n_bins < 100)]:
        X = points(rng, (30, d), n_bins, *box, on_edges)
        check(X[:20], rng.integers(3, size=20), X[10:], n_bins, box)


@pytest.mark.parametrize("n_bins", [3, 10, 49, 100])
@pytest.mark.parametrize("box", BOXES[:5], ids=str)
def test_a_lone_value_beside_each_edge(n_bins, box):
    """Alone, a value has no doubtful neighbour to send its chunk to the careful path."""
    centres = [[naive.Bins(*box, 2 * n_bins).edge(2 * i + 1)] for i in range(n_bins)]
    rule = HistogramClassifier(n_bins, bounds=box).fit(centres, range(n_bins))
    for i in range(1, n_bins):
        edge = naive.Bins(*box, n_bins).edge(i)
        assert rule.edges_[0, i] == edge
        assert rule.predict(np.array([[edge]])) == i
        assert rule.predict(np.array([[np.nextafter(edge, -np.inf)]])) == i - 1


@pytest.mark.parametrize(
    ("n_bins", "d"), [(1, 70), (2, 63), (2, 64), (3, 40), (2, 300), (10**6, 7)]
)
def test_cells_that_differ_in_one_feature_of_many(n_bins, d):
    X = np.vstack([np.eye(d)[[0, 1, d // 2, d - 2, d - 1]], np.zeros(d), np.ones(d)]) * 0.9 + 0.01
    check(X[:-1], [0, 1, 2, 0, 1, 2], X, n_bins, (0, 1), empty="uniform")


@settings(max_examples=60)
@given(
    st.lists(st.floats(0, LARGEST) | st.sampled_from([0, 0.1, 1, 2, 2**53]), max_size=12),
    st.sampled_from([2, 9999]),
    st.sampled_from(["prior", "uniform"]),
    st.sampled_from(["first", "last"]),
)
def test_weights_add_without_rounding(weights, n_bins, empty, ties):
    rng = np.random.default_rng(len(weights))
    X, y = rng.choice([0.2, 0.7], (len(weights) + 1, 2)), rng.integers(3, size=len(weights) + 1)
    queries = np.array([[0.2, 0.2], [0.2, 0.7], [0.7, 0.2], [0.7, 0.7]])
    check(X, y, queries, n_bins, (0, 1), weights=[*weights, 1.0], empty=empty, ties=ties)


def test_whole_weights_repeat_rows_and_zero_drops_them():
    rng = np.random.default_rng(0)
    X, y, weights = rng.random((200, 2)), rng.integers(3, size=200), rng.integers(5, size=200)
    X[0], weights[0] = 99, 0
    weighted = HistogramClassifier().fit(X, y, weights)
    repeated = HistogramClassifier().fit(X.repeat(weights, axis=0), y.repeat(weights))
    assert_array_equal(weighted.edges_, repeated.edges_)
    assert_array_equal(weighted.eta_hat(X), repeated.eta_hat(X))


@pytest.mark.parametrize("n_jobs", [None, 3])
@pytest.mark.parametrize(("d", "n_bins"), [(1, 1024), (2, 64), (3, 8), (2, 1024)])
def test_a_large_sample_loses_no_row(d, n_bins, n_jobs):
    rng = np.random.default_rng(d)
    X, y = rng.random((300_007, d)), rng.integers(2, size=300_007)
    X[::5000] = rng.integers(n_bins, size=X[::5000].shape) / n_bins
    cells = np.ravel_multi_index((X * n_bins).astype(int).T, [n_bins] * d)  # Exact: a power of 2.
    rule = HistogramClassifier(n_bins, bounds=(0, 1), n_jobs=n_jobs).fit(X, y)
    expected = np.bincount(cells, y)[cells] / np.bincount(cells)[cells]
    assert_array_equal(rule.eta_hat(X)[:, 1], expected)
    assert_array_equal(rule.predict(X), expected >= 0.5)


@pytest.mark.parametrize("n_jobs", [None, 3])
@pytest.mark.parametrize("kind", ["uniform", "total 1", "wide", "one huge", "whole", "float32"])
def test_the_weights_of_a_large_sample_add_exactly(kind, n_jobs, monkeypatch):
    monkeypatch.setattr("estimators._grid.block_rows", lambda _: 500)
    rng = np.random.default_rng(0)
    X, y, uniform = rng.random((5000, 2)), rng.integers(2, size=5000), rng.random(5000)
    weights = {
        "uniform": uniform,
        "total 1": uniform / uniform.sum(),
        "wide": rng.lognormal(0, 60, 5000),
        "one huge": np.where(np.arange(5000) == 4001, 1e300, uniform),
        "whole": np.floor(uniform * 2**45),
        "float32": uniform.astype(np.float32),
    }[kind]
    cells = HistogramClassifier(2, bounds=(0, 1), n_jobs=n_jobs).fit(X, y, weights)._cells
    expected = np.zeros((4, 2), object)
    np.add.at(expected, ((X >= 0.5) @ [2, 1], y), list(map(Fraction, weights.tolist())))
    assert_array_equal(cells.counts.astype(object), expected * cells.one)
    assert (cells.counts.dtype == np.int64) == (kind in ("whole", "float32"))


@pytest.mark.parametrize("value", [np.nan, np.inf, -1])
def test_a_bad_weight_or_feature_late_in_a_large_sample(value):
    X, y, weights = np.zeros((200_000, 1)), np.zeros(200_000, int), np.full(200_000, 0.1)
    rule = HistogramClassifier(2, bounds=(0, 1), n_jobs=2)
    with pytest.raises(ValueError, match="in row 199999"):
        rule.fit(X, y, np.append(weights[1:], value))
    X[-1] = np.nan
    with pytest.raises(ValueError, match="NaN in row 199999"):
        rule.fit(X, y, weights)


def test_a_notebook_can_show_a_grid_too_fine_to_list():
    rule = HistogramClassifier(10**15).fit([[0], [1]], [0, 1])
    assert "HistogramClassifier" in rule._repr_html_()
    with pytest.raises(AttributeError, match="at most"):
        _ = rule.edges_


def test_bounds_may_differ_by_feature():
    rule = HistogramClassifier(2, bounds=([0, 10], 20)).fit([[9, 14], [9, 15], [10, 15]], [0, 1, 2])
    assert rule.edges_.tolist() == [[0, 10, 20], [10, 15, 20]]
    assert rule.predict([[0, 0], [0, 20], [20, 20]]).tolist() == [0, 1, 2]


@pytest.mark.parametrize("n", [10, 5003])
def test_default_bounds_are_the_range_and_a_constant_feature_is_one_bin(n):
    X = np.column_stack([np.linspace(0.1, 0.9, n), np.full(n, 5.0)])
    rule = HistogramClassifier(4).fit(X, X[:, 0] >= 0.3)
    assert rule.edges_.tolist() == [[0.1, 0.3, 0.5, 0.7, 0.9], [5] * 5]
    queries = [[0.29, -LARGEST], [0.29, 5], [0.3, 6], [0.3, LARGEST]]
    assert rule.eta_hat(queries)[:, 1].tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("n", "d", "n_bins"),
    [(1, 1, 1), (2, 50, 2), (27, 1, 3), (28, 1, 4), (3125, 3, 5), (3126, 3, 6)],
)
def test_automatic_bins(n, d, n_bins):
    assert HistogramClassifier().fit(np.zeros((n, d)), np.zeros(n)).n_bins_ == n_bins


@pytest.mark.parametrize(("n_bins", "d"), [(100, 4), (10, 40), (10**12, 2)])
def test_memory_follows_the_occupied_cells(n_bins, d):
    X, y = np.random.default_rng(0).random((500, d)), np.arange(500) % 2
    rule = HistogramClassifier(n_bins, bounds=(0, 1))
    rule.fit(X, y).predict(X)  # Compiling allocates too.
    tracemalloc.start()
    predictions = rule.fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_array_equal(predictions, y)
    assert peak < 1_000_000
