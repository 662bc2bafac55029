"""Say in Coq what a statement says. Whatever is not listed here is refused.

Coq's functions have values everywhere: 1/0 and ln 0 are 0. So the theorem also states the
conditions under which each part has its usual value. All numbers are real, and `whole` marks the
integers.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean, Equivalent

from proofs_checks._engine.certifying import syntax
from proofs_checks._engine.certifying.syntax import ONE, ZERO, Node, call, joined, name, text
from proofs_checks._engine.proving.attempt import OutOfReachError
from proofs_checks._engine.proving.domains import conditions, in_reading_order, spelled_out
from proofs_checks._engine.proving.meanings import U, V
from proofs_checks._engine.proving.vectors.goals import standard
from theory import Every, Statement
from theory._trees import assemble, with_args
from theory._vectors import BINDERS, parts, unfolded

_CALLS = {
    **{sp.exp: "exp", sp.log: "ln", sp.sin: "sin", sp.cos: "cos", sp.atan: "atan"},
    **{sp.Abs: "Rabs", sp.floor: "floor"},
}
_BINDERS = {sp.Sum: "sum", sp.Product: "product", Every: "every"}
_CONNECTIVES = {sp.And: syntax.AND, sp.Or: syntax.OR, sp.Implies: "->", Equivalent: "<->"}
_RELATIONS = {"==": "=", "!=": "<>"}
_MAX_EXPONENT = 1000
_U, _V = name("u"), name("v")
_POWER = (
    "if",
    ("<", ZERO, _U),
    call("exp", ("*", _V, call("ln", _U))),
    ("if", ("=", _V, ZERO), ONE, ZERO),
)
# A symbol of one of these names would break the syntax, or capture a word of the theorem.
_RESERVED = frozenset(
    """Axiom CoFixpoint Definition False Fixpoint Hypothesis IF PI Parameter Prop R Rabs Rmax Rmin
    SProp Set Theorem True Type Variable as at atan by cofix cos else end every exists exists2 exp
    fix floor for forall fun holds if in let ln match mod power product return sin sqrt sum then
    using where whole with""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Theorem:
    """Each assumption, and then the conclusion, with the conditions that give it a value."""

    stages: tuple[tuple[Boolean, tuple[Boolean, ...]], ...]
    variables: tuple[Any, ...]


def theorem_of(statement: Statement) -> Theorem:
    *premises, conclusion = (
        standard(_counted_out(each)) for each in (*statement.premises, statement.conclusion)
    )
    formulas = [*in_reading_order(premises), conclusion]
    stated: set[Boolean] = set()
    stages = []
    for formula in formulas:
        stages.append((formula, tuple(x for x in conditions(formula) if x not in stated)))
        stated.update(stages[-1][1])
    return Theorem(tuple(stages), (*statement.symbols, *statement._vectors))


def _counted_out(node: Any) -> Any:
    """Write a harmonic number as a sum, and a factorial as a product."""
    if not node.has(sp.harmonic, sp.factorial):
        return node
    args, k = list(map(_counted_out, node.args)), sp.Dummy(integer=True)
    if isinstance(node, sp.harmonic | sp.factorial) and len(args) == 1:
        kind, term = (sp.Sum, 1 / k) if isinstance(node, sp.harmonic) else (sp.Product, k)
        return assemble(kind, [term, sp.Tuple(k, 1, *args)], {"is_commutative": True})
    return with_args(node, args)


def identifier(wish: str, taken: Iterable[str] = ()) -> str:
    """Return a name that Coq reads as one word, as close as may be to the one wished for."""
    word = "_".join(
        re.findall(r"[A-Za-z0-9\u0391-\u03a1\u03a3-\u03a9\u03b1-\u03c9]+", wish.split("\0")[0])
    )
    word = word[:60] if word[:1].isalpha() else f"x{word[:60]}"
    used = {*taken, *_RESERVED}
    return next(x for n in count() if (x := f"{word}_{n}" if n else word) not in used)


