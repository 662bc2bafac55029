"""FLINT's working precision, which is one setting for all threads."""

from collections.abc import Iterator
from contextlib import contextmanager

from flint import ctx

from theory._turns import Turn

_turn = Turn()


@contextmanager
def working_precision(bits: int, *, terms: int | None = None) -> Iterator[None]:
    """Set the bits of a ball and the terms of a series. Threads take turns."""
    with _turn():
        saved = ctx.prec, ctx.cap
        ctx.prec, ctx.cap = bits, terms or ctx.cap
        try:
            yield
        finally:
            ctx.prec, ctx.cap = saved
