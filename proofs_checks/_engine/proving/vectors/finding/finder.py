"""Search for a tree of steps: take the goal apart, then try its sums, or induction."""

import sympy as sp

from proofs_checks._engine.proving.algebra.clock import for_at_most, remembered, seconds_left
from proofs_checks._engine.proving.vectors.finding.chains import Chain, fresh
from proofs_checks._engine.proving.vectors.finding.numbers import by_numbers, series_in
from proofs_checks._engine.proving.vectors.finding.structure import (
    aligned,
    compared,
    is_ground,
    prepared,
)
from proofs_checks._engine.proving.vectors.finding.summing import TERM_SECONDS, Summing
from proofs_checks._engine.proving.vectors.goals import (
    SERIES,
    Goal,
    at,
    bound,
    ends,
    has_every,
    in_order,
    unknowns,
)
from proofs_checks._engine.proving.vectors.steps import (
    Have,
    Induction,
    Open,
    Split,
    Step,
    Swap,
    Tree,
    Use,
)
from theory import Every
from theory._vectors import free, parts, places, replaced


@remembered
def find(goal: Goal, is_thorough: bool = True) -> Tree | None:
    """A search that is not thorough starts no induction, and tries only what is quick."""
    claim = goal.claim
    is_joined = isinstance(claim, sp.And | sp.Implies | sp.Equivalent) and claim.has(*SERIES)
    if is_joined or (has_every(claim) and not claim.is_Relational):
        opening = Open(fresh(goal, "jilm"))
        if isinstance(claim, Every) and is_thorough and _is_recursive(goal):
            return _by(opening, goal, False) or _by(Induction(fresh(goal, "mnl")), goal, False)
        return _by(opening, goal, is_thorough)
    chain = aligned(prepared(Chain(goal)))
    for fact in chain.goal.facts:
        if isinstance(fact, sp.Or) and has_every(fact) and not set(fact.args) & set(goal.facts):
            tree = _by(Use(fact), chain.goal, is_thorough)
            return tree and chain.closed_by(tree)
    is_plain = not series_in([claim]) or any(isinstance(x.step, Split) for x in chain.links)
    for each in (chain, compared(chain)):
        if tree := by_numbers(each.goal, TERM_SECONDS * is_plain):
            return each.closed_by(tree)
    if is_thorough and _is_recursive(goal):
        with for_at_most(seconds_left() / 2):
            if tree := _by_induction(goal):
                return tree
        chain = _with_logarithms(chain)
    summing = Summing(lambda each: find(each, False), is_thorough)
    tree = summing.show(chain)
    if not tree and is_thorough and (swapped := _with_swaps(chain)) is not chain:
        return summing.show(swapped)
    return tree


def _with_swaps(chain: Chain) -> Chain:
    """Move the factors of a sum's term into the sum inside it, and exchange the two."""
    for each in (x for x in series_in([chain.goal.claim]) if isinstance(x, sp.Sum)):
        i, k = sp.Dummy(integer=True), sp.Dummy(integer=True)
        factors = list(sp.Mul.make_args(at(each, i)))
        inner = [x for x in factors if isinstance(x, sp.Sum) and not sp.Tuple(*ends(x)).has(i)]
        if len(inner) == 1 and inner[0].has(i):
            term = sp.Mul(*(at(x, k) if x is inner[0] else x for x in factors), evaluate=False)
            step = Swap(bound(sp.Sum, bound(sp.Sum, term, k, *ends(inner[0])), i, *ends(each)))
            if all(sides := [find(x, False) for x in step.premises(chain.goal)[:-1]]):
                chain = chain.then(step, *filter(None, sides))
    return chain


def _by(step: Step, goal: Goal, is_thorough: bool) -> Tree | None:
    branches = []
    for premise in step.premises(goal):
        if not (tree := find(premise, is_thorough)):
            return None
        branches.append(tree)
    return Tree(step, tuple(branches))


def _is_recursive(goal: Goal) -> bool:
    """Whether there is a product, a term that reads another index, or a sum of no vector."""
    everything = sp.Tuple(*goal.facts, goal.claim)
    sums = (each for each in parts(everything) if isinstance(each, sp.Sum))
    is_running = any(not is_ground(end) for each in sums for end in ends(each))
    is_shifted = any(x.is_Add and not is_ground(x) for x in places(everything))
    terms = (each.args[0] for each in series_in([goal.claim]))
    is_counting = any(x.is_Symbol and not is_ground(x) for term in terms for x in unknowns(term))
    return (
        is_running
        or is_shifted
        or goal.claim.has(sp.Product)
        or (is_counting and not goal.claim.has(sp.Indexed))
    )


def _by_induction(goal: Goal) -> Tree | None:
    """Show the claim for each m up to n, in the place of n, with the facts as they are."""
    m, counted = fresh(goal, "mnl"), free(sp.Tuple(*places(goal.claim))) & free(goal.claim)
    for n in sorted(counted, key=str):
        stated = {x for each in goal.facts if free(each) == {n} for x in each.atoms(sp.Integer)}
        least = sorted({sp.S.Zero, sp.S.One, *stated, *(x + 1 for x in stated)}, reverse=True)
        starts = (x for x in least if by_numbers(goal.showing(*in_order(x, n))))
        if (start := next(starts, None)) is not None:
            every = bound(Every, replaced(goal.claim, {n: m}), m, start, n)
            if shown := _by(Induction(m), goal.showing(every), False):
                rest = _by(Use(every, n), goal.given(every), False)
                return rest and Tree(Have(every), (shown, rest))
    return None


def _with_logarithms(chain: Chain) -> Chain:
    """Write each product of positive terms as the exponential of a sum."""
    for each in (x for x in series_in([chain.goal.claim]) if isinstance(x, sp.Product)):
        k = fresh(chain.goal)
        logarithm = bound(sp.Sum, sp.log(at(each, k), evaluate=False), k, *ends(each))
        fact = sp.Eq(each, sp.exp(logarithm, evaluate=False), evaluate=False)
        if tree := _by_induction(chain.goal.showing(fact)):
            chain = chain.then(Have(fact), tree)
    return chain
