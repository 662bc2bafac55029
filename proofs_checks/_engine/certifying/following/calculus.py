"""Compare a term's values at two points, by the sign of its derivative between them."""

from collections.abc import Callable, Sequence

from proofs_checks._engine.certifying import syntax
from proofs_checks._engine.certifying.showing.scopes import Scope
from proofs_checks._engine.certifying.showing.values import Gap
from proofs_checks._engine.certifying.syntax import (
    ONE,
    ZERO,
    Node,
    applied,
    call,
    minus,
    operand,
    put,
)
from proofs_checks._engine.proving.algebra.calculus import substituted
from proofs_checks._engine.proving.algebra.facts import Relation
from proofs_checks._engine.proving.algebra.polynomials import Atom, StuckError
from proofs_checks._engine.proving.algebra.terms import Term, coefficients, raised

# Has a scope learn what gives the derivative its sign at a point.
Inside = Callable[[Scope, Term], None]


def rise(
    scope: Scope, f: Term, x: Atom, ends: Sequence[Term], inside: Inside, strictly: bool
) -> None:
    """Learn that f is no smaller at the second end than at the first, which is shown to be less."""
    paper, variable, t = scope.paper, scope.paper.name_of(x), scope.paper.new_variable("t")
    node, (a, b) = _continuous_form(scope, f, x, ends), map(paper.node, ends)
    point, function = paper.node(raised(t)), ("fun", variable, node)
    relation: Relation = ">" if strictly else ">="
    needs = [scope.holds(minus(b, a), ">")]
    for end in (a, b):
        proof = _Walk(scope, variable, end).continuity(node)
        needs.append(scope.have(call("continuity_pt", function, end), proof))

    def between(inner: Scope) -> None:
        lemma, labels = "pos_rise" if strictly else "nonneg_rise", (paper.label(), paper.label())
        inner.say(f"apply ({lemma} {operand(function)} _ _ {' '.join(needs)}).")
        inner.say(f"intros {paper.name_of(t)} {' '.join(labels)}.")
        inner.learn(minus(point, a), ">", labels[0])
        inner.learn(minus(b, point), ">", labels[1])
        inside(inner, raised(t))
        proof, slope = _Walk(inner, variable, point).derivative(node)
        label = inner.have(call("slope", function, point, slope), proof)
        inner.say(f"exact (exist _ _ (conj {label} {inner.holds(slope, relation)})).")

    gain = Gap(minus(call(operand(function), b), call(operand(function), a)), relation)
    label = scope.have_by(gain.formula, between)
    scope.learn(minus(applied(function, b), applied(function, a)), relation, label)


def _continuous_form(scope: Scope, f: Term, x: Atom, ends: Sequence[Term]) -> Node:
    """Where u is 0 at an end, gather u log u, which is continuous there."""
    parts = []
    for logarithm in (each for each in f.atoms if each.kind == "log" and x in each.variables):
        u = logarithm.args[0]
        if any(not substituted(scope.region, u, {x: end}) for end in ends):
            weight = coefficients(f, logarithm).get(1, f * 0) / f.denominator
            f -= weight * raised(logarithm)
            rest = _continuous_form(scope, weight / u, x, ends)
            parts.append(("*", rest, call("x_ln_x", scope.paper.node(u))))
    return syntax.joined("+", [scope.paper.node(f), *parts], ZERO)


class _Walk:
    def __init__(self, scope: Scope, variable: str, point: Node) -> None:
        self.scope, self.variable, self.point = scope, variable, point

    def _at(self, node: Node) -> Node:
        return put(node, {self.variable: self.point})

    def derivative(self, node: Node) -> tuple[str, Node]:
        """Return a proof of the derivative at the point, and that derivative."""
        kind, *args = node
        if not syntax.has(node, self.variable):
            return f"(D_const {operand(node)} {operand(self.point)})", ZERO
        if kind == "name":
            return f"(D_id {operand(self.point)})", ONE
        if kind in ("+", "*"):
            (p, a), (q, b) = map(self.derivative, args)
            if kind == "*":
                a, b = ("*", a, self._at(args[1])), ("*", self._at(args[0]), b)
            return f"(D_{'plus' if kind == '+' else 'mult'} {p} {q})", ("+", a, b)
        inner = args[-1] if kind == "call" else args[0]
        (proof, slope), (outer, factor) = self.derivative(inner), self._outer(node, self._at(inner))
        return f"(D_chain {proof} {outer})", ("*", factor, slope)

    def continuity(self, node: Node) -> str:
        kind, *args = node
        if not syntax.has(node, self.variable) or kind == "name":
            return f"(C_smooth {self.derivative(node)[0]})"
        if kind in ("+", "*"):
            return f"(C_{'plus' if kind == '+' else 'mult'} {' '.join(map(self.continuity, args))})"
        inner = args[-1] if kind == "call" else args[0]
        if kind == "call" and args[0] in ("root", "x_ln_x"):
            outer = f"(C_{syntax.text(node[:-1])} {self.scope.holds(self._at(inner), '>=')})"
        else:
            outer = f"(C_smooth {self._outer(node, self._at(inner))[0]})"
        return f"(C_chain {self.continuity(inner)} {outer})"

    def _outer(self, node: Node, u: Node) -> tuple[str, Node]:
        """Return the derivative of the outermost function at u, after its proof."""
        head, x = node[1] if node[0] == "call" else node[0], operand(u)
        if head == "neg":
            return f"(D_opp {x})", ("neg", ONE)
        if head == "pow":
            n = node[2]
            return f"(D_pow {n - 1} {x})", ("*", syntax.number(n), ("pow", u, n - 1))
        if head == "inv":
            return f"(D_inv {self.scope.holds(u, '!=')})", ("neg", ("pow", ("inv", u), 2))
        if head in ("ln", "root", "x_ln_x"):
            slopes = {"ln": ("inv", u), "x_ln_x": ("+", call("ln", u), ONE)}
            if head == "root":
                share = ("*", (*node[:-1], u), ("inv", syntax.number(node[2][1] + 1)))
                slopes[head] = ("*", share, ("inv", u))
            return f"(D_{syntax.text(node[:-1])} {self.scope.holds(u, '>')})", slopes[head]
        slopes = {
            "exp": call("exp", u),
            "sin": call("cos", u),
            "cos": ("neg", call("sin", u)),
            "atan": ("inv", ("+", ONE, ("pow", u, 2))),
        }
        if head not in slopes:
            raise StuckError(f"{head} has no derivative")
        return f"(derivable_pt_lim_{head} {x})", slopes[head]
