"""What a calibration gives back."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from ..errors import Error

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from .fitting import Fit

Status = Literal["met", "out of reach", "not fixed", "not confirmed"]


class CalibrationError(Error):
    """Too many runs failed for there to be any answer."""


class CalibrationWarning(UserWarning):
    """There is an answer, but its status is not "met"."""


@dataclass(frozen=True)
class Trial:
    """One set of values with one seed, in every test scene."""

    batch: int
    stage: str  # "explore", "refine" or "confirm"
    seed: int
    values: dict[str, float]
    figures: dict[str, float]
    failure: str  # why a figure is NaN; or empty


@dataclass(frozen=True)
class Check:
    """How one target fared with fresh seeds at the fitted values."""

    target: float
    tolerance: float
    mean: float
    error: float  # the standard error of the mean
    scatter: float  # the standard deviation between seeds
    met: bool
    reach: tuple[float, float]  # the least and the most that the ranges give


@dataclass(frozen=True, repr=False)
class Calibration:
    status: Status
    values: dict[str, float]
    uncertainty: dict[str, float]  # standard errors, from the scatter; infinite for a value that is not fixed
    intervals: dict[str, tuple[float, float]]  # over which a value can meet the targets, if the others follow it
    checks: dict[str, Check]
    notes: list[str]  # why the status is what it is
    trials: list[Trial]
    _fit: "Fit" = field(compare=False)
    materials: dict[str, dict[str, Any]] = field(default_factory=dict)  # each that has a fitted value, whole

    @property
    def ok(self) -> bool:
        return self.status == "met"

    def plot(self) -> "Figure":
        """Each target against each value, with the runs."""
        from .plot import draw

        return draw(self._fit, self)

    def __repr__(self) -> str:
        values = [[name, f"{value:.10g}", _plus_minus(self.uncertainty[name]),
                   _from_to(self.intervals[name]) if self.status in ("met", "not fixed") else ""]
                  for name, value in self.values.items()]
        checks = [[name, f"{check.target:.6g} {_plus_minus(check.tolerance)}",
                   f"{check.mean:.5g} {_plus_minus(check.error)}", f"{check.scatter:.2g}", _from_to(check.reach),
                   "met" if check.met else "not met"] for name, check in self.checks.items()]
        return "\n\n".join([_table([["value", "fitted", "error", "meets the targets"], *values]),
                            _table([["target", "wanted", "fresh seeds", "scatter", "within reach", ""], *checks]),
                            "\n".join(self.notes)])


def _plus_minus(error: float) -> str:
    return "not fixed" if math.isinf(error) else f"+- {float(f'{error:.2g}'):g}"


def _from_to(ends: tuple[float, float]) -> str:
    return f"{ends[0]:.4g} to {ends[1]:.4g}"


def _table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
