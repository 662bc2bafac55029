"""No random statement about vectors that is false, or lacks a value, gets an accepted proof.

Each starts as a true lemma, and then slips: an end moves, an assumption goes, a relation tightens.
The prover runs without the search before it, which would hide its faults on small points.
"""

import math
import operator
import time
from collections import Counter
from fractions import Fraction
from functools import cache
from random import Random

import mpmath
import pytest
import sympy as sp
from sympy import Abs, Eq, Equivalent, Implies, Max, Min, Piecewise, Product, Sum, exp, log, sqrt

from proofs_checks._engine.proving.algebra.clock import proving_until
from proofs_checks._engine.proving.algebra.polynomials import StuckError
from proofs_checks._engine.proving.attempt import OutOfReachError
from proofs_checks._engine.proving.vectors import checking
from proofs_checks._engine.proving.vectors.finding import finder
from theory import Every, Statement

COUNT, SECONDS, POINTS, LEAST_PROVED = 100, 0.15, 240, 20
SLIP = 0.08

a, b = (sp.IndexedBase(name, real=True) for name in "ab")
w, y = sp.IndexedBase("w", positive=True), sp.IndexedBase("y", integer=True)
i, j, k, K = sp.symbols("i j k K", integer=True)
t = sp.Symbol("t", real=True)


class Draft:
    """The parts of one statement. Each is now and then not quite what was asked for."""

    def __init__(self, rng):
        self.rng = rng
        self.first, self.last = rng.choice([(1, K), (1, K), (0, K - 1)])

    def slips(self):
        return self.rng.random() < SLIP

    def near(self, value):
        return value + self.rng.choice([-1, 1]) if self.slips() else value

    def range(self, index):
        ends = self.near(self.first), self.near(self.last)
        return index, *(ends[::-1] if self.slips() and self.slips() else ends)

    def sum(self, term, index=k):
        return Sum(term, self.range(index))

    def product(self, term):
        return Product(term, self.range(k))

    def each(self, formula, index=k):
        return Every(formula, self.range(index))

    def le(self, left, right):
        return (sp.Lt if self.slips() else sp.Le)(left, right, evaluate=False)

    def lt(self, left, right):
        return (sp.Le if self.slips() else sp.Lt)(left, right, evaluate=False)

    def inside(self, index):
        return (index >= self.near(self.first)) & (index <= self.near(self.last))

    def term(self):
        """It has a value where the entries are positive, and some have none elsewhere."""
        u, v = a[self.near(k)], b[k]
        plain = [u, u**2, u * v, Abs(u - v), Min(u, v), w[k] * u, k * u]
        return self.rng.choice([*plain, 1 / u, v / u, log(u), sqrt(u), exp(u)])

    @property
    def positive(self):
        return [self.each(self.lt(0, a[k]))]

    @property
    def simplex(self):
        return [self.each(self.le(0, a[k])), Eq(self.sum(a[k]), 1)]


