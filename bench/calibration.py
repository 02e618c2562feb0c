"""Times a calibration of `repose` to the figures that known values give, and checks it with other seeds."""
import argparse
import sys
import time
import warnings
from statistics import fmean, stdev
from typing import Sequence

import particles_dem as dem

RANGES = {"materials.sand.friction": (0.1, 0.9), "materials.sand.rolling_friction": (0.01, 0.5)}
KNOWN = [(0.5, 0.3), (0.3, 0.1), (0.15, 0.03), (0.8, 0.45), (0.7, 0.05), (0.2, 0.4)]
SLOPE, DENSITY = "angle of repose", "bulk density"
SECONDS = 2

# Far from those of the calibration, which count from 1.
TARGET_SEEDS, CHECK_SEEDS = 100_000, 200_000


def measure(values: Sequence[float], first_seed: int, options: argparse.Namespace) -> dict[str, list[float]]:
    cases = [dem.Case(set=dict(zip(RANGES, values)), seed=first_seed + i) for i in range(options.seeds)]
    done = dem.sweep("repose", cases=cases, time=SECONDS, count=options.count, backend=options.backend)
    return {name: [case.results[name] for case in done.cases] for name in (SLOPE, DENSITY)}


def recovers(known: Sequence[float], options: argparse.Namespace) -> bool:
    targets = {name: fmean(figures) for name, figures in measure(known, TARGET_SEEDS, options).items()}
    start = time.perf_counter()
    fit = dem.calibrate("repose", fit=RANGES, targets=targets, time=SECONDS, count=options.count,
                        backend=options.backend)
    seconds = time.perf_counter() - start
    fresh = measure(list(fit.values.values()), CHECK_SEEDS, options)
    degrees, percent = fmean(fresh[SLOPE]) - targets[SLOPE], 100 * (fmean(fresh[DENSITY]) / targets[DENSITY] - 1)
    print(f"known {known[0]:<5g}{known[1]:<5g} fitted", *(f"{value:<7.4g}" for value in fit.values.values()),
          f"{seconds:5.1f} s, {len(fit.trials)} runs; off by {degrees:+.2f} degrees (one seed scatters by",
          f"{stdev(fresh[SLOPE]):.2f}) and {percent:+.2f} %; {fit.status}", flush=True)
    if options.reports:
        print(f"\n{fit}\n")
    return abs(degrees) <= 1 and abs(percent) <= 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="It fails if a mean is off by 1 degree or 1 %.")
    parser.add_argument("--known", nargs=2, type=float, action="append", metavar=("FRICTION", "ROLLING"),
                        help=f"may be repeated; default: {len(KNOWN)} pairs from all over the ranges")
    parser.add_argument("--seeds", type=int, default=16, help="for the targets, and as many for the check")
    parser.add_argument("--count", type=int, help="of grains; default: the scene's 5,000")
    parser.add_argument("--backend", default="auto", choices=["auto", "cuda", "cpu"])
    parser.add_argument("--reports", action="store_true", help="print each calibration's report")
    options = parser.parse_args()
    if options.seeds < 2:
        parser.error("--seeds must be at least 2")
    warnings.simplefilter("ignore", dem.CalibrationWarning)  # the status is printed
    return 0 if all([recovers(known, options) for known in options.known or KNOWN]) else 1


if __name__ == "__main__":
    sys.exit(main())
