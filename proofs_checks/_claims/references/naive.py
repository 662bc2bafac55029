"""The histogram, nearest-neighbour and least-squares estimates, written from their definitions.

Each takes the training rows `X`, their `votes` and some `queries`, and returns for each query the
estimate of the posterior, in Fractions. The claims and the estimators' own tests both use them.
"""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray

from proofs_checks._claims.references.bayes_rule import shares, typed


def votes(y: Any, n_classes: int, weights: Any = None) -> NDArray[Any]:
    """Of shape (n, K): each row's exact weight, in the column of its class."""
    indicators = np.eye(n_classes, dtype=int)[np.asarray(y)]
    if weights is None:
        return indicators
    return indicators * np.array([[Fraction(weight)] for weight in weights])


def are_whole(weights: Sequence[Any]) -> bool:
    """Whether the weights stand for so many copies of their rows."""
    return all(weight % 1 == 0 and weight < 2**53 for weight in weights)


class Bins:
    """Equal bins along one feature. A range of no width is one bin.

    `edge(i)` is the double nearest the exact i-th edge. It is computed on demand, since there may
    be 10^15 of them.
    """

    def __init__(self, low: Any, high: Any, n_bins: int) -> None:
        start, width = typed(low), typed(high) - typed(low)
        self.inner = range(1, n_bins if width else 1)
        self.edge = cache(lambda i: float(start + width * i / n_bins))

    def position(self, x: float) -> int:
        """The number of inner edges at or below x."""
        return bisect_right(self.inner, x, key=self.edge)

    def ends(self, position: int) -> tuple[float, float]:
        """The bin is [low, high), and the outer bins reach to infinity."""
        low = self.edge(position) if position in self.inner else -np.inf
        return low, self.edge(position + 1) if position + 1 in self.inner else np.inf


def histogram(
    X: NDArray[Any], votes: NDArray[Any], queries: NDArray[Any], grid: Sequence[Bins], empty: str
) -> list[list[Fraction]]:
    """The class frequencies in each query's cell."""
    fallback = votes.sum(axis=0) if empty == "prior" else np.ones(votes.shape[1], int)

    @cache
    def in_cell(*cell: int) -> list[Fraction]:
        inside = np.arange(len(X))
        for feature, position in enumerate(cell):
            (low, high), column = grid[feature].ends(position), X[inside, feature]
            inside = inside[(low <= column) & (column < high)]
        counts = votes[inside].sum(axis=0)
        return shares((counts if counts.any() else fallback).tolist())

    return [in_cell(*map(Bins.position, grid, query)) for query in queries.tolist()]


@np.errstate(over="ignore")
def distances(columns: NDArray[Any], query: NDArray[Any], metric: str) -> NDArray[Any]:
    """From the query to each row, in float64. The Euclidean distance is squared."""
    gaps = np.abs(columns - query[:, None])
    if metric == "chebyshev":
        return gaps.max(axis=0)
    # The order of the sum is part of the rule.
    return sum(gaps**2 if metric == "euclidean" else gaps, np.zeros(gaps.shape[1]))


def neighbors(
    X: NDArray[Any], votes: NDArray[Any], queries: NDArray[Any], k: int, metric: str = "euclidean"
) -> list[list[Fraction]]:
    """The class frequencies among the k nearest rows. Rows tied at the k-th distance share."""
    frequencies, columns, labels = [], X.T.copy(), votes.argmax(axis=1)
    for query in queries:
        lengths = distances(columns, query, metric)
        radius = np.partition(lengths, k - 1)[k - 1]
        nearer = np.bincount(labels[lengths < radius], minlength=votes.shape[1])
        tied = np.bincount(labels[lengths == radius], minlength=votes.shape[1])
        # Each tied row gets an equal part of the votes that the nearer rows leave.
        frequencies.append(shares((nearer * tied.sum() + tied * (k - nearer.sum())).tolist()))
    return frequencies


def least_squares(
    X: NDArray[Any], votes: NDArray[Any], queries: NDArray[Any]
) -> list[list[Fraction]]:
    """Solve the weighted normal equations exactly, and evaluate the fit at the queries.

    Where the columns are dependent this picks one solution. All solutions agree on the affine
    hull of the rows that have weight, so that is where the queries have to lie.
    """
    distinct: dict[tuple[float, ...], int] = {}
    groups = [distinct.setdefault(row, len(distinct)) for row in zip(*X.T.tolist(), strict=True)]
    totals = np.zeros((len(distinct), votes.shape[1]), votes.dtype)
    np.add.at(totals, groups, votes)
    design, targets = _with_intercept(list(distinct)), _exactly(totals)
    weighted = np.hstack([targets.sum(axis=1, keepdims=True) * design, targets])
    system, rank = (fmpq_mat(design.T.tolist()) * fmpq_mat(weighted.tolist())).rref()
    # Each row of the echelon form gives the coefficients of its leading column. The others are 0.
    solved = np.array(system.tolist()[:rank])
    fitted = _with_intercept(queries)[:, (solved != 0).argmax(axis=1)] @ solved[:, len(design.T) :]
    return [[Fraction(int(value.p), int(value.q)) for value in row] for row in fitted]


def _exactly(values: NDArray[Any]) -> NDArray[Any]:
    return np.frompyfunc(lambda x: fmpq(*x.as_integer_ratio()), 1, 1)(values.astype(object))


def _with_intercept(rows: Any) -> NDArray[Any]:
    return _exactly(np.column_stack([np.ones(len(rows)), rows]))
