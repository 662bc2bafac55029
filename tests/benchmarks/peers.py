"""Other libraries doing the same work, each in the quickest way we know to call it."""

from concurrent.futures import ThreadPoolExecutor

import boost_histogram
import faiss
import fast_histogram
import numpy as np
from pykdtree.kdtree import KDTree
from scipy.spatial import cKDTree
from scipy.stats import binned_statistic_dd
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier

from tests.benchmarks.workloads import N_BINS


def with_boost_histogram(work, X, y, queries, threads):
    axes = [boost_histogram.axis.Regular(N_BINS, 0, 1, underflow=False, overflow=False)] * 2
    labels = boost_histogram.axis.Integer(0, 2, underflow=False, overflow=False)
    histogram = boost_histogram.Histogram(*axes, labels, storage=boost_histogram.storage.Int64())
    counts = histogram.fill(X[:, 0], X[:, 1], y, threads=threads).view()
    return counts[..., 1] / counts.sum(axis=2)


def with_fast_histogram(work, X, y, queries, threads):
    """It has no threads of its own, but releases the GIL."""

    def count(X, y):
        ranges = [(0, 1), (0, 1), (0, 2)]
        return fast_histogram.histogramdd((X[:, 0], X[:, 1], y), (N_BINS, N_BINS, 2), ranges)

    with ThreadPoolExecutor(threads) as pool:
        counts = sum(pool.map(count, np.array_split(X, threads), np.array_split(y, threads)))
    return counts[..., 1] / counts.sum(axis=2)


def with_binned_statistic(work, X, y, queries, threads):
    return binned_statistic_dd(X, y, bins=N_BINS, range=[(0, 1), (0, 1)]).statistic


def with_ckdtree(work, X, y, queries, threads):
    tree = cKDTree(X, balanced_tree=False)
    return _share_of_ones(y, tree.query(queries, work.k, workers=threads)[1])


def with_pykdtree(work, X, y, queries, threads):
    return _share_of_ones(y, KDTree(X).query(queries, work.k, sqr_dists=True)[1])


def with_scikit_learn(work, X, y, queries, threads):
    algorithm = "brute" if work.d >= 8 else "kd_tree"
    rule = KNeighborsClassifier(work.k, algorithm=algorithm, n_jobs=threads)
    return rule.fit(X, y).predict_proba(queries)[:, 1]


def with_faiss(work, X, y, queries, threads):
    _, neighbours = faiss.knn(queries.astype(np.float32), X.astype(np.float32), work.k)
    return _share_of_ones(y, neighbours)


def with_ridge(work, X, y, queries, threads):
    return RidgeClassifier(alpha=0).fit(X, y)


def _share_of_ones(y, neighbours):
    return y.astype(bool).take(neighbours).sum(axis=1) / neighbours.shape[1]


def peers_of(work):
    if work.rule == "histogram":
        return {
            "boost-histogram": with_boost_histogram,
            "fast-histogram": with_fast_histogram,
            "binned_statistic_dd": with_binned_statistic,
        }
    if work.rule == "least_squares":
        return {"RidgeClassifier": with_ridge}
    if work.d > 8:
        return {"scikit-learn": with_scikit_learn, "faiss": with_faiss}
    return {"cKDTree": with_ckdtree, "pykdtree": with_pykdtree, "scikit-learn": with_scikit_learn}
