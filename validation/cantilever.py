"""A row of bonded spheres that is held at one end and loaded at the other, against Timoshenko's beam."""
import math
from dataclasses import dataclass

import particles_dem as dem

from validation.measures import MM, Point, crossings
from validation.results import Figure, Outcome
from validation.runner import SCENES, Runner, final_grains
from validation.tables import Row, reference

SCENE = SCENES / "cantilever.yaml"
MICRO = 1e6
SMALL_LOAD_TOLERANCE, TOLERANCE = 0.005, 0.01
# In periods of the lowest mode, which a ramp of whole ones leaves still.
RAMP, LARGE_RAMP, HOLD, RINGING = 10, 40, 5, 8


@dataclass(frozen=True)
class Beam:
    runner: Runner
    name: str
    row: Row

    @property
    def length(self) -> float:
        return (self.row["N"] - 1) * self.row["L_m"]

    def settings(self) -> dict[str, object]:
        row = self.row
        root, *middle, tip = ([k * row["L_m"], 0, 0] for k in range(round(row["N"])))
        groups = {"root": [root], "middle": middle, "tip": [tip]}
        spheres = [{"name": name, "radius": row["R_m"], "positions": places, "frozen": name == "root"}
                   for name, places in groups.items()]
        glue = {"young": row["E_Pa"], "poisson": row["nu"], "radius": row["rb_m"] / row["R_m"]}
        return {"materials.grain.density": row["rho_kg_m3"], "bonds.glue": glue, "particles": spheres}

    def run(self, trial: str, periods: float, changes: dict[str, object], every: str | None = None) -> dem.Outcome:
        return self.runner.run(f"{self.name}-{trial}", SCENE, set=self.settings() | changes,
                               time=periods / self.row["f1_Hz"], stats_every=every)

    def load_slowly(self, trial: str, key: str, load: list[float], ramp: int = RAMP) -> list[Row]:
        """The spheres at rest, from the root to the tip."""
        table = [[0, [0, 0, 0]], [ramp / self.row["f1_Hz"], load]]
        return final_grains(self.run(trial, ramp + HOLD, {f"particles.tip.{key}": table}))

    def ringing(self) -> list[Point]:
        """The tip's deflection over time, under a sudden load and with little damping."""
        run = self.run("ringing", RINGING, {"particles.tip.force": [0, 0, self.row["F_N"]],
                                            "bonds.glue.damping": 0.01}, f"{0.02 / self.row['f1_Hz']}s")
        return list(zip(run.stats["time"], run.stats["end_z"]))


def add_beam(outcome: Outcome, beam: Beam) -> None:
    row = beam.row
    stretched = beam.load_slowly("stretch", "force", [row["F_N"], 0, 0])[-1]
    deflected = beam.load_slowly("deflection", "force", [0, 0, row["F_N"]])[-1]
    twisted = beam.load_slowly("twist", "torque", [row["T_Nm"], 0, 0])[-1]
    bent = beam.load_slowly("large", "force", [0, 0, row["F_large_N"]], LARGE_RAMP)
    ringing = beam.ringing()
    rises = crossings(ringing, row["deflection_m"])[::2]
    # Damping shortens the limit, and the reference has none.
    step_limit = dem.Simulation(SCENE, set=beam.settings() | {"bonds.glue.damping": 0}).info()["dt_limit"]

    label = f"{row['N']:.0f} spheres, {row['E_Pa'] / 1e9:g} GPa"
    figures = (("stretch, µm", stretched["x"] - beam.length, "stretch_m", MICRO, SMALL_LOAD_TOLERANCE),
               ("deflection, µm", deflected["z"], "deflection_m", MICRO, SMALL_LOAD_TOLERANCE),
               ("twist, mrad", 2 * math.atan2(twisted["qx"], twisted["qw"]), "twist_rad", 1000, SMALL_LOAD_TOLERANCE),
               ("large load, along, mm", bent[-1]["x"] - beam.length, "large_along_m", MM, TOLERANCE),
               ("large load, across, mm", bent[-1]["z"], "large_across_m", MM, TOLERANCE),
               ("lowest frequency, Hz", (len(rises) - 1) / (rises[-1] - rises[0]), "f1_Hz", 1, TOLERANCE),
               ("limit of the step, µs", step_limit, "dt_limit_s", MICRO, TOLERANCE))
    outcome.figures += [Figure(f"{label}: {name}", scale * ours, scale * row[column], tolerance)
                        for name, ours, column, scale, tolerance in figures]
    outcome.add_curve("bent", "particles", label, ((MM * sphere["x"], MM * sphere["z"]) for sphere in bent))
    outcome.add_curve("bent", "theory", label,
                      [(MM * (beam.length + row["large_along_m"]), MM * row["large_across_m"])])
    outcome.add_curve("ringing", "particles", label,
                      ((time * row["f1_Hz"], z / row["deflection_m"]) for time, z in ringing))


def measure(runner: Runner) -> Outcome:
    outcome = Outcome()
    for number, row in enumerate(reference("m4_cantilever"), 1):
        add_beam(outcome, Beam(runner, f"cantilever-{number}", row))
    return outcome
