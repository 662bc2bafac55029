"""The histogram rule's expected risk and estimation error in floats, at any n.

The number N of training points in a cell is binomial, and given N so is the number of class 1. By
Bernstein's inequality, N lies in a *window* of about 18 standard deviations, but for a chance under
1e-17, so only that window is summed. What is needed at each N is a binomial probability at a count
s(N) that rises by 0 or 1 with N. So a recurrence gives the whole window from its first entry, which
comes from Loader's saddle-point formula. Hoeffding's inequality shows which cells are so far from
the threshold that they need no sum at all.

References
----------
C. Loader (2000). Fast and accurate computation of binomial probabilities. Technical report.

W. Hoeffding (1963). Probability inequalities for sums of bounded random variables. Journal of the
American Statistical Association 58(301), 13-30.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from .._loss import Loss, decider
from .._numbers import Floats

Counts = NDArray[np.int64]

MOST_TERMS = 10**9

_NEGLIGIBLE = 40.0  # minus the log of a probability that is ignored
_BLOCK = 2**15
_DEGREE = 32


def stirling_error(n: Floats) -> Floats:
    """log(n!) less Stirling's approximation of it, for n >= 1."""
    r = 1 / n**2
    series = (1 / 12 - r * (1 / 360 - r * (1 / 1260 - r * (1 / 1680 - r / 1188)))) / n
    direct = scipy.special.gammaln(n + 1) - (n + 0.5) * np.log(n) + n - np.log(2 * np.pi) / 2
    return np.where(n > 15, series, direct)


def _never(n: Any, q: Floats) -> Floats:
    """P(Binomial(n, q) = 0)."""
    return np.exp(scipy.special.xlog1py(n, -q))


def binomial_mass(s: Any, n: Any, q: Floats) -> Floats:
    """P(Binomial(n, q) = s) in the saddle-point form, in which no large logarithms cancel.

    scipy.stats has it too, but takes longer to import than a whole risk takes to compute.
    """
    s, n = np.asarray(s, dtype=float), np.asarray(n, dtype=float)
    with np.errstate(all="ignore"):
        gap = s - n * q
        deviance = scipy.special.xlog1py(s, gap / (n * q))
        deviance += scipy.special.xlog1py(n - s, -gap / (n * (1 - q)))
        log = stirling_error(n) - stirling_error(s) - stirling_error(n - s) - deviance
        inner = np.exp(log) * np.sqrt(n / (2 * np.pi * s * (n - s)))
        return np.select([s == n, s == 0, (q > 0) & (q < 1)], [q**n, _never(n, q), inner])


