"""Claims about the limits that `assess` sets on the Bayes risk, and about abstaining."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement, product
from math import factorial, prod
from typing import Any

import numpy as np
from hypothesis import strategies as st

from proofs_checks._assessment import blocks, brackets, deciding
from proofs_checks._claims.built_in import BuiltIn, Observations, Proof, Property, Values
from proofs_checks._claims.observing import assessed_tables as tables
from proofs_checks._claims.observing.assessed_tables import Table
from proofs_checks._claims.observing.comparisons import side_by_side
from proofs_checks._claims.references import bayes_rule, sample_limits
from proofs_checks._claims.references.sample_limits import Loss
from proofs_checks._claims.sources import CHOW, HOEFFDING, WAUDBY_SMITH
from theory.statements import assessment as statements
from theory.statements import truth

ZERO_ONE, UNEQUAL = ((0, 1), (1, 0)), ((0, 1), (3, 0))
THREE = ((1, 2, 5), (3, -1, 2), (2, 4, 0))


def splits(total: int, parts: int) -> Any:
    """Every way to write the total as a sum of so many whole numbers."""
    ways = combinations_with_replacement(range(parts), total)
    return np.array([np.bincount(way, minlength=parts) for way in ways], object)


@dataclass(frozen=True)
class Trials:
    """Every sample of n rows, from every distribution whose masses are multiples of 1 / steps."""

    loss: Loss
    n: int
    steps: int
    n_points: int = 1
    alpha: float = 0.1


# `Limits` takes x, y, the loss and alpha. `Target` takes the risk of each constant decision and R*,
# and returns the number that the limits should enclose.
Limits = Callable[[Any, Any, Any, float], tuple[float, float]]
Target = Callable[[list[Fraction], Fraction], Fraction]


def observe_misses(limits: Limits, target: Target, _: None, case: Trials) -> Values:
    """The exact chance that the limits miss, under the distribution that makes it largest."""
    K, loss = len(case.loss), np.array(case.loss, float)
    samples, chances = splits(case.n, case.n_points * K), []
    rows = (np.repeat(range(len(counts)), counts.astype(int)) for counts in samples)
    low, high = np.array([limits(*np.divmod(each, K), loss, case.alpha) for each in rows], object).T
    orders = np.array([factorial(case.n) // prod(map(factorial, each)) for each in samples], object)
    for weights in splits(case.steps, case.n_points * K):
        joint = np.array(bayes_rule.shares(weights)).reshape(-1, K)
        risks = np.array([bayes_rule.costs(at_x, case.loss) for at_x in joint])
        true = target(risks.sum(axis=0), risks.min(axis=1).sum())
        missed = (low > true) | (high < true)
        chances.append((orders[missed] * (weights ** samples[missed]).prod(axis=1)).sum())
    return {"chance": Fraction(max(chances), case.steps**case.n), "alpha": case.alpha}


def on_every_sample(limits: Limits, target: Target, *cases: Trials) -> tuple[Property, Property]:
    """That the limits seldom miss, and that in the first case they sometimes do."""
    observe = partial(observe_misses, limits, target)
    scope = f"every sample from a grid of distributions, n up to {max(each.n for each in cases)}"
    idle = statements.limit_is_not_idle
    return (
        Property(cases, observe, scope=scope),
        Property(cases[:1], observe, statement=idle, scope="the worst of those distributions"),
    )


def observe_floor(_: None, case: tuple[list[tuple[int, int]], Loss]) -> Observations:
    rows, loss = case
    x, y = np.array(rows).T
    found = brackets.floor(x, y, np.array(loss, float), 0.25)
    return side_by_side(found, sample_limits.floor(rows, loss, 0.25), 1e-7)


def observe_scored_losses(_: None, case: Trials) -> Observations:
    """The least mean loss of a scored row, given the labels before it. No row tells its label."""
    K, n, loss = len(case.loss), case.n, np.array(case.loss, float)

    def always(k: int, *_: Any) -> blocks.Forecast:
        return lambda asked: np.eye(K)[[k] * len(asked)]

    def recall(rows: Any, y: Any) -> blocks.Forecast:
        return lambda asked: np.eye(K)[[dict(zip(rows, y, strict=True)).get(i, 0) for i in asked]]

    learners: list[Any] = [recall, *(partial(always, k) for k in range(1, K))]
    rivals, scored = [blocks.Rival("", np.arange(n), learn) for learn in learners], []
    for y in np.array(list(product(range(K), repeat=n))):
        decisions = blocks.predict_blocks(rivals, y, loss, None, tables.quietly)
        scored.append(list(map(Fraction, blocks.follow_leader(decisions, y, loss)[1])))
    for eta in map(bayes_rule.shares, splits(case.steps, K)):
        means, least = np.array(scored).reshape([K] * n + [-1]), np.inf
        while means.size:  # average over the last label, and set aside the last row's loss
            means = np.array(eta) @ means
            least, means = min(least, np.min(means[..., -1])), means[..., :-1]
        bayes_risk = min(bayes_rule.costs(eta, case.loss))
        yield {"value": bayes_risk, "reference": least, "tolerance": 0}


def observe_chow(_: None, case: tuple[Loss, Any]) -> Observations:
    """Every posterior in tenths, where ties are common and floats round them."""
    loss, abstain = case
    posteriors = [bayes_rule.shares(each) for each in splits(10, len(loss))]
    found = deciding.decide(np.array(posteriors, float), np.array(loss, float), abstain)
    expected = [sample_limits.chow(each, loss, abstain) for each in posteriors]
    return side_by_side(found.tolist(), expected)


def _near(cases: Any, observe: Any, scope: str, **options: Any) -> Property:
    return Property(cases, observe, statement=truth.near_reference, scope=scope, **options)


def _losses(K: int) -> st.SearchStrategy[Any]:
    rows = st.tuples(*[st.tuples(*[st.integers(-2, 5)] * K)] * K)
    return rows.filter(lambda loss: np.ptp(loss) > 0)


_ROWS = [(0, 0), (0, 1), (0, 1), (1, 0), (1, 0), (1, 1), (1, 0), (2, 1), (0, 0)]
_SAMPLES = st.integers(2, 3).flatmap(
    lambda K: st.tuples(
        st.lists(st.tuples(st.integers(0, 2), st.integers(0, K - 1)), min_size=1, max_size=12),
        _losses(K),
    )
)
_COSTS = st.tuples(st.integers(2, 3).flatmap(_losses), st.integers(-10, 30).map(lambda c: c / 10))
_WHOLE = "the limits that an assessment reports"

CLAIMS = (
    BuiltIn(
        "assessment.floor_le_bayes_risk",
        "The floor exceeds R* with a chance of at most alpha, for any distribution and loss. No "
        "rule loses less on the sample than the best decision for each distinct row, so that loss "
        "bounds the Bayes rule's.",
        Proof(statements.finite_best_le_any_rule, scope="no rule beats it, on any sample"),
        Proof(
            statements.hinge_le_coin, statements.tail_le_hinge, scope="two steps of a tail bound"
        ),
        *on_every_sample(
            lambda x, y, loss, alpha: (brackets.floor(x, y, loss, alpha), np.inf),
            lambda _, bayes_risk: bayes_risk,
            Trials(ZERO_ONE, 20, 100),
            Trials(UNEQUAL, 16, 100),
            Trials(ZERO_ONE, 6, 6, n_points=2, alpha=0.25),
        ),
        _near(
            _SAMPLES,
            observe_floor,
            "its definition, with a search over all rules",
            examples=[(_ROWS, ZERO_ONE), (_ROWS, ((5, 2), (2, 5))), ([*_ROWS, (2, 2)], THREE)],
            effort=0.1,
        ),
        _near(
            [Table(ZERO_ONE, ("X", "predicted")), Table(UNEQUAL, (), n=30)],
            tables.observe_floor,
            _WHOLE,
        ),
        on_paper="That the Bayes rule's total is binomial under a loss of two values. Under any "
        "other, that the lemmas bound its tail, by taking means one row at a time.",
        sources=[HOEFFDING],
    ),
    BuiltIn(
        "assessment.bayes_risk_le_ceiling",
        "The ceiling is below R* with a chance of at most alpha, for any distribution and loss. "
        "Each block of rows is predicted by a rival that was fitted and chosen on earlier blocks, "
        "so each loss has a conditional mean of at least R*, and a betting bound is valid.",
        Proof(statements.finite_bet_le_one, scope="one bet does not raise the mean wealth"),
        *on_every_sample(
            lambda _, y, loss, alpha: (-np.inf, brackets.ceiling(loss[y, 0], loss, alpha)),
            lambda _, bayes_risk: bayes_risk,
            Trials(ZERO_ONE, 20, 100),
            Trials(((-1, 0, 2), (5, 4, 5), (2, 3, 1)), 8, 12, alpha=0.25),
            Trials(((0, 1), (1, 1)), 1, 100, alpha=0.05),  # one bet wastes the least of alpha
        ),
        Property(
            [Trials(UNEQUAL, 6, 8), Trials(THREE, 3, 6)],
            observe_scored_losses,
            statement=truth.le_reference,
            scope="each scored loss's conditional mean, over every sequence of labels",
        ),
        _near(
            [Table(UNEQUAL, ("X", "proba"), n=60)],
            tables.observe_relabelled,
            "the real rivals, when the labels change from their block on",
        ),
        _near(
            [Table(THREE, ("X",)), Table(UNEQUAL, ()), Table(ZERO_ONE, ("predicted",), "y")],
            tables.observe_ceiling_and_excess,
            _WHOLE,
        ),
        on_paper="That a rule fixed by earlier rows has a risk of at least R*, as in "
        "decision.bayes_le_any_rule. Ville's inequality, which takes one bet to all of them.",
        sources=[WAUDBY_SMITH],
    ),
    BuiltIn(
        "assessment.saving_le_excess",
        "The lower limit on what the rivals save over a model exceeds its excess risk with a "
        "chance of at most alpha. Both are scored on the same rows.",
        *on_every_sample(
            lambda _, y, loss, alpha: (
                brackets.least_saving(loss[y, 0] - loss[y, 1], loss, alpha),
                np.inf,
            ),
            lambda risks, bayes_risk: risks[0] - bayes_risk,
            Trials(ZERO_ONE, 20, 100),
            Trials(THREE, 6, 12, alpha=0.25),
            Trials(ZERO_ONE, 8, 100, alpha=0.05),
        ),
        Property(
            [Trials(((2, 0), (5, 0)), 20, 100), Trials(((0, 0), (1, 0)), 20, 100)],
            partial(
                observe_misses,
                lambda _, y, loss, alpha: brackets.mean_limits(loss[y, 0], loss, alpha),
                lambda risks, _: risks[0],
            ),
            scope="the limits on the model's own risk, on every sample",
        ),
        _near(
            [Table(ZERO_ONE, ("X", "predicted")), Table(UNEQUAL, ("predicted",), "not y")],
            tables.observe_ceiling_and_excess,
            _WHOLE,
        ),
        on_paper="All of it: no saving has a conditional mean above the excess risk, so the bet of "
        "assessment.bayes_risk_le_ceiling applies.",
        sources=[WAUDBY_SMITH],
    ),
    BuiltIn(
        "assessment.chow_le_any_rule",
        "Chow's rule is optimal: abstain where that costs less than the least conditional risk "
        "r[j]. At a point, under any loss, no rule beats it, even if it abstains with probability "
        "v and decides class k with probability w[k].",
        Proof(scope="pointwise, every K", timeout=30),
        _near(
            _COSTS,
            observe_chow,
            "decisions and ties, at every posterior in tenths",
            examples=[(ZERO_ONE, 0.3), (ZERO_ONE, 0.5), (UNEQUAL, 0.6), (THREE, 1.4)],
            effort=0.1,
        ),
        _near(
            [Table(UNEQUAL, ("proba",), abstain=0.4), Table(THREE, ("X",), abstain=0.6)],
            tables.observe_abstention,
            _WHOLE,
        ),
        statement=statements.general_chow_le_any_rule,
        on_paper="The mean over X.",
        certified=True,
        sources=[CHOW],
    ),
)
