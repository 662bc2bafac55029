"""Claims about the options of k-NN: weighted votes, lists of neighbours, and its choice of k."""

from dataclasses import replace
from itertools import islice, product
from typing import Any

import numpy as np
from hypothesis import strategies as st

from estimators import KNNClassifier
from proofs_checks._claims.built_in import BuiltIn, Observations, Property
from proofs_checks._claims.cases.large_problems import Generated
from proofs_checks._claims.cases.problems import (
    CLOSE_CALLS,
    METRICS,
    Problem,
    against_frequencies,
    lattice_points,
    problems,
)
from proofs_checks._claims.observing.comparisons import side_by_side
from proofs_checks._claims.observing.compiled_paths import by_each_path
from proofs_checks._claims.references import bayes_rule, naive, weighted_neighbors
from theory.statements.truth import eq_reference

_VOTINGS = "uniform", "distance"
_LATTICES = st.sampled_from([lattice_points(1, reach=6), lattice_points(2)])


def _amounts(problem: Problem) -> list[Any]:
    weights = [1] * len(problem.y) if problem.weights is None else problem.weights
    return weighted_neighbors.as_rows(weights, are_whole=naive.are_whole(weights))


@st.composite
def weighted_problems(draw: st.DrawFn) -> Problem:
    problem = draw(problems(draw(_LATTICES), weighted=True))
    parameters = {
        "n_neighbors": draw(st.integers(0, int(sum(_amounts(problem))))) or "auto",
        "weights": draw(st.sampled_from(_VOTINGS)),
        "metric": draw(st.sampled_from(METRICS)),
    }
    return replace(problem, parameters=parameters)


@by_each_path
def observe_votes(subject: Any, case: Problem | Generated) -> Observations:
    problem = case.problem
    sample, k = (problem.rows, problem.y, _amounts(problem)), problem.parameters["n_neighbors"]
    k = bayes_rule.least_root(sum(sample[2]), 2) if k == "auto" else k
    exact = [
        weighted_neighbors.estimate(sample, problem.n_classes, query, k, problem.parameters)
        for query in problem.points
    ]
    return against_frequencies(problem, problem.fit(subject), exact)


@by_each_path
def observe_lists(subject: Any, case: Problem | Generated) -> Observations:
    """For the queries, and for the first training rows, none of which is its own neighbour."""
    problem = case.problem
    rule, metric = problem.fit(subject), problem.parameters.get("metric", "euclidean")
    rows = np.flatnonzero(_amounts(problem)).tolist()
    k = min(rule.n_neighbors_, len(rows))
    for asked, size in (problem.points, k), (None, k - 1):
        if not size:
            continue
        found = np.stack(rule.kneighbors(asked, size), axis=2).tolist()
        for place, query in enumerate(problem.rows[:4] if asked is None else asked):
            others = [row for row in rows if asked is not None or row != place]
            groups = weighted_neighbors.in_order(problem.rows, others, query, metric)
            listed = list(islice(([d, row] for d, tied in groups for row in tied), size))
            # The first place that differs, or else the last.
            pairs = list(zip(found[place], listed, strict=True))
            yield from side_by_side(*next((p for p in pairs if p[0] != p[1]), pairs[-1]))


@by_each_path
def observe_choice(subject: Any, case: Problem | Generated) -> Observations:
    problem = replace(case.problem, parameters={**case.parameters, "n_neighbors": "loo"})
    rule, risks = problem.fit(subject), weighted_neighbors.leave_one_out_risks(problem)
    best = max(k for k in risks if risks[k] == min(risks.values()))
    rounded = [(k, float(risk)) for k, risk in risks.items()]
    return side_by_side([rule.n_neighbors_, rule.loo_risks_.items()], [best, rounded])


def _by_distance(k: int, metric: str = "euclidean") -> dict[str, Any]:
    return {"n_neighbors": k, "weights": "distance", "metric": metric}


