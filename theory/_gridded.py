"""What a distribution needs so that the histogram rule has exact risks on it."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from ._distribution import Distribution, Estimate
from ._loss import Loss
from ._numbers import Floats
from ._regrets import Regrets

# P(X in cell, Y = k), with a row for each cell.
Table = Sequence[Sequence[sp.Expr]]


class GriddedDistribution(Distribution):
    """A distribution that can be integrated over the cells of a grid on the unit cube."""

    @property
    def _gridded(self) -> "GriddedDistribution":
        return self

    @abstractmethod
    def _cell_table(self, n_bins: int) -> Table: ...

    def _float_cell_table(self, n_bins: int) -> Floats:
        return self._table_between(even_edges(self.n_features, n_bins))

    @abstractmethod
    def _table_between(self, inner_edges: Floats) -> Floats:
        """The float table for cells with these edges, of shape (d, n_bins - 1)."""

    @abstractmethod
    def _regrets(self, n_bins: int, loss: Loss) -> Regrets: ...

    @abstractmethod
    def _distance(self, n_bins: int, levels: Table) -> sp.Expr:
        """Half the mean L1 distance from the posterior to a vector for each cell."""

    @abstractmethod
    def _estimate_distance(self, n_bins: int, levels: Floats) -> Estimate: ...


def even_edges(n_features: int, n_bins: int) -> Floats:
    """The inner edges of the grid, each the double nearest its exact value."""
    return np.tile(np.arange(1, n_bins) / n_bins, (n_features, 1))


def cell_indices(X: Floats, inner_edges: Floats) -> NDArray[np.intp]:
    """The cell of each point, with the last feature varying fastest."""
    indices = np.zeros(len(X), dtype=np.intp)
    for column, edges in zip(X.T, inner_edges, strict=True):
        indices = indices * (len(edges) + 1) + np.searchsorted(edges, column, "right")
    return indices
