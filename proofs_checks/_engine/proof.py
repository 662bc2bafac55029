"""Evidence by proof."""

import time
from collections import Counter
from dataclasses import dataclass, replace

from proofs_checks._engine.evidence import Evidence, Run, require_statement
from proofs_checks._engine.proving.prover import TIMEOUT, prove
from proofs_checks._engine.results import Outcome
from proofs_checks._engine.shapes import shape_symbols
from proofs_checks._notation.text import wrapped
from proofs_checks._notation.values import show_point
from theory import Statement

_POINTWISE = "pointwise"
_MAX_TIMEOUT = 1e6
_SEVERITY = ("proved", "passed", "inconclusive", "refuted", "error")


@dataclass(frozen=True, init=False)
class Proof(Evidence):
    """Prove a statement for all values of its symbols, by Z3 or by the rules of proof.

    Parameters
    ----------
    *statements : theory.Statement
        What to prove, such as one statement for each number of classes, or a lemma. By default,
        the claim's own. A claim is "proved" only if its own statement is among them, and only its
        own can refute it: another that is false leaves it "inconclusive".
    scope : str, default "pointwise"
        How far the proof reaches, for the report, such as "K = 2..8". The default says that the
        formula is about one point x, not about a mean over X. For a statement about vectors it
        becomes "every K", with the symbols in the ranges and the indices, or "every K that the
        assumptions allow" if those mention one of them.
    timeout : float, default 10
        The seconds allowed for each statement. A `timeout` given to `verify` takes its place.

    Raises
    ------
    TypeError
        If one of the statements is not a `Statement`.
    ValueError
        If the timeout is not above 0 and at most 1e6.

    Examples
    --------
    >>> from sympy import symbols
    >>> from proofs_checks import Claim, verify
    >>> q = symbols("q", real=True)
    >>> claim = Claim("quarter", Statement((), 4 * q * (1 - q) <= 1), evidence=Proof())
    >>> verify(claim).results[0].status
    'proved'
    """

    kind = "proof"
    statements: tuple[Statement, ...]
    scope: str
    timeout: float

    def __init__(
        self, *statements: Statement, scope: str = "pointwise", timeout: float = TIMEOUT
    ) -> None:
        for statement in statements:
            require_statement(statement)
        check_timeout(timeout)
        vars(self).update(statements=statements, scope=scope, timeout=timeout)

    def _covers(self, statement: Statement) -> bool:
        return not self.statements or statement in self.statements

    def _check(self, run: Run) -> Outcome:
        outcomes, start = {}, time.monotonic()
        statements = self.statements or (run.statement,)
        for number, statement in enumerate(statements, 1):
            seconds = self.timeout
            if run.timeout is not None:  # an equal share, and what the earlier ones have left
                share = run.timeout / len(statements)
                seconds = max(share, start + number * share - time.monotonic())
            outcomes[statement] = outcome = prove(statement, timeout=seconds).outcome
            if statement == run.statement and outcome.status == "refuted":
                return outcome
        worst = max(outcomes, key=lambda each: _SEVERITY.index(outcomes[each].status))
        outcome = outcomes[worst]
        if outcome.status == "refuted":
            where = show_point(outcome.counterexample or {})
            detail = (
                f"this lemma is false{where and ' at '}{where}, which does not refute the claim"
            )
            return Outcome(self.kind, "inconclusive", self.scope, detail, str(worst))
        if outcome.status != "proved":
            return outcome if worst == run.statement else replace(outcome, formula=str(worst))
        return Outcome(
            self.kind,
            "proved",
            reach(worst) if self.scope == _POINTWISE else self.scope,
            detail=_credit([outcome.detail for outcome in outcomes.values()]),
            formula="" if self._covers(run.statement) else "\n".join(map(str, outcomes)),
            steps=outcome.steps if list(outcomes) == [run.statement] else _under_headings(outcomes),
        )


def reach(statement: Statement) -> str:
    """Say how far a proof reaches. Any assumption on K may limit it, even one about a sum."""
    counts = shape_symbols(statement) if statement._is_indexed else ()
    if not counts:
        return _POINTWISE
    is_limited = any(each.has(*counts) for each in statement.assuming)
    is_limited |= any(each.is_even is not None for each in counts)
    return f"every {', '.join(map(str, counts))}" + " that the assumptions allow" * is_limited


def check_timeout(timeout: float) -> None:
    if isinstance(timeout, str) or not 0 < timeout <= _MAX_TIMEOUT:
        raise ValueError(f"timeout is {timeout!r}. Give seconds, above 0 and at most 1e6.")


def _under_headings(outcomes: dict[Statement, Outcome]) -> tuple[str, ...]:
    return tuple(
        line
        for statement, outcome in outcomes.items()
        if outcome.steps
        for line in (wrapped(statement, start="Proof of: "), *(f"  {x}" for x in outcome.steps))
    )


def _credit(details: list[str]) -> str:
    counts, total = Counter(part for each in details for part in each.split("; ")), len(details)
    return "; ".join(
        part if n == total else f"{part} on {n} of {total}" for part, n in counts.items()
    )