class Translator:
    """`definitions` holds the functions that Coq lacks, each as a formula in u and v."""

    def __init__(self, statement: Statement) -> None:
        everything = list(parts(sp.Tuple(*statement.premises, statement.conclusion)))
        self._ranks = statement._vectors
        self._taken = {_head(node) for node in everything if spelled_out(node) is not None}
        self._taken |= {"xlogy", "sinh", "cosh"}  # which the definitions of others use
        self.definitions: dict[str, tuple[int, Node]] = {}
        self.names: dict[Any, str] = {}
        for each in (*statement.symbols, *statement._vectors):
            self.names[each] = self._new(each.name)
        ranges = (x for x in reversed(everything) if isinstance(x, BINDERS))
        self._letters = list(dict.fromkeys(k.name for x in ranges for k, *_ in x.limits))
        self._indices: dict[sp.Symbol, str] = {}

    def _new(self, wish: str) -> str:
        self._taken.add(word := identifier(wish, self._taken))
        return word

    def binders(self, variables: Iterable[Any]) -> Iterator[str]:
        for each in variables:
            yield f"({self.names[each]} : {'R -> ' * self._ranks.get(each, 0)}R)"

    def written_definitions(self) -> Iterator[str]:
        for head, (arity, body) in self.definitions.items():
            yield f"Definition {head} ({'u v'[: 2 * arity - 1]} : R) : R := {text(body)}."

    def __call__(self, part: Any) -> Node:
        kind, args = type(part), part.args
        if part in self.names or part in self._indices:
            return name(self._indices.get(part) or self.names[part])
        if part in (U, V, sp.pi, sp.true, sp.false):
            return name({U: "u", V: "v", sp.pi: "PI"}.get(part, str(part)))
        if part.is_Rational:
            return syntax.number(part)
        if part is sp.E:
            return call("exp", ONE)
        if kind is sp.Indexed:
            return call(self.names[part.base], *map(self, part.indices))
        if kind in _BINDERS:
            return self._range(part)
        if part.is_Relational:
            return (_RELATIONS.get(part.rel_op, part.rel_op), *map(self, args))
        if kind is sp.Contains and args[1] is sp.S.Integers:
            return call("whole", self(args[0]))
        if kind is sp.Not:
            return ("not", self(args[0]))
        if kind in _CONNECTIVES and not (kind is Equivalent and len(args) != 2):
            return joined(_CONNECTIVES[kind], map(self, args), syntax.TRUE)
        if kind is sp.Add:
            terms = sorted(args, key=lambda x: (_is_negative(x), bool(x.is_Rational)))
            return joined("+", (self._term(x, i > 0) for i, x in enumerate(terms)), ZERO)
        if kind is sp.Mul or kind is sp.Pow:
            return self._term(part, False)
        if kind is sp.Min or kind is sp.Max:
            first, *others = map(self, args)
            for each in others:
                first = call(f"R{kind.__name__.lower()}", first, each)
            return first
        if kind is sp.Piecewise:  # where no case applies, the conditions fail
            value = self(args[-1].expr)
            for pair in reversed(args[:-1]):
                value = ("if", self(pair.cond), self(pair.expr), value)
            return value
        if kind in _CALLS and len(args) == 1:
            return call(_CALLS[kind], self(args[0]))
        if spelled_out(part) is not None:
            body = self(spelled_out(with_args(part, (U, V)[: len(args)])))
            self.definitions[_head(part)] = len(args), body
            return call(_head(part), *map(self, args))
        raise OutOfReachError(f"certificates do not take {kind.__name__ if args else part}")

    def _range(self, binder: Any) -> Node:
        body, index, first, last = unfolded(binder)
        if index not in self._indices:
            self._indices[index] = self._new(self._letters.pop(0) if self._letters else "k")
        k, formula = self._indices[index], self(body)
        if last is sp.oo:
            return ("forall", k, ("->", call("whole", name(k)), formula))
        return call(_BINDERS[type(binder)], self(first), self(last), ("fun", k, formula))

    def _term(self, part: Any, is_added: bool) -> Node:
        """Write a product as a quotient. What is added with a minus sign is subtracted."""
        if not (part.is_Mul or part.is_Pow or part.is_Rational):
            return self(part)
        factors = list(part.args) if part.is_Mul else [part]
        scale = factors.pop(0) if factors[0].is_Rational else sp.S.One
        above = [("number", abs(scale.p))] * (abs(scale.p) != 1)
        below = [("number", scale.q)] * (scale.q != 1)
        for each in factors:
            is_divisor = each.is_Pow and each.exp.is_Rational and each.exp < 0
            node = (
                self._power(each.base, -each.exp if is_divisor else each.exp)
                if each.is_Pow
                else self(each)
            )
            (below if is_divisor else above).append(node)
        first, *others = above or [ONE]
        first = ("neg", first) if scale < 0 and not is_added else first
        node = joined("*", [first, *others, *(("inv", each) for each in below)], ONE)
        return ("neg", node) if scale < 0 and is_added else node

    def _power(self, base: Any, exponent: Any) -> Node:
        if exponent.is_Rational and exponent.q <= 2 and exponent.p <= _MAX_EXPONENT:
            root = self(base) if exponent.q == 1 else call("sqrt", self(base))
            return syntax.power(root, exponent.p)
        if exponent.is_Integer:  # whose base may be negative
            raise OutOfReachError(f"certificates do not take an exponent above {_MAX_EXPONENT}")
        self.definitions["power"] = 2, _POWER
        return call("power", self(base), self(exponent))


def _head(part: Any) -> str:
    return "log_to_base" if isinstance(part, sp.log) else type(part).__name__


def _is_negative(term: Any) -> bool:
    first = term.args[0] if term.is_Mul else term
    return bool(first.is_Rational and first < 0)
