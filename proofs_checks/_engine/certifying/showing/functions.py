"""Bring a function of a standard form to the standard form that the prover gives it."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from proofs_checks._engine.certifying.showing.scripts import CaseNeededError, Script
from proofs_checks._engine.certifying.showing.values import Value
from proofs_checks._engine.certifying.syntax import ONE, ZERO, Node, call, minus, number, operand
from proofs_checks._engine.proving.algebra import functions, terms
from proofs_checks._engine.proving.algebra.facts import above
from proofs_checks._engine.proving.algebra.terms import PI, Term, monomial, raised


def _exponential(script: Script, u: Term) -> tuple[Value, Value]:
    """Return a form of u, and a value whose proof equates that form's exponential to it."""
    exponent, result = Value(terms.ZERO, ZERO), Value(terms.ONE, ONE, "exp_0")
    for i, (powers, c) in enumerate(u.top.items()):
        part = monomial(powers, c) / u.denominator
        node, value = _exponential_of(script, part)
        if i:
            node = ("+", exponent.node, node)
            proof = f"(exp_of_plus {result.equation} {value.equation})"
            value = Value(result.term * value.term, ("*", result.node, value.node), proof)
        exponent, result = Value(exponent.term + part, node), value
    return exponent, result


def _exponential_of(script: Script, part: Term) -> tuple[Node, Value]:
    """Write it as a whole power of a logarithm's argument, of its root, or of an `exp`."""
    scale = terms.fraction(part.top[max(part.top)])
    unit = script.standard(part / scale).term
    inner, atom = functions.lone(unit), terms.atom("exp", unit)
    if inner and atom not in (term := functions.exp(script.region, part)).atoms:
        grain, u = scale.denominator, script.paper.node(inner.args[0])
        positive = script.show(above(inner.args[0], True))
        node, base, proof = call("ln", u), u, f"(exp_ln _ {positive})"
        if grain > 1:
            node, base = ("*", node, ("inv", number(grain))), call("root", number(grain - 1), u)
            proof = f"(exp_of_root {grain - 1} {positive})"
    else:
        term, grain = raised(atom, scale), script.paper.grain(atom, scale)
        node = script.standard(unit / grain).node
        base, proof = call("exp", node), f"(eq_refl {operand(call('exp', node))})"
    if (times := abs(int(scale * grain))) > 1:
        node, base = ("*", number(times), node), ("pow", base, times)
        proof = f"(exp_of_times {times} {proof})"
    if scale < 0:
        node, base, proof = ("neg", node), ("inv", base), f"(exp_of_opp {proof})"
    return node, (Value(term, base) if atom in term.atoms else script.value(base)).after(proof)


def _exp(script: Script, u: Value) -> Value:
    exponent, result = _exponential(script, u.term)
    same = script.identity(u, exponent)
    return result.after(same and f"(f_equal exp {same})")


def _ln(script: Script, u: Value) -> Value:
    """The logarithm is what has the argument as its exponential."""
    term = functions.log(script.region, u.term)
    if term == raised(terms.atom("log", u.term)):
        return script.standard(term)
    exponent, result = _exponential(script, term)
    back = Value(u.term, u.node).after(result.proof, script.identity(result, u))
    return exponent._replace(proof=f"(ln_is {back.equation})")


def _root(script: Script, u: Value, index: Node) -> Value:
    """Root n is what is not negative, and has the argument as its power n + 1."""
    n = index[1]
    term = functions.power(script.region, u.term, Fraction(1, n + 1))
    if largest := next((each for each in term.all_atoms if each.kind == "max"), None):
        raise CaseNeededError(above(largest.args[0] - largest.args[1]))
    result = script.standard(term)
    if result.node == call("root", index, u.node):
        return result
    same = script.identity(Value(term ** (n + 1), ("pow", result.node, n + 1)), u)
    return result._replace(proof=f"(root_is {n} {script.show(above(term))} {same or 'eq_refl'})")


def _sqrt(script: Script, u: Value) -> Value:
    return _root(script, u, ONE).after(f"(sqrt_is_root {operand(u.node)})")


def _floor(script: Script, u: Value) -> Value:
    result = script.standard(functions.floor(script.region, u.term))
    if (n := result.node) == call("floor", u.node):
        return result
    below, within = minus(u.node, n), minus(("+", n, ONE), u.node)
    labels = script.holds(n, "integer"), script.holds(below, ">="), script.holds(within, ">")
    return result._replace(proof=f"(floor_is {' '.join(labels)})")


def _wave(head: str, script: Script, u: Value) -> Value:
    """Mirror an argument that is negated, and turn a sine or a cosine back by quarters."""
    angle, x = u.term, operand(u.node)
    if not angle:
        return Value(terms.number(head == "cos"), ONE if head == "cos" else ZERO, f"{head}_0")
    quarters = 2 * angle.top.get(next(iter(PI.top)), 0) if head != "atan" else 0
    if (quarters or angle.top[max(angle.top)]) < 0:
        other, lemma = call(head, ("neg", u.node)), f"({head}_mirrored {x})"
        return script.value(other if head == "cos" else ("neg", other)).after(lemma)
    if quarters >= 1:
        other = call("cos" if head == "sin" else "sin", minus(u.node, script.paper.node(PI / 2)))
        return script.value(other if head == "sin" else ("neg", other)).after(
            f"({head}_turned {x})"
        )
    return script.standard(raised(terms.atom(head, angle)))


# Each takes the script, the last operand in its standard form, and any operands before that.
FUNCTIONS: dict[str, Callable[..., Value]] = {
    "exp": _exp,
    "ln": _ln,
    "root": _root,
    "sqrt": _sqrt,
    "floor": _floor,
    **{head: partial(_wave, head) for head in ("sin", "cos", "atan")},
}
