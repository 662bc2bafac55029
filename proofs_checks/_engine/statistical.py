"""Evidence by sampling, for a mean that cannot be computed exactly."""

import math
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import sympy
from numpy.typing import ArrayLike

from proofs_checks._engine.evidence import Evidence, Run, counted, require_statement
from proofs_checks._engine.intervals import mean_interval
from proofs_checks._engine.prover import prove
from proofs_checks._engine.results import Outcome
from proofs_checks._engine.smtlib import Translation, UntranslatableError
from proofs_checks._engine.witnesses import Assignment, by_name, examine
from theory import Statement
from theory._evaluation import as_exact, as_sympy

FALSE_ALARM_BUDGET = 1e-6
_FIRST_BATCH = 32
_GROWTH = 0.3


@dataclass(frozen=True)
class Statistical(Evidence):
    """Sample a bounded variable until a statement about its mean is settled.

    The statement passes once it holds on the whole confidence interval, and is refuted once it
    fails on all of it. The chance of any wrong verdict in one `verify` is at most 1e-6. An equation
    can be refuted but never passed: state a tolerance, as in ``Abs(mean - exact) <= tolerance``.

    Parameters
    ----------
    draw : ``draw(subject, rng, size)`` returns `size` independent values, drawn alike with the
        NumPy Generator `rng`.
    bounds : (low, high), between which every possible value lies.
    known : ``known(subject)`` returns exact values for all the symbols but the mean.
    statement : what must hold. By default, the claim's own.
    scope : what is sampled, for the report.
    max_draws : the budget, after which the evidence is inconclusive.

    Examples
    --------
    >>> from proofs_checks import Claim, verify
    >>> mean = sympy.Symbol("mean", real=True)
    >>> draws = Statistical(lambda subject, rng, size: rng.random(size), bounds=(0, 1))
    >>> verify(Claim("mean", Statement((), mean <= 0.6), evidence=draws)).results[0].status
    'passed'
    """

    kind = "statistical"
    draw: Callable[[Any, np.random.Generator, int], ArrayLike]
    _: KW_ONLY
    bounds: tuple[float, float]
    known: Callable[[Any], Mapping[Any, Any]] | None = None
    statement: Statement | None = None
    scope: str = ""
    max_draws: int = 10_000

    def __post_init__(self) -> None:
        if not callable(self.draw):
            raise TypeError(f"draw is {self.draw!r}. Give a function of (subject, rng, size).")
        if len(self.bounds) != 2 or not -math.inf < self.bounds[0] < self.bounds[1] < math.inf:
            raise ValueError(
                f"bounds is {self.bounds!r}. Give finite (low, high), with low < high."
            )
        if self.statement is not None:
            require_statement(self.statement)
        if not isinstance(self.max_draws, int) or self.max_draws < 1:
            raise ValueError(f"max_draws is {self.max_draws!r}. Give a positive integer.")

    def _check(self, run: Run) -> Outcome:
        statement = self.statement or run.statement
        mean, known = self._symbols(statement, run.subject)
        try:
            Translation(Statement((), _of_mean(statement, known, mean)[1]))
        except UntranslatableError as error:
            detail = f"it cannot be decided on an interval of {mean}: {error}"
            return Outcome(self.kind, "inconclusive", self.scope, detail)
        rng, sample = np.random.default_rng(run.seed), np.empty(0)
        while len(sample) < self.max_draws:
            size = max(_FIRST_BATCH, int(len(sample) * _GROWTH))
            sample = np.append(
                sample, self._batch(run, rng, min(size, self.max_draws - len(sample)))
            )
            low, high = mean_interval(sample, bounds=self.bounds, alpha=run.alpha)
            verdict = _on_interval(statement, known, mean, low, high)
            if verdict is not None:
                break
        scope = ", ".join(filter(None, (self.scope, counted(len(sample), "draw"))))
        detail = f"{mean} lies in [{low:.6g}, {high:.6g}], but for a chance of {run.alpha:.1g}"
        formula = "" if verdict and statement == run.statement else str(statement)
        if verdict is None:
            detail = f"the budget ended before the statement was settled: {detail}"
            return Outcome(self.kind, "inconclusive", scope, detail, formula)
        if verdict:
            return Outcome(self.kind, "passed", scope, detail, formula)
        point = by_name(known | {mean: as_exact(np.clip(sample.mean(), low, high))})
        return Outcome(self.kind, "refuted", scope, detail, formula, point)

    def _symbols(self, statement: Statement, subject: Any) -> tuple[sympy.Symbol, Assignment]:
        given = self.known(subject) if self.known else {}
        named = {getattr(key, "name", key): value for key, value in given.items()}
        unknown = [symbol for symbol in statement.symbols if symbol.name not in named]
        if len(unknown) != 1:
            raise ValueError(
                f"The symbols without a value are {unknown}. Exactly one must stand for the mean: "
                "give the others through `known`."
            )
        others = [symbol for symbol in statement.symbols if symbol.name in named]
        return unknown[0], {symbol: as_exact(named[symbol.name]) for symbol in others}

    def _batch(self, run: Run, rng: np.random.Generator, size: int) -> np.ndarray:
        batch = np.asarray(self.draw(run.subject, rng, size), dtype=float)
        if batch.shape != (size,):
            raise ValueError(f"draw returned shape {batch.shape} when asked for {size} values.")
        return batch


def _of_mean(
    statement: Statement, known: Assignment, mean: sympy.Symbol
) -> tuple[sympy.Symbol, sympy.Basic]:
    """Return the statement in one plain symbol. SymPy would take a declared sign for granted."""
    plain = sympy.Dummy(mean.name, real=True)
    values = {symbol: as_sympy(value) for symbol, value in known.items()} | {mean: plain}
    parts = (*statement.premises, statement.conclusion)
    return plain, sympy.And(*(each.xreplace(values) for each in parts))


def _on_interval(
    statement: Statement, known: Assignment, mean: sympy.Symbol, low: float, high: float
) -> bool | None:
    """Return True or False if the statement is that for every mean in the interval."""
    ends = [as_exact(low), as_exact(high)]
    findings = {examine(statement, known | {mean: end}) for end in ends}
    if findings != {"holds"} and not findings <= {"refutes", "inadmissible"}:
        return None
    plain, formula = _of_mean(statement, known, mean)
    holds = findings == {"holds"}
    inside = (plain >= as_sympy(ends[0]), plain <= as_sympy(ends[1]))
    attempt = prove(Statement(inside, formula if holds else ~formula), second_opinion=False)
    return holds if attempt.outcome.status == "proved" else None
