"""Writing the output folder of a run that Python steers."""
from typing import TYPE_CHECKING, Any

from ._calls import call, create
from ._capi import ffi, lib
from .errors import InputError

if TYPE_CHECKING:
    from .simulation import Simulation


def release(recorder: Any) -> None:
    """It writes nothing in the background, so each failure has been raised already."""
    lib.pt_recorder_close(recorder, ffi.new("pt_error *"))


class Recorder:
    """Writes an output folder, a frame at a time. `close`, or the end of a `with`, writes final.snap."""

    def __init__(self, simulation: "Simulation", definition: Any) -> None:
        """The simulation owns the handle, which must be freed before it is."""
        self._simulation = simulation
        handle = create("pt_recorder", release, lib.pt_recorder_open, simulation._sim, definition)
        self._open = [simulation._recording.enter_context(handle)]
        simulation._recording.callback(self._open.clear)
        self._step_of_row: int | None = None

    def row(self) -> None:
        """A row of stats.csv, unless this step has one."""
        with self._simulation._turnstile, self._simulation._lock:
            if not self._open:
                raise InputError("this recorder is closed, or its simulation was closed, rewound or recorded anew")
            if self._step_of_row != self._simulation.step:
                call(lib.pt_record_stats, *self._open)
                self._step_of_row = self._simulation.step

    def frame(self) -> None:
        """A frame of the present step, with its row."""
        with self._simulation._turnstile, self._simulation._lock:
            self.row()
            call(lib.pt_record_frame, *self._open)

    def close(self) -> None:
        self.__exit__(None)

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(self, raised: object, *details: object) -> None:
        with self._simulation._turnstile, self._simulation._lock:
            if self._open:
                with self._simulation._recording:
                    if raised is None:
                        call(lib.pt_record_final, *self._open)
