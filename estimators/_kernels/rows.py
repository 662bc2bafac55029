"""Grouping and finding rows of 64-bit words: labels, cells and points all take this form."""

import numpy as np
from numba import uint64

from .compiling import inlined, kernel, reads, writes


@kernel(reads("int64"))
def small_values(values: np.ndarray) -> int:
    """A bit for each value present, or 0 if any lies outside 0..62."""
    present = bits = 0
    for i in range(len(values)):
        present |= 1 << (values[i] & 63)
        bits |= values[i]
    return present if 0 <= bits < 64 and present > 0 else 0


@inlined
def _compare(a: np.ndarray, i: int, b: np.ndarray, j: int) -> int:
    for word in range(a.shape[1]):
        if a[i, word] != b[j, word]:
            return -1 if a[i, word] < b[j, word] else 1
    return 0


@inlined
def _hash(rows: np.ndarray, i: int) -> int:
    state = uint64(0)
    for word in range(rows.shape[1]):
        state ^= uint64(rows[i, word])
        # Round floats differ only in their high bits, which a product alone would not spread.
        state = (state ^ (state >> uint64(32))) * uint64(0x9E3779B97F4A7C15)
    return (state ^ (state >> uint64(29))) * uint64(0xBF58476D1CE4E5B9)


@kernel(reads("int64", 2), writes("int64"), writes("int64"), writes("int64"))
def _group(rows: np.ndarray, table: np.ndarray, firsts: np.ndarray, groups: np.ndarray) -> int:
    mask = len(table) - 1
    n_groups = 0
    for i in range(len(rows)):
        slot = np.int64(_hash(rows, i) >> uint64(24)) & mask
        while table[slot] and _compare(rows, i, rows, firsts[table[slot] - 1]):
            slot = (slot + 1) & mask
        if not table[slot]:
            firsts[n_groups] = i
            n_groups += 1
            table[slot] = n_groups
        groups[i] = table[slot] - 1
    return n_groups


def group_rows(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct rows as they appear: the first row of each, and every row's number."""
    n = len(rows)
    table = np.zeros(1 << (n + n // 2).bit_length(), np.int64)
    firsts, groups = np.empty(n, np.int64), np.empty(n, np.int64)
    return firsts[: _group(rows, table, firsts, groups)], groups


def distinct_points(points: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`group_rows` for points with their labels."""
    if len(group_rows(np.einsum("ij->i", points.view(np.int64))[:, None])[0]) == len(points):
        return np.arange(len(points)), np.arange(len(points))  # Even their checksums differ.
    return group_rows(np.column_stack([group_rows(points.view(np.int64))[1], codes]))


@kernel(reads("int64", 2), reads("int64", 2), writes("int64"))
def find_rows(known: np.ndarray, rows: np.ndarray, positions: np.ndarray) -> None:
    """Write each row's position in the sorted `known`, or len(known) where it is absent."""
    for i in range(len(rows)):
        start, size = 0, len(known)
        while size > 1:
            half = size // 2
            start += half * (_compare(known, start + half, rows, i) <= 0)
            size -= half
        positions[i] = len(known) if _compare(known, start, rows, i) else start
