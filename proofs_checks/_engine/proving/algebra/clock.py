"""The deadline of the proof in hand, and what is remembered until it ends."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

from theory._precision import working_precision

F = TypeVar("F", bound=Callable[..., Any])

BITS = 192
_SERIES_TERMS = 80

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)
_allowed: ContextVar[float] = ContextVar("allowed", default=math.inf)
_memory: ContextVar[dict[Any, Any]] = ContextVar("memory")


@contextmanager
def proving_until(deadline: float) -> Iterator[None]:
    """Start with an empty memory, so that one proof does not depend on those before it."""
    tokens = _deadline.set(deadline), _memory.set({}), _allowed.set(deadline - time.monotonic())
    try:
        with working_precision(BITS, terms=_SERIES_TERMS):
            yield
    finally:
        _deadline.reset(tokens[0])
        _memory.reset(tokens[1])
        _allowed.reset(tokens[2])


@contextmanager
def for_at_most(seconds: float) -> Iterator[None]:
    """Leave the block quietly once it has taken this long."""
    token = _deadline.set(min(_deadline.get(), time.monotonic() + seconds))
    try:
        with suppress(TimeoutError):
            yield
    finally:
        _deadline.reset(token)
    seconds_left()


def seconds_allowed() -> float:
    """Return the time that the whole proof was given."""
    return _allowed.get()


def seconds_left() -> float:
    """Return the time that is left, or raise TimeoutError if none is."""
    if (left := _deadline.get() - time.monotonic()) <= 0:
        raise TimeoutError("out of time")
    return left


def remembered(function: F) -> F:
    """Keep a function's results until the proof ends."""

    @wraps(function)
    def recall(*args: Any) -> Any:
        memory, key = _memory.get(), (function, *args)
        if (result := memory.get(key, memory)) is memory:
            seconds_left()
            memory[key] = result = function(*args)
        return result

    return cast(F, recall)
