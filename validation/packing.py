"""A bed that settles under gravity, with and without friction."""
import math
from bisect import bisect_left
from dataclasses import dataclass
from statistics import fmean

from validation.measures import MM, centre_of_mass, packing_fraction
from validation.results import Figure, Outcome
from validation.runner import SEEDS, Runner, final_grains
from validation.tables import TEST_DATA, Row, column_mean, reference

WIDTH = 0.06
SLAB_BOTTOM, SLAB_TOP = 0.015, 0.065
LAYER = 0.005
LAYER_BOTTOMS = [k * 0.001 for k in range(100)]
PACKING_TOLERANCE, COORDINATION_TOLERANCE = 0.005, 0.10


@dataclass(frozen=True)
class Bed:
    packing: float
    coordination: float
    centre_height: float
    packing_by_layer: list[float]


def coordination_in_slab(grains: list[Row]) -> float:
    rising = sorted((grain["z"], grain["x"], grain["y"], grain["radius"]) for grain in grains)
    heights = [z for z, *_ in rising]
    reach = 2 * max(radius for *_, radius in rising)

    def touching(z: float, x: float, y: float, radius: float) -> int:
        near = rising[bisect_left(heights, z - reach):bisect_left(heights, z + reach)]
        return sum(0 < math.hypot(math.remainder(x - x2, WIDTH), math.remainder(y - y2, WIDTH), z - z2) < radius + r2
                   for z2, x2, y2, r2 in near)

    return fmean(touching(*grain) for grain in rising if SLAB_BOTTOM <= grain[0] < SLAB_TOP)


def settle(runner: Runner, friction: float, seed: int) -> Bed:
    grains = final_grains(runner.run(f"bed-{friction}-{seed}", TEST_DATA / "scenes" / "settled-bed.yaml",
                                     time=1.5, seed=seed, set={"materials.grain.friction": friction}))
    return Bed(packing_fraction(grains, WIDTH ** 2, SLAB_BOTTOM, SLAB_TOP), coordination_in_slab(grains),
               centre_of_mass(grains, "z"),
               [packing_fraction(grains, WIDTH ** 2, bottom, bottom + LAYER) for bottom in LAYER_BOTTOMS])


def measure(runner: Runner) -> Outcome:
    outcome = Outcome()
    for friction in (0, 0.5):
        beds = runner.each(lambda seed: settle(runner, friction, seed), SEEDS)
        rows = reference("bulk1_settled_bed", mu=friction)
        label = f"μ = {friction}"
        packing = column_mean(rows, "packing_fraction")
        outcome.figures += [
            Figure(f"{label}: packing fraction", fmean(bed.packing for bed in beds), packing, PACKING_TOLERANCE,
                   relative=False),
            Figure(f"{label}: contacts per grain", fmean(bed.coordination for bed in beds),
                   column_mean(rows, "coordination"), COORDINATION_TOLERANCE, relative=False),
            Figure(f"{label}: centre of mass z, mm", MM * fmean(bed.centre_height for bed in beds),
                   MM * column_mean(rows, "centre_of_mass_z_m"), 0.015)]
        outcome.add_curve("seeds", "particles", label, ((bed.packing, bed.coordination) for bed in beds))
        outcome.add_curve("seeds", "LAMMPS", label, ((row["packing_fraction"], row["coordination"]) for row in rows))
        outcome.add_curve("profile", "particles", label,
                          ((MM * (bottom + LAYER / 2), fmean(bed.packing_by_layer[k] for bed in beds))
                           for k, bottom in enumerate(LAYER_BOTTOMS)))
        outcome.add_curve("profile", "LAMMPS", label, [(MM * SLAB_BOTTOM, packing), (MM * SLAB_TOP, packing)])
    return outcome
