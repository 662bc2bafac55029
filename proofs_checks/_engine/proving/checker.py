"""Replay a proof. Nothing else says that the rules have proved a statement.

It takes nothing from the finder but the rules to apply and a point. The goals are read from the
statement, and each rule works out its own premises.
"""

from collections.abc import Sequence

import sympy

from proofs_checks._engine.proving.algebra.polynomials import StuckError
from proofs_checks._engine.proving.reading import check_names, read
from proofs_checks._engine.proving.rules import RULES
from proofs_checks._engine.proving.sequents import Derivation, Sequent, premises
from proofs_checks._engine.witnesses import Assignment, examine
from theory import Statement


def is_proof(statement: Statement, point: Assignment, derivations: Sequence[Derivation]) -> bool:
    """Whether the point meets the assumptions, and the derivations show each goal in turn."""
    check_names(statement)
    return is_admissible(statement, point) and all_follow(read(statement).goals, derivations, set())


def is_admissible(statement: Statement, point: Assignment) -> bool:
    return examine(Statement(statement.assuming, sympy.true), point) == "holds"


def follows(goal: Sequent, derivation: Derivation, shown: set[Sequent]) -> bool:
    if goal not in shown:
        if type(derivation.rule) not in RULES:
            return False
        try:
            if not all_follow(premises(derivation.rule, goal), derivation.branches, shown):
                return False
        except StuckError:
            return False
        shown.add(goal)
    return True


def all_follow(
    goals: Sequence[Sequent], derivations: Sequence[Derivation], shown: set[Sequent]
) -> bool:
    pairs = zip(goals, derivations, strict=False)
    return len(goals) == len(derivations) and all(follows(*pair, shown) for pair in pairs)
