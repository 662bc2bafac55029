"""Bugs in either reader of a loss, which the claim that holds the two equal must refute."""

import numpy as np

from tests.proofs_checks.claims.planting import Bug, arguments, ignored, result

CLAIM = "decision.loss_eq_estimators_loss"
READERS = {"theory": "theory._loss:loss_table", "estimators": "estimators._base:exact_loss"}


def without_labels(loss):
    return np.asarray(loss) if hasattr(loss, "columns") else loss


def rows_as_columns(loss):
    is_indexed = hasattr(loss, "columns") and hasattr(loss, "index")
    return type(loss)(loss.entries, loss.columns, loss.columns) if is_indexed else loss


def in_order(classes):
    return classes if isinstance(classes, int) else sorted(classes)


BUGS = [
    *(
        Bug(f"the reader of {side} {fault}", CLAIM, reader, spoil)
        for side, reader in READERS.items()
        for fault, spoil in (
            ("ignores labels", arguments(loss=without_labels)),
            ("ignores the labels of rows", arguments(loss=rows_as_columns)),
            ("transposes", result(np.transpose)),
        )
    ),
    *(
        Bug(f"{name} ignores labels", CLAIM, f"theory:{name}", arguments(loss=without_labels))
        for name in ("histogram_risk", "knn_limit_risk", "FiniteDistribution.bayes_risk")
    ),
    Bug("theory sorts listed classes", CLAIM, READERS["theory"], arguments(classes=in_order)),
    Bug("estimators sort listed classes", CLAIM, READERS["estimators"], arguments(listed=ignored)),
]
