"""Text, stored formulas and steps become LaTeX that says the same, and does nothing else."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Limit, Symbol

from proofs_checks._notation.latex import as_latex, name_latex
from proofs_checks._notation.tex import escape, escape_long
from proofs_checks._notation.tex_math import rewritten
from proofs_checks._notation.tex_steps import step_latex


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("#$%&_{}", r"\#\$\%\&\_\{\}"),
        (r"\x~^^M", r"\textbackslash{}x\textasciitilde{}\textasciicircum{}\textasciicircum{}M"),
        ('<|>"', r"\textless{}\textbar{}\textgreater{}\texttt{\char34}"),
        ("a---b'',,!`", r"a-{}-{}-b'{}',{},!\textasciigrave{}"),
        (" [1]", "{} [1]"),
        ("*a", "{}*a"),
        ("a\n\nb\0", "a  b{[U+0000]}"),
        ("±≤η", r"\ensuremath{\pm}\ensuremath{\leq}\ensuremath{\eta}"),
        ("e\u0301ïő", r"\'{e}\"{\i}\textrm{\H{o}}"),
        ("中😀\ud800", "{[U+4E2D]}{[U+1F600]}{[U+D800]}"),
    ],
)
def test_text_is_escaped(text, latex):
    assert escape(text) == latex


def test_a_long_word_can_break_and_loses_nothing():
    word = "0123456789" * 9
    assert escape_long(word).count(r"\penalty") > 10
    assert escape_long(word).replace(r"\penalty5000 {}", "") == word


@given(st.text() | st.text(r'\{}$%#&^_~"[]()|* ,.ax2-'))
def test_any_text_name_or_step_is_ascii_with_balanced_braces_and_no_comment(text):
    for latex in (escape(text), step_latex(text), rewritten(name_latex(text[:9] or "x"))):
        bare = re.sub(r"\\.", "", latex)
        assert latex.isascii()
        assert latex.isprintable()
        assert not re.search(r"[%#&]|\^\^", bare)
        assert (bare.count("{"), bare.count("$") % 2) == (bare.count("}"), 0)


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("η", r"\eta"),
        (r"\hat\eta", r"\hat{\eta}"),
        ("x_1_2", r"x_{1 ,\penalty900 2}"),
        ("x'", r"x^{\prime}"),
        ("größe", r"\text{gr\"{o}{\ss}e}"),
    ],
)
def test_an_ordinary_name_is_mathematics(name, latex):
    assert rewritten(name_latex(name)) == latex


@pytest.mark.parametrize("name", ["a+b", "a b", "a%b", "2", "-x", r"\input{x}", r"a\leq b", "}{"])
def test_any_other_name_is_quoted(name):
    assert name_latex(name).startswith("{\\text{\N{LEFT DOUBLE QUOTATION MARK}")


@pytest.mark.parametrize(
    "latex",
    [
        *[
            r"\input{x}",
            r"^^5cinput",
            r"a%b",
            r"$x$",
            r"a&b",
            r"a\\b",
            r"{x",
            r"x}",
            r"x^1^2",
            r"x^",
            r"\frac{1}",
            r"\left(x",
            r"x\right)",
        ],
        r"\begin{cases} a & b & c \end{cases}",
        r"\text{\input{x}}",
        r"x \middle| y",
        "{" * 99 + "}" * 99,
        "x^{" + "a + " * 99 + "a}",
    ],
)
def test_latex_that_is_unknown_malformed_or_too_large_is_refused(latex):
    with pytest.raises(ValueError, match=r"not known|needs braces|too deeply|longer than a line"):
        rewritten(latex)


def test_the_side_of_a_limit_is_not_taken_for_a_name():
    x = Symbol("x")
    assert as_latex(Limit(x, x, 0, "+")) == r"\lim_{x \to 0^+} x"


def test_the_inside_of_text_is_text():
    assert rewritten(r"\text{\input x%}") == r"\text{\textbackslash{}input x\%}"


def test_long_fractions_and_roots_are_written_on_the_line_in_brackets():
    long = " + ".join("a" * 30)
    bare = re.sub(
        r"\\(?:math[a-z]+|big[lr]?|allowbreak)|[{} ]", "", rewritten(rf"x\frac{{{long}}}{{b}}")
    )
    assert bare == f"x(({long})/(b))".replace(" ", "")
    assert rewritten(rf"\sqrt{{{long}}}^2").endswith(r"^{1/2} \mathclose{)}^{2}")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("-x**2 >= 2^-48*y", r"-x^2 \geq 2^{-48} y"),
        ("x**(a + b) = (a + b)**c**d", r"x^{a + b} = \left(a + b\right)^{c^d}"),
        ("a/b*c != 2*3", r"a / b \cdot c \neq 2 \cdot 3"),
        ("|a - |b|| < sqrt(eta_hat)", r"\left|a - \left|b\right|\right| < \sqrt{\hat\eta}"),
        ("sum(a + k for k = 1..K)", r"\sum_{k = 1}^K \left(a + k\right)"),
        ("sum(k for k = 1..K)/b", r"\left(\sum_{k = 1}^K k\right) / b"),
        ("Sum(j, (j, 1, n))**2", r"\left(\sum_{j = 1}^n j\right)^2"),
        ("p[k, j[k]]**2", r"{p}_{k, {j}_k}^2"),
        ("R_star**2", r"\left({R}^*\right)^2"),
        ("1e-7**2", r"\left(1 \cdot 10^{-7}\right)^2"),
    ],
)
def test_a_formula_in_a_step_keeps_its_meaning(line, expected):
    assert step_latex(line).replace(r" \, \*", "") == f"${rewritten(expected)}$"


@pytest.mark.parametrize(
    "line", ["That is a quadratic, by Z3.", "By the functions' tangents and Chernoff's bound."]
)
def test_words_stay_words(line):
    assert step_latex(line) == line
