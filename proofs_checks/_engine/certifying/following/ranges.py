"""Follow the steps of a proof about vectors.

A fact is kept with the formula that Coq has for it. That may differ from its own translation, in an
index that is not multiplied out, but it has the same value.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, singledispatchmethod
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean

from proofs_checks._engine.certifying.following import logic, series
from proofs_checks._engine.certifying.following.logic import Hypothesis
from proofs_checks._engine.certifying.showing.scopes import Scope
from proofs_checks._engine.certifying.syntax import AND, FALSE, ONE, OR, Node, applied, operand
from proofs_checks._engine.certifying.translation import Translator
from proofs_checks._engine.proving.algebra.facts import Relation
from proofs_checks._engine.proving.algebra.terms import variable
from proofs_checks._engine.proving.vectors import steps
from proofs_checks._engine.proving.vectors.goals import (
    Goal,
    at,
    ends,
    implies,
    in_order,
    standard,
    unknowns,
    whole,
)
from proofs_checks._engine.proving.vectors.steps import Tree
from theory._trees import negation
from theory._vectors import BINDERS

_RELATIONS: dict[type, Relation] = {sp.Ge: ">=", sp.Gt: ">", sp.Eq: "="}


@dataclass(frozen=True)
class Place:
    """A goal and its tree, with Coq's form of the claim and a hypothesis for each fact."""

    translate: Translator
    goal: Goal
    tree: Tree
    claim: Node
    facts: Mapping[Boolean, Hypothesis]

    def follow(self, scope: Scope) -> None:
        """Close the scope's goal, which is the claim."""
        self._by(self.tree.step, scope)

    @cached_property
    def _premises(self) -> list[Goal]:
        return self.tree.step.premises(self.goal)

    def _branch(
        self, i: int, claim: Node = (), facts: Iterable[Any] = (), held: Iterable[Hypothesis] = ()
    ) -> "Place":
        """Go to a premise, which adds these facts with these hypotheses."""
        added = dict(zip(map(standard, facts), held, strict=False))
        goal, tree = self._premises[i], self.tree.branches[i]
        return Place(self.translate, goal, tree, claim or self.claim, {**added, **self.facts})

    def _node(self, formula: Any) -> Node:
        return self.translate(standard(formula))

    def _new(self, scope: Scope, symbol: sp.Symbol) -> Node:
        self.translate.names[symbol] = scope.paper.name_of(variable(symbol.name))
        return self.translate(symbol)

    def _index(self, scope: Scope, symbol: sp.Symbol, count: int, opened: str = "") -> Any:
        """Introduce a whole number and so many hypotheses about it, or take them from a proof."""
        k, labels = self._new(scope, symbol), [scope.paper.label() for _ in range(count + 1)]
        names = [k[1], *labels]
        taking = f"destruct {opened} as ({' & '.join(names)})."
        scope.say(taking if opened else f"intros {' '.join(names)}.")
        scope.learn(k, "integer", labels[0])
        return k, labels[1:]

    def _on_indices(self, scope: Scope) -> Scope:
        """Take in the facts about integers, which give the ranges their order."""
        plain = (each for each in self.facts if not each.has(*BINDERS))
        held = (self.facts[x] for x in plain if all(each.is_integer for each in unknowns(x)))
        logic.taken_in(scope, fresh := [each for each in held if each[1] not in scope.taken])
        scope.taken += [proof for _, proof in fresh]
        return scope

    def _cases(self, scope: Scope, proof: str, facts: Sequence[Any], nodes: Sequence[Node]) -> None:
        label = scope.paper.label()
        places = (self._branch(i, (), [facts[i]], [(x, label)]) for i, x in enumerate(nodes))
        pattern = f"[{label} | " * (len(nodes) - 1) + label + "]" * (len(nodes) - 1)
        blocks = [scope.block(each.follow) for each in places]
        scope.say("\n".join([f"destruct {proof} as {pattern}.", *blocks]))

    @singledispatchmethod
    def _by(self, step: steps.Step, scope: Scope) -> None:
        raise NotImplementedError

    @_by.register
    def _(self, step: steps.Numbers, scope: Scope) -> None:
        logic.prove(self._on_indices(scope), self.claim, [self.facts[x] for x in step.facts])

    @_by.register
    def _(self, step: steps.Have, scope: Scope) -> None:
        node = self._node(step.fact)
        label = scope.have_by(node, self._branch(0, node).follow)
        self._branch(1, (), [step.fact], [(node, label)]).follow(scope)

    @_by.register
    def _(self, step: steps.Cases, scope: Scope) -> None:
        node = self._node(step.condition)
        proof = f"(proj1 (or_comm _ _) (Classical_Prop.classic {operand(node)}))"
        self._cases(scope, proof, [negation(step.condition), step.condition], [("not", node), node])

    @_by.register
    def _(self, step: steps.Let, scope: Scope) -> None:
        value, t, label = self._node(step.value), self._new(scope, step.symbol), scope.paper.label()
        scope.say(f"destruct (named {operand(value)}) as [{t[1]} {label}].")
        self._branch(0, (), self._premises[0].facts[-1:], [(("=", t, value), label)]).follow(scope)

    @_by.register
    def _(self, step: steps.Open, scope: Scope) -> None:
        parts, (kind, *args) = self.goal.claim.args, self.claim
        if kind == "call":
            k, labels = self._index(scope, step.index, 2)
            order = _in_range(self.goal.claim, step.index, self.claim, k, labels)
            self._branch(0, applied(args[3], k), *order).follow(scope)
        elif kind in (AND, "<->"):
            *blocks, last = (scope.block(each.follow) for each in self._conjuncts())
            scope.say("\n".join([*(f"split.\n{each}" for each in blocks), last]))
        else:
            nodes = _pieces(self.claim, len(parts)) if kind != "not" else [*args, FALSE]
            facts = [negation(each) if kind == OR else each for each in parts]
            held = [logic.intro(scope, each, kind) for each in nodes[:-1]]
            self._branch(0, nodes[-1], facts, held).follow(scope)

    def _conjuncts(self) -> list["Place"]:
        parts, (kind, a, b) = self.goal.claim.args, self.claim
        if kind == AND:
            return [self._branch(i, x) for i, x in enumerate(_pieces(self.claim, len(parts)))]
        goals = [self.goal.showing(implies(*each)) for each in (parts, parts[::-1])]
        trees = (Tree(self.tree.step, (each,)) for each in self.tree.branches)
        ways = zip(goals, trees, [("->", a, b), ("->", b, a)], strict=True)
        return [replace(self, goal=goal, tree=tree, claim=claim) for goal, tree, claim in ways]

    @_by.register
    def _(self, step: steps.Use, scope: Scope) -> None:
        (node, proof), parts = self.facts[step.fact], step.fact.args
        if node[0] == OR:
            return self._cases(scope, proof, parts, _pieces(node, len(parts)))
        if node[0] == AND:
            held = [logic.part_of(scope, proof, each) for each in _pieces(node, len(parts))]
        elif node[0] == "->":
            label = scope.have_by(node[1], self._branch(0, node[1]).follow)
            parts, held = parts[1:], [(node[2], f"({proof} {label})")]
        elif node[0] == "not":
            k, labels = self._index(scope, step.index, 3, f"(not_every {proof})")
            order, held = _in_range(parts[0], step.index, node[1], k, labels)
            parts = (*order, negation(at(parts[0], step.index)))
            held.append((("not", applied(node[1][4], k)), labels[2]))
        else:
            case = _instance(self._on_indices(scope), node, proof, self._node(whole(step.index)))
            parts, held = [at(step.fact, step.index)], [case]
        return self._branch(-1, (), parts, held).follow(scope)

    @_by.register
    def _(self, step: steps.Induction, scope: Scope) -> None:
        (_, _, a, b, body), m, (first, last) = self.claim, step.index, ends(self.goal.claim)

        def base(inner: Scope) -> None:
            held = [logic.intro(inner, ("<=", a, b))]
            self._branch(0, applied(body, a), in_order(first, last), held).follow(inner)

        def onwards(inner: Scope) -> None:
            k, labels = self._index(inner, m, 3)
            facts = [*in_order(first, m), *in_order(m + 1, last), at(self.goal.claim, m)]
            nodes = [("<=", a, k), ("<=", ("+", k, ONE), b), applied(body, k)]
            held = zip(nodes, labels, strict=True)
            self._branch(1, applied(body, ("+", k, ONE)), facts, held).follow(inner)

        start = f"apply (every_by_induction _ {self._on_indices(scope).holds(a, 'integer')})."
        scope.say("\n".join([start, scope.block(base), scope.block(onwards)]))

    @_by.register
    def _(self, step: steps.Split, scope: Scope) -> None:
        cut = self._node(whole(step.cut))
        held = series.split(self._on_indices(scope), self._node(step.series), cut)
        self._branch(-1, (), [step.equation], [held]).follow(scope)

    @_by.register
    def _(self, step: steps.Same, scope: Scope) -> None:
        label = scope.have_by(node := self._node(step.fact), "clear; intuition congruence")
        self._branch(-1, (), [step.fact], [(node, label)]).follow(scope)

    @_by.register
    def _(self, step: steps.Swap, scope: Scope) -> None:
        held = series.swap(self._on_indices(scope), self._node(step.equation))
        self._branch(-1, (), [step.equation], [held]).follow(scope)

    @_by.register
    def _(self, step: steps.Termwise, scope: Scope) -> None:
        sums = [(self._node(c), self._node(each)) for c, each in step.sums]
        k = self._new(scope, step.index)
        j = None if step.apart is None else self._node(whole(step.apart))

        def one(case: Node, inner: Scope) -> None:
            _, labels = self._index(inner, step.index, 2 + bool(j))
            order, held = _in_range(step.sums[0][1], step.index, sums[0][1], k, labels)
            held.append((("<>", k, j), labels[-1]))
            self._branch(1, case, [*order, *step.others], held).follow(inner)

        terms = series.Terms(self._node(step.constant), sums, k, j, _RELATIONS[step.relation])
        held = series.add_up(self._on_indices(scope), terms, one)
        self._branch(-1, (), step.results, held).follow(scope)


def _pieces(node: Node, count: int) -> list[Node]:
    return [node] if count == 1 else [node[1], *_pieces(node[2], count - 1)]


def _in_range(
    binder: Any, index: sp.Expr, node: Node, k: Node, labels: Sequence[str]
) -> tuple[list[Boolean], list[Hypothesis]]:
    """Return the facts that an index is in a range, and their hypotheses."""
    (first, last), (a, b) = ends(binder), node[2:4]
    return in_order(first, index, last), [(("<=", a, k), labels[0]), (("<=", k, b), labels[1])]


def _instance(scope: Scope, every: Node, proof: str, k: Node) -> Hypothesis:
    labels = [scope.holds(k, "integer")]
    if every[0] == "forall":
        case = applied(every, k)[2]
    else:
        case, orders = applied(every[4], k), [("<=", every[2], k), ("<=", k, every[3])]
        labels += [scope.have_by(each, partial(logic.prove, goal=each)) for each in orders]
    return case, scope.have(case, f"({proof} {operand(k)} {' '.join(labels)})")
