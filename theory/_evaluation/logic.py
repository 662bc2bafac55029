"""Decide comparisons and connectives at one point, with no rounding.

Two rationals are compared exactly. Otherwise the difference is enclosed in a ball, at rising
precision, until the ball leaves out 0. Balls can never show that two irrational numbers are equal,
so in the end SymPy has a few seconds to do that by algebra. If it cannot, the result is
`UndecidedError`, and never a guess.

Connectives follow Kleene's three-valued logic: ``False & undefined`` is False and
``True | undefined`` is True, in any order, because SymPy reorders their arguments. `Piecewise`
evaluates only the branch that it takes, and `Every` is the conjunction of its cases.
"""

import operator
from collections.abc import Callable, Iterable
from functools import cmp_to_key, partial
from typing import TypeVar

import sympy
from flint import ctx, fmpq, fmpz
from sympy.logic.boolalg import Boolean

from .._every import Every
from .._information import Defined
from .._isolation import run_within
from .._precision import working_precision
from .._vectors import entry, indices_in, unfolded
from .arithmetic import Arithmetic
from .numbers import (
    MissingEntryError,
    Point,
    UndecidedError,
    UndefinedError,
    UnsupportedError,
    as_sympy,
)

T = TypeVar("T")

_PRECISIONS = (96, 1024)
_LAST_PRECISION = 8192
_TIE_SECONDS = 3.0
_MAX_TERMS = 2_000_000
_INFINITIES = {type(sympy.oo): 1, type(-sympy.oo): -1}
_FAST_GROWING = (sympy.exp, sympy.factorial, sympy.gamma, sympy.binomial, sympy.harmonic)
RELATIONS = {
    sympy.Eq: operator.eq,
    sympy.Ne: operator.ne,
    sympy.Le: operator.le,
    sympy.Lt: operator.lt,
    sympy.Ge: operator.ge,
    sympy.Gt: operator.gt,
}


