"""Predict each block of rows from those before it, with a rival that earlier blocks chose.

The rule that decides a row is then fixed before the row is drawn. Its loss has a mean of at least
R* given the past, however good or bad the rival is: only the width of a bound depends on that.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray

from proofs_checks._assessment.brackets import Codes, Floats
from proofs_checks._assessment.deciding import ABSTAIN, decide
from proofs_checks._measuring.arguments import Progress
from proofs_checks._measuring.global_state import one_thread

Forecast = Callable[[NDArray], Floats]

# Where each block starts, as a share of the rows. The first only chooses, and is not scored.
_STARTS = (0.05, 0.1, 0.2, 0.35, 0.55, 0.75)
_CHUNK = 20_000


@dataclass(frozen=True)
class Rival:
    """`learn(inputs, y)` takes earlier rows, and returns a function from inputs to posteriors."""

    name: str
    inputs: NDArray
    learn: Callable[[NDArray, Codes], Forecast]


def cut(n: int) -> list[slice]:
    """The blocks, in order. Each has rows of its own, and rows before it."""
    starts = sorted({max(int(n * share), 1) for share in _STARTS} | {n})
    return [slice(*ends) for ends in pairwise(starts)]


def predict_blocks(
    rivals: Sequence[Rival],
    y: Codes,
    loss: Floats,
    n_jobs: int | None,
    progress: Progress,
    abstain: float | None = None,
) -> Codes:
    """Each rival's decisions, of shape (n_rivals, n). Rows before the first block hold 0.

    Where Chow's rule would abstain, the decision k is written -1 - k.
    """
    decisions = np.zeros((len(rivals), len(y)), np.int8)
    tasks = list(product(cut(len(y))[::-1], range(len(rivals))))  # the longest first

    def fill(block: slice, index: int) -> int:
        decisions[index, block] = predict_block(rivals[index], y, block, loss, abstain)
        return block.stop

    done, total = 0, sum(block.stop for block, _ in tasks)
    progress(done, total)
    parallel = Parallel(n_jobs, backend="threading", return_as="generator_unordered")
    for rows in parallel(delayed(fill)(*task) for task in tasks):
        done += rows
        progress(done, total)
    return decisions


def predict_block(
    rival: Rival, y: Codes, block: slice, loss: Floats, abstain: float | None = None
) -> Codes:
    """The rival's decisions on a block, of which it sees no label."""

    def marked(proba: Floats) -> Codes:
        decisions = decide(proba, loss)
        declines = abstain is not None and decide(proba, loss, abstain) == ABSTAIN
        return np.where(declines, -1 - decisions, decisions)

    with one_thread(), np.errstate(all="ignore"):
        forecast = rival.learn(rival.inputs[: block.start], y[: block.start])
        inputs = rival.inputs[block]
        chunks = (inputs[start : start + _CHUNK] for start in range(0, len(inputs), _CHUNK))
        return np.concatenate([marked(forecast(chunk)) for chunk in chunks])


def follow_leader(decisions: Codes, y: Codes, loss: Floats) -> tuple[list[int], Floats]:
    """For each block but the first, the rival with the least loss before it; and their losses.

    Of rivals that tie, the first leads.
    """
    leaders, losses, totals = [], [np.empty(0)], np.zeros(len(decisions))
    for earlier, block in pairwise(cut(len(y))):
        totals += [loss[y[earlier], each[earlier]].sum() for each in decisions]
        leaders.append(int(totals.argmin()))
        losses.append(loss[y[block], decisions[leaders[-1], block]])
    return leaders, np.concatenate(losses)
