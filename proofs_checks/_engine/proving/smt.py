"""Prove a statement with Z3, or refute it, with cvc5 as a second opinion.

A proof needs three answers: no counterexample exists, the statement is defined wherever it has to
be, and some point meets the assumptions. A point from a solver counts only once `theory` has
confirmed it exactly, so the solver is trusted for "unsat" alone.
"""

import time
from collections.abc import Mapping
from typing import Any

import sympy
from flint import fmpq

from proofs_checks._engine.proving.attempt import Attempt, Goal, OutOfReachError, given_up, settled
from proofs_checks._engine.proving.smtlib import Translation
from proofs_checks._engine.proving.solvers import Answer, SolverError, ask
from proofs_checks._engine.witnesses import (
    Assignment,
    Finding,
    examine,
    refutation,
    undefined_at,
)
from theory import Statement
from theory._evaluation import Exact

_SECOND_OPINION_SECONDS = 2.0


def by_solvers(goal: Goal) -> Attempt:
    return _Questions(goal).run()


def admissible_point(statement: Statement, timeout: float) -> Assignment | None:
    """Return a point that meets those assumptions that the solver understands, if it finds one."""
    understood = []
    for assumption in statement.assuming:
        try:
            Translation(Statement([assumption], sympy.true))
        except OutOfReachError:
            continue
        understood.append(assumption)
    part = Statement(understood, sympy.true)
    questions = _Questions(Goal(part, time.monotonic() + timeout, second_opinion=False))
    return questions.find(questions.translation.admissible, "holds")[1]


def counterexample(statement: Statement, timeout: float) -> tuple[str, Assignment | None]:
    """Return Z3's answer to whether there is a counterexample, and one that is confirmed."""
    questions = _Questions(Goal(statement, time.monotonic() + timeout, second_opinion=False))
    answer, point = questions.find(questions.translation.counterexample, "refutes")
    return answer.verdict, point


class _Questions:
    def __init__(self, goal: Goal) -> None:
        self.statement, self.deadline, self.patience = goal.statement, goal.deadline, goal.patience
        self.second_opinion, self.confirmed = goal.second_opinion, True
        self.translation = Translation(goal.statement)

    def run(self) -> Attempt:
        statement, translation = self.statement, self.translation
        answer, point = self.find(translation.counterexample, "refutes")
        if point is not None:
            detail = f"{self._credit()}; the witness is confirmed exactly"
            return Attempt(refutation("proof", statement, point, detail, self.deadline))
        if answer.verdict != "unsat":
            return self._gave_up("decide it", answer)
        if translation.undefined:
            answer, point = self.find(translation.undefined, "undefined")
            if point is not None:
                return settled("inconclusive", undefined_at(statement, point, self.deadline))
            if answer.verdict != "unsat":
                return self._gave_up("show it defined everywhere", answer)
        answer, point = self.find(translation.admissible, "holds")
        if answer.verdict == "unsat":
            return settled("inconclusive", "vacuous: no point meets the assumptions")
        if point is None:
            return self._gave_up("find a point that meets the assumptions", answer)
        return settled("proved", self._credit())

    def find(self, query: str, finding: Finding) -> tuple[Answer, Assignment | None]:
        """Ask for a point. Integers are first relaxed to reals, where the solver is complete."""
        for integers in (False, True) if self.translation.has_integers else (False,):
            is_last = integers == self.translation.has_integers
            script = self.translation.script(query, integers=integers)
            share = (self.deadline - time.monotonic()) * (0.9 if is_last else 0.4)
            seconds = min(share, self.patience)
            answer = ask("z3", script, list(self.translation.variables.values()), seconds=seconds)
            point = self._confirm(answer, finding)
            if point is not None or answer.verdict == "unsat" or is_last:
                break
        if self.second_opinion and answer.verdict != "unknown":
            self._cross_check(script, answer)
        return answer, point

    def _confirm(self, answer: Answer, finding: Finding) -> Assignment | None:
        if answer.verdict != "sat":
            return None
        variables = self.translation.variables.items()
        point = {symbol: _read(answer.model[name]) for symbol, name in variables}
        return point if examine(self.statement, point) == finding else None

    def _cross_check(self, script: str, first: Answer) -> None:
        seconds = min(_SECOND_OPINION_SECONDS, (self.deadline - time.monotonic()) / 4)
        second = ask("cvc5", script, seconds=seconds)
        if second.verdict == "unknown":
            self.confirmed = False
        elif second.verdict != first.verdict:
            raise SolverError(
                f"the solvers contradict each other: Z3 says {first.verdict} and cvc5 says "
                f"{second.verdict}, of\n{script}"
            )

    def _credit(self) -> str:
        both = "Z3 and cvc5" if self.confirmed else "Z3 with cvc5 unknown"
        return both if self.second_opinion else "Z3"

    @staticmethod
    def _gave_up(task: str, answer: Answer) -> Attempt:
        reason = answer.reason if answer.verdict == "unknown" else "its point failed an exact check"
        reason = "out of time" if reason in ("timeout", "canceled") else reason
        return given_up(f"Z3 could not {task}: {reason}")


def _read(value: str | Mapping[str, Any]) -> Exact:
    if isinstance(value, str):
        return fmpq(value)
    coefficients = [sympy.Rational(each) for each in reversed(value["coefficients"])]
    root = sympy.rootof(sympy.Poly(coefficients, sympy.Symbol("t")), value["index"])
    return fmpq(int(root.p), int(root.q)) if root.is_Rational else root
