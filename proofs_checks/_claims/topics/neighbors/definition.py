"""Claims about the k-nearest-neighbour rule on a given sample."""

from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from hypothesis import strategies as st

from estimators import KNNClassifier
from proofs_checks._claims.built_in import BuiltIn, Observations, Proof, Property, Values
from proofs_checks._claims.cases.large_problems import Generated
from proofs_checks._claims.cases.problems import (
    CLOSE_CALLS,
    METRICS,
    TIES,
    Problem,
    against_frequencies,
    lattice_points,
    problems,
)
from proofs_checks._claims.observing.compiled_paths import by_each_path
from proofs_checks._claims.references import bayes_rule, naive
from proofs_checks._claims.sources import ravindran
from theory.statements import neighbors as statements


@by_each_path
def observe_frequencies(subject: Any, case: Problem | Generated) -> Observations:
    problem = case.problem
    k = problem.parameters.get("n_neighbors") or bayes_rule.least_root(len(problem.rows), 2)
    metric = problem.parameters.get("metric", "euclidean")
    reference = partial(naive.neighbors, problem.rows, problem.votes, metric=metric)
    exact = reference(problem.points, k)
    rule = problem.fit(subject)
    for values in against_frequencies(problem, rule, exact):
        yield values
    # Out of order, and with a repeat. No decision goes with these, so the last one stands.
    ks = [min(2 * k, len(problem.rows)), 1, k, 1]
    few = problem.points[:6]
    path = {each: reference(few, each) for each in {*ks} - {k}}
    path[k] = exact[:6]
    for each, estimates in zip(ks, rule.eta_hat_path(few, ks), strict=True):
        for eta_hat, frequency in set(zip(estimates.ravel(), chain(*path[each]), strict=True)):
            yield values | {"eta_hat": eta_hat, "frequency": frequency}


@st.composite
def tied_problems(draw: st.DrawFn) -> Problem:
    problem = draw(problems(_LATTICES[draw(st.integers(0, len(_LATTICES) - 1))]))
    k = draw(st.integers(0, len(problem.y)))
    metric = draw(st.sampled_from([{}, *({"metric": metric} for metric in METRICS)]))
    return replace(problem, parameters=({"n_neighbors": k} if k else {}) | metric)


@st.composite
def generated_problems(draw: st.DrawFn) -> Generated:
    n = draw(st.integers(2, 1500))
    return Generated(
        n,
        draw(st.sampled_from([1, 2, 3, 5, 12, 40])),
        draw(st.sampled_from(_SHAPES)),
        {"n_neighbors": draw(st.integers(1, n))},
        n_queries=8,
        seed=draw(st.integers(0, 999)),
    )


def observe_votes(subject: Any, case: tuple[list[int], int, str]) -> Values:
    """The labels stand in order of distance, so the first k vote."""
    labels, k, ties = case
    voters = labels[:k]
    X = [((-1) ** row * (row + 1),) for row in range(len(labels))]
    problem = Problem(X, labels, [(0,)], 4, {"n_neighbors": len(voters)}, ties=ties)
    candidates = range(4) if ties == "first" else range(3, -1, -1)
    (decision,) = problem.decisions(problem.fit(subject))
    return {"decision": decision, "plurality": max(candidates, key=voters.count)}


