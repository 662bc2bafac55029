"""Refusing labels that a meta-estimator has replaced by 0..K-1.

Usually the codes are not among the labels of `classes` or of a loss, and the mismatch shows. But
with the labels 0, 1 and 2, a y of 1 and 2 arrives as 0 and 1, just like a small sample that lacks
class 2. Nothing in the arguments tells the two apart, so the callers are searched for the functions
through which scikit-learn fits on codes. Those run in the worker, whatever `n_jobs` is. What the
search finds can refuse a fit, and never chooses a cost.
"""

import inspect
from typing import Any

import numpy as np

from ._validation import describe

_REMEDY = (
    "Use 0..K-1 as the labels in y, loss and classes alike; or put loss and classes outside, as in "
    "PlugInClassifier(BaggingClassifier(rule), loss=loss). Where every fit sees every class, a "
    "plain matrix in sorted order, without classes, works too."
)
# Each has the whole recoded target in its argument `y`.
_RECODERS = {
    ("sklearn.ensemble._bagging", "_parallel_build_estimators"): "Bagging",
    ("sklearn.ensemble._base", "_fit_single_estimator"): "Voting or stacking",
    ("sklearn.linear_model._ridge", "_score"): "RidgeClassifierCV",
    ("sklearn.model_selection._validation", "_fit_and_predict"): "cross_val_predict",
    ("sklearn.multiclass", "_fit_binary"): "A reduction to two classes",
    ("sklearn.multiclass", "_partial_fit_binary"): "A reduction to two classes",
}


def check_recoding(
    shown: list[Any], named: list[Any], source: str, *, may_name_more: bool = False
) -> bool:
    """Whether the labels `shown` are a meta-estimator's codes. If so, `named` must be those codes.

    Text such as "0" names its code, since a Polars frame has no other names. Where no cost hangs
    on a label, `may_name_more` lets the codes run on past those of y.
    """
    recoder, codes = _find_recoder()
    if codes != list(range(len(codes))) or not set(shown) <= set(codes):
        return False
    if may_name_more and len(named) > len(codes):
        codes = list(range(len(named)))
    if len(named) != len(codes) or not all(code in named or str(code) in named for code in codes):
        raise ValueError(
            f"{recoder} recodes the labels of y as {describe(codes)}, but {source} names "
            f"{describe(named)}, so the two cannot be matched. {_REMEDY}"
        )
    return True


def recoding_hint(unknown: list[Any], n_named: int) -> str:
    """The end of an error about these labels, if they could be any library's codes."""
    if not unknown or not set(map(str, unknown)) <= set(map(str, range(n_named))):
        return ""
    return (
        " If these are not your labels: cross_val_predict, voting, stacking, bagging and other "
        f"meta-estimators recode y as 0..K-1. {_REMEDY}"
    )


def is_bagged() -> bool:
    return _find_recoder()[0] == "Bagging"


def _find_recoder() -> tuple[str, list[Any]]:
    """The nearest caller that recodes, and the distinct values of its target."""
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        recoder = _RECODERS.get((frame.f_globals.get("__name__", ""), frame.f_code.co_name))
        # cross_val_predict keeps the labels when they are what it predicts.
        if recoder and frame.f_locals.get("method") != "predict":
            target = np.asarray(frame.f_locals.get("y", ()))
            if recoder == "RidgeClassifierCV":  # It has a column for each class.
                target = target.argmax(axis=-1)
            return recoder, np.unique(target).tolist()
    return "", []
