import pytest
import sympy as sp

import theory

n, m, L = sp.symbols("n m L", positive=True)


def test_the_envelope_has_the_stated_rate_at_the_best_number_of_bins():
    alpha, d = sp.S.Half, 3
    envelope = theory.excess_risk_bound(n, m, d, L, alpha)
    assert sp.simplify(envelope - sp.sqrt(2 * m**d / (n + 1)) - L * (sp.sqrt(d) / m) ** alpha) == 0
    ratio = envelope.subs(m, n ** (1 / (2 * alpha + d))) / theory.convergence_rate(n, d, alpha)
    assert sp.limit(ratio, n, sp.oo) == sp.sqrt(2) + L * sp.root(3, 4)


def test_bounds_are_attained_where_they_are_sharp():
    coin = theory.FiniteDistribution([0], [[0.5, 0.5]])
    assert theory.histogram_estimation_error(coin, 1, 1, exact=True) == theory.estimation_bound(
        1, 1
    )
    noisy = theory.FiniteDistribution([0], [[0.6, 0.2, 0.2]])
    assert theory.knn_limit_risk(noisy, 1) == theory.cover_hart_bound(noisy.bayes_risk(), 3)


@pytest.mark.parametrize(
    ("bound", "arguments", "message"),
    [
        (theory.plug_in_bound, [-0.1], "error is -1/10"),
        (theory.plug_in_bound, [float("nan")], "error contains nan"),
        (theory.jensen_bound, [1.5, 3], r"q is 3/2.*\[0, 1\]"),
        (theory.jensen_bound, [0.5, 0], "k is 0"),
        (theory.chebyshev_bound, [10, 0.1, 1], "n p > k"),
        (theory.holder_bound, [1, 2, 1, 4], "exponent is 2"),
        (theory.cover_hart_bound, [0.6, 2], r"\[0, 1/2\]"),
        (theory.cost_threshold, [0, 0], r"a \+ b is 0"),
        (theory.estimation_bound, ["n", 4], "SymPy expression"),
    ],
)
def test_arguments_outside_the_domain_are_refused(bound, arguments, message):
    with pytest.raises(ValueError, match=message):
        bound(*arguments)
