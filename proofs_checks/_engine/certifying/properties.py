"""What a certificate may use about the functions: their ranges, tangents and sizes at numbers."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import permutations

from flint import arb, fmpq

from proofs_checks._engine.certifying import syntax
from proofs_checks._engine.certifying.equations import Equations
from proofs_checks._engine.certifying.syntax import ONE, Node, call, minus, operand
from proofs_checks._engine.proving.algebra import functions
from proofs_checks._engine.proving.algebra.enclosures import Enclosure, exact
from proofs_checks._engine.proving.algebra.facts import Fact
from proofs_checks._engine.proving.algebra.polynomials import Atom, StuckError
from proofs_checks._engine.proving.algebra.regions import EVERYWHERE
from proofs_checks._engine.proving.algebra.terms import (
    ZERO,
    Term,
    exponent_of,
    fraction,
    number,
    raised,
)

# A formula, its relation to 0, and a proof of that.
Property = tuple[Node, str, str]

_PI = syntax.name("PI")
_SCALE, _SQUARINGS = 2**100, 40  # as in `exp_above`
_DIGITS = 10**7
_MAX_POINTS = 6
_CLOSENESS = 100


def basic(script: Equations, function: Atom, step: Fraction) -> Iterator[Property]:
    """Yield the range of an atom, or for an `exp` or a root, that of this power of it."""
    kind, t = function.kind, script.paper.power(function, step)
    u = script.paper.node(function.args[0]) if function.args else ONE
    if kind in ("exp", "root"):
        yield t, ">" if kind == "exp" else ">=", sign_of_power(t)
    if kind == "pi":
        low, high = map(syntax.number, (Fraction(103993, 33102), Fraction(104348, 33215)))
        yield from _both(minus(_PI, low), minus(high, _PI), "pi_between")
    elif kind in ("sin", "cos"):
        yield from _both(("+", ONE, t), minus(ONE, t), f"({kind}_between {operand(u)})")
    elif kind == "atan":
        half = ("*", _PI, ("inv", syntax.number(2)))
        yield from _both(("+", half, t), minus(half, t), f"(atan_between {operand(u)})", ">", ">")
    elif kind == "floor":
        lemma = f"(floor_between {operand(u)})"
        yield from _both(minus(u, t), minus(("+", t, ONE), u), lemma, ">=", ">")
    elif kind in ("exp", "log") and function.args[0].rational is not None:
        yield from _enclosed(
            raised(function, step) if kind == "exp" else raised(function),
            t,
            function.args[0].rational,
            step,
            kind,
        )


def sign_of_power(node: Node) -> str:
    """Prove that a whole power of an `exp` is positive, or that one of a root is not negative."""
    if node[0] == "call":
        return f"({node[1]}_{'pos' if node[1] == 'exp' else 'nonneg'} {' '.join(map(operand, node[2:]))})"
    inner = sign_of_power(node[1])
    if node[0] == "inv":
        return f"(pos_inv {inner})"
    return f"(pow_{'lt' if node[1][1] == 'exp' else 'le'} _ {node[2]} {inner})"


def _both(a: Node, b: Node, lemma: str, first: str = ">=", second: str = ">=") -> list[Property]:
    return [(a, first, f"(proj1 {lemma})"), (b, second, f"(proj2 {lemma})")]


def _enclosed(
    value: Term, t: Node, argument: fmpq, step: Fraction, kind: str
) -> Iterator[Property]:
    """Bound exp(x) or log(x) at a fraction, by lower bounds on exponentials."""
    near, x = fraction(exact(Enclosure({})(value))), fraction(argument)
    if kind == "exp" and abs(x * step) < 20:
        for sign in (1, -1):
            c = Fraction(int(near**sign * _DIGITS * (1 - Fraction(1, _DIGITS))), _DIGITS)
            node = call("exp", syntax.number(x * step * sign))
            yield minus(node, syntax.number(c)), ">=", _exp_above(x * step * sign, c)
    elif kind == "log" and abs(near) < 20:
        low, high = (Fraction(round(near * _DIGITS) + each, _DIGITS) for each in (-1, 1))
        a, b, u = (operand(syntax.number(each)) for each in (low, high, x))
        above, below = _exp_above(-low, 1 / x), _exp_above(high, x)
        yield minus(t, syntax.number(low)), ">=", f"(@ln_above {u} {a} _ _ {above} ltac:(lra))"
        yield minus(syntax.number(high), t), ">=", f"(@ln_below {u} {b} {below} ltac:(lra))"


def _exp_above(x: Fraction, c: Fraction) -> str:
    a, b = int(_SCALE * (1 + x / 2**_SQUARINGS)), int(_SCALE * c) + 1
    numbers = " ".join(operand(syntax.number(each)) for each in (x, c))
    return f"(exp_above {a} {b} {numbers} ltac:(now vm_compute) ltac:(lra))"


def further(
    script: Equations, terms: Sequence[Term], strictly: bool, centre: Mapping[Atom, arb] | None
) -> Iterator[Property]:
    """Yield the signs of waves, and the tangents of the exponential at each point in sight.

    With the `centre` of a box, there are also tangents near the values there.
    """
    atoms = list(dict.fromkeys(x for term in terms for x in term.atoms))
    exponents = [exponent_of(powers) for term in terms for powers in term.top]
    points = dict.fromkeys([ZERO, *(raised(x) for x in atoms if x.kind == "log"), *exponents])
    pairs = [*permutations(list(points)[:_MAX_POINTS], 2)]
    for u in (each for each in points if each.variables and centre):
        if (near := _rational_near(Enclosure(centre or {})(u).exp())) is not None:
            v = functions.log(EVERYWHERE, near)
            pairs += [(u, v), (v, u)]
    for u, v in pairs:
        if u.variables or v.variables:
            a, b = script.paper.node(u), script.paper.node(v)
            gap = minus(call("exp", a), ("*", call("exp", b), ("+", ONE, minus(a, b))))
            apart = strictly and _shown(script, (minus(a, b), "!="))
            if strictly and not apart:
                apart = _shown(script, (minus(call("exp", a), call("exp", b)), "!="))
                apart = apart and f"(apart_by_exp {apart})"
            if apart:
                yield gap, ">", f"(pos_tangent {operand(a)} {operand(b)} {apart})"
            else:
                yield gap, ">=", f"(nonneg_tangent {operand(a)} {operand(b)})"
    for wave in (x for x in atoms if x.kind in ("sin", "cos")):
        u = script.paper.node(wave.args[0])
        circle = ("+", *(("pow", call(each, u), 2) for each in ("sin", "cos")))
        yield minus(circle, ONE), "=", f"(on_the_circle {operand(u)})"
        if wave.kind == "sin" and (label := _shown(script, (u, ">="))):
            yield minus(u, call("sin", u)), ">=", f"(sin_below {label})"
        quarter = ("+", u, ("*", _PI, ("inv", syntax.number(2))))
        for angle in (
            (u, ("neg", u), minus(u, _PI)) if wave.kind == "sin" else (quarter, minus(quarter, _PI))
        ):
            for relation, lemma in ((">", "sin_pos"), (">=", "sin_nonneg")):
                if labels := _shown(script, (angle, relation), (minus(_PI, angle), relation)):
                    yield call("sin", angle), relation, f"({lemma} {labels})"
                    break


def _rational_near(value: arb) -> Term | None:
    if not 1e-6 < value < 1e6:
        return None
    near = fraction(exact(value))
    return number(near.limit_denominator(max(1, int(_CLOSENESS / near))))


def _shown(script: Equations, *needs: tuple[Node, str]) -> str | None:
    facts = (Fact(script.value(node).term, relation) for node, relation in needs)  # type: ignore[arg-type]
    with suppress(StuckError):
        if all(map(script.region.knows, facts)):
            return " ".join(script.holds(*each, searching=False) for each in needs)
    return None
