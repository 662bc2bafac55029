"""Run all of an assessment's bounds on a table, with the real rivals.

Each limit that it reports is held against one put together here from parts that are checked apart.
`bounding` and `rivals` are imported late, since they load scikit-learn's ensembles.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from proofs_checks._assessment import blocks, brackets, deciding, inputs
from proofs_checks._claims.built_in import Observations
from proofs_checks._claims.observing.comparisons import side_by_side
from proofs_checks._claims.references import bayes_rule, sample_limits

_ALPHA, _TOLERANCE = 0.1, 1e-7


def quietly(*_: int) -> None:
    """Show no progress."""


@dataclass(frozen=True)
class Table:
    """Most labels are max(x, z). The feature is x. The model's `guess` is "z", "y" or "not y"."""

    loss: sample_limits.Loss
    given: tuple[str, ...]  # which of X, proba and predicted
    guess: str = "z"
    abstain: float | None = None
    n: int = 100

    def columns(self) -> dict[str, Any]:
        K, rng = len(self.loss), np.random.default_rng(1)
        x, z, noise = rng.integers(K, size=(3, self.n))
        usual = np.maximum(x, z)
        guess = {"z": z, "y": usual, "not y": (usual + 1) % K}[self.guess]
        weights = 1 + np.eye(K, dtype=int)[guess] * (1 + 9 * x[:, None])
        proba = np.array([bayes_rule.shares(row) for row in weights.tolist()])
        y = np.where(rng.random(self.n) < 0.85, usual, noise)
        return {"y": y, "X": x, "proba": proba, "predicted": guess}

    def shuffled(self) -> dict[str, Any]:
        return {name: column[self.order] for name, column in self.columns().items()}

    @property
    def order(self) -> Any:
        return np.random.default_rng(0).permutation(self.n)

    def read(self, relabel_from: int | None = None) -> inputs.Sample:
        columns, K = self.columns(), len(self.loss)
        if relabel_from is not None:
            columns["y"][self.order[relabel_from:]] += 1
        X, proba, predicted = (
            columns[name] if name in self.given else None for name in ("X", "proba", "predicted")
        )
        rng = np.random.default_rng(0)
        return inputs.read_sample(columns["y"] % K, X, proba, predicted, range(K), self.loss, rng)

    def bound(self) -> tuple[dict[str, Any], dict[str, float]]:
        """What is reported, and each limit's share of alpha."""
        from proofs_checks._assessment import bounding

        has_model, abstains = bool({"proba", "predicted"} & {*self.given}), self.abstain is not None
        shares = bounding.share_out(_ALPHA, has_model=has_model, abstains=abstains)
        # Shares that spend more than alpha between them are cut down, and so no longer agree.
        shares = {
            name: each / max(sum(shares.values()) / _ALPHA, 1) for name, each in shares.items()
        }
        return bounding.bound(self.read(), _ALPHA, self.abstain, None, quietly), shares


def _field(sample: inputs.Sample) -> tuple[list[blocks.Rival], int]:
    from proofs_checks._assessment import rivals

    return rivals.field(sample)


def _decisions(sample: inputs.Sample) -> Any:
    return blocks.predict_blocks(_field(sample)[0], sample.y, sample.loss, None, quietly)


def _leader(table: Table, decisions: Any, block: slice) -> int:
    earlier = range(blocks.cut(table.n)[0].start, block.start)
    return sample_limits.leader(decisions, table.shuffled()["y"], table.loss, earlier)


def observe_relabelled(_: None, table: Table) -> Observations:
    """Change every label from a block on. No rival's decisions in that block may change."""
    decisions = _decisions(table.read())
    for block in blocks.cut(table.n):
        other = table.read(relabel_from=block.start)
        for rival, before in zip(_field(other)[0], decisions, strict=True):
            after = blocks.predict_block(rival, other.y, block, other.loss)
            yield from side_by_side(int((after != before[block]).sum()), 0)


def _floor(table: Table, alpha: float) -> float:
    columns = table.shuffled()
    rows = [
        (tuple(columns[name][i] for name in table.given), y) for i, y in enumerate(columns["y"])
    ]
    return float(sample_limits.floor(rows, table.loss, alpha))


def observe_floor(_: None, table: Table) -> Observations:
    found, alphas = table.bound()
    return side_by_side(found["bayes_risk"].low, _floor(table, alphas["floor"]), _TOLERANCE)


def observe_ceiling_and_excess(_: None, table: Table) -> Observations:
    (found, alphas), sample, columns = table.bound(), table.read(), table.shuffled()
    y, loss, cut = columns["y"], np.array(table.loss, float), blocks.cut(table.n)
    own = [columns["predicted"]] if "predicted" in table.given else []
    field = [*own, *_decisions(sample)]

    def leading(rivals: Any) -> Any:
        return np.concatenate([loss[y, rivals[_leader(table, rivals, at)]][at] for at in cut[1:]])

    constant = loss[:, bayes_rule.decide(np.bincount(y, minlength=len(loss)).tolist(), table.loss)]
    ceiling = min(
        brackets.ceiling(leading(field), loss, alphas["ceiling"]),
        brackets.mean_limits(constant[y], constant, alphas["constant"] / len(loss))[1],
    )
    if own:
        paid, blind = loss[y, own[0]], field[: 1 + _field(sample)[1]]
        low, high = brackets.mean_limits(paid, loss, alphas["risk"])
        savings = [
            brackets.least_saving(paid[cut[1].start :] - leading(rivals), loss, alphas[name])
            for name, rivals in [("excess", field), ("recalibration", blind)]
        ]
        least, most = max(*savings, low - ceiling), high - found["bayes_risk"].low
        ceiling, excess = min(ceiling, high - least), found["excess_risk"]
        reported = excess.low, excess.high, found["recalibration"]["low"]
        yield from side_by_side(reported, (least, most, savings[1]), _TOLERANCE)
    yield from side_by_side(found["bayes_risk"].high, ceiling, _TOLERANCE)


def observe_abstention(_: None, table: Table) -> Observations:
    """With no probabilities, only the last block is decided, by the rival that leads before it."""
    (found, alphas), sample, columns = table.bound(), table.read(), table.shuffled()
    y, last = columns["y"], blocks.cut(table.n)[-1]
    if "proba" in table.given:
        chosen = np.array(
            [sample_limits.chow(p, table.loss, table.abstain) for p in columns["proba"]]
        )
    else:
        rival = _field(sample)[0][_leader(table, _decisions(sample), last)]
        forecast = rival.learn(rival.inputs[: last.start], y[: last.start])(rival.inputs[last])
        y, chosen = y[last], deciding.decide(forecast, sample.loss, table.abstain)
    costs = np.array([[*row, table.abstain] for row in table.loss], float)
    for name, values, possible, alpha in [
        ("share", 1.0 * (chosen == -1), np.arange(2.0), alphas["abstained"]),
        ("risk", costs[y, chosen], costs, alphas["abstaining risk"]),
    ]:
        reported = [found["abstention"][name][key] for key in ("value", "low", "high")]
        expected = values.mean(), *brackets.mean_limits(values, possible, alpha)
        yield from side_by_side(reported, expected, _TOLERANCE)
