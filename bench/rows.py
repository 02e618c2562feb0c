"""The measurements: each row of the table, and the sweep."""
import csv
import functools
import importlib.util
import itertools
import math
import shutil
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Callable, Iterator, Optional

import machine
import make_clumps
from timing import DoesNotFit, Failed, Program, Scene, Timing, output_of, time_lammps

FOLDER = Path(__file__).resolve().parent
OWN_BED = Scene("bed")
OWN_DENSE_BED = Scene(str(FOLDER / "dense-bed.yaml"))
WARM_UP, CPU_STEPS, SETTLING_STEPS = 2000, 2000, 30_000

DRIVEN_WARM_UP, DRIVEN_STEPS = 22_000, 8000
CLUMP_WARM_UP, CLUMP_STEPS, FEW_CLUMPS_ACROSS = 15_000, 3000, 24
DRUM_STEPS, CPU_DRUM_STEPS = 100_000, 10_000
LARGE_DRUM, LAW_STEPS = Scene("drum", count=1_000_000), 10_000
POSE_PARTS = ("x", "y", "z", "qw", "qx", "qy", "qz")

# After a warmed tile is copied. Every size takes the same steps, so that all do the same work for each particle.
SHORT_WARM_UP, SHORT_STEPS = 200, 600
SWEEP_COUNTS = (1e3, 3.2e3, 1e4, 32e3, 128e3, 288e3, 1e6, 3.2e6, 1e7, 3.2e7, 1e8)
NARROW_BED_SIDES, BED_LAYERS, BED_PITCH, BED_TOP = (5, 9, 16), 40, 0.001, 0.06


@dataclass(frozen=True)
class Setup:
    program: Program
    bed: Scene
    dense_bed: Scene
    lammps_input: Optional[Path]

    def gpu(self) -> Program:
        if self.program.backend != "cuda":
            raise DoesNotFit("needs a GPU")
        return self.program


@dataclass(frozen=True)
class Result:
    timing: Timing
    beside: Optional[Timing] = None
    note: str = ""


def small(setup: Setup) -> Result:
    """the bed as it is, on the GPU"""
    return Result(setup.gpu().time(setup.bed, WARM_UP, 400_000))


def large(setup: Setup) -> Result:
    """the bed tiled to 2 million"""
    gpu = setup.gpu()
    return Result(gpu.time(gpu.tiled(setup.bed, 2.048e6), WARM_UP, 40_000))


def dense(setup: Setup) -> Result:
    """the dense bed tiled to 2 million"""
    gpu = setup.gpu()
    return Result(gpu.time(gpu.tiled(setup.dense_bed, 2.048e6), 20_000, 30_000))


def huge(setup: Setup) -> Result:
    """the bed tiled to 100 million, beside 2 million"""
    gpu = setup.gpu()
    tile = gpu.warmed(setup.bed, WARM_UP)
    many, few = (gpu.time(gpu.tiled(tile, count), SHORT_WARM_UP, SHORT_STEPS) for count in (1e8, 2.048e6))
    return Result(many, few)


def mixed(setup: Setup) -> Result:
    """a million at rest with radii from 1 to 10, beside equal radii"""
    gpu = setup.gpu()
    many_sizes, one_size = (gpu.time(Scene(str(FOLDER / name)), SETTLING_STEPS, 10_000)
                            for name in ("mixed-bed.yaml", "equal-bed.yaml"))
    return Result(many_sizes, one_size)


def drum(setup: Setup) -> Result:
    """a million in a turning drum of 50,000 triangles"""
    gpu = setup.gpu()
    output_of([sys.executable, FOLDER / "make_drum.py", gpu.scratch / "drum.stl"])
    return Result(gpu.time(Scene(str(shutil.copy(FOLDER / "mesh-drum.yaml", gpu.scratch))), "2s", 10_000))


def driven(setup: Setup) -> Result:
    """a million with a free mesh body and a servo lid, beside the same motions as paths"""
    gpu, scene = setup.gpu(), Scene(str(FOLDER / "driven-bed.yaml"))
    warm_up, steps = gpu.forced_steps or DRIVEN_WARM_UP, gpu.forced_steps or DRIVEN_STEPS
    gpu.call(scene.source, "--steps", warm_up + steps, "--stats-every", 20, "--out", gpu.scratch / "run",
             "--format", "none", "--force", "--quiet")
    with open(gpu.scratch / "run" / "stats.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    poses = {wall: [[float(row["time"]), *(float(row[f"{wall}_{part}"]) for part in POSE_PARTS)] for row in rows]
             for wall in ("lid", "blade")}
    for wall, table in poses.items():
        with open(gpu.scratch / f"{wall}.csv", "w", encoding="utf-8") as file:
            csv.writer(file).writerows([("time", *POSE_PARTS), *table])
    pivot = gpu.info(scene)["bodies"][0]["pivot"]
    prescribed = (scene.changed("walls.lid.motion", {"path": {"file": str(gpu.scratch / "lid.csv")}})
                  .changed("walls.blade.body", None)
                  .changed("walls.blade.motion", {"path": {"file": str(gpu.scratch / "blade.csv"), "point": pivot}}))
    return Result(gpu.time(scene, warm_up, steps), gpu.time(prescribed, warm_up, steps))


