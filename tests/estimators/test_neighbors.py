import tracemalloc

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal

from estimators import KNNClassifier, _small
from proofs_checks._claims.references import bayes_rule, naive
from tests.estimators.neighbor_samples import METRICS, SHAPES, problem

pytestmark = pytest.mark.usefixtures("compiled")

LOSS = [[0, 0.3, 0.2], [0.1, 0, 0.7], [0.2, 0.1, 0]]


def check(X, y, queries, k, *, n_jobs=None, checked=40, metric="euclidean"):
    rule = KNNClassifier(k, metric=metric, n_jobs=n_jobs, classes=[0, 1, 2], loss=LOSS).fit(X, y)
    some = slice(None, None, max(len(queries) // checked, 1))
    eta = naive.neighbors(X, naive.votes(y, 3), queries[some], k, metric)
    assert_array_equal(rule.predict_proba(queries)[some], np.array(eta, float))
    assert rule.predict(queries)[some].tolist() == [bayes_rule.decide(row, LOSS) for row in eta]
    lengths = np.array([naive.distances(X.T, query, metric) for query in queries[some]])
    order = np.argsort(lengths, kind="stable")[:, :k]
    lengths = np.take_along_axis(lengths, order, axis=1)
    distances, indices = rule.kneighbors(queries)
    assert_array_equal(indices[some], order)
    assert_array_equal(distances[some], np.sqrt(lengths) if metric == "euclidean" else lengths)


@pytest.mark.usefixtures("either_path")
@settings(
    max_examples=150,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
@given(st.data(), st.integers(1, 80), st.integers(1, 3), st.sampled_from(METRICS))
def test_small_samples(data, n, d, metric):
    values = st.integers(-3, 3).map(float) | st.floats(-1e100, 1e100).map(lambda x: x + 1)
    rows = data.draw(arrays(float, (n + 3, d), elements=values))
    y = data.draw(arrays(int, n, elements=st.integers(0, 2)))
    check(rows[:n], y, rows[-4:], data.draw(st.integers(1, n)), metric=metric)


@pytest.mark.parametrize("d", [1, 2, 7])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_tree(shape, d, calls):
    X, y, queries = problem(shape, 1500, 600, d)
    for k in (1, 6, 90, 1500):
        check(X, y, queries, k, n_jobs=2)
    assert calls == {"search_tree"}


@pytest.mark.parametrize("metric", METRICS[1:])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_other_metrics(shape, metric, calls):
    for d, n_queries, k in [(1, 300, 90), (2, 4200, 5), (3, 300, 1), (12, 50, 31), (25, 50, 31)]:
        check(*problem(shape, 1500, n_queries, d), k, metric=metric)
    assert "search_packets" in calls
    assert "screen" in calls or shape == "every scale"


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("shape", SHAPES)
def test_the_scan(shape, metric, calls, monkeypatch):
    monkeypatch.setattr(_small, "allowance", np.inf)
    for k in (1, 31, 400):
        check(*problem(shape, 400, 200, 9), k, metric=metric)
    assert not calls


def test_a_process_scans_only_until_its_allowance_is_spent(calls, monkeypatch):
    X, y, queries = problem("uniform", 400, 200, 2)
    monkeypatch.setattr(_small, "allowance", 10**6)
    rule = KNNClassifier().fit(X, y)
    scanned = rule.eta_hat(queries)
    assert not calls
    assert_array_equal(rule.eta_hat(queries), scanned)
    assert calls == {"search_tree"}


@pytest.mark.parametrize("d", [1, 2, 4])
@pytest.mark.parametrize("shape", SHAPES)
def test_packets(shape, d, calls):
    X, y, queries = problem(shape, 2000, 4200, d)
    for k in (1, 5, 16):
        check(X, y, queries, k)
    assert "search_packets" in calls
    # Every row, against the lone search that the test above holds to the definition.
    rule = KNNClassifier().fit(X, y)
    alone = [rule.eta_hat_path(part, [2, 9]) for part in np.split(queries, 2)]
    assert_array_equal(rule.eta_hat_path(queries, [2, 9]), np.hstack(alone))


@pytest.mark.parametrize("d", [8, 65, 257])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_screen(shape, d, calls):
    X, y, queries = problem(shape, 601, 103, d)
    for k in (1, 31, 601):
        check(X, y, queries, k, n_jobs=2, checked=25)
    assert "screen" in calls or shape == "every scale"  # Whose range is beyond float32's.


@pytest.mark.parametrize("d", [8, 16])
@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape != "every scale"])
def test_the_screen_in_cells(shape, d, calls):
    X, y, queries = problem(shape, 9000, 103, d)
    for k in (1, 31, 700):
        check(X, y, queries, k, n_jobs=2, checked=25)
    is_varied = len(np.unique(np.column_stack([X, y]), axis=0)) >= 8192
    assert "screen_cells" in calls or not is_varied


def test_the_screen_hands_over_what_float32_cannot_tell_apart(calls):
    X, y, queries = problem("far clusters", 9000, 20, 20)
    check(X, y, queries, 5)
    assert calls == {"screen", "search_tree"}


@pytest.mark.parametrize("distance", [1e4, 1e8, 1e17, 1e30, 1e150])
@pytest.mark.parametrize(("d", "n_queries"), [(2, 9), (2, 4200), (12, 9), (20, 9), (256, 9)])
def test_queries_far_from_the_data(d, n_queries, distance):
    X, y, queries = problem("uniform", 9000 if d == 12 else 3000, n_queries, d)
    queries[::2, 0] += distance
    check(X, y, queries, 7, checked=9)


@pytest.mark.parametrize(("d", "n_queries"), [(2, 9), (2, 4200), (12, 9)])
@pytest.mark.usefixtures("either_path")
def test_overflow_is_refused_only_where_it_reaches_a_neighbour(d, n_queries):
    X, y, queries = problem("uniform", 300, n_queries, d)
    X[:2] = [[1.7e308], [-1.7e308]]
    check(X, y, queries, 5, checked=9)
    queries[4] = 1e200
    with pytest.raises(ValueError, match=r"row 4 .* overflows"):
        KNNClassifier(5).fit(X, y).predict(queries)
    with pytest.raises(ValueError, match=r"row 0 .* overflows"):
        KNNClassifier(299).fit(X, y).predict(queries[:1])
    with pytest.raises(ValueError, match=r"row 4 .* overflows"):
        KNNClassifier(5).fit(X, y).kneighbors(queries)
    for weights in ("uniform", "distance"):
        with pytest.raises(ValueError, match=r"a row of X .* overflows"):
            KNNClassifier("loo", weights=weights).fit(X, y)
    weighted = KNNClassifier(297, weights="distance").fit(X, y)
    assert np.isfinite(weighted.eta_hat(queries[:4])).all()
    with pytest.raises(ValueError, match=r"row 4 .* overflows"):
        weighted.predict(queries[:9])


def test_underflow_is_warned_of():
    with pytest.warns(RuntimeWarning, match="underflow"):
        KNNClassifier(1).fit([[0], [1e-200]], [0, 1])


@pytest.mark.parametrize("d", [2, 20])
@pytest.mark.parametrize("shape", ["uniform", "lattice", "piles"])
def test_the_path_is_each_k_in_the_order_asked(shape, d):
    X, y, queries = problem(shape, 400, 300, d)
    ks = [30, 1, 400, 2, 30, 31]
    path = KNNClassifier(3).fit(X, y).eta_hat_path(queries, np.array(ks))
    for k, eta in zip(ks, path, strict=True):
        exact = naive.neighbors(X, naive.votes(y, 3), queries[::10], k)
        assert_array_equal(eta[::10], np.array(exact, float))


@pytest.mark.parametrize("ks", [[], 3, [0], [1.5], [True], [4]])
def test_the_path_refuses_bad_k(ks):
    with pytest.raises(ValueError, match="n_neighbors is"):
        KNNClassifier(1).fit([[0], [1], [2]], [0, 1, 1]).eta_hat_path([[0]], ks)


@pytest.mark.parametrize(("n", "k"), [(1, 1), (2, 2), (9, 3), (10, 4)])
def test_automatic_k(n, k):
    assert KNNClassifier().fit(np.zeros((n, 1)), np.zeros(n)).n_neighbors_ == k


@pytest.mark.parametrize(("d", "weights"), [(2, "uniform"), (12, "uniform"), (2, "distance")])
def test_memory_is_not_queries_times_k(d, weights):
    X, y, queries = problem("uniform", 3000, 3000, d)
    rule = KNNClassifier(2000, weights=weights).fit(X, y)
    rule.predict(queries[:1])
    peaks = []
    for n_queries in (1000, 3000):
        tracemalloc.start()
        rule.predict(queries[:n_queries])
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert (peaks[1] - peaks[0]) / 2000 < 200  # Bytes for each further query, of 2,000 neighbours.
