"""Pictures, for a notebook or a file."""
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from ._calls import Array, FilePath, c_path, call
from ._capi import lib
from .errors import InputError


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


class Picture:
    """It shows itself in a notebook, and matplotlib's imshow takes it."""

    def __init__(self, pixels: Array) -> None:
        self.pixels = pixels
        """Red, green and blue bytes, in rows from the top."""

    def png(self) -> bytes:
        height, width, _ = self.pixels.shape
        rows = np.pad(self.pixels.reshape(height, -1), ((0, 0), (1, 0)))  # each starts with its filter: none
        return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
                + chunk(b"IDAT", zlib.compress(rows.tobytes())) + chunk(b"IEND", b""))

    def save(self, path: FilePath) -> None:
        if Path(path).suffix.lower() != ".png":
            raise InputError(f"{path}: a picture is saved as .png; for another format, give it to matplotlib")
        data = self.png()
        call(lib.pt_save_bytes, data, len(data), c_path(path))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.pixels, dtype)

    def _repr_png_(self) -> bytes:
        return self.png()
