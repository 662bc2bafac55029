"""Other libraries doing the same work, each in the quickest way we know to call it."""

from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import boost_histogram
import faiss
import fast_histogram
import numpy as np
from pykdtree.kdtree import KDTree
from scipy.spatial import cKDTree
from scipy.stats import binned_statistic_dd
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

from tests.benchmarks.workloads import N_BINS, weights

INTEL = "scikit-learn-intelex"


def with_boost_histogram(work, X, y, queries, threads):
    axes = [boost_histogram.axis.Regular(N_BINS, 0, 1, underflow=False, overflow=False)] * 2
    labels = boost_histogram.axis.Integer(0, 2, underflow=False, overflow=False)
    storage = boost_histogram.storage.Double if work.is_weighted else boost_histogram.storage.Int64
    histogram = boost_histogram.Histogram(*axes, labels, storage=storage())
    weight = weights(len(X)) if work.is_weighted else None
    counts = histogram.fill(X[:, 0], X[:, 1], y, weight=weight, threads=threads).view()
    return counts[..., 1] / counts.sum(axis=2)


def with_fast_histogram(work, X, y, queries, threads):
    """It has no threads of its own, but releases the GIL."""

    def count(X, y, weights=None):
        columns, ranges = (X[:, 0], X[:, 1], y), [(0, 1), (0, 1), (0, 2)]
        return fast_histogram.histogramdd(columns, (N_BINS, N_BINS, 2), ranges, weights)

    data = [X, y, weights(len(X))] if work.is_weighted else [X, y]
    with ThreadPoolExecutor(threads) as pool:
        counts = sum(pool.map(count, *(np.array_split(each, threads) for each in data)))
    return counts[..., 1] / counts.sum(axis=2)


def with_binned_statistic(work, X, y, queries, threads):
    return binned_statistic_dd(X, y, bins=N_BINS, range=[(0, 1), (0, 1)]).statistic


def with_ckdtree(work, X, y, queries, threads):
    tree, p = cKDTree(X, balanced_tree=False), 1 if work.metric == "manhattan" else 2
    distances, neighbours = tree.query(queries, work.k, p=p, workers=threads)
    return distances if work.rule == "lists" else _share_of_ones(y, neighbours)


def with_pykdtree(work, X, y, queries, threads):
    distances, neighbours = KDTree(X).query(queries, work.k, sqr_dists=work.rule != "lists")
    return distances if work.rule == "lists" else _share_of_ones(y, neighbours)


def with_scikit_learn(work, X, y, queries, threads, kind=KNeighborsClassifier, most_features=2):
    algorithm = "brute" if work.d > most_features else "kd_tree"
    rule = kind(work.k, algorithm=algorithm, metric=work.metric, n_jobs=threads).fit(X, y)
    return (
        rule.kneighbors(queries)[0] if work.rule == "lists" else rule.predict_proba(queries)[:, 1]
    )


def with_intel(work, X, y, queries, threads):
    from sklearnex.neighbors import KNeighborsClassifier

    return with_scikit_learn(work, X, y, queries, threads, KNeighborsClassifier, most_features=8)


def with_grid_search(work, X, y, queries, threads):
    grid = {"n_neighbors": [2**i for i in range(9)]}
    return GridSearchCV(KNeighborsClassifier(), grid, n_jobs=threads).fit(X, y)


def with_faiss(work, X, y, queries, threads):
    _, neighbours = faiss.knn(queries.astype(np.float32), X.astype(np.float32), work.k)
    return _share_of_ones(y, neighbours)


def with_ridge(work, X, y, queries, threads):
    return RidgeClassifier(alpha=0).fit(X, y)


def _share_of_ones(y, neighbours):
    return y.astype(bool).take(neighbours).sum(axis=1) / neighbours.shape[1]


def peers_of(work):
    if work.rule == "histogram":
        peers = {"boost-histogram": with_boost_histogram, "fast-histogram": with_fast_histogram}
        return peers if work.is_weighted else peers | {"binned_statistic_dd": with_binned_statistic}
    if work.rule == "least_squares":
        return {"RidgeClassifier": with_ridge}
    if work.rule == "loo":
        return {"GridSearchCV": with_grid_search}
    peers = {"scikit-learn": with_scikit_learn}
    if work.metric != "euclidean":
        return peers | {"cKDTree": with_ckdtree}
    if find_spec("sklearnex"):
        peers[INTEL] = with_intel
    if work.d > 8:
        return peers | {"faiss": with_faiss}
    return peers | {"cKDTree": with_ckdtree, "pykdtree": with_pykdtree}
