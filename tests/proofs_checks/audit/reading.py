"""Ways to read an audit's report in a test."""

import subprocess
import sys


def by_name(report):
    return {result.claim.removeprefix("audit."): result for result in report.results}


def with_status(report, status):
    return {name for name, result in by_name(report).items() if result.status == status}


def run_here(script):
    """Run a script in this process, and return its variables and the error that it ended with."""
    variables = {}
    try:
        exec(script, variables)
    except Exception as error:
        return variables, error
    return variables, None


def run_apart(script, folder):
    """Run a script as a user would: in a new process, in another folder."""
    path = folder / "reproduce.py"
    path.write_text(script, encoding="utf-8")
    return subprocess.run([sys.executable, path], cwd=folder, capture_output=True, text=True)
