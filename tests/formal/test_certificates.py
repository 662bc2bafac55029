"""Coq accepts a sample of certificates, and none that has been tampered with."""

import subprocess

import pytest
import sympy as sp
from sympy import Eq, Piecewise, Rational, Sum, exp, log, sqrt

from proofs_checks import Claim, verify
from proofs_checks._engine.certifying.kernel import RejectedError, checked
from proofs_checks._engine.certifying.library import library
from proofs_checks._engine.certifying.writing import certificate
from proofs_checks._engine.proving.algebra.polynomials import StuckError
from tests.proofs_checks.proving import lemmas, vector_lemmas
from theory import Statement, binary_kl

x, y = sp.symbols("x y", real=True)
k, n = sp.symbols("k n", integer=True)
a = sp.IndexedBase("a", real=True)
PATIENT = 600
PINSKER = Statement((x >= 0, x <= 1, y > 0, y < 1), binary_kl(x, y) >= 2 * (x - y) ** 2)
OF_THE_FIELD = ["conc.hoeffding_lemma", "dgl.hellman_raviv", "basic.jordan", "count.harmonic"]
OF_VECTORS = [
    "cauchy_schwarz",
    "fano",
    "union_bound",
    "some_entry_is_large",
    "majority",
    "exchange",
]
SAMPLE = {
    **{each.name: each.statement for each in lemmas.TRUE if each.name in OF_THE_FIELD},
    **{name: vector_lemmas.lemma(name) for name in OF_VECTORS},
    "room to spare": Statement((x >= 0, x <= 2), exp(x) >= 3 * x / 2 + Rational(7, 8)),
    "one entry": Statement(Eq(k, n), Eq(a[k], a[n])),
    "cube root": Statement((x >= 0, log(1 + x) < 9), x ** Rational(1, 3) <= (x + 2) / 3),
}
# Each is written in Coq, and held against SymPy's own value at x = -3/2 and y = 4.
TERMS = [
    x - y - Rational(2, 3),
    -(x**2) - 2 * (y - x) * x,
    x / y / (x - 1) + y**-2,
    sp.Add(x, sp.Mul(-1, sp.Add(y, -x, evaluate=False), evaluate=False), evaluate=False),
    sqrt(y) + y ** Rational(-3, 2) + (2 * y) ** Rational(1, 3) + y**x,
    abs(x) + sp.Min(x, y, 1) - 3 * sp.Max(x, y, 5),
    Piecewise((1, x > y), (2, Eq(x, y)), (3, (y >= 4) & ~(x > 0)), (5, True)),
    sp.floor(x) + 3 * sp.ceiling(x) + sp.Mod(x, y) + 7 * sp.sign(x) + sp.Heaviside(x),
    log(y, 2, evaluate=False) + sp.cosh(log(y)) + sp.KroneckerDelta(y, 4),
    Sum(k * x**2, (k, 2, 4)) + sp.Product(y + k, (k, 0, 1)),
]


@pytest.fixture(scope="module")
def pinsker():
    return certificate("pinsker", PINSKER, PATIENT)


@pytest.mark.parametrize("name", SAMPLE)
def test_coq_accepts_it(name):
    assert checked(certificate(name, SAMPLE[name], PATIENT), PATIENT)


def test_the_file_needs_nothing_of_ours_and_names_stay_text(tmp_path):
    fun, pi, odd = sp.symbols(["fun", "PI", r"x)\ (y"], real=True)
    vector = sp.IndexedBase("exp", real=True)
    statement = Statement((fun > 0, pi > odd), exp(vector[1]) * fun + pi + sp.pi > odd + 3)
    (result,) = verify(Claim("../fun", statement), coq=tmp_path, timeout=PATIENT).results
    assert (result.evidence[-1].kind, result.evidence[-1].status) == ("kernel", "proved")
    assert [path.name for path in tmp_path.iterdir()] == ["fun.v"]
    subprocess.run(["coqc", "fun.v"], cwd=tmp_path, check=True, capture_output=True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (">= 2 * (x - y) ^ 2", ">= 3 * (x - y) ^ 2", "Coq rejects the file"),
        ("  y < 1 ->", "  y <= 1 ->", "Coq rejects the file"),
        ("else u * ln v", "else u * ln v - 1", "Coq rejects the file"),
        ("Qed.\n\nPrint", "Admitted.\n\nPrint", "it rests on certificate"),
        ("Qed.\n\nLemma step_", "Admitted.\n\nLemma step_", "it rests on step_"),
        ("Print Assumptions certificate.", "", "Coq did not say"),
    ],
    ids=["constant", "assumption", "definition", "admitted", "lemma admitted", "axioms hidden"],
)
def test_a_tampered_certificate_fails(pinsker, old, new, message):
    head, found, tail = pinsker.rpartition(old)
    assert found
    with pytest.raises(RejectedError, match=message):
        checked(head + new + tail, PATIENT)


@pytest.mark.parametrize("term", TERMS, ids=str)
def test_coq_gives_each_operation_sympys_value(term):
    point = {x: Rational(-3, 2), y: 4}
    equation = Eq(term, sp.simplify(term.subs(point).doit()), evaluate=False)
    statement = Statement([Eq(*each) for each in point.items()], equation)
    assert checked(certificate("values", statement, PATIENT), PATIENT)


@pytest.mark.parametrize(
    "statement",
    [
        Statement(x >= 0, x * (1 / x + 0) <= 1 + 1 / x**2),
        Statement((x >= 0, x <= 1), log(x) <= 0),
        Statement((), sqrt(x) + 1 > 0),
        Statement(1 / x >= 0, x >= 0),
        Statement(x <= 0, Piecewise((1, x < 0)) > y - y**2),
        Statement((x >= 0, y <= 0), x**y >= y),
        Statement(n >= 0, Sum(1 / k**2, (k, 0, n)) + x**2 >= 0),
    ],
    ids=str,
)
def test_what_is_true_only_by_coqs_extra_values_gets_no_certificate(statement):
    with pytest.raises(StuckError):
        certificate("undefined", statement, PATIENT)


def test_the_whole_library_compiles():
    header = "From Coq Require Import Reals Lra Lia. From Coq Require Machin. Open Scope R_scope."
    source = "\n".join([header, *library().values(), "Print Assumptions others_pos."])
    assert checked(source, PATIENT)
