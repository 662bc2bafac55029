"""Classes that are normal, or mixtures of normals."""

from .classes import GaussianClasses

__all__ = ["GaussianClasses"]
