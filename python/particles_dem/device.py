"""Columns that stay on the GPU, for PyTorch, CuPy and JAX."""
from typing import Any, Protocol, runtime_checkable

import numpy as np

from . import _dlpack
from ._calls import DTYPES, shape_of, text_of
from ._capi import ffi, lib
from .errors import InputError

# DLPack's numbers.
CPU, CUDA = 1, 2
TYPE_CODES = {"i": 0, "u": 1, "f": 2}
BOOL = (6, 8)
DEFAULT_STREAM = 1


@runtime_checkable
class Tensor(Protocol):
    def __dlpack__(self, *, stream: Any = None) -> Any: ...

    def __dlpack_device__(self) -> tuple[Any, int]: ...


def type_of(column: Any) -> tuple[int, int]:
    dtype = DTYPES[column.type]
    return TYPE_CODES[dtype.kind], 8 * dtype.itemsize


class DeviceColumn:
    """A copy of a column in the memory of its simulation's back end. Pass it to any `from_dlpack`.

    It lives for as long as anything uses it. Later steps do not change it, and writing to it changes no simulation.
    """

    def __init__(self, owner: Any) -> None:
        self._owner = owner
        self.shape = shape_of(owner.column)
        self.dtype: np.dtype[Any] = DTYPES[owner.column.type]

    def __dlpack_device__(self) -> tuple[int, int]:
        return (CUDA, self._owner.gpu) if self._owner.backend == lib.PT_BACKEND_CUDA else (CPU, 0)

    def __dlpack__(self, *, stream: Any = None, max_version: tuple[int, int] | None = None,
                   dl_device: tuple[int, int] | None = None, copy: bool | None = None) -> Any:
        """The copy is complete, so no stream needs to wait for it."""
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("a device column can only be shared where it is; sim[name] gives one in main memory")
        column = self._owner.column
        return _dlpack.pack(self._owner, int(ffi.cast("uintptr_t", column.data)), self.__dlpack_device__(),
                            type_of(column), column.count, column.width)

    def __repr__(self) -> str:
        place = "the CPU" if self.__dlpack_device__()[0] == CPU else f"GPU {self._owner.gpu}"
        return f"<DeviceColumn of {self.dtype} {self.shape} on {place}>"


def borrow(tensor: Tensor, column: Any) -> object:
    """Points a column at a tensor's memory, which is there for as long as the result is kept."""
    capsule = tensor.__dlpack__(stream=DEFAULT_STREAM if tensor.__dlpack_device__()[0] == CUDA else None)
    address, kind, shape, has_gaps = _dlpack.describe(capsule)
    is_mask = kind == BOOL and column.type == lib.PT_UINT8
    if (kind != type_of(column) and not is_mask) or shape != shape_of(column) or has_gaps:
        raise InputError(f"on the device, '{text_of(column.name)}' takes a contiguous array of {DTYPES[column.type]} "
                         f"with shape {shape_of(column)}; this one has {getattr(tensor, 'dtype', 'another type')} "
                         f"and shape {shape}{', and is not contiguous' if has_gaps else ''}")
    column.data = ffi.cast("void *", address)
    return capsule
