"""A column of grains with rolling resistance that collapses on a floor."""
import math
from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate, groupby
from pathlib import Path
from statistics import fmean
from typing import Any

from validation.measures import MM, Point, centre_of_mass, evenly_spaced, fit_line, volume
from validation.results import Figure, Outcome
from validation.runner import SCENES, SEEDS, Runner, final_grains
from validation.tables import Row, column_mean, reference

RELEASE_TIME, SPREADING_TIME = 0.6, 2.0
BIN = 0.01
# Each has its column in the reference tables, and its tolerance.
LENGTHS = (("height at release", "H0_m", 0.02), ("x50", "x50_m", 0.05), ("x90, the run-out", "x90_m", 0.05),
           ("x99", "x99_m", 0.15), ("centre of mass x", "centre_of_mass_x_m", 0.05),
           ("centre of mass z", "centre_of_mass_z_m", 0.05))


@dataclass(frozen=True)
class Collapse:
    standing: list[Row]  # at release
    grains: list[Row]  # of the deposit, from the back wall outwards

    @staticmethod
    def of(standing: list[Row], fallen: list[Row]) -> "Collapse":
        return Collapse(standing, sorted(fallen, key=lambda grain: grain["x"]))

    def reaches(self, percents: list[float]) -> list[float]:
        """For each share of the mass, the x of the grain that completes it."""
        summed = list(accumulate(map(volume, self.grains)))
        return [self.grains[bisect_left(summed, percent / 100 * summed[-1])]["x"] for percent in percents]

    def heights(self) -> list[Point]:
        return [((index + 0.5) * BIN, 2 * centre_of_mass(list(binned), "z"))
                for index, binned in groupby(self.grains, key=lambda grain: math.floor(grain["x"] / BIN))]

    def slope_degrees(self) -> float:
        heights = self.heights()
        peak = max(height for _, height in heights)
        flank = [(x, height) for x, height in heights if 0.25 * peak <= height <= 0.85 * peak]
        return math.degrees(math.atan(-fit_line(flank)[0]))

    def summary(self) -> dict[str, float]:
        """By the columns of the reference tables."""
        return {"H0_m": 2 * centre_of_mass(self.standing, "z"),
                **dict(zip(("x50_m", "x90_m", "x99_m"), self.reaches([50, 90, 99]))),
                **{f"centre_of_mass_{axis}_m": centre_of_mass(self.grains, axis) for axis in "xz"},
                "slope_deg": self.slope_degrees()}


def collapse(runner: Runner, name: str, scene: Path, spreading_time: float, **options: Any) -> Collapse:
    standing = runner.run(name, scene, time=RELEASE_TIME, **options)
    fallen = runner.run(f"{name}-fallen", standing.snapshot, time=spreading_time)
    return Collapse.of(final_grains(standing), final_grains(fallen))


def figures_of(prefix: str, collapses: list[Collapse], rows: list[Row]) -> list[Figure]:
    summaries = [one.summary() for one in collapses]
    ours = {column: fmean(summary[column] for summary in summaries) for column in summaries[0]}
    return [*(Figure(f"{prefix}{name}, mm", MM * ours[column], MM * column_mean(rows, column), tolerance)
              for name, column, tolerance in LENGTHS),
            Figure(f"{prefix}slope, degrees", ours["slope_deg"], column_mean(rows, "slope_deg"), 2.5, relative=False)]


def add_curves(outcome: Outcome, label: str, collapses: list[Collapse], rows: list[Row]) -> None:
    percents = evenly_spaced(0, 99.5, 200)
    mean_reaches = map(fmean, zip(*(one.reaches(percents) for one in collapses)))
    outcome.add_curve("deposit", "particles", label,
                      ((round(MM * grain["x"], 2), round(MM * grain["z"], 2)) for grain in collapses[0].grains))
    outcome.add_curve("reach", "particles", label, zip((MM * x for x in mean_reaches), percents))
    outcome.add_curve("reach", "LAMMPS", label,
                      ((MM * column_mean(rows, f"x{percent}_m"), percent) for percent in (50, 90, 99)))


def measure(runner: Runner) -> Outcome:
    outcome = Outcome()
    for rolling_friction in (0.1, 0.3):
        collapses = runner.each(
            lambda seed: collapse(runner, f"column-{rolling_friction}-{seed}", SCENES / "column.yaml", SPREADING_TIME,
                                  seed=seed, set={"materials.grain.rolling_friction": rolling_friction}),
            SEEDS)
        rows = reference("bulk3_column_collapse", mu_r=rolling_friction)
        label = f"μr = {rolling_friction}"
        outcome.figures += figures_of(f"{label}: ", collapses, rows)
        add_curves(outcome, label, collapses, rows)
    return outcome
