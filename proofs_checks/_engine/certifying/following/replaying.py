"""Write each goal of the rules of proof as a lemma, which follows from those of its premises."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial, singledispatchmethod
from typing import Any

from flint import arb, fmpq

from proofs_checks._engine.certifying.following.calculus import rise
from proofs_checks._engine.certifying.showing.scopes import Scope
from proofs_checks._engine.certifying.syntax import Node, call, minus, operand, put
from proofs_checks._engine.proving import rules
from proofs_checks._engine.proving.algebra.calculus import derivative, substituted
from proofs_checks._engine.proving.algebra.facts import Fact, above, conditions
from proofs_checks._engine.proving.algebra.polynomials import Atom, StuckError
from proofs_checks._engine.proving.algebra.projection import as_polynomial
from proofs_checks._engine.proving.algebra.terms import Term, raised
from proofs_checks._engine.proving.rules.boxes import extent
from proofs_checks._engine.proving.sequents import Rule, Sequent, premises, require

Values = Mapping[Atom, Term]

_BOXED = ("variable", "pi", "exp", "log", "root")
_MAX_HALVINGS = 6


def variables(goal: Sequent) -> list[Atom]:
    return sorted(goal.region.variables | goal.claim.term.variables)


def assumptions(goal: Sequent) -> list[Fact]:
    """Return the facts, each after what gives it a value, and then what gives the claim one."""
    facts = (each for fact in goal.region.ordered for each in (*conditions(fact.term), fact))
    return [
        x
        for x in dict.fromkeys([*facts, *conditions(goal.claim.term)])
        if x.term.variables or x in goal.region.facts
    ]


def use(scope: Scope, goal: Sequent, lemma: str, values: Values, *, searching: bool = True) -> None:
    """Learn the claim of a goal's lemma, with these values for its variables."""
    paper = scope.paper
    named = {paper.name_of(x): paper.node(each) for x, each in values.items()}

    def at(term: Term) -> Node:
        return put(paper.node(term), named)

    labels = []
    for fact in assumptions(goal):
        own = fact.about(scope.value(at(fact.term)).term)
        is_possible = own in scope.known or scope.region.decide(own, True) != "sat"
        require(is_possible, "the lemma is about another case")
        labels.append(scope.holds(at(fact.term), fact.relation, searching=searching))
    proof = " ".join([lemma, *(operand(at(raised(x))) for x in variables(goal)), *labels])
    scope.learn(at(goal.claim.term), goal.claim.relation, f"({proof})")


def is_replayable(rule: Rule) -> bool:
    if isinstance(rule, rules.Monotone | rules.Concave):
        ends = [rule.anchor] if isinstance(rule, rules.Monotone) else [rule.low, rule.high]
        return None not in ends
    return not isinstance(rule, rules.Induction | rules.Largest)


