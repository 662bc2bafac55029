"""SymPy formulas as LaTeX, with symbols' names set as their authors meant them."""

import re
from typing import Any

import sympy
from sympy.printing.latex import greek_letters_set

_ACCENTS = {"hat": r"\hat{%s}", "bar": r"\bar{%s}", "tilde": r"\tilde{%s}", "star": "{%s}^{*}"}
_LETTER = "|".join(["[A-Za-z]", *greek_letters_set, *map(str.title, greek_letters_set)])
_ACCENTED = re.compile(rf"({_LETTER})_({'|'.join(_ACCENTS)})(?:_([^\W_]+))?")
_INDEXED = re.compile(rf"(?:{_LETTER})(?:{'|'.join(_ACCENTS)})?\d*(?:_[^\W_]+)*")


def as_latex(formula: Any) -> str:
    r"""As `sympy.latex`, which alone would run words together and make "gap" a subscript.

    >>> print(as_latex(sympy.sympify("error * loss_gap + eta_hat + p_0")))
    \text{error} \cdot \text{loss gap} + \hat{\eta} + p_{0}
    """
    names, has_words = {}, False
    for symbol in formula.atoms(sympy.Symbol):
        if accented := _ACCENTED.fullmatch(symbol.name):
            letter, accent, index = accented.groups()
            base = _ACCENTS[accent] % sympy.latex(sympy.Symbol(letter))
            names[symbol] = f"{{{base}}}_{{{index}}}" if index else base
        elif re.fullmatch(r"\w{2,}", symbol.name) and not _INDEXED.fullmatch(symbol.name):
            names[symbol], has_words = rf"\text{{{symbol.name.replace('_', ' ')}}}", True
    return sympy.latex(formula, symbol_names=names, mul_symbol="dot" if has_words else None)
