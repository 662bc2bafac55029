"""Bring a formula's value to its standard form, with a proof that the two are equal.

The form is the prover's own. Arithmetic is left to `field`, which sees each function's value as an
unknown, so only the functions are rewritten here.
"""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from proofs_checks._engine.certifying import syntax
from proofs_checks._engine.certifying.paper import Paper, compared
from proofs_checks._engine.certifying.scripts import OPPOSITES, CaseNeededError, Script
from proofs_checks._engine.certifying.syntax import ONE, ZERO, Node, call, minus, operand
from proofs_checks._engine.proving.algebra import functions, terms
from proofs_checks._engine.proving.algebra.facts import Fact, above, conditions
from proofs_checks._engine.proving.algebra.polynomials import Atom, StuckError
from proofs_checks._engine.proving.algebra.terms import PI, Term, factors, monomial, raised
from proofs_checks._engine.proving.sequents import require

_GAPS = {"<=": "le", "<": "lt", ">=": "ge", ">": "gt", "=": "eq", "<>": "ne"}


class Value(NamedTuple):
    """`node` is arithmetic on standard forms that comes to `term`. `proof` equates a formula to it,
    and is None if they are the same.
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


def gap_of(comparison: Node) -> tuple[Node, str, str]:
    """Return a comparison as a gap and a fact's relation, and the lemma that they are equivalent."""
    kind, a, b = comparison
    gap = minus(b, a) if kind in ("<", "<=") else minus(a, b)
    relation = "!=" if kind == "<>" else kind.replace("<", ">")
    return gap, relation, f"(@gap_{_GAPS[kind]} {operand(a)} {operand(b)})"


def opposite_of(gap: Node, relation: str) -> tuple[Node, str, str]:
    """Return what holds if a gap is not in this relation, and the lemma that says so."""
    other = (~Fact(terms.ONE, relation)).relation  # type: ignore[arg-type]
    lemma = f"(@{OPPOSITES[relation]} {operand(gap)})"
    return ("neg", gap) if ">" in relation else gap, other, lemma


