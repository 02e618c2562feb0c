"""The ranges of the fitted values. The fit sees them as a unit cube, whose points are rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Range:
    name: str
    low: float
    high: float

    @property
    def logarithmic(self) -> bool:
        return self.low > 0 and self.high > 100 * self.low

    def at(self, share: float) -> float:
        if self.logarithmic:
            return float(self.low ** (1 - share) * self.high ** share)
        return float(self.low * (1 - share) + self.high * share)

    def share_of(self, value: float) -> float:
        if self.logarithmic:
            return float(np.log(value / self.low) / np.log(self.high / self.low))
        return (value - self.low) / (self.high - self.low)

    def rounded_at(self, share: float, resolution: float) -> float:
        """With no more digits than tell it from the value at `share + resolution`."""
        if not 0 < share < 1:
            return self.at(round(share))
        step = self.at(share + resolution) - self.at(share)
        return min(max(round(self.at(share), -int(np.floor(np.log10(step)))), self.low), self.high)


@dataclass(frozen=True)
class Window:
    """The part of the cube in which the fit is looking."""

    low: Array
    high: Array

    @staticmethod
    def whole(dimensions: int) -> "Window":
        return Window(np.zeros(dimensions), np.ones(dimensions))

    @property
    def width(self) -> Array:
        return self.high - self.low

    def is_near(self, points: Array) -> Mask:
        """Inside, or so little outside as to say how a surface runs at the faces."""
        margin = 0.2 * self.width
        return np.asarray(np.all((points >= self.low - margin) & (points <= self.high + margin), axis=1))

    def cuts_off(self, points: Array) -> bool:
        """Whether a point lies on a face that is not the end of a range."""
        return bool(np.any((points <= self.low) & (self.low > 0) | (points >= self.high) & (self.high < 1)))

    def around(self, points: Array) -> "Window":
        """The next window. It shrinks only so fast, as it rests on a surface that was fitted to this one."""
        low, high = points.min(axis=0), points.max(axis=0)
        half = np.maximum(0.7 * (high - low), np.maximum(self.width / 10, 1e-6))
        middle = (low + high) / 2
        return Window(np.maximum(middle - half, 0), np.minimum(middle + half, 1))

    def far_apart(self, points: Array, count: int) -> Array:
        """Takes in turn the point that is furthest from the first and from those taken."""
        scaled = points / self.width
        distances = np.linalg.norm(scaled - scaled[0], axis=1)
        taken = []
        for _ in range(count):
            taken.append(int(distances.argmax()))
            distances = np.minimum(distances, np.linalg.norm(scaled - scaled[taken[-1]], axis=1))
        return points[taken]

    def values_at(self, point: Array, ranges: Sequence[Range]) -> tuple[float, ...]:
        return tuple(span.rounded_at(share, width / 500)
                     for span, share, width in zip(ranges, point.tolist(), self.width.tolist()))
