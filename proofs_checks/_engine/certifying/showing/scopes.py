"""A Coq goal with its assumptions: take one in, split into cases, or remove a variable."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Self

from proofs_checks._engine.certifying.showing.combining import Combining
from proofs_checks._engine.certifying.showing.paper import Paper
from proofs_checks._engine.certifying.showing.signs import Sign, factor, inverse, product
from proofs_checks._engine.certifying.showing.values import Gap, gap_of
from proofs_checks._engine.certifying.syntax import Node
from proofs_checks._engine.proving.algebra.facts import Fact, Relation, above
from proofs_checks._engine.proving.algebra.polynomials import StuckError
from proofs_checks._engine.proving.algebra.regions import EVERYWHERE
from proofs_checks._engine.proving.algebra.terms import ZERO, factors


class Scope(Combining):
    """`taken` has the proofs of the formulas that it has taken in."""

    def __init__(self, paper: Paper) -> None:
        super().__init__(paper)
        self.taken: list[str] = []
        self._assumed: list[Fact] = []

    def learn(self, node: Node, relation: Relation, proof: str) -> None:
        """Take in a proof that a formula stands in this relation to 0."""
        fact, label = self.stated(node, relation, proof)
        kept, found = self._record(fact, label), factors(fact.term.numerator)[1]
        if isinstance(kept, Sign) and fact.is_inequality and found[1:]:
            known = [factor(self, g, k) for g, k in found if self.region.sign(g)]
            if known and all(known) and len(known) < len(found):  # the others then have its sign
                self._keep(kept.times(inverse(self, product(known))))
        self.region = self.region.given(fact)
        self._assumed.append(fact)

    def split(self, fact: Fact, work: Callable[[Self], Any]) -> None:
        """Close the goal by `work`, where the fact holds and where it does not."""
        gap, label = Gap(self.standard(fact.term).node, fact.relation), self.paper.label()
        other, lemma = gap.opposite()

        def case(side: Gap, inner: Self) -> None:
            inner.learn(*side, label)
            if not inner.is_absurd():
                work(inner)

        blocks = [self.block(partial(case, side)) for side in (gap, other)]
        self.say("\n".join([f"destruct (either {lemma}) as [{label} | {label}].", *blocks]))

    def contradict(self, *, searching: bool) -> None:
        """Close the goal by showing that the facts cannot all hold."""
        self.say(f"destruct (Rlt_irrefl _ {self.show(above(ZERO, True), searching=searching)}).")

    def is_absurd(self) -> bool:
        """Close the goal, if the facts are quickly seen to contradict each other."""
        if self.region.is_empty:
            with suppress(StuckError):
                self.contradict(searching=False)
                return True
        return False

    def replacing(self, x: Node, value: Node) -> None:
        """Learn all again, with a value for a variable that is shown to equal it."""
        gap, lemma = gap_of(("=", x, value))
        replaced = self.exactly(value).after(f"(proj2 {lemma} {self.holds(*gap)})")
        assumed = [(fact, self.known[fact]) for fact in self._assumed]
        self.known, self._polynomials, self._properties, self._assumed = {}, {}, {}, []
        self.region, self._values, self._replaced = EVERYWHERE, {}, {x: replaced}
        for fact, label in assumed:
            with suppress(StuckError):
                self.learn(self.paper.node(fact.term), fact.relation, label)
