"""Runs the heap of clumps in LAMMPS, from the clumps that our program places, and prints its reference table."""
import argparse
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import particles_dem as dem

from validation.column import Collapse
from validation.contacts import read_dumps, run_script
from validation.heap import SCENE, packing_at_release
from validation.measures import dot, own_axes
from validation.runner import Runner, final_grains
from validation.tables import Row

SEEDS = range(1, 6)
DENSITY = 2500
BOX = ("-0.01 1 xlo xhi", "0 0.04 ylo yhi", "-0.01 0.25 zlo zhi")


def data_file(spheres: list[Row]) -> str:
    return "\n".join([
        "clumps\n", f"{len(spheres)} atoms", "1 atom types", *BOX, "\nAtoms\n",
        *(f"{one['id']:.0f} 1 {2 * one['radius']} {DENSITY} {one['x']} {one['y']} {one['z']}" for one in spheres),
        "\nMolecules\n", *(f"{one['id']:.0f} {one['mol']:.0f}" for one in spheres), ""])


def body_line(clump: Row, shape: Any) -> str:
    """For `infile`: the mass, centre and inertia in world axes, and no velocity, angular momentum or image."""
    turn = list(zip(*own_axes(clump)))
    inertia = (DENSITY * dot(turn[i], (dot(row, turn[j]) for row in shape["inertia"]))
               for i, j in ((0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)))
    return " ".join(map(str, (round(clump["id"]), DENSITY * shape["volume"], *(clump[axis] for axis in "xyz"), *inertia,
                              *[0] * 9)))


def read_centres(path: Path, count: int, radius: float) -> list[Row]:
    """The last of the times that fix ave/time wrote."""
    lines = map(str.split, path.read_text(encoding="utf-8").splitlines()[-count:])
    return [Row({"x": x, "z": z, "radius": str(radius)}) for _, x, z in lines]


def collapse(runner: Runner, command: str, seed: int) -> Collapse:
    start = runner.run(f"start-{seed}", SCENE, "dump", steps=0, seed=seed)
    (spheres,) = read_dumps(start.folder / "frames")
    (shape,) = dem.Simulation(SCENE).info()["shapes"]
    bodies = [body_line(clump, shape) for clump in final_grains(start)]
    (start.folder / "spheres.data").write_text(data_file(spheres), encoding="utf-8")
    (start.folder / "clumps.txt").write_text("\n".join([str(len(bodies)), *bodies, ""]), encoding="utf-8")
    run_script(command, start.folder, SCENE.with_suffix(".lammps").read_text(encoding="utf-8"))
    return Collapse.of(read_centres(start.folder / "standing.txt", len(bodies), shape["radius"]),
                       read_centres(start.folder / "fallen.txt", len(bodies), shape["radius"]))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m validation.heap_in_lammps", description=__doc__)
    parser.add_argument("command", help="LAMMPS's program, such as lmp")
    arguments = parser.parse_args()
    theirs = Path(shutil.which(arguments.command) or parser.error(f"{arguments.command} is not a program")).absolute()

    with tempfile.TemporaryDirectory(prefix="particles-") as scratch, ThreadPoolExecutor(1) as pool:
        runner = Runner("cpu", Path(scratch), pool)
        for seed in SEEDS:
            try:
                heap = collapse(runner, str(theirs), seed)
            except dem.Error as failure:
                parser.exit(1, f"{failure}\n")
            row = {"seed": seed, "packing_fraction": packing_at_release(heap), **heap.summary()}
            if seed == SEEDS[0]:
                print(",".join(row))
            print(",".join(f"{value:.5g}" for value in row.values()), flush=True)


if __name__ == "__main__":
    main()
