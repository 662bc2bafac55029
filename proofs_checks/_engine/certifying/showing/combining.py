"""Show a fact from those that are known, by a combination that contradicts its opposite."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations

from proofs_checks._engine.certifying.showing import properties, signs
from proofs_checks._engine.certifying.showing.combinations import contradiction, squares, units
from proofs_checks._engine.certifying.showing.equations import Equations
from proofs_checks._engine.certifying.showing.paper import Paper
from proofs_checks._engine.certifying.showing.properties import Centre, Property
from proofs_checks._engine.certifying.showing.signs import Sign, Zero, cleared, factor
from proofs_checks._engine.certifying.showing.values import Gap
from proofs_checks._engine.certifying.syntax import Node
from proofs_checks._engine.proving.algebra.facts import Fact, above
from proofs_checks._engine.proving.algebra.polynomials import StuckError
from proofs_checks._engine.proving.algebra.terms import ONE, ZERO, Term, factors, raised
from proofs_checks._engine.proving.sequents import require

Known = list[Sign | Zero]

_COLUMNS = (300, 1500, 6000)  # for each effort


class Combining(Equations):
    """Each fact that is learned or shown is also kept as a polynomial.

    `centre` is that of the box which the facts describe, if they do.
    """

    def __init__(self, paper: Paper) -> None:
        super().__init__(paper)
        self.centre: Centre | None = None
        self._polynomials: dict[Fact, Sign | Zero] = {}
        self._properties: dict[Gap, Sign | Zero | None] = {}
        self._showing: tuple[Fact, ...] = ()
        self._is_gathering = False

    def show(self, fact: Fact, *, searching: bool = True, effort: int = 0) -> str:
        """If no combination does it and it is `searching`, the rules of proof are tried."""
        if fact in self.known:
            return self.known[fact]
        require(fact not in self._showing, "it is needed for its own proof")
        outer, self._showing = self._showing, (*self._showing, fact)
        try:
            tactic = self._tactic(fact, self.standard(fact.term).node, searching, effort)
            if not tactic:
                require(searching, "no combination of the facts shows it")
                self.paper.derive(self, fact)
        finally:
            self._showing = outer
        if not tactic:
            return self.show(fact, searching=False)
        label = self.have_by(self.paper.formula(fact), tactic)
        self._record(fact, label)
        return label

    def _record(self, fact: Fact, label: str) -> Sign | Zero | None:
        self.known.setdefault(fact, label)
        if fact.relation == "integer":
            return None
        self._keep(found := cleared(self, fact, self.paper.node(fact.term), label))
        return found

    def _keep(self, found: Sign | Zero) -> None:
        key = above(found.term, found.is_strict) if type(found) is Sign else Fact(found.term, "=")
        if found.term.is_polynomial:
            self._polynomials.setdefault(key.scaled(), found)

    def _tactic(self, fact: Fact, node: Node, searching: bool, effort: int) -> str | None:
        if fact.relation == "integer":
            return f"exact {signs.wholeness(self, node)}"
        if fact.relation == "=":
            ways = (self.holds(each, ">=", searching=searching) for each in (node, ("neg", node)))
            return f"exact (zero_between {' '.join(ways)})" if fact.term else "reflexivity"
        other, lemma = Gap(node, fact.relation).opposite()
        opposite = cleared(self, ~fact, other.node, "N")
        if isinstance(opposite, Zero) and _is_product(top := opposite.term):
            opposite = Zero(top * top, opposite.multiplier * top, "N")  # a product of squares
        elif isinstance(opposite, Zero):
            factor(self, opposite.term, 1)  # which records its sign, if it has one
        for offer, most in self._offers(fact, opposite.term, effort, searching):
            positives = [each for each in (opposite, *offer) if isinstance(each, Sign)]
            zeros = [each for each in (opposite, *offer) if isinstance(each, Zero)]
            shapes = tuple((x.term, x.is_strict) for x in positives), tuple(x.term for x in zeros)
            if found := contradiction(*shapes, opposite.term, most):
                proof = f"(fun N => absurd_zero {signs.added(self, found, positives, zeros)} _)"
                return f"refine (by_contradiction {lemma} {proof}); {self.algebra}"
        return None

    def _offers(
        self, fact: Fact, goal: Term, effort: int, searching: bool
    ) -> Iterator[tuple[Known, int]]:
        """Yield what to combine, with more each time, and the limit on the products."""
        known, most = list(self._polynomials.values()), _COLUMNS[effort]
        yield [*known, *self._ranges([goal, *(each.term for each in known)])], 0
        if _is_product(goal):
            parts = [factor(self, g, k, fact.relation != ">=") for g, k in factors(goal)[1]]
            if all(parts):
                yield [signs.product(parts)], 0
        logarithms = {
            x for each in (goal, *(y.term for y in known)) for x in each.atoms if x.kind == "log"
        }
        has_pair = searching and len(logarithms) == 2 and not self._showing[1:]
        is_asked = fact.term.variables and not self.centre and not has_pair
        if is_asked and self.region.decide(fact, True, effort) == "sat":
            return  # Z3 is told all that would be offered, but for tangents away from 0
        if curved := self._curved([goal], fact.relation != ">="):
            yield [*known, *curved], 0
        near = [x for x in known if set(x.term.all_atoms) <= set(goal.all_atoms)]
        linked = [x for x in known if x.term.variables & goal.variables or not goal.variables]
        for some in {len(each): each for each in (near, linked, known)}.values():
            seen = [goal, *(each.term for each in some)]
            offer = [*some, *self._ranges(seen)]
            yield offer, most
            hints = (factor(self, each, 2, False) for each in squares(goal, units(seen)))
            yield [*offer, *filter(None, hints)], most
            if curved := self._curved(seen, fact.relation != ">="):
                yield [*offer, *curved, *self._ranges([each.term for each in curved])], most

    def _ranges(self, seen: list[Term]) -> Known:
        steps = units(seen).items()
        return self._stating(x for base, step in steps for x in properties.ranges(self, base, step))

    def _curved(self, seen: list[Term], strictly: bool) -> Known:
        """Return more about the functions. What that needs has to be shown without it."""
        if self._is_gathering:
            return []
        self._is_gathering = True
        try:
            found = self._stating(properties.tangents(self, seen, strictly, self.centre))
            return [*found, *self._stating(properties.waves(self, seen)), *self._roots_of(seen[0])]
        finally:
            self._is_gathering = False

    def _roots_of(self, goal: Term) -> Iterator[Sign]:
        """Yield the order of a goal's roots, among each other and against 0 and 1."""
        roots = [raised(x, step) for x, step in units([goal]).items() if x.kind == "root"]
        for gap in (a - b for a, b in combinations([*roots, ONE, ZERO], 2) if a != ONE):
            if found := factor(self, gap, 1) or factor(self, gap, 1, False):
                yield found

    def _stating(self, found: Iterable[Property]) -> Known:
        gaps = []
        for gap, proof in found:
            gaps.append(gap)
            if gap not in self._properties:
                self._properties[gap] = None  # while it is being stated
                with suppress(StuckError):
                    fact, label = self.stated(*gap, proof)
                    self._properties[gap] = cleared(self, fact, self.paper.node(fact.term), label)
        return list(filter(None, map(self._properties.get, gaps)))


def _is_product(term: Term) -> bool:
    return sum(k for _, k in factors(term)[1]) > 1
