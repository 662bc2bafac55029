"""Claims that hold `theory`'s Bayes risk between the classical bounds on it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from sympy import Piecewise, S

from proofs_checks._claims.built_in import BuiltIn, Observations, Proof, Property, Values
from proofs_checks._claims.cases.fixed_distributions import BERNSTEIN, NESTED, WAVE, build, x
from proofs_checks._claims.references import posterior_means
from proofs_checks._claims.references.densities import Formula, Gaussians
from proofs_checks._claims.references.posterior_means import Family
from proofs_checks._claims.sources import CHERNOFF, DEVROYE, FANO, HELLMAN_RAVIV, KAILATH
from proofs_checks.strategies import Atoms, atoms
from theory import Statement
from theory.statements import bayes_risk as statements

# Each upper bound is an equation where eta is 0, 1/2 or 1, so these leave no room for a mistake.
_TIGHT_ABOVE = (
    Atoms(((0.0,), (0.5,), (1.0,)), ((1, 0), (2, 2), (0, 3))),
    Formula(Piecewise((S.Half, x < S.Half), (1, True)), (x,)),
    Gaussians([[0], [0]], [[[1]], [[1]]], [0.5, 0.5]),
)
# Fano's bound is an equation if the Bayes rule errs as often at each x, and evenly over classes.
_TIGHT_BELOW = (
    Atoms(((0.0,), (1.0,)), ((3, 1, 1), (2, 6, 2))),
    Formula((S.Half, S.Half / 2, S.Half / 2), (x,)),
    Gaussians([[0]] * 3, [[[1]]] * 3, [0.2, 0.6, 0.2]),
)
_BINARY = (*_TIGHT_ABOVE, WAVE, NESTED)
_MANY_FEATURES = Gaussians([[0] * 8, [0.25] * 8], [np.eye(8), 2 * np.eye(8)], [0.3, 0.7])


def _computed(family: Family) -> Values:
    distribution, tolerance = build(family), posterior_means.accuracy(family)
    if isinstance(family, Atoms):
        return {"bayes_risk": distribution.bayes_risk(), "tolerance": tolerance}
    return {"bayes_risk": distribution.estimate_bayes_risk().value, "tolerance": tolerance}


def observe_overlap(powers: Sequence[float], _: None, family: Family) -> Observations:
    computed = _computed(family)
    return (computed | {"overlap": posterior_means.overlap(family, s)} for s in powers)


def observe_entropy(_: None, family: Family) -> Values:
    entropy = posterior_means.mean(family, posterior_means.entropy)
    return _computed(family) | {"entropy": entropy, "K": family.n_classes}


def on_distributions(
    observe: Any, statement: Statement, *listed: Family, max_classes: int = 2
) -> Property:
    return Property(
        atoms(max_classes=max_classes),
        observe,
        statement=statement,
        scope="R* of finite, symbolic and normal distributions",
        examples=listed,
        effort=0.2,
    )


CLAIMS = (
    BuiltIn(
        "bayes_risk.le_bhattacharyya",
        "Bhattacharyya's bound: with two classes, R* is at most the mean of sqrt(eta (1 - eta)).",
        Proof(),
        on_distributions(
            partial(observe_overlap, [0.5]), statements.mean_le_overlap, *_BINARY, _MANY_FEATURES
        ),
        on_paper="The mean over X.",
        certified=True,
        sources=[KAILATH, DEVROYE],
    ),
    BuiltIn(
        "bayes_risk.le_chernoff",
        "Chernoff's bound: with two classes, R* is at most the mean of eta^s (1 - eta)^(1 - s), "
        "for each s from 0 to 1.",
        Proof(),
        on_distributions(
            partial(observe_overlap, [0, 0.1, 0.4, 0.75, 1]),
            statements.mean_le_overlap,
            *_BINARY,
            _MANY_FEATURES,
        ),
        on_paper="The mean over X.",
        certified=True,
        sources=[CHERNOFF, HELLMAN_RAVIV],
    ),
    BuiltIn(
        "bayes_risk.le_hellman_raviv",
        "The bound of Hellman and Raviv: R* is at most half the conditional entropy H(Y | X) in "
        "bits. The formula is for two classes, with the entropy in nats.",
        Proof(scope="pointwise, K = 2"),
        on_distributions(
            observe_entropy, statements.mean_le_hellman_raviv, *_BINARY, BERNSTEIN, max_classes=4
        ),
        on_paper="The mean over X. More than two classes.",
        certified=True,
        sources=[HELLMAN_RAVIV],
    ),
    BuiltIn(
        "bayes_risk.ge_fano",
        "Fano's bound: H(Y | X) is at most binary_entropy(R*) + R* log(K - 1), so uncertain labels "
        "force R* up. The formula is for three classes, since with two it is an identity.",
        # It has many cases, and should be proved on a busy machine too.
        Proof(scope="pointwise, K = 3", timeout=30),
        on_distributions(
            observe_entropy,
            statements.mean_ge_fano,
            *_TIGHT_BELOW,
            BERNSTEIN,
            NESTED,
            max_classes=4,
        ),
        on_paper="The mean over X, by Jensen's inequality, since binary_entropy is concave. More "
        "than three classes.",
        certified=True,
        sources=[FANO, DEVROYE],
    ),
)
