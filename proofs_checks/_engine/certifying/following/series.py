"""Prove in Coq what a step says about sums and products."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from proofs_checks._engine.certifying.following.logic import Hypothesis
from proofs_checks._engine.certifying.showing.scopes import Scope
from proofs_checks._engine.certifying.showing.values import Gap
from proofs_checks._engine.certifying.syntax import (
    AND,
    ONE,
    TRUE,
    ZERO,
    Node,
    applied,
    call,
    joined,
    minus,
    name,
    operand,
    put,
    text,
)
from proofs_checks._engine.proving.algebra.facts import Relation

_KINDS = {">=": "nonneg", ">": "pos", "=": "zero"}


def _length(a: Node, b: Node) -> Node:
    return minus(("+", b, ONE), a)


def _range(scope: Scope, a: Node, b: Node) -> str:
    first, last = scope.holds(a, "integer"), scope.holds(b, "integer")
    proof = f"(conj {first} (conj {last} {scope.holds(_length(a, b), '>=')}))"
    return scope.have(call("range", a, b), proof)


def split(scope: Scope, series: Node, cut: Node) -> Hypothesis:
    _, head, a, b, body = series
    operator, unit, lemma = ("+", ZERO, "eq_plus") if head == "sum" else ("*", ONE, "eq_mult")
    ranges, pieces, proofs = [], [], []
    for x, y in ((a, cut), (("+", cut, ONE), b)):
        ranges.append(_range(scope, x, y))
        piece, short = call(head, x, y, body), f"({head}_short {operand(body)} {ranges[-1]})"
        proof, length = f"(eq_refl {operand(piece)})", scope.value(_length(x, y)).term.rational
        if length == 0:
            piece, proof = unit, f"(proj1 {short} {scope.holds(_length(x, y), '=')})"
        elif length == 1:
            piece, proof = applied(body, x), f"(proj2 {short} {scope.holds(minus(y, x), '=')})"
        pieces.append(piece)
        proofs.append(proof)
    equation = ("=", series, (operator, *pieces))
    parted = f"({head}_split {operand(body)} {' '.join(ranges)})"
    return equation, scope.have(equation, f"(eq_trans {parted} ({lemma} {' '.join(proofs)}))")


def swap(scope: Scope, equation: Node) -> Hypothesis:
    _, _, a, b, (_, i, (_, _, c, d, (_, k, term))) = equation[1]
    ranges = f"{_range(scope, a, b)} {_range(scope, c, d)}"
    return equation, scope.have(equation, f"(sum_swap (fun {i} {k} => {text(term)}) {ranges})")


class Terms(NamedTuple):
    """The constant, plus each sum's term at the index k times its coefficient."""

    constant: Node
    sums: Sequence[tuple[Node, Node]]
    k: Node
    apart: Node | None
    relation: Relation


def add_up(scope: Scope, terms: Terms, show: Callable[[Node, Scope], None]) -> list[Hypothesis]:
    """`show` proves that the term stands in the relation. Return the results of `Termwise`."""
    (term, sums, k, j, relation), (a, b) = terms, terms.sums[0][1][2:4]
    span = _range(scope, a, b)
    total, linear = ("*", term, _length(a, b)), f"(total_const {operand(term)} {span})"
    for c, series in sums:
        term, total = ("+", term, ("*", c, applied(series[4], k))), ("+", total, ("*", c, series))
        scaled = f"(total_times {operand(c)} {operand(series[4])} {span})"
        linear = f"(total_plus {span} {linear} {scaled})"

    def each(formula: Node) -> Node:
        return call("every", a, b, ("fun", k[1], ("->", ("<>", k, j), formula) if j else formula))

    needs = [_range(scope, a, minus(j, ONE)), _range(scope, ("+", j, ONE), b)] if j else [span]
    needs += [scope.holds(minus(b, a), ">" if j else ">=")] if relation == ">" else []
    case, function = Gap(term, relation).formula, ("fun", k[1], term)
    needs.append(scope.have_by(each(case), lambda inner: show(case, inner)))
    lemma = f"({'others' if j else 'total'}_{_KINDS[relation]} (f := {text(function)})"
    rest = minus(name("z"), applied(function, j)) if j else name("z")
    results = [Gap(rest, relation).formula, *[each(("<=", term, rest))] * (relation != "=")]
    stated = joined(AND, results, TRUE)
    proof = (
        f"(eq_back {operand(('fun', 'z', stated))} (eq_sym {linear}) {lemma} {' '.join(needs)}))"
    )
    label = scope.have(put(stated, {"z": total}), proof)
    proofs = [f"(proj1 {label})", f"(proj2 {label})"] if results[1:] else [label]
    return [(put(x, {"z": total}), proof) for x, proof in zip(results, proofs, strict=True)]
