"""A grid of equal cells whose edges are the doubles nearest their exact values."""

import functools
import math
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ._kernels.cells import CHUNK, cell_keys, count_cells, weigh_cells
from ._small import is_small
from ._threads import block_rows, share_rows
from ._validation import (
    LARGEST,
    as_doubles,
    check_finite,
    finite_ranges,
    refuse_non_finite,
    typed_number,
)

# Up to here the edges are tabulated. Beyond, memory would follow the bins and not the data.
_MAX_TABULATED_BINS = 1 << 14

Interval = tuple[Fraction, Fraction]


@dataclass(frozen=True)
class Grid:
    """`n_bins` bins along every interval, or a number for each. One of no width is a single bin.

    A cell's key is its bins read as the digits of a number, split over as many int64 words as
    that takes. Sorted keys are in C order.

    Pickles hold keys, and the values of cached properties. So neither changes its layout under
    one name, and `_tables`, which old pickles hold, is taken.
    """

    n_bins: int | tuple[int, ...]
    intervals: tuple[Interval, ...]

    @functools.cached_property
    def sizes(self) -> tuple[int, ...]:
        """The number of bins along each feature."""
        return (self.n_bins,) * len(self.intervals) if isinstance(self.n_bins, int) else self.n_bins

    @functools.cached_property
    def n_cells(self) -> int:
        return math.prod(self.sizes)

    def fits_table(self, n_entries: int) -> bool:
        """Whether a table with a row for every cell, occupied or not, is within this size."""
        return self.n_cells <= n_entries and max(self.sizes) <= _MAX_TABULATED_BINS

    def edges(self) -> list[np.ndarray]:
        """Every edge along each feature."""
        edges = []
        for m, (low, high) in zip(self.sizes, self.intervals, strict=True):
            start, stop = low.numerator * high.denominator, high.numerator * low.denominator
            scale = low.denominator * high.denominator * m
            # Python rounds a quotient of integers correctly.
            edges.append(np.array([(start * (m - i) + stop * i) / scale for i in range(m + 1)]))
        return edges

    def keys(self, X: np.ndarray, n_jobs: int | None) -> np.ndarray:
        """The key of each row's cell, of shape (n_rows, n_words)."""
        most = max(self.sizes)
        # A key that may index a table is one word, however unequal the sizes.
        digits = X.shape[1] if self.n_cells <= 2**48 else 63 // (most - 1).bit_length()
        keys = np.zeros((len(X), -(-X.shape[1] // digits)), np.int64)
        if most > _MAX_TABULATED_BINS or is_small(X):
            check_finite(X)
            for a, size in enumerate(self.sizes):
                word, x = keys[:, a // digits], as_doubles(X[:, a])
                word *= size
                if most > _MAX_TABULATED_BINS:
                    word += _fine_bins(x, self.intervals[a], size)
                else:
                    word += self._edge_table[a, 1:size].searchsorted(x, "right")
            return keys

        def work(blocks: Iterator[slice]) -> None:
            layout = self._layout()
            for rows in blocks:
                if not cell_keys(as_doubles(X[rows]), layout, digits, keys[rows]):
                    refuse_non_finite(X)

        share_rows(work, len(X), block_rows(X), n_jobs)
        return keys

    def count(
        self, X: np.ndarray, codes: np.ndarray, n_classes: int, n_jobs: int | None
    ) -> np.ndarray:
        """The class counts of every cell, of shape (n_cells, n_classes), if that `fits_table`."""

        def work(blocks: Iterator[slice]) -> np.ndarray:
            layout, counts = self._layout(), np.zeros((self.n_cells, n_classes), np.int64)
            for rows in blocks:
                if not count_cells(as_doubles(X[rows]), layout, codes[rows], counts):
                    refuse_non_finite(X)
            return counts

        return functools.reduce(np.add, share_rows(work, len(X), block_rows(X), n_jobs))

    def weigh(
        self,
        X: np.ndarray,
        codes: np.ndarray,
        n_classes: int,
        weights: np.ndarray,
        exponent: int,
        n_bits: int,
        n_jobs: int | None,
    ) -> tuple[list[np.ndarray], np.ndarray]:
        """As `count`, for the weights that are integers of `n_bits` bits times 2**exponent.

        Returns each thread's sums, with a last axis for their two words, and the rows left out.
        """
        scale, limit, missed = 2.0 ** (-exponent - 64), 2.0 ** (n_bits - 64), []

        def work(blocks: Iterator[slice]) -> np.ndarray:
            layout, sums = self._layout(), np.zeros((self.n_cells, n_classes, 2), np.uint64)
            words, misfits = np.empty((3, CHUNK), np.uint64), np.empty(block_rows(X), np.int64)
            for rows in blocks:
                block = as_doubles(X[rows]), layout, codes[rows], as_doubles(weights[rows])
                n_misfits = weigh_cells(*block, scale, limit, words, sums, misfits)
                if n_misfits < 0:
                    refuse_non_finite(X)
                missed.append(misfits[:n_misfits] + rows.start)
            return sums

        return share_rows(work, len(X), block_rows(X), n_jobs), np.concatenate(missed)

    def _layout(self) -> tuple[np.ndarray, ...]:
        """One thread's argument `layout` for the kernels in `_kernels/cells.py`."""
        bins = np.empty(self._scaling.shape[1], np.int32)
        return self._edge_table, self._scaling, np.array(self.sizes, np.int64), bins

    @functools.cached_property
    def _edge_table(self) -> np.ndarray:
        table = np.full((len(self.sizes), max(self.sizes) + 1), np.inf)
        table[:, 0] = -LARGEST
        for row, edges, (low, high) in zip(table, self.edges(), self.intervals, strict=True):
            if low != high:
                row[1 : len(edges) - 1] = edges[1:-1]
        return table

    @functools.cached_property
    def _scaling(self) -> np.ndarray:
        (low, high), sizes = np.array(self.intervals, np.float64).T, np.array(self.sizes)
        inner, places = self._edge_table.T[1:], np.arange(1, sizes.max() + 1)[:, None]
        with np.errstate(all="ignore"):
            scale = np.where(low < high, sizes / (high - low), 0.0)
            misses = np.abs((inner - low) * scale - places)
        # Only inner edges need a margin. A margin of NaN leaves every value to the edges.
        margins = np.where(inner < np.inf, misses, 0.0).max(axis=0) + 2.0**-50
        return np.tile([low, scale, margins, sizes - 0.5], max(CHUNK // len(sizes), 1))


def read_intervals(bounds: Any, X: np.ndarray) -> tuple[Interval, ...]:
    """Read bounds = (low, high), or if they are None the range of X as if it had been typed."""
    if bounds is None:
        return _typed_intervals(*finite_ranges(X).tolist())
    n_features = X.shape[1]
    try:
        low, high = ([*end] if np.ndim(end) else [end] * n_features for end in bounds)
    except (TypeError, ValueError):
        low = high = []
    if not len(low) == len(high) == n_features:
        raise ValueError(
            f"bounds is {reprlib.repr(bounds)}, and X has {n_features} features. "
            f"Give (low, high), each a number or a sequence of {n_features}."
        )
    intervals = _typed_intervals(low, high)
    for a, (start, stop) in enumerate(intervals):
        if start >= stop:
            raise ValueError(
                f"bounds are reversed or empty for feature {a}: low is {low[a]} and high is "
                f"{high[a]}. Give (low, high) with low < high."
            )
    return intervals


def _typed_intervals(low: list[Any], high: list[Any]) -> tuple[Interval, ...]:
    return tuple(
        (typed_number(start, "bounds"), typed_number(stop, "bounds"))
        for start, stop in zip(low, high, strict=True)
    )


def _fine_bins(x: np.ndarray, interval: Interval, n_bins: int) -> np.ndarray:
    """Bins without a table: in floats where rounding cannot matter, and exactly elsewhere."""
    if interval[0] == interval[1]:
        return np.zeros(len(x), np.int64)
    low, high = np.float64(interval[0]), np.float64(interval[1])
    with np.errstate(all="ignore"):
        position = (np.clip(x, low, high) - low) / (high - low) * n_bins
        error = 16 * np.spacing(max(abs(low), abs(high))) / (high - low) * n_bins
        sure = (np.abs(position - np.rint(position)) > error) & np.isfinite(high - low)
    bins = np.where(sure, position, 0).astype(np.int64)
    values, which = np.unique(x[~sure], return_inverse=True)
    bins[~sure] = np.array([_exact_bin(v, interval, n_bins) for v in values.tolist()])[which]
    return bins


def _exact_bin(x: float, interval: Interval, n_bins: int) -> int:
    if x == LARGEST:
        return n_bins - 1
    low, width = interval[0], (interval[1] - interval[0]) / n_bins
    # Edges short of halfway to the next double round to x or less; one just there may round up.
    halfway = (Fraction(x) + Fraction(math.nextafter(x, math.inf))) / 2
    index = min(max((halfway - low) // width, 0), n_bins - 1)
    return index - (index > 0 and float(low + index * width) > x)
