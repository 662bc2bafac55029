"""What a certificate may use about the functions: their ranges, tangents and sizes at numbers."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import permutations

from flint import arb

from proofs_checks._engine.certifying.showing.scripts import Script
from proofs_checks._engine.certifying.showing.signs import sign_of_power
from proofs_checks._engine.certifying.showing.values import Gap
from proofs_checks._engine.certifying.syntax import ONE, Node, call, minus, name, number, operand
from proofs_checks._engine.proving.algebra import functions, terms
from proofs_checks._engine.proving.algebra.enclosures import Enclosure, exact
from proofs_checks._engine.proving.algebra.facts import Relation
from proofs_checks._engine.proving.algebra.polynomials import Atom, StuckError
from proofs_checks._engine.proving.algebra.regions import EVERYWHERE
from proofs_checks._engine.proving.algebra.terms import Term, exponent_of, fraction, raised

Property = tuple[Gap, str]  # with its proof
Centre = Mapping[Atom, arb]

_PI = name("PI")
_HALF_PI = ("*", _PI, ("inv", number(2)))
_PI_ENDS = Fraction(103993, 33102), Fraction(104348, 33215)  # as in `pi_between`
_SCALE, _SQUARINGS = 2**100, 40  # as in `exp_above`
_DIGITS = 10**7
_LARGEST = 20  # exponent whose exponential is enclosed
_MAX_POINTS = 6
_CLOSENESS = 100


def ranges(script: Script, function: Atom, step: Fraction) -> Iterator[Property]:
    """Yield the range of an atom, or for an `exp` or a root, that of this power of it."""
    kind, t = function.kind, script.paper.power(function, step)
    u = script.paper.node(function.args[0]) if function.args else ONE
    lemma = f"({kind}_between {operand(u)})"
    if kind in ("exp", "root"):
        yield Gap(t, ">" if kind == "exp" else ">="), sign_of_power(t)
    if kind == "pi":
        low, high = map(number, _PI_ENDS)
        yield from _both(Gap(minus(t, low), ">="), Gap(minus(high, t), ">="), "pi_between")
    elif kind in ("sin", "cos"):
        yield from _both(Gap(("+", ONE, t), ">="), Gap(minus(ONE, t), ">="), lemma)
    elif kind == "atan":
        yield from _both(Gap(("+", _HALF_PI, t), ">"), Gap(minus(_HALF_PI, t), ">"), lemma)
    elif kind == "floor":
        yield from _both(Gap(minus(u, t), ">="), Gap(minus(("+", t, ONE), u), ">"), lemma)
    elif kind in ("exp", "log") and (x := function.args[0].rational) is not None:
        yield from _exp_at(fraction(x) * step) if kind == "exp" else _log_at(fraction(x))


def _both(low: Gap, high: Gap, lemma: str) -> list[Property]:
    return [(low, f"(proj1 {lemma})"), (high, f"(proj2 {lemma})")]


def _near(ball: arb) -> Fraction:
    return Fraction(round(fraction(exact(ball)) * _DIGITS), _DIGITS)


def _exp_at(x: Fraction) -> Iterator[Property]:
    """A lower bound at -x gives the upper bound at x."""
    for each in (x, -x) if abs(x) < _LARGEST else ():
        c = _near((arb(each.numerator) / each.denominator).exp() * (1 - 1 / _DIGITS))
        c -= Fraction(1, _DIGITS)
        yield Gap(minus(call("exp", number(each)), number(c)), ">="), _exp_above(each, c)


def _log_at(x: Fraction) -> Iterator[Property]:
    if abs(near := _near((arb(x.numerator) / x.denominator).log())) < _LARGEST:
        low, high = (near + Fraction(each, _DIGITS) for each in (-1, 1))
        t, (a, b, u) = call("ln", number(x)), (operand(number(each)) for each in (low, high, x))
        above, below = _exp_above(-low, 1 / x), _exp_above(high, x)
        yield Gap(minus(t, number(low)), ">="), f"(@ln_above {u} {a} _ _ {above} ltac:(lra))"
        yield Gap(minus(number(high), t), ">="), f"(@ln_below {u} {b} {below} ltac:(lra))"


def _exp_above(x: Fraction, c: Fraction) -> str:
    """Prove exp(x) >= c, by squaring 1 + x/2^40 again and again."""
    a, b = int(_SCALE * (1 + x / 2**_SQUARINGS)), int(_SCALE * c) + 1
    numbers = " ".join(operand(number(each)) for each in (x, c))
    return f"(exp_above {a} ({b}) {numbers} ltac:(now vm_compute) ltac:(lra))"


def tangents(
    script: Script, seen: Sequence[Term], strictly: bool, centre: Centre | None
) -> Iterator[Property]:
    """Hold the exponential at each point in sight against its tangent at each other.

    A logarithm is such a point. With the `centre` of a box, so are fractions near the values there.
    """
    logarithms = (raised(x) for term in seen for x in term.atoms if x.kind == "log")
    exponents = (exponent_of(powers) for term in seen for powers in term.top)
    points = list(dict.fromkeys([terms.ZERO, *logarithms, *exponents]))
    pairs = [(u, v) for u, v in permutations(points[:_MAX_POINTS], 2) if u.variables | v.variables]
    for u in (each for each in points if centre and each.variables):
        if 1 / _DIGITS < (value := Enclosure(centre or {})(u).exp()) < _DIGITS:
            near = _near(value).limit_denominator(max(1, int(_CLOSENESS / float(value))))
            v = functions.log(EVERYWHERE, terms.number(near))
            pairs += [(u, v), (v, u)]
    for a, b in (map(script.paper.node, each) for each in pairs):
        gap = minus(call("exp", a), ("*", call("exp", b), ("+", ONE, minus(a, b))))
        if strictly and (apart := _apart(script, a, b)):
            yield Gap(gap, ">"), f"(pos_tangent {operand(a)} {operand(b)} {apart})"
        else:
            yield Gap(gap, ">="), f"(nonneg_tangent {operand(a)} {operand(b)})"


def _apart(script: Script, a: Node, b: Node) -> str | None:
    if not any(x.kind == "log" for x in script.value(minus(a, b)).term.atoms):
        return _shown(script, Gap(minus(a, b), "!="))
    label = _shown(script, Gap(minus(call("exp", a), call("exp", b)), "!="))
    return label and f"(apart_by_exp {label})"


def waves(script: Script, seen: Sequence[Term]) -> Iterator[Property]:
    """Yield Pythagoras's theorem, and the signs of the sines and cosines in sight."""
    lemmas: dict[Relation, str] = {">": "sin_pos", ">=": "sin_nonneg"}
    for wave in dict.fromkeys(x for term in seen for x in term.atoms if x.kind in ("sin", "cos")):
        u = script.paper.node(wave.args[0])
        circle = ("+", ("pow", call("sin", u), 2), ("pow", call("cos", u), 2))
        yield Gap(minus(circle, ONE), "="), f"(on_the_circle {operand(u)})"
        if wave.kind == "sin" and (label := _shown(script, Gap(u, ">="))):
            yield Gap(minus(u, call("sin", u)), ">="), f"(sin_below {label})"
        turned = u if wave.kind == "sin" else ("+", u, _HALF_PI)
        for angle in (turned, ("neg", turned), minus(turned, _PI)):
            for relation, lemma in lemmas.items():
                if labels := _shown(script, Gap(angle, relation), Gap(minus(_PI, angle), relation)):
                    yield Gap(call("sin", angle), relation), f"({lemma} {labels})"
                    break


def _shown(script: Script, *needs: Gap) -> str | None:
    with suppress(StuckError):
        if all(script.region.knows(script.fact_of(each)) for each in needs):
            return " ".join(script.holds(*each, searching=False) for each in needs)
    return None
