"""Running Coq's tools on a folder of sources."""

import re
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

LIBRARY = "BayesProof"
_INSTALL = (
    "The proofs are written for Coq 8.16 and MathComp-Analysis 0.6. On Debian 12:\n"
    "  sudo apt-get install coq libcoq-mathcomp-analysis"
)
_TIMEOUT = 600

Sources = Mapping[str, str]
"""The text of each Coq module, by its name."""


class CheckFailedError(Exception):
    """The proofs, or their ties to the Python, do not hold up."""


class CoqMissingError(Exception):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what} is not installed, so nothing was checked. {_INSTALL}")


def require_coq() -> None:
    for tool in ("coqc", "coqchk", "coqdep"):
        if not shutil.which(tool):
            raise CoqMissingError(f"Coq's {tool}")


def written_sources() -> dict[str, str]:
    paths = sorted(Path(__file__).with_name("coq").glob("*.v"))
    return {path.stem: path.read_text("utf-8") for path in paths}


def declared(sources: Sources, *keywords: str) -> list[str]:
    """Module.name of whatever is declared with one of these keywords."""
    pattern = re.compile(rf"^ *(?:{'|'.join(keywords)}) +([\w']+)", re.MULTILINE)
    return [f"{module}.{name}" for module in sources for name in pattern.findall(sources[module])]


@dataclass(frozen=True)
class Build:
    """A scratch folder, in which the modules are compiled and then questioned."""

    folder: Path

    def compile(self, sources: Sources) -> None:
        """Compile each module, unless it is here already with all that it requires unchanged."""
        for module, text in sources.items():
            path = self.folder / f"{module}.v"
            if not path.exists() or path.read_text("utf-8") != text:
                path.with_suffix(".vo").unlink(missing_ok=True)
                path.write_text(text, "utf-8")
        requires = self._requirements(sources)
        compiled: set[str] = set()
        for module in TopologicalSorter(requires).static_order():
            if compiled & requires[module] or not (self.folder / f"{module}.vo").exists():
                self._run("coqc", f"{module}.v", failure=f"{module}.v does not compile")
                compiled.add(module)

    def ask(self, script: str) -> str:
        """What Coq prints for a script."""
        (self.folder / "Query.v").write_text(script, "utf-8")
        return self._run("coqc", "Query.v", failure="Coq refused a query").stdout

    def recheck(self, sources: Sources) -> str:
        """Have coqchk check the compiled modules again, and return its summary."""
        modules = [word for module in sources for word in ("-norec", f"{LIBRARY}.{module}")]
        done = self._run("coqchk", "-silent", "-o", *modules, failure="coqchk rejects the proofs")
        return done.stdout + done.stderr

    def _requirements(self, sources: Sources) -> dict[str, set[str]]:
        files = [f"{module}.v" for module in sources]
        done = self._run("coqdep", *files, failure="coqdep cannot read the sources")
        if "mathcomp" in done.stderr:
            raise CoqMissingError("MathComp-Analysis")
        rules = re.findall(r"^(\w+)\.vo .*?:(.*)", done.stdout, re.MULTILINE)
        return {name: set(re.findall(r"(\w+)\.vo", needs)) & set(sources) for name, needs in rules}

    def _run(self, tool: str, *arguments: str, failure: str) -> subprocess.CompletedProcess[str]:
        command = [tool, "-Q", ".", LIBRARY, *arguments]
        try:
            done = subprocess.run(
                command, cwd=self.folder, capture_output=True, encoding="utf-8", timeout=_TIMEOUT
            )
        except subprocess.TimeoutExpired:
            raise CheckFailedError(f"{failure}: no answer in {_TIMEOUT} s.") from None
        if done.returncode:
            raise CheckFailedError(f"{failure}:\n{done.stderr.strip()}")
        return done
