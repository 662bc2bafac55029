"""Samples that are hard for a search of neighbours."""

import numpy as np

METRICS = "euclidean", "manhattan", "chebyshev"
SHAPES = {
    "uniform": lambda rng, n, d: rng.random((n, d)),
    "sorted": lambda rng, n, d: np.sort(rng.random((n, d)), axis=0),
    "lattice": lambda rng, n, d: rng.integers(8, size=(n, d)) * 1.0,
    "decimals": lambda rng, n, d: rng.integers(30, size=(n, d)) / 10,
    "flags": lambda rng, n, d: (rng.random((n, d)) < 0.2) * 1.0,
    "piles": lambda rng, n, d: rng.random((150, d))[np.minimum(rng.geometric(0.06, n), 149)],
    "one point": lambda rng, n, d: np.full((n, d), 0.1),
    "signed zeros": lambda rng, n, d: rng.choice([0.0, -0.0, 1.0], (n, d)),
    "offset": lambda rng, n, d: 1.7e9 + rng.integers(1000, size=(n, d)) / 1024,
    "far clusters": lambda rng, n, d: rng.random((n, d)) + 1e7 * rng.integers(3, size=(n, 1)),
    "near ties": lambda rng, n, d: rng.integers(2, size=(n, d)) + 1e-9 * rng.random((n, d)),
    "every scale": lambda rng, n, d: rng.normal(size=(n, d)) * 10 ** rng.uniform(-170, 150, (n, 1)),
    "unequal units": lambda rng, n, d: rng.random((n, d)) * np.geomspace(1e-8, 1e8, d),
    "huge": lambda rng, n, d: rng.random((n, d)) * 1e152,
    "tiny": lambda rng, n, d: rng.random((n, d)) * 1e-150,
}


def problem(shape, n, n_queries, d):
    """The queries are partly training rows."""
    rng = np.random.default_rng([n, d])
    rows = SHAPES[shape](rng, n + n_queries, d)
    queries = rng.permutation(rows[n - min(n, n_queries // 3) :])[:n_queries]
    return rows[:n], rng.integers(3, size=n), queries
