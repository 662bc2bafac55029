"""Claims that hold `HistogramClassifier` to its definition, and its counts to their law."""

import math
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from hypothesis import strategies as st

import theory
from estimators import HistogramClassifier
from proofs_checks._claims.built_in import BuiltIn, Observations, Property
from proofs_checks._claims.cases.fixed_distributions import STRAYS
from proofs_checks._claims.cases.large_problems import Generated
from proofs_checks._claims.cases.problems import (
    CLOSE_CALLS,
    EMPTY,
    Problem,
    against_frequencies,
    problems,
    unless_default,
)
from proofs_checks._claims.observing.comparisons import side_by_side
from proofs_checks._claims.observing.compiled_paths import by_each_path, compiled, in_numpy
from proofs_checks._claims.observing.expected_warnings import lone_rows
from proofs_checks._claims.references import bayes_rule, exact_means, naive
from proofs_checks._claims.sources import nowak
from proofs_checks.strategies import Atoms, atoms
from theory.statements.truth import eq_reference


def _observe_frequencies(subject: Any, case: Problem | Generated) -> Observations:
    problem = case.problem
    with lone_rows():
        rule = problem.fit(subject)
    return against_frequencies(problem, rule, _frequencies(problem))


observe_frequencies = in_numpy(_observe_frequencies)
observe_compiled = compiled(_observe_frequencies)


def spans_of(problem: Problem) -> list[tuple[Any, Any]]:
    """The two ends of the grid along each feature."""
    counted = problem.rows[problem.votes.any(axis=1)]
    ends = problem.parameters.get("bounds") or (counted.min(axis=0), counted.max(axis=0))
    lows, highs = (np.broadcast_to(end, counted.shape[1]).tolist() for end in ends)
    return list(zip(lows, highs, strict=True))


def _frequencies(problem: Problem) -> list[list[Fraction]]:
    X, settings = problem.rows, problem.parameters
    n_bins = settings.get("n_bins", "auto")
    if n_bins == "auto":
        # Whole weights count as repeated rows.
        is_whole = naive.are_whole(problem.weights or ())
        n_bins = bayes_rule.least_root(problem.votes.sum() if is_whole else len(X), X.shape[1] + 2)
    sizes = np.broadcast_to(n_bins, X.shape[1]).tolist()
    grid = [naive.Bins(*span, m) for span, m in zip(spans_of(problem), sizes, strict=True)]
    return naive.histogram(X, problem.votes, problem.points, grid, settings.get("empty", "prior"))


def near_edges(low: float, high: float, n_bins: int) -> list[float]:
    """The edges and midpoints of a grid, half a cell beyond it, and the doubles beside each."""
    start, width = bayes_rule.typed(low), bayes_rule.typed(high) - bayes_rule.typed(low)
    # Of a fine grid, only the cells at either end and in the middle.
    places = (i for i in range(-1, 2 * n_bins + 2) if min(i % n_bins, -i % n_bins) < 12)
    steps = [float(start + width * place / (2 * n_bins)) for place in places]
    return steps + [math.nextafter(edge, way) for edge in steps for way in (-1e300, 1e300)]


_FITTINGS = ["fit", "refit", "partial_fit", "merge"]
_SPANS = [(0, 1), (0.1, 0.9), (-1, 2.3), (1e9, 1e9 + 0.7), (-1e-9, 3e-9)]


@cache
def _coordinates(span: tuple[float, float], n_bins: int) -> st.SearchStrategy[float]:
    return st.sampled_from(near_edges(*span, n_bins))


@st.composite
def gridded_problems(draw: st.DrawFn) -> Problem:
    n_bins = draw(st.integers(1, 7))
    spans = draw(st.lists(st.sampled_from(_SPANS), min_size=1, max_size=2))
    points = st.tuples(*(_coordinates(span, n_bins) for span in spans))
    problem = draw(problems(points, weighted=True))
    parameters = dict(n_bins=n_bins, **unless_default(empty=draw(EMPTY)))
    if not draw(st.integers(0, 3)):
        return replace(problem, parameters=parameters)
    parameters["bounds"] = tuple(zip(*spans, strict=True))
    # In parts, a class may be missing from the first, and no part may be without weight.
    if problem.listing != "sample" and all(problem.weights or [1]):
        problem = replace(problem, fitting=draw(st.sampled_from(_FITTINGS)))
    return replace(problem, parameters=parameters)


