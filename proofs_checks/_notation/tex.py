"""Any text as LaTeX that prints it, in ASCII and with no package, in the encodings OT1 and T1.

pylatexenc does not serve: it leaves ligatures, bars and control characters as they are, and writes
commands that need other fonts, which stops pdflatex.
"""

# ruff: noqa: RUF001

import re
import unicodedata
from itertools import chain, pairwise

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi mathit{o} pi rho "
    "varsigma sigma tau upsilon varphi chi psi omega"
)
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_SIGNS = (
    "pm mp leq geq neq approx sim equiv times cdot div infty in notin subset subseteq cup cap "
    "wedge vee neg forall exists to leftarrow Rightarrow Leftrightarrow sum prod int surd partial "
    "nabla ell mu epsilon phi vartheta langle rangle bullet"
)
_LETTERS = "ss ae AE oe OE o O l L i S P dag pounds copyright textdegree dots"


def _commands(characters: str, names: str) -> dict[str, str]:
    return {x: f"\\{name}" for x, name in zip(characters, names.split(), strict=True)}


MATH = {
    **_commands("".join(map(chr, range(0x3B1, 0x3CA))), _GREEK),
    **_commands("ΓΔΘΛΞΠΣΥΦΨΩ", _CAPITALS),
    **_commands("±∓≤≥≠≈∼≡×·÷∞∈∉⊂⊆∪∩∧∨¬∀∃→←⇒⇔∑∏∫√∂∇ℓµϵϕϑ⟨⟩•", _SIGNS),
    **{x: rf"\mathrm{{{y}}}" for x, y in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)},
    **{x: f"^{{{digit}}}" for digit, x in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{x: f"_{{{digit}}}" for digit, x in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    "\N{MINUS SIGN}": "-",
}
_TEXT = {
    **{x: rf"\ensuremath{{{command}}}" for x, command in MATH.items()},
    **{x: f"{{{command}}}" for x, command in _commands("ßæÆœŒøØłŁı§¶†£©°…", _LETTERS).items()},
    **{x: f"\\{x}" for x in "#$%&_{}"},
    **dict.fromkeys("\t\n\r", " "),
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",  # OT1 has the straight one only in this font
    "`": r"\textasciigrave{}",
    "\N{NO-BREAK SPACE}": "~",
    "\N{EN DASH}": r"\textendash{}",
    "\N{EM DASH}": r"\textemdash{}",
    "\N{LEFT SINGLE QUOTATION MARK}": r"\textquoteleft{}",
    "\N{RIGHT SINGLE QUOTATION MARK}": r"\textquoteright{}",
    "\N{LEFT DOUBLE QUOTATION MARK}": r"\textquotedblleft{}",
    "\N{RIGHT DOUBLE QUOTATION MARK}": r"\textquotedblright{}",
}
_ACCENTS = _commands(
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
    "` ' ^ ~ = u . \" r H v d c",
)
# Between two characters that would make a ligature, and before what a \\ or an \item would take.
_JOINTS = re.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=,)(?=,)|^(?= *[\[*])")
# In OT1, that font has other signs in the places of these.
_NOT_IN_TYPEWRITER = re.compile(r"\\(?:[H.]|texte[nm]dash|textquotedbl)|\{\\[lL]\}")
_LONG_WORD = re.compile(r"\S{24,}")


def escape(text: str) -> str:
    r"""Write text for LaTeX's text mode, on one line. What pdflatex lacks shows its code point.

    >>> print(escape("50% of η_1 -- Gödel\n中"))
    50\% of \ensuremath{\eta}\_1 -{}- G\"{o}del {[U+4E2D]}
    """
    return _JOINTS.sub("{}", "".join(map(_character, unicodedata.normalize("NFC", text))))


def escape_long(text: str) -> str:
    """As `escape`, and a line may break inside a very long word or number."""
    text = unicodedata.normalize("NFC", text)
    words = (range(x.start() + 12, x.end(), 4) for x in _LONG_WORD.finditer(text))
    cuts = [0, *chain.from_iterable(words), len(text)]
    return r"\penalty5000 {}".join(escape(text[start:end]) for start, end in pairwise(cuts))


def _character(character: str) -> str:
    latex = _spelled(character)
    return rf"\textrm{{{latex}}}" if _NOT_IN_TYPEWRITER.match(latex) else latex


def _spelled(character: str) -> str:
    if character in _TEXT or " " <= character <= "~":
        return _TEXT.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        is_dotless = letter in "ij" and marks[0] < "\u0323"  # the later marks go underneath
        return _ACCENTS[marks[0]] + ("{\\%s}" if is_dotless else "{%s}") % letter
    return f"{{[U+{ord(character):04X}]}}"
