"""From a `Statement` to a Coq proposition. Whatever is not listed here is refused.

Coq's operations are total: a / 0 and the root of a negative number are 0. So the two formulas agree
wherever SymPy's is defined, and the solvers are the ones to show that it is defined.
"""

import re
from collections.abc import Iterable
from functools import reduce

import sympy
from sympy.core.relational import Relational

from theory import Statement

# A symbol of one of these names would capture a word of the translation, or break its syntax.
_RESERVED = frozenset(
    "False INR IZR Prop R Rabs Req_EM_T Rle_dec Rlt_dec Rmax Rmin Rpower S Set Type True Z "  # noqa: SIM905
    "as at choose cofix else end exists fix for forall fun if in let match mod nat powerRZ "
    "return sqrt sum then using where with".split()
)
_RELATIONS = {"==": "{0} = {1}", "!=": "{0} <> {1}", "<": "{0} < {1}", "<=": "{0} <= {1}"}
_DECIDERS = {"==": "Req_EM_T {0} {1}", "<": "Rlt_dec {0} {1}", "<=": "Rle_dec {0} {1}"}
_CONNECTIVES = {sympy.And: "/\\", sympy.Or: "\\/", sympy.Implies: "->", sympy.Equivalent: "<->"}
_FUNCTIONS = {sympy.Min: "Rmin", sympy.Max: "Rmax"}


class UntranslatableError(ValueError):
    def __init__(self, part: object, reason: str = "it is not on the translator's list") -> None:
        super().__init__(f"Cannot write {part} in Coq: {reason}.")


def binders(statement: Statement) -> str:
    """The statement's symbols with their types, sorted by name."""
    return " ".join(f"({_name(symbol)} : {_type(symbol)})" for symbol in statement.symbols)


def implication(statement: Statement) -> str:
    """The premises and the conclusion, with the symbols left free."""
    _require_distinct_names(statement)
    # That a symbol is an integer is said by its type.
    typed = {sympy.Contains(x, sympy.S.Integers, evaluate=False) for x in _integers(statement)}
    premises = [each for each in statement.premises if each not in typed]
    return " -> ".join(map(_formula, (*premises, statement.conclusion)))


def proposition(statement: Statement) -> str:
    """The statement for all values of its symbols."""
    body = implication(statement)
    return f"forall {binders(statement)}, {body}" if statement.symbols else body


def _integers(statement: Statement) -> list[sympy.Symbol]:
    return [symbol for symbol in statement.symbols if symbol.is_integer]


def _require_distinct_names(statement: Statement) -> None:
    """SymPy tells symbols apart by their assumptions too, and Coq by name alone."""
    symbols = sympy.Tuple(*statement.premises, statement.conclusion).atoms(sympy.Symbol)
    if len({symbol.name for symbol in symbols}) < len(symbols):
        raise UntranslatableError(statement, "two different symbols have one name")


def _name(symbol: sympy.Symbol) -> str:
    if symbol.name in _RESERVED or not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", symbol.name):
        raise UntranslatableError(symbol, "Coq cannot use that name, so rename the symbol")
    return symbol.name


def _type(symbol: sympy.Symbol) -> str:
    if not symbol.is_integer:
        return "R"
    return "nat" if symbol.is_nonnegative else "Z"


def _joined(operator: str, parts: Iterable[str]) -> str:
    first, *others = parts
    return f"({f' {operator} '.join([first, *others])})" if others else first


def _formula(part: sympy.Basic) -> str:
    if part is sympy.true or part is sympy.false:
        return str(bool(part))
    if isinstance(part, Relational):
        return _relation(part, _RELATIONS)
    if type(part) is sympy.Not:
        return f"(~ {_formula(part.args[0])})"
    # A chain of <-> does not say that all its members agree.
    if type(part) in _CONNECTIVES and not (type(part) is sympy.Equivalent and len(part.args) > 2):
        return _joined(_CONNECTIVES[type(part)], map(_formula, part.args))
    raise UntranslatableError(part)


