"""A line of a proof as LaTeX: its words as text, and the formulas among them as mathematics.

A report stores a step as one line, with formulas in SymPy's syntax or in that of `text`. They are
rewritten sign by sign, so terms keep their order and their brackets, and nothing is evaluated.
Whatever is not understood is printed as it stands.
"""

import re
from contextlib import suppress
from itertools import groupby

from sympy.printing.latex import greek_letters_set

from proofs_checks._notation.latex import name_latex
from proofs_checks._notation.tex import escape_long
from proofs_checks._notation.tex_math import rewritten

_NUMBER = r"[0-9]+(?:\.[0-9]+)?(?:e[-+]?[0-9]+)?(?!\w)"
_NAME = r'"[^"]+"|[A-Za-z]\'+|(?:[^\W\d]|\\[A-Za-z])(?:\w|\\[A-Za-z]|\{[^{} ]*\})*+(?!\')'
_WORD = r"[\w']+|."
# By itself, a name is a word unless it is a letter, Greek, or has an index. "A" may be the article.
_PROSE = re.compile(rf"[Aa] [a-z]{{3}}|Z3|(?!(?:{'|'.join(greek_letters_set)})\b)[A-Za-z]{{2}}")
_PRODUCT = r"\*(?!\*)|/"
_SUM = r" [-+] "
_RELATION = r" (?:[<>!]?=|[<>]|->) |\.\."
_CLAUSE = r"[,;] | (?:and|or|xor|iff|implies|if|as|for each|for) "
_SIGNS = {"<=": r"\leq", ">=": r"\geq", "!=": r"\neq", "->": r"\to", "..": r", \dots,"}
_CONSTANTS = {"oo": r"\infty", "EulerGamma": r"\gamma_{\mathrm{Euler}}"}
_SHAPES = {
    ("sqrt", 1): r"\sqrt{%s}",
    ("Abs", 1): r"\left|%s\right|",
    ("floor", 1): r"\left\lfloor %s\right\rfloor",
    ("ceiling", 1): r"\left\lceil %s\right\rceil",
    ("binomial", 2): r"\binom{%s}{%s}",
    ("KroneckerDelta", 2): r"\delta_{%s, %s}",
    ("binary_entropy", 1): r"H_{\mathrm{b}}\left(%s\right)",
    ("binary_kl", 2): r"\operatorname{kl}\left(%s \,\|\, %s\right)",
}
_FUNCTIONS = {"Min": "min", "Max": "max"}
_LARGE = {"sum": r"\sum", "product": r"\prod", "integral": r"\int"}


def step_latex(line: str, *, has_euler: bool = False) -> str:
    r"""Typeset a line. E is Euler's number if `has_euler`, and otherwise a variable.

    >>> print(step_latex("Put eta = x**2/2, or 50%."))
    Put $\eta = x^{2} / 2$, or $50$\%.
    """
    reader, pieces = _Reader(line, has_euler), []
    while (start := reader.position) < len(line):
        with suppress(ValueError, RecursionError):
            latex = reader.relation()
            source = line[start : reader.position]
            if not (source.isalnum() and _PROSE.match(line, start)):
                pieces.append((False, f"${rewritten(latex)}$"))
                continue
        reader.position = start
        pieces.append((True, reader.need(_WORD)))
    return "".join(
        escape_long("".join(x for _, x in run)) if is_text else "{}".join(x for _, x in run)
        for is_text, run in groupby(pieces, lambda piece: piece[0])
    )


def _brackets(latex: str) -> str:
    return rf"\left({latex}\right)"


