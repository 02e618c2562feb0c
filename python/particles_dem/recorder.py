"""Writing the output folder of a run that Python steers."""
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ._calls import call, create
from ._capi import ffi, lib
from .errors import InputError, UnstableError

if TYPE_CHECKING:
    from .simulation import Simulation


def release(recorder: Any) -> None:
    """It writes nothing in the background, so each failure has been raised already."""
    lib.pt_recorder_close(recorder, ffi.new("pt_error *"))


class Recording:
    """The library's recorder. Its simulation owns it, and ends it before being freed or rewound."""

    def __init__(self, sim: Any, definition: Any) -> None:
        self._sim = sim
        self.handle = create("pt_recorder", release, lib.pt_recorder_open, sim, definition)
        self._step_of_row: int | None = None
        self._step_of_frame: int | None = None
        self._is_edited = False  # since that row

    def note_edit(self) -> None:
        self._is_edited = True

    def row(self) -> None:
        step = lib.pt_sim_describe(self._sim).step
        if step != self._step_of_row:
            call(lib.pt_record_stats, self.handle)
            self._step_of_row, self._is_edited = step, False

    def frame(self) -> None:
        self.row()
        if self._is_edited:
            raise InputError(f"step {self._step_of_row} was recorded before the last change, and a step is recorded "
                             "once; advance first, or record it only after the change")
        if self._step_of_frame != self._step_of_row:
            call(lib.pt_record_frame, self.handle)
            self._step_of_frame = self._step_of_row

    def end(self, completes: bool) -> None:
        if self.handle is None:
            return
        with self.handle:
            try:
                if completes:
                    self.row()
                    call(lib.pt_record_final, self.handle)
            finally:
                self.handle = None

    def __enter__(self) -> "Recording":
        return self

    def __exit__(self, raised: object, *details: object) -> None:
        with suppress(InputError, UnstableError):  # a new recording or a rewind is the way out of those
            self.end(raised is None)


class Recorder:
    """Writes an output folder, a frame at a time. `close`, or the end of a `with`, adds the last row and final.snap."""

    def __init__(self, simulation: "Simulation", recording: Recording) -> None:
        self._simulation, self._recording = simulation, recording

    def _open(self) -> Recording:
        if self._recording.handle is None:
            raise InputError("this recorder is closed, or its simulation was closed, rewound or recorded anew")
        return self._recording

    def row(self) -> None:
        """A row of stats.csv, unless this step has one. Its mean loads are those since the row before."""
        with self._simulation._turnstile, self._simulation._lock:
            self._open().row()

    def frame(self) -> None:
        """A frame of the present step, with its row, unless it has one."""
        with self._simulation._turnstile, self._simulation._lock:
            self._open().frame()

    def close(self) -> None:
        self.__exit__(None)

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(self, raised: object, *details: object) -> None:
        with self._simulation._turnstile, self._simulation._lock:
            self._recording.end(raised is None)
