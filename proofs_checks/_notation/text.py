"""Formulas as ASCII text, in the notation of a textbook.

SymPy's own printer writes Python, rebuilds products in order to print them, and evaluates constants
in order to sort them. This one only reads the tree. Each piece of text carries the rank of its
outermost operator, and goes into brackets when the operator around it binds as tightly or more.

A space where a line may break is written as a marker of its depth in the tree. `wrapped` breaks at
the shallowest markers first, so it enters a term only if that term alone is longer than a line.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import Any, Self

import sympy
from sympy.printing.str import StrPrinter

from proofs_checks._notation.numbers import as_power, is_long_fraction, nearest_decimal
from theory import Every, Statement
from theory._printing import all_digits, as_text

# Ranks, from the loosest operator to the tightest. Connectives share one, so a mix gets brackets.
_LOGIC, _RELATION, _SUM, _NEGATIVE, _PRODUCT, _POWER, _WHOLE = range(7)
# Unicode reserves these code points for a program's internal use.
_BREAKS = [chr(code) for code in range(0xFDD0, 0xFDF0)]
_BREAK = re.compile(f"[{''.join(_BREAKS)}]")
_GAP_IN_PROSE = re.compile(r"(?<![= ])(?<!about) (?![= ])")
_NAMES = {"Min": "min", "Max": "max", "Mod": "mod"}


@all_digits()
def wrapped(formula: object, width: int | None = None, start: str = "") -> str:
    """Write a formula or a `Statement` after `start`, in lines of at most `width` characters.

    Later lines are indented past `start`. Anything else is wrapped as prose, unless it has
    lines of its own.

    >>> x, y = sympy.symbols("x y", real=True)
    >>> print(wrapped(Statement((x >= 0, x <= 1), sympy.Eq(abs(x - y), x**2 / 2**48)), 30, "  "))
      if 0 <= x <= 1
      then |x - y| = 2^-48*x^2
    """
    if isinstance(formula, sympy.Basic | Statement):
        text = _Printer({"order": "none"})._print(formula)
    elif "\n" in (text := str(formula)):
        return start + text
    else:
        text = _GAP_IN_PROSE.sub(_BREAKS[0], text)
    lines = _lines(text, max(width - len(start), 20) if width else len(text))
    return start + _BREAK.sub(" ", f"\n{' ' * len(start)}".join(lines))


def find_formula(text: str, statements: Iterable[object]) -> tuple[object, Statement | None]:
    """Return the statement or part of one that was recorded as this text, and that statement.

    A report keeps formulas as SymPy's text, which is never parsed, since parsing would run it. If
    none of `statements` has the formula, the text comes back with None. Empty text means the first.
    """
    for statement in statements:
        if isinstance(statement, Statement):
            if not text:
                return text, statement
            for part in (statement.conclusion, *statement.premises, statement):
                if text == (str(part) if part is statement else as_text(part)):
                    return part, statement
    return text, None


def _lines(text: str, width: int) -> list[str]:
    if len(text) <= width or not (breaks := _BREAK.findall(text)):
        return [text]
    lines: list[str] = []
    is_open = False  # whether the last line ends a whole piece, so that the next may follow it
    for piece in text.split(min(breaks)):
        if is_open and len(lines[-1]) + len(piece) < width:
            lines[-1] += f" {piece}"
        else:
            is_open = len(piece) <= width
            first, *rest = _lines(piece, width if is_open else width - 2)
            lines += [first, *(f"  {line}" for line in rest)]
    return lines


class _Ranked(str):
    rank: int

    def __new__(cls, text: str, rank: int) -> Self:
        self = super().__new__(cls, text)
        self.rank = rank
        return self


class _Printer(StrPrinter):
    printmethod = None  # or a class could bypass these rules with a printer of its own

    def _inside(self, rank: int, node: Any) -> str:
        """Write an operand of an operator that has this rank. It may be text already."""
        text = node if isinstance(node, _Ranked) else self._print(node)
        is_whole = isinstance(node, sympy.Atom | sympy.Function) and not text.startswith("-")
        return text if getattr(text, "rank", _WHOLE if is_whole else 0) > rank else f"({text})"

    def _gap(self, deeper: int = 0) -> str:
        return _BREAKS[min(2 * self._print_level + deeper, len(_BREAKS) - 1)]

    def _joined(self, operator: str, rank: int, nodes: Iterable[Any]) -> _Ranked:
        operands = [self._inside(rank, node) for node in nodes]
        return _Ranked(f"{self._gap()}{operator} ".join(operands), rank)

    def _print_Statement(self, statement: Statement) -> str:
        conclusion = self._print(statement.conclusion)
        if not statement.premises:
            return conclusion
        premises = (self._inside(_LOGIC, each) for each in self._chained(statement.premises))
        return f"if {f',{self._gap()}'.join(premises)}{_BREAKS[0]}then {conclusion}"

    def _print_Symbol(self, symbol: sympy.Symbol) -> str:
        return symbol.name if symbol.name.isidentifier() else f'"{symbol.name}"'

    def _print_Rational(self, number: sympy.Rational) -> str:
        decimal = nearest_decimal(number, 17)
        is_exact = decimal.as_integer_ratio() == (number.p, number.q)
        if is_exact and is_long_fraction(number) and abs(number.p) > 1:
            return _Ranked(f"{decimal:g}", _NEGATIVE if number.p < 0 else _WHOLE)
        return self._quotient(number, ())

    _print_Integer = _print_Zero = _print_Rational

    def _print_Add(self, total: sympy.Add) -> str:
        terms = [(self._inside(_SUM, term), term.is_Number) for term in total.args]
        terms.sort(key=lambda term: (term[0].startswith("-"), term[1]))
        first, *rest = (text for text, _ in terms)
        signed = (f"- {text[1:]}" if text.startswith("-") else f"+ {text}" for text in rest)
        return _Ranked(self._gap().join([first, *signed]), _SUM)

    def _print_Mul(self, product: sympy.Mul) -> str:
        first, *rest = product.args
        if first.is_Rational:
            return self._quotient(first, rest)
        return self._quotient(sympy.S.One, product.args)

    def _print_Pow(self, power: sympy.Pow) -> str:
        return self._quotient(sympy.S.One, [power])

    def _quotient(self, coefficient: sympy.Rational, factors: Sequence[sympy.Expr]) -> _Ranked:
        above = [_integer(abs(coefficient.p))] if abs(coefficient.p) != 1 else []
        below = []
        if power := as_power(coefficient.q):
            above.append(_Ranked("{}^-{}".format(*power), _POWER))
        elif coefficient.q > 1:
            below.append(_integer(coefficient.q))
        for factor in factors:
            base, exponent = factor.args if factor.is_Pow else (factor, sympy.S.One)
            is_divisor = exponent.is_Rational and exponent.p < 0
            side = below if is_divisor else above
            side.append(self._power(base, -exponent if is_divisor else exponent))
        text = self._product(above or [_integer(1)])
        if below:
            divisor = self._inside(_PRODUCT, self._product(below))
            text = _Ranked(f"{self._inside(_NEGATIVE, text)}/{divisor}", _PRODUCT)
        if coefficient.p < 0:
            return _Ranked(f"-{self._inside(_NEGATIVE, text)}", _NEGATIVE)
        return text

    def _product(self, factors: list[_Ranked]) -> _Ranked:
        if len(factors) == 1:
            return factors[0]
        return _Ranked("*".join(self._inside(_PRODUCT, each) for each in factors), _PRODUCT)

    def _power(self, base: sympy.Expr, exponent: sympy.Expr) -> _Ranked:
        if exponent is sympy.S.One:
            return _Ranked(self._inside(_PRODUCT, base), _POWER)
        if exponent is sympy.S.Half:
            return _Ranked(f"sqrt({self._print(base)})", _WHOLE)
        return _Ranked(f"{self._inside(_POWER, base)}^{self._inside(_POWER, exponent)}", _POWER)

    def _print_Function(self, call: sympy.Function) -> str:
        name = call.func.__name__
        arguments = f",{self._gap()}".join(map(self._print, call.args))
        return _Ranked(f"{_NAMES.get(name, name)}({arguments})", _WHOLE)

    _print_MinMaxBase = _print_Function

    def _print_Abs(self, size: sympy.Abs) -> str:
        return f"|{self._print(size.args[0])}|"

    def _print_Piecewise(self, cases: sympy.Piecewise) -> str:
        branches = (
            f"{self._print(x)} {'otherwise' if test is sympy.true else f'if {self._print(test)}'}"
            for x, test in (pair.args for pair in cases.args)
        )
        return "{" + f";{self._gap()}".join(branches) + "}"

    def _print_Sum(self, series: sympy.Sum | sympy.Product | sympy.Integral) -> str:
        text = self._print(series.function)
        for limits in series.limits:
            index, *ends = (self._inside(_SUM, x) for x in limits)
            span = f"for {index} = {'..'.join(ends)}" if ends else f"for {index}"
            text = f"{type(series).__name__.lower()}({text}{self._gap()}{span})"
        return _Ranked(text, _WHOLE)

    _print_Product = _print_Integral = _print_Sum

    def _print_Indexed(self, entry: sympy.Indexed) -> str:
        indices = _BREAK.sub(" ", ", ".join(map(self._print, entry.indices)))
        return _Ranked(f"{self._print(entry.base.label)}[{indices}]", _WHOLE)

    def _print_Every(self, every: Every) -> str:
        spans = []
        for limits in reversed(every.limits):
            index, *ends = (self._inside(_SUM, x) for x in limits)
            spans.append(index if every._is_endless else f"{index} = {'..'.join(ends)}")
        formula = self._inside(_LOGIC, every.function)
        return _Ranked(f"{formula}{self._gap()}for each {', '.join(spans)}", _LOGIC)

    def _print_Limit(self, limit: sympy.Limit) -> str:
        term, variable, point, side = limit.args
        approach = f"as {self._print(variable)} -> {self._print(point)}"
        if point not in (sympy.oo, -sympy.oo):
            approach += {"+": " from above", "-": " from below"}.get(side.name, "")
        return _Ranked(f"lim({self._print(term)}{self._gap()}{approach})", _WHOLE)

    def _print_Relational(self, relation: sympy.Rel) -> str:
        return self._joined(relation.rel_op.replace("==", "="), _RELATION, relation.args)

    def _print_Contains(self, membership: sympy.Contains) -> str:
        member, collection = membership.args
        kind = "integer" if collection is sympy.S.Integers else f"in {self._print(collection)}"
        return _Ranked(f"{self._inside(_RELATION, member)} {kind}", _RELATION)

    def _print_And(self, conjunction: sympy.And) -> str:
        first, *others = parts = conjunction.args
        if others and all(_shares_left_side(first, each) for each in parts):
            rivals = ", ".join(self._print(each.rhs) for each in parts)
            extreme = _Ranked(f"{'max' if '>' in first.rel_op else 'min'}({rivals})", _WHOLE)
            return self._joined(first.rel_op, _RELATION, (first.lhs, extreme))
        chains = self._chained(parts)
        return chains[0] if len(chains) < len(parts) == 2 else self._joined("and", _LOGIC, chains)

    def _chained(self, formulas: Sequence[sympy.Basic]) -> list[Any]:
        """Join each pair of inequalities such as x >= 0 and x <= 1 into 0 <= x <= 1."""
        parts: list[Any] = list(formulas)
        for i, j in permutations(range(len(parts)), 2):
            low, high = parts[i], parts[j]
            are_inequalities = _is_inequality(low) and _is_inequality(high)
            if are_inequalities and low.gts == high.lts and not low.gts.is_Number:
                a, b, c = (self._inside(_RELATION, x) for x in (low.lts, low.gts, high.gts))
                first, second = (each.rel_op.replace(">", "<") for each in (low, high))
                gap = self._gap(1)
                chain = _Ranked(f"{a}{gap}{first} {b}{gap}{second} {c}", _RELATION)
                parts[min(i, j)], parts[max(i, j)] = chain, None
        return [part for part in parts if part is not None]

    def _print_Or(self, formula: sympy.Basic) -> str:
        return self._joined(formula.func.__name__.lower(), _LOGIC, formula.args)

    _print_Xor = _print_Implies = _print_Or

    def _print_Equivalent(self, formula: sympy.Equivalent) -> str:
        # "a iff b iff c" could also be read as "(a iff b) iff c".
        if len(formula.args) > 2:
            return self._print_Function(formula)
        return self._joined("iff", _LOGIC, formula.args)

    def _print_Not(self, formula: sympy.Not) -> str:
        return _Ranked(f"not ({self._print(formula.args[0])})", _LOGIC)


def _integer(number: int) -> _Ranked:
    power = as_power(number)
    return _Ranked("{}^{}".format(*power), _POWER) if power else _Ranked(str(number), _WHOLE)


def _is_inequality(formula: object) -> bool:
    return isinstance(formula, sympy.Le | sympy.Lt | sympy.Ge | sympy.Gt)


def _shares_left_side(first: sympy.Basic, other: sympy.Basic) -> bool:
    """Whether a max or min can gather both right sides, which needs them always to have values."""
    is_alike = _is_inequality(other) and other.func is first.func and other.lhs == first.lhs
    return is_alike and not other.rhs.has(sympy.Pow, sympy.Function)
