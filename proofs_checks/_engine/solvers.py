"""Questions to Z3, cvc5 and SymPy, each in a process that cannot outlast its time limit."""

import contextlib
import json
import os
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

_PROGRAM = Path(__file__).with_name("solver_process.py")
_local = threading.local()


class SolverError(RuntimeError):
    """A solver cannot be run, or the two solvers contradict each other."""


@dataclass(frozen=True)
class Answer:
    verdict: Literal["sat", "unsat", "unknown"]
    reason: str = ""
    model: Mapping[str, Any] = field(default_factory=dict)


class _Process:
    def __init__(self, solver: str) -> None:
        self.solver = solver
        self.parent = os.getpid()
        self.child = subprocess.Popen(
            [sys.executable, "-P", _PROGRAM, solver],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self.stop = weakref.finalize(self, _stop, self.child, self.parent)

    @property
    def usable(self) -> bool:
        return self.parent == os.getpid() and self.child.poll() is None

    def send(self, script: str, names: Sequence[str], seconds: float) -> None:
        assert self.child.stdin
        self.deadline = time.monotonic() + seconds
        request = {"script": script, "names": list(names), "seconds": seconds}
        with contextlib.suppress(BrokenPipeError):  # `receive` reports it
            self.child.stdin.write(json.dumps(request) + "\n")
            self.child.stdin.flush()

    def receive(self) -> Answer:
        assert self.child.stdout
        if line := self.child.stdout.readline():
            return Answer(**json.loads(line))
        code = self.child.wait()
        self.stop()
        if code < 0:
            return Answer("unknown", f"it was stopped by signal {-code}")
        if time.monotonic() >= self.deadline:
            return Answer("unknown", "timeout")
        raise SolverError(
            f"{self.solver} exited with code {code}. "
            f'Check that `{sys.executable} -c "import {self.solver}"` works.'
        )


def _stop(child: subprocess.Popen[str], parent: int) -> None:
    if parent == os.getpid():
        child.kill()
        with contextlib.suppress(BrokenPipeError), child:
            pass  # leaving the block closes the pipes and waits


@contextlib.contextmanager
def _running(solver: str) -> Iterator[_Process]:
    process = getattr(_local, solver, None)
    if process is None or not process.usable:
        process = _Process(solver)
        setattr(_local, solver, process)
    try:
        yield process
    except BaseException:  # Ctrl-C: its unread answer must not meet the next question
        process.stop()
        raise


def ask(solver: str, script: str, names: Sequence[str] = (), *, seconds: float) -> Answer:
    if seconds <= 0:
        return Answer("unknown", "timeout")
    with _running(solver) as process:
        process.send(script, names, seconds)
        return process.receive()
