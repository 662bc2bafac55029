"""Evidence by sampling, for a mean that cannot be computed exactly."""

import contextlib
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from functools import partial
from numbers import Rational
from typing import Any

import numpy as np
import sympy
from numpy.typing import ArrayLike

from proofs_checks._engine.confidence import mean_interval
from proofs_checks._engine.evidence import Evidence, Run, require_statement
from proofs_checks._engine.proving.attempt import OutOfReachError
from proofs_checks._engine.proving.prover import TIMEOUT, prove
from proofs_checks._engine.proving.smtlib import Translation, substitute
from proofs_checks._engine.results import Outcome
from proofs_checks._engine.shapes import TooLargeError, written_out
from proofs_checks._engine.witnesses import Assignment, Finding, by_name, examine
from proofs_checks._notation.numbers import counted, interval
from theory import Statement
from theory._evaluation import as_exact, as_sympy
from theory._isolation import run_within
from theory._trees import all_of, negation

FALSE_ALARM_BUDGET = 1e-6
_FIRST_BATCH = 32
_GROWTH = 0.3
_MEAN = sympy.Dummy("mean", real=True)
_REASONS = {
    "undecided": "the budget ended before the statement was settled",
    "inadmissible": "an assumption is false, which does not show that the statement is false",
}


@dataclass(frozen=True)
class Statistical(Evidence):
    """Sample a bounded variable until a statement about its mean is settled.

    The statement passes once it holds on the whole confidence interval, and is refuted once its
    conclusion fails on all of it. Either needs the assumptions to hold on all of it. The chance of
    any wrong verdict in one `verify` is at most 1e-6. An equation can be refuted but never passed:
    state a tolerance, as in ``Abs(mean - exact) <= tolerance``.

    Parameters
    ----------
    draw : callable
        ``draw(subject, rng, size)`` returns `size` independent and identically distributed values,
        using the NumPy Generator `rng`.
    bounds : tuple of float
        (low, high), between which every possible value lies.
    known : callable, optional
        ``known(subject)`` returns a dict of exact values for all the symbols but the mean.
    statement : theory.Statement, optional
        What must hold. By default, the claim's own.
    scope : str, optional
        What is sampled, for the report.
    max_draws : int, default 10000
        The number of values after which the evidence is inconclusive.

    Raises
    ------
    TypeError
        If `draw` is not callable, or the statement is not a `Statement`.
    ValueError
        If the bounds are not finite and increasing, or `max_draws` is not a positive integer.

    References
    ----------
    Waudby-Smith, I. and Ramdas, A. (2024). Estimating means of bounded random variables by betting.
    Journal of the Royal Statistical Society, Series B, 86(1), 1-27.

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
            plain = written_out(statement, known).statement if statement._is_indexed else statement
            question = _Question(plain, known, mean)
            run_within(TIMEOUT, question.check_reach)
        except (OutOfReachError, TimeoutError, TooLargeError) as error:
            detail = f"it cannot be decided on an interval of {mean}: {error}"
            return Outcome(self.kind, "inconclusive", self.scope, detail)
        rng, sample = np.random.default_rng(run.seed), np.empty(0)
        verdict: Finding = "undecided"
        while verdict == "undecided" and len(sample) < self.max_draws:
            size = max(_FIRST_BATCH, int(len(sample) * _GROWTH))
            sample = np.append(
                sample, self._batch(run, rng, min(size, self.max_draws - len(sample)))
            )
            low, high = mean_interval(sample, bounds=self.bounds, alpha=run.alpha)
            with contextlib.suppress(TimeoutError):
                verdict = run_within(TIMEOUT, partial(question.on, *self._exactly(low, high)))
        scope = ", ".join(filter(None, (self.scope, counted(len(sample), "draw"))))
        detail = f"{mean} lies in {interval(low, high, 6)}, but for a chance of {run.alpha:.1g}"
        if verdict == "holds":
            formula = "" if statement == run.statement else str(statement)
            return Outcome(self.kind, "passed", scope, detail, formula)
        if verdict == "refutes":
            point = by_name(
                known | {mean: as_exact(np.clip((sample / len(sample)).sum(), low, high))}
            )
            return Outcome(self.kind, "refuted", scope, detail, str(statement), point)
        reason = _REASONS[verdict]
        return Outcome(self.kind, "inconclusive", scope, f"{reason}: {detail}", str(statement))

    def _exactly(self, low: float, high: float) -> tuple[sympy.Rational, sympy.Rational]:
        """Allow for the rounding of exact draws to floats, but stay within the bounds."""
        least, most = map(_readings, self.bounds)
        lower = max(Fraction(low) - Fraction(math.ulp(low)), min(least))
        upper = min(Fraction(high) + Fraction(math.ulp(high)), max(most))
        return sympy.Rational(lower), sympy.Rational(upper)

    def _symbols(self, statement: Statement, subject: Any) -> tuple[sympy.Symbol, Assignment]:
        given = self.known(subject) if self.known else {}
        named = {getattr(key, "name", key): value for key, value in given.items()}
        unknown = [symbol for symbol in statement.symbols if symbol.name not in named]
        if len(unknown) != 1:
            raise ValueError(
                f"The symbols without a value are {unknown}. Exactly one must stand for the mean: "
                "give the others through `known`."
            )
        picked = statement._pick(named | {unknown[0].name: 0})
        return unknown[0], {x: as_exact(value) for x, value in picked.items() if x != unknown[0]}

    def _batch(self, run: Run, rng: np.random.Generator, size: int) -> np.ndarray:
        batch = np.asarray(self.draw(run.subject, rng, size), dtype=float)
        if batch.shape != (size,):
            raise ValueError(f"draw returned shape {batch.shape} when asked for {size} values.")
        return batch


def _readings(bound: Any) -> list[Fraction]:
    """Return what a bound may mean: a float is its binary value, or else the decimal typed."""
    if isinstance(bound, Rational):
        return [Fraction(int(bound.numerator), int(bound.denominator))]
    near = float(bound)
    if isinstance(bound, float | np.floating):
        return [Fraction(near), Fraction(str(bound))]
    return [Fraction(near) + side * Fraction(math.ulp(near)) for side in (-1, 1)]


@dataclass(frozen=True)
class _Question:
    """A statement in which only the mean is unknown."""

    statement: Statement
    known: Assignment
    mean: sympy.Symbol

    def check_reach(self) -> None:
        Translation(Statement(self._in_plain_mean(self.statement.premises), sympy.true))
        Translation(Statement((), *self._in_plain_mean([self.statement.conclusion])))

    def on(self, low: sympy.Rational, high: sympy.Rational) -> Finding:
        """Return what is found at every mean in the interval, or "undecided"."""
        first, last = (
            examine(self.statement, self.known | {self.mean: as_exact(end)}) for end in (low, high)
        )
        if first != last or first not in ("holds", "refutes", "inadmissible"):
            return "undecided"
        *premises, conclusion = self._in_plain_mean(
            [*self.statement.premises, self.statement.conclusion]
        )
        formula = {
            "holds": all_of(*premises, conclusion),
            "refutes": all_of(*premises, negation(conclusion)),
            "inadmissible": negation(all_of(*premises)),
        }[first]
        attempt = prove(Statement((low <= _MEAN, high >= _MEAN), formula), second_opinion=False)
        return first if attempt.outcome.status == "proved" else "undecided"

    def _in_plain_mean(self, formulas: Iterable[sympy.Basic]) -> list[sympy.Basic]:
        """What the mean's declaration says has to be shown, so it must not be taken for granted."""
        values = {symbol: as_sympy(value) for symbol, value in self.known.items()}
        return [substitute(each, values | {self.mean: _MEAN}) for each in formulas]
