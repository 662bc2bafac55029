"""The QR factoring of a tall matrix, by Householder reflections of CHUNK rows at a time.

A column of a chunk is one value of lanes, so it stays in registers while it is reflected, and its
inner products are summed in pairs. LAPACK is several times slower on matrices this narrow.
"""

import math

import numpy as np
from numba import types, uint64

from .compiling import Arrays, inlined, kernel, reads, writes
from .lanes import add_product, if_at_most, lane_sum, loader, minus, prefetch, store, times

CHUNK = 64
# Rows are multiplied by this, so that the squares of the lightest do not underflow.
GAIN = 2.0**300

_load = loader(CHUNK)
# A sum of squares below this may have lost digits to underflow, and is taken for zero.
_TINY = 2.0**-960


@kernel(
    reads("float64", 2),
    reads("int64"),
    reads("int64"),
    reads("float64"),
    reads("float64", 2),
    reads("float64"),
    types.int64,
    writes("float64", 2),
    writes("float64", 3),
)
def reflect_rows(
    X: np.ndarray,
    order: np.ndarray,
    codes: np.ndarray,
    roots: np.ndarray,
    frame: np.ndarray,
    priors: np.ndarray,
    run: int,
    Z: np.ndarray,
    triangles: np.ndarray,
) -> None:
    """Reduce each run of so many chunks to the first d + 1 rows of its R, in zeroed `triangles`.

    The rows (1, x * scale - shift, indicators - priors) * root * GAIN are taken in `order`. The
    scale and the shift are in `frame`, and with no roots every root is 1. `Z` is workspace,
    with a row of CHUNK values for each column.
    """
    d = X.shape[1]
    for start in range(0, len(order), CHUNK):
        end = min(start + CHUNK, len(order))
        for lane in range(CHUNK):
            # The last chunk is filled up with copies of the last row that have no weight.
            row = uint64(order[uint64(min(start + lane, end - 1))])
            gain = GAIN if start + lane < end else 0.0
            Z[0, lane] = gain * roots[row] if len(roots) else gain
            for a in range(d):
                Z[uint64(1 + a), lane] = X[row, a]
            Z[-1, lane] = codes[row]
        root, labels = _load(Z, 0), _load(Z, Z.size - CHUNK)
        for a in range(d):
            at = (1 + a) * CHUNK
            store(Z, at, times(minus(times(_load(Z, at), frame[0, a]), frame[1, a]), root))
        for c in range(len(priors)):
            indicator = if_at_most(labels, c, if_at_most(c, labels, 1.0, 0.0), 0.0)
            store(Z, (1 + d + c) * CHUNK, times(minus(indicator, priors[c]), root))
        _absorb(Z, triangles[start // CHUNK // run], (X, codes, roots), order[end:])


@inlined
def _absorb(Z: np.ndarray, R: np.ndarray, sample: Arrays, coming: np.ndarray) -> None:
    """Make R the triangle of R stacked on the chunk Z, and meanwhile ask for the next chunk.

    Its rows lie anywhere in memory. Asked for at once, they take as long as the arithmetic.
    """
    n_steps, due, asked = len(R) * (2 * len(Z) - len(R) - 1) // 2, 0, 0
    for a in range(len(R)):
        pivot = _load(Z, a * CHUNK)
        square = lane_sum(times(pivot, pivot))
        total = R[a, a] * R[a, a] + square
        if total < _TINY:
            continue
        norm = math.sqrt(total)
        over_norm, over_sum = 1 / norm, 1 / (R[a, a] + norm)
        # R keeps its signs and changes by small steps, so a chunk rounds it only once.
        growth = square * over_sum
        R[a, a] += growth
        for b in range(a + 1, len(Z)):
            column, old = _load(Z, b * CHUNK), R[a, uint64(b)]
            new = old + (lane_sum(times(pivot, column)) - growth * old) * over_norm
            R[a, uint64(b)] = new
            store(Z, b * CHUNK, add_product(column, pivot, -(old + new) * over_sum))
            due += CHUNK
            while due >= n_steps and asked < len(coming):
                _ask_for(sample, coming[uint64(asked)])
                due, asked = due - n_steps, asked + 1


@inlined
def _ask_for(sample: Arrays, row: int) -> None:
    X, codes, roots = sample
    d = X.shape[1]
    for a in range(0, d + 7, 8):
        prefetch(X, row * d + min(a, d - 1))
    prefetch(codes, row)
    if len(roots):
        prefetch(roots, row)
