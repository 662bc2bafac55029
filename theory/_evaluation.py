"""Decide a SymPy formula at a point, with no rounding.

A value stays a rational while it can, and is otherwise a ball that surely contains it. Where a
ball cannot tell a number from 0, precision rises, and in the end SymPy has to show it to be 0.

Connectives follow Kleene: ``False & undefined`` is False and ``True | undefined`` is True, in any
order, because SymPy reorders their arguments. `Piecewise` evaluates only the branch that it takes.
"""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from numbers import Integral
from typing import Any

import numpy as np
import sympy
from flint import arb, ctx, fmpq, fmpz, fmpz_poly
from sympy.logic.boolalg import Boolean

Number = fmpq | arb
Exact = fmpq | sympy.Expr
Point = Mapping[sympy.Symbol, Exact]

_PRECISIONS = (96, 1024)
_EXACT_BITS = 1 << 20  # a longer power is enclosed, not computed
_MAX_TERMS = 2_000_000
_MAX_FACTORIAL = 100_000

_RELATIONS = {
    sympy.Eq: operator.eq,
    sympy.Ne: operator.ne,
    sympy.Le: operator.le,
    sympy.Lt: operator.lt,
    sympy.Ge: operator.ge,
    sympy.Gt: operator.gt,
}
_ENTIRE = (sympy.exp, sympy.sin, sympy.cos, sympy.atan, sympy.erf, sympy.erfc)
_ENTIRE += (sympy.sinh, sympy.cosh, sympy.tanh, sympy.asinh)  # type: ignore[assignment]
_CONSTANTS = {sympy.pi: arb.pi, sympy.E: arb.const_e, sympy.EulerGamma: arb.const_euler}


class UndefinedError(ArithmeticError):
    """The expression has no real value at this point."""


class UndecidedError(ArithmeticError):
    """The value exists, but could not be settled."""


class UnsupportedError(ArithmeticError):
    """The expression cannot be evaluated exactly at any point."""


def as_exact(value: Any) -> Exact:
    """Return a rational, or a closed SymPy expression. A float keeps its binary value."""
    if isinstance(value, fmpq):
        return value
    if isinstance(value, sympy.Rational):
        return fmpq(int(value.p), int(value.q))
    if isinstance(value, Integral | np.bool_):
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


def holds(formula: Boolean, point: Point) -> bool:
    """Decide a formula, or raise one of this module's errors."""
    return Evaluator(point).holds(formula)


