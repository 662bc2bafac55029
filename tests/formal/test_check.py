"""Each way to make the theorems say less than they seem to must fail the check.

A fault is planted in a module that nothing requires, where there is one, so little is compiled.
"""

import re

import pytest
from sympy import Rational

from proofs_checks import collect
from proofs_checks._claims.built_in import BuiltIn
from proofs_checks.formal import _axioms, _pins
from proofs_checks.formal._check import all_sources, check, check_certificates
from proofs_checks.formal._coq import Build, CheckFailedError
from proofs_checks.formal._formulas import generated
from theory import Statement
from theory.statements import binomial, false, histogram

QUARTER = "binomial_variance_le_quarter"


def edited(module, *replacements):
    sources = all_sources(collect())
    for old, new in replacements:
        assert sources[module].count(old) == 1
        sources[module] = sources[module].replace(old, new)
    return sources


def with_proof(text, *replacements):
    """The sources, with another proof of the last theorem of Rational.v."""
    sources = edited("Rational", *replacements)
    sources["Rational"] = sources["Rational"].rpartition("Proof.")[0] + text
    return sources


def quarter(bound):
    statement = Statement(binomial.is_probability, binomial.q * (1 - binomial.q) <= bound)
    return BuiltIn("binomial.variance_le_quarter", "", statement=statement, pointwise=True)


def with_claim(claim):
    return all_sources([claim if each.name == claim.name else each for each in collect()])


def only_quarter(bound, theorem=f"Formulas.{QUARTER}"):
    """The sources with one claim, and with its theorem alone in Pointwise.v."""
    sources = all_sources(collect())
    proof = "Proof. intros q _ _. pose proof (pow2_ge_0 (q - 1 / 2)). lra. Qed."
    header = "From BayesProof Require Import Sums.\nFrom BayesProof Require Formulas.\n"
    written = {
        "Sums": sources["Sums"],
        "Pointwise": f"{header}Theorem {QUARTER} : {theorem}.\n{proof}\n",
    }
    return written | generated([quarter(bound)], written)


def fails(build, sources, message, **options):
    with pytest.raises(CheckFailedError, match=re.escape(message)):
        check(build, sources, **options)


def test_the_sources_pass_and_pinning_them_changes_nothing(build, tmp_path, monkeypatch):
    committed = _pins.PINS.read_text("utf-8")
    monkeypatch.setattr(_pins, "PINS", tmp_path / "statements.txt")
    lines = []
    check(build, all_sources(collect()), seed=1, pin=True, progress=lines.append)
    steps = [line.partition(":")[0] for line in lines]
    assert steps == ["coqc", "coqchk", "Print Assumptions", "Evaluation", "Statements"]
    assert set(lines[2].split()) >= _axioms.STANDARD_AXIOMS, "an axiom on the list is not used"
    assert _pins.PINS.read_text("utf-8") == committed


def test_an_admitted_proof_fails_and_cannot_be_pinned(build, tmp_path, monkeypatch):
    monkeypatch.setattr(_pins, "PINS", tmp_path / "statements.txt")
    message = "unchecked: Rational.predict_eq_bayes_decision."
    fails(build, with_proof("Admitted."), message, pin=True)
    assert not _pins.PINS.exists()


def test_a_new_axiom_fails(build):
    axiom = ("Definition point :=", "Axiom anything : False.\nDefinition point :=")
    sources = with_proof("Proof. destruct anything. Qed.", axiom)
    fails(build, sources, "unchecked: Rational.anything.")


def test_a_weakened_pointwise_theorem_fails(build):
    sources = only_quarter(Rational(1, 4), "forall q, 0 < q -> q < 1 -> q - q * q < 1")
    fails(build, sources, "Ties.v does not compile")


def test_a_weakened_general_theorem_fails(build):
    start = "Theorem predict_eq_bayes_decision c"
    sources = edited("Rational", (start, f"{start} (few : (n_classes c <= 3)%nat)"))
    fails(build, sources, "differ from statements.txt: Rational.predict_eq_bayes_decision.")


