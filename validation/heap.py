"""A column of clumps that collapses into a heap, against LAMMPS's fix rigid."""
from statistics import fmean

from validation.column import Collapse, add_curves, collapse, figures_of
from validation.measures import packing_fraction
from validation.results import Figure, Outcome
from validation.runner import SCENES, Runner
from validation.tables import column_mean, reference

SCENE, TABLE = SCENES / "clump-heap.yaml", "bulk6_clump_heap"
SPREADING_TIME = 1.0
COLUMN_AREA, SLAB_BOTTOM, SLAB_TOP = 0.06 * 0.04, 0.015, 0.06
PACKING_TOLERANCE = 0.01


def packing_at_release(heap: Collapse) -> float:
    """A clump that the slab cuts counts as the sphere of its volume."""
    return packing_fraction(heap.standing, COLUMN_AREA, SLAB_BOTTOM, SLAB_TOP)


def measure(runner: Runner) -> Outcome:
    rows = reference(TABLE)
    heaps = runner.each(lambda seed: collapse(runner, f"heap-{seed}", SCENE, SPREADING_TIME, seed=seed),
                        (round(row["seed"]) for row in rows))
    outcome = Outcome([Figure("packing fraction at release", fmean(map(packing_at_release, heaps)),
                              column_mean(rows, "packing_fraction"), PACKING_TOLERANCE, relative=False),
                       *figures_of("", heaps, rows)])
    add_curves(outcome, "", heaps, rows)
    outcome.add_curve("seeds", "particles", "", ((packing_at_release(heap), heap.slope_degrees()) for heap in heaps))
    outcome.add_curve("seeds", "LAMMPS", "", ((row["packing_fraction"], row["slope_deg"]) for row in rows))
    return outcome
