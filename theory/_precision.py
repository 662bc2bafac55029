"""FLINT's working precision, which is one setting for all threads."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flint import ctx

_lock = threading.RLock()


@contextmanager
def working_precision(bits: int, *, terms: int | None = None) -> Iterator[None]:
    """Set the bits of a ball and the terms of a series. Threads take turns."""
    with _lock:
        saved = ctx.prec, ctx.cap
        ctx.prec, ctx.cap = bits, terms or ctx.cap
        try:
            yield
        finally:
            ctx.prec, ctx.cap = saved


def _renew_lock() -> None:
    global _lock
    _lock = threading.RLock()


if hasattr(os, "register_at_fork"):  # the thread that holds the lock is not in the child
    os.register_at_fork(after_in_child=_renew_lock)
