"""Expectations under a Law. No closed form leaves this file unless quadrature confirms it."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

import numpy as np
import sympy as sp
from flint import arb

from .._calculus.cylinders import cells
from .._calculus.integrals import crude_enclosure, enclosure, exact_integral
from .._calculus.limits import SECONDS, precision, within
from .._calculus.quadrature import Integrand, over_cells, over_cube
from .._calculus.regions import Region
from .._distribution import Estimate, confirm
from .._errors import NoClosedFormError
from .law import PATIENCE, Law, Scores

# Regions that together hold all the mass, each with a smooth integrand.
Parts = Callable[[], Iterable[tuple[Region, sp.Expr]]]

_MOST_CURVED_VARIABLES = 3


def exact_mean(law: Law, parts: Parts, score: Scores, scale: float) -> sp.Expr:
    """The integral of the parts. `score` is the same function in floats, within +-scale."""
    unit = scale or 1.0
    integrand = law.weighted(lambda points, posterior: score(points, posterior) / unit)

    def calculate() -> sp.Expr:
        pieces = [(cell, expr) for region, expr in parts() for cell in cells(region)]
        exact = exact_integral(pieces)
        values, errors = over_cells(integrand, [cell for cell, _ in pieces])
        mass, value = values.sum(axis=0)
        # A cell that is missing, or counted twice, shows in the total mass.
        confirm(sp.S.One, mass, errors.sum())
        confirm(exact, value * unit, errors.sum() * unit, unit)
        return exact

    return within(SECONDS, calculate)


def enclosed_mean(parts: Parts, bound: float) -> Estimate:
    """In one variable, for integrands within +-bound."""
    return within(PATIENCE, lambda: _as_estimate(enclosure(parts(), bound)))


def crudely_enclosed(options: Iterable[tuple[Region, Sequence[sp.Expr]]], bound: float) -> Estimate:
    """The same for the least of several integrands, without finding where they cross."""
    with precision():
        return _as_estimate(sum((crude_enclosure(*each, bound) for each in options), arb(0)))


def _as_estimate(ball: arb) -> Estimate:
    value = float(ball)
    error = float(abs(ball - value).upper())
    return Estimate(value, float(np.nextafter(error, np.inf)) if error else 0.0, "enclosure")


def numerical_means(
    law: Law, regions: Callable[[], Sequence[Region]], integrand: Integrand
) -> tuple[Sequence[float], float, str]:
    """The integrals, their error and the method, for an integrand smooth on each region."""

    def by_cells() -> tuple[Sequence[float], float, str]:
        found = regions()
        if len(law.variables) > _MOST_CURVED_VARIABLES and any(each.signs for each in found):
            raise NoClosedFormError("its boundaries are in too many variables")
        values, errors = over_cells(integrand, [cell for each in found for cell in cells(each)])
        rounding = 1e-13 * np.abs(values).sum()
        return values.sum(axis=0), float(errors.sum() + rounding), "quadrature"

    with suppress(NoClosedFormError):
        return within(SECONDS, by_cells)
    values, error = over_cube(integrand, law.variables)
    return list(values), error, "monte carlo"


def numerical_mean(
    law: Law, regions: Callable[[], Sequence[Region]], score: Scores, scale: float
) -> Estimate:
    integrand = law.weighted(lambda points, posterior: score(points, posterior) / (scale or 1.0))
    (mass, value), error, method = numerical_means(law, regions, integrand)
    # Mass that the rule has missed, in a narrow peak, could have carried any score.
    return Estimate(float(value * scale), float(max(error, abs(mass - 1)) * scale), method)
