"""k-NN scans a small sample until a process has spent its allowance, and then compiles a search."""

import functools
import math
from collections.abc import Callable
from typing import Any

from estimators import _scan
from proofs_checks._claims.built_in import Observations

Observer = Callable[[Any, Any], Observations]


def by_each_search(observe: Observer) -> Observer:
    """Observe a sample of a few rows both ways and any other compiled, whatever ran before."""

    @functools.wraps(observe)
    def observe_each(subject: Any, case: Any) -> Observations:
        try:
            for allowance in (math.inf, 0) if getattr(case, "n", 0) < 100 else (0,):
                _scan.allowance = allowance
                yield from observe(subject, case)
        finally:
            _scan.allowance = 0

    return observe_each
