"""Chernoff's bound on a cell's vote, and the sharp envelope that it gives the excess risk."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

from hypothesis import strategies as st

import theory
from estimators import HistogramClassifier
from proofs_checks._claims.built_in import BuiltIn, Observations, Property, Values
from proofs_checks._claims.cases.fixed_distributions import LINEAR, STEP
from proofs_checks._claims.cases.problems import EMPTY, LOSSES, TIES, on_cells, unless_default
from proofs_checks._claims.references import bayes_rule, exact_means, sample_sums
from proofs_checks._claims.sources import CHERNOFF
from proofs_checks._claims.topics.histogram.consistency import (
    Experiment,
    observe_enumeration,
    small_experiments,
)
from proofs_checks.strategies import Atoms, atoms
from theory.statements import histogram as statements


@dataclass(frozen=True)
class Vote:
    """In the cell, labels 0 favour the worse decision by a, and labels 1 the better by b."""

    weights: tuple[int, int, int]  # of those two labels, and of a label 1 elsewhere
    n: int
    a: int = 1
    b: int = 1

    @property
    def masses(self) -> list[Fraction]:
        return bayes_rule.shares(self.weights)

    def values(self, probability: Fraction) -> Values:
        """For the statement with equal weights, or else for the weighted one."""
        zero, one, _ = self.masses
        if self.a == self.b:
            return {"probability": probability, "n": self.n, "p_0": zero, "p_1": one}
        weighted = {"against": zero, "toward": one, "a": self.a, "b": self.b}
        return {"probability": probability, "n": self.n, **weighted}


@st.composite
def votes(draw: st.DrawFn, *, weighted: bool) -> Vote:
    a, b = draw(st.permutations([1, 2, 3, 7]))[:2] if weighted else (1, 1)
    zero = draw(st.integers(int(weighted), 9))
    one = a * zero // b + draw(st.integers(1, 20))
    return Vote((zero, one, draw(st.integers(0, 30))), draw(st.integers(1, 16)), a, b)


def observe_counts(_: Any, case: Vote) -> Values:
    zero, one, _ = case.masses
    return case.values(sample_sums.wrong_or_tied(case.n, zero, one, case.a, case.b))


def observe_decisions(subject: Any, case: Vote) -> Values:
    """Ties go to the worse decision."""
    (zero, one, rest), wrong = case.masses, Fraction()
    table: sample_sums.Table = {(0,): (zero, one), (1,): (Fraction(), rest)}
    for chance, sample in sample_sums.every_sample(table, case.n):
        problem = on_cells(sample, [(0,)], 2, 2, "uniform")
        problem = replace(problem, loss=[[0, case.a], [case.b, 0]], ties="first")
        wrong += chance * (problem.decisions(problem.fit(subject))[0] == 0)
    return case.values(wrong)


def _bound(case: Experiment) -> float:
    arguments = case.family.distribution, case.n, case.n_bins
    return theory.histogram_excess_bound(*arguments, **unless_default(loss=case.loss))


def _excess(case: Experiment, *, exact: bool) -> Any:
    settings = unless_default(loss=case.loss, empty=case.empty, ties=case.ties, exact=exact)
    arguments = case.family.distribution, case.n, case.n_bins
    return theory.histogram_risk(*arguments, excess=True, **settings)


def _exact_excess(case: Experiment) -> Fraction:
    risk = case.expected_risk(exact=True)
    return Fraction(risk.p, risk.q) - exact_means.bayes_risk(case.family, case.loss)


def observe_exact(_: Any, case: Experiment) -> Values:
    return {"excess": _exact_excess(case), "bound": _bound(case)}


def observe_real(subject: Any, case: Experiment) -> Values:
    risk = observe_enumeration(subject, case)["enumerated"]
    return {"excess": risk - exact_means.bayes_risk(case.family, case.loss), "bound": _bound(case)}


def observe_formulas(_: Any, case: Experiment) -> Observations:
    """Any bound that is too high holds, and so does any excess that is too low."""
    best = sum(min(bayes_rule.costs(joint, case.loss)) for joint in case.table.values())
    floor = best - exact_means.bayes_risk(case.family, case.loss)
    envelope = floor + Fraction(sample_sums.least_moments(case.table, case.n, case.loss))
    # Where the bound is 0, rounding upwards leaves a trace.
    largest = max(abs(bayes_rule.cost(case.loss, k, a)) for k in (0, 1) for a in (0, 1))
    trace = largest * Fraction(1, 10**7) ** case.n
    yield {"value": Fraction(_bound(case)) + trace, "reference": envelope + trace}
    for exact in (False, True):
        yield {"value": _excess(case, exact=exact), "reference": _exact_excess(case)}


_experiments = partial(st.builds, Experiment, atoms(), n_bins=st.integers(1, 3), loss=LOSSES[2])
_COSTS = [[1, 2], [3, 0]]
# Every wrong vote is an empty cell, so the bound is attained.
_PURE = Experiment(Atoms(((0.0,), (0.5,)), ((1, 0), (1, 0))), 3, 2, empty="uniform")
# Its excess risk is near 1e-55.
_CLEAR = Experiment(Atoms(((0.5,),), ((1, 999),)), 45, 1)
_LISTED = [_PURE, _CLEAR, Experiment(LINEAR, 40, 3, _COSTS), Experiment(STEP, 9, 2, ties="first")]

CLAIMS = (
    BuiltIn(
        "histogram.vote_le_chernoff",
        "If a cell holds two classes with probabilities p_0 and p_1, its vote is wrong or tied "
        "with probability at most (1 - (sqrt(p_1) - sqrt(p_0))^2)^n. A vote with unequal costs has "
        "a bound of the same kind.",
        Property(
            votes(weighted=False),
            observe_counts,
            scope="every count, n = 1..16",
            examples=[Vote((0, 1, 3), 5), Vote((1, 1, 2), 2)],
            effort=0.3,
        ),
        Property(
            votes(weighted=True),
            observe_counts,
            statement=statements.weighted_vote_le_chernoff,
            scope="unequal costs",
            effort=0.3,
        ),
        Property(
            [Vote((0, 1, 3), 3), Vote((1, 9, 1), 4)],
            observe_decisions,
            scope="HistogramClassifier on every sample, n = 3..4",
        ),
        Property(
            [Vote((3, 2, 0), 8, 1, 9), Vote((1, 50, 1), 4, 3, 1)],
            observe_decisions,
            statement=statements.weighted_vote_le_chernoff,
            scope="the same with unequal costs, n = 4..8",
        ),
        subject=HistogramClassifier(),
        coq={
            "Chernoff.even_vote_le_chernoff": "any n and partition",
            "Chernoff.vote_le_chernoff": "any weights, and masses of 0",
            "Instances.histogram_weighted_vote_le_chernoff": statements.weighted_vote_le_chernoff,
        },
        instance="vote_le_chernoff",
        sources=[CHERNOFF],
    ),
    BuiltIn(
        "histogram.excess_le_chernoff",
        "For two classes and any loss, the expected excess risk is at most that of the best rule "
        "on the grid, plus the sum over cells of what a wrong vote costs times the bound on its "
        "chance. `histogram_excess_bound` computes that sum.",
        Property(
            _experiments(n=st.integers(1, 24), empty=EMPTY, ties=TIES),
            observe_exact,
            scope="finite distributions, any loss, n = 1..24",
            examples=_LISTED,
            effort=0.5,
        ),
        Property(
            small_experiments(max_classes=2, budget=20),
            observe_real,
            scope="HistogramClassifier on every small sample",
            examples=[_PURE, Experiment(Atoms(((0.5,),), ((3, 2),)), 8, 1, [[0, 1], [9, 0]])],
            effort=0.1,
        ),
        Property(
            _experiments(n=st.integers(1, 12), empty=EMPTY, ties=TIES),
            observe_formulas,
            statement=statements.agrees_to_six_digits,
            scope="the bound and excess=True against their definitions",
            examples=_LISTED,
            effort=0.2,
        ),
        subject=HistogramClassifier(),
        coq={
            "Chernoff.excess_le_chernoff": "any n, partition, loss, tie rule and empty-cell value",
            "Chernoff.zero_one_excess_le_chernoff": "its form under the 0-1 loss",
            "Chernoff.best_on_cells_le": "that the rule in it is the best on the grid",
        },
        sources=[CHERNOFF],
    ),
)
