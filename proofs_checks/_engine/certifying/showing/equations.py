"""Work out what a formula comes to, with a proof that the two are equal.

Arithmetic is left to `field`, which sees each function's value as an unknown. So only functions,
cases, entries and series are rewritten.
"""

from collections.abc import Sequence
from contextlib import suppress

from proofs_checks._engine.certifying import syntax
from proofs_checks._engine.certifying.showing.functions import FUNCTIONS
from proofs_checks._engine.certifying.showing.paper import Paper
from proofs_checks._engine.certifying.showing.scripts import CaseNeededError, Script
from proofs_checks._engine.certifying.showing.values import Gap, Value, gap_of
from proofs_checks._engine.certifying.syntax import AND, ONE, OR, Node, call, minus, operand, text
from proofs_checks._engine.proving.algebra import terms
from proofs_checks._engine.proving.algebra.polynomials import StuckError
from proofs_checks._engine.proving.algebra.terms import PI, Term, factors, raised
from proofs_checks._engine.proving.sequents import require


class Equations(Script):
    def __init__(self, paper: Paper) -> None:
        super().__init__(paper)
        self._replaced: dict[Node, Value] = {}  # the variables that an equation has removed
        self._values: dict[Node, Value] = {}
        self._unknowns: dict[Node, Term] = {}

    def value(self, node: Node) -> Value:
        if found := self._replaced.get(node) or self._values.get(node):
            return found
        term = self.paper.terms.get(node)
        if term is not None and not self._replaced and _is_settled(term):
            return Value(self.standard(term).term, node)
        if node[0] not in ("inv", "if", "call"):
            return self._arithmetic(node)
        value = self._function(node)
        is_same = value.node == node
        proof = None if is_same else self.have(("=", node, value.node), value.equation)
        if _is_settled(value.term):
            self._values[node] = value._replace(proof=proof)
        return value._replace(proof=proof)

    def _arithmetic(self, node: Node) -> Value:
        kind, *args = node
        if kind == "name":
            return Value(PI if args[0] == "PI" else raised(self.paper.atoms[args[0]]), node)
        if kind == "number":
            return Value(terms.number(args[0]), node)
        a = self.value(args[0])
        if kind == "neg":
            return Value(-a.term, (kind, a.node), a.proof and f"(f_equal Ropp {a.proof})")
        if kind == "pow":
            proof = a.proof and f"(eq_pow {args[1]} {a.proof})"
            return Value(a.term ** args[1], (kind, a.node, args[1]), proof)
        b = self.value(args[1])
        term, lemma = (a.term + b.term, "eq_plus") if kind == "+" else (a.term * b.term, "eq_mult")
        proof = f"({lemma} {a.equation} {b.equation})" if a.proof or b.proof else None
        return Value(term, (kind, a.node, b.node), proof)

    def _function(self, node: Node) -> Value:
        if node[0] == "inv":
            return self._inverse(node[1])
        if node[0] == "if":
            is_true, proof = self._decided(node[1])
            step = f"(if_{str(is_true).lower()} {operand(node[2])} {operand(node[3])} {proof})"
            return self.value(node[2 if is_true else 3]).after(step)
        _, head, *args = node
        if head in self.paper.definitions:
            values = dict(zip("uv", args, strict=False))
            return self.value(syntax.put(self.paper.definitions[head][1], values))
        if head in ("Rabs", "Rmax", "Rmin"):
            return self._branch(head, *args)
        if head not in FUNCTIONS:
            return self._unknown(head, args)
        u = self.exactly(args[-1])
        inside = u.proof and f"(f_equal {operand(node[:-1])} {u.proof})"
        return FUNCTIONS[head](self, u, *args[:-1]).after(inside)

    def _inverse(self, node: Node) -> Value:
        a = self.value(node)
        if node[0] == "number":
            return Value(1 / a.term, ("inv", node))
        result = self.standard(1 / a.term)
        one = self.identity(Value(terms.ONE, ("*", a.node, result.node)), Value(terms.ONE, ONE))
        return result.after(a.proof and f"(f_equal Rinv {a.proof})", f"(inv_is {one})")

    def _branch(self, head: str, a: Node, b: Node = ()) -> Value:
        if head == "Rabs":
            i, label = self._either(Gap(a, ">="), Gap(("neg", a), ">="))
            return self.value(("neg", a) if i else a).after(f"(abs_is{'_minus' * i} {label})")
        i, label = self._either(Gap(minus(a, b), ">="), Gap(minus(b, a), ">="))
        chosen = (a, b)[i] if head == "Rmax" else (b, a)[i]
        return self.value(chosen).after(f"(proj{i + 1} ({head[1:]}_is {label}))")

    def _either(self, *options: Gap) -> tuple[int, str]:
        """Return which of two gaps is shown to have its sign, with the hypothesis."""
        facts = list(map(self.fact_of, options))
        for i, fact in enumerate(facts):
            if fact in self.known or self.region.knows(fact):
                with suppress(StuckError):
                    return i, self.holds(*options[i], searching=False)
        require(facts[0] not in self.known and ~facts[0] not in self.known, "a case is not settled")
        raise CaseNeededError(facts[0])

    def _decided(self, test: Node) -> tuple[bool, str]:
        """Return whether a formula holds, with a proof of it or of its negation."""
        kind, *args = test
        if kind in syntax.RELATIONS:
            ways = [gap_of(test, negated=each) for each in (False, True)]
            i, label = self._either(*(gap for gap, _ in ways))
            return not i, f"(proj2 {ways[i][1]} {label})"
        require(kind in ("not", AND, OR), "certificates do not take such a condition")
        is_true, proofs = self._decided(args[0])
        if kind != "not" and is_true == (kind == AND):
            is_true, proof = self._decided(args[1])
            proofs += f" {proof}"
        is_true ^= kind == "not"
        formula = test if is_true else ("not", test)
        return is_true, self.have_by(formula, f"generalize {proofs}; by_logic")

    def _unknown(self, head: str, args: Sequence[Node]) -> Value:
        """An entry or a series is a variable, which is the same for equal indices or ends."""
        places = [Value(terms.ZERO, x) if x[0] == "fun" else self.exactly(x) for x in args]
        key, proof = call(head, *(each.node for each in places)), f"(eq_refl {head})"
        if key not in self._unknowns:
            x = self.paper.new_variable(head if args[-1][0] == "fun" else text(key))
            self.say(f"pose ({self.paper.name_of(x)} := {text(key)}).", self.paper.name_of(x))
            self._unknowns[key] = raised(x)
        for each in places:
            proof = f"(eq_call {proof} {each.equation})"
        proof = proof if any(each.proof for each in places) else Value(terms.ZERO, key).equation
        return self.value(self.paper.node(self._unknowns[key])).after(proof)


def _is_settled(term: Term) -> bool:
    """Whether more facts could not change its form, as they can that of log(x y)."""
    inner = (x.args[0] for x in term.all_atoms if x.kind in ("log", "root") and x.variables)
    return all([k for _, k in factors(each)[1]] == [1] for each in inner)
