"""Search for derivations in which each step can be written in Coq, and keep their lemmas."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from proofs_checks._engine.certifying.following.replaying import (
    Replay,
    assumptions,
    is_replayable,
    use,
    variables,
)
from proofs_checks._engine.certifying.showing.paper import Paper
from proofs_checks._engine.certifying.showing.scopes import Scope
from proofs_checks._engine.certifying.syntax import text
from proofs_checks._engine.proving.algebra.facts import Fact
from proofs_checks._engine.proving.algebra.polynomials import StuckError
from proofs_checks._engine.proving.algebra.regions import Region
from proofs_checks._engine.proving.finding import reshaping, simplifying
from proofs_checks._engine.proving.finding.finder import Finder
from proofs_checks._engine.proving.finding.moves import Move, functions_in
from proofs_checks._engine.proving.finding.samples import counterexample
from proofs_checks._engine.proving.rules import Algebra, Boxes
from proofs_checks._engine.proving.sequents import Derivation, Rule, Sequent, require

_SIDE_BUDGET = 4  # for what a step needs and its premises do not give
_MAX_SEARCHES = 3  # one inside another


class Lemmas:
    """`written` has each lemma's text by its name, after those that it uses."""

    def __init__(self, paper: Paper) -> None:
        self.paper, paper.derive = paper, self._derive
        self.written: dict[str, str] = {}
        self._names: dict[Sequent, str] = {}
        self._rules: dict[Sequent, Rule] = {}
        self._open: list[Sequent] = []
        self._hopeless: set[Sequent] = set()

    def forget_the_texts(self) -> None:
        self.written, self._names = {}, {}

    def _derive(self, scope: Scope, fact: Fact) -> None:
        region = scope.region  # no rule that is written needs to know the integers
        goal = Sequent(Region(frozenset(x for x in region.facts if x.relation != "integer")), fact)
        if goal not in self._rules:
            is_new = goal not in self._open and goal not in self._hopeless
            require(is_new and len(self._open) < _MAX_SEARCHES, "no lemma shows it")
            self._hopeless.add(goal)
            require(fact.relation != "integer" and not counterexample(goal), "it does not hold")
            finder, budget = _Finder(self), [_SIDE_BUDGET] * bool(self._open)
            self._open.append(goal)
            try:
                require(finder.find(goal, *budget), "no proof was found whose steps Coq can follow")
            finally:
                self._open.pop()
        use(scope, goal, self._name(goal), {}, searching=False)
        scope.region = region  # a consequence would only slow later searches

    def _name(self, goal: Sequent) -> str:
        if goal not in self._names:
            self.write(goal, self._rules[goal])
        return self._names[goal]

    def is_written(self, goal: Sequent) -> bool:
        return goal in self._rules

    def write(self, goal: Sequent, rule: Rule) -> None:
        """Raise StuckError if the step cannot be written."""
        paper, scope = self.paper, Scope(self.paper)
        names, facts = [paper.name_of(x) for x in variables(goal)], assumptions(goal)
        labels = [paper.label() for _ in facts]
        for fact, label in zip(facts, labels, strict=True):
            scope.learn(paper.node(fact.term), fact.relation, label)
        Replay(goal, rule, self._name).by(rule, scope)
        given = (
            f"\n  ({x} : {text(paper.formula(f))})" for x, f in zip(labels, facts, strict=True)
        )
        head = f" ({' '.join(names)} : R)" * bool(names) + "".join(given)
        name, proof = paper.label("step_"), scope.written()
        claim = text(paper.formula(goal.claim))
        self.written[name] = f"Lemma {name}{head} :\n  {claim}.\nProof.\n  {proof}\nQed."
        self._names[goal], self._rules[goal] = name, rule


class _Finder(Finder):
    def __init__(self, lemmas: Lemmas) -> None:
        super().__init__()
        self._lemmas = lemmas

    def _proposed(self, goal: Sequent) -> Iterator[Move]:
        """A combination does less than Z3, so a goal with functions is made plainer first."""
        f, usual = goal.claim.term, super()._proposed(goal)
        if any(each.args and each.variables for each in f.atoms):
            with suppress(StuckError):
                yield from simplifying.equations(goal)
                if goal.claim.is_inequality:
                    yield from simplifying.known_factors(goal)
                    yield from islice(usual, 1)
                    yield from () if functions_in(f) else reshaping.rootless(goal)
        yield from usual

    def _seems_right(self, goal: Sequent, rules: Sequence[Rule]) -> bool:
        return (
            all(map(is_replayable, rules))
            and super()._seems_right(goal, rules)
            and (not isinstance(rules[0], Algebra | Boxes) or self._is_written(goal, rules[0]))
        )

    def _follow(self, goal: Sequent, rules: Sequence[Rule], budget: int) -> Derivation | None:
        found = super()._follow(goal, rules, budget)
        return found if found and self._is_written(goal, rules[0]) else None

    def _is_written(self, goal: Sequent, rule: Rule) -> bool:
        if not self._lemmas.is_written(goal):
            with suppress(StuckError):
                self._lemmas.write(goal, rule)
        return self._lemmas.is_written(goal)
