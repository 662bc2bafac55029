"""The training points, with the search that suits their number, dimension and metric."""

import numpy as np

from ._scan import Scan
from ._screen import Screen
from ._small import is_small
from ._tree import Tree

_SCAN_ROWS = 1 << 14
# The least d and n for a screen. In the other metrics it skips no cells, so it pays only later.
_SCREEN_FEATURES, _SCREEN_ROWS = {"euclidean": 8, "manhattan": 16, "chebyshev": 24}, 256


class Index:
    """Each row has one vote. The arrays become its own. Euclidean distances are squared."""

    def __init__(
        self, points: np.ndarray, codes: np.ndarray, n_classes: int, metric: str, n_jobs: int | None
    ) -> None:
        self.points, self.codes, self.n_classes, self.metric = points, codes, n_classes, metric
        # A small sample may never need the compiler.
        self._compiled = self._compile(n_jobs) if len(points) > _SCAN_ROWS else None

    @property
    def row_weights(self) -> np.ndarray:
        return np.ones(len(self.points), np.int64)

    def votes(self, queries: np.ndarray, ks: np.ndarray, n_jobs: int | None) -> np.ndarray:
        """Whole votes of shape (len(ks), n_queries, n_classes). The last k's are -1 on overflow."""
        return self._search(queries).votes(queries, ks, n_jobs)

    def votes_without(self, rows: np.ndarray, ks: np.ndarray, n_jobs: int | None) -> np.ndarray:
        """The votes of all the other rows at each of these: those of k + 1 rows, less its own."""
        wider = np.concatenate([[0], ks])[:, None] + 1
        votes = self.votes(self.points[rows], wider[:, 0], n_jobs)
        # Votes total k times the number of rows at the radius. A row inside it has that many.
        n_tied = np.einsum("jik->ji", votes) // wider
        own = np.where(n_tied[0] >= wider, wider, n_tied)  # Unless the radius is 0.
        overflowed = votes[-1, :, 0] < 0
        votes[:, np.arange(len(rows)), self.codes[rows]] -= own
        votes[-1, overflowed] = -1
        return votes[1:]

    def nearest(
        self, queries: np.ndarray, k: int, n_jobs: int | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The k least distances, infinite on overflow, and their rows. Of equals, the first."""
        return self._search(queries).nearest(queries, k, n_jobs)

    def _search(self, queries: np.ndarray) -> Scan | Screen | Tree:
        if self._compiled is None:
            if is_small(self.points, len(queries), most_rows=_SCAN_ROWS):
                return Scan(self.points.T.copy(), self.codes, self.n_classes, self.metric)
            self._compiled = self._compile(1)
        return self._compiled

    def _compile(self, n_jobs: int | None) -> Screen | Tree:
        # A screen's time grows with the rows, and a tree's doubles with each feature.
        n, d = self.points.shape
        if d >= _SCREEN_FEATURES[self.metric] and _SCREEN_ROWS <= n <= 2 * _SCREEN_ROWS << d:
            return Screen(self.points, self.codes, self.n_classes, self.metric, n_jobs)
        return Tree(self.points, self.codes, self.n_classes, self.metric)
