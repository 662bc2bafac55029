"""Search a statement about vectors, one shape after another from the smallest.

At a small shape every entry is free. At a large one most entries are tied, which is how extremes
usually look. Once a shape has a counterexample, the work that is left goes to the smaller ones.
"""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from sympy import Tuple

from proofs_checks._engine.proving.attempt import OutOfReachError
from proofs_checks._engine.proving.smt import admissible_point, counterexample
from proofs_checks._engine.results import Outcome
from proofs_checks._engine.searching.explorer import Explorer, RefutedError
from proofs_checks._engine.searching.tidying import tidied
from proofs_checks._engine.searching.trials import BITS, WORK_PER_EFFORT, Trials
from proofs_checks._engine.shapes import Instance, Tied, instances, shape_symbols
from proofs_checks._engine.witnesses import Assignment, examine, refuted_at, undefined_at
from proofs_checks._notation.numbers import counted
from theory import Statement
from theory._precision import working_precision
from theory._vectors import BINDERS, free

_SMALL = 4  # up to this size no entries are tied
_LARGE = (5, 6, 8, 12, 20, 32, 64, 128, 256, 1024)
_TIDYING_WORK = 150_000
_SOLVER_SECONDS = 0.15
_GLANCE = 0.5  # of effort


class Survey:
    """Each point that it keeps is one of the statement itself, and is confirmed exactly."""

    def __init__(self, statement: Statement, rng: int, deadline: float) -> None:
        self.statement, self.rng, self.deadline = statement, rng, deadline
        self.admissible: Assignment | None = None
        self.refuting: Assignment | None = None
        self._undefined: Assignment | None = None
        self._held, self._failing = 0, float("inf")  # the size of the counterexample
        self._reached: Assignment = {}
        self._settled: set[Statement] = set()
        self._asked: set[Statement] = set()
        stated = (int(abs(x)) for each in statement.premises for x in each.atoms() if x.is_Integer)
        near = {size for x in stated if _SMALL <= x <= _LARGE[-1] for size in (x, x + 1)}
        self._sizes = [*range(_SMALL + 1), *sorted({*_LARGE, *near})]

    @property
    def is_settled(self) -> bool:
        """Whether it is known that there is no proof."""
        return self.refuting is not None or self._undefined is not None

    def glance(self) -> None:
        """Try the sizes up to 2 briefly, and more until some point meets the assumptions."""
        for size in self._sizes:
            if size <= 2 or self.admissible is None:
                self._try(size, _GLANCE)
        for size in self._sizes:  # those below a counterexample deserve more
            if self.refuting is not None:
                self._try(size, 5 * _GLANCE)

    def thoroughly(self, effort: float) -> Iterator[None]:
        """Yield whenever there may be news."""
        small, large = self._sizes[: _SMALL + 1], self._sizes[_SMALL + 1 :]
        for sizes, share in ((small, 0.04), (large, 0.015), (small, 0.12)):
            passed = _SMALL
            for size in sizes:
                self._try(size, effort * share)
                yield
                passed = size if size < self._failing else passed
            while sizes is large and passed + 1 < self._failing < float("inf"):
                middle = int(passed + self._failing) // 2
                self._try(middle, effort * share)
                yield
                passed = middle if middle < self._failing else passed

    def outcome(self, kind: str) -> Outcome:
        statement = self.statement
        if self.refuting is not None:
            return refuted_at(kind, statement, self.refuting, _confirmation(statement))
        if self._undefined is not None:
            return Outcome(kind, "inconclusive", detail=undefined_at(statement, self._undefined, 0))
        if not self._held:
            detail = "found no point that meets the assumptions and can be decided"
            return Outcome(kind, "inconclusive", detail=detail)
        reach = [f"{x} up to {self._reached[x]}" for x in shape_symbols(statement)]
        detail = "no counterexample" + f", with {' and '.join(reach)}" * bool(reach)
        detail += "; the time limit cut the search short" * (time.monotonic() >= self.deadline)
        return Outcome(kind, "passed", counted(self._held, "point"), detail)

    def _is_wanted(self, size: int) -> bool:
        return size < self._failing and time.monotonic() < self.deadline

    def _try(self, size: int, effort: float) -> None:
        if not self._is_wanted(size):
            return
        is_tied = size > _SMALL
        ways: dict[Tied, int] = {"all": 1, "most": 1 + (size < 10)} if is_tied else {"none": 6}
        chosen = [
            x for way in ways for x in islice(instances(self.statement, size, way), ways[way])
        ]
        for instance in chosen:
            if self._is_wanted(size) and instance.statement not in self._settled:
                with working_precision(BITS):
                    point = self._failure(instance, effort / len(chosen), not is_tied)
                if point is not None and examine(self.statement, point) == "refutes":
                    self.refuting, self._failing = point, size

    def _failure(self, instance: Instance, effort: float, asking: bool) -> Assignment | None:
        plain = instance.statement
        seconds = min(_SOLVER_SECONDS, self.deadline - time.monotonic())
        self.rng += 1
        explorer = Explorer(plain, self.rng, int(effort * WORK_PER_EFFORT), self.deadline, _nothing)
        point = None
        if asking and plain not in self._asked:
            self._asked.add(plain)
            with suppress(OutOfReachError):
                verdict, point = counterexample(plain, seconds)
                self._settled |= {plain} if verdict == "unsat" else set()
        if point is None:
            try:
                explorer.explore((), partial(admissible_point, plain, seconds))
            except RefutedError as error:
                point = error.trial.point
        self._note(instance, explorer)
        if point is None:
            return None
        trials = Trials(plain, explorer.moves.region, _TIDYING_WORK, self.deadline)
        with suppress(TypeError):  # a solver's point may be irrational
            point = tidied(point, explorer.moves, trials)
        return instance.lifted(point)

    def _note(self, instance: Instance, explorer: Explorer) -> None:
        if explorer.undefined is not None and self._undefined is None:
            point = instance.lifted(explorer.undefined)
            self._undefined = point if examine(self.statement, point) == "undefined" else None
        if explorer.tightest is not None:
            self._held += explorer.trials.held
            for symbol, value in instance.shape.items():
                self._reached[symbol] = max(value, self._reached.get(symbol, value))
            point = instance.lifted(explorer.tightest[1])
            if self.admissible is None and examine(self.statement, point) == "holds":
                self.admissible = point


def _confirmation(statement: Statement) -> str:
    """An index that is also free is most often an Every that was left out."""
    indices = {k for each in statement._formulas.atoms(*BINDERS) for k in each.bound_symbols}
    loose = [k for k in statement.symbols if k in indices and k in free(Tuple(*statement.assuming))]
    hints = (f"; an assumption is about one {k} alone, unless it is inside Every" for k in loose)
    return "the witness is confirmed exactly" + "".join(hints)


def _nothing() -> None:
    pass
