"""Finding and counting the cells of a grid.

`edges[a]` holds feature a's inner edges between the least float and infinity. Arithmetic only
guesses a bin; comparison with the edges decides it. NaN and the infinities lie between no two
edges, so the same comparison validates the input.
"""

import numpy as np
from numba import int64, uint64

from .compiling import inlined, kernel, reads, subroutine, writes

_GRID = (reads("float64", 2), reads("float64"), reads("float64"))


@subroutine
def _search(x: float, edges: np.ndarray, a: int) -> int:
    if not abs(x) < np.inf:
        return -1
    low, high = 0, edges.shape[1] - 1
    while high - low > 1:
        middle = (low + high) // 2
        if edges[a, middle] <= x:
            low = middle
        else:
            high = middle
    return low


@inlined
def _bin(x: float, edges: np.ndarray, a: int, low: float, scale: float) -> int:
    """The bin of x along feature a, or -1 if x is not finite."""
    top = float(edges.shape[1] - 2)
    guess = (x - low) * scale
    guess = guess if guess > 0.0 else 0.0
    index = int64(guess if guess < top else top)
    if edges[uint64(a), uint64(index)] <= x < edges[uint64(a), uint64(index + 1)]:
        return index
    return _search(x, edges, a)


@kernel(reads("float64", 2), *_GRID, int64, writes("int64", 2))
def cell_keys(
    X: np.ndarray,
    edges: np.ndarray,
    low: np.ndarray,
    scale: np.ndarray,
    digits: int,
    keys: np.ndarray,
) -> bool:
    """Write each row's bins as digits, `digits` to a word. False if X is not finite."""
    n_bins = edges.shape[1] - 1
    for i in range(len(X)):
        for word in range(keys.shape[1]):
            key = 0
            for a in range(word * digits, min((word + 1) * digits, X.shape[1])):
                index = _bin(X[i, uint64(a)], edges, a, low[uint64(a)], scale[uint64(a)])
                if index < 0:
                    return False
                key = key * n_bins + index
            keys[i, word] = key
    return True


@kernel(reads("float64", 2), *_GRID, reads("int64"), writes("int64", 2))
def count_cells(
    X: np.ndarray,
    edges: np.ndarray,
    low: np.ndarray,
    scale: np.ndarray,
    codes: np.ndarray,
    counts: np.ndarray,
) -> bool:
    """Add each row to counts[cell, class]. False if X is not finite."""
    n_bins = edges.shape[1] - 1
    for i in range(len(X)):
        key = 0
        for a in range(X.shape[1]):
            index = _bin(X[i, a], edges, a, low[a], scale[a])
            if index < 0:
                return False
            key = key * n_bins + index
        counts[uint64(key), uint64(codes[i])] += 1
    return True
