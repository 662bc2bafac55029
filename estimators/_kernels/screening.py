"""Listing, for each query, the points that rough scores cannot rule out.

The point and the query each carry their part of the error bound in `panels.py` as a `slack`, with
float32's doubled to cover higher orders and underflow. The last row of a panel has the slack taken
off, and a tile holds -v. So a score is a lower bound and a score plus twice the slack an upper one,
up to the query's own slack. A point is dropped only when k others are certainly nearer.
"""

from typing import Any

import numpy as np
from numba import int64, uint64
from numba.types import Tuple

from .candidates import SPARE, UNSETTLED, kth_distance
from .compiling import Arrays, inlined, kernel, reads, subroutine, writes
from .lanes import (
    add_product,
    at_most,
    filled,
    first_bit,
    greatest,
    if_at_most,
    lane_min,
    least,
    loader,
    minus,
    store,
    times,
)
from .metrics import Euclidean, Metric
from .panels import PANEL, TILE, score_floats, score_shorts

_load = loader(PANEL)
# points, rows, codes, counts, panels, slacks
INDEX = Tuple(
    [
        reads("float64", 2),
        reads("int64"),
        reads("int64"),
        reads("float64"),
        reads("float32", 3),
        reads("float64"),
    ]
)
# distances, weights and owners of each query's candidates; their number, and the number to prune at
LISTS = Tuple([writes("float64", 2)] * 2 + [writes("int64", 2), writes("int64"), writes("int64")])
# The queries' tiles and slacks; the scores that each lets pass; workspace for a tile's scores.
_BLOCK = Tuple([reads("float32", 3), reads("float64"), writes("float32"), writes("float32")])


@subroutine
def _prune(slacks: np.ndarray, lists: Arrays, q: int, k: int, slack: float) -> float:
    """Drop what query q's k best candidates rule out, and return the limit that they allow."""
    distances, weights, owners = lists[0][q], lists[1][q], lists[2][q]
    sizes, crowded = lists[3], lists[4]
    low, high = np.inf, -np.inf
    for i in range(sizes[q]):
        x = distances[i]
        low, high = (x if x < low else low), (x if x > high else high)
    limit = kth_distance(distances, weights, sizes[q], k, low, high) + 2.0 * slack
    kept = uint64(0)
    for i in range(sizes[q]):
        distance, owner = distances[i], owners[i]
        distances[kept], weights[kept], owners[kept] = distance, weights[i], owner
        kept += uint64(distance - 2.0 * slacks[uint64(owner)] <= limit)
    sizes[q], crowded[q] = kept, 2 * int64(kept) + PANEL
    if crowded[q] + PANEL + SPARE > len(distances):
        sizes[q], limit = UNSETTLED, -np.inf
    return limit


@inlined
def _admit(index: Arrays, block: Arrays, k: int, lists: Arrays, p: int, t: int, s: Any) -> None:
    """Add the points of panel p whose scores pass to the lists of tile t."""
    counts, slacks = index[3], index[5]
    _, query_slacks, limits, scores = block
    distances, weights, owners, sizes, crowded = lists
    limit = limits[uint64(t * TILE) :]
    if not (
        at_most(s[0], limit[0]) | at_most(s[1], limit[1]) | at_most(s[2], limit[2])
        | at_most(s[3], limit[3]) | at_most(s[4], limit[4]) | at_most(s[5], limit[5])
    ):  # fmt: skip
        return
    hot = 0
    for row in range(TILE):
        store(scores, row * PANEL, s[row])
        hot |= (at_most(s[row], limit[row]) != 0) << row
    while hot:
        row = int64(first_bit(hot))
        hot &= hot - 1
        q = uint64(t * TILE + row)
        passed, size = at_most(_load(scores, row * PANEL), limits[q]), uint64(sizes[q])
        while passed:
            lane = int64(first_bit(passed))
            passed &= passed - 1
            point = uint64(p * PANEL + lane)
            distances[q, size] = scores[uint64(row * PANEL + lane)] + 2.0 * slacks[point]
            weights[q, size], owners[q, size] = counts[point], point
            size += uint64(1)
        sizes[q] = size
        if sizes[q] >= crowded[q]:
            limits[q] = _prune(slacks, lists, int64(q), k, query_slacks[q])


