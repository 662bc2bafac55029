"""Normal components in floats: their posteriors, samples and expectations."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .._distribution import Estimate, Score
from .._numbers import Floats
from .quadrature import along_lines, over_plane

_FAR = 1e4  # a squared Mahalanobis distance past which differences of two lose digits
_NEGLIGIBLE = 1e-12
_REACH = 8  # standard deviations
_BLOCK = 2**14
_MONTE_CARLO_POINTS = 2**20


def softmax(logits: Floats) -> Floats:
    """Along the first axis, where NumPy reduces a few long rows quickly."""
    weights = np.exp(logits - logits.max(axis=0))
    return weights / weights.sum(axis=0)


class Mixture:
    """Component j has weights[j] > 0, and belongs to class labels[j]."""

    def __init__(
        self,
        means: Floats,
        covariances: Floats,
        weights: Floats,
        labels: NDArray[np.intp],
        n_classes: int,
    ) -> None:
        self.means, self.covariances, self.weights = means, covariances, weights
        self.labels, self.n_classes, self.n_features = labels, n_classes, means.shape[1]
        self._roots = np.linalg.cholesky(covariances)
        self._whiteners = np.linalg.inv(self._roots)
        self._scales = np.diagonal(self._roots, axis1=1, axis2=2)
        self._offsets = np.log(weights) - np.log(self._scales).sum(axis=1)
        self._membership = np.eye(n_classes)[labels]

    def _distances(self, X: Floats, means: Floats) -> Floats:
        whitened = ((X - m) @ w.T for m, w in zip(means, self._whiteners, strict=True))
        return np.array([np.einsum("ij,ij->i", z, z) for z in whitened])

    def eta(self, X: Floats) -> Floats:
        posterior = np.empty((len(X), self.n_classes))
        for start in range(0, len(X), _BLOCK):
            block = X[start : start + _BLOCK]
            with np.errstate(over="ignore", invalid="ignore"):
                distances = self._distances(block, self.means)
                logits = self._offsets[:, np.newaxis] - distances / 2
                far = ~(distances.min(axis=0) < _FAR)
                if far.any():
                    logits[:, far] = self._far_logits(block[far])
            posterior[start : start + _BLOCK] = softmax(logits).T @ self._membership
        return np.minimum(posterior, 1, out=posterior)

    def _far_logits(self, X: Floats) -> Floats:
        """Against the likeliest component, found by duels in which equal terms cancel exactly."""
        best = np.zeros(len(X), dtype=np.intp)
        for j in range(1, len(self.means)):
            best[self._log_odds(X, j, best) > 0] = j
        return np.array([self._log_odds(X, j, best) for j in range(len(self.means))])

    def _log_odds(self, X: Floats, j: int, rivals: NDArray[np.intp]) -> Floats:
        odds, own = np.empty(len(X)), self._whiteners[j].T @ self._whiteners[j]
        for rival in np.unique(rivals):
            shift = self.means[j] - self.means[rival]
            gap = own - self._whiteners[rival].T @ self._whiteners[rival]
            offset = X[rivals == rival] - self.means[rival]
            # A power of two, so that dividing by it rounds nothing.
            size = np.ldexp(1.0, np.frexp(np.abs(offset).max(axis=1, initial=1))[1] - 1)
            unit = offset / size[:, np.newaxis]
            slope = unit @ (own @ shift) - size * (np.einsum("ij,ij->i", unit @ gap, unit) / 2)
            level = self._offsets[j] - self._offsets[rival] - shift @ own @ shift / 2
            odds[rivals == rival] = size * slope + level
        return np.clip(odds, -1e300, 1e300)

    def sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, NDArray[np.intp]]:
        components = rng.choice(len(self.weights), n, p=self.weights / self.weights.sum())
        X = rng.standard_normal((n, self.n_features))
        is_diagonal = np.count_nonzero(self._roots) == self._scales.size
        for start in range(0, n, _BLOCK // 8):
            block, own = X[start : start + _BLOCK // 8], components[start : start + _BLOCK // 8]
            if is_diagonal:
                block *= self._scales[own]
            else:
                for j, root in enumerate(self._roots):
                    block[own == j] = block[own == j] @ root.T
            block += self.means[own]
        return X, self.labels[components]

    @cached_property
    def rounding(self) -> float:
        """How far a probability can move because the parameters are held in doubles."""
        spreads = np.sqrt(np.diagonal(self.covariances, axis1=1, axis2=2))
        correlations = self.covariances / spreads[:, :, np.newaxis] / spreads[:, np.newaxis, :]
        condition = np.linalg.cond(correlations).max()
        remoteness = (np.abs(self.means) / spreads).max()
        return float(1e-15 * self.n_features * (condition + remoteness * np.sqrt(condition)))

    @cached_property
    def reduced(self) -> "Mixture":
        """The same problem in the fewest dimensions, with the first component standard."""
        w = self._whiteners[0]
        shifts = (self.means - self.means[0]) @ w.T
        changes = w @ (self.covariances - self.covariances[0]) @ w.T
        directions = np.vstack([shifts, *changes])
        # Long rows would bury short ones, or make their own rounding errors look like directions.
        directions /= np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1)
        _, sizes, basis = np.linalg.svd(directions, full_matrices=False)
        basis = basis[: max(1, np.count_nonzero(sizes > _NEGLIGIBLE))]
        covariances = (basis @ w) @ self.covariances @ (basis @ w).T
        return Mixture(shifts @ basis.T, covariances, self.weights, self.labels, self.n_classes)

    def mean(self, score: Score, scale: float) -> Estimate:
        """E score(eta(X)), for a score within +-scale."""
        small = self.reduced
        rounding = (self.rounding + small.rounding) * scale
        if small.n_features > 2:
            return small._monte_carlo(score, scale)
        f = small._weighted(score)
        if small.n_features == 1:
            knots = _knots(small.means.T, small._scales[:, 0], 1 / 64)
            values, errors = along_lines(lambda _, t: f(t[:, np.newaxis]), knots, 1e-15 * scale)
            # A decision that wins only between two nodes goes unseen, and gains at most this.
            error = errors[0] + 1e-10 * scale
            return Estimate(float(values[0]), float(error + rounding), "quadrature")
        # Turning the plane keeps boundaries from running along the lines of integration.
        value, error = small._turned(1.0)._over_plane(score, scale)
        return Estimate(value, error + rounding, "quadrature")

    def _turned(self, angle: float) -> "Mixture":
        turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        covariances = turn @ self.covariances @ turn.T
        return Mixture(self.means @ turn.T, covariances, self.weights, self.labels, self.n_classes)

    def _weighted(self, score: Score) -> Callable[[Floats], Floats]:
        def f(X: Floats) -> Floats:
            logits = self._offsets[:, np.newaxis] - self._distances(X, self.means) / 2
            top = logits.max(axis=0)
            weights = np.exp(logits - top)
            total = weights.sum(axis=0)
            density = np.exp(top) * total / (2 * np.pi) ** (self.n_features / 2)
            return density * score((self._membership.T @ (weights / total)).T)

        return f

    def _over_plane(self, score: Score, scale: float) -> tuple[float, float]:
        first, second = self._scales.T
        slopes = self._roots[:, 1, 0] / first

        def inner_knots(u: Floats) -> Floats:
            return _knots(
                self.means[:, 1] + slopes * (u[:, np.newaxis] - self.means[:, 0]), second, 2
            )

        outer_knots = _knots(self.means[:, :1].T, first, 2)[0]
        return over_plane(self._weighted(score), outer_knots, inner_knots, 1e-8 * scale)

    def _monte_carlo(self, score: Score, scale: float) -> Estimate:
        """Each component gets points of its own, so that a rare one is not missed."""
        n_points = min(_MONTE_CARLO_POINTS, 32 * _MONTE_CARLO_POINTS // self.n_features)
        rng, size = np.random.default_rng(0), n_points // len(self.weights) // _BLOCK + 1
        value = variance = 0.0
        for weight, mean, root in zip(self.weights, self.means, self._roots, strict=True):
            blocks = (rng.standard_normal((_BLOCK, self.n_features)) for _ in range(size))
            scores = np.concatenate([score(self.eta(mean + z @ root.T)) for z in blocks])
            value += weight * scores.mean()
            variance += weight**2 * scores.var() / len(scores)
        # The second term allows for a region so small that no point fell in it.
        error = 4 * np.sqrt(variance) + 4 * scale / (size * _BLOCK)
        return Estimate(float(value), float(error), "monte carlo")

    def overlap(self, a: float, b: float) -> tuple[float, float]:
        """The integral of min(a f_0, b f_1) for two components, and its error.

        min(u, v) is the integral of u**s v**(1 - s) / (2 pi s (1 - s)) along s = 1/2 + it, and
        normal densities give the integral of u**s v**(1 - s) over x in closed form. With a step of
        1/10 the trapezoid rule errs by under exp(-10 pi), and the modulus falls as t grows.
        """
        variances, axes = np.linalg.eigh(self.reduced.covariances[1])
        squares = (self.reduced.means[1] @ axes) ** 2
        step, total, start, size, tail = 0.1, 0.0, 0, 256, np.inf
        while tail > 1e-13 * (a + b) and start * len(variances) < 2**21:
            t = step * (np.arange(start, start + size) + 0.5)
            s = 0.5 + 1j * t
            exponent = s * np.log(a) + (1 - s) * np.log(b)
            for variance, square in zip(variances, squares, strict=True):
                blend = 1 + s * (variance - 1)
                exponent += (
                    s * np.log(variance) - np.log(blend) - (0.25 + t**2) * square / blend
                ) / 2
            values = np.exp(exponent)
            total += step / np.pi * (values.real / (0.25 + t**2)).sum()
            tail = abs(values[-1]) / (np.pi * t[-1])
            start, size = start + size, min(2 * size, 4 * _BLOCK)
        rounding = self.rounding + self.reduced.rounding + _NEGLIGIBLE
        return float(np.clip(total, 0, min(a, b))), float(tail + rounding * (a + b))


def _knots(centres: Floats, spreads: Floats, step: float) -> Floats:
    """For each row of centres, the ends of panels at most `step` deviations of any normal wide."""
    # Normals of like width share a lattice, so their panels coincide.
    units = step * 2.0 ** np.floor(np.log2(spreads) + 1e-9)
    count = np.ceil(_REACH * spreads / units).astype(int)
    rows = [
        (np.round(centre / unit)[:, np.newaxis] + np.arange(-n - 1, n + 2)) * unit
        for centre, unit, n in zip(centres.T, units, count, strict=True)
    ]
    return np.sort(np.hstack(rows), axis=1)
