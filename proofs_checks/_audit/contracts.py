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
from proofs_checks._engine.evidence import counted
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
    refusals: list[tuple[tuple[str, ...], Refusal]] = field(default_factory=list)
    demands_met: set[str] = field(default_factory=set)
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
            self.demands_met.update(trial.problem.demands)
        except Refusal as refusal:
            self.refuse(trial.problem, refusal)
        except Inapplicable as reason:
            self.demands_met.update(trial.problem.demands)
            if not self.randomised:
                self.excuse, self.randomised = str(reason), isinstance(reason, Randomised)
        self.seconds += time.perf_counter() - started

    def refuse(self, problem: Problem, refusal: Refusal) -> None:
        self.refusals.append((problem.demands, refusal))


def examine(
    classifier: Any, problem: Problem, loss: Floats | None, tallies: Sequence[Tally]
) -> None:
    """Fit once, and add what each contract makes of it to its tally."""
    started = time.perf_counter()
    try:
        trial = Trial(classifier, problem, loss)
        try:
            trial.predictions  # noqa: B018
        except Refusal:  # it may refuse only what it has not seen, such as a new category
            trial = Trial(classifier, problem.asking(range(problem.n_seen)), loss)
    except Refusal as refusal:
        for tally in tallies:
            tally.refuse(problem, refusal)
        return
    finally:
        for tally in tallies:
            tally.seconds += (time.perf_counter() - started) / len(tallies)
    for tally in tallies:
        tally.add(trial)


def conclude(classifier: Any, tally: Tally, loss: Floats | None, limits: Sequence[str]) -> Result:
    """The verdict on one contract, a refutation shrunk. `limits` says what was never drawn."""
    started = time.perf_counter()
    script = ""
    if tally.worst:
        outcome, script = _refutation(classifier, tally.contract, *tally.worst, loss)
    else:
        outcome = _unrefuted(tally, limits)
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


def _unrefuted(tally: Tally, limits: Sequence[str]) -> Outcome:
    if tally.randomised or (tally.excuse and not tally.checked):
        return Outcome("property", "skipped", detail=tally.excuse)
    refusals = [refusal for _, refusal in tally.refusals]
    suspect = [refusal for refusal in refusals if not refusal.deliberate]
    example = _commonest(suspect or refusals)
    if not tally.checked:
        return Outcome(
            "property",
            "error" if suspect else "inconclusive",
            f"all {len(refusals)} problems refused",
            f"Nothing could be checked: {example}",
        )
    asked = Counter(demand for demands, _ in tally.refusals for demand in demands)
    unmet = sorted(asked.keys() - tally.demands_met)
    scope = ", ".join([counted(tally.checked, "problem"), *limits])
    if refusals:
        scope += f"; {len(refusals)} refused"
    if unmet:
        scope += f", including all with {' or '.join(unmet)}"
    # A crash on a few samples may be their fault. One on a whole kind of sound sample is not.
    crashes = [
        each for demands, each in tally.refusals if each.accidental and {*demands} & {*unmet}
    ]
    if crashes:
        detail = f"No problem with {' or '.join(unmet)} could be checked: {_commonest(crashes)}"
        return Outcome("property", "error", scope, detail)
    return Outcome("property", "passed", scope, example)


def _commonest(refusals: Sequence[Refusal]) -> str:
    counts = Counter(map(str, refusals))
    return max(counts, key=counts.__getitem__, default="")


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
        counterexample={name: Rational(each) for name, each in violation.values.items()},
        case=", ".join(
            [counted(len(problem.y), "training row"), counted(problem.n_queries, "query row")]
        ),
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
