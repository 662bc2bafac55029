"""SymPy formulas as LaTeX, with symbols' names set as their authors meant them."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

import sympy
from sympy.printing.latex import greek_letters_set

from proofs_checks._notation.numbers import as_power
from proofs_checks._notation.tex_math import LETTERS, STYLES, rewritten
from theory._printing import all_digits, term_order

_ACCENTS = {"hat": r"\hat{%s}", "bar": r"\bar{%s}", "tilde": r"\tilde{%s}", "star": "{%s}^{*}"}
_LETTER = "|".join(["[A-Za-z]", *greek_letters_set, *map(str.title, greek_letters_set)])
_ACCENTED = re.compile(rf"({_LETTER})_({'|'.join(_ACCENTS)})(?:_([^\W_]+))?")
_LONG_NUMBER = re.compile(r"(?<![.\w])[1-9][0-9]{6,400}(?![.\w])")
_INDEXED = re.compile(rf"(?:{_LETTER})(?:{'|'.join(_ACCENTS)})?\d*(?:_[^\W_]+)*")
_BRACKETED = re.compile(r"\{[^{}]*\}|(?<=.)\([^()]*\)|(?<=.)\[[^][]*\]")
_COMMAND = "|".join(map(re.escape, sorted(LETTERS | STYLES, reverse=True)))
# Outside its brackets, a name in LaTeX has nothing that could be read as an operation.
_ONE_THING = re.compile(rf"(?![\d_^'])(?:(?:{_COMMAND}) ?|[_^](?:[-+*]|\\[a-z]+)?|[^\W_]|')++")
_SPECIALS = {x: f"\\{x}" for x in "#$%&_{}"} | {"\\": r"\backslash", "^": r"\hat{\;}", "~": r"\sim"}


@all_digits()
def as_latex(formula: Any) -> str:
    r"""As `sympy.latex`, which alone would run words together and make "gap" a subscript.

    >>> print(as_latex(sympy.sympify("error * loss_gap + eta_hat + p_0")))
    \text{error} \cdot \text{loss gap} + \hat{\eta} + p_{0}
    """
    sides = {limit.args[3] for limit in formula.atoms(sympy.Limit)}  # the symbols + and -
    names = {symbol: name_latex(symbol.name) for symbol in formula.atoms(sympy.Symbol) - sides}
    times = "dot" if any(r"\text{" in each for each in names.values()) else None
    latex = sympy.latex(formula, symbol_names=names, mul_symbol=times, order=term_order(formula))
    return _LONG_NUMBER.sub(_as_power, latex)


@lru_cache(maxsize=4096)
def name_latex(name: str) -> str:
    """Set a symbol's name. One that is neither words nor LaTeX for one thing is quoted as text."""
    if accented := _ACCENTED.fullmatch(name):
        letter, accent, index = accented.groups()
        base = _ACCENTS[accent] % sympy.latex(sympy.Symbol(letter))
        return f"{{{base}}}_{{{index}}}" if index else base
    if _INDEXED.fullmatch(name):  # SymPy's space between indices would make x_1_2 look like x_12
        return str(sympy.latex(sympy.Symbol(name))).replace(" ", ",")
    if re.fullmatch(r"(?!\d)\w{2,}", name) and name.strip("_") and not _is_greek(name):
        return _words(name)
    outside, count = name, 1
    while count:
        outside, count = _BRACKETED.subn("", outside)
    if _ONE_THING.fullmatch(outside):
        with suppress(ValueError, RecursionError):
            rewritten(latex := str(sympy.latex(sympy.Symbol(name))))
            return latex
    quoted = f"\N{LEFT DOUBLE QUOTATION MARK}{name}\N{RIGHT DOUBLE QUOTATION MARK}"
    parts = filter(None, re.split(r"([\\#$%&_{}^~])", quoted))
    return "{" + "".join(_SPECIALS.get(x) or rf"\text{{{x}}}" for x in parts) + "}"


def _is_greek(name: str) -> bool:
    return bool(re.fullmatch(r"[\u0391-\u03c9]_?[0-9]+", name))


def _words(name: str) -> str:
    *words, last = name.split("_")
    if words and (len(last) == 1 or last.isdigit()):
        return rf"\text{{{' '.join(words)}}}_{{{last}}}"
    return rf"\text{{{' '.join([*words, last])}}}"


def _as_power(digits: re.Match[str]) -> str:
    """An allowance for rounding is a power of 2 or 10, and unreadable in full."""
    power = as_power(int(digits[0]))
    return "{{{}^{{{}}}}}".format(*power) if power else digits[0]
