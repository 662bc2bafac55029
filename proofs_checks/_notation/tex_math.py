r"""Read a formula's LaTeX, and write it again so that it is safe to compile and can break.

The LaTeX of a stored report may come from anyone. So nothing is passed through unread: only the
commands listed here are written, each with all its arguments, and the inside of \text is escaped.

TeX breaks no line inside \left and \right, a fraction or a root. So brackets get a fixed size, and
a long fraction or root is written on the line, in brackets.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from proofs_checks._notation.tex import MATH, escape, escape_long


def _commands(names: str) -> set[str]:
    return {f"\\{name}" for name in names.split()}


LETTERS = {command for x, command in MATH.items() if x.isalpha()} | _commands(
    "varrho varpi varkappa hbar imath jmath aleph nabla partial"
)
STYLES = _commands(
    """hat widehat bar overline underline tilde widetilde dot ddot vec check breve acute grave
    mathring mathbb mathcal mathfrak mathrm mathbf mathit mathsf mathtt boldsymbol operatorname"""
)
_LARGE = _commands("sum prod int iint iiint lim")
_OPERATORS = _LARGE | _commands(
    """exp log ln min max sup inf arg sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos
    arctan Pr"""
)
_SIGNS = {*LETTERS, *_OPERATORS, *"+-*/=<>()[]|,.:;!"} | _commands(
    r"""leq geq le ge neq in notin mid sim approx to rightarrow Rightarrow Leftrightarrow not neg
    wedge vee veebar forall exists cdot times pm bmod infty dots ldots star ast prime dagger circ
    top perp emptyset cup cap setminus backslash lfloor rfloor lceil rceil langle rangle quad
    allowbreak * { } | , ; : ! % # & $ _"""
)
_FENCES = {*"()[]|."} | _commands("{ } | lfloor rfloor lceil rceil langle rangle")
_SIZES = ("", r"\big", r"\Big", r"\bigg")
_TOKEN = re.compile(
    r"\\text\{[^{}]*\}|\\(?:begin|end)\{cases\}|\\[A-Za-z]+|\\.|[0-9]+|\S", re.DOTALL
)
# Widths are rough counts of characters.
_LONG, _TOO_LONG = 45, 75
_MOST_LEVELS = 50  # TeX has 255, and a fraction or an accent takes several
_MOST_STYLES = 4  # amsmath sets the inside of some four times, at each level


@dataclass(frozen=True)
class _Box:
    tex: str
    width: float = 1
    size: int = 0  # of the brackets that fit around it, as an index of _SIZES or beyond
    is_fenced: bool = False


def rewritten(latex: str) -> str:
    r"""Return LaTeX for math mode, or raise a ValueError if it is unknown or could not fit a line.

    >>> print(rewritten(r"\log{\left(\frac{η}{2} \right)}"))
    \log \biggl( \frac{\eta}{2} \biggr)
    """
    return _Reader(latex).row("").tex


def _joined(boxes: Iterable[_Box]) -> _Box:
    parts = list(boxes)
    return _Box(
        " ".join(each.tex for each in parts),
        sum(each.width for each in parts),
        max((each.size for each in parts), default=0),
        len(parts) == 1 and parts[0].is_fenced,
    )


def _fenced(inside: _Box, left: str = "(", right: str = ")") -> _Box:
    if inside.size >= len(_SIZES) or r"\middle" in inside.tex:
        tex = rf"\left{left} {_unbroken(inside)} \right{right}"
    elif size := _SIZES[inside.size]:
        tex = f"{size}l{left} {inside.tex} {size}r{right}"
    else:
        left, right = left.strip("."), right.strip(".")
        tex = rf"\mathopen{{{left}}} {inside.tex} \mathclose{{{right}}}"
    return _Box(tex, inside.width + 1, max(inside.size, 1), is_fenced=True)


def _unbroken(box: _Box) -> str:
    if box.width > _TOO_LONG:
        raise ValueError("a part that cannot break is longer than a line")
    return box.tex


