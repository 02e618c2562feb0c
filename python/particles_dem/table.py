"""Tables of named columns."""
import html
from typing import Any, Iterator, Mapping

import numpy as np

from ._calls import DTYPES, Array, FilePath, c_path, copy_of, create, finished, shape_of, text_of
from ._capi import ffi, lib
from .errors import UnknownName

# The headings that the parts of a vector have in a CSV.
PARTS = {"position": ("x", "y", "z"), "velocity": ("vx", "vy", "vz"), "spin": ("wx", "wy", "wz"),
         "orientation": ("qw", "qx", "qy", "qz"), "traction": ("traction_x", "traction_y", "traction_z"),
         "stress": ("sxx", "syy", "szz", "sxy", "sxz", "syz")}
ROWS_SHOWN = 20


class Table(dict[str, Array]):
    """A dict of NumPy arrays, each with a row for each record. pandas.DataFrame takes it, if it has no vectors.

    A vector and its parts are found from each other, so table["position"] and table["z"] both work.
    """

    def __missing__(self, name: str) -> Array:
        if name in PARTS and all(part in self for part in PARTS[name]):
            return finished(name, np.stack([self[part] for part in PARTS[name]], axis=1))
        for vector, parts in PARTS.items():
            if name in parts and vector in self:
                return self[vector][:, parts.index(name)]
        raise UnknownName(f"there is no column {name!r}; there are {', '.join(self)}")

    @property
    def row_count(self) -> int:
        return max(map(len, self.values()), default=0)

    def rows(self) -> Iterator[dict[str, Any]]:
        """Each row as a dict of plain Python values."""
        return (dict(zip(self, row)) for row in zip(*(column.tolist() for column in self.values())))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.row_count:,} rows: {', '.join(self)}>"

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Any) -> str:
            texts = (f"{cell:.6g}" if isinstance(cell, (float, np.floating)) else str(cell) for cell in cells)
            return "<tr>" + "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts) + "</tr>"

        rows = "".join(line("td", row) for row in zip(*(column[:ROWS_SHOWN] for column in self.values())))
        return f"<table>{line('th', self)}{rows}</table><p>{self.row_count:,} rows</p>"


def in_parts(columns: Mapping[str, Array]) -> Table:
    """With its vectors taken apart, as in a CSV."""
    table = Table()
    for name, column in columns.items():
        table.update(zip(PARTS[name], column.T) if name in PARTS else [(name, column)])
    return table


def read_file(path: FilePath) -> tuple[Table, dict[str, tuple[str, ...]], float]:
    """The columns of a file, the names that the numbers of some stand for, and its time."""
    table, names = Table(), {}
    with create("pt_table", lib.pt_table_free, lib.pt_table_read, c_path(path)) as read:
        for entry in (read.columns[k] for k in range(read.column_count)):
            column, name = entry.column, text_of(entry.column.name)
            array = copy_of(column.data, column.count * column.width, DTYPES[column.type]).reshape(shape_of(column))
            texts = tuple(map(text_of, ffi.unpack(entry.names, entry.name_count))) if entry.names else ()
            if entry.is_text:
                array = np.array(texts, object)[array]
            elif texts:
                names[name] = texts
            table[name] = finished(name, array)
        return table, names, float(read.time)
