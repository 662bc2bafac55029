"""Proofs of signs, and how a fact is multiplied until it is about a polynomial."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

from proofs_checks._engine.certifying import syntax
from proofs_checks._engine.certifying.showing.combinations import Column
from proofs_checks._engine.certifying.showing.scripts import Script
from proofs_checks._engine.certifying.showing.values import moved
from proofs_checks._engine.certifying.syntax import Node, operand
from proofs_checks._engine.proving.algebra.facts import Fact, above
from proofs_checks._engine.proving.algebra.polynomials import StuckError, content
from proofs_checks._engine.proving.algebra.terms import ONE, ZERO, Term, factors, raised
from proofs_checks._engine.proving.sequents import require


class Sign(NamedTuple):
    """A proof that a formula which comes to this term is positive, or is not negative."""

    term: Term
    is_strict: bool
    proof: str

    @property
    def weak(self) -> str:
        return f"(weakly {self.proof})" if self.is_strict else self.proof

    def times(self, other: "Sign") -> "Sign":
        if self.is_strict and other.is_strict:
            return Sign(self.term * other.term, True, f"(pos_mult {self.proof} {other.proof})")
        return Sign(self.term * other.term, False, f"(nonneg_mult {self.weak} {other.weak})")


class Zero(NamedTuple):
    """A proof that a formula is 0. Times the `multiplier`, it comes to this polynomial."""

    term: Term
    multiplier: Term
    proof: str


def product(signs: Iterable[Sign | None]) -> Sign:
    found = list(filter(None, signs))
    return reduce(Sign.times, found) if found else _positive(1)


def _positive(value: Any) -> Sign:
    top, bottom = (f"(pos_number {each})" for each in (value.numerator, value.denominator))
    proof = top if value.denominator == 1 else f"(pos_mult {top} (pos_inv {bottom}))"
    return Sign(ONE * value, True, proof)


def added(
    script: Script, found: list[tuple[Any, Column]], signs: Sequence[Sign], zeros: Sequence[Zero]
) -> str:
    """Prove that a combination, whose first column is strict, is positive."""
    parts = []
    for c, column in found:
        if column.zero is None:
            parts.append(
                product([_positive(c) if c != 1 else None, *(signs[i] for i in column.signs)])
            )
        else:
            zero = zeros[column.zero]
            times = script.standard(zero.multiplier * column.multiplier * c).node
            parts.append(Sign(ZERO, False, f"(zero_mult {operand(times)} {zero.proof})"))
    return reduce(lambda a, b: f"(pos_plus {a} {b.weak})", parts[1:], parts[0].proof)


def cleared(script: Script, fact: Fact, node: Node, proof: str) -> Sign | Zero:
    """Multiply a fact by what makes it a polynomial. Between integers, 0 < a says 1 <= a."""
    term = fact.term
    if fact.relation == "!=":
        term, proof = term * term, f"(pos_square {proof})"
    elif fact.is_strict and term.variables and script.region.is_integer(term):
        return Sign(term - 1, False, f"(whole_step {wholeness(script, node)} {proof})")
    common = [(x, e) for x, e in content(term.top).items() if x.kind == "exp"]
    shift = [factor(script, raised(x, -e), 1) for x, e in common if e < 0 or len(term.top) > 1]
    if fact.relation == "=":
        multiplier = product(shift).term * term.denominator
        return Zero(term * multiplier, multiplier, proof)
    below = factors(term.denominator)[1]
    multipliers = (factor(script, g, k) or factor(script, g, k + 1) for g, k in below)
    return product([Sign(term, fact.relation != ">=", proof), *shift, *multipliers])


def factor(script: Script, g: Term, k: int, strictly: bool = True) -> Sign | None:
    """Return g^k or its negative, whichever is shown to be positive, or not to be negative."""
    node = script.paper.node(g)
    with suppress(StuckError):
        if [each.kind for each in g.atoms] == ["exp"] and list(g.top.values()) == [1]:
            return product([Sign(g, True, sign_of_power(node))] * k)
        if k % 2 == 0:
            apart = strictly and script.show(Fact(g, "!="), searching=False)
            proof = f"(pos_square {apart})" if strictly else f"(pow2_ge_0 {operand(node)})"
            return product([Sign(g * g, strictly, proof)] * (k // 2))
        if way := script.region.sign(g, strictly):
            proof = script.show(above(g * way, strictly), searching=False)
            return product([Sign(g * way, strictly, proof)] * k)
    return None


def inverse(script: Script, positive: Sign) -> Sign:
    value = script.standard(1 / positive.term)
    equation = f"(eq_sym (inv_is (b := {syntax.text(value.node)}) _))"
    proof = moved(">", equation, f"(pos_inv {positive.proof})")
    label = script.have_by(("<", syntax.ZERO, value.node), f"refine {proof}; {script.algebra}")
    return Sign(value.term, True, label)


def sign_of_power(node: Node) -> str:
    """Prove that a whole power of an `exp` is positive, or that one of a root is not negative."""
    if node[0] == "call":
        lemma = "exp_pos" if node[1] == "exp" else "root_nonneg"
        return operand(syntax.call(lemma, *node[2:]))
    if node[0] == "inv":
        return f"(pos_inv {sign_of_power(node[1])})"
    return f"(pow_{'lt' if node[1][1] == 'exp' else 'le'} _ {node[2]} {sign_of_power(node[1])})"


def wholeness(script: Script, node: Node) -> str:
    """Prove that a standard form is a whole number."""
    kind, *args = node
    term = script.paper.terms.get(node)
    if term is not None and Fact(term, "integer") in script.known:
        return script.known[Fact(term, "integer")]
    if kind == "number":
        return f"(whole_number {args[0]})"
    if node[:2] == ("call", "floor"):
        return f"(whole_floor {operand(args[1])})"
    lemma = {"+": "plus", "*": "mult", "neg": "opp", "pow": f"pow {args[-1]}"}.get(kind)
    require(lemma, "it is not shown to be whole")
    return f"(whole_{lemma} {' '.join(wholeness(script, x) for x in args if type(x) is tuple)})"
