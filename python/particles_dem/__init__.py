"""Granular matter by the discrete element method, on a GPU or a CPU, with the same bits from both.

>>> sim = Simulation("hopper", count=5000)
>>> sim.advance(time=0.1)
>>> heights = sim["position"][:, 2]
"""
from . import _calls
from ._capi import lib as _lib
from ._definitions import Backend, Scene
from .calibration import Calibration, CalibrationError, CalibrationWarning, calibrate
from .device import DeviceColumn
from .errors import Error, InputError, SceneWarning, UnknownName, UnstableError
from .output import Frame, Output, read
from .picture import Picture
from .recorder import Recorder
from .runs import Case, Outcome, Sweep, run, sweep
from .simulation import Simulation
from .table import Table

__all__ = ["Backend", "Calibration", "CalibrationError", "CalibrationWarning", "Case", "DeviceColumn", "Error", "Frame",
           "InputError", "Outcome", "Output", "Picture", "Recorder", "Scene", "SceneWarning", "Simulation", "Sweep",
           "Table", "UnknownName", "UnstableError", "calibrate", "read", "run", "scenes", "sweep"]
__version__ = _calls.text_of(_lib.pt_version())


def scenes() -> dict[str, str]:
    """The YAML of each built-in scene, by its name."""
    return {_calls.text_of(scene.name): _calls.text_of(scene.yaml) for scene in _calls.listed(_lib.pt_builtin_at)}
