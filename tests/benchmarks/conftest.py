"""Options, timing, and the Markdown tables of docs/speed.md, printed at the end of a run."""

import timeit

import pytest
from threadpoolctl import threadpool_limits

_TABLES = pytest.StashKey[dict]()
# Each call is repeated for about this long, within these limits.
_SECONDS, _MAX_ROUNDS = 1.5, 15


def pytest_addoption(parser):
    parser.addoption("--threads", type=int, default=2, help="Threads for each contender.")


@pytest.fixture
def threads(request):
    with threadpool_limits(request.config.getoption("threads")):
        yield request.config.getoption("threads")


@pytest.fixture
def least_time(benchmark):
    """Time a call, and give its result and its least time. `expected` sets how often it runs."""
    if benchmark.disabled:
        pytest.skip("These tests report times.")

    def measure(call, *, group, expected=None):
        expected = expected or timeit.timeit(call, number=1)
        benchmark.group = group
        rounds = min(int(_SECONDS / expected) + 1, _MAX_ROUNDS)
        return benchmark.pedantic(call, rounds=rounds), benchmark.stats.stats.min

    return measure


@pytest.fixture
def report(request):
    """Set some cells of one row of a table."""
    tables = request.config.stash.setdefault(_TABLES, {})

    def set_cells(table, row, cells):
        tables.setdefault(table, {}).setdefault(row, {"Work": row}).update(cells)

    return set_cells


def pytest_terminal_summary(terminalreporter, config):
    for title, rows in config.stash.get(_TABLES, {}).items():
        columns = list(dict.fromkeys(column for row in rows.values() for column in row))
        terminalreporter.section(title)
        terminalreporter.line(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
        for row in rows.values():
            terminalreporter.line(f"| {' | '.join(row.get(column, '') for column in columns)} |")