class _Reader:
    def __init__(self, latex: str) -> None:
        self.ahead = ["", *_TOKEN.findall(latex)[::-1]]
        self.open: list[str] = []

    def row(self, *ends: str) -> _Box:
        """Read up to one of the ends, and leave that ahead."""
        if len(self.open) > _MOST_LEVELS or sum(x in STYLES for x in self.open) > _MOST_STYLES:
            raise ValueError("it is nested too deeply")
        boxes = []
        while (token := self.ahead[-1]) not in ends:
            if token == r"\middle" and ends == (r"\right",):
                boxes.append(_Box(self.ahead.pop() + self.fence()))
            else:
                boxes.append(self.scripted())
        return _joined(boxes)

    def scripted(self) -> _Box:
        token, box = self.ahead[-1], self.atom()
        tex, widths, marks = box.tex, [0.0], {"^", "_"}
        if self.ahead[-1] == r"\limits" and token in _OPERATORS:
            tex += self.ahead.pop()
        while (mark := self.ahead[-1].replace("'", "^")) in marks:
            marks.remove(mark)
            parts = []
            while self.ahead[-1] == "'":  # as in TeX, primes start the superscript
                parts.append(_Box(self.ahead.pop().replace("'", r"\prime")))
            if self.ahead[-1] == mark:
                self.ahead.pop()
                parts.append(self.argument())
            script = _joined(parts)
            script = replace(script, width=0.7 * script.width)
            tex += f"{mark}{{{_unbroken(script)}}}"
            widths.append(script.width)
        return _Box(tex, box.width + max(widths), box.size, box.is_fenced and len(marks) == 2)

    def argument(self) -> _Box:
        token = self.ahead[-1]
        if token == "{":
            return self.inside(self.ahead.pop(), "}")
        if token in _OPERATORS or not (token in _SIGNS or len(token) == 1):
            raise ValueError(f"{token} needs braces")
        return self.atom()

    def inside(self, opening: str, end: str) -> _Box:
        self.open.append(opening)
        box = self.row(end)
        self.open.pop()
        self.ahead.pop()
        return box

    def fence(self) -> str:
        if self.ahead[-1] not in _FENCES:
            raise ValueError(f"{self.ahead[-1]} is no bracket")
        return self.ahead.pop()

    def atom(self) -> _Box:
        token = self.ahead.pop()
        if token == "{":
            box = self.inside(token, "}")
            if box.is_fenced:
                return box
            return _fenced(box) if box.width > _TOO_LONG else replace(box, tex=f"{{{box.tex}}}")
        if token == r"\left":
            left = self.fence()
            return _fenced(self.inside(token, r"\right"), left, self.fence())
        if token in (r"\frac", r"\binom"):
            return self.stack(token)
        if token == r"\sqrt":
            return self.root()
        if token == r"\begin{cases}":
            return self.lines(token, r"\end{cases}")
        if token == r"\substack" and self.ahead.pop() == "{":
            return self.lines(r"\substack{", "}")
        if token in STYLES:
            self.open.append(token)
            box = self.argument()
            self.open.pop()
            return _Box(f"{token}{{{_unbroken(box)}}}", box.width, box.size)
        return _leaf(token)

    def stack(self, command: str) -> _Box:
        above, below = self.argument(), self.argument()
        width = max(above.width, below.width)
        if width > _LONG and command == r"\frac":
            return _fenced(_joined([_fenced(above), _Box(r"\big/ \allowbreak"), _fenced(below)]))
        return _Box(f"{command}{{{_unbroken(above)}}}{{{_unbroken(below)}}}", width, 3)

    def root(self) -> _Box:
        degree = self.inside(self.ahead.pop(), "]") if self.ahead[-1] == "[" else None
        box = self.argument()
        if box.width > _LONG and degree is None:
            return _fenced(replace(box, tex=_fenced(box).tex + "^{1/2}"))
        index = f"[{{{_unbroken(degree)}}}]" if degree else ""
        return _Box(rf"\sqrt{index}{{{_unbroken(box)}}}", box.width + 1, max(box.size, 1))

    def lines(self, opening: str, closing: str) -> _Box:
        """Read the rows of a \\substack, or of cases, which have a value before their test."""
        rows, end = [], ""
        self.open.append(opening)
        while end != closing:
            value = [] if closing == "}" else [self.inside(opening, "&"), _Box("&", 3)]
            rows.append(_joined([*value, self.row(r"\\", closing)]))
            end = self.ahead.pop()
        self.open.pop()
        body = r" \\ \relax ".join(map(_unbroken, rows))  # or \\ would take a [ or a *
        return _Box(f"{opening} {body} {closing}", max(x.width for x in rows), len(_SIZES))


def _leaf(token: str) -> _Box:
    if token.startswith(r"\text{"):
        words = token[6:-1]
        return _Box(rf"\text{{{_unbroken(_Box(escape(words), len(words)))}}}", len(words))
    if token.isascii() and token.isalnum():
        return _Box(escape_long(token), len(token))
    if token == ",":
        return _Box(r",\penalty900")
    if token in _SIGNS or token == "\\ ":
        return _Box(token.replace(" ", ";"), size=3 * (token in _LARGE))
    if token.isalpha():
        return _Box(MATH.get(token) or rf"\text{{{escape(token)}}}")
    raise ValueError(f"{token!r} is not known")
