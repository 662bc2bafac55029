"""The sharp constant of a bound, by bisection between a proof and a counterexample.

Constants are tried from far below upwards, so that the first to hold is the least that is known.
The bracket under it is narrowed, and a solver is then asked for a constant further down that the
counterexamples leave standing. Only where there is no least constant is the same done from above.

Beyond algebra, searches and climbs narrow the bracket. The constant is then recognised from the
best counterexample, and the statement is proved at that one value.
"""

import math
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Literal

import sympy
from flint import fmpq

from proofs_checks._engine.constants.candidates import Candidates
from proofs_checks._engine.constants.climbing import TINIEST
from proofs_checks._engine.evidence import require_statement
from proofs_checks._engine.proof import check_timeout
from proofs_checks._engine.proving.attempt import OutOfReachError
from proofs_checks._engine.proving.limits import without_limits
from proofs_checks._engine.proving.prover import TIMEOUT
from proofs_checks._engine.proving.solvers import SolverError
from proofs_checks._engine.results import Point
from proofs_checks._engine.witnesses import by_name
from proofs_checks._running.seeds import Seed, as_seed
from theory import Statement
from theory._evaluation import as_exact, as_sympy
from theory._isolation import WorkerError, run_within

_PROVED_WIDTH = fmpq(1, 10**9)
_TESTED_WIDTH = fmpq(1, 10**4)
_TESTED_ZERO = fmpq(1, 10**50)
_SIZES = (1, 2, 4, 16, 256, 2**16, 2**40, 10**100, 10**300)
_SIMPLE_BITS = 8
_RECOGNISED_BITS = 12  # by chance, a fraction of about 15 bits is within _PROVED_WIDTH
_MAX_ROUNDS = 12


