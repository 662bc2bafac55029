"""What a study found, as data."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Self

from proofs_checks._pages.study_wording import bound_verdicts, verdict
from proofs_checks._storage.files import StrPath, check_writable, write_atomically
from proofs_checks._storage.shapes import NUMBER, Each, check_shape

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SCHEMA = 1

_OPTIONAL = (*NUMBER, None)
_ROW = {
    "rule": str,
    "n": int,
    "method": str,
    "runs": int,
    "n_bins": (int, None),
    **dict.fromkeys(("excess_risk", "low", "high", "spread_low", "spread_high"), NUMBER),
    **dict.fromkeys(("exact", "envelope"), _OPTIONAL),
}
_SLOPES = ("slope", "exact_slope", "envelope_slope", "theoretical_slope", "margin_slope")
_SHAPE = {
    "rows": [_ROW],
    "rates": [{"rule": str, "standard_error": _OPTIONAL, **dict.fromkeys(_SLOPES, _OPTIONAL)}],
    "failures": [{"rule": str, "n": int, "seed": int, "error": str}],
    "warnings": [str],
    "rules": Each(str),
    "distribution": {
        "text": str,
        "latex": str,
        "n_features": int,
        "n_classes": int,
        "bayes_risk": NUMBER,
    },
    "loss": ([[NUMBER]], None),
    "repeats": int,
    "confidence": NUMBER,
    "seed": int,
    "versions": Each(str),
}
# A stored study has all of these keys, or is from a release that wrote none of them.
_ADDED = {
    "rows": [
        dict.fromkeys(("median", "median_low", "median_high"), NUMBER)
        | dict.fromkeys(("standard_error", "sharp_envelope", "bound"), _OPTIONAL)
    ],
    "distribution": {"bayes_risk_error": NUMBER},
    "comparisons": [
        {"first": str, "second": str, "n": int, "wins": int, "losses": int, "p_value": NUMBER}
    ],
    "bounds": Each({"formula": str, "latex": str, "contradicted": [int]}),
}


@dataclass(frozen=True, repr=False)
class Study:
    """The result of `study`. Everything in it is of JSON's types.

    Attributes
    ----------
    rows : list of dict
        One for each `rule` and size `n` at which a run finished, ready for `pandas.DataFrame`.
        `median` is the median excess risk of its `runs`, and the interval from `median_low` to
        `median_high` holds the median over all samples with probability `confidence`.
        `excess_risk` is their mean. Its `standard_error` is no guarantee, and the interval from
        `low` to `high` is one, but is wide. `spread_low` and `spread_high` are the runs' 10th and
        90th percentiles, and `method` says how they were scored. For a histogram, `exact` is the
        expectation itself, `sharp_envelope` and `envelope` are proved upper bounds on it, and
        `n_bins` counts the bins along each feature. `bound` is the value of the user's bound. These
        five are None where they do not apply.
    rates : list of dict
        One for each `rule`: the `slope` of log excess risk against log n and its `standard_error`,
        with `exact_slope`, `envelope_slope`, `theoretical_slope` and `margin_slope` where they
        apply.
    failures : list of dict
        The `rule`, `n`, `seed` and `error` of each run that raised.
    warnings : list of str
        Sentences on what could mislead a reader, and on each bound that the data contradict.
    rules : dict of str to str
        Each rule's name, with its classifier at the largest size as text.
    distribution : dict
        Its `text`, `latex`, `n_features`, `n_classes`, `bayes_risk` and `bayes_risk_error`.
    loss : list of list of float, or None
        The loss matrix, indexed [true, predicted]. None is the 0-1 loss.
    repeats : int
        The number of runs of each rule at each size.
    confidence : float
        The level of each interval, taken on its own.
    seed : int
        The value of `rng` that repeats the study.
    versions : dict of str to str
        The versions of Python and of the libraries that ran it.
    comparisons : list of dict
        A sign test for each pair of rules, `first` and `second`, at each size `n`. `wins` counts
        the samples on which `first` had the lower risk, and `losses` those on which `second` had.
        The `p_value` is exact and two-sided.
    bounds : dict of str to dict
        For each rule with a user's bound, its `formula`, its `latex` and the sizes at which it is
        `contradicted`.
    """

    rows: list[dict[str, Any]]
    rates: list[dict[str, Any]]
    failures: list[dict[str, Any]]
    warnings: list[str]
    rules: dict[str, str]
    distribution: dict[str, Any]
    loss: list[list[float]] | None
    repeats: int
    confidence: float
    seed: int
    versions: dict[str, str]
    comparisons: list[dict[str, Any]] = field(default_factory=list)
    bounds: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        """Whether every run finished."""
        return not self.failures

    def plot(self, ax: "Axes | None" = None, *, mean_interval: bool = False) -> "Axes":
        """Draw the excess risk against n, on logarithmic axes.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. The default is a new pyplot figure.
        mean_interval : bool, default=False
            Whether to add the guaranteed interval for the mean, which is wide.

        Returns
        -------
        matplotlib.axes.Axes
            The axes that were drawn on.
        """
        from proofs_checks._pages.canvas import given_or_new
        from proofs_checks._pages.convergence import draw_study

        return draw_study(given_or_new(ax), self.to_dict(), mean_interval=mean_interval)

    def to_dict(self) -> dict[str, Any]:
        """Return the study as plain data.

        Returns
        -------
        dict
            What `--json` writes: a copy of each attribute, with `schema`, `kind` and `ok`.
        """
        data = {"schema": SCHEMA, "kind": "study", "ok": self.ok} | asdict(self)
        if "bayes_risk_error" not in self.distribution:
            del data["comparisons"], data["bounds"]
        return data

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Open a stored study.

        Parameters
        ----------
        data : mapping
            What `to_dict` returned, or `--json` wrote.

        Returns
        -------
        Study
            A study equal to the one that was stored.

        Raises
        ------
        ValueError
            If the data is malformed, or is of a later schema. The message names the part at fault.
        """
        check_shape(data, {"schema": int}, "study")
        if data["schema"] != SCHEMA:
            raise ValueError(
                f"Expected a study of schema {SCHEMA}, but got schema {data['schema']}. "
                "A study from a later bayesproof needs that version."
            )
        check_shape(data, _SHAPE, "study")
        added = _ADDED if "comparisons" in data else {}
        check_shape(data, added, "study")
        for key in ("rows", "rates", "failures"):
            if unknown := sorted({entry["rule"] for entry in data[key]} - set(data["rules"])):
                raise ValueError(f"study[{key!r}] names {unknown}, which study['rules'] lacks.")
        return cls(**{name: deepcopy(data[name]) for name in _SHAPE | added})

    def to_html(
        self,
        path: StrPath,
        *,
        figures: "Mapping[str, Figure | Axes] | None" = None,
        mean_interval: bool = False,
    ) -> None:
        """Write the study as one page that needs no network.

        Parameters
        ----------
        path : str or path-like
            The file to write. An existing one is replaced only once the page is complete.
        figures : mapping of str to Figure or Axes, optional
            Further Matplotlib plots to show, by caption.
        mean_interval : bool, default=False
            Whether to add the guaranteed interval for the mean, which is wide.

        Raises
        ------
        ValueError
            If the file cannot be written.
        """
        from proofs_checks._pages.rendering import render_study

        check_writable(path)
        page = render_study(self.to_dict(), figures or {}, whole=True, mean_interval=mean_interval)
        write_atomically(path, page)

    def to_latex(self, *, mean_interval: bool = False) -> str:
        """Return the study's table and its sign tests, for a paper to input.

        Parameters
        ----------
        mean_interval : bool, default=False
            Whether to add the guaranteed interval for the mean, which is wide.

        Returns
        -------
        str
            LaTeX's `table` environments, for amsmath, amssymb and booktabs. Names are escaped.
        """
        from proofs_checks._pages.latex_study import study_latex

        return study_latex(self.to_dict(), mean_interval=mean_interval)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"comparisons": [], "bounds": {}} | state)

    def __repr__(self) -> str:
        data = self.to_dict()
        findings = " ".join([f"{verdict(data)}.", *bound_verdicts(data)])
        return f"<Study of {len(self.rows)} rows. {findings if self.bounds else verdict(data)}>"

    def _repr_html_(self) -> str:
        from proofs_checks._pages.rendering import render_study

        return render_study(self.to_dict(), {}, whole=False)
