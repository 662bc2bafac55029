"""Neighbours in many dimensions, where a tree would visit most points anyway.

A quick pass in low precision, the "screen", discards the points that are certainly too far. The few
that survive are measured in float64. `_kernels/panels.py` gives the error bound that makes this
exact. Up to a moderate dimension the points are stored by cells, and far cells are skipped.
"""

import functools
import math
import platform
from collections.abc import Callable, Iterator

import numpy as np

from ._kernels.candidates import UNSETTLED
from ._kernels.compiling import Arrays
from ._kernels.listing import new_sheet
from ._kernels.metrics import METRICS
from ._kernels.panels import PANEL, STEPS, TILE, pack_floats, pack_shorts
from ._kernels.rows import distinct_points
from ._kernels.screening import screen, screen_cells
from ._kernels.survivors import count_survivors, list_survivors
from ._kernels.tree_building import LEAF, START
from ._threads import block_rows, share_rows
from ._tree import Tree, arrange, leaves

# A query with this many more candidates than it needs is left to the tree.
_MAX_EXCESS = 2048
# No float32 product of vectors with squared norms below this overflows.
_MAX_NORM = 2.0**120
_FLOAT32_MAX = np.finfo(np.float32).max
# Cells hold up to so many points, and pay up to this d and from this n.
_CELL, _CELL_FEATURES, _CELL_ROWS = 128, 16, 1 << 13
# Shorts pay from this d, on the processors that multiply and add pairs of them in one step.
_SHORT_FEATURES = 256 if platform.machine().lower() in ("x86_64", "amd64") else math.inf


