"""Send small inputs to the estimators' kernels too, which otherwise leave them to NumPy."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from estimators import _small

_LOCK = threading.Lock()


@contextmanager
def always_compiled() -> Iterator[None]:
    """Other threads take the kernels meanwhile too, which changes none of their answers."""
    with _LOCK:
        most, _small.MAX_ROWS = _small.MAX_ROWS, 0
        try:
            yield
        finally:
            _small.MAX_ROWS = most
