"""Vectors, losses and rounding allowances, as every topic writes them."""

from collections.abc import Sequence

from sympy import Add, And, Basic, Eq, Expr, Ge, IndexedBase, Le, Rational, Sum, Symbol, symbols

from .._every import Every

# A quotient of counts is rounded a few times at most, each by a relative 2^-53.
ROUNDING = Rational(1, 2**50)


def vector(letter: str, size: int) -> tuple[Symbol, ...]:
    """The real symbols ``letter_0`` to ``letter_{size - 1}``."""
    return symbols(f"{letter}_0:{size}", real=True)


def probabilities(p: Sequence[Expr]) -> tuple[Basic, ...]:
    """The assumptions that make ``p`` a probability vector."""
    return (*(p_k >= 0 for p_k in p), Eq(Add(*p), 1))


def dot(u: Sequence[Expr], v: Sequence[Expr]) -> Expr:
    return Add(*(u_k * v_k for u_k, v_k in zip(u, v, strict=True)))


def is_greatest(values: Sequence[Expr], j: int) -> Basic:
    rivals = (*values[:j], *values[j + 1 :])
    return And(*(Ge(values[j], rival, evaluate=False) for rival in rivals))


def is_least(values: Sequence[Expr], j: int) -> Basic:
    rivals = (*values[:j], *values[j + 1 :])
    return And(*(Le(values[j], rival, evaluate=False) for rival in rivals))


def zero_one_risks(p: Sequence[Expr]) -> tuple[Expr, ...]:
    """The conditional risk of each decision: the probability of all the other classes."""
    return tuple(Add(*p[:k], *p[k + 1 :]) for k in range(len(p)))


# For any number of classes K, and any finite distribution on the points x = 1..n.
CLASS, POINT = symbols("k x", integer=True)
CLASSES, POINTS = (
    (k, 1, Symbol(n, integer=True, positive=True)) for k, n in [(CLASS, "K"), (POINT, "n")]
)


def vectors(letters: str) -> list[IndexedBase]:
    return [IndexedBase(each, real=True) for each in letters.split()]


def is_distribution(entry: Expr, span: tuple[Expr, ...] = CLASSES) -> tuple[Basic, ...]:
    """The assumptions that make these entries probabilities."""
    return Every(entry >= 0, span), Eq(Sum(entry, span), 1)


def is_class(j: Expr) -> tuple[Basic, ...]:
    return j >= 1, j <= CLASSES[2]
