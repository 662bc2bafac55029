import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from estimators import LeastSquaresClassifier, _factoring, _linear_fit
from estimators._kernels.shuffling import hash_sample, sort_hashes
from proofs_checks._claims.references import bayes_rule, naive

N = 24


def whole(rng, d):
    return rng.integers(-20, 20, (N, d)) * 1.0


def with_column(make):
    return lambda rng: np.column_stack([X := whole(rng, 3), make(X)])


DESIGNS = {
    "plain": lambda rng: rng.normal(size=(N, 3)),
    "seven columns": lambda rng: whole(rng, 7),
    "eight columns": lambda rng: whole(rng, 8),
    "seventeen columns": lambda rng: whole(rng, 17),
    "more features than rows": lambda rng: whole(rng, 40),
    "repeated rows, many features": lambda rng: whole(rng, 40)[np.arange(N) % 9],
    "copied column": with_column(lambda X: X[:, 0]),
    "sum of columns": with_column(lambda X: X @ [1, 2, -3] + 1e9),
    "constant column": with_column(lambda X: np.full(N, 0.1)),
    "zero column": with_column(lambda X: np.zeros(N)),
    "one-hot": lambda rng: np.eye(4)[np.arange(N) % 4],
    "all constant": lambda rng: np.full((N, 2), 1e300),
    "timestamps": lambda rng: whole(rng, 3) + np.array([1.7e9, 1e15, 0]),
    "unequal units": lambda rng: rng.normal(size=(N, 4)) * [1e-300, 1e-8, 1e8, 1e300],
    "float limits": lambda rng: whole(rng, 2) * [2.0**1019, 5e-324],
    "outlier": with_column(lambda X: np.append(np.arange(N - 1), 1e6)),
}


@pytest.fixture
def by_kernels(monkeypatch):
    """A fit that gets past this was factored by the kernels."""
    monkeypatch.setattr(_linear_fit, "_NORMAL_EQUATIONS_ROWS", np.inf)
    monkeypatch.delattr(_factoring, "_by_numpy")


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("design", DESIGNS)
def test_fitted_values_are_the_projection(design, weighted, request):
    rng = np.random.default_rng(0)
    X, y = DESIGNS[design](rng), rng.integers(3, size=N)
    weights = rng.integers(1, 40, N) / 8 if weighted else None
    expected = np.array(naive.least_squares(X, naive.votes(y, 3, weights), X), float)
    for copies in (1, 200, 101):  # Copies leave the fit as it is, and open the other paths.
        if copies == 101:
            request.getfixturevalue("by_kernels")
        rows = np.tile(np.arange(N), copies)
        rule = LeastSquaresClassifier().fit(X[rows], y[rows], weights[rows] if weighted else None)
        assert_allclose(rule.eta_hat(X), expected, rtol=0, atol=1e-10)


@pytest.mark.parametrize("gap", [2.0**-8, 2.0**-16, 2.0**-28])
@pytest.mark.parametrize("copies", [1, 200])
def test_a_small_difference_between_columns_is_not_lost(gap, copies):
    rng = np.random.default_rng(0)
    x, y = np.tile(whole(rng, 1)[:, 0], copies), np.tile(rng.integers(2, size=N), copies)
    X = np.column_stack([x, x + gap * y])
    assert_allclose(LeastSquaresClassifier().fit(X, y).eta_hat(X)[:, 1], y, atol=1e-13 / gap)


@pytest.mark.parametrize("n", [50, 5000])
def test_a_column_repeated_in_other_units_adds_nothing(n):
    rng = np.random.default_rng(0)
    celsius, y = rng.normal(20, 5, (n, 1)), rng.integers(2, size=n)
    both = np.hstack([celsius, celsius * 1.8 + 32, celsius + 273.15])
    expected = LeastSquaresClassifier().fit(celsius, y).eta_hat(celsius)
    assert_allclose(LeastSquaresClassifier().fit(both, y).eta_hat(both), expected, atol=1e-12)


@pytest.mark.parametrize("n", [1023, 3000, 30_000])
@pytest.mark.parametrize("factored", [False, True])
def test_rounding_never_makes_one_hot_columns_independent(n, factored, monkeypatch):
    if factored:
        monkeypatch.setattr(_linear_fit, "_NORMAL_EQUATIONS_ROWS", np.inf)
    rng = np.random.default_rng(n)
    for size in [2, 3, 4, 5] * 8:
        groups, y = rng.choice(size, n, p=rng.dirichlet([3] * size)), rng.integers(2, size=n)
        rule = LeastSquaresClassifier().fit(np.eye(size)[groups], y)
        means = np.bincount(groups, y) / np.bincount(groups)
        assert_allclose(rule.eta_hat(np.eye(size))[:, 1], means, rtol=0, atol=1e-12)
        assert np.abs(rule.coef_).max() < 1


