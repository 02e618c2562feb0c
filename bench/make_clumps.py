"""The clumps of clump-bed.yaml. `make_clumps.py FILE` writes their centres."""
import itertools
import random
import sys
from pathlib import Path

PITCH = (0.00323, 0.00323, 0.0021)
FIRST = (0.00165, 0.0015, 0.00105)
ACROSS, LAYERS, JITTER = 130, 18, 4e-5


def write_centres(path: Path, across: int = ACROSS) -> None:
    dice = random.Random(1)
    with open(path, "w", encoding="utf-8") as file:
        file.write("x,y,z\n")
        for z, y, x in itertools.product(range(LAYERS), range(across), range(across)):
            centre = (first + index * pitch + dice.uniform(-JITTER, JITTER)
                      for first, index, pitch in zip(FIRST, (x, y, z), PITCH))
            file.write(",".join(f"{value:.9f}" for value in centre) + "\n")


def write_lammps_data(dump: Path, path: Path, width: float, density: float) -> None:
    """LAMMPS adds up whole spheres, so `density` must allow for their overlap."""
    heading, *lines = dump.read_text(encoding="utf-8").partition("ITEM: ATOMS")[2].splitlines()
    spheres = [dict(zip(heading.split(), line.split())) for line in lines]
    sections = {"Atoms # sphere": f"{{id}} 1 0.002 {density} {{x}} {{y}} {{z}}",
                "Velocities": "{id} {vx} {vy} {vz} 0 0 0",
                "Molecules": "{id} {mol}"}
    with open(path, "w", encoding="utf-8") as file:
        file.write(f"clumps\n\n{len(spheres)} atoms\n1 atom types\n0 {width} xlo xhi\n0 {width} ylo yhi\n"
                   "0 0.045 zlo zhi\n")
        for title, row in sections.items():
            file.write(f"\n{title}\n\n" + "".join(row.format(**sphere) + "\n" for sphere in spheres))


if __name__ == "__main__":
    write_centres(Path(sys.argv[1]))
