"""Audit every scikit-learn classifier that builds with defaults, and LightGBM's.

Writes the table in docs/audit.md. Each refutation's script is run in a new process, and the exit
code is 1 if one of them does not fail its assertion.

    pip install lightgbm
    python examples/audit_every_classifier.py [SEED]
"""

import inspect
import subprocess
import sys
import warnings

from lightgbm import LGBMClassifier
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import TunedThresholdClassifierCV
from sklearn.svm import SVC
from sklearn.utils import all_estimators

from proofs_checks import audit


def classifiers():
    for _, kind in all_estimators(type_filter="classifier"):
        parameters = inspect.signature(kind).parameters.values()
        if all(parameter.default is not parameter.empty for parameter in parameters):
            yield kind()
    yield SVC(probability=True)
    yield SGDClassifier(loss="modified_huber")
    yield DummyClassifier(strategy="uniform")
    yield TunedThresholdClassifierCV(LogisticRegression())
    yield LGBMClassifier(verbose=-1)


def reproduces(script):
    run = subprocess.run([sys.executable, "-"], input=script, capture_output=True, text=True)
    return run.returncode == 1 and run.stderr.splitlines()[-1].startswith("AssertionError")


def main(seed):
    write_row("Classifier", "Passed", "Skipped", "Problems", "Not passed")
    write_row("---", "--:", "--:", "--:", "---")
    unconfirmed = 0
    for classifier in classifiers():
        results = audit(classifier, sizes=(), rng=seed).results
        statuses = [result.status for result in results]
        notes = []
        for result in results:
            if result.status == "refuted":
                confirmed = reproduces(result.script)
                unconfirmed += not confirmed
                note = "script confirms" if confirmed else "SCRIPT DOES NOT CONFIRM"
                notes.append(f"`{result.claim.removeprefix('audit.')}` ({note})")
        if not any(status in ("passed", "refuted") for status in statuses):
            notes.append("nothing could be checked")
        scopes = [result.evidence[0].scope for result in results if result.status == "passed"]
        problems = min((int(scope.split()[0]) for scope in scopes), default=0)
        counts = statuses.count("passed"), statuses.count("skipped"), problems
        write_row(f"`{classifier!r}`", *counts, ", ".join(notes))
    return int(unconfirmed > 0)


def write_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)  # noqa: T201


if __name__ == "__main__":
    warnings.simplefilter("ignore", FutureWarning)
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 0))
