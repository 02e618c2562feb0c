"""A free clump that tumbles, against a separate integration of Euler's equations."""
import math

import particles_dem as dem

from validation.measures import crossings, dot, own_axes
from validation.results import Figure, Outcome
from validation.runner import SCENES, Runner
from validation.tables import Row, reference, rows_of

SCENE = SCENES / "tumbling.yaml"
DURATION, INTERVAL = 2, 0.01
TOLERANCE = 0.01


def spin_of(row: Row, suffix: str = "") -> list[float]:
    return [row[f"w{axis}{suffix}"] for axis in "xyz"]


def vector_error(name: str, ours: list[float], expected: list[float]) -> Figure:
    return Figure(f"{name}, error / size", math.dist(ours, expected) / math.hypot(*expected), 0, TOLERANCE,
                  relative=False)


def add_body(outcome: Outcome, runner: Runner, number: int, row: Row) -> None:
    spheres = [[row[f"x{k}"], row[f"y{k}"], 0, row[f"R{k}"]] for k in (1, 2, 3)]
    body = {"shapes.body.spheres": spheres,
            "particles": [{"shape": "body", "positions": [[0, 0, 0]], "spin": spin_of(row)}]}
    run = runner.run(f"tumbling-{number}", SCENE, "csv", set=body, time=DURATION, frame_every=f"{INTERVAL}s")
    states = [clump for (clump,) in map(rows_of, run.frames)]
    middle_spin = [(k * INTERVAL, dot(own_axes(clump)[1], spin_of(clump))) for k, clump in enumerate(states)]
    first_flip, second_flip, *_ = crossings(middle_spin)

    later = states[round(row["t_s"] / INTERVAL)]
    (shape,) = dem.Simulation(SCENE, set=body).info()["shapes"]
    arm = [place - centre for place, centre in zip(spheres[0], shape["center"])]
    label = f"ω = ({', '.join(f'{part:g}' for part in spin_of(row))})"
    outcome.figures += [
        Figure(f"{label}: first flip, s", first_flip, row["first_flip_s"], TOLERANCE),
        Figure(f"{label}: time between flips, s", second_flip - first_flip, row["flip_interval_s"], TOLERANCE),
        vector_error(f"{label}: spin at {row['t_s']:g} s", spin_of(later), spin_of(row, "_out")),
        vector_error(f"{label}: a sphere's offset", [dot(arm, parts) for parts in zip(*own_axes(later))],
                     [row[f"d{axis}1_out"] for axis in "xyz"])]
    outcome.add_curve("spin", "particles", label, middle_spin)
    outcome.add_curve("spin", "theory", label, ((row["first_flip_s"] + k * row["flip_interval_s"], 0) for k in (0, 1)))


def measure(runner: Runner) -> Outcome:
    outcome = Outcome()
    for number, row in enumerate(reference("m3_tumbling"), 1):
        add_body(outcome, runner, number, row)
    return outcome
