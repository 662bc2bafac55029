"""How far a classifier is from the Bayes rule, on distributions whose posterior is known.

At each training size the classifier is fitted, and its excess risk is averaged over test points.
Each point's value is bounded, so the mean gets the betting interval of `_engine.confidence`
(Waudby-Smith and Ramdas, 2024), which assumes nothing else about its distribution.

These are findings about particular fits. No finite run shows that a rule is inconsistent.
"""

import time
from collections.abc import Callable
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np

from proofs_checks._audit.distance.distributions import labelled_sample, labels_of
from proofs_checks._audit.fitting.fits import Refusal, fit_clone
from proofs_checks._audit.subject.costs import Costs
from proofs_checks._audit.subject.domain import InputDomain
from proofs_checks._engine.confidence import mean_interval
from proofs_checks._engine.statistical import FALSE_ALARM_BUDGET
from proofs_checks._measuring.excess import Floats, excess_range, excess_risks, memorising
from proofs_checks._notation.numbers import upper_bound
from proofs_checks._running.seeds import derive_seed
from theory import Distribution
from theory._fitted import class_indices
from theory._rows import BLOCK, take

DISTRIBUTIONS = ("linear", "sine", "xor", "masking", "twonorm")
SIZES = (250, 1000, 4000, 16_000)
# The test points come in this many blocks, which the fits at one size share out.
BLOCKS = 8

_PATIENCE_SECONDS = 5
# The share of the largest possible excess risk below which a rule is called near the Bayes rule.
_NEAR = 0.01

Interval = tuple[float, float, float]  # the mean, low and high


class Curve:
    """A learning curve: one classifier's excess risk on one distribution, at growing n.

    It is one of `n_curves`, which share the chance of a false alarm.
    """

    def __init__(
        self,
        classifier: Any,
        name: str,
        distribution: Distribution,
        costs: Costs,
        seed: int,
        n_curves: int,
    ) -> None:
        self.classifier, self.name, self.distribution = classifier, name, distribution
        self._costs, self._seed = costs, seed
        self._alpha = FALSE_ALARM_BUDGET / max(n_curves, len(DISTRIBUTIONS))
        self.labels = labels_of(distribution, costs)
        # It is None only for a curve that is skipped.
        self.loss: Any = costs.matrix(self.labels[: distribution.n_classes].tolist())
        self.rows: list[dict[str, Any]] = []
        self.refusals: dict[int, Refusal] = {}
        self.seconds = 0.0
        self._objection = ""
        self._left_out = 0  # the first size that was left out as slow, if any
        self._averaged: list[str] = []  # each size that has several fits, with their number
        self._fits: list[Any] = []
        self._blocks: dict[int, tuple[Any, Floats]] = {}

    def measure(
        self, domain: InputDomain, sizes: list[int], *, patient: bool, advance: Callable[[], None]
    ) -> None:
        """Fit and score at each size. Unless patient, stop before a size that would take long."""
        self._objection = self._object(domain)
        started, previous = time.perf_counter(), np.full(2, np.inf)
        for n, following in zip_longest(sizes, sizes[1:]):
            if not self._objection and not self._left_out:
                try:
                    times = self._add_row(n, _fit_count(n, sizes[-1]))
                except Refusal as refusal:
                    self.refusals[n], times = refusal, np.zeros(2)
                may_stop = following and not patient
                if may_stop and _forecast(previous, times, following / n) > _PATIENCE_SECONDS:
                    self._left_out = following
                previous = times
            advance()
        self.seconds = time.perf_counter() - started

    def fit_seed(self, n: int, repeat: int = 0) -> int:
        return derive_seed(self._seed, self.name, "fit", n, repeat) % 2**31

    def block_seed(self, index: int) -> int:
        return derive_seed(self._seed, self.name, "test") % 2**31 + index

    def excess(self, n_blocks: int) -> Interval:
        """The excess risk of the latest fits, on this many blocks of test points."""
        values = []
        for index in range(n_blocks):
            test = self._test(index)  # A fault of the distribution is no refusal.
            try:
                values.append(excess_risks(*test, self.loss, self.labels))
            except Exception as error:
                raise Refusal("predict", error) from error
        return _estimate(values, excess_range(self.loss), self._alpha)

    @property
    def reason_to_skip(self) -> str:
        return self._objection or str(self.refusals[max(self.refusals)])

    def finding(self) -> dict[str, Any]:
        return {
            "distribution": self.name,
            "summary": self._summary() if self.rows else f"skipped: {self.reason_to_skip}",
            "method": self._method() if self.rows else "",
            "confidence": 1 - self._alpha,
            "rows": self.rows,
        }

    def _object(self, domain: InputDomain) -> str:
        """Why this distribution does not suit the classifier or the loss, or "" if it does."""
        n_classes = self.distribution.n_classes
        if (loss := self._costs.loss) is not None and len(loss) != n_classes:
            return f"the loss is for {len(loss)} classes, and {self.name} has {n_classes}"
        if len(self.labels) < n_classes:
            return f"the labels are for {len(self.labels)} classes, and {self.name} has {n_classes}"
        if self.loss is None:
            return f"the loss is for other labels than {self.labels.tolist()}"
        if self.distribution._domain is None:  # The user chose these rows for this classifier.
            domain = replace(domain, tables=True, frozen=False, negative=True, continuous=True)
        negative = not domain.negative and bool(self._block(0)[0].min() < 0)
        return domain.objection(n_classes=n_classes, negative=negative, continuous=True)

    def _add_row(self, n: int, n_fits: int) -> Floats:
        """Return the processor time of one fit, and that of the scoring."""
        began = time.process_time()
        self._fits = [self._fit(n, self.fit_seed(n, repeat)) for repeat in range(n_fits)]
        fitted = time.process_time()
        keys = "excess_risk", "low", "high", "posterior_error", "posterior_low", "posterior_high"
        scores = (*self.excess(BLOCKS), *self._posterior_error())
        self.rows.append({"n": n, **dict(zip(keys, scores, strict=True))})
        if n_fits > 1:
            self._averaged.append(f"{n_fits} at n = {n:,}")
        return np.array([(fitted - began) / n_fits, time.process_time() - fitted])

    def _fit(self, n: int, seed: int) -> Any:
        X, y = labelled_sample(self.distribution, self.labels, n, seed)
        return fit_clone(self.classifier, X, y, seed)

    def _posterior_error(self) -> Interval | tuple[None, None, None]:
        try:
            values = [_posterior_errors(*self._test(index), self.labels) for index in range(BLOCKS)]
        except Exception:  # absent or malformed probabilities are the contracts' business
            return None, None, None
        return _estimate(values, 1.0, self._alpha)

    def _block(self, index: int) -> tuple[Any, Floats]:
        if index not in self._blocks:
            points, _ = self.distribution.sample(BLOCK, rng=self.block_seed(index))
            self._blocks[index] = points, self.distribution.eta(points)
        return self._blocks[index]

    def _test(self, index: int) -> tuple[Any, Any, Floats]:
        """The fit that answers for this block, with the block's test points and their posteriors.

        Each fit gets an equal share of the points, and the interval then covers the mean of their
        excess risks. The expected wealth of a bet against that mean is a product of one factor for
        each point, and the factors average to 1. A geometric mean is at most the arithmetic one, so
        the product is at most 1, which is all that the interval needs.
        """
        points, eta = self._block(index)
        return self._fits[index % len(self._fits)], take(points), eta

    def _method(self) -> str:
        means = f" (the mean of {', '.join(self._averaged)})" if self._averaged else ""
        return (
            f"One fit at each n{means}, "
            f"scored against the true eta at {BLOCKS * BLOCK:,} test points. The betting intervals "
            "cover these fits, not the mean over all training samples."
        )

    def _summary(self) -> str:
        first, last = self.rows[0], self.rows[-1]
        start, end = f"{first['n']:,}", f"{last['n']:,}"
        level = f"excess risk {last['excess_risk']:.3g}"
        if last["high"] <= _NEAR * excess_range(self.loss):
            parts = [f"within {upper_bound(last['high'])} of the Bayes risk at n = {end}"]
        elif first is last:
            parts = [f"{level} at n = {end}"]
        elif last["high"] < first["low"]:
            parts = [f"{level} at n = {end}, down from {first['excess_risk']:.3g} at n = {start}"]
        else:
            parts = [f"{level}, no decrease seen from n = {start} to {end}"]
        parts += [f"at n = {n:,}, {refusal}" for n, refusal in self.refusals.items()][-1:]
        if self._left_out:
            parts.append(f"n = {self._left_out:,} left out as slow (set the sizes to insist)")
        return ". ".join(filter(None, ["; ".join(parts), memorising(self.distribution, last["n"])]))


