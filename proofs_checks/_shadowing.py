"""Many projects have a theory.py or an estimators.py, which Python may find before ours."""

from importlib.util import find_spec
from pathlib import Path


def require_unshadowed(package: str) -> None:
    """Raise an ImportError that names the file, if `package` would not be bayesproof's own."""
    spec = find_spec(package)
    ours = Path(__file__).resolve().parents[1] / package / "__init__.py"
    if spec and spec.origin and Path(spec.origin).resolve() != ours:
        raise ImportError(
            f"{spec.origin} shadows bayesproof's package `{package}`. Rename that file, or use the "
            "`bayesproof` command, which loads your files by path.",
            name=package,
        )


require_unshadowed("theory")
