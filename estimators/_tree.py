"""Neighbours' votes from a k-d tree: exact for any input, and quick in few dimensions."""

from collections.abc import Iterator

import numpy as np
from joblib import effective_n_jobs

from ._kernels.candidates import SPARE
from ._kernels.tree_building import FAN, LEAF, NO_CHILD, UNSPLIT, grow, summarize
from ._kernels.tree_search import search_tree
from ._threads import share_rows

# Queries are put in spatial order a block at a time. Larger blocks give closer successors.
_LEAST_BLOCK, _GREATEST_BLOCK = 1 << 8, 1 << 17
_QUERY_LEAF = 16


class Tree:
    def __init__(self, points: np.ndarray, codes: np.ndarray, n_classes: int) -> None:
        columns, codes, slots = _arrange(points, codes, LEAF)
        boxes = np.empty((len(slots) // FAN, len(columns), 2, FAN))
        census = np.zeros((len(slots), n_classes), np.int64)
        summarize(columns, codes, slots, boxes, census)
        self._arrays = columns, codes, slots, boxes, census

    def votes(self, queries: np.ndarray, ks: np.ndarray, n_jobs: int | None) -> np.ndarray:
        """Whole votes of shape (len(ks), n_queries, n_classes). The last k's are -1 on overflow."""
        _, codes, _, _, census = self._arrays
        n_slots, n_classes = census.shape
        votes = np.empty((len(ks), len(queries), n_classes), np.int64)

        def work(blocks: Iterator[slice]) -> None:
            # Room for the worst case. Only the pages that a search touches are ever mapped.
            room, depth = len(codes) + LEAF + SPARE, n_slots + FAN
            scratch = (
                *(np.empty(room), np.empty(room), np.empty(room, np.int64)),
                *(np.empty(depth, np.int64), np.empty(depth)),
                *(
                    np.empty(n_classes + 16, np.int64)[:n_classes],
                    np.empty(n_classes + 16, np.int64)[:n_classes],
                ),
            )
            for rows in blocks:
                order = np.arange(rows.start, rows.stop)
                if len(order) >= _LEAST_BLOCK:
                    order = _arrange(queries[rows], order, _QUERY_LEAF)[1]
                search_tree(self._arrays, queries, order, ks, scratch, votes)

        block = len(queries)
        if block > _LEAST_BLOCK:
            block = min(max(-(-block // effective_n_jobs(n_jobs)), _LEAST_BLOCK), _GREATEST_BLOCK)
        share_rows(work, len(queries), block, n_jobs)
        return votes


def _arrange(
    points: np.ndarray, tags: np.ndarray, leaf: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The points as columns in tree order, their tags in that order, and the slots."""
    n, d = points.shape
    columns = np.empty((d, n + LEAF))
    columns[:, :n], columns[:, n:] = points.T, 0.0
    tags = tags.copy()
    # Node 0 holds only the slot of all the points.
    slots = np.empty((FAN * (3 + n // (2 * leaf)), 3), np.int64)
    slots[:FAN], slots[0] = (0, 0, NO_CHILD), (0, n, UNSPLIT)
    done, used = 0, FAN
    while True:
        done, used = grow(columns, tags.view(np.float64), slots, leaf, done, used)
        if done == used:
            return columns, tags, slots[:used]
        slots = np.concatenate([slots, np.empty_like(slots)])
