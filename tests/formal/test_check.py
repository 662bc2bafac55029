"""Each way to make the theorems say less than they seem to must fail the check."""

import re

import pytest
from sympy import Rational

from proofs_checks import Claim, collect
from proofs_checks.formal import _axioms, _formulas, _pins
from proofs_checks.formal._check import all_sources, check
from proofs_checks.formal._coq import Build, CheckFailedError
from theory import Statement
from theory.statements import binomial, histogram

QUARTER = "Proof. intros q _ _. pose proof (pow2_ge_0 (q - 1 / 2)). lra. Qed."


def edited(module, *replacements):
    sources = all_sources(collect())
    for old, new in replacements:
        assert sources[module].count(old) == 1
        sources[module] = sources[module].replace(old, new)
    return sources


def with_quarter(bound):
    name, q = "binomial.variance_le_quarter", binomial.q
    claim = Claim(name, Statement(binomial.is_probability, q * (1 - q) <= bound))
    return all_sources([claim if each.name == name else each for each in collect()])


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
    sources = edited("Pointwise", (QUARTER, "Admitted."))
    fails(build, sources, "unchecked: Pointwise.binomial_variance_le_quarter.", pin=True)
    assert not _pins.PINS.exists()


def test_a_new_axiom_fails(build):
    sources = edited(
        "Pointwise",
        ("Import ListNotations.", "Import ListNotations. Axiom anything : False."),
        (QUARTER, "Proof. destruct anything. Qed."),
    )
    fails(build, sources, "unchecked: Pointwise.anything.")


def test_a_weakened_pointwise_theorem_fails(build):
    sources = edited(
        "Pointwise",
        (
            ": Formulas.binomial_variance_le_quarter.",
            ": forall q, 0 < q -> q < 1 -> q - q * q < 1.",
        ),
    )
    fails(build, sources, "Ties.v does not compile")


def test_a_weakened_general_theorem_fails(build):
    sources = edited(
        "Neighbors",
        ("(2 <= K)%nat -> posterior", "(2 <= K <= 3)%nat -> posterior"),
        ("intros HK [Heta Hvector]", "intros [HK _] [Heta Hvector]"),
    )
    fails(build, sources, "differ from statements.txt: Neighbors.mean_cover_hart.")


def test_a_changed_definition_under_an_unchanged_theorem_fails(build):
    sources = edited(
        "Examples",
        ("forall t, 0 <= t <= 1 ->", "forall t, 0 < t < 1 ->"),
        ("apply (Hlaw t Ht)", "apply (Hlaw t); lra"),
    )
    fails(build, sources, "differ from statements.txt: Examples.is_uniform.")


def test_a_removed_theorem_fails(build):
    sources = edited("Neighbors", ("Theorem mean_cover_hart", "Lemma mean_cover_hart"))
    fails(build, sources, "theorems.py names Neighbors.mean_cover_hart")


def test_a_formula_made_false_fails(build):
    fails(build, with_quarter(Rational(1, 5)), "Pointwise.v does not compile")


def test_a_formula_made_weaker_fails_though_the_proof_still_works(build):
    message = "differ from statements.txt: Formulas.binomial_variance_le_quarter."
    fails(build, with_quarter(Rational(1, 3)), message)


def test_a_changed_bound_of_a_general_theorem_fails(build, monkeypatch):
    bound = histogram.estimation_error_le_root.conclusion
    halved = Statement((), bound.lhs <= bound.rhs / 2)
    monkeypatch.setitem(_formulas.INSTANCES, "histogram_estimation_error_le_root", halved)
    fails(build, all_sources(collect()), "Instances.v does not compile")


def test_a_new_pointwise_claim_needs_a_theorem(build):
    claim = Claim("binomial.square", Statement((), binomial.q**2 >= binomial.q - 1))
    fails(build, all_sources([*collect(), claim]), "Pointwise.binomial_square")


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
