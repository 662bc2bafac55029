"""Finished runs on disk: one small file each, which is either whole or absent."""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from proofs_checks._engine.versions import versions
from proofs_checks._pages.files import check_writable, write_atomically
from proofs_checks._study.fingerprint import OWN_PACKAGES, fingerprint, package_digest
from proofs_checks._study.scores import Score

SCHEMA = 1


class RunCache:
    """The runs of one distribution and loss. Only the calling process reads and writes, so workers
    need no shared disk; `joblib.Memory` would write from the workers."""

    def __init__(self, folder: str | os.PathLike[str], distribution: Any, loss: Any) -> None:
        self._folder = Path(folder)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ValueError(
                f"The cache {str(folder)!r} cannot be made: {error.strerror}. "
                "Give a folder that you can write to."
            ) from error
        check_writable(self._folder / "run.json")
        code = [package_digest(package) for package in OWN_PACKAGES if package != "estimators"]
        software = (SCHEMA, versions(), code)
        self._setting = _key("the distribution", (software, distribution, loss))

    def shelf(self, name: str, classifier: Any, n: int) -> "Shelf":
        """The place of a rule's runs at one size. Its name is only for the error message."""
        return Shelf(self._folder / _key(f"the rule {name!r}", (self._setting, classifier, n))[:32])


class Shelf:
    """The runs of one classifier at one sample size, by seed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def load(self, seed: int) -> Score | None:
        try:
            run = json.loads((self._folder / f"{seed}.json").read_bytes())
            score = Score(**run["score"])
            usable = run["schema"] == SCHEMA and score.excess >= 0 and score.headroom >= 0
            return score if usable else None
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            # A file that something else damaged costs one run.
            return None

    def store(self, seed: int, score: Score) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        run = {"schema": SCHEMA, "score": asdict(score)}
        write_atomically(self._folder / f"{seed}.json", json.dumps(run))


def _key(what: str, value: Any) -> str:
    try:
        return fingerprint(value)
    except (TypeError, RecursionError) as error:
        raise ValueError(
            f"The cache cannot tell when {what} changes ({error}). Make that object inside the "
            "method that uses it, or run without a cache."
        ) from error
