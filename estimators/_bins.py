"""The parameter `n_bins`: reading it, and the number of bins that "auto" stands for."""

import math
import reprlib
from collections.abc import Sequence
from typing import Any

from ._validation import check_size, is_whole

_MAX_BINS = 10**15


def read_bins(value: Any, n_features: int, names: Sequence[str]) -> int | str | tuple[int, ...]:
    """One number of bins, a number for each feature, "auto" or "loo"."""
    if len(names) and hasattr(value, "loc") and set(value.index) == set(names):
        value = value.loc[list(names)]
    is_listed = isinstance(value, Sequence) and not isinstance(value, str | bytes)
    if not is_listed and not getattr(value, "shape", ()):
        n_bins = check_size(value, "n_bins")
        if isinstance(n_bins, int) and n_bins > _MAX_BINS:
            raise ValueError(f"n_bins is {n_bins}. Give at most 10**15.")
        return n_bins
    if len(value) != n_features:
        raise ValueError(
            f"n_bins is {reprlib.repr(value)}, of length {len(value)}, but X has {n_features} "
            "features. Give one number for all features, or a sequence with one for each."
        )
    for feature, size in enumerate(value):
        if not is_whole(size) or not 1 <= size <= _MAX_BINS:
            raise ValueError(
                f"n_bins is {reprlib.repr(size)} for feature {feature}. In a sequence, give "
                "integers from 1 to 10**15."
            )
    return tuple(map(int, value))


def automatic_bins(n: int, n_features: int) -> int:
    """ceil(n ** (1 / (d + 2))), in integers: in floats the fifth root of 3125 exceeds 5."""
    power = n_features + 2
    n_bins = max(int(math.exp(math.log(n) / power)) - 1, 1)
    while n_bins**power < n:
        n_bins += 1
    return n_bins
