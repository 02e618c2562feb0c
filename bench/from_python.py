"""Times what a script does with particles_dem."""
import json
from statistics import median
from time import perf_counter

import particles_dem as dem

from timing import Program, Scene, Timing

STRIDE, COLUMNS = 100, 9


def time_loop(program: Program, scene: Scene, warm_up: int, steps: int) -> tuple[Timing, float]:
    """Also gives the median seconds until the positions are in main memory, after a step."""
    overrides = {path: json.loads(value) for path, value in (text.split("=", 1) for text in scene.overrides)}
    with dem.Simulation(scene.source, set=overrides, backend="cuda" if program.backend == "cuda" else "cpu") as sim:
        sim.advance(steps=warm_up)
        began = perf_counter()
        for done in range(0, steps, STRIDE):
            sim.advance(steps=min(STRIDE, steps - done))
        seconds = perf_counter() - began
        waits = []
        for _ in range(COLUMNS):
            sim.advance(steps=1)
            began = perf_counter()
            sim["position"]
            waits.append(perf_counter() - began)
        return Timing(scene.name, sim.device, sim.count, steps, seconds, sim.count * steps / seconds), median(waits)
