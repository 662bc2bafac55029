"""Claims about decisions under a known posterior."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any

from hypothesis import strategies as st
from sklearn.dummy import DummyClassifier

import theory
from estimators import PlugInClassifier
from proofs_checks._claims.built_in import BuiltIn, Observations, Proof, Property, Values
from proofs_checks._claims.cases.finite_trials import REAL_DATA, RealData, real_data, run
from proofs_checks._claims.cases.fixed_distributions import SCATTER, STRAYS, costly
from proofs_checks._claims.cases.problems import LOSSES, TIES, repeated
from proofs_checks._claims.observing.comparisons import attained
from proofs_checks._claims.references import bayes_rule
from proofs_checks._claims.sources import DEVROYE, ELKAN, HASTIE, nowak, ravindran
from proofs_checks._classifiers import COUNTING_RULES, RULES
from proofs_checks.strategies import Atoms, atoms, probability_vectors
from theory.statements import decision as statements

# A model that ignores X estimates the class frequencies too.
FREQUENCY_RULES = {**COUNTING_RULES, "plug-in": PlugInClassifier(DummyClassifier())}


@st.composite
def randomised_rules(draw: st.DrawFn) -> tuple[Atoms, Any, list[Any]]:
    """A finite distribution, a loss, and at each point the probability of each decision."""
    truth = draw(atoms(max_classes=4))
    size = truth.n_classes
    chances = probability_vectors(min_classes=size, max_classes=size)
    return truth, draw(LOSSES[size]), [draw(chances) for _ in truth.points]


def observe_risks(_: None, case: tuple[Atoms, Any, list[Any]]) -> Values:
    truth, loss, rule = case
    return _both_risks(truth, truth.distribution, loss, rule)


def observe_bayes_rule(_: Any, case: tuple[Atoms, Any]) -> Values:
    truth, loss = case
    best = (theory.bayes_decisions(bayes_rule.shares(joint), loss=loss)[0] for joint in truth.joint)
    rule = [[int(k == decision) for k in range(truth.n_classes)] for decision in best]
    return _both_risks(truth, truth.distribution, loss, rule)


def observe_real_risks(subject: Any, case: RealData) -> Values:
    labels = range(case.truth.n_classes)
    rule = [[int(k == at.decision) for k in labels] for at in run(subject, case)]
    return _both_risks(case.truth, case.distribution, case.loss, rule)


def _both_risks(truth: Atoms, distribution: Any, loss: Any, rule: list[Any]) -> Values:
    """The risk summed over every (x, class, decision), and from `theory`'s conditional risks."""
    over_outcomes = over_points = Fraction()
    for joint, chances in zip(truth.joint, rule, strict=True):
        for (true, p), (predicted, chance) in product(enumerate(joint), enumerate(chances)):
            over_outcomes += p * chance * bayes_rule.cost(loss, true, predicted)
        conditional = theory.conditional_risks(bayes_rule.shares(joint), loss=loss)
        over_points += sum(joint) * sum(
            chance * Fraction(r.p, r.q) for chance, r in zip(chances, conditional, strict=True)
        )
    return {
        "risk": over_outcomes,
        "mean_conditional_risk": over_points,
        "bayes_risk": distribution.bayes_risk(loss=loss),
    }


def observe_bayes_decisions(_: None, posterior: bayes_rule.Vector) -> Observations:
    chosen = theory.bayes_decisions(posterior)
    for k, p in enumerate(posterior):
        yield {"chosen": int(k in chosen), "posterior": p, "largest": max(posterior)}


def observe_real_decisions(_: Any, case: RealData) -> Observations:
    for weights in set(case.truth.weights):
        yield from observe_bayes_decisions(None, bayes_rule.shares(weights))


def observe_likeliest(subject: Any, case: tuple[list[int], str]) -> Observations:
    counts, ties = case
    problem = repeated(counts, ties=ties)
    for rule in subject.values():
        (decision,) = problem.decisions(problem.fit(rule))
        yield {"posterior": counts[decision], "largest": max(counts)}


def observe_posterior(_: None, posterior: tuple[float, ...]) -> Values:
    return {f"p_{k}": bayes_rule.typed(p) for k, p in enumerate(posterior)}


def observe_example(_: None, posterior: tuple[float, ...]) -> Values:
    risks = theory.conditional_risks(posterior)
    return observe_posterior(None, posterior) | {f"r_{k}": r for k, r in enumerate(risks)}


def observe_threshold(subject: Any, case: tuple[int, int, float, float, str]) -> Observations:
    zeros, ones, a, b, ties = case
    loss, eta = [[0, a], [b, 0]], Fraction(ones, zeros + ones)
    problem = repeated((zeros, ones), loss=loss, ties=ties)
    exact = theory.bayes_decisions((1 - eta, eta), loss=loss)
    decisions = [
        exact[-1 if ties == "last" else 0],
        *(problem.decisions(problem.fit(subject[name]))[0] for name in COUNTING_RULES),
    ]
    costs = {"a": bayes_rule.typed(a), "b": bayes_rule.typed(b)}
    return (costs | {"eta": eta, "f": f, "tie": int(ties == "last")} for f in decisions)


