"""Run tasks on whichever joblib backend is active, and hand back each result as it finishes."""

import pickle
import sys
import threading
from collections.abc import Generator, Iterable
from contextlib import AbstractContextManager
from functools import lru_cache
from itertools import islice
from typing import Any, Generic, TypeVar

import cloudpickle
from joblib import Parallel, effective_n_jobs
from joblib.parallel import get_active_backend
from threadpoolctl import ThreadpoolController

T = TypeVar("T")

# Unpickling imports, and two threads that enter one package by different modules can each see it
# half imported.
_LOADING = threading.Lock()


class Parcel(Generic[T]):
    """A value that many tasks share: pickled once here, and unpickled once on each worker.

    A distribution is slow to rebuild and remembers its integrals. Unpickling inside the task also
    makes a class that a worker cannot import a failed run, rather than a broken pool.
    """

    def __init__(self, value: T) -> None:
        self._value = value
        self._packed = b""

    def __getstate__(self) -> dict[str, bytes]:
        try:
            self._packed = self._packed or cloudpickle.dumps(self._value)
        except (pickle.PicklingError, TypeError) as error:
            self._packed = pickle.dumps(_Unsendable(str(error)))
        return {"_packed": self._packed}

    def open(self) -> T:
        if hasattr(self, "_value"):
            return self._value
        with _LOADING:
            return _unpack(self._packed)


class _Unsendable:
    """Raises when it is unpickled, so that it fails the runs of one rule and no others."""

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def __reduce__(self) -> tuple[Any, ...]:
        return _refuse, (self.reason,)


def _refuse(reason: str) -> None:
    raise TypeError(f"This rule cannot be sent to a worker ({reason}). Run it without n_jobs.")


_unpack = lru_cache(maxsize=16)(pickle.loads)


def one_thread() -> AbstractContextManager[Any]:
    """Hold BLAS and OpenMP to one thread, since the order of their sums depends on the number."""
    with _LOADING:
        return _controller(len(sys.modules)).limit(limits=1)


@lru_cache(maxsize=1)
def _controller(n_modules: int) -> ThreadpoolController:
    # Finding the libraries takes longer than a small run, and only an import can add one.
    return ThreadpoolController()


def as_finished(tasks: Iterable[Any], n_jobs: int | None) -> Generator[Any, None, None]:
    """The results of `joblib.delayed` calls, in any order, with few in memory at a time."""
    backend, _ = get_active_backend()
    # Threads share one BLAS setting: each must find it at 1, or it would restore another value.
    with one_thread():
        if backend.supports_return_generator or getattr(backend, "uses_threads", False):
            yield from Parallel(n_jobs, return_as="generator_unordered")(tasks)
            return
        waiting = iter(tasks)
        with Parallel(n_jobs) as parallel:
            while batch := list(islice(waiting, 8 * effective_n_jobs(n_jobs))):
                yield from parallel(batch)
