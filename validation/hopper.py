"""Beads that drain through a slot, against the measurements in DEM-Engine's paper.

Zhang and others, Computer Physics Communications 300 (2024) 109196, as transcribed in that project's branch
DryGranulaFlows.
"""
import math
from statistics import fmean

from validation.measures import SCATTERS_ALLOWED, Point, fit_line, interpolate, scatter
from validation.results import Figure, Outcome
from validation.runner import SCENES, SEEDS, Runner
from validation.tables import rows_of

OPENING_TIME, DURATION, INTERVAL = 0.7, 7.2, 0.02

# By seconds since the slot opened, in % of the mass.
DISCHARGED = [(0.53, 8.3), (1.06, 19.3), (1.56, 31.0), (1.96, 36.9), (2.60, 48.7), (3.09, 58.3), (3.56, 67.4),
              (4.12, 78.6), (4.68, 87.7), (5.28, 92.4), (7.15, 94.5)]
STEADY = DISCHARGED[:8]


def drain(runner: Runner, seed: int) -> list[Point]:
    stats = rows_of(runner.run(f"hopper-{seed}", SCENES / "slot-hopper.yaml", time=OPENING_TIME + DURATION,
                               stats_every=f"{INTERVAL}s", seed=seed).stats)
    return [(row["time"] - OPENING_TIME, 100 * row["outlet_mass"] / stats[0]["mass"]) for row in stats]


def measure(runner: Runner) -> Outcome:
    ours = [(samples[0][0], fmean(percent for _, percent in samples))
            for samples in zip(*runner.each(lambda seed: drain(runner, seed), SEEDS))]
    flow, offset = fit_line(STEADY)
    spread = scatter([percent - flow * time - offset for time, percent in STEADY], fitted=2)
    times = [time for time, _ in STEADY]
    flow_error = spread / math.hypot(*(time - fmean(times) for time in times))
    our_flow, _ = fit_line([(time, interpolate(ours, time)) for time in times])

    outcome = Outcome([Figure("steady flow, % a second", our_flow, flow, SCATTERS_ALLOWED * flow_error / flow)])
    outcome.add_curve("discharged", "particles", "", (point for point in ours if point[0] >= 0))
    outcome.add_measurements("discharged", [
        (time, Figure(f"{time:.2f} s: discharged, %", interpolate(ours, time), percent, SCATTERS_ALLOWED * spread,
                      relative=False, required=False)) for time, percent in DISCHARGED])
    return outcome
