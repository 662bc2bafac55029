"""Claims that hold `LeastSquaresClassifier` to the normal equations."""

from dataclasses import replace
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np
from hypothesis import strategies as st

from estimators import LeastSquaresClassifier
from proofs_checks._claims.built_in import BuiltIn, Observations, Proof, Property
from proofs_checks._claims.cases.finite_trials import whole_sample
from proofs_checks._claims.cases.large_problems import Generated
from proofs_checks._claims.cases.problems import Problem, lattice_points, problems
from proofs_checks._claims.references import naive
from proofs_checks._claims.sources import HASTIE, ravindran
from theory.statements import least_squares as statements


def observe_fit(subject: Any, case: Problem | Generated) -> Observations:
    """The queries are rows, and reflections of one row in another: there the fit is unique."""
    problem = case.problem
    rows = problem.rows[problem.votes.any(axis=1)]
    ends = np.vstack([rows[:4], rows[4:][-4:]])
    problem = replace(problem, queries=np.vstack([ends, 2 * ends[1:] - ends[:-1]]))
    exact = naive.least_squares(problem.rows, problem.votes, problem.points)
    copies = problem.estimates(problem.fit(subject)).reshape(problem.copies, -1)
    for extreme in (copies.min(axis=0), copies.max(axis=0)):
        for eta_hat, fitted in zip(extreme, chain(*exact), strict=True):
            yield {"eta_hat": eta_hat, "fitted": fitted}


def observe_coefficients(subject: Any, problem: Problem) -> Observations:
    rule = problem.fit(subject)
    exact = naive.least_squares(problem.rows, problem.votes, problem.rows)
    line = problem.rows @ rule.coef_.T + rule.intercept_
    for eta_hat, fitted in zip(line.ravel(), chain(*exact), strict=True):
        yield {"eta_hat": eta_hat, "fitted": fitted}


@st.composite
def scaled_problems(draw: st.DrawFn) -> Problem:
    """Small whole designs, often of low rank, with columns moved and scaled without rounding."""
    columns = draw(st.lists(st.sampled_from(_COLUMNS), min_size=1, max_size=3))
    problem = draw(problems(lattice_points(len(columns)), weighted=True))
    offsets, scales = np.array(columns).T
    return replace(problem, X=(offsets + scales * problem.rows).tolist(), queries=[])


def observe_free_fit(subject: Any, counts: list[tuple[int, int]]) -> Observations:
    """The groups stand at the corners of a simplex, so each has a parameter of its own."""
    corners = np.eye(len(counts))[:, 1:]
    rows = whole_sample(counts)
    problem = Problem([corners[i] for i, _ in rows], [y for _, y in rows], corners, 2)
    for (_, eta_hat), pair in zip(problem.estimates(problem.fit(subject)), counts, strict=True):
        yield {"eta_hat": eta_hat, "frequency": Fraction(pair[1], sum(pair))}


_COLUMNS = [(0, 1), (1.7e9, 1), (0, 2.0**-40), (0, 2.0**60), (1.7e9, 2592000)]
_LINE = Problem([(0,), (1,), (2,)], [0, 0, 1], [], 2)
_PLANE = Problem([(5, 0), (6, 30), (9, 10), (7, -20)], [0, 1, 2, 1], [], 3, weights=[1, 2, 1, 5])
_EXAMPLES = (
    _LINE,
    _PLANE,
    replace(_LINE, weights=[1, 5, 0.5]),
    Problem([(1.7e9 + 2592000 * i, i % 3 % 2) for i in range(8)], [0, 1, 2] * 2 + [0, 1], [], 4),
)
_LARGE = (
    Generated(6, 12, "lattice", {}),
    Generated(300, 6, "scales", {}, labels="strings"),
    Generated(300, 7, "collinear", {}, weights="whole"),
    Generated(300, 3, "offset", {}, weights="decimal", layout="columns"),
    Generated(500, 2, "lattice", {}, layout="float32"),
    Generated(20_000, 3, "collinear", {}),
    *(Generated(n, 2, "nearly collinear", {}) for n in (30, 1100)),
    # Nearly dependent and long, which the kernels factor in several runs.
    Generated(2500, 9, "nearly collinear", {}, weights="decimal", n_classes=4),
    Generated(3000, 3, "nearly collinear", {}, weights="whole", layout="columns"),
    *(Generated(n, 5, "one-hot", {}) for n in (1000, 5000)),
    # Well conditioned and long, which is solved from the normal equations.
    Generated(140_000, 2, "digits", {}, labels="gaps", copies=9000),
    Generated(1100, 9, "digits", {}, fitting="refit"),
    Generated(1500, 5, "lattice", {}, weights="whole", labels="wide"),
    Generated(2100, 2, "offset", {}, weights="whole", layout="columns"),
)
_GROUP = st.tuples(st.integers(0, 5), st.integers(0, 5)).filter(any)

CLAIMS = (
    BuiltIn(
        "least_squares.solves_normal_equations",
        "`eta_hat` is the weighted least-squares fit to the class indicators, also on collinear, "
        "constant, offset and badly scaled columns.",
        Property(
            scaled_problems(),
            observe_fit,
            scope="collinear, offset and badly scaled columns",
            examples=_EXAMPLES,
        ),
        Property(_LARGE, observe_fit, scope="large samples"),
        Property([_LINE, _PLANE], observe_coefficients, scope="coef_ and intercept_"),
        subject=LeastSquaresClassifier(),
        sources=[ravindran("slide at 16:10"), HASTIE],
    ),
    BuiltIn(
        "least_squares.free_fit_eq_frequency",
        "Where the model can fit each x freely, the frequency is the one value of least squared "
        "error.",
        Proof(),
        Property(
            st.lists(_GROUP, min_size=2, max_size=4),
            observe_free_fit,
            statement=statements.estimate_eq_frequency,
            scope="LeastSquaresClassifier on repeated points",
            examples=[[(2, 3), (1, 0)]],
            effort=0.5,
        ),
        subject=LeastSquaresClassifier(),
        certified=True,
        sources=[ravindran("after the slide at 16:10")],
    ),
)