class Replay:
    """Closes a scope whose goal is the claim. `lemma_of` names the lemma of a premise."""

    def __init__(self, goal: Sequent, rule: Rule, lemma_of: Callable[[Sequent], str]) -> None:
        self.goal, self.claim, self.lemma_of = goal, goal.claim, lemma_of
        self.premises = premises(rule, goal)
        self.strength = "pos" if goal.claim.is_strict else "nonneg"

    def _use(
        self, scope: Scope, values: Values | None = None, goals: Sequence[Sequent] | None = None
    ) -> None:
        """Learn each premise that applies here."""
        for each in self.premises if goals is None else goals:
            with suppress(StuckError):
                use(scope, each, self.lemma_of(each), values or {})

    def _close(self, scope: Scope) -> None:
        if not scope.is_absurd():
            label = scope.holds(
                scope.paper.node(self.claim.term), self.claim.relation, searching=False
            )
            scope.say(f"exact {label}.")

    def _plainly(self, scope: Scope) -> None:
        self._use(scope)
        self._close(scope)

    def _sides(self, scope: Scope, value: Term) -> None:
        """Learn first what gives a term a value."""
        needs = conditions(value)
        self._use(scope, goals=[each for each in self.premises if each.claim in needs])

    @singledispatchmethod
    def by(self, rule: Rule, scope: Scope) -> None:
        self._plainly(scope)

    @by.register
    def _(self, rule: rules.Algebra, scope: Scope) -> None:
        scope.say(f"exact {scope.show(self.claim, searching=False, effort=rule.effort)}.")

    @by.register
    def _(self, rule: rules.Boxes, scope: Scope) -> None:
        f = self.claim.term
        require(all(x.kind in _BOXED for x in f.all_atoms), "it has no tangents at the centre")
        sides: Any = ((x, *extent(self.goal.region, x)) for x in f.variables)
        self._halving(scope, {x: ((a * 64).floor(), (b * 64).ceil()) for x, a, b in sides}, 0)

    def _halving(self, scope: Scope, box: dict[Atom, Any], depth: int) -> None:
        """Halve a box, in 64ths, until a combination shows the claim by tangents at its centre."""
        centre = {x: fmpq(a + b) / 128 for x, (a, b) in box.items()}
        scope.centre = {x: arb(each) for x, each in centre.items()}
        with suppress(StuckError):
            return scope.say(f"exact {scope.show(self.claim, searching=False, effort=1)}.")
        require(depth < _MAX_HALVINGS, "it needs too many boxes")
        x = sorted(box)[depth % len(box)]
        (a, b), middle, cut = box[x], 64 * centre[x], above(raised(x) - centre[x])

        def half(part: Scope) -> None:
            self._halving(
                part, box | {x: (middle, b) if cut in part.known else (a, middle)}, depth + 1
            )

        return scope.split(cut, half)

    @by.register
    def _(self, rule: rules.Cases, scope: Scope) -> None:
        self._sides(scope, rule.fact.term)
        scope.split(rule.fact, self._plainly)

    @by.register
    def _(self, rule: rules.Contrapose, scope: Scope) -> None:
        scope.split(self.claim, self._plainly)

    @by.register
    def _(self, rule: rules.Change, scope: Scope) -> None:
        self._use(scope, {rule.u: rule.meaning})
        self._close(scope)

    @by.register
    def _(self, rule: rules.Eliminate, scope: Scope) -> None:
        self._use(scope, goals=self.premises[:-1])
        self._at(scope, rule.x, rule.value)

    def _at(self, scope: Scope, x: Atom, value: Term) -> None:
        scope.replacing(scope.paper.node(raised(x)), scope.paper.node(value))
        self._use(scope, {x: value})
        self._close(scope)

    @by.register
    def _(self, rule: rules.Product, scope: Scope) -> None:
        self._use(scope)
        a, b = map(scope.paper.node, (rule.factor, self.claim.term / rule.factor))
        labels = (scope.holds(each, self.claim.relation) for each in (a, b))
        self._conclude(scope, ("*", a, b), f"{self.strength}_mult", *labels)

    def _conclude(self, scope: Scope, node: Node, *proof: str) -> None:
        scope.learn(node, self.claim.relation, f"({' '.join(proof)})")
        self._close(scope)

    @by.register
    def _(self, rule: rules.Quadratic, scope: Scope) -> None:
        self._use(scope)
        c, b, a = map(scope.paper.node, as_polynomial(self.claim.term, rule.x, 2) or ())
        x, four = scope.paper.node(raised(rule.x)), ("*", ("*", ("number", 4), a), c)
        labels = [scope.holds(a, ">="), scope.holds(minus(four, ("*", b, b)), self.claim.relation)]
        if not self.claim.is_strict:
            has_c = not self.goal.region.knows(Fact(scope.value(a).term, "!="))
            labels.append(
                f"(or_intror {scope.holds(c, '>=')})"
                if has_c
                else f"(or_introl {scope.holds(a, '>')})"
            )
        node = ("+", ("+", ("*", a, ("pow", x, 2)), ("*", b, x)), c)
        self._conclude(scope, node, f"{self.strength}_quadratic", operand(x), *labels)

    @by.register
    def _(self, rule: rules.Apply, scope: Scope) -> None:
        right = rule.left - self.claim.term
        a, b = map(scope.paper.node, (rule.left, right))

        def applied(inner: Scope) -> None:
            if rule.function == "log" and above(right, True) not in inner.known:
                return self._close(inner)
            self._use(inner, goals=self.premises[-1:])
            if rule.function in ("log", "exp"):
                head = "ln" if rule.function == "log" else "exp"
                gap, start = minus(call(head, a), call(head, b)), [f"{self.strength}_by_{head}"]
                start += [inner.holds(a, ">")] if head == "ln" else []
            else:
                n = int(rule.function)
                gap = minus(("pow", a, n), ("pow", b, n))
                start = [f"{self.strength}_by_powers {n - 1}", inner.holds(a, ">=")]
            return self._conclude(inner, minus(a, b), *start, inner.holds(gap, self.claim.relation))

        self._use(scope, goals=self.premises[:-1])
        return (
            scope.split(above(right, True), applied) if rule.function == "log" else applied(scope)
        )

    def _around(
        self, scope: Scope, x: Atom, anchor: Term, work: Callable[[Scope, int], None]
    ) -> None:
        """Close the goal on the anchor, and by `work` on each side of it."""
        up, down = (above((raised(x) - anchor) * side, True) for side in (1, -1))

        def case(inner: Scope) -> None:
            for side, fact in ((1, up), (-1, down)):
                if fact not in inner.known and ~fact not in inner.known:
                    return inner.split(fact, case)
                if fact in inner.known:
                    return work(inner, side)
            return self._at(inner, x, anchor)

        self._sides(scope, anchor)
        case(scope)

    def _along(self, x: Atom) -> tuple[list[Sequent], list[Sequent]]:
        """Return the premises without this variable, and those with it."""
        moving = [each for each in self.premises if x in variables(each)]
        return [each for each in self.premises if each not in moving], moving

    @by.register
    def _(self, rule: rules.Monotone, scope: Scope) -> None:
        x, anchor = rule.x, rule.anchor
        assert anchor is not None
        fixed, moving = self._along(x)
        is_steep = self.claim.is_strict and rule.is_steep

        def towards(f: Term, order: int, side: int, inner: Scope, point: Term) -> None:
            if order == rule.order:
                return self._use(inner, {x: point}, moving)
            if order:
                self._use(
                    inner, {x: point}, [each for each in moving if each.claim in conditions(f, x)]
                )
            inside = partial(towards, derivative(f, x) * side, order + 1, side)
            return rise(inner, f * side, x, (anchor, point)[::side], inside, is_steep)

        def work(inner: Scope, side: int) -> None:
            self._use(inner, goals=fixed)
            towards(self.claim.term, 0, side, inner, raised(x))
            self._close(inner)

        self._around(scope, x, anchor, work)

    @by.register
    def _(self, rule: rules.Concave, scope: Scope) -> None:
        x, f, low, high = rule.x, self.claim.term, rule.low, rule.high
        assert low is not None
        assert high is not None
        falling, (fixed, moving) = derivative(f, x) / rule.weight, self._along(x)
        is_steep, here = self.claim.is_strict and rule.is_steep, raised(x)

        def at(inner: Scope, point: Term) -> None:
            self._use(inner, {x: point}, moving)

        def downhill(inner: Scope) -> None:
            side = 1 if above(falling) in inner.known else -1

            def slope(between: Scope, point: Term) -> None:
                at(between, point)
                rise(between, -falling, x, (point, here)[::side], at, is_steep)
                between.show(
                    above(substituted(between.region, falling, {x: point}) * side, is_steep)
                )

            rise(inner, f * side, x, (low, here) if side > 0 else (here, high), slope, is_steep)
            self._close(inner)

        def inside(inner: Scope, side: int) -> None:
            self._use(inner, goals=fixed)
            at(inner, here)
            inner.split(above(falling), downhill)

        self._around(scope, x, low, lambda inner, _: self._around(inner, x, high, inside))
