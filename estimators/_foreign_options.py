"""The options of scikit-learn's `KNeighborsClassifier` that k-NN lacks, and what to use instead."""

import functools
from collections.abc import Callable, Iterable
from typing import Any, ParamSpec

from ._kernels.metrics import METRICS

P = ParamSpec("P")

_WRAP = "use PlugInClassifier(KNeighborsClassifier(...), loss=loss)"
_NO_CHOICE = "Leave it out: the search is chosen from the data, and every search is exact."
_BY_POWER = "metric='manhattan' for p=1, 'euclidean' for p=2 or 'chebyshev' for p=inf"
_ONLY_NEIGHBOURS = f"That has the same neighbours, but for weights='distance' {_WRAP}."
_PARAMETERS = {
    "algorithm": _NO_CHOICE,
    "leaf_size": _NO_CHOICE,
    "p": f"Give {_BY_POWER}. For another p, {_WRAP}.",
    "metric_params": f"Scale the features first, or {_WRAP}.",
}
_METRICS = {
    "minkowski": f"Give {_BY_POWER}.",
    "cosine": f"Put Normalizer() first and give 'euclidean'. {_ONLY_NEIGHBOURS}",
    "mahalanobis": "Put PCA(whiten=True) first and give 'euclidean'.",
    "seuclidean": "Put StandardScaler() first and give 'euclidean'.",
    **dict.fromkeys(["l1", "cityblock"], "Its name here is 'manhattan'."),
    "l2": "Its name here is 'euclidean'.",
    "sqeuclidean": f"Give 'euclidean'. {_ONLY_NEIGHBOURS}",
    "infinity": "Its name here is 'chebyshev'.",
}


def refuse_foreign(names: Iterable[str], error: type[Exception]) -> None:
    for name in names:
        if name in _PARAMETERS:
            raise error(f"KNNClassifier has no parameter {name!r}. {_PARAMETERS[name]}")


def refusing_foreign(constructor: Callable[P, None]) -> Callable[P, None]:
    """The signature stays as it is, since scikit-learn reads the parameters from it."""

    @functools.wraps(constructor)
    def construct(*args: P.args, **kwargs: P.kwargs) -> None:
        refuse_foreign(kwargs, TypeError)
        constructor(*args, **kwargs)

    return construct


def check_metric(metric: Any) -> None:
    if not isinstance(metric, str) or metric not in METRICS:
        advice = _METRICS.get(str(metric), f"For any other, {_WRAP}.")
        raise ValueError(
            f"metric is {metric!r}, but must be 'euclidean', 'manhattan' or 'chebyshev'. {advice}"
        )


def check_vote_weights(weights: Any) -> None:
    if not isinstance(weights, str | None) or weights not in ("uniform", "distance", None):
        advice = f"For a function, {_WRAP}." if callable(weights) else ""
        advice = "A weight for each row is fit's sample_weight." if _is_list(weights) else advice
        raise ValueError(f"weights is {weights!r}. Give 'uniform' or 'distance'. {advice}".strip())


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)
