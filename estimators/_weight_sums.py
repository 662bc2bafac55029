"""Adding weights without rounding. A sum is an integer times 2**exponent, with exponent <= 0.

Sums are int64 while their total allows, and Python integers beyond.
"""

from typing import Any

import numpy as np

# The unit of a 128-bit sum suits weights up to 2**_HEADROOM times the largest of a few.
_HEADROOM, _FEW = 8, 1024


def add_in_bands(
    cells: np.ndarray, codes: np.ndarray, weights: np.ndarray | None, shape: tuple[int, int]
) -> tuple[np.ndarray, int]:
    """The total weight of each class in each cell, for any weights.

    The weights' bits are peeled off from the top, in bands so narrow that floats add them exactly.
    """
    slots, size = cells * shape[1] + codes, shape[0] * shape[1]
    if weights is None:
        return np.bincount(slots, minlength=size).reshape(shape), 0
    width = 53 - len(weights).bit_length()
    bands = []
    while len(weights):
        exponent = int(np.frexp(weights.max())[1]) - width
        if exponent < 0 < exponent + width:
            exponent = 0  # Whole weights then need one band, and stay plain counts.
        with np.errstate(under="ignore"):
            band = np.floor(np.ldexp(weights, -exponent))
        sums = np.bincount(slots, band, size).astype(np.int64).reshape(shape)
        bands.append((slice(None), sums, exponent))
        weights = weights - np.ldexp(band, exponent)
        if not weights.all():
            slots, weights = slots[weights > 0], weights[weights > 0]
    return add_terms(bands, shape)


def add_terms(terms: list[Any], shape: tuple[int, int]) -> tuple[np.ndarray, int]:
    """Add each (rows, counts, exponent) into an array of zeros, in units of the least exponent."""
    least = min(0, *(exponent for _, _, exponent in terms))
    size = sum(int(counts.sum()) << (exponent - least) for _, counts, exponent in terms)
    total: np.ndarray = np.zeros(shape, np.int64 if size < 2**62 else object)
    for rows, counts, exponent in terms:
        total[rows] += counts.astype(total.dtype) << (exponent - least)
    return total, least


def fixed_point(weights: np.ndarray) -> tuple[int, int]:
    """The exponent of a unit for 128-bit sums, and how many bits a weight may have in that unit.

    The unit is a guess from a few weights. A poor one costs only time.
    """
    n_bits = 126 - len(weights).bit_length()
    top = int(np.frexp(weights[:: len(weights) // _FEW + 1].max())[1]) + _HEADROOM
    return min(max(top - n_bits, -1074), 0), n_bits


def add_words(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Add 128-bit integers, whose low and high words lie along the last axis."""
    total = first + second
    total[..., 1] += total[..., 0] < first[..., 0]
    return total


def join_words(words: np.ndarray, exponent: int) -> tuple[np.ndarray, int]:
    """The same sums as single integers: int64 in a larger unit, if there is one that they fit."""
    low, high = words[..., 0], words[..., 1]
    used = int(np.bitwise_or.reduce(high, None)) << 64 | int(np.bitwise_or.reduce(low, None))
    used |= 1 << min(-exponent, 127)  # The unit stays at most 1.
    spare = (used & -used).bit_length() - 1
    if (int(high.sum()) + int(np.count_nonzero(low))) << 64 >> spare >= 2**62:
        return high.astype(object) << 64 | low.astype(object), exponent
    sums = high >> (spare - 64) if spare >= 64 else high << (64 - spare) | low >> spare
    return sums.astype(np.int64), exponent + spare


def as_integers(weights: np.ndarray) -> np.ndarray:
    """Python integers in exactly the proportions of the weights."""
    fractions, exponents = np.frexp(weights)
    digits = np.ldexp(fractions, 53).astype(np.int64)
    return digits.astype(object) << (exponents - exponents.min()).astype(object)
