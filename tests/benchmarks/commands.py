"""A command as a user runs it: a new process each time, imports included."""

import os
import subprocess
import sys
import time

# A process inherits its parent's peak memory, so the command is started from a small one.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measured(*options, **environment):
    """The seconds that a command takes, and the peak memory of its main process in MB."""
    command = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "proofs_checks"]
    start = time.perf_counter()
    peak = subprocess.check_output([*command, *map(str, options)], env=os.environ | environment)
    return time.perf_counter() - start, int(peak) / (1e6 if sys.platform == "darwin" else 1e3)
