"""Hold the theory of classification against running code.

State a `Claim`, and `verify` proves it, tests it or refutes it with a counterexample. `audit`
holds a classifier to its contracts, and `study` measures how fast it approaches the Bayes risk.
`assess` brackets the Bayes risk of your own table, and your model's distance from it.
"""

import importlib
import typing

from proofs_checks import _shadowing  # noqa: F401  # first, since it checks what follows

# isort: split
from proofs_checks._engine.claim import Claim
from proofs_checks._engine.constants import BestConstant, best_constant
from proofs_checks._engine.proof import Proof
from proofs_checks._engine.property import Property
from proofs_checks._engine.results import Outcome, Report, Result
from proofs_checks._engine.statistical import Statistical
from proofs_checks._verification import collect, verify

if typing.TYPE_CHECKING:
    from proofs_checks._assessment.assessing import assess
    from proofs_checks._assessment.record import Assessment
    from proofs_checks._audit.auditing import audit
    from proofs_checks._study.record import Study
    from proofs_checks._study.studying import study

# Loaded on first use, since scikit-learn alone takes longer to import than all of the above.
_LAZY = {
    "Assessment": "_assessment.record",
    "Study": "_study.record",
    "assess": "_assessment.assessing",
    "audit": "_audit.auditing",
    "study": "_study.studying",
}

__all__ = [
    "Assessment",
    "BestConstant",
    "Claim",
    "Outcome",
    "Proof",
    "Property",
    "Report",
    "Result",
    "Statistical",
    "Study",
    "assess",
    "audit",
    "best_constant",
    "collect",
    "study",
    "verify",
]


def __getattr__(name: str) -> typing.Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})
