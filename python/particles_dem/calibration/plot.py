"""The response of each target to the fitted values."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .fitting import Fit
from .result import Calibration
from .search import Search

SHARES = np.linspace(0, 1, 61)


def draw(fit: Fit, result: Calibration) -> Figure:
    """A row for each target, and a column for each value. Two values get a map too."""
    overview, count = fit.overview(), len(fit.ranges)
    rows, columns = len(fit.targets), count + (count == 2)
    figure = Figure(figsize=(max(4.2 * columns, 6.4), 3.2 * rows + 0.8), layout="constrained")
    grid = figure.subplots(rows, columns, squeeze=False)
    for target, row in enumerate(grid):
        for value in range(count):
            _draw_section(row[value], fit, overview, result, target, value)
        if count == 2:
            _draw_map(row[2], fit, overview, result, target)
    figure.suptitle(result.status.capitalize() + ": " + ", ".join(
        f"{name} = {value:.4g}" for name, value in result.values.items()).replace("$", r"\$"), wrap=True)
    grid[0, 0].legend(fontsize=8)
    return figure


def _draw_section(axes: Axes, fit: Fit, overview: Search, result: Calibration, target: int, value: int) -> None:
    """Through the answer. Each run is shifted, along the surface, to where the other values are the fitted ones."""
    span, surface, name = fit.ranges[value], overview.surfaces[target], fit.targets[target].name
    check = result.checks[name]
    axes.axhspan(check.target - check.tolerance, check.target + check.tolerance, color="C2", alpha=0.3, label="target")

    points = fit.points()
    shifted = np.where(np.arange(len(fit.ranges)) == value, points, fit.search.best)
    figures = fit.figures()[:, target] + surface.estimate(shifted)[0] - surface.estimate(points)[0]
    axes.plot([trial.values[span.name] for trial in fit.trials], figures, ".", color="0.55", markersize=4,
              label="runs" if len(fit.ranges) == 1 else "runs, shifted to this section")

    line = np.tile(fit.search.best, (len(SHARES), 1))
    line[:, value] = SHARES
    means, errors, _ = surface.estimate(line)
    along = [span.at(share) for share in SHARES]
    axes.plot(along, means, color="C0", label="response")
    axes.fill_between(along, means - 2 * errors, means + 2 * errors, color="C0", alpha=0.2, linewidth=0)
    axes.errorbar(result.values[span.name], check.mean, 2 * check.error, fmt="o", color="C3", label="fresh seeds")
    axes.set_xscale("log" if span.logarithmic else "linear")
    axes.set_xlabel(span.name, parse_math=False)
    axes.set_ylabel(name, parse_math=False)


def _draw_map(axes: Axes, fit: Fit, overview: Search, result: Calibration, target: int) -> None:
    """Where the bands of two targets cross at an angle, they fix both values."""
    first, second = fit.ranges
    grid = np.stack(np.meshgrid(SHARES, SHARES), axis=-1).reshape(-1, 2)
    means = overview.surfaces[target].estimate(grid)[0].reshape(len(SHARES), -1)
    x, y = ([span.at(share) for share in SHARES] for span in fit.ranges)
    name = fit.targets[target].name
    check = result.checks[name]
    axes.contourf(x, y, means, [check.target - check.tolerance, check.target + check.tolerance], colors="C2", alpha=0.3)
    axes.clabel(axes.contour(x, y, means, colors="C0", linewidths=0.8), fontsize=8)
    axes.plot(*np.array([list(trial.values.values()) for trial in fit.trials]).T, ".", color="0.55", markersize=4)
    axes.plot(result.values[first.name], result.values[second.name], "o", color="C3")
    axes.set_xscale("log" if first.logarithmic else "linear")
    axes.set_yscale("log" if second.logarithmic else "linear")
    axes.set_xlabel(first.name, parse_math=False)
    axes.set_ylabel(second.name, parse_math=False)
    axes.set_title(name, fontsize=10, parse_math=False)
