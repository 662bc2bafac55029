"""The numbers that evaluation works with, and the ways in which it can fail."""

import math
from collections.abc import Mapping
from fractions import Fraction
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import sympy
from flint import arb, fmpq, fmpq_poly

Number: TypeAlias = fmpq | arb
Exact: TypeAlias = fmpq | sympy.Expr
Point: TypeAlias = Mapping[sympy.Symbol, Exact]


class UndefinedError(ArithmeticError):
    """The expression has no real value at this point."""


class UndecidedError(ArithmeticError):
    """The value exists, but could not be settled."""


class UnsupportedError(ArithmeticError):
    """The expression cannot be evaluated exactly at any point."""


class MissingEntryError(ValueError):
    """The point lacks an entry of a vector, whose symbol is the argument."""

    def __str__(self) -> str:
        return f"No value for {self.args[0]}. Give each entry that the statement reads."


def as_exact(value: Any) -> Exact:
    """Return a rational, or a closed SymPy expression. A float keeps its binary value."""
    if isinstance(value, fmpq):
        return value
    if isinstance(value, sympy.Rational):
        return to_fmpq(value)
    if isinstance(value, float) and math.isfinite(value):  # before the slow abstract classes
        return fmpq(*value.as_integer_ratio())
    if isinstance(value, int | Integral | np.bool_):
        return fmpq(int(value))
    if isinstance(value, Fraction):
        return fmpq(int(value.numerator), int(value.denominator))
    if isinstance(value, sympy.Float):
        return as_exact(sympy.Rational(value))
    if hasattr(value, "as_integer_ratio") and math.isfinite(value):
        return fmpq(*map(int, value.as_integer_ratio()))
    if isinstance(value, sympy.Expr) and not value.free_symbols:
        return value
    raise ValueError(f"{value!r} is not a finite real number.")


def as_sympy(value: Exact) -> sympy.Expr:
    return sympy.Rational(int(value.p), int(value.q)) if isinstance(value, fmpq) else value


def to_fmpq(number: sympy.Rational) -> fmpq:
    return fmpq(int(number.p), int(number.q))


def real_roots(polynomial: fmpq_poly) -> list[arb]:
    """Return the real roots in increasing order, which is how CRootOf numbers them."""
    roots = [root.real for root, _ in polynomial.complex_roots() if root.imag.is_zero()]
    return sorted(roots, key=arb.mid)
