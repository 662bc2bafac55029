"""The value of a SymPy expression at a point: a rational if it can be, and otherwise a ball."""

import math
from collections.abc import Callable
from functools import partial

import sympy
from flint import arb, fmpq, fmpz

from .._information import Defined
from .arithmetic import Compiled
from .functions import FUNCTIONS
from .logic import Logic
from .numbers import Number, UndecidedError, UndefinedError, UnsupportedError, to_fmpq

_EXACT_BITS = 1 << 20  # a longer power is enclosed, not computed
_MAX_FACTORIAL = 100_000
_MAX_HARMONIC = 10_000


class Evaluator(Logic):
    """Values and truth at one point. What has no real value there raises `UndefinedError`."""

    @classmethod
    def special_rule(cls, expression: sympy.Expr) -> Compiled | None:
        kind, args = expression.func, expression.args
        if expression.is_Rational:
            constant = to_fmpq(expression)
            return lambda at: constant
        if expression.is_Symbol:
            return lambda at: v if type(v := at.point[expression]) is fmpq else at.value(v)
        if kind is sympy.Indexed:
            return lambda at: at.value(at.entry(expression))
        if isinstance(expression, Defined):
            return cls.compile(expression.definition)
        if kind is sympy.Piecewise:
            return lambda at: at.value(at.branch(expression))
        if kind in (sympy.Sum, sympy.Product) and not any(each.has(sympy.oo) for each in args[1:]):
            return _compile_series(expression)
        if expression in (sympy.nan, sympy.zoo, sympy.I, sympy.oo, -sympy.oo):
            return lambda at: _undefined(f"{expression} is not a real number")
        if kind is sympy.Min or kind is sympy.Max:
            return cls.fold(partial(_extreme, kind is sympy.Min), args)
        if kind is sympy.Abs:
            inner = cls.compile(args[0])
            return lambda at: abs(inner(at))
        return (lambda at: _RULES[kind](at, *args)) if kind in _RULES else None

    def power(self, expression: sympy.Pow, base: Number, exponent: Number) -> Number:
        if not (_is_finite(base) and _is_finite(exponent)):
            return arb.nan()  # perhaps a pole, which Arb would raise to the power 0
        if isinstance(exponent, fmpq) and exponent.q == 1:
            whole = int(exponent.p)
            if whole < 0 and not base != 0 and self.compare(expression.base) == 0:
                raise UndefinedError(f"the denominator {expression.base} is 0")
            if isinstance(base, fmpq) and base.height_bits() * abs(whole) <= _EXACT_BITS:
                return base**whole
            return arb(base) ** whole
        sign = 1 if base > 0 else self.compare(expression.base)
        if sign == 0 and (order := self.compare(expression.exp)) >= 0:
            return fmpq(int(order == 0))
        if sign < 0 and self.holds(
            sympy.Contains(expression.exp, sympy.S.Integers, evaluate=False)
        ):
            return self.power(expression, base, fmpq(self.floor(expression.exp)))
        if sign <= 0:
            raise UndefinedError(f"{expression} is not a real number")
        if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q <= 1000:
            degree = int(exponent.q)
            root = fmpq(base.p.root(degree), base.q.root(degree))
            if root**degree == base:
                return self.power(expression, root, fmpq(exponent.p))
        return arb(base) ** arb(exponent)

    def apply(self, expression: sympy.Expr, argument: Number) -> Number:
        kind, (inner,), function = expression.func, expression.args, FUNCTIONS[expression.func]
        if not all(gap > 0 for gap in function.gaps(argument)):
            for end, side in zip(function.ends, (1, -1), strict=True):
                inside = 1 if end is None else side * self.compare(inner, sympy.Integer(end))
                if inside < 0 or (inside == 0 and not function.is_closed):
                    raise UndefinedError(f"{kind.__name__}({inner}) is not a real number")
        if kind is sympy.log and argument == 1:
            return fmpq(0)
        value: arb = getattr(arb(argument), kind.__name__)()
        if function.denominator and not value.is_finite():
            denominator = function.denominator(inner, evaluate=False)
            if self.compare(denominator) == 0:
                raise UndefinedError(f"{kind.__name__}({inner}) has a pole")
        return value


def _is_finite(number: Number) -> bool:
    return type(number) is fmpq or bool(number.is_finite())


def _compile_series(series: sympy.Sum | sympy.Product) -> Compiled:
    term, limits = Evaluator.compile(series.args[0]), series.args[1:]
    inverse = sympy.Pow(series.args[0], -1, evaluate=False)

    def add(at: Evaluator) -> Number:
        return sum(
            at.over_indices(limits, lambda sign: term(at) if sign > 0 else -term(at)), fmpq(0)
        )

    def multiply(at: Evaluator) -> Number:
        def factor(sign: int) -> Number:
            return term(at) if sign > 0 else at.power(inverse, term(at), fmpq(-1))

        return math.prod(at.over_indices(limits, factor), start=fmpq(1))

    return add if isinstance(series, sympy.Sum) else multiply


def _undefined(reason: str) -> Number:
    raise UndefinedError(reason)


def _harmonic(at: Evaluator, argument: sympy.Expr, order: sympy.Expr = sympy.S.One) -> Number:
    if order != 1:
        raise UnsupportedError(f"harmonic({argument}, {order}) cannot be evaluated exactly")
    n = at.integer(argument)
    if n < 0:
        raise UndefinedError(f"harmonic({argument}) has a pole")
    return fmpq.harmonic(n) if n <= _MAX_HARMONIC else arb(n + 1).digamma() + arb.const_euler()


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


def _extreme(is_min: bool, a: Number, b: Number) -> Number:
    if a <= b:
        return a if is_min else b
    if a >= b:
        return b if is_min else a
    return arb(a).min(arb(b)) if is_min else arb(a).max(arb(b))


# The functions that are not smooth, or that are exact at integers.
_RULES: dict[type, Callable[..., Number]] = {
    sympy.harmonic: _harmonic,
    sympy.factorial: _factorial,
    sympy.gamma: lambda at, x: _factorial(at, sympy.Add(x, -1, evaluate=False)),
    sympy.binomial: _binomial,
    sympy.Mod: _mod,
    sympy.floor: lambda at, x: fmpq(at.floor(x)),
    sympy.ceiling: lambda at, x: fmpq(-at.floor(sympy.Mul(-1, x, evaluate=False))),
    sympy.sign: lambda at, x: fmpq(at.compare(x)),
    sympy.KroneckerDelta: lambda at, a, b: fmpq(int(at.compare(a, b) == 0)),
    sympy.Heaviside: lambda at, x, h: fmpq(int(s > 0)) if (s := at.compare(x)) else at.value(h),
}
