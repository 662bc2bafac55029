"""Chernoff's bound on the chance that a cell's vote between two decisions is wrong or tied.

A label in the cell adds its own difference in loss to the vote. One class *misleads*, with weight a
and joint mass u, and the other *corrects*, with weight b and joint mass v, where a u < b v. A point
elsewhere adds nothing. For t >= 0, Markov's inequality bounds the chance by

    (1 - u - v + u exp(t a) + v exp(-t b))**n.

Let s = b/(a + b) be the share of misleading labels at which the vote ties. The least value of the
last two terms is (u/s)**s (v/(1 - s))**(1 - s), which is 2 sqrt(u v) for a = b. With m = u + v it
is m exp(-D), where D is the Kullback-Leibler divergence of u/m from s. That form is the one used,
since it does not cancel near a tie. If both classes correct, only an empty cell ties, and u is 0.

References
----------
H. Chernoff (1952). A measure of asymptotic efficiency for tests of a hypothesis based on the sum of
observations. Annals of Mathematical Statistics 23(4).
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from .._loss import Loss
from .._numbers import Floats
from .._regrets import Regrets, elsewhere

TINY = 1e-300

_ROUNDING = 2.0**-48  # 32 rounding errors
_LARGEST_N = 10**18  # the bound falls with n, so this one's holds beyond


def divergence(shares: tuple[Any, Any], chances: tuple[Any, Any]) -> Floats:
    """Kullback-Leibler's, of two pairs that each total 1, as a sum of terms that are >= 0."""
    total: Any = 0.0
    for given, chance in zip(shares, chances, strict=True):
        share = np.maximum(given, TINY)
        ratio = chance / share
        with np.errstate(divide="ignore"):
            total = total + share * (ratio - 1 - np.log(ratio))
    return total


@dataclass(frozen=True)
class Votes:
    """The distinct cells in which one decision is the worse. Each pair is (misleads, corrects)."""

    wrong: int
    tie: tuple[float, float]  # the shares of the labels at which the vote ties
    inside: Floats  # of shape (2, cells): the joint masses in the cell
    outside: Floats  # and elsewhere
    stakes: Floats  # what the wrong decision adds to the risk

    @cached_property
    def masses(self) -> Floats:
        return np.minimum(self.inside.sum(axis=0), 1)

    @cached_property
    def shares(self) -> tuple[Floats, Floats]:
        u, v = self.inside / np.maximum(self.inside.sum(axis=0), np.spacing(0))
        return u, v

    @cached_property
    def divergences(self) -> Floats:
        leans_right = self.shares[0] * self.tie[1] <= self.shares[1] * self.tie[0]
        return np.where(leans_right, divergence(self.tie, self.shares), 0.0)

    def log_bounds(self, n: int) -> Floats:
        rates = -self.masses * np.expm1(-self.divergences) * (1 - _ROUNDING)
        return float(min(n, _LARGEST_N)) * np.log1p(-rates)


def read_votes(table: Regrets, loss: Loss, *, at_worst: bool) -> tuple[float, list[Votes]]:
    """The excess risk of the best rule on the grid, and the votes that can add to it.

    With `at_worst`, each entry of the table is moved by its error in the direction that adds risk.
    """
    slack = at_worst * (table.joint_errors + _ROUNDING * table.joint)
    doubts, worse = at_worst * table.regret_errors, table.regrets.argmax(axis=1)
    least, found = table.common + at_worst * table.common_error, []
    for wrong in (0, 1):
        own = worse == wrong
        least += (table.regrets[own, 1 - wrong] + doubts[own, 1 - wrong]).sum()
        stakes = table.regrets[:, wrong] - table.regrets[:, 1 - wrong] + doubts[:, wrong]
        weights = [row[wrong] - row[1 - wrong] for row in loss]
        order = sorted((0, 1), key=weights.__getitem__)
        a, b = -weights[order[0]], weights[order[1]]
        if b <= 0:  # this decision is never the worse
            continue
        joint = np.maximum(table.joint[:, order] + slack[:, order] * [1, -1], 0)
        if a < 0:
            a, joint = Fraction(0), np.maximum(table.joint - slack, 0) @ [[0, 1], [0, 1]]
        rows = np.flatnonzero(own & (stakes > 0))
        _, first, kinds = np.unique(joint[rows] @ [1, 1j], return_index=True, return_inverse=True)
        inside, outside = joint[rows[first]].T, elsewhere(joint)[rows[first]].T
        tie = float(b / (a + b)), float(a / (a + b))
        totals = np.bincount(kinds, stakes[rows]).astype(float)
        found.append(Votes(wrong, tie, inside, outside, totals))
    return float(least), found


def envelope(table: Regrets, n: int, loss: Loss) -> float:
    """Every rounding is upwards, even that of a term too small for a double."""
    total, found = read_votes(table, loss, at_worst=True)
    for votes in found:
        terms = np.exp(votes.log_bounds(n) + np.log(votes.stakes))
        total += float(np.nextafter(terms, np.inf).sum())
    # The logarithms are within 1,500, and up to a million stakes are added one by one.
    return total * (1 + 1e-12 + len(table.joint) * 2.0**-52)
