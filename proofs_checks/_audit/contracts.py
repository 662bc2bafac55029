"""Hold the contracts against a run of problems, and turn what happened into results."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sympy import Rational

from proofs_checks._audit.batches import rows_are_independent
from proofs_checks._audit.decisions import plug_in_inequality, predict_eq_bayes_decision
from proofs_checks._audit.outputs import (
    predict_returns_labels,
    probabilities_are_valid,
    probabilities_follow_classes,
)
from proofs_checks._audit.problems import Problem
from proofs_checks._audit.scripts import write_script
from proofs_checks._audit.shrinking import shrink
from proofs_checks._audit.trial import (
    PLAIN,
    Contract,
    Inapplicable,
    Randomised,
    Refusal,
    Trial,
    Violation,
)
from proofs_checks._engine.results import Outcome, Result
from proofs_checks._engine.scoring import Floats, seeded_clone

CONTRACTS = (
    probabilities_are_valid,
    probabilities_follow_classes,
    predict_returns_labels,
    predict_eq_bayes_decision,
    rows_are_independent,
    plug_in_inequality,
)


@dataclass
class Tally:
    """What the problems so far have shown about one contract."""

    contract: Contract
    checked: int = 0
    seconds: float = 0.0
    refusals: list[tuple[str, bool]] = field(default_factory=list)
    excuse: str = ""
    randomised: bool = False
    worst: tuple[Problem, Violation] | None = None

    def add(self, trial: Trial) -> None:
        if self.worst and self.worst[1].size >= PLAIN:
            return
        started = time.perf_counter()
        try:
            violation = self.contract.find(trial)
            larger = violation and (not self.worst or violation.size > self.worst[1].size)
            if violation and larger and violation.confirm():
                self.worst = trial.problem, violation
            self.checked += 1
        except Refusal as refusal:
            self.refuse(refusal)
        except Inapplicable as reason:
            if not self.randomised:
                self.excuse, self.randomised = str(reason), isinstance(reason, Randomised)
        self.seconds += time.perf_counter() - started

    def refuse(self, refusal: Refusal) -> None:
        self.refusals.append((str(refusal), refusal.deliberate))


def examine(
    classifier: Any, problem: Problem, loss: Floats | None, tallies: Sequence[Tally]
) -> None:
    """Fit once, and add what each contract makes of it to its tally."""
    try:
        trial = Trial(classifier, problem, loss)
        try:
            trial.predictions  # noqa: B018
        except Refusal:  # it may refuse only what it has not seen, such as a new category
            trial = Trial(classifier, problem.asking(range(problem.n_seen)), loss)
    except Refusal as refusal:
        for tally in tallies:
            tally.refuse(refusal)
        return
    for tally in tallies:
        tally.add(trial)


def conclude(classifier: Any, tally: Tally, loss: Floats | None) -> Result:
    """The verdict on one contract. A refutation is shrunk first."""
    started = time.perf_counter()
    script = ""
    if tally.worst:
        outcome, script = _refutation(classifier, tally.contract, *tally.worst, loss)
    else:
        outcome = _unrefuted(tally)
    return Result(
        tally.contract.name,
        outcome.status,
        (outcome,),
        outcome.counterexample,
        statement=tally.contract.statement,
        description=tally.contract.description,
        seconds=tally.seconds + time.perf_counter() - started,
        script=script,
    )


def _unrefuted(tally: Tally) -> Outcome:
    if tally.randomised or (tally.excuse and not tally.checked):
        return Outcome("property", "skipped", detail=tally.excuse)
    crashes = [message for message, deliberate in tally.refusals if not deliberate]
    commonest = Counter(crashes or [message for message, _ in tally.refusals]).most_common(1)
    example = commonest[0][0] if commonest else ""
    if not tally.checked:
        return Outcome(
            "property",
            "error" if crashes else "inconclusive",
            f"all {len(tally.refusals)} problems refused",
            f"Nothing could be checked: {example}",
        )
    scope = f"{tally.checked} problems"
    if tally.refusals:
        return Outcome("property", "passed", f"{scope}, {len(tally.refusals)} refused", example)
    return Outcome("property", "passed", scope)


def _refutation(
    classifier: Any, contract: Contract, found_on: Problem, found: Violation, loss: Floats | None
) -> tuple[Outcome, str]:
    def refit(problem: Problem) -> Violation | None:
        try:
            return contract.find(Trial(classifier, problem, loss))
        except (Refusal, Inapplicable):
            return None

    problem, violation = shrink(found_on, found, refit)
    scope = f"{len(found.rows)} of {found_on.n_queries} rows of " if found.rows else ""
    outcome = Outcome(
        "property",
        "refuted",
        scope + found_on.origin,
        violation.detail,
        counterexample={name: Rational(float(each)) for name, each in violation.values.items()},
        case=f"{_count(len(problem.y), 'training row')}, {_count(problem.n_queries, 'query row')}",
    )
    variables = {
        "classifier": seeded_clone(classifier, problem.seed),
        "X": problem.X,
        "y": problem.y,
    }
    if "queries" in violation.code:
        variables["queries"] = problem.queries
    fit = f"np.random.seed({problem.seed})\nclassifier.fit(deepcopy(X), y.copy())\n"
    return outcome, write_script(variables, fit + violation.code)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
