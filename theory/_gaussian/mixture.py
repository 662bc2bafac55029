"""Normal components with weights: their posteriors and samples."""

import warnings
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from .._numbers import Floats
from .normals import Normals

BLOCK = 2**14

_FAR = 1e5  # a squared Mahalanobis distance past which differences of two lose digits
_ROUGH = 1e-6
_DECISIVE = 40  # log odds at which the loser's posterior is below rounding


def softmax(logits: Floats) -> Floats:
    """Along the first axis, where NumPy reduces a few long rows quickly."""
    weights = np.exp(logits - logits.max(axis=0))
    return weights / weights.sum(axis=0)


class Mixture:
    """Component j has weights[j] > 0, and belongs to class labels[j]."""

    def __init__(
        self, normals: Normals, weights: Sequence[sp.Expr], labels: NDArray[np.intp], n_classes: int
    ) -> None:
        self.normals, self.labels, self._exact_weights = normals, labels, weights
        self.weights = np.array(weights, dtype=float)
        self.membership = np.eye(n_classes)[labels]

    @cached_property
    def log_weights(self) -> Floats:
        """A weight can be below the least double."""
        return np.array([float(sp.log(each.evalf(30))) for each in self._exact_weights])

    def eta(self, X: Floats) -> Floats:
        if self.normals.rounding > _ROUGH:
            warnings.warn(
                f"eta may be off by {self.normals.rounding:.0e} in relative terms: the covariance "
                "is close to singular, in too many features to refine. Drop dependent features.",
                RuntimeWarning,
                stacklevel=2,
            )
        posterior = np.empty((len(X), self.membership.shape[1]))
        for start in range(0, len(X), BLOCK):
            logits = self._logits(X[start : start + BLOCK])
            posterior[start : start + BLOCK] = softmax(logits).T @ self.membership
        return np.minimum(posterior, 1, out=posterior)

    def _logits(self, X: Floats) -> Floats:
        normals = self.normals
        offsets = (self.log_weights + normals.log_heights)[:, np.newaxis]
        parameters = zip(normals.means, normals.residues, normals.whiteners, strict=True)
        with np.errstate(over="ignore", invalid="ignore"):
            whitened = ((X - mean - residue) @ w.T for mean, residue, w in parameters)
            distances = np.array([np.einsum("ij,ij->i", z, z) for z in whitened])
            logits = offsets - distances / 2
            far = np.flatnonzero(~(distances.min(axis=0) < _FAR))
            # Far out, doubles still show a clear winner. A close call is settled exactly.
            slack = 1e-9 * distances[:, far]
            losers = logits[:, far] + slack < (logits[:, far] - slack).max(axis=0) - _DECISIVE
        close = far[losers.sum(axis=0) < len(logits) - 1]
        if len(close):
            logits[:, close] = offsets - normals.excess_distances(X[close]) / 2
        return logits

    def sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, NDArray[np.intp]]:
        components = rng.choice(len(self.weights), n, p=self.weights / self.weights.sum())
        X, roots = rng.standard_normal((n, self.normals.n_features)), self.normals.roots
        scales = np.diagonal(roots, axis1=1, axis2=2)
        is_diagonal = np.count_nonzero(roots) == scales.size
        for start in range(0, n, BLOCK // 8):
            block, own = X[start : start + BLOCK // 8], components[start : start + BLOCK // 8]
            if is_diagonal:
                block *= scales[own]
            else:
                for j, root in enumerate(roots):
                    block[own == j] = block[own == j] @ root.T
            block += self.normals.means[own]
        return X, self.labels[components]