class Logic(Arithmetic):
    """Truth, order and case distinctions at one point. `Evaluator` supplies the values.

    `terms` counts the summands evaluated, and `ties` the comparisons that balls could not settle.
    With ``symbolic=False`` those are left undecided, which is quicker. It becomes False once SymPy
    has run out of time on one.
    """

    def __init__(self, point: Point, *, max_terms: int = _MAX_TERMS, symbolic: bool = True) -> None:
        self.point = dict(point)
        self.terms = 0
        self.ties = 0
        self.max_terms = max_terms
        self.symbolic = symbolic

    def holds(self, formula: Boolean) -> bool:
        kind, args = formula.func, formula.args
        if kind in RELATIONS:
            return bool(RELATIONS[kind](self.compare(*args), 0))
        if formula is sympy.true or formula is sympy.false:
            return bool(formula)
        if kind is sympy.And or kind is sympy.Or:
            return _absorb((partial(self.holds, each) for each in args), kind is sympy.Or)
        if kind is sympy.Implies:
            return _absorb([lambda: not self.holds(args[0]), partial(self.holds, args[1])], True)
        if kind is Every:
            return self._as_declared(formula) if formula._is_endless else self._for_each(formula)
        if kind is sympy.Not:
            return not self.holds(args[0])
        if kind is sympy.Equivalent:
            return len({self.holds(each) for each in args}) == 1
        if kind is sympy.Xor:
            return sum(map(self.holds, args)) % 2 == 1
        if kind is sympy.ITE:
            return self.holds(args[1] if self.holds(args[0]) else args[2])
        if kind is sympy.Contains and args[1] is sympy.S.Integers:
            if type(value := self.point.get(args[0])) is fmpq:
                return bool(value.q == 1)
            return self.compare(args[0], sympy.Integer(self.floor(args[0]))) == 0
        raise UnsupportedError(f"{kind.__name__} cannot be evaluated exactly, in {formula}")

    def _for_each(self, every: Every) -> bool:
        body, index, *ends = unfolded(every)
        outer, positions = self.point, range(self.integer(ends[0]), self.integer(ends[1]) + 1)
        self._count(positions.stop - positions.start)

        def holds_at(position: int) -> bool:
            self.point[index] = fmpq(position)
            return self.holds(body)

        self.point = dict(outer)
        try:
            return _absorb((partial(holds_at, each) for each in positions), False)
        finally:
            self.point = outer

    def _as_declared(self, declaration: Every) -> bool:
        """A vector's declaration is about those of its entries that the point has."""
        (vector,) = declaration.atoms(sympy.IndexedBase)
        given = filter(None, (indices_in(symbol.name, vector) for symbol in self.point))
        names, outer = declaration.bound_symbols, self.point
        self.point = dict(outer)
        try:
            for indices in given:
                self.point.update(zip(names, map(fmpq, indices), strict=True))
                if not self.holds(declaration.function):
                    return False
        finally:
            self.point = outer
        return True

    def entry(self, indexed: sympy.Indexed) -> sympy.Symbol:
        """Return the symbol under which the point has this entry."""
        symbol = entry(indexed.base, tuple(map(self.integer, indexed.indices)))
        if symbol not in self.point:
            raise MissingEntryError(symbol)
        return symbol

    def _count(self, terms: int) -> None:
        if self.terms + terms > self.max_terms:
            raise UndecidedError(f"the sums have more than {self.max_terms} terms")
        self.terms += max(terms, 0)

    def compare(self, left: sympy.Expr, right: sympy.Expr = sympy.S.Zero) -> int:
        """Return the sign of left - right."""
        a = self.value(left) if left.is_Rational else self.point.get(left)
        b = self.value(right) if right.is_Rational else self.point.get(right)
        if type(a) is fmpq and type(b) is fmpq:  # as in most assumptions
            return (a > b) - (a < b)
        if type(left) in _INFINITIES or type(right) in _INFINITIES:
            for side in (left, right):
                if type(side) not in _INFINITIES:
                    self.value(side)  # it has to be defined
            return _INFINITIES.get(type(left), 0) - _INFINITIES.get(type(right), 0)
        for precision in (*_PRECISIONS, _LAST_PRECISION):
            if precision == _LAST_PRECISION and (self.terms or not self.symbolic):
                break  # too slow for a sum
            with working_precision(max(precision, ctx.prec)):
                difference = self.value(left) - self.value(right)
            if difference > 0:
                return 1
            if difference < 0:
                return -1
            if difference == 0:  # true of a ball only when its radius is 0
                return 0
        self.ties += 1
        try:
            if self.symbolic and run_within(_TIE_SECONDS, partial(self._are_equal, left, right)):
                return 0
        except TimeoutError:
            self.symbolic = False
        raise UndecidedError(f"{left} and {right} can be neither told apart nor shown equal")

    def _are_equal(self, left: sympy.Expr, right: sympy.Expr) -> bool:
        difference = self.closed_form(left) - self.closed_form(right)
        try:
            if difference == 0 or sympy.expand(difference) == 0:
                return True
            if difference.is_algebraic:
                return bool(sympy.minimal_polynomial(difference).is_Symbol)
            return bool(sympy.simplify(difference) == 0)
        except Exception:  # SymPy gives up with errors of every type
            return False

    def floor(self, expression: sympy.Expr) -> int:
        with working_precision(_PRECISIONS[-1]):
            value = self.value(expression)
            if isinstance(value, fmpq):
                return int(value.floor())
            if not (value.rad() < fmpq(1, 4) and abs(value) < fmpz(2) ** 900):
                raise UndecidedError(f"{expression} is too large to round")
            nearest = int((value.mid() + fmpq(1, 2)).mid().floor().unique_fmpz())
        return nearest - (self.compare(expression, sympy.Integer(nearest)) < 0)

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

    def over_indices(self, limits: tuple[sympy.Tuple, ...], term: Callable[[int], T]) -> list[T]:
        """Bind each index of a Sum or Product in turn, and call `term` with the orientation.

        A range that runs backwards counts negatively, which is SymPy's convention.
        """
        if not limits:
            return [term(1)]
        index, *ends = limits[-1]
        start, stop, orientation = self.integer(ends[0]), self.integer(ends[1]) + 1, 1
        if stop < start:
            start, stop, orientation = stop, start, -1
        self._count(stop - start)
        outer, values = self.point, []
        self.point = dict(outer)
        oriented = term if orientation > 0 else lambda inner: term(-inner)
        try:
            for position in range(start, stop):
                self.point[index] = fmpq(position)
                values += self.over_indices(limits[:-1], oriented)
        finally:
            self.point = outer
        return values

    def closed_form(self, expression: sympy.Expr) -> sympy.Expr:
        """Return the value as a SymPy number, with every case distinction resolved."""
        value, kind, args = self.value(expression), expression.func, expression.args
        if isinstance(value, fmpq):
            return as_sympy(value)
        if kind is sympy.Indexed:
            return self.closed_form(self.entry(expression))
        if expression.is_Symbol:
            return type(self)({}).closed_form(self.point[expression])
        if isinstance(expression, Defined):
            return self.closed_form(expression.definition)
        if kind is sympy.Piecewise:
            return self.closed_form(self.branch(expression))
        if kind is sympy.Abs:
            return self.compare(args[0]) * self.closed_form(args[0])
        if kind is sympy.Min or kind is sympy.Max:
            pick = max if kind is sympy.Max else min
            return self.closed_form(pick(args, key=cmp_to_key(self.compare)))
        if kind is sympy.Sum:
            return sympy.Add(*self.over_indices(args[1:], lambda s: s * self.closed_form(args[0])))
        if kind is sympy.Product:
            return sympy.Mul(*self.over_indices(args[1:], lambda s: self.closed_form(args[0]) ** s))
        if not args or isinstance(expression, sympy.CRootOf):
            return expression
        exponents = args[1:] if expression.is_Pow else args if kind in _FAST_GROWING else ()
        if not all(abs(self.value(each)) < 10_000 for each in exponents):
            raise UndecidedError(f"{expression} is too large to expand")
        return kind(*map(self.closed_form, args))


def _absorb(parts: Iterable[Callable[[], bool]], absorbing: bool) -> bool:
    failure: ArithmeticError | None = None
    for holds in parts:
        try:
            if holds() == absorbing:
                return absorbing
        except (UndefinedError, UndecidedError) as error:
            failure = failure or error
    if failure:
        raise failure
    return not absorbing
