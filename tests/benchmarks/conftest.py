"""Options, timing, and the Markdown tables of docs/speed.md, printed at the end of a run."""

import re
import sys
import timeit

import pytest
from threadpoolctl import threadpool_limits

_TABLES = pytest.StashKey[dict]()
# Each call is repeated for about this long, within these limits.
_SECONDS, _MAX_ROUNDS = 1.5, 15


def pytest_addoption(parser):
    parser.addoption("--threads", type=int, default=2, help="Threads for each contender.")
    parser.addoption("--update-docs", action="store_true", help="Rewrite the tables of speed.md.")


@pytest.fixture
def threads(request):
    with threadpool_limits(request.config.getoption("threads")):
        yield request.config.getoption("threads")


@pytest.fixture
def least_time(benchmark):
    """Give a call's result and its least time. A call of known length is not warmed up."""
    if benchmark.disabled:
        pytest.skip("These tests report times.")

    def measure(call, *, group, expected=None):
        least = 1 if expected else 3
        expected = expected or timeit.timeit(call, number=1)  # This also compiles.
        benchmark.group = group
        rounds = min(max(int(_SECONDS / expected) + 1, least), _MAX_ROUNDS)
        return benchmark.pedantic(call, rounds=rounds), benchmark.stats.stats.min

    return measure


@pytest.fixture
def figures(benchmark, capsys):
    def show(**values):
        rounded = {name: round(value, 2) for name, value in values.items()}
        benchmark.extra_info.update(rounded)
        with capsys.disabled():
            sys.stdout.write(f"\n{benchmark.name}: {rounded}\n")

    return show


@pytest.fixture
def report(request):
    """Set some cells of one row of a table."""
    tables = request.config.stash.setdefault(_TABLES, {})

    def set_cells(table, row, cells):
        tables.setdefault(table, {}).setdefault(row, {"Work": row}).update(cells)

    return set_cells


def pytest_terminal_summary(terminalreporter, config):
    page = config.rootpath / "docs" / "speed.md"
    for title, rows in config.stash.get(_TABLES, {}).items():
        table = _markdown(list(rows.values())) + f"\n{_conditions(config)}\n"
        terminalreporter.section(title)
        terminalreporter.write(table)
        if config.getoption("update_docs"):
            old = rf"(?ms)^(## {title}\n.*?)^\|.*?^Measured [^\n]*\n"
            page.write_text(re.sub(old, rf"\g<1>{table}", page.read_text("utf-8")), "utf-8")


def _markdown(rows):
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, ["---"] * len(columns), *([row.get(c, "") for c in columns] for row in rows)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def _conditions(config):
    clock = "CPU" if "process_time" in str(config.getoption("benchmark_timer")) else "elapsed"
    return f"Measured with `--threads {config.getoption('threads')}`, in {clock} time."