class _Reader:
    def __init__(self, line: str, has_euler: bool) -> None:
        self.line, self.position = line, 0
        self.constants = _CONSTANTS | ({"E": r"\mathrm{e}"} if has_euler else {})

    def sees(self, pattern: str) -> str:
        match = re.compile(pattern, re.DOTALL).match(self.line, self.position)
        return match[0] if match else ""

    def take(self, pattern: str) -> str:
        text = self.sees(pattern)
        self.position += len(text)
        return text

    def need(self, pattern: str) -> str:
        if text := self.take(pattern):
            return text
        raise ValueError(f"expected {pattern}")

    def clauses(self, end: str) -> str:
        """Inside brackets, the words between relations belong to the formula."""
        latex = self.relation()
        while not self.take(end):
            if words := self.take(r" (?:integer|otherwise|from above|from below)"):
                latex += rf"\text{{{words}}}"
            else:
                sign = self.need(_CLAUSE)
                latex += rf"\text{{{sign}}} \allowbreak " if sign[0] == " " else sign
                latex += self.relation()
        return latex

    def relation(self) -> str:
        latex = self.sum()
        while sign := self.take(_RELATION).strip():
            latex += f" {_SIGNS.get(sign, sign)} {self.sum()}"
        return latex

    def sum(self) -> str:
        latex = self.product()
        while sign := self.take(_SUM):
            latex += sign + self.product()
        return latex

    def product(self) -> str:
        """The dot stays where it is needed: a/b c could be read as a/(b c), and 2 3 as 23."""
        latex, needs_dot = self.power(), False
        while sign := self.take(_PRODUCT):
            factor = self.power()
            needs_dot |= sign == "/" or r"\text" in latex or r"\text" in factor
            times = r"\cdot" if needs_dot or factor[0] in "-0123456789" else r"\, \*"
            latex += f" {'/' if sign == '/' else times} {factor}"
        return latex

    def power(self) -> str:
        if sign := self.take(r"-|not (?=\()"):
            return ("-" if sign == "-" else r"\neg ") + self.power()
        base = self.atom()
        if not self.take(r"\*\*|\^"):
            return base
        is_bracketed, exponent = self.sees(r"\("), self.power()
        if is_bracketed and exponent.endswith(r"\right)"):
            exponent = exponent.removeprefix(r"\left(").removesuffix(r"\right)")
        is_raised = "^" in base and not base.endswith(r"\right)")
        return f"{_brackets(base) if is_raised else base}^{{{exponent}}}"

    def atom(self) -> str:
        if number := self.take(_NUMBER):
            digits, _, exponent = number.partition("e")
            return _brackets(rf"{digits} \cdot 10^{{{int(exponent)}}}") if exponent else digits
        if self.take(r"\("):
            return _brackets(self.clauses(r"\)"))
        if self.take(r"\|"):
            return _SHAPES["Abs", 1] % self.clauses(r"\|")
        if self.take(r"\{"):
            return r"\left\{" + self.clauses(r"\}") + r"\right\}"
        name = self.need(_NAME)
        if name.isascii() and name.isidentifier() and self.take(r"\("):
            return self.large(_LARGE[name.lower()]) if name.lower() in _LARGE else self.call(name)
        latex = self.constants.get(name) or name_latex(name.strip('"'))
        return "{" + latex + "}_{" + self.clauses(r"\]") + "}" if self.take(r"\[") else latex

    def call(self, name: str) -> str:
        if any(name == known for known, _ in _SHAPES):
            arguments = [self.sum(), *([self.sum()] if self.take(", ") else [])]
            self.need(r"\)")
            if shape := _SHAPES.get((name, len(arguments))):
                return shape % tuple(arguments)
            raise ValueError(f"{name} has other arguments")
        words = _FUNCTIONS.get(name, name).replace("_", r"\_")
        return rf"\operatorname{{{words}}}" + _brackets(self.clauses(r"\)"))

    def large(self, sign: str) -> str:
        """A sum sign reaches to the end of its term, so it is closed off from a later factor."""
        body = self.product()
        if (more := self.take(_SUM)) or body.startswith("-"):
            body = _brackets(body + (more and more + self.sum()))
        is_sympy = self.need(r" for |, \(") != " for "
        index, _, low = self.atom(), self.need(" = |, "), self.sum()
        _, high = self.need(r"\.\.|, "), self.sum()
        self.need(r"\)\)" if is_sympy else r"\)")
        if sign == r"\int":
            latex = rf"\int_{{{low}}}^{{{high}}} {body} \, \mathrm{{d}}{index}"
        else:
            latex = f"{sign}_{{{index} = {low}}}^{{{high}}} {body}"
        return _brackets(latex) if self.sees(r"[*/^]") else latex
