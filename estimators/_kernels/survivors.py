"""Measuring in float64 the points that the screen let pass, and then counting or listing them."""

import numpy as np
from numba import int64, uint64

from .candidates import UNSETTLED, kth_distance, share_votes
from .compiling import Arrays, inlined, kernel, reads, writes
from .listing import SHEET, write_nearest
from .metrics import Euclidean, add_gap
from .screening import INDEX, LISTS


@inlined
def _measure(index: Arrays, query: np.ndarray, lists: Arrays, q: int) -> float:
    """Replace query q's scores by distances, and return the greatest; infinity if it has none."""
    points, rows = index[0], index[1]
    distances, owners, size = lists[0][q], lists[2][q], lists[3][q]
    high = np.inf if size == UNSETTLED else 0.0
    for i in range(size):
        point, total = points[rows[owners[i]]], 0.0
        for a in range(len(query)):
            total = add_gap(Euclidean(), total, point[a] - query[a])
        distances[i] = total
        high = total if total > high else high
    return high


@kernel(
    INDEX,
    reads("float64", 2),
    reads("int64"),
    LISTS,
    reads("int64"),
    writes("int64"),
    writes("int64", 3),
)
def count_survivors(
    index: Arrays,
    queries: np.ndarray,
    order: np.ndarray,
    lists: Arrays,
    ks: np.ndarray,
    tied: np.ndarray,
    votes: np.ndarray,
) -> None:
    """Write votes[j, order[q]] for ks[j], which rise; UNSETTLED where screening gave up."""
    codes = index[2]
    for q in range(len(order)):
        distances, weights, owners, size = lists[0][q], lists[1][q], lists[2][q], lists[3][q]
        radius = _measure(index, queries[order[q]], lists, q)
        if radius == np.inf:
            votes[-1, order[q], 0] = UNSETTLED
            continue
        for j in range(len(ks) - 1, -1, -1):
            radius = kth_distance(distances, weights, size, ks[j], 0.0, radius)
            inside = votes[j, order[q]]
            for c in range(len(tied)):
                inside[c] = tied[c] = 0
            for i in range(size):
                code = uint64(codes[owners[i]])
                inside[code] += int64(weights[i]) * (distances[i] < radius)
                tied[code] += int64(weights[i]) * (distances[i] == radius)
            share_votes(inside, tied, ks[j])


@kernel(
    INDEX,
    reads("float64", 2),
    reads("int64"),
    LISTS,
    reads("int64", 2),
    SHEET,
    writes("float64", 2),
    writes("int64", 2),
)
def list_survivors(
    index: Arrays,
    queries: np.ndarray,
    order: np.ndarray,
    lists: Arrays,
    copies: np.ndarray,
    sheet: Arrays,
    nearest: np.ndarray,
    found: np.ndarray,
) -> None:
    """Write the distances and the rows of the neighbours; UNSETTLED where screening gave up.

    `copies[0]` lists the rows with the copies of each together, and `copies[1]` is its inverse.
    """
    rows, k = index[1], found.shape[1]
    for q in range(len(order)):
        distances, weights, owners, size = lists[0][q], lists[1][q], lists[2][q], lists[3][q]
        if _measure(index, queries[order[q]], lists, q) == np.inf:
            found[order[q], 0] = UNSETTLED
            continue
        listed = 0
        for i in range(size):
            start = copies[1, rows[owners[i]]]
            for place in range(start, start + min(int64(weights[i]), k)):
                sheet[0][listed], sheet[1][listed] = distances[i], copies[0, place]
                listed += 1
        write_nearest(sheet, listed, nearest[order[q]], found[order[q]])
