"""Measuring in float64 the points that the screen let pass, and then counting or listing them."""

import numpy as np
from numba import int64, uint64

from .candidates import UNSETTLED, kth_distance, share_votes
from .compiling import Arrays, inlined, kernel, reads, writes
from .listing import SHEET, write_nearest
from .metrics import Metric, add_gap
from .screening import INDEX, LISTS


@inlined
def _measure(metric: Metric, index: Arrays, query: np.ndarray, lists: Arrays, q: int) -> float:
    """Replace query q's scores by distances, and return the greatest; infinity if it has none."""
    points, rows = index[0], index[1]
    distances, owners, size = lists[0][q], lists[2][q], lists[3][q]
    high = np.inf if size == UNSETTLED else 0.0
    # A sum must wait for its last term, so four are added side by side.
    for i in range(0, size, 4):
        a, b = points[rows[owners[i]]], points[rows[owners[min(i + 1, size - 1)]]]
        c = points[rows[owners[min(i + 2, size - 1)]]]
        d = points[rows[owners[min(i + 3, size - 1)]]]
        s0 = s1 = s2 = s3 = 0.0
        for j in range(len(query)):
            s0, s1 = add_gap(metric, s0, a[j] - query[j]), add_gap(metric, s1, b[j] - query[j])
            s2, s3 = add_gap(metric, s2, c[j] - query[j]), add_gap(metric, s3, d[j] - query[j])
        distances[i], distances[i + 1], distances[i + 2], distances[i + 3] = s0, s1, s2, s3
        high = max(high, s0, s1, s2, s3)
    return high


@kernel(
    None,
    INDEX,
    reads("float64", 2),
    reads("int64"),
    LISTS,
    reads("int64"),
    writes("int64"),
    writes("int64", 3),
)
def count_survivors(
    metric: Metric,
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
        radius = _measure(metric, index, queries[order[q]], lists, q)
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
    None,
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
    metric: Metric,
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
        if _measure(metric, index, queries[order[q]], lists, q) == np.inf:
            found[order[q], 0] = UNSETTLED
            continue
        listed = 0
        for i in range(size):
            start = copies[1, rows[owners[i]]]
            for place in range(start, start + min(int64(weights[i]), k)):
                sheet[0][listed], sheet[1][listed] = distances[i], copies[0, place]
                listed += 1
        write_nearest(sheet, listed, nearest[order[q]], found[order[q]])