def test_large_one_hot_data_is_not_factored_and_gets_the_same_coefficients(monkeypatch):
    rng = np.random.default_rng(0)
    X = np.hstack([np.eye(3)[rng.integers(3, size=40_000)], rng.random((40_000, 2)) * [1, 50]])
    y = rng.integers(3, size=len(X))
    with monkeypatch.context() as patch:
        patch.setattr(_linear_fit, "_NORMAL_EQUATIONS_ROWS", np.inf)
        expected = LeastSquaresClassifier().fit(X, y).coef_
    monkeypatch.delattr(_linear_fit, "_by_factoring")
    assert_allclose(LeastSquaresClassifier().fit(X, y).coef_, expected, rtol=0, atol=1e-13)


def test_a_large_well_conditioned_sample_is_never_factored(monkeypatch):
    monkeypatch.delattr(_linear_fit, "_by_factoring")
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(70_001, 9)), rng.integers(4, size=70_001)
    rule = LeastSquaresClassifier().fit(X, y)
    solution = np.linalg.lstsq(np.column_stack([X, np.ones(len(X))]), np.eye(4)[y])[0]
    assert_allclose(rule.coef_, solution[:-1].T, rtol=0, atol=1e-13)
    assert_allclose(rule.intercept_, solution[-1], rtol=0, atol=1e-13)


def nearly_dependent(kind, gap, n):
    """X, y and the weights."""
    rng = np.random.default_rng(0)
    X = rng.standard_cauchy((n, 4)) if kind == "heavy tails" else rng.normal(size=(n, 4))
    X /= X.std(axis=0)
    X[:, 2:] = X[:, :2] + gap * X[:, 2:]
    if kind == "offsets":
        X += [30, 0, -20, 3]
    if kind == "one-hot":
        X = np.hstack([X, np.eye(3)[rng.integers(3, size=n)]])
    return X, rng.integers(3, size=n), rng.integers(1, 999, n) / 8 if kind == "weights" else None


KINDS = ["plain", "weights", "offsets", "one-hot", "heavy tails"]


@pytest.mark.parametrize("gap", [1e-3, 1e-7, 1e-11])
@pytest.mark.parametrize("kind", KINDS)
def test_nearly_dependent_columns_lose_only_the_digits_that_they_share(kind, gap, monkeypatch):
    monkeypatch.delattr(_factoring, "_by_numpy")
    X, y, weights = nearly_dependent(kind, gap, 1100)
    expected = np.array(naive.least_squares(X, naive.votes(y, 3, weights), X[:20]), float)
    rule = LeastSquaresClassifier().fit(X, y, weights)
    assert_allclose(rule.eta_hat(X[:20]), expected, rtol=0, atol=1e-15 / gap)


@pytest.mark.parametrize(("n", "unused"), [(1023, "_by_kernels"), (5001, "_by_numpy")])
@pytest.mark.parametrize("kind", KINDS)
def test_factoring_gives_the_same_bits_in_any_order(kind, n, unused, monkeypatch):
    monkeypatch.delattr(_factoring, unused)
    X, y, weights = nearly_dependent(kind, 1e-7, n)
    X[::2] = X[0]  # These rows differ only in class and weight, and in the sign of a zero.
    X[::2, 0] = 0
    rule = LeastSquaresClassifier().fit(X, y, weights)
    X[::4, 0] = -0.0
    rows = np.random.default_rng(0).permutation(n)
    other = LeastSquaresClassifier().fit(
        X[rows], y[rows], None if weights is None else weights[rows]
    )
    assert_array_equal(other.coef_, rule.coef_)
    assert_array_equal(other.intercept_, rule.intercept_)


@pytest.mark.parametrize("kind", KINDS)
def test_both_factorings_take_the_same_solution_of_least_norm(kind, monkeypatch):
    X, y, weights = nearly_dependent(kind, 1e-4, 3000)
    X = np.column_stack([X, X[:, 0] * 1.8 + 32, np.full(len(X), 0.1)])
    coefficients = LeastSquaresClassifier().fit(X, y, weights).coef_
    monkeypatch.setattr(_factoring, "_KERNEL_ROWS", np.inf)
    monkeypatch.delattr(_factoring, "_by_kernels")
    assert_allclose(LeastSquaresClassifier().fit(X, y, weights).coef_, coefficients, atol=1e-6)


@pytest.mark.usefixtures("by_kernels")
@pytest.mark.parametrize("light", [1e-30, 1e-300])
def test_a_column_that_varies_only_in_the_lightest_rows_is_fitted(light):
    x = np.arange(2000) % 2
    rule = LeastSquaresClassifier().fit(x[:, None], x, np.where(x, light, 1))
    assert_allclose(rule.eta_hat([[0], [1]]), np.eye(2), rtol=0, atol=1e-14)


def test_a_difference_between_columns_in_the_last_block_alone_is_not_lost():
    X = np.repeat(np.arange(140_000.0)[:, None] % 7, 2, axis=1)
    X[-1, 1] += 2.0**-10
    y = np.arange(len(X)) == len(X) - 1
    assert_allclose(LeastSquaresClassifier().fit(X, y).eta_hat(X[-2:]), np.eye(2), atol=1e-9)


