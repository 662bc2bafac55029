"""The triangle R of a sample's QR factoring, to the same bits for any order of the rows.

The matrix has the rows (1, x * scale - shift, indicators - priors), each times the root of its
weight. The shift and the priors need only be near the means, so that little cancels: the column of
ones comes first, so the rest of the triangle is centred, and its first row holds what they missed.

The rows are put in an order that follows from their contents, and reduced by a tree of short
factorings. In one long factoring, repeated values make rounding errors that add up instead of
cancelling, and dependent columns then look independent. The tree is that of J. Demmel, L. Grigori,
M. Hoemmen and J. Langou (2012), Communication-optimal parallel and sequential QR and LU
factorizations, SIAM Journal on Scientific Computing 34(1).

A tall sample is ordered, and its leaves are factored, by kernels. Any other is left to NumPy, so
that a small fit never waits for the compiler.
"""

import numpy as np

from ._kernels.reflections import CHUNK, GAIN, reflect_rows
from ._kernels.shuffling import hash_sample, sort_hashes

_KERNEL_ROWS = 1024

# The shift, the priors, and rows that have the same triangle as the sample.
_Reduced = tuple[np.ndarray, np.ndarray, np.ndarray]


def factor(
    X: np.ndarray, codes: np.ndarray, n_classes: int, roots: np.ndarray, scale: np.ndarray
) -> _Reduced:
    """The shift, the priors and the first d + 1 rows of the triangle. `roots` may be empty."""
    n, d = X.shape
    reduce = _by_kernels if n >= max(_KERNEL_ROWS, 2 * d) else _by_numpy
    shift, priors, rows = reduce(X, codes, n_classes, roots, scale)
    return shift, priors, _triangle(rows)[: d + 1]


def _by_numpy(
    X: np.ndarray, codes: np.ndarray, n_classes: int, roots: np.ndarray, scale: np.ndarray
) -> _Reduced:
    roots = roots if len(roots) else np.ones(len(X))
    table = np.column_stack([X * scale, codes, roots]) + 0.0  # The two zeros are one value.
    order = np.argsort(table.view(f"V{table[0].nbytes}")[:, 0])
    scaled, codes, roots = table[order, :-2], codes[order], roots[order]
    totals = np.bincount(codes, roots**2, n_classes)
    priors = totals / totals.sum()
    shift = np.clip(roots**2 @ scaled / totals.sum(), scaled.min(axis=0), scaled.max(axis=0))
    indicators = codes[:, None] == np.arange(n_classes)
    rows = np.column_stack([np.ones(len(X)), scaled - shift, indicators - priors])
    return shift, priors, rows * roots[:, None]


def _by_kernels(
    X: np.ndarray, codes: np.ndarray, n_classes: int, roots: np.ndarray, scale: np.ndarray
) -> _Reduced:
    n, d = X.shape
    order = _canonical_order(X, codes, roots)
    # The mean would take another pass in this order. A median is within a standard deviation of
    # it, and rows drawn by their weights find one well enough.
    quantiles = np.arange(1, 256) / 256
    if len(roots):
        running = np.cumsum(roots.take(order) ** 2)
        drawn = order[np.searchsorted(running, running[-1] * quantiles, side="right")]
    else:
        drawn = order[(n * quantiles).astype(np.int64)]
    shift = np.median(X[drawn] * scale, axis=0) + 0.0
    priors = np.bincount(codes[drawn], minlength=n_classes) / len(drawn)

    width, run = 1 + d + n_classes, max(16, d // 4)
    triangles = np.zeros((-(-n // (run * CHUNK)), d + 1, width))
    frame, scratch = np.array([scale, shift]), _aligned(width, CHUNK)
    reflect_rows(X, order, codes, roots, frame, priors, run, scratch, triangles)
    return shift, priors, triangles.reshape(-1, width) / GAIN


def _canonical_order(X: np.ndarray, codes: np.ndarray, roots: np.ndarray) -> np.ndarray:
    hashes, order = np.empty(len(X), np.uint64), np.empty(len(X), np.int64)
    hash_sample(X, codes, roots, hashes)
    is_sorted = sort_hashes(hashes, np.zeros(len(X) // 2, np.uint64), order.view(np.uint64))
    return order if is_sorted else np.argsort(hashes)


def _aligned(height: int, width: int) -> np.ndarray:
    """Workspace that starts on a cache line, so that no vector lies across two."""
    buffer = np.empty(height * width + 8)
    return buffer[-buffer.ctypes.data % 64 // 8 :][: height * width].reshape(height, width)


def _triangle(rows: np.ndarray) -> np.ndarray:
    width = rows.shape[1]
    height = max(128, 4 * width)
    while len(rows) > height:
        stack = np.pad(rows, ((0, -len(rows) % height), (0, 0))).reshape(-1, height, width)
        rows = np.vstack(np.linalg.qr(stack, mode="r"))
    return np.asarray(np.linalg.qr(rows, mode="r"))