def lemmas(d):
    """Each gives its assumptions and its conclusion. Most are true for K >= 1 if nothing slips."""
    total, each, le, lt, f, g = d.sum, d.each, d.le, d.lt, d.term(), d.term()
    first, last, pick = d.first, d.last, d.rng.choice
    f_at = lambda index: f.xreplace({k: index})  # noqa: E731
    partial, guard = pick([1 / a[k], log(a[k])]), pick([d.positive, [each(le(0, a[k]))]])
    return [
        lambda: (guard, le(total(partial), total(partial) + K)),
        lambda: ([*guard, le(t, total(partial))], le(t, total(partial) + K)),
        lambda: ([*guard, each(le(t, partial))], le(1, K)),
        lambda: (d.positive, lt(0, total(a[k]))),
        lambda: (d.positive, le(0, total(Abs(f)))),
        lambda: ([*d.positive, each(le(f, g))], le(total(f), total(g))),
        lambda: ([*d.positive, each(le(f, t))], le(total(f), d.near(K) * t)),
        lambda: ([*d.positive, d.inside(j)], le(f_at(d.near(j)), total(Abs(f)))),
        lambda: (d.positive, Eq(total(f + g), total(f) + total(g))),
        lambda: (d.positive, Eq(total(f - f_at(k - 1)), f_at(last) - f_at(first - 1))),
        lambda: (d.positive, le(Abs(total(f)), total(Abs(f)))),
        lambda: ([*d.positive, lt(0, total(f))], ~each(le(f, 0))),
        lambda: ([*d.positive, ~each(le(f, 0))], lt(0, total(Max(f, 0)))),
        lambda: ([le(0, total(f)), *d.positive], le(0, 1 + total(f))),
        lambda: (d.positive, Implies(each(le(0, f)), le(0, total(f)))),
        lambda: (d.positive, each(le(0, f)) | ~each(le(0, f_at(i)), i)),
        lambda: (d.positive, Equivalent(each(lt(0, f)), each(lt(-f_at(i), 0), i))),
        lambda: (d.positive, Equivalent(each(lt(0, f)), each(lt(0, f_at(i)), i))),
        lambda: ([], Implies(each(lt(0, a[k])), le(total(log(a[k])), total(a[k]) - K))),
        lambda: ([], each(Implies(lt(0, a[k]), le(f, Abs(f))))),
        lambda: ([each(lt(0, a[k])) | each(lt(a[k], 0))], lt(0, total(1 / a[k] ** 2))),
        lambda: (d.simplex, each(le(a[k], 1))),
        lambda: (d.simplex, le(1 / d.near(K), total(a[k] ** 2))),
        lambda: (d.simplex, ~each(lt(K * a[k], 1))),
        lambda: ([*d.simplex, each(le(b[k], t))], le(total(a[k] * b[k]), t)),
        lambda: ([], le(total(a[k]) ** 2, d.near(K) * total(a[k] ** 2))),
        lambda: ([], lt(0, total(w[k]) + pick([0, w[j], 1 / total(w[k])]))),
        lambda: ([], Eq(total(total(a[k]), pick([i, k])), K * total(a[k]))),
        lambda: ([], Eq(total(a[k] * total(b[k])), total(a[k]) * total(b[k]))),
        lambda: ([d.inside(k), *d.positive], le(a[k], total(a[k]))),
        lambda: (d.positive, each(le(a[k], Sum(a[i], (i, d.near(first), d.near(k)))))),
        lambda: (
            [d.inside(j)],
            Eq(total(a[k]), Sum(a[k], (k, first, d.near(j))) + Sum(a[k], (k, j + 1, last))),
        ),
        lambda: ([d.inside(j)], Eq(total(sp.KroneckerDelta(k, j) * a[k]), a[j])),
        lambda: (d.positive, le(total(Piecewise((a[k], b[k] > t), (0, True))), total(a[k]))),
        lambda: ([each(d.inside(y[k])), *d.positive], lt(0, total(a[y[k]]))),
        lambda: ([each(le(a[k - 1], a[k]))], le(a[d.near(first - 1)], a[d.near(last)])),
        lambda: (d.positive, lt(0, d.product(pick([a[k], 1 / a[k]])))),
        lambda: (d.positive, le(1, d.product(1 + a[k]))),
        lambda: ([Eq(total(a[k] ** 2), 0)], Eq(a[d.near(pick([first, last]))], 0)),
    ]


def drawn(rng):
    while True:
        draft = Draft(rng)
        assuming, conclusion = rng.choice(lemmas(draft))()
        size = rng.choice([[K >= 1]] * 5 + [[K >= 0]] * 2 + [[K >= 2], [K >= -1], []])
        assuming = [*size, *(each for each in assuming if not draft.slips())]
        if conclusion not in (sp.true, sp.false):
            return assuming, conclusion


