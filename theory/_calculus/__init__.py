"""Exact and validated integration of piecewise formulas over the unit cube.

SymPy's `integrate` can be silently wrong on Min, Max and Abs, so it never sees them. A formula
is cut into regions on which it is smooth (`branches`), a region into cells that have iterated
limits (`cylinders`), and each cell is integrated alone (`integrals`). Ball arithmetic decides
where the cuts are and that none is missed (`zeros`); algebra only names them (`inversion`).
`quadrature` integrates over the same cells in floats, once `survey` has cut them so finely that
interval arithmetic (`spans`) leaves no room for a narrow feature.

Whatever cannot be decided raises NoClosedFormError, with a clause that gives the reason.
"""
