"""A flat-bottomed silo that drains by Beverloo's law, with analytic walls or a mesh."""
import math
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, product
from pathlib import Path
from statistics import fmean
from typing import Any

import particles_dem as dem

from validation.measures import MM, Point, evenly_spaced, fit_line, packing_fraction
from validation.results import Figure, Outcome
from validation.runner import SCENES, SEEDS, Runner, final_grains
from validation.tables import column_mean, reference

SCENE = SCENES / "silo.yaml"
RADIUS, HEIGHT, OPENING_TIME = 0.045, 0.28, 0.6
GRAIN_DIAMETER, DENSITY, GRAVITY = 0.005, 2500, 9.81
SLAB_BOTTOM, SLAB_TOP = 0.015, 0.085
INTERVAL, STEADY_FROM = 0.01, 0.3
FIXED_K = 1.5
MESH_SIDES = 96


@dataclass(frozen=True)
class Hole:
    diameter: float
    duration: float
    tolerance: float

    @property
    def label(self) -> str:
        return f"D = {MM * self.diameter:g} mm"


HOLES = (Hole(0.025, 1.2, 0.10), Hole(0.030, 1.1, 0.07), Hole(0.035, 1.0, 0.06))
MESH_HOLE = HOLES[1]


@dataclass(frozen=True)
class Discharge:
    mass_by_time: list[Point]

    @property
    def rate(self) -> float:
        return -fit_line(self.mass_by_time[round(STEADY_FROM / INTERVAL):])[0]


def drain(runner: Runner, name: str, filled: dem.Output, hole: Hole, **options: Any) -> Discharge:
    run = runner.run(name, filled.snapshot, time=hole.duration, stats_every=f"{INTERVAL}s", **options)
    return Discharge(list(zip(run.stats["time"] - OPENING_TIME, run.stats["held_mass"])))


# Cached, because one filling serves every hole, and both cases need the analytic silo's rate.
@cache
def fill(runner: Runner, seed: int) -> dem.Output:
    return runner.run(f"silo-{seed}", SCENE, time=OPENING_TIME, seed=seed)


@cache
def drain_analytic(runner: Runner, hole: Hole, seed: int) -> Discharge:
    return drain(runner, f"silo-{seed}-{hole.diameter}", fill(runner, seed), hole,
                 set={"walls.floor.disk.hole": hole.diameter / 2})


def bulk_density(runner: Runner, seed: int) -> float:
    grains = final_grains(fill(runner, seed))
    return DENSITY * packing_fraction(grains, math.pi * RADIUS ** 2, SLAB_BOTTOM, SLAB_TOP)


def beverloo_rate(c: float, k: float, density: float, diameter: float) -> float:
    return c * density * math.sqrt(GRAVITY) * math.pow(diameter - k * GRAIN_DIAMETER, 2.5)


def fit_beverloo(rates: list[Point], density: float) -> tuple[float, float]:
    """C and k, from the line that the law makes of the rate's 0.4th power."""
    slope, intercept = fit_line([(diameter, (rate / (density * math.sqrt(GRAVITY))) ** 0.4)
                                 for diameter, rate in rates])
    return slope ** 2.5, -intercept / (slope * GRAIN_DIAMETER)


def fit_beverloo_at_fixed_k(rates: list[Point], density: float) -> float:
    return fmean(rate / beverloo_rate(1, FIXED_K, density, diameter) for diameter, rate in rates)


def rate_figure(hole: Hole, discharges: list[Discharge]) -> Figure:
    return Figure(f"{hole.label}: flow, kg/s", fmean(discharge.rate for discharge in discharges),
                  column_mean(reference("bulk2_silo", D_m=hole.diameter), "rate_kg_s"), hole.tolerance)


def add_discharges(outcome: Outcome, hole: Hole, discharges: list[Discharge]) -> None:
    outcome.figures.append(rate_figure(hole, discharges))
    outcome.add_curve("rate", "particles", hole.label, ((MM * hole.diameter, one.rate) for one in discharges))
    outcome.add_curve("mass", "particles", hole.label,
                      ((samples[0][0], fmean(mass for _, mass in samples))
                       for samples in zip(*(one.mass_by_time for one in discharges))))


