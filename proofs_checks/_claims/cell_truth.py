"""Claims that hold `theory`'s values for the histogram rule against references."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

import theory
from proofs_checks._engine.claim import Claim
from proofs_checks._engine.property import Property
from proofs_checks.strategies import Atoms, Ramps, atoms, ramps
from theory.statements import truth as statements

from .comparing import side_by_side
from .consistency import TENT, Experiment, small_experiments
from .histogram_error import LINEAR, STEP
from .problems import EMPTY, LOSSES, TIES, Values
from .references import integrals, rules, sampling
from .truth import COSTS, FAMILIES, RIDGE, SCATTER, with_losses

ACCURACY = 1e-11


def observe_cells(_: None, case: tuple[tuple[Atoms | Ramps, Any], int]) -> Iterator[Values]:
    (family, loss), n_bins = case
    distribution, table = family.distribution, integrals.cell_table(family, n_bins)
    joint = list(table.values())
    yield from side_by_side(theory.cell_probabilities(distribution, n_bins), joint)
    floats = theory.cell_probabilities(distribution, n_bins, exact=False)
    yield from side_by_side(floats, joint, ACCURACY)
    means = integrals.cell_means(family, n_bins).values()
    yield from side_by_side(theory.eta_bar(distribution, n_bins), means)
    # A rule that no swap or reversal of the features leaves as it was.
    decisions = [(2 * j + j // 3) // 3 % family.n_classes for j in range(len(joint))]
    grid = np.reshape(decisions, (n_bins,) * family.n_features)
    risk = sum(rules.costs(row, loss)[k] for row, k in zip(joint, decisions, strict=True))
    yield from side_by_side(theory.piecewise_risk(distribution, grid, loss=loss), risk)


def observe_approximation(_: None, case: tuple[Atoms | Ramps, int]) -> Iterator[Values]:
    family, n_bins = case
    reference = integrals.approximation_error(family, n_bins)
    for exact in (True, False):
        value = theory.histogram_approximation_error(family.distribution, n_bins, exact=exact)
        yield from side_by_side(value, reference, 0 if exact else 1e-9)


def _risk_and_error(case: Experiment, *, exact: bool) -> tuple[Any, Any]:
    arguments = case.family.distribution, case.n, case.n_bins
    error = theory.histogram_estimation_error(*arguments, empty=case.empty, exact=exact)
    return case.expected_risk(exact=exact), error


def observe_exact_sums(_: None, case: Experiment) -> Iterator[Values]:
    table = integrals.cell_table(case.family, case.n_bins)
    reference = sampling.expected_risk_and_error(table, case.n, case.loss, case.empty, case.ties)
    return side_by_side(_risk_and_error(case, exact=True), reference)


def observe_float_sums(_: None, case: Experiment) -> Iterator[Values]:
    table = integrals.cell_table(case.family, case.n_bins)
    reference = sampling.float_risk_and_error(table, case.n, case.loss, case.empty, case.ties)
    scale = max(1, np.abs(np.array(case.loss or 1, dtype=float)).max())
    return side_by_side(_risk_and_error(case, exact=False), reference, ACCURACY * scale)


def observe_known_risk(_: None, case: tuple[Experiment, float]) -> Iterator[Values]:
    experiment, reference = case
    return side_by_side(experiment.expected_risk(), reference, ACCURACY)


def observe_limit_risk(_: None, case: tuple[int, Fraction]) -> Iterator[Values]:
    k, reference = case
    yield from side_by_side(theory.knn_limit_risk(LINEAR.distribution, k), reference)
    value = theory.knn_limit_risk(LINEAR.distribution, k, exact=False)
    yield from side_by_side(value, reference, 1e-9)


_TWO_CLASSES = st.one_of(atoms(), ramps())
_EXPERIMENTS = st.builds(
    Experiment, _TWO_CLASSES, st.integers(1, 100), st.integers(1, 4), LOSSES[2], EMPTY, TIES
)
# The loss puts a tie at 3/4, and the sparse cells are often empty.
_SPARSE = Experiment(TENT, 8, 3, [[0, 0.3], [0.1, 0]])
_CONVENTIONS = [
    replace(_SPARSE, loss=loss, empty=empty, ties=ties)
    for loss in (None, _SPARSE.loss, [[2, 0], [-1, 1]])
    for empty in ("prior", "uniform")
    for ties in ("last", "first")
]
# Computed independently of this project.
_KNOWN_RISKS = (
    (Experiment(LINEAR, 20, 4, empty="uniform"), 0.298858860660775),
    (Experiment(LINEAR, 10**6, 100), 0.25003254045428),
)

CLAIMS = (
    Claim(
        "truth.cells_eq_integral",
        statements.near_reference,
        description="`cell_probabilities`, `eta_bar` and `piecewise_risk` equal their integrals.",
        evidence=Property(
            st.tuples(with_losses(FAMILIES), st.integers(1, 5)),
            observe_cells,
            scope="atoms and ramps, any loss",
            examples=[((family, COSTS), m) for family in (SCATTER, RIDGE) for m in (2, 10)],
            effort=0.2,
        ),
    ),
    Claim(
        "truth.approximation_error_eq_integral",
        statements.near_reference,
        description="`histogram_approximation_error` is the mean distance from eta to eta_bar.",
        evidence=Property(
            st.tuples(FAMILIES, st.integers(1, 4)),
            observe_approximation,
            scope="atoms and ramps",
            examples=[(SCATTER, 1), (RIDGE, 2), (STEP, 3)],
            effort=0.2,
        ),
    ),
    Claim(
        "truth.histogram_expectations_eq_sum",
        statements.near_reference,
        description="`histogram_risk` and `histogram_estimation_error` equal plain sums over "
        "samples: exactly with `exact=True`, and otherwise to 1e-11.",
        evidence=(
            Property(
                small_experiments(budget=120),
                observe_exact_sums,
                scope="exact, K = 2..3",
                examples=[
                    Experiment(RIDGE, 2, 2, COSTS),
                    Experiment(SCATTER, 3, 2, None, "uniform", "first"),
                    *(replace(case, family=LINEAR, n=4, n_bins=2) for case in _CONVENTIONS),
                ],
                effort=0.2,
            ),
            Property(
                _EXPERIMENTS,
                observe_float_sums,
                scope="floats, n up to 1,000",
                examples=[*_CONVENTIONS, Experiment(LINEAR, 1000, 3, [[0, 1], [5, 0]])],
                effort=0.3,
            ),
            Property(_KNOWN_RISKS, observe_known_risk, scope="known values, n up to 10^6"),
        ),
    ),
    Claim(
        "truth.limit_risk_eq_integral",
        statements.near_reference,
        description="For eta = x, `knn_limit_risk` is (k + 3)/(4 (k + 2)) at odd k.",
        evidence=Property(
            [(k, Fraction(k + 3, 4 * (k + 2))) for k in (1, 3, 5, 25)],
            observe_limit_risk,
            scope="k = 1, 3, 5 and 25",
        ),
    ),
)
