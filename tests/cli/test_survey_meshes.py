"""A mesh in survey coordinates acts as it does at the origin, or is refused if its file is too coarse."""

import struct
from pathlib import Path

from rig import stl
from support import ProgramTest, long_run_of_common_code, sets, single

HOPPER = Path(__file__).resolve().parent.parent / "data/survey/survey-hopper.yaml"
SITE = (512345.678, 4123456.789, 1250.1)
HOME = (0, 0, 0)
RAMP = [[(-0.02, -0.02, 0), (0.02, -0.02, -0.01), (0.02, 0.02, -0.013)],
        [(-0.02, -0.02, 0), (0.02, 0.02, -0.013), (-0.02, 0.02, -0.003)]]


def moved(point, by):
    return [a + b for a, b in zip(point, by)]


def ramp_at(place):
    return [[moved(corner, place) for corner in triangle] for triangle in RAMP]


def obj(triangles, number="{}"):
    return "".join("".join(f"v {number} {number} {number}\n".format(*corner) for corner in triangle) + "f -3 -2 -1\n"
                   for triangle in triangles)


def binary_stl(triangles):
    return bytes(80) + struct.pack("<I", len(triangles)) + b"".join(
        struct.pack("<12x9f2x", *a, *b, *c) for a, b, c in triangles)


def ply(triangles, kind, is_text=False):
    corners = [corner for triangle in triangles for corner in triangle]
    faces = [(3, k, k + 1, k + 2) for k in range(0, len(corners), 3)]
    header = (f"ply\nformat {'ascii' if is_text else 'binary_little_endian'} 1.0\nelement vertex {len(corners)}\n"
              + "".join(f"property {kind} {axis}\n" for axis in "xyz")
              + f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n")
    if is_text:
        return header + "".join(" ".join(map(str, row)) + "\n" for row in [*corners, *faces])
    return (header.encode() + b"".join(struct.pack("<3" + kind[0], *corner) for corner in corners)
            + b"".join(struct.pack("<B3i", *face) for face in faces))


class SurveyTest(ProgramTest):
    def place(self, name, content, drawn_at=SITE, used_at=HOME):
        """A scene in which a grain falls on the ramp and rolls."""
        self.write(name, content)
        shift = [b - a for a, b in zip(drawn_at, used_at)]
        return sets(f"domain={{min: {moved([-0.05] * 3, used_at)}, max: {moved([0.05] * 3, used_at)}}}",
                    f"walls.floor={{material: steel, mesh: {{file: {name}, translate: {shift}}}}}",
                    "particles.grains={material: sand, radius: 0.001, "
                    f"positions: [{moved([-0.01, 0, -0.0025], used_at)}]}}")

    def velocity(self, arguments):
        self.simulate(*arguments, "--format", "none", "--force", steps=10000)
        grain, = self.exported(scene="out/final.snap")
        return [float(grain[name]) for name in ("vx", "vy", "vz")]

    @long_run_of_common_code
    def test_the_hopper_empties_at_its_rate_and_loses_nothing(self):
        self.simulate("--time", 1.6, "--format", "none", scene=HOPPER, steps=None)
        last = self.rows_of("out/stats.csv")[-1]
        self.assertEqual(last["lost"], "0")
        fall = 0.08  # seconds from the gate, which opens at 1 s, to the sink
        self.assert_near(float(last["outlet_mass"]) / (0.6 - fall), 1.2, 0.1)

    def test_every_exact_format_acts_as_at_the_origin_whether_it_is_moved_there_or_stays(self):
        expected = self.velocity(self.place("home.obj", obj(RAMP), HOME))
        self.assertGreater(expected[0], 0.05)
        far = ramp_at(SITE)
        for name, content in (("a.obj", obj(far, "{:.3f}")), ("a.stl", stl(far)), ("a.ply", ply(far, "double")),
                              ("text.ply", ply(far, "float", is_text=True))):
            for used_at in (HOME, SITE):
                with self.subTest(name, used_at=used_at):
                    for found, right in zip(self.velocity(self.place(name, content, SITE, used_at)), expected):
                        self.assertAlmostEqual(found, right, delta=1e-4)

    def test_snapshots_and_the_scene_as_run_keep_every_bit(self):
        arguments = [*self.place("a.obj", obj(ramp_at(SITE))), "--format", "none", "--stats-every", 1000]
        self.simulate(*arguments, steps=6000, out="whole")
        self.simulate(*arguments, steps=3000, out="half")
        self.simulate("--format", "none", scene="half/final.snap", steps=3000, out="rest")
        self.simulate("--format", "none", scene="half/scene.yaml", steps=6000, out="again")
        self.simulate(*arguments, "--resume", steps=6000, out="half")
        for out in ("rest", "again", "half"):
            self.assertEqual(self.bytes_of(f"{out}/final.snap"), self.bytes_of("whole/final.snap"))
        self.simulate("--force", "--format", "none", out="again")
        self.assertNotIn("scene.yaml.wall1.stl", self.names_in("again"))

    def test_a_file_that_is_too_coarse_for_its_grains_is_refused(self):
        for place in (SITE, (12345.678, 23456.789, 250)):
            far = ramp_at(place)
            floats = [[list(map(single, corner)) for corner in triangle] for triangle in far]
            for name, content in (("a.stl", binary_stl(far)), ("a.ply", ply(far, "float")),
                                  ("short.obj", obj(far, "{:e}")), ("floats.obj", obj(floats, "{:f}"))):
                for used_at in (HOME, place):
                    with self.subTest(name, place=place, used_at=used_at):
                        self.assert_refused(["info", "pile.yaml", *self.place(name, content, place, used_at)],
                                            "round", "move it near the origin")

    def test_single_precision_will_do_where_the_grains_are_near_its_origin(self):
        near = (100, 200, 30)
        floor = [[(-5000, -5000, -0.01), (5000, -5000, -0.01), (0, 5000, -0.01)]]
        self.assertEqual(self.info(*self.place("a.stl", binary_stl(ramp_at(near)), near))["warnings"], [])
        vast = self.place("a.stl", binary_stl(floor), HOME) + sets("walls.floor.mesh.scale=1")
        warning, = self.info(*vast)["warnings"]
        self.assertIn("times the domain", warning)

    def test_whole_millimetres_are_exact_in_the_coordinates_of_a_plant(self):
        def plate(x):
            return binary_stl([[(x - 20, 600000, 0), (x + 20, 600000, 0), (x, 600030, 0)]])

        in_mm = sets("walls.floor.mesh.scale=0.001")
        self.assertEqual(self.info(*self.place("a.stl", plate(900000), (900, 600, 0.01)), *in_mm)["warnings"], [])
        self.assert_refused(["info", "pile.yaml", *self.place("a.stl", plate(900000.3), (900, 600, 0.01)), *in_mm],
                            "too coarse")
