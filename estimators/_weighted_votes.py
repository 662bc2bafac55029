"""Votes of neighbours that have weights, or that count by their distance.

Equal rows of one class become one entry, which has their total weight. The entries nearest a query
are listed until they weigh k. Those at that distance share what weight the nearer ones leave. If
the list ends too soon to show them all, one twice as long is made.

One function weighs the lists in integers, in floats or in Fractions. Integers are exact, and serve
for whole weights. Floats are added in the order of the list, and entries are numbered in the order
of their bytes, so the order of the rows changes no bit. Fractions settle what floats cannot.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ._decision import frequencies
from ._index import Index
from ._threads import row_blocks, share_rows
from ._validation import are_counts
from ._weight_sums import as_integers

# The lists that a thread holds at once have about this many places.
_PLACES = 1 << 17
# While every weight times this exceeds the total, what underflows is negligible.
_WIDEST_RANGE = 2**900


class WeightedVotes:
    """Has the votes of an `Index`, in floats where they are not whole. Weights are positive."""

    def __init__(
        self,
        rows: tuple[np.ndarray, np.ndarray, np.ndarray],
        n_classes: int,
        metric: str,
        by_distance: bool,
        n_jobs: int | None,
    ) -> None:
        points, self.codes, weights = rows
        self.n_classes, points = n_classes, points + 0.0  # The two zeros are one value.
        firsts, self._entries = _entries(points, self.codes)
        self._index = Index(points[firsts], self.codes[firsts], n_classes, metric, n_jobs)

        self._by_distance, self._are_counts = by_distance, are_counts(weights)
        self.row_weights = _as_counts(weights) if self._are_counts else as_integers(weights)
        self._exact = np.zeros(len(firsts), self.row_weights.dtype)
        np.add.at(self._exact, self._entries, self.row_weights)
        self._total = int(self._exact.sum())
        self._n_rows = self._total if self._are_counts else len(points)
        self._in_floats = by_distance or not self._are_counts
        self._in_floats &= self._total < int(self.row_weights.min()) * _WIDEST_RANGE
        self._floats = self._rounded(self._exact)
        # Twice a bound on the error of an estimate, from sums with a term for each entry.
        self.error = (len(firsts) + 8) * 2.0**-49

    def votes(
        self, queries: np.ndarray, ks: np.ndarray, n_jobs: int | None, *, exact: bool = False
    ) -> np.ndarray:
        """Of shape (len(ks), n_queries, n_classes). The last k's are -1 on overflow."""
        return self._poll(queries, None, ks, n_jobs, exact)

    def votes_without(
        self, rows: np.ndarray, ks: np.ndarray, n_jobs: int | None, *, exact: bool = False
    ) -> np.ndarray:
        """The votes of all the other rows, or copies, at each of these."""
        return self._poll(self._index.points[self._entries[rows]], rows, ks, n_jobs, exact)

    def _poll(
        self,
        queries: np.ndarray,
        left_out: np.ndarray | None,
        ks: np.ndarray,
        n_jobs: int | None,
        exact: bool,
    ) -> np.ndarray:
        in_floats, n_entries = self._in_floats and not exact, len(self._exact)
        kind = float if in_floats else object if self._by_distance else self._exact.dtype
        votes = np.zeros((len(ks), len(queries), self.n_classes), kind)

        def settle(some: np.ndarray, length: int) -> None:
            distances, entries = self._index.nearest(queries[some], length, 1)
            weights, unit = self._weights(
                entries, None if left_out is None else left_out[some], in_floats
            )
            codes, reached = self._index.codes.take(entries), weights.cumsum(axis=1)
            for j in reversed(range(len(ks))):
                need = int(ks[j]) * unit
                last = np.minimum((reached < need).sum(axis=1, keepdims=True), length - 1)
                radius = np.take_along_axis(distances, last, axis=1)
                if j == len(ks) - 1:
                    overflowed = radius[:, 0] == np.inf
                    is_short = (distances[:, -1] == radius[:, 0]) & (length < n_entries)
                within = np.s_[:, : (distances <= radius).sum(axis=1).max()]
                parts = _shares(distances[within], weights[within], reached, need, radius)
                if self._by_distance:
                    parts = self._over_distance(parts.astype(kind, copy=False), distances[within])
                votes[j, some] = _by_class(parts, codes[within], votes.shape[2])
            votes[-1, some[overflowed]] = -1
            again, length = some[is_short & ~overflowed], min(2 * length, n_entries)
            for part in row_blocks(len(again), _PLACES // length + 1):
                settle(again[part], length)

        expected = int(ks[-1]) * n_entries / self._n_rows
        length = min(int(expected + math.sqrt(expected)) + 3, n_entries)

        @np.errstate(under="ignore")
        def work(blocks: Iterator[slice]) -> None:
            for rows in blocks:
                settle(np.arange(rows.start, rows.stop), length)

        share_rows(work, len(queries), _PLACES // length + 1, n_jobs)
        if in_floats:  # Rounding can leave the rows at finite distances just short of k.
            for i in np.flatnonzero(votes[-1, :, 0] < 0)[:, None]:
                redone = self._poll(
                    queries[i], None if left_out is None else left_out[i], ks, 1, True
                )
                if redone[-1, 0, 0] < 0:
                    break
                votes[:, i] = frequencies(redone)
        return votes

    def _weights(
        self, entries: np.ndarray, left_out: np.ndarray | None, in_floats: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """The weights of the listed entries, and for each list the weight of an average row."""
        weights = (self._floats if in_floats else self._exact).take(entries)
        total, n_rows = np.full((1, 1), self._total, self._exact.dtype), self._n_rows
        if left_out is not None:
            own, gone = self._entries[left_out], self.row_weights[left_out]
            gone = np.ones_like(gone) if self._are_counts else gone
            left = self._exact[own] - gone
            left = self._rounded(left) if in_floats else left
            weights = np.where(entries == own[:, None], left[:, None], weights)
            total, n_rows = total - gone[:, None], n_rows - 1
        if self._are_counts:
            return weights, np.ones((1, 1), weights.dtype)
        return (weights, self._rounded(total) / n_rows) if in_floats else (weights * n_rows, total)

    def _rounded(self, weights: np.ndarray) -> np.ndarray:
        return (weights if self._are_counts else weights / self._total).astype(np.float64)

    def _over_distance(self, parts: np.ndarray, distances: np.ndarray) -> np.ndarray:
        """Divide each vote by its distance. Voters at distance 0 leave no say to the others."""
        is_voter = (parts > 0) & (distances < np.inf)
        distances = np.sqrt(distances) if self._index.metric == "euclidean" else distances
        least = np.take_along_axis(distances, is_voter.argmax(axis=1, keepdims=True), axis=1)
        farther = is_voter & (distances > least)
        if parts.dtype != object:  # The ratios to the least distance cannot overflow.
            return parts * np.divide(least, distances, np.ones_like(parts), where=farther)
        pairs = (x[farther].tolist() for x in np.broadcast_arrays(least, distances))
        ratios = [Fraction(a) / Fraction(b) for a, b in zip(*pairs, strict=True)]
        parts[farther] *= np.array(ratios, object)
        return parts


def _entries(points: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct rows by their contents: the first row of each, and every row's number."""
    table = np.column_stack([points, codes])
    rows = table.view(f"V{table[0].nbytes}")[:, 0]
    # Sorting by the first value is far quicker, and gives the same order if no two share it.
    leading = table[:, 0].view(np.uint64).byteswap()
    _, firsts, places = np.unique(leading, return_index=True, return_inverse=True)
    if len(firsts) < len(rows):
        _, firsts, places = np.unique(rows, return_index=True, return_inverse=True)
    return firsts, places


def _shares(
    distances: np.ndarray,
    weights: np.ndarray,
    reached: np.ndarray,
    need: np.ndarray,
    radius: np.ndarray,
) -> np.ndarray:
    """Each entry's vote. Exact ones are times the weight at the radius, which keeps them whole."""
    inside, tied = distances < radius, distances == radius
    n_inside = inside.sum(axis=1, keepdims=True)
    left = need - np.take_along_axis(reached, n_inside - 1, axis=1) * (n_inside > 0)
    at_radius = (weights * tied).cumsum(axis=1)[:, -1:]  # The length of a list changes no bit.
    if weights.dtype.kind == "f":
        at_radius, left = np.ones(1), left / at_radius
    return weights * np.where(inside, at_radius, tied * left)


def _by_class(parts: np.ndarray, codes: np.ndarray, n_classes: int) -> np.ndarray:
    totals = np.zeros((len(parts), n_classes), parts.dtype)
    slots = codes + n_classes * np.arange(len(parts))[:, None]
    np.add.at(totals.reshape(-1), slots.ravel(), parts.ravel())
    return totals


def _as_counts(weights: np.ndarray) -> np.ndarray:
    """Whole weights as int64 if their products fit, and else as Python integers."""
    return weights.astype(np.int64).astype(np.int64 if weights.sum() < 2**31 else object)
