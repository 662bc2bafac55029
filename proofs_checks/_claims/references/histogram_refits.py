"""The histogram rule's leave-one-out risks, by estimating again without each row in turn."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from numpy.typing import NDArray

from proofs_checks._claims.references import bayes_rule, naive

# fmt: off
CANDIDATES = (
    1, 2, 3, 4, 6, 8, 11, 16, 23, 32, 45, 64, 91, 128, 181, 256, 362, 512, 724, 1024, 1448, 2048,
    2896, 4096, 5793, 8192, 11585, 16384,
)
# fmt: on


def risks(
    X: NDArray[Any],
    votes: NDArray[Any],
    spans: Sequence[tuple[Any, Any]],
    loss: bayes_rule.Loss,
    ties: str,
    empty: str,
) -> dict[int, Fraction]:
    """The mean loss of each number of bins that is tried. Every row must have some weight."""
    weights, labels = votes.sum(axis=1).tolist(), votes.argmax(axis=1).tolist()
    # A whole weight is so many copies of its row, and just one of them is left out.
    is_whole = naive.are_whole(weights)
    copies = weights if is_whole else [1] * len(X)
    found = {}
    for n_bins in (each for each in CANDIDATES if each <= sum(copies)):
        grid, total = [naive.Bins(*span, n_bins) for span in spans], Fraction()
        for row, (weight, label) in enumerate(zip(weights, labels, strict=True)):
            others = votes.copy()
            others[row, label] -= 1 if is_whole else weight
            (eta,) = naive.histogram(
                X, others, X[[row]], grid, empty if others.any() else "uniform"
            )
            total += weight * bayes_rule.cost(loss, label, bayes_rule.decide(eta, loss, ties))
        found[n_bins] = total / sum(weights)
        sizes: Counter[Any] = Counter()
        for point, count in zip(X.tolist(), copies, strict=True):
            sizes[tuple(map(naive.Bins.position, grid, point))] += count
        if list(sizes.values()).count(1) > Fraction(sum(copies), 2):
            break
    return found
