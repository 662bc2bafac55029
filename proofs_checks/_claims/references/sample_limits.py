"""The floor on R*, the choice of a rival and Chow's rule, from their definitions in Fractions."""

from collections import Counter
from collections.abc import Hashable, Sequence
from fractions import Fraction
from itertools import product
from math import comb
from typing import Any

from proofs_checks._claims.references.bayes_rule import Vector, cost, costs, decide, typed

Loss = Sequence[Sequence[Any]]


def floor(rows: Sequence[tuple[Hashable, int]], loss: Loss, alpha: float) -> Fraction:
    """The largest mean loss that the best of all rules on these rows (x, y) rejects, to 2^-30."""
    counts, points = Counter(rows), list({x for x, _ in rows})
    total = min(
        sum(count * cost(loss, y, rule[points.index(x)]) for (x, y), count in counts.items())
        for rule in product(range(len(loss)), repeat=len(points))
    )
    least, *between, most = sorted({typed(each) for row in loss for each in row})
    n, rejected, whole = len(rows), 0, 2**30
    total, allowed = (total - n * least) / (most - least), Fraction(alpha) * whole**n
    for bit in reversed(range(30)):
        m = rejected + 2**bit
        masses = [comb(n, k) * m**k * (whole - m) ** (n - k) for k in range(n + 1)]
        if between:
            hinges = (sum(k * p for k, p in enumerate(masses[h:])) for h in range(n + 1))
            rejects = any(hinge < allowed * (total - h) for h, hinge in enumerate(hinges))
        else:
            rejects = sum(masses[int(total) :]) <= allowed
        rejected = m if rejects else rejected
    return least + (most - least) * Fraction(rejected, whole)


def leader(rivals: Any, y: Any, loss: Loss, rows: range) -> int:
    """The first rival whose decisions lose least on these rows."""
    totals = [sum(cost(loss, y[i], decisions[i]) for i in rows) for decisions in rivals]
    return totals.index(min(totals))


def chow(posterior: Vector, loss: Loss, abstain: Any) -> int:
    """The Bayes decision, or -1 where it is expected to cost more than abstaining."""
    return -1 if typed(abstain) < min(costs(posterior, loss)) else decide(posterior, loss)
