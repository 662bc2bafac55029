"""The sentences that prove one Coq goal, and the facts that they have shown so far."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from fractions import Fraction
from typing import Any, Self

from proofs_checks._engine.certifying.library import words
from proofs_checks._engine.certifying.showing.paper import Paper
from proofs_checks._engine.certifying.showing.values import Gap, Value, moved
from proofs_checks._engine.certifying.syntax import Node, text
from proofs_checks._engine.proving.algebra.facts import Fact, Relation, above, conditions
from proofs_checks._engine.proving.algebra.polynomials import Atom, StuckError
from proofs_checks._engine.proving.algebra.regions import EVERYWHERE
from proofs_checks._engine.proving.algebra.terms import Term
from proofs_checks._engine.proving.sequents import require


class CaseNeededError(StuckError):
    """A value depends on whether this fact holds."""

    def __init__(self, fact: Fact) -> None:
        super().__init__("it depends on a case")
        self.fact = fact


class Script(ABC):
    """`known` has the hypothesis for each fact, and `region` has the facts that were assumed."""

    def __init__(self, paper: Paper) -> None:
        self.paper, self.region = paper, EVERYWHERE
        self.known: dict[Fact, str] = {}
        self._lines: list[tuple[str, str]] = []  # each after the name that it declares
        self._roots: dict[Atom, str] = {}  # the equation for each one's whole power
        self._denominators: list[Fact] = []

    @abstractmethod
    def value(self, node: Node) -> Value:
        """Return what a formula comes to, or raise StuckError."""

    @abstractmethod
    def show(self, fact: Fact, *, searching: bool = True) -> str:
        """Return a hypothesis that states the fact, or raise StuckError."""

    def child(self) -> Self:
        """Return a script for a subgoal, which starts from what this one has shown."""
        inner = copy(self)
        vars(inner).update({k: copy(v) for k, v in vars(self).items() if type(v) in (dict, list)})
        inner._lines = []
        return inner

    def say(self, sentence: str, declares: str = "") -> None:
        """A sentence that only `declares` a name is left out unless a later one uses it."""
        self._lines.append((declares, sentence))

    def written(self) -> str:
        kept, used = [], set[str]()
        for declares, sentence in reversed(self._lines):
            if not declares or declares in used:
                kept.append(sentence)
                used |= words(sentence)
        return "\n".join(reversed(kept)).replace("\n", "\n  ")

    def block(self, work: Callable[[Self], Any]) -> str:
        """Return the sentences with which `work` closes a subgoal, in braces."""
        work(inner := self.child())
        return f"{{ {inner.written()} }}"

    def have(self, formula: Node, proof: str) -> str:
        return self.have_by(formula, f"exact {proof}")

    def have_by(self, formula: Node, work: str | Callable[[Self], Any]) -> str:
        """Return a new hypothesis, shown by a tactic or in a block of its own."""
        label = self.paper.label()
        proof = f" by ({work})." if isinstance(work, str) else f".\n{self.block(work)}"
        self.say(f"assert ({label} : {text(formula)}){proof}", label)
        return label

    @property
    def algebra(self) -> str:
        """The tactic that proves an identity between standard forms."""
        equations = f" [{' '.join(self._roots.values())}]" if self._roots else ""
        return f"field{equations}; nonzero"

    def standard(self, term: Term) -> Value:
        """Write a term, and show that it has a value in the way that `algebra` needs."""
        node = self.paper.node(term)
        for fact in conditions(term):
            label = self.show(fact)
            if fact.relation == "!=" and fact not in self._denominators:
                self._denominators.append(fact)
                self.say(f"pose proof {label}.")
        for root in (x for x in term.all_atoms if x.kind == "root" and x not in self._roots):
            grain, u = self.paper.grain(root), self.paper.node(root.args[0])
            whole = ("pow", self.paper.power(root, Fraction(1, grain)), grain)
            proof = f"(root_power {grain - 1} {self.show(above(root.args[0]))})"
            self._roots[root] = self.have(("=", whole, u), proof)
        return Value(term, node)

    def identity(self, left: Value, right: Value) -> str | None:
        require(left.term == right.term, "two forms of a value do not agree")
        is_same = left.node == right.node
        return None if is_same else self.have_by(("=", left.node, right.node), self.algebra)

    def exactly(self, node: Node) -> Value:
        """Return a formula's value in its standard form."""
        value = self.value(node)
        standard = self.standard(value.term)
        return standard.after(value.proof, self.identity(value, standard))

    def fact_of(self, gap: Gap) -> Fact:
        return Fact(self.value(gap.node).term, gap.relation)

    def holds(self, node: Node, relation: Relation, *, searching: bool = True) -> str:
        """Return a hypothesis that a formula stands in this relation to 0."""
        value = self.exactly(node)
        label = self.show(Fact(value.term, relation), searching=searching)
        if not value.proof:
            return label
        return self.have(Gap(node, relation).formula, moved(relation, value.proof, label))

    def stated(self, node: Node, relation: Relation, proof: str) -> tuple[Fact, str]:
        """Given a proof that a formula stands in this relation, return that as a fact."""
        value = self.exactly(node)
        if value.proof:
            proof = moved(relation, f"(eq_sym {value.proof})", proof)
        fact = Fact(value.term, relation)
        return fact, self.have(self.paper.formula(fact), proof)
