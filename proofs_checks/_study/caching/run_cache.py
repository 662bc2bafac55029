"""Finished runs on disk: one small file each, which is either whole or absent."""

import json
import os
import warnings
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np
import sklearn

from proofs_checks._measuring.excess import excess_range
from proofs_checks._storage.files import check_writable, write_atomically
from proofs_checks._storage.versions import versions
from proofs_checks._study.caching.fingerprint import fingerprint
from proofs_checks._study.caching.libraries import OWN_PACKAGES, installed, package_digest, sha256
from proofs_checks._study.runs.scorer import CellScore, Score
from theory._fitted import is_histogram
from theory._loss import Loss

# Each kind of score has its schema, and its names for the fields, in files and in their checksums.
_KEYS = ("excess", "headroom", "exact", "n_bins")
_FORMATS: dict[type[Score], tuple[int, tuple[str, ...]]] = {
    Score: (1, _KEYS),
    CellScore: (2, (*_KEYS, "at_points")),
}


class RunCache:
    """The stored runs of one distribution and loss.

    Only the calling process reads and writes, so workers need no shared disk. That is why this is
    not `joblib.Memory`, which writes from the workers.
    """

    def __init__(self, folder: str | os.PathLike[str], distribution: Any, loss: Loss) -> None:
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
        software = (versions(), installed(), code, sklearn.get_config())
        self._setting = _key("the distribution", (software, distribution, loss))
        # A mean can round upwards.
        self._most = excess_range(np.array(loss, dtype=float)) * (1 + 1e-9)

    def folder_for(self, name: str, code: tuple[Any, ...], n: int) -> "RunFolder | None":
        """Where a rule's runs at one size are kept. None, with a warning, if it has no key.

        `code` is the classifier, and then any functions of the distribution.
        """
        rule = self._setting and _key(f"the rule {name!r}", code)
        if rule is None:
            return None
        folder = self._folder / fingerprint((self._setting, rule, n))[:32]
        return RunFolder(folder, rule, has_bins=is_histogram(code[0]), most=self._most)


class RunFolder:
    """The runs of one classifier at one sample size, by seed. `rule` is its fingerprint."""

    def __init__(self, folder: Path, rule: str, *, has_bins: bool, most: float) -> None:
        self._folder, self.rule, self._has_bins, self._most = folder, rule, has_bins, most

    def load(self, seed: int) -> Score | None:
        """None for a run that is absent or damaged."""
        path = self._folder / f"{seed}.json"
        try:
            run = json.loads(path.read_bytes() if path.is_file() else b"")
            kind = CellScore if run["schema"] == 2 else Score
            score = kind(*(run["score"][key] for key in _FORMATS[kind][1]))
        except (OSError, ValueError, TypeError, KeyError, RecursionError):
            return None
        record = self._record(seed, score)
        # Schema 1 does not require the checksum.
        is_intact = {"checksum": record["checksum"]} | run == record
        return score if is_intact and self._is_possible(score) else None

    def store(self, seed: int, score: Score) -> None:
        path = self._folder / f"{seed}.json"
        # A folder where the file belongs, or the reverse, is not ours to delete.
        if os.path.lexists(self._folder) and not self._folder.is_dir():
            return
        if path.is_file() or not os.path.lexists(path):
            self._folder.mkdir(parents=True, exist_ok=True)
            write_atomically(path, json.dumps(self._record(seed, score)))

    def _record(self, seed: int, score: Score) -> dict[str, Any]:
        schema, keys = _FORMATS[type(score)]
        stored = dict(zip(keys, astuple(score), strict=True))
        fields = ", ".join(f"{key}={value!r}" for key, value in stored.items())
        checksum = sha256(f"({self._folder.name!r}, {seed}, Score({fields}))".encode())[:16]
        return {"schema": schema, "score": stored, "checksum": checksum}

    def _is_possible(self, score: Score) -> bool:
        """Whether a run could have given this score. `most` bounds every excess risk."""
        risks = score.excess, score.advantage, getattr(score, "at_points", 0.0)
        bins = score.n_bins
        return (
            all(type(risk) is float and 0 <= risk <= self._most for risk in risks)
            and type(score.exact) is bool
            and (type(bins) is int and bins > 0 if self._has_bins else bins is None)
        )


def _key(what: str, value: Any) -> str | None:
    try:
        return fingerprint(value)
    except TypeError as error:
        warnings.warn(
            f"The cache cannot tell when {what} changes ({error}), so those runs are not kept. "
            "Refer to variables directly, and make such an object inside the method that uses it.",
            UserWarning,
            stacklevel=2,
        )
        return None
