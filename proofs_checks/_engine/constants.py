"""The sharp constant of a bound, by bisection between a proof and a counterexample."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

import sympy

from proofs_checks._engine.evidence import require_statement
from proofs_checks._engine.proof import check_timeout
from proofs_checks._engine.prover import TIMEOUT, prove
from proofs_checks._engine.results import Outcome, Point
from proofs_checks._engine.search import search
from proofs_checks._engine.seeds import Seed, as_seed
from proofs_checks._engine.witnesses import Assignment, examine
from theory import Statement
from theory._evaluation import as_exact

_PROVED_WIDTH = sympy.Rational(1, 10**9)
_TESTED_WIDTH = sympy.Rational(1, 10**4)
_SEARCH_EFFORT = 20
_BRACKETS = ({"proved", "refuted"}, {"passed", "refuted"})
_PROBES = (1, 0, *(sign * 2**k for k in (1, 2, 4, 8, 16, 40) for sign in (1, -1)))
_SMALL_PROBES = (-1, *(sympy.Rational(sign, 2**k) for k in (1, 2, 4, 8, 20) for sign in (1, -1)))


@dataclass(frozen=True)
class BestConstant:
    """A bracket around the sharp constant.

    Attributes
    ----------
    value : the best constant with which the statement holds: one end of the bracket.
    low, high : the bracket. The statement fails at the end that is not `value`.
    witness : the other symbols' values at which it fails there.
    status : "proved" if the statement is proved at `value`, and the witness is proved to refute
        every constant from the other end on. "passed" if either is only tested. "inconclusive" if
        there is no such bracket within 1e-4; `detail` says why, and what is unknown is None.
    """

    status: Literal["proved", "passed", "inconclusive"]
    value: sympy.Rational | None = None
    low: sympy.Rational | None = None
    high: sympy.Rational | None = None
    witness: Point | None = None
    detail: str = ""


def best_constant(
    statement: Statement, symbol: sympy.Symbol, *, timeout: float = TIMEOUT, rng: Seed = 0
) -> BestConstant:
    """Return the least value of `symbol` with which the statement holds, or else the greatest.

    A proved bracket is narrowed to a relative width of 1e-9, and a tested one to 1e-4. `timeout`
    is the seconds for each solver call, and `rng` seeds the search where there is no proof.

    Examples
    --------
    >>> q, c = sympy.symbols("q c", real=True)
    >>> best = best_constant(Statement((q >= 0, q <= 1), q * (1 - q) <= c), c)
    >>> best.value, best.witness, best.status
    (1/4, {'q': 1/2}, 'proved')
    """
    require_statement(statement)
    check_timeout(timeout)
    if symbol not in statement.symbols:
        raise ValueError(
            f"{symbol!r} is not one of the statement's symbols {statement.symbols}. "
            "Give the very Symbol that stands for the constant."
        )
    return _Bisection(statement, symbol, timeout, as_seed(rng)).run()


@dataclass
class _Bisection:
    statement: Statement
    symbol: sympy.Symbol
    timeout: float
    seed: int
    good: sympy.Rational | None = None
    bad: sympy.Rational | None = None
    is_provable: bool = True
    is_proved: bool = False
    witnesses: list[Assignment] = field(default_factory=list)
    witness: Point = field(default_factory=dict)
    obstacle: str = ""
    tried: dict[sympy.Rational, Outcome] = field(default_factory=dict)

    def run(self) -> BestConstant:
        for probe in self._probes():
            self._try(probe)
            # Neighbours alone: an undecided constant between them, as 0 is for 1/c, is no boundary.
            for pair in pairwise(sorted(self.tried)):
                if {self.tried[each].status for each in pair} in _BRACKETS:
                    for end in pair:
                        self._try(end)
                    self._narrow()
                    return self._certify()
        if self.good is not None and self.bad is not None:
            return BestConstant("inconclusive", detail=self.obstacle)
        seen = "holds" if self.good is not None else "fails" if self.bad is not None else None
        detail = f"the statement {seen} at every {self.symbol} that could be decided"
        return BestConstant("inconclusive", detail=detail if seen else self.obstacle)

    @property
    def _own_premises(self) -> list[sympy.Basic]:
        return [each for each in self.statement.premises if each.free_symbols == {self.symbol}]

    def _allowed(self, constants: Iterable[sympy.Rational]) -> list[sympy.Rational]:
        """Leave out the constants that the assumptions forbid."""
        own = Statement(self._own_premises, sympy.true)
        return [c for c in dict.fromkeys(constants) if examine(own, {self.symbol: c}) == "holds"]

    def _probes(self) -> list[sympy.Rational]:
        stated = sorted(sympy.Tuple(*self._own_premises).atoms(sympy.Rational))
        odd = [each + 1 for each in _PROBES] if self.symbol.is_odd else []
        return self._allowed(map(sympy.Rational, (*_PROBES, *_SMALL_PROBES, *stated, *odd)))

    def _at(self, constant: sympy.Rational) -> Statement:
        # An equation, not a substitution: SymPy would simplify a zero denominator away.
        fixed = sympy.Eq(self.symbol, constant)
        return Statement((*self.statement.assuming, fixed), self.statement.conclusion)

    def _decide(self, constant: sympy.Rational) -> Outcome:
        statement = self._at(constant)
        if self.is_provable:
            attempt = prove(statement, timeout=self.timeout, second_opinion=False)
            if not attempt.worth_searching or (self.is_proved and self.bad is not None):
                return attempt.outcome  # a narrower bracket is not worth the loss of its proof
            self.is_provable = False
        return search(statement, effort=_SEARCH_EFFORT, rng=self.seed, starts=self.witnesses[-3:])

    def _try(self, constant: sympy.Rational) -> bool:
        """Move one end of the bracket to this constant, and return whether it was decided."""
        outcome = self.tried[constant] = self.tried.get(constant) or self._decide(constant)
        if outcome.status in ("proved", "passed"):
            self.good, self.is_proved = constant, outcome.status == "proved"
        elif outcome.counterexample is not None:
            self.bad, self.witness = constant, outcome.counterexample
            point = {each: as_exact(self.witness[each.name]) for each in self.statement.symbols}
            self.witnesses.append(point)
        else:
            self.obstacle = outcome.detail
            return False
        return True

    def _bracket(self) -> list[sympy.Rational]:
        return sorted(end for end in (self.good, self.bad) if end is not None)

    def _is_narrow(self, tolerance: sympy.Rational) -> bool:
        low, high = self._bracket()
        if self.symbol.is_integer and high - low <= 2 and not self._inside():
            return True
        return bool(high - low <= tolerance * max(abs(low), abs(high), tolerance))

    def _inside(self) -> list[sympy.Rational]:
        """Return constants to try next. Simple ones, so that a sharp 2 or 1/3 is hit and kept."""
        low, high = self._bracket()
        if self.symbol.is_integer:
            near = [(low + high) // 2 + step for step in (0, 1, -1)]
        else:
            sixth = (high - low) / 6
            near = [
                _simplest(low + i * sixth, low + j * sixth) for i, j in ((2, 4), (1, 2), (4, 5))
            ]
        return self._allowed(each for each in near if low < each < high)

    def _narrow(self) -> None:
        while not self._is_narrow(_PROVED_WIDTH if self.is_provable else _TESTED_WIDTH):
            if not any(map(self._try, self._inside())):
                return
        low, high = self._bracket()
        for simplest in self._allowed({_simplest(low, high)} - {low, high}):
            self._try(simplest)

    def _certify(self) -> BestConstant:
        """Prove the good end with both solvers, and that no constant past the bad end will do."""
        low, high = self._bracket()
        if not self._is_narrow(_TESTED_WIDTH):
            detail = (
                f"the bracket could not be narrowed: {self.obstacle or 'the assumptions cut it'}"
            )
            return BestConstant("inconclusive", None, low, high, detail=detail)
        witness = {name: each for name, each in self.witness.items() if name != self.symbol.name}
        beyond = self.symbol <= low if self.bad == low else self.symbol >= high
        fixed = [sympy.Eq(s, witness[s.name]) for s in self.statement.symbols if s.name in witness]
        own = [each for each in self.statement.assuming if each.free_symbols == {self.symbol}]
        refutes = sympy.And(*self.statement.assuming, ~self.statement.conclusion)
        sharp = prove(Statement((*own, beyond, *fixed), refutes), timeout=self.timeout).outcome
        holds = prove(self._at(self.good), timeout=self.timeout).outcome if self.is_proved else None
        if errors := [each.detail for each in (sharp, holds) if each and each.status == "error"]:
            return BestConstant("inconclusive", detail=errors[0])
        is_proved = holds is not None and holds.status == "proved"
        verb = "is proved" if is_proved else "passed a search"
        detail = f"{self.symbol} = {self.good} {verb}; the witness refutes "
        if sharp.status == "proved":
            detail += f"every {beyond}"
        else:
            detail += f"{self.symbol} = {self.bad}, but better constants are not ruled out"
        if is_proved and sharp.status == "proved":
            return BestConstant("proved", self.good, low, high, witness, detail)
        return BestConstant("passed", self.good, low, high, witness, detail)


def _simplest(low: sympy.Rational, high: sympy.Rational) -> sympy.Rational:
    """Return the rational of least denominator in [low, high], by continued fractions."""
    if sympy.ceiling(low) <= high:
        return min(max(sympy.S.Zero, sympy.ceiling(low)), sympy.floor(high))
    whole = sympy.floor(low)
    return whole + 1 / _simplest(1 / (high - whole), 1 / (low - whole))
