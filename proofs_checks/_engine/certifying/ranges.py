"""Write the steps of a proof about vectors in Coq.

A fact is kept with the formula that Coq has for it. That may differ from its own translation, in an
index that is not multiplied out, but it has the same value.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial, singledispatchmethod
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean

from proofs_checks._engine.certifying import logic, syntax
from proofs_checks._engine.certifying.logic import OR, Hypothesis
from proofs_checks._engine.certifying.paper import compared
from proofs_checks._engine.certifying.scopes import Scope
from proofs_checks._engine.certifying.syntax import ONE, ZERO, Node, applied, call, minus, operand
from proofs_checks._engine.certifying.translation import Translator
from proofs_checks._engine.proving.algebra.terms import variable
from proofs_checks._engine.proving.vectors import steps
from proofs_checks._engine.proving.vectors.goals import Goal, ends, standard, unknowns
from proofs_checks._engine.proving.vectors.steps import Tree


@dataclass(frozen=True)
class Place:
    """A goal, with Coq's form of its claim and a hypothesis for each of its facts."""

    goal: Goal
    claim: Node
    facts: Mapping[Boolean, Hypothesis]

    def moved(self, goal: Goal, claim: Node | None, *added: tuple[Boolean, Hypothesis]) -> "Place":
        facts = {standard(fact): each for fact, each in added} | dict(self.facts)
        return Place(goal, claim or self.claim, facts)


def _pieces(node: Node, operator: str, count: int) -> list[Node]:
    return [node] if count == 1 else [node[1], *_pieces(node[2], operator, count - 1)]


