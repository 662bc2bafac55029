"""Counting the k nearest points in the tree, without listing them.

Queries come in spatial order, so the k-th distance of one is a good guess at that of the next. The
search puts an interval, the bracket, around the guess. Points nearer than the bracket are only
counted, by whole subtrees where possible. Those within it are kept as candidates, among which the
k-th distance is then found. A bracket that misses is moved, and at last widened to everything, so
a bad guess costs time but cannot change the answer.

Every rounded step of a distance is monotone. So the distances to a box's nearest and farthest
corners, computed in the same steps as a point's, bound those of its points exactly.
"""

import numpy as np
from numba import int64, uint64
from numba.types import Tuple

from .candidates import kth_distance, share_votes
from .compiling import Arrays, inlined, kernel, reads, writes
from .lanes import (
    at_most,
    below,
    count_bits,
    equal,
    filled,
    first_bit,
    greatest,
    least,
    loader,
    minus,
    store,
)
from .metrics import Metric, add_gap
from .tree_building import CHILD, FAN, LEAF, NO_CHILD, START, STOP, TREE, add_members

_LARGEST = float(np.finfo(np.float64).max)
# Candidates beyond twice the number needed that are let in before the bracket is narrowed.
_SURPLUS = 8
# The bracket reaches this many recent errors to either side of the guess.
_MARGIN = 3
# From this k on, the last radius alone is the best guess of the next.
_STEADY_K = 16
FIRST_FORECAST = 0.0, 0.1

_load_node, _load_leaf = loader(FAN), loader(LEAF)
# distances, weights and owners of the candidates; the stack's slots and distances; inside; tied
SCRATCH = Tuple(
    [writes(dtype) for dtype in ["float64"] * 2 + ["int64", "int64", "float64", "int64", "int64"]]
)


@inlined
def _gather(
    metric: Metric,
    tree: Arrays,
    query: np.ndarray,
    k: int,
    low: float,
    high: float,
    scratch: Arrays,
) -> tuple[int, int, int, float]:
    """Count the points nearer than `low`, and keep those from there to `high` as candidates.

    Returns the count, the candidates' number and weight, and `high`, which falls as it may.
    """
    columns, codes, slots, boxes, members = tree
    distances, weights, owners, stack, stack_distances, inside, _ = scratch
    for c in range(len(inside)):
        inside[c] = 0
    n_inside = weight = 0
    size, depth, crowded = uint64(0), uint64(1), 0
    stack[0], stack_distances[0] = 0, 0.0
    one = uint64(1)
    while depth and n_inside < k:
        depth -= one
        if stack_distances[depth] > high:
            continue
        slot = uint64(stack[depth])
        node = slots[slot, CHILD]
        if node == NO_CHILD:
            start = slots[slot, START]
            total = filled(_load_leaf(columns, 0), 0.0)
            for a in range(len(query)):
                total = add_gap(
                    metric,
                    total,
                    minus(_load_leaf(columns, a * columns.shape[1] + start), query[a]),
                )
            present = (1 << (slots[slot, STOP] - start)) - 1
            within = at_most(total, high) & present
            if not within:
                continue
            short = below(total, low) & present
            if low > 0.0:
                n_inside += count_bits(short)
                for c in range(len(inside)):
                    inside[c] += count_bits(short & members[slot, c])
            shell, first = within & ~short, size
            weight += count_bits(shell)
            store(distances, first, total)
            while shell:
                lane = first_bit(shell)
                shell &= shell - 1
                distances[size], weights[size] = distances[first + lane], 1.0
                owners[size] = codes[uint64(start) + lane]
                size += one
            if int64(size) > crowded and weight > 2 * (k - n_inside) + _SURPLUS and n_inside < k:
                high = kth_distance(distances, weights, int64(size), k - n_inside, low, high)
                size, weight = _drop_beyond(distances, weights, owners, size, high)
                crowded = 2 * int64(size)
            continue

        near = far = filled(_load_node(boxes, 0), 0.0)
        for a in range(len(query)):
            offset = (node * len(query) + a) * 2 * FAN
            before = minus(_load_node(boxes, offset), query[a])
            after = minus(query[a], _load_node(boxes, offset + FAN))
            near = add_gap(metric, near, greatest(greatest(before, after), 0.0))
            far = add_gap(metric, far, least(before, after))
        reached, short = at_most(near, high), below(far, low)
        # Equal rows, or any slot whose points are all at one distance, make a single candidate.
        level = reached & ~short & equal(near, far)
        crossed = reached & ~short & ~level
        first = depth
        store(stack_distances, first, near)
        while short:
            part = node * FAN + int64(first_bit(short))
            short &= short - 1
            n_inside += slots[uint64(part), STOP] - slots[uint64(part), START]
            add_members(inside, slots, members, part)
        while level:
            lane = first_bit(level)
            level &= level - 1
            part = node * FAN + int64(lane)
            count = slots[part, STOP] - slots[part, START]
            distances[size], weights[size], owners[size] = (
                stack_distances[first + lane],
                count,
                ~part,
            )
            weight += count
            size += one
            if count >= k - n_inside:
                high = min(high, stack_distances[first + lane])
        nearest, least_distance = first, np.inf
        while crossed:
            lane = first_bit(crossed)
            crossed &= crossed - 1
            distance = stack_distances[first + lane]
            stack[depth], stack_distances[depth] = node * FAN + int64(lane), distance
            nearest = depth if distance < least_distance else nearest
            least_distance = distance if distance < least_distance else least_distance
            depth += one
        if depth > first:
            top = depth - one
            stack[nearest], stack[top] = stack[top], stack[nearest]
            stack_distances[nearest], stack_distances[top] = stack_distances[top], least_distance
    return n_inside, int64(size), weight, high


