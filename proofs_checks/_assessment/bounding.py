"""Every interval of an assessment. They share one chance of error, so that they hold together."""

from typing import Any

import numpy as np

from proofs_checks._assessment import blocks, brackets, rivals
from proofs_checks._assessment.brackets import Codes, Floats
from proofs_checks._assessment.deciding import ABSTAIN, decide, with_abstention
from proofs_checks._assessment.inputs import Sample
from proofs_checks._assessment.record import Bracket
from proofs_checks._measuring.arguments import Progress

_SHARES = {"floor": 4, "ceiling": 4, "constant": 1}
_MODEL_SHARES = {"risk": 4, "excess": 4, "recalibration": 2}
_ABSTENTION_SHARES = {"abstained": 1, "abstaining risk": 1}
_CROSSED = (
    "The floor came out above the ceiling, so the two are shown swapped. That is rare by chance: "
    "suspect rows that are not independent."
)


def share_out(alpha: float, *, has_model: bool, abstains: bool) -> dict[str, float]:
    """Each limit's part of alpha. It depends on what is asked, and never on the data."""
    shares = _SHARES | (_MODEL_SHARES if has_model else {})
    shares |= _ABSTENTION_SHARES if abstains else {}
    return {name: alpha * share / sum(shares.values()) for name, share in shares.items()}


def bound(
    sample: Sample, alpha: float, abstain: float | None, n_jobs: int | None, progress: Progress
) -> dict[str, Any]:
    """The attributes of an `Assessment` that carry a guarantee, and the rivals behind them."""
    y, loss, own = sample.y, sample.loss, sample.decisions
    alphas = share_out(alpha, has_model=own is not None, abstains=abstain is not None)
    field, n_blind = rivals.field(sample)
    names = [rival.name for rival in field]
    marked = blocks.predict_blocks(field, y, loss, n_jobs, progress, abstain)
    decisions = np.maximum(marked, -1 - marked)
    if own is not None:
        names, decisions = ["the model itself", *names], np.vstack([own, decisions])
    leaders, losses = blocks.follow_leader(decisions, y, loss)

    constant = _best_constant(sample, alphas["constant"])
    floor = brackets.floor(sample.seen.groups, y, loss, alphas["floor"])
    ceiling = min(brackets.ceiling(losses, loss, alphas["ceiling"]), constant["high"])
    risk = excess = recalibration = abstention = None
    if own is not None:
        risk = Bracket(**_mean(loss[y, own], loss, alphas["risk"]))
        _, recalibrated = blocks.follow_leader(decisions[: 1 + n_blind], y, loss)
        recalibration = _saving(loss[y, own], recalibrated, loss, alphas["recalibration"])
        paired = _saving(loss[y, own], losses, loss, alphas["excess"])
        # Where all the limits hold, so does what follows from them.
        least = max(paired["low"], recalibration["low"], risk.low - ceiling)
        most = min(risk.high - floor, float(np.ptp(loss, axis=1).max()))
        ceiling = max(min(ceiling, risk.high - least), float(loss.min()))
        excess = Bracket(*sorted([least, max(most, 0.0)]))
    if abstain is not None:
        abstention = _abstention(sample, abstain, field, np.maximum(marked, ABSTAIN), alphas)
    return {
        "bayes_risk": Bracket(*sorted([floor, ceiling])),
        "risk": risk,
        "excess_risk": excess,
        "constant": constant,
        "recalibration": recalibration,
        "abstention": abstention,
        "rivals": [
            {"name": names[leader], "rows": block.stop - block.start}
            for leader, block in zip(leaders, blocks.cut(len(y))[1:], strict=True)
        ],
        "warnings": [_CROSSED] if floor > ceiling else [],
    }


def _mean(values: Floats, possible: Floats, alpha: float) -> dict[str, float]:
    low, high = brackets.mean_limits(values, possible, alpha)
    return {"value": float(values.mean()), "low": low, "high": high}


def _saving(own: Floats, rival: Floats, loss: Floats, alpha: float) -> dict[str, float]:
    """The rival's losses are those of the last rows."""
    savings = own[len(own) - len(rival) :] - rival
    value = float(savings.mean()) if len(savings) else 0.0
    return {"value": value, "low": brackets.least_saving(savings, loss, alpha)}


def _best_constant(sample: Sample, alpha: float) -> dict[str, Any]:
    """The sample chooses among K decisions, so each gets a K-th of alpha."""
    y, loss = sample.y, sample.loss
    means = [_mean(costs[y], costs, alpha / len(loss)) for costs in loss.T]
    best = decide(np.bincount(y, minlength=len(loss))[None] / len(y), loss)[0]
    low, high = min(each["low"] for each in means), means[best]["high"]
    return means[best] | {"low": low, "high": high, "decision": sample.classes[best]}


def _abstention(
    sample: Sample, cost: float, field: list[blocks.Rival], theirs: Codes, alphas: dict[str, float]
) -> dict[str, Any]:
    """Chow's rule on the model's probabilities, or else on the best rival's in the last block."""
    y, loss, costs = sample.y, sample.loss, with_abstention(sample.loss, cost)
    if sample.proba is not None:
        source, decisions = "the model", decide(sample.proba, loss, cost)
    else:
        leader, block = [0, *blocks.follow_leader(theirs, y, costs)[0]][-1], blocks.cut(len(y))[-1]
        source, decisions, y = field[leader].name, theirs[leader, block], y[block]
    declined = (decisions == ABSTAIN).astype(float)
    return {
        "cost": cost,
        "source": source,
        "rows": len(y),
        "share": _mean(declined, np.array([0.0, 1.0]), alphas["abstained"]),
        "risk": _mean(costs[y, decisions], costs, alphas["abstaining risk"]),
    }