def edge_sweep(low: float, high: float, n_bins: int) -> Problem:
    """Every double on or beside an edge is a row and a query, with labels that cycle."""
    X = [(x,) for x in sorted(near_edges(low, high, n_bins))]
    y = [row % 3 for row in range(len(X))]
    return Problem(X, y, X, 3, {"n_bins": n_bins, "bounds": (low, high)})


def on_unit_cube(n_bins: Any, **settings: Any) -> dict[str, Any]:
    return dict(n_bins=n_bins, bounds=(0, 1), **settings)


_BOX = {"n_bins": 2, "bounds": ((0, 2), (1, 6))}
_GAP = Problem([(0.1,), (0.2,), (0.3,)], [0, 0, 1], [(0.9,), (0.1,)], 2, on_unit_cube(2))
_SWEEPS = [edge_sweep(*span, m) for span, m in zip(_SPANS, (10, 4, 7, 3, 5), strict=True)]
_EXAMPLES = (
    *CLOSE_CALLS,
    _GAP,
    replace(_GAP, parameters=on_unit_cube(2, empty="uniform")),
    replace(_GAP, weights=[0.1, 0, 2]),
    replace(_GAP, fitting="refit", parameters={"n_bins": 3}),
    replace(_GAP, weights=[1, 2, 0], parameters={"n_bins": 2}, queries=_GAP.X),
    replace(_GAP, weights=[2**61, 2**61, 1], loss=[[0, 1], [2**62, 0]], fitting="merge"),
    Problem([(0.5, 0), (0.5, 1)], [0, 1], [(0, 0), (1, 1)], 2, {"n_bins": 2}),
    replace(_GAP, weights=[1, 0, 2], fitting="partial_fit"),
    replace(_GAP, weights=[1, 1e-30, 1e30], fitting="merge"),
    Problem([(0.4, 3), (0.6, 3), (0.6, 5)], [0, 1, 2], [(0, 3.9), (1, 0), (1, 4)], 3, _BOX),
    # Each part brings a class of its own.
    *(
        replace(_GAP, y=[2, 0, 1], n_classes=3, labels=labels, listing="sample", fitting=fitting)
        for labels, fitting in product(("gaps", "wide", "strings"), ("partial_fit", "merge"))
    ),
    *_SWEEPS,
)
_IN_NUMPY = (
    Generated(300, 3, "edges", on_unit_cube(60), labels="signed"),
    Generated(100, 70, "siblings", on_unit_cube(4), labels="strings", fitting="merge"),
)
_LARGE = (
    # "auto" at a perfect power, where a float root is too large, and just past one.
    Generated(3125, 3, "uniform", {}),
    *(Generated(n, 1, "uniform", {}) for n in (1, 2, 8, 9, 27, 28, 64, 65, 200)),
    Generated(64, 1, "uniform", {}, weights="decimal"),
    Generated(40, 1, "uniform", {}, weights="whole"),
    Generated(5000, 2, "tails", {}, labels="floats"),
    Generated(2000, 2, "clusters", {}, labels="strings", layout="columns"),
    # Several blocks of rows and of queries, in two threads.
    Generated(600_000, 1, "edges", on_unit_cube(3, n_jobs=2), copies=12_000, labels="gaps"),
    Generated(140_000, 2, "edges", on_unit_cube(4, n_jobs=2), n_queries=200, labels="signed"),
    Generated(140_000, 2, "repeats", on_unit_cube(6000, n_jobs=2), copies=6000),
    Generated(2000, 1, "edges", on_unit_cube(60), n_queries=4, n_classes=300),
    Generated(3000, 2, "edges", on_unit_cube(6), n_queries=200, labels="objects"),
    Generated(3000, 3, "edges", on_unit_cube(5), layout="float32", n_classes=12),
    Generated(3000, 4, "edges", on_unit_cube(3), n_classes=2),
    # More cells than rows, keys of several words, and too many bins for a table of edges.
    Generated(900, 3, "edges", on_unit_cube(12), n_queries=2000),
    Generated(900, 3, "edges", on_unit_cube(60, empty="uniform"), n_queries=1000),
    *(Generated(900, 70, "siblings", on_unit_cube(m), n_queries=150) for m in (2, 4, 5)),
    Generated(900, 70, "siblings", on_unit_cube(2), n_queries=100, fitting="merge"),
    Generated(300, 6, "siblings", on_unit_cube(20_000)),
    Generated(300, 3, "collinear", {"n_bins": 20_000}),
    *(edge_sweep(*span, 20_000) for span in _SPANS),
    Generated(900, 1, "edges", on_unit_cube(18_000)),
    Generated(900, 2, "uniform", on_unit_cube(20_000)),
    Generated(900, 2, "lattice", {"n_bins": 20_000}),
    Generated(700, 2, "edges", on_unit_cube(4), weights="whole"),
    Generated(700, 3, "siblings", on_unit_cube(60), weights="decimal"),
    Generated(700, 1, "edges", on_unit_cube(60), weights="decimal", fitting="partial_fit"),
    Generated(90, 1, "edges", on_unit_cube(12), weights="wide", fitting="merge"),
    Generated(3000, 2, "edges", on_unit_cube(60), labels="strings", fitting="merge"),
    Generated(3000, 2, "edges", on_unit_cube(60), fitting="partial_fit"),
)


