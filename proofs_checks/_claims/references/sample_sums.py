"""Expectations over training samples: by listing every sample, or by summing over the counts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import comb, exp, expm1, factorial, prod, sqrt
from typing import Any

import numpy as np
from scipy.stats import binom

from proofs_checks._claims.references.bayes_rule import Loss, cost, costs, decide, shares
from proofs_checks._claims.references.exact_means import Cell

Table = Mapping[Cell, Sequence[Fraction]]
Row = tuple[Cell, int]


def every_sample(table: Table, n: int) -> Iterator[tuple[Fraction, tuple[Row, ...]]]:
    """Each multiset of n rows (cell, label) that can occur, after its probability."""
    rows = [(cell, label) for cell, joint in table.items() for label, p in enumerate(joint) if p]
    for sample in combinations_with_replacement(rows, n):
        orders = factorial(n) // prod(map(factorial, Counter(sample).values()))
        yield prod((table[cell][label] for cell, label in sample), start=Fraction(orders)), sample


def estimate(sample: Sequence[Row], cell: Cell, n_classes: int, empty: str) -> list[Fraction]:
    """The histogram's estimate in one cell."""
    labels = [label for where, label in sample if where == cell]
    fallback = [label for _, label in sample] if empty == "prior" else list(range(n_classes))
    return shares([(labels or fallback).count(k) for k in range(n_classes)])


def expected_risk_and_error(
    table: Table, n: int, loss: Loss, empty: str, ties: str
) -> tuple[Fraction, Fraction]:
    """The histogram rule's expected risk and estimation error, from every sample."""
    risk = error = Fraction()
    for chance, sample in every_sample(table, n):
        for cell, joint in table.items():
            eta_hat = estimate(sample, cell, len(joint), empty)
            risk += chance * costs(joint, loss)[decide(eta_hat, loss, ties)]
            gaps = (abs(sum(joint) * share - p) for share, p in zip(eta_hat, joint, strict=True))
            error += chance * sum(gaps) / 2
    return risk, error


def vote_risk(joint: Sequence[Fraction], k: int, loss: Loss, ties: str) -> Fraction:
    """What one point adds to the risk of a vote among k labels from its posterior."""
    return sum(joint) * expected_risk_and_error({(): shares(joint)}, k, loss, "prior", ties)[0]


def binomial_masses(trials: int, chance: Fraction) -> list[Fraction]:
    return [comb(trials, b) * chance**b * (1 - chance) ** (trials - b) for b in range(trials + 1)]


def cell_error(n: int, p: Fraction, q: Fraction, empty_value: Fraction) -> Fraction:
    """E |eta_hat - q| in a cell of mass p, with this estimate when it is empty."""
    error = Fraction()
    for size, outer in enumerate(binomial_masses(n, p)):
        for ones, inner in enumerate(binomial_masses(size, q)):
            error += outer * inner * abs((Fraction(ones, size) if size else empty_value) - q)
    return error


def chernoff_bound(table: Table, n: int) -> float:
    """Bounds the expected cost of cells that decide for their rarer class, of two.

    Let a cell hold the classes with probabilities a < b. It errs only if it has A >= B points of
    them, an empty cell included. With s^2 = b/a, Markov's inequality bounds that chance by
    E s^(A - B) = (1 - (sqrt(b) - sqrt(a))^2)^n. The error costs b - a.
    """
    return sum(abs(b - a) * exp(-n * (sqrt(b) - sqrt(a)) ** 2) for a, b in table.values())


