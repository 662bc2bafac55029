"""The decision rule and the three estimates, written from their definitions in Fractions."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = Sequence[Fraction]
Loss = Sequence[Sequence[Any]] | None


@lru_cache(maxsize=1024, typed=True)
def typed(number: Any) -> Fraction:
    """A float given as a loss or a bound means the decimal typed."""
    return Fraction(str(number))


def cost(loss: Loss, true: int, predicted: int) -> Fraction:
    return Fraction(true != predicted) if loss is None else typed(loss[true][predicted])


def costs(posterior: Vector, loss: Loss = None) -> list[Fraction]:
    """The expected loss of each decision. The posterior need not total 1."""
    possible = [(true, p) for true, p in enumerate(posterior) if p]
    return [
        sum((cost(loss, true, predicted) * p for true, p in possible), Fraction())
        for predicted in range(len(posterior))
    ]


def decide(posterior: Vector, loss: Loss = None, ties: str = "last") -> int:
    expected = costs(posterior, loss)
    least = min(expected)
    best = [decision for decision, each in enumerate(expected) if each == least]
    return best[-1] if ties == "last" else best[0]


def shares(counts: Sequence[Any]) -> list[Fraction]:
    total = sum(counts)
    return [Fraction(count, total) for count in counts]


def least_root(number: int, degree: int) -> int:
    """The least whole m with m^degree >= number."""
    root = 1
    while root**degree < number:
        root += 1
    return root


@lru_cache(maxsize=16)
def inner_edges(low: Fraction, high: Fraction, n_bins: int) -> list[float]:
    """Each edge is the double nearest its exact value. A range of no width is one bin."""
    steps = range(1, n_bins) if low < high else ()
    return [float(low + (high - low) * step / n_bins) for step in steps]


def cell_of(point: Sequence[float], edges: Sequence[Sequence[float]]) -> tuple[int, ...]:
    """Along each feature, the number of inner edges at or below the point."""
    return tuple(bisect_right(along, x) for x, along in zip(point, edges, strict=True))


def cell_frequencies(
    X: NDArray[Any],
    votes: NDArray[Any],
    queries: NDArray[Any],
    edges: Sequence[Sequence[float]],
    empty: str,
) -> list[list[Fraction]]:
    """The class shares in each query's cell. votes[i, k] is row i's weight, if of class k."""
    fallback = votes.sum(axis=0) if empty == "prior" else np.ones(votes.shape[1], int)

    @cache
    def in_cell(cell: tuple[int, ...]) -> list[Fraction]:
        inside = np.arange(len(X))
        for feature, position in enumerate(cell):
            walls = [-np.inf, *edges[feature], np.inf]
            column = X[inside, feature]
            inside = inside[(walls[position] <= column) & (column < walls[position + 1])]
        counts = votes[inside].sum(axis=0)
        return shares((counts if counts.any() else fallback).tolist())

    return [in_cell(cell_of(query, edges)) for query in queries]


def neighbor_frequencies(
    X: NDArray[Any], votes: NDArray[Any], queries: NDArray[Any], k: int
) -> list[list[Fraction]]:
    """The class shares among the k nearest rows. Rows tied at the k-th distance share."""
    frequencies, columns = [], X.T.copy()
    for query in queries:
        distances = np.zeros(len(X))
        for column, coordinate in zip(columns, query, strict=True):
            distances += (column - coordinate) ** 2
        reach = np.sort(distances)[k - 1]
        nearer = votes[distances < reach].sum(axis=0).tolist()
        tied = votes[distances == reach].sum(axis=0).tolist()
        share = Fraction(k - sum(nearer), sum(tied))
        frequencies.append([(a + share * b) / k for a, b in zip(nearer, tied, strict=True)])
    return frequencies


def least_squares_fit(
    X: NDArray[Any], votes: NDArray[Any], queries: NDArray[Any]
) -> list[list[Fraction]]:
    """Solve the weighted normal equations by elimination, and evaluate the fit at the queries.

    Where the columns are dependent this picks one solution. All solutions agree on the affine
    hull of the rows that have weight, so that is where the queries have to lie.
    """
    rows, groups = np.unique(X, axis=0, return_inverse=True)
    totals = np.zeros((len(rows), votes.shape[1]), votes.dtype)
    np.add.at(totals, groups, votes)
    design, targets = _with_intercept(rows), _exactly(totals)
    size = design.shape[1]
    system = design.T @ np.hstack([targets.sum(axis=1, keepdims=True) * design, targets])
    # The matrix is positive semidefinite, so a zero pivot has a zero row, and needs no swap.
    pivots = []
    for pivot in range(size):
        if system[pivot, pivot]:
            line = system[pivot] / system[pivot, pivot]
            system -= np.outer(system[:, pivot], line)
            system[pivot] = line
            pivots.append(pivot)
    return (_with_intercept(queries)[:, pivots] @ system[pivots, size:]).tolist()


def _exactly(values: NDArray[Any]) -> NDArray[Any]:
    return np.frompyfunc(Fraction, 1, 1)(values.astype(object))


def _with_intercept(rows: NDArray[Any]) -> NDArray[Any]:
    return _exactly(np.column_stack([np.ones(len(rows)), rows]))
