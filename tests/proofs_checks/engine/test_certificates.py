"""Where certificates go and what a report says of them. Coq is played by a script, or is absent."""

import json
import shlex
import sys

import pytest
from sympy import Symbol, erfc, log
from typer.testing import CliRunner

from proofs_checks import Claim, Report, verify
from proofs_checks._app.cli import app
from proofs_checks._engine.certifying import folder
from proofs_checks._engine.certifying.translation import Translator
from proofs_checks._engine.certifying.writing import certificate
from proofs_checks._engine.proving.attempt import OutOfReachError
from theory import Statement

x = Symbol("x", real=True)
BOUND = Statement(x > -1, log(1 + x) <= x)
STANDARD = "print('Axioms:\\nClassical_Prop.classic : forall P : Prop,\\n  P')"


@pytest.fixture
def coqc(tmp_path, monkeypatch):
    """Return a function that installs a stand-in. Until it is called, there is no Coq."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    def install(program):
        path = tmp_path / "bin/coqc"
        path.write_text(f"#!/bin/sh\nexec {shlex.join([sys.executable, '-c', program])}\n")
        path.chmod(0o755)

    return install


def kernel_outcome(statement, path):
    report = verify(Claim("bound", statement), coq=path)
    (result,) = report.results
    assert (result.status, report.ok) == ("proved", True)
    assert Report.from_dict(json.loads(json.dumps(report.to_dict()))).results[0].evidence == (
        result.evidence
    )
    assert result.evidence[-1].kind == "kernel"
    assert result.evidence[-1].detail in " ".join(result.explain().split())
    return result.evidence[-1]


def test_without_coq_the_file_is_written_and_the_command_given(coqc, tmp_path):
    outcome = kernel_outcome(BOUND, tmp_path / "new/my proofs")
    path = tmp_path / "new/my proofs/bound.v"
    assert (outcome.status, outcome.scope) == ("skipped", str(path))
    assert outcome.detail.endswith(f"Run: coqc '{path}'")
    assert (
        path.read_text()
        .partition("Definition statement : Prop := ")[2]
        .startswith(
            "forall (x : R),\n  x > - 1 ->\n  ln (x + 1) <= x\n"
            "  (* And each part of that has a value. *)\n  /\\ x + 1 > 0.\n"
        )
    )


@pytest.mark.parametrize(
    ("program", "status", "detail"),
    [
        (STANDARD, "proved", "Coq accepts it, from 1 standard axiom"),
        (f"{STANDARD}; exit('Error: no')", "inconclusive", "Coq rejects the file: Error: no"),
        (f"{STANDARD}; print('cheat : False')", "inconclusive", "it rests on cheat, which is not"),
        ("pass", "inconclusive", "Coq did not say what the theorem rests on"),
        ("exit(137)", "inconclusive", "Coq stopped with exit code 137"),
    ],
    ids=["accepted", "rejected", "axiom", "silent", "killed"],
)
def test_only_an_accepted_file_is_kernel_checked(coqc, tmp_path, program, status, detail):
    coqc(program)
    outcome = kernel_outcome(BOUND, tmp_path)
    assert outcome.status == status
    assert outcome.detail.startswith(detail)


def test_coq_is_found_through_a_relative_path(coqc, tmp_path, monkeypatch):
    coqc(STANDARD)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "bin")
    assert kernel_outcome(BOUND, "out").status == "proved"


def test_only_a_certificate_is_replaced(coqc, tmp_path):
    kernel_outcome(BOUND, tmp_path)
    kernel_outcome(Statement((), x < x**2 + 2), tmp_path)
    assert "x < x ^ 2 + 2" in (tmp_path / "bound.v").read_text()
    outcome = kernel_outcome(Statement((), erfc(x) < 2 + x**2), tmp_path)
    assert outcome.detail.endswith("so bound.v is from an earlier run")
    (tmp_path / "bound.v").write_text("Lemma mine : True.")
    with pytest.raises(ValueError, match=r"bound\.v is no certificate"):
        verify(Claim("bound", BOUND), coq=tmp_path, progress=pytest.fail)
    assert (tmp_path / "bound.v").read_text() == "Lemma mine : True."


def test_a_high_power_is_not_taken_for_one_of_a_positive_base():
    with pytest.raises(OutOfReachError, match="exponent above 1000"):
        certificate("false", Statement((), x**1001 >= 0), 60)


def test_a_symbol_cannot_capture_a_function_of_a_declaration():
    even, mod = Symbol("e", even=True), Symbol("Mod", real=True)
    assert Translator(Statement(even > mod, even + 1 > mod)).names[mod] == "Mod_1"


def test_coq_has_a_time_limit(coqc, tmp_path, monkeypatch):
    coqc("import time; time.sleep(600)")
    monkeypatch.setattr(folder, "CHECKING_SECONDS", 0.2)
    assert kernel_outcome(BOUND, tmp_path).detail == "Coq did not finish within 0.2 s"


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        (Statement((), erfc(x) < 2 + x**2), "do not take erfc"),
        (Statement((), x**2 >= 0), "into True"),
    ],
)
def test_what_cannot_be_written_leaves_no_file(coqc, tmp_path, statement, reason):
    outcome = kernel_outcome(statement, tmp_path / "out")
    assert (outcome.status, outcome.scope) == ("inconclusive", "")
    assert reason in outcome.detail
    assert not list((tmp_path / "out").iterdir())


def test_a_false_claim_gets_no_certificate(coqc, tmp_path):
    (result,) = verify(Claim("no", Statement((), x > 0)), coq=tmp_path / "out").results
    assert [each.kind for each in result.evidence] == ["proof"]
    assert not list((tmp_path / "out").iterdir())


def test_each_claim_has_a_file_of_its_own_inside_the_folder(coqc, tmp_path):
    names = ["../x", "/x", "a.b", "a_b", "A.B", "..", "1st", "nul", '*) Axiom a : False. "']
    verify(*(Claim(name, BOUND) for name in names), coq=tmp_path / "in/out")
    files = [path for path in (tmp_path / "in").rglob("*") if path.is_file()]
    assert {path.parent for path in files} == {tmp_path / "in/out"}
    assert {path.stem for path in files} == {
        *("x", "x_2", "a_b", "a_b_2", "A_B_3", "claim", "claim_1st", "nul_2", "Axiom_a_False")
    }
    titles = (path.read_text().partition("\n")[0].removeprefix("(**") for path in files)
    assert not any(set(title) & set('*()"') for title in titles)


def test_a_folder_that_cannot_be_made_is_refused_before_any_work(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ValueError, match="it is a file"):
        verify(Claim("bound", BOUND), coq=tmp_path / "file", progress=pytest.fail)
    done = CliRunner().invoke(app, ["prove", "x <= x^2 + 1", "--coq", str(tmp_path / "file/below")])
    assert (done.exit_code, "Cannot make the folder" in done.output) == (2, True)


def test_the_command_can_be_pasted(coqc, tmp_path):
    out = tmp_path / ("my proofs " * 20).strip()
    done = CliRunner().invoke(app, ["prove", "x <= x^2 + 1", "--coq", str(out)])
    assert f"coqc '{out}/formula.v'" in done.output


@pytest.mark.parametrize("is_there", [False, True])
def test_the_commands_say_kernel_checked_only_if_it_is(coqc, tmp_path, is_there):
    if is_there:
        coqc(STANDARD)
    for words in (["prove", "x <= x^2 + 1"], ["verify", "--only", "binomial.variance_le_quarter"]):
        done = CliRunner().invoke(app, [*words, "--coq", str(tmp_path / "out")])
        assert done.exit_code == 0, done.output
        assert ("kernel-checked" in done.output.lower()) == is_there
        assert ("coqc" in done.output) != is_there
    assert {x.name for x in (tmp_path / "out").iterdir()} == {
        "formula.v",
        "binomial_variance_le_quarter.v",
    }
