"""Claims about how the histogram's error splits in two, and about its estimation error."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

import theory
from estimators import HistogramClassifier
from proofs_checks._claims.built_in import BuiltIn, Observations, Proof, Property, Values
from proofs_checks._claims.cases.fixed_distributions import LINEAR, STEP
from proofs_checks._claims.cases.problems import EMPTY, on_cells
from proofs_checks._claims.observing.comparisons import attained
from proofs_checks._claims.references import exact_means, sample_sums
from proofs_checks._claims.sources import GYORFI, nowak
from proofs_checks._claims.topics.binomial import CHANCES
from proofs_checks._claims.topics.histogram.consistency import Experiment
from proofs_checks.strategies import Atoms, Ramps, atoms, ramps
from theory.statements import histogram as statements

TWO_CLASSES = st.one_of(atoms(), ramps())


def observe_split(subject: Any, case: tuple[Atoms | Ramps, int, list[tuple[int, int]]]) -> Values:
    family, n_bins, drawn = case
    cells = exact_means.cells(family, n_bins)
    problem = on_cells([(cells[j % len(cells)], y) for j, y in drawn], cells, n_bins, 2)
    estimates = [Fraction(each) for each in problem.estimates(problem.fit(subject))[:, 1]]
    masses = theory.cell_probabilities(family.distribution, n_bins)
    means = theory.eta_bar(family.distribution, n_bins)
    levels = {cell: (1 - each, each) for cell, each in zip(cells, estimates, strict=True)}
    return {
        "error": exact_means.mean_distance(family, n_bins, levels),
        "estimation": sum(
            sum(joint) * abs(mean[1] - each)
            for joint, mean, each in zip(masses, means, estimates, strict=True)
        ),
        "approximation": theory.histogram_approximation_error(family.distribution, n_bins),
    }


def observe_conditional_error(subject: Any, case: tuple[int, Fraction, str]) -> Values:
    """One fit covers every B: cell b holds N points, b of them with label 1."""
    size, q, empty = case
    rows = [((b,), int(row < b)) for b in range(size + 1) for row in range(size)]
    cells = [(b,) for b in range(size + 1)]
    problem = on_cells([*rows, ((size + 1,), 0)], cells, size + 2, 2, empty=empty)
    estimates = map(Fraction, problem.estimates(problem.fit(subject))[:, 1])
    chances = sample_sums.binomial_masses(size, q)
    error = sum(chance * abs(each - q) for chance, each in zip(chances, estimates, strict=True))
    return {"error": error, "N": size, "q": q}


def observe_cell(_: Any, case: tuple[int, Fraction, Fraction, Fraction, int]) -> Values:
    n, p, q, empty_value, k = case
    return _counts(n, p, k) | {"error": sample_sums.cell_error(n, p, q, empty_value)}


def observe_equal_cells(subject: Any, case: tuple[int, int, Fraction, int]) -> Observations:
    """All cells have the same mass and the same q, so the mean error is that of any one."""
    n, n_bins, q, k = case
    p, weights = Fraction(1, n_bins), (q.denominator - q.numerator, q.numerator)
    truth = Atoms(tuple(((j + 0.5) / n_bins,) for j in range(n_bins)), (weights,) * n_bins)
    computed = theory.histogram_estimation_error(truth.distribution, n, n_bins, empty="uniform")
    real = sum(
        chance * observe_conditional_error(subject, (size, q, "uniform"))["error"]
        for size, chance in enumerate(sample_sums.binomial_masses(n, p))
        if chance
    )
    return (_counts(n, p, k) | {"error": error} for error in (computed, real))


def _counts(n: int, p: Fraction, k: int) -> Values:
    sizes = sample_sums.binomial_masses(n, p)
    return {"few": sum(sizes[: k + 1]), "empty": sizes[0], "k": k}


def observe_count_weights(_: None, case: tuple[int, Fraction]) -> Values:
    n, p = case
    sizes = sample_sums.binomial_masses(n, p)
    reciprocal = sum(chance / (size + 1) for size, chance in enumerate(sizes))
    return {"u": (n + 1) * p * sizes[0], "v": (n + 1) * p * reciprocal}


def observe_any_empty_value(_: None, case: tuple[Atoms, int, Fraction]) -> Values:
    """Each point of the distribution has a cell of its own."""
    truth, n, empty_value = case
    cells = ((zero + one, one / (zero + one)) for zero, one in truth.joint)
    errors = (p * sample_sums.cell_error(n, p, q, empty_value) for p, q in cells)
    return {"estimation": sum(errors), "n": n, "M": len(truth.joint)}


def observe_estimation(_: None, case: tuple[Atoms | Ramps, int, int, str]) -> Values:
    family, n, n_bins, empty = case
    estimation = Experiment(family, n, n_bins, empty=empty).estimation_error()
    return {"estimation": estimation, "n": n, "M": n_bins**family.n_features}


def observe_one_point(_: None, truth: Atoms) -> Values:
    return {"estimation": Experiment(truth, 1, 1).estimation_error(exact=True), "n": 1, "M": 1}


_ROWS = st.lists(st.tuples(st.integers(0, 8), st.integers(0, 1)), min_size=1, max_size=8)
_TENTH = Fraction(1, 10)
_COIN = Atoms(((0.5,),), ((1, 1),))

CLAIMS = (
    BuiltIn(
        "histogram.error_le_estimation_plus_approximation",
        "The error of the estimate is at most its estimation error plus the approximation error "
        "of the grid.",
        Proof(),
        Property(
            st.tuples(TWO_CLASSES, st.integers(1, 3), _ROWS),
            observe_split,
            statement=statements.mean_error_le_estimation_plus_approximation,
            scope="HistogramClassifier on small samples",
            effort=0.3,
        ),
        Property(
            [(LINEAR, 1, [(0, 0), (0, 1)]), (STEP, 2, [(0, 0), (0, 1), (1, 1)])],
            observe_split,
            statement=attained(statements.mean_error_le_estimation_plus_approximation),
            scope="equality, where one of the two errors is 0",
        ),
        subject=HistogramClassifier(),
        coq={"Histogram.error_le_estimation_plus_approximation": "the mean over X"},
        certified=True,
        sources=[nowak("(15)-(16)")],
    ),
    BuiltIn(
        "histogram.conditional_error_le_jensen",
        "Given N points in a cell whose mean of eta is q, the mean error there is at most sqrt(q "
        "(1 - q)/N), or 1 if the cell is empty.",
        Property(
            st.tuples(st.integers(0, 16), CHANCES, EMPTY),
            observe_conditional_error,
            scope="HistogramClassifier, N up to 100",
            examples=[
                *((size, Fraction(1, 2), "prior") for size in (1, 16, 100)),
                *((size, Fraction(1), "prior") for size in (0, 16)),
            ],
            effort=0.5,
        ),
        subject=HistogramClassifier(),
        coq={"Histogram.conditional_error_le_jensen": "any n, K and partition"},
        sources=[nowak("(20)-(24)")],
    ),
    BuiltIn(
        "histogram.cell_error_le_split",
        "For any k >= 1, a cell's mean error is at most P(N <= k)/2 + P(N > k)/(2 sqrt(k)) + P(N "
        "= 0).",
        Property(
            st.tuples(st.integers(1, 16), CHANCES, CHANCES, CHANCES, st.integers(1, 9)),
            observe_cell,
            scope="any empty-cell value, n = 1..16",
        ),
        # With one cell, q = 1/2 and k = n - 1, the error is about 0.8 of the bound.
        Property(
            [(12, 2, _TENTH, 3), (100, 1, _TENTH, 99), (100, 1, Fraction(1, 2), 99)],
            observe_equal_cells,
            scope="histogram_estimation_error and HistogramClassifier",
        ),
        subject=HistogramClassifier(),
        coq={"Histogram.cell_error_le_split": "any n, K and partition"},
        sources=[nowak("(25)")],
    ),
    BuiltIn(
        "histogram.estimation_error_le_root",
        "The expected estimation error is at most sqrt(M/(2 (n + 1))), for every distribution and "
        "any estimate from 0 to 1 in empty cells.",
        Proof(
            statements.squared_error_le_reciprocal,
            statements.weighted_squared_error_le_half,
            scope="the mean squared error in one cell",
        ),
        Property(
            st.tuples(st.integers(1, 40), CHANCES),
            observe_count_weights,
            statement=statements.count_weights_are_bounded,
            scope="the assumptions of that lemma",
            effort=0.5,
        ),
        Property(
            st.tuples(atoms(max_features=1), st.integers(1, 10), CHANCES),
            observe_any_empty_value,
            scope="any empty-cell value, n = 1..10",
            examples=[(_COIN, 1, Fraction(0))],
            effort=0.5,
        ),
        Property(
            st.tuples(TWO_CLASSES, st.integers(1, 10**6), st.integers(1, 5), EMPTY),
            observe_estimation,
            statement=statements.float_estimation_error_le_root,
            scope="histogram_estimation_error, n up to 10^6",
            examples=[(_COIN, 1, 1, "prior"), (_COIN, 10**6, 1, "prior")],
            effort=0.3,
        ),
        Property(
            [_COIN],
            observe_one_point,
            statement=attained(statements.estimation_error_le_root),
            scope="equality, at n = M = 1 and eta = 1/2",
        ),
        coq={"Histogram.estimation_error_le_root": "any n >= 1, K, partition and empty-cell value"},
        instance="estimation_error_le_root",
        sources=[nowak("(26)-(27)"), GYORFI],
    ),
)
