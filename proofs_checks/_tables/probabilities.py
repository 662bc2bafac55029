"""Whether a model's output is a table of probabilities, allowing for how it was stored."""

import numpy as np
from numpy.typing import NDArray

# Half precision misses a total of 1 by this much.
_LEAST_SLACK = 0.002
_MOST_SLACK = 0.03


def first_fault(proba: NDArray[np.float64]) -> tuple[int, int | None, str] | None:
    """The row and column of the first fault, and its description. No column is the whole row.

    `proba` has a column for each class, or one column for one class of two.
    """
    outside = ~((proba >= 0) & (proba <= 1 + 1e-6))
    if outside.any():
        row, column = divmod(int(outside.argmax()), proba.shape[1])
        value = proba[row, column]
        fault = "is missing" if np.isnan(value) else f"is {value:g}, which is not from 0 to 1"
        return row, column, f"the probability {fault}"
    totals = proba.sum(axis=1)
    if proba.shape[1] > 1 and (is_off := np.abs(totals - 1) > _slack(proba)).any():
        row = int(is_off.argmax())
        return row, None, f"the probabilities total {totals[row]:.6g}, not 1"
    return None


def complement(p: NDArray[np.float64]) -> NDArray[np.float64]:
    """1 - p, less the error of the subtraction: that of 0.999999 is the float 0.000001."""
    return (1 - p).round(15)


def _slack(proba: NDArray[np.float64]) -> float:
    """What rounding every entry to the few decimals that they have can do to a total."""
    for decimals in (2, 3, 4):
        if np.abs(proba.round(decimals) - proba).max() < 1e-7:
            rounding = proba.shape[1] * 10.0**-decimals / 2 + 1e-6
            return min(max(rounding, _LEAST_SLACK), _MOST_SLACK)
    return _LEAST_SLACK
