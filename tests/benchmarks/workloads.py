"""The work that is timed, with the floor and the aim for each ratio to the fastest peer."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from estimators import HistogramClassifier, KNNClassifier, LeastSquaresClassifier

N_BINS = 100


def uniform(rng, n, d):
    return rng.random((n, d))


def skewed(rng, n, d):
    return rng.lognormal(sigma=2, size=(n, d))


def clustered(rng, n, d):
    """Twenty normal clusters, the widest about fifty times the narrowest."""
    centres = np.random.default_rng(1).random((20, d))
    widths = np.geomspace(0.001, 0.05, 20)
    which = rng.integers(20, size=n)
    return centres[which] + widths[which, None] * rng.normal(size=(n, d))


def nearly_dependent(rng, n, d):
    """The last three columns differ from the first three by 1e-6 of their size."""
    X = uniform(rng, n, d)
    X[:, -3:] = X[:, :3] + 1e-6 * X[:, -3:]
    return X


def repeated(copies):
    """Uniform rows, each present so many times."""
    return lambda rng, n, d: rng.permutation(uniform(rng, n // copies, d).repeat(copies, axis=0))


@dataclass(frozen=True)
class Work:
    name: str
    title: str
    rule: str
    n: int
    d: int
    floor: float
    aim: float
    n_queries: int = 0
    k: int = 0
    n_classes: int = 2
    draw: Callable = uniform
    metric: str = "euclidean"
    is_weighted: bool = False

    def __str__(self):
        return self.name

    def run(self, X, y, queries, threads):
        """The whole public call. It gives estimates, neighbours or else the fitted model."""
        if self.rule == "histogram":
            rule = HistogramClassifier(N_BINS, bounds=(0, 1), n_jobs=threads)
            return rule.fit(X, y, weights(len(X)) if self.is_weighted else None)
        if self.rule == "least_squares":
            return LeastSquaresClassifier().fit(X, y)
        rule = KNNClassifier(self.k or "loo", metric=self.metric, n_jobs=threads).fit(X, y)
        if self.rule == "loo":
            return rule
        return rule.kneighbors(queries) if self.rule == "lists" else rule.predict_proba(queries)


@functools.lru_cache(maxsize=2)
def weights(n):
    return np.random.default_rng(2).random(n)


@functools.lru_cache(maxsize=1)
def sample(work):
    """X, y and the queries. The classes are random: no contender's time depends on them."""
    rng = np.random.default_rng(0)
    X, queries = work.draw(rng, work.n, work.d), work.draw(rng, work.n_queries, work.d)
    return X, rng.integers(work.n_classes, size=work.n), queries


def _knn(name, title, d, floor, aim, *, n=10**5, n_queries=10**5, k=317, **more):
    return Work(f"knn-{name}", f"k-NN, {title}", "knn", n, d, floor, aim, n_queries, k, **more)


WORKS = {
    work.name: work
    for work in [
        Work("histogram", "Histogram fit", "histogram", 10**7, 2, 1.2, 3),
        Work(
            "weighted", "Histogram fit, real weights", "histogram", 10**7, 2, 1, 2, is_weighted=True
        ),
        _knn("line", "d = 1, k = 317", 1, 20, 50),
        _knn("uniform", "d = 2, k = 317", 2, 5, 10),
        _knn("skewed", "d = 2, k = 317, skewed", 2, 3, 10, draw=skewed),
        _knn("clustered", "d = 2, k = 317, clustered", 2, 3, 10, draw=clustered),
        _knn("k5", "d = 2, k = 5", 2, 1, 2, k=5),
        _knn("d8", "d = 8, k = 31", 8, 1.5, 4, n_queries=20_000, k=31),
        _knn("d64", "d = 64, k = 31", 64, 1, 2, n=50_000, n_queries=5_000, k=31),
        _knn("d784", "d = 784, k = 5", 784, 1, 2, n=20_000, n_queries=2_000, k=5),
        _knn("manhattan", "d = 2, k = 317, Manhattan", 2, 3, 15, metric="manhattan"),
        Work("lists", "`kneighbors`, d = 2, k = 31", "lists", 10**5, 2, 1, 2, 10**5, 31),
        Work("loo", 'k-NN, `"loo"`, d = 4', "loo", 20_000, 4, 10, 30),
        Work("least-squares", "Least-squares fit", "least_squares", 10**6, 20, 2, 5, n_classes=3),
        Work(
            "dependent",
            "Least-squares fit, nearly dependent",
            "least_squares",
            10**6,
            20,
            1,
            2,
            n_classes=3,
            draw=nearly_dependent,
        ),
    ]
}


def milliseconds(seconds):
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.01 else f"{seconds * 1000:.1f} ms"