def verdict(statement, seconds):
    try:
        with proving_until(time.monotonic() + seconds):
            for goal in checking.goals(statement):
                if not (tree := finder.find(goal)):
                    return "open"
                if not checking.follows(goal, tree):
                    return "rejected"
    except (TimeoutError, StuckError, OutOfReachError):
        return "open"
    return "proved"


# The reference reads SymPy's trees with fractions. It raises ArithmeticError for "no value".

TIE = Fraction(1, 10**40)
RELATIONS = {
    sp.Eq: operator.eq,
    sp.Ne: operator.ne,
    sp.Le: operator.le,
    sp.Lt: operator.lt,
    sp.Ge: operator.ge,
    sp.Gt: operator.gt,
}


@cache
def rounded(name, x):
    if (name == "log" and x <= 0) or (name == "sqrt" and x < 0):
        raise ArithmeticError
    with mpmath.workdps(70):
        return Fraction(str(getattr(mpmath, name)(mpmath.mpf(x.numerator) / x.denominator)))


def power(base, exponent):
    assert exponent.denominator in (1, 2)
    return (base if exponent.denominator == 1 else rounded("sqrt", base)) ** exponent.numerator


OPERATIONS = {
    sp.Add: lambda *terms: sum(terms),
    sp.Mul: lambda *factors: math.prod(factors),
    sp.Pow: power,
    sp.KroneckerDelta: lambda m, n: Fraction(m == n),
    Abs: abs,
    Min: min,
    Max: max,
    log: lambda x: rounded("log", x),
    exp: lambda x: rounded("exp", x),
}


def value(node, point):
    kind, args = type(node), node.args
    if node.is_Rational:
        return Fraction(node.p, node.q)
    if kind is sp.Symbol:
        return Fraction(point[node.name])
    if kind is sp.Indexed:
        return point[node.base.name](int(value(args[1], point)))
    if kind is Piecewise:
        for piece, condition in (each.args for each in args):
            if (taken := truth(condition, point)) is None:
                break
            if taken:
                return value(piece, point)
        raise ArithmeticError
    if kind in (Sum, Product):
        return series(kind, args[0], args[1:], point)
    return OPERATIONS[kind](*(value(each, point) for each in args))


def series(kind, term, limits, point):
    if not limits:
        return value(term, point)
    index, first, last = limits[-1]
    start, stop = int(value(first, point)), int(value(last, point)) + 1
    positions = range(min(start, stop), max(start, stop))
    terms = [series(kind, term, limits[:-1], point | {index.name: n}) for n in positions]
    sign = 1 if start <= stop else -1
    return Fraction(sign * sum(terms)) if kind is Sum else Fraction(math.prod(terms)) ** sign


def negated(result):
    return None if result is None else not result


def both(results):
    return False if False in results else None if None in results else True


def truth(node, point):
    """Return True, False, or None for no value, by Kleene's logic."""
    kind, args = type(node), node.args
    if node is sp.true or node is sp.false:
        return bool(node)
    if kind in RELATIONS:
        try:
            gap = value(args[0], point) - value(args[1], point)
        except ArithmeticError:
            return None
        return RELATIONS[kind](gap if abs(gap) > TIE else 0, 0)
    if kind is Every:
        body, (index, first, last) = args
        positions = range(int(value(first, point)), int(value(last, point)) + 1)
        return both([truth(body, point | {index.name: n}) for n in positions])
    results = [truth(each, point) for each in args]
    return {
        sp.And: lambda: both(results),
        sp.Not: lambda: negated(results[0]),
        sp.Or: lambda: negated(both(list(map(negated, results)))),
        Implies: lambda: negated(both([results[0], negated(results[1])])),
        Equivalent: lambda: None if None in results else len(set(results)) == 1,
    }[kind]()


POSITIVE = [Fraction(1, 3), Fraction(1, 2), Fraction(1), Fraction(1), Fraction(2), Fraction(5)]
ANY = [*POSITIVE, *[Fraction(0)] * 3, *(-each for each in POSITIVE)]
POOLS = [POSITIVE] * 4 + [[*POSITIVE, Fraction(0)]] * 2 + [ANY, ANY, ANY[6:7], ANY[9:]]


