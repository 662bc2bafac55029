"""Distributions on finitely many points."""

import json
import warnings
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from hashlib import sha256
from math import prod
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike, NDArray

from ._distribution import Estimate, Polynomial, Score, Support, rounded
from ._gridded import GriddedDistribution, Table, cell_indices, even_edges
from ._loss import Loss, costs
from ._loss_labels import as_labels, is_frame
from ._numbers import Floats, as_fraction, as_points, as_rational, as_table, normalised
from ._regrets import Regrets, of_points

_LONGEST_REPR = 300
_ROWS_SHOWN = 10


class FiniteDistribution(GriddedDistribution):
    """A distribution on finitely many points, given by a table of probabilities.

    Parameters
    ----------
    points : array-like of shape (n, d), or (n,) for one feature
        The support. Equal points are merged, in order of first appearance.
    joint : array-like or data frame of shape (n, K)
        ``joint[i][k]`` is the probability that X is ``points[i]`` and Y is k. The entries total 1.
        Floats may miss it by rounding, and are then divided by their total.

    Attributes
    ----------
    points : ndarray of shape (n, d)
        The distinct points. It is read-only.
    classes : tuple of K labels
        What the class indices 0, ..., K - 1 stand for: the sorted labels of `from_data`, or the
        columns of a `joint` that is a frame. A loss that is a frame is matched to them.

    Raises
    ------
    ValueError
        If the shapes differ, if `joint` is not a table of probabilities, or if two different points
        are the same double.

    Examples
    --------
    >>> coin = FiniteDistribution([0, 1], [[0.4, 0.1], [0.2, 0.3]])
    >>> coin.bayes_risk()
    3/10
    >>> coin.eta([[1]])
    array([[0.4, 0.6]])
    """

    def __init__(self, points: ArrayLike, joint: Any) -> None:
        support, table = as_points(points, "points"), as_table(joint)
        if table.ndim != 2 or len(table) != len(support) or table.shape[1] < 2:
            raise ValueError(
                f"joint has shape {table.shape}, and there are {len(support)} points. Give one row "
                "for each point, and one column for each of at least two classes."
            )
        given, K = list(table.flat), table.shape[1]
        shares = normalised([as_fraction(value, "joint") for value in given], given, "joint")
        _check_distinct_as_doubles(points, support)
        rows = [shares[start : start + K] for start in range(0, len(shares), K)]
        self._store(support, rows, as_labels(joint.columns if is_frame(joint) else K))

    @classmethod
    def from_data(cls, X: ArrayLike, y: ArrayLike) -> "FiniteDistribution":
        """The empirical distribution of a data set, which gives each row the probability 1/n.

        Parameters
        ----------
        X : array-like of shape (n, d)
            The features.
        y : array-like of shape (n,)
            The labels, of any one type that can be sorted.

        Returns
        -------
        FiniteDistribution
            Its `classes` holds the sorted labels.

        Raises
        ------
        ValueError
            If the shapes differ, a value is missing, or there are fewer than two classes.

        Warns
        -----
        UserWarning
            If most rows of `X` occur only once. A rule can memorise such rows, so the Bayes risk is
            then near 0 even for pure noise.

        Examples
        --------
        >>> data = FiniteDistribution.from_data([[0], [0], [0], [1]], ["a", "a", "b", "b"])
        >>> data.classes, data.joint
        (('a', 'b'), ((1/2, 1/4), (0, 1/4)))
        """
        points, labels = as_points(X, "X"), np.asarray(y, dtype=object)
        if labels.shape != (len(points),):
            raise ValueError(
                f"y has shape {labels.shape}, but X has {len(points)} rows. "
                "Give one label for each row."
            )
        _check_distinct_as_doubles(X, points)
        index = {label: k for k, label in enumerate(_sorted_classes(labels))}
        share, zero = Fraction(1, len(points)), Fraction(0)
        rows = [[share if k == index[label] else zero for k in index.values()] for label in labels]
        distribution = cls.__new__(cls)
        distribution._store(points, rows, list(index))
        single = sum(sum(row) == share for row in distribution._rows)
        if 2 * single > len(points):
            warnings.warn(
                f"{single:,} of the {len(points):,} rows of X are unique. A rule can memorise "
                "them, so this table's Bayes risk is near 0 even for pure noise, and is not that "
                "of the population. Round or bin the features, so that rows repeat.",
                UserWarning,
                stacklevel=2,
            )
        return distribution

    def _store(self, points: Floats, rows: list[list[Fraction]], classes: Sequence[Any]) -> None:
        merged: dict[tuple[float, ...], list[Fraction]] = {}
        # Adding 0.0 turns -0.0 into 0.0.
        for point, row in zip(map(tuple, (points + 0.0).tolist()), rows, strict=True):
            seen = merged.get(point)
            merged[point] = [a + b for a, b in zip(seen, row, strict=True)] if seen else row
        self._index = {point: i for i, point in enumerate(merged)}
        self._rows = list(merged.values())
        self.points = np.array(list(merged))
        self.points.flags.writeable = False
        self.classes = tuple(classes)
        self.n_features, self.n_classes = points.shape[1], len(self.classes)

    @property
    def _labels(self) -> tuple[Any, ...]:
        return self.classes

    @cached_property
    def joint(self) -> tuple[tuple[sp.Rational, ...], ...]:
        """The table of probabilities: for each of `points`, a tuple of K SymPy rationals."""
        return tuple(tuple(map(as_rational, row)) for row in self._rows)

    @cached_property
    def _posteriors(self) -> list[list[Fraction]]:
        """Any posterior is valid at a point of mass 0. It gets the class priors."""
        priors = [sum(column, Fraction(0)) for column in zip(*self._rows, strict=True)]
        return [[p / mass for p in row] if (mass := sum(row)) else priors for row in self._rows]

    @cached_property
    def _float_posteriors(self) -> Floats:
        return np.array(self._posteriors, dtype=float)

    @cached_property
    def _float_joint(self) -> Floats:
        return np.array(self._rows, dtype=float)

    @cached_property
    def _support(self) -> Support:  # type: ignore[override]
        return Support(self.points, self._float_joint.sum(axis=1), self._float_posteriors)

    def _eta(self, X: Floats) -> Floats:
        try:
            rows = [self._index[point] for point in map(tuple, X.tolist())]
        except KeyError as error:
            raise ValueError(
                f"X contains {list(error.args[0])}, where this distribution has no posterior. "
                "Give rows of its .points."
            ) from None
        return self._float_posteriors[rows]

    def _sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, NDArray[np.intp]]:
        joint = self._float_joint
        rows, y = np.divmod(rng.choice(joint.size, size=n, p=joint.ravel()), self.n_classes)
        return self.points[rows], y

    def _bayes_risk(self, loss: Loss) -> sp.Expr:
        return as_rational(sum((min(costs(row, loss)) for row in self._rows), Fraction(0)))

    def _estimate_bayes_risk(self, loss: Loss) -> Estimate:
        return rounded(self._bayes_risk(loss))

    def _estimate_mean(self, score: Score, loss: Loss = ()) -> Estimate:
        terms = self._float_joint.sum(axis=1) * score(self._float_posteriors)
        return Estimate(float(terms.sum()), 1e-13 * float(np.abs(terms).sum()), "quadrature")

    def _mean(self, polynomial: Polynomial, score: Score, scale: float) -> sp.Expr:
        terms = polynomial.items()
        masses: dict[tuple[Fraction, ...], Fraction] = {}
        for row, posterior in zip(self._rows, map(tuple, self._posteriors), strict=True):
            masses[posterior] = masses.get(posterior, Fraction(0)) + sum(row)
        total = Fraction(0)
        for posterior, mass in masses.items():
            total += mass * sum(c * prod(map(pow, posterior, powers)) for powers, c in terms)
        return as_rational(total)

    def _cells(self, n_bins: int) -> NDArray[np.intp]:
        return cell_indices(self.points, even_edges(self.n_features, n_bins))

    def _cell_table(self, n_bins: int) -> Table:
        table = [[sp.S.Zero] * self.n_classes] * n_bins**self.n_features
        for cell, row in zip(self._cells(n_bins), self.joint, strict=True):
            table[cell] = [a + b for a, b in zip(table[cell], row, strict=True)]
        return table

    def _table_between(self, inner_edges: Floats) -> Floats:
        table = np.zeros(((inner_edges.shape[1] + 1) ** self.n_features, self.n_classes))
        np.add.at(table, cell_indices(self.points, inner_edges), self._float_joint)
        return table

    def _regrets(self, n_bins: int, loss: Loss) -> Regrets:
        return of_points(self._rows, self._cells(n_bins), loss)

    def _distance(self, n_bins: int, levels: Table) -> sp.Expr:
        gaps = []
        for cell, row in zip(self._cells(n_bins), self.joint, strict=True):
            gaps += [abs(p - sum(row) * level) for p, level in zip(row, levels[cell], strict=True)]
        return sp.Add(*gaps) / 2

    def _estimate_distance(self, n_bins: int, levels: Floats) -> Estimate:
        own = levels[self._cells(n_bins)]
        return self._estimate_mean(lambda posterior: np.abs(posterior - own).sum(axis=1) / 2)

    def _describe(self) -> str:
        joint = ", ".join(f"[{', '.join(map(str, row))}]" for row in self._rows)
        text = f"FiniteDistribution({self.points.tolist()}, [{joint}])"
        if len(text) <= _LONGEST_REPR:
            return text
        return (
            f"<FiniteDistribution: {len(self.points)} points, {self.n_features} features, "
            f"{self.n_classes} classes, {sha256(text.encode()).hexdigest()[:8]}>"
        )

    def _latex(self) -> str:
        lines = [" & ".join(["x", *(f"P(x, Y = {k})" for k in range(self.n_classes))])]
        for point, row in zip(self.points[:_ROWS_SHOWN], self.joint, strict=False):
            place = ", ".join(f"{value:g}" for value in point)
            lines.append(" & ".join([f"({place})", *map(sp.latex, row)]))
        if len(self.points) > _ROWS_SHOWN:
            lines.append(r"\vdots")
        body = r" \\ ".join(lines)
        return rf"\begin{{array}}{{{'c' * (self.n_classes + 1)}}} {body} \end{{array}}"

    def _arguments(self) -> str:
        return json.dumps([self.points.tolist(), [list(map(str, row)) for row in self._rows]])

    def _restore(self, arguments: str) -> None:
        points, rows = json.loads(arguments)
        joint = [list(map(Fraction, row)) for row in rows]
        self._store(np.array(points), joint, range(len(joint[0])))

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "classes": list(self.classes)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self.classes = tuple(state["classes"])


