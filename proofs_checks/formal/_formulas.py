"""The Coq files that are generated from the claims' records, which tie the proofs to the Python.

A theorem of Pointwise.v proves or refutes a claim's own formula, where no certificate does. One of
Instances.v takes a statement as a predicate of its symbols, and proves it of the quantities in the
general theorems, such as the estimation error for the symbol `estimation`.
"""

import re
from collections.abc import Sequence

from proofs_checks._claims.built_in import BuiltIn
from proofs_checks._engine.verdict import has_own_proof
from proofs_checks.formal._coq import CheckFailedError, Sources, declared
from proofs_checks.formal._translator import binders, implication, proposition
from theory import Statement


def is_tied(theorem: str) -> bool:
    return theorem.startswith(("Pointwise.", "Instances."))


def is_certificate(theorem: str) -> bool:
    return theorem.endswith(".certificate")


def generated(claims: Sequence[BuiltIn], written: Sources) -> dict[str, str]:
    """Formulas.v, which defines each tied formula, and Ties.v, which checks each theorem's type."""
    named = {name: claim for claim in claims for name in claim.theorems}
    proved = declared(written, "Theorem")
    if missing := [name for name in named if name not in proved and not is_certificate(name)]:
        raise CheckFailedError(f"A record names {', '.join(missing)}, which no file proves.")
    if loose := [name for name in filter(is_tied, proved) if name not in named]:
        raise CheckFailedError(
            f"No record names {', '.join(loose)}. Set `pointwise` or `instance`."
        )
    formulas = ["From BayesProof Require Import Sums."]
    ties = ["From BayesProof Require Formulas Pointwise."]
    for claim, theorem in ((c, name) for c in claims for name in filter(is_tied, c.theorems)):
        module, name = theorem.split(".")
        if module == "Pointwise":
            formulas.append(f"Definition {name} : Prop := {_own_formula(claim)}.")
            ties.append(f"Check {theorem} : Formulas.{name}.")
        else:
            formulas.append(f"Definition {name} {_predicate(claim, name, written[module])}.")
    return {"Formulas": "\n\n".join(formulas) + "\n", "Ties": "\n".join(ties) + "\n"}


def _own_formula(claim: BuiltIn) -> str:
    # Coq gives a/0 a value, so it takes a solver to show that the formula has one everywhere.
    if not has_own_proof(claim):
        raise CheckFailedError(f"{claim} has a theorem in Pointwise.v, so give it a Proof() too.")
    return f"{'~ ' if claim.expect == 'refuted' else ''}({proposition(claim.statement)})"


def _predicate(claim: BuiltIn, name: str, instances: str) -> str:
    statement = claim.coq[f"Instances.{name}"]
    tested = (getattr(piece, "statement", None) for piece in claim.evidence or ())
    if not isinstance(statement, Statement) or statement not in (claim.statement, *tested):
        raise CheckFailedError(f"The entry of Instances.{name} must be a statement of {claim}.")
    if not re.search(rf"Theorem {name}\b[^.]*\bFormulas\.{name}\b", instances):
        raise CheckFailedError(f"Instances.{name} must conclude Formulas.{name}.")
    return f"{binders(statement)} : Prop := {implication(statement)}"
