"""`bayesproof study` as a user runs it: a new process each time, imports included."""

import json
from functools import partial

import pytest

from tests.benchmarks.commands import measured

LONG = ("--repeats", "500")
run = partial(measured, "study")


@pytest.fixture(scope="module", autouse=True)
def _compiled():
    run("--repeats", 1)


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
