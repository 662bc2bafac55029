"""Steps that each add facts to one goal."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

import sympy as sp
from sympy.logic.boolalg import Boolean

from proofs_checks._engine.proving.vectors.goals import Goal
from proofs_checks._engine.proving.vectors.steps import Step, Tree


@dataclass(frozen=True)
class Chain:
    """`goal` is the last premise of the last link. A link has trees for its other premises."""

    goal: Goal
    links: tuple[Tree, ...] = ()

    def then(self, step: Step, *sides: Tree) -> "Chain":
        return Chain(step.premises(self.goal)[-1], (*self.links, Tree(step, sides)))

    def without(self, fact: Boolean) -> "Chain":
        return self.keeping(each for each in self.goal.facts if each != fact)

    def keeping(self, facts: Iterable[Boolean]) -> "Chain":
        """Put the other facts out of sight."""
        return Chain(Goal(tuple(facts), self.goal.claim, self.goal.names), self.links)

    def closed_by(self, tree: Tree) -> Tree:
        for link in reversed(self.links):
            tree = Tree(link.step, (*link.branches, tree))
        return tree


def fresh(goal: Goal, letters: Iterable[str] = "kijlm", **declared: bool) -> sp.Symbol:
    """Return a symbol that the goal does not have. By default it is an index."""
    taken = goal.names
    names = (f"{letter}{n or ''}" for n in count() for letter in letters)
    return sp.Symbol(next(x for x in names if x not in taken), **(declared or {"integer": True}))