class Screen:
    """Scores every distinct row roughly. What that cannot settle goes to a tree."""

    # The plainest screen, which is also any that was pickled without these.
    _metric, _in_shorts = "euclidean", False
    _cells: Arrays | None = None

    def __init__(
        self, points: np.ndarray, codes: np.ndarray, n_classes: int, metric: str, n_jobs: int | None
    ) -> None:
        self._metric, is_euclidean = metric, metric == "euclidean"
        self._points, self._codes, self._n_classes = points, codes, n_classes
        rows, self._groups = distinct_points(points, codes)
        counts = np.bincount(self._groups).astype(np.float64)
        # In sorted data, each point could be nearer than all before it, and so pass the screen.
        rows = np.random.default_rng(0).permutation(rows)
        self._center, self._scale = _frame(points[rows[:255]])
        self._in_shorts = is_euclidean and points.shape[1] >= _SHORT_FEATURES
        starts, columns = np.zeros(1, np.int64), None
        if is_euclidean and points.shape[1] <= _CELL_FEATURES and len(rows) >= _CELL_ROWS:
            columns, rows, slots = arrange(points.take(rows, axis=0), rows, _CELL)
            starts = leaves(slots)[:, START]
        rows, is_padding, firsts = _in_panels(rows, starts)
        panels, norms = self._pack(points, rows, self._scale, PANEL, n_jobs)
        self._index = None
        if norms.max() < _MAX_NORM:
            slacks = self._slacks(norms)
            lasts = is_euclidean * norms / 2 - slacks
            panels[:, -1] = np.where(is_padding, np.inf, lasts).reshape(-1, PANEL)
            self._index = points, rows, codes[rows], counts[self._groups[rows]], panels, slacks
            if columns is not None:
                widest = np.maximum.reduceat(slacks, firsts[:-1] * PANEL)
                self._cells = self._boxes(columns[:, :-LEAF], starts, widest), firsts

    def votes(self, queries: np.ndarray, ks: np.ndarray, n_jobs: int | None) -> np.ndarray:
        """Whole votes of shape (len(ks), n_queries, n_classes). The last k's are -1 on overflow."""
        votes = np.full((len(ks), len(queries), self._n_classes), UNSETTLED)

        def count(order: np.ndarray, lists: Arrays) -> None:
            tied = np.empty(self._n_classes, np.int64)
            count_survivors(
                METRICS[self._metric], self._index, queries, order, lists, ks, tied, votes
            )

        self._screen(queries, int(ks[-1]), count, n_jobs)
        if len(unsettled := np.flatnonzero(votes[-1, :, 0] == UNSETTLED)):
            votes[:, unsettled] = self._tree.votes(queries[unsettled], ks, n_jobs)
        return votes

    def nearest(
        self, queries: np.ndarray, k: int, n_jobs: int | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The distances, infinite on overflow, and the rows, each of shape (n_queries, k)."""
        distances, found = np.empty((len(queries), k)), np.full((len(queries), k), UNSETTLED)
        metric, copies = METRICS[self._metric], self._copies

        def write(order: np.ndarray, lists: Arrays) -> None:
            sheet = new_sheet(min(len(self._points), k * lists[0].shape[1]))
            list_survivors(
                metric, self._index, queries, order, lists, copies, sheet, distances, found
            )

        self._screen(queries, k, write, n_jobs)
        if len(unsettled := np.flatnonzero(found[:, 0] == UNSETTLED)):
            distances[unsettled], found[unsettled] = self._tree.nearest(
                queries[unsettled], k, n_jobs
            )
        return distances, found

    def _screen(
        self,
        queries: np.ndarray,
        k: int,
        finish: Callable[[np.ndarray, Arrays], None],
        n_jobs: int | None,
    ) -> None:
        """Give `finish` each block of queries, by their numbers, with their candidates."""
        if self._index is None:
            return
        capacity = 2 * min(k + _MAX_EXCESS, len(self._points)) + 3 * PANEL
        block = TILE * min(max((1 << 17) // capacity, 1), -(-len(queries) // (4 * TILE)))
        order = np.arange(len(queries))
        if self._cells is not None:  # The queries of a tile should want the same cells.
            order = arrange(queries, order, TILE)[1]

        def work(blocks: Iterator[slice]) -> None:
            shape = block, capacity
            candidates = np.empty(shape), np.empty(shape), np.empty(shape, np.int64)
            for rows in blocks:
                finish(order[rows], self._list_candidates(queries, order[rows], k, candidates))

        share_rows(work, len(queries), block, n_jobs)

    def _list_candidates(
        self, queries: np.ndarray, order: np.ndarray, k: int, candidates: Arrays
    ) -> Arrays:
        tiles, norms = self._pack(queries, order, -self._scale, TILE, 1)
        n, size, in_range = len(order), len(tiles) * TILE, norms < _MAX_NORM
        # A limit of NaN lets nothing pass: for padding, and for queries beyond float32's range.
        limits = np.full(size, np.nan, np.float32)
        limits[:n][in_range] = _FLOAT32_MAX
        lists = *candidates, np.where(in_range, 0, UNSETTLED), np.full(n, k + PANEL)
        block = tiles, self._slacks(norms), limits, np.empty(TILE * PANEL, np.float32)
        if self._cells is None:
            screen(METRICS[self._metric], self._index, block, k, lists)
        else:
            bounds = np.empty((len(self._cells[0]), TILE + 1, PANEL), np.float32)
            offsets = np.concatenate([norms / 2 + 2 * block[1], np.zeros(size - n)])
            screen_cells(self._index, block, k, lists, *self._cells, offsets, bounds)
        return lists

    def _pack(
        self, points: np.ndarray, rows: np.ndarray, scale: float, width: int, n_jobs: int | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Tiles, or panels with a last row to fill; and the squared norms."""
        d, half = points.shape[1], -(-points.shape[1] // 2)
        height = (half + 1 if self._in_shorts else d) + (width == PANEL)
        panels = np.zeros((-(-len(rows) // width), height, width), np.float32)
        norms = np.empty(len(rows))

        def work(blocks: Iterator[slice]) -> None:
            for part in blocks:
                source, target = (points, rows[part], self._center, scale), part.start // width
                if self._in_shorts:
                    scratch = np.zeros(-(-d // PANEL) * PANEL), np.empty(half, np.int32)
                    pack_shorts(*source, panels[target:].view(np.int32), norms[part], *scratch)
                else:
                    pack_floats(*source, panels[target:], norms[part])

        share_rows(work, len(rows), width * (block_rows(points) // 4 + 1), n_jobs)
        return panels, norms

    def _boxes(self, columns: np.ndarray, starts: np.ndarray, slacks: np.ndarray) -> np.ndarray:
        """The argument `boxes` of `screen_cells`. Twice a slack covers a bound's rounding too."""
        ends = (end.reduceat(columns, starts, axis=1).T for end in (np.minimum, np.maximum))
        cells = np.column_stack([*((end - self._center) * self._scale for end in ends), 2 * slacks])
        # The box of a lane beyond the last cell is infinitely far.
        padded = np.pad(cells, ((0, -len(cells) % PANEL), (0, 0)), constant_values=-np.inf)
        return np.ascontiguousarray(padded.reshape(-1, PANEL, cells.shape[1]).mT, np.float32)

    def _slacks(self, norms: np.ndarray) -> np.ndarray:
        d = len(self._center)
        if self._metric != "euclidean":
            return math.expm1((d + 4) * 2.0**-23) * np.sqrt(norms) * math.sqrt(d) + d * 2.0**-120
        underflow = 2.0**-120 + (2.0**-511 * self._scale) ** 2  # In float32, and in float64.
        rounding = (d + 4) * 2.0**-23 + self._in_shorts * math.sqrt(d) / (2 * STEPS)
        return math.expm1(rounding) * norms + d * underflow

    @functools.cached_property
    def _tree(self) -> Tree:
        return Tree(self._points, self._codes, self._n_classes, self._metric)

    @functools.cached_property
    def _copies(self) -> np.ndarray:
        together = np.argsort(self._groups, kind="stable")
        return np.array([together, np.argsort(together)])


def _frame(sample: np.ndarray) -> tuple[np.ndarray, float]:
    """A centre, and a power of two that brings the sample near 1. Any would be correct."""
    center = np.sort(sample, axis=0)[len(sample) // 2].copy()
    with np.errstate(over="ignore"):
        spread = np.abs(sample - center).max()
    return center, 2.0 ** -min(max(math.frexp(spread)[1], -500), 500)


def _in_panels(rows: np.ndarray, starts: np.ndarray) -> Arrays:
    """Fill each cell's last panel with its last row. Also: which are padding, and first panels."""
    sizes = np.diff(starts, append=len(rows))
    firsts = np.cumulative_sum(-(-sizes // PANEL), include_initial=True)
    repeats = np.ones(len(rows), np.int64)
    repeats[starts + sizes - 1] += -sizes % PANEL
    padded = rows.repeat(repeats)
    return padded, np.diff(padded, prepend=-1) == 0, firsts
