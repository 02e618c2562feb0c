"""The eight single impacts of Chung and Ooi."""
import struct
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Callable, Iterator

from validation.measures import MM, Point, evenly_spaced, volume
from validation.results import Figure, Outcome, worst
from validation.runner import RunFailed, Runner
from validation.tables import Row, reference, rows_of

# About 200 samples in a contact, which find its peaks to 1e-4.
STEPS_PER_SAMPLE = 10
NO_SLIP_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Course:
    contact_time: float
    peak_overlap: float
    force_by_overlap: list[Point]


@dataclass(frozen=True)
class Impact:
    row: Row
    spheres: list[Row]  # after the rebound
    course: Course | None

    @property
    def approach(self) -> float:
        return self.row.or_zero("vz2") - self.row["vz1"]

    @property
    def restitution(self) -> float:
        return (self.spheres[0]["vz"] - sum(other["vz"] for other in self.spheres[1:])) / self.approach

    @property
    def cannot_slip(self) -> bool:
        return "wy2" in self.row and self.row["wy2"] == -self.row["wy1"]

    @property
    def label(self) -> str:
        material = str(self.row.cells["material"]).replace("al_", "Al ").replace("mg_", "Mg ").replace("_", " ")
        return material + (", clamped" if self.row.or_zero("clamp") else ", opposite spins" if self.cannot_slip else "")

    def scaled(self, column: str, value: float) -> float:
        """A velocity, or the rim speed of a spin, over the approach speed."""
        body = 2 if "2" in column else 1
        return value * (radius_of(self.row, body) if column.startswith("w") else 1) / self.approach


@dataclass(frozen=True)
class Benchmark:
    number: int
    table: str
    has_plane: bool
    speed_tolerance: float
    course_tolerance: float | None
    add_curves: Callable[[Outcome, str, list[Impact]], None]


def property_of(row: Row, symbol: str, body: int, unit: str = "") -> float:
    """Columns are named like R_m when the spheres are alike, and like R1_m and R2_m when they differ."""
    own = f"{symbol}{body}{unit}"
    return row[own if own in row else symbol + unit]


def radius_of(row: Row, body: int) -> float:
    """In single precision as the program holds it, so that the bodies start exactly touching."""
    return float(struct.unpack("f", struct.pack("f", property_of(row, "R", body, "_m")))[0])


def scene_of(row: Row, has_plane: bool) -> dict[str, object]:
    def material(body: int) -> dict[str, object]:
        return {"density": property_of(row, "rho", body, "_kg_m3"), "poisson": property_of(row, "nu", body),
                "young": "rigid" if has_plane and body == 2 else property_of(row, "E", body, "_Pa"),
                "restitution": row["e"], "friction": row["mu"]}

    def sphere(body: int, side: int) -> dict[str, object]:
        return {"material": f"body{body}", "radius": radius_of(row, body),
                "positions": [[0, 0, side * radius_of(row, body)]],
                "velocity": [row.or_zero(f"v{axis}{body}") for axis in "xyz"],
                "spin": [row.or_zero(f"w{axis}{body}") for axis in "xyz"]}

    plane = {"material": "body2", "plane": {"point": [0, 0, 0], "normal": [0, 0, 1]}}
    return {"domain": {"min": [-2, -2, -2], "max": [2, 2, 2]}, "gravity": [0, 0, 0], "dt": row["dt_s"],
            "contact": {"model": "hertz", "clamp": bool(row.or_zero("clamp"))},
            "materials": {"body1": material(1), "body2": material(2)},
            "walls": [plane] if has_plane else [],
            "particles": [sphere(1, 1)] if has_plane else [sphere(1, 1), sphere(2, -1)]}


def overlap_in(spheres: list[Row]) -> float:
    """Of a head-on impact along z."""
    return spheres[0]["radius"] - spheres[0]["z"] + sum(other["radius"] + other["z"] for other in spheres[1:])


def follow_contact(row: Row, frames: list[list[Row]]) -> Course:
    """The force is what changed the first sphere's momentum between two frames."""
    interval = STEPS_PER_SAMPLE * row["dt_s"]
    mass = volume(frames[0][0]) * property_of(row, "rho", 1, "_kg_m3")
    points: list[Point] = []
    for before, after in pairwise(frames):
        first, second = overlap_in(before), overlap_in(after)
        if second <= 0:
            return Course(interval * (len(points) + first / (first - second)), max(map(overlap_in, frames)), points)
        points.append(((first + second) / 2, mass * (after[0]["vz"] - before[0]["vz"]) / interval))
    raise RunFailed(f"the {row.cells['material']} sphere never rebounds")


def collide(runner: Runner, benchmark: Benchmark, index: int, row: Row) -> Impact:
    steps = round(row["steps"])
    followed = benchmark.course_tolerance is not None
    run = runner.run(f"{benchmark.table}-{index}", scene_of(row, benchmark.has_plane), "csv", steps=steps,
                     frame_every=STEPS_PER_SAMPLE if followed else steps)
    frames = [rows_of(frame) for frame in run.frames]
    return Impact(row, frames[-1], follow_contact(row, frames) if followed else None)


