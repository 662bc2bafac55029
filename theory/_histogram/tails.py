"""The histogram rule's expected excess risk for two classes, to a relative accuracy at any n.

A vote goes wrong with the chance sum over N of P(N points in the cell) P(wrong | N). Where that is
rare, it comes from samples that leave the cell with few points, far from the windows of `windows`.
By Chernoff's bound, term N is at most the cell's whole bound times the chance of N under a *tilted*
binomial law, in which the cell's mass m becomes m exp(-D) before it is normalised. So the window is
put around the mean of that law, and what it drops is a known share of the bound. It is widened if
the sum turns out to be so far below the bound that this share matters.

P(wrong | N) falls with N. Its recurrence therefore runs from the largest N down, so that each
rounding error is small beside the values that follow.
"""

from functools import partial
from math import log
from typing import Any

import numpy as np
import scipy

from .._loss import Loss
from .._numbers import Floats
from .._regrets import Regrets
from .chernoff import TINY, Votes, divergence, read_votes
from .windows import Threshold, at_many, count_ranges, stirling_error

UNDERFLOW = 1e-280  # a smaller chance counts as 0

_DROPPED = 1e-13  # the share of the result that may be left out
_USUAL_RATIO = 1e4  # of the bound to the result, at most


def excess(
    table: Regrets, n: int, loss: Loss, empty: str, ties: str, *, at_worst: bool = False
) -> float:
    rule, (least, found) = Threshold(loss, ties, n), read_votes(table, loss, at_worst=at_worst)
    if rule.low == rule.high:
        return least + sum(float(v.stakes.sum()) for v in found if v.wrong == rule.low)
    bounds = [np.exp(votes.log_bounds(n)) for votes in found]
    bounds = [np.where(b < UNDERFLOW, 0, b * v.stakes) for b, v in zip(bounds, found, strict=True)]
    whole = sum(float(each.sum()) for each in bounds)

    def total(share: float) -> float:
        """The result, but for twice this share of the bound."""
        value = least
        for votes, own in zip(found, bounds, strict=True):
            rows = np.flatnonzero(own > share * whole / len(table.joint))
            chances = _chances(votes, rows, n, rule, empty, -log(share))
            value += float(np.where(chances < UNDERFLOW, 0, chances) @ votes.stakes[rows])
        return value

    if whole <= _DROPPED * least:
        return least
    value = total(_DROPPED * max(least / whole, 1 / _USUAL_RATIO))
    return value if value * _USUAL_RATIO >= whole else total(max(_DROPPED * value / whole, TINY))


def _chances(votes: Votes, rows: Any, n: int, rule: Threshold, empty: str, depth: float) -> Floats:
    """P(wrong) in these cells, less the counts that have a tilted chance below exp(-depth)."""

    def last_wrong(counts: Any) -> Floats:
        """The most correcting labels with which the vote is still wrong."""
        low = rule.last_low(counts)
        return low if votes.wrong == rule.low else counts - 1 - low

    outside, mass = votes.outside[:, rows], np.maximum(votes.masses[rows], TINY)
    rest = np.maximum(np.where(mass > 0.5, outside.sum(axis=0), 1 - mass), TINY)
    u, v = (np.maximum(share[rows], TINY) for share in votes.shares)
    tilted = mass * np.exp(-votes.divergences[rows])
    chances = np.exp(_log_mass(0, n, mass, rest))
    if empty == "uniform":
        chances *= rule.even == votes.wrong
    else:
        sparse = chances > UNDERFLOW
        chances[sparse] *= _at_most(last_wrong(np.array([[n]])).item(), n, outside[:, sparse])
    for block, counts in count_ranges(n, tilted / (tilted + rest), depth):
        N, m, r = counts.astype(float), mass[block, np.newaxis], rest[block, np.newaxis]
        odds = np.log((n + 1 - N[:, 1:]) / N[:, 1:]) + np.log(m / r)
        wrong = _lower_tails(last_wrong(counts), N, v[block, np.newaxis], u[block, np.newaxis])
        chances[block] += (_from_logs(_log_mass(N[:, :1], n, m, r), odds) * wrong).sum(axis=1)
    # Only an error of the table can make a cell lean the wrong way, and its stake is then as small.
    return np.where(u > votes.tie[0] + 1e-7, 1.0, chances)


def _log_mass(s: Any, n: Any, q: Floats, rest: Floats) -> Floats:
    """log P(Binomial(n, q) = s) in the saddle-point form, where `rest` is 1 - q."""
    n, hits, misses = n * 1.0, np.maximum(s, 1.0), np.maximum(n - s, 1.0)
    factor = stirling_error(n) - stirling_error(hits) - stirling_error(misses)
    factor = factor + np.log(n / (2 * np.pi * hits * misses)) / 2
    return np.where((s > 0) & (s < n), factor, 0) - n * divergence((s / n, (n - s) / n), (q, rest))


def _from_logs(first: Floats, steps: Floats) -> Floats:
    return np.exp(np.cumsum(np.hstack([first, steps]), axis=1))


def _lower_tails(s: Floats, N: Floats, q: Floats, rest: Floats) -> Floats:
    """P(Binomial(N, q) <= s) for s up to the mean, along rows as in `windows._along`."""
    last, size, rises = s[:, -1:], N[:, -1:], s[:, 1:] > s[:, :-1]
    # The logarithm of the mass is so concave that it has fallen by 50 after this many terms.
    below = np.maximum(last - np.arange(min(last.max(), 5 * size.max() ** 0.5 + 10)), 0)
    with np.errstate(divide="ignore"):
        falls = np.log(below / (size - below + 1)) + np.log(rest / q)
    end = _from_logs(_log_mass(last, size, q, rest), falls).sum(axis=1, keepdims=True)
    ratios = N[:, 1:] * np.where(rises, q, rest) / np.where(rises, s[:, 1:], (N - s)[:, 1:])
    masses = _from_logs(_log_mass(s[:, :1], N[:, :1], q, rest), np.log(ratios))
    steps = masses[:, :-1] * q * np.where(rises, -((N - s) / (s + 1))[:, :-1], 1.0)
    return np.cumsum(np.hstack([end, steps[:, ::-1]]), axis=1)[:, ::-1]


def _at_most(s: float, n: int, masses: Floats) -> Floats:
    """P(at most s of n labels correct), from the lesser of the two classes' shares."""
    u, v = masses / np.maximum(masses.sum(axis=0), TINY)
    result, is_less = np.empty(len(u)), u <= v
    result[is_less] = at_many(partial(scipy.special.betainc, n - s, s + 1), u[is_less])
    result[~is_less] = at_many(partial(scipy.special.betaincc, s + 1, n - s), v[~is_less])
    return result
