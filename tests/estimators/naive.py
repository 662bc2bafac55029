"""The rules as their definitions read: slow, exact, and sharing no code with the package."""

import bisect
from fractions import Fraction

import numpy as np
import sympy


def typed(number):
    return Fraction(str(number))


def floats(rows):
    return np.array([[float(value) for value in row] for row in rows])


def decide(eta, loss=None, ties="last"):
    """The column of least expected loss in each row."""
    decisions = []
    for row in eta:
        classes = range(len(row))
        risks = [
            sum(Fraction(row[i]) * (i != j if loss is None else typed(loss[i][j])) for i in classes)
            for j in classes
        ]
        best = [j for j in classes if risks[j] == min(risks)]
        decisions.append(best[-1] if ties == "last" else best[0])
    return decisions


def edge(i, n_bins, low, high):
    return float(typed(low) + (typed(high) - typed(low)) * Fraction(i, n_bins))


def histogram(X, y, queries, n_classes, n_bins, low, high, *, weights=None, empty="prior"):
    def cell(row):
        inner = range(1, n_bins)
        return tuple(
            bisect.bisect_right(inner, x, key=lambda i: edge(i, n_bins, low, high)) for x in row
        )

    cells, prior = {}, [Fraction(0)] * n_classes
    weights = [1] * len(X) if weights is None else np.asarray(weights).tolist()
    for row, label, weight in zip(X.tolist(), y, weights, strict=True):
        if weight:
            cells.setdefault(cell(row), [Fraction(0)] * n_classes)[label] += Fraction(weight)
            prior[label] += Fraction(weight)
    fallback = prior if empty == "prior" else [Fraction(1)] * n_classes
    counts = [cells.get(cell(row), fallback) for row in queries.tolist()]
    return [[count / sum(row) for count in row] for row in counts]


def neighbors(X, y, queries, n_classes, k):
    eta = []
    for query in queries:
        distances = np.zeros(len(X))
        with np.errstate(over="ignore"):
            for column, value in zip(X.T, query, strict=True):
                distances = distances + (column - value) * (column - value)
        radius = np.sort(distances)[k - 1]
        inside = np.bincount(y[distances < radius], minlength=n_classes).tolist()
        tied = np.bincount(y[distances == radius], minlength=n_classes).tolist()
        share = Fraction(k - sum(inside), sum(tied))
        eta.append([(a + b * share) / k for a, b in zip(inside, tied, strict=True)])
    return eta


def least_squares(X, y, n_classes, weights=None):
    """The fitted values at the training rows, which are unique even where coefficients are not."""
    design = sympy.Matrix([[1, *map(sympy.Rational, row)] for row in X.tolist()])
    targets = sympy.Matrix([[int(label == c) for c in range(n_classes)] for label in y])
    weights = [1] * len(X) if weights is None else np.asarray(weights).tolist()
    design, targets, weighting = (
        matrix.to_DM().to_field()
        for matrix in (design, targets, sympy.diag(*map(sympy.Rational, weights)))
    )
    basis = design.extract(range(len(X)), design.rref()[1])
    weighted = basis.transpose() * weighting
    return floats((basis * (weighted * basis).lu_solve(weighted * targets)).to_Matrix().tolist())
