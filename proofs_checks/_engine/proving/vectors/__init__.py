"""Prove a statement about vectors of any length, by reducing it to statements about numbers.

The idea is that of the moment problem [1]. An inequality between sums follows from one between
their terms, c_0 + c_1 f_1(k) + ... + c_m f_m(k) >= 0, whose coefficients may hold the sums
themselves. That one step gives linearity, tangent lines, Jensen's inequality and Cauchy-Schwarz.
What is left about numbers goes to the rules of proof, with an unknown for each sum and entry.

`goals`, `steps` and `checking` are trusted. `finding` only proposes steps.

References
----------
[1] J. H. B. Kemperman (1968). The general moment problem, a geometric approach. Annals of
Mathematical Statistics.
"""
