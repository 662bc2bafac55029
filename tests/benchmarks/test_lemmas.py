"""How many of the project's lemmas are proved, refuted and kernel-checked, and how quickly."""

import time
from collections import defaultdict
from statistics import median
from types import SimpleNamespace

import pytest
import sympy

from proofs_checks import Claim, verify
from proofs_checks._engine.certifying.kernel import has_coq
from proofs_checks._engine.proving.prover import TIMEOUT
from tests.benchmarks import solvers_alone
from tests.proofs_checks.proving import vector_lemmas
from tests.proofs_checks.proving.lemmas import LEMMAS, TRUE


def own_verdict(statement):
    start = time.perf_counter()
    status = verify(Claim("lemma", statement)).results[0].status
    return status, time.perf_counter() - start


def cells(results):
    def count(truth, status):
        statuses = [each for lemma, each, _ in results if lemma.truth == truth]
        return f"{statuses.count(status)} of {len(statuses)}"

    proofs = [taken for x, status, taken in results if (x.truth, status) == ("true", "proved")]
    return {
        "True, proved": count("true", "proved"),
        "False, refuted": count("false", "refuted"),
        "Wrong": str(sum(is_wrong(lemma, status) for lemma, status, _ in results)),
        "Cannot be stated": str(sum(status == "inexpressible" for _, status, _ in results)),
        "Median proof": f"{median(proofs):.2g} s" if proofs else "",
        "Longest verdict": f"{max(taken for _, _, taken in results):.1f} s",
    }


def is_wrong(lemma, status):
    return status == ("refuted" if lemma.truth == "true" else "proved")


@pytest.fixture(scope="module")
def results():
    own_verdict(TRUE[0].statement)  # This starts the workers.
    return defaultdict(list)


@pytest.mark.parametrize("lemma", LEMMAS, ids=str)
@pytest.mark.parametrize("prover", ["bayesproof", *solvers_alone.SOLVERS])
def test_lemma(prover, lemma, results, report):
    if prover == "bayesproof":
        status, taken = own_verdict(lemma.statement)
    else:
        status, taken = solvers_alone.verdict(prover, lemma.statement, TIMEOUT)
    results[prover].append((lemma, status, taken))
    report("Lemmas", prover, cells(results[prover]))
    assert prover != "bayesproof" or not is_wrong(lemma, status)


@pytest.mark.parametrize("name", vector_lemmas.LEMMAS)
def test_vector_lemma(name, results, report):
    for truth, nudge in (("true", sympy.S.Zero), ("false", vector_lemmas.NUDGE)):
        status, taken = own_verdict(vector_lemmas.lemma(name, nudge))
        results["vectors"].append((lemma := SimpleNamespace(truth=truth), status, taken))
        report("Lemmas about vectors", "bayesproof", cells(results["vectors"]))
        assert not is_wrong(lemma, status)


STATEMENTS = {
    "learning theory": {each.name: each.statement for each in TRUE},
    "vectors": {name: vector_lemmas.lemma(name) for name in vector_lemmas.LEMMAS},
}


@pytest.mark.skipif(not has_coq(), reason="needs Coq")
@pytest.mark.parametrize(
    ("group", "name"), [(x, name) for x in STATEMENTS for name in STATEMENTS[x]]
)
def test_certificate(group, name, results, report, tmp_path):
    (result,) = verify(Claim(name, STATEMENTS[group][name]), coq=tmp_path).results
    last, found = result.evidence[-1], results["kernel", group]
    found += [(last.status == "proved", result.seconds)] * (last.kind == "kernel")
    times = [taken for is_checked, taken in found if is_checked] or [0]
    figures = {
        "Kernel-checked": f"{sum(is_checked for is_checked, _ in found)} of {len(found)}",
        "Median": f"{median(times):.1f} s",
        "Longest": f"{max(times):.0f} s",
    }
    report("Certificates", group, figures)
    assert "rejects" not in last.detail
