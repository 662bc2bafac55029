"""The conditions that a calculation runs under: a working precision and a time limit."""

import ctypes
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import TypeVar

import flint

from .._errors import NoClosedFormError

T = TypeVar("T")

BITS = 256
TAYLOR_TERMS = 10
SECONDS = 8.0

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 1.0

_lock = threading.Lock()
_saved: list[tuple[int, int]] = []


@contextmanager
def precision() -> Iterator[None]:
    """Raise FLINT's precision. It is one setting for all threads, so the last out restores it."""
    with _lock:
        _saved.append((flint.ctx.prec, flint.ctx.cap))
        flint.ctx.prec, flint.ctx.cap = BITS, TAYLOR_TERMS
    try:
        yield
    finally:
        with _lock:
            flint.ctx.prec, flint.ctx.cap = _saved.pop()


class _Cancelled(BaseException):
    """Not an Exception, so that SymPy's broad handlers let it through."""


def within(seconds: float, calculate: Callable[[], T]) -> T:
    """The result of `calculate`, or NoClosedFormError once the time is up.

    Signals reach only the main thread, and not on Windows; a new process would spend a second
    importing SymPy. So the work runs in a thread of its own, and only that thread is interrupted.
    """
    result: Future[T] = Future()

    def work() -> None:
        with suppress(_Cancelled):
            try:
                result.set_result(calculate())
            except Exception as error:
                result.set_exception(error)

    worker = threading.Thread(target=work, name="bayesproof-calculation", daemon=True)
    deadline = time.monotonic() + seconds
    with precision():
        worker.start()
        try:
            # Short waits let Ctrl-C, or an enclosing limit, interrupt this thread.
            while worker.is_alive() and time.monotonic() < deadline:
                worker.join(_POLL_SECONDS)
        finally:
            # What comes later is no result: Arb turns a cancellation into a SystemError.
            in_time = result.done()
            _cancel(worker, result)
    # A traceback would keep the thread until some later worker's garbage collection, where a
    # cancellation that lands in its weak-reference callback is printed and lost.
    del worker
    if not in_time:
        raise NoClosedFormError(f"the search was stopped after {seconds:g} s")
    return result.result()


def _cancel(worker: threading.Thread, result: "Future[T]") -> None:
    """More than once, since a bare `except` in a library can swallow the first."""
    deadline = time.monotonic() + _GRACE_SECONDS
    while worker.is_alive() and not result.done() and time.monotonic() < deadline:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(worker.ident or 0), ctypes.py_object(_Cancelled)
        )
        worker.join(_GRACE_SECONDS / 4)