_LINE = Problem([(0,), (1,), (2,), (4,), (7,)], [0, 1, 0, 1, 1], [(0,), (3,), (0.4,)], 2)
_WEIGHTED = (
    *(replace(problem, parameters=_by_distance(1), queries=[(3,)]) for problem in CLOSE_CALLS),
    # 1/5 + 1/20 = 1/6 + 1/12 and 1/10 + 1/15 = 1/6, though not in floats.
    *(
        Problem([(x,) for x in xs], y, [(0,)], 2, _by_distance(len(y)), ties=ties)
        for xs, y in (([5, 20, 6, 12], [0, 0, 1, 1]), ([10, 15, 6], [0, 0, 1]))
        for ties in ("last", "first")
    ),
    *(
        replace(_LINE, weights=weights, parameters={"n_neighbors": k, "weights": voting})
        for weights in ([2, 0, 1, 3, 1], [9, 1, 20, 5, 7], [0.1, 0.3, 0, 0.2, 0.4], [0.2] * 5)
        for k, voting in product((3, "auto"), _VOTINGS)
    ),
    replace(_LINE, weights=[1e-200, 1, 1e200, 0.5, 1], parameters=_by_distance(2)),
    replace(_LINE, weights=[2**52, 1, 2**52, 2**51, 3], parameters={"n_neighbors": 2**53}),
)
_LARGE = (
    *(
        Generated(400, d, shape, _by_distance(k, metric), n_queries=4, weights=weights)
        for d, shape, k, metric, weights in (
            (2, "uniform", 70, "euclidean", None),
            (3, "lattice", 9, "chebyshev", "whole"),
            (2, "repeats", 80, "manhattan", "decimal"),
            (12, "clusters", 5, "euclidean", "wide"),
        )
    ),
    Generated(400, 6, "lattice", {"n_neighbors": 9}, n_queries=4, weights="decimal"),
    Generated(50, 2, "uniform", _by_distance(30) | {"n_jobs": 2}, n_queries=4, copies=2000),
)
_LISTED = (
    *(
        Generated(n, d, shape, {"n_neighbors": k, "metric": metric}, n_queries=4)
        for n, d, shape, k, metric in (
            (600, 2, "uniform", 31, "euclidean"),
            (600, 2, "repeats", 200, "manhattan"),
            (600, 3, "lattice", 70, "chebyshev"),
            (600, 12, "repeats", 100, "euclidean"),
            (600, 12, "outliers", 3, "euclidean"),
        )
    ),
    Generated(300, 9, "digits", {}, n_queries=4, weights="whole"),
)
_TUNED = (
    *(
        Generated(18, 2, shape, {"weights": voting}, weights=weights, seed=1)
        for shape, voting, weights in (
            ("uniform", "uniform", None),
            ("repeats", "uniform", None),
            ("lattice", "distance", None),
            ("lattice", "uniform", "whole"),
            ("repeats", "distance", "decimal"),
            ("uniform", "uniform", "decimal"),
        )
    ),
    replace(_LINE, y=[1] * 5),  # Every k loses nothing.
    replace(_LINE, weights=[9, 1, 20, 5, 7], loss=[[0, 0.3], [2, 0]]),
)

CLAIMS = (
    BuiltIn(
        "neighbors.estimate_eq_weighted_frequency",
        "With sample weights, or votes divided by their distance, `eta_hat` is each class's share "
        "of the votes of the nearest rows that weigh k, and `predict` is the exact Bayes decision.",
        Property(
            weighted_problems(),
            observe_votes,
            scope="points at equal distances",
            examples=_WEIGHTED,
            effort=0.4,
        ),
        Property(_LARGE, observe_votes, scope="larger samples"),
        subject=KNNClassifier(),
    ),
    BuiltIn(
        "neighbors.kneighbors_eq_sorted_rows",
        "`kneighbors` gives the first k training rows in the order of their distance and then of "
        "their position, with those distances.",
        Property(
            weighted_problems(),
            observe_lists,
            scope="points at equal distances",
            examples=[replace(_LINE, weights=[2, 0, 1, 3, 1], parameters={"n_neighbors": 4})],
            effort=0.3,
        ),
        Property(_LISTED, observe_lists, scope="larger samples"),
        statement=eq_reference,
        subject=KNNClassifier(),
    ),
    BuiltIn(
        "neighbors.loo_eq_refits",
        "`loo_risks_` holds each k's mean loss when every row is predicted from all the others, "
        'and "loo" takes the greatest k of least loss.',
        Property(
            weighted_problems().filter(lambda problem: sum(_amounts(problem)) > 1),
            observe_choice,
            scope="small samples, with any loss and weights",
            examples=_TUNED,
            effort=0.3,
        ),
        statement=eq_reference,
        subject=KNNClassifier(),
    ),
)
