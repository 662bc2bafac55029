"""Run tasks on whichever joblib backend is active, in workers that end with this process."""

import contextlib
import os
import threading
import time
from collections.abc import Generator, Iterable
from itertools import islice
from typing import Any

from joblib import Parallel, effective_n_jobs
from joblib.parallel import get_active_backend

_POLL_SECONDS = 0.2


def in_workers(
    tasks: Iterable[Any], n_jobs: int | None, *, ordered: bool, batch_size: int | str = "auto"
) -> Generator[Any, None, None]:
    """Yield the results of `joblib.delayed` calls, with few in memory at a time."""
    backend, _ = get_active_backend()
    options = {"batch_size": batch_size, "initializer": _end_with, "initargs": (os.getpid(),)}
    if backend.supports_return_generator or getattr(backend, "uses_threads", False):
        return_as = "generator" if ordered else "generator_unordered"
        yield from Parallel(n_jobs, return_as=return_as, **options)(tasks)
        return
    waiting = iter(tasks)
    with Parallel(n_jobs, **options) as parallel:
        while batch := list(islice(waiting, 8 * effective_n_jobs(n_jobs))):
            yield from parallel(batch)


def _end_with(owner: int) -> None:
    """joblib's workers would outlive a process that a signal has ended."""
    parent = os.getppid()

    def watch() -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            while os.getppid() == parent:
                os.kill(owner, 0)  # sends nothing; it may have died before this worker was up
                time.sleep(_POLL_SECONDS)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
