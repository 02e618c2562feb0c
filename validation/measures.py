"""Measures of a heap of grains, all of one density, and fits."""
import math
from bisect import bisect_left
from itertools import pairwise
from typing import Iterable, Sequence

from validation.tables import Row

MM = 1000  # in a metre
SCATTERS_ALLOWED = 3  # the tolerance of an experiment, in standard deviations

Point = tuple[float, float]


def volume(grain: Row) -> float:
    return 4 / 3 * math.pi * grain["radius"] ** 3


def centre_of_mass(grains: Sequence[Row], axis: str) -> float:
    return sum(volume(grain) * grain[axis] for grain in grains) / sum(map(volume, grains))


def volume_below(grain: Row, level: float) -> float:
    radius = grain["radius"]
    cap = min(max(level - grain["z"] + radius, 0), 2 * radius)
    return math.pi * cap ** 2 * (radius - cap / 3)


def packing_fraction(grains: Sequence[Row], area: float, bottom: float, top: float) -> float:
    """Spheres that the slab's faces cut are counted exactly. Overlaps count twice."""
    return sum(volume_below(grain, top) - volume_below(grain, bottom) for grain in grains) / (area * (top - bottom))


def own_axes(clump: Row) -> list[list[float]]:
    """Where the x, y and z axes of its shape now point."""
    w, x, y, z = (clump[f"q{part}"] for part in "wxyz")
    return [[1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)],
            [2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)],
            [2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)]]


def dot(first: Iterable[float], second: Iterable[float]) -> float:
    return sum(a * b for a, b in zip(first, second, strict=True))


def fit_line(points: Sequence[Point]) -> tuple[float, float]:
    """The slope and the intercept, by least squares."""
    mean_x, mean_y = (sum(values) / len(points) for values in zip(*points))
    slope = fit_proportion((x - mean_x, y - mean_y) for x, y in points)
    return slope, mean_y - slope * mean_x


def fit_proportion(points: Iterable[Point]) -> float:
    """The slope of a line through the origin, by least squares."""
    listed = list(points)
    return sum(x * y for x, y in listed) / sum(x * x for x, _ in listed)


def scatter(residuals: Sequence[float], fitted: int) -> float:
    """The standard deviation about a curve with that many fitted constants."""
    return math.hypot(*residuals) / math.sqrt(len(residuals) - fitted)


def interpolate(points: Sequence[Point], x: float) -> float:
    after = bisect_left(points, x, lo=1, key=lambda point: point[0])
    (x0, y0), (x1, y1) = points[after - 1], points[after]
    return y0 + (y1 - y0) * (x - x0) / (x1 - x0)


def crossings(points: Sequence[Point], level: float = 0) -> list[float]:
    """Each x at which the line through the points passes that level."""
    return [x0 + (x1 - x0) * (level - y0) / (y1 - y0)
            for (x0, y0), (x1, y1) in pairwise(points) if (y0 < level) != (y1 < level)]


def evenly_spaced(first: float, last: float, count: int = 50) -> list[float]:
    return [first + (last - first) * k / (count - 1) for k in range(count)]
