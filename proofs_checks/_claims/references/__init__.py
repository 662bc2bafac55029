"""Slow, obvious versions of what `estimators` and `theory` compute. They import neither."""
