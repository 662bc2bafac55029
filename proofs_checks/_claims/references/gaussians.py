"""Gaussian classes from their densities, in floats."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import multivariate_normal

from .rules import Loss, cost


@dataclass(frozen=True)
class Gaussians:
    means: Any
    covariances: Any
    priors: Any

    def joint_density(self, X: NDArray[np.float64]) -> NDArray[np.float64]:
        classes = zip(self.means, self.covariances, self.priors, strict=True)
        return np.column_stack(
            [float(prior) * multivariate_normal(mean, cov).pdf(X) for mean, cov, prior in classes]
        )

    def bayes_risk(self, loss: Loss) -> float:
        """The midpoint rule on [-16, 16]^d, for d = 1 or 2. Its error is of order step^2."""
        n_features, labels = len(self.means[0]), range(len(self.means))
        steps = 2**15 if n_features == 1 else 2**9
        axis = (np.arange(steps) + 0.5) * 32 / steps - 16
        grid = np.stack(np.meshgrid(*[axis] * n_features), axis=-1).reshape(-1, n_features)
        matrix = np.array([[cost(loss, true, k) for k in labels] for true in labels], dtype=float)
        return (self.joint_density(grid) @ matrix).min(axis=1).sum() * (32 / steps) ** n_features

    def whitened(self, X: NDArray[np.float64], y: NDArray[np.intp]) -> NDArray[np.float64]:
        """Rows that are standard normal, if X follows the class that y gives."""
        inverses = np.linalg.inv(np.linalg.cholesky(np.array(self.covariances, dtype=float)))
        return np.einsum("nij,nj->ni", inverses[y], X - np.array(self.means)[y])
