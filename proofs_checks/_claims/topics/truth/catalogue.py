"""The catalogue, written out again from its definitions, and the claims that hold `named` to it."""

from dataclasses import dataclass, field
from functools import cache, partial
from math import erfc, pi, sqrt
from typing import Any

import numpy as np
import sympy
from sympy import Mod, Piecewise, Rational, floor

import theory
from proofs_checks._claims.built_in import BuiltIn, Observations, Property
from proofs_checks._claims.cases.fixed_distributions import x, z
from proofs_checks._claims.observing.comparisons import side_by_side
from proofs_checks._claims.references import midpoint_rule
from proofs_checks._claims.references.densities import Formula, Gaussians
from proofs_checks._claims.sources import BREIMAN, FUKUNAGA
from theory.statements import truth as statements


@dataclass(frozen=True)
class Named:
    name: str
    parameters: dict[str, Any] = field(default_factory=dict)

    @property
    def distribution(self) -> theory.Distribution:
        return theory.named(self.name, **self.parameters)

    @property
    def definition(self) -> Any:
        return DEFINITIONS[self.name](**self.parameters)


def _sine(amplitude: float = 0.5, frequency: int = 2) -> Formula:
    return Formula(0.5 + amplitude * sympy.sin(2 * pi * frequency * x), (x,))


def _board(n_squares: int = 4, noise: float = 0.1) -> Formula:
    is_dark = Mod(floor(n_squares * x) + floor(n_squares * z), 2)
    return Formula(is_dark * (1 - noise) + (1 - is_dark) * noise, (x, z))


def _holder(exponent: float = 0.5, margin: float = 2) -> Formula:
    u, power = 2 * x - 1, exponent * margin
    eta = (1 + sympy.sign(u) * abs(u) ** exponent) / 2
    return Formula(eta, (x,), power * abs(u) ** (power - 1))


def _spheres(means: Any, variances: Any, priors: Any = (0.5, 0.5), labels: Any = None) -> Gaussians:
    return Gaussians(means, [v * np.eye(len(means[0])) for v in variances], priors, labels)


def _twonorm(n_features: int = 20) -> Gaussians:
    a = np.full(n_features, 2 / sqrt(n_features))
    return _spheres([a, -a], [1, 1])


def _threenorm(n_features: int = 20) -> Gaussians:
    a, minus_a = _twonorm(n_features).means
    zigzag = np.where(np.arange(n_features) % 2, minus_a, a)
    return _spheres([a, minus_a, zigzag], [1] * 3, [0.25, 0.25, 0.5], [0, 0, 1])


def _ringnorm(distance: int, n_features: int) -> Gaussians:
    mean = np.full(n_features, distance / sqrt(n_features))
    return _spheres([np.zeros(n_features), mean], [4, 1])


def _waveform() -> Gaussians:
    """The uniform blend is replaced by the nodes of a Gauss rule."""
    h = {peak: np.maximum(6 - abs(np.arange(1, 22) - peak), 0) for peak in (7, 11, 15)}
    nodes, weights = np.polynomial.legendre.leggauss(48)
    sides = ((11, 15), (11, 7), (15, 7))
    means = [u * h[a] + (1 - u) * h[b] for a, b in sides for u in (nodes + 1) / 2]
    return _spheres(means, [1] * len(means), np.tile(weights, 3) / 6, np.repeat(range(3), 48))


DEFINITIONS: dict[str, Any] = {
    "linear": lambda: Formula(x, (x,)),
    "sine": _sine,
    "step": lambda: Formula(Piecewise((0.2, x < Rational(1, 3)), (0.9, True)), (x,)),
    "xor": lambda noise=0.1: _board(2, noise),
    "checkerboard": _board,
    "holder": _holder,
    "masking": lambda: _spheres([[-3], [0], [3]], [1] * 3, [1 / 3] * 3),
    "twonorm": _twonorm,
    "threenorm": _threenorm,
    "ringnorm": lambda n_features=20: _ringnorm(1, n_features),
    "ringnorm_delve": lambda n_features=20: _ringnorm(2, n_features),
    "waveform": cache(_waveform),
    "fukunaga_i_i": lambda: _spheres([[0] * 8, [2.56] + [0] * 7], [1, 1]),
    "fukunaga_i_4i": lambda: _spheres([[0] * 8] * 2, [1, 4]),
}

