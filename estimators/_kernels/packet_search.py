"""Searching the tree for a packet of nearby queries at once, one to each lane of a SIMD vector.

With a small k, a lone search spends its time on branches. Queries that lie together visit the same
leaves, so they can share those branches, and keep their k least distances by minima and maxima.
A packet that meets an overflow or too many points is left UNSETTLED.
"""

from typing import Any

import numpy as np
from numba import int64, uint64
from numba.types import Tuple

from .candidates import UNSETTLED, share_votes
from .compiling import Arrays, inlined, kernel, reads, writes
from .lanes import (
    at_most,
    filled,
    first_bit,
    greatest,
    if_at_most,
    lane_max,
    lane_min,
    least,
    loader,
    minus,
    plus,
    store,
)
from .metrics import Metric, add_gap
from .tree_building import CHILD, FAN, LEAF, NO_CHILD, START, STOP, TREE

PACKET = 16
# The greatest k that is quicker in packets. It must not exceed LEAF.
MAX_K = 16
# A packet that has measured this many points is too spread out to gain anything.
MAX_POINTS = 1024

_LARGEST = float(np.finfo(np.float64).max)
_load, _load_node = loader(PACKET), loader(FAN)
# Rows of PACKET lanes: the queries' features; their k least distances; the candidates' distances;
# the counts by class. Then the candidates' owners; the stack's slots and distances; tied.
_SCRATCH = Tuple(
    [writes("float64", 2)] * 4 + [writes(dtype) for dtype in ["int64", "int64", "float64", "int64"]]
)