class Evaluator:
    """Values and truth at one point.

    `terms` counts the summands evaluated, and `ties` the comparisons that balls could not settle.
    With ``symbolic=False`` those are left undecided, which is quicker.
    """

    def __init__(self, point: Point, *, max_terms: int = _MAX_TERMS, symbolic: bool = True) -> None:
        self.point = dict(point)
        self.terms = 0
        self.ties = 0
        self.max_terms = max_terms
        self.symbolic = symbolic

    def holds(self, formula: Boolean) -> bool:
        kind, args = formula.func, formula.args
        if kind in _RELATIONS:
            return bool(_RELATIONS[kind](self.compare(*args), 0))
        if formula is sympy.true or formula is sympy.false:
            return bool(formula)
        if kind is sympy.And or kind is sympy.Or:
            return self._absorb([(each, True) for each in args], kind is sympy.Or)
        if kind is sympy.Implies:
            return self._absorb([(args[0], False), (args[1], True)], True)
        if kind is sympy.Not:
            return not self.holds(args[0])
        if kind is sympy.Equivalent:
            return len({self.holds(each) for each in args}) == 1
        if kind is sympy.Xor:
            return sum(map(self.holds, args)) % 2 == 1
        if kind is sympy.ITE:
            return self.holds(args[1] if self.holds(args[0]) else args[2])
        if kind is sympy.Contains and args[1] is sympy.S.Integers:
            return self.compare(args[0], sympy.Integer(self.floor(args[0]))) == 0
        raise UnsupportedError(f"{kind.__name__} cannot be evaluated exactly, in {formula}")

    def _absorb(self, literals: list[tuple[Boolean, bool]], absorbing: bool) -> bool:
        failure: ArithmeticError | None = None
        for formula, polarity in literals:
            try:
                if (self.holds(formula) == polarity) == absorbing:
                    return absorbing
            except (UndefinedError, UndecidedError) as error:
                failure = failure or error
        if failure:
            raise failure
        return not absorbing

    def compare(self, left: sympy.Expr, right: sympy.Expr = sympy.S.Zero) -> int:
        """Return the sign of left - right."""
        if left is sympy.oo or right is -sympy.oo or left is -sympy.oo or right is sympy.oo:
            return self._compare_infinite(left, right)
        for precision in _PRECISIONS:
            with ctx.workprec(max(precision, ctx.prec)):
                difference = self.value(left) - self.value(right)
            if difference > 0:
                return 1
            if difference < 0:
                return -1
            if difference == 0:  # true of a ball only when its radius is 0
                return 0
        self.ties += 1
        if self.symbolic and _is_zero(self.closed_form(left) - self.closed_form(right)):
            return 0
        raise UndecidedError(f"{left} and {right} can be neither told apart nor shown equal")

    def _compare_infinite(self, left: sympy.Expr, right: sympy.Expr) -> int:
        ranks = {sympy.oo: 1, -sympy.oo: -1}
        for side in {left, right} - ranks.keys():
            self.value(side)  # it has to be defined
        return ranks.get(left, 0) - ranks.get(right, 0)

    def floor(self, expression: sympy.Expr) -> int:
        with ctx.workprec(_PRECISIONS[-1]):
            value = self.value(expression)
            if isinstance(value, fmpq):
                return int(value.floor())
            if not (value.rad() < fmpq(1, 4) and abs(value) < fmpz(2) ** 900):
                raise UndecidedError(f"{expression} is too large to round")
            nearest = int((value.mid() + fmpq(1, 2)).mid().floor().unique_fmpz())
        return nearest - (self.compare(expression, sympy.Integer(nearest)) < 0)

    def value(self, expression: sympy.Expr) -> Number:
        """Return the value: a rational, or a ball at the working precision."""
        return _compile(expression)(self)

    def branch(self, expression: sympy.Piecewise) -> sympy.Expr:
        for piece, condition in expression.args:
            if self.holds(condition):
                return piece
        raise UndefinedError(f"no case of {expression} applies")

    def integer(self, expression: sympy.Expr) -> int:
        value = self.value(expression)
        if isinstance(value, fmpq) and value.q == 1:
            return int(value.p)
        if not self.holds(sympy.Contains(expression, sympy.S.Integers, evaluate=False)):
            raise UndefinedError(f"{expression} is not an integer")
        return self.floor(expression)

    def indices(self, limits: tuple[sympy.Tuple, ...]) -> Iterator[int]:
        """Bind each index of a Sum or Product in turn, and yield the orientation of the range.

        A range that runs backwards counts negatively, which is SymPy's convention.
        """
        if not limits:
            yield 1
            return
        index, *ends = limits[-1]
        start, stop, orientation = self.integer(ends[0]), self.integer(ends[1]) + 1, 1
        if stop < start:
            start, stop, orientation = stop, start, -1
        if self.terms + stop - start > self.max_terms:
            raise UndecidedError(f"the sums have more than {self.max_terms} terms")
        self.terms += stop - start
        outer = self.point
        try:
            for position in range(start, stop):
                self.point = outer | {index: fmpq(position)}
                for inner in self.indices(limits[:-1]):
                    yield orientation * inner
        finally:
            self.point = outer

    def closed_form(self, expression: sympy.Expr) -> sympy.Expr:
        """Return the value as a SymPy number, with every case distinction resolved."""
        value, kind, args = self.value(expression), expression.func, expression.args
        if isinstance(value, fmpq):
            return as_sympy(value)
        if expression.is_Symbol:
            return Evaluator({}).closed_form(self.point[expression])
        if kind is sympy.Piecewise:
            return self.closed_form(self.branch(expression))
        if kind is sympy.Abs:
            return self.compare(args[0]) * self.closed_form(args[0])
        if kind is sympy.Min or kind is sympy.Max:
            side = 1 if kind is sympy.Max else -1
            return self.closed_form(
                reduce(lambda a, b: a if self.compare(a, b) * side >= 0 else b, args)
            )
        if kind is sympy.Sum:
            return sympy.Add(*(s * self.closed_form(args[0]) for s in self.indices(args[1:])))
        if kind is sympy.Product:
            return sympy.Mul(*(self.closed_form(args[0]) ** s for s in self.indices(args[1:])))
        if not args or isinstance(expression, sympy.CRootOf):
            return expression
        if expression.is_Pow and not abs(self.value(args[1])) < 10_000:
            raise UndecidedError(f"{expression} is too large to expand")
        return kind(*map(self.closed_form, args))


