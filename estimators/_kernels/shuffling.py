"""Putting a sample in an order that follows from its contents alone: that of the rows' hashes."""

import numpy as np
from numba import uint64

from .compiling import inlined, kernel, reads, writes

_HALF, _LOW = np.uint64(32), np.uint64(2**32 - 1)
_ODD, _OTHER_ODD = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)


@inlined
def _hash(value: float, column: int) -> int:
    # The two zeros are one value.
    state = np.float64(value + 0.0).view(np.uint64) ^ uint64(column + 1) * _ODD
    # Round floats differ only in their high bits, which a product alone would not spread.
    state = (state ^ state >> _HALF) * _ODD
    state = (state ^ state >> _HALF) * _OTHER_ODD
    return state ^ state >> _HALF


@kernel(reads("float64", 2), reads("int64"), reads("float64"), writes("uint64"))
def hash_sample(X: np.ndarray, codes: np.ndarray, roots: np.ndarray, hashes: np.ndarray) -> None:
    """Hash each row with its class and its root. With no roots, every root is 1.

    A sum over the entries can be taken in vectors, unlike the chain of `rows.py`.
    """
    d = X.shape[1]
    for i in range(len(X)):
        total = _hash(codes[i], d) + _hash(roots[i] if len(roots) else 1.0, d + 1)
        for a in range(d):
            total += _hash(X[i, a], a)
        hashes[i] = total


@kernel(reads("uint64"), writes("uint64"), writes("uint64"))
def sort_hashes(hashes: np.ndarray, starts: np.ndarray, order: np.ndarray) -> bool:
    """Write the `order` that sorts the hashes, in linear time, or give up and return False.

    They are dealt into buckets by their high bits, and insertion does the rest. That is slow only
    if two much repeated hashes share a bucket. `starts` is zeroed, with an entry for each bucket.
    """
    n, n_buckets = len(hashes), uint64(len(starts))
    if n >> 32:
        return False
    for i in range(n):
        starts[(hashes[i] >> _HALF) * n_buckets >> _HALF] += 1
    for bucket in range(1, len(starts)):
        starts[bucket] += starts[bucket - 1]
    # Until the end, an entry holds the high half of the hash beside the row's number.
    for i in range(n):
        bucket = (hashes[i] >> _HALF) * n_buckets >> _HALF
        starts[bucket] -= uint64(1)
        order[starts[bucket]] = hashes[i] & ~_LOW | uint64(i)
    moves = 0
    for i in range(n):
        entry, j = order[i], i
        while j and _follows(order[uint64(j - 1)], entry, hashes):
            order[uint64(j)] = order[uint64(j - 1)]
            j -= 1
        order[uint64(j)] = entry
        moves += i - j
        if moves > 16 * n:
            return False
    for i in range(n):
        order[i] &= _LOW
    return True


@inlined
def _follows(a: int, b: int, hashes: np.ndarray) -> bool:
    return a > b if a ^ b > _LOW else hashes[a & _LOW] > hashes[b & _LOW]
