"""A study's excess risks."""

import reprlib

from matplotlib.axes import Axes

from proofs_checks._study.record import Study


def convergence(study: Study, *, ax: Axes | None = None) -> Axes:
    """Excess risk against n on logarithmic axes, with the exact curve and the proved envelope.

    The same as `study.plot(ax)`.
    """
    if not isinstance(study, Study):
        raise ValueError(
            f"study is {reprlib.repr(study)}. Give what study(...) or Study.from_dict(...) returns."
        )
    return study.plot(ax)
