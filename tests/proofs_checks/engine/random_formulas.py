"""Random formulas, each built twice: in SymPy, and as a plain function on Fractions.

The functions are the reference. They return None where a value is undefined.
"""

import math
import operator
from fractions import Fraction

import sympy

x, y = sympy.symbols("x y", real=True)
n = sympy.Symbol("n", integer=True)


class Irrational(Exception):
    """The reference cannot follow a square root out of the rationals."""


def root(value):
    if value < 0:
        return None
    candidate = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
    if candidate**2 != value:
        raise Irrational
    return candidate


def strictly(function, *parts):
    def evaluate(point):
        values = [part(point) for part in parts]
        return None if any(value is None for value in values) else function(*values)

    return evaluate


def raw(kind, *fixed):
    return lambda *args: kind(*args, *fixed, evaluate=False)


OPERATIONS = [
    (2, raw(sympy.Add), operator.add),
    (2, lambda a, b: raw(sympy.Add)(a, raw(sympy.Mul)(-1, b)), operator.sub),
    (2, raw(sympy.Mul), operator.mul),
    (2, lambda a, b: raw(sympy.Mul)(a, raw(sympy.Pow)(b, -1)), lambda a, b: a / b if b else None),
    (2, raw(sympy.Min), min),
    (2, raw(sympy.Max), max),
    (1, raw(sympy.Abs), abs),
    (1, raw(sympy.Pow, 2), lambda a: a * a),
    (1, raw(sympy.Pow, -3), lambda a: a**-3 if a else None),
    (1, raw(sympy.Pow, sympy.S.Half), root),
    (1, raw(sympy.Pow, sympy.Rational(-3, 2)), lambda a: root(a) ** -3 if a > 0 else None),
    (1, raw(sympy.floor), lambda a: Fraction(math.floor(a))),
    (1, raw(sympy.ceiling), lambda a: Fraction(math.ceil(a))),
    (1, raw(sympy.sign), lambda a: Fraction((a > 0) - (a < 0))),
    (1, raw(sympy.Mod, -3), lambda a: a % -3),
]
RELATIONS = [
    (sympy.Le, operator.le),
    (sympy.Lt, operator.lt),
    (sympy.Ge, operator.ge),
    (sympy.Gt, operator.gt),
    (sympy.Eq, operator.eq),
    (sympy.Ne, operator.ne),
]


def number(random, depth):
    if depth == 0 or random.random() < 0.15:
        if random.random() < 0.7:
            symbol = random.choice((x, y, n))
            return symbol, lambda point: point[symbol.name]
        value = Fraction(random.randint(-4, 4), random.choice((1, 1, 2, 4)))
        return sympy.Rational(value), lambda point: value
    if random.random() < 0.1:
        (test, decide), (a, first), (b, second) = (
            relation(random, 0),
            number(random, depth - 1),
            number(random, depth - 1),
        )
        return (
            sympy.Piecewise((a, test), (b, True), evaluate=False),
            lambda point: first(point) if decide(point) else second(point),
        )
    arity, build, function = random.choice(OPERATIONS)
    expressions, parts = zip(*(number(random, depth - 1) for _ in range(arity)), strict=True)
    return build(*expressions), strictly(function, *parts)


def relation(random, depth):
    kind, function = random.choice(RELATIONS)
    (a, left), (b, right) = number(random, depth), number(random, max(0, depth - 1))
    return kind(a, b, evaluate=False), strictly(function, left, right)


def conjunction(values):
    return False if False in values else None if None in values else True


def negation(value):
    return None if value is None else not value


def formula(random, depth):
    a, first = relation(random, depth)
    b, second = relation(random, depth)
    return random.choice(
        [
            (a, first),
            (a, first),
            (sympy.And(a, b), lambda p: conjunction([first(p), second(p)])),
            (
                sympy.Or(a, b, evaluate=False),
                lambda p: negation(conjunction([negation(first(p)), negation(second(p))])),
            ),
            (
                sympy.Implies(a, b, evaluate=False),
                lambda p: negation(conjunction([first(p), negation(second(p))])),
            ),
        ]
    )
