"""The distances, as one step a feature. Each is a type, so a kernel is compiled for one alone.

Every step is monotone in the total and in the size of the difference, however it is rounded. The
Euclidean distance stays squared until a user is shown it.
"""

from typing import Any, NamedTuple

from numba.extending import intrinsic

from .lanes import fused, lanewise, larger, magnitude


class Euclidean(NamedTuple):
    pass


class Manhattan(NamedTuple):
    pass


class Chebyshev(NamedTuple):
    pass


Metric = Euclidean | Manhattan | Chebyshev
METRICS: dict[str, Metric] = {
    "euclidean": Euclidean(),
    "manhattan": Manhattan(),
    "chebyshev": Chebyshev(),
}

_STEPS = {
    # The product is rounded before the sum, never fused.
    Euclidean: lambda builder, total, x: builder.fadd(total, builder.fmul(x, x)),
    Manhattan: lambda builder, total, x: builder.fadd(total, magnitude(builder, x)),
    Chebyshev: lambda builder, total, x: larger(builder, total, magnitude(builder, x)),
}


@intrinsic
def add_gap(_: Any, metric: Any, total: Any, difference: Any) -> Any:
    """One step of a distance, on every path."""
    step = _STEPS[metric.instance_class]
    return lanewise(lambda builder, _, t, x: step(builder, t, x), (metric, total, difference))


@intrinsic
def add_score(_: Any, metric: Any, total: Any, point: Any, minus_query: Any) -> Any:
    """One step of a score in `panels.py`."""

    def operation(builder: Any, _: Any, total: Any, u: Any, v: Any) -> Any:
        if metric.instance_class is Euclidean:
            return fused(builder, total, u, v)
        return _STEPS[metric.instance_class](builder, total, builder.fadd(u, v))

    return lanewise(operation, (metric, total, point, minus_query))
