"""What an assessment found, as data."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Self

from proofs_checks._pages.assessment_wording import headlines
from proofs_checks._storage.files import StrPath, check_writable, write_atomically
from proofs_checks._storage.shapes import NUMBER, Each, check_shape

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SCHEMA = 1

_LABEL = (str, bool, *NUMBER)
_ENDS = {"low": NUMBER, "high": NUMBER}
_MEAN = {"value": NUMBER, **_ENDS}
_BRACKETS = {"bayes_risk": _ENDS, "risk": _MEAN, "excess_risk": _ENDS}
_SHAPE = {
    "n": int,
    "classes": [_LABEL],
    "loss": [[NUMBER]],
    "confidence": NUMBER,
    "warnings": [str],
    "bayes_risk": _ENDS,
    "risk": (_MEAN, None),
    "excess_risk": (_ENDS, None),
    "constant": {"decision": _LABEL, **_MEAN},
    "recalibration": ({"value": NUMBER, "low": NUMBER}, None),
    "abstention": (
        {"cost": NUMBER, "source": str, "rows": int, "share": _MEAN, "risk": _MEAN},
        None,
    ),
    "threshold": (
        {"value": (*NUMBER, None), "risk": NUMBER, "implied": NUMBER, "curve": [[NUMBER]]},
        None,
    ),
    "reliability": [{"rows": int, "probability": NUMBER, "frequency": NUMBER, **_ENDS}],
    "rivals": [{"name": str, "rows": int}],
    "n_features": int,
    "n_distinct": int,
    "columns": [{"name": str, "role": str, "reading": str}],
    "seed": int,
    "versions": Each(str),
}


@dataclass(frozen=True)
class Bracket:
    """A confidence interval, with the sample's own `value` where there is one."""

    low: float
    high: float
    value: float | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Assessment:
    """The result of `assess`. A risk is a mean loss for each row.

    Attributes
    ----------
    n : int
        The number of rows.
    classes : list
        The labels, sorted.
    loss : list of list of float
        The loss matrix, indexed [true, predicted] in that order.
    confidence : float
        The probability that every `low` and `high` holds, but for those of `reliability`.
    warnings : list of str
        Sentences on whatever seems to break the assumptions.
    bayes_risk : object
        The floor `low` and the ceiling `high` on the least possible risk.
    risk : object or None
        The model's mean loss `value`, with `low` and `high` for its risk. None without predictions.
    excess_risk : object or None
        `low` and `high` for the model's risk less the Bayes risk. None without predictions.
    constant : dict
        The best constant `decision` on these rows, with its `value`, `low` and `high`.
    recalibration : dict or None
        What a rule that sees only the model's output saves: a `value` on held-out rows, and `low`,
        which the best such rule is sure to save.
    abstention : dict or None
        For Chow's rule at this `cost`, the `share` of rows declined and the `risk`, each with
        `value`, `low` and `high`. It used the probabilities of `source`, on so many `rows`.
    threshold : dict or None
        For probabilities of two classes, where to start predicting the later: the best `value` on
        these rows, or None for never; the `risk` there, which is optimistic; the threshold that is
        `implied` by the loss; and the `curve` of thresholds and mean losses.
    reliability : list of dict
        Bins of `rows` with a mean `probability` of the later of two classes, or the likeliest of
        more. `frequency` is how often it was right, with a `low` and a `high` for that bin alone.
    rivals : list of dict
        The `name` of the rival that was scored on each block, and the block's `rows`.
    n_features : int
        The number of features.
    n_distinct : int
        The number of rows that differ in a feature or in the model's output.
    columns : list of dict
        The `name`, `role` and `reading` of each column.
    seed : int
        The value of `rng` that repeats the assessment.
    versions : dict of str to str
        The versions of Python and of the libraries that ran it.
    """

    n: int
    classes: list[Any]
    loss: list[list[float]]
    confidence: float
    warnings: list[str]
    bayes_risk: Bracket
    risk: Bracket | None
    excess_risk: Bracket | None
    constant: dict[str, Any]
    recalibration: dict[str, float] | None
    abstention: dict[str, Any] | None
    threshold: dict[str, Any] | None
    reliability: list[dict[str, Any]]
    rivals: list[dict[str, Any]]
    n_features: int
    n_distinct: int
    columns: list[dict[str, str]]
    seed: int
    versions: dict[str, str]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the brackets on one axis of risk.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. The default is a new pyplot figure.

        Returns
        -------
        matplotlib.axes.Axes
            The axes that were drawn on.
        """
        from proofs_checks._pages.assessment_plots import draw_brackets
        from proofs_checks._pages.canvas import given_or_new

        return draw_brackets(given_or_new(ax), self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        """Return the assessment as plain data.

        Returns
        -------
        dict
            What `--json` writes: a copy of each attribute, with `schema` and `kind`.
        """
        data: dict[str, Any] = {"schema": SCHEMA, "kind": "assessment"} | asdict(self)
        return data | {k: data[k] and _only(data[k], keys) for k, keys in _BRACKETS.items()}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Open a stored assessment.

        Parameters
        ----------
        data : mapping
            What `to_dict` returned, or `--json` wrote.

        Returns
        -------
        Assessment
            An assessment equal to the one that was stored.

        Raises
        ------
        ValueError
            If the data is malformed, or is of a later schema. The message names the part at fault.
        """
        check_shape(data, {"schema": int, "kind": "assessment"}, "assessment")
        if data["schema"] != SCHEMA:
            raise ValueError(
                f"Expected an assessment of schema {SCHEMA}, but got schema {data['schema']}. "
                "An assessment from a later bayesproof needs that version."
            )
        check_shape(data, _SHAPE, "assessment")
        if len({data[key] is None for key in ("risk", "excess_risk", "recalibration")}) > 1:
            raise ValueError("assessment has only some of risk, excess_risk and recalibration.")
        if {len(data["loss"]), *map(len, data["loss"])} != {max(len(data["classes"]), 2)}:
            raise ValueError("assessment['loss'] lacks a row and a column for each class.")
        fields = deepcopy(_only(data, _SHAPE))
        fields |= {k: data[k] and Bracket(**_only(data[k], keys)) for k, keys in _BRACKETS.items()}
        return cls(**fields)

    def to_html(self, path: StrPath) -> None:
        """Write the assessment as one page that needs no network.

        Parameters
        ----------
        path : str or path-like
            The file to write. An existing one is replaced only once the page is complete.

        Raises
        ------
        ValueError
            If the file cannot be written.
        """
        from proofs_checks._pages.rendering import render_assessment

        check_writable(path)
        write_atomically(path, render_assessment(self.to_dict(), whole=True))

    def __repr__(self) -> str:
        warned = ["See its warnings."] if self.warnings else []
        return f"<Assessment of {self.n:,} rows. {' '.join(headlines(self.to_dict()) + warned)}>"

    def _repr_html_(self) -> str:
        from proofs_checks._pages.rendering import render_assessment

        return render_assessment(self.to_dict(), whole=False)


def _only(data: Mapping[str, Any], keys: Mapping[str, Any]) -> dict[str, Any]:
    return {key: data[key] for key in keys}
