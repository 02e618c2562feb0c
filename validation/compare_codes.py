"""Runs the conversions of docs/converting.md in LAMMPS or LIGGGHTS and in our program, and prints how they differ."""
import argparse
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import particles_dem as dem

from validation.contacts import RADIUS, Frames, Trial, run_both
from validation.conversions import LAMMPS, LIGGGHTS, SPEED, Conversion
from validation.results import format_rows
from validation.runner import Runner

CODES = {"lammps": LAMMPS, "liggghts": LIGGGHTS}
RIM, ROLLING_SPEED = SPEED / RADIUS, 0.05
HEAD_ON = Trial(False, (((0, 0, -SPEED), (0, 0, 0)),))
IMPACTS = {
    "Head on": HEAD_ON,
    "Oblique": Trial(False, tuple(((part * SPEED, 0, -SPEED), (0, 0, 0)) for part in (0.1, 0.3, 0.6, 1, 1.5, 2, 3, 4))),
    "Spinning": Trial(False, tuple(((0, 0, -SPEED), spin) for spin in ((0, RIM, 0), (0, 4 * RIM, 0), (0, 0, RIM))))}
PULL = replace(HEAD_ON, frames=600, damped=False)
ROLL = Trial(True, (((ROLLING_SPEED, 0, 0), (0, ROLLING_SPEED / RADIUS, 0)),), dt=2e-6, steps=50000, gravity=9.81)


def rebound_difference(ours: Frames, theirs: Frames) -> float:
    """The largest, in any component of a velocity or rim speed, in % of the approach speed."""
    return 100 / SPEED * max(abs(one[part + axis] - other[part + axis]) * scale
                             for one, other in zip(ours[-1], theirs[-1], strict=True)
                             for part, scale in (("v", 1), ("omega", one["radius"])) for axis in "xyz")


def strongest_pull(frames: Frames) -> float:
    """As the speed lost between two frames."""
    return max(before[0]["vz"] - after[0]["vz"] for before, after in pairwise(frames))


def compare(runner: Runner, command: str, number: int, conversion: Conversion) -> list[str]:
    def run(name: str, trial: Trial, on_wall: bool) -> tuple[Frames, Frames]:
        placed = replace(trial, on_wall=on_wall)
        return run_both(runner, command, f"{number}-{name}-{on_wall}", conversion(placed), placed)

    def pull_difference(on_wall: bool) -> float:
        ours, theirs = map(strongest_pull, run("pull", PULL, on_wall))
        return 100 * (ours / theirs - 1)

    cells = [" / ".join(f"{rebound_difference(*run(name, trial, on_wall)):.2f}" for on_wall in (False, True))
             for name, trial in IMPACTS.items()]
    keys = conversion(HEAD_ON).grain
    if "rolling_friction" in keys:
        ours, theirs = (frames[-1][0]["x"] for frames in run("roll", ROLL, True))
        return [*cells, f"rolling distance {100 * (ours / theirs - 1):+.1f} %"]
    if "surface_energy" in keys:
        return [*cells, f"pull-off force {pull_difference(False):+.1f} / {pull_difference(True):+.1f} %"]
    return [*cells, ""]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m validation.compare_codes", description=__doc__)
    parser.add_argument("code", choices=CODES)
    parser.add_argument("command", help="that code's program, such as lmp or liggghts")
    arguments = parser.parse_args()
    theirs = Path(shutil.which(arguments.command) or parser.error(f"{arguments.command} is not a program")).absolute()

    rows = [["Law", *IMPACTS, "Also"]]
    with tempfile.TemporaryDirectory(prefix="particles-") as scratch, ThreadPoolExecutor(1) as pool:
        runner = Runner("cpu", Path(scratch), pool)
        for number, (name, conversion) in enumerate(CODES[arguments.code].items()):
            try:
                rows.append([name, *compare(runner, str(theirs), number, conversion)])
            except dem.Error as failure:
                rows.append([name, *[""] * len(IMPACTS), "not run: " + " ".join(str(failure).split())])
    print(format_rows(rows, aligned=False))


if __name__ == "__main__":
    main()
