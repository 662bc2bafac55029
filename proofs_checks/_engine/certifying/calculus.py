"""Compare a term's values at two points, by the sign of its derivative between them."""

from collections.abc import Callable

from proofs_checks._engine.certifying import syntax
from proofs_checks._engine.certifying.scopes import Scope
from proofs_checks._engine.certifying.syntax import ONE, ZERO, Node, call, minus, operand, put
from proofs_checks._engine.proving.algebra.calculus import substituted
from proofs_checks._engine.proving.algebra.polynomials import Atom, StuckError
from proofs_checks._engine.proving.algebra.terms import Term, coefficients, raised

# Has a scope learn what gives the derivative its sign at a point.
Inside = Callable[[Scope, Term], None]


def rise(
    scope: Scope, f: Term, x: Atom, ends: tuple[Term, Term], inside: Inside, strictly: bool = False
) -> None:
    """Learn that f is no smaller at the later end than at the earlier, which is shown to be below."""
    paper, variable = scope.paper, scope.paper.name_of(x)
    node, (a, b) = _continuous_form(scope, f, x, ends), map(paper.node, ends)
    relation, t = ">" if strictly else ">=", paper.new_variable("t")
    point, function = paper.node(raised(t)), operand(("fun", variable, node))

    def between(inner: Scope) -> None:
        labels = paper.label(), paper.label()
        inner.say(f"intros {paper.name_of(t)} {' '.join(labels)}.")
        inner.learn(minus(point, a), ">", labels[0])
        inner.learn(minus(b, point), ">", labels[1])
        inside(inner, raised(t))
        proof, slope = _Walk(inner, variable, point).derivative(node)
        label = inner.have(call("slope", ("fun", variable, node), point, slope), proof)
        inner.say(f"exact (exist _ _ (conj {label} {inner.holds(slope, relation)})).")

    continuous = [
        scope.have(
            call("continuity_pt", ("fun", variable, node), end),
            _Walk(scope, variable, end).continuity(node),
        )
        for end in (a, b)
    ]
    lemma = f"({'pos' if strictly else 'nonneg'}_rise {function} _ _ {scope.holds(minus(b, a), '>')} {' '.join(continuous)})"
    gain = minus(put(node, {variable: b}), put(node, {variable: a}))

    def work(inner: Scope) -> None:
        inner.say(f"apply {lemma}.")
        between(inner)

    stated = minus(*(call(function, end) for end in (b, a)))
    label = scope.have_by(("<" if strictly else "<=", ZERO, stated), work)
    scope.learn(gain, relation, label)


def _continuous_form(scope: Scope, f: Term, x: Atom, ends: tuple[Term, Term]) -> Node:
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
