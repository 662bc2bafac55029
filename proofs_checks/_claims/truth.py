"""Claims that hold `theory`'s posteriors and Bayes risks against references."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from hypothesis import strategies as st

import theory
from proofs_checks._engine.claim import Claim
from proofs_checks._engine.property import Property
from proofs_checks.strategies import Atoms, Ramps, atoms, probability_vectors, ramps
from theory.statements import truth as statements

from .comparing import side_by_side
from .problems import LOSSES, Values
from .references import integrals, rules
from .references.gaussians import Gaussians
from .trials import REAL_DATA, RealData, real_data

FAMILIES = st.one_of(atoms(max_classes=3), ramps(max_classes=3))
COSTS = [[0, 1, 4], [0.5, 0.1, 3], [2, 0.3, 0]]
# Three classes, a jump, and a density that touches 0, along the first of two features.
RIDGE = Ramps(
    (Fraction(2, 5),), ((0, 3), (1, 2)), (((6, 1, 0), (1, 3, 1)), ((0, 1, 1), (2, 1, 5))), 2
)
SCATTER = Atoms(((0.0, 0.5), (0.5, 0.0), (1.0, 0.3)), ((1, 2, 0), (4, 0, 1), (1, 1, 3)))
TILTED = Gaussians([[0, 0], [1, -1]], [[[2, 1.2], [1.2, 1]], [[1, -0.5], [-0.5, 3]]], [0.3, 0.7])

# Each was computed independently of this project, and is followed by its accuracy.
CATALOGUE = {
    "linear": (0.25, 1e-12),
    "twonorm": (0.0227501319, 1e-9),
    "threenorm": (0.1046331556, 1e-9),
    "ringnorm": (0.0149654091, 1e-9),
    "fukunaga_i_i": (0.1002725680, 1e-9),
    "fukunaga_i_4i": (0.0900132715, 1e-9),
    "waveform": (0.1328, 1e-3),
}


def with_losses(cases: st.SearchStrategy[Any]) -> st.SearchStrategy[tuple[Any, Any]]:
    return cases.flatmap(lambda family: st.tuples(st.just(family), LOSSES[family.n_classes]))


def gaussian_classes(case: Gaussians) -> theory.GaussianClasses:
    return theory.GaussianClasses(case.means, case.covariances, priors=case.priors)


def observe_decisions(_: None, case: tuple[rules.Vector, Any]) -> Iterator[Values]:
    posterior, loss = case
    costs, chosen = rules.costs(posterior, loss), theory.bayes_decisions(posterior, loss=loss)
    return side_by_side(
        [theory.conditional_risks(posterior, loss=loss), [k in chosen for k in range(len(costs))]],
        [costs, [each == min(costs) for each in costs]],
    )


def observe_eta(_: None, case: Atoms | Ramps | Gaussians) -> Iterator[Values]:
    if isinstance(case, Atoms):
        exact = list(map(rules.shares, case.weights))
        return side_by_side(case.distribution.eta(np.array(case.points)), exact, 1e-15)
    if isinstance(case, Ramps):
        X = np.full((len(case.pieces), case.n_features), 0.9)
        X[:, case.axis] = [(3 * start + stop) / 4 for (start, stop), _, _ in case.pieces]
        exact = [
            [(3 * a + b) / 4 for a, b in zip(*ends, strict=True)] for _, _, ends in case.pieces
        ]
        return side_by_side(case.distribution.eta(X), exact, 1e-12)
    X = np.random.default_rng(0).normal(size=(8, len(case.means[0]))) * 2
    joint = case.joint_density(X)
    return side_by_side(gaussian_classes(case).eta(X), joint / joint.sum(axis=1)[:, None], 1e-12)


def observe_bayes_risk(_: None, case: tuple[Atoms | Ramps, Any]) -> Iterator[Values]:
    family, loss = case
    exact = integrals.bayes_risk(family, loss)
    estimate = family.distribution.estimate_bayes_risk(loss=loss)
    yield from side_by_side(family.distribution.bayes_risk(loss=loss), exact)
    yield from side_by_side(estimate.value, exact, 1e-10)


def observe_real_risk(_: None, case: RealData) -> Iterator[Values]:
    exact = integrals.bayes_risk(case.truth, case.loss)
    return side_by_side(case.distribution.bayes_risk(loss=case.loss), exact)


def observe_closed_form(_: None, case: tuple[Any, sympy.Expr]) -> Iterator[Values]:
    eta, reference = case
    return side_by_side(theory.SymbolicDistribution(eta, [x]).bayes_risk(), reference, 1e-30)


def observe_gaussian_risk(_: None, case: tuple[Gaussians, Any]) -> Iterator[Values]:
    family, loss = case
    estimate = gaussian_classes(family).estimate_bayes_risk(loss=loss)
    scale = float(np.abs(np.array(loss or 1, dtype=float)).max())
    quadrature_error = scale * (1e-6 if len(family.means[0]) == 1 else 1e-4)
    return side_by_side(estimate.value, family.bayes_risk(loss), quadrature_error)


def observe_catalogue(_: None, name: str) -> Iterator[Values]:
    return side_by_side(theory.named(name).estimate_bayes_risk().value, *CATALOGUE[name])


@st.composite
def gaussian_lines(draw: st.DrawFn) -> tuple[Gaussians, Any]:
    """Two or three classes in one feature, with any priors and loss."""
    weights = draw(st.lists(st.integers(1, 5), min_size=2, max_size=3))
    means = [[draw(st.integers(-4, 4)) / 2] for _ in weights]
    variances = [[[draw(st.sampled_from([1, 4, 0.25, 2]))]] for _ in weights]
    return Gaussians(means, variances, rules.shares(weights)), draw(LOSSES[len(weights)])


x = sympy.Symbol("x")
_CLOSED_FORMS = (
    (x**2, (2 - sympy.sqrt(2)) / 3),
    ((1 + sympy.sin(4 * sympy.pi * x)) / 2, sympy.S.Half - 1 / sympy.pi),
    ([(1 - x) ** 2, 2 * x * (1 - x), x**2], sympy.Rational(10, 27)),
)
_SHARED = Gaussians(TILTED.means, TILTED.covariances[:1] * 2, TILTED.priors)
_POSTERIORS = probability_vectors(max_classes=4).flatmap(
    lambda posterior: st.tuples(st.just(posterior), LOSSES[len(posterior)])
)

CLAIMS = (
    Claim(
        "truth.bayes_decisions_eq_argmin",
        statements.near_reference,
        description="`conditional_risks` weighs the loss by the posterior, and `bayes_decisions` "
        "lists every minimiser.",
        evidence=Property(
            _POSTERIORS,
            observe_decisions,
            scope="any loss",
            examples=[(rules.shares((1, 3)), [[0, 0.3], [0.1, 0]])],
        ),
    ),
    Claim(
        "truth.eta_eq_posterior",
        statements.near_reference,
        description="A distribution's `eta` is the posterior that its definition gives.",
        evidence=Property(
            FAMILIES,
            observe_eta,
            scope="atoms, ramps and Gaussians",
            examples=[SCATTER, RIDGE, TILTED],
            effort=0.2,
        ),
    ),
    Claim(
        "truth.bayes_risk_eq_integral",
        statements.near_reference,
        description="`bayes_risk` is the mean of the least conditional risk. The tolerance is 0 "
        "wherever the reference is rational.",
        evidence=(
            Property(
                with_losses(FAMILIES),
                observe_bayes_risk,
                scope="atoms and ramps, any loss",
                examples=[(SCATTER, COSTS), (RIDGE, COSTS), (RIDGE, None)],
                effort=0.3,
            ),
            Property(_CLOSED_FORMS, observe_closed_form, scope="known closed forms"),
            Property(
                gaussian_lines(),
                observe_gaussian_risk,
                scope="Gaussians, any loss",
                examples=[(each, [[0.5, 1], [3, 0]]) for each in (_SHARED, TILTED)],
                effort=0.2,
            ),
            Property(list(CATALOGUE), observe_catalogue, scope="the catalogue"),
            Property(
                [case for case in real_data(costly=True) if case.rule == "histogram"],
                observe_real_risk,
                scope=REAL_DATA,
            ),
        ),
    ),
)
