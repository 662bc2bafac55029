"""Keep what an audit does to the process's global state from outlasting it."""

import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from threadpoolctl import threadpool_limits

_turn = threading.RLock()


@contextmanager
def alone() -> Iterator[None]:
    """Make audits in threads take turns.

    They share the warnings filters, NumPy's generator and BLAS's limit. Side by side, each would
    draw from the other's seed, and the last to end would restore what the first had set.
    """
    with _turn:
        yield


@contextmanager
def contained(*, threads: int | None = None) -> Iterator[None]:
    """Mute the warnings that odd samples provoke, and give NumPy's global generator back after."""
    state = np.random.get_state()
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
            threadpool_limits(threads),
        ):
            yield
    finally:
        np.random.set_state(state)


def _renew_turn() -> None:
    global _turn
    _turn = threading.RLock()


if hasattr(os, "register_at_fork"):  # the thread whose turn it is does not exist in the child
    os.register_at_fork(after_in_child=_renew_turn)