def wrong_or_tied(n: int, against: Fraction, toward: Fraction, a: int, b: int) -> Fraction:
    """P(a A >= b B), where A and B of n points fall in two events of these probabilities."""
    return (
        sum(
            comb(n, i)
            * comb(n - i, j)
            * against**i
            * toward**j
            * (1 - against - toward) ** (n - i - j)
            for i in range(n + 1)
            for j in range(min(n - i, a * i // b) + 1)
        )
        + Fraction()
    )


def least_moments(table: Table, n: int, loss: Loss) -> float:
    """The sum over cells of a wrong vote's cost times the least of E exp(t vote), by bisection."""
    total = 0.0
    for joint in table.values():
        zero, one = costs(joint, loss)
        leans = [(cost(loss, k, 0) - cost(loss, k, 1)) * (1 if zero < one else -1) for k in (0, 1)]
        terms = [
            (float(p), float(lean)) for p, lean in zip(joint, leans, strict=True) if p and lean
        ]
        low, high = 0.0, 50 / min((abs(lean) for _, lean in terms), default=1)
        for _ in range(100):
            t = (low + high) / 2
            slope = sum(p * lean * exp(min(t * lean, 500)) for p, lean in terms)
            low, high = (t, high) if slope < 0 else (low, t)
        total += abs(zero - one) * max(1 + sum(p * expm1(low * lean) for p, lean in terms), 0) ** n
    return total


def float_risk_and_error(
    table: Table, n: int, loss: Loss, empty: str, ties: str
) -> tuple[float, float]:
    """The same for two classes and larger n, in floats, over every pair of counts (N, B)."""
    sizes, ones = np.tril_indices(n + 1)
    # The cost of deciding 1, less that of deciding 0, on a point of each class, in whole numbers.
    gaps = [cost(loss, true, 1) - cost(loss, true, 0) for true in (0, 1)]
    on_zero, on_one = (int(gap * gaps[0].denominator * gaps[1].denominator) for gap in gaps)

    def decides_one(size: Any, count: Any) -> Any:
        balance = on_zero * (size - count) + on_one * count
        return balance <= 0 if ties == "last" else balance < 0

    risk = error = 0.0
    all_ones = sum(joint[1] for joint in table.values())
    for joint in filter(any, table.values()):
        p, q = sum(joint), joint[1] / sum(joint)
        of_size = binom.pmf(np.arange(n + 1), n, float(p))
        chances = (of_size[sizes] * binom.pmf(ones, sizes, float(q)))[1:]
        # An empty cell is decided by other counts: those of the whole sample, or one of each.
        if empty == "prior" and p < 1:
            size, count = np.full(n + 1, n), np.arange(n + 1)
            elsewhere = binom.pmf(count, n, float((all_ones - joint[1]) / (1 - p)))
        else:
            size, count, elsewhere = np.array([2]), np.array([1]), np.array([1.0])
        chances = np.append(chances, float(1 - p) ** n * elsewhere)
        size, count = np.append(sizes[1:], size), np.append(ones[1:], count)
        cost_zero, cost_one = map(float, costs(joint, loss))
        risk += chances @ np.where(decides_one(size, count), cost_one, cost_zero)
        error += float(p) * chances @ np.abs(count / size - float(q))
    return risk, error


def large_risk_and_error(table: Table, n: int, threshold: Fraction) -> tuple[float, float]:
    """For two classes and an n so large that no cell is ever empty.

    A false 1 costs `threshold` and a false 0 the rest of 1, and ties go to class 1.
    """
    risk = error = 0.0
    for zero, one in filter(any, table.values()):
        p, q = float(zero + one), float(one / (zero + one))
        sizes = np.arange(binom.ppf(1e-15, n, p), binom.isf(1e-15, n, p) + 1).astype(int)
        chances = binom.pmf(sizes, n, p)
        needed = -(-sizes * threshold.numerator // threshold.denominator)
        says_one = chances @ binom.sf(needed - 1, sizes, q)
        risk += says_one * float(threshold * zero) + (1 - says_one) * float((1 - threshold) * one)
        # E |B - N q| = 2 E (N q - B) 1{B <= N q}, and b P(B = b) = N q P(Bin(N - 1, q) = b - 1).
        below = np.floor(sizes * q)
        shortfall = binom.cdf(below, sizes, q) - binom.cdf(below - 1, sizes - 1, q)
        error += p * 2 * q * chances @ shortfall
    return risk, error