def _is_zero(number: sympy.Expr) -> bool:
    if number == 0 or sympy.expand(number) == 0:
        return True
    if number.is_algebraic:
        x = sympy.Dummy()
        return bool(sympy.minimal_polynomial(number, x) == x)
    return bool(sympy.simplify(number) == 0)


Compiled = Callable[[Evaluator], Number]


@lru_cache(maxsize=20_000)
def _compile(expression: sympy.Expr) -> Compiled:
    kind, args = expression.func, expression.args
    if expression.is_Rational:
        constant = as_exact(expression)
        return lambda at: constant
    if expression.is_Symbol:
        return lambda at: v if type(v := at.point[expression]) is fmpq else at.value(v)
    if expression in _CONSTANTS:
        return lambda at: _CONSTANTS[expression]()
    if isinstance(expression, sympy.CRootOf) and expression.is_real:
        return lambda at: _root(expression, ctx.prec)
    if kind is sympy.Piecewise:
        return lambda at: at.value(at.branch(expression))
    if kind in (sympy.Sum, sympy.Product) and not any(each.has(sympy.oo) for each in args[1:]):
        return _compile_series(expression)
    if expression in (sympy.nan, sympy.zoo, sympy.I, sympy.oo, -sympy.oo):
        return lambda at: _undefined(f"{expression} is not a real number")
    if kind in _SPECIAL:
        return lambda at: _SPECIAL[kind](at, *args)
    if kind is sympy.Pow:
        base, exponent = map(_compile, args)
        return lambda at: _power(at, expression, base(at), exponent(at))
    if kind in _FOLDS:
        fold, parts = _FOLDS[kind], [_compile(each) for each in args]
        return lambda at: reduce(fold, [part(at) for part in parts])
    if kind is sympy.Abs:
        inner = _compile(args[0])
        return lambda at: abs(inner(at))
    if kind in _ENTIRE:
        inner = _compile(args[0])
        return lambda at: getattr(arb(inner(at)), kind.__name__)()
    raise UnsupportedError(f"{kind.__name__} cannot be evaluated exactly, in {expression}")


def _compile_series(series: sympy.Sum | sympy.Product) -> Compiled:
    term, limits = _compile(series.args[0]), series.args[1:]

    def evaluate(at: Evaluator) -> Number:
        outer = at.point
        try:
            if isinstance(series, sympy.Sum):
                return sum((sign * term(at) for sign in at.indices(limits)), fmpq(0))
            factors = [
                _power(at, sympy.Pow(series.args[0], sign, evaluate=False), term(at), fmpq(sign))
                if sign < 0
                else term(at)
                for sign in at.indices(limits)
            ]
            return math.prod(factors, start=fmpq(1))
        finally:
            at.point = outer

    return evaluate


def _undefined(reason: str) -> Number:
    raise UndefinedError(reason)


@lru_cache(maxsize=256)
def _root(root: sympy.CRootOf, precision: int) -> arb:
    # FLINT lists the real roots first and in rising order, as SymPy numbers them.
    polynomial = fmpz_poly([int(each) for each in reversed(root.poly.all_coeffs())])
    return polynomial.complex_roots()[root.index][0].real