def vector(rng, size):
    """It is often a distribution, or sorted, on about 1..K, and is anything outside."""
    indices = range(rng.choice([0, 0, 1, 1, 1, 2]), size + rng.choice([-1, 0, 0, 1, 1, 1, 2]))
    entries = rng.choices(rng.choice(POOLS), k=len(indices))
    if rng.random() < 0.2:
        entries = entries[:1] * len(entries) if rng.random() < 0.5 else sorted(entries)
    if rng.random() < 0.4 and (scale := sum(entries)):
        entries = [each / scale for each in entries]
    inside = dict(zip(indices, entries, strict=True))
    return cache(lambda n: inside[n] if n in inside else rng.choice(ANY))


def points(rng, count):
    for size in (n % 6 - 1 for n in range(count)):
        index = lambda *_, size=size: Fraction(rng.randint(-1, size + 1))  # noqa: E731
        yield {
            **{"K": size, "j": index(), "k": index(), "t": rng.choice(ANY)},
            **{"a": vector(rng, size), "b": vector(rng, size), "y": cache(index)},
            "w": cache(lambda n: rng.choice(POSITIVE)),
        }


def examined(assuming, conclusion, rng, count=POINTS):
    """Return "false", "no value", "holds", or "unmet" if no point met the assumptions."""
    found = "unmet"
    for point in points(rng, count):
        if (assumed := both([truth(each, point) for each in assuming])) is not False:
            if not (result := assumed and truth(conclusion, point)):
                return "no value" if result is None else "false"
            found = "holds"
    return found


def outcomes(seed, count, seconds=SECONDS):
    """Yield each statement, with what the prover and the reference say of it."""
    for number in range(count):
        rng = Random(f"{seed} {number}")
        assuming, conclusion = drawn(rng)
        statement = Statement(assuming, conclusion)
        yield statement, verdict(statement, seconds), examined(assuming, conclusion, rng)


def test_no_accepted_proof_is_wrong():
    results = list(outcomes(0, COUNT))
    counts = Counter(each[1:] for each in results)
    wrong = [
        f"{said}, and the reference says {found}: {statement}"
        for statement, said, found in results
        if said == "rejected" or (said == "proved" and found in ("false", "no value"))
    ]
    assert not wrong, "\n".join(wrong)
    assert counts["proved", "holds"] >= LEAST_PROVED, counts
    assert counts["open", "false"] >= COUNT // 10, counts
    assert counts["open", "no value"] >= COUNT // 20, counts


positive = Every(a[k] > 0, (k, 1, K))


@pytest.mark.parametrize(
    ("assuming", "conclusion", "expected"),
    [
        ([K >= 1, positive], Sum(a[k], (k, 1, K)) > 0, "holds"),
        ([K >= 0, positive], Sum(a[k], (k, 1, K)) > 0, "false"),
        ([positive], Sum(a[k], (k, 1, K)) >= 0, "false"),
        ([K >= 1, positive], a[K + 1] > 0, "false"),
        ([K <= 0], positive, "holds"),
        ([Eq(K, -1)], Eq(Sum(a[k], (k, 1, K)), -a[0]), "holds"),
        ([Eq(K, -1)], Eq(Product(w[k], (k, 1, K)), 1 / w[0]), "holds"),
        ([K >= 1, positive], Sum(Abs(log(a[k])), (k, 0, K)) >= 0, "no value"),
        ([Sum(1 / a[k], (k, 1, K)) > 0], K >= -1, "no value"),
        ([], Every(Eq(a[k], 0) | (1 / a[k] ** 2 > 0), (k, 1, K)), "holds"),
        ([K >= 1, positive, a[1] < 0], t > 0, "unmet"),
    ],
    ids=str,
)
def test_the_reference_finds_each_kind_of_fault(assuming, conclusion, expected):
    assert examined(assuming, conclusion, Random(0)) == expected
