import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Piecewise, Rational, pi, sin

from theory import (
    FiniteDistribution,
    NoClosedFormError,
    SymbolicDistribution,
    cell_probabilities,
    eta_bar,
    histogram_approximation_error,
    named,
    piecewise_risk,
)

x, z = sp.symbols("x z")
HALF = Rational(1, 2)
FORMULAS = [
    ([1 - x**2, x**2], [x], 2 * x),
    ([(1 - sin(4 * pi * x)) / 2, (1 + sin(4 * pi * x)) / 2], [x], 1),
    ([(1 - x) ** 2, 2 * x * (1 - x), x**2], [x], Piecewise((0, x < 0.4), (Rational(5, 3), True))),
    ([1 - sp.sqrt(x), sp.sqrt(x)], [x], 1),
    ([1 - z, z], [x, z], 1),
    ([1 - (x + 2 * z) / 3, (x + 2 * z) / 3], [x, z], 2 * x),
    ([1 - sp.Min(x, z / 2), sp.Min(x, z / 2)], [x, z], 1),
]


def midpoints(eta, variables, density, edges):
    """Each midpoint's cell, mass and posterior, on a fine grid."""
    size = 60_000 if len(variables) == 1 else 600
    axes = [a.ravel() for a in np.meshgrid(*[(np.arange(size) + 0.5) / size] * len(variables))]
    mass, *posterior = (sp.lambdify(variables, f)(*axes) + 0 * axes[0] for f in (density, *eta))
    bins = [np.digitize(axis, row[1:-1]) for axis, row in zip(axes, edges, strict=True)]
    cells = np.ravel_multi_index(bins, [len(row) - 1 for row in edges])
    return cells, mass / len(mass), np.transpose(posterior)


def summed(cells, mass, posterior, n_cells):
    return np.transpose([np.bincount(cells, mass * p, n_cells) for p in posterior.T])


@pytest.mark.parametrize("n_bins", [1, 3])
@pytest.mark.parametrize(("eta", "variables", "density"), FORMULAS, ids=lambda each: str(each)[:20])
def test_cell_values_equal_the_midpoint_rule(eta, variables, density, n_bins):
    distribution, d = SymbolicDistribution(eta, variables, density=density), len(variables)
    cells, mass, posterior = midpoints(eta, variables, density, [np.linspace(0, 1, n_bins + 1)] * d)
    table = summed(cells, mass, posterior, n_bins**d)
    means = np.array([row / row.sum() if row.any() else table.sum(axis=0) for row in table])
    distance = mass @ np.abs(posterior - means[cells]).sum(axis=1) / 2
    decisions = np.arange(n_bins**d).reshape((n_bins,) * d) // 2 % len(eta)
    loss = np.arange(len(eta) ** 2).reshape(len(eta), -1) ** 2 / 8
    risk = mass @ (posterior * loss.T[decisions.ravel()[cells]]).sum(axis=1)
    for function, argument, options, reference in (
        (cell_probabilities, n_bins, {}, table),
        (eta_bar, n_bins, {}, means),
        (histogram_approximation_error, n_bins, {}, distance),
        (piecewise_risk, decisions, {"loss": loss}, risk),
    ):
        exact = function(distribution, argument, **options)
        assert not sp.sympify(exact).has(sp.Float)
        floats = function(distribution, argument, **options, exact=False)
        np.testing.assert_allclose(np.array(exact, dtype=float), floats, atol=1e-12, rtol=0)
        np.testing.assert_allclose(floats, reference, atol=1e-7 if d == 1 else 1e-5, rtol=0)


@settings(max_examples=25)
@given(st.sampled_from(FORMULAS), st.lists(st.integers(-2, 12), min_size=8, max_size=8))
def test_any_edges_equal_the_midpoint_rule(formulas, tenths):
    eta, variables, density = formulas
    edges = np.sort(np.reshape(tenths, (2, 4)))[: len(variables)] / 10
    distribution = SymbolicDistribution(eta, variables, density=density)
    table = cell_probabilities(distribution, 3, edges=edges, exact=False)
    reference = summed(*midpoints(eta, variables, density, edges), len(table))
    np.testing.assert_allclose(table, reference, atol=1e-5, rtol=0)


