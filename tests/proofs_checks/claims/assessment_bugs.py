"""Bugs in the limits that `assess` reports, and in Chow's rule."""

from dataclasses import replace

import numpy as np

from proofs_checks._assessment import blocks, brackets, deciding
from tests.proofs_checks.claims.planting import Bug, arguments, result

FLOOR, CEILING = "assessment.floor_le_bayes_risk", "assessment.bayes_risk_le_ceiling"
EXCESS, CHOW = "assessment.saving_le_excess", "assessment.chow_le_any_rule"


def instead(function):
    return lambda _: function


def times(factor):
    return arguments(alpha=lambda alpha: factor * alpha)


def majority_total(groups, y, loss):
    return sum(loss[y[groups == g], np.bincount(y[groups == g]).argmax()].sum() for g in {*groups})


def chosen_on_its_block(decisions, y, loss):
    losses = [loss[y[block], decisions[:, block]] for block in blocks.cut(len(y))[1:]]
    leaders = [int(each.sum(axis=1).argmin()) for each in losses]
    return leaders, np.concatenate([each[k] for each, k in zip(losses, leaders, strict=True)])


def chosen_on_all_rows(follow):
    return lambda decisions, y, loss: follow(
        decisions[[loss[y, decisions].sum(axis=1).argmin()]], y, loss
    )


def fitted_on(more):
    def spoil(predict):
        def spoilt(rival, y, block, *rest):
            seen = slice(block.start + more(block))
            leaky = replace(rival, learn=lambda *_: rival.learn(rival.inputs[seen], y[seen]))
            return predict(leaky, y, block, *rest)

        return spoilt

    return spoil


def with_target_encoding(field):
    """One more rival, whose input is each distinct row's class shares in the whole table."""

    def spoilt(sample):
        (rivals, n_blind), groups = field(sample), sample.seen.groups
        shares = np.array([np.eye(len(sample.loss))[sample.y[groups == g]].mean(0) for g in groups])
        return [*rivals, blocks.Rival("encoded", shares, lambda *_: np.asarray)], n_blind

    return spoilt


def unshuffled(_):
    return type("Generator", (), {"permutation": staticmethod(np.arange)})


def grouped_by(part):
    def regrouped(sample):
        groups = (getattr(sample, part) or sample.seen).groups
        return replace(sample, seen=replace(sample.seen, groups=groups))

    return arguments(sample=regrouped)


def on_the_largest_probability(decide):
    def spoilt(proba, loss, abstain=None):
        if abstain is None:
            return decide(proba, loss)
        return np.where(proba.max(axis=1) < 1 - abstain - 1e-9, -1, decide(proba, loss))

    return spoilt


def with_first_leading(found):
    return [0] * len(found[0]), found[1]


def ties_to_the_first(decide):
    def spoilt(proba, loss, abstain=None):
        mirrored = decide(proba, loss[:, ::-1], abstain)
        return np.where(mirrored == deciding.ABSTAIN, mirrored, len(loss) - 1 - mirrored)

    return spoilt


TRANSPOSED = arguments(loss=np.transpose)
TOTAL, SHARE, MEAN = (f"brackets:{name}" for name in ("least_total", "_least_share", "_least_mean"))
LEADER, PREDICT, DECIDE = "blocks:follow_leader", "blocks:predict_block", "deciding:decide"
NO_MARGIN = instead(lambda total, n, alpha: total / n)
UNSHARED = result(lambda shares: dict.fromkeys(shares, sum(shares.values())))

# For each claim, rows of a name, a target in `_assessment` and how it is spoilt.
ROWS = {
    FLOOR: [
        ("the floor has no margin", SHARE, NO_MARGIN),
        ("the floor of many values has no margin", MEAN, NO_MARGIN),
        ("Clopper-Pearson counts one more", SHARE, arguments(count=lambda count: count + 1)),
        ("Clopper-Pearson has one row fewer", SHARE, arguments(n=lambda n: n - 1 + 1e-9)),
        ("the floor takes many values for two", MEAN, instead(brackets._least_share)),
        ("the floor doubles alpha", "brackets:floor", times(2)),
        ("the floor is 0", "brackets:floor", instead(lambda *_: 0.0)),
        ("the floor merges distinct rows", TOTAL, arguments(groups=np.zeros_like)),
        ("the floor takes the majority", TOTAL, instead(majority_total)),
        ("the floor transposes the loss", "brackets:floor", TRANSPOSED),
        ("the floor groups by the features alone", "bounding:bound", grouped_by("features")),
        ("the floor groups by the model alone", "bounding:bound", grouped_by("output")),
        ("each limit spends all of alpha", "bounding:share_out", UNSHARED),
    ],
    CEILING: [
        ("the rival is chosen on the block that scores it", LEADER, instead(chosen_on_its_block)),
        ("the rival is chosen on all rows", LEADER, chosen_on_all_rows),
        ("the rival is scored by a transposed loss", LEADER, TRANSPOSED),
        ("a rival is fitted on its block", PREDICT, fitted_on(lambda b: b.stop - b.start)),
        ("a rival is fitted on one row of its block", PREDICT, fitted_on(lambda _: 1)),
        ("a rival's input encodes later labels", "rivals:field", with_target_encoding),
        ("the rows are not shuffled", "inputs:read_sample", arguments(rng=unshuffled)),
        ("the ceiling has no margin", "brackets:ceiling", instead(lambda v, *_: v.mean())),
        ("the ceiling triples alpha", "brackets:ceiling", times(3)),
        ("the ceiling is the largest loss", "brackets:ceiling", instead(lambda _, L, a: L.max())),
        ("the constants do not share their alpha", "bounding:_best_constant", times(2)),
    ],
    EXCESS: [
        ("the saving has no margin", "brackets:least_saving", instead(lambda v, *_: v.mean())),
        ("the saving has the wrong sign", "brackets:least_saving", arguments(savings=np.negative)),
        ("the saving triples alpha", "brackets:least_saving", times(3)),
        ("the saving pairs the wrong rows", "bounding:_saving", arguments(own=np.flip)),
        ("each end of the risk spends all its alpha", "brackets:mean_limits", times(2)),
    ],
    CHOW: [
        ("Chow's rule reads the largest probability", DECIDE, on_the_largest_probability),
        ("Chow's rule abstains at a tie", DECIDE, arguments(abstain=lambda c: c - 1e-9)),
        ("Chow's rule lets rounding break ties", "deciding:_TIE", instead(1.0)),
        ("Chow's rule breaks ties to the first class", DECIDE, ties_to_the_first),
        ("Chow's rule transposes the loss", DECIDE, TRANSPOSED),
        ("the model never abstains", "bounding:decide", arguments(abstain=lambda _: None)),
        ("the rival never abstains", PREDICT, arguments(abstain=lambda _: None)),
        ("the first rival abstains, not the leader", LEADER, result(with_first_leading)),
        ("abstaining is free", "bounding:with_abstention", arguments(abstain=lambda _: 0)),
    ],
}
BUGS = [
    Bug(name, claim, f"proofs_checks._assessment.{target}", spoil)
    for claim, rows in ROWS.items()
    for name, target, spoil in rows
]
