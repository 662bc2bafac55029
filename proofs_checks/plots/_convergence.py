"""A study's excess risks."""

import reprlib

from matplotlib.axes import Axes

from proofs_checks._study.record import Study


def convergence(study: Study, *, ax: Axes | None = None, mean_interval: bool = False) -> Axes:
    """Draw a study's excess risks against n, on logarithmic axes.

    Each rule has its median with an interval, its mean with a standard error, and any bound that
    the user stated. A histogram rule also gets its exact expected excess risk and the proved bounds
    on it. This is the same as `study.plot(ax)`.

    Parameters
    ----------
    study : Study
        What `study` or `Study.from_dict` returned.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is a new pyplot figure.
    mean_interval : bool, default=False
        Whether to add the guaranteed interval for the mean, which is wide.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    ValueError
        If `study` is not a `Study`.
    """
    if not isinstance(study, Study):
        raise ValueError(
            f"study is {reprlib.repr(study)}. Give what study(...) or Study.from_dict(...) returns."
        )
    return study.plot(ax, mean_interval=mean_interval)
