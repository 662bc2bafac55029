"""Keeping the process's warning filters as they were, when several threads call the estimators.

scikit-learn's input checks and Numba's compiler use `warnings.catch_warnings`. Two such blocks that
overlap in two threads each restore what the other had set, which then stays for good. One more
block, opened by the first thread in and closed by the last out, undoes that and makes none wait.
"""

import contextlib
import threading
import warnings
from collections.abc import Iterator

_lock = threading.Lock()
_outer_block = contextlib.ExitStack()
_n_inside = 0


@contextlib.contextmanager
def filters_kept() -> Iterator[None]:
    global _n_inside
    with _lock:
        if not _n_inside:
            _outer_block.enter_context(warnings.catch_warnings())
        _n_inside += 1
    try:
        yield
    finally:
        with _lock:
            _n_inside -= 1
            if not _n_inside:
                _outer_block.close()
