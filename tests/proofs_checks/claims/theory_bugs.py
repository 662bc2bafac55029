"""Bugs in `theory`, by the claim that refutes them."""

from fractions import Fraction

import numpy as np

import theory
from tests.proofs_checks.claims.planting import (
    Bug,
    arguments,
    defaults,
    ignored,
    result,
    transposed,
)

ARGMIN = "truth.bayes_decisions_eq_argmin"
RISK = "truth.bayes_risk_eq_integral"
CELLS = "truth.cells_eq_integral"
SUMS = "truth.histogram_expectations_eq_sum"
ENUMERATION = "histogram.risk_eq_enumeration"
LIMIT = "neighbors.limit_risk_eq_enumeration"
SAMPLES = "truth.sample_follows_distribution"

FAMILIES = ("FiniteDistribution", "SymbolicDistribution", "GaussianClasses")
BOUNDS = [name for name in theory.__all__ if name.endswith("_bound")]
BOUNDS += ["binomial_variance", "convergence_rate", "cost_threshold"]
# The claim that pins each. The sharp envelope takes a distribution, and has its own.
PINS = dict.fromkeys(BOUNDS, "bounds.eq_definition")
PINS["histogram_excess_bound"] = "histogram.excess_le_chernoff"


def times(factor):
    return result(lambda value: value * Fraction(factor))


def only_in_floats(spoil):
    def choose(original):
        spoilt = spoil(original)
        return lambda *a, **k: (original if k.get("exact") else spoilt)(*a, **k)

    return choose


def halved_constant(original):
    return property(result(lambda pair: pair and (pair[0] / 2, pair[1]))(original.fget))


def mislabelled(sample):
    X, y = sample
    return X, np.where(np.arange(len(y)) % 20, y, np.roll(y, 1))


BUGS = [
    Bug(
        "conditional risks transpose the loss",
        "decision.risk_eq_mean_conditional_risk",
        "theory:conditional_risks",
        arguments(loss=transposed),
    ),
    Bug(
        "only one Bayes decision is listed",
        "decision.argmin_eq_argmax",
        "theory:bayes_decisions",
        result(lambda best: best[-1:]),
    ),
    Bug(
        "Bayes decisions ignore the loss", ARGMIN, "theory:bayes_decisions", arguments(loss=ignored)
    ),
    *(
        bug
        for family in FAMILIES
        for bug in (
            Bug(
                f"{family} transposes the loss",
                RISK,
                f"theory:{family}.bayes_risk",
                arguments(loss=transposed),
            ),
            Bug(
                f"{family} estimates under the 0-1 loss",
                RISK,
                f"theory:{family}.estimate_bayes_risk",
                arguments(loss=ignored),
            ),
            Bug(
                f"{family} clips eta",
                "truth.eta_eq_posterior",
                f"theory:{family}.eta",
                result(lambda eta: eta.clip(1e-9, 1)),
            ),
            Bug(
                f"{family} mislabels one row in 20",
                SAMPLES,
                f"theory:{family}.sample",
                result(mislabelled),
                start=(0, 2, 5)[FAMILIES.index(family)],
            ),
        )
    ),
    Bug(
        "from_data drops a row",
        RISK,
        "theory:FiniteDistribution.from_data",
        arguments(X=lambda X: X[1:], y=lambda y: y[1:]),
        start=-1,
    ),
    Bug("cells are in reverse", CELLS, "theory:cell_probabilities", result(lambda t: t[::-1])),
    Bug("eta_bar is not normalised", CELLS, "theory:eta_bar", lambda _: theory.cell_probabilities),
    Bug(
        "piecewise_risk transposes the loss",
        CELLS,
        "theory:piecewise_risk",
        arguments(loss=transposed),
    ),
    Bug(
        "the expected risk has the wrong tie",
        ENUMERATION,
        "theory:histogram_risk",
        defaults(ties="first"),
    ),
    Bug(
        "the expected risk has the wrong empty cells",
        ENUMERATION,
        "theory:histogram_risk",
        defaults(empty="uniform"),
    ),
    Bug(
        "the expected risk transposes the loss",
        ENUMERATION,
        "theory:histogram_risk",
        arguments(loss=transposed),
    ),
    Bug(
        "the float risk has n off by one",
        SUMS,
        "theory:histogram_risk",
        only_in_floats(arguments(n=lambda n: n + 1)),
    ),
    Bug(
        "the float risk is off by 1e-9",
        SUMS,
        "theory:histogram_risk",
        only_in_floats(times("1.000000001")),
    ),
    Bug(
        "the expected risk stops falling",
        "histogram.consistency",
        "theory:histogram_risk",
        arguments(n=lambda n: min(n, 50)),
    ),
    Bug(
        "the estimation error is slightly low",
        SUMS,
        "theory:histogram_estimation_error",
        times("0.999999"),
    ),
    Bug(
        "the approximation error is slightly low",
        "truth.approximation_error_eq_integral",
        "theory:histogram_approximation_error",
        times("0.999999"),
    ),
    Bug(
        "the limit risk has k off by one",
        LIMIT,
        "theory:knn_limit_risk",
        arguments(k=lambda k: k + 1),
    ),
    Bug("the limit risk ignores the loss", LIMIT, "theory:knn_limit_risk", arguments(loss=ignored)),
    Bug(
        "named ignores its parameters",
        "truth.catalogue_eq_definition",
        "theory:named",
        arguments(parameters=lambda _: {}),
    ),
    Bug(
        "a margin constant is too small",
        "truth.catalogue_meets_its_constants",
        "theory:Distribution.margin",
        halved_constant,
    ),
    Bug(
        "a Holder constant is too small",
        "truth.catalogue_meets_its_constants",
        "theory:Distribution.smoothness",
        halved_constant,
    ),
    *(
        Bug(f"{name} is loosened", claim, f"theory:{name}", times("1.001"))
        for name, claim in PINS.items()
    ),
]
