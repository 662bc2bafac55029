"""Typeset mathematics as MathML during the build, so that the site needs no script and no network.

The converter is math-core, which refuses LaTeX that it does not understand. That is a warning,
and so fails the build. The reports' converter will not do here: it shows whatever it is given.
"""

import re
from collections.abc import Iterator
from html import escape, unescape
from xml.etree import ElementTree

from docutils import nodes
from math_core import LatexError, LatexToMathML
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

_MACROS = {"substack": r"\begin{subarray}{c}#1\end{subarray}"}  # SymPy's, for a double sum
_CONVERTER = LatexToMathML(fancy_error=False, macros=_MACROS)
# In some fonts the usual hat and bar are too small to tell apart.
_LARGER_ACCENTS = {"\N{MODIFIER LETTER CIRCUMFLEX ACCENT}": "^", "\N{MACRON}": "\N{EN DASH}"}
_SHORT = 40  # characters of LaTeX, up to which a formula stays on one line
_BREAK_BEFORE = frozenset("=<>+\u2260\u2264\u2265\u2227\u2228\u21d2\u21d4\u27f9\u27fa")


def as_mathml(latex: str, *, display: bool) -> str:
    """One <math> element for each part of the formula that has to stay on one line."""
    mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    # XML knows few of HTML's named characters.
    formula = ElementTree.fromstring(re.sub(r"&\w+;", lambda m: escape(unescape(m[0])), mathml))
    _make_legible(formula)
    pieces = []
    for children in _unbreakable_runs(formula) if len(latex) > _SHORT else [list(formula)]:
        piece = ElementTree.Element("math", displaystyle=str(display).lower())
        piece.extend(children)
        pieces.append(ElementTree.tostring(piece, encoding="unicode", method="html"))
    return "<wbr>".join(pieces)


def _make_legible(formula: ElementTree.Element) -> None:
    for word in formula.iter("mtext"):  # Browsers take it for a space, and close up a + beside it.
        word.tag, word.attrib["mathvariant"] = "mi", "normal"
    for accent in formula.iterfind(".//mover/mo"):
        accent.text = _LARGER_ACCENTS.get(accent.text, accent.text)
    for operator in formula.iter("mo"):
        if operator.text in ("\N{LOGICAL AND}", "\N{LOGICAL OR}"):  # They bind less than = and <.
            operator.attrib.update(lspace="0.6em", rspace="0.6em")


def _unbreakable_runs(formula: ElementTree.Element) -> Iterator[list[ElementTree.Element]]:
    """Browsers never break a line inside <math>, so cut at the operators outside all brackets."""
    run: list[ElementTree.Element] = []
    depth = 0
    for child in formula:
        operator = (child.text or " ") if child.tag == "mo" else " "
        depth += (operator in "([{") - (operator in ")]}")
        if run and depth == 0 and (operator in _BREAK_BEFORE or run[-1].text == ","):
            if operator in _BREAK_BEFORE:
                child.set("form", "infix")
            yield run
            run = []
        run.append(child)
    yield run


def _visit(writer: HTML5Translator, node: nodes.Element) -> None:
    display = isinstance(node, nodes.math_block)
    latex = node.astext().strip("`")  # GitHub also reads $`...`$, which Markdown leaves alone.
    try:
        mathml = as_mathml(latex, display=display)
    except LatexError as error:
        logging.getLogger(__name__).warning("Cannot typeset %s: %s", latex, error, location=node)
    else:
        tag = "div" if display else "span"
        writer.body.append(f"{writer.starttag(node, tag, '', CLASS='math')}{mathml}</{tag}>")
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_visit, None), (_visit, None))
