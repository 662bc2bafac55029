"""Where a fitted classifier decides as the Bayes rule does, and where it does not."""

import reprlib
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

import theory
from proofs_checks._measuring.arguments import check_distribution, loss_array
from proofs_checks._measuring.excess import Floats, excess_risks
from proofs_checks._measuring.subjects import check_classifier
from proofs_checks._pages.canvas import (
    COLOURS,
    GREY,
    INK,
    dress,
    given_or_new,
    legend_below,
    short_label,
)
from proofs_checks.plots._points import coordinates, grid_sides, name_axis, own_points, window
from theory._fitted import class_indices, labels_in_use, predictions
from theory._rows import take

_POINTS = 4000
_PIXELS = 400
_FEW = 100
_WRONG = "#F7DFA5"


def posterior(
    distribution: theory.Distribution,
    classifier: Any,
    *,
    loss: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the true posterior and its estimate, and shade where the decision is not Bayes.

    Parameters
    ----------
    distribution : theory.Distribution
        A distribution with one feature.
    classifier : estimator
        A fitted classifier, with `eta_hat` or `predict_proba`.
    loss : array-like or DataFrame of shape (n_classes, n_classes), optional
        The loss that sets the Bayes decision, indexed [true, predicted]. A frame is matched to the
        distribution's classes by its labels. It is not passed on to the classifier. The default is
        the 0-1 loss.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    ValueError
        If the distribution has more than one feature, the classifier is not fitted or estimates no
        posterior, or the loss does not fit the classes.
    """
    _check(distribution, classifier, n_features=1)
    estimate = getattr(classifier, "eta_hat", None) or getattr(classifier, "predict_proba", None)
    if estimate is None:
        raise ValueError(
            f"{reprlib.repr(classifier)} has neither eta_hat nor predict_proba. Give a classifier "
            "that estimates the posterior."
        )
    n_classes = distribution.n_classes
    matrix = loss_array(loss, distribution._loss_classes(loss))
    labels = _labels(distribution, classifier)
    X = own_points(distribution, _POINTS)
    if X is None:
        X = grid_sides(distribution, _POINTS)[0][:, None]
    ((x, names),) = coordinates(X)
    x, rows = np.unique(x, return_index=True)
    x, X = x[np.isfinite(x)], take(X, rows[np.isfinite(x)])
    finite = distribution._domain is None and (bool(distribution._support) or len(x) < _FEW)
    eta = distribution.eta(X)
    wrong = _is_wrong(classifier, X, eta, matrix, labels)
    eta_hat = np.zeros_like(eta)
    eta_hat[:, class_indices(classifier.classes_, labels, "classes_")] = estimate(take(X))

    ax = given_or_new(ax)
    texts = [short_label(label).replace("$", r"\$") for label in distribution._labels]
    curves: list[list[tuple[Any, str]]] = []
    key: list[tuple[Any, str]] = []
    for k in [1] if n_classes == 2 else range(n_classes):
        own, name = COLOURS[k % len(COLOURS)], f"_{{{k}}}"
        colours, name = ((INK, COLOURS[0]), "") if n_classes == 2 else ((own, own), name)
        (true,) = ax.plot(x, eta[:, k], "o" if finite else "-", color=colours[0], linewidth=2)
        (fitted,) = ax.plot(x, eta_hat[:, k], "x" if finite else "-", color=colours[1])
        fitted.set(linewidth=1.4 if n_classes == 2 else 0.8)
        said = ""
        if n_classes > 2 and distribution._labels[k] != k:
            name, said = "", f" for {texts[k]}"
        curves.append(
            [(true, rf"$\eta{name}(x)${said}"), (fitted, rf"$\hat{{\eta}}{name}(x)${said}")]
        )
    if n_classes == 2:
        false_one, false_zero = matrix[0, 1] - matrix[0, 0], matrix[1, 0] - matrix[1, 1]
        if false_one * false_zero > 0:
            level = false_one / (false_one + false_zero)
            line = ax.axhline(level, color=GREY, linestyle=(0, (5, 2)), linewidth=1)
            key.append((line, f"threshold {level:.3g}"))
    half = np.quantile(np.diff(x), 0 if finite else 0.5) / 2 if len(x) > 1 else 0.5
    for start, stop in np.flatnonzero(np.diff(wrong, prepend=False, append=False)).reshape(-1, 2):
        span = x[start] - half, x[stop - 1] + half
        ax.axvspan(*span, color=_WRONG, linewidth=0, zorder=0.6, gid="disagreement")
    key.append((Patch(color=_WRONG), "differs from the Bayes rule"))
    ax.set_xlim(x[0] - half, x[-1] + half)
    ax.set_ylim(min(eta_hat.min(), 0) - 0.03, max(eta_hat.max(), 1) + 0.03)
    dress(ax, "$x$", rf"$P(Y =$ {texts[1] if n_classes == 2 else '$k$'} $\mid X = x)$")
    name_axis(ax.xaxis, X, 0, names)
    legend_below(ax, *(curves if n_classes == 2 else zip(*curves, strict=True)), key, math=True)
    return ax


def decision_regions(
    distribution: theory.Distribution,
    classifier: Any = None,
    *,
    loss: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Colour the plane by predicted class, and draw the Bayes boundary over it.

    Parameters
    ----------
    distribution : theory.Distribution
        A distribution with two features. A finite one is drawn at its points, and a simulator at a
        sample of them.
    classifier : estimator, optional
        A fitted classifier. By default the regions are those of the Bayes rule.
    loss : array-like or DataFrame of shape (n_classes, n_classes), optional
        The loss that sets the Bayes decision, indexed [true, predicted]. A frame is matched to the
        distribution's classes by its labels. It is not passed on to the classifier. The default is
        the 0-1 loss. If a loss is given, the boundary for the 0-1 loss is drawn too.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    ValueError
        If the distribution does not have two features, the classifier is not fitted, or the loss
        does not fit the classes.
    """
    _check(distribution, classifier, n_features=2)
    n_classes = distribution.n_classes
    matrix = loss_array(loss, distribution._loss_classes(loss))
    labels = _labels(distribution, classifier)
    X = points = own_points(distribution, _POINTS)
    if points is None:
        xs, ys = grid_sides(distribution, _PIXELS)
        X = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    (first, first_names), (second, second_names) = coordinates(X)
    eta = distribution.eta(X)
    decisions = bayes = _decide(eta, matrix)
    if classifier is not None:
        decisions = class_indices(predictions(classifier, X), labels, "predict(X)")

    ax = given_or_new(ax)
    palette = to_rgba_array([COLOURS[k % len(COLOURS)] for k in range(n_classes)])
    lines: list[tuple[Any, str]] = []
    if points is not None:
        size = 50 if len(eta) < _FEW else 9
        ax.scatter(first, second, c=palette[decisions], s=size, linewidths=0)
        if classifier is not None:
            wrong = _is_wrong(classifier, X, eta, matrix, labels)
            crosses = ax.scatter(first[wrong], second[wrong], 0.7 * size, color=INK, marker="x")
            lines.append((crosses, "differs from the Bayes rule"))
    else:
        palette = 1 - 0.38 * (1 - palette)
        image = palette[decisions].reshape(_PIXELS, _PIXELS, 4)
        (left, right), (bottom, top) = window(distribution)
        ax.imshow(image, origin="lower", extent=(left, right, bottom, top), interpolation="nearest")
        ax.set(xlim=(left, right), ylim=(bottom, top), aspect="auto")
        lines.append((_outline(ax, xs, ys, bayes, INK, "-"), "Bayes boundary"))
        if loss is not None:
            plain = _decide(eta, loss_array(None, n_classes))
            lines.append((_outline(ax, xs, ys, plain, GREY, "--"), "boundary for the 0-1 loss"))
    ax.set_box_aspect(1)
    dress(ax, "$x_1$", "$x_2$", grid=False)
    name_axis(ax.xaxis, X, 0, first_names)
    name_axis(ax.yaxis, X, 1, second_names)
    classes = [
        (Patch(color=colour), f"predicts {short_label(label)}")
        for colour, label in zip(palette, distribution._labels, strict=True)
    ]
    legend_below(ax, classes, lines)
    return ax


def _check(distribution: theory.Distribution, classifier: Any, n_features: int) -> None:
    check_distribution(distribution)
    if distribution.n_features != n_features:
        raise ValueError(
            f"This plot is for n_features = {n_features}, but {distribution!r} has "
            f"{distribution.n_features}. Use posterior for one feature, decision_regions for two."
        )
    if classifier is not None:
        check_classifier(classifier, "classifier")


def _labels(distribution: theory.Distribution, classifier: Any) -> list[Any]:
    return labels_in_use(distribution, getattr(classifier, "classes_", distribution._sample_labels))


def _decide(eta: Floats, loss: Floats) -> np.ndarray:
    """The last of the best classes, with risks that differ only by rounding taken as tied."""
    risks = eta @ loss
    best = risks <= risks.min(axis=1, keepdims=True) + 1e-12 * np.abs(loss).max()
    return len(loss) - 1 - best[:, ::-1].argmax(axis=1)


def _is_wrong(classifier: Any, X: Any, eta: Floats, loss: Floats, labels: list[Any]) -> np.ndarray:
    excess = excess_risks(classifier, X, eta, loss, labels)
    return excess > 1e-12 * np.abs(loss).max()


def _outline(
    ax: Axes, xs: Floats, ys: Floats, decisions: np.ndarray, colour: str, dashes: Any
) -> Line2D:
    grid = decisions.reshape(len(ys), len(xs))
    for k in np.unique(grid)[1:]:
        lines = ax.contour(xs, ys, grid >= k, [0.5], colors=colour, linestyles=dashes)
        lines.set(linewidth=1.3, zorder=3 if dashes == "-" else 2)
    return Line2D([], [], color=colour, linestyle=dashes, linewidth=1.3)
