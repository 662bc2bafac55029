"""Counting the votes of the nearest points."""

import numpy as np


class Scan:
    def __init__(self, points: np.ndarray, codes: np.ndarray, n_classes: int) -> None:
        self.points, self.indicators = points.copy(), np.eye(n_classes)[codes]

    def votes(self, queries: np.ndarray, ks: np.ndarray, n_jobs: int | None) -> np.ndarray:
        votes = np.empty((len(ks), len(queries), self.indicators.shape[1]), np.int64)
        for start in range(0, len(queries), 64):
            rows = slice(start, start + 64)
            distances = sum((q[:, None] - x) ** 2 for q, x in zip(queries[rows].T, self.points.T))
            for j, k in enumerate(ks):
                radius = np.partition(distances, k - 1, axis=1)[:, [k - 1]]
                inside = (distances < radius) @ self.indicators
                tied = (distances == radius) @ self.indicators
                left = k - inside.sum(axis=1, keepdims=True)
                votes[j, rows] = inside * tied.sum(axis=1, keepdims=True) + left * tied
        return votes


def build_search(points: np.ndarray, codes: np.ndarray, n_classes: int, n_jobs: int | None) -> Scan:
    return Scan(points, codes, n_classes)
