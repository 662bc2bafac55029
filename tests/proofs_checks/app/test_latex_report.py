"""`Report.to_latex`, and `--latex` on `verify` and `prove`. No test here needs TeX."""

import json
import re
from pathlib import Path

import pytest
from sympy import Symbol, exp
from typer.testing import CliRunner

from proofs_checks import Outcome, Report, Result
from proofs_checks._app.cli import app
from proofs_checks._engine.results import StoredStatement
from theory import Statement

RELEASED = Path(__file__).parents[2] / "released" / "b2f3411"
AWKWARD = "\\input{secret} 50% \n\n$"
x = Symbol("x", real=True)


def latex_of(*evidence, status="proved", **fields):
    latex = Report((Result("claim", status, evidence, **fields),), 0).to_latex()
    return " ".join(latex.split())


def stored(name):
    return Report.from_dict(json.loads((RELEASED / name).read_text()))


def test_a_stored_report_has_each_statement_as_mathematics():
    report = stored("verify.json")
    latex = report.to_latex()
    assert latex.startswith("% Needs \\usepackage{amsmath, amssymb, booktabs}\n")
    claims = latex.split(r"\bigbreak")[1:]
    assert len(claims) == len(report.results)
    assert all(r"$\displaystyle" in each for each in claims)


def test_an_audit_has_its_findings_as_a_table():
    latex = " ".join(stored("audit.json").to_latex().split())
    assert r"250 & 1.63e-06 & {}[3.09e-07, 0.000876] & 0.128 & {}[0.125, 0.131] \\" in latex


def test_a_proved_lemma_does_not_make_a_tested_claim_look_proved():
    latex = latex_of(Outcome("proof", "proved", formula="x >= x"), status="passed")
    assert re.findall(r"\\emph\{(.*?)\}", latex) == [
        "tested, not proved",
        "Proof of a related formula",
    ]


def test_a_refutation_gives_its_exact_counterexample():
    latex = latex_of(status="refuted", expect="refuted", counterexample={"eta": "1/3"})
    assert "refuted, as expected" in latex
    assert r"\emph{Counterexample:} $\eta = 1 / 3$." in latex


@pytest.mark.parametrize(
    "statement",
    [
        StoredStatement(AWKWARD, [AWKWARD], "x"),
        StoredStatement(AWKWARD, [], r"\input{secret}"),
        Statement((), Symbol(AWKWARD, real=True) > 0),
    ],
)
def test_users_text_is_text_everywhere(statement):
    point, texts = {AWKWARD: AWKWARD}, [AWKWARD] * 3
    outcome = Outcome(AWKWARD, "error", *texts, point, AWKWARD, (AWKWARD,))
    result = Result(AWKWARD, "waived", (outcome,), None, "holds", statement, AWKWARD)
    finding = {"distribution": AWKWARD, "summary": AWKWARD, "method": AWKWARD, "rows": []}
    body = Report((result,), 0, "audit", AWKWARD, (finding,)).to_latex().partition("\n")[2]
    assert not re.search(r"\\input|(?<!\\)%", body)
    assert body.count(r"\%") >= 14


@pytest.mark.parametrize("names", [("x1", "x_1"), ("eta", "η"), ("eta_hat", r"\hat\eta")])
def test_names_that_would_look_alike_are_left_as_text(names):
    a, b = (Symbol(name, real=True) for name in names)
    assert "$" not in latex_of(statement=Statement(a > 0, b > 0))


def test_a_variable_is_not_taken_for_eulers_number():
    assert "$" not in latex_of(statement=Statement((), Symbol("e", real=True) < exp(x)))
    proof = Outcome("proof", "proved", steps=("So E > 0.",))
    assert r"$\mathrm{e} > 0$" in latex_of(proof, statement=Statement((), exp(x) > 0))
    assert "$E > 0$" in latex_of(proof, statement=Statement((), Symbol("E", real=True) > 0))


@pytest.mark.parametrize("name", ["a - b", "s^2", "E[X]"])
def test_a_step_is_left_as_text_if_a_name_would_be_misread(name):
    proof = Outcome("proof", "proved", steps=(f"So {name}**3 > 0.",))
    assert r"\texttt{So " in latex_of(proof, statement=Statement((), Symbol(name, real=True) > 0))


def test_deep_steps_keep_their_levels_without_lists():
    latex = latex_of(Outcome("proof", "proved", steps=tuple("  " * i + "So." for i in range(12))))
    assert re.findall(r"leftskip=(\d+)em", latex)[1:] == [*map(str, range(2, 12)), "11", "11"]
    assert re.findall(r"\[(\d+)\]", latex) == ["11", "12"]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["prove", "log(1 + x) <= x + 1e-6", "--assuming", "x > -1"], r"\leq x + \text{1e-6}$"),
        (["verify", "--only", "decision.worked_example"], r"r_{0} = \frac{2}{5}"),
    ],
)
def test_a_command_writes_what_its_report_gives(command, words, tmp_path):
    tex, data = tmp_path / "out.tex", tmp_path / "out.json"
    run = CliRunner().invoke(app, [*command, "--latex", str(tex), "--json", str(data)])
    assert run.exit_code == 0
    assert tex.read_text() == Report.from_dict(json.loads(data.read_text())).to_latex()
    assert words in " ".join(tex.read_text().split())
    refused = CliRunner().invoke(app, [*command, "--latex", str(tex), "--json", str(tex)])
    assert (refused.exit_code, refused.stdout) == (2, "")
