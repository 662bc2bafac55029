"""Find products of polynomials that add up to 0, although one is positive and none is negative.

That is a Positivstellensatz certificate that the polynomials cannot have their signs at once. With
the products fixed, as in Handelman's theorem [1], the coefficients are the solution of a linear
program. It is solved in floats, and then exactly on the columns that it used.

References
----------
[1] D. Handelman (1988). Representing polynomials by positive linear functions on compact convex
polyhedra. Pacific Journal of Mathematics.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

import numpy as np
import scipy
from flint import fmpq, fmpq_mat

from proofs_checks._engine.proving.algebra.clock import remembered, seconds_left
from proofs_checks._engine.proving.algebra.polynomials import (
    Atom,
    Monomial,
    common_step,
    multiplied,
)
from proofs_checks._engine.proving.algebra.terms import ONE, Term, product, raised

_MAX_PAIRED = 10  # unknowns whose differences are squared
_EXTRA_DEGREES = 3


class Column(NamedTuple):
    """The product of some signs, by their positions; or a zero times a `multiplier`."""

    term: Term
    signs: tuple[int, ...] = ()
    zero: int | None = None
    multiplier: Term = ONE


def units(terms: Sequence[Term]) -> dict[Atom, Fraction]:
    """Return each atom with the power of it of which all others are whole powers."""
    exponents: dict[Atom, list[Fraction]] = {}
    for base, e in sorted({pair for term in terms for powers in term.top for pair in powers}):
        exponents.setdefault(base, [Fraction(e if base.kind == "exp" else 1)]).append(Fraction(e))
    return {base: common_step(found) for base, found in exponents.items()}


def squares(goal: Term, steps: dict[Atom, Fraction]) -> list[Term]:
    """Guess polynomials whose squares may help to show the goal's sign."""
    unknowns = [raised(x, steps[x]) for x in goal.atoms if x.variables]
    found = [*unknowns]
    if len(unknowns) <= _MAX_PAIRED:
        found += [a - b for a, b in combinations([*unknowns, ONE], 2)]
    for (left, a), (right, b) in combinations(goal.top.items(), 2):
        u, v = dict(left), dict(right)
        halves = {x: Fraction(u.get(x, 0) - v.get(x, 0)) / 2 for x in sorted(u | v)}
        if a * b > 0 and all(e % steps[x] == 0 for x, e in halves.items()):
            middle = _monomial({x: v.get(x, 0) + e for x, e in halves.items()})
            if c := goal.top.get(next(iter(middle.top))):
                first, second = (_monomial({x: s * e for x, e in halves.items()}) for s in (1, -1))
                ratios = c / (2 * a), 2 * b / c, fmpq(1 if c * a > 0 else -1)
                found += [first + second * each for each in ratios]
    return list(dict.fromkeys(found))


def _monomial(exponents: dict[Atom, Fraction]) -> Term:
    return product(raised(x, e) for x, e in exponents.items() if e > 0)


@remembered
def contradiction(
    signs: tuple[tuple[Term, bool], ...], zeros: tuple[Term, ...], degree_of: Term, most: int
) -> list[tuple[fmpq, Column]] | None:
    """Each sign says whether it is strict. The degree starts at that of a term, and grows while
    there are at `most` so many columns. A strict column comes first.
    """
    steps = units([*(term for term, _ in signs), *zeros])
    start, tried = _degree(degree_of, steps), 0
    for degree in (0, *range(max(start, 2), start + _EXTRA_DEGREES + 1)) if most else (0,):
        columns = []
        for column in _columns([term for term, _ in signs], zeros, steps, degree):
            columns.append(column)
            if degree and len(columns) > most:
                return None
        are_strict = [x.zero is None and all(signs[i][1] for i in x.signs) for x in columns]
        if len(columns) > tried and (found := _solved(columns, are_strict)):
            return found
        tried = len(columns)
    return None


def _degree(term: Term, steps: dict[Atom, Fraction]) -> int:
    sizes = (sum(math.ceil(e / steps.get(x, e)) for x, e in powers) for powers in term.top)
    return max(sizes, default=0)


def _columns(
    signs: list[Term], zeros: Sequence[Term], steps: dict[Atom, Fraction], degree: int
) -> Iterator[Column]:
    """Yield each sign and each zero, and their products up to this degree."""
    yield from (Column(term, (i,)) for i, term in enumerate(signs))
    yield Column(ONE)
    unknowns = [raised(x, step) for x, step in steps.items()]
    for i, zero in enumerate(zeros):
        room = max(degree - _degree(zero, steps), 0)
        for _, each in _products(unknowns, [1] * len(unknowns), room):
            yield from (Column(zero * each * s, (), i, each * s) for s in (1, -1))
    sizes = [_degree(term, steps) or degree + 1 for term in signs]
    yield from (Column(term, used) for used, term in _products(signs, sizes, degree) if used[1:])


def _products(
    terms: Sequence[Term],
    sizes: Sequence[int],
    room: int,
    used: tuple[int, ...] = (),
    so_far: Term = ONE,
) -> Iterator[tuple[tuple[int, ...], Term]]:
    yield used, so_far
    for i in range(used[-1] if used else 0, len(terms)):
        if sizes[i] <= room:
            longer = Term(multiplied(so_far.top, terms[i].top))
            yield from _products(terms, sizes, room - sizes[i], (*used, i), longer)


def _solved(columns: list[Column], are_strict: list[bool]) -> list[tuple[fmpq, Column]] | None:
    rows: dict[Monomial | None, int] = {None: 0}  # the strict columns have a total weight of 1
    values, places = [], []
    for j, column in enumerate(columns):
        largest = max(map(abs, column.term.top.values()), default=fmpq(1))
        for powers, c in (*column.term.top.items(), *[(None, largest)] * are_strict[j]):
            values.append(float(c / largest))
            places.append((rows.setdefault(powers, len(rows)), j))
    matrix = scipy.sparse.csc_array((values, np.transpose(places)), (len(rows), len(columns)))
    solution = scipy.optimize.linprog(
        [1 + len(each.signs) for each in columns],
        A_eq=matrix,
        b_eq=np.arange(len(rows)) == 0,
        method="highs-ds",
        options={"time_limit": min(seconds_left(), 60), "primal_feasibility_tolerance": 1e-10},
    )
    if not solution.success:
        return None
    used = sorted(np.flatnonzero(solution.x > 1e-13), key=lambda j: not are_strict[j])
    return _exactly([columns[j] for j in used]) if are_strict[used[0]] else None


def _exactly(columns: list[Column]) -> list[tuple[fmpq, Column]] | None:
    """Solve for the other coefficients, with 1 for the first."""
    first, *others = columns
    keys = list({powers: None for each in columns for powers in each.term.top})
    if not keys:
        return [(fmpq(1), first)]
    rows = [
        [x.term.top.get(key, 0) for x in others] + [-first.term.top.get(key, 0)] for key in keys
    ]
    reduced, rank = fmpq_mat(rows).rref()
    found = [(fmpq(1), first)]
    for row in reduced.tolist()[:rank]:
        j = next(j for j, each in enumerate(row) if each)
        if j == len(others) or row[-1] < 0:
            return None
        found += [(row[-1], others[j])] * bool(row[-1])
    return found
