"""Evidence by running code on drawn or listed cases, and comparing exactly."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np
import sympy
from hypothesis.errors import FailedHealthCheck, Flaky, Unsatisfiable, UnsatisfiedAssumption
from hypothesis.strategies import SearchStrategy

from proofs_checks._engine.drawing import find_failure
from proofs_checks._engine.evidence import Evidence, Run, describe_error, require_statement
from proofs_checks._engine.results import Expectation, Outcome
from proofs_checks._notation.numbers import counted
from theory import Statement
from theory._evaluation import as_exact, as_sympy
from theory._printing import all_digits

Values = Mapping[Any, Any]

_CASE_CHARACTERS = 4_000
_SEVERITY = ("inconclusive", "error", "refuted")


@dataclass(frozen=True)
class Property(Evidence):
    """Observe running code on many cases, and hold each observation against a statement.

    Parameters
    ----------
    cases : hypothesis.strategies.SearchStrategy or sequence
        Where the cases come from. Every member of a sequence is run.
    observe : callable
        ``observe(subject, case)`` runs the code and returns a value for each symbol, as a dict, or
        several such dicts. A vector takes a list, as in `theory.Statement.violated_at`. It asserts
        nothing. A float counts at its exact binary value. The code has to meet the statement's
        assumptions too, so a false assumption fails the claim.
    statement : theory.Statement, optional
        What must hold. By default, the claim's own.
    scope : str, optional
        What the cases are, for the report.
    examples : sequence, optional
        Cases to run before any is drawn.
    effort : float, default 1
        The number of cases to draw, as a multiple of `max_examples`.

    Raises
    ------
    TypeError
        If the cases, `observe` or the statement is of another type.
    ValueError
        If the effort is not positive and finite.

    Examples
    --------
    >>> from hypothesis import strategies as st
    >>> from sympy import Eq, symbols
    >>> from proofs_checks import Claim, verify
    >>> x, y = symbols("x y", real=True)
    >>> runs = Property(st.integers(), lambda subject, case: {x: case, y: subject(case)})
    >>> claim = Claim("abs", Statement((), Eq(y, abs(x))), evidence=runs, subject=abs)
    >>> verify(claim).results[0].status
    'passed'
    """

    kind = "property"
    cases: SearchStrategy[Any] | Sequence[Any]
    observe: Callable[[Any, Any], Values | Iterable[Values]]
    _: KW_ONLY
    statement: Statement | None = None
    scope: str = ""
    examples: Sequence[Any] = ()
    effort: float = 1.0

    def __post_init__(self) -> None:
        if not isinstance(self.cases, SearchStrategy | Sequence):
            raise TypeError(f"cases is {self.cases!r}. Give a Hypothesis strategy or a list.")
        if not callable(self.observe):
            raise TypeError(f"observe is {self.observe!r}. Give a function of (subject, case).")
        if self.statement is not None:
            require_statement(self.statement)
        if not 0 < self.effort < math.inf:
            raise ValueError(f"effort is {self.effort!r}. Give a positive multiple, such as 0.5.")

    def _check(self, run: Run) -> Outcome:
        statement = self.statement or run.statement
        if not statement.conclusion.free_symbols:
            return Outcome(
                self.kind,
                "inconclusive",
                detail=f"the conclusion, {statement.conclusion}, has no symbol to observe",
            )
        judge = _Judge(statement, self.observe, run.subject, run.expect)
        drawn = self.cases if isinstance(self.cases, SearchStrategy) else None
        listed = [*self.examples, *(() if isinstance(self.cases, SearchStrategy) else self.cases)]
        if not any(map(judge.fails, listed)) and drawn is not None:
            budget = math.ceil(run.max_examples * self.effort)
            try:
                find_failure(drawn, judge.fails, max_examples=budget, rng=run.seed)
            except (FailedHealthCheck, Unsatisfiable) as error:
                judge.record(Outcome(self.kind, "inconclusive", detail=str(error).split("\n")[0]))
            except Flaky:
                if judge.failure is None:  # otherwise it failed once, and once is enough
                    raise
        if judge.failure:
            return replace(judge.failure, scope=self.scope)
        if not judge.observed:
            return Outcome(self.kind, "inconclusive", self.scope, "no case gave an observation")
        scope = ", ".join(filter(None, (self.scope, counted(judge.observed, "case"))))
        formula = "" if statement == run.statement else str(statement)
        return Outcome(self.kind, "passed", scope, formula=formula)


@dataclass
class _Judge:
    """Runs cases, and keeps the gravest failure: the latest of that kind, as it is the simplest."""

    statement: Statement
    observe: Callable[[Any, Any], Values | Iterable[Values]]
    subject: Any
    expect: Expectation
    observed: int = 0
    failure: Outcome | None = None

    def fails(self, case: Any) -> bool:
        """Run one case. Only a failure as grave as the worst so far counts for shrinking."""
        try:
            outcome = self._judge(case)
        except UnsatisfiedAssumption:
            raise
        except (Exception, SystemExit) as error:
            outcome = Outcome("property", "error", detail=describe_error(error))
        if outcome is None:
            return False
        with all_digits():
            text = repr(case)
        text = text if len(text) <= _CASE_CHARACTERS else f"{text[:_CASE_CHARACTERS]} ..."
        return self.record(replace(outcome, case=text)) and outcome.status != "inconclusive"

    def record(self, outcome: Outcome) -> bool:
        worst = self.failure or outcome
        if _SEVERITY.index(outcome.status) < _SEVERITY.index(worst.status):
            return False
        self.failure = outcome
        return True

    def _judge(self, case: Any) -> Outcome | None:
        observed = self.observe(self.subject, case)
        if not isinstance(observed, Iterable):
            raise TypeError(f"observe returned {observed!r}. Return a dict of the symbols' values.")
        observations = [observed] if isinstance(observed, Mapping) else list(observed)
        self.observed += bool(observations)
        failures = (self._compare(values) for values in observations)
        return next(filter(None, failures), None)

    @all_digits()
    def _compare(self, values: Values) -> Outcome | None:
        picked = self.statement._pick(values)
        unreal = [symbol.name for symbol, value in picked.items() if _is_not_finite(value)]
        if unreal:
            formula, detail = f"{unreal[0]} is a real number", "the code gave NaN or an infinity"
        else:
            try:
                broken = self.statement.violated_at(picked)
            except ArithmeticError as error:
                return Outcome("property", "inconclusive", detail=str(error))
            if broken is None:
                return None
            part = "an assumption" if broken in self.statement.premises else "the conclusion"
            formula, detail = str(broken), f"{part} is false"
        if self.expect == "refuted" and detail != "the conclusion is false":
            detail += ", which does not show that the statement is false"
            return Outcome("property", "inconclusive", "", detail, formula)
        point = {
            symbol.name: sympy.sympify(value)
            if symbol.name in unreal
            else as_sympy(as_exact(value))
            for symbol, value in picked.items()
        }
        return Outcome("property", "refuted", "", detail, formula, point)


def _is_not_finite(value: Any) -> bool:
    if isinstance(value, sympy.Expr):
        return value in (sympy.nan, sympy.zoo, sympy.oo, -sympy.oo)
    return isinstance(value, float | np.floating) and not np.isfinite(value)