_LATTICES = [lattice_points(1, reach=4), lattice_points(2), lattice_points(4, reach=1)]
_SHAPES = [
    "uniform",
    "lattice",
    "decimals",
    "repeats",
    "clusters",
    "offset",
    "scales",
    "tails",
    "sorted",
    "shell",
    "outliers",
    "strays",
]
_EXAMPLES = (
    *(replace(problem, parameters={"n_neighbors": 1}) for problem in CLOSE_CALLS),
    Problem([(-1,), (0,), (1,), (5,)], [0, 0, 1, 1], [(0,), (3,)], 2, {"n_neighbors": 2}),
    # Each metric has another nearest row.
    *(
        Problem([(0, 13), (8, 9), (3, 11)], [0, 1, 2], [(0, 0)], 3, {"n_neighbors": 1} | metric)
        for metric in ({}, {"metric": "manhattan"}, {"metric": "chebyshev"})
    ),
    Generated(16, 1, "uniform", {}),
    Generated(17, 2, "uniform", {}),
)
_LARGE = (
    Generated(6000, 12, "shell", {"n_neighbors": 5}, n_queries=4),
    Generated(600, 2, "uniform", {}, labels="strings", layout="float32", fitting="refit"),
    Generated(600, 20, "uniform", {}, labels="signed", layout="columns", fitting="refit"),
    # Several blocks of queries.
    Generated(50, 2, "uniform", {"n_neighbors": 3, "n_jobs": 2}, copies=12_000),
    Generated(50, 2, "uniform", {"n_neighbors": 20}, copies=12_000),
    # More votes than 16 bits hold, and more classes than 8 bits do.
    *(Generated(150_000, d, "uniform", {"n_neighbors": 140_000}, n_queries=4) for d in (1, 2)),
    *(Generated(900, d, "uniform", {}, n_queries=2, n_classes=300) for d in (1, 2, 12)),
    # A small k and thousands of queries, which are searched in packets.
    *(
        Generated(500, d, shape, {"n_neighbors": k}, n_queries=400, copies=11)
        for d, shape, k in (
            (1, "uniform", 16),
            (2, "lattice", 5),
            (3, "tails", 1),
            (4, "repeats", 9),
        )
    ),
    # The searches for one feature, for a few and for many.
    *(
        Generated(3000, d, shape, {"n_neighbors": k}, n_queries=12)
        for d in (1, 2, 5, 64)
        for shape in _SHAPES
        for k in (5, 200)
    ),
    # The screen in cells, and in 16-bit integers.
    *(
        Generated(n, d, shape, {"n_neighbors": 5}, n_queries=12)
        for n, d in ((8500, 8), (300, 257))
        for shape in ("uniform", "lattice", "clusters", "shell")
    ),
    # The other metrics, alone and in packets.
    *(
        Generated(500, d, shape, {"n_neighbors": k, "metric": metric}, n_queries=50, copies=90)
        for metric in METRICS[1:]
        for d, shape, k in ((2, "decimals", 5), (3, "uniform", 60), (12, "lattice", 9))
    ),
    *(
        Generated(300, 24, shape, {"n_neighbors": 5, "metric": metric}, n_queries=100)
        for metric in METRICS[1:]
        for shape in ("edges", "clusters")
    ),
    # So many queries that they are reordered, guess their radius, and are shared among threads.
    *(
        Generated(2000, d, shape, {"n_neighbors": k, "n_jobs": 2}, n_queries=600, n_classes=2)
        for d, shape, k in (
            (1, "clusters", 45),
            (1, "decimals", 45),
            (2, "uniform", 5),
            (2, "clusters", 120),
            (2, "lattice", 45),
            (3, "tails", 20),
            (9, "clusters", 7),
        )
    ),
)

CLAIMS = (
    BuiltIn(
        "neighbors.estimate_eq_frequency",
        "`eta_hat` and `eta_hat_path` are the class frequencies among the k nearest points in each "
        "metric, with ties at the k-th distance shared, and `predict` is the exact Bayes "
        "decision.",
        Property(
            tied_problems(),
            observe_frequencies,
            scope="points at equal distances",
            examples=_EXAMPLES,
        ),
        Property(
            generated_problems(), observe_frequencies, scope="random samples, d = 1..40", effort=0.3
        ),
        Property(_LARGE, observe_frequencies, scope="large samples"),
        subject=KNNClassifier(),
        sources=[ravindran("after the slide at 11:31")],
    ),
    BuiltIn(
        "neighbors.vote_eq_argmax",
        "The class with most votes has the greatest share of them. The formula is the case K = 3.",
        Proof(*map(statements.vote_eq_argmax, range(2, 5)), scope="K = 2..4"),
        Property(
            st.tuples(st.lists(st.integers(0, 3), min_size=1), st.integers(1, 9), TIES),
            observe_votes,
            statement=statements.decision_eq_plurality,
            scope="KNNClassifier on small samples",
            examples=[([0, 1, 0], 2, "last"), ([0, 1, 1], 2, "first")],
        ),
        statement=statements.vote_eq_argmax(3),
        subject=KNNClassifier(),
        coq={"Neighbors.vote_eq_argmax": "any K"},
        certified=True,
        sources=[ravindran("slide at 11:31")],
    ),
)
