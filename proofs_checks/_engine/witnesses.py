"""Points that refute a statement: confirmed exactly, and made as simple as they will go."""

import math
import re
import time
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Literal

import sympy
from flint import fmpq

from proofs_checks._engine.results import Outcome
from theory import Statement
from theory._evaluation import Exact, UndefinedError, as_exact, as_sympy
from theory._printing import as_text

Assignment = dict[sympy.Symbol, Exact]
Finding = Literal["holds", "refutes", "inadmissible", "undefined", "undecided"]

_DENOMINATORS = (1, 2, 3, 4, 5, 8, 10, 30, 100, 1000, 10**4, 10**6, 10**9, 10**15)
_DECIMALS = (  # digits, and the share of the order of magnitude that is kept
    *product((1, 2, 4), (0.03, 0.1, 0.25, 0.5, 0.75, 1)),
    *product((6, 9, 13, 18, 25, 35, 50), (1,)),
)
_SIMPLIFYING_TRIALS = 400
_PASSES = 4


def examine(statement: Statement, point: Assignment) -> Finding:
    try:
        broken = statement.violated_at(point)
    except UndefinedError:
        return "undefined"
    except ArithmeticError:
        return "undecided"
    if broken is None:
        return "holds"
    # The conclusion may also be one of the premises, and is then false only as a premise.
    return "inadmissible" if broken in statement.premises else "refutes"


def refutation(
    kind: str, statement: Statement, point: Assignment, detail: str, deadline: float
) -> Outcome:
    simpler = simplify(point, _still("refutes", statement, deadline))
    return refuted_at(kind, statement, simpler, detail)


def refuted_at(kind: str, statement: Statement, point: Assignment, detail: str) -> Outcome:
    return Outcome(
        kind,
        "refuted",
        scope="exact witness",
        detail=detail,
        formula=as_text(statement.conclusion),
        counterexample=by_name(point),
    )


def undefined_at(statement: Statement, point: Assignment, deadline: float) -> str:
    """Say what has no value, and where."""
    if time.monotonic() < deadline:
        point = simplify(point, _still("undefined", statement, deadline))
    where = ", ".join(f"{name} = {value}" for name, value in by_name(point).items())
    try:
        statement.violated_at(point)
    except UndefinedError as error:
        if not where:
            return str(error)
        return f"{error} at {where}. Add an assumption that rules this out"
    return "the statement is not shown to be defined wherever the assumptions hold"


def _still(finding: Finding, statement: Statement, deadline: float) -> Callable[[Assignment], bool]:
    """A simpler point is not worth the loss of the verdict, so only half the time left is used."""
    stop = (time.monotonic() + deadline) / 2
    return lambda trial: time.monotonic() < stop and examine(statement, trial) == finding


def by_name(point: Assignment) -> dict[str, sympy.Expr]:
    return {symbol.name: as_sympy(point[symbol]) for symbol in sorted(point, key=in_order)}


def in_order(symbol: sympy.Symbol) -> list[str | int]:
    """Sort by name, with p[2] before p[10]."""
    pieces = re.split(r"(?<=[\[ ])(-?[0-9]+)(?=[,\]])", symbol.name)
    return [int(piece) if i % 2 else piece for i, piece in enumerate(pieces)]


def simplify(point: Assignment, still: Callable[[Assignment], bool]) -> Assignment:
    """Round the values, together and then one at a time, for as long as `still` holds."""
    failed: list[Assignment] = []
    for group in _PASSES * [list(point), *([symbol] for symbol in point)]:
        choices = dict.fromkeys(zip(*(_roundings(point[each]) for each in group), strict=True))
        options = (point | dict(zip(group, values, strict=True)) for values in choices)
        for option in sorted(options, key=length):
            if length(option) >= length(point) or len(failed) >= _SIMPLIFYING_TRIALS:
                break
            if option not in failed and still(option):
                point = option
            elif option not in failed:
                failed.append(option)
    return point


def length(point: Assignment) -> tuple[int, ...]:
    """Return how hard a point is to read."""
    return tuple(map(sum, zip(*map(_size, point.values()), strict=True)))


def _size(value: Exact) -> tuple[int, int, int]:
    """Zeros are easy to read, so 1/1000 is simpler than 3/887."""
    if not isinstance(value, fmpq):
        return 100, 0, 0
    whole = (value + fmpq(1, 2)).floor() if value.q > 1000 else 0
    parts = [str(abs(each)) for each in (whole, (value - whole).p, value.q)]
    digits = sum(len(part) + 3 * len(part.rstrip("0") or "0") for part in parts)
    return digits, int(value.q), abs(int(value.p))


def _roundings(value: Exact) -> list[fmpq]:
    """Return simple numbers near a value or below it, in the same order for every value."""
    near = value if isinstance(value, fmpq) else as_exact(value.evalf(40))
    whole = nearest_fraction(near, 1)
    smaller = [nearest_fraction(whole * fmpq(i, 8), 1) for i in (0, 1, 2, 4, 6, 7)]
    smaller += [decimal(each, 1) for each in smaller]
    fractions = [nearest_fraction(near, limit) for limit in _DENOMINATORS]
    return [*smaller, fmpq(1), whole - 1, *fractions, *(decimal(near, *each) for each in _DECIMALS)]


def nearest_fraction(value: fmpq, max_denominator: int) -> fmpq:
    return as_exact(Fraction(int(value.p), int(value.q)).limit_denominator(max_denominator))


def decimal(value: fmpq, digits: int, power: float = 1) -> fmpq:
    """Round the distance from 0, or from a half that is close, to so many digits.

    A `power` below 1 first makes a tiny or a huge distance less extreme.
    """
    anchor = fmpq((2 * value + fmpq(1, 2)).floor(), 2)
    if not 0 < abs(value - anchor) < fmpq(1, 1000) or abs(anchor) > 1000:
        anchor = fmpq(0)
    if not (distance := value - anchor):
        return value
    order = math.log10(abs(int(distance.p))) - math.log10(int(distance.q))
    shift = round(order * (power - 1))
    grain = fmpq(10) ** (math.floor(order) + 1 - digits)
    return anchor + (distance / grain + fmpq(1, 2)).floor() * grain * fmpq(10) ** shift
