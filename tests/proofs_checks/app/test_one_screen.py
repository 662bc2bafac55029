"""The layout of `verify`. The built-in claims are not run, but given their intended results."""

import io
import time
from dataclasses import replace
from unittest import mock

import joblib
import pytest
from sympy import Symbol
from typer.testing import CliRunner

import theory
from proofs_checks import (
    Claim,
    Outcome,
    Proof,
    Property,
    Report,
    Result,
    Statistical,
    collect,
    verify,
)
from proofs_checks._app import terminal, verify_command
from proofs_checks._app.cli import app
from proofs_checks._claims import TOPICS
from proofs_checks._claims.cases.fixed_distributions import LINEAR
from proofs_checks._engine.verdict import intended_status, is_own_proof
from proofs_checks._running.parallel import in_workers

MAIN = ("plug_in.excess_le_twice_error", "decision.argmin_eq_argmax", "histogram.consistency")
BOUND = "<= 2*sum(|eta[x] - eta_hat[x]|*w[x] for x = 1..n)"
MANY = """
from sympy import Eq, symbols
from proofs_checks import Claim, Property
from theory import Statement
x = symbols("x", real=True)
runs = Property([1 / 3], lambda subject, case: {x: case})
claims = [Claim(f"histogram.{k}", Statement((), x <= 1), evidence=runs) for k in range(30)]
other = Property(runs.cases, runs.observe, statement=Statement((), Eq(x**2, 1)))
bad = Claim("histogram.consistency", Statement((), x <= 1), evidence=other)
loose = Claim("loose", Statement((), x <= 1), evidence=runs)
"""


def intended_outcome(piece, claim):
    if isinstance(piece, Proof):
        formula = "" if is_own_proof(piece, claim) else "a lemma"
        detail = "Z3 and cvc5; True by SymPy's simplifier on 1 of 3"
        return Outcome("proof", "proved", piece.scope, detail, formula)
    count = "1,000 cases" if piece.kind == "property" else "10,000 draws"
    formula = "" if piece.statement is None else "another"
    return Outcome(piece.kind, "passed", f"{piece.scope}, {count}", formula=formula)


@pytest.fixture(scope="module")
def results():
    return {
        claim.name: Result(
            claim.name,
            intended_status(claim),
            tuple(intended_outcome(piece, claim) for piece in claim.evidence or ()),
            expect=claim.expect,
            statement=claim.statement,
            theorems=claim.theorems,
        )
        for claim in collect()
    }


@pytest.fixture
def run(results, monkeypatch):
    def run(*options, changed=(), cores=3):
        known = results | {result.claim: result for result in changed}

        def recall(*claims, progress, n_jobs, **_):
            run.n_jobs = n_jobs
            for claim in reversed(claims):
                progress(known[claim.name])
            return Report(tuple(known[claim.name] for claim in claims), 0)

        monkeypatch.setattr(verify_command, "verify", recall)
        monkeypatch.setattr(verify_command, "in_workers", lambda tasks, n_jobs: (_ for _ in tasks))
        monkeypatch.setattr(verify_command, "_load", collect)  # leaves this process's gc alone
        monkeypatch.setattr(verify_command.joblib, "cpu_count", lambda: cores)
        return CliRunner().invoke(app, ["verify", *options], catch_exceptions=False)

    return run


@pytest.mark.parametrize("width", [80, 160])
def test_the_default_output_fits_one_screen(run, monkeypatch, width):
    monkeypatch.setattr(terminal.console, "_width", width)
    result = run()
    lines = result.output.splitlines()
    assert (result.exit_code, result.stderr, run.n_jobs) == (0, "", 3)
    assert len(lines) <= 40  # nox adds five
    assert max(map(len, lines)) <= 80
    assert result.output.isascii()
    assert result.output.count("Coq") == 1
    assert [name for line in lines for name in MAIN if name in line] == list(MAIN)
    assert BOUND in result.output
    assert all(f"{topic}.*  " in result.output for topic in TOPICS)
    assert lines[-1].startswith("OK: ")

    shrinking = result.output.split(MAIN[2])[1]
    assert "Lemma proved" in shrinking
    assert "Tested, not proved" in shrinking
    assert "Proved" not in shrinking
    labels = ("M = m^d", "n/M", "excess", "bound")
    cells, per_cell, excess, bound = (
        [float(entry.replace(",", "")) for entry in line.removeprefix(f"  {label}").split()]
        for label in labels
        for line in lines
        if line.startswith(f"  {label} ")
    )
    for rising in (cells, per_cell, excess[::-1], bound[::-1]):
        assert rising == sorted(set(rising))
    assert all(0 < a < b for a, b in zip(excess, bound, strict=True))
    for m, ratio, printed in zip(cells[:3], per_cell, excess, strict=False):
        expected = theory.histogram_risk(LINEAR.distribution, int(m * ratio), int(m)) - 1 / 4
        assert printed == pytest.approx(expected, rel=0.05)


