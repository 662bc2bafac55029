"""Functions of information theory, with 0 log 0 = 0, so that they hold on closed intervals.

Each is a name for a formula, its `definition`. Evaluators and provers read that formula and know
nothing else about the function. SymPy is told nothing of its sign, or that it is finite, since it
would then decide ``binary_entropy(p) >= 0`` without asking whether p lies in [0, 1].
"""

from typing import Any, ClassVar

import sympy
from sympy import Expr, S
from sympy.core.function import ArgumentIndexError

from theory._trees import all_of, assemble, cases

from ._trees import plus, times

_SHORT = 1000  # the logarithms of longer fractions can cancel by more than SymPy notices


class Defined(sympy.Function):
    """A function that stands for a formula, and has a value exactly where that formula has one."""

    _latex_name: ClassVar[str]
    _latex_separator: ClassVar[str] = ", "

    @property
    def definition(self) -> Expr:
        """The formula, unevaluated, in Piecewise, log, arithmetic and other such functions."""
        raise NotImplementedError

    def _gradient(self) -> tuple[Expr, ...]:
        raise NotImplementedError

    @classmethod
    def _at_fractions(cls, *args: Expr) -> Expr | None:
        """Write the value at short fractions in logarithms, if there is one."""
        if not all(isinstance(each, Expr) for each in args):
            raise TypeError(f"{cls.__name__} was given {args}. Give numbers or SymPy expressions.")
        if all(each.is_Rational and max(abs(each.p), each.q) <= _SHORT for each in args):
            call = cls(*args, evaluate=False)
            return _written_out(call) if call.is_real else None
        return None

    def fdiff(self, argindex: int = 1) -> Expr:
        """Return a partial derivative, inside the domain. Arguments count from 1."""
        if not 1 <= argindex <= len(self.args):
            raise ArgumentIndexError(self, argindex)
        return self._gradient()[argindex - 1]

    def _eval_evalf(self, prec: int) -> Expr | None:
        # In Arb, since SymPy's evalf gets even the sign wrong where logarithms near 1 cancel.
        from theory._evaluation.digits import to_float  # which imports this module

        return to_float(self, prec)

    def _eval_is_real(self) -> bool | None:
        return None if self._eval_evalf(2) is None else True

    def _eval_rewrite(self, rule: Any, args: tuple[Expr, ...], **hints: Any) -> Expr | None:
        call = self.func(*args, evaluate=False)
        if rule == "tractable":  # which is how SymPy's limit asks
            return _written_out(call, inside=True)
        return _written_out(call) if rule in (sympy.Piecewise, sympy.log) else None

    # SymPy's defaults would expand in a Taylor series, and there is none at an end of the domain.
    def _eval_nseries(self, x: sympy.Symbol, n: int, logx: Any, cdir: int = 0) -> Expr:
        return _written_out(self, inside=True)._eval_nseries(x, n, logx, cdir)

    def _eval_as_leading_term(self, x: sympy.Symbol, logx: Any, cdir: int) -> Expr:
        return _written_out(self, inside=True).as_leading_term(x, logx=logx, cdir=cdir)

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        arguments = self._latex_separator.join(map(printer._print, self.args))
        call = rf"{self._latex_name}\left({arguments}\right)"
        return call if exp is None else f"{{{call}}}^{{{exp}}}"

    def _for_floats(self) -> Expr:
        """The definition as `lambdify` needs it: NaN where there is no value."""
        formula = self.definition
        return cases(*formula.args, (S.NaN, S.true)) if formula.is_Piecewise else formula

    def _code(self, printer: Any) -> str:
        return f"({printer._print(self._for_floats())})"

    _pythoncode = _lambdacode = _numpycode = _mpmathcode = _code


