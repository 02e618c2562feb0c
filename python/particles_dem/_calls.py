"""Calling the library: its errors, its callbacks, and the values that cross over."""
import inspect
import itertools
import numbers
import os
import warnings
from typing import Any, Callable, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from ._capi import ffi, lib
from .errors import Error, InputError, SceneWarning, UnstableError

Array = NDArray[Any]
FilePath = str | os.PathLike[str]

ERRORS = {lib.PT_BAD_INPUT: InputError, lib.PT_UNSTABLE: UnstableError, lib.PT_FAILED: Error}
DTYPES: dict[int, np.dtype[Any]] = {number: np.dtype(name.removeprefix("PT_").lower())
                                    for number, name in ffi.typeof("pt_type").elements.items()}


def call(function: Callable[..., int], *arguments: object) -> None:
    """For a function whose last parameter is a pt_error. Other threads run meanwhile."""
    error = ffi.new("pt_error *")
    if status := function(*arguments, error):
        raise ERRORS[status](text_of(error.message))


def fetch(kind: str, function: Callable[..., int], *arguments: object) -> Any:
    """Likewise, for one that fills in a value just before that. Gives a pointer to it."""
    value = ffi.new(f"{kind} *")
    call(function, *arguments, value)
    return value


def create(kind: str, free: Callable[[Any], None], function: Callable[..., int], *arguments: object) -> Any:
    """Likewise, for an object that must be freed. That happens with its last reference, or at ffi.release."""
    made = ffi.new(f"{kind} **")
    try:
        call(function, *arguments, made)
    except KeyboardInterrupt:  # it is raised once the call has returned
        if made[0]:
            free(made[0])
        raise
    return ffi.gc(made[0], free)


def text_of(pointer: Any) -> str:
    return bytes(ffi.string(pointer)).decode(errors="replace") if pointer else ""


def listed(function: Callable[..., Any], *arguments: object) -> Iterator[Any]:
    """For a function that takes an index last, and gives NULL past the end."""
    return itertools.takewhile(bool, (function(*arguments, index) for index in itertools.count()))


def texts_of(function: Callable[..., Any], *arguments: object) -> list[str]:
    return [text_of(pointer) for pointer in listed(function, *arguments)]


def c_text(text: str) -> Any:
    if not isinstance(text, str):
        raise TypeError(f"expected text, but found {text!r}")
    return c_bytes(text.encode(errors="surrogateescape"))


def c_path(path: FilePath) -> Any:
    return c_bytes(os.fsencode(path))


def c_bytes(data: bytes) -> Any:
    if b"\0" in data:
        raise InputError(f"{data!r} has a NUL character")
    return ffi.new("char[]", data)


class Kept(list[Any]):
    """Keeps alive what a definition points to."""

    def __call__(self, value: Any) -> Any:
        self.append(value)
        return value

    def texts(self, texts: Iterable[str]) -> tuple[Any, int]:
        pointers = [self(c_text(text)) for text in texts]
        return self(ffi.new("char *[]", pointers)), len(pointers)


class Callbacks:
    """C cannot pass an exception on. So one that a callback meets, as Ctrl-C's is, stops the work and waits here."""

    def __init__(self) -> None:
        self.kept = Kept()
        self.raised: list[BaseException] = []

    def attach(self, definition: Any, name: str, function: Callable[..., object]) -> None:
        kind = ffi.typeof(getattr(definition, name))
        setattr(definition, name, self.kept(ffi.callback(kind, function, onerror=self.note)))

    def note(self, kind: object, raised: BaseException, traceback: Any) -> None:
        self.raised.append(raised.with_traceback(traceback))

    def __enter__(self) -> "Callbacks":
        return self

    def __exit__(self, *raised: object) -> None:
        self.kept.clear()
        if self.raised:
            raise self.raised[0]


def warn(text: str) -> None:
    """From the user's line, however deep in the package this is."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__name__", "").split(".")[0] == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, SceneWarning, stacklevel=level)


def whole(name: str, value: Any, least: int = 0, most: int = 2**53) -> int:
    """1e6 is as good as 1000000."""
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, but is {value!r}")
    if not (least <= float(value) <= most and value % 1 == 0):
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, but is {value}")
    return int(float(value))


def choice(what: str, name: str, known: dict[str, int]) -> int:
    if name not in known:
        raise InputError(f"{what} must be one of {', '.join(known)}, but is {name!r}")
    return known[name]


def constants(kind: str, prefix: str) -> dict[str, int]:
    """Those of an enum, as in {"cpu": PT_BACKEND_CPU}."""
    return {name.removeprefix(prefix).lower(): number for number, name in sorted(ffi.typeof(kind).elements.items())}


def row_of(row: Any) -> dict[str, float]:
    """Of a pt_stats_row."""
    return {text_of(row.names[k]): int(row.values[k]) if row.are_counts[k] else row.values[k] for k in range(row.count)}


def values_in(value: Any) -> Any:
    """A struct as a dict, without what it points to but for text."""
    if not isinstance(value, ffi.CData):
        return value
    kind = ffi.typeof(value)
    if kind.kind == "struct":
        return {name: values_in(getattr(value, name)) for name, field in kind.fields
                if field.type.kind != "pointer" or field.type is ffi.typeof("char *")}
    if kind.kind == "array":
        return [values_in(item) for item in value]
    return text_of(value) if value else None


def shape_of(column: Any) -> tuple[int, ...]:
    return (column.count, column.width) if column.width > 1 else (column.count,)


def finished(name: str, array: Array) -> Array:
    """Read-only, since a write to a copy would be lost in silence. And a mask must be bool, or it is an index."""
    array.flags.writeable = False
    return array.view(bool) if name == "frozen" and array.dtype == np.uint8 else array


def copy_of(pointer: Any, count: int, dtype: np.dtype[Any]) -> Array:
    array = np.empty(count, dtype)
    if count > 0:
        ffi.memmove(array.view(np.uint8), pointer, array.nbytes)
    return array


def dtype_of(kind: Any) -> np.dtype[Any]:
    """Of a C type that is made of numbers."""
    if kind.kind == "struct":
        return np.dtype({"names": [name for name, _ in kind.fields],
                         "formats": [dtype_of(field.type) for _, field in kind.fields],
                         "offsets": [field.offset for _, field in kind.fields], "itemsize": ffi.sizeof(kind)})
    if kind.kind == "array":
        return np.dtype((dtype_of(kind.item), (kind.length,)))
    return np.dtype("float32" if kind.cname == "float" else kind.cname.removesuffix("_t"))


def members_of(structs: Any, count: int) -> dict[str, Array]:
    """An array of structs, as an array for each member."""
    rows = copy_of(structs, count, dtype_of(ffi.typeof(structs).item))
    return {name: finished(name, np.ascontiguousarray(rows[name])) for name in rows.dtype.names or ()}
