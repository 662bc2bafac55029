"""A digest of a value that changes with its parameters and its code, and with nothing else.

Pickles will not do: they name a class rather than hold its code, and they differ from one process
to the next. A user's own code counts by what is loaded, which may not be what is on disk: the
bytecode, defaults, closures, and every global and module that the code refers to. Comments and line
numbers do not count. A library counts by its files, and by what a user can set on its classes and
modules. Any text that names an environment variable brings in that variable's value.
"""

import copyreg
import dis
import io
import os
import pickle
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np
import sympy

from proofs_checks._study.caching.libraries import release, sha256

_SCALARS = (type(None), bool, int, float, complex, str, bytes, type(...))
_STATELESS = (io.TextIOWrapper, type(threading.Lock()), type(threading.RLock()))
_BOOKKEEPING = frozenset(
    """__annotate__ __annotate_func__ __annotations__ __annotations_cache__ __builtins__ __cached__
    __dataclass_fields__ __dataclass_params__ __dict__ __doc__ __file__ __firstlineno__ __loader__
    __module__ __name__ __package__ __path__ __slotnames__ __spec__ __warningregistry__ __weakref__
    _abc_impl""".split()  # noqa: SIM905
)
_IMMUTABLE = 1 << 8  # The flag of a class that is written in C.
# These reach a variable or a module by a name that is known only as the code runs.
_LOOK_UPS = frozenset({"globals", "eval", "exec", "__import__"})


def fingerprint(value: Any) -> str:
    """Sixty-four hexadecimal digits. Raises TypeError for a value whose state cannot be read."""
    try:
        return _Walk().digest(value)
    except (pickle.PicklingError, RecursionError) as error:
        raise TypeError(str(error)) from error


class _Walk:
    def __init__(self) -> None:
        # Each value is kept beside its digest, so that its id is not handed to another.
        self.seen: dict[int, tuple[Any, str]] = {}
        self.depth = 0
        self.environment = dict(os.environ)

    def digest(self, value: Any) -> str:
        if type(value) is str and value in self.environment:
            return sha256(repr((value, self.environment[value])).encode())
        if type(value) in _SCALARS:
            return sha256(repr(value).encode())
        if id(value) not in self.seen:
            self.seen[id(value)] = value, f"cycle to depth {self.depth}"
            self.depth += 1
            parts = [self.digest(part) for part in self.parts(value)]
            self.depth -= 1
            self.seen[id(value)] = value, sha256(" ".join(parts).encode())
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
            content = value.tolist() if value.dtype.hasobject else sha256(value.tobytes())
            return ["array", str(value.dtype), value.shape, content]
        if isinstance(value, sympy.Basic):
            return ["formula", sympy.srepr(value)]
        if isinstance(value, ModuleType):
            library = release(value.__name__)
            return [library, _settings(value, value.__name__)] if library else _members(value)
        if isinstance(value, type):
            return _class_parts(value)
        if isinstance(value, FunctionType):
            return _function_parts(value)
        if isinstance(value, CodeType):
            return [value.co_consts, repr([getattr(value, f"co_{name}") for name in _CODE_FIELDS])]
        return _object_parts(value)


_CODE_FIELDS = (
    *("code", "names", "varnames", "freevars", "exceptiontable"),
    *("argcount", "posonlyargcount", "kwonlyargcount"),
)


def _class_parts(kind: type) -> list[Any]:
    name, home = kind.__qualname__, str(kind.__module__)  # Cython's metaclass has no text there.
    module = sys.modules.get(home)
    if kind.__flags__ & _IMMUTABLE:
        return [name, home, release(home)]
    # A class that is built by a call names the module of its metaclass or factory.
    is_built = home in ("abc", "types") and getattr(module, name, None) is not kind
    if is_built or not release(home):
        return [name, type(kind), kind.__bases__, _members(kind)]
    return [name, module, kind.__bases__, _settings(kind, home)]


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
    # A user's `__getstate__` may leave out something that the object's methods read.
    own = None if release(kind.__module__) else getattr(value, "__dict__", None)
    if not isinstance(recipe, str):
        return [kind, own, *(list(part) if isinstance(part, Iterator) else part for part in recipe)]
    pickle.dumps(value)  # Raises if the name leads nowhere, as with `np.frompyfunc`.
    return [kind, own, recipe, release(getattr(value, "__module__", None) or "builtins")]


def _function_parts(function: FunctionType) -> list[Any]:
    code, module = function.__code__, _home(function)
    if release(module) and "<locals>" not in code.co_qualname:
        return [sys.modules.get(module), code]
    parts = [code, function.__defaults__, function.__kwdefaults__]
    # A library's decorator holds the user's function in its closure.
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # The variable has no value yet.
            parts.append(cell.cell_contents)
    if release(module):
        return [sys.modules.get(module), *parts]
    return [*parts, _members(function), *_references(code, function.__globals__)]


def _home(function: FunctionType) -> str:
    return function.__globals__.get("__name__") or "__main__"


def _references(code: CodeType, namespace: dict[str, Any]) -> Iterator[Any]:
    """The globals that the code reads and the modules that it imports, at any depth."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    loaded = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    names = set(code.co_names)
    if loaded & _LOOK_UPS or "import_module" in names or {"sys", "modules"} <= names:
        raise TypeError(f"{code.co_qualname} looks up a variable or a module by its name")
    if names & {"query", "eval"}:  # pandas finds the variables of such a text in its caller
        texts = (
            x for x in (*code.co_consts, *map(namespace.get, sorted(loaded))) if type(x) is str
        )
        yield from map(namespace.get, re.findall(r"[^\W\d]\w*", " ".join(texts)))
    for position, step in enumerate(steps):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield namespace.get(step.argval)
        elif step.opname == "IMPORT_NAME":
            level, members = steps[position - 2].argval, steps[position - 1].argval
            with suppress(ImportError):
                yield __import__(step.argval, namespace, None, members, level)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _references(constant, namespace)


def _members(owner: Any) -> list[tuple[str, Any]]:
    return [item for item in sorted(vars(owner).items()) if item[0] not in _BOOKKEEPING]


def _settings(owner: Any, module_name: str) -> list[tuple[str, Any]]:
    """What a user may have set on a library's class or module: public data, and own functions."""
    if module_name.partition(".")[0] in sys.stdlib_module_names:
        return []
    return [
        (name, value)
        for name, value in _members(owner)
        if (not name.startswith("_") and _is_data(value)) or _is_a_users_function(value)
    ]


def _is_data(value: Any, depth: int = 3) -> bool:
    if depth and type(value) in (tuple, list, set, frozenset, dict):
        items = value.items() if type(value) is dict else value
        return all(_is_data(item, depth - 1) for item in items)
    return type(value) in _SCALARS


def _is_a_users_function(value: Any) -> bool:
    return type(value) is FunctionType and not release(_home(value))