def _posterior_errors(fitted: Any, X: Any, eta: Floats, labels: np.ndarray) -> Floats:
    """Half the L1 distance of `fitted.predict_proba` from `eta` at each point, in [0, 1].

    For two classes this is |eta - eta_hat|. A class that the training sample missed has estimate 0.
    """
    columns = class_indices(fitted.classes_, labels, "classes_")
    probabilities = np.asarray(fitted.predict_proba(X), dtype=np.float64)
    if probabilities.shape != (len(eta), len(columns)) or not np.isfinite(probabilities).all():
        raise ValueError(
            f"predict_proba(X), of shape {probabilities.shape}, is not a finite number for each of "
            f"{len(eta)} rows and {len(columns)} classes. Return one probability for each."
        )
    eta_hat = np.zeros_like(eta)
    eta_hat[:, columns] = probabilities
    return np.minimum(np.abs(eta - eta_hat).sum(axis=1) / 2, 1.0)


def _fit_count(n: int, largest: int) -> int:
    """How many fits to average at size n.

    Small samples vary most and cost least, and one unlucky fit at the start of the curve would look
    like a decrease.
    """
    return max(count for count in (1, 2, 4, BLOCKS) if count == 1 or 4 * count * n <= largest)


def _forecast(previous: Floats, times: Floats, ratio: float) -> float:
    """The time at a size `ratio` times larger, if fitting and scoring grow as they last did."""
    growth = np.clip(times / np.maximum(previous, 1e-3), (ratio, 1), (ratio**3, ratio**2))
    return float(times @ growth)


def _estimate(blocks: list[Floats], top: float, alpha: float) -> Interval:
    values = np.concatenate(blocks)
    low, high = mean_interval(values, bounds=(0, top), alpha=alpha)
    return float(values.mean()), float(low), float(high)
