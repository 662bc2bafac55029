"""The built-in claims: the statements of `theory`, with their evidence, in the order reported."""

from . import (
    approximation,
    binomial,
    bounds,
    catalogue,
    cell_truth,
    consistency,
    deciding,
    decision,
    false,
    histogram,
    histogram_error,
    least_squares,
    losses,
    neighbor_limits,
    neighbors,
    plug_in,
    rates,
    samplers,
    truth,
)

__all__ = ["CLAIMS"]

CLAIMS = (
    *decision.CLAIMS,
    *losses.CLAIMS,
    *deciding.CLAIMS,
    *plug_in.CLAIMS,
    *binomial.CLAIMS,
    *histogram.CLAIMS,
    *histogram_error.CLAIMS,
    *approximation.CLAIMS,
    *consistency.CLAIMS,
    *rates.CLAIMS,
    *neighbors.CLAIMS,
    *neighbor_limits.CLAIMS,
    *least_squares.CLAIMS,
    *truth.CLAIMS,
    *cell_truth.CLAIMS,
    *catalogue.CLAIMS,
    *samplers.CLAIMS,
    *bounds.CLAIMS,
    *false.CLAIMS,
)
