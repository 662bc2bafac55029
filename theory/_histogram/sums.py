"""The histogram rule's expected risk and estimation error, as finite sums over a cell's counts.

The class counts in a cell are multinomial, and the rule's decision there depends on them alone,
unless the cell is empty. The sums need only +, - and *, so any number type serves. Each is
homogeneous of degree n + 1 in the probabilities. These may therefore be scaled to whole numbers,
whose total is called `whole`.

References
----------
P. Diaconis and S. Zabell (1991). Closed form summation for classical distributions: variations on a
theme of De Moivre. Statistical Science 6, 284-302.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, repeat
from math import comb, prod
from operator import mul
from typing import Any

import numpy as np
from flint import arb, fmpq

from .._evaluation import as_exact
from .._loss import Loss, class_counts, costs, decider
from .._precision import working_precision
from .._regrets import Regrets, elsewhere

# Each distinct row of P(X in cell, Y = k), and how many cells have it.
Cells = Sequence[tuple[Sequence[Any], int]]
Sign = Callable[[Any], int]


def _powers(x: Any, n: int) -> list[Any]:
    return list(accumulate(repeat(x, n), mul, initial=x**0))


def _priors(cells: Cells) -> list[Any]:
    return [sum(row[k] * repeats for row, repeats in cells) for k in range(len(cells[0][0]))]


def risk(cells: Cells, whole: Any, n: int, loss: Loss, empty: str, ties: str) -> Any:
    """In floats if the cells hold floats, and otherwise exactly."""
    priors = _priors(cells)
    number = float if isinstance(priors[0], float) else as_exact
    matrix, total = [list(map(number, row)) for row in loss], 0
    in_cell = cell_cost(n, loss, empty, ties)
    for row, repeats in cells:
        others = [a - b for a, b in zip(priors, row, strict=True)]
        total += in_cell(row, others, whole - sum(row), costs(row, matrix)) * repeats
    return total


def excess(table: Regrets, n: int, loss: Loss, empty: str, ties: str) -> tuple[float, float]:
    """The expected excess risk and its error, in balls, which carry errors and never underflow."""
    K, in_cell = len(loss), cell_cost(n, loss, empty, ties)
    _, first, kinds = np.unique(table.joint, axis=0, return_index=True, return_inverse=True)
    stakes, doubts = np.zeros((2, len(first), K))
    np.add.at(stakes, kinds, table.regrets)
    np.add.at(doubts, kinds, table.regret_errors)
    errors = np.zeros(stakes.shape)
    np.maximum.at(errors, kinds, table.joint_errors)
    outside = elsewhere(table.joint)[first], elsewhere(table.joint_errors)[first]
    with working_precision(64):
        ball = np.frompyfunc(arb, 2, 1)
        cells = ball(table.joint[first], errors), ball(*outside), ball(stakes, doubts)
        total = arb(table.common, table.common_error)
        for row, others, cost in zip(*cells, strict=True):
            total += in_cell(row, others, sum(others), cost)
        return float(total), float(total.rad())


def cell_cost(n: int, loss: Loss, empty: str, ties: str) -> Callable[[Any, Any, Any, Any], Any]:
    """The mean cost of a cell's decision, as a function of four things.

    They are the class masses in the cell, those outside it, their total, and each decision's cost.
    """
    K, decide = len(loss), decider(loss, ties)
    outcomes = {
        size: [(counts, orders, decide(counts)) for counts, orders in class_counts(size, K)]
        for size in range(1, n + 1)
    }

    def mean_cost(size: int, powers: list[list[Any]], cost: list[Any]) -> Any:
        """Over `size` points, each of class k with probability powers[k][1]."""
        chances: list[Any] = [0] * K
        for counts, orders, decision in outcomes[size]:
            chances[decision] += prod(map(list.__getitem__, powers, counts)) * orders
        return sum(map(mul, cost, chances))

    def in_cell(row: Any, others: Any, rest: Any, cost: Any) -> Any:
        missed, inside = _powers(rest, n), [_powers(p, n) for p in row]
        if empty == "uniform":
            value = missed[n] * cost[decide((1,) * K)]
        else:
            value = mean_cost(n, [_powers(p, n) for p in others], cost)
        for size in range(1, n + 1):
            value += mean_cost(size, inside, cost) * missed[n - size] * comb(n, size)
        return value

    return in_cell


def estimation_error(cells: Cells, whole: Any, sign: Sign, *, n: int, empty: str) -> Any:
    priors, total = _priors(cells), 0
    for row, repeats in cells:
        mass = sum(row)
        missed = _powers(whole - mass, n)
        for own, prior in zip(row, priors, strict=True):
            if empty == "uniform":
                guesses = [(missed[n], fmpq(1, len(row)))]
            else:
                hits, misses = _powers(prior - own, n), _powers(whole - mass - prior + own, n)
                guesses = [(hits[s] * misses[n - s] * comb(n, s), fmpq(s, n)) for s in range(n + 1)]
            gaps = ((chance, mass * guess - own) for chance, guess in guesses)
            value = sum(chance * gap * sign(gap) for chance, gap in gaps)
            for size, deviation in enumerate(_deviations(own, mass, n, sign), 1):
                value += deviation * missed[n - size] * comb(n, size)
            total += value * repeats
    return total * fmpq(1, 2)


def _deviations(own: Any, mass: Any, n: int, sign: Sign) -> Iterator[Any]:
    """mass**(N + 1) E|B/N - q| for N = 1, ..., n, where B ~ Binomial(N, q) and q = own/mass.

    By De Moivre's formula, E|B/N - q| = 2 q (1 - q) P(Binomial(N - 1, q) = floor(N q)).
    """
    hits, misses, s = _powers(own, n), _powers(mass - own, n), 0
    for size in range(1, n + 1):
        s += sign(own * size - mass * (s + 1)) > 0
        yield hits[s + 1] * misses[size - s] * (2 * comb(size - 1, s))
