"""Expectations over training samples for the histogram rule, without simulation."""

from .expectations import histogram_estimation_error, histogram_risk

__all__ = ["histogram_estimation_error", "histogram_risk"]
