"""Show a fact from those that are known, by a combination that contradicts its opposite."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import combinations
from typing import Any, NamedTuple, Self

from flint import arb

from proofs_checks._engine.certifying import properties, syntax
from proofs_checks._engine.certifying.combinations import contradiction, squares, units
from proofs_checks._engine.certifying.equations import Equations, opposite_of
from proofs_checks._engine.certifying.paper import Paper
from proofs_checks._engine.certifying.syntax import Node, operand
from proofs_checks._engine.proving.algebra.facts import Fact, above
from proofs_checks._engine.proving.algebra.polynomials import Atom, StuckError, content
from proofs_checks._engine.proving.algebra.regions import EVERYWHERE
from proofs_checks._engine.proving.algebra.terms import ONE, ZERO, Term, factors, raised

COLUMNS = (300, 1500, 6000)  # for each effort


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


def _positive(value: Any) -> Sign:
    top, bottom = (f"(pos_number {each})" for each in (value.numerator, value.denominator))
    proof = top if value.denominator == 1 else f"(pos_mult {top} (pos_inv {bottom}))"
    return Sign(ONE * value, True, proof)


def _product(signs: Sequence[Sign]) -> Sign:
    return reduce(Sign.times, signs) if signs else _positive(1)


class Scope(Equations):
    """Each fact that is learned or shown is also kept as a polynomial, for the combinations."""

    def __init__(self, paper: Paper) -> None:
        super().__init__(paper)
        self._polynomials: dict[Fact, Sign | Zero] = {}
        self._properties: dict[Node, Sign | Zero | None] = {}
        self._assumed: list[Fact] = []
        self.taken: list[str] = []  # the hypotheses that need not be learned again
        self.centre: dict[Atom, arb] | None = None  # of the box that the facts describe
        self._is_gathering = False
        self._showing: tuple[Fact, ...] = ()

    def learn(self, node: Node, relation: str, proof: str) -> None:
        """Take in a proof that a formula stands in this relation to 0."""
        fact, label = self.stated(node, relation, proof)
        self._record(fact, label)
        if fact.is_inequality and len(found := factors(fact.term.numerator)[1]) > 1:
            inverses = [x for g, k in found if (x := self._factor(g, -k, True))]
            if 0 < len(inverses) < len(found):  # then the other factors have its sign
                cleared = self._cleared(fact, self.paper.node(fact.term), label)
                self._keep(_product([x for x in (cleared, *inverses) if isinstance(x, Sign)]))
        self.region = self.region.given(fact)
        self._assumed.append(fact)

    def _record(self, fact: Fact, label: str) -> str:
        self.known.setdefault(fact, label)
        if fact.relation != "integer":
            self._keep(self._cleared(fact, self.paper.node(fact.term), label))
        return label

    def _keep(self, found: Sign | Zero) -> None:
        key = (
            Fact(found.term, "=") if isinstance(found, Zero) else above(found.term, found.is_strict)
        )
        if found.term.is_polynomial:
            self._polynomials.setdefault(key.scaled(), found)

    def split(self, fact: Fact, work: Callable[[Self], Any]) -> None:
        """Close the goal by `work`, where the fact holds and where it does not."""
        node, label = self.standard(fact.term).node, self.paper.label()
        *other, lemma = opposite_of(node, fact.relation)

        def case(inner: Self, side: Any) -> None:
            inner.learn(*side, label)
            if not inner.is_absurd():
                work(inner)

        blocks = [
            self.block(lambda x, side=side: case(x, side))
            for side in ((node, fact.relation), other)
        ]  # type: ignore[misc]
        self.say("\n".join([f"destruct (either {lemma}) as [{label} | {label}].", *blocks]))

    def is_absurd(self) -> bool:
        """Close the goal, if the facts are shown to contradict each other."""
        if self.region.is_empty:
            with suppress(StuckError):
                self.say(
                    f"destruct (Rlt_irrefl _ {self.show(above(ZERO, True), searching=False)})."
                )
                return True
        return False

    def replacing(self, x: Node, value: Node) -> None:
        """Learn all again, with a value for a variable that is shown to equal it."""
        equation = f"(proj2 (@gap_eq {operand(x)} {operand(value)}) {self.holds(syntax.minus(x, value), '=')})"
        replaced, before = self.exactly(value).after(equation), self.child()
        self.known, self._polynomials, self._properties, self._assumed = {}, {}, {}, []
        self.region, self._values, self.replaced = EVERYWHERE, {}, {x: replaced}
        for fact in before._assumed:
            with suppress(StuckError):
                self.learn(self.paper.node(fact.term), fact.relation, before.known[fact])

    def show(self, fact: Fact, *, searching: bool = True, effort: int = 0) -> str:
        if fact in self.known:
            return self.known[fact]
        if fact in self._showing:
            raise StuckError("it is needed for its own proof")
        outer, self._showing = self._showing, (*self._showing, fact)
        try:
            node = self.standard(fact.term).node
            if found := self._shown(fact, node, searching, effort):
                label = self.have(self.paper.formula(fact), *found)
            elif searching:
                self.paper.derive(self, fact)
                self._showing = outer
                return self.show(fact, searching=False)
            else:
                raise StuckError("no combination of the facts shows it")
        finally:
            self._showing = outer
        return self._record(fact, label)

    def _shown(
        self, fact: Fact, node: Node, searching: bool, effort: int
    ) -> tuple[str, ...] | None:
        """Return a proof, and the tactic that takes it if that is not `exact`."""
        if fact.relation == "integer":
            return (self._whole(node),)
        if fact.relation == "=":
            ways = (self.holds(each, ">=", searching=searching) for each in (node, ("neg", node)))
            return (f"(zero_between {' '.join(ways)})" if fact.term else "(eq_refl 0)",)
        other, _, lemma = opposite_of(node, fact.relation)
        opposite = self._cleared(~fact, other, "N")
        top = opposite.term
        if isinstance(opposite, Zero) and sum(k for _, k in factors(top)[1]) > 1:
            opposite = Zero(top * top, opposite.multiplier * top, "N")  # a product of squares
        elif isinstance(opposite, Zero):
            self._factor(opposite.term, 1, True)
        if total := self._contradicted(fact, opposite, effort):
            proof, used = total
            return (
                f"(by_contradiction {lemma} (fun N => absurd_zero {proof} _)); {self.algebra(*used)})",
                "(refine",
            )
        return None

    def _whole(self, node: Node) -> str:
        kind, *args = node
        if (
            fact := Fact(self.paper.terms.get(node, ZERO), "integer")
        ) in self.known and node in self.paper.terms:
            return self.known[fact]
        if kind == "number" or node[:2] == ("call", "floor"):
            return (
                f"(whole_number {args[0]})"
                if kind == "number"
                else f"(whole_floor {operand(args[1])})"
            )
        lemma = {"+": "plus", "*": "mult", "neg": "opp", "pow": f"pow {args[-1]}"}.get(kind)
        if not lemma:
            raise StuckError("it is not shown to be whole")
        return f"(whole_{lemma} {' '.join(self._whole(x) for x in args if isinstance(x, tuple))})"

    def _cleared(self, fact: Fact, node: Node, proof: str) -> Sign | Zero:
        """Multiply a fact by what makes it a polynomial. Between integers, 0 < a says 1 <= a."""
        term, multipliers = fact.term, []
        if fact.relation == "!=":
            term, proof = term * term, f"(pos_square {proof})"
        elif fact.is_strict and term.variables and self.region.is_integer(term):
            return Sign(term - 1, False, f"(whole_step {self._whole(node)} {proof})")
        common = [(x, e) for x, e in content(term.top).items() if x.kind == "exp"]
        lowest = (raised(x, -e) for x, e in common if e < 0 or len(term.top) > 1)
        shift = [self._factor(each, 1, True) for each in lowest]
        if fact.relation == "=":
            multiplier = _product([x for x in shift if x]).term * term.denominator
            return Zero(term * multiplier, multiplier, proof)
        for g, k in factors(term.denominator)[1]:
            multipliers.append(self._factor(g, k, True) or self._factor(g, k + 1, True))
        return _product(
            [Sign(term, fact.relation != ">=", proof), *filter(None, (*shift, *multipliers))]
        )

    def _factor(self, g: Term, k: int, strictly: bool) -> Sign | None:
        """Return g^k or its negative, whichever is shown to be positive or not negative."""
        node = self.paper.node(g)
        with suppress(StuckError):
            if k < 0:
                if k % 2 == 0 and not self.region.sign(g):
                    return None
                positive = self._factor(g, -k, True)
                return positive and self._inverse(positive)
            if [each.kind for each in g.atoms] == ["exp"] and list(g.top.values()) == [1]:
                one = Sign(g, True, properties.sign_of_power(node))
            elif k % 2 == 0 and strictly:
                one, k = (
                    Sign(g * g, True, f"(pos_square {self.show(Fact(g, '!='), searching=False)})"),
                    k // 2,
                )
            elif k % 2 == 0:
                one, k = Sign(g * g, False, f"(pow2_ge_0 {operand(node)})"), k // 2
            elif way := self.region.sign(g, strictly):
                one = Sign(g * way, strictly, self.show(above(g * way, strictly), searching=False))
            else:
                return None
            return _product([one] * k)
        return None

    def _inverse(self, positive: Sign) -> Sign:
        term = 1 / positive.term
        standard = self.standard(term).node
        equation = f"(inv_is (b := {syntax.text(standard)}) _)"
        proof = f"(eq_back (fun z => 0 < z) (eq_sym {equation}) (pos_inv {positive.proof}))"
        tactic = f"{proof}; {self.algebra(positive.term, term)})"
        return Sign(term, True, self.have(("<", syntax.ZERO, standard), tactic, "(refine"))

    def _contradicted(
        self, fact: Fact, opposite: Sign | Zero, effort: int
    ) -> tuple[str, list[Term]] | None:
        for known, hints, most in self._offers(fact, opposite.term, effort):
            signs = [x for x in (opposite, *known, *hints) if isinstance(x, Sign)]
            zeros = [x for x in (opposite, *known) if isinstance(x, Zero)]
            shapes = tuple((x.term, x.is_strict) for x in signs), tuple(x.term for x in zeros)
            if found := contradiction(*shapes, opposite.term, most):
                parts, used = [], [fact.term]
                for c, column in found:
                    if column.zero is None:
                        own = [signs[i] for i in column.signs]
                        parts.append(_product([*[_positive(c)] * (c != 1), *own]))
                    else:
                        own = [zero := zeros[column.zero]]  # type: ignore[list-item]
                        times = self.standard(zero.multiplier * column.multiplier * c)
                        parts.append(
                            Sign(ZERO, False, f"(zero_mult {operand(times.node)} {zero.proof})")
                        )
                    used += [each.term for each in own] + [column.multiplier]
                proof = reduce(lambda a, b: f"(pos_plus {a} {b.weak})", parts[1:], parts[0].proof)
                return proof, used + [
                    raised(x, Fraction(1, self.paper.grain(x))) for x in self._roots
                ]
        return None

    def _offers(
        self, fact: Fact, goal: Term, effort: int
    ) -> Iterator[tuple[list[Sign | Zero], list[Sign], int]]:
        """Yield what to combine, with more each time, and the limit on the products."""
        known = list(self._polynomials.values())
        yield [*known, *self._ranges([goal, *(x.term for x in known)])], [], 0
        found = factors(goal)[1]
        if sum(k for _, k in found) > 1:
            signs = [self._factor(g, k, fact.relation != ">=") for g, k in found]
            if all(signs):
                yield [_product(list(filter(None, signs)))], [], 0
        if (
            fact.term.variables
            and not self.centre
            and self.region.decide(fact, True, effort) == "sat"
        ):
            return
        near = [x for x in known if set(x.term.all_atoms) <= set(goal.all_atoms)]
        linked = [x for x in known if x.term.variables & goal.variables or not goal.variables]
        for some in {len(each): each for each in (near, linked, known)}.values():
            terms = [goal, *(x.term for x in some)]
            some = [*some, *self._ranges(terms)]
            yield some, [], COLUMNS[effort]
            hints = [self._factor(each, 2, False) for each in squares(goal, units(terms))]
            yield some, list(filter(None, hints)), COLUMNS[effort]
            if curved := self._curved(terms, fact.relation != ">="):
                some += [*curved, *self._ranges([each.term for each in curved])]
                yield some, [], COLUMNS[effort]

    def _curved(self, terms: list[Term], strictly: bool) -> list[Sign | Zero]:
        """Return more about the functions. What that needs has to be shown without it."""
        if self._is_gathering:
            return []
        self._is_gathering = True
        try:
            found = [
                self._property(*each)
                for each in properties.further(self, terms, strictly, self.centre)
            ]
            return [*filter(None, found), *self._ordered_roots(terms[0])]
        finally:
            self._is_gathering = False

    def _ordered_roots(self, goal: Term) -> Iterator[Sign]:
        """Yield the order of a goal's roots, among each other and against 0 and 1."""
        steps = units([goal])
        roots = [raised(x, steps[x]) for x in goal.atoms if x.kind == "root"]
        for gap in (a - b for a, b in combinations([*roots, ONE, ZERO], 2) if a != ONE):
            if found := self._factor(gap, 1, True) or self._factor(gap, 1, False):
                yield found

    def _ranges(self, terms: list[Term]) -> list[Sign | Zero]:
        found = (
            x for base, step in units(terms).items() for x in properties.basic(self, base, step)
        )
        return list(filter(None, (self._property(*each) for each in found)))

    def _property(self, node: Node, relation: str, proof: str) -> Sign | Zero | None:
        if (key := (node, relation)) not in self._properties:
            self._properties[key] = None  # while it is being stated
            with suppress(StuckError):
                fact, label = self.stated(node, relation, proof)
                self._properties[key] = self._cleared(fact, self.paper.node(fact.term), label)
        return self._properties[key]