def figures_of(benchmark: Benchmark, impact: Impact) -> Iterator[Figure]:
    row, course = impact.row, impact.course
    if course is not None:
        for name, column, scale, value in (
                ("contact time, µs", "contact_time_s", 1e6, course.contact_time),
                ("peak overlap, µm", "peak_overlap_m", 1e6, course.peak_overlap),
                ("peak force, N", "peak_force_N", 1, max(force for _, force in course.force_by_overlap))):
            hertz = scale * row[f"hertz_{column}"] if f"hertz_{column}" in row else None
            yield Figure(name, scale * value, scale * row[column], benchmark.course_tolerance, theory=hertz)
    if "e_out" in row:
        yield Figure("rebound ratio", impact.restitution, row["e_out"], benchmark.speed_tolerance, relative=False,
                     theory=None if row.or_zero("clamp") else row["e"])
    for body, sphere in enumerate(impact.spheres, 1):
        for component in ("vx", "vz", "wy"):
            column = f"{component}{body}_out"
            if column in row:
                name, tolerance = (("opposite spins, speed / V", NO_SLIP_TOLERANCE)
                                   if impact.cannot_slip and component != "vz"
                                   else ("rebound speed / V", benchmark.speed_tolerance))
                yield Figure(name, impact.scaled(column, sphere[component]), impact.scaled(column, row[column]),
                             tolerance, relative=False)


def add_force_curves(outcome: Outcome, topic: str, impacts: list[Impact]) -> None:
    for impact in impacts:
        assert impact.course is not None
        row, label = impact.row, impact.label
        outcome.add_curve(topic, "particles", label,
                          ((MM * overlap, force / 1000) for overlap, force in impact.course.force_by_overlap[::8]))
        outcome.add_curve(topic, "LAMMPS", label, [(MM * row["peak_overlap_m"], row["peak_force_N"] / 1000)])
        outcome.add_curve(topic, "theory", label,
                          ((MM * row["hertz_peak_overlap_m"] * part, row["hertz_peak_force_N"] / 1000 * part ** 1.5)
                           for part in evenly_spaced(0, 1)))


def add_restitution_curves(outcome: Outcome, topic: str, impacts: list[Impact]) -> None:
    label = impacts[0].label
    outcome.add_curve(topic, "particles", label, ((one.row["e"], one.restitution) for one in impacts))
    outcome.add_curve(topic, "LAMMPS", label, ((one.row["e"], one.row["e_out"]) for one in impacts))
    outcome.add_curve(topic, "theory", label,
                      ((one.row["e"], one.row["analytic_e"]) for one in impacts if "analytic_e" in one.row))


def sweep(varied: str, component: str) -> Callable[[Outcome, str, list[Impact]], None]:
    def add_curves(outcome: Outcome, topic: str, impacts: list[Impact]) -> None:
        def point(one: Impact, value: float) -> Point:
            x = one.row[varied] if varied == "angle_deg" else one.scaled(varied, one.row[varied])
            return x, one.scaled(component, value)

        label, sliding = impacts[0].label, f"rigid_{component}1"
        outcome.add_curve(topic, "particles", label, (point(one, one.spheres[0][component]) for one in impacts))
        outcome.add_curve(topic, "LAMMPS", label, (point(one, one.row[f"{component}1_out"]) for one in impacts))
        outcome.add_curve(topic, "theory", label,
                          (point(one, one.row[sliding]) for one in impacts if sliding in one.row))

    return add_curves


BENCHMARKS = (
    Benchmark(1, "co1_normal_sphere_sphere", False, 0.001, 0.001, add_force_curves),
    Benchmark(2, "co2_normal_sphere_plane", True, 0.001, 0.001, add_force_curves),
    Benchmark(3, "co3_restitution", True, 0.001, 0.003, add_restitution_curves),
    Benchmark(4, "co4_oblique_angle", True, 0.001, None, sweep("angle_deg", "wy")),
    Benchmark(5, "co5_oblique_speed", True, 0.001, None, sweep("vx1", "wy")),
    Benchmark(6, "co6_spinning_on_plane", True, 0.002, None, sweep("wy1", "vx")),
    Benchmark(7, "co7_two_spinning_spheres", False, 0.002, None, sweep("wy1", "vx")),
    Benchmark(8, "co8_unequal_spheres", False, 0.002, None, sweep("wy1", "vx")),
)


def measure(runner: Runner) -> Outcome:
    outcome = Outcome()
    for benchmark in BENCHMARKS:
        impacts = runner.each(lambda item: collide(runner, benchmark, *item), enumerate(reference(benchmark.table)))
        figures = [figure for impact in impacts for figure in figures_of(benchmark, impact)]
        for name in dict.fromkeys(figure.name for figure in figures):
            furthest = worst(figure for figure in figures if figure.name == name)
            outcome.figures.append(replace(furthest, name=f"Test {benchmark.number}: {name}"))
        for _, alike in groupby(impacts, key=lambda impact: impact.label):
            benchmark.add_curves(outcome, f"test {benchmark.number}", list(alike))
    return outcome
