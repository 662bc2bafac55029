"""Which inputs are left to NumPy, so that a small job does not wait seconds for the compiler.

A process uses NumPy until that has cost about as much as loading the kernels from their cache, and
the kernels from then on. The answers are the same to the bit.
"""

import numpy as np

# What is left to spend, in steps of about a nanosecond.
allowance: float = 2**28


def is_small(rows: np.ndarray, passes: int = 1, *, most_rows: int = 1 << 11) -> bool:
    """Whether NumPy is to make so many passes over these rows, which are then paid for."""
    global allowance
    if len(rows) > most_rows:
        return False
    allowance -= (len(rows) * passes + 4096) * (rows[:1].size + 8)
    return allowance >= 0