class xlogy(Defined):
    """The product a log b, taken to be 0 where a = 0.

    Where a = 0 it is 0 whatever b is, as if written with Piecewise, so ``xlogy(p, 1/p)`` is 0 at
    p = 0. Elsewhere it has a value just if b > 0.

    Parameters
    ----------
    a, b : number or SymPy expression
        The factor, and the argument of the natural logarithm.

    Examples
    --------
    >>> from sympy import symbols
    >>> p = symbols("p", real=True)
    >>> xlogy(p, p).subs(p, 0), xlogy(3, 2), xlogy(p, p).diff(p)
    (0, 3*log(2), log(p) + 1)
    """

    _latex_name = r"\operatorname{xlogy}"

    @classmethod
    def eval(cls, a: Expr, b: Expr) -> Expr | None:
        return cls._at_fractions(a, b)

    @property
    def definition(self) -> Expr:
        """0 if a = 0, and otherwise a log b."""
        a, b = self.args
        return cases((S.Zero, _is_zero(a)), (times(a, sympy.log(b, evaluate=False)), S.true))

    def _gradient(self) -> tuple[Expr, ...]:
        a, b = self.args
        return sympy.log(b), a / b

    def _for_floats(self) -> Expr:
        # NumPy computes every branch, and would warn of log(0).
        a, b = self.args
        inner = cases((S.One, _is_zero(a)), (b, _is_below(S.Zero, b)), (S.NaN, S.true))
        return times(a, sympy.log(inner, evaluate=False))


class binary_entropy(Defined):
    """The entropy of a coin, -p log p - (1 - p) log(1 - p), in nats.

    It has a value just for p in the closed interval [0, 1], and is 0 at both ends.

    Parameters
    ----------
    p : number or SymPy expression
        The probability of one side.

    Examples
    --------
    >>> from sympy import Rational
    >>> binary_entropy(0), binary_entropy(Rational(1, 2))
    (0, log(2))
    """

    _latex_name = r"H_{\mathrm{b}}"

    @classmethod
    def eval(cls, p: Expr) -> Expr | None:
        return cls._at_fractions(p)

    @property
    def definition(self) -> Expr:
        """The sum -xlogy(p, p) - xlogy(1 - p, 1 - p)."""
        sides = (self.args[0], _complement(self.args[0]))
        return plus(*(times(S.NegativeOne, xlogy(x, x, evaluate=False)) for x in sides))

    def _gradient(self) -> tuple[Expr, ...]:
        (p,) = self.args
        return (sympy.log(1 - p) - sympy.log(p),)


class binary_kl(Defined):
    """The Kullback-Leibler divergence p log(p/q) + (1 - p) log((1 - p)/(1 - q)), in nats.

    It has a value just for p in [0, 1] and q in (0, 1).

    Parameters
    ----------
    p, q : number or SymPy expression
        The probability of one side, for each of two coins.

    Examples
    --------
    >>> from sympy import Rational
    >>> binary_kl(0, Rational(1, 2)), binary_kl(Rational(1, 3), Rational(1, 3))
    (log(2), 0)
    """

    _latex_name = r"\operatorname{kl}"
    _latex_separator = r" \,\middle\|\, "

    @classmethod
    def eval(cls, p: Expr, q: Expr) -> Expr | None:
        return cls._at_fractions(p, q)

    @property
    def definition(self) -> Expr:
        """The sum xlogy(p, p/q) + xlogy(1 - p, (1 - p)/(1 - q)), if 0 < q < 1."""
        p, q = self.args
        terms = (
            xlogy(x, times(x, sympy.Pow(y, -1, evaluate=False)), evaluate=False)
            for x, y in ((p, q), (_complement(p), _complement(q)))
        )
        return cases((plus(*terms), all_of(_is_below(S.Zero, q), _is_below(q, S.One))))

    def _gradient(self) -> tuple[Expr, ...]:
        p, q = self.args
        return sympy.log(p / q) - sympy.log((1 - p) / (1 - q)), (q - p) / (q * (1 - q))


def _written_out(node: sympy.Basic, *, inside: bool = False) -> Any:
    """Put in every definition, or just its case for the inside of the domain, and evaluate."""
    if isinstance(node, Defined):
        formula = node.definition
        is_cut = inside and formula.is_Piecewise
        return _written_out(formula.args[-1].expr if is_cut else formula, inside=inside)
    args = [_written_out(each, inside=inside) for each in node.args]
    return node.func(*args) if args else node


def _complement(p: Expr) -> Expr:
    return plus(S.One, times(S.NegativeOne, p))


def _is_zero(a: Expr) -> sympy.Basic:
    return assemble(sympy.Eq, (a, S.Zero), {})


def _is_below(a: Expr, b: Expr) -> sympy.Basic:
    return assemble(sympy.Lt, (a, b), {})
