"""Lone contacts, set up alike in LAMMPS, LIGGGHTS and our program."""
import math
import subprocess
from dataclasses import dataclass
from pathlib import Path

from validation.runner import RunFailed, Runner
from validation.tables import Row

DENSITY, RADIUS, OTHER_RADIUS = 2500, 2 ** -9, 2 ** -8  # about 2 and 4 mm, and exact in single precision
SPACING, HALF_BOX = 0.02, 0.25
COLUMNS = "id x y z radius vx vy vz omegax omegay omegaz"

Vector = tuple[float, float, float]
Frames = list[list[Row]]
Keys = dict[str, object]


@dataclass(frozen=True)
class Trial:
    """A row of spheres, each thrown at the plane z = 0 or at a larger sphere of its own."""
    on_wall: bool
    throws: tuple[tuple[Vector, Vector], ...]  # velocity and spin
    dt: float = 5e-8
    steps: int = 6000
    frames: int = 1
    gravity: float = 0
    damped: bool = True

    @property
    def radius(self) -> float:
        """R*"""
        return RADIUS if self.on_wall else 1 / (1 / RADIUS + 1 / OTHER_RADIUS)

    @property
    def mass(self) -> float:
        """m*"""
        return 4 / 3 * math.pi * DENSITY / (RADIUS ** -3 + (0 if self.on_wall else OTHER_RADIUS ** -3))

    def data_file(self) -> str:
        spheres = [(RADIUS, SPACING * k, RADIUS, *velocity, *spin) for k, (velocity, spin) in enumerate(self.throws)]
        if not self.on_wall:
            spheres += [(OTHER_RADIUS, SPACING * k, -OTHER_RADIUS, 0, 0, 0, 0, 0, 0) for k in range(len(self.throws))]
        return "\n".join([
            "contacts\n", f"{len(spheres)} atoms", "2 atom types",
            *(f"{-HALF_BOX} {HALF_BOX} {axis}lo {axis}hi" for axis in "xyz"), "\nAtoms\n",
            *(f"{k} 1 {2 * radius} {DENSITY} 0 {y} {z}" for k, (radius, y, z, *_) in enumerate(spheres, 1)),
            "\nVelocities\n", *(" ".join(map(str, (k, *sphere[3:]))) for k, sphere in enumerate(spheres, 1)), ""])


@dataclass(frozen=True)
class Law:
    """One contact law, in both codes' words."""
    commands: list[str]
    wall: str  # the arguments of fix wall/gran
    contact: Keys
    grain: Keys
    wall_changes: Keys


def read_dumps(folder: Path) -> Frames:
    frames = []
    for path in sorted(folder.glob("*.dump"), key=lambda path: int(path.stem.removeprefix("step_"))):
        names, *atoms = map(str.split, path.read_text(encoding="utf-8").partition("ITEM: ATOMS")[2].splitlines())
        frames.append(sorted((Row(dict(zip(names, atom))) for atom in atoms), key=lambda row: row["id"]))
    return frames


def run_script(command: str, folder: Path, script: str) -> None:
    done = subprocess.run([command, "-log", "none"], input=script, cwd=folder, capture_output=True, encoding="utf-8",
                          errors="replace")
    if done.returncode != 0:
        raise RunFailed(next((line for line in done.stdout.splitlines() if "ERROR" in line), done.stderr))


def run_theirs(command: str, folder: Path, law: Law, trial: Trial) -> Frames:
    script = ["units si", "atom_style sphere", "atom_modify map array", "boundary f f f", "newton off",
              "read_data spheres.data", f"neighbor {2 * OTHER_RADIUS} nsq", *law.commands,
              *([f"fix floor all wall/gran {law.wall}"] if trial.on_wall else []),
              f"fix weight all gravity {trial.gravity} vector 0 0 -1", "fix move all nve/sphere",
              f"timestep {trial.dt}", f"dump frames all custom {trial.steps // trial.frames} step_*.dump {COLUMNS}",
              f"run {trial.steps}", ""]
    run_script(command, folder, "\n".join(script))
    return read_dumps(folder)


def run_ours(runner: Runner, folder: Path, law: Law, trial: Trial) -> Frames:
    floor = {"material": "wall", "plane": {"point": [0, 0, 0], "normal": [0, 0, 1]}}
    scene: dict[str, object] = {
        "domain": {"min": [-HALF_BOX] * 3, "max": [HALF_BOX] * 3}, "gravity": [0, 0, -trial.gravity], "dt": trial.dt,
        "contact": law.contact,
        "materials": {"grain": dict(law.grain, density=DENSITY), "wall": {**law.grain, **law.wall_changes}},
        "walls": [floor] if trial.on_wall else [],
        "particles": [{"material": "grain", "file": folder / "spheres.data"}]}
    run = runner.run(f"{folder.name}-ours", scene, "dump", steps=trial.steps,
                     frame_every=trial.steps // trial.frames)
    return read_dumps(run.folder / "frames")


def run_both(runner: Runner, command: str, name: str, law: Law, trial: Trial) -> tuple[Frames, Frames]:
    """Our frames, and the other code's."""
    folder = runner.scratch / name
    folder.mkdir()
    (folder / "spheres.data").write_text(trial.data_file(), encoding="utf-8")
    theirs = run_theirs(command, folder, law, trial)
    return run_ours(runner, folder, law, trial), theirs
