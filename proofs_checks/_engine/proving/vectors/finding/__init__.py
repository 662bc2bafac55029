"""Propose steps. Nothing here is trusted, so it may let SymPy simplify."""
