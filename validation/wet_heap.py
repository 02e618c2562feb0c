"""The built-in heap of damp sand, which must stand steeper than the same sand does dry."""
import math
from dataclasses import dataclass
from statistics import fmean, median

from validation.measures import MM, centre_of_mass
from validation.results import Figure, Outcome, above
from validation.runner import BUILT_IN, SEEDS, Runner, final_grains
from validation.tables import Row

SCENE = BUILT_IN / "wet-sand.yaml"
DURATION = 3
CONE_TOLERANCE = 5  # degrees
SECTION = 0.006  # thick


@dataclass(frozen=True)
class Heap:
    slope: float
    grains: list[Row]

    @property
    def axis(self) -> tuple[float, float]:
        return centre_of_mass(self.grains, "x"), centre_of_mass(self.grains, "y")

    @property
    def half_radius(self) -> float:
        """Half of a cone's mass lies within half of its radius."""
        axis = self.axis
        return median(math.dist((grain["x"], grain["y"]), axis) for grain in self.grains)

    @property
    def cone_slope(self) -> float:
        """Of the cone with this spread and this centre of mass, which lies at a quarter of its height."""
        return math.degrees(math.atan2(4 * centre_of_mass(self.grains, "z"), 2 * self.half_radius))


def pour(runner: Runner, kind: str, seed: int) -> Heap:
    changes = {"materials.sand.liquid_content": 0} if kind == "dry" else {}
    run = runner.run(f"{kind}-heap-{seed}", SCENE, set=changes, seed=seed, time=DURATION)
    return Heap(run.last["pile_slope"], final_grains(run))


def add_section(outcome: Outcome, kind: str, seed: int, heap: Heap) -> None:
    label = f"{kind}, seed {seed}: {heap.slope:.1f}°"
    x, y = heap.axis
    outcome.add_curve(kind, "particles", label, ((MM * (grain["x"] - x), MM * grain["z"]) for grain in heap.grains
                                                 if abs(grain["y"] - y) < SECTION / 2))
    # The cone at the probe's slope that has the volume of the one above.
    rise = math.tan(math.radians(heap.slope))
    radius = MM * 2 * heap.half_radius * (math.tan(math.radians(heap.cone_slope)) / rise) ** (1 / 3)
    outcome.add_curve(kind, "theory", label, [(-radius, 0), (0, rise * radius), (radius, 0)])


def measure(runner: Runner) -> Outcome:
    outcome = Outcome()
    slopes = {}
    for kind in ("dry", "wet"):
        heaps = runner.each(lambda seed: pour(runner, kind, seed), SEEDS)
        slopes[kind] = [heap.slope for heap in heaps]
        outcome.figures.append(Figure(f"{kind}: slope, against that of its cone, degrees", fmean(slopes[kind]),
                                      fmean(heap.cone_slope for heap in heaps), CONE_TOLERANCE, relative=False))
        for seed, heap in zip(SEEDS, heaps):
            add_section(outcome, kind, seed, heap)
    outcome.figures.append(above("flattest wet, against steepest dry, degrees", min(slopes["wet"]), max(slopes["dry"])))
    return outcome