def clump_bed(program: Program, across: int) -> Scene:
    make_clumps.write_centres(program.scratch / "clumps.csv", across)
    return Scene(str(shutil.copy(FOLDER / "clump-bed.yaml", program.scratch)))


def clumps(setup: Setup) -> Result:
    """304,200 clumps of three spheres that settle"""
    gpu = setup.gpu()
    return Result(gpu.time(clump_bed(gpu, make_clumps.ACROSS), CLUMP_WARM_UP, CLUMP_STEPS))


def bonds(setup: Setup) -> Result:
    """a million spheres with three bonds for each"""
    return Result(setup.gpu().time(Scene(str(FOLDER / "bonded-block.yaml")), WARM_UP, 4000))


@functools.cache
def time_drum(gpu: Program, scene: Scene) -> Timing:
    return gpu.time(scene, SETTLING_STEPS, LAW_STEPS)


def beside_dry(setup: Setup, changes: dict[str, object]) -> Result:
    scene = LARGE_DRUM
    for path, value in changes.items():
        scene = scene.changed(path, value)
    return Result(time_drum(setup.gpu(), scene), time_drum(setup.gpu(), LARGE_DRUM))


def wet(setup: Setup) -> Result:
    """a million in the built-in drum with 1 % of water, beside the same dry"""
    return beside_dry(setup, {"materials.sand.liquid_content": 0.01, "materials.sand.surface_tension": 0.072,
                              "materials.sand.viscosity": 0.001})


def plastic(setup: Setup) -> Result:
    """the same drum with plastic, adhesive contacts"""
    return beside_dry(setup, {"contact.model": "plastic", "materials.sand.plasticity": 0.5,
                              "materials.sand.adhesive_stiffness": 1e4, "materials.lining.adhesive_stiffness": 1e4})


def hot(setup: Setup) -> Result:
    """the same drum with a hot wall"""
    return beside_dry(setup, {"materials.sand.conductivity": 2, "materials.sand.heat_capacity": 800,
                              "materials.lining.conductivity": 50, "walls.drum.temperature": 600})


def air(setup: Setup) -> Result:
    """the same drum with a swirl of air, on a grid of 65,536 points"""
    file = setup.gpu().scratch / "swirl.csv"
    across = [0.11 * (2 * k / 63 - 1) for k in range(64)]
    points = itertools.product(across, [0.04 * k / 15 for k in range(16)], across)
    with open(file, "w", encoding="utf-8") as stream:
        csv.writer(stream).writerows((x, y, z, 3 * z, 1 - 50 * (x * x + z * z), -3 * x) for x, y, z in points)
    return beside_dry(setup, {"fluid": {"density": 1.2, "viscosity": 1.8e-5, "file": str(file)}})


def rigid(setup: Setup) -> Result:
    """10,368 of those clumps on one CPU core, beside LAMMPS's fix rigid/small"""
    cpu, lmp = setup.program.on_cpu(1), shutil.which("lmp")
    width = FEW_CLUMPS_ACROSS * make_clumps.PITCH[0]
    scene = (clump_bed(cpu, FEW_CLUMPS_ACROSS).changed("domain.max", [width, width, 0.045])
             .changed("walls.east.plane.point", [width, 0, 0]).changed("walls.north.plane.point", [0, width, 0]))
    dump = setup.program.export_after(scene, CLUMP_WARM_UP, "clumps.dump")
    ours = replace(cpu.time(Scene(str(cpu.scratch / "run" / "final.snap")), 100, CLUMP_STEPS), scene=scene.name)
    if lmp is None:
        return Result(ours, note="LAMMPS (lmp) is not installed")
    density = cpu.info(scene)["mass"] / ours.particles / (3 * 4 / 3 * math.pi * 0.001 ** 3)
    make_clumps.write_lammps_data(dump, cpu.scratch / "clumps.data", width, density)
    theirs = time_lammps(lmp, Path(shutil.copy(FOLDER / "clump-bed.lammps", cpu.scratch)),
                         "-var", "steps", ours.steps, "-var", "width", width)
    return Result(ours, replace(theirs, particles=theirs.particles // 3,
                                particle_steps_per_second=theirs.particle_steps_per_second / 3))


