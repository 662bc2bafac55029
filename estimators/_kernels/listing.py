"""Putting a query's candidates in order: by distance, and at equal distances by row number.

A short run is sorted by counting, for each candidate, the nearer ones. That takes no branch, and
many lanes at once. Longer lists are merged from such runs.
"""

import numpy as np
from numba import uint64
from numba.types import Tuple

from .compiling import Arrays, inlined, subroutine, writes
from .lanes import count_below, filled, loader, store

RUN = 64
_WIDTH = 16
_load = loader(_WIDTH)
# The candidates' distances and rows, with RUN places to spare; two more like them; RUN ranks.
SHEET = Tuple([writes("float64"), writes("int64")] * 2 + [writes("int64")])


def new_sheet(n_rows: int) -> Arrays:
    """Room for the worst case. Only the pages that a search touches are ever mapped."""
    kinds = [np.float64, np.int64] * 2
    return *(np.empty(n_rows + RUN, kind) for kind in kinds), np.empty(RUN, np.int64)


@inlined
def _rank_run(sheet: Arrays, start: int, stop: int) -> None:
    """Sort a run of the first pair of arrays into the second."""
    distances, rows, new_distances, new_rows, ranks = sheet
    for first in range(start, stop, _WIDTH):
        x = _load(distances, first)
        nearer = filled(_load(ranks, 0), 0)
        for i in range(uint64(start), uint64(stop)):
            nearer = count_below(distances[i], x, nearer)
        store(ranks, first - start, nearer)
    taken = 0
    for i in range(uint64(start), uint64(stop)):
        rank = least_rank = ranks[i - uint64(start)]
        # Equal distances have one rank. Each is inserted among those that came before it.
        while taken >> rank & 1:
            rank += 1
        taken |= 1 << rank
        new_distances[uint64(start + rank)] = distances[i]
        while rank > least_rank and new_rows[uint64(start + rank - 1)] > rows[i]:
            new_rows[uint64(start + rank)] = new_rows[uint64(start + rank - 1)]
            rank -= 1
        new_rows[uint64(start + rank)] = rows[i]


@subroutine
def write_nearest(sheet: Arrays, size: int, nearest: np.ndarray, found: np.ndarray) -> None:
    """Write the first of the sheet's candidates. If they are too few, the rest are infinite."""
    for start in range(0, size, RUN):
        _rank_run(sheet, start, min(start + RUN, size))
    new_distances, new_rows, distances, rows, _ = sheet
    width, one = RUN, uint64(1)
    while width < size:
        for start in range(0, size, 2 * width):
            i, middle = uint64(start), uint64(min(start + width, size))
            j, stop = middle, uint64(min(start + 2 * width, size))
            for at in range(i, stop):
                a, b = distances[i], distances[j]
                is_before = (a < b) | ((a == b) & (rows[i] < rows[j]))
                left = uint64((j == stop) | ((i < middle) & is_before))
                source = i if left else j
                new_distances[at], new_rows[at] = distances[source], rows[source]
                i, j = i + left, j + (one - left)
        distances, rows, new_distances, new_rows = new_distances, new_rows, distances, rows
        width *= 2
    for place in range(min(size, len(found))):
        nearest[place], found[place] = distances[place], rows[place]
    for place in range(size, len(found)):
        nearest[uint64(place)], found[uint64(place)] = np.inf, 0
