"""Claims about what deciding from an estimate costs. They hold for any estimate, however bad."""

from collections import defaultdict
from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import Any

from proofs_checks._claims.built_in import BuiltIn, Observations, Proof, Property, Values
from proofs_checks._claims.cases.finite_trials import (
    REAL_DATA,
    Point,
    RealData,
    Trial,
    real_data,
    risk,
    run,
    trials,
    whole_sample,
)
from proofs_checks._claims.references import bayes_rule
from proofs_checks._claims.sources import AUDIBERT_TSYBAKOV, DEVROYE, nowak
from proofs_checks._classifiers import RULES
from proofs_checks.strategies import Atoms
from theory import Statement
from theory.statements import plug_in as statements

HALF = Fraction(1, 2)
# eta = 0 and eta_hat = 1/2, where the plug-in inequality is an equation.
_SHARP = Trial("histogram", Atoms(((0.0,),), ((1, 0),)), ((0, 0), (0, 1)))
# The sample is the distribution, so each rule finds eta, and a bound leaves no room for a mistake.
_MIRRORED = Atoms(((0.0,), (1.0,)), ((2, 1), (1, 2)))
_EXACT = [Trial(rule, _MIRRORED, whole_sample(_MIRRORED.weights)) for rule in RULES]


def estimate(at: Point) -> Fraction:
    """eta_hat for class 1, read from both columns, since in floats they need not total 1."""
    return (1 + at.eta_hat[1] - at.eta_hat[0]) / 2


def error(at: Point) -> Fraction:
    return abs(at.eta[1] - estimate(at))


def observe_means(subject: Any, trial: Trial | RealData) -> Values:
    points = list(run(subject, trial))
    wrong = [at for at in points if at.decision != (at.eta[1] >= HALF)]
    return {
        "risk": risk(points),
        "bayes_risk": trial.distribution.bayes_risk(),
        "error": sum(at.mass * error(at) for at in points),
        "error_on_disagreement": sum(at.mass * error(at) for at in wrong),
        "disagreement": sum(at.mass * abs(2 * at.eta[1] - 1) for at in wrong),
    }


def observe_points(subject: Any, trial: Trial | RealData) -> Values:
    points = list(run(subject, trial))
    return {
        "n": len(points),
        "w": [at.mass for at in points],
        "eta": [at.eta[1] for at in points],
        "eta_hat": list(map(estimate, points)),
        "f": [at.decision for at in points],
    }


def observe_disagreements(subject: Any, trial: Trial | RealData) -> Observations:
    for at in run(subject, trial):
        f_star = int(at.eta[1] >= HALF)
        if at.decision != f_star:
            yield {"eta": at.eta[1], "eta_hat": estimate(at), "f": at.decision, "f_star": f_star}


def observe_regrets(subject: Any, trial: Trial | RealData) -> Observations:
    cost = partial(bayes_rule.cost, trial.loss)
    for at in run(subject, trial):
        costs, labels = bayes_rule.costs(at.eta, trial.loss), range(len(at.eta))
        distance = sum(abs(p - q) for p, q in zip(at.eta, at.eta_hat, strict=True))
        for rival in set(labels) - {at.decision}:
            gap = max(abs(cost(k, at.decision) - cost(k, rival)) for k in labels)
            yield {"regret": costs[at.decision] - costs[rival], "loss_gap": gap, "error": distance}


def observe_margins(subject: Any, trial: Trial | RealData) -> Observations:
    """The margin condition says P(0 < |eta - 1/2| <= t) <= C t^beta for every t.

    For beta = 1, 2 and 3, find the least C for which this finite distribution meets it.
    """
    points = list(run(subject, trial))
    margins: dict[Fraction, Fraction] = defaultdict(Fraction)
    for at in points:
        margins[abs(at.eta[1] - HALF)] += at.mass
    levels = sorted(margins.keys() - {0})
    within = list(accumulate(margins[t] for t in levels))
    known = {
        "risk": risk(points),
        "bayes_risk": trial.distribution.bayes_risk(),
        "sup_error": max(map(error, points)),
    }
    for beta in (1, 2, 3):
        ratios = (mass / t**beta for mass, t in zip(within, levels, strict=True))
        yield known | {"beta": beta, "C": max(ratios, default=0)}


