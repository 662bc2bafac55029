import re
from pathlib import Path

import mpmath
import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, special, stats

from theory import NAMES, NoClosedFormError, named

PAGE = Path(__file__).parents[2] / "docs" / "catalogue.md"
WAVES = [np.maximum(6 - abs(np.arange(1, 22) - peak), 0) for peak in (11, 15, 7)]


@pytest.mark.parametrize(
    ("name", "risk", "accuracy"),
    [
        ("twonorm", 0.0227501319, 1e-10),
        ("threenorm", 0.1046331556, 1e-9),
        ("ringnorm", 0.0149654091, 1e-10),
        ("ringnorm_delve", 0.0123966081, 1e-10),
        ("waveform", 0.1328, 2e-4),
        ("fukunaga_i_i", 0.1002725680, 1e-10),
        ("fukunaga_i_4i", 0.0900132715, 1e-10),
    ],
)
def test_reference_values(name, risk, accuracy):
    estimate = named(name).estimate_bayes_risk()
    assert estimate.value == pytest.approx(risk, abs=accuracy)
    assert estimate.error < 2e-8


def test_twonorm_is_phi_of_minus_two_in_any_dimension():
    assert {named("twonorm", n_features=d).bayes_risk() for d in (1, 7, 20)} == {
        sp.erfc(sp.sqrt(2)) / 2
    }


def test_threenorm_is_within_its_error_of_a_line_integral():
    def missed(u):
        boundary = mpmath.log(mpmath.cosh(2 * u)) / 2
        first = mpmath.npdf(u - 2) * mpmath.ncdf(-boundary)
        return (first + mpmath.npdf(u) * mpmath.ncdf(boundary - 2)) / 2

    estimate = named("threenorm").estimate_bayes_risk()
    assert abs(mpmath.quad(missed, [-12, -4, 0, 4, 12]) - estimate.value) <= estimate.error


def test_ringnorm_is_within_its_error_of_the_noncentral_chi_square():
    """The Bayes rule is a ball about 4/3 of the mean of class 1."""
    squared_radius = (20 * np.log(4) + 1 / 3) * 4 / 3
    risk = stats.ncx2.cdf(squared_radius / 4, 20, 4 / 9) + stats.ncx2.sf(squared_radius, 20, 1 / 9)
    estimate = named("ringnorm").estimate_bayes_risk()
    assert abs(risk / 2 - estimate.value) <= estimate.error


def waveform_logs(X):
    """The log density of each class, by quadrature over the blend."""
    u, weights = special.roots_sh_legendre(80)
    blends = [
        np.outer(u, WAVES[a]) + np.outer(1 - u, WAVES[b]) for a, b in ((0, 1), (0, 2), (1, 2))
    ]
    return np.transpose(
        [special.logsumexp(X @ m.T - (m**2).sum(1) / 2, 1, weights) for m in blends]
    )


def test_waveform_eta_equals_the_integral_over_the_blend():
    X = named("waveform").sample(200, rng=0)[0] * np.repeat([1, -4], 100)[:, np.newaxis]
    reference = special.softmax(waveform_logs(X), axis=1)
    np.testing.assert_allclose(named("waveform").eta(X), reference, atol=1e-10)


def test_waveform_risk_equals_a_grid_over_its_plane():
    plane = np.linalg.svd([WAVES[1] - WAVES[0], WAVES[2] - WAVES[0]])[2][:2]
    # Turned, since a kink that runs along the grid would cost every row the same error.
    plane = [[np.cos(1), -np.sin(1)], [np.sin(1), np.cos(1)]] @ plane
    centre, axis = np.mean(WAVES, axis=0), np.linspace(-15, 15, 241)
    flat = np.stack(np.meshgrid(axis, axis + 0.03), axis=-1).reshape(-1, 2)
    X = centre + flat @ plane
    joint = np.exp(waveform_logs(X) - (X**2).sum(axis=1, keepdims=True) / 2) / (6 * np.pi)
    missed = (joint.sum(axis=1) - joint.max(axis=1)).reshape(241, 241)
    reference = integrate.trapezoid(integrate.trapezoid(missed, axis), axis)
    assert named("waveform").estimate_bayes_risk().value == pytest.approx(reference, abs=1e-5)


@pytest.mark.parametrize("name", NAMES)
def test_the_sampler_eta_and_the_risk_agree(name):
    distribution = named(name)
    K, size = distribution.n_classes, 100_000
    X, y = distribution.sample(size, rng=0)
    eta = distribution.eta(X)
    assert (X.shape, eta.shape) == ((size, distribution.n_features), (size, K))
    for loss in (1 - np.eye(K), (1 - np.eye(K)) * np.arange(1, K + 1)):
        costs, risk = eta @ loss, distribution.estimate_bayes_risk(loss=loss).value
        for values in (costs.min(axis=1), loss[y, costs.argmin(axis=1)]):
            assert abs(values.mean() - risk) <= 4.5 * stats.sem(values) + 1e-12
    assert distribution.source