def test_a_changed_definition_under_an_unchanged_theorem_fails(build):
    sources = edited("Rational", ("(nth k matrix nil) 0%Q", "(nth k matrix nil) 1%Q"))
    fails(build, sources, "differ from statements.txt: Rational.entry.")


def test_a_formula_made_false_fails(build):
    build.compile(only_quarter(Rational(1, 4)))
    fails(build, only_quarter(Rational(1, 5)), "Pointwise.v does not compile")


def test_a_formula_made_weaker_fails_though_the_proof_still_works(build):
    old = false.plug_in_constant_below_two
    smaller = Statement(old.assuming, old.conclusion.lhs <= old.conclusion.rhs / 2)
    options = {"statement": smaller, "pointwise": True, "expect": "refuted"}
    sources = with_claim(BuiltIn("false.plug_in_constant_below_two", "", **options))
    fails(build, sources, "differ from statements.txt: Formulas.false_plug_in_constant_below_two.")


def test_a_certified_formula_made_false_fails():
    statement = Statement((), binomial.q * (1 - binomial.q) <= Rational(1, 5))
    claim = BuiltIn("binomial.variance_le_quarter", "", statement=statement, certified=True)
    with pytest.raises(CheckFailedError, match="variance_le_quarter has no certificate"):
        check_certificates([claim], print)


def test_a_changed_bound_of_a_general_theorem_fails(build):
    bound = histogram.estimation_error_le_root.conclusion
    halved = Statement((), bound.lhs <= bound.rhs / 2)
    coq = {"Instances.histogram_estimation_error_le_root": halved}
    sources = with_claim(
        BuiltIn("histogram.estimation_error_le_root", "", statement=halved, coq=coq)
    )
    del sources["Pointwise"], sources["Ties"]
    fails(build, sources, "Instances.v does not compile")


def test_nothing_is_remembered_of_a_module_whose_requirement_has_changed(tmp_path):
    build, query = Build(tmp_path), "From BayesProof Require Upper. Compute Upper.n."
    upper = "From BayesProof Require Lower. Definition n := Lower.n."
    for value in (1, 2):
        sources = {"Upper": upper, "Lower": f"Definition n := {value}."}
        build.compile(sources)
        assert not list(tmp_path.glob("*-rechecked"))
        assert build.ask(query).split()[1] == str(value)
        _axioms.recheck(build, sources)
        assert len(list(tmp_path.glob("*-rechecked"))) == 2


def alone(tmp_path, text):
    build, sources = Build(tmp_path), {"Small": text}
    build.compile(sources)
    return build, sources


def test_a_librarys_axiom_that_is_not_on_the_list_fails(tmp_path):
    text = """
        From Coq Require Import ProofIrrelevance.
        Theorem before : True. Proof. exact I. Qed.
        Theorem same (p q : True) : p = q. Proof. apply proof_irrelevance. Qed.
        Theorem after : True. Proof. exact I. Qed.
    """
    with pytest.raises(CheckFailedError, match=r"Small\.same rests on \w+\.proof_irrelevance,"):
        _axioms.axioms_used(*alone(tmp_path, text))


@pytest.mark.parametrize(
    "text",
    [
        "Lemma spoilt : False. Admitted.",
        "Unset Guard Checking. Fixpoint spoilt (n : nat) : False := spoilt n.",
        "Unset Positivity Checking. Inductive spoilt := Wrap (f : spoilt -> False).",
        "Unset Universe Checking. Definition spoilt := let T := Type in (T : T).",
    ],
    ids=["unused lemma", "termination", "positivity", "universes"],
)
def test_whatever_escapes_the_kernel_fails(tmp_path, text):
    with pytest.raises(CheckFailedError, match=r"Small\.spoilt"):
        _axioms.recheck(*alone(tmp_path, text))
