"""Bugs that the bound on a cell's vote and the sharp envelope refute."""

from dataclasses import replace

from tests.proofs_checks.claims.planting import Bug, arguments, ignored, result, transposed

VOTE, ENVELOPE = "histogram.vote_le_chernoff", "histogram.excess_le_chernoff"
BOUND, TAILS = "theory:histogram_excess_bound", "theory._histogram.tails"
RULE = "estimators:HistogramClassifier"


def without_loss(fit):
    return lambda self, *args, **kwargs: fit(self.set_params(loss=None), *args, **kwargs)


def without_the_grid(found):
    return 0.0, found[1]


def with_even_weights(found):
    return found[0], [replace(votes, tie=(0.5, 0.5)) for votes in found[1]]


READ = "theory._histogram.chernoff:read_votes"
BUGS = [
    *(
        Bug(f"{name} against {claim}", claim, f"{RULE}.{method}", spoil)
        for claim in (VOTE, ENVELOPE)
        for name, method, spoil in (
            ("the rule ignores its loss", "fit", without_loss),
            ("the rule says 0", "predict", result(lambda y: y * 0)),
        )
    ),
    Bug("the envelope is low by 1e-9", ENVELOPE, BOUND, result(lambda b: b * (1 - 1e-9))),
    Bug("the envelope is high by 1e-4", ENVELOPE, BOUND, result(lambda b: b * (1 + 1e-4))),
    Bug("the envelope has n off by one", ENVELOPE, BOUND, arguments(n=lambda n: n + 1)),
    Bug("the envelope ignores the loss", ENVELOPE, BOUND, arguments(loss=ignored)),
    Bug("the envelope transposes the loss", ENVELOPE, BOUND, arguments(loss=transposed)),
    Bug("the envelope forgets the grid", ENVELOPE, READ, result(without_the_grid)),
    Bug("the envelope weighs the labels equally", ENVELOPE, READ, result(with_even_weights)),
    Bug("the excess cancels", ENVELOPE, f"{TAILS}:excess", result(lambda e: (0.25 + e) - 0.25)),
    Bug("the excess drops chances below exp(-40)", ENVELOPE, f"{TAILS}:UNDERFLOW", lambda _: 4e-18),
]
