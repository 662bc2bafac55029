"""From the candidates that a search gathers to the votes of the k nearest.

A candidate is a distance, a weight (how many training rows lie there) and an owner: their class,
or ~slot for a whole slot of the tree. The three arrays have SPARE places beyond the last
candidate.
"""

import numpy as np

from .compiling import inlined, subroutine
from .lanes import (
    filled,
    greatest,
    if_at_most,
    lane_max,
    lane_min,
    lane_sum,
    least,
    loader,
    plus,
    store,
)

SPARE = 8
# In place of the first vote for the greatest k: this search leaves the query to a more general one.
UNSETTLED = -2

_load = loader(SPARE)


@subroutine
def kth_distance(
    distances: np.ndarray, weights: np.ndarray, size: int, k: int, low: float, high: float
) -> float:
    """The least distance with a weight of k at or below it. There must be one in [low, high].

    Nothing is sorted or moved. Each pass weighs the candidates up to a pivot, and closes the
    interval to the nearest candidate on one side of it.
    """
    zero = filled(_load(distances, 0), 0.0)
    store(distances, size, filled(zero, np.inf))
    under, within = 0.0, float(max(size, k))
    passes = 0
    while low < high:
        share = (k - under) / (within - under + 1.0)
        pivot = low * (1.0 - share) + high * share
        passes += 1
        if passes > 6 and passes & 1 and low >= 0.0:
            # Distances of very unequal size defeat interpolation. Halving the range of their bit
            # patterns ends the search within 64 more tries.
            bits = np.float64(low).view(np.uint64) + np.float64(high).view(np.uint64)
            pivot = np.uint64(bits >> np.uint64(1)).view(np.float64)
        if not low <= pivot < high:
            pivot = low
        weight, before, after = zero, filled(zero, -np.inf), filled(zero, np.inf)
        for i in range(0, size, SPARE):
            x = _load(distances, i)
            weight = plus(weight, if_at_most(x, pivot, _load(weights, i), 0.0))
            before = greatest(before, if_at_most(x, pivot, x, -np.inf))
            after = least(after, if_at_most(x, pivot, np.inf, x))
        total, last, following = lane_sum(weight), lane_max(before), lane_min(after)
        if k - 1 <= total <= k:
            return last if total == k else following
        if total > k:
            high, within = last, total
        else:
            low, under = following, total
    return low


@inlined
def share_votes(votes: np.ndarray, tied: np.ndarray, k: int) -> None:
    """Turn the counts inside the k-th distance, and those at it, into whole votes."""
    n_inside = n_tied = 0
    for c in range(len(votes)):
        n_inside += votes[c]
        n_tied += tied[c]
    for c in range(len(votes)):
        votes[c] = votes[c] * n_tied + tied[c] * (k - n_inside)
