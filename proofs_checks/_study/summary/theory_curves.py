"""What `theory` says of a rule before it runs: its expected excess risk, its bound, its rate."""

from typing import Any

import numpy as np

import theory
from proofs_checks._measuring.excess import excess_range
from proofs_checks._study.rules.own_loss import has_other_loss
from proofs_checks._study.runs.scorer import Scorer
from theory._fitted import HistogramRule, cell_table, has_unit_grid


def _is_the_textbook_rule(rule: HistogramRule, scorer: Scorer) -> bool:
    """Whether a histogram has `theory`'s cells, the distribution's classes and the study's loss."""
    listed = rule.classes is None or sorted(rule.classes) == scorer.labels
    agrees = not has_other_loss(rule, scorer.exact_loss, scorer.labels)
    return bool(scorer.distribution._gridded) and has_unit_grid(rule) and listed and agrees


def exact_excess(rule: HistogramRule, scorer: Scorer, n: int, n_bins: int) -> float | None:
    """The expectation over training samples of a histogram's excess risk, if it is known."""
    if not _is_the_textbook_rule(rule, scorer) or scorer.cell_costs(n_bins) is None:
        return None
    options: dict[str, Any] = {"loss": scorer.exact_loss, "empty": rule.empty, "ties": rule.ties}
    try:
        excess = float(
            theory.histogram_risk(scorer.distribution, n, n_bins, excess=True, **options)
        )
    except ValueError:
        return None
    if rule.classes is None and (rule.empty == "uniform" or rule.loss is not None):
        # This rule does not know of a class that its sample missed, and `theory`'s does.
        priors = cell_table(scorer.distribution, 1)
        missed = 1.0 if priors is None else ((1 - priors) ** n).sum()
        if missed > 1e-13 or missed * scorer.worst_excess > 1e-6 * excess:
            return None
    return excess


def sharp_envelope(rule: HistogramRule, scorer: Scorer, n: int, n_bins: int) -> float | None:
    """The proved bound from each cell's chance of a wrong vote, for two classes."""
    if scorer.distribution.n_classes != 2 or not _is_the_textbook_rule(rule, scorer):
        return None
    # A rule that has met one class predicts it, and the bound must count that as a vote.
    (a, b), (c, d) = scorer.loss
    if rule.classes is None and not (a < b and d < c):
        return None
    try:
        return theory.histogram_excess_bound(scorer.distribution, n, n_bins, loss=scorer.exact_loss)
    except ValueError:
        return None


def envelope(rule: HistogramRule, scorer: Scorer, n: int, n_bins: int) -> float | None:
    """The proved bound on a histogram's expected excess risk, for two classes."""
    distribution, d = scorer.distribution, scorer.distribution.n_features
    if distribution.n_classes != 2 or not _is_the_textbook_rule(rule, scorer):
        return None
    bounds = []
    if distribution.smoothness and distribution._domain == "cube":
        bounds.append(theory.holder_bound(*distribution.smoothness, d, n_bins))
    if not bounds or distribution._smoothness:  # What a user states is not proved.
        try:
            bounds.append(theory.histogram_approximation_error(distribution, n_bins, exact=False))
        except ValueError:
            return None
    error = float(theory.estimation_bound(n, n_bins**d)) + max(map(float, bounds))
    if np.isinf(error):
        return None
    return float(theory.regret_bound(excess_range(scorer.loss), 2 * error))


def theoretical_slopes(scorer: Scorer) -> dict[str, float | None]:
    """The exponent of `theory.convergence_rate`, and the faster one under a margin condition.

    The margin condition with exponent beta says that P(0 < |eta - 1/2| <= t) <= C t^beta. It raises
    the rate of suitable plug-in rules to the power 1 + beta: Audibert and Tsybakov (2007), Fast
    learning rates for plug-in classifiers, Annals of Statistics 35(2). Here that is only a guide.
    The rate needs a bounded domain. A user who states a simulator's smoothness vouches for that.
    """
    distribution = scorer.distribution
    plain = margin = None
    if distribution.smoothness and distribution._domain != "space":
        rate = theory.convergence_rate(2, distribution.n_features, distribution.smoothness[1])
        plain = round(float(np.log2(float(rate))), 12)
        (a, b), (c, d) = scorer.loss
        if distribution.margin and b - a == c - d > 0:  # The margin is stated around 1/2.
            margin = plain * (1 + float(distribution.margin[1]))
    return {"theoretical_slope": plain, "margin_slope": margin}
