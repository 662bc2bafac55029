"""Normal classes far apart, far from 0, or of extreme widths, against one-dimensional integrals."""

import mpmath
import numpy as np
import pytest
import sympy as sp
from scipy.stats import ncx2
from sympy import Rational

from theory import GaussianClasses, knn_limit_risk
from theory._gaussian import closed_forms

TILTED = [sp.eye(2), sp.Matrix([[2, 1], [1, 3]])]


def simplex_risk(K):
    """That of K standard normals at 2 e_1, ..., 2 e_K."""
    right = mpmath.quad(lambda t: mpmath.npdf(t) * mpmath.ncdf(t + 2) ** (K - 1), [-10, 0, 10])
    return float(1 - right)


def assert_holds(estimate, truth, accuracy):
    assert abs(estimate.value - truth) <= estimate.error < accuracy


@pytest.mark.parametrize(("d", "place", "accuracy"), [(4, 0, 1e-3), (3, 0, 1e-6), (3, 2, 1e-6)])
def test_the_order_of_classes_does_not_matter(d, place, accuracy):
    means = np.insert(2 * np.eye(d), place, 1e13, axis=0)
    estimate = GaussianClasses(means, np.eye(d)).estimate_bayes_risk()
    assert_holds(estimate, simplex_risk(d) * d / (d + 1), accuracy)


def test_a_very_wide_class_does_not_blur_the_others():
    classes = GaussianClasses([[0, 0, 0], *2 * np.eye(3)], [1e40 * np.eye(3), *[np.eye(3)] * 3])
    assert_holds(classes.estimate_bayes_risk(), 0.75 * simplex_risk(3), 1e-6)


@pytest.mark.parametrize(
    ("means", "variances"),
    [
        ([10**17, 10**17 + 2], [1, 1]),
        ([10000000000000.1, 10000000000000.3], [0.01, 0.01]),
        ([1e200, 0, 2], [1, 1, 1]),
        ([0, 2e154], [1e308, 1e308]),
        ([0, 2e-160], [1e-320, 1e-320]),
        ([0, 0.5, Rational(1, 2) + Rational(2, 10**20)], [1, 1e-40, 1e-40]),
    ],
    ids=["far from 0", "typed", "far apart", "huge", "tiny", "needles"],
)
def test_two_classes_two_deviations_apart_have_the_same_risks_anywhere(means, variances):
    classes, share = GaussianClasses(means, variances), 2 / len(means)
    assert_holds(classes.estimate_bayes_risk(), share * mpmath.ncdf(-1), 1e-11)
    nearest = mpmath.quad(lambda t: mpmath.npdf(t - 1) / (1 + mpmath.exp(2 * t)), [-12, 0, 1, 12])
    assert knn_limit_risk(classes, 1, exact=False) == pytest.approx(share * nearest, abs=1e-12)


@pytest.mark.parametrize(
    ("origin", "axes"),
    [(10**20, sp.eye(2)), (0, sp.eye(2) / 10**150), (0, sp.Matrix([[1, 1], [1, 1.00001]]))],
    ids=["far from 0", "tiny", "ill-conditioned"],
)
def test_a_change_of_coordinates_leaves_the_risk_as_it_is(origin, axes):
    means, axes = [sp.zeros(2, 1), sp.ones(2, 1)], sp.nsimplify(axes, rational=True)
    moved = GaussianClasses(
        [axes * mean + origin * sp.ones(2, 1) for mean in means],
        [axes * each * axes.T for each in TILTED],
    )
    plain = GaussianClasses(means, TILTED).estimate_bayes_risk()
    assert_holds(moved.estimate_bayes_risk(), plain.value, 1e-10)


def test_needles_that_cross():
    """The boundaries are two lines through 0, so the risk is a share of the circle."""
    r = 1 - Rational(1, 10**11)
    classes = GaussianClasses(np.zeros((2, 2)), [[[1, r], [r, 1]], [[1, -r], [-r, 1]]])
    assert_holds(classes.estimate_bayes_risk(), float(sp.acos(r).evalf(30) / sp.pi), 1e-8)


def test_tiny_priors_with_huge_losses_keep_their_digits():
    rare, loss = Rational(1, 10**30), [[0, 1, 1], [10**30, 0, 10**30], [10**30, 10**30, 0]]
    classes = GaussianClasses(2 * np.eye(3), np.eye(3), priors=[1 - 2 * rare, rare, rare])
    assert_holds(classes.estimate_bayes_risk(loss=loss), 3 * simplex_risk(3), 1e-6)


def test_a_huge_loss_reaches_into_the_tails():
    risk = mpmath.quad(
        lambda t: mpmath.npdf(t + 10) * 10**24 / (1 + mpmath.exp(-20 * t)), np.linspace(-5, 5, 21)
    )
    value = knn_limit_risk(GaussianClasses([0, 20], 1), 1, loss=[[0, 1], [10**24, 0]], exact=False)
    assert value == pytest.approx(risk / 2, rel=1e-10)


@pytest.mark.parametrize(("shift", "gain"), [(0.7, 1.001), (0.8, 1.003)])
def test_a_decision_that_wins_between_the_nodes_is_found(shift, gain):
    """The narrow class wins on a small disc. A third class rules out the contour integral."""
    cost, square = gain * np.exp(-(shift**2)) / 2, 2 * np.log(gain)
    risk = cost * ncx2.sf(2 * square, 2, 2 * shift**2) + ncx2.cdf(square, 2, 4 * shift**2)
    classes = GaussianClasses(
        [[0, 0], [shift, 0], [0, 0]], [np.eye(2), np.eye(2) / 2, np.eye(2)], priors=[0.5, 0.5, 0]
    )
    estimate = classes.estimate_bayes_risk(loss=[[0, 1, 2], [cost, 0, 2], [1, 1, 0]])
    assert_holds(estimate, risk / 2, 1e-7)


@pytest.mark.parametrize(
    ("means", "variance", "point", "log_odds"),
    [
        ([10**17 + 1, 10**17 - 3, -1e300], 1, 1e17, -4),
        ([0, 2e13], 1e13, 1e13 + 1, 2),
        ([0, 2e-160], 1e-320, 2e-160, 2),
    ],
)
def test_eta_keeps_its_digits(means, variance, point, log_odds):
    posterior = GaussianClasses(means, variance).eta([point])
    assert posterior[0, 1] == pytest.approx(1 / (1 + np.exp(-log_odds)), abs=1e-14)


def test_computed_priors_are_accepted():
    classes = GaussianClasses([0, 0], [1, 1], priors=np.array([1254, 3200]) / 4454)
    assert float(classes.bayes_risk()) == pytest.approx(1254 / 4454, abs=1e-15)


@pytest.mark.usefixtures("in_this_process")
def test_neither_value_is_recommended_if_the_two_disagree(monkeypatch):
    monkeypatch.setattr(closed_forms, "bayes_risk", lambda *_: Rational(1, 5))
    classes = GaussianClasses([0, 2], [1, 1])
    for risk in (classes.bayes_risk, classes.estimate_bayes_risk):
        with pytest.raises(ValueError, match=r"0\.2, but quadrature gives 0\.1586.*neither"):
            risk()
