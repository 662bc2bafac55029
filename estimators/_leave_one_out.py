"""What "loo" means for every rule: the loss of each candidate, and the choice among them.

Each row is predicted by the rule on all the others. Whole weights are repeated rows, so one copy
is left out at a time. Other weights are relative, so a row is left out whole, and its loss counts
by its weight.
"""

import warnings
from fractions import Fraction

import numpy as np

from ._recoding import is_bagged


def total_loss(
    loss: np.ndarray | None, codes: np.ndarray, decisions: np.ndarray, weights: np.ndarray
) -> Fraction:
    """The exact loss of the decisions. Weights are int64 whose total fits, or Python integers."""
    if loss is None:
        return Fraction(int(weights[codes != decisions].sum()))
    confusion = np.zeros(loss.size, weights.dtype)
    np.add.at(confusion, codes * len(loss) + decisions, weights)
    met = np.flatnonzero(confusion)
    return Fraction((confusion[met].astype(object) * loss.flat[met]).sum())


def choose(risks: dict[int, Fraction]) -> tuple[int, dict[int, float]]:
    """The first candidate of least risk, so list the smoothest first; and `loo_risks_`."""
    return min(risks, key=risks.__getitem__), {size: float(risks[size]) for size in sorted(risks)}


def warn_of_bootstrap(weights: np.ndarray | None) -> None:
    """Bagging gives whole weights that its user never sees, and that are no new observations."""
    if weights is not None and weights.max() > 1 and is_bagged():
        warnings.warn(
            "Bagging repeats rows, and under 'loo' the copies predict one another, so it will "
            "choose too few neighbours or too many bins. Fit with 'loo' alone first, and bag the "
            "value that it chose; or give bootstrap=False.",
            stacklevel=2,
        )
