"""Heat that flows along a row of grains, which two walls press together."""
import math

import particles_dem as dem

from validation.results import Figure, Outcome
from validation.runner import Runner
from validation.tables import Row, reference

TOLERANCE, KELVIN_TOLERANCE = 0.002, 0.2
STEADY_TIME = 4


def wall_of(row: Row, name: str, x: float, facing: int) -> dict[str, object]:
    wall: dict[str, object] = {"name": name, "material": "wall",
                               "plane": {"point": [x, 0, 0], "normal": [facing, 0, 0]}}
    if f"T_wall_{name}" in row:
        wall["temperature"] = row[f"T_wall_{name}"]
    return wall


def start(runner: Runner, row: Row) -> dem.Simulation:
    first = row["R_m"] - row["wall_overlap_m"]
    places = [first + k * (2 * row["R_m"] - row["overlap_m"]) for k in range(round(row["N"]))]
    materials = {name: {"density": row["rho_kg_m3"], "young": row["E_Pa"], "poisson": row["nu"], "restitution": 0.3,
                        "friction": 0.5, "real_young": row["E_real_Pa"], "heat_capacity": row["c_J_kgK"],
                        "conductivity": row[f"k_{name}"]} for name in ("odd", "even", "wall")}
    grains = [{"material": "even" if k % 2 else "odd", "radius": row["R_m"], "positions": [[x, 0, 0]],
               "temperature": row["T_rest0" if k else "T_first0"]} for k, x in enumerate(places)]
    walls = [wall_of(row, "first", 0, 1), wall_of(row, "last", places[-1] + first, -1)]
    return runner.lab({"dt": "auto", "materials": materials, "particles": grains, "walls": walls})


def figures_of(sim: dem.Simulation, row: Row) -> list[Figure]:
    label = f"{row['N']:.0f} grains" + (", softened" if row["E_real_Pa"] != row["E_Pa"] else "")
    figures = []
    if difference := row["T_first0"] - row["T_rest0"]:
        sim.advance(steps=1)
        capacity = 4 / 3 * math.pi * row["R_m"] ** 3 * row["rho_kg_m3"] * row["c_J_kgK"]
        flow = capacity * (float(sim["temperature"][1]) - row["T_rest0"]) / sim.time
        figures.append(Figure(f"{label}: conductance, mW/K", 1000 * flow / difference, 1000 * row["H_W_K"], TOLERANCE))
    sim.advance(time=row["t_s"] - sim.time)
    figures += [Figure(f"{label}: the {name} at {row['t_s']:g} s, K", float(sim["temperature"][index]),
                       row[f"T_{name}"], KELVIN_TOLERANCE, relative=False)
                for name, index in (("first", 0), ("last", -1))]
    if "steady_W" in row:
        sim.advance(time=STEADY_TIME - sim.time)
        sim.restart_means()
        sim.advance(steps=100)
        figures += [Figure(f"{label}: steady flow {way}, W", sign * sim.stats()[f"{wall}_heat"], row["steady_W"],
                           TOLERANCE) for way, wall, sign in (("in", "first", 1), ("out", "last", -1))]
    return figures


def measure(runner: Runner) -> Outcome:
    outcome = Outcome()
    for row in reference("m7_heat"):
        with start(runner, row) as sim:
            outcome.figures += figures_of(sim, row)
    return outcome
