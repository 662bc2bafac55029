"""Choose between NumPy and the kernels, which for small inputs otherwise hangs on earlier work."""

import functools
import math
import threading
from collections.abc import Callable, Iterable
from typing import Any

from estimators import _small
from proofs_checks._claims.built_in import Values

Observer = Callable[[Any, Any], Iterable[Values]]

_LOCK = threading.Lock()


def _with_allowance(allowance: float, observe: Observer) -> Observer:
    """Other threads take the same path meanwhile, which changes none of their answers."""

    @functools.wraps(observe)
    def observe_so(subject: Any, case: Any) -> list[Values]:
        with _LOCK:
            before, _small.allowance = _small.allowance, allowance
            try:
                return list(observe(subject, case))
            finally:
                _small.allowance = before

    return observe_so


in_numpy = functools.partial(_with_allowance, math.inf)
compiled = functools.partial(_with_allowance, 0)


def by_each_path(observe: Observer) -> Observer:
    """Observe a sample of a few rows both ways, and a generated one of many rows compiled."""

    @functools.wraps(observe)
    def observe_each(subject: Any, case: Any) -> list[Values]:
        paths = [in_numpy, compiled] if getattr(case, "n", 0) < 100 else [compiled]
        return [values for path in paths for values in path(observe)(subject, case)]

    return observe_each
