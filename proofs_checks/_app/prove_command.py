"""`bayesproof prove`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import sympy
import typer

from proofs_checks._app.options import (
    CoqOption,
    HtmlOption,
    JsonOption,
    LatexOption,
    SeedOption,
    TimeoutOption,
)
from proofs_checks._app.outputs import check_outputs, usage_errors, write_outputs
from proofs_checks._app.terminal import progress_bar, say, show_evidence
from proofs_checks._app.typed.latex import typed_latex
from proofs_checks._app.typed.meaning import as_statement
from proofs_checks._app.typed.syntax import Node, parse
from proofs_checks._app.typed.tokens import tokens
from proofs_checks._engine.certifying.folder import paths_in
from proofs_checks._engine.claim import Claim
from proofs_checks._engine.proof import check_timeout
from proofs_checks._engine.results import Result, StoredStatement
from proofs_checks._notation.latex import as_latex
from proofs_checks._notation.values import show_point
from proofs_checks._verification import verify
from theory import Statement

Formula = Annotated[
    str, typer.Argument(metavar="FORMULA", help="In quotes, such as 'log(1 + x) <= x'.")
]
Assuming = Annotated[
    list[str] | None,
    typer.Option(metavar="FORMULA", help="An assumption, such as '0 < p < 1'. May be repeated."),
]
Integer = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A variable that is an integer. May be repeated."),
]

_NAME = "formula"
# Only a proof has the word "proved", so that a script may look for it.
_VERDICTS = {
    "proved": ("it holds wherever the assumptions do.", "bold green"),
    "passed": ("tested only, which is not a proof. It may still be false.", "bold yellow"),
    "inconclusive": ("there is no verdict.", "bold yellow"),
    "error": ("the check itself failed.", "bold red"),
}


def prove_command(
    context: typer.Context,
    formula: Formula,
    assuming: Assuming = None,
    integer: Integer = None,
    timeout: TimeoutOption = None,
    seed: SeedOption = 0,
    json: JsonOption = None,
    html: HtmlOption = None,
    coq: CoqOption = None,
    latex: LatexOption = None,
) -> None:
    """Prove or refute a formula, for all real values of its variables.

    Exit 0: proved. 1: refuted, only tested, or left open. 2: bad usage or input.
    """
    with usage_errors():
        _check_words([formula, *context.args])
        check_outputs(json, html, latex=latex)
        if timeout is not None:
            check_timeout(timeout)
        conclusion, premises = parse(formula), list(map(parse, assuming or ()))
        integers = [x.text for each in integer or () for x in tokens(each)[:-1] if x.kind != ","]
        statement = as_statement(premises, conclusion, integers)
        if coq is not None:
            paths_in(coq, [_NAME])
    with progress_bar("proving", 1, logged=False):
        report = verify(Claim(_NAME, statement), rng=seed, timeout=timeout, coq=coq)
    result = _as_typed(report.results[0], statement, premises, conclusion)
    try:
        _show_statement(statement, premises, conclusion)
        show_evidence(result.evidence, is_whole=True)
        _show_verdict(result, statement)
    finally:  # also when the reader of a pipe has left
        write_outputs(replace(report, results=(result,)), json, html, latex=latex)
    raise typer.Exit(0 if result.status == "proved" else 1)


def _check_words(words: Sequence[str]) -> None:
    """Whatever is not a known option arrives here, since a formula may start with a minus sign."""
    for word in words:
        if option := re.fullmatch(r"(-h|--[a-z-]{3,})(=.*)?", word):
            raise ValueError(f"{option[1]} is not an option. `bayesproof prove --help` lists them.")
    if len(words) > 1:
        raise ValueError(
            f"Expected one formula, but got {len(words)} arguments. Put the formula in quotes, "
            "and each assumption in quotes after its own --assuming."
        )


def _as_typed(
    result: Result, statement: Statement, premises: Sequence[Node], conclusion: Node
) -> Result:
    """Put the user's own text in place of SymPy's, which has its terms in another order."""
    integers = [symbol for symbol in statement.symbols if symbol.is_integer]
    given = [*(f"{n} integer" for n in integers), *(each.token.source for each in premises)]
    text = conclusion.token.source
    parts = [part for each in premises for part in (each.args if each.kind == "list" else [each])]
    typed = StoredStatement(
        f"if {', '.join(given)} then {text}" if given else text,
        [*(rf"{as_latex(n)} \in \mathbb{{Z}}" for n in integers), *map(typed_latex, parts)],
        typed_latex(conclusion),
    )
    evidence = tuple(replace(each, formula=each.formula and text) for each in result.evidence)
    return replace(result, statement=typed, evidence=evidence)


def _show_statement(statement: Statement, premises: Sequence[Node], conclusion: Node) -> None:
    """The list of variables shows up a slip, such as xy for x*y."""
    kinds: dict[str, list[sympy.Symbol]] = {}
    for symbol in statement.symbols:
        kinds.setdefault("integer" if symbol.is_integer else "real", []).append(symbol)
    if kinds:
        lists = (f"{kind} {', '.join(map(str, symbols))}" for kind, symbols in kinds.items())
        say(" and ".join(lists), "for all ", "cyan")
    for position, premise in enumerate(premises):
        say(premise.token.source, "and " if position else "if ", "cyan")
    say(conclusion.token.source, "then " if premises else "", "cyan")


def _show_verdict(result: Result, statement: Statement) -> None:
    where = show_point(result.counterexample or {}, statement)
    refuted = (f"it is false{where and ' at '}{where}.", "bold red")
    words, style = _VERDICTS.get(result.status, refuted)
    if "is not an integer" in result.evidence[-1].detail:
        words += " Declare an integer with --integer NAME."
    say(words, f"{result.status}: ", style)
