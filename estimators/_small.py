"""Which inputs are left to NumPy, so that a first small fit does not wait for the compiler."""

import numpy as np

# On so little a kernel saves a millisecond or two at most, and compiling it takes about a second.
MAX_ROWS = 1 << 11
_MAX_VALUES = 1 << 17


def is_small(array: np.ndarray) -> bool:
    return len(array) <= MAX_ROWS and array.size <= _MAX_VALUES
