"""Listing the k nearest points in the tree, from the candidates that `tree_search` gathers."""

import numpy as np
from numba import uint64

from .candidates import kth_distance
from .compiling import Arrays, kernel, reads, writes
from .listing import SHEET, write_nearest
from .metrics import Metric
from .tree_building import CHILD, LEAF, NO_CHILD, START, STOP, TREE
from .tree_search import FIRST_FORECAST, SCRATCH, gather_around, next_forecast


@kernel(
    None,
    TREE,
    reads("float64", 2),
    reads("int64"),
    SCRATCH,
    SHEET,
    writes("float64", 2),
    writes("int64", 2),
)
def list_tree(
    metric: Metric,
    tree: Arrays,
    queries: np.ndarray,
    order: np.ndarray,
    scratch: Arrays,
    sheet: Arrays,
    nearest: np.ndarray,
    found: np.ndarray,
) -> None:
    """Write the distances and the rows of the neighbours of each query in `order`.

    The tree holds row numbers in place of codes, and they rise within each pile of equal points.
    """
    _, rows, slots, _, _ = tree
    distances, weights, owners = scratch[:3]
    k, forecast = found.shape[1], FIRST_FORECAST
    for i in order:
        _, size, weight, _, radius = gather_around(
            metric, tree, queries[i], k, forecast, False, scratch
        )
        if weight >= k:
            radius = kth_distance(distances, weights, size, k, 0.0, radius)
            forecast = next_forecast(forecast, radius, k)
        listed = uint64(0)
        for j in range(size):
            distance, owner = distances[j], owners[j]
            if owner >= 0:
                sheet[0][listed], sheet[1][listed] = distance, owner
                listed += uint64(distance <= radius)
            elif distance <= radius:
                start, stop = slots[~owner, START], slots[~owner, STOP]
                if slots[~owner, CHILD] == NO_CHILD and stop - start > LEAF:
                    stop = min(stop, start + k)
                for place in range(start, stop):
                    sheet[0][listed], sheet[1][listed] = distance, rows[place]
                    listed += uint64(1)
        write_nearest(sheet, np.int64(listed), nearest[i], found[i])
