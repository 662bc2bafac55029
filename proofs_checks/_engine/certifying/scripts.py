"""The sentences that prove one Coq goal, and the facts that they have shown so far."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from typing import Any, Self

from proofs_checks._engine.certifying.library import words
from proofs_checks._engine.certifying.paper import Paper
from proofs_checks._engine.certifying.syntax import Node, text
from proofs_checks._engine.proving.algebra.facts import Fact
from proofs_checks._engine.proving.algebra.polynomials import StuckError
from proofs_checks._engine.proving.algebra.regions import EVERYWHERE

# The lemma that gives the opposite of each relation.
OPPOSITES = {">=": "not_nonneg", ">": "not_pos", "=": "not_zero", "!=": "not_nonzero"}


class CaseNeededError(StuckError):
    """A value depends on whether this fact holds."""

    def __init__(self, fact: Fact) -> None:
        super().__init__("it depends on a case")
        self.fact = fact


class Script(ABC):
    """`known` has the name of the hypothesis for each fact, and `region` those that were assumed."""

    def __init__(self, paper: Paper) -> None:
        self.paper, self.region = paper, EVERYWHERE
        self.known: dict[Fact, str] = {}
        self._lines: list[tuple[str, str]] = []  # each with the name that it declares

    def child(self) -> Self:
        """Return a script for a subgoal, which starts from what this one has shown."""
        inner = copy(self)
        vars(inner).update({k: copy(v) for k, v in vars(self).items() if type(v) in (dict, list)})
        inner._lines = []
        return inner

    def say(self, sentence: str, declares: str = "") -> None:
        """A sentence that only `declares` a name is left out unless a later one uses it."""
        self._lines.append((declares, sentence))

    def written(self) -> str:
        kept, used = [], set[str]()
        for declares, sentence in reversed(self._lines):
            if not declares or declares in used:
                kept.append(sentence)
                used |= words(sentence)
        return "\n".join(reversed(kept))

    def block(self, work: Callable[[Self], Any]) -> str:
        """Return the sentences with which `work` closes a subgoal, in braces."""
        work(inner := self.child())
        return "{ " + inner.written().replace("\n", "\n  ") + " }"

    def have(self, formula: Node, proof: str, tactic: str = "exact") -> str:
        label = self.paper.label()
        self.say(f"assert ({label} : {text(formula)}) by {tactic} {proof}".rstrip() + ".", label)
        return label

    def have_by(self, formula: Node | str, work: Callable[[Self], Any]) -> str:
        label, stated = self.paper.label(), formula if isinstance(formula, str) else text(formula)
        self.say(f"assert ({label} : {stated}).\n{self.block(work)}", label)
        return label

    @abstractmethod
    def show(self, fact: Fact, *, searching: bool = True) -> str:
        """Return a hypothesis that states the fact, or raise StuckError."""
