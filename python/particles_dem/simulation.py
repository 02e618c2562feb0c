"""One simulation: stepping it, reading it and changing it."""
import functools
import json
import threading
import weakref
from collections.abc import Set
from contextlib import ExitStack
from time import perf_counter
from typing import Any, Callable, Concatenate, Iterable, Iterator, ParamSpec, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ._calls import (DTYPES, Array, FilePath, Kept, c_path, c_text, call, choice, create, fetch, finished, members_of,
                     row_of, shape_of, text_of, texts_of, values_in, warn, whole)
from ._capi import ffi, lib
from ._definitions import Backend, Overrides, Scene, assignments, duration, format_flags, scene_def, sim_def
from .column import Column
from .device import CUDA, DeviceColumn, Tensor, borrow
from .errors import InputError, UnknownName
from .picture import Picture
from .recorder import Recorder, Recording
from .table import Table, in_parts

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

SECONDS_BETWEEN_LOOKS = 0.1  # for Ctrl-C, and for threads that wait
LONGEST_STRIDE = 512  # steps that cost nothing may turn slow, as when an emitter starts
RUN_WARNINGS = (lib.PT_WARNING_CUT, lib.PT_WARNING_LOSS, lib.PT_WARNING_BLOCKED)
COLOURS = {name: number for number, name in enumerate(texts_of(lib.pt_field_name))}
NOTHING: Any = object()