def observe_real_threshold(subject: Any, case: RealData) -> Observations:
    """Each distinct point of the data is a cell, with its own counts."""
    for zeros, ones in set(case.truth.weights):
        yield from observe_threshold(subject, (zeros, ones, 0.3, 0.1, "last"))


_COST = st.sampled_from([1, 2, 3, 0.1, 0.2, 0.3, 0.6, 0.7])
_COUNTS = st.lists(st.integers(0, 4), min_size=2, max_size=12).filter(any)
_ON_ANY_RULE = (
    Property(randomised_rules(), observe_risks, scope="finite distributions, any loss", effort=0.5),
    Property(real_data(costly=True), observe_real_risks, scope=REAL_DATA),
)

CLAIMS = (
    BuiltIn(
        "decision.risk_eq_mean_conditional_risk",
        "The expected loss of a rule is the mean over X of its conditional risk.",
        *_ON_ANY_RULE,
        subject=RULES,
        coq={"Decision.risk_eq_mean_conditional_risk": "any K and loss"},
        sources=[ravindran("slide at 04:26"), HASTIE],
    ),
    BuiltIn(
        "decision.bayes_le_any_rule",
        "The Bayes classifier is optimal. At a point, under any loss, no rule beats the least "
        "conditional risk r[j], even if it decides class k with probability w[k].",
        Proof(scope="pointwise, every K", timeout=30),
        *(replace(piece, statement=statements.bayes_risk_le_risk) for piece in _ON_ANY_RULE),
        Property(
            [*costly(SCATTER, STRAYS), (SCATTER, None)],
            observe_bayes_rule,
            statement=attained(statements.bayes_risk_le_risk),
            scope="the Bayes classifier itself",
        ),
        statement=statements.general_bayes_le_any_rule,
        subject=RULES,
        coq={
            "Decision.bayes_le_any_rule": "any K and loss",
            "Decision.bayes_le_any_randomised_rule": "randomised rules too",
        },
        certified=True,
        sources=[ravindran("slide at 04:26"), nowak("(1), (8)"), DEVROYE],
    ),
    BuiltIn(
        "decision.argmin_eq_argmax",
        "Under the 0-1 loss a class j has least risk exactly when it is a likeliest one.",
        Proof(scope="every K", timeout=30),
        Property(
            probability_vectors(max_classes=12),
            observe_bayes_decisions,
            statement=statements.chosen_iff_likeliest,
            scope="bayes_decisions of random posteriors",
            examples=[bayes_rule.shares((1, 4, 1, 4)), bayes_rule.shares((10**20, 10**20 + 1))],
        ),
        Property(
            st.tuples(_COUNTS, TIES),
            observe_likeliest,
            statement=statements.decision_is_likeliest,
            scope="the estimators on small samples",
            examples=[([1, 4, 1, 3], "last"), ([2, 1], "last"), ([1, 2], "first")],
            effort=0.5,
        ),
        Property(
            real_data(only="histogram"),
            observe_real_decisions,
            statement=statements.chosen_iff_likeliest,
            scope=REAL_DATA,
        ),
        statement=statements.general_argmin_eq_argmax,
        subject=FREQUENCY_RULES,
        coq={"Decision.argmin_eq_argmax": "any K"},
        certified=True,
        sources=[ravindran("slide at 11:31"), HASTIE],
    ),
    BuiltIn(
        "decision.worked_example",
        "Under the 0-1 loss the posterior (.6, .2, .2) has conditional risks (.4, .8, .8).",
        Proof(scope="one posterior"),
        Property([(0.6, 0.2, 0.2)], observe_example, scope="conditional_risks of that posterior"),
        certified=True,
        sources=[ravindran("slide at 04:26")],
    ),
    BuiltIn(
        "decision.cost_threshold",
        "If a false 1 costs a and a false 0 costs b, deciding 1 is optimal exactly when eta >= "
        "a/(a + b).",
        Proof(),
        Property(
            st.tuples(st.integers(1, 7), st.integers(0, 7), _COST, _COST, TIES),
            observe_threshold,
            statement=statements.decision_follows_threshold,
            scope="bayes_decisions, the histogram rule and k-NN",
            examples=[(1, 3, 0.3, 0.1, "first"), (1, 3, 0.3, 0.1, "last"), (4, 1, 1, 7, "last")],
        ),
        Property(
            real_data(binary=True, only="histogram"),
            observe_real_threshold,
            statement=statements.decision_follows_threshold,
            scope=REAL_DATA,
        ),
        subject=FREQUENCY_RULES,
        certified=True,
        sources=[ELKAN],
    ),
)
