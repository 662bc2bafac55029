"""What all parts of one certificate share: names, and the one way to write each term."""

import math
from collections.abc import Callable
from itertools import count
from typing import Any

from proofs_checks._engine.certifying import syntax
from proofs_checks._engine.certifying.showing.values import Gap
from proofs_checks._engine.certifying.syntax import ONE, ZERO, Node, call, joined, name
from proofs_checks._engine.certifying.translation import identifier
from proofs_checks._engine.proving.algebra.facts import Fact
from proofs_checks._engine.proving.algebra.polynomials import Atom, Exponent, Monomial, StuckError
from proofs_checks._engine.proving.algebra.terms import Term, factors, variable

_CALLS = {"log": "ln", "sin": "sin", "cos": "cos", "atan": "atan", "floor": "floor"}
_MAX_GRAIN = 120


class Paper:
    """Variables end in a prime, which no name of Coq's or of the library does.

    To `field`, exp(x/2) and exp(x) are unrelated. So all powers of an `exp` or of a root are
    written as whole powers of one, whose denominator is its *grain*. When a grain gets finer, what
    has been written `is_stale`.
    """

    derive: Callable[[Any, Fact], None]  # has a scope learn a fact by a search of its own

    def __init__(self, definitions: dict[str, tuple[int, Node]]) -> None:
        self.definitions = definitions
        self._grains: dict[Atom, int] = {}
        self.atoms: dict[str, Atom] = {}
        self.terms: dict[Node, Term] = {}
        self._names: dict[Atom, str] = {}
        self._nodes: dict[Term, Node] = {}
        self.is_stale = False
        self._numbers = count(1)

    def label(self, letter: str = "H") -> str:
        return f"{letter}{next(self._numbers)}"

    def name_of(self, x: Atom) -> str:
        if x not in self._names:
            word = identifier(x[1:], (each[:-1] for each in self.atoms)) + "'"
            self._names[x], self.atoms[word] = word, x
        return self._names[x]

    def new_variable(self, wish: str) -> Atom:
        return variable(f"{wish}\0{self.label('')}")

    def node(self, term: Term) -> Node:
        if term in self._nodes:
            return self._nodes[term]
        rows = sorted(term.top.items(), key=lambda row: (row[1] < 0, not row[0], row[0]))
        node = joined("+", (self._monomial(*row) for row in rows), ZERO)
        if not term.is_polynomial:
            scale, found = factors(term.denominator)
            below = [syntax.number(scale)] * (scale != 1)
            below += [syntax.power(self.node(g), k) for g, k in found]
            node = joined("*", [node, *(("inv", each) for each in below)], ONE)
        self.terms[node], self._nodes[term] = term, node
        return node

    def _monomial(self, powers: Monomial, c: Any) -> Node:
        parts = [syntax.number(abs(c))] * (abs(c) != 1) + [self.power(*each) for each in powers]
        return ("neg", joined("*", parts, ONE)) if c < 0 else joined("*", parts, ONE)

    def grain(self, base: Atom, exponent: Exponent = 1) -> int:
        if (grain := math.lcm(self._grains.get(base, 1), exponent.denominator)) > _MAX_GRAIN:
            raise StuckError("an exponent has too large a denominator")
        if self._grains.setdefault(base, grain) != grain:
            self._grains[base], self.is_stale, self._nodes = grain, True, {}
        return grain

    def power(self, base: Atom, exponent: Exponent) -> Node:
        if base.kind == "variable" or base.kind == "pi":
            return syntax.power(
                name("PI" if base.kind == "pi" else self.name_of(base)), int(exponent)
            )
        if base.kind in _CALLS:
            return syntax.power(call(_CALLS[base.kind], self.node(base.args[0])), int(exponent))
        if base.kind not in ("exp", "root"):
            raise StuckError(f"certificates do not take {base.kind}")
        grain = self.grain(base, exponent)
        if base.kind == "exp":
            unit = call("exp", self.node(base.args[0] / grain))
        else:
            unit = call("root", ("number", grain - 1), self.node(base.args[0]))
        return syntax.power(unit, int(exponent * grain))

    def formula(self, fact: Fact) -> Node:
        return Gap(self.node(fact.term), fact.relation).formula
