"""Fits values of a scene to measured figures. SciPy and Matplotlib are slow to import, so that waits for a call."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .._calls import FilePath
from .._definitions import Backend, Overrides, Scene
from .result import Calibration, CalibrationError, CalibrationWarning

__all__ = ["Calibration", "CalibrationError", "CalibrationWarning", "calibrate"]


def calibrate(scene: Scene | None = None, *, fit: Mapping[str, Sequence[float]],
              targets: Mapping[str, float] | None = None, tolerances: Mapping[str, float | str] | None = None,
              tests: Sequence[Mapping[str, Any]] | None = None, time: float | None = None, steps: int | None = None,
              until: str | None = None, set: Overrides | None = None, count: int | None = None,
              paths: Mapping[str, str | Sequence[str]] | None = None, stats_every: int | str | None = None,
              seed: int = 1, batch: int | None = None, max_runs: int | None = None, out: FilePath | None = None,
              force: bool = False, backend: Backend = "auto", device: int = 0, threads: int | None = None,
              progress: Callable[[str], object] | None = None) -> Calibration:
    """Finds the values, each within its range in `fit`, at which the mean over seeds meets the `targets`.

    A target is one of the scene's `results`, or a column of its last row of statistics. A tolerance is a number, or
    text as in "2%". In place of one scene, `tests` lists several, each a dict with its `scene` and any of the
    arguments from `targets` to `paths` that differ. `progress` is given a line of text before each batch.

    Unless the result's status is "met", there is a CalibrationWarning that says why.
    """
    given = dict(locals())
    from .job import JOB_KEYS, parse_job
    from .procedure import carry_out

    result = carry_out(parse_job({key: given[key] for key in JOB_KEYS}), force, progress)
    if not result.ok:
        warnings.warn(" ".join(result.notes), CalibrationWarning, stacklevel=2)
    return result
