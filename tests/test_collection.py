import os
import subprocess
import sys
from pathlib import Path


def collected(hash_seed):
    return subprocess.run(
        [sys.executable, "-m", "pytest", "--collect-only", "-q", "-p", "no:cacheprovider"],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"PYTHONHASHSEED": str(hash_seed)},
        capture_output=True,
        text=True,
        check=True,
    ).stdout


def test_every_hash_seed_collects_the_same_tests():
    """xdist's workers each have a seed of their own, and refuse to run if their lists differ."""
    first, *others = (
        [line for line in collected(seed).splitlines() if "::" in line] for seed in range(5)
    )
    assert any("test_every_hash_seed" in line for line in first)
    for other in others:
        assert other == first
