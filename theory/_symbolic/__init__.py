"""Distributions on the unit cube that are given by formulas."""

from .distribution import SymbolicDistribution

__all__ = ["SymbolicDistribution"]
