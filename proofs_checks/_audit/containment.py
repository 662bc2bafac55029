"""Keep what an audit does to the process's global state from outlasting it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from threadpoolctl import threadpool_limits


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
