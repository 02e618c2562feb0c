"""A sphere that strikes a plate at a slant, against the measurements of Kharaz, Gorham and Salman.

Powder Technology 120 (2001) 281, as transcribed in Lethe's example 3d-oblique-wall-impact.
"""
import math
from typing import Callable

from validation.measures import SCATTERS_ALLOWED, Point, fit_proportion, scatter
from validation.results import Figure, Outcome
from validation.runner import SCENES, Runner, final_grains

RADIUS, SPEED = 0.0025, 3.9
STEPS = 2000  # the longest contact takes about 1,500

# By degrees from the normal: the centre's tangential speed after over that before, and the spin after in rad/s.
SPEED_RATIOS = [(1.84, 0.793), (3.70, 0.745), (9.50, 0.673), (20.01, 0.597), (30.13, 0.688), (39.38, 0.771),
                (49.69, 0.848), (60.02, 0.901)]
SPINS = [(6.14, 136.0), (10.99, 266.0), (21.25, 578.0), (31.16, 613.0), (39.14, 595.0), (50.35, 453.0), (60.33, 382.0)]
SLIDES_FROM = 30  # degrees; from here on the sphere slides throughout the contact


def sliding_scatter(measured: list[Point], shape: Callable[[float], float]) -> float:
    """About the best multiple of the shape that any friction coefficient gives, so it owes nothing to our result."""
    points = [(shape(math.radians(degrees)), value) for degrees, value in measured if degrees >= SLIDES_FROM]
    slope = fit_proportion(points)
    return scatter([value - slope * x for x, value in points], fitted=1)


def add_series(outcome: Outcome, topic: str, ours: dict[float, float], measured: list[Point], spread: float) -> None:
    outcome.add_curve(topic, "particles", "", ours.items())
    outcome.add_measurements(topic, [
        (degrees, Figure(f"{degrees:.2f}°: {topic}", ours[degrees], value, SCATTERS_ALLOWED * spread, relative=False,
                         required=degrees >= SLIDES_FROM)) for degrees, value in measured])


def measure(runner: Runner) -> Outcome:
    angles = sorted({*range(1, 66), *dict(SPEED_RATIOS), *dict(SPINS)})
    sideways = {degrees: SPEED * math.sin(math.radians(degrees)) for degrees in angles}
    spheres = [{"material": "alumina", "radius": RADIUS, "positions": [[0, 4 * RADIUS * k, RADIUS]],
                "velocity": [sideways[degrees], 0, -SPEED * math.cos(math.radians(degrees))]}
               for k, degrees in enumerate(angles)]
    run = runner.run("oblique", SCENES / "oblique-impact.yaml", steps=STEPS, set={"particles": spheres})
    after = dict(zip(angles, final_grains(run)))

    outcome = Outcome()
    add_series(outcome, "tangential speed ratio", {one: after[one]["vx"] / sideways[one] for one in angles},
               SPEED_RATIOS, sliding_scatter([(degrees, 1 - ratio) for degrees, ratio in SPEED_RATIOS],
                                             lambda angle: 1 / math.tan(angle)))
    add_series(outcome, "spin, rad/s", {one: after[one]["wy"] for one in angles}, SPINS,
               sliding_scatter(SPINS, math.cos))
    return outcome
