"""The class counts of the occupied cells, held exactly so that no order of addition matters."""

from dataclasses import dataclass

import numpy as np

from ._grid import Grid
from ._kernels.rows import find_rows, group_rows

# A table of every cell is used while it is this small, or no larger than the rows that fill it.
_SMALL_TABLE = 1 << 12


@dataclass(frozen=True, eq=False)
class CellCounts:
    """`counts[j, k] * 2**exponent` is the weight of class k in the cell `keys[j]`.

    Keys are sorted. Counts are int64 while their total allows, and Python integers beyond.
    """

    keys: np.ndarray
    counts: np.ndarray
    exponent: int = 0

    def with_columns(self, columns: np.ndarray, n_classes: int) -> "CellCounts":
        """The same counts, in the given columns of a longer list of classes."""
        counts = np.zeros((len(self.counts), n_classes), self.counts.dtype)
        counts[:, columns] = self.counts
        return CellCounts(self.keys, counts, self.exponent)

    def __add__(self, other: "CellCounts") -> "CellCounts":
        exponent = min(self.exponent, other.exponent)
        keys, cells = _distinct(np.concatenate([self.keys, other.keys]))
        terms = [(part.counts, part.exponent - exponent) for part in (self, other)]
        dtype = _dtype_for(sum(int(counts.sum()) << shift for counts, shift in terms))
        total: np.ndarray = np.zeros((len(keys), self.counts.shape[1]), dtype)
        for rows, (counts, shift) in zip(np.split(cells, [len(self.keys)]), terms, strict=True):
            total[rows] += counts.astype(dtype) << shift
        return CellCounts(keys, total, exponent)

    def find(self, grid: Grid, X: np.ndarray, n_jobs: int | None) -> np.ndarray:
        """The position of each row's cell in `keys`, or len(keys) for an empty cell."""
        keys = grid.keys(X, n_jobs)
        if len(self.keys) == grid.n_cells:
            return keys[:, 0]
        if grid.fits_table(len(X)):
            table = np.full(grid.n_cells, len(self.keys))
            table[self.keys[:, 0]] = np.arange(len(self.keys))
            return table.take(keys[:, 0])
        positions = np.empty(len(X), np.int64)
        find_rows(self.keys, keys, positions)
        return positions


def count_sample(
    grid: Grid,
    X: np.ndarray,
    codes: np.ndarray,
    n_classes: int,
    weights: np.ndarray | None,
    n_jobs: int | None,
) -> CellCounts:
    """Count a sample. Weights, if any, are positive."""
    if not grid.fits_table(max(len(X), _SMALL_TABLE) // n_classes):
        keys, cells = _distinct(grid.keys(X, n_jobs))
        return CellCounts(keys, *_add_up(cells, codes, weights, (len(keys), n_classes)))
    if weights is None:
        counts, exponent = grid.count(X, codes, n_classes, n_jobs), 0
    else:
        cells = grid.keys(X, n_jobs)[:, 0]
        counts, exponent = _add_up(cells, codes, weights, (grid.n_cells, n_classes))
    occupied = np.flatnonzero((counts > 0).any(axis=1))
    return CellCounts(occupied.reshape(-1, 1), counts[occupied], exponent)


def _add_up(
    cells: np.ndarray, codes: np.ndarray, weights: np.ndarray | None, shape: tuple[int, int]
) -> tuple[np.ndarray, int]:
    slots, size = cells * shape[1] + codes, shape[0] * shape[1]
    if weights is None:
        return np.bincount(slots, minlength=size).reshape(shape), 0
    sums, exponent = _exact_sums(slots, weights, size)
    return sums.reshape(shape), exponent


def _distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted distinct keys, and each key's position among them."""
    firsts, groups = group_rows(keys)
    found = keys[firsts]
    order = np.argsort(found[:, 0]) if found.shape[1] == 1 else np.lexsort(found.T[::-1])
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order))
    return found[order], ranks.take(groups)


def _exact_sums(slots: np.ndarray, weights: np.ndarray, size: int) -> tuple[np.ndarray, int]:
    """The total weight in each slot, as integers times 2**exponent.

    The weights' bits are peeled off from the top, in bands so narrow that floats add them exactly.
    """
    width = 53 - len(weights).bit_length()
    bands = []
    while len(weights):
        exponent = int(np.frexp(weights.max())[1]) - width
        if exponent < 0 < exponent + width:
            exponent = 0  # Whole weights then need one band, and stay plain counts.
        with np.errstate(under="ignore"):
            band = np.floor(np.ldexp(weights, -exponent))
        bands.append((np.bincount(slots, band, size).astype(np.int64), exponent))
        weights = weights - np.ldexp(band, exponent)
        if not weights.all():
            slots, weights = slots[weights > 0], weights[weights > 0]
    least = min(exponent for _, exponent in bands)
    dtype = _dtype_for(sum(int(sums.sum()) << (exponent - least) for sums, exponent in bands))
    total: np.ndarray = np.zeros(size, dtype)
    for sums, exponent in bands:
        total += sums.astype(dtype) << (exponent - least)
    return total, least


def _dtype_for(total: int) -> type:
    return np.int64 if total < 2**62 else object