def _power(at: Evaluator, power: sympy.Pow, base: Number, exponent: Number) -> Number:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        whole = int(exponent.p)
        if whole < 0 and not base != 0 and at.compare(power.base) == 0:
            raise UndefinedError(f"the denominator {power.base} is 0")
        if isinstance(base, fmpq) and base.height_bits() * abs(whole) <= _EXACT_BITS:
            return base**whole
        return arb(base) ** whole
    sign = 1 if base > 0 else at.compare(power.base)
    if sign == 0 and (order := at.compare(power.exp)) >= 0:
        return fmpq(int(order == 0))
    if sign <= 0:
        raise UndefinedError(f"{power} is not a real number")
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q <= 1000:
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return _power(at, power, root, fmpq(exponent.p))
    return arb(base) ** arb(exponent)


def _log(at: Evaluator, argument: sympy.Expr) -> Number:
    value = at.value(argument)
    if not value > 0 and at.compare(argument) <= 0:
        raise UndefinedError(f"log({argument}) is not a real number")
    return fmpq(0) if value == 1 else arb(value).log()


def _factorial(at: Evaluator, argument: sympy.Expr) -> Number:
    value = at.value(argument)
    if isinstance(value, fmpq) and value.q == 1:
        if value < 0:
            raise UndefinedError(f"factorial({argument}) has a pole")
        if value <= _MAX_FACTORIAL:
            return fmpq(fmpz.fac_ui(int(value.p)))
    return arb(value + 1).gamma()


def _binomial(at: Evaluator, top: sympy.Expr, bottom: sympy.Expr) -> Number:
    n, k = at.value(top), at.integer(bottom)
    if k < 0:
        return fmpq(0)
    if isinstance(n, fmpq) and n.q == 1 and n >= 0:
        whole = int(n.p)
        if min(k, whole - k) * whole.bit_length() <= _EXACT_BITS // 8:
            return fmpq(math.comb(whole, k))
        return arb(n + 1).gamma() / arb(k + 1).gamma() / arb(n - k + 1).gamma()
    if k > 1000:
        raise UndecidedError(f"binomial({top}, {bottom}) is too large to expand")
    return math.prod(((n - i) / (i + 1) for i in range(k)), start=fmpq(1))


def _mod(at: Evaluator, dividend: sympy.Expr, divisor: sympy.Expr) -> Number:
    quotient = sympy.Mul(dividend, sympy.Pow(divisor, -1, evaluate=False), evaluate=False)
    return at.value(dividend) - at.value(divisor) * at.floor(quotient)


def _extreme(pick: Callable[[Any, Any], Any]) -> Callable[[Number, Number], Number]:
    def fold(a: Number, b: Number) -> Number:
        if a <= b or a >= b:
            return pick(a, b) if a != b else a
        return getattr(arb(a), pick.__name__)(arb(b))

    return fold


_FOLDS: dict[type, Callable[[Any, Any], Any]] = {
    sympy.Add: operator.add,
    sympy.Mul: operator.mul,
    sympy.Min: _extreme(min),
    sympy.Max: _extreme(max),
}
_SPECIAL: dict[type, Callable[..., Number]] = {
    sympy.log: _log,
    sympy.factorial: _factorial,
    sympy.gamma: lambda at, x: _factorial(at, sympy.Add(x, -1, evaluate=False)),
    sympy.binomial: _binomial,
    sympy.Mod: _mod,
    sympy.floor: lambda at, x: fmpq(at.floor(x)),
    sympy.ceiling: lambda at, x: fmpq(-at.floor(sympy.Mul(-1, x, evaluate=False))),
    sympy.sign: lambda at, x: fmpq(at.compare(x)),
    sympy.tan: lambda at, x: arb(at.value(x)).tan(),
    sympy.KroneckerDelta: lambda at, a, b: fmpq(int(at.compare(a, b) == 0)),
    sympy.Heaviside: lambda at, x, h: fmpq(int(s > 0)) if (s := at.compare(x)) else at.value(h),
}
