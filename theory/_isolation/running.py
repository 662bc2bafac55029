"""Run any function of this project within a time limit."""

import math
import pickle
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from theory._isolation.pickling import dumps
from theory._isolation.workers import call

T = TypeVar("T")

_killed_at = math.inf  # finite in a worker


def run_within(seconds: float, function: Callable[[], T]) -> T:
    """Return `function()`, raise what it raises, or raise TimeoutError once the time is up.

    The function runs on a copy of what it refers to, so its side effects are lost.
    """
    if _killed_at <= time.monotonic() + seconds:  # an enclosing limit is the tighter one
        return function()
    result, error = pickle.loads(call("theory", seconds, partial(_answer, seconds, function)))
    if error is not None:
        raise error
    return result


def _answer(seconds: float, function: Callable[[], object]) -> bytes:
    global _killed_at
    _killed_at = time.monotonic() + seconds
    try:
        return dumps((function(), None))
    except Exception as error:
        return dumps((None, error))
