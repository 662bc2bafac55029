import mpmath
import numpy as np
import pandas as pd
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from theory import GaussianClasses, NoClosedFormError

TILTED = [[[2, 1.2], [1.2, 1]], [[1, -0.5], [-0.5, 3]]]


def on_grid(means, covariances, priors, loss, reach, size):
    """The Bayes risk by the midpoint rule."""
    axis = (2 * (np.arange(size) + 0.5) / size - 1) * reach
    X = np.stack(np.meshgrid(*[axis] * len(means[0])), axis=-1).reshape(-1, len(means[0]))
    joint = [
        float(prior) * stats.multivariate_normal(mean, covariance).pdf(X)
        for mean, covariance, prior in zip(means, covariances, priors, strict=True)
    ]
    return (np.transpose(joint) @ loss).min(axis=1).sum() * (2 * reach / size) ** len(means[0])


@st.composite
def problems(draw, n_features, max_classes=3):
    K, d = draw(st.integers(2, max_classes)), n_features

    def table(*shape, low=-2, high=2):
        size = int(np.prod(shape))
        return np.reshape(
            draw(st.lists(st.integers(low, high), min_size=size, max_size=size)), shape
        )

    roots = table(1 if draw(st.booleans()) else K, d, d) / 2
    covariances = np.broadcast_to(roots @ roots.transpose(0, 2, 1) + np.eye(d) / 2, (K, d, d))
    weights = table(K, low=0, high=4) + np.eye(K, dtype=int)[draw(st.integers(0, K - 1))]
    priors = [sp.Rational(weight, weights.sum()) for weight in weights]
    loss = 1 - np.eye(K) + (table(K, K, high=3) / 2 if draw(st.booleans()) else 0)
    return table(K, d), covariances, priors, loss


def assert_sampler_agrees(distribution, loss, estimate, seed):
    X, y = distribution.sample(20_000, rng=seed)
    losses = loss[y, (distribution.eta(X) @ loss).argmin(axis=1)]
    slack = 5.5 * stats.sem(losses) + 10 * np.ptp(loss) / len(y) + estimate.error + 1e-12
    assert abs(losses.mean() - estimate.value) <= slack


@pytest.mark.parametrize(("d", "size", "accuracy"), [(1, 200_000, 1e-8), (2, 500, 3e-4)])
@settings(max_examples=40)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_closed_form_quadrature_and_sampler_agree(d, size, accuracy, data, seed):
    means, covariances, priors, loss = data.draw(problems(d))
    distribution = GaussianClasses(means, covariances, priors=priors)
    estimate = distribution.estimate_bayes_risk(loss=loss)
    assert estimate.error < 1e-5
    reference = on_grid(means, covariances, priors, loss, 12, size)
    assert estimate.value == pytest.approx(reference, abs=accuracy)
    assert_sampler_agrees(distribution, loss, estimate, seed)
    try:
        exact = distribution.bayes_risk(loss=loss)
    except NoClosedFormError as error:
        reason = str(error)
    else:
        reason = ""
        assert not exact.has(sp.Float)
        assert abs(float(exact) - estimate.value) <= estimate.error + 1e-15
    assert "confirm" not in reason


@settings(max_examples=30)
@given(problems(2, max_classes=2))
def test_the_two_quadratures_agree_within_their_errors(problem):
    """A third class of prior 0 that is never worth predicting changes only the method."""
    means, covariances, priors, loss = problem
    first = GaussianClasses(means, covariances, priors=priors).estimate_bayes_risk(loss=loss)
    padded = GaussianClasses([*means, [0, 0]], [*covariances, np.eye(2)], priors=[*priors, 0])
    second = padded.estimate_bayes_risk(loss=np.pad(loss, (0, 1), constant_values=3))
    assert abs(first.value - second.value) <= first.error + second.error


