"""What the sample shows of a model's probabilities. These describe it, and guarantee nothing."""

import math
from fractions import Fraction
from itertools import count
from typing import Any

import numpy as np

from proofs_checks._assessment.brackets import Floats, mean_limits
from proofs_checks._assessment.inputs import Sample

_BINS = 10
_CURVE_POINTS = 101


def reliability(sample: Sample, alpha: float) -> list[dict[str, Any]]:
    """In bins of about equal size, the mean probability of a class and how often it was right.

    The class is the later of two, or the likeliest of more.
    """
    proba, y = sample.proba, sample.y
    if proba is None:
        return []
    named = np.ones_like(y) if proba.shape[1] == 2 else proba.argmax(axis=1)
    p, is_right = proba[np.arange(len(y)), named], (y == named).astype(float)
    edges = np.quantile(p, np.linspace(0, 1, _BINS + 1)[1:-1], method="lower")
    # A value that many rows share has a bin of its own.
    shared = edges[1:][np.diff(edges) == 0]
    bins = np.searchsorted(np.union1d(edges, np.nextafter(shared, -1)), p)
    rows = []
    for each in np.unique(bins):
        hits = is_right[bins == each]
        low, high = mean_limits(hits, np.array([0.0, 1.0]), alpha)
        means = {"probability": float(p[bins == each].mean()), "frequency": float(hits.mean())}
        rows.append({"rows": len(hits), **means, "low": low, "high": high})
    return rows


def thresholds(sample: Sample) -> dict[str, Any] | None:
    """The mean loss of predicting the later class where p >= t, and the t at which it is least.

    That t is None if the class is best never predicted. A threshold needs the probabilities of two
    classes, and a loss that favours each over the other when it is the true one.
    """
    loss, y = sample.loss, sample.y
    alarm, miss = loss[0, 1] - loss[0, 0], loss[1, 0] - loss[1, 1]
    if sample.proba is None or len(loss) > 2 or alarm <= 0 or miss <= 0:
        return None
    p = sample.proba[:, 1]
    order, implied = np.argsort(p), float(alarm / (alarm + miss))
    rising, missed = p[order], np.append(0, np.cumsum(y[order]))

    def risk(t: Floats) -> Floats:
        below = np.searchsorted(rising, t)
        alarms = len(y) - missed[-1] - (below - missed[below])
        return loss[y, y].mean() + (alarm * alarms + miss * missed[below]) / len(y)

    cuts = np.append(np.unique(p), np.inf)
    risks = risk(cuts)
    ties = np.flatnonzero(risks <= risks.min())
    best = ties[np.abs(ties - np.searchsorted(cuts, implied)).argmin()]
    above, at_most = cuts[best - 1] if best else -1.0, min(cuts[best], 1.0)
    shortest = _shortest(above, at_most) if best < len(cuts) - 1 else None
    value = implied if above < implied <= at_most else shortest
    grid = np.linspace(0, 1, _CURVE_POINTS)
    curve = np.unique([*grid, *np.quantile(p, grid), implied, at_most])
    return {
        "value": value,
        "risk": float(risks[best]),
        "implied": implied,
        "curve": np.column_stack([curve, risk(curve)]).tolist(),
    }


def _shortest(above: float, at_most: float) -> float:
    """The decimal with the fewest digits in (above, at_most]."""
    typed = Fraction(repr(float(at_most)))
    decimals = (math.floor(typed * 10**digits) / 10**digits for digits in count())
    return next(each for each in decimals if each > above)
