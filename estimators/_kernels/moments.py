"""Sums of products that do not depend on the order of the rows, and the values of a linear fit.

For |p| <= 1 the double 3 + p is p rounded to a multiple of UNIT, and its bit pattern counts those
multiples. So products are rounded one by one, and then added as integers, exactly.

Rounding the terms to a common unit first is the idea of J. Demmel and H. D. Nguyen (2013), Fast
reproducible floating-point summation, IEEE Symposium on Computer Arithmetic, 163-172.
"""

import numpy as np
from numba import uint64

from .compiling import inlined, kernel, reads, writes
from .lanes import add_bits, add_product, filled, loader, minus, prefetch, store, times

UNIT = 2.0**-51
WIDTH = 8
CHUNK = 64
# An int64 holds the sum of this many products.
MAX_ROWS = 2048

_BIAS = 3.0
_BIAS_BITS = int(np.float64(_BIAS).view(np.int64))
_load, _load4 = loader(WIDTH), loader(4)
# The double whose bit pattern, added to the bias's, gives zero.
_UNBIAS = float(np.int64(-_BIAS_BITS).view(np.float64))


@inlined
def _add_products(Z: np.ndarray, n_rows: int, n_columns: int, sums: np.ndarray) -> None:
    """Add the upper triangle of Z'Z, four rows of WIDTH at a time."""
    width = Z.shape[1]
    for a in range(0, n_columns, 4):
        for b in range(a - a % WIDTH, width, WIDTH):
            at = a * width + b
            s0, s1 = _load(sums, at), _load(sums, at + width)
            s2, s3 = _load(sums, at + 2 * width), _load(sums, at + 3 * width)
            for i in range(n_rows):
                z = _load(Z, i * width + b)
                s0 = add_bits(s0, add_product(_BIAS, z, Z[i, uint64(a)]))
                s1 = add_bits(s1, add_product(_BIAS, z, Z[i, uint64(a + 1)]))
                s2 = add_bits(s2, add_product(_BIAS, z, Z[i, uint64(a + 2)]))
                s3 = add_bits(s3, add_product(_BIAS, z, Z[i, uint64(a + 3)]))
            store(sums, at, s0)
            store(sums, at + width, s1)
            store(sums, at + 2 * width, s2)
            store(sums, at + 3 * width, s3)


@kernel(
    reads("float64", 2),
    reads("int64"),
    reads("float64"),
    reads("float64", 2),
    writes("float64", 2),
    writes("int64", 3),
)
def add_moments(
    X: np.ndarray,
    codes: np.ndarray,
    roots: np.ndarray,
    frame: np.ndarray,
    Z: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Add Z'Z, and under it Y'Z, to `totals[0] * 2**32 + totals[1]`, in multiples of UNIT.

    A row of Z is ((x * scale - shift) * zoom, 1), with the three vectors in `frame`, and a row of Y
    is its class's indicator; both are multiplied by the root of the row's weight, if there are
    roots. `Z` is zeroed workspace for CHUNK rows, and `totals[2]` is workspace too.
    """
    d, width = X.shape[1], Z.shape[1]
    scale, shift, zoom, sums = frame[0], frame[1], frame[2], totals[2]
    for first in range(0, len(X), MAX_ROWS):
        last = min(first + MAX_ROWS, len(X))
        # Start each sum at minus the biases that will be added to it.
        for a in range(len(sums)):
            for b in range(width):
                sums[a, b] = -_BIAS_BITS * (last - first) if a < width else 0
        for start in range(first, last, CHUNK):
            n_rows = min(CHUNK, last - start)
            for i in range(n_rows):
                x, root = X[uint64(start + i)], roots[start + i] if len(roots) else 1.0
                _standardize(x, scale, shift, zoom, root, Z[i])
                Z[i, d] = root
            for i in range(n_rows):
                for a in range(0, d, WIDTH):  # The next chunk arrives while this one is summed.
                    prefetch(X, (start + CHUNK + i) * d + a)
                at = (width + codes[uint64(start + i)]) * width
                for b in range(0, width, WIDTH):
                    term = add_product(_BIAS, _load(Z, i * width + b), Z[i, d])
                    total = add_bits(_load(sums, at + b), filled(term, _UNBIAS))
                    store(sums, at + b, add_bits(total, term))
            _add_products(Z, n_rows, d + 1, sums)
        for a in range(len(sums)):
            for b in range(a if a < width else 0, d + 1):
                low = totals[1, a, b] + sums[a, b]
                totals[0, a, b] += low >> 32
                totals[1, a, b] = low & 0xFFFFFFFF


@inlined
def _standardize(
    x: np.ndarray,
    scale: np.ndarray,
    shift: np.ndarray,
    zoom: np.ndarray,
    root: float,
    z: np.ndarray,
) -> None:
    a = 0
    while a + 4 <= len(x):
        centred = minus(times(_load4(x, a), _load4(scale, a)), _load4(shift, a))
        store(z, a, times(times(centred, _load4(zoom, a)), root))
        a += 4
    while a < len(x):
        z[a] = (x[a] * scale[a] - shift[a]) * zoom[a] * root
        a += 1


@kernel(
    reads("float64", 2),
    reads("float64"),
    reads("float64"),
    reads("float64", 2),
    reads("float64"),
    writes("float64", 2),
)
def linear_values(
    X: np.ndarray,
    scale: np.ndarray,
    shift: np.ndarray,
    slopes: np.ndarray,
    levels: np.ndarray,
    values: np.ndarray,
) -> None:
    """(X * scale - shift) @ slopes.T + levels. BLAS would round a row differently in each batch."""
    for i in range(len(X)):
        for c in range(len(levels)):
            total = 0.0
            for a in range(X.shape[1]):
                total += (X[i, a] * scale[a] - shift[a]) * slopes[c, a]
            values[i, c] = total + levels[c]
