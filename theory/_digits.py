"""Print integers of any length. Python refuses those past 4,300 digits, which exact sums reach."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_lock = threading.Lock()
_saved: list[int] = []


@contextmanager
def all_digits() -> Iterator[None]:
    """Lift the limit. It is one setting for all threads, so the last one out restores it."""
    with _lock:
        _saved.append(sys.get_int_max_str_digits())
        sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        with _lock:
            sys.set_int_max_str_digits(_saved.pop())
