"""Silence the warnings for users that the claims provoke on purpose."""

import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from estimators._warning_filters import filters_kept


def coarsely() -> AbstractContextManager[None]:
    """Allow a value accurate to fewer than 9 digits, where the reference is no better."""
    return _ignoring("The value .* is accurate only to", RuntimeWarning)


def unsorted_classes() -> AbstractContextManager[None]:
    """Allow a plain matrix beside unsorted classes, to test that it is read in their order."""
    return _ignoring("loss is read in the order", UserWarning)


def unique_rows() -> AbstractContextManager[None]:
    """Allow rows that never repeat, where the data set is itself the distribution."""
    return _ignoring(".* rows of X are unique", UserWarning)


def lone_rows() -> AbstractContextManager[None]:
    """Allow a histogram far more cells than rows, to test how it stores them."""
    return _ignoring("Most training rows are alone", UserWarning)


@contextmanager
def _ignoring(message: str, category: type[Warning]) -> Iterator[None]:
    with filters_kept(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message, category)
        yield