def _sorted_classes(labels: NDArray[Any]) -> list[Any]:
    try:
        classes = sorted(set(as_labels(labels)))
        missing = any(label is None or label != label for label in classes)
    except TypeError as error:
        raise ValueError(
            f"y has labels that cannot be sorted ({error}). Give labels of one type, none missing."
        ) from error
    if missing:
        raise ValueError("y contains NaN or None. Drop the rows that have no label.")
    if len(classes) < 2:
        raise ValueError(f"y has the classes {classes}. Give data with at least two classes.")
    return classes


def _check_distinct_as_doubles(given: ArrayLike, points: Floats) -> None:
    """Merging two points that differ would change the Bayes risk."""
    if isinstance(given, np.ndarray) and given.dtype == np.float64:
        return
    exact = np.asarray(given, dtype=object).reshape(points.shape).tolist()
    first: dict[tuple[float, ...], list[Any]] = {}
    for double, point in zip(map(tuple, points.tolist()), exact, strict=True):
        other = first.setdefault(double, point)
        if other != point and any(
            a != b and as_fraction(a, "points") != as_fraction(b, "points")
            for a, b in zip(other, point, strict=True)
        ):
            raise ValueError(
                f"The points {other} and {point} differ, but are the same double, so no "
                "classifier could tell them apart. Shift or rescale the features."
            )
