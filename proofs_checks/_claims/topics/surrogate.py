"""Claims that bound the excess risk that `theory` computes by the excess of a convex loss."""

from collections.abc import Callable
from functools import partial

import numpy as np
from hypothesis import strategies as st
from sympy import Rational

import theory
from proofs_checks._claims.built_in import BuiltIn, Observations, Proof, Property
from proofs_checks._claims.cases.fixed_distributions import WAVE, build, x
from proofs_checks._claims.references import posterior_means
from proofs_checks._claims.references.densities import Floats, Formula
from proofs_checks._claims.sources import BARTLETT, ZHANG
from proofs_checks.strategies import Atoms, atoms
from theory.statements import surrogate as statements

# A distribution on [0, 1], and a score for each of some equal cells.
Scored = tuple[Atoms | Formula, tuple[float, ...]]

# Each loss, written again in floats, and its least conditional risk given the two posteriors.
LOSSES: dict[str, tuple[Callable[[Floats], Floats], Callable[..., Floats]]] = {
    "hinge": (lambda margin: np.clip(1 - margin, 0, None), lambda p, q: 1 - abs(p - q)),
    "squared": (lambda margin: np.square(margin - 1), lambda p, q: 1 - np.square(p - q)),
    "exponential": (lambda margin: 1 / np.exp(margin), lambda p, q: np.sqrt(4 * p * q)),
    "logistic": (lambda margin: np.logaddexp(0, -margin), posterior_means.entropy),
}

_SCORES = st.lists(st.sampled_from([0, 1, -1, 0.5, -0.5, 0.01, -0.01, 3]), min_size=1, max_size=4)
# A score of 0 where eta is near 1/2 leaves each bound almost no room.
_LISTED: list[Scored] = [
    (Atoms(((0.0,),), ((51, 49),)), (0,)),
    (Formula(Rational(49, 100), (x,)), (0,)),
    (Atoms(((0.0,), (1.0,)), ((9, 1), (1, 9))), (-1, 1)),
    (WAVE, (1, 0.5, -0.25, 0)),
]


def observe_excess(name: str, _: None, case: Scored) -> Observations:
    """Once for each way to decide at a score of 0."""
    (loss, least), (family, scores) = LOSSES[name], case
    distribution, g = build(family), np.array(scores, float)
    table = posterior_means.cell_table(family, len(g))
    surrogate_risk = table[:, 1] @ loss(g) + table[:, 0] @ loss(-g)
    known = {
        "bayes_risk": distribution.estimate_bayes_risk().value,
        "surrogate_excess": surrogate_risk - posterior_means.mean(family, least),
        "tolerance": posterior_means.accuracy(family),
    }
    for decisions in (g > 0, g >= 0):
        yield known | {"risk": theory.piecewise_risk(distribution, decisions, exact=False)}


def excess_bound(name: str, description: str, on_paper: str) -> BuiltIn:
    return BuiltIn(
        f"surrogate.excess_le_{name}",
        description,
        Proof(),
        Proof(getattr(statements, f"{name}_best_score"), scope="the best score has no excess"),
        Property(
            st.tuples(atoms(max_features=1), _SCORES.map(tuple)),
            partial(observe_excess, name),
            statement=getattr(statements, f"mean_excess_le_{name}"),
            scope="scores on a grid, under finite and symbolic distributions",
            examples=_LISTED,
            effort=0.2,
        ),
        on_paper=on_paper,
        certified=True,
        sources=[ZHANG, BARTLETT],
    )


_JENSEN = "The mean over X, by Jensen's inequality for the square."
_NO_BEST_SCORE = f"{_JENSEN} Where eta is 0 or 1, the least risk is a limit that no score attains."

CLAIMS = (
    excess_bound(
        "hinge",
        "The excess risk of deciding by the sign of a score g is at most the excess of g under the "
        "hinge loss, which support vector machines minimise.",
        "The mean over X.",
    ),
    excess_bound(
        "squared",
        "The square of the excess risk of deciding by the sign of a score g is at most the excess "
        "of g under the squared loss, with the classes coded as -1 and 1.",
        _JENSEN,
    ),
    excess_bound(
        "exponential",
        "Half the square of the excess risk of deciding by the sign of a score g is at most the "
        "excess of g under the exponential loss, which AdaBoost minimises.",
        _NO_BEST_SCORE,
    ),
    excess_bound(
        "logistic",
        "Half the square of the excess risk of deciding by the sign of a score g is at most the "
        "excess of g under the logistic loss, in nats.",
        _NO_BEST_SCORE,
    ),
)
