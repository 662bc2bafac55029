"""Bugs in the histogram's bins by feature, its leave-one-out search, and its sums of weights."""

from dataclasses import replace

import numpy as np

from tests.proofs_checks.claims.planting import Bug, arguments, ignored, result

COUNTS = "histogram.estimate_eq_frequency"
BY_FEATURE = "histogram.bins_by_feature_eq_frequency"
LOO = "histogram.loo_eq_refits"
SUMS = "histogram.weights_add_exactly"

GRID = "estimators._grid:Grid"
CELLS = "estimators._cell_counts"
SEARCH = "estimators._bin_search"
RISK = f"{SEARCH}:_Removals.risk"


def deciding(**changes):
    return arguments(decision=lambda decision: replace(decision, **changes))


def removing(**changes):
    """Set fields of the removals, each by a function of them all."""
    return arguments(self=lambda old: replace(old, **{k: f(old) for k, f in changes.items()}))


def with_equal_sizes(layout):
    edges, scaling, sizes, bins = layout
    return edges, scaling, np.full_like(sizes, sizes.min()), bins


def in_the_old_prior(risk):
    """A copy of the last row stays behind in a cell of its own, where only the prior sees it."""

    def spoilt(self, decision, empty):
        extra = np.zeros_like(self.counts[:1])
        extra[0, self.codes[-1]] = self.taken[-1]
        total = int(self.counts.sum())
        padded = replace(self, counts=np.vstack([self.counts, extra]))
        return risk(padded, decision, empty) * int(padded.counts.sum()) / total

    return spoilt


def without_carries(original):
    """The sums of a block's rows, added word by word."""

    def weigh(X, layout, codes, weights, scale, limit, words, sums, misfits):
        n_misfits = 0
        for row in range(len(X)):
            one, rows = np.zeros_like(sums), slice(row, row + 1)
            block = X[rows], layout, codes[rows], weights[rows]
            n_misfits += original(*block, scale, limit, words, one, misfits[n_misfits:])
            sums += one
        return n_misfits

    return weigh


BUGS = [
    # Small inputs.
    Bug(
        "NumPy reads one word of a key", COUNTS, f"{CELLS}:_as_scalars", lambda _: lambda k: k[:, 0]
    ),
    Bug(
        "the kernels allow for no rounding",
        COUNTS,
        f"{GRID}._layout",
        result(lambda old: (old[0], old[1] - [[0], [0], [1], [0]], *old[2:])),
    ),
    # Bins by feature.
    Bug(
        "the bins go to the features in reverse",
        BY_FEATURE,
        "estimators._histogram:read_bins",
        result(lambda sizes: sizes[::-1]),
    ),
    Bug("the kernels' keys have one base", BY_FEATURE, f"{GRID}._layout", result(with_equal_sizes)),
    # Leave-one-out.
    Bug("a row votes for itself", LOO, RISK, removing(taken=lambda old: 0 * old.taken)),
    Bug("all copies of a row are left out", LOO, RISK, removing(taken=lambda old: old.weights)),
    Bug("all copies of a row count once", LOO, RISK, removing(weights=lambda old: old.taken)),
    Bug("a row stays in the prior", LOO, RISK, in_the_old_prior),
    Bug("the search ignores the loss", LOO, RISK, deciding(loss=None)),
    Bug("the search ignores ties", LOO, RISK, deciding(ties="last")),
    Bug("the search ignores empty", LOO, RISK, arguments(empty=lambda _: "prior")),
    Bug(
        "the search ignores weights",
        LOO,
        "estimators._histogram:search_bins",
        arguments(weights=ignored),
    ),
    Bug(
        "the search rounds real weights",
        LOO,
        f"{SEARCH}:as_integers",
        arguments(weights=lambda weights: weights.astype(np.float32).astype(float)),
    ),
    Bug(
        "of equal losses the most bins win",
        LOO,
        f"{SEARCH}:choose",
        arguments(risks=lambda risks: dict(reversed(risks.items()))),
    ),
    Bug("the search ends late", LOO, f"{CELLS}:CellCounts.count_alone", result(lambda _: 0)),
    # Sums in 128 bits.
    Bug(
        "the low word is lost",
        SUMS,
        f"{CELLS}:join_words",
        arguments(words=lambda w: w * np.uint64([0, 1])),
    ),
    Bug("no carry reaches the high word", SUMS, "estimators._grid:weigh_cells", without_carries),
    Bug(
        "weights that do not fit are dropped",
        SUMS,
        f"{GRID}.weigh",
        result(lambda found: (found[0], found[1][:0])),
    ),
]