@inlined
def _drop_beyond(
    distances: np.ndarray, weights: np.ndarray, owners: np.ndarray, size: int, limit: float
) -> tuple[int, int]:
    kept, weight = uint64(0), 0
    for i in range(size):
        distance = distances[i]
        weight += int64(weights[i]) * (distance <= limit)
        distances[kept], weights[kept], owners[kept] = distance, weights[i], owners[i]
        kept += uint64(distance <= limit)
    return kept, weight


@inlined
def _tally(tree: Arrays, scratch: Arrays, size: int, radius: float, votes: np.ndarray) -> None:
    _, _, slots, _, members = tree
    distances, _, owners, _, _, inside, tied = scratch
    for c in range(len(votes)):
        votes[c], tied[c] = inside[c], 0
    for i in range(size):
        owner = owners[i]
        if owner >= 0:
            votes[uint64(owner)] += distances[i] < radius
            tied[uint64(owner)] += distances[i] == radius
        elif distances[i] <= radius:
            add_members(votes if distances[i] < radius else tied, slots, members, ~owner)


@inlined
def gather_around(
    metric: Metric,
    tree: Arrays,
    query: np.ndarray,
    k: int,
    forecast: tuple[float, float],
    counting: bool,
    scratch: Arrays,
) -> tuple[int, int, int, float, float]:
    """Move the bracket until it holds the k-th distance, or all that is finite.

    It starts at 0 unless `counting`. Returns the count inside it, the candidates' number and
    weight, and its ends.
    """
    guess, error = forecast
    margin = 1.0 + _MARGIN * error
    low, high = guess / margin, min(guess * margin, _LARGEST)
    if margin > 1.5 or not counting:
        low = 0.0
    for attempt in range(4):
        if attempt == 3 or high == 0.0:
            low, high = 0.0, _LARGEST
        n_inside, size, weight, high = _gather(metric, tree, query, k, low, high, scratch)
        margin *= margin
        if n_inside >= k:
            low, high = (low / margin if attempt == 0 else 0.0), low
        elif n_inside + weight < k and high < _LARGEST:
            low, high = (high if low > 0.0 else 0.0), min(high * margin, _LARGEST)
        else:
            break
    return n_inside, size, weight, low, high


@inlined
def next_forecast(forecast: tuple[float, float], radius: float, k: int) -> tuple[float, float]:
    """The guess at the next k-th distance, and its recent relative error."""
    guess, error = forecast
    miss = abs(radius - guess) / guess if radius < 2.0 * guess else 1.0
    # A small k has a noisy radius, which is better guessed from several queries than from one.
    is_near = guess < 8.0 * radius and radius < 8.0 * guess
    trust = min(max(k / _STEADY_K, 0.25), 1.0) if is_near else 1.0
    return guess + (radius - guess) * trust, error + (min(miss, 4.0 * error + 0.01) - error) / 8


@kernel(
    None, TREE, reads("float64", 2), reads("int64"), reads("int64"), SCRATCH, writes("int64", 3)
)
def search_tree(
    metric: Metric,
    tree: Arrays,
    queries: np.ndarray,
    order: np.ndarray,
    ks: np.ndarray,
    scratch: Arrays,
    votes: np.ndarray,
) -> None:
    """Write votes[j, i] for ks[j], which rise, and each query i in `order`; -1 on overflow."""
    distances, weights, owners, _, _, _, tied = scratch
    k, forecast = ks[-1], FIRST_FORECAST
    for i in order:
        n_inside, size, weight, low, high = gather_around(
            metric, tree, queries[i], k, forecast, len(ks) == 1, scratch
        )
        if n_inside + weight < k:
            votes[-1, i, 0] = -1
            continue
        for j in range(len(ks) - 1, -1, -1):
            high = kth_distance(distances, weights, size, ks[j] - n_inside, low, high)
            if j:
                size = int64(_drop_beyond(distances, weights, owners, uint64(size), high)[0])
            _tally(tree, scratch, size, high, votes[j, i])
            share_votes(votes[j, i], tied, ks[j])
            if j == len(ks) - 1:
                forecast = next_forecast(forecast, high, k)
