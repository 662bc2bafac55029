"""Sharing rows among threads.

The threads last for one call. No pool outlives it and Numba's own threading layer is never
started, so the estimators are safe in other threads and after a fork.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from joblib import effective_n_jobs

T = TypeVar("T")


def block_rows(X: np.ndarray) -> int:
    """So many rows that a call's overhead vanishes, and so few that a copy stays in the cache."""
    return max((1 << 18) // X.shape[1], 1)


def row_blocks(n_rows: int, block: int) -> list[slice]:
    return [slice(start, min(start + block, n_rows)) for start in range(0, n_rows, block)]


def share_rows(
    work: Callable[[Iterator[slice]], T], n_rows: int, block: int, n_jobs: int | None
) -> list[T]:
    """Call `work` once in each thread. All draw blocks of rows from one queue until it is empty."""
    blocks = row_blocks(n_rows, block)
    queue = iter(blocks)
    n_threads = min(effective_n_jobs(n_jobs), len(blocks)) if len(blocks) > 1 else 1
    if n_threads == 1:
        return [work(queue)]
    with ThreadPoolExecutor(n_threads - 1) as pool:
        others = [pool.submit(work, queue) for _ in range(n_threads - 1)]
        try:
            return [work(queue), *(other.result() for other in others)]
        finally:
            blocks.clear()  # After an error or Ctrl-C, the others stop at their next block.
