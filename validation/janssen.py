"""The stress down a tall silo against Janssen's law, from a field, a wall map and the mean loads."""
import math
from dataclasses import astuple, dataclass
from statistics import fmean

import particles_dem as dem

from validation.measures import MM, Point, evenly_spaced, scatter
from validation.results import Figure, Outcome
from validation.runner import SCENES, SEEDS, Runner
from validation.tables import Row, column_mean, rows_of

DIAMETER, THICKNESS = 0.04, 0.01  # of a layer, which is a cell of the field and a ring of the map
AREA, RING_AREA = math.pi * DIAMETER ** 2 / 4, math.pi * DIAMETER * THICKNESS
DENSITY, GRAVITY, WALL_FRICTION = 2500, 9.81, 0.5
STEADY_FROM, DURATION = 0.9, 1.4


@dataclass(frozen=True)
class Layer:
    """Stresses are in Pa."""
    z: float
    unit_weight: float  # N/m³
    vertical: float
    horizontal: float
    wall_pressure: float
    wall_shear: float  # downwards on the wall


def read_layer(cell: Row, tube: list[Row]) -> Layer:
    """The field's cell is a square, of which the tube takes only a part."""
    share = AREA / DIAMETER ** 2
    ring = [patch for patch in tube if abs(patch["z"] - cell["z"]) < THICKNESS / 2]
    return Layer(cell["z"], DENSITY * GRAVITY * cell["packing"] / share, cell["szz"] / share,
                 (cell["sxx"] + cell["syy"]) / 2 / share,
                 sum(patch["pressure"] * patch["area"] for patch in ring) / RING_AREA,
                 -sum(patch["traction_z"] * patch["area"] for patch in ring) / RING_AREA)


def read_layers(run: dem.Output) -> list[Layer]:
    """From the top down."""
    tube = rows_of(run.maps["tube"])
    return [read_layer(cell, tube) for cell in reversed(rows_of(run.fields["layers"]))]


def mean_layer(layers: tuple[Layer, ...]) -> Layer:
    return Layer(*map(fmean, zip(*map(astuple, layers))))


def share_of_weight(run: dem.Output, wall: str) -> float:
    steady = [row for row in rows_of(run.stats) if row["time"] > STEADY_FROM]
    return -column_mean(steady, f"{wall}_mean_fz") / (GRAVITY * steady[0]["mass"])


def unsupported_weights(layers: list[Layer]) -> list[float]:
    """At the middle of each layer: the weight above, less what the wall carries of it, over the cross-section."""
    gains = [layer.unit_weight * THICKNESS - layer.wall_shear * RING_AREA / AREA for layer in layers]
    return [sum(gains[:k]) + gain / 2 for k, gain in enumerate(gains)]


@dataclass(frozen=True)
class Janssen:
    unit_weight: float
    length: float  # λ

    @property
    def saturation(self) -> float:
        return self.unit_weight * self.length

    def stress(self, depth: float) -> float:
        return self.saturation * (1 - math.exp(-depth / self.length))

    def misfit(self, stresses: list[Point]) -> float:
        return scatter([stress - self.stress(depth) for depth, stress in stresses], fitted=1)


def fit_janssen(unit_weight: float, stresses: list[Point]) -> Janssen:
    laws = (Janssen(unit_weight, length) for length in evenly_spaced(0.001, 1, 10000))
    return min(laws, key=lambda law: law.misfit(stresses))


def wall_figures(bed: list[Layer], law: Janssen) -> list[Figure]:
    mean = mean_layer(tuple(bed))
    friction, ratio = mean.wall_shear / mean.wall_pressure, mean.wall_pressure / mean.vertical
    return [Figure("λ, mm: fitted, against D / (4 μ K)", MM * law.length, MM * DIAMETER / (4 * friction * ratio), 0.1),
            Figure("K: from the map, against the field's", ratio, mean.horizontal / mean.vertical, 0.03),
            Figure("μ: mobilised, against the coefficient", friction, WALL_FRICTION, None)]


def load_figures(runs: list[dem.Outcome]) -> list[Figure]:
    floor, tube = (fmean(share_of_weight(run, wall) for run in runs) for wall in ("floor", "tube"))
    return [Figure("load on the floor / weight", floor, 0, 0.25, relative=False),
            Figure("load on the floor and tube / weight", floor + tube, 1, 0.01)]


def measure(runner: Runner) -> Outcome:
    runs = runner.each(lambda seed: runner.run(f"janssen-{seed}", SCENES / "janssen.yaml", time=DURATION, seed=seed),
                       SEEDS)
    layers = [mean_layer(of_seeds) for of_seeds in zip(*map(read_layers, runs))]
    # The surface is where that of a level bed of the same weight would be.
    unit_weight = fmean(layer.unit_weight for layer in layers[len(layers) // 2:])
    surface = THICKNESS * sum(layer.unit_weight for layer in layers) / unit_weight
    bed = [layer for layer in layers if layer.z < surface]
    stresses = [(surface - layer.z, layer.vertical) for layer in bed]
    law = fit_janssen(unit_weight, stresses)
    imbalance = max((layer.vertical - weight for layer, weight in zip(layers, unsupported_weights(layers))), key=abs)

    outcome = Outcome([
        Figure("scatter about the law / saturation", law.misfit(stresses) / law.saturation, 0, 0.05, relative=False),
        *wall_figures(bed, law), *load_figures(runs),
        Figure("worst layer's imbalance / saturation", imbalance / law.saturation, 0, 0.03, relative=False)])
    depths = evenly_spaced(0, surface, 100)
    outcome.add_curve("stress", "particles", "", ((MM * depth, stress) for depth, stress in stresses))
    outcome.add_curve("stress", "theory", f"λ = {MM * law.length:.0f} mm",
                      ((MM * depth, law.stress(depth)) for depth in depths))
    outcome.add_curve("hydrostatic", "theory", "", ((MM * depth, unit_weight * depth) for depth in depths))
    outcome.add_curve("wall", "particles", "pressure", ((MM * (surface - at.z), at.wall_pressure) for at in bed))
    outcome.add_curve("wall", "particles", "shear", ((MM * (surface - at.z), at.wall_shear) for at in bed))
    return outcome