class Ranges:
    def __init__(self, translate: Translator) -> None:
        self.translate = translate

    def follow(self, scope: Scope, place: Place, tree: Tree) -> None:
        self._by(tree.step, scope, place, tree.step.premises(place.goal), tree.branches)

    def _new(self, scope: Scope, symbol: sp.Symbol) -> Node:
        self.translate.names[symbol] = scope.paper.name_of(variable(symbol.name))
        return self.translate(symbol)

    def _on_indices(self, scope: Scope, place: Place) -> Scope:
        """Take in the facts about integers, which give the ranges their order."""
        plain = (x for x in place.facts if not x.has(sp.Sum, sp.Product, steps.Every))
        whole = (x for x in plain if all(each.is_integer for each in unknowns(x)))
        fresh = [place.facts[x] for x in whole if place.facts[x][1] not in scope.taken]
        scope.taken += [proof for _, proof in fresh]
        logic.taken_in(scope, fresh)
        return scope

    def _range(self, scope: Scope, a: Node, b: Node) -> str:
        needs = (a, "integer"), (b, "integer"), (minus(("+", b, ONE), a), ">=")
        first, second, third = (scope.holds(*each) for each in needs)
        return scope.have(call("range", a, b), f"(conj {first} (conj {second} {third}))")

    def _index(
        self, scope: Scope, symbol: sp.Symbol, count: int, tactic: str = "intros"
    ) -> tuple[Node, list[str]]:
        """Introduce a whole number, and so many hypotheses about it."""
        k, labels = self._new(scope, symbol), [scope.paper.label() for _ in range(count + 1)]
        scope.say(
            tactic.format(" & ".join([k[1], *labels]))
            if "{}" in tactic
            else f"intros {k[1]} {' '.join(labels)}."
        )
        scope.learn(k, "integer", labels[0])
        return k, labels[1:]

    @singledispatchmethod
    def _by(
        self, step: steps.Step, scope: Scope, place: Place, goals: list[Goal], trees: Sequence[Tree]
    ) -> None:
        assert isinstance(step, steps.Numbers)
        logic.prove(
            self._on_indices(scope, place), place.claim, [place.facts[x] for x in step.facts]
        )

    @_by.register
    def _(self, step: steps.Have, scope: Scope, place: Place, goals: Any, trees: Any) -> None:
        node = self.translate(goals[0].claim)
        label = scope.have_by(
            node, partial(self.follow, place=place.moved(goals[0], node), tree=trees[0])
        )
        self.follow(scope, place.moved(goals[1], None, (step.fact, (node, label))), trees[1])

    @_by.register
    def _(self, step: steps.Cases, scope: Scope, place: Place, goals: Any, trees: Any) -> None:
        node = self.translate(standard(step.condition))
        cases = [(steps.negation(step.condition), ("not", node)), (step.condition, node)]
        self._branching(
            scope,
            place,
            f"(proj1 (or_comm _ _) (Classical_Prop.classic {operand(node)}))",
            cases,
            goals,
            trees,
        )

    def _branching(
        self, scope: Scope, place: Place, proof: str, cases: Any, goals: Any, trees: Any
    ) -> None:
        label = scope.paper.label()
        places = (
            place.moved(x, None, (fact, (node, label)))
            for x, (fact, node) in zip(goals, cases, strict=True)
        )
        blocks = [
            scope.block(partial(self.follow, place=x, tree=y))
            for x, y in zip(places, trees, strict=True)
        ]
        pattern = f"[{label} | " * (len(cases) - 1) + label + "]" * (len(cases) - 1)
        scope.say("\n".join([f"destruct {proof} as {pattern}.", *blocks]))

    @_by.register
    def _(self, step: steps.Let, scope: Scope, place: Place, goals: Any, trees: Any) -> None:
        value, label = self.translate(standard(step.value)), scope.paper.label()
        t = self._new(scope, step.symbol)
        scope.say(f"destruct (named {operand(value)}) as [{t[1]} {label}].")
        self.follow(
            scope,
            place.moved(goals[0], None, (goals[0].facts[-1], (("=", t, value), label))),
            trees[0],
        )

    @_by.register
    def _(self, step: steps.Open, scope: Scope, place: Place, goals: Any, trees: Any) -> None:
        claim, (kind, *args) = place.goal.claim, place.claim
        if kind == "call":
            k, labels = self._index(scope, step.index, 2)
            order = self._in_order(claim, step.index, (args[1], k, args[2]), labels)
            return self.follow(scope, place.moved(goals[0], applied(args[3], k), *order), trees[0])
        if kind in ("/\\", "<->"):
            claims = (
                _pieces(place.claim, kind, len(goals))
                if kind == "/\\"
                else [("->", *args), ("->", *args[::-1])]
            )
            opened = [Tree(step, (x,)) for x in trees] if kind == "<->" else trees
            if kind == "<->":
                goals = [
                    place.goal.showing(steps.implies(*x)) for x in (claim.args, claim.args[::-1])
                ]
            places = (place.moved(x, y) for x, y in zip(goals, claims, strict=True))
            blocks = [
                scope.block(partial(self.follow, place=x, tree=y))
                for x, y in zip(places, opened, strict=True)
            ]
            return scope.say("\n".join([*(f"split.\n{x}" for x in blocks[:-1]), blocks[-1]]))
        nodes, added = (
            _pieces(place.claim, kind, len(claim.args)) if kind == OR else [*args, syntax.FALSE],
            [],
        )
        for fact, node in zip(claim.args[: -1 if kind != "not" else None], nodes, strict=False):
            scope.say(f"{'apply or_else; ' * (kind == OR)}intro {(label := scope.paper.label())}.")
            added.append(
                (steps.negation(fact), (("not", node), label))
                if kind == OR
                else (fact, (node, label))
            )
        return self.follow(scope, place.moved(goals[0], nodes[len(added)], *added), trees[0])

    def _in_order(
        self, binder: Any, index: sp.Expr, nodes: Sequence[Node], labels: Sequence[str]
    ) -> list[Any]:
        facts = steps.in_order(ends(binder)[0], index, ends(binder)[1])
        return [(x, (("<=", *nodes[i : i + 2]), labels[i])) for i, x in enumerate(facts)]

    @_by.register
    def _(self, step: steps.Use, scope: Scope, place: Place, goals: Any, trees: Any) -> None:
        (kind, *args), proof = place.facts[step.fact]
        added: list[Any] = []
        if kind == OR:
            nodes = _pieces((kind, *args), kind, len(goals))
            return self._branching(
                scope, place, proof, list(zip(step.fact.args, nodes, strict=True)), goals, trees
            )
        if kind == "/\\":
            for fact, node in zip(
                step.fact.args, _pieces((kind, *args), kind, len(step.fact.args)), strict=True
            ):
                added.append(
                    (fact, (node, scope.have(node, "", f"(generalize {proof}; by_logic)")))
                )
        elif kind == "->":
            label = scope.have_by(
                args[0], partial(self.follow, place=place.moved(goals[0], args[0]), tree=trees[0])
            )
            added.append((step.fact.args[1], (args[1], f"({proof} {label})")))
        elif kind == "not":
            every, (_, _, a, b, body) = step.fact.args[0], args[0]
            k, labels = self._index(
                scope, step.index, 3, f"destruct (not_every {proof}) as ({{}})."
            )
            added = self._in_order(every, step.index, (a, k, b), labels)
            added.append(
                (
                    steps.negation(steps.at(every, step.index)),
                    (("not", applied(body, k)), labels[2]),
                )
            )
        else:
            k = self.translate(steps.whole(step.index))
            labels = [self._on_indices(scope, place).holds(k, "integer")]
            if kind == "forall":
                node = applied((kind, *args), k)[2]
            else:
                node = applied(args[3], k)
                orders = (("<=", args[1], k), ("<=", k, args[2]))
                labels += [scope.have_by(x, partial(logic.prove, goal=x)) for x in orders]
            added.append(
                (
                    steps.at(step.fact, step.index),
                    (node, scope.have(node, f"({proof} {operand(k)} {' '.join(labels)})")),
                )
            )
        return self.follow(scope, place.moved(goals[-1], None, *added), trees[-1])

    @_by.register
    def _(self, step: steps.Induction, scope: Scope, place: Place, goals: Any, trees: Any) -> None:
        (_, _, a, b, body), claim, m = place.claim, place.goal.claim, step.index
        first, last = ends(claim)

        def base(inner: Scope) -> None:
            inner.say(f"intro {(label := inner.paper.label())}.")
            order = steps.in_order(first, last)[0], (("<=", a, b), label)
            self.follow(inner, place.moved(goals[0], applied(body, a), order), trees[0])

        def onwards(inner: Scope) -> None:
            k, labels = self._index(inner, m, 3)
            facts = [*steps.in_order(first, m), *steps.in_order(m + 1, last), steps.at(claim, m)]
            nodes = [("<=", a, k), ("<=", ("+", k, ONE), b), applied(body, k)]
            added = zip(facts, zip(nodes, labels, strict=True), strict=True)
            self.follow(
                inner, place.moved(goals[1], applied(body, ("+", k, ONE)), *added), trees[1]
            )

        start = (
            f"apply (every_by_induction _ {self._on_indices(scope, place).holds(a, 'integer')})."
        )
        scope.say("\n".join([start, scope.block(base), scope.block(onwards)]))

    @_by.register
    def _(self, step: steps.Split, scope: Scope, place: Place, goals: Any, trees: Any) -> None:
        whole = _, head, a, b, body = self.translate(step.series)
        c, parts = self.translate(steps.whole(step.cut)), []
        self._on_indices(scope, place)
        spans = [(x, y, self._range(scope, x, y)) for x, y in ((a, c), (("+", c, ONE), b))]
        for x, y, label in spans:
            node, short = call(head, x, y, body), f"({head}_short {operand(body)} {label})"
            length = scope.value(minus(("+", y, ONE), x)).term.rational
            if length == 0:
                parts.append(
                    (
                        ZERO if head == "sum" else ONE,
                        f"(proj1 {short} {scope.holds(minus(('+', y, ONE), x), '=')})",
                    )
                )
            elif length == 1:
                parts.append((applied(body, x), f"(proj2 {short} {scope.holds(minus(y, x), '=')})"))
            else:
                parts.append((node, f"(eq_refl {operand(node)})"))
        operator, lemma = ("+", "eq_plus") if head == "sum" else ("*", "eq_mult")
        node = ("=", whole, (operator, parts[0][0], parts[1][0]))
        split = f"({head}_split {operand(body)} {spans[0][2]} {spans[1][2]})"
        label = scope.have(node, f"(eq_trans {split} ({lemma} {parts[0][1]} {parts[1][1]}))")
        self.follow(scope, place.moved(goals[1], None, (step.equation, (node, label))), trees[1])

    @_by.register
    def _(self, step: steps.Same, scope: Scope, place: Place, goals: Any, trees: Any) -> None:
        node = self.translate(standard(step.fact))
        label = scope.have(node, "", "(clear; intuition congruence)")
        self.follow(scope, place.moved(goals[0], None, (step.fact, (node, label))), trees[0])

    @_by.register
    def _(self, step: steps.Swap, scope: Scope, place: Place, goals: Any, trees: Any) -> None:
        node, (_, _, a, b, (_, i, (_, _, c, d, (_, k, term)))) = (
            self.translate(step.equation),
            self.translate(step.series),
        )
        spans = (self._range(self._on_indices(scope, place), *each) for each in ((a, b), (c, d)))
        label = scope.have(
            node, f"(sum_swap (fun {i} {k} => {syntax.text(term)}) {' '.join(spans)})"
        )
        self.follow(scope, place.moved(goals[2], None, (step.equation, (node, label))), trees[2])

    @_by.register
    def _(self, step: steps.Termwise, scope: Scope, place: Place, goals: Any, trees: Any) -> None:
        sums = [(self.translate(standard(c)), self.translate(each)) for c, each in step.sums]
        a, b = sums[0][1][2:4]
        span, k = self._range(self._on_indices(scope, place), a, b), self._new(scope, step.index)
        term = self.translate(standard(step.constant))
        total, linear = (
            ("*", term, minus(("+", b, ONE), a)),
            f"(total_const {operand(term)} {span})",
        )
        for c, series in sums:
            term, total = (
                ("+", term, ("*", c, applied(series[4], k))),
                ("+", total, ("*", c, series)),
            )
            linear = f"(total_plus {span} {linear} (total_times {operand(c)} {operand(series[4])} {span}))"
        function = ("fun", k[1], term)
        relation, kind = {sp.Ge: (">=", "nonneg"), sp.Gt: (">", "pos"), sp.Eq: ("=", "zero")}[
            step.relation
        ]
        j = None if step.apart is None else self.translate(steps.whole(step.apart))

        def each(formula: Node) -> Node:
            return call(
                "every", a, b, ("fun", k[1], ("->", ("<>", k, j), formula) if j else formula)
            )

        def one(inner: Scope) -> None:
            _, labels = self._index(inner, step.index, 2 + bool(j))
            added = self._in_order(step.sums[0][1], step.index, (a, k, b), labels)
            added += [(x, (("<>", k, j), labels[2])) for x in step.others]
            self.follow(inner, place.moved(goals[1], compared(term, relation), *added), trees[1])

        spans = (
            [self._range(scope, a, minus(j, ONE)), self._range(scope, ("+", j, ONE), b)]
            if j
            else [span]
        )
        spans += [scope.holds(minus(b, a), ">" if j else ">=")] if kind == "pos" else []
        terms = scope.have_by(each(compared(term, relation)), one)
        own = syntax.name("z")
        rest = minus(own, applied(function, j)) if j else own
        results = [compared(rest, relation), *[each(("<=", term, rest))] * (kind != "zero")]
        stated = syntax.joined("/\\", results, syntax.TRUE)
        lemma = f"({'others' if j else 'total'}_{kind} (f := {syntax.text(function)}) {' '.join(spans)} {terms})"
        label = scope.have(
            syntax.put(stated, {"z": total}),
            f"(eq_back {operand(('fun', 'z', stated))} (eq_sym {linear}) {lemma})",
        )
        proofs = [label] if kind == "zero" else [f"(proj1 {label})", f"(proj2 {label})"]
        added = zip(
            step.results,
            zip((syntax.put(x, {"z": total}) for x in results), proofs, strict=True),
            strict=False,
        )
        self.follow(scope, place.moved(goals[2], None, *added), trees[2])