def _relation(part: sympy.Basic, templates: dict[str, str]) -> str:
    if isinstance(part, Relational):
        upward = part.reversed if part.rel_op in (">", ">=") else part
        if upward.rel_op in templates:
            return "(" + templates[upward.rel_op].format(*map(_real, upward.args)) + ")"
    raise UntranslatableError(part)


def _real(part: sympy.Basic) -> str:
    match part:
        case sympy.Integer():
            return f"({part})" if part < 0 else str(part)
        case sympy.Rational():
            return f"({part.p} / {part.q})"
        case sympy.Symbol():
            return {"R": "{}", "nat": "(INR {})", "Z": "(IZR {})"}[_type(part)].format(_name(part))
        case sympy.Add():
            return _signed_sum(part.args)
        case sympy.Mul():
            return _joined("*", map(_real, part.args))
        case sympy.Pow():
            return _power(*part.args)
        case sympy.Abs():
            return f"(Rabs {_real(part.args[0])})"
        case sympy.Min() | sympy.Max():
            return reduce(f"({_FUNCTIONS[type(part)]} {{}} {{}})".format, map(_real, part.args))
        case sympy.Piecewise() if part.args[-1].cond is sympy.true:
            *cases, (otherwise, _) = part.args
            tests = (f"if {_relation(test, _DECIDERS)} then {_real(x)} else " for x, test in cases)
            return f"({''.join(tests)}{_real(otherwise)})"
        case sympy.binomial():
            return f"(choose {_natural(part.args[0])} {_natural(part.args[1])})"
        case sympy.Sum() if len(part.limits) == 1:
            index, bottom, top = part.limits[0]
            if bottom == 0 and _type(index) == "nat":
                return f"(sum (S {_natural(top)}) (fun {_name(index)} => {_real(part.function)}))"
    raise UntranslatableError(part)


def _signed_sum(terms: Iterable[sympy.Expr]) -> str:
    """Write a - b where SymPy holds a + (-1) b."""
    added, subtracted = [], []
    for term in terms:
        if term.as_coeff_Mul(rational=True)[0] < 0:
            subtracted.append(_real(-term))
        else:
            added.append(_real(term))
    return _joined("-", [_joined("+", added or ["0"]), *subtracted])


def _power(base: sympy.Expr, exponent: sympy.Expr) -> str:
    if exponent.is_Rational and exponent.q <= 2:
        root = _real(base) if exponent.q == 1 else f"(sqrt {_real(base)})"
        power = root if abs(exponent.p) == 1 else f"({root} ^ {abs(exponent.p)})"
        return f"(/ {power})" if exponent < 0 else power
    if exponent.is_integer:
        return f"(powerRZ {_real(base)} {_integer(exponent)}%Z)"
    if base.is_positive:
        return f"(Rpower {_real(base)} {_real(exponent)})"
    raise UntranslatableError(sympy.Pow(base, exponent), "its base is not declared positive")


def _natural(part: sympy.Basic) -> str:
    # Subtraction stops at 0 in Coq's natural numbers, so no arithmetic is done in them.
    if isinstance(part, sympy.Integer) and part >= 0:
        return str(part)
    if isinstance(part, sympy.Symbol) and _type(part) == "nat":
        return _name(part)
    raise UntranslatableError(
        part, "a count must be a whole number or a nonnegative integer symbol"
    )


def _integer(part: sympy.Basic) -> str:
    match part:
        case sympy.Integer():
            return f"({part})"
        case sympy.Symbol() if part.is_integer:
            return f"(Z.of_nat {_name(part)})" if _type(part) == "nat" else f"({_name(part)})"
        case sympy.Add() | sympy.Mul():
            return _joined("+" if part.is_Add else "*", map(_integer, part.args))
    raise UntranslatableError(part)