def exclusive(method: Callable[Concatenate["Simulation", Arguments], Value]
              ) -> Callable[Concatenate["Simulation", Arguments], Value]:
    """The library allows one thread at a time in a simulation."""
    @functools.wraps(method)
    def locked(self: "Simulation", /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Value:
        with self._turnstile, self._lock:
            return method(self, *arguments, **keywords)
    return locked


def numbers_for(name: str, values: ArrayLike, dtype: np.dtype[Any], shape: tuple[int, ...]) -> Array:
    """Spread to the shape as NumPy would, but never cut to a whole number or wrapped around."""
    given = np.asarray(values)
    if given.dtype.kind not in "biuf":
        raise InputError(f"'{name}' takes numbers, but was given {given.dtype}")
    try:
        spread = np.broadcast_to(given, shape)
    except ValueError:
        raise InputError(f"'{name}' takes the shape {shape}, but was given {given.shape}") from None
    with np.errstate(all="ignore"):  # the library refuses what is not finite
        array = np.ascontiguousarray(spread, dtype)
    if dtype.kind != "f" and not np.array_equal(array, spread):
        raise InputError(f"'{name}' takes whole numbers that fit {dtype}")
    return array


class Simulation:
    """A scene in motion. The scene is a built-in name, the path of a YAML file or snapshot, or a dict.

    `set` changes it as --set does, and `count` resizes its particles to give about so many. `backend`, `device`,
    `threads`, `skin` and `block_size` change the speed, and never a result.
    """

    def __init__(self, scene: Scene, *, set: Overrides | None = None, count: int | None = None,
                 seed: int | None = None, backend: Backend = "auto", device: int = 0, threads: int | None = None,
                 skin: float | None = None, block_size: int | None = None) -> None:
        if scene is None:  # which the library takes for its default scene
            raise TypeError("expected the name of a scene, a path or a dict, but found None")
        self._lock = threading.RLock()
        self._turnstile = threading.RLock()  # held while waiting for the lock, so that `advance` lets others in
        self._owned = ExitStack()
        self._free = weakref.finalize(self, self._owned.close)
        self._free.atexit = False  # a daemon thread may still be stepping
        self._stride = 1
        self._warned: list[object] = []
        self._recording: Recording | None = None

        kept = Kept()
        settings = ffi.new("pt_sim_def *", sim_def(backend, device, threads, skin, block_size))
        source = ffi.new("pt_scene_def *", scene_def(kept, scene, assignments(set, seed), count))
        loaded = self._owned.enter_context(create("pt_scene", lib.pt_scene_free, lib.pt_scene_load, source))
        self._handle = self._owned.enter_context(create("pt_sim", lib.pt_sim_free, lib.pt_sim_create, loaded, settings))
        self._ends_recording = self._owned.enter_context(ExitStack())
        self._warn_of_scene()

    @property
    def _sim(self) -> Any:
        if not self._free.alive:
            raise InputError("this simulation is closed")
        return self._handle

    @exclusive
    def close(self) -> None:
        """Frees its memory now. Arrays that came from it stay valid."""
        self._free()

    def __enter__(self) -> "Simulation":
        return self

    @exclusive
    def __exit__(self, raised: object, *details: object) -> None:
        if raised is not None and self._recording is not None:
            self._recording.end(completes=False)
        self.close()

    def __reduce__(self) -> Any:
        raise TypeError("a Simulation cannot be pickled or copied: save a snapshot, and start another from that")

    # ---- Stepping ----

    def advance(self, steps: int | None = None, *, time: float | None = None) -> None:
        """By so many steps or seconds. Other threads run meanwhile, and Ctrl-C stops it between two steps."""
        length = duration(steps, time)
        if not length.given:
            raise InputError("advance needs steps or time")
        left = lib.pt_steps_in(length, self.dt)
        while left > 0:
            with self._turnstile:
                pass
            with self._lock:
                left -= self._take_stride(left)
            self._warn_of_run()

    def _take_stride(self, most: int) -> int:
        """Python sees a signal only between calls, so each is sized from the last to take a short time."""
        steps, began = min(most, self._stride), perf_counter()
        call(lib.pt_sim_advance, self._sim, steps)
        fitting = steps * SECONDS_BETWEEN_LOOKS / max(perf_counter() - began, 1e-9)
        if steps == self._stride or fitting < steps:
            self._stride = max(1, int(min(fitting, 4 * steps, LONGEST_STRIDE)))
        return steps

    @exclusive
    def _warn_of_run(self) -> None:
        info, text = ffi.new("pt_sim_info *", self._info()), ffi.new("char[1024]")
        for kind in RUN_WARNINGS:
            if kind not in self._warned and lib.pt_sim_warning(info, kind, text, len(text)):
                self._warned.append(kind)
                warn(text_of(text))

    def _warn_of_scene(self) -> None:
        for text in texts_of(lib.pt_scene_warning, lib.pt_sim_scene(self._sim)):
            if text not in self._warned:
                self._warned.append(text)
                warn(text)

    @exclusive
    def rewind(self) -> None:
        """Back to the scene's first state. It ends a recording, whose steps only go forward."""
        self._ends_recording.close()
        self._rebuild(lib.pt_sim_rewind)

    # ---- Reading ----

    @exclusive
    def _info(self) -> Any:
        return lib.pt_sim_describe(self._sim)

    def _scene_info(self) -> Any:
        return lib.pt_scene_describe(lib.pt_sim_scene(self._sim))

    @property
    def step(self) -> int:
        return int(self._info().step)

    @property
    def time(self) -> float:
        return float(self._info().time)

    @property
    def count(self) -> int:
        """Of particles."""
        return int(self._info().particles)

    @property
    def dt(self) -> float:
        with self._turnstile, self._lock:
            return float(self._scene_info().dt)

    @property
    def backend(self) -> Backend:
        """The one in use, so never "auto"."""
        return "cuda" if self._info().backend == lib.PT_BACKEND_CUDA else "cpu"

    @property
    def device(self) -> str:
        """In words, with the reason if "auto" found no GPU."""
        with self._turnstile, self._lock:
            info = self._info()
            return text_of(info.device) + (f" ({text_of(info.why_no_gpu)})" if info.why_no_gpu else "")

    @exclusive
    def keys(self) -> list[str]:
        """The names of the columns, so dict(sim) has them all."""
        return texts_of(lib.pt_sim_column_name, self._sim)

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def _column(self, name: str) -> Any:
        """With no data."""
        sim, key = self._sim, c_text(name)
        try:
            return fetch("pt_column", lib.pt_sim_describe_column, sim, key)
        except InputError as refusal:
            raise UnknownName(*refusal.args) from None

    @exclusive
    def __getitem__(self, name: str) -> Array:
        """A read-only copy of a column, ordered by id."""
        column = self._column(name)
        array = np.empty(shape_of(column), DTYPES[column.type])
        call(lib.pt_sim_copy_column, self._sim, column.name, ffi.from_buffer(array), array.nbytes)
        return finished(name, array).view(Column)

    @exclusive
    def device_column(self, name: str) -> DeviceColumn:
        """A copy of a column that stays on the GPU, for torch.from_dlpack and its like."""
        return DeviceColumn(create("pt_device_column", lib.pt_device_column_free, lib.pt_sim_device_column, self._sim,
                                   self._column(name).name))

    @exclusive
    def names(self, column: str) -> list[str]:
        """What the numbers of "material", "group" or "shape" stand for."""
        named = {name: field for name, field in COLOURS.items() if lib.pt_field_describe(field).is_categorical}
        return texts_of(lib.pt_category_name, lib.pt_sim_scene(self._sim), choice("the column", column, named))

    @exclusive
    def stats(self) -> dict[str, float]:
        """The row that stats.csv would have now. Mean loads are since the start, `restart_means` or a recorded row."""
        with create("pt_stats_row", lib.pt_stats_row_free, lib.pt_sim_stats_row, self._sim) as row:
            return row_of(row)

    @exclusive
    def restart_means(self) -> None:
        if self._recording is not None and self._recording.handle is not None:
            raise InputError("the mean loads of a recorded row cover all steps since the row before; to restart them "
                             "while recording, call the recorder's row()")
        lib.pt_sim_restart_means(self._sim)

    @exclusive
    def contacts(self) -> Table:
        """Each contact once, with the forces on the particle `id`."""
        found = fetch("pt_contact_forces", lib.pt_sim_contacts, self._sim)
        return Table(members_of(found.contacts, found.count))

    @exclusive
    def maps(self) -> dict[str, Table]:
        """The map of each wall that has one, with the columns of its CSV."""
        info, tables = self._scene_info(), {}
        for index in range(info.map_count):
            found = fetch("pt_wall_map", lib.pt_sim_wall_map, self._sim, index)
            cells = members_of(found.cells, found.count)
            for quantity, values in enumerate(cells.pop("value").T):
                cells[text_of(lib.pt_map_quantity_describe(quantity).name)] = values
            tables[text_of(info.maps[index].name)] = in_parts(cells)
        return tables

    @exclusive
    def fields(self) -> dict[str, Table]:
        """The scene's `fields`, with the columns of their CSVs. Cells are in rows along x, then y, then z."""
        info, tables = self._scene_info(), {}
        for index in range(info.mean_field_count):
            found = fetch("pt_mean_field", lib.pt_sim_mean_field, self._sim, index)
            tables[text_of(info.mean_fields[index].name)] = in_parts(members_of(found.cells, found.count))
        return tables

    @exclusive
    def get(self, path: str = "") -> Any:
        """The value in the scene that a path leads to, as in "materials.sand.friction". With none, the scene."""
        return json.loads(text_of(fetch("char *", lib.pt_sim_get, self._sim, c_text(path))[0]))

    @exclusive
    def info(self) -> dict[str, Any]:
        """What follows from the scene as it was loaded or last set, such as "dt_limit", "mass" and "shapes"."""
        info = self._scene_info()
        lists = {"materials": info.material_count, "shapes": info.shape_count, "bodies": info.body_count,
                 "mean_fields": info.mean_field_count}
        return {**values_in(info[0]), **{name: values_in(getattr(info, name)[0:count]) if count else []
                                         for name, count in lists.items()}}

    # ---- Changing ----

    def _edit(self, function: Callable[..., int], *arguments: object) -> None:
        call(function, self._sim, *arguments)
        if self._recording is not None:
            self._recording.note_edit()

    def _rebuild(self, function: Callable[..., int], *arguments: object) -> None:
        """For an edit after which steps may take far longer."""
        self._stride = 1
        self._edit(function, *arguments)
        self._warn_of_scene()

    @exclusive
    def __setitem__(self, name: str, values: ArrayLike | Tensor) -> None:
        """Sets a whole column. An array on the simulation's GPU is taken from there."""
        kept, column = Kept(), self._column(name)
        gpu = (CUDA, self._info().gpu) if self.backend == "cuda" else None
        if gpu and isinstance(values, Tensor) and values.__dlpack_device__() == gpu:
            kept(borrow(values, column))
            self._edit(lib.pt_sim_set_device_column, column)
            return
        given = np.from_dlpack(values) if isinstance(values, DeviceColumn) else np.asarray(values)
        if given.dtype.kind in "UO" and name in COLOURS and lib.pt_field_describe(COLOURS[name]).is_categorical:
            known = {text: number for number, text in enumerate(self.names(name))}
            given = np.vectorize(lambda text: choice(f"'{name}'", str(text), known), [int])(given)
        column.data = kept(ffi.from_buffer(numbers_for(name, given, DTYPES[column.type], shape_of(column))))
        self._edit(lib.pt_sim_set_column, column)

    @exclusive
    def set(self, path: str | Overrides, value: Any = NOTHING) -> None:
        """Changes the scene as --set changes a snapshot. A dict makes several changes at once; None removes."""
        if isinstance(path, str) == (value is NOTHING):
            raise TypeError("set takes a path and a value, or a dict of them")
        kept = Kept()
        self._rebuild(lib.pt_sim_set, *kept.texts(assignments({path: value} if isinstance(path, str) else path)))

    @exclusive
    def add(self, position: ArrayLike, *, radius: ArrayLike | None = None, velocity: ArrayLike | None = None,
            spin: ArrayLike | None = None, orientation: ArrayLike | None = None, material: str | None = None,
            shape: str | None = None, group: str | None = None, frozen: bool = False,
            temperature: ArrayLike | None = None) -> Array:
        """Adds a particle at each position, and gives the new ids. One value may stand for all of them."""
        kept, made = Kept(), ffi.new("pt_particles_def *", lib.pt_default_particles_def())
        made.count = count = len(np.atleast_2d(position)) if np.size(position) else 0
        if count == 0:
            return np.empty(0, np.uint32)
        if np.shape(position)[-1:] != (3,):
            raise InputError(f"'position' takes rows of x, y and z, but was given the shape {np.shape(position)}")
        for member, name, values, width in (("positions", "position", position, (3,)), ("radii", "radius", radius, ()),
                                            ("velocities", "velocity", velocity, (3,)), ("spins", "spin", spin, (3,)),
                                            ("orientations", "orientation", orientation, (4,)),
                                            ("temperatures", "temperature", temperature, ())):
            if values is not None:
                array = kept(numbers_for(name, values, np.dtype(float), (count, *width)))
                setattr(made, member, ffi.cast("void *", array.ctypes.data))
        for member, text in (("material", material), ("shape", shape), ("group", group)):
            if text is not None:
                setattr(made, member, kept(c_text(text)))
        if np.ndim(frozen) > 0:
            raise InputError("'frozen' is one value for all the new particles")
        made.frozen = bool(frozen)
        ids = ffi.new("pt_id_range *")
        self._rebuild(lib.pt_sim_add_particles, made, ids)
        return np.arange(ids.first, ids.first + ids.count, dtype=np.uint32)

    @exclusive
    def remove(self, ids: ArrayLike | Iterable[int]) -> None:
        """Removes the particles with these ids, or those where a mask is true."""
        given = np.asarray(list(ids) if isinstance(ids, Set | Iterator) else ids)
        if given.ndim > 1:  # as from np.where, whose row numbers would be taken for ids
            raise InputError(f"remove takes a list of ids or a mask, but was given the shape {given.shape}")
        if given.dtype == bool:
            if given.shape != (self.count,):
                raise InputError(f"a mask needs the shape {(self.count,)}, but has {given.shape}")
            given = self["id"][given]
        array = numbers_for("ids", given.ravel(), np.dtype(np.int64), (given.size,))
        self._rebuild(lib.pt_sim_remove_particles, ffi.from_buffer("int64_t[]", array), array.size)

    # ---- Files and pictures ----

    @exclusive
    def save(self, path: FilePath) -> None:
        """A snapshot, from which a Simulation or the program goes on to the same bits."""
        call(lib.pt_sim_save, self._sim, c_path(path))

    @exclusive
    def export(self, path: FilePath) -> None:
        """The particles as .csv, .vtp, .data or .dump, by the extension."""
        call(lib.pt_sim_export, self._sim, c_path(path))

    @exclusive
    def record(self, out: FilePath, *, formats: str | Iterable[str] = "vtp", force: bool = False) -> Recorder:
        """Opens an output folder, for a run that Python steers. It ends any earlier recording."""
        folder, made = c_path(out), ffi.new("pt_recorder_def *", lib.pt_default_recorder_def())
        made.folder, made.formats, made.replace = folder, format_flags(formats), bool(force)
        self._ends_recording.close()  # two would each take a part of the mean loads and the sinks' logs
        self._recording = self._ends_recording.enter_context(Recording(self._sim, made))
        return Recorder(self, self._recording)

    @exclusive
    def picture(self, size: tuple[int, int] = (640, 400), *, color: str | None = None,
                range: tuple[float, float] | None = None, azimuth: float | None = None,
                elevation: float | None = None) -> Picture:
        """As the scene's `view` says, but for what is given here."""
        width, height = (whole("a picture's size", side, 1, lib.PT_MAX_PICTURE_SIZE) for side in size)
        view = ffi.new("pt_view *", lib.pt_sim_view(self._sim))
        colours = {name: field for name, field in COLOURS.items() if not view.lacks[field]}
        view.color = view.color if color is None else choice("color", color, colours)
        if range is not None and not (len(range) == 2 and range[0] < range[1]):
            raise InputError(f"range must be two numbers that rise, but is {range}")
        view.range[view.color] = list(view.range[view.color] if range is None else range)
        view.azimuth = view.azimuth if azimuth is None else azimuth
        view.elevation = view.elevation if elevation is None else elevation
        pixels = np.empty((height, width, 3), np.uint8)
        call(lib.pt_sim_draw, self._sim, view, (width, height), ffi.from_buffer("uint8_t[]", pixels))
        return Picture(pixels)

    @exclusive
    def _repr_png_(self) -> bytes | None:
        return self.picture().png() if self._free.alive else None

    @exclusive
    def __repr__(self) -> str:
        if not self._free.alive:
            return "<Simulation, closed>"
        return f"<Simulation of {self.count:,} particles at step {self.step:,} ({self.time:.6g} s), on {self.backend}>"
