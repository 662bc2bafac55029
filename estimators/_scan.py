"""Neighbours by plain NumPy, from the distance of every query to every row of a small sample."""

from dataclasses import dataclass

import numpy as np

from ._threads import row_blocks


@dataclass(frozen=True, eq=False)
class Scan:
    columns: np.ndarray  # The points, with a row for each feature.
    codes: np.ndarray
    n_classes: int
    metric: str

    def votes(self, queries: np.ndarray, ks: np.ndarray, _: int | None) -> np.ndarray:
        """Whole votes of shape (len(ks), n_queries, n_classes). The last k's are -1 on overflow."""
        votes = np.empty((len(ks), len(queries), self.n_classes), np.int64)
        for rows in self._blocks(queries):
            distances = self._distances(queries[rows])
            radii = np.sort(distances)[:, ks - 1].T[..., None]
            for j, radius in enumerate(radii):
                inside, tied = self._count(distances < radius), self._count(distances == radius)
                left = ks[j] - inside.sum(axis=1, keepdims=True)
                shared = inside * tied.sum(axis=1, keepdims=True) + tied * left
                votes[j, rows] = np.where(radius < np.inf, shared, -1)
        return votes

    def nearest(self, queries: np.ndarray, k: int, _: int | None) -> tuple[np.ndarray, np.ndarray]:
        """The distances, infinite on overflow, and the rows, each of shape (n_queries, k)."""
        nearest, found = np.empty((len(queries), k)), np.empty((len(queries), k), np.int64)
        for rows in self._blocks(queries):
            distances = self._distances(queries[rows])
            found[rows] = np.argsort(distances, kind="stable")[:, :k]
            nearest[rows] = np.take_along_axis(distances, found[rows], axis=1)
        return nearest, found

    def _blocks(self, queries: np.ndarray) -> list[slice]:
        return row_blocks(len(queries), (1 << 16) // len(self.codes))

    @np.errstate(over="ignore", under="ignore")
    def _distances(self, queries: np.ndarray) -> np.ndarray:
        size = np.square if self.metric == "euclidean" else np.abs
        join = np.maximum if self.metric == "chebyshev" else np.add
        total = np.zeros((len(queries), len(self.codes)))
        for column, x in zip(self.columns, queries.T, strict=True):
            join(total, size(column - x[:, None]), out=total)
        return total

    def _count(self, chosen: np.ndarray) -> np.ndarray:
        queries, rows = np.nonzero(chosen)
        slots = queries * self.n_classes + self.codes[rows]
        return np.bincount(slots, minlength=len(chosen) * self.n_classes).reshape(len(chosen), -1)