def core(setup: Setup) -> Result:
    """the bed on one CPU core, beside LAMMPS"""
    cpu, lmp = setup.program.on_cpu(1), shutil.which("lmp")
    ours = cpu.time(setup.bed, WARM_UP, CPU_STEPS)
    if lmp is None:
        return Result(ours, note="LAMMPS (lmp) is not installed")
    if setup.lammps_input is not None:
        theirs = time_lammps(lmp, setup.lammps_input)
    elif setup.bed == OWN_BED:
        data = setup.program.export_after(OWN_BED, WARM_UP, "bed.data")
        theirs = time_lammps(lmp, Path(shutil.copy(FOLDER / "bed.lammps", data.parent)), "-var", "steps", ours.steps)
    else:
        return Result(ours, note="LAMMPS needs --lammps-input for this scene")
    if theirs.particles != ours.particles:
        raise Failed(f"{theirs.scene} has {theirs.particles} particles, but {ours.scene} has {ours.particles}")
    return Result(ours, theirs)


def cores(setup: Setup) -> Result:
    """the bed tiled to 512,000 on all CPU cores, beside the same on one"""
    if machine.cores() == 1:
        raise DoesNotFit("needs more than one core")
    every, one = setup.program.on_cpu(machine.cores()), setup.program.on_cpu(1)
    bed = every.tiled(setup.program.warmed(setup.bed, WARM_UP), 512e3)
    return Result(every.time(bed, SHORT_WARM_UP, SHORT_STEPS), one.time(bed, SHORT_WARM_UP, SHORT_STEPS))


def frictions(program: Program, cases: int, steps: int) -> Timing:
    """All of a sweep's time counts: its start, its checks and its files."""
    steps, values = program.forced_steps or steps, [round(0.3 + 0.6 * k / cases, 6) for k in range(cases)]
    began = time.perf_counter()
    program.call("sweep", "drum", "--vary", f"materials.sand.friction={values}", "--steps", steps,
                 "--out", program.scratch / "sweep", "--force", "--quiet")
    seconds, one = time.perf_counter() - began, program.time(Scene("drum"), 1, 1)
    particles = cases * one.particles
    return Timing(f"{cases} drums", one.device, particles, steps, seconds, particles * steps / seconds)


def runs64(setup: Setup) -> Result:
    """a sweep of 64 drums with different frictions, beside one drum"""
    return Result(frictions(setup.gpu(), 64, DRUM_STEPS), setup.gpu().time(Scene("drum"), 1, DRUM_STEPS))


def runs256(setup: Setup) -> Result:
    """a sweep of 256 such drums"""
    return Result(frictions(setup.gpu(), 256, DRUM_STEPS))


def shared(setup: Setup) -> Result:
    """a sweep of four such drums for each CPU core, beside four on one core"""
    if machine.cores() == 1:
        raise DoesNotFit("needs more than one core")
    every, one = (frictions(setup.program.on_cpu(threads), 4 * threads, CPU_DRUM_STEPS)
                  for threads in (machine.cores(), 1))
    return Result(every, one)


def python(setup: Setup) -> Result:
    """the bed tiled to a million, by advance(steps=100) from Python, beside the program"""
    if importlib.util.find_spec("particles_dem") is None:
        raise DoesNotFit("needs particles_dem")
    from from_python import time_loop
    program = setup.program
    bed = program.tiled(setup.bed, 1.024e6)
    warm_up, steps = (WARM_UP, 20_000) if program.backend == "cuda" else (SHORT_WARM_UP, SHORT_STEPS)
    timing, column_seconds = time_loop(program, bed, program.forced_steps or warm_up, program.forced_steps or steps)
    return Result(timing, program.time(bed, warm_up, steps), f"a column takes {1e3 * column_seconds:.1f} ms")


ROWS: dict[str, Callable[[Setup], Result]] = {
    row.__name__: row for row in (small, large, dense, huge, mixed, drum, driven, clumps, bonds, wet, plastic, hot,
                                  air, rigid, core, cores, runs64, runs256, shared, python)}


def narrow_bed(side: int) -> Scene:
    """A column of the built-in bed, at its full depth. --count would change the grains, and so the contacts."""
    width = side * BED_PITCH
    return (OWN_BED.changed("domain.max", [width, width, BED_TOP])
            .changed("particles.grains.fill.box.max", [width, width, BED_LAYERS * BED_PITCH])
            .changed("particles.grains.count", side * side * BED_LAYERS))


def sweep(setup: Setup, most: float) -> Iterator[Timing]:
    """Rising counts. A scene that was given cannot be cut, so it starts from one tile."""
    program = setup.program
    for side in NARROW_BED_SIDES if setup.bed == OWN_BED else ():
        if side * side * BED_LAYERS <= most:
            yield program.time(narrow_bed(side), WARM_UP + SHORT_WARM_UP, SHORT_STEPS)
    tile_count = program.info(setup.bed.changed("replicate", [1, 1, 1]))["particles"]
    if tile_count > most:
        return
    tile = program.warmed(setup.bed, WARM_UP)
    for count in (tile_count, *(count for count in SWEEP_COUNTS if 2 * tile_count <= count <= most)):
        yield program.time(program.tiled(tile, count), SHORT_WARM_UP, SHORT_STEPS)
