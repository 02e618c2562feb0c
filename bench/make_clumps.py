"""Writes the centres of the clumps in clump-bed.yaml: make_clumps.py FILE [ACROSS]"""
import itertools
import random
import sys
from pathlib import Path

PITCH = (0.00323, 0.00323, 0.0021)
FIRST = (0.00165, 0.0015, 0.00105)
ACROSS, LAYERS, JITTER = 130, 18, 4e-5


def write(path: Path, across: int = ACROSS) -> None:
    dice = random.Random(1)
    with open(path, "w", encoding="utf-8") as file:
        file.write("x,y,z\n")
        for z, y, x in itertools.product(range(LAYERS), range(across), range(across)):
            centre = (first + index * pitch + dice.uniform(-JITTER, JITTER)
                      for first, index, pitch in zip(FIRST, (x, y, z), PITCH))
            file.write(",".join(f"{value:.9f}" for value in centre) + "\n")


if __name__ == "__main__":
    write(Path(sys.argv[1]), *map(int, sys.argv[2:]))