@settings(max_examples=15)
@given(problems(4, max_classes=2), st.integers(0, 2**32))
def test_quadrature_and_sampler_agree_in_more_features(problem, seed):
    means, covariances, priors, loss = problem
    distribution = GaussianClasses(means, covariances, priors=priors)
    estimate = distribution.estimate_bayes_risk(loss=loss)
    assert estimate.error < 1e-8
    assert_sampler_agrees(distribution, loss, estimate, seed)


def test_monte_carlo_is_the_last_resort():
    distribution = GaussianClasses(2 * np.eye(4), np.eye(4))
    right = mpmath.quad(lambda t: mpmath.npdf(t) * mpmath.ncdf(t + 2) ** 3, [-10, 0, 10])
    estimate = distribution.estimate_bayes_risk()
    assert estimate.method == "monte carlo"
    assert abs(1 - right - estimate.value) <= estimate.error < 1e-3
    with pytest.raises(NoClosedFormError, match=r"one line.*estimate_bayes_risk"):
        distribution.bayes_risk()


def test_three_means_span_a_plane_in_any_number_of_features():
    estimate = GaussianClasses(2 * np.eye(3, 30), np.eye(30)).estimate_bayes_risk()
    right = mpmath.quad(lambda t: mpmath.npdf(t) * mpmath.ncdf(t + 2) ** 2, [-10, 0, 10])
    assert estimate.method == "quadrature"
    assert abs(1 - right - estimate.value) <= estimate.error < 1e-6


def test_a_shared_covariance_has_the_textbook_closed_form():
    distribution = GaussianClasses([[0, 0], [1, -1]], TILTED[0], priors=[0.3, 0.7])
    distance = np.sqrt([1, -1] @ np.linalg.solve(TILTED[0], [1, -1]))
    shift = np.log(0.7 * 5 / (0.3 * 2)) / distance
    reference = np.dot([0.6, 3.5], stats.norm.cdf([shift - distance / 2, -shift - distance / 2]))
    assert float(distribution.bayes_risk(loss=[[0, 2], [5, 0]])) == pytest.approx(reference, 1e-13)


@pytest.mark.parametrize("d", [2, 3, 9])
@pytest.mark.parametrize("variances", [(1, 3), (3, 1)])
@pytest.mark.parametrize("loss", [[[0, 1], [2, 0]], [[1, 0], [0, 2]], [[0, 1], [10**4, 0]]])
def test_concentric_classes_have_a_closed_form(d, variances, loss):
    distribution = GaussianClasses(np.ones((2, d)), [v * np.eye(d) for v in variances])
    radii = (np.arange(200_000) + 0.5) / 10_000
    joint = np.transpose([stats.chi(d, scale=np.sqrt(v)).pdf(radii) / 2 for v in variances])
    reference = (joint @ loss).min(axis=1).sum() / 10_000
    assert float(distribution.bayes_risk(loss=loss)) == pytest.approx(reference, abs=1e-8)


def test_a_narrow_class_inside_a_wide_one_is_not_missed():
    classes = [[0, 0], [0.5, 0.5], [90, 0]], [np.eye(2), 1e-8 * np.eye(2), np.eye(2)]
    estimate = GaussianClasses(*classes).estimate_bayes_risk(
        loss=[[0, 1, 1], [1, 0.3, 1], [1, 1, 0]]
    )
    assert estimate.value == pytest.approx(0.1, abs=1e-6)


def exact_eta(means, covariances, point):
    with mpmath.workdps(700):
        logs = []
        for mean, covariance in zip(means, covariances, strict=True):
            offset, matrix = mpmath.matrix(point) - mpmath.matrix(mean), mpmath.matrix(covariance)
            logs.append(-((offset.T * matrix**-1 * offset)[0] + mpmath.log(mpmath.det(matrix))) / 2)
        weights = [mpmath.exp(max(each - max(logs), -2000)) for each in logs]
        return [float(weight / sum(weights)) for weight in weights]


