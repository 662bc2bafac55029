"""Finding and counting the cells of a grid.

Comparing each value with the edges is exact but slow, and arithmetic is quick but rounds. So the
arithmetic comes first, and the edges are consulted only where rounding could matter.

A value's position, (x - low) * scale, never falls as x rises, however it is rounded. The position
of edge i is within a known margin of i. So a position further than that from every integer settles
the bin. Any other value is compared with the edges. NaN and the infinities lie between no two
edges, so the same pass validates the input.

`edges[a]` holds feature a's inner edges after the least float, and then infinities. `sizes[a]` is
its number of bins. The four rows of `scaling` hold each feature's low, scale, margin and the
position of its last bin's centre, repeated for a chunk of rows. A `layout` is these three and
`bins`, which is room for the bins of a chunk.
"""

import numpy as np
from numba import float64, int32, int64, types, uint64

from .compiling import Arrays, inlined, kernel, reads, subroutine, writes
from .lanes import prefetch

# Values placed at a time. `scaling` for so many stays in the first-level cache.
CHUNK = 256
_AHEAD = 2 * CHUNK

_LAYOUT = types.Tuple((reads("float64", 2), reads("float64", 2), reads("int64"), writes("int32")))


@inlined
def _search(x: float, edges: np.ndarray, a: int) -> int:
    low, high = 0, edges.shape[1] - 1
    while high - low > 1:
        middle = (low + high) // 2
        if edges[a, middle] <= x:
            low = middle
        else:
            high = middle
    return low


@subroutine
def _find_bins(X: np.ndarray, edges: np.ndarray, scaling: np.ndarray, bins: np.ndarray) -> bool:
    """Write the bins of a chunk of rows, one row after another. False if X is not finite."""
    values, low, scale, margin, top = X.flat, scaling[0], scaling[1], scaling[2], scaling[3]
    sure = True
    for j in range(X.size):
        x = values[j]
        position = (x - low[j]) * scale[j]
        position = position if position > 0.5 else 0.5
        position = position if position < top[j] else top[j]
        whole = np.floor(position)
        bins[j] = int32(whole)
        sure &= (abs(position - whole - 0.5) < 0.5 - margin[j]) & (abs(x) < np.inf)
    if sure:
        return True
    d = X.shape[1]
    for a in range(d):
        for i in range(len(X)):
            x, j = X[i, a], uint64(i * d + a)
            guess = uint64(bins[j])
            if not edges[a, guess] <= x < edges[a, guess + uint64(1)]:
                if not abs(x) < np.inf:
                    return False
                bins[j] = _search(x, edges, a)
    return True


@inlined
def _key(bins: np.ndarray, start: int, sizes: np.ndarray, first: int, stop: int) -> int:
    """The key of the features `first` to `stop`, in the row whose bins begin at `start`."""
    key = int64(bins[uint64(start + first)])
    for a in range(first + 1, stop):
        key = key * sizes[uint64(a)] + bins[uint64(start + a)]
    return key


