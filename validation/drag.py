"""A lone sphere that falls through still water or air, against the terminal speed of Schiller and Naumann's drag."""
from validation.measures import MM
from validation.results import Figure, Outcome
from validation.runner import Runner
from validation.tables import Row, reference

TOLERANCE = 0.002
DURATION = 15  # in the times that a free fall takes to reach that speed


def terminal_speed(runner: Runner, row: Row) -> Figure:
    expected = row["v_schiller_naumann"]
    with runner.lab({"domain.periodic": ["x", "y", "z"], "gravity": [0, 0, -row["g"]], "dt": "auto",
                     "materials.grain.young": 1e4, "materials.grain.density": row["rho_kg_m3"],
                     "fluid": {"density": row["rho_fluid"], "viscosity": row["viscosity_Pa_s"]},
                     "particles": [{"diameter": row["d_m"], "positions": [[0, 0, 0]]}]}) as sim:
        sim.advance(time=DURATION * expected / row["g"])
        speed = -float(sim["velocity"][0, 2])
    fluid = "water" if row["rho_fluid"] == 1000 else "air"
    reynolds = row["rho_fluid"] * expected * row["d_m"] / row["viscosity_Pa_s"]
    return Figure(f"{MM * row['d_m']:g} mm in {fluid}, Re = {float(f'{reynolds:.2g}'):g}: speed, m/s", speed, expected,
                  TOLERANCE)


def measure(runner: Runner) -> Outcome:
    return Outcome(runner.each(lambda row: terminal_speed(runner, row), reference("m8_terminal_speed")))