@compiled
def observe_singly(subject: Any, problem: Problem) -> Observations:
    """One query on an edge can send a kernel's batch down a careful path, so each goes alone."""
    with lone_rows():
        rule = problem.fit(subject)
    for query, exact in zip(problem.queries, _frequencies(problem), strict=True):
        yield from against_frequencies(replace(problem, queries=[query]), rule, [exact])


def observe_edges(subject: Any, problem: Problem) -> Observations:
    rule, n_bins = problem.fit(subject), problem.parameters["n_bins"]
    low, high = problem.parameters["bounds"]
    inner = map(naive.Bins(low, high, n_bins).edge, range(1, n_bins))
    return side_by_side([rule.n_bins_, rule.edges_], [n_bins, [[low, *inner, high]]])


def observe_count_law(_: None, case: tuple[Atoms, int, int]) -> Observations:
    """Tally (N, B) in each cell over every ordered sample, which takes no law for granted."""
    truth, n, n_bins = case
    table = exact_means.cell_table(truth, n_bins)
    rows = [(cell, y, p) for cell, joint in table.items() for y, p in enumerate(joint) if p]
    law: dict[Any, Fraction] = defaultdict(Fraction)
    for sample in product(rows, repeat=n):
        chance = math.prod(p for _, _, p in sample)
        for cell in table:
            labels = [y for where, y, _ in sample if where == cell]
            law[cell, len(labels), sum(labels)] += chance
    masses = theory.cell_probabilities(truth.distribution, n_bins)
    means = theory.eta_bar(truth.distribution, n_bins)
    for cell, joint, (_, q) in zip(table, masses, means, strict=True):
        known = {"n": n, "p": sum(joint), "q": q}
        for size in range(n + 1):
            for ones in range(size + 1):
                yield known | {"probability": law[cell, size, ones], "N": size, "B": ones}


CLAIMS = (
    BuiltIn(
        "histogram.estimate_eq_frequency",
        "`eta_hat` is the class frequency in the cell of x, and `predict` is its exact Bayes "
        "decision: with any loss, labels and weights, and after `partial_fit` or `merge`.",
        Property(
            gridded_problems(),
            by_each_path(_observe_frequencies),
            scope="points on and beside cell edges",
            examples=_EXAMPLES,
            effort=1.5,
        ),
        Property(_IN_NUMPY, observe_frequencies, scope="many cells, in NumPy"),
        Property(_LARGE, observe_compiled, scope="large samples"),
        Property(_SWEEPS, observe_singly, scope="one query at a time"),
        Property(_SWEEPS, observe_edges, statement=eq_reference, scope="the fitted edges_"),
        subject=HistogramClassifier(),
        coq={
            "Rational.estimate_eq_frequency": "the rule that Coq runs is that of the theorems",
            "Rational.predict_eq_bayes_decision": "the same, for its decisions",
        },
        sources=[nowak("(13)-(14), (18)")],
    ),
    BuiltIn(
        "histogram.counts_are_binomial",
        "The number N of points in a cell is Binomial(n, p), and given N the number B with label "
        "1 is Binomial(N, q), where p is the cell's probability and q its mean of eta.",
        Property(
            st.tuples(atoms(), st.integers(1, 3), st.integers(1, 2)),
            observe_count_law,
            scope="every sample, n = 1..3",
            examples=[(STRAYS, 3, 2)],
            effort=0.4,
        ),
        coq={"Histogram.counts_are_binomial": "any n, K and partition"},
        instance="counts_are_binomial",
        sources=[nowak("(17), (19)")],
    ),
)