@pytest.mark.parametrize("size", [1, 40, 1e3, 1e9, 1e160, 1.7e308])
@pytest.mark.parametrize(
    "covariances",
    [
        [[[1, 0], [0, 1]]] * 3,
        [[[0.25, 0], [0, 0.25]], *[[[1, 0], [0, 4]]] * 2],
        [*TILTED, TILTED[0]],
    ],
)
def test_eta_is_right_far_into_the_tails(size, covariances):
    means = [[0, 0], [1, 0], [-1, 0]]
    X = [[0.3, size], [size, -size], [-size, 0.5], [-0.7, -size]]
    reference = [exact_eta(means, covariances, point) for point in X]
    np.testing.assert_allclose(GaussianClasses(means, covariances).eta(X), reference, atol=1e-11)


def test_samples_have_the_moments_of_their_classes():
    X, y = GaussianClasses([[0, 5], [1, -1]], TILTED, priors=[0.3, 0.7]).sample(200_000, rng=0)
    assert y.mean() == pytest.approx(0.7, abs=0.005)
    for k, mean in enumerate([[0, 5], [1, -1]]):
        np.testing.assert_allclose(X[y == k].mean(axis=0), mean, atol=0.03)
        np.testing.assert_allclose(np.cov(X[y == k].T), TILTED[k], atol=0.06)


def test_sympy_matrices_serve_as_parameters():
    means = [sp.Matrix([0, 0]), sp.Matrix([2, 2])]
    assert GaussianClasses(means, sp.eye(2)).bayes_risk() == sp.erfc(1) / 2


def test_floats_of_any_width_mean_the_decimal_typed():
    risk = GaussianClasses(np.float32([0, 0.1]), np.float32(0.01)).bayes_risk()
    assert risk == sp.erfc(sp.sqrt(2) / 4) / 2


@pytest.mark.parametrize(
    ("means", "covariances", "priors", "message"),
    [
        (np.eye(2), [np.eye(2), [[1, 2], [2, 1]]], None, "class 1 is not positive definite.*-1"),
        (np.eye(2), [[1, 1], [1, 1]], None, "class 0 is not positive definite"),
        ([0, 1], [1, 0], None, "class 1 is not positive definite: feature 0 has variance 0"),
        (np.eye(2), [[1, 0.5], [0, 1]], None, "not symmetric"),
        (np.eye(2), np.eye(3), None, r"shape \(3, 3\).*\(2, 2, 2\)"),
        ([[0, 1]], np.eye(2), None, "at least two classes"),
        ([[0, 1], [2]], np.eye(2), None, "means"),
        ([0, np.nan], [1, 1], None, "means contains NaN"),
        ([0, 1], [1, np.inf], None, "covariances contains NaN or infinity"),
        ([0, sp.Symbol("mu")], [1, 1], None, "free symbol in mu"),
        ([0, 1], [1, 1], [0.5, 0.6], "priors totals 11/10"),
        ([0, 1], [1, 1], [-0.5, 1.5], "negative"),
        ([0, 1], [1, 1], [1], "one probability for each class"),
    ],
)
def test_bad_parameters_are_refused(means, covariances, priors, message):
    with pytest.raises(ValueError, match=message):
        GaussianClasses(means, covariances, priors=priors)


def test_a_posterior_that_has_lost_its_digits_comes_with_a_warning():
    covariance = np.ones((70, 70)) + 1e-11 * np.eye(70)
    thin = GaussianClasses([np.zeros(70), np.ones(70)], covariance)
    with pytest.warns(RuntimeWarning, match="close to singular"):
        thin.eta(np.zeros((1, 70)))


def test_priors_in_an_order_of_their_own_come_with_a_warning():
    priors = pd.Series([1, 1, 1, 0]).value_counts(normalize=True)
    with pytest.warns(UserWarning, match=r"labelled \[1, 0\].*sort_index"):
        GaussianClasses([0, 1], [1, 1], priors=priors)
