"""Show a claim about sums: gather relations between their totals until it follows from those."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import sympy as sp
from sympy.logic.boolalg import Boolean

from proofs_checks._engine.proving.vectors.finding import linear, tangents, views
from proofs_checks._engine.proving.vectors.finding.chains import Chain, fresh
from proofs_checks._engine.proving.vectors.finding.moments import Moments, Vector, is_value
from proofs_checks._engine.proving.vectors.finding.numbers import by_numbers, series_in
from proofs_checks._engine.proving.vectors.finding.structure import compared, prepared
from proofs_checks._engine.proving.vectors.finding.tangents import Jensen
from proofs_checks._engine.proving.vectors.goals import Goal, at, bound, implies
from proofs_checks._engine.proving.vectors.steps import Cases, Have, Let, Termwise, Tree
from theory import Every
from theory._vectors import free

TERM_SECONDS = 0.7
_LAST_SECONDS = 1.5


@dataclass(frozen=True)
class Summing:
    """`find` takes the goals that need a search of their own, such as sums inside a term."""

    find: Callable[[Goal], Tree | None]
    is_thorough: bool

    def show(self, chain: Chain) -> Tree | None:
        start = chain.goal
        seen = []
        for moments in views.whole_and_apart(start, is_thorough=self.is_thorough):
            seen.append(moments)
            chain = self._with_signs(chain, moments)
            chain = prepared(self._adding(chain, moments, linear.by_the_facts(moments)))
            if tree := _finished(chain):
                return tree
        plain, uses = chain, []
        for moments in (each for each in seen if each.apart is None):
            chain = self._adding(chain, moments, linear.from_the_claim(moments, start))
        if chain is not plain and (tree := _finished(chain)):
            return tree
        for use in (each for moments in seen for each in tangents.candidates(moments, start)):
            uses.append(use)
            if tree := self._by_tangents(plain, [use]):
                return tree
        if not self.is_thorough:
            return _finished(chain, TERM_SECONDS)
        tree = self._by_totals(plain) or self._by_zeros(plain, seen)
        return tree or self._at_length(start, chain, uses)

    def _by_zeros(self, chain: Chain, seen: list[Moments]) -> Tree | None:
        """See whether the claim follows if some total is positive, and also if that total is 0."""
        for moments, term in ((each, term) for each in seen for term in each.simple[1:]):
            total = moments.total(moments.combination(term) or {})
            need = moments.hard(sp.Gt(total, 0, evaluate=False))
            if series_in([need]) and (last := by_numbers(chain.goal.given(need))):
                failing = self._vanishing(chain, need, moments, [term, *moments.simple[1:]])
                if failing and (tree := _finished(failing)):
                    return chain.then(Cases(need), tree).closed_by(last)
        return None

    def _by_totals(self, chain: Chain) -> Tree | None:
        """Use that a term which is never negative is at most its total."""
        start = chain.goal
        for moments in views.whole_and_apart(start):
            for term in moments.simple[1:]:
                if capped := self._capped(chain, moments, term):
                    if moments.apart is None:
                        again = views.view(capped.goal, list(moments.terms))
                        capped = self._with_signs(capped, again)
                        capped = self._adding(capped, again, linear.by_the_facts(again))
                        capped = self._adding(capped, again, linear.from_the_claim(again, start))
                    if tree := _finished(compared(prepared(capped))):
                        return tree
        return None

    def _at_length(self, start: Goal, chain: Chain, uses: list[Jensen]) -> Tree | None:
        """Try what takes two tangents, or more than algebra at the end."""
        for moments in views.cut_in_two(start):
            cut = self._with_signs(chain, moments)
            for use in tangents.candidates(moments, start):
                if tree := self._by_tangents(cut, use.on_each_part(), _LAST_SECONDS):
                    return tree
        if tree := _finished(chain, TERM_SECONDS):
            return tree
        pairs = (self._by_tangents(chain, each) for each in combinations(uses, 2))
        singles = (self._by_tangents(chain, [each], TERM_SECONDS) for each in uses)
        return next(filter(None, pairs), None) or next(filter(None, singles), None)

    def _added(
        self, chain: Chain, step: Termwise | None, seconds: float = TERM_SECONDS
    ) -> Chain | None:
        if step is None or step.results[0] in chain.goal.facts:
            return chain if step else None
        length, term, _ = step.premises(chain.goal)
        if not (side := by_numbers(length)):
            return None
        if any(step.index in free(each) for each in series_in([term.claim])):
            tree = self.find(term) if self.is_thorough else None
        else:
            tree = _finished(prepared(Chain(term)), seconds)
        return chain.then(step, side, tree).without(step.results[1]) if tree else None

    def _adding(self, chain: Chain, moments: Moments, terms: Iterable[Vector]) -> Chain:
        for each in terms:
            relations = (sp.Ge,) if (moments.values(each) <= 0).any() else (sp.Gt, sp.Ge)
            longer = (self._added(chain, moments.step(each, relation)) for relation in relations)
            chain = next(filter(None, longer), chain)
        return chain

    def _with_signs(self, chain: Chain, moments: Moments) -> Chain:
        chain = self._adding(chain, moments, linear.signs(moments))
        for each in moments.relations:
            chain = self._added(chain, moments.step(each, sp.Eq)) or chain
        return chain

    def _capped(
        self, chain: Chain, moments: Moments, term: sp.Expr, cap: int | None = None
    ) -> Chain | None:
        """Add the fact that this term is at most its total, or the `cap` on that."""
        combination = moments.combination(term) or {}
        step = moments.step(combination, sp.Ge)
        if not (step and linear.seems_nonnegative(moments, combination)):
            return None
        total, each = step.results
        if not (summed := self._added(chain.without(total), step)):
            return None
        most = moments.hard(moments.total(combination) if cap is None else cap)
        case = sp.Le(step.term, most, evaluate=False)
        if moments.apart is not None:
            case = implies(at(each, step.index).args[0], case)
        fact = bound(Every, case, step.index, *moments.range)
        tree = self.find(summed.goal.given(each).showing(fact))
        return summed.then(Have(fact), tree) if tree else None

    def _by_tangents(self, chain: Chain, uses: Sequence[Jensen], seconds: float = 0) -> Tree | None:
        """See first whether the bounds would do, and only then show them."""
        hoped = chain.goal.given(*(x for use in uses for x in (*use.needs, use.result)))
        return by_numbers(hoped, seconds) and self._applying(chain, uses, seconds)

    def _applying(self, chain: Chain, uses: Sequence[Jensen], seconds: float) -> Tree | None:
        if not uses:
            return _finished(chain, seconds)
        use, others = uses[0], uses[1:]
        for need, term in use.needs.items():
            if tree := by_numbers(chain.goal.showing(need)):
                chain = chain.then(Have(need), tree)
                continue
            failing = self._vanishing(chain, need, use.moments, [term, use.h, use.w, use.x])
            if not (
                failing and (tree := _finished(failing) or self._applying(failing, others, seconds))
            ):
                return None
            chain = chain.then(Cases(need), tree)
        tree = self._tangent(chain.goal.showing(use.result), use)
        return tree and self._applying(chain.then(Have(use.result), tree), others, seconds)

    def _vanishing(
        self, chain: Chain, need: Boolean, moments: Moments, terms: list[sp.Expr]
    ) -> Chain | None:
        """Go on where the first term's total is not positive, as `need` says that it is.

        Then the term is 0 at each index, which may settle the signs of the others.
        """
        chain = Chain(Cases(need).premises(chain.goal)[0])
        if not (capped := self._capped(chain, moments, terms[0], 0)):
            return None
        for each in dict.fromkeys(terms):
            steps = (moments.step(moments.combination(each) or {}, x) for x in (sp.Eq, sp.Ge))
            capped = next(filter(None, (self._added(capped, step) for step in steps)), capped)
        return capped.keeping(
            x for x in capped.goal.facts if x in chain.goal.facts or not isinstance(x, Every)
        )

    def _tangent(self, goal: Goal, use: Jensen) -> Tree | None:
        moments, t = use.moments, fresh(goal, "tsu", real=True)
        kept = (x for x in goal.facts if x in use.needs or not series_in([x]) or is_value(x))
        chain = Chain(goal).keeping(kept).then(Let(t, moments.hard(use.point)))
        meaning = chain.goal.facts[-1]
        for need in use.needs_at(t):
            chain = _having(chain, need)
        step = moments.step(moments.combination(use.above_tangent(t)) or {}, sp.Ge)
        summed = self._added(chain.without(meaning), step, _LAST_SECONDS)  # it holds for any t
        if not summed:
            return None
        return _finished(summed.keeping([meaning, *summed.goal.facts]), TERM_SECONDS)


def _having(chain: Chain, fact: Boolean) -> Chain:
    tree = by_numbers(chain.goal.showing(fact))
    return chain.then(Have(fact), tree) if tree else chain


def _finished(chain: Chain, seconds: float = 0) -> Tree | None:
    tree = by_numbers(chain.goal, seconds)
    return tree and chain.closed_by(tree)
