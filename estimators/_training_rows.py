"""The rows that k-NN was given: who votes, and who is listed as a neighbour."""

from typing import Any

import numpy as np

from ._index import Index
from ._polling import Voters, refuse_overflow
from ._validation import are_counts, is_whole, sample_size
from ._weighted_votes import WeightedVotes

# Up to this mean weight, rows are really repeated: counting is quicker than weighing.
_MOST_COPIES = 4


class TrainingRows:
    """`size` is n: the total of whole weights, or else the number of rows with any weight."""

    def __init__(
        self,
        points: np.ndarray,
        codes: np.ndarray,
        n_classes: int,
        weights: np.ndarray | None,
        metric: str,
    ) -> None:
        self._points, self._codes, self._n_classes, self._metric = points, codes, n_classes, metric
        self._kept = None if weights is None or weights.all() else np.flatnonzero(weights)
        self._n_listed = len(points if self._kept is None else self._kept)
        weights = None if weights is None else weights[weights > 0]
        self.size = sample_size(self._n_listed, weights)
        if weights is not None and not are_counts(weights) and (weights == weights[0]).all():
            weights = None
        self._weights = weights
        self._index: Index | None = None

    def voters(self, by_distance: bool, n_jobs: int | None) -> Voters:
        if self._weights is None and not by_distance:
            return self._each_once(n_jobs)
        points, codes = self._voting()
        weights = np.ones(len(points)) if self._weights is None else self._weights
        setting = self._n_classes, self._metric
        if by_distance or not are_counts(weights) or self.size > _MOST_COPIES * len(points):
            return WeightedVotes((points, codes, weights), *setting, by_distance, n_jobs)
        copies = weights.astype(np.int64)
        return Index(points.repeat(copies, axis=0), codes.repeat(copies), *setting, n_jobs)

    def nearest(
        self, queries: np.ndarray | None, k: Any, n_jobs: int | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """What `kneighbors` returns."""
        is_own = queries is None
        if not is_whole(k) or not 1 <= k <= self._n_listed - is_own:
            raise ValueError(
                f"n_neighbors is {k!r}, but there are {self._n_listed - is_own} "
                f"{'other ' * is_own}training rows to list. Give an integer from 1 to that."
            )
        queries = self._points if queries is None else queries
        distances, found = self._each_once(n_jobs).nearest(queries, int(k) + is_own, n_jobs)
        found = found if self._kept is None else self._kept.take(found)
        if is_own:
            others = found != np.arange(len(found))[:, None]
            others[:, -1] &= ~others.all(axis=1)  # The row has no weight, or many earlier copies.
            distances, found = distances[others].reshape(-1, k), found[others].reshape(-1, k)
        refuse_overflow(distances[:, -1] == np.inf, self._metric)
        return np.sqrt(distances, distances) if self._metric == "euclidean" else distances, found

    def _voting(self) -> tuple[np.ndarray, np.ndarray]:
        kept = slice(None) if self._kept is None else self._kept
        return self._points[kept], self._codes[kept]

    def _each_once(self, n_jobs: int | None) -> Index:
        if self._index is None:
            self._index = Index(*self._voting(), self._n_classes, self._metric, n_jobs)
        return self._index
