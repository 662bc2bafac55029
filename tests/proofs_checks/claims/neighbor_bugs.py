"""Bugs in the options of k-NN and in its searches, by the claim that refutes them."""

from dataclasses import replace

import numpy as np

from tests.proofs_checks.claims.estimator_bugs import KNN, VOTES, setting
from tests.proofs_checks.claims.planting import Bug, arguments, ignored, result

WEIGHS = "neighbors.estimate_eq_weighted_frequency"
LISTS = "neighbors.kneighbors_eq_sorted_rows"
TUNES = "neighbors.loo_eq_refits"

FIT = f"{KNN}.fit"
SCREEN = "estimators._screen:Screen"
WEIGHTED = "estimators._weighted_votes:WeightedVotes"
RISKS = "estimators._neighbors:leave_one_out_risks"


def with_itself(points):
    def spoil(_):
        return lambda self, rows, *more, **exact: self.votes(points(self, rows), *more, **exact)

    return spoil


def by_later_rows(lists):
    distances, rows = lists
    return distances, np.take_along_axis(rows, np.lexsort((-rows, distances)), axis=1)


def one_shy(entries):
    return lambda self, queries, k, n_jobs: tuple(
        np.where(np.arange(k) < k - 1, part, last)
        for part, last in zip(entries(self, queries, k, n_jobs), (1e300, 0), strict=True)
    )


def without_slack(where):
    return lambda slacks: lambda self, norms: slacks(self, norms) * (not where(self))


BUGS = [
    Bug("the metric is ignored", VOTES, FIT, setting(metric="euclidean")),
    Bug(
        "the scan has one metric",
        VOTES,
        "estimators._scan:Scan.__init__",
        arguments(metric=ignored),
    ),
    Bug(
        "the tree has one metric",
        VOTES,
        "estimators._tree:Tree.__init__",
        arguments(metric=lambda _: "euclidean"),
    ),
    Bug("cells seem farther", VOTES, f"{SCREEN}._boxes", arguments(slacks=lambda s: s - 0.01), 2),
    Bug(
        "shorts allow for no rounding",
        VOTES,
        f"{SCREEN}._slacks",
        without_slack(lambda screen: screen._in_shorts),
        2,
    ),
    Bug(
        "other metrics allow for no rounding",
        VOTES,
        f"{SCREEN}._slacks",
        without_slack(lambda screen: screen._metric != "euclidean"),
        2,
    ),
    # Weighted votes.
    Bug("k-NN ignores weights", WEIGHS, FIT, arguments(sample_weight=ignored)),
    Bug("distances do not weigh", WEIGHS, FIT, setting(weights="uniform")),
    Bug(
        "votes fall with the squared distance",
        WEIGHS,
        f"{WEIGHTED}._over_distance",
        arguments(distances=np.square),
    ),
    Bug(
        "a neighbour at distance 0 is merely near",
        WEIGHS,
        f"{WEIGHTED}._over_distance",
        arguments(distances=lambda distances: np.maximum(distances, 1e-12)),
    ),
    Bug(
        "rounding decides between weighted votes",
        WEIGHS,
        "estimators._decision:Decision.within",
        result(lambda outcome: (outcome[0], [])),
    ),
    Bug("a list that ends in a tie is trusted", WEIGHS, "estimators._index:Index.nearest", one_shy),
    # Lists.
    *(
        Bug(
            f"the {name} lists later rows first",
            LISTS,
            f"{owner}.nearest",
            result(by_later_rows),
            1,
        )
        for name, owner in [("tree", "estimators._tree:Tree"), ("screen", SCREEN)]
    ),
    Bug(
        "the scan lists later rows first",
        LISTS,
        "estimators._scan:Scan.nearest",
        result(by_later_rows),
    ),
    Bug(
        "listed distances are squared",
        LISTS,
        f"{KNN}.kneighbors",
        result(lambda lists: (lists[0] ** 2, lists[1])),
    ),
    Bug(
        "a row is its own neighbour",
        LISTS,
        "estimators._training_rows:TrainingRows.nearest",
        lambda nearest: (
            lambda self, X, *more: nearest(self, self._points if X is None else X, *more)
        ),
    ),
    Bug("rows without weight are listed", LISTS, FIT, arguments(sample_weight=ignored)),
    # The choice of k.
    Bug(
        "a row votes on itself",
        TUNES,
        "estimators._index:Index.votes_without",
        with_itself(lambda index, rows: index.points[rows]),
    ),
    Bug(
        "a weighted row votes on itself",
        TUNES,
        f"{WEIGHTED}.votes_without",
        with_itself(lambda votes, rows: votes._index.points[votes._entries[rows]]),
    ),
    Bug(
        "k is tuned for accuracy", TUNES, RISKS, arguments(decision=lambda d: replace(d, loss=None))
    ),
    Bug(
        "of equal losses the least k wins", TUNES, RISKS, result(lambda r: dict(sorted(r.items())))
    ),
    Bug(
        "left-out rows count alike",
        TUNES,
        "estimators._polling:total_loss",
        arguments(weights=np.ones_like),
    ),
]