@dataclass(frozen=True)
class BestConstant:
    """A bracket around the sharp constant.

    Attributes
    ----------
    status : {"proved", "passed", "inconclusive"}
        "proved" if the statement is proved at `value`, and every constant from the other end on is
        proved to be refuted. "passed" if either is only tested, or the bracket is wider than 1e-9.
        "inconclusive" if there is no such bracket within 1e-4. What is then unknown is None.
    value : sympy.Rational or None
        The best constant with which the statement holds. It is one end of the bracket.
    low, high : sympy.Rational or None
        The bracket. The statement fails at the end that is not `value`.
    witness : dict or None
        The other symbols' names, and values at which the statement fails at that end.
    detail : str
        What was established, or why nothing was.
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

    A proved bracket is narrowed to a relative width of 1e-9, and a tested one to 1e-4. A value of
    0 has no relative width: its bracket is narrowed to 1e-1000, or if tested to at least 1e-50.
    A simple fraction, such as Pinsker's 2 or Hoeffding's 1/8, is found exactly.

    Parameters
    ----------
    statement : theory.Statement
        A bound in which one symbol stands for the constant.
    symbol : sympy.Symbol
        That symbol.
    timeout : float, default 10
        The seconds allowed for each proof and each search.
    rng : int or numpy.random.Generator, default 0
        The seed of the searches.

    Returns
    -------
    BestConstant
        The bracket, a counterexample just beyond it, and whether it is proved or only tested.

    Raises
    ------
    ValueError
        If the symbol is not in the statement, the statement has a vector, or the timeout is not
        above 0 and at most 1e6.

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
    if statement._is_indexed:
        raise ValueError(
            "The statement has a vector or an Every, which best_constant does not take. Write it "
            "out for one number of classes, and then give the constant for any number to verify."
        )
    seed = as_seed(rng)
    try:
        plain = run_within(timeout, partial(without_limits, statement))
        return _Bisection(Candidates(plain, symbol, timeout, seed)).run()
    except TimeoutError:
        detail = f"a step took more than {timeout:g} s. Give a longer timeout"
        return BestConstant("inconclusive", detail=detail)
    except (OutOfReachError, SolverError, WorkerError) as error:
        return BestConstant("inconclusive", detail=str(error))


@dataclass
class _Bisection:
    """A `side` is where the constants fail: -1 for the least that holds, 1 for the greatest."""

    candidates: Candidates
    probes: list[fmpq] = field(default_factory=list)

    def run(self) -> BestConstant:
        candidates, name = self.candidates, self.candidates.symbol
        self.probes = self._probes()
        for probe in self.probes[:3]:  # plain constants give plain counterexamples
            candidates.decide(probe)
        for side in (-1, 1):
            if best := self._best(side):
                return best
        statuses = set(candidates.statuses.values())
        holds, fails = bool(statuses & {"proved", "passed"}), "refuted" in statuses
        if holds and fails:
            detail = f"no {name} was found to be the least or the greatest. Assume a range for it"
        elif holds or fails:
            verb = "holds" if holds else "fails"
            detail = f"the statement {verb} at every {name} that could be decided"
        else:
            detail = candidates.obstacle or f"no {name} was found that meets the assumptions"
        return BestConstant("inconclusive", detail=detail)

    def _probes(self) -> list[fmpq]:
        candidates = self.candidates
        plain = [fmpq(each) ** power * s for each in _SIZES for power in (1, -1) for s in (1, -1)]
        stated = _numbers(*candidates.statement.assuming, candidates.statement.conclusion)
        ends = _numbers(*candidates.own_premises)
        inner = [end * (1 + sign * _PROVED_WIDTH) for end in ends for sign in (1, -1)]
        middles = [(a + b) / 2 for a, b in pairwise(ends)]
        return candidates.allowed([fmpq(1), fmpq(0), *plain, *stated, *ends, *inner, *middles])

    def _bracket(self, side: int) -> tuple[fmpq, fmpq] | None:
        """Return the outermost constant that holds, and the nearest beyond it that fails."""
        bad = None
        for constant in sorted({*self.probes, *self.candidates.statuses}, reverse=side > 0):
            status = self.candidates.decide(constant)
            if status in ("proved", "passed"):
                return None if bad is None else (constant, bad)
            bad = constant if status == "refuted" else bad
        return None

    def _best(self, side: int) -> BestConstant | None:
        """Return the result, or None if no constant is the last to hold on this side."""
        candidates = self.candidates
        for _ in range(_MAX_ROUNDS):
            if not (bracket := self._narrow(side)):
                # Good constants may lie between two probes, where no counterexample reaches.
                if candidates.holds_somewhere() or candidates.rule_out(sympy.true) != "found":
                    return None
                continue
            good, bad = bracket
            low, high = sorted(bracket)
            unknown = partial(BestConstant, "inconclusive", None, as_sympy(low), as_sympy(high))
            if candidates.is_rising(bad):
                good = fmpq(0)  # a climb towards 0 never settles, as each step gains in proportion
                if max(-low, high) > _TESTED_ZERO or not candidates.holds_at(good):
                    return unknown(detail="counterexamples to better constants went on turning up")
            if self._is_open(good, bad):
                return None
            if not self._is_narrow(good, bad, _TESTED_WIDTH):
                reason = candidates.obstacle or "the assumptions cut it"
                return unknown(detail=f"the bracket could not be narrowed: {reason}")
            good = self._sharpened(good, bad)
            if not candidates.confirm(good):
                continue
            relation = sympy.Le if side < 0 else sympy.Ge
            beyond = relation(candidates.symbol, as_sympy(bad), evaluate=False)
            if (rivals := candidates.rule_out(beyond, bad)) != "found":
                return self._result(good, bad, is_last=rivals == "none")
        return BestConstant("inconclusive", detail=f"the bracket moved {_MAX_ROUNDS} times")

    def _narrow(self, side: int) -> tuple[fmpq, fmpq] | None:
        candidates = self.candidates
        while bracket := self._bracket(side):
            good, bad = bracket
            is_proved = candidates.statuses[good] == "proved" and candidates.is_decidable
            if not is_proved and candidates.climb(bad, good):
                continue
            if candidates.is_rising(bad):
                break
            low, high = sorted(bracket)
            if self._is_narrow(good, bad, _PROVED_WIDTH if is_proved else _TESTED_WIDTH):
                # Unproved, a fraction that is simple by chance may lie just short of the truth.
                simple = _recognised(low, high, math.inf if is_proved else _SIMPLE_BITS)
                inner = [] if simple is None else [simple]
            else:
                inner = _inside(low, high)
                if not is_proved and bad and candidates.is_summit(bad):
                    past = bad - side * abs(bad) * _TESTED_WIDTH * fmpq(7, 5)
                    inner = [*_inside(*sorted((bad, past)))[:1], *inner]
            untried = [c for c in candidates.allowed(inner) if c not in candidates.statuses]
            if not any(candidates.decide(c) != "inconclusive" for c in untried if low < c < high):
                break
        return bracket

    def _sharpened(self, good: fmpq, bad: fmpq) -> fmpq:
        """Return a constant just past the best counterexample if it is proved, or else `good`."""
        candidates = self.candidates
        if self._is_narrow(good, bad, _PROVED_WIDTH) or not (bad and candidates.is_summit(bad)):
            return good
        step = abs(bad) * _PROVED_WIDTH * fmpq(9 if good > bad else -9, 10)
        simple = _recognised(bad, bad + step, _RECOGNISED_BITS)
        # An irrational constant may lie anywhere in the nearer half.
        guess = simple or _simplest(*sorted((bad + step / 2, bad + step)))
        is_better = min(good, bad) < guess < max(good, bad) and guess in candidates.allowed([guess])
        return guess if is_better and candidates.proves(guess) else good

    def _is_narrow(self, good: fmpq, bad: fmpq, width: fmpq) -> bool:
        low, high = sorted((good, bad))
        if self.candidates.symbol.is_integer:
            if high - low <= 2 and not any(
                low < c < high for c in self.candidates.allowed([low + 1])
            ):
                return True
            if width == _PROVED_WIDTH:
                return False
        if good == 0:
            return bool(abs(bad) <= (_TESTED_ZERO if self.candidates.is_rising(bad) else TINIEST))
        return bool(high - low <= width * min(abs(low), abs(high)))

    def _is_open(self, good: fmpq, bad: fmpq) -> bool:
        """Return whether the constants that hold run up to 0, or to a pole, without reaching it."""
        low, high = sorted((good, bad))
        if good and high - low <= 2 * TINIEST and low <= 0 <= high:
            return True
        has_gap = any(low < each < high for each in self.candidates.statuses)
        return bool(good) and has_gap and self._is_narrow(good, bad, _TESTED_WIDTH)

    def _result(self, good: fmpq, bad: fmpq, *, is_last: bool) -> BestConstant:
        candidates, name = self.candidates, self.candidates.symbol
        is_proved = candidates.statuses[good] == "proved"
        detail = f"{name} = {_brief(good)} {'is proved' if is_proved else 'passed a search'}; "
        if is_last:
            detail += f"every {name} {'<=' if bad < good else '>='} {_brief(bad)} is refuted"
        else:
            detail += f"the witness refutes {name} = {_brief(bad)}, but better constants are "
            detail += "not ruled out"
        is_sharp = is_last and self._is_narrow(good, bad, _PROVED_WIDTH)
        witness = by_name(candidates.simple_witness(bad))
        low, high = map(as_sympy, sorted((good, bad)))
        status: Literal["proved", "passed"] = "proved" if is_proved and is_sharp else "passed"
        return BestConstant(status, as_sympy(good), low, high, witness, detail)


def _brief(number: fmpq) -> str:
    return str(number) if number.height_bits() < 64 else f"about {as_sympy(number).evalf(12)}"


def _numbers(*formulas: sympy.Basic) -> list[fmpq]:
    return sorted(map(as_exact, sympy.Tuple(*formulas).atoms(sympy.Rational)))


def _inside(low: fmpq, high: fmpq) -> list[fmpq]:
    """Return constants to try next. Simple ones, so that a sharp 2 or 1/3 is hit and kept."""
    if low < 0 < high:
        return [fmpq(0), TINIEST, -TINIEST]
    if high <= 0:
        return [-each for each in _inside(-high, -low)]
    if low == 0 and high <= TINIEST:
        return []
    unit, sixth = _unit(low, high), (high - low) / 6
    parts = [(low + i * sixth, low + j * sixth) for i, j in ((2, 4), (1, 2), (4, 5))]
    near = [_simplest(a / unit, b / unit) * unit for a, b in parts]
    if low == 0:
        return [TINIEST, *near]
    return [fmpq(10) ** ((_order(low) + _order(high)) // 2), *near] if high > 1000 * low else near


def _order(number: fmpq) -> int:
    """Return the decimal exponent, roughly."""
    return int((number.p.bit_length() - number.q.bit_length()) * math.log10(2))


def _unit(low: fmpq, high: fmpq) -> fmpq:
    """Return the power of 10 in which to seek a simple number, so that 1e-30 counts as one."""
    order = _order(max(abs(low), abs(high)))
    return fmpq(10) ** order if abs(order) > 3 else fmpq(1)


def _recognised(a: fmpq, b: fmpq, max_bits: float = math.inf) -> fmpq | None:
    """Return the simplest number between two, if it is simple enough."""
    unit = _unit(a, b)
    simplest = _simplest(min(a, b) / unit, max(a, b) / unit)
    return simplest * unit if simplest.height_bits() <= max_bits else None


def _simplest(low: fmpq, high: fmpq) -> fmpq:
    """Return the rational of least denominator in [low, high], by continued fractions."""
    if low.ceil() <= high:
        return fmpq(min(max(0, low.ceil()), high.floor()))
    whole = low.floor()
    return whole + 1 / _simplest(1 / (high - whole), 1 / (low - whole))
