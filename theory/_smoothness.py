"""Read a Hölder condition that a user states, and refuse one that a sample contradicts."""

from typing import Any

import numpy as np
import scipy
import sympy as sp

from ._distribution import Distribution
from ._numbers import as_constant, as_points

_POINTS = 1500
_ROUNDING = 1e-6  # of a posterior that was computed in single precision


def read_smoothness(given: Any, distribution: Distribution) -> tuple[sp.Expr, sp.Expr] | None:
    if given is None:
        return None
    remedy = "Give (L, alpha), with L >= 0 and 0 < alpha <= 1."
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise ValueError(f"smoothness is {given!r}. {remedy}")
    constant, exponent = (as_constant(value, "smoothness") for value in given)
    if constant < 0 or not 0 < exponent <= 1:
        raise ValueError(f"smoothness is {given!r}. {remedy}")

    X, _ = distribution.sample(_POINTS, rng=0)
    points = as_points(X, "smoothness needs distances, but X")
    distances = scipy.spatial.distance.pdist(points)
    changes = scipy.spatial.distance.pdist(distribution.eta(X), "chebyshev")
    allowed = float(constant) * distances ** float(exponent)
    if changes[worst := (changes - allowed).argmax()] > allowed[worst] + _ROUNDING:
        first, second = (points[side[worst]].tolist() for side in np.triu_indices(_POINTS, 1))
        raise ValueError(
            f"smoothness is {given!r}, which lets eta change by {allowed[worst]:.6g} between "
            f"{first} and {second}, but it changes by {changes[worst]:.6g}. Give a larger "
            "constant, or leave smoothness out."
        )
    return constant, exponent
