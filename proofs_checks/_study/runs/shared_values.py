"""Send a value to joblib's workers once, however many tasks use it."""

import pickle
from functools import lru_cache
from typing import Any, Generic, TypeVar
from uuid import uuid4

import cloudpickle

from proofs_checks._measuring.global_state import LOADING
from proofs_checks._study.caching.fingerprint import fingerprint

T = TypeVar("T")


class SharedValue(Generic[T]):
    """A value that many tasks share: pickled once here, and unpickled once on each worker.

    A distribution is slow to rebuild and remembers its integrals. Unpickling inside the task also
    makes a class that a worker cannot import a failed run, rather than a broken pool.
    """

    def __init__(self, value: T) -> None:
        self._value = value
        self._pickled: bytes | str = b""  # text says why the value cannot be pickled
        # Equal bytes may open differently later: cloudpickle updates a worker's classes in place.
        self._token = uuid4().bytes

    def __getstate__(self) -> dict[str, bytes | str]:
        try:
            self._pickled = self._pickled or cloudpickle.dumps(self._value)
        except (pickle.PicklingError, TypeError) as error:
            self._pickled = str(error)
        return {"_pickled": self._pickled, "_token": self._token}

    def open(self) -> T:
        if hasattr(self, "_value"):
            return self._value
        with LOADING:
            return _unpickle(self._pickled, self._token)

    def fingerprint(self) -> str | None:
        """The value's fingerprint as a worker unpickled it; None in the process that pickled it."""
        if hasattr(self, "_value"):
            return None
        with LOADING:
            return _fingerprint(self._pickled, self._token)


@lru_cache(maxsize=16)
def _unpickle(pickled: bytes | str, token: bytes) -> Any:
    if isinstance(pickled, str):  # Raised here, it fails the runs of one rule and no others.
        raise TypeError(
            f"The rule or the simulator cannot be sent to a worker ({pickled}). "
            "Run it without n_jobs."
        )
    return pickle.loads(pickled)


@lru_cache(maxsize=256)
def _fingerprint(pickled: bytes | str, token: bytes) -> str:
    try:
        return fingerprint(_unpickle(pickled, token))
    except TypeError:
        return "unknown"
