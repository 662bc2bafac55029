"""LaTeX to MathML, which browsers and notebooks typeset with no script and no download."""

import re
from html import unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

# Symbols' names and loaded reports come from users, and LaTeX can spell links and styles.
_TAGS = frozenset(
    """math mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub msubsup msup
    mtable mtd mtr munder munderover""".split()  # noqa: SIM905
)
_ATTRIBUTES = frozenset(
    """accent columnalign displaystyle fence form linethickness lspace mathvariant maxsize minsize
    movablelimits rspace stretchy width""".split()  # noqa: SIM905
)
_BREAKS = frozenset("=<>+\u2260\u2264\u2265\u2227\u2228\u21d2\u21d4")
_CHARACTER = re.compile(r"&#x[0-9A-Fa-f]+;")


def typeset(latex: str) -> Markup:
    """MathML for a formula; LaTeX that does not parse is shown as it is."""
    try:
        (row,) = convert_to_element(latex)
    except Exception:  # The converter's errors share no base class.
        return Markup("<code>{}</code>").format(latex)
    # Browsers never break a line inside <math>, so a new one starts at each outermost operator.
    pieces: list[list[Markup]] = [[]]
    for element in row:
        if pieces[-1] and element.tag == "mo" and unescape(element.text or "") in _BREAKS:
            element.set("form", "infix")
            pieces.append([])
        pieces[-1].append(_markup(element))
    math = Markup('<math displaystyle="true">{}</math>')
    return Markup("<wbr>").join(math.format(Markup().join(piece)) for piece in pieces)


def _markup(element: Element) -> Markup:
    if element.tag == "mtext":  # Browsers take text for a space, and close up an operator in it.
        element.tag = "mi"
        element.set("mathvariant", "normal")
    if element.tag == "mi" and unescape(element.text or "") == "~":  # \sim, taken for a letter
        element.tag, element.text = "mo", "\N{TILDE OPERATOR}"
    if element.tag == "mo" and unescape(element.text or "") == "\N{MACRON}":
        element.text = "\N{EN DASH}"  # Some fonts draw the macron too faintly to see.
    tag = element.tag if element.tag in _TAGS else "mrow"
    attributes = Markup().join(
        Markup(' {}="{}"').format(name, value)
        for name, value in element.items()
        if name in _ATTRIBUTES
    )
    # The converter leaves character references in its text, and its own serialiser unescapes all.
    text = _CHARACTER.sub(lambda match: unescape(match[0]), element.text or "")
    children = Markup().join(map(_markup, element))
    return Markup("<{0}{1}>{2}{3}</{0}>").format(tag, attributes, text, children)