# Where there are too many features for the midpoint rule: a value that was computed independently
# of this project, and its accuracy.
RISKS = {
    "twonorm": (erfc(sqrt(2)) / 2, 1e-15),
    "threenorm": (0.1046331556, 1e-9),
    "ringnorm": (0.0149654091, 1e-9),
    "ringnorm_delve": (0.0123966081, 1e-9),
    "waveform": (0.1328, 4e-4),
    "fukunaga_i_i": (0.1002725680, 1e-9),
    "fukunaga_i_4i": (0.0900132715, 1e-9),
}

ENTRIES = (
    *map(Named, theory.NAMES),
    Named("sine", {"amplitude": 0.4, "frequency": 1}),
    Named("xor", {"noise": 0.3}),
    Named("checkerboard", {"n_squares": 3, "noise": 0.2}),
    Named("holder", {"exponent": 0.75, "margin": 4}),
    *(Named(name, {"n_features": 2}) for name in ("twonorm", "threenorm", "ringnorm")),
)


def observe_definition(_: None, entry: Named) -> Observations:
    distribution, definition = entry.distribution, entry.definition
    X, _labels = distribution.sample(24, rng=0)
    joint = definition.joint_density(X)
    yield from side_by_side(distribution.eta(X), joint / joint.sum(axis=1)[:, None], 1e-11)
    if definition.n_features > 2:
        risk, tolerance = RISKS[entry.name]
    else:
        risk, tolerance = midpoint_rule.bayes_risk(definition), midpoint_rule.accuracy(definition)
    yield from side_by_side(distribution.estimate_bayes_risk().value, risk, tolerance)


def observe_smoothness(_: None, entry: Named) -> Observations:
    """Steps of many lengths, in the direction from one class's mean to the other's."""
    distribution = entry.distribution
    if distribution.smoothness is None:
        return
    (L, alpha), (X, y) = map(float, distribution.smoothness), distribution.sample(2000, rng=0)
    shift = X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0)
    for length in (1e-4, 0.01, 0.1, 1):
        Z = X + length * shift / np.linalg.norm(shift)
        if distribution._domain == "cube":
            Z = Z.clip(0, 1)
        change = np.abs(distribution.eta(X) - distribution.eta(Z)).max()
        yield {"value": change, "reference": L * length**alpha, "tolerance": 1e-12}


def observe_margin(_: None, entry: Named) -> Observations:
    """Each cell of a fine grid counts at its centre, so each end of a band may be a cell out."""
    distribution = entry.distribution
    if distribution.margin is None:
        return
    (C, beta), d = map(float, distribution.margin), distribution.n_features
    n_bins = 2400 if d == 1 else 12
    centres = (np.indices([n_bins] * d).reshape(d, -1).T + 0.5) / n_bins
    gaps = np.abs(distribution.eta(centres)[:, 1] - 0.5)
    masses = theory.cell_probabilities(distribution, n_bins, exact=False).sum(axis=1)
    for t in (0.02, 0.1, 0.2001, 0.3001, 0.4001, 0.5):
        mass = masses[(gaps > 0) & (gaps <= t)].sum()
        yield {"value": mass, "reference": C * t**beta, "tolerance": 10 / 2400}


def observe_slack(observe: Any, _: None, entry: Named) -> Observations:
    """Any constant that is large enough meets its condition, so each must be nearly needed."""
    if shares := [each["value"] / each["reference"] for each in observe(None, entry)]:
        yield {"value": _LEAST_SHARE, "reference": max(shares), "tolerance": 0}


# The loosest constant is the margin of the last entry below, which is twice what is needed.
_LEAST_SHARE = 0.4
_WITH_FLAT_CROSSING = (*ENTRIES, Named("holder", {"exponent": 0.5, "margin": 1}))

CLAIMS = (
    BuiltIn(
        "truth.catalogue_eq_definition",
        "Each distribution of `named` has the posterior and the Bayes risk that its definition "
        "gives.",
        Property(ENTRIES, observe_definition, scope="each named distribution"),
        statement=statements.near_reference,
        sources=[BREIMAN, FUKUNAGA],
    ),
    BuiltIn(
        "truth.catalogue_meets_its_constants",
        "Each distribution of `named` is as smooth as its `smoothness` says, and has no more mass "
        "near eta = 1/2 than its `margin` allows. Neither constant is more than 2.5 times what is "
        "needed.",
        *(
            Property(_WITH_FLAT_CROSSING, observe, scope=scope)
            for observe, scope in (
                (observe_smoothness, "the smoothness of each named distribution"),
                (observe_margin, "the margin of each named distribution"),
                (partial(observe_slack, observe_smoothness), "how loose L is"),
                (partial(observe_slack, observe_margin), "how loose C is"),
            )
        ),
        statement=statements.le_reference,
    ),
)
