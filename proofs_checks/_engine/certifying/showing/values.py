"""Formulas with the proofs that equate them, and comparisons as the signs of gaps."""

from typing import NamedTuple

from proofs_checks._engine.certifying.syntax import ZERO, Node, call, minus, name, operand
from proofs_checks._engine.proving.algebra.facts import Relation
from proofs_checks._engine.proving.algebra.terms import Term

# Each comparison's relation, and the lemma that restates it so.
_GAPS: dict[str, tuple[Relation, str]] = {
    "<=": (">=", "gap_le"),
    "<": (">", "gap_lt"),
    ">=": (">=", "gap_ge"),
    ">": (">", "gap_gt"),
    "=": ("=", "gap_eq"),
    "<>": ("!=", "gap_ne"),
}
_OPPOSITES: dict[Relation, tuple[Relation, str]] = {
    ">=": (">", "not_nonneg"),
    ">": (">=", "not_pos"),
    "=": ("!=", "not_zero"),
    "!=": ("=", "not_nonzero"),
}


class Value(NamedTuple):
    """`node` is arithmetic on standard forms, and comes to `term`.

    `proof` equates the formula that was asked about to `node`, and is None if they are the same.
    """

    term: Term
    node: Node
    proof: str | None = None

    @property
    def equation(self) -> str:
        return self.proof or f"(eq_refl {operand(self.node)})"

    def after(self, *proofs: str | None) -> "Value":
        """Return it as the value of a formula that these equations lead from."""
        chained = self.proof
        for each in filter(None, reversed(proofs)):
            chained = f"(eq_trans {each} {chained})" if chained else each
        return self._replace(proof=chained)


class Gap(NamedTuple):
    """A formula stands in this relation to 0, as a term does in a `Fact`."""

    node: Node
    relation: Relation

    @property
    def formula(self) -> Node:
        if self.relation == "integer":
            return call("whole", self.node)
        if self.relation in (">", ">="):
            return (self.relation.replace(">", "<"), ZERO, self.node)
        return ("=" if self.relation == "=" else "<>", self.node, ZERO)

    def opposite(self) -> tuple["Gap", str]:
        """Return what holds if this does not, and the lemma that the two are equivalent."""
        relation, lemma = _OPPOSITES[self.relation]
        node = ("neg", self.node) if ">" in relation else self.node
        return Gap(node, relation), f"(@{lemma} {operand(self.node)})"


def gap_of(comparison: Node, *, negated: bool = False) -> tuple[Gap, str]:
    """Return a comparison or its negation as a gap, and the lemma that the two are equivalent."""
    kind, a, b = comparison
    relation, lemma = _GAPS[kind]
    gap = Gap(minus(b, a) if kind in ("<", "<=") else minus(a, b), relation)
    proof = f"(@{lemma} {operand(a)} {operand(b)})"
    if negated:
        gap, opposite = gap.opposite()
        proof = f"(negated {proof} {opposite})"
    return gap, proof


def moved(relation: Relation, equation: str, proof: str) -> str:
    """Given a = b, turn a proof that b stands in the relation into one that a does."""
    return f"(eq_back {operand(('fun', 'z', Gap(name('z'), relation).formula))} {equation} {proof})"
