"""What each decision costs in each cell of a grid, beyond what the Bayes rule pays there.

A rule's excess risk is the sum of the *regrets* of its decisions. No regret is negative, so that
sum keeps its relative accuracy however small it is, which a risk less the Bayes risk does not.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

import numpy as np
from numpy.typing import NDArray

from ._loss import Loss
from ._numbers import Floats


@dataclass(frozen=True)
class Regrets:
    """Tables of shape (cells, K), each with its errors. Cells of mass 0 may be left out.

    `joint` is P(X in cell, Y = k). The excess risk of a rule is `common`, plus the entry of
    `regrets` for its decision in each cell.
    """

    joint: Floats
    joint_errors: Floats
    regrets: Floats
    regret_errors: Floats
    common: float = 0.0
    common_error: float = 0.0


def of_points(rows: Sequence[Sequence[Fraction]], cells: NDArray[np.intp], loss: Loss) -> Regrets:
    """For points with these joint masses, in these cells. Each entry is rounded only once."""
    (masses, whole), (matrix, unit) = _in_whole_numbers(rows), _in_whole_numbers(loss)
    costs, order = masses @ matrix, np.argsort(cells)
    starts = np.flatnonzero(np.diff(cells[order], prepend=-1))

    def by_cell(table: NDArray[np.object_], denominator: int) -> tuple[Floats, Floats]:
        totals = np.add.reduceat(table[order], starts)
        values = (totals / denominator).astype(float)
        return values, np.where(totals != 0, np.spacing(values), 0.0)

    regrets = costs - costs.min(axis=1, keepdims=True)
    return Regrets(*by_cell(masses, whole), *by_cell(regrets, whole * unit))


def _in_whole_numbers(table: Sequence[Sequence[Fraction]]) -> tuple[NDArray[np.object_], int]:
    whole = lcm(*{x.denominator for row in table for x in row})
    scaled = [[x.numerator * (whole // x.denominator) for x in row] for row in table]
    return np.array(scaled, dtype=object), whole


def elsewhere(joint: Floats) -> Floats:
    """P(X outside the cell, Y = k), without cancellation where one cell has most of a class."""
    result = np.empty(joint.shape)
    for k, column in enumerate(joint.T.copy()):
        result[:, k] = column.sum() - column
        result[column.argmax(), k] = np.delete(column, column.argmax()).sum()
    return result
