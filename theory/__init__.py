"""What is true."""

from theory._statement import Statement

__all__ = ["Statement"]
