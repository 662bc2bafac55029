"""A typed formula as LaTeX. SymPy's printer would reorder it, and evaluate parts of it."""

import sympy

from proofs_checks._app.typed.meaning import CONSTANTS, function_name
from proofs_checks._app.typed.syntax import Node
from proofs_checks._notation.latex import as_latex

_SIGNS = {"<=": r"\leq", ">=": r"\geq", "!=": r"\neq", "and": r"\wedge", "or": r"\vee"}
_SIGNS |= {"|": r"\vee", "not": r"\neg"}
_SHAPES = {
    "sqrt": r"\sqrt{{{}}}",
    "abs": r"\left|{}\right|",
    "floor": r"\left\lfloor {}\right\rfloor",
    "ceiling": r"\left\lceil {}\right\rceil",
    "binomial": r"\binom{{{}}}{{{}}}",
}
_LARGE = {"sum": r"\sum", "product": r"\prod", "integral": r"\int", "limit": r"\lim"}


def typed_latex(node: Node) -> str:
    """Typeset a tree that `meaning` has accepted, without its outermost brackets."""
    text, args = node.token.text, node.args
    match node.kind:
        case "number":
            return rf"\text{{{text}}}" if "e" in text.lower() else text
        case "name":
            return as_latex(CONSTANTS.get(text, sympy.Symbol(text)))
        case "call":
            return _call(node)
        case "bars":
            return _SHAPES["abs"].format(typed_latex(args[0]))
        case "factorial":
            return f"{_closed(args[0])}!"
        case "power":
            return f"{{{_closed(args[0])}}}^{{{typed_latex(args[1])}}}"
        case "sign":
            return f"{text}{_operand(args[0])}"
        case "not":
            return rf"\neg {_brackets(typed_latex(args[0]))}"
        case "product":
            return _product(node)
    rest = (f"{_SIGNS.get(s, s)} {_operand(x)}" for s, x in zip(node.signs, args[1:], strict=True))
    return " ".join([_operand(args[0]), *rest])


def _brackets(latex: str) -> str:
    return rf"\left({latex}\right)"


def _operand(node: Node) -> str:
    return _brackets(typed_latex(node)) if node.is_bracketed else typed_latex(node)


def _closed(node: Node) -> str:
    """A sum sign would reach over whatever follows it."""
    is_large = node.kind == "call" and function_name(node) in _LARGE
    is_open = is_large or (node.kind == "sign" and not node.is_bracketed)
    return _brackets(typed_latex(node)) if is_open else _operand(node)


def _product(node: Node) -> str:
    first, *rest = node.args
    bare = typed_latex(first)
    latex = _closed(first) if first.kind == "call" else _operand(first)
    for sign, factor in zip(node.signs, rest, strict=True):
        if sign == "/":
            latex = bare = rf"\frac{{{bare}}}{{{typed_latex(factor)}}}"
        else:
            latex = bare = rf"{latex} \cdot {_closed(factor)}"
    return latex


def _call(node: Node) -> str:
    name, (first, *rest) = function_name(node), node.args
    if name == "piecewise":
        rows = (rf"{typed_latex(x.args[0])} & {_condition(x.args[1])}" for x in node.args)
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"
    if name in _LARGE:
        latex = _brackets(typed_latex(first)) if first.kind == "sum" else _operand(first)
        if name == "limit":
            return r"\lim_{{{} \to {}}} ".format(*map(typed_latex, rest)) + latex
        for limits in rest:
            variable, low, high = map(typed_latex, limits.args)
            if name == "integral":
                latex = rf"\int_{{{low}}}^{{{high}}} {latex} \, d{variable}"
            else:
                latex = rf"{_LARGE[name]}_{{{variable} = {low}}}^{{{high}}} {latex}"
        return latex
    arguments = list(map(typed_latex, node.args))
    if name in _SHAPES:
        return _SHAPES[name].format(*arguments)
    words = node.token.text.replace("_", r"\_")
    return rf"\operatorname{{{words}}}{_brackets(', '.join(arguments))}"


def _condition(node: Node) -> str:
    is_last_resort = node.kind == "name" and node.token.text == "True"
    return r"\text{otherwise}" if is_last_resort else rf"\text{{if }} {typed_latex(node)}"
