"""Claims on `HistogramClassifier` with bins by feature, bins by leave-one-out, and real weights."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from hypothesis import strategies as st

from estimators import HistogramClassifier
from proofs_checks._claims.built_in import BuiltIn, Observations, Property
from proofs_checks._claims.cases.large_problems import Generated
from proofs_checks._claims.cases.problems import EMPTY, Problem, lattice_points, problems
from proofs_checks._claims.observing.comparisons import side_by_side
from proofs_checks._claims.observing.compiled_paths import by_each_path
from proofs_checks._claims.observing.expected_warnings import lone_rows
from proofs_checks._claims.references import histogram_refits, naive
from proofs_checks._claims.topics.histogram.definition import (
    observe_compiled,
    observe_frequencies,
    on_unit_cube,
    spans_of,
)
from theory.statements.histogram import estimate_eq_frequency
from theory.statements.truth import eq_reference

_BY_FEATURE = (
    Generated(300, 3, "edges", on_unit_cube([2, 12, 5])),
    Generated(300, 2, "edges", on_unit_cube((60, 1)), weights="decimal", fitting="partial_fit"),
    Generated(300, 3, "collinear", {"n_bins": [3, 2, 7]}),
    # More cells than rows, too many bins for a table of edges, and keys of several words.
    Generated(300, 3, "siblings", on_unit_cube([60, 4, 30]), fitting="merge"),
    Generated(300, 2, "siblings", on_unit_cube([3, 18_000])),
    Generated(200, 30, "siblings", on_unit_cube([2, 12, 5] * 10)),
    # A table of cells, though so many digits of the largest size would not fit a word.
    Generated(300, 20, "edges", on_unit_cube([1] * 17 + [3, 60, 2])),
)


def observe_grid(subject: Any, case: Generated) -> Observations:
    problem = case.problem
    with lone_rows():
        rule, sizes = problem.fit(subject), problem.parameters["n_bins"]
    grid = [naive.Bins(*span, m) for span, m in zip(spans_of(problem), sizes, strict=True)]
    edges = [map(bins.edge, range(m + 1)) for bins, m in zip(grid, sizes, strict=True)]
    return side_by_side([rule.n_bins_, rule.edges_], [sizes, edges])


@by_each_path
def observe_search(subject: Any, case: Problem | Generated) -> Observations:
    problem = case.problem
    with lone_rows():
        rule, kept = problem.fit(subject), problem.votes.any(axis=1)
    settings = spans_of(problem), problem.loss, problem.ties, rule.empty
    risks = histogram_refits.risks(problem.rows[kept], problem.votes[kept], *settings)
    best = min(n_bins for n_bins, risk in risks.items() if risk == min(risks.values()))
    return side_by_side(
        [rule.n_bins_, rule.loo_risks_.keys(), rule.loo_risks_.values()],
        [best, risks.keys(), map(float, risks.values())],
    )


@st.composite
def searches(draw: st.DrawFn) -> Problem:
    problem = draw(problems(lattice_points(draw(st.integers(1, 2))), weighted=True))
    bounds = draw(st.sampled_from([None, (-1, 3)]))
    return replace(problem, parameters={"n_bins": "loo", "bounds": bounds, "empty": draw(EMPTY)})


_LOO = {"n_bins": "loo"}
_LINE = Problem([(0,), (1,), (2,), (5,), (9,)], [0, 0, 1, 1, 0], [(0,)], 2, _LOO)
_SEARCHES = (
    *(
        replace(_LINE, parameters=_LOO | {"empty": empty}, ties=ties, weights=weights)
        for empty, ties, weights in product(
            ("prior", "uniform"),
            ("last", "first"),
            (None, [1, 2, 0, 3, 1], [0.1, 0.2, 0.3, 1.5, 1], [1e-30, 1, 1, 1e-30, 1e30]),
        )
    ),
    replace(_LINE, loss=[[0.1, 1], [3, 0]]),
    replace(_LINE, loss=[[0, 3], [0.7, 0]], weights=[0.1, 0.2, 0.3, 1.5, 1]),
    Problem([(0,)], [0], [(0,)], 2, _LOO, loss=[[0, 1], [3, 0]]),
    Problem([(0,), (1,)], [0, 1], [(0,)], 2, _LOO, weights=[2**52, 3]),
    Generated(20, 2, "clusters", _LOO, labels="strings"),
    Generated(30, 2, "uniform", _LOO),
    Generated(30, 1, "edges", on_unit_cube("loo"), weights="decimal"),
)


@dataclass(frozen=True)
class Tied:
    """In each of 8 cells two classes have exactly the same weight, made of different terms.

    A sum that is off in any bit, however far down, breaks a tie. The weights are log-normal, with
    this spread and scale. The features beyond the first make the blocks of rows short.
    """

    spread: float
    scale: float
    ties: str
    n: int = 700
    n_features: int = 2

    @property
    def problem(self) -> Problem:
        rng = np.random.default_rng(self.n)
        X = np.tile(rng.random((self.n, self.n_features)), (3, 1))
        whole, label = (
            rng.lognormal(0, self.spread, self.n) * self.scale,
            X[: self.n, 0] % 0.25 < 1 / 8,
        )
        part = whole * rng.uniform(0.5, 1, self.n)  # Within a factor 2, a difference is exact.
        y, weights = np.hstack([label, ~label, ~label]) * 1, np.hstack([whole, part, whole - part])
        settings = on_unit_cube([8] + [1] * (self.n_features - 1), n_jobs=2)
        return Problem(X, y, X[:30], 2, settings, ties=self.ties, weights=weights.tolist())


_TIED = (
    Tied(1, 1, "last"),
    Tied(1, 1e-7, "first", n_features=1),
    Tied(2, 1, "last", n=1500, n_features=128),
    # Weights too far apart for 128 bits, and at either end of the doubles.
    Tied(20, 1, "first"),
    Tied(1, 1e-315, "last"),
    Tied(1, 1e300, "first"),
    Generated(2100, 2, "edges", on_unit_cube(4), weights="whole"),
    Generated(2100, 3, "edges", on_unit_cube(3), weights="decimal"),
)

CLAIMS = (
    BuiltIn(
        "histogram.bins_by_feature_eq_frequency",
        "With a number of bins for each feature too, `eta_hat` is the class frequency in the cell "
        "of x, and `predict` is its exact Bayes decision.",
        Property(_BY_FEATURE, observe_frequencies, scope="unequal numbers of bins, in NumPy"),
        Property(_BY_FEATURE, observe_compiled, scope="the same, compiled"),
        Property(_BY_FEATURE[:3], observe_grid, statement=eq_reference, scope="n_bins_ and edges_"),
        statement=estimate_eq_frequency,
        subject=HistogramClassifier(),
    ),
    BuiltIn(
        "histogram.loo_eq_refits",
        '`n_bins="loo"` finds the mean loss that leaving out each row in turn gives, for each '
        "number of bins that it tries, and takes the fewest bins of least loss.",
        Property(
            searches(),
            observe_search,
            scope="any loss, weights and empty-cell estimate",
            examples=_SEARCHES,
            effort=0.3,
        ),
        statement=eq_reference,
        subject=HistogramClassifier(),
    ),
    BuiltIn(
        "histogram.weights_add_exactly",
        "The real weights of a large sample are added without rounding, so classes of equal total "
        "weight tie.",
        Property(_TIED, observe_frequencies, scope="equal sums of different weights"),
        statement=estimate_eq_frequency,
        subject=HistogramClassifier(),
    ),
)
