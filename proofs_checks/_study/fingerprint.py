"""A digest of a value that changes with its parameters and its code, and with nothing else.

Pickles will not do: they name a class rather than hold its code, and they differ from one process
to the next. An installed library counts by its name, version and defining file. A user's own code
counts by what is loaded, which may not be what is on disk: the bytecode, defaults, closures, and
every global and module that the code refers to. Comments and line numbers do not count, and nor
does a tally: a counter or a log that the code itself adds to as it runs.
"""

import copyreg
import dis
import hashlib
import io
import re
import site
import sys
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np
import sympy

OWN_PACKAGES = ("theory", "estimators", "proofs_checks")
_ATOMS = (type(None), bool, int, float, complex, str, bytes, type(...))
_STATELESS = (io.TextIOWrapper, type(threading.Lock()), type(threading.RLock()))
_BOOKKEEPING = frozenset(
    """__annotate__ __annotate_func__ __annotations__ __annotations_cache__ __builtins__ __cached__
    __dataclass_fields__ __dataclass_params__ __dict__ __doc__ __file__ __firstlineno__ __loader__
    __module__ __name__ __package__ __path__ __slotnames__ __spec__ __warningregistry__ __weakref__
    _abc_impl""".split()  # noqa: SIM905
)
# In bytecode: `name.append(...)`, `name[key] += ...`, `name += ...` and `Class.name += ...`.
_ADDS_TO = re.compile(
    r"LOAD_(?:GLOBAL|DEREF|ATTR):(\w+) (?:LOAD_\w+:(?:append|add)|LOAD_\w+:\S+ COPY:2 COPY:2) "
    r"|BINARY_OP:13 STORE_(?:GLOBAL|DEREF):(\w+)"
    r"|(?<!:self) COPY:1 LOAD_ATTR:(\w+)"
)


def fingerprint(value: Any) -> str:
    """Sixty-four hexadecimal digits. Raises TypeError for a value whose state cannot be read."""
    return _Walk().digest(value)


class _Walk:
    def __init__(self) -> None:
        # Each value is kept beside its digest, so that its id is not handed to another.
        self.seen: dict[int, tuple[Any, str]] = {}
        self.depth = 0

    def digest(self, value: Any) -> str:
        if type(value) in _ATOMS:
            return _sha256(repr(value).encode())
        if id(value) not in self.seen:
            self.seen[id(value)] = value, f"cycle to depth {self.depth}"
            self.depth += 1
            parts = [self.digest(part) for part in self.parts(value)]
            self.depth -= 1
            self.seen[id(value)] = value, _sha256(" ".join(parts).encode())
        return self.seen[id(value)][1]

    def parts(self, value: Any) -> list[Any]:
        kind = type(value)
        if kind in (tuple, list):
            return [kind.__name__, *value]
        if kind in (dict, MappingProxyType):
            return ["dict", *value.items()]
        if kind in (set, frozenset):
            return ["set", *sorted(self.digest(member) for member in value)]
        if kind is np.ndarray:
            content = value.tolist() if value.dtype.hasobject else _sha256(value.tobytes())
            return ["array", str(value.dtype), value.shape, content]
        if isinstance(value, sympy.Basic):
            return ["formula", sympy.srepr(value)]
        if isinstance(value, ModuleType):
            return [_release(value.__name__) or _members(value)]
        if isinstance(value, type):
            release = _release(value.__module__)
            return [value.__qualname__, release or (value.__bases__, _members(value))]
        if isinstance(value, FunctionType):
            return _function_parts(value)
        if isinstance(value, CodeType):
            return [getattr(value, f"co_{name}") for name in _CODE_FIELDS]
        return _object_parts(value)


_CODE_FIELDS = (
    *("code", "consts", "names", "varnames", "freevars", "exceptiontable"),
    *("argcount", "posonlyargcount", "kwonlyargcount"),
)


