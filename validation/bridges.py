"""A capillary bridge that is drawn out slowly, and wet grains that meet head on."""
from itertools import pairwise

from validation.measures import MM, Point, evenly_spaced
from validation.pairs import DRIVEN_DT, IMMOVABLE_DENSITY, Pair
from validation.results import Figure, Outcome, worst
from validation.runner import Runner
from validation.tables import Row, reference

STEPS_PER_GAP = 2000
FORCE_TOLERANCE, SPEED_TOLERANCE = 0.001, 0.01
PULLS = {"F0_N": 0, "F_at_tenth_Sc_N": 0.1, "F_at_half_Sc_N": 0.5, "F_at_Sc_N": 1}  # at these parts of the gap
KEYS = {"density": "rho_kg_m3", "young": "E_Pa", "poisson": "nu", "restitution": "e", "surface_tension": "tension_N_m",
        "contact_angle": "theta_deg", "bridge_volume": "V_m3", "viscosity": "eta_Pa_s"}


def draw_apart(pair: Pair, stride: float) -> list[Point]:
    """The pull in mN at each gap in mm, until the bridge breaks."""
    pulls = []
    with pair.start(-1e-9, stride / DRIVEN_DT, DRIVEN_DT, density=IMMOVABLE_DENSITY, viscosity=0, restitution=1) as sim:
        while sim.step < 2 * STEPS_PER_GAP and len(forces := sim.contacts()["force"]) > 0:
            pulls.append((MM * stride * sim.step, -1000 * float(forces[0])))
            sim.advance(steps=1)
    return pulls


def add_pull(outcome: Outcome, label: str, pair: Pair, row: Row) -> None:
    pulls = draw_apart(pair, row["Sc_m"] / STEPS_PER_GAP)
    expected = [(MM * part * row["Sc_m"], 1000 * row[column]) for column, part in PULLS.items()]
    work = sum((far - near) * (first + second) / 2 for (near, first), (far, second) in pairwise(pulls))
    outcome.figures += [
        worst(Figure(f"{label}: pull, mN", min(pulls, key=lambda point: abs(point[0] - gap))[1], pull, FORCE_TOLERANCE)
              for gap, pull in expected),
        Figure(f"{label}: rupture gap, mm", pulls[-1][0], MM * row["Sc_m"], FORCE_TOLERANCE),
        Figure(f"{label}: work to break, nJ", 1000 * work, 1e9 * row["work_J"], FORCE_TOLERANCE)]
    outcome.add_curve("pull", "particles", label, [*pulls[::20], pulls[-1], (pulls[-1][0], 0)])
    outcome.add_curve("pull", "theory", label, expected)


def measure(runner: Runner) -> Outcome:
    outcome = Outcome()
    for row in reference("m5_capillary"):
        partner = None if row.cells["R2_m"] == "plane" else row["R2_m"]
        material = {key: row[column] for key, column in KEYS.items()} | {"friction": 0}
        pair = Pair(runner, "hertz", material, row["R1_m"], partner)
        kind = "plane" if partner is None else "twins" if partner == row["R1_m"] else "unequal"
        label = f"{kind}, θ = {row['theta_deg']:g}°" + (", viscous" if row["eta_Pa_s"] > 0 else "")
        sticking = pair.sticking_speed(row["v_in"])
        if row["eta_Pa_s"] == 0:
            add_pull(outcome, label, pair, row)
            speeds = [*evenly_spaced(0.999 * sticking, 1.05 * sticking, 6), *evenly_spaced(1.1 * sticking, 0.22, 12)]
            outcome.add_curve("rebound", "particles", label, ((speed, pair.rebound(speed)) for speed in speeds))
            outcome.add_curve("rebound", "theory", label, [(row["stick_speed"], 0), (row["v_in"], row["v_out"])])
        outcome.figures += [
            Figure(f"{label}: sticks below, m/s", sticking, row["stick_speed"], SPEED_TOLERANCE),
            Figure(f"{label}: rebound from {row['v_in']:g} m/s", pair.rebound(row["v_in"]), row["v_out"],
                   SPEED_TOLERANCE)]
    return outcome
