"""A gas of inelastic grains that cools by Haff's law."""
import csv
import math
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from validation.measures import evenly_spaced, fit_proportion
from validation.results import Figure, Outcome, worst
from validation.runner import SEEDS, Runner, final_grains
from validation.tables import TEST_DATA, Row, reference, rows_of

SCENE = TEST_DATA / "scenes" / "cooling-gas.yaml"
NUMBER_DENSITY, DIAMETER, RESTITUTION, RMS_SPEED = 4000 / 0.175 ** 3, 0.005, 0.9, 0.5
DURATION, INTERVAL, FITTED_SAMPLES = 2, 0.05, 20

# Fitted to more samples than the table keeps.
LAMMPS_TIME_CONSTANT = 0.430


def haff_time_constant() -> float:
    packing = NUMBER_DENSITY * math.pi * DIAMETER ** 3 / 6
    pair_correlation = (1 - packing / 2) / (1 - packing) ** 3
    return 1.5 / (math.sqrt(math.pi) * (1 - RESTITUTION ** 2) * NUMBER_DENSITY * DIAMETER ** 2 * pair_correlation
                  * RMS_SPEED)


def write_tempered(grains: list[Row], path: Path) -> None:
    """Removes the drift and makes the rms speed exact, which a random draw leaves to chance."""
    drift = {axis: fmean(grain[axis] for grain in grains) for axis in ("vx", "vy", "vz")}
    scale = RMS_SPEED / math.sqrt(fmean((grain[axis] - drift[axis]) ** 2 for grain in grains for axis in drift))
    kept = ["x", "y", "z", "radius"]
    with path.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.writer(stream)
        writer.writerow([*kept, *drift])
        writer.writerows([*(grain[column] for column in kept), *((grain[axis] - drift[axis]) * scale for axis in drift)]
                         for grain in grains)


def energy_ratios(runner: Runner, seed: int) -> list[float]:
    start = runner.scratch / f"gas-{seed}.csv"
    drawn = runner.run(f"gas-drawn-{seed}", SCENE, steps=0, seed=seed)
    write_tempered(final_grains(drawn), start)
    stats = rows_of(runner.run(f"gas-{seed}", SCENE, time=DURATION, stats_every=f"{INTERVAL}s",
                               set={"particles": [{"file": start}]}).stats)
    return [row["kinetic_energy"] / stats[0]["kinetic_energy"] for row in stats]


def time_constant(ratios: list[float]) -> float:
    return 1 / fit_proportion((k * INTERVAL, 1 / math.sqrt(ratios[k]) - 1) for k in range(1, FITTED_SAMPLES + 1))


def measure(runner: Runner) -> Outcome:
    runs = runner.each(lambda seed: energy_ratios(runner, seed), SEEDS)
    ratios = [fmean(samples) for samples in zip(*runs)]
    rows = reference("bulk4_free_cooling")
    expected = {row["t_s"]: fmean(row[f"ke_ratio_seed{seed}"] for seed in SEEDS) for row in rows}
    haff = haff_time_constant()
    at = {time: Figure(f"K/K0 at {time:g} s", ratios[round(time / INTERVAL)], ratio, 0.05,
                       theory=(1 + time / haff) ** -2) for time, ratio in expected.items()}
    outcome = Outcome([Figure("τ, s", fmean(map(time_constant, runs)), LAMMPS_TIME_CONSTANT, 0.03, theory=haff),
                       at[1], at[2], replace(worst(at.values()), name=f"K/K0, the worst of {len(at)} times")])
    outcome.add_curve("energy", "particles", "", ((k * INTERVAL, ratio) for k, ratio in enumerate(ratios)))
    outcome.add_curve("energy", "LAMMPS", "", expected.items())
    outcome.add_curve("energy", "theory", "", ((time, (1 + time / haff) ** -2) for time in evenly_spaced(0, DURATION)))
    return outcome