@inlined
def _gather(metric: Metric, tree: Arrays, scratch: Arrays) -> int:
    """List every point as near as some lane's k-th, and return their number, or UNSETTLED."""
    columns, codes, slots, boxes, _ = tree
    packet, best, distances, _, owners, stack, stack_distances, _ = scratch
    zero, one = filled(_load(best, 0), 0.0), uint64(1)
    radii, reach = filled(zero, _LARGEST), _LARGEST
    for j in range(len(best)):
        store(best, j * PACKET, radii)
    size, measured, depth = 0, 0, one
    stack[0], stack_distances[0] = 0, 0.0
    while depth:
        depth -= one
        if stack_distances[depth] > reach:
            continue
        slot = uint64(stack[depth])
        start, stop, node = slots[slot, START], slots[slot, STOP], slots[slot, CHILD]
        near = zero
        for a in range(len(packet)):
            box, x = boxes[slot // uint64(FAN), a], _load(packet, a * PACKET)
            lane = slot % uint64(FAN)
            gap = greatest(minus(box[0, lane], x), minus(x, box[1, lane]))
            near = add_gap(metric, near, greatest(gap, 0.0))
        if not at_most(near, radii):
            continue
        if node != NO_CHILD:
            depth = _push_children(
                metric, boxes, node, packet, reach, stack, stack_distances, depth
            )
            continue
        all_equal = stop - start > LEAF
        measured += 1 if all_equal else stop - start
        if measured > MAX_POINTS:
            return UNSETTLED
        if all_equal:  # Its box is a point, and it has more rows than k.
            store(distances, size * PACKET, near)
            owners[size] = ~int64(slot)
            size += 1
            for j in range(len(best)):
                store(best, j * PACKET, least(_load(best, j * PACKET), near))
            stop = start
        first = size
        for i in range(uint64(start), uint64(stop)):
            total = zero
            for a in range(len(packet)):
                total = add_gap(metric, total, minus(columns[a, i], _load(packet, a * PACKET)))
            store(distances, size * PACKET, total)
            owners[uint64(size)] = codes[i]
            size += at_most(total, radii) != 0
        for i in range(first, size):
            x = _load(distances, i * PACKET)
            for j in range(len(best)):
                held = _load(best, j * PACKET)
                store(best, j * PACKET, least(held, x))
                x = greatest(held, x)
        radii = _load(best, (len(best) - 1) * PACKET)
        reach = lane_max(radii)
    return size if reach < _LARGEST else UNSETTLED


@inlined
def _push_children(
    metric: Metric,
    boxes: np.ndarray,
    node: int,
    packet: np.ndarray,
    reach: float,
    stack: np.ndarray,
    stack_distances: np.ndarray,
    depth: int,
) -> int:
    """Stack the children within reach of the packet's box, the nearest to its middle on top."""
    near = central = filled(_load_node(boxes, 0), 0.0)
    for a in range(len(packet)):
        x, offset = _load(packet, a * PACKET), (node * len(packet) + a) * 2 * FAN
        left, right = lane_min(x), lane_max(x)
        low, high = _load_node(boxes, offset), _load_node(boxes, offset + FAN)
        near = add_gap(metric, near, greatest(greatest(minus(low, right), minus(left, high)), 0.0))
        middle = left / 2 + right / 2
        gap = greatest(minus(low, middle), minus(middle, high))
        central = add_gap(metric, central, greatest(gap, 0.0))
    reached, first = at_most(near, reach), depth
    nearest = first_bit(at_most(central, lane_min(central)))
    store(stack_distances, first, near)
    others = reached & ~(1 << int64(nearest))
    while others:
        lane = first_bit(others)
        others &= others - 1
        stack[depth] = node * FAN + int64(lane)
        stack_distances[depth] = stack_distances[first + lane]
        depth += uint64(1)
    stack[depth], stack_distances[depth] = node * FAN + int64(nearest), 0.0
    return depth + uint64(1)


@inlined
def _count(counts: np.ndarray, code: int, weight: float, distances: Any, radii: Any) -> None:
    """Add a candidate to its class's two rows: inside each lane's radius, and up to it."""
    inside, within = code * 2 * PACKET, (code * 2 + 1) * PACKET
    store(counts, inside, plus(_load(counts, inside), if_at_most(radii, distances, 0.0, weight)))
    store(counts, within, plus(_load(counts, within), if_at_most(distances, radii, weight, 0.0)))


@kernel(
    None,
    TREE,
    reads("float64", 2),
    reads("int64"),
    reads("int64", 2),
    reads("int64"),
    _SCRATCH,
    writes("int64", 3),
)
def search_packets(
    metric: Metric,
    tree: Arrays,
    columns: np.ndarray,
    order: np.ndarray,
    runs: np.ndarray,
    ks: np.ndarray,
    scratch: Arrays,
    votes: np.ndarray,
) -> None:
    """Write votes[j, order[i]] for ks[j], which rise, and each query columns[:, i] of each run."""
    packet, best, distances, counts, owners, _, _, tied = scratch
    members = tree[4]
    for run in range(len(runs)):
        for start in range(runs[run, START], runs[run, STOP], PACKET):
            width = min(runs[run, STOP] - start, PACKET)
            for a in range(len(packet)):
                for lane in range(PACKET):
                    packet[a, lane] = columns[a, uint64(start + min(lane, width - 1))]
            size = _gather(metric, tree, scratch)
            if size == UNSETTLED:
                for lane in range(width):
                    votes[-1, order[start + lane], 0] = UNSETTLED
                continue
            for j in range(len(ks)):
                radii = _load(best, (ks[j] - 1) * PACKET)
                for row in range(len(counts)):
                    store(counts, row * PACKET, filled(radii, 0.0))
                for i in range(size):
                    x = _load(distances, i * PACKET)
                    if owners[i] >= 0:
                        _count(counts, owners[i], 1.0, x, radii)
                    else:
                        for c in range(len(tied)):
                            _count(counts, c, float(members[~owners[i], c]), x, radii)
                for lane in range(width):
                    inside = votes[j, uint64(order[uint64(start + lane)])]
                    for c in range(len(tied)):
                        inside[c] = counts[2 * c, lane]
                        tied[c] = counts[2 * c + 1, lane] - counts[2 * c, lane]
                    share_votes(inside, tied, ks[j])
