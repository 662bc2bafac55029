"""The excess risk of one fitted rule: exact where it can be, and else on shared test points."""

import threading
from dataclasses import dataclass
from typing import Any

import numpy as np

import theory
from proofs_checks._measuring.arguments import loss_array
from proofs_checks._measuring.excess import Floats, excess_range, excess_risks
from theory._fitted import cell_table, cost_on_cells, has_unit_grid, is_histogram
from theory._loss import Loss

TEST_POINTS = 10_000
_TRIAL_POINTS = 500
# A difference of two risks is known to about this share of the largest loss.
_ROUNDING = 1e-12
# SymPy and Arb keep their precision in globals, which threads would change under each other.
_THEORY = threading.Lock()


@dataclass(frozen=True)
class Score:
    """One run's excess risk, and whether it is exact or was measured at test points.

    `advantage` is how much better the run is than the worst rule. It is never negative, and
    `excess + advantage` has mean `Scorer.worst_excess`. So a lower confidence limit for its mean
    gives an upper limit for the mean excess risk. `n_bins` is None but for a histogram.
    """

    excess: float
    advantage: float
    exact: bool
    n_bins: int | None


@dataclass(frozen=True)
class CellScore(Score):
    """A histogram's exact score, with its excess risk at the test points that other rules get."""

    at_points: float


class Scorer:
    """Scores rules on one distribution under one loss.

    Each worker has a copy, which keeps the integrals over cells and the latest test points.

    `worst_excess` is at least the excess risk of every rule. If `_is_sharp`, the worst rule attains
    it and `bayes_risk` is right to 1e-11. Otherwise it is the most that one decision can cost.
    Two risks that differ by less than `rounding` count as equal.
    """

    def __init__(self, distribution: theory.Distribution, loss: Loss) -> None:
        self.distribution = distribution
        self.exact_loss, self.loss = loss, loss_array(loss, distribution.n_classes)
        best = distribution.estimate_bayes_risk(loss=loss)
        self.bayes_risk, self.bayes_risk_error = best.value, best.error
        self.labels = list(distribution._sample_labels)
        self.rounding = _ROUNDING * float(np.abs(self.loss).max())
        self.worst_excess, self._is_sharp = excess_range(self.loss), False
        tolerance = 1e-11 * np.abs(self.loss).max()
        if best.method != "monte carlo" and best.error <= tolerance:
            worst = distribution.estimate_bayes_risk(loss=-self.loss)
            if worst.error <= tolerance:
                self.worst_excess, self._is_sharp = max(-worst.value - best.value, 0.0), True
        self._tables: dict[int, Floats | None] = {}
        self._points: tuple[int, Any, Floats] | None = None
        self._is_warm = False
        self._trial = self._try_out() if distribution._functions else None

    def _try_out(self) -> Floats:
        return self.distribution.eta(self.distribution.sample(_TRIAL_POINTS, rng=0)[0])

    def sample(self, n: int, seed: int) -> tuple[Any, Any]:
        with _THEORY:
            if not self._is_warm:  # The first draw builds the sampler.
                trial = self._try_out()
                if self._trial is not None and not np.allclose(trial, self._trial, atol=1e-6):
                    raise ValueError(
                        "The simulator gives other values on this worker, which imports a module "
                        "for itself and does not see later changes to it. Run without n_jobs."
                    )
                self._is_warm = True
        return self.distribution.sample(n, rng=seed)

    def score(self, rule: Any, seed: int) -> Score:
        """Score a fitted rule. Where test points are needed, those of one seed are the same."""
        n_bins = int(rule.n_bins_) if is_histogram(rule) else None
        if support := self.distribution._support:
            points, masses, eta = support
            excess, advantage = self._at_points(rule, points, eta)
            return Score(float(masses @ excess), float(masses @ advantage), True, n_bins)
        excess, advantage = self._at_points(rule, *self._test_points(seed))
        if n_bins and (risk := self._risk_on_cells(rule, n_bins)) is not None:
            exact, at_points = self.excess_of(risk), float(excess.mean())
            return CellScore(exact, max(self.worst_excess - exact, 0.0), True, n_bins, at_points)
        return Score(float(excess.mean()), float(advantage.mean()), False, n_bins)

    def excess_of(self, risk: float) -> float:
        """A risk less the Bayes risk, with a difference that is only rounding taken as 0."""
        excess = float(risk - self.bayes_risk)
        return excess if excess > self.rounding else 0.0

    def cell_costs(self, n_bins: int) -> Floats | None:
        """What each decision on each cell of the unit cube's grid adds to the risk, if known."""
        if n_bins not in self._tables:
            self._tables[n_bins] = self._costs(n_bins)
        return self._tables[n_bins]

    def _risk_on_cells(self, rule: Any, n_bins: int) -> float | None:
        costs = self.cell_costs(n_bins) if has_unit_grid(rule) else self._costs(n_bins, rule)
        return None if costs is None else cost_on_cells(rule, costs, self.labels)

    def _costs(self, n_bins: int, rule: Any = None) -> Floats | None:
        with _THEORY:
            table = cell_table(self.distribution, n_bins, rule) if self._is_sharp else None
        return None if table is None else table @ self.loss

    def _test_points(self, seed: int) -> tuple[Any, Floats]:
        points = self._points
        if points is None or points[0] != seed:
            X, _ = self.sample(TEST_POINTS, seed)
            points = self._points = seed, X, self.distribution.eta(X)
        return points[1:]

    def _at_points(self, rule: Any, X: Any, eta: Floats) -> tuple[Floats, Floats]:
        excess = excess_risks(rule, X, eta, self.loss, self.labels)
        worst = np.ptp(eta @ self.loss, axis=1) if self._is_sharp else self.worst_excess
        return excess, np.maximum(worst - excess, 0.0)