def _object_parts(value: Any) -> list[Any]:
    kind = type(value)
    if isinstance(value, property):
        return [kind, value.fget, value.fset]
    if isinstance(value, cached_property):
        return [kind, value.func]
    if isinstance(value, staticmethod | classmethod):
        return [kind, value.__func__]
    if isinstance(value, _STATELESS):
        return [kind]
    if hasattr(value, "__func__") and hasattr(value, "__self__"):
        return [kind, value.__func__, value.__self__]
    if hasattr(value, "py_func") or hasattr(value, "cache_info"):
        # Compiled and memoised functions pickle as a bare name, or with a random id.
        return [kind, value.__wrapped__]
    reduce = copyreg.dispatch_table.get(kind)
    recipe = reduce(value) if reduce else value.__reduce_ex__(4)
    if isinstance(recipe, str):
        return [kind, recipe, _release(getattr(value, "__module__", None) or "builtins")]
    return [kind, *(list(part) if isinstance(part, Iterator) else part for part in recipe)]


def _function_parts(function: FunctionType) -> list[Any]:
    parts = [function.__code__, function.__defaults__, function.__kwdefaults__]
    release = _release(function.__globals__.get("__name__") or "__main__")
    if release and "<locals>" not in function.__code__.co_qualname:
        return [release, function.__code__]
    # A library's decorator holds the user's function in its closure.
    tallies = _tallies(function.__code__)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # The variable has no value yet.
            parts.append(_unless_tally(name, cell.cell_contents, tallies))
    if release:
        return [release, *parts]
    return [*parts, _members(function), *_references(function.__code__, function.__globals__)]


def _references(code: CodeType, namespace: dict[str, Any]) -> Iterator[Any]:
    """The globals that the code reads and the modules that it imports, at any depth."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    tallies = _tallies(code)
    for position, step in enumerate(steps):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in namespace:
            yield _unless_tally(step.argval, namespace[step.argval], tallies)
        elif step.opname == "IMPORT_NAME":
            level, names = steps[position - 2].argval, steps[position - 1].argval
            with suppress(ImportError):
                yield __import__(step.argval, namespace, None, names, level)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _references(constant, namespace)


def _members(owner: Any) -> list[tuple[str, Any]]:
    members = [item for item in sorted(vars(owner).items()) if item[0] not in _BOOKKEEPING]
    codes = [value.__code__ for _, value in members if isinstance(value, FunctionType)]
    tallies = set().union(*map(_tallies, codes))
    return [(name, _unless_tally(name, value, tallies)) for name, value in members]


def _tallies(code: CodeType) -> set[str]:
    listing = " ".join(f"{step.opname}:{step.argval}" for step in dis.get_instructions(code))
    return {"".join(groups) for groups in _ADDS_TO.findall(listing)}


def _unless_tally(name: str, value: Any, tallies: set[str]) -> Any:
    return None if name in tallies and isinstance(value, int | list | set | dict) else value


def _release(module_name: str) -> str | None:
    """What identifies the code of a library's module; None if the module is the user's."""
    package = module_name.partition(".")[0]
    file = getattr(sys.modules.get(module_name), "__file__", None)
    if package in OWN_PACKAGES and package in sys.modules:
        return f"{module_name} {package_digest(package)}"
    if file is None:
        return module_name if package in sys.stdlib_module_names else None
    if file.endswith((".so", ".pyd")) or (package != "__main__" and _is_installed(file)):
        version = getattr(sys.modules.get(package), "__version__", "")
        return f"{module_name} {version} {_file_digest(Path(file))}"
    return None


@cache
def package_digest(package: str) -> str:
    """A digest of the source of one of our packages, which changes between releases too."""
    folder = Path(sys.modules[package].__path__[0])
    return _sha256(" ".join(map(_file_digest, sorted(folder.rglob("*.py")))).encode())


@cache
def _is_installed(file: str) -> bool:
    folders = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
    return any(Path(file).resolve().is_relative_to(Path(folder).resolve()) for folder in folders)


@cache
def _file_digest(file: Path) -> str:
    return _sha256(file.read_bytes())


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
