"""Hold the theory of classification against running code.

State a `Claim`, and `verify` proves it, tests it or refutes it with a counterexample.
"""

from proofs_checks import _shadowing  # noqa: F401  # first, since it checks what follows

# isort: split
from proofs_checks._engine.claim import Claim
from proofs_checks._engine.constants import BestConstant, best_constant
from proofs_checks._engine.proof import Proof
from proofs_checks._engine.property import Property
from proofs_checks._engine.results import Outcome, Report, Result
from proofs_checks._engine.statistical import Statistical
from proofs_checks._verification import collect, verify

__all__ = [
    "BestConstant",
    "Claim",
    "Outcome",
    "Proof",
    "Property",
    "Report",
    "Result",
    "Statistical",
    "best_constant",
    "collect",
    "verify",
]
