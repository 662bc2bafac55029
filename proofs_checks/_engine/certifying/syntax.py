"""Coq's formulas, as tuples of an operator and its operands."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

# ("name", text), ("number", n), ("pow", a, n), ("if", test, a, b), ("call", head, *operands), a
# binder as ("call", "sum", first, last, ("fun", index, body)), or one of the operators below.
Node = tuple[Any, ...]

AND, OR = "/\\", "\\/"
RELATIONS = ("<", "<=", ">", ">=", "=", "<>")
# Coq's levels: the operator's own, and the loosest that its left and its right operand may have.
_INFIX = {
    "*": (40, 40, 39),
    "/": (40, 40, 39),
    "+": (50, 50, 49),
    "-": (50, 50, 49),
    **dict.fromkeys(RELATIONS, (70, 69, 69)),
    AND: (80, 79, 80),
    OR: (85, 79, 85),
    "<->": (95, 79, 79),
    "->": (99, 85, 99),
}
_PREFIX = {"neg": ("- ", 35, 30), "inv": ("/ ", 35, 30), "not": ("~ ", 75, 10)}


def name(identifier: str) -> Node:
    return ("name", identifier)


def call(head: str, *operands: Node) -> Node:
    return ("call", head, *operands)


def number(value: Any) -> Node:
    value = Fraction(int(value.numerator), int(value.denominator))
    top: Node = ("number", abs(value.numerator))
    top = ("neg", top) if value < 0 else top
    return top if value.denominator == 1 else ("*", top, ("inv", ("number", value.denominator)))


ZERO, ONE, TRUE, FALSE = number(0), number(1), name("True"), name("False")


def minus(a: Node, b: Node) -> Node:
    return ("+", a, ("neg", b))


def power(base: Node, n: int) -> Node:
    if n < 0:
        return ("inv", power(base, -n))
    return base if n == 1 else ("pow", base, n)


def joined(operator: str, operands: Iterable[Node], empty: Node) -> Node:
    nodes = list(operands)
    if operator in ("+", "*"):
        return reduce(lambda a, b: (operator, a, b), nodes) if nodes else empty
    return reduce(lambda b, a: (operator, a, b), reversed(nodes)) if nodes else empty


def put(node: Any, values: Mapping[str, Node]) -> Any:
    """Put values for names. No value may hold a name that the node binds."""
    if not isinstance(node, tuple):
        return node
    if node[0] == "name":
        return values.get(node[1], node)
    if node[0] in ("fun", "forall"):
        values = {key: each for key, each in values.items() if key != node[1]}
    return tuple(put(each, values) for each in node)


def applied(function: Node, value: Node) -> Node:
    return put(function[2], {function[1]: value})


@lru_cache(maxsize=50_000)
def has(node: Node, identifier: str) -> bool:
    return node == name(identifier) or any(type(x) is tuple and has(x, identifier) for x in node)


def operand(node: Node) -> str:
    return text(node, 9)


@lru_cache(maxsize=50_000)
def text(node: Node, level: int = 200) -> str:
    """Write a node, in brackets if it binds more loosely than this level."""
    own, written = _ranked(node)
    return written if own <= level else f"({written})"


def _ranked(node: Node) -> tuple[int, str]:
    kind, *args = node
    if kind in ("name", "number"):
        return 0, str(args[0])
    if kind == "call":
        return 10, " ".join([args[0], *map(operand, args[1:])])
    if kind == "pow":
        return 30, f"{text(args[0], 29)} ^ {args[1]}"
    if kind == "if":
        return 200, f"if holds {operand(args[0])} then {text(args[1], 99)} else {text(args[2])}"
    if kind in ("fun", "forall"):
        return 200, f"{kind} {args[0]}{' =>' if kind == 'fun' else ','} {text(args[1])}"
    if kind in _PREFIX:
        sign, own, inner = _PREFIX[kind]
        return own, sign + text(args[0], inner)
    if (kind, args[1][0]) in (("+", "neg"), ("*", "inv")):
        kind, args = "-" if kind == "+" else "/", [args[0], args[1][1]]
    own, left, right = _INFIX[kind]
    return own, f"{text(args[0], left)} {kind} {text(args[1], 34 if own == 40 else right)}"