def test_more_cells_can_raise_the_approximation_error():
    jump = SymbolicDistribution(Piecewise((0, x < HALF), (1, True)), x)
    assert [histogram_approximation_error(jump, m) for m in (2, 3)] == [0, Rational(1, 6)]


def test_an_atom_on_an_edge_goes_right_and_one_outside_to_the_nearest_cell():
    points = [-4, np.nextafter(0.3, 0), 0.3, 1, 9]
    distribution = FiniteDistribution(points, [[0.1, 0], [0.2, 0], [0, 0.3], [0.1, 0], [0, 0.3]])
    for exact in (True, False):
        masses = np.array(cell_probabilities(distribution, 10, exact=exact), float).sum(axis=1)
        assert masses.tolist() == [0.1, 0, 0.2, 0.3, 0, 0, 0, 0, 0, 0.4]
    assert histogram_approximation_error(distribution, 10) == Rational(3, 20)
    assert histogram_approximation_error(distribution, 10, exact=False) == pytest.approx(0.15)
    wide = cell_probabilities(distribution, 2, edges=[-4, 2, 9], exact=False)
    np.testing.assert_allclose(wide, [[0.4, 0.3], [0, 0.3]])


def test_floats_do_not_step_over_a_narrow_peak():
    distribution = SymbolicDistribution(sp.exp(-(10**8) * (x - 0.3) ** 2), x)
    ones = cell_probabilities(distribution, 2, exact=False)[:, 1]
    np.testing.assert_allclose(ones, [np.sqrt(np.pi) / 1e4, 0], atol=1e-15)


def test_floats_serve_where_there_is_no_closed_form():
    distribution = SymbolicDistribution(x**x, x)
    with pytest.raises(NoClosedFormError, match="exact=False"):
        cell_probabilities(distribution, 2)
    sophomores_dream = sum((-1) ** (n + 1) * n**-n for n in range(1, 20))
    ones = cell_probabilities(distribution, 2, exact=False)[:, 1]
    assert ones.sum() == pytest.approx(sophomores_dream, abs=1e-12)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: piecewise_risk(d, [0, 1, 1, 0]), r"shape \(n_bins, n_bins\)"),
        (lambda d: piecewise_risk(d, [[0, 1, 1], [1, 0, 0]]), r"shape \(2, 3\)"),
        (lambda d: piecewise_risk(d, [[0, 1], [2, 0]]), "from 0 to 1"),
        (lambda d: piecewise_risk(d, [[0, 1], [-1, 0]]), "from 0 to 1"),
        (lambda d: piecewise_risk(d, [[0.5]]), "from 0 to 1"),
        (lambda d: histogram_approximation_error(d, 101, exact=False), "10,000.*holder_bound"),
        (lambda d: cell_probabilities(d, 1, edges=[[0, 1]] * 2), "exact=False"),
        (lambda d: cell_probabilities(d, 2, edges=[[0, 1]] * 2, exact=False), r"\(2, 3\)"),
        (lambda d: cell_probabilities(d, 1, edges=[[1, 0]] * 2, exact=False), "increasing"),
    ],
)
def test_bad_requests_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call(named("xor"))


def test_a_cell_whose_mass_underflows_is_not_taken_for_empty():
    density = 2000 * sp.exp(-2000 * x) / (1 - sp.exp(-2000))
    steep = SymbolicDistribution(x, x, density=density)
    with pytest.raises(ValueError, match="Cell 1 has a mass below"):
        eta_bar(steep, 2, exact=False)
    assert float(eta_bar(steep, 2)[1][1]) == pytest.approx(0.5005)
    error = histogram_approximation_error(steep, 2, exact=False)
    assert error == pytest.approx(2 / np.e / 2000)
