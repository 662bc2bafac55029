"""docs/trust.md, theorems.py and statements.txt say what the claims and the proofs are.

None of this needs Coq.
"""

import re
from pathlib import Path

import pytest

from proofs_checks import Proof, collect
from proofs_checks.formal._axioms import STANDARD_AXIOMS
from proofs_checks.formal._coq import declared, written_sources
from proofs_checks.formal._formulas import INSTANCES, coq_name, formulas_file, is_pointwise
from proofs_checks.formal._pins import PINS
from proofs_checks.formal.theorems import THEOREMS

PAGE = (Path(__file__).parents[2] / "docs/trust.md").read_text("utf-8")
ROWS = [line[2:-2].split(" | ") for line in re.findall(r"(?m)^\| `\w+\.\w+` \|.*", PAGE)]
CELLS = {name.strip("`"): cells for name, *cells in ROWS}
SOURCES = written_sources() | {"Formulas": formulas_file(collect())}
PROVED = declared(SOURCES, "Theorem")
TESTS = {"property": "cases", "statistical": "sampling"}
TIED = ("Pointwise.", "Instances.")


def solver_cell(claim):
    proofs = [piece for piece in claim.evidence if isinstance(piece, Proof)]
    scopes = [p.scope if p._covers(claim.statement) else f"lemma: {p.scope}" for p in proofs]
    return "; ".join(scopes) or "-"


def trials_cell(claim):
    kinds = {piece.kind for piece in claim.evidence}
    return ", ".join(word for kind, word in TESTS.items() if kind in kinds) or "-"


def test_the_page_has_one_row_for_each_claim():
    assert sorted(row[0].strip("`") for row in ROWS) == sorted(map(str, collect()))


@pytest.mark.parametrize("claim", collect(), ids=str)
def test_a_row_says_what_the_evidence_is(claim):
    kernel, solver, tested, _ = CELLS[claim.name]
    assert (solver, tested) == (solver_cell(claim), trials_cell(claim))
    theorems = THEOREMS.get(claim.name, ())
    general = [name for name in theorems if not name.startswith(TIED)]
    assert re.findall(r"`(.*?)`", kernel) == general
    assert ("Formula" in kernel) == (len(general) < len(theorems))
    assert (kernel == "-") == (not theorems)


def test_the_page_names_only_theorems_that_exist_and_counts_the_axioms():
    assert set(re.findall(r"`([A-Z]\w+\.\w\w+)`", PAGE)) - {"File.name"} <= set(PROVED)
    assert ("Eight axioms" in PAGE, len(STANDARD_AXIOMS)) == (True, 8)


def test_theorems_are_listed_under_claims_and_are_proved():
    assert set(THEOREMS) <= set(map(str, collect()))
    listed = {name for names in THEOREMS.values() for name in names}
    assert {name for name in PROVED if name.startswith(TIED)} <= listed <= set(PROVED)


@pytest.mark.parametrize("claim", collect(), ids=str)
def test_a_formula_that_coq_proves_is_the_claims_own(claim):
    theorems = THEOREMS.get(claim.name, ())
    pointwise = [f"Pointwise.{coq_name(claim)}"] if is_pointwise(claim) else []
    assert [name for name in theorems if name.startswith("Pointwise.")] == pointwise
    own = [claim.statement, *(getattr(piece, "statement", None) for piece in claim.evidence)]
    for module, name in (name.split(".") for name in theorems):
        assert module != "Instances" or INSTANCES[name] in own


def test_every_theorem_is_pinned_with_each_definition_under_it():
    pins = PINS.read_text("utf-8")
    pinned = set(re.findall(r"(?m)^## (.*)", pins))
    assert set(PROVED) <= pinned
    # Constructors and fields are printed with their type.
    types = " ".join(re.findall(r"(?ms)^(?:Inductive|Record) .*?(?:\n\n|\Z)", pins))
    parts = set(re.findall(r"\w+", types))
    used = re.findall(rf"(?<![\w.])((?:{'|'.join(SOURCES)})\.(\w+))", pins)
    assert {name for name, short in used if name not in pinned and short not in parts} == set()
