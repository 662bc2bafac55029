"""Turn the tree of a typed formula into SymPy, with only the functions that are listed here.

Nothing is simplified, since x/x and 0*log(x) have no value at 0. Only a sign or a quotient of
numerals, such as -1/2, becomes one number.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from difflib import get_close_matches
from functools import cache
from itertools import pairwise
from textwrap import fill
from typing import Any

import sympy
from sympy import Basic, S
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.logic.boolalg import Boolean

from proofs_checks._app.typed.syntax import Node
from theory import Statement, binary_entropy, binary_kl, xlogy
from theory._evaluation.functions import FUNCTIONS
from theory._size_limits import check_size
from theory._trees import assemble, with_args

CONSTANTS = {"pi": S.Pi, "e": S.Exp1, "E": S.Exp1, "EulerGamma": S.EulerGamma, "oo": S.Infinity}
CONSTANTS |= {"True": S.true, "False": S.false}

_RELATIONS = {"<": sympy.Lt, "<=": sympy.Le, ">": sympy.Gt, ">=": sympy.Ge}
_RELATIONS |= {"=": sympy.Eq, "!=": sympy.Ne}
_CONNECTIVES = (sympy.And, sympy.Or, sympy.Not, sympy.Implies, sympy.Equivalent, sympy.Xor)
_OF_ONE = (
    *(*FUNCTIONS, sympy.Abs, sympy.sign, sympy.floor, sympy.ceiling, sympy.Not),
    *(sympy.factorial, sympy.gamma, sympy.harmonic, binary_entropy),
)
_OF_TWO = (sympy.binomial, sympy.Mod, sympy.KroneckerDelta, sympy.Implies, xlogy, binary_kl)
_OF_MANY = (sympy.Min, sympy.Max, sympy.And, sympy.Or, sympy.Equivalent, sympy.Xor)
_PLAIN = {kind.__name__.lower(): kind for kind in (*_OF_ONE, *_OF_TWO, *_OF_MANY)}
_PLAIN |= {name.lower(): getattr(sympy, name) for name in ("Eq", "Ne", "Lt", "Le", "Gt", "Ge")}
_SERIES = {"sum": sympy.Sum, "product": sympy.Product, "integral": sympy.Integral}
# An example of each function that has a rule of its own, and the least and the most arguments.
_SPECIAL = {
    "sqrt": ("sqrt(x)", 1, 1),
    "log": ("log(x) or log(x, base)", 1, 2),
    "log2": ("log2(x)", 1, 1),
    "log10": ("log10(x)", 1, 1),
    "rational": ("Rational(1, 3)", 2, 2),
    "heaviside": ("Heaviside(x) or Heaviside(x, value at 0)", 1, 2),
    "piecewise": ("Piecewise((x, x > 0), (0, True))", 1, math.inf),
    "sum": ("Sum(k^2, (k, 1, n))", 2, math.inf),
    "product": ("Product(1 + 1/k, (k, 1, n))", 2, math.inf),
    "integral": ("Integral(exp(-t), (t, 0, x))", 2, math.inf),
    "limit": ("Limit(1/n, n, oo)", 3, 3),
}
_ALIASES = {"ln": "log", "ceil": "ceiling", "prod": "product", "integrate": "integral"}
_ALIASES |= {f"arc{name[1:]}": name for name in _PLAIN if name[1:] in _PLAIN and name[0] == "a"}
_NAMES = sorted({*_PLAIN, *_SPECIAL})

Scope = Mapping[str, sympy.Symbol]


def function_name(node: Node) -> str:
    """Return the one name, in lower case, for all the spellings of a call."""
    name = node.token.text.lower()
    return _ALIASES.get(name, name)


def as_statement(assuming: Iterable[Node], conclusion: Node, integers: Sequence[str]) -> Statement:
    """Return the statement, in which every variable is real but for `integers`."""
    scope = {name: sympy.Symbol(name, integer=True) for name in integers}
    parts = [part for node in assuming for part in _conjuncts(node)]
    premises = [each for node in parts for each in _premises(node, scope)]
    statement = Statement(premises, _formula(conclusion, scope))
    names = [symbol.name for symbol in statement.symbols]
    if unknown := [name for name in integers if name not in names]:
        raise ValueError(
            f"--integer names {unknown[0]!r}, but the variables are: {', '.join(names) or 'none'}."
        )
    return statement


def as_number(node: Node) -> Basic:
    """Return an expression, in which every variable is real."""
    return _number(node, {})


def _conjuncts(node: Node) -> list[Node]:
    if node.kind in ("and", "list"):
        return [part for each in node.args for part in _conjuncts(each)]
    return [node]


def _premises(node: Node, scope: Scope) -> list[Basic]:
    if node.kind != "chain":
        return [_formula(node, scope)]
    links = _links(node, scope)
    check_size(links)
    # Whoever assumes e > 0 means a variable, and would be told "proved" of one number.
    for link, sides in zip(links, pairwise(node.args), strict=True):
        taken = [x.token for x in sides if x.kind == "name" and x.token.text in ("e", "E", "pi")]
        if taken and not link.free_symbols:
            raise taken[0].error(
                f"{taken[0].text} is a constant, so this assumes nothing of any variable. "
                "Give the variable another name."
            )
    return links


def _formula(node: Node, scope: Scope) -> Basic:
    value = _value(node, scope)
    if isinstance(value, sympy.Symbol) or not isinstance(value, Boolean):
        raise node.token.error("This is a number, but a comparison is needed, such as x <= 1.")
    return value


def _number(node: Node, scope: Scope) -> Basic:
    value = _value(node, scope)
    if not isinstance(value, sympy.Expr):
        raise node.token.error(
            "This is true or false, but a number is needed. "
            "Write an indicator as Piecewise((1, x > 0), (0, True))."
        )
    return value


def _value(node: Node, scope: Scope) -> Basic:
    match node.kind:
        case "number":
            return sympy.Rational(*Decimal(node.token.text).as_integer_ratio())
        case "name":
            return CONSTANTS.get(node.token.text, scope.get(node.token.text) or _variable(node))
        case "call":
            return _call(node, scope)
        case "chain":
            links = _links(node, scope)
            return links[0] if len(links) == 1 else _raw(sympy.And, *links)
        case "and" | "or" | "not":
            return _raw(_PLAIN[node.kind], *[_formula(each, scope) for each in node.args])
        case "list":
            raise node.token.error(
                "Did not expect a list here. Give a condition with --assuming, join conclusions "
                'with "and", and write decimals with a point.'
            )
    first, *rest = [_number(each, scope) for each in node.args]
    signed = list(zip(node.signs, rest, strict=True))
    match node.kind:
        case "sum":
            return _raw(sympy.Add, first, *(x if sign == "+" else _minus(x) for sign, x in signed))
        case "product":
            return _product(first, signed)
        case "power":
            return _raw(sympy.exp, *rest) if first is S.Exp1 else _raw(sympy.Pow, first, *rest)
        case "sign":
            return _minus(first) if node.token.kind == "-" else first
    return _raw(sympy.Abs if node.kind == "bars" else sympy.factorial, first)


def _variable(node: Node, *, is_integer: bool = False) -> sympy.Symbol:
    name = node.token.text
    if function_name(node) in _NAMES and function_name(node) != "gamma":
        raise node.token.error(
            f"{name} is a function. Write {name}(x), and for its square {name}(x)^2."
        )
    return sympy.Symbol(name, integer=True) if is_integer else sympy.Symbol(name, real=True)


def _links(chain: Node, scope: Scope) -> list[Basic]:
    if len(chain.signs) > 1 and "!=" in chain.signs:
        raise chain.token.error('A chain with != is ambiguous. Join its comparisons with "and".')
    sides = [_number(each, scope) for each in chain.args]
    check_size(sides[1:-1])  # each occurs twice, so nested chains would double at every level
    return [_raw(_RELATIONS[sign], *sides[i : i + 2]) for i, sign in enumerate(chain.signs)]


def _minus(term: Basic) -> Basic:
    if term.is_Number:
        return -term
    first, *rest = term.args if term.is_Mul else (term,)
    leading, *factors = (-first, *rest) if first.is_Rational else (S.NegativeOne, first, *rest)
    return _product(leading, [("*", each) for each in factors])


def _product(first: Basic, others: Iterable[tuple[str, Basic]]) -> Basic:
    factors = list(first.args) if first.is_Mul else [first]
    for sign, factor in others:
        if sign == "*":
            factors.append(factor)
        elif factors[-1].is_Rational and factor.is_Rational and factor != 0:
            factors[-1] /= factor
        else:
            factors.append(_raw(sympy.Pow, factor, S.NegativeOne))
    if len(factors) > 1 and factors[0] is S.One:
        del factors[0]
    return factors[0] if len(factors) == 1 else _raw(sympy.Mul, *factors)


def _call(node: Node, scope: Scope) -> Basic:
    name = function_name(node)
    _check_call(node, name)
    if name == "piecewise":
        pairs = [_items(node, each, 2) for each in node.args]
        cases = [(_number(x, scope), _formula(test, scope)) for x, test in pairs]
        return assemble(sympy.Piecewise, [assemble(ExprCondPair, x, {}) for x in cases], {})
    if name in _SERIES:
        return _series(node, node.args[1:], scope)
    if name == "limit":
        return _limit(node, scope)
    read = _formula if _PLAIN.get(name) in _CONNECTIVES else _number
    first, *rest = [read(each, scope) for each in node.args]
    if name in ("log", "log2", "log10"):
        bases = rest if name == "log" else [sympy.Integer(name[3:])]
        return _product(_raw(sympy.log, first), [("/", _raw(sympy.log, x)) for x in bases])
    if name == "sqrt":
        return _raw(sympy.Pow, first, S.Half)
    if name == "rational":
        return _product(first, [("/", rest[0])])
    if name == "heaviside":
        return _raw(sympy.Heaviside, first, *(rest or [S.Half]))
    return _raw(_PLAIN[name], first, *rest)


def _check_call(node: Node, name: str) -> None:
    typed, kind = node.token.text, _PLAIN.get(name)
    if name not in _NAMES:
        message = f"{typed} is not a known function. For a product, write {typed}*(...)."
        raise node.token.error(f"{message}\n{_suggestion(name)}" if name[1:] else message)
    example, least, most = _SPECIAL.get(name) or (
        (f"{typed}(x)", 1, 1)
        if kind in _OF_ONE
        else (f"{typed}(a, b)", 2, math.inf if kind in _OF_MANY else 2)
    )
    if not least <= len(node.args) <= most:
        raise node.token.error(f"{typed} has the wrong number of arguments. Write {example}.")


def _suggestion(name: str) -> str:
    close = [each for each in _NAMES if sorted(each) == sorted(name)]
    close += get_close_matches(name, _NAMES, n=1, cutoff=0.7) if len(name) > 2 else []
    return f"Did you mean {close[0]}?" if close else fill(f"The functions: {', '.join(_NAMES)}.")


def _items(call: Node, node: Node, count: int) -> tuple[Node, ...]:
    if node.kind != "list" or len(node.args) != count:
        example = _SPECIAL[function_name(call)][0]
        raise node.token.error(f"Expected {count} items in brackets here. Write {example}.")
    return node.args


def _bound(node: Node, *, is_integer: bool) -> sympy.Symbol:
    if node.kind != "name" or node.token.text in CONSTANTS:
        raise node.token.error("Expected the name of a variable here, such as k.")
    return _variable(node, is_integer=is_integer)


def _series(call: Node, ranges: Sequence[Node], scope: Scope) -> Basic:
    """The last range is the outermost, and its ends do not see its own variable."""
    kind, limits = _SERIES[function_name(call)], []
    for each in reversed(ranges):
        name, *ends = _items(call, each, 3)
        variable = _bound(name, is_integer=kind is not sympy.Integral)
        limits.append(sympy.Tuple(variable, *[_number(end, scope) for end in ends]))
        scope = {**scope, variable.name: variable}
    return _raw(kind, _number(call.args[0], scope), *reversed(limits))


def _limit(call: Node, scope: Scope) -> Basic:
    term, name, place = call.args
    variable, point = _bound(name, is_integer=False), _number(place, scope)
    if point not in (S.Infinity, S.NegativeInfinity):
        raise place.token.error("A limit is taken at oo or -oo. Write Limit(1/n, n, oo).")
    model = sympy.Limit(variable, variable, point)
    return with_args(model, (_number(term, {**scope, variable.name: variable}), *model.args[1:]))


def _raw(kind: Any, *args: Basic) -> Basic:
    """Even with evaluate=False, some constructors sort, fold or merge their arguments."""
    return with_args(_model(kind), args)


@cache
def _model(kind: Any) -> Basic:
    a, b = sympy.symbols("a b")
    if kind in _SERIES.values():
        return kind(a, (a, 0, b))
    return kind(a) if kind in (*_OF_ONE, sympy.Heaviside) else kind(a, b)
