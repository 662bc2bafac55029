"""Audit every scikit-learn classifier that builds with defaults, a few others, and LightGBM's.

Prints the table in docs/audit.md. Each refutation's script is run in a new process, and the exit
code is 1 if one of them does not fail its assertion.

    pip install lightgbm
    python examples/audit_every_classifier.py [SEED]
"""

import inspect
import subprocess
import sys

from lightgbm import LGBMClassifier
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import TunedThresholdClassifierCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.semi_supervised import SelfTrainingClassifier
from sklearn.svm import SVC
from sklearn.utils import all_estimators

from proofs_checks import audit

DISTRIBUTIONS = ("linear", "sine", "xor", "masking", "twonorm")
SIZE = 1000


def classifiers():
    for _, kind in all_estimators(type_filter="classifier"):
        parameters = inspect.signature(kind).parameters.values()
        if all(parameter.default is not parameter.empty for parameter in parameters):
            yield kind()
    yield DummyClassifier(strategy="uniform")
    yield KNeighborsClassifier(n_neighbors=1)
    yield SelfTrainingClassifier(LogisticRegression())
    yield SGDClassifier(loss="modified_huber")
    yield SVC(probability=True)
    yield TunedThresholdClassifierCV(LogisticRegression())
    yield LGBMClassifier(verbose=-1)


def reproduces(script):
    run = subprocess.run([sys.executable, "-"], input=script, capture_output=True, text=True)
    return run.returncode == 1 and run.stderr.splitlines()[-1].startswith("AssertionError")


def main(seed):
    write_row("Classifier", "Contracts", *DISTRIBUTIONS)
    write_row("---", "---", *["--:"] * len(DISTRIBUTIONS))
    all_confirmed = True
    for classifier in classifiers():
        report = audit(classifier, sizes=[SIZE], rng=seed)
        contracts = [each for each in report.results if "excess_risk" not in each.claim]
        passed = sum(each.status == "passed" for each in contracts)
        notes = [f"{passed} passed"] if passed else ["nothing could be checked"]
        for result in contracts:
            if result.status == "refuted":
                confirmed = reproduces(result.script)
                all_confirmed &= confirmed
                name = result.claim.removeprefix("audit.")
                notes.append(f"**`{name}` refuted**" + ("" if confirmed else " (NOT CONFIRMED)"))
        rows = {each["distribution"]: each["rows"] for each in report.findings}
        risks = [
            f"{rows[name][0]['excess_risk']:.3f}" if rows[name] else "-" for name in DISTRIBUTIONS
        ]
        write_row(f"`{report.subject}`", ", ".join(notes), *risks)
    return 0 if all_confirmed else 1


def write_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)  # noqa: T201


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 0))
