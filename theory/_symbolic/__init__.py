"""Distributions on the unit cube that are given by formulas.

The user gives a posterior and a density, and expects exact risks, floats with honest errors, and
samples. `theory._calculus` can cut and integrate piecewise formulas. This package decides what to
integrate, and checks what comes back.

Building a distribution:

- `reading` refuses anything but supported formulas in the given variables.
- `law` cuts the cube into *pieces*, on each of which the density and the posterior are smooth.
  `ridges` adds cuts that help quadrature.
- `validity` checks that the formulas are a density and a posterior.

Using one:

- `distribution` is the public class. It writes each risk as the mean of a *score*, which is a
  function of the posterior, such as min(eta, 1 - eta).
- `integration` computes such a mean, exactly or in floats. `guards` bounds what quadrature could
  miss in it.
- `grid` does the same on each cell of a histogram, whose parts come from `tiling`. `regrets`
  integrates what each decision costs there beyond the Bayes decision.
- `envelope` bounds the density, and samples from it.

Two rules hold throughout. No closed form is returned unless a numerical value confirms it. And work
that may not end runs in a worker process, under a time limit.
"""
