"""How the loops are compiled: once, on first use, for one signature, and cached on disk."""

import contextlib
import functools
import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import config
from numba.core.compiler_lock import global_compiler_lock

from estimators._warning_filters import filters_kept

Arrays = tuple[np.ndarray, ...]

# Without the runtime no array is reference-counted, which would cost more than the inner loops.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_SOURCES = sorted(Path(__file__).parent.glob("*.py"))
_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:12]


@contextlib.contextmanager
def _compiler_on() -> Iterator[None]:
    """Set NUMBA_DISABLE_JIT aside: the kernels are made of LLVM vectors, which Python cannot run.

    The user's own functions stay uncompiled.
    """
    with global_compiler_lock, filters_kept():
        config.reload_config()  # Or the compiler would, and undo this.
        disabled, config.DISABLE_JIT = config.DISABLE_JIT, False
        try:
            yield
        finally:
            config.DISABLE_JIT = disabled


subroutine = _compiler_on()(numba.njit(no_cpython_wrapper=True, **_OPTIONS))
inlined = _compiler_on()(numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS))


def reads(dtype: str, ndim: int = 1) -> types.Array:
    """The type of a C-contiguous argument that may be read-only."""
    return types.Array(getattr(types, dtype), ndim, "C", readonly=True)


def writes(dtype: str, ndim: int = 1) -> types.Array:
    """The type of a C-contiguous argument that the kernel fills."""
    return types.Array(getattr(types, dtype), ndim, "C")


def kernel(*signature: types.Type | None) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make a function callable from Python, without the GIL.

    Numba given a signature compiles at import; given none, it compiles again for every mix of
    read-only and writable arguments. This does neither.

    None stands for a choice, such as a metric: an empty named tuple. The kernel is compiled for
    each class of it that is met.
    """

    places = [place for place, kind in enumerate(signature) if kind is None]

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.cache
        @_compiler_on()
        def compiled(*choices: type) -> Callable[..., Any]:
            # Numba's cache watches a kernel's own file alone, and so would serve stale code after
            # a change to a subroutine elsewhere. It files its entries under this name.
            names = function.__name__, *(choice.__name__ for choice in choices), _DIGEST
            function.__qualname__ = "_".join(names)
            dispatcher = numba.njit(**_OPTIONS)(function)
            with contextlib.suppress(RuntimeError):  # No folder is writable.
                dispatcher.enable_caching()
            chosen = (numba.typeof(choice()) for choice in choices)
            dispatcher.compile(tuple(next(chosen) if kind is None else kind for kind in signature))
            dispatcher.disable_compile()
            return dispatcher

        @functools.wraps(function)
        def call(*arguments: Any) -> Any:
            choices: list[Any] = [type(arguments[place]) for place in places]
            return compiled(*choices)(*arguments)

        return call

    return decorate
