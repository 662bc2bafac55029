"""Write a statement about vectors out, as one about numbers.

A *shape* gives a whole value to each symbol in an index or in an end of a range, such as K = 3 and
j = 1. With it each sum becomes its terms, `Every` its cases, and each entry a symbol of its own.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import sympy
from flint import fmpq

from proofs_checks._engine.witnesses import Assignment
from theory import Every, Statement
from theory._evaluation import Evaluator, UndefinedError, as_sympy
from theory._evaluation.numbers import MissingEntryError
from theory._trees import all_of, with_args
from theory._vectors import BINDERS, entry, free, places, unfolded

_MAX_TERMS = 12_000
_MAX_VISITS = 400  # for one size
_NO_VALUE = sympy.Pow(0, -1, evaluate=False)

Tie = Callable[[int], int]
Tied = Literal["none", "most", "all"]


class TooLargeError(Exception):
    """Written out, the statement would be past the limits of size."""


@dataclass(frozen=True)
class Instance:
    """A statement at one shape. `stand_ins` has the symbol that each entry was written as."""

    statement: Statement
    shape: Assignment
    stand_ins: dict[sympy.Symbol, sympy.Symbol]

    def lifted(self, point: Assignment) -> Assignment:
        """Return the point of the original statement. A value that no case reads is a plain one."""
        values = point | self.shape
        return self.shape | {
            symbol: values[each] if each in values else _plain_value(symbol)
            for symbol, each in self.stand_ins.items()
        }


def _plain_value(symbol: sympy.Symbol) -> fmpq:
    sign = 0 if symbol.is_zero else -1 if symbol.is_nonpositive else 1
    return fmpq(sign * (2 if symbol.is_even else 1))


def written_out(statement: Statement, shape: Assignment, tie: Tie = int) -> Instance:
    """Entries whose indices `tie` sends to the same ones share a symbol.

    Raises TooLargeError, or MissingEntryError if the shape lacks an entry that is an index.
    """
    writer = _Writer(shape, tie)
    writer.stand_ins |= {each: each for each in statement.symbols}
    *assuming, conclusion = (writer.write(each) for each in statement._formulas)
    try:
        plain = Statement(
            dict.fromkeys(part for each in assuming for part in sympy.And.make_args(each)),
            conclusion,
        )
    except ValueError as error:
        raise TooLargeError(str(error)) from error
    return Instance(plain, shape, writer.stand_ins)


def only_instance(statement: Statement) -> Instance | None:
    """Return the statement written out, if it has only one shape and is not too large."""
    with suppress(MissingEntryError, TooLargeError):
        return None if shape_symbols(statement) else written_out(statement, {})
    return None


def instances(statement: Statement, size: int, tied: Tied = "none") -> Iterator[Instance]:
    """Yield the statement at shapes whose largest value is this size, if they seem to be allowed.

    Where "most" entries are `tied`, all but a few fall into two groups of equal ones.
    """
    values = sorted(range(-size, size + 1), key=lambda v: (v != size, v < 0, v != 1, abs(v)))
    plain = [each for each in statement.premises if not each.has(sympy.Indexed, *BINDERS)]
    symbols, waiting = shape_symbols(statement), [dict[sympy.Symbol, Any]()]
    is_nested = any(each.has(sympy.Indexed) for each in places(statement._formulas))
    for _ in range(_MAX_VISITS):
        if not waiting:
            return
        shape = waiting.pop()
        lacking = [each for each in symbols if each not in shape]
        has_size = max(map(abs, shape.values()), default=0) == size
        if not lacking and (has_size or is_nested):
            try:
                found = written_out(statement, shape, _tie(shape, size, tied))
            except MissingEntryError as error:  # an entry that is itself an index
                lacking = list(error.args)
            except TooLargeError:
                return
            else:
                yield from [found] * (has_size and _allows(found.statement.assuming, {}))
        for symbol in lacking[:1]:
            declared = Statement((), sympy.Eq(symbol, 0, evaluate=False)).premises
            longer = (shape | {symbol: fmpq(v)} for v in reversed(values))
            waiting += [each for each in longer if _allows((*declared, *plain), each)]


def shape_symbols(statement: Statement) -> list[sympy.Symbol]:
    """Those in the ends of ranges come first, since they bound the others."""
    formulas = statement._formulas
    ends = sympy.Tuple(*(limit[1:] for each in formulas.atoms(*BINDERS) for limit in each.limits))
    used = {x for each in places(formulas) for x in free(each)}
    return sorted((x for x in statement.symbols if x in used), key=lambda x: not ends.has(x))


def _tie(shape: Assignment, size: int, tied: Tied) -> Tie:
    if tied != "most":
        return int if tied == "none" else lambda i: 1
    apart = {0, 1, *map(int, shape.values())}
    groups = [next(i for i in range(start, size + 9) if i not in apart) for start in (2, size // 2)]
    return lambda i: i if i in apart else groups[2 * i > size]


def _allows(premises: tuple[Any, ...], shape: Assignment) -> bool:
    for premise in (each for each in premises if free(each) <= shape.keys()):
        with suppress(ArithmeticError):
            if not Evaluator(shape, symbolic=False).holds(premise):
                return False
    return True


class _Writer:
    def __init__(self, shape: Assignment, tie: Tie) -> None:
        self.at, self.tie, self.terms = Evaluator(shape, symbolic=False), tie, 0
        self.stand_ins: dict[sympy.Symbol, sympy.Symbol] = {}

    def write(self, node: Any) -> Any:
        if node.is_Symbol:
            return as_sympy(self.at.point.get(node, node))
        try:
            if isinstance(node, sympy.Indexed):
                return self._entry(node)
            if isinstance(node, BINDERS):
                return self._range(node)
        except UndefinedError:  # an index or an end that is not whole
            return sympy.Eq(_NO_VALUE, 0, evaluate=False) if type(node) is Every else _NO_VALUE
        return with_args(node, list(map(self.write, node.args))) if node.args else node

    def _entry(self, node: sympy.Indexed) -> sympy.Expr:
        indices = tuple(map(self.at.integer, node.indices))
        own = entry(node.base, indices)
        if own in self.at.point:
            return as_sympy(self.at.point[own])
        self.stand_ins[own] = entry(node.base, tuple(map(self.tie, indices)))
        return self.write(self.stand_ins[own])

    def _range(self, binder: Any) -> Any:
        body, index, *ends = unfolded(binder)
        start, stop = self.at.integer(ends[0]), self.at.integer(ends[1]) + 1
        is_backwards = stop < start and not isinstance(binder, Every)
        positions = range(stop, start) if is_backwards else range(start, stop)
        self.terms += len(positions)
        if self.terms > _MAX_TERMS:
            raise TooLargeError(f"its ranges have more than {_MAX_TERMS:,} terms in all")
        outer, self.at.point, counts = self.at.point, dict(self.at.point), Counter[Any]()
        try:
            for position in positions:
                self.at.point[index] = fmpq(position)
                counts[self.write(body)] += 1
        finally:
            self.at.point = outer
        if isinstance(binder, Every):
            return all_of(*dict.fromkeys(x for each in counts for x in sympy.And.make_args(each)))
        kind = sympy.Add if isinstance(binder, sympy.Sum) else sympy.Mul
        terms = [_repeated(kind, term, -n if is_backwards else n) for term, n in counts.items()]
        return kind(*terms, evaluate=False)


def _repeated(kind: type, term: sympy.Expr, times: int) -> sympy.Expr:
    if times == 1:
        return term
    if kind is sympy.Add:
        return sympy.Mul(times, term, evaluate=False)
    return sympy.Pow(term, times, evaluate=False)
