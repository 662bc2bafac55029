"""How far a classifier is from the Bayes rule, on distributions whose posterior is known.

These are findings about particular fits. No finite run shows that a rule is inconsistent.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_CEILING, Context
from functools import cache
from typing import Any

import numpy as np
from sympy import Rational, Symbol

import theory
from proofs_checks._audit.domain import Domain
from proofs_checks._audit.scripts import write_script
from proofs_checks._audit.trial import Refusal, fit_clone
from proofs_checks._engine.intervals import mean_interval
from proofs_checks._engine.results import Outcome, Result
from proofs_checks._engine.scoring import (
    Floats,
    excess_range,
    excess_risks,
    loss_array,
    posterior_errors,
    seeded_clone,
)
from proofs_checks._engine.seeds import derive_seed
from proofs_checks._engine.statistical import FALSE_ALARM_BUDGET

DISTRIBUTIONS = ("linear", "sine", "xor", "masking", "twonorm")
SIZES = (250, 1000, 4000, 16_000)

_ALPHA = FALSE_ALARM_BUDGET / len(DISTRIBUTIONS)
# Kernel methods hold a matrix of test points by training points, so those come in blocks.
_BLOCK = 2500
_BLOCKS = 8
_MAX_BLOCKS = 128
_PATIENCE_SECONDS = 10
_NEAR = 0.01

_SCRIPT = """\
distribution = named({name!r})
X, y = distribution.sample({n}, rng={seed})
np.random.seed({seed})
classifier.fit(X, y)
points, _ = distribution.sample({n_points}, rng={seed} + 1)
risks = distribution.eta(points) @ loss
decisions = np.asarray(classifier.predict(points), dtype=int)
excess = np.mean(risks[np.arange(len(risks)), decisions] - risks.min(axis=1))
assert excess <= {limit!r}, f"the excess risk is {{excess:.4f}}"\
"""


def check_name(distribution: str) -> str:
    return f"audit.excess_risk.{distribution}"


@cache
def _named(name: str) -> Any:
    return theory.named(name)


@dataclass
class Curve:
    """One classifier's scores on one distribution, at growing n."""

    classifier: Any
    name: str
    loss: Floats | None
    seed: int
    rows: list[dict[str, Any]] = field(default_factory=list)
    objection: str = ""
    refusals: dict[int, Refusal] = field(default_factory=dict)
    left_out: Sequence[int] = ()
    seconds: float = 0.0
    _fitted: Any = None
    _blocks: dict[int, tuple[Floats, Floats]] = field(default_factory=dict)

    def measure(
        self, domain: Domain, sizes: Sequence[int], *, patient: bool, advance: Callable[[int], None]
    ) -> None:
        """Fit and score at each size. Unless patient, stop before a fit that would take long."""
        self.objection = self._objection(domain)
        if self.objection:
            advance(len(sizes))
            return
        started, previous = time.perf_counter(), np.inf
        for index, n in enumerate(sizes):
            clock = time.process_time()
            try:
                self._fitted = self._fit(n)
                fitting = time.process_time() - clock
                self.rows.append({"n": n, **self._score()})
            except Refusal as refusal:
                self.refusals[n], fitting = refusal, 0.0
            advance(1)
            if not patient and (rest := sizes[index + 1 :]):
                ratio = rest[0] / n
                growth = np.clip(fitting / max(previous, 1e-3), ratio, ratio**3)
                if fitting * growth > _PATIENCE_SECONDS:
                    self.left_out = rest
                    advance(len(rest))
                    break
            previous = fitting
        self.seconds = time.perf_counter() - started

    def _objection(self, domain: Domain) -> str:
        n_classes = _named(self.name).n_classes
        if self.loss is not None and len(self.loss) != n_classes:
            return f"the loss is for {len(self.loss)} classes, and {self.name} has {n_classes}"
        negative = bool(self._block(0)[0].min() < 0)
        return domain.objection(n_classes=n_classes, negative=negative, continuous=True)

    def _fit_seed(self, n: int) -> int:
        return derive_seed(self.seed, self.name, "fit", n) % 2**31

    def _fit(self, n: int) -> Any:
        seed = self._fit_seed(n)
        return fit_clone(self.classifier, *_named(self.name).sample(n, rng=seed), seed)

    def _block(self, index: int) -> tuple[Floats, Floats]:
        if index not in self._blocks:
            seed = derive_seed(self.seed, self.name, "test", index)
            points, _ = _named(self.name).sample(_BLOCK, rng=seed)
            self._blocks[index] = points, _named(self.name).eta(points)
        points, eta = self._blocks[index]
        return points.copy(), eta

    @property
    def _top(self) -> float:
        return excess_range(self.loss, _named(self.name).n_classes)

    def _excess(self, n_blocks: int) -> dict[str, float]:
        try:
            blocks = map(self._block, range(n_blocks))
            values = [excess_risks(self._fitted, *block, loss=self.loss) for block in blocks]
        except Exception as error:
            raise Refusal("predict", error) from error
        return dict(zip(("excess_risk", "low", "high"), _estimate(values, self._top), strict=True))

    def _score(self) -> dict[str, float | None]:
        excess = self._excess(_BLOCKS)
        posterior: Sequence[float | None]
        try:
            blocks = map(self._block, range(_BLOCKS))
            posterior = _estimate([posterior_errors(self._fitted, *each) for each in blocks], 1.0)
        except Exception:  # absent or malformed probabilities are the contracts' business
            posterior = (None,) * 3
        keys = ("posterior_error", "posterior_low", "posterior_high")
        return {**excess, **dict(zip(keys, posterior, strict=True))}

    def finding(self) -> dict[str, Any]:
        return {
            "distribution": self.name,
            "summary": self._summary(),
            "method": f"One fit at each n, scored against the true eta at {_BLOCKS * _BLOCK:,} "
            "test points. A betting interval covers that fit's value, not the mean over fits.",
            "confidence": 1 - _ALPHA,
            "rows": self.rows,
        }

    def _summary(self) -> str:
        if not self.rows:
            return f"skipped: {self._reason_to_skip()}"
        first, last = self.rows[0], self.rows[-1]
        span = f"from n = {first['n']:,} to {last['n']:,}"
        level = f"excess risk {last['excess_risk']:.3g}"
        if last["high"] <= _NEAR * self._top:
            parts = [f"within {_round_up(last['high'])} of the Bayes risk at n = {last['n']:,}"]
        elif first is last:
            parts = [f"{level} at n = {last['n']:,}"]
        elif last["high"] < first["low"]:
            parts = [f"{level}, down from {first['excess_risk']:.3g} {span}"]
        else:
            parts = [f"{level}, no decrease seen {span}"]
        parts += [f"at n = {n:,}, {refusal}" for n, refusal in self.refusals.items()][-1:]
        parts += [f"n = {n:,} left out as slow to fit" for n in self.left_out[:1]]
        return "; ".join(parts)

    def _reason_to_skip(self) -> str:
        return self.objection or str(self.refusals[max(self.refusals)])

    def result(self, limit: float | None) -> Result | None:
        """The verdict under a limit. Without one, a finding is no check, unless it was skipped."""
        script, crashed = "", any(not each.deliberate for each in self.refusals.values())
        if not self.rows and not (crashed and limit is not None):
            outcome = Outcome("statistical", "skipped", detail=self._reason_to_skip())
        elif limit is None:
            return None
        elif self.refusals and (not self.rows or max(self.refusals) > self.rows[-1]["n"]):
            n = max(self.refusals)
            status = "error" if crashed else "inconclusive"
            outcome = Outcome("statistical", status, f"n = {n:,}", str(self.refusals[n]))
        else:
            outcome, script = self._judge(limit)
        statement = None
        if limit is not None:
            statement = theory.Statement(
                (), Symbol("excess_risk", real=True) <= Rational(str(limit))
            )
        return Result(
            check_name(self.name),
            outcome.status,
            (outcome,),
            outcome.counterexample,
            statement=statement,
            description=f"At the largest n, the excess risk on {self.name} is at most max_excess.",
            seconds=self.seconds,
            script=script,
        )

    def _judge(self, limit: float) -> tuple[Outcome, str]:
        n, score, n_blocks = self.rows[-1]["n"], self.rows[-1], _BLOCKS
        # The interval is valid at every sample size, so looking again costs no confidence.
        while score["low"] <= limit < score["high"] and n_blocks < _MAX_BLOCKS:
            try:
                score, n_blocks = self._excess(2 * n_blocks), 2 * n_blocks
            except Refusal:
                break
        scope = f"one fit at n = {n:,}, {n_blocks * _BLOCK:,} test points"
        seen = f"The excess risk is in [{score['low']:.4g}, {score['high']:.4g}]"
        if score["high"] <= limit:
            return Outcome("statistical", "passed", scope, f"{seen}."), ""
        if score["low"] <= limit:
            detail = f"{seen}, too near max_excess = {limit:g} to tell."
            return Outcome("statistical", "inconclusive", scope, detail), ""
        seed = self._fit_seed(n)
        script = write_script(
            {
                "classifier": seeded_clone(self.classifier, seed),
                "loss": loss_array(self.loss, _named(self.name).n_classes),
            },
            _SCRIPT.format(name=self.name, n=n, seed=seed, n_points=n_blocks * _BLOCK, limit=limit),
        )
        witness = {"excess_risk": Rational(score["excess_risk"])}
        detail = f"{seen}, past max_excess = {limit:g}."
        return Outcome("statistical", "refuted", scope, detail, counterexample=witness), script


def _estimate(blocks: list[Floats], top: float) -> tuple[float, float, float]:
    values = np.concatenate(blocks)
    low, high = mean_interval(values, bounds=(0, top), alpha=_ALPHA)
    return float(values.mean()), float(low), float(high)


def _round_up(bound: float) -> str:
    """Two digits, rounded upwards so that the figure is still a bound."""
    return f"{Context(prec=2, rounding=ROUND_CEILING).create_decimal(bound):f}"