def measure(runner: Runner) -> Outcome:
    density = fmean(runner.each(lambda seed: bulk_density(runner, seed), SEEDS))
    runs = list(product(HOLES, SEEDS))
    discharges = dict(zip(runs, runner.each(lambda run: drain_analytic(runner, *run), runs)))
    outcome = Outcome()
    for hole in HOLES:
        add_discharges(outcome, hole, [discharges[hole, seed] for seed in SEEDS])
        rows = reference("bulk2_silo", D_m=hole.diameter)
        outcome.add_curve("rate", "LAMMPS", hole.label, ((MM * hole.diameter, row["rate_kg_s"]) for row in rows))
        outcome.add_curve("mass", "LAMMPS", hole.label, [(0, column_mean(rows, "mass_start_kg")),
                                                         (hole.duration, column_mean(rows, "mass_end_kg"))])

    rates = [(hole.diameter, discharge.rate) for (hole, _), discharge in discharges.items()]
    c, k = fit_beverloo(rates, density)
    expected = next(row for row in reference("bulk2_silo_beverloo") if row.cells["seed"] == "all")
    outcome.figures += [
        Figure(f"Beverloo's C at k = {FIXED_K}", fit_beverloo_at_fixed_k(rates, density), expected["C_at_k_1p5"], 0.05),
        Figure("Beverloo's C, fitted with k", c, expected["C"], None),
        Figure("Beverloo's k", k, expected["k"], None),
        Figure("bulk density, kg/m³", density, column_mean(reference("bulk2_silo"), "bulk_density_kg_m3"), None)]
    outcome.add_curve("rate", "theory", f"C = {c:.2f}, k = {k:.2f}",
                      ((MM * diameter, beverloo_rate(c, k, density, diameter))
                       for diameter in evenly_spaced(0.023, 0.037)))
    return outcome


def write_stl(path: Path, hole: Hole) -> None:
    """The floor and the tube as one surface, turned about z."""
    def vertex(corner: Point, side: int) -> str:
        radius, height = corner
        angle = math.tau * (side % MESH_SIDES) / MESH_SIDES
        return f"vertex {radius * math.cos(angle):.9g} {radius * math.sin(angle):.9g} {height:.9g}"

    lines = ["solid silo"]
    for (inner, outer), side in product(pairwise([(hole.diameter / 2, 0.0), (RADIUS, 0.0), (RADIUS, HEIGHT)]),
                                        range(MESH_SIDES)):
        a, b, c, d = vertex(inner, side), vertex(outer, side), vertex(outer, side + 1), vertex(inner, side + 1)
        for triangle in ((a, b, c), (a, c, d)):
            lines += ["facet normal 0 0 0", "outer loop", *triangle, "endloop", "endfacet"]
    path.write_text("\n".join([*lines, "endsolid silo", ""]), encoding="utf-8")


def drain_mesh(runner: Runner, mesh: Path, seed: int) -> Discharge:
    """The mesh has the floor in it from the start, so the gate is only a plug for the hole."""
    plug = {"center": [0, 0, 0], "normal": [0, 0, 1], "radius": MESH_HOLE.diameter / 2}
    walls = [{"name": "silo", "mesh": {"file": str(mesh)}}, {"name": "gate", "disk": plug, "until": OPENING_TIME}]
    filled = runner.run(f"mesh-{seed}", SCENE, time=OPENING_TIME, seed=seed, set={"walls": walls})
    return drain(runner, f"mesh-{seed}-open", filled, MESH_HOLE)


def measure_mesh(runner: Runner) -> Outcome:
    mesh = runner.scratch / "silo.stl"
    write_stl(mesh, MESH_HOLE)
    outcome = Outcome()
    add_discharges(outcome, MESH_HOLE, runner.each(lambda seed: drain_mesh(runner, mesh, seed), SEEDS))
    analytic = fmean(runner.each(lambda seed: drain_analytic(runner, MESH_HOLE, seed).rate, SEEDS))
    outcome.figures.append(Figure("the same, against our analytic walls", outcome.figures[0].measured, analytic,
                                  MESH_HOLE.tolerance))
    return outcome
