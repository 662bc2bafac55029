"""Try a statement at one point after another, and count the work."""

import contextlib
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import sympy
from flint import fmpq

from proofs_checks._engine.searching.estimates import Estimator
from proofs_checks._engine.searching.region import Region
from proofs_checks._engine.searching.slack import Slack, log_size, slack
from proofs_checks._engine.witnesses import Assignment, Finding
from theory import Statement
from theory._evaluation import Evaluator, UndecidedError, UndefinedError
from theory._precision import working_precision

BITS = 192

_PRECISIONS = {BITS: 1, 768: 2, 3072: 10}  # and the cost of each
_WORK_PER_SYMBOL = 30
_LEAST_TERMS = 200  # that the sums at one point may have
_TIES = 20  # that go to SymPy
_SIMPLE_BITS = 5
WORK_PER_EFFORT = 36_000


class OutOfWorkError(Exception):
    """The work or the time that was allowed has been spent."""


@dataclass(frozen=True)
class Trial:
    """The `slacks` are those of the conclusion's parts, or else of the assumptions that fail."""

    finding: Finding
    point: Assignment
    slacks: list[Slack] = field(default_factory=list)


class Trials:
    """Work is counted in nodes of the formula, so that it is the same on every machine."""

    def __init__(self, statement: Statement, region: Region, budget: int, stop_at: float) -> None:
        self.statement, self.region, self.stop_at = statement, region, stop_at
        self.parts = tuple(sympy.ordered(sympy.And.make_args(statement.conclusion)))
        self.is_strict = not all(isinstance(p, sympy.Le | sympy.Ge | sympy.Eq) for p in self.parts)
        self.work, self.limit, self.budget = 0.0, float(budget), budget
        self.held = self.undecided = self.ties = 0
        self.max_terms = self.least_terms = _LEAST_TERMS
        formulas = sympy.Tuple(*statement.premises, statement.conclusion)
        self._size = _size(formulas)
        summands = (each.args[0] for each in formulas.atoms(sympy.Sum, sympy.Product))
        self._term_size = min(map(_size, summands), default=0) * 0.4 + 4

    @contextlib.contextmanager
    def allowing(self, work: float) -> Iterator[None]:
        """Leave the block once it has done so much work, or the time is up."""
        outer, self.limit = self.limit, min(self.limit, self.work + work)
        try:
            with contextlib.suppress(OutOfWorkError):
                yield
        finally:
            self.limit = outer

    @property
    def is_spent(self) -> bool:
        return self.work >= self.limit or time.monotonic() >= self.stop_at

    def run(self, free: Assignment) -> Trial:
        """Evaluate the statement in balls, at values of the free symbols."""
        self.charge()
        point = free
        try:
            point = self.region.complete(free)
            for bits, cost in _PRECISIONS.items():
                with self._estimating(point, bits, cost) as at:
                    trial = self._read(at)
                if trial or (at.terms and bits > BITS):
                    return trial or Trial("undecided", point)
        except UndefinedError:
            is_whole = len(point) == len(self.statement.symbols)
            return Trial("undefined" if is_whole else "inadmissible", point)
        except UndecidedError:
            pass
        return Trial("undecided", point)

    def level_of(self, expression: sympy.Expr, free: Assignment) -> float:
        """Return log |expression|, or infinity where it has no value or an assumption fails."""
        self.charge()
        with (
            contextlib.suppress(UndefinedError, UndecidedError),
            self._estimating(self.region.complete(free), BITS, 0.3) as at,
        ):
            if all(map(at.holds, self.statement.premises)):
                return log_size(at.value(expression))
        return math.inf

    def exactly(self, trial: Trial, is_guess: bool) -> Finding:
        """Let SymPy try a tie, if that could matter and it has not been asked too often."""
        rationals = [each for each in trial.point.values() if isinstance(each, fmpq)]
        bits = max((each.height_bits() for each in rationals), default=0)
        may_refute = self.is_strict and (is_guess or bits <= _SIMPLE_BITS)
        is_needed = self.held <= self.undecided and bits <= 8 * _SIMPLE_BITS  # as for an identity
        if not (may_refute or is_needed or is_guess) or self.ties >= _TIES * (1 + is_guess):
            return "undecided"
        at = Evaluator(trial.point, max_terms=self.max_terms)
        try:
            if not all(map(at.holds, self.statement.premises)):
                return "inadmissible"
            if may_refute or is_needed:
                return "holds" if at.holds(self.statement.conclusion) else "refutes"
            slack(self.statement.conclusion, at)  # which raises at a pole
            return "undecided"
        except UndefinedError:
            return "undefined"
        except (UndecidedError, ValueError):  # SymPy can contradict itself about a tiny number
            return "undecided"
        finally:
            self.work += at.terms * self._term_size
            self.ties += at.ties if at.symbolic else _TIES  # SymPy ran out of time

    def count_undecided(self) -> None:
        self.undecided += 1
        if not self.held and self.undecided % 10 == 0:  # the assumptions may ask for long sums
            most = max(_LEAST_TERMS, self.budget // 30)
            self.max_terms = self.least_terms = min(4 * self.least_terms, most)

    def charge(self) -> None:
        if self.is_spent:
            raise OutOfWorkError
        self.work += _WORK_PER_SYMBOL * (len(self.statement.symbols) + 2)

    @contextlib.contextmanager
    def _estimating(self, point: Assignment, bits: int, cost: float) -> Iterator[Estimator]:
        at = Estimator(point, self.max_terms)
        try:
            with working_precision(bits):
                yield at
        finally:
            self.work += cost * (self._size + at.terms * self._term_size)

    def _read(self, at: Estimator) -> Trial | None:
        """Return None if more precision is needed."""
        if unmet := [each for each in self.statement.premises if not at.holds(each)]:
            return Trial("inadmissible", at.point, [slack(each, at) for each in unmet])
        slacks = [slack(each, at) for each in self.parts]
        if not any(each.gap < 0 for each in slacks) and not all(e.is_sharp for e in slacks):
            return None
        holds = all(s.gap > 0 or at.holds(p) for s, p in zip(slacks, self.parts, strict=True))
        return Trial("holds" if holds else "refutes", at.point, slacks)


def _size(formula: sympy.Basic) -> int:
    return sum(1 + 2 * bool(node.args) for node in sympy.preorder_traversal(formula))
