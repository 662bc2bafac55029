"""Lists of neighbours, weighted votes and leave-one-out losses, written from their definitions."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from proofs_checks._claims.references import bayes_rule, naive


def in_order(
    X: NDArray[Any], rows: Sequence[int], query: NDArray[Any], metric: str
) -> Iterator[tuple[float, list[int]]]:
    """Each distance from the query, the least first, with those of the rows that lie at it."""
    distances = naive.distances(X.T, query, metric).tolist()
    for distance, tied in groupby(sorted(rows, key=distances.__getitem__), distances.__getitem__):
        yield math.sqrt(distance) if metric == "euclidean" else distance, list(tied)


def as_rows(weights: Sequence[Any], *, are_whole: bool) -> list[Any]:
    """How many rows each weight stands for. Unless whole, the positive ones average 1."""
    if are_whole:
        return [int(weight) for weight in weights]
    exact = [Fraction(weight) for weight in weights]
    scale = sum(map(bool, exact)) / sum(exact)
    return [weight * scale for weight in exact]


def estimate(
    sample: tuple[NDArray[Any], Sequence[int], Sequence[Any]],
    n_classes: int,
    query: NDArray[Any],
    k: int,
    settings: Mapping[str, Any],
) -> list[Fraction]:
    """Hand out k votes to (X, y, amounts of rows), nearest first, and count them by class."""
    X, y, amounts = sample
    votes, left = [Fraction()] * n_classes, Fraction(k)
    rows = np.flatnonzero(amounts).tolist()
    for distance, tied in in_order(X, rows, query, settings.get("metric", "euclidean")):
        present = sum(amounts[row] for row in tied)
        given = min(left, Fraction(present))
        is_divided = settings.get("weights") == "distance"
        worth = 1 / Fraction(distance) if is_divided and distance else 1
        for row in tied:
            votes[y[row]] += worth * given * amounts[row] / present
        left -= given
        if not left or (is_divided and not distance):
            break
    return bayes_rule.shares(votes)


def leave_one_out_risks(problem: Any) -> dict[int, Fraction]:
    """For each k that "loo" tries, the mean loss of the rule on all rows but the one predicted."""
    X, y = problem.rows, list(map(int, problem.y))
    weights = [1] * len(y) if problem.weights is None else list(problem.weights)
    are_whole = naive.are_whole(weights)
    amounts = as_rows(weights, are_whole=are_whole)
    n = int(sum(amounts))
    ks = [2**i for i in range(60) if 2**i < n and 2**i <= max(256, 2 * math.isqrt(n))]
    risks = dict.fromkeys(ks, Fraction())
    for row in np.flatnonzero(weights):
        others = [*weights[:row], weights[row] - 1 if are_whole else 0, *weights[row + 1 :]]
        sample = X, y, as_rows(others, are_whole=are_whole)
        for k in ks:
            eta = estimate(sample, problem.n_classes, X[row], k, problem.parameters)
            decision = bayes_rule.decide(eta, problem.loss, problem.ties)
            risks[k] += bayes_rule.cost(problem.loss, y[row], decision) * amounts[row] / n
    return risks