def on_estimators(
    observe: Any, statement: Statement | None = None, *, costly: bool = False
) -> tuple[Property, Property]:
    """The evidence from all four estimators: on finite distributions, and on the real data."""
    drawn = Property(
        trials(costly=costly),
        observe,
        statement=statement,
        scope="the four estimators on finite distributions",
        examples=[_SHARP, *_EXACT],
        effort=0.5,
    )
    real = real_data(binary=not costly, costly=costly)
    return drawn, Property(real, observe, statement=statement, scope=REAL_DATA)


CLAIMS = (
    BuiltIn(
        "plug_in.excess_eq_weighted_disagreement",
        "A rule f loses |2 eta - 1| wherever it differs from the Bayes classifier.",
        Proof(),
        *on_estimators(observe_means, statements.mean_excess_eq_weighted_disagreement),
        subject=RULES,
        coq={"PlugIn.excess_eq_weighted_disagreement": "the mean over X"},
        certified=True,
        sources=[nowak("(9)-(11)"), DEVROYE],
    ),
    BuiltIn(
        "plug_in.margin_le_error",
        "Where the plug-in rule differs from the Bayes classifier, eta is no further from 1/2 "
        "than from its estimate.",
        Proof(),
        *on_estimators(observe_disagreements),
        subject=RULES,
        certified=True,
        sources=[nowak("(12)")],
    ),
    BuiltIn(
        "plug_in.excess_le_error_on_disagreement",
        "The estimate's error costs only where it changes the decision, so classifying is easier "
        "than regression.",
        Proof(),
        *on_estimators(observe_means, statements.mean_excess_le_error_on_disagreement),
        subject=RULES,
        coq={"PlugIn.excess_le_error_on_disagreement": "the mean over X"},
        certified=True,
        on_paper="The mean over X when ties go to class 0.",
        sources=[nowak("(11), Figure 1"), DEVROYE],
    ),
    BuiltIn(
        "plug_in.excess_le_twice_error",
        "The excess risk of a plug-in rule is at most twice the error of its estimate, which may "
        "be any real number. X has the mass w[x] at each of n points, and f[x] is the decision.",
        Proof(scope="every finite distribution", timeout=30),
        Proof(statements.excess_le_twice_error),
        on_estimators(observe_points)[0],
        *on_estimators(observe_means, statements.mean_excess_le_twice_error),
        statement=statements.finite_excess_le_twice_error,
        subject=RULES,
        coq={"PlugIn.excess_le_twice_error": "the mean over X"},
        certified=True,
        instance="mean_excess_le_twice_error",
        on_paper="The mean over X when ties go to class 0.",
        sources=[nowak("Theorem 1, (7)"), DEVROYE],
    ),
    BuiltIn(
        "plug_in.regret_le_loss_gap_times_error",
        "If decision a is no worse than b under the estimate q, then under the posterior p it "
        "loses to b at most the largest |L[k, a] - L[k, b]| times the L1 error of q.",
        Proof(scope="pointwise, every K and loss", timeout=30),
        Proof(
            statements.finite_regret_le_loss_gap_times_error,
            scope="every finite distribution",
            timeout=30,
        ),
        *on_estimators(
            observe_regrets, statements.observed_regret_le_loss_gap_times_error, costly=True
        ),
        statement=statements.general_regret_le_loss_gap_times_error,
        subject=RULES,
        coq={
            "PlugIn.regret_le_loss_gap_times_error": "any K and loss",
            "PlugIn.excess_le_loss_gap_times_error": "the same, for the mean over X",
        },
        certified=True,
    ),
    BuiltIn(
        "plug_in.excess_le_margin_bound",
        "An estimate within t of eta costs at most 2 t, and only where eta is within t of 1/2. So "
        "under the margin condition P(0 < |eta - 1/2| <= t) <= C t^beta, the excess risk is at "
        "most 2 C t^(1 + beta).",
        Proof(),
        *on_estimators(observe_margins, statements.mean_excess_le_margin_bound),
        subject=RULES,
        coq={"PlugIn.excess_le_margin_bound": "the mean is at most 2 t P(0 < |eta - 1/2| <= t)"},
        certified=True,
        on_paper="Putting C t^beta for the probability that eta is within t of 1/2. The mean over "
        "X when ties go to class 0.",
        sources=[AUDIBERT_TSYBAKOV],
    ),
)