@pytest.mark.parametrize("name", NAMES[NAMES.index("masking") :])
@pytest.mark.parametrize("size", [1e3, 1e20, 1e300])
def test_eta_stays_finite_in_the_tails(name, size):
    distribution = named(name)
    eta = distribution.eta(
        np.random.default_rng(0).normal(size=(50, distribution.n_features)) * size
    )
    assert (eta >= 0).all()
    np.testing.assert_allclose(eta.sum(axis=1), 1)


def assert_regular(distribution):
    rng = np.random.default_rng(0)
    X, _ = distribution.sample(50_000, rng=rng)
    eta = distribution.eta(X)[:, 1]
    if distribution.smoothness:
        constant, alpha = map(float, distribution.smoothness)
        Z = X + (rng.permutation(X) - X) * rng.random((len(X), 1)) ** 3
        allowed = constant * np.linalg.norm(X - Z, axis=1) ** alpha
        assert (abs(eta - distribution.eta(Z)[:, 1]) <= allowed + 1e-12).all()
    if distribution.margin:
        constant, beta = map(float, distribution.margin)
        for t in np.geomspace(0.001, 0.5, 30):
            assert np.mean(abs(eta - 0.5) <= t) <= constant * t**beta + 0.01


@pytest.mark.parametrize("name", NAMES)
def test_stated_smoothness_and_margin_hold(name):
    assert_regular(named(name))


@settings(max_examples=15)
@given(st.integers(2, 10), st.integers(2, 40))
def test_the_holder_family_has_the_exponents_asked_for(alpha, beta):
    alpha, beta = alpha / 10, beta / 10
    distribution = named("holder", exponent=alpha, margin=beta)
    assert (float(distribution.smoothness[1]), float(distribution.margin[1])) == (alpha, beta)
    assert_regular(distribution)
    # Both are sharp.
    cusp = 0.5 if alpha * beta >= 1 else 0.75
    base, near, far = distribution.eta([cusp, cusp + 2**-30, cusp + 2**-20])[:, 1]
    assert np.log2((far - base) / (near - base)) / 10 == pytest.approx(alpha, abs=1e-5)
    gaps = abs(distribution.eta(distribution.sample(20_000, rng=1)[0])[:, 1] - 0.5)
    low, high = np.quantile(gaps, [0.1, 0.4])
    assert np.log(4) / np.log(high / low) == pytest.approx(beta, rel=0.1)
    estimate = distribution.estimate_bayes_risk()
    assert abs(distribution.bayes_risk() - sp.Rational(estimate.value)) <= estimate.error < 1e-15


def test_the_board_alternates_up_to_its_far_edges():
    eta = named("checkerboard", n_squares=3, noise=0.25).eta([[0, 0], [0.5, 0], [1, 0], [1, 0.5]])
    assert eta[:, 1].tolist() == [0.25, 0.75, 0.25, 0.75]


def row_of(name):
    distribution = named(name)
    try:
        value, method = float(distribution.bayes_risk()), "closed form"
    except NoClosedFormError:
        estimate = distribution.estimate_bayes_risk()
        value = estimate.value
        method = f"{estimate.method}, within 1e{np.ceil(np.log10(estimate.error)):.0f}"
    return [
        f"`{name}`",
        str(distribution.n_features),
        str(distribution.n_classes),
        f"{value:.8f}",
        method,
    ]


def test_the_docs_table_is_current():
    table = re.search(r"## Bayes risks\n.*?\|---.*?\n(.*?)\n\n", PAGE.read_text("utf-8"), re.S)[1]
    rows = [line.strip("| ").split(" | ")[:5] for line in table.splitlines()]
    assert rows == [row_of(name) for name in NAMES]


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("two_norm", {}, ", ".join(NAMES)),
        (None, {}, "linear, sine"),
        ("sine", {"phase": 1}, "no parameter 'phase'. It takes amplitude, frequency"),
        ("linear", {"slope": 1}, "It takes none"),
        ("sine", {"amplitude": 0}, r"amplitude is 0.*\(0, 1/2\]"),
        ("xor", {"noise": float("nan")}, "noise contains nan"),
        ("holder", {"exponent": 2}, r"exponent is 2.*\[1/20, 1\]"),
        ("checkerboard", {"n_squares": 1000}, "from 2 to 64"),
        ("twonorm", {"n_features": 0}, "n_features is 0"),
    ],
)
def test_bad_requests_are_refused(name, parameters, message):
    with pytest.raises(ValueError, match=message):
        named(name, **parameters)