def at_many(tail: Callable[[Floats], Floats], shares: Floats) -> Floats:
    """A binomial tail as a function of q, at up to a million shares that lie close together.

    One value takes longer as n grows, so its logarithm is interpolated if the series converges.
    """
    distinct, kinds = np.unique(shares, return_inverse=True)
    if len(distinct) > 10 * _DEGREE:
        with np.errstate(all="ignore"):
            series = np.polynomial.Chebyshev.interpolate(
                lambda q: np.log(tail(q)), _DEGREE, distinct[[0, -1]]
            )
            if np.abs(series.coef[_DEGREE // 2 :]).max() < 1e-12:
                return np.exp(series(shares))
    return tail(distinct)[kinds]


def _at_most(s: Any, n: Any, q: Floats) -> Floats:
    """P(Binomial(n, q) <= s)."""
    s, n, q = np.broadcast_arrays(s * 1.0, n * 1.0, q)
    result = np.where(s < n * q, 0.0, 1.0)
    # Hoeffding's inequality settles the others.
    close = (2 * (s - n * q) ** 2 < _NEGLIGIBLE * n) & (s >= 0) & (s < n)
    result[close] = scipy.special.betaincc(s[close] + 1, (n - s)[close], q[close])
    return result


def count_ranges(n: int, masses: Floats, depth: float) -> Iterator[tuple[NDArray[np.intp], Counts]]:
    """For blocks of cells: their indices, and a row of counts N >= 1 for each.

    By Bernstein's inequality, the counts beyond either end have a chance below exp(-depth).
    """
    third = depth / 3
    radii = third + np.sqrt(third**2 + 2 * depth * n * masses * (1 - masses))
    widths = np.minimum(radii + np.minimum(radii, n * masses) + 2, n).astype(np.int64)
    if widths.sum() > MOST_TERMS:
        raise ValueError(
            f"At n = {n:,} the sum over counts has {widths.sum():,} terms, and the limit "
            f"is {MOST_TERMS:,}. Lower n or n_bins, or use estimation_bound or excess_risk_bound."
        )
    order, done = np.argsort(-widths, kind="stable"), 0
    while done < len(order):
        width = widths[order[done]]
        rows = order[done : done + max(1, _BLOCK // width)]
        done += len(rows)
        first = np.clip(n * masses[rows] - radii[rows], 1, n - width + 1).astype(np.int64)
        yield rows, first[:, np.newaxis] + np.arange(width)


def _windows(n: int, masses: Floats) -> Iterator[tuple[NDArray[np.intp], Counts, Floats]]:
    """The same with P(N)."""
    for rows, counts in count_ranges(n, masses, _NEGLIGIBLE):
        p = masses[rows, np.newaxis]
        logs = np.zeros(counts.shape)
        odds = p / np.maximum(1 - p, 1e-100)
        np.cumsum(np.log((n + 1 - counts[:, 1:]) / counts[:, 1:] * odds), axis=1, out=logs[:, 1:])
        chances = np.exp(logs - logs.max(axis=1, keepdims=True))
        chances *= -np.expm1(scipy.special.xlog1py(n, -p)) / chances.sum(axis=1, keepdims=True)
        yield rows, counts, chances


def _along(s: Floats, trials: Floats, q: Floats) -> Floats:
    """P(Binomial(trials, q) = s) along rows in which trials rises by 1, and s by 0 or 1."""
    ratios: Any = np.empty(s.shape)
    ratios[:, :1] = binomial_mass(s[:, :1], trials[:, :1], q)
    rises, s, trials = s[:, 1:] > s[:, :-1], s[:, 1:], trials[:, 1:]
    ratios[:, 1:] = trials * np.where(rises, q, 1 - q) / np.where(rises, s, trials - s)
    return np.cumprod(ratios, axis=1)


def _distinct(table: Floats) -> tuple[Floats, Floats, Counts]:
    rows = table[table.sum(axis=1) > 1e-100]
    rows = rows[np.lexsort(rows.T[::-1])]  # np.unique(axis=0) is many times slower
    starts = np.flatnonzero(np.diff(rows, axis=0, prepend=-1).any(axis=1))
    rows, repeats = rows[starts], np.diff(starts, append=len(rows))
    return rows, np.minimum(rows.sum(axis=1), 1), repeats


def _share_elsewhere(own: Floats, masses: Floats, prior: float) -> Floats:
    """The chance of a class for a point that is known to miss the cell."""
    return np.clip((prior - own) / np.maximum(1 - masses, 1e-100), 0, 1)


class Threshold:
    """A rule that changes its decision once, as the share of class 1 goes from 0 to 1."""

    def __init__(self, loss: Loss, ties: str, n: int) -> None:
        decide = decider(loss, ties)
        self.low, self.high, self.even = decide((1, 0)), decide((0, 1)), decide((1, 1))
        on_zero, on_one = (row[1] - row[0] for row in loss)
        exact = on_zero / (on_zero - on_one) if self.low != self.high else Fraction(0)
        # No share B/N lies strictly between the two, and the smaller terms fit in 64 bits.
        self.share = exact.limit_denominator(n)
        u, v = self.share.as_integer_ratio()
        self._tie_is_high = decide((v - u, u)) != self.low

    def last_low(self, counts: Counts) -> Floats:
        """The largest B that decides as B = 0 does, for rows of consecutive N."""
        u, v = self.share.as_integer_ratio()
        starts = np.array([divmod(u * N - self._tie_is_high, v) for N in counts[:, 0].tolist()])
        return (starts[:, :1] + (starts[:, 1:] + u * np.arange(counts.shape[1])) // v).astype(float)


def risk(table: Floats, n: int, loss: Loss, empty: str, ties: str) -> float:
    rule, (rows, masses, repeats) = Threshold(loss, ties, n), _distinct(table)
    cost = rows @ np.array(loss, dtype=float)
    if rule.low == rule.high:
        return float((repeats * cost[:, rule.low]).sum())
    q, missed = rows[:, 1] / rows.sum(axis=1), _never(n, masses)
    low = np.where(q < float(rule.share), 1 - missed, 0.0)
    # By Hoeffding's inequality, every other cell decides as its eta_bar does.
    close = np.flatnonzero(-n * masses * np.expm1(-2 * (q - float(rule.share)) ** 2) < _NEGLIGIBLE)
    for block, counts, chances in _windows(n, masses[close]):
        own, s, N = q[close[block], np.newaxis], rule.last_low(counts), counts.astype(float)
        steps = np.empty(s.shape)
        steps[:, :1] = _at_most(s[:, :1], N[:, :1], own)
        change = np.where(s[:, 1:] > s[:, :-1], ((N - s) / (s + 1))[:, :-1], -1.0)
        steps[:, 1:] = _along(s, N, own)[:, :-1] * own * change
        low[close[block]] = (np.cumsum(steps, axis=1) * chances).sum(axis=1)
    if empty == "uniform":
        low += missed * (rule.even == rule.low)
    else:
        sparse = missed > np.exp(-_NEGLIGIBLE)
        elsewhere = _share_elsewhere(rows[sparse, 1], masses[sparse], table[:, 1].copy().sum())
        tail = partial(_at_most, rule.last_low(np.array([[n]]))[0], n)
        low[sparse] += missed[sparse] * at_many(tail, elsewhere)
    return float((repeats * (low * cost[:, rule.low] + (1 - low) * cost[:, rule.high])).sum())


def estimation_error(table: Floats, n: int, empty: str) -> float:
    (rows, masses, repeats), K = _distinct(table), table.shape[1]
    classes = [1] if K == 2 else range(K)  # two classes have the same error
    shares, missed = rows / rows.sum(axis=1, keepdims=True), _never(n, masses)
    errors = np.zeros(len(rows))
    for block, counts, chances in _windows(n, masses):
        for k in classes:
            # De Moivre: E|B/N - q| = 2 q (1 - q) P(Binomial(N - 1, q) = floor(N q)).
            q = np.minimum(shares[block, k], 1 - shares[block, k])[:, np.newaxis]
            deviations = 2 * q * (1 - q) * _along(np.floor(counts * q), counts.astype(float) - 1, q)
            errors[block] += (deviations * chances).sum(axis=1)
    sparse = missed > np.exp(-_NEGLIGIBLE)
    for k in classes:
        q = shares[sparse, k]
        if empty == "uniform":
            gaps = np.abs(1 / K - q)
        else:
            r = _share_elsewhere(rows[sparse, k], masses[sparse], table[:, k].copy().sum())
            s = np.floor(n * q)
            gaps = r - q + 2 * (q * _at_most(s, n, r) - r * _at_most(s - 1, n - 1, r))
        errors[sparse] += missed[sparse] * gaps
    return float((repeats * masses * errors).sum()) / (1 if K == 2 else 2)