@kernel(reads("float64", 2), _LAYOUT, int64, writes("int64", 2))
def cell_keys(X: np.ndarray, layout: Arrays, digits: int, keys: np.ndarray) -> bool:
    """Write each row's bins as digits, `digits` to a word. False if X is not finite."""
    edges, scaling, sizes, bins = layout
    d = X.shape[1]
    for start in range(0, len(X), len(bins) // d):
        chunk = X[start : start + len(bins) // d]
        if not _find_bins(chunk, edges, scaling, bins):
            return False
        for word in range(keys.shape[1]):
            first = word * digits
            for i in range(len(chunk)):
                prefetch(chunk, i * d + _AHEAD)
                key = _key(bins, i * d, sizes, first, min(first + digits, d))
                keys[uint64(start + i), word] = key
    return True


@inlined
def _add_rows(
    X: np.ndarray,
    codes: np.ndarray,
    bins: np.ndarray,
    d: int,
    sizes: np.ndarray,
    counts: np.ndarray,
) -> None:
    for i in range(len(codes)):
        # The processor reads ahead only while a loop streams through memory, as this one does not.
        prefetch(X, i * d + _AHEAD)
        prefetch(codes, i + _AHEAD)
        counts[uint64(_key(bins, i * d, sizes, 0, d)), uint64(codes[i])] += 1


@kernel(reads("float64", 2), _LAYOUT, reads("int64"), writes("int64", 2))
def count_cells(X: np.ndarray, layout: Arrays, codes: np.ndarray, counts: np.ndarray) -> bool:
    """Add each row to counts[cell, class]. False if X is not finite."""
    edges, scaling, sizes, bins = layout
    d = X.shape[1]
    step = len(bins) // d
    for start in range(0, len(X), step):
        chunk, labels = X[start : start + step], codes[start : start + step]
        if not _find_bins(chunk, edges, scaling, bins):
            return False
        if d == 2:  # A constant lets the compiler unroll the key.
            _add_rows(chunk, labels, bins, 2, sizes, counts)
        else:
            _add_rows(chunk, labels, bins, d, sizes, counts)
    return True


@subroutine
def _split(weights: np.ndarray, scale: float, limit: float, words: np.ndarray) -> bool:
    """Write the 64 bits after and before the point of each weight times `scale`, a power of 2.

    A weight that has later bits, or reaches `limit`, is written as 0. True if there is none.
    """
    all_fit = True
    for i in range(len(weights)):
        scaled = weights[i] * scale
        high = np.floor(scaled)
        low = (scaled - high) * 2.0**64
        fits = (low == np.floor(low)) & (scaled > 0) & (scaled < limit)
        words[0, i], words[1, i] = uint64(low if fits else 0.0), int64(high if fits else 0.0)
        all_fit &= fits
    return all_fit


@inlined
def _add_weights(
    X: np.ndarray,
    codes: np.ndarray,
    weights: np.ndarray,
    words: np.ndarray,
    bins: np.ndarray,
    d: int,
    sizes: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add the words that `_split` wrote. Their third row is room for their places in `sums`."""
    flat, n_classes = sums.flat, sums.shape[1]
    for i in range(len(codes)):  # Apart from the additions, this loop is vectorised.
        words[2, i] = 2 * (_key(bins, i * d, sizes, 0, d) * n_classes + codes[i])
    for i in range(len(codes)):
        prefetch(X, i * d + _AHEAD)
        prefetch(codes, i + _AHEAD)
        prefetch(weights, i + _AHEAD)
        at, low, high = words[2, i], words[0, i], words[1, i]
        total = flat[at] + low
        flat[at], flat[at + uint64(1)] = total, flat[at + uint64(1)] + high + uint64(total < low)


@kernel(
    reads("float64", 2),
    _LAYOUT,
    reads("int64"),
    reads("float64"),
    float64,
    float64,
    writes("uint64", 2),
    writes("uint64", 3),
    writes("int64"),
)
def weigh_cells(
    X: np.ndarray,
    layout: Arrays,
    codes: np.ndarray,
    weights: np.ndarray,
    scale: float,
    limit: float,
    words: np.ndarray,
    sums: np.ndarray,
    misfits: np.ndarray,
) -> int:
    """Add each row's weight to the two words of sums[cell, class], or list the row in `misfits`.

    Returns the number of misfits, or -1 if X is not finite.
    """
    edges, scaling, sizes, bins = layout
    d, n_misfits = X.shape[1], 0
    step = len(bins) // d
    for start in range(0, len(X), step):
        rows = slice(start, start + step)
        chunk, labels, amounts = X[rows], codes[rows], weights[rows]
        if not _find_bins(chunk, edges, scaling, bins):
            return -1
        if not _split(amounts, scale, limit, words):
            for i in range(len(chunk)):
                misfits[n_misfits] = start + i
                n_misfits += not (words[0, i] | words[1, i])
        if d == 2:
            _add_weights(chunk, labels, amounts, words, bins, 2, sizes, sums)
        else:
            _add_weights(chunk, labels, amounts, words, bins, d, sizes, sums)
    return n_misfits