def test_counts_are_those_of_the_run(run):
    x = Symbol("x", real=True)
    evidence = (
        Property([0, 1, 2], lambda _, case: {x: case}),
        Property([0, 1], lambda _, case: {x: case}),
        Property([0], lambda _, case: {x: case}, statement=theory.Statement((), x < 1)),
        Statistical(lambda _, rng, size: rng.random(size), bounds=(0, 1)),
    )
    (real,) = verify(Claim(MAIN[0], theory.Statement((), x < 3), evidence=evidence)).results
    first = " ".join(run(changed=[real]).stdout.split("\n\n")[0].split())
    draws = real.evidence[-1].scope
    assert first.endswith(f"not proved, on 5 cases and {draws}. Related formulas tested on 1 case.")


def test_a_main_claim_that_fails_is_not_shown_as_established(run, results):
    evidence = (*results[MAIN[2]].evidence, Outcome("property", "error", detail="it broke"))
    result = run(changed=[replace(results[MAIN[2]], status="error", evidence=evidence)])
    assert result.exit_code == 1
    assert "Not established in this run" in result.stdout
    assert "Tested" not in result.stdout.partition(MAIN[2])[2]
    assert "Expected excess risk" not in result.stdout
    assert "property error: it broke" in result.stdout
    assert f"replay: bayesproof verify --only {MAIN[2]} --seed 0" in result.stdout
    assert result.stdout.splitlines()[-1].startswith("FAILED: ")


def test_a_false_claim_that_is_proved_is_counted_apart(run, results):
    false = next(result for result in results.values() if result.expect == "refuted")
    output = run("--only", "false.*", changed=[replace(false, status="proved")]).stdout
    assert "FAILED: 1 proved (expected refuted)" in output


@pytest.mark.parametrize(
    ("options", "n_jobs"),
    [(("--verbose",), 3), (("--verbose", "--jobs", "1"), None), (("--only", "plug_in.*"), None)],
)
def test_verbose_or_a_short_selection_gives_statement_and_evidence(run, options, n_jobs):
    output = run(*options).stdout
    assert run.n_jobs == n_jobs
    assert BOUND in output
    assert "- proof: pointwise" in output
    assert "plug_in.margin_le_error" in output


def test_a_long_file_gets_a_line_a_topic_and_none_of_our_titles(tmp_path):
    (tmp_path / "many.py").write_text(MANY)
    output = CliRunner().invoke(app, ["verify", str(tmp_path / "many.py")]).output
    first, second, *_ = (line.split() for line in output.splitlines())
    assert first == ["histogram.*", "30", "passed,", "1", "refuted"]
    assert second == ["(no", "topic)", "1", "passed"]
    assert "formula: x^2 = 1\n  counterexample: x = about 0.333333\n" in output


def test_claims_are_listed_within_the_width(monkeypatch):
    monkeypatch.setattr(terminal.console, "_width", 80)
    output = CliRunner().invoke(app, ["claims"]).output
    assert max(map(len, output.splitlines())) <= 80
    assert "Eq(" not in output


def test_an_ascii_console_gets_ascii(monkeypatch):
    screen = io.TextIOWrapper(io.BytesIO(), "ascii")
    monkeypatch.setattr(terminal.console, "_file", screen)
    terminal.say("\N{GREEK SMALL LETTER ETA} is \N{MINUS SIGN}1 ± 2")
    screen.seek(0)
    assert screen.read() == "\\u03b7 is -1 +- 2\n"


@pytest.mark.parametrize(("cores", "n_jobs"), [(1, None), (2, 2), (64, 8)])
def test_the_default_is_a_worker_a_core_up_to_eight(run, cores, n_jobs):
    assert run(cores=cores).exit_code == 0
    assert run.n_jobs == n_jobs


@pytest.mark.filterwarnings("error")
def test_ctrl_c_while_the_workers_start_prints_nothing(monkeypatch):
    def started(tasks, n_jobs):
        return in_workers([joblib.delayed(time.sleep)(1)] * 2, 2)

    monkeypatch.setattr(verify_command, "in_workers", started)
    monkeypatch.setattr(verify_command, "_load", mock.Mock(side_effect=KeyboardInterrupt))
    result = CliRunner().invoke(app, ["verify"], catch_exceptions=False)
    assert (result.exit_code, result.output) == (130, "")
