"""Reading the folder of a run or a sweep."""
import math
import re
from functools import cached_property
from pathlib import Path, PosixPath
from typing import Iterator, Mapping, Sequence, overload

from ._calls import FilePath
from .errors import InputError, UnknownName
from .table import Table, read_file


class Frame(Table):
    """The particles or contacts of one step, as their file has them."""

    step: int
    time: float
    names: dict[str, tuple[str, ...]]
    """For "material", "group" and "shape": what their numbers stand for."""


def time_at(step: int, stats: Table) -> float:
    """A frame may lie between two rows, or after the last of a run that was killed."""
    steps, times = stats["step"], stats["time"]
    if step in steps:
        return float(times[steps == step][0])
    if len(steps) < 2:
        return math.nan
    return float(times[0] + (step - steps[0]) * (times[-1] - times[0]) / (steps[-1] - steps[0]))


class Frames(Sequence[Frame]):
    """In order of time. Each is read when it is asked for, and is not kept."""

    def __init__(self, output: "Output", files: list[tuple[int, Path]]) -> None:
        self._output, self._files = output, files

    @property
    def steps(self) -> list[int]:
        return [step for step, _ in self._files]

    def __len__(self) -> int:
        return len(self._files)

    @overload
    def __getitem__(self, index: int) -> Frame: ...

    @overload
    def __getitem__(self, index: slice) -> "Frames": ...

    def __getitem__(self, index: int | slice) -> "Frame | Frames":
        if isinstance(index, slice):
            return Frames(self._output, self._files[index])
        if not self._files:
            raise IndexError(f"{self._output.folder} has no such frames; they come with the formats vtp, csv and "
                             "contacts")
        step, path = self._files[index]
        table, names, time = read_file(path)
        if math.isnan(time):  # a CSV does not have it
            time = time_at(step, self._output.stats)
        frame = Frame(table)
        frame.step, frame.time, frame.names = step, time, names
        return frame

    def __repr__(self) -> str:
        return f"<{len(self):,} frames>"


class Tables(Mapping[str, Table]):
    """The CSV files of a folder, by name. Each is read when it is first asked for."""

    def __init__(self, output: "Output", name: str) -> None:
        self._output = output  # a temporary folder lasts as long as this
        self._folder = output.folder / name
        self._files = {path.stem: path for path in sorted(self._folder.glob("*.csv"))}
        self._tables: dict[str, Table] = {}

    def __getitem__(self, name: str) -> Table:
        if name not in self._files:
            raise UnknownName(f"{self._folder} has no {name!r}; it has {', '.join(self) or 'none'}")
        if name not in self._tables:
            self._tables[name] = read_file(self._files[name])[0]
        return self._tables[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)

    def __repr__(self) -> str:
        return f"<Tables: {', '.join(self)}>"


class HeldPath(PosixPath):
    """It keeps a temporary folder from being removed."""

    holder: object


class Output:
    """An output folder. Each part is read when it is first used; to follow a run that goes on, read it again."""

    def __init__(self, folder: FilePath) -> None:
        self.folder = Path(folder).absolute()

    @cached_property
    def stats(self) -> Table:
        """stats.csv; or sweep.csv, in a folder that has only a sweep."""
        return self.sweep if self._has("sweep.csv") and not self._has("stats.csv") else self._table("stats.csv")

    @cached_property
    def sweep(self) -> Table:
        """sweep.csv, with its row for each case."""
        return self._table("sweep.csv")

    @cached_property
    def frames(self) -> Frames:
        """The particles, from the frames in VTP or else in CSV."""
        return Frames(self, self._numbered(r"frames/step_(\d+)\.vtp") or self._numbered(r"frames/step_(\d+)\.csv"))

    @cached_property
    def contacts(self) -> Frames:
        """Those of each frame, from a run with the format `contacts`."""
        return Frames(self, self._numbered(r"frames/contacts_(\d+)\.vtp"))

    @cached_property
    def maps(self) -> Tables:
        return Tables(self, "maps")

    @cached_property
    def fields(self) -> Tables:
        return Tables(self, "fields")

    @cached_property
    def sinks(self) -> Tables:
        """The logs of the sinks that keep one."""
        return Tables(self, "sinks")

    @cached_property
    def cases(self) -> list["Output"]:
        """Of a sweep: one for each row of its table."""
        numbers = self.sweep.get("case", ()) if self._has("sweep.csv") else ()
        return [Output(self.folder / f"case_{number:04}") for number in numbers]

    @property
    def snapshot(self) -> Path:
        """The final state, from which a Simulation goes on."""
        path = HeldPath(self.folder, "final.snap")
        path.holder = self
        return path

    def _has(self, name: str) -> bool:
        return (self.folder / name).exists()

    def _table(self, name: str) -> Table:
        return read_file(self.folder / name)[0]

    def _numbered(self, pattern: str) -> list[tuple[int, Path]]:
        found = ((re.fullmatch(pattern, f"frames/{path.name}"), path) for path in self.folder.glob("frames/*"))
        return sorted((int(match[1]), path) for match, path in found if match)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} in {self.folder}>"


def read(folder: FilePath) -> Output:
    """Opens the output folder of a run or a sweep."""
    output = Output(folder)
    if not (output._has("stats.csv") or output._has("sweep.csv")):
        cause = ("it has no stats.csv or sweep.csv" if output.folder.is_dir() else
                 "it is a file; give its folder" if output.folder.exists() else "there is no such folder")
        raise InputError(f"{folder} is not the output of a run or a sweep: {cause}")
    return output
