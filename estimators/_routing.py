"""How weights and other metadata reach the model that a wrapper holds as `estimator`."""

from collections.abc import Callable
from types import MethodType
from typing import Any

from sklearn import get_config
from sklearn.utils.metadata_routing import MetadataRequest, MetadataRouter, MethodMapping
from sklearn.utils.validation import has_fit_parameter


class weighted_if_the_model_is:
    """Decorate `fit`, so that its signature has `sample_weight` only if the model's has.

    Without routing, meta-estimators go by the signature. Calibration withholds weights from a
    `fit` that does not name them, and bagging sends them to one that does, in place of resampling.
    """

    def __init__(self, weighted: Callable[..., Any]) -> None:
        def fit(self: Any, X: Any, y: Any, **fit_params: Any) -> Any:
            return weighted(self, X, y, **fit_params)

        fit.__doc__, fit.__qualname__ = weighted.__doc__, weighted.__qualname__
        self._weighted, self._plain = weighted, fit

    def __get__(self, wrapper: Any, owner: type | None = None) -> Callable[..., Any]:
        if wrapper is None:
            return self._weighted
        takes_weights = has_fit_parameter(wrapper.estimator, "sample_weight")
        return MethodType(self._weighted if takes_weights else self._plain, wrapper)


def routing(wrapper: Any, own: MetadataRequest) -> MetadataRequest | MetadataRouter:
    """The wrapper's own requests, and the model's for `fit` if the wrapper has made none."""
    if own.fit.requests.get("sample_weight") is not None:
        return own
    own.fit.add_request(param="sample_weight", alias=False)
    router = MetadataRouter(owner=wrapper).add_self_request(own)
    mapping = MethodMapping().add(caller="fit", callee="fit")
    return router.add(estimator=wrapper.estimator, method_mapping=mapping)


def resolve_aliases(wrapper: Any, fit_params: dict[str, Any]) -> dict[str, Any]:
    """The keywords for the model's `fit`. One that it never requested is passed on as it is."""
    if not fit_params or not get_config()["enable_metadata_routing"]:
        return fit_params
    router = wrapper.get_metadata_routing()
    if not isinstance(router, MetadataRouter):
        return fit_params
    others = dict(fit_params)
    requested = {name: others.pop(name) for name in router.consumes("fit", fit_params)}
    return others | router.route_params(caller="fit", params=requested).estimator.fit