class Equations(Script):
    """`replaced` has the variables that an equation has removed."""

    def __init__(self, paper: Paper) -> None:
        super().__init__(paper)
        self.replaced: dict[Node, Value] = {}
        self._values: dict[Node, Value] = {}
        self._roots: dict[Atom, str] = {}
        self._unknowns: dict[Node, Term] = {}
        self._nonzero: dict[Fact, None] = {}

    def require(self, term: Term) -> None:
        """Show that a term has a value, in the way that `field` needs."""
        for fact in conditions(term):
            label = self.show(fact)
            if fact.relation == "!=" and fact not in self._nonzero:
                self._nonzero[fact] = self.say(f"pose proof {label}.")
        for root in (x for x in term.all_atoms if x.kind == "root" and x not in self._roots):
            self.paper.node(term)
            grain, u = self.paper.grain(root), self.paper.node(root.args[0])
            whole = ("pow", self.paper.power(root, Fraction(1, grain)), grain)
            proof = f"(root_power {grain - 1} {self.show(above(root.args[0]))})"
            self._roots[root] = self.have(("=", whole, u), proof)

    def algebra(self, *used: Term) -> str:
        """Return the tactic that proves an identity between these terms."""
        roots = [x for x in self._roots if any(x in each.all_atoms for each in used)]
        equations = " ".join(self._roots[each] for each in roots)
        return f"(field [{equations}]; nonzero)" if roots else "(field; nonzero)"

    def identity(self, left: Value, right: Value) -> str | None:
        require(left.term == right.term, "two forms of a value do not agree")
        if left.node == right.node:
            return None
        atoms = [raised(x, Fraction(1, self.paper.grain(x))) for x in self._roots]
        used = [x for x in atoms if self._mentions(x, left.node, right.node)]
        return self.have(("=", left.node, right.node), "", self.algebra(*used))

    def _mentions(self, term: Term, *nodes: Node) -> bool:
        return any(syntax.text(self.paper.node(term)) in syntax.text(each) for each in nodes)

    def standard(self, term: Term) -> Value:
        self.require(term)
        return Value(term, self.paper.node(term))

    def exactly(self, node: Node) -> Value:
        """Return the value in its standard form."""
        value = self.value(node)
        standard = self.standard(value.term)
        return standard.after(value.proof, self.identity(value, standard))

    def holds(self, node: Node, relation: str, *, searching: bool = True) -> str:
        """Return a hypothesis that a formula stands in this relation to 0."""
        value = self.exactly(node)
        label = self.show(Fact(value.term, relation), searching=searching)  # type: ignore[arg-type]
        if not value.proof:
            return label
        return self.have(compared(node, relation), moved(relation, value.proof, label))

    def stated(self, node: Node, relation: str, proof: str) -> tuple[Fact, str]:
        """Given a proof that a formula stands in this relation, return that as a fact."""
        value = self.exactly(node)
        if value.proof:
            proof = moved(relation, f"(eq_sym {value.proof})", proof)
        fact = Fact(value.term, relation)  # type: ignore[arg-type]
        return fact, self.have(self.paper.formula(fact), proof)

    def value(self, node: Node) -> Value:
        kind, *args = node
        if node in self.replaced or node in self._values:
            return self.replaced.get(node) or self._values[node]
        term = self.paper.terms.get(node)
        if term is not None and not self.replaced and _is_settled(term):
            self.require(term)
            return Value(term, node)
        if kind == "name":
            return Value(PI if args[0] == "PI" else raised(self.paper.atoms[args[0]]), node)
        if kind == "number":
            return Value(terms.number(args[0]), node)
        if kind in ("+", "*"):
            a, b = map(self.value, args)
            proof = f"(eq_{'plus' if kind == '+' else 'mult'} {a.equation} {b.equation})"
            term = a.term + b.term if kind == "+" else a.term * b.term
            return Value(term, (kind, a.node, b.node), proof if a.proof or b.proof else None)
        if kind in ("neg", "pow"):
            a = self.value(args[0])
            lemma, term = (
                ("f_equal Ropp", -a.term)
                if kind == "neg"
                else (f"eq_pow {args[1]}", a.term ** args[1])
            )
            return Value(term, (kind, a.node, *args[1:]), a.proof and f"({lemma} {a.proof})")
        value = self._function(node)
        if value.node == node:
            value = value._replace(proof=None)
        else:
            value = value._replace(proof=self.have(("=", node, value.node), value.equation))
        if _is_settled(value.term):
            self._values[node] = value
        return value

    def _function(self, node: Node) -> Value:
        if node[0] == "inv":
            if node[1][0] == "number":
                return Value(1 / terms.number(node[1][1]), node)
            a = self.value(node[1])
            result = self.standard(1 / a.term)
            one = self.identity(Value(terms.ONE, ("*", a.node, result.node)), Value(terms.ONE, ONE))
            return result.after(a.proof and f"(f_equal Rinv {a.proof})", f"(inv_is {one})")
        if node[0] == "if":
            is_true, proof = self.decided(node[1])
            step = f"(if_{str(is_true).lower()} {operand(node[2])} {operand(node[3])} {proof})"
            return self.value(node[2 if is_true else 3]).after(step)
        _, head, *args = node
        if head in self.paper.definitions:
            return self.value(syntax.put(self.paper.definitions[head][1], dict(zip("uv", args))))  # noqa: B905
        if head in ("Rabs", "Rmax", "Rmin"):
            return self._branch(head, args)
        if head.endswith("'") or head in ("sum", "product"):
            return self._unknown(head, args)
        if head == "sqrt":
            return self.value(call("root", ONE, *args)).after(f"(sqrt_is_root {operand(args[0])})")
        u = self.exactly(args[-1])
        inside = u.proof and f"(f_equal {operand(node[:-1])} {u.proof})"
        return getattr(self, f"_{head}" if head in ("exp", "ln", "root", "floor") else "_wave")(
            u, *node[1:-1]
        ).after(inside)

    def _branch(self, head: str, args: Sequence[Node]) -> Value:
        if head == "Rabs":
            ways = [
                (args[0], args[0], "(abs_is {})"),
                (("neg", args[0]),) * 2 + ("(abs_is_minus {})",),
            ]
        else:
            a, b = args
            lemma = "max" if head == "Rmax" else "min"
            ways = [
                (minus(a, b), a if lemma == "max" else b, f"(proj1 ({lemma}_is {{}}))"),
                (minus(b, a), b if lemma == "max" else a, f"(proj2 ({lemma}_is {{}}))"),
            ]
        i, label = self._first([(gap, ">=") for gap, *_ in ways])
        return self.value(ways[i][1]).after(ways[i][2].format(label))

    def _first(self, options: Sequence[tuple[Node, str]]) -> tuple[int, str]:
        """Return which of two comparisons is shown to hold, with the hypothesis."""
        facts = [Fact(self.value(node).term, relation) for node, relation in options]  # type: ignore[arg-type]
        for i, fact in enumerate(facts):
            if fact in self.known or self.region.knows(fact):
                with suppress(StuckError):
                    return i, self.holds(*options[i], searching=False)
        require(facts[0] not in self.known and ~facts[0] not in self.known, "a case is not settled")
        raise CaseNeededError(facts[0])

    def decided(self, test: Node) -> tuple[bool, str]:
        """Return whether a formula holds, with a proof of it or of its negation."""
        kind, *args = test
        if kind in syntax.RELATIONS:
            gap, relation, lemma = gap_of(test)
            *other, opposite = opposite_of(gap, relation)
            i, label = self._first([(gap, relation), (other[0], other[1])])
            return (
                not i,
                f"(proj2 (negated {lemma} {opposite}) {label})"
                if i
                else f"(proj2 {lemma} {label})",
            )
        require(kind in ("not", "/\\", "\\/"), "certificates do not take such a condition")
        is_true, proof = self.decided(args[0])
        proofs = [proof]
        if kind != "not" and is_true == (kind == "/\\"):
            is_true, proof = self.decided(args[1])
            proofs.append(proof)
        is_true ^= kind == "not"
        tactic = f"(generalize {' '.join(proofs)}; clear; tauto)"
        return is_true, self.have(test if is_true else ("not", test), "", tactic)

    def _unknown(self, head: str, args: Sequence[Node]) -> Value:
        """An entry or a series is a variable, which is the same for equal indices or ends."""
        places = [self.exactly(x) if x[0] != "fun" else Value(terms.ZERO, x) for x in args]
        key, proof = call(head, *(each.node for each in places)), f"(eq_refl {head})"
        if key not in self._unknowns:
            x = self.paper.new_variable(syntax.text(key) if head.endswith("'") else head)
            self.say(
                f"pose ({self.paper.name_of(x)} := {syntax.text(key)}).", self.paper.name_of(x)
            )
            self._unknowns[key] = raised(x)
        for each in places:
            proof = f"(eq_call {proof} {each.equation})"
        value = self.value(self.paper.node(self._unknowns[key]))
        return value.after(
            proof if any(each.proof for each in places) else f"(eq_refl {operand(key)})"
        )

    def exponential(self, u: Term) -> tuple[Value, Value]:
        """Return a form of u, and a value whose proof equates the exponential of that form to it."""
        exponent, result = Value(terms.ZERO, ZERO), Value(terms.ONE, ONE, "exp_0")
        for i, (powers, c) in enumerate(u.top.items()):
            part = monomial(powers, c) / u.denominator
            node, value = self._exponential_of(part)
            if i:
                node = ("+", exponent.node, node)
                proof = f"(exp_of_plus {result.equation} {value.equation})"
                value = Value(result.term * value.term, ("*", result.node, value.node), proof)
            exponent, result = Value(exponent.term + part, node), value
        return exponent, result

    def _exponential_of(self, part: Term) -> tuple[Node, Value]:
        """Write it as a whole power of a logarithm's argument, of its root, or of an `exp`."""
        scale = terms.fraction(part.top[max(part.top)])
        inner = functions.lone(unit := part / scale)
        self.require(unit)
        is_logarithm = bool(inner and inner.kind == "log" and abs(scale) <= 40)
        if inner and is_logarithm:
            grain, u = scale.denominator, self.paper.node(inner.args[0])
            positive = self.show(above(inner.args[0], True))
            node, base, proof = call("ln", u), u, f"(exp_ln _ {positive})"
            if grain > 1:
                node = ("*", node, ("inv", syntax.number(grain)))
                base = call("root", syntax.number(grain - 1), u)
                proof = f"(exp_of_root {grain - 1} {positive})"
        else:
            grain = self.paper.grain(atom := terms.atom("exp", unit), scale)
            node = self.standard(unit / grain).node
            base, proof = call("exp", node), f"(eq_refl {operand(call('exp', node))})"
        if (times := abs(int(scale * grain))) > 1:
            node, base = ("*", syntax.number(times), node), ("pow", base, times)
            proof = f"(exp_of_times {times} {proof})"
        if scale < 0:
            node, base, proof = ("neg", node), ("inv", base), f"(exp_of_opp {proof})"
        value = self.value(base) if is_logarithm else Value(raised(atom, scale), base)
        return node, value.after(proof)

    def _exp(self, u: Value, head: str) -> Value:
        exponent, result = self.exponential(u.term)
        same = self.identity(u, exponent)
        return result.after(same and f"(f_equal exp {same})")

    def _ln(self, u: Value, head: str) -> Value:
        term = functions.log(self.region, u.term)
        if term == raised(terms.atom("log", u.term)):
            return self.standard(term)
        exponent, result = self.exponential(term)
        back = u._replace(proof=None).after(result.proof, self.identity(result, u))
        return exponent._replace(proof=f"(ln_is {back.equation})")

    def _root(self, u: Value, head: str, degree: Node) -> Value:
        n = degree[1]
        term = functions.power(self.region, u.term, Fraction(1, n + 1))
        for each in (x for x in term.all_atoms if x.kind == "max"):
            raise CaseNeededError(above(each.args[0] - each.args[1]))
        result = self.standard(term)
        if result.node == call("root", degree, u.node):
            return result
        same = self.identity(Value(term ** (n + 1), ("pow", result.node, n + 1)), u)
        return result._replace(proof=f"(root_is {n} {self.show(above(term))} {same or 'eq_refl'})")

    def _floor(self, u: Value, head: str) -> Value:
        result = self.standard(functions.floor(self.region, u.term))
        if result.node == call("floor", u.node):
            return result
        n = result.node
        needs = (n, "integer"), (minus(u.node, n), ">="), (minus(("+", n, ONE), u.node), ">")
        return result._replace(proof=f"(floor_is {' '.join(self.holds(*x) for x in needs)})")

    def _wave(self, u: Value, head: str) -> Value:
        """Turn a sine or a cosine back by quarters, and mirror it if its argument is negated."""
        angle, x = u.term, operand(u.node)
        if not angle:
            return Value(terms.number(head == "cos"), ONE if head == "cos" else ZERO, f"{head}_0")
        turn = 2 * angle.top.get(next(iter(PI.top)), 0) if head != "atan" else 0
        is_mirrored = turn < 0 if turn else angle.top[max(angle.top)] < 0
        if is_mirrored:
            other: Any = call(head, ("neg", u.node))
            return self.value(other if head == "cos" else ("neg", other)).after(
                f"({head}_mirrored {x})"
            )
        if turn >= 1:
            other = call("cos" if head == "sin" else "sin", minus(u.node, self.paper.node(PI / 2)))
            proof = f"({head}_turned {x})"
            return self.value(other if head == "sin" else ("neg", other)).after(proof)
        return self.standard(raised(terms.atom(head, angle)))


def moved(relation: str, equation: str, proof: str) -> str:
    """Given a = b, turn a proof that b stands in the relation into one that a does."""
    return f"(eq_back (fun z => {syntax.text(compared(syntax.name('z'), relation))}) {equation} {proof})"


def _is_settled(term: Term) -> bool:
    """Whether more facts could not change its form, as they can that of log(x y)."""
    inner = (x.args[0] for x in term.all_atoms if x.kind in ("log", "root") and x.variables)
    return all([k for _, k in factors(each)[1]] == [1] for each in inner)