def test_rows_of_round_numbers_have_distinct_hashes():
    table = np.indices([3] * 11).reshape(11, -1).T - 1
    X, codes, roots = np.array(table[:, 2:], float, order="C"), table[:, 0] + 1, 2.0 ** table[:, 1]
    hashes = np.empty(len(X), np.uint64)
    hash_sample(X, codes, roots, hashes)
    assert len(np.unique(hashes)) == len(X)


@pytest.mark.parametrize("n_values", [300, 5000])
def test_hashes_are_sorted_by_all_their_bits(n_values):
    rng = np.random.default_rng(0)
    hashes = rng.choice(rng.integers(2**64, size=n_values, dtype=np.uint64), 3000)
    hashes[:40] ^= rng.integers(2**32, size=40, dtype=np.uint64)
    order = np.empty(len(hashes), np.uint64)
    assert sort_hashes(hashes, np.zeros(1500, np.uint64), order)
    assert_array_equal(hashes[order], np.sort(hashes))


def test_hashes_that_crowd_a_bucket_are_sorted_by_numpy(monkeypatch):
    crowded = np.random.default_rng(0).permutation(2000).astype(np.uint64)
    assert not sort_hashes(crowded, np.zeros(1000, np.uint64), np.empty_like(crowded))
    X, y, _ = nearly_dependent("plain", 1e-7, 2000)
    expected = LeastSquaresClassifier().fit(X, y).coef_
    monkeypatch.setattr(_factoring, "sort_hashes", lambda *_: False)
    assert_array_equal(LeastSquaresClassifier().fit(X, y).coef_, expected)


@pytest.mark.parametrize("design", DESIGNS)
def test_a_small_sample_needs_no_kernel_and_gets_the_kernels_bits(design, monkeypatch):
    rng = np.random.default_rng(0)
    X, y = DESIGNS[design](rng), rng.integers(3, size=N)
    with monkeypatch.context() as patch:
        patch.delattr(_factoring, "_by_kernels")
        patch.delattr(_linear_fit, "add_moments")
        patch.delattr(_linear_fit, "linear_values")
        rule = LeastSquaresClassifier().fit(X, y)
        uncompiled = rule.eta_hat(X)
    monkeypatch.setattr(_linear_fit, "_UNCOMPILED_PRODUCTS", 0)
    assert rule.eta_hat(X).tobytes() == uncompiled.tobytes()


@pytest.mark.parametrize(("n", "d"), [(5, 9), (3000, 3)])
def test_units_and_offsets_do_not_choose_among_equal_fits(n, d):
    rng = np.random.default_rng(0)
    X, queries, y = rng.random((n, d)), rng.random((4, d)), np.arange(n) % 2
    X[:, 0] = X[:, 1] + X[:, 2]
    scale, offset = np.geomspace(1e-3, 1e5, d), np.arange(d)
    plain = LeastSquaresClassifier().fit(X, y).eta_hat(queries)
    moved = LeastSquaresClassifier().fit(X * scale + offset, y).eta_hat(queries * scale + offset)
    assert_allclose(moved, plain, atol=1e-9)


@pytest.mark.parametrize("scale", [1e-320, 1, 1e307])
def test_only_the_ratios_of_weights_matter(scale):
    X, y = [[0], [1], [2], [1e300]], [0, 1, 0, 1]
    rule = LeastSquaresClassifier().fit(X, y, np.array([1, 2, 1, 0]) * scale)
    assert_allclose(rule.eta_hat(X[:3]), 0.5)


def test_the_decision_is_that_of_the_raw_estimate():
    rng = np.random.default_rng(0)
    X, loss = rng.normal(size=(60, 2)), [[0, 5, 1], [1, 0, 1], [0.5, 2, 0]]
    rule = LeastSquaresClassifier(loss=loss).fit(X, np.digitize(X[:, 0], [-0.5, 0.5]))
    eta = rule.eta_hat(3 * X)
    assert eta.min() < 0
    assert not hasattr(rule, "predict_proba")
    assert_array_equal(rule.predict(3 * X), [bayes_rule.decide(row, loss) for row in eta])


@pytest.mark.parametrize("loss", [None, np.array([[0, 5, 1], [1, 0, 1], [0.5, 2, 0]])])
def test_the_predicted_class_scores_highest(loss, sample):
    X, y = sample
    rule = LeastSquaresClassifier(loss=loss).fit(X, y)
    assert_array_equal(rule.decision_function(X).argmax(axis=1), rule.predict(X))
    rule.set_params(loss=None if loss is None else loss[:2, :2]).fit(X, y > 0)
    assert_array_equal(rule.decision_function(X) > 0, rule.predict(X))


def test_an_estimate_that_overflows_is_refused():
    rule = LeastSquaresClassifier().fit([[0], [1e-300]], [0, 1])
    with pytest.raises(ValueError, match="row 1 of X overflows"):
        rule.predict([[0], [1e300]])
