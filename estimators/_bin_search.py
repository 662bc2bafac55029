"""n_bins="loo": the exact leave-one-out loss of each candidate grid, from its counts.

Leaving a row out changes one count of one cell, and if that empties the cell, one count of the
prior. So all copies of a class in a cell get the same decision, which is taken once. Rows of real
weight each take away their own amount, so each needs a decision of its own.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ._cell_counts import CellCounts, count_sample, distinct_keys
from ._decision import Decision
from ._grid import Grid, Interval
from ._leave_one_out import choose, total_loss, warn_of_bootstrap
from ._threads import block_rows, row_blocks
from ._validation import are_counts, sample_size
from ._weight_sums import as_integers

# The powers of sqrt(2), rounded: 1, 2, 3, 4, 6, 8, 11, 16, ..., 16384.
_CANDIDATES = sorted({round(2 ** (power / 2)) for power in range(29)})


def search_bins(
    intervals: tuple[Interval, ...],
    X: np.ndarray,
    codes: np.ndarray,
    n_classes: int,
    weights: np.ndarray | None,
    *,
    decision: Decision,
    empty: str,
    n_jobs: int | None,
) -> tuple[int, dict[int, float]]:
    """The best number of bins, and the risk of each that was tried. Weights are positive."""
    warn_of_bootstrap(weights)
    n, risks = sample_size(len(X), weights), {}
    relative = None if weights is None or are_counts(weights) else as_integers(weights)
    for n_bins in _CANDIDATES:
        grid = Grid(n_bins, intervals)
        if n_bins > n:
            break
        if relative is None:
            removals = _of_copies(count_sample(grid, X, codes, n_classes, weights, n_jobs))
        else:
            removals = _of_rows(grid.keys(X, n_jobs), codes, n_classes, relative)
        risks[n_bins] = removals.risk(decision, empty)
        if 2 * removals.n_alone > n:
            break
    return choose(risks)


@dataclass(frozen=True, eq=False)
class _Removals:
    """The ways to leave a row out. The i-th takes `taken[i]` from `counts[cells[i], codes[i]]`.

    Its loss counts `weights[i]` times. `n_alone` of them empty their cell.
    """

    counts: np.ndarray
    cells: np.ndarray
    codes: np.ndarray
    taken: np.ndarray
    weights: np.ndarray
    n_alone: int

    def risk(self, decision: Decision, empty: str) -> Fraction:
        prior, totals, loss = self.counts.sum(axis=0), self.counts.sum(axis=1), Fraction(0)
        for part in row_blocks(len(self.cells), block_rows(self.counts)):
            cells, codes, taken = self.cells[part], self.codes[part], self.taken[part]
            votes, emptied = self.counts.take(cells, axis=0), totals.take(cells) == taken
            votes[emptied] = prior
            votes[np.arange(len(votes)), codes] -= taken
            if empty == "uniform" or taken[0] == prior.sum():  # A single row leaves no prior.
                votes[emptied] = 1
            loss += total_loss(decision.loss, codes, decision(votes), self.weights[part])
        return loss / int(prior.sum())


def _of_copies(sample: CellCounts) -> _Removals:
    counts = sample.counts
    cells, codes = np.nonzero(counts)
    taken = np.full(len(cells), sample.one, counts.dtype)
    return _Removals(counts, cells, codes, taken, counts[cells, codes], sample.count_alone())


def _of_rows(keys: np.ndarray, codes: np.ndarray, n_classes: int, weights: np.ndarray) -> _Removals:
    occupied, cells = distinct_keys(keys)
    counts = np.zeros((len(occupied), n_classes), object)
    np.add.at(counts, (cells, codes), weights)
    return _Removals(counts, cells, codes, weights, weights, int((np.bincount(cells) == 1).sum()))
