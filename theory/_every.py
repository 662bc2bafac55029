"""A formula that holds for each index of a range."""

from typing import Any

import sympy
from sympy.logic.boolalg import Boolean


class Every(Boolean):
    """The formula holds for each whole number from `first` to `last`. It is written like `Sum`.

    It is true if `last` is below `first`, since there is then no such number. Its negation,
    ``~Every(...)``, says that the formula fails for some index.

    Parameters
    ----------
    formula : SymPy formula
        What holds, such as ``p[k] >= 0``.
    *limits : tuple
        ``(k, first, last)`` for each index. As in `Sum`, the last is the outermost, so the ends of
        an earlier one may depend on it.

    Raises
    ------
    TypeError
        If the formula is not a SymPy formula.
    ValueError
        If there is no range, or one is not a symbol with two ends.

    Examples
    --------
    >>> from sympy import IndexedBase, symbols
    >>> p, (k, K) = IndexedBase("p", real=True), symbols("k K", integer=True)
    >>> Every(p[k] >= 0, (k, 1, K))
    Every(p[k] >= 0, (k, 1, K))
    """

    def __new__(cls, formula: Boolean, *limits: Any) -> "Every":
        if not isinstance(formula, Boolean) or type(formula) is sympy.Symbol:
            raise TypeError(
                f"Every was given {formula!r}, which is not a SymPy formula. Give a relation, such "
                "as p[k] >= 0, and write Eq(a, b) for a == b."
            )
        if not limits or not all(map(_is_range, limits)):
            raise ValueError(
                f"The ranges of Every are {limits}. Give each as (k, first, last), with a Symbol "
                "and two numbers or expressions."
            )
        every: Every = sympy.Basic.__new__(cls, formula, *(sympy.Tuple(*x) for x in limits))
        return every

    @property
    def function(self) -> Boolean:
        """The formula, under the name that `Sum` has for its term."""
        return self.args[0]

    @property
    def limits(self) -> tuple[sympy.Tuple, ...]:
        """Each index with its ends."""
        return tuple(self.args[1:])

    @property
    def bound_symbols(self) -> list[sympy.Symbol]:
        """The indices."""
        return [limit[0] for limit in self.limits]

    @property
    def free_symbols(self) -> set[sympy.Basic]:
        """The symbols other than the indices."""
        free = set(self.function.free_symbols)
        for index, first, last in self.limits:
            free = {x for x in free if not x.has(index)} | first.free_symbols | last.free_symbols
        return free

    @property
    def _is_endless(self) -> bool:
        """Whether a range has no end, as in the premise that a vector's declaration gives."""
        return any(limit.has(sympy.oo, -sympy.oo) for limit in self.limits)

    def _eval_subs(self, old: sympy.Basic, new: sympy.Basic) -> "Every | None":
        """Leave an index alone, and keep it from capturing a symbol of the same name."""
        *inner, (index, *ends) = self.limits
        body, ends = Every(self.function, *inner) if inner else self.function, sympy.Tuple(*ends)
        if not old.has(index):
            if new.has(index):
                fresh = sympy.Dummy(index.name, **index.assumptions0)
                body, index = body._subs(index, fresh), fresh
            body = body._subs(old, new)
        return Every(*(body.args if inner else [body]), (index, *ends._subs(old, new)))

    def _latex(self, printer: Any) -> str:
        ranges = []
        for limit in reversed(self.limits):
            k, a, b = map(printer._print, limit)
            ranges.append(rf"\forall {k}" + rf" \in \{{{a}, \dots, {b}\}}" * (not self._is_endless))
        return r"\left(" + r",\; ".join(ranges) + rf" :\; {printer._print(self.function)}\right)"


def _is_range(limit: object) -> bool:
    if not isinstance(limit, tuple | list | sympy.Tuple) or len(limit) != 3:
        return False
    ends = (each for each in limit[1:] if not isinstance(each, str))
    are_numbers = sum(isinstance(sympy.sympify(each), sympy.Expr) for each in ends) == 2
    return isinstance(limit[0], sympy.Symbol) and are_numbers
