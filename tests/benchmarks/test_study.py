"""`bayesproof study` as a user runs it: a new process each time, imports included."""

import json
import os
import subprocess
import sys
import time

import pytest

LONG = ("--repeats", "500")
# A process inherits its parent's peak memory, so the study is started from a small one.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run(*options, **environment):
    """The seconds that a study takes, and the peak memory of its main process in MB."""
    command = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "proofs_checks", "study"]
    start = time.perf_counter()
    peak = subprocess.check_output([*command, *map(str, options)], env=os.environ | environment)
    return time.perf_counter() - start, int(peak) / (1e6 if sys.platform == "darwin" else 1e3)


@pytest.fixture(scope="module", autouse=True)
def _compiled():
    run("--repeats", 1)


@pytest.fixture
def figures(benchmark, capsys):
    def show(**values):
        rounded = {name: round(value, 2) for name, value in values.items()}
        benchmark.extra_info.update(rounded)
        with capsys.disabled():
            sys.stdout.write(f"\n{benchmark.name}: {rounded}\n")

    return show


def test_default_study(benchmark, figures, tmp_path):
    seconds, _ = benchmark.pedantic(run, rounds=3)
    with_page, _ = run("--html", tmp_path / "study.html")
    first_ever, _ = run(NUMBA_CACHE_DIR=str(tmp_path))
    figures(seconds=seconds, with_page=with_page, with_compiling=first_ever)


def test_two_workers(benchmark, figures, tmp_path):
    one, _ = run(*LONG, "--json", tmp_path / "1.json")
    two, _ = benchmark.pedantic(run, (*LONG, "--jobs", 2, "--json", tmp_path / "2.json"))
    serial, parallel = (json.loads((tmp_path / f"{k}.json").read_text()) for k in (1, 2))
    assert serial == parallel
    figures(one_worker=one, two_workers=two, speed_up=one / two)


def test_memory(benchmark, figures):
    _, few = run("--repeats", 10)
    _, many = benchmark.pedantic(run, LONG)
    figures(megabytes_at_10_repeats=few, megabytes_at_500_repeats=many)
