"""The class counts of the occupied cells, held exactly so that no order of addition matters."""

import functools
from dataclasses import dataclass

import numpy as np

from ._grid import Grid
from ._kernels.rows import find_rows, group_rows
from ._small import is_small
from ._weight_sums import add_in_bands, add_terms, add_words, fixed_point, join_words

# A table of every cell is used while it is this small, or no larger than the rows that fill it.
_SMALL_TABLE = 1 << 12


@dataclass(frozen=True, eq=False)
class CellCounts:
    """`counts[j, k] * 2**exponent` is the weight of class k in the cell `keys[j]`.

    Keys are sorted. Counts are int64 while their total allows, and Python integers beyond. The
    exponent is at most 0, except in old pickles.
    """

    keys: np.ndarray
    counts: np.ndarray
    exponent: int = 0

    @property
    def one(self) -> int:
        """The count of a row of weight 1."""
        return 1 << -self.exponent

    def count_alone(self) -> int:
        """How many rows have a cell to themselves, if weights are whole."""
        totals = self.counts @ np.ones(self.counts.shape[1], self.counts.dtype)
        return int(np.count_nonzero(totals == self.one))

    def with_columns(self, columns: np.ndarray, n_classes: int) -> "CellCounts":
        """The same counts, in the given columns of a longer list of classes."""
        counts = np.zeros((len(self.counts), n_classes), self.counts.dtype)
        counts[:, columns] = self.counts
        return CellCounts(self.keys, counts, self.exponent)

    def __add__(self, other: "CellCounts") -> "CellCounts":
        keys, cells = distinct_keys(np.concatenate([self.keys, other.keys]))
        parts = zip(np.split(cells, [len(self.keys)]), (self, other), strict=True)
        terms = [(at, part.counts, part.exponent) for at, part in parts]
        return CellCounts(keys, *add_terms(terms, (len(keys), self.counts.shape[1])))

    def find(self, grid: Grid, X: np.ndarray, n_jobs: int | None) -> np.ndarray:
        """The position of each row's cell in `keys`, or len(keys) for an empty cell."""
        keys = grid.keys(X, n_jobs)
        if len(self.keys) == grid.n_cells:
            return keys[:, 0]
        if grid.fits_table(len(X)):
            table = np.full(grid.n_cells, len(self.keys))
            table[self.keys[:, 0]] = np.arange(len(self.keys))
            return table.take(keys[:, 0])
        if is_small(keys) and is_small(self.keys):
            known, asked = _as_scalars(self.keys), _as_scalars(keys)
            places = known.searchsorted(asked)
            return np.where(known.take(places, mode="clip") == asked, places, len(known))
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
        keys, cells = distinct_keys(grid.keys(X, n_jobs))
        return CellCounts(keys, *add_in_bands(cells, codes, weights, (len(keys), n_classes)))
    if is_small(X):
        cells = grid.keys(X, n_jobs)[:, 0]
        counts, exponent = add_in_bands(cells, codes, weights, (grid.n_cells, n_classes))
    elif weights is None:
        counts, exponent = grid.count(X, codes, n_classes, n_jobs), 0
    else:
        return _weigh_sample(grid, X, codes, n_classes, weights, n_jobs)
    occupied = np.flatnonzero((counts > 0).any(axis=1))
    return CellCounts(occupied.reshape(-1, 1), counts[occupied], exponent)


def _weigh_sample(
    grid: Grid,
    X: np.ndarray,
    codes: np.ndarray,
    n_classes: int,
    weights: np.ndarray,
    n_jobs: int | None,
) -> CellCounts:
    """Add the weights in 128 bits where they fit, and in bands where they are too far apart."""
    exponent, n_bits = fixed_point(weights)
    tables, missed = grid.weigh(X, codes, n_classes, weights, exponent, n_bits, n_jobs)
    words = functools.reduce(add_words, tables)
    occupied = np.flatnonzero(words.any(axis=(1, 2)))
    counts, exponent = join_words(words.take(occupied, axis=0), exponent)
    fitting = CellCounts(occupied.reshape(-1, 1), counts, exponent)
    if not len(missed):
        return fitting
    keys, cells = distinct_keys(grid.keys(X.take(missed, axis=0), n_jobs))
    rest = add_in_bands(cells, codes[missed], weights[missed], (len(keys), n_classes))
    return fitting + CellCounts(keys, *rest)


def distinct_keys(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted distinct keys, and each key's position among them."""
    if is_small(keys):
        _, firsts, places = np.unique(_as_scalars(keys), return_index=True, return_inverse=True)
        return keys[firsts], places
    firsts, groups = group_rows(keys)
    found = keys[firsts]
    order = np.argsort(found[:, 0]) if found.shape[1] == 1 else np.lexsort(found.T[::-1])
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order))
    return found[order], ranks.take(groups)


def _as_scalars(keys: np.ndarray) -> np.ndarray:
    """One value for each key, which NumPy sorts in the order of the keys."""
    if keys.shape[1] == 1:
        return keys[:, 0]
    return keys.astype(">i8", order="C").view(f"S{8 * keys.shape[1]}")[:, 0]
