"""Runs the validation cases and prints their figures.

Exits with 1 if a required figure is out of tolerance, 2 for bad usage, 3 if a run fails, and 77 if the back end is
cuda and there is no GPU, unless PARTICLES_REQUIRE_GPU=1 makes that a failure.
"""
import argparse
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import particles_dem as dem

from validation import (bridges, cantilever, column, compaction, conduction, cooling, drag, heap, hopper, impacts,
                        janssen, oblique, packing, plastic, silo, tumbling, wet_heap)
from validation.results import Results, format_table
from validation.runner import Runner

CASES = {"impacts": impacts.measure, "packing": packing.measure, "silo": silo.measure, "silo-mesh": silo.measure_mesh,
         "janssen": janssen.measure, "column": column.measure, "cooling": cooling.measure, "tumbling": tumbling.measure,
         "heap": heap.measure, "cantilever": cantilever.measure, "bridges": bridges.measure,
         "wet-heap": wet_heap.measure, "plastic": plastic.measure, "compaction": compaction.measure,
         "conduction": conduction.measure, "drag": drag.measure, "oblique": oblique.measure, "hopper": hopper.measure}
OUT_OF_TOLERANCE, RUN_FAILED, NO_GPU = 1, 3, 77


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m validation.run", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="case", help=f"any of {', '.join(CASES)}; by default, all")
    parser.add_argument("--backend", choices=("auto", "cpu", "cuda"), default="auto")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1, help="runs at a time; by default, one a core")
    parser.add_argument("--out", type=Path, help="a JSON file for the results, which validation.publish reads")
    arguments = parser.parse_intermixed_args()
    for name in arguments.cases:
        if name not in CASES:
            parser.error(f"there is no case '{name}'; expected any of {', '.join(CASES)}")
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")
    if arguments.out and (arguments.out.is_dir() or not os.access(arguments.out.parent, os.W_OK)):
        parser.error(f"cannot write {arguments.out}")
    return arguments


def say(message: object) -> None:
    print(f"validation: {message}", file=sys.stderr)


def validate(runner: Runner, names: list[str], out: Path | None) -> int:
    try:
        results = Results(dem.Simulation("gas", count=100, backend=runner.backend).backend)
    except dem.Error as failure:
        say(failure)
        has_no_gpu = runner.backend == "cuda" and isinstance(failure, dem.InputError)
        return NO_GPU if has_no_gpu and os.environ.get("PARTICLES_REQUIRE_GPU") != "1" else RUN_FAILED

    status = 0
    for name in names:
        started = time.monotonic()
        try:
            results.cases[name] = CASES[name](runner)
            say(f"{name} took {time.monotonic() - started:.0f} s on {results.backend}")
        except dem.Error as failure:
            say(f"{name} failed: {failure}")
            status = RUN_FAILED
    print(format_table(results, aligned=True))
    if out:
        results.save(out)
    for figure in results.misses:
        say(f"{'out of tolerance' if figure.required else 'misses the experiment'}: {figure.name}")
    return status or (OUT_OF_TOLERANCE if any(figure.required for figure in results.misses) else 0)


def main() -> int:
    arguments = parse_arguments()
    names = [name for name in CASES if name in (arguments.cases or CASES)]
    with tempfile.TemporaryDirectory(prefix="particles-") as scratch, ThreadPoolExecutor(arguments.jobs) as pool:
        return validate(Runner(arguments.backend, Path(scratch), pool), names, arguments.out)


if __name__ == "__main__":
    sys.exit(main())
