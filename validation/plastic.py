"""A plastic, adhesive contact that is loaded, unloaded and loaded again, and the same grains as they meet head on."""
from validation.measures import Point
from validation.pairs import DRIVEN_DT, IMMOVABLE_DENSITY, Pair
from validation.results import Figure, Outcome, worst
from validation.runner import Runner
from validation.tables import Row, reference

STEPS_TO_THE_PEAK = 1000
# Each leg of the cycle ends at this depth, in steps, and with the force in this column.
LEGS = ((1000, "F_peak_N"), (950, "F_down_95_N"), (300, "F_down_30_N"), (400, "F_up_40_N"))
FORCE_TOLERANCE, REBOUND_TOLERANCE, SPEED_TOLERANCE = 0.001, 0.005, 0.01


def cycle(pair: Pair, stride: float) -> list[list[Point]]:
    """For each leg, the force in mN at each overlap in µm."""
    legs: list[list[Point]] = []
    depth = 0
    with pair.start(0, 0, DRIVEN_DT, density=IMMOVABLE_DENSITY) as sim:
        for end, _ in LEGS:
            way = 1 if end > depth else -1
            sim["velocity"] = [[0.0, 0.0, -way * stride / DRIVEN_DT], [0.0, 0.0, 0.0]]
            legs.append([])
            while depth != end:
                sim.advance(steps=1)
                depth += way
                legs[-1].append((1e6 * stride * depth, 1000 * float(sim.contacts()["force"][0])))
    return legs


def add_cycle(outcome: Outcome, label: str, pair: Pair, row: Row) -> None:
    legs = cycle(pair, row["dmax_m"] / STEPS_TO_THE_PEAK)
    path = [point for leg in legs for point in leg]
    ours = [*(leg[-1][1] for leg in legs), min(force for _, force in path)]
    expected = [*((leg[-1][0], 1000 * row[column]) for leg, (_, column) in zip(legs, LEGS)),
                (1e6 * row["pull_off_overlap_m"], -1000 * row["pull_off_N"])]
    peak = 1000 * row["F_peak_N"]
    outcome.figures.append(worst(Figure(f"{label}: force / peak", force / peak, wanted / peak, FORCE_TOLERANCE,
                                        relative=False) for force, (_, wanted) in zip(ours, expected)))
    outcome.add_curve("cycle", "particles", label, path[4::5])
    outcome.add_curve("cycle", "theory", label, expected)


def measure(runner: Runner) -> Outcome:
    outcome = Outcome()
    for row in reference("m6_plastic_adhesive"):
        plasticity = 1 - row["k1"] / row["k2"]
        material = {"density": row["rho_kg_m3"], "stiffness": row["k1"], "exponent": row["n"], "plasticity": plasticity,
                    "adhesive_stiffness": row["kc"], "pull_off": row["f0_N"], "restitution": 1, "friction": 0.5}
        pair = Pair(runner, "plastic", material, row["R_m"], row["R_m"])
        label = f"n = {row['n']:g}, plasticity {plasticity:g}"
        add_cycle(outcome, label, pair, row)
        outcome.figures.append(Figure(f"{label}: rebound ratio", pair.rebound(row["v_in"]) / row["v_in"], row["e_out"],
                                      REBOUND_TOLERANCE, relative=False))
        if row.cells["stick_speed"] != "all" and row["stick_speed"] > 0:
            outcome.figures.append(Figure(f"{label}: sticks below, m/s", pair.sticking_speed(row["v_in"]),
                                          row["stick_speed"], SPEED_TOLERANCE))
    return outcome
