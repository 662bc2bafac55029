"""Neighbours' votes from a k-d tree: exact for any input, and quick in few dimensions.

The search is that of J. H. Friedman, J. L. Bentley and R. A. Finkel (1977), An algorithm for
finding best matches in logarithmic expected time, ACM Transactions on Mathematical Software 3(3).
It skips each box that lies beyond the k-th distance so far. This module allocates the memory and
shares the queries among threads. The kernels `tree_building`, `tree_search`, `packet_search` and
`tree_listing` do the work.
"""

from collections.abc import Iterator

import numpy as np
from joblib import effective_n_jobs

from ._kernels.candidates import SPARE, UNSETTLED
from ._kernels.listing import new_sheet
from ._kernels.metrics import METRICS
from ._kernels.packet_search import MAX_K, MAX_POINTS, PACKET, search_packets
from ._kernels.tree_building import (
    CHILD,
    FAN,
    LEAF,
    NO_CHILD,
    START,
    STOP,
    UNSPLIT,
    grow,
    summarize,
)
from ._kernels.tree_listing import list_tree
from ._kernels.tree_search import search_tree
from ._threads import share_rows

# Queries are put in spatial order a block at a time. Larger blocks give closer successors.
_LEAST_BLOCK, _GREATEST_BLOCK = 1 << 8, 1 << 18
# Packets pay up to this d, where queries are dense among the points. A few queries would
# not repay compiling them.
_PACKET_FEATURES, _POINTS_TO_A_QUERY, _LEAST_PACKED = 4, 8, 1 << 12


class Tree:
    _metric = "euclidean"  # Of a tree that was pickled without one.

    def __init__(self, points: np.ndarray, codes: np.ndarray, n_classes: int, metric: str) -> None:
        columns, rows, slots = arrange(points, np.arange(len(points)), LEAF)
        is_pile = (slots[:, CHILD] == NO_CHILD) & (slots[:, STOP] - slots[:, START] > LEAF)
        for start, stop, _ in slots[is_pile].tolist():
            rows[start:stop].sort()
        self._rows, self._metric, codes = rows, metric, codes.take(rows)
        boxes = np.empty((len(slots) // FAN, len(columns), 2, FAN))
        members = np.zeros((len(slots), n_classes), np.int64)
        summarize(columns, codes, slots, boxes, members)
        self._arrays = columns, codes, slots, boxes, members

    def votes(self, queries: np.ndarray, ks: np.ndarray, n_jobs: int | None) -> np.ndarray:
        """Whole votes of shape (len(ks), n_queries, n_classes). The last k's are -1 on overflow."""
        columns, codes, _, _, members = self._arrays
        votes = np.empty((len(ks), len(queries), members.shape[1]), np.int64)
        metric, block = METRICS[self._metric], _block_size(len(queries), n_jobs)
        in_packets = (
            ks[-1] <= MAX_K
            and len(columns) <= _PACKET_FEATURES
            and block >= max(len(codes) // _POINTS_TO_A_QUERY, _LEAST_PACKED)
        )

        def work(blocks: Iterator[slice]) -> None:
            for rows in blocks:
                order = np.arange(rows.start, rows.stop)
                if len(order) >= _LEAST_BLOCK:
                    arranged, order, slots = arrange(queries[rows], order, PACKET)
                    if in_packets:
                        runs, scratch = leaves(slots), self._scratch_for_packets(ks[-1])
                        search_packets(
                            metric, self._arrays, arranged, order, runs, ks, scratch, votes
                        )
                        order = order[votes[-1, order, 0] == UNSETTLED]
                if len(order):
                    scratch = self._scratch_for_one()
                    search_tree(metric, self._arrays, queries, order, ks, scratch, votes)

        share_rows(work, len(queries), block, n_jobs)
        return votes

    def nearest(
        self, queries: np.ndarray, k: int, n_jobs: int | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The distances, infinite on overflow, and the rows, each of shape (n_queries, k)."""
        distances, found = np.empty((len(queries), k)), np.empty((len(queries), k), np.int64)
        tree = self._arrays[0], self._rows, *self._arrays[2:]

        def work(blocks: Iterator[slice]) -> None:
            scratch = self._scratch_for_one(), new_sheet(len(self._rows))
            for rows in blocks:
                order = np.arange(rows.start, rows.stop)
                if len(order) >= _LEAST_BLOCK:
                    order = arrange(queries[rows], order, PACKET)[1]
                list_tree(METRICS[self._metric], tree, queries, order, *scratch, distances, found)

        share_rows(work, len(queries), _block_size(len(queries), n_jobs), n_jobs)
        return distances, found

    def _scratch_for_one(self) -> tuple[np.ndarray, ...]:
        # Room for the worst case. Only the pages that a search touches are ever mapped.
        size = len(self._arrays[1]) + LEAF + SPARE
        candidates = np.empty(size), np.empty(size), np.empty(size, np.int64)
        return *candidates, *self._stack(), self._counts(), self._counts()

    def _scratch_for_packets(self, k: int) -> tuple[np.ndarray, ...]:
        heights = len(self._arrays[0]), k, MAX_POINTS, 2 * self._arrays[4].shape[1]
        lanes = [np.empty((height, PACKET)) for height in heights]
        return *lanes, np.empty(MAX_POINTS, np.int64), *self._stack(), self._counts()

    def _stack(self) -> tuple[np.ndarray, np.ndarray]:
        depth = len(self._arrays[2]) + FAN
        return np.empty(depth, np.int64), np.empty(depth)

    def _counts(self) -> np.ndarray:
        n_classes = self._arrays[4].shape[1]
        return np.empty(n_classes + 16, np.int64)[:n_classes]  # No cache line is two threads'.


def _block_size(n_queries: int, n_jobs: int | None) -> int:
    if n_queries <= _LEAST_BLOCK:
        return n_queries
    return min(max(-(-n_queries // effective_n_jobs(n_jobs)), _LEAST_BLOCK), _GREATEST_BLOCK)


def arrange(
    points: np.ndarray, tags: np.ndarray, leaf: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The points as columns in tree order, their tags, which are moved in place, and the slots."""
    n, d = points.shape
    columns = np.empty((d, n + LEAF))
    columns[:, :n], columns[:, n:] = points.T, 0.0
    # Node 0 holds only the slot of all the points.
    slots = np.empty((FAN * (3 + n // (2 * leaf)), 3), np.int64)
    slots[:FAN], slots[0] = (0, 0, NO_CHILD), (0, n, UNSPLIT)
    done, used = 0, FAN
    while True:
        done, used = grow(columns, tags.view(np.float64), slots, leaf, done, used)
        if done == used:
            return columns, tags, slots[:used]
        slots = np.concatenate([slots, np.empty_like(slots)])


def leaves(slots: np.ndarray) -> np.ndarray:
    """The slots that have points but no child, in the order of the points."""
    runs = slots[(slots[:, CHILD] == NO_CHILD) & (slots[:, START] < slots[:, STOP])]
    return runs[np.argsort(runs[:, START])]