@inlined
def _prune_all(index: Arrays, block: Arrays, k: int, lists: Arrays) -> None:
    for q in range(len(block[1])):
        if lists[3][q] != UNSETTLED:
            _prune(index[5], lists, q, k, block[1][q])


@kernel(None, INDEX, _BLOCK, int64, LISTS)
def screen(metric: Metric, index: Arrays, block: Arrays, k: int, lists: Arrays) -> None:
    """List each query's candidates, among them every point as near as its k-th."""
    panels, tiles = index[4], block[0]
    in_shorts = tiles.shape[1] < index[0].shape[1]
    for p in range(len(panels)):
        for t in range(len(tiles)):
            panel, tile = panels[p], tiles[t]
            s = score_shorts(panel, tile) if in_shorts else score_floats(metric, panel, tile)
            _admit(index, block, k, lists, p, t, s)
    _prune_all(index, block, k, lists)


@inlined
def _bound_cells(boxes: np.ndarray, tile: np.ndarray, bounds: np.ndarray) -> None:
    """Write half each query's squared distance to each box, less its slack; then the least."""
    for g in range(len(boxes)):
        box, d = boxes[g], len(tile)
        start = _load(box, 2 * d * PANEL)
        nearest = filled(start, np.inf)
        for row in range(TILE):
            total = filled(start, 0.0)
            for a in range(d):
                v, low, high = -tile[a, row], _load(box, a * PANEL), _load(box, (d + a) * PANEL)
                gap = minus(least(greatest(low, v), high), v)
                total = add_product(total, gap, gap)
            total = minus(times(total, 0.5), start)
            store(bounds, (g * (TILE + 1) + row) * PANEL, total)
            nearest = least(total, nearest)
        store(bounds, (g * (TILE + 1) + TILE) * PANEL, nearest)


@kernel(
    INDEX,
    _BLOCK,
    int64,
    LISTS,
    reads("float32", 3),
    reads("int64"),
    reads("float64"),
    writes("float32", 3),
)
def screen_cells(
    index: Arrays,
    block: Arrays,
    k: int,
    lists: Arrays,
    boxes: np.ndarray,
    firsts: np.ndarray,
    offsets: np.ndarray,
    bounds: np.ndarray,
) -> None:
    """Like the Euclidean `screen`, but skip each cell that is beyond a whole tile's limits.

    Cell c has the panels firsts[c]:firsts[c + 1]. `boxes` has PANEL cells in each entry: their low
    ends, their high ends, and a slack. A limit plus the query's offset is half a squared distance.
    The cells are visited in rings of doubling squared distance, so that the limits fall early.
    """
    panels, tiles, limits = index[4], block[0], block[2]
    for t in range(len(tiles)):
        tile, first = tiles[t], uint64(t * TILE)
        limit, offset = limits[first:], offsets[first:]
        _bound_cells(boxes, tile, bounds)
        ring, is_open = 0.0, True
        while is_open:
            beyond = filled(_load(bounds, 0), np.inf)
            for g in range(len(boxes)):
                at = g * (TILE + 1) * PANEL
                nearest = _load(bounds, at + TILE * PANEL)
                due, waiting = at_most(nearest, ring), if_at_most(nearest, ring, np.inf, nearest)
                beyond = least(waiting, beyond)
                if not due:
                    continue
                store(bounds, at + TILE * PANEL, waiting)
                wanted = 0
                for row in range(TILE):
                    wanted |= at_most(_load(bounds, at + row * PANEL), limit[row] + offset[row])
                due &= wanted
                while due:
                    cell = uint64(g * PANEL) + first_bit(due)
                    due &= due - 1
                    for p in range(firsts[cell], firsts[cell + uint64(1)]):
                        s = score_floats(Euclidean(), panels[uint64(p)], tile)
                        _admit(index, block, k, lists, p, t, s)
            following, is_open = lane_min(beyond), False
            for row in range(TILE):
                is_open |= following <= limit[row] + offset[row]
            ring = 2.0 * following
    _prune_all(index, block, k, lists)
