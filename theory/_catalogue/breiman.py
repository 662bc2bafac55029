"""Breiman's two problems whose classes are mixtures. In each, eta depends on a plane alone."""

import numpy as np
import scipy
import sympy as sp
from numpy.typing import NDArray

from .._distribution import Distribution, Estimate, Score
from .._gaussian.classes import MixtureDistribution
from .._gaussian.clenshaw_curtis import over_plane, with_margins
from .._gaussian.mixture import Mixture, softmax
from .._gaussian.normals import Normals
from .._loss import Loss, largest
from .._numbers import Floats

_BLOCK = 2**11


class Threenorm(MixtureDistribution):
    """Class 0 is an even mixture of the two classes of twonorm."""

    n_classes = 2

    def __init__(self, n_features: int) -> None:
        self.n_features, ones = n_features, np.ones(n_features)
        means = np.array([ones, -ones, (-ones) ** np.arange(n_features)]) * 2 / np.sqrt(n_features)
        covariances = np.array([np.eye(n_features)] * 3)
        normals = Normals(means, covariances, covariances)
        weights = [sp.S.One / n for n in (4, 4, 2)]
        self._mixture = Mixture(normals, weights, np.array([0, 0, 1]), 2)

    def _latex(self) -> str:
        return (
            r"\begin{array}{l} X \mid Y = 0 \sim \frac{1}{2} \mathcal{N}((a, a, \dots), I) + "
            r"\frac{1}{2} \mathcal{N}((-a, -a, \dots), I) \\ "
            r"X \mid Y = 1 \sim \mathcal{N}((a, -a, a, \dots), I), \quad "
            rf"a = 2 / \sqrt{{{self.n_features}}} \end{{array}}"
        )

    def _arguments(self) -> str:
        return str(self.n_features)

    def _restore(self, arguments: str) -> None:
        Threenorm.__init__(self, int(arguments))


# Triangles of height 6 that peak at features 11, 15 and 7, counted from 1.
_WAVES = np.maximum(6.0 - np.abs(np.arange(1, 22) - np.array([[11], [15], [7]])), 0)
_STARTS, _ENDS = _WAVES[[0, 0, 1]], _WAVES[[1, 2, 2]]
_PLANE = np.linalg.qr((_WAVES[1:] - _WAVES[0]).T)[0]
_FLAT_STARTS, _FLAT_ENDS = (_STARTS - _WAVES[0]) @ _PLANE, (_ENDS - _WAVES[0]) @ _PLANE


class Waveform(Distribution):
    """Each class is uniform on one side of a triangle of waves, plus standard normal noise."""

    n_features, n_classes = 21, 3
    _domain = "space"

    def _eta(self, X: Floats) -> Floats:
        # Past this size the squares overflow, and only the direction matters.
        sizes = np.maximum(np.abs(X).max(axis=1, keepdims=True) / 1e100, 1)
        corners, rests = _log_ratios((X / sizes - _WAVES[0]) @ _PLANE)
        return softmax(corners - corners.max(axis=0) + rests).T

    def _sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, NDArray[np.intp]]:
        y, shares = rng.integers(3, size=n, dtype=np.intp), rng.random((n, 1))
        X = rng.standard_normal((n, self.n_features))
        for rows in (slice(start, start + _BLOCK) for start in range(0, n, _BLOCK)):
            X[rows] += _STARTS[y[rows]] + shares[rows] * (_ENDS - _STARTS)[y[rows]]
        return X, y

    def _estimate_mean(self, score: Score, loss: Loss) -> Estimate:
        def f(Z: Floats) -> Floats:
            joint = np.exp(np.add(*_log_ratios(Z)) - np.einsum("ij,ij->i", Z, Z) / 2) / (6 * np.pi)
            density = joint.sum(axis=0)
            return with_margins(density, (joint / density).T, score, np.array(loss, dtype=float))

        corners, scale = (_WAVES - _WAVES[0]) @ _PLANE, largest(loss)
        u, v = (np.arange(each.min() - 8, each.max() + 10, 2) for each in corners.T)
        value, error = over_plane(f, u, lambda at: np.tile(v, (len(at), 1)), 1e-9, scale)
        return Estimate(value, error + 1e-12 * scale, "quadrature")

    def _latex(self) -> str:
        return (
            r"\begin{array}{l} X = U h_a + (1 - U) h_b + \mathcal{N}(0, I_{21}), \quad "
            r"U \sim \mathcal{U}(0, 1), \quad h_c(i) = \max(6 - |i - c|, 0) \\ "
            r"(a, b) = (11, 15), (11, 7), (15, 7) \text{ for } Y = 0, 1, 2 \end{array}"
        )

    def _arguments(self) -> str:
        return ""

    def _restore(self, arguments: str) -> None:
        """There are no parameters."""


def _log_ratios(Z: Floats) -> tuple[Floats, Floats]:
    """The log of each class's density in the plane over the standard normal one, as two terms.

    The first is that of the side's nearer end. Far out it is huge, and two classes share it.
    """
    corners, rests = [], []
    for start, end in zip(_FLAT_STARTS, _FLAT_ENDS, strict=True):
        length = np.linalg.norm(end - start)
        along = (Z - start) @ ((end - start) / length)
        at_start, at_end = (Z @ corner - corner @ corner / 2 for corner in (start, end))
        corners.append(np.where(along < length / 2, at_start, at_end))
        t = np.minimum(along, length - along)
        # Phi(t) - Phi(t - length), over the normal density at t, by Mills's ratio.
        near = scipy.special.erfcx(-t / np.sqrt(2))
        far = scipy.special.erfcx((length - t) / np.sqrt(2))
        mass = np.sqrt(np.pi / 2) * (near - far * np.exp(length * (t - length / 2)))
        rests.append(np.log(mass / length))
    return np.array(corners), np.array(rests)
