"""Frames, as other programs read them."""

import math
import subprocess
from xml.etree import ElementTree

from shapes import cube_faces, obj_text
from support import DT, sets, single
from vtp import VtpTest

MATERIALS = ["sand", "steel"]
ROOMY = "particles.grains.fill.box={min: [-0.015, -0.015, 0], max: [0.015, 0.015, 0.03]}"
BALLS = "particles.balls={material: steel, radius: 0.002, positions: [[0.03, 0, 0.01]], frozen: true}"
TANK = "walls.tank={material: steel, box: {min: [-0.04, -0.03, -0.005], max: [0.04, 0.03, 0.05]}}"


def vector(row, prefix, kind):
    return tuple(kind(row[prefix + axis]) for axis in "xyz")


class FrameTest(VtpTest):
    def index(self, out):
        entries = ElementTree.parse(self.folder / out / "frames.pvd").iter("DataSet")
        return [(float(entry.get("timestep")), entry.get("part"), entry.get("file")) for entry in entries]


class ParticleFrameTest(FrameTest):
    def assert_vtp_equals_csv(self, vtp, csv, count):
        frame = self.read_vtp(vtp)
        rows = self.rows_of(csv)
        self.assertEqual((frame.GetNumberOfPoints(), frame.GetNumberOfVerts(), len(rows)), (count,) * 3)
        self.assertIn(b'header_type="UInt64"', self.bytes_of(vtp))
        array = frame.GetPointData().GetArray
        for k, row in enumerate(rows):
            self.assertEqual(frame.GetPoint(k), vector(row, "", float))
            self.assertEqual(frame.GetCell(k).GetPointId(0), k)
            self.assertEqual(array("id").GetValue(k), int(row["id"]))
            self.assertEqual(array("radius").GetValue(k), single(row["radius"]))
            self.assertEqual(MATERIALS[array("material").GetValue(k)], row["material"])
            self.assertEqual(array("frozen").GetTuple1(k), int(row["frozen"]))
            self.assertEqual(array("velocity").GetTuple3(k), vector(row, "v", single))
            self.assertEqual(array("spin").GetTuple3(k), vector(row, "w", single))
        return frame

    def assert_frames(self, out, steps, count):
        frames = [(time, file) for time, part, file in self.index(out) if part == "0"]
        self.assertEqual([file for _, file in frames], [f"frames/step_{step:010}.vtp" for step in steps])
        for step, (time, file) in zip(steps, frames):
            frame = self.assert_vtp_equals_csv(f"{out}/{file}", f"{out}/{file[:-3]}csv", count)
            self.assert_near(time, step * DT, 1e-14)
            self.assertEqual(frame.GetFieldData().GetArray("TimeValue").GetValue(0), time)

    def test_vtk_finds_the_values_of_the_csv_frames(self):
        for count in (0, 1, 1000):
            with self.subTest(count=count):
                self.simulate(*sets(ROOMY, f"particles.grains.count={count}"), "--format", "vtp,csv",
                              "--frame-every", 200, steps=300, out=count)
                self.assert_frames(str(count), [0, 200, 300], count)
        self.assertTrue(any(float(row["wx"]) != 0 for row in self.rows_of("1000/frames/step_0000000300.csv")))

    def test_a_frame_larger_than_the_write_buffer(self):
        for name in ("big.vtp", "big.csv"):
            self.particles("export", "gas", name, "--count", 9000, *sets(
                "materials={sand: {density: 2500, young: 1e8, poisson: 0.3, restitution: 1, friction: 0}}",
                "particles.beads.material=sand"))
        self.assert_vtp_equals_csv("big.vtp", "big.csv", 9000)

    def test_frames_after_going_on_from_a_snapshot(self):
        self.simulate(*sets(BALLS), "--format", "none", steps=150, out="first")
        self.simulate("--format", "vtp,csv", "--frame-every", 100, scene="first/final.snap", steps=200)
        self.assert_frames("out", [150, 200, 300, 350], 41)

    def test_a_decimal_comma_locale_changes_no_byte(self):
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8"], check=True)
        german = {"LOCPATH": str(self.folder), "LC_ALL": "de_DE.UTF-8"}
        self.assertEqual(subprocess.check_output(["/usr/bin/printf", "%.1f", "1"], env=german), b"1,0")
        arguments = ["--format", "vtp,csv,dump", "--frame-every", "0.0005s"]
        self.simulate(*arguments, steps=200, out="german", env=german)
        self.simulate(*arguments, steps=200, out="plain", env={"LC_ALL": "C"})
        self.assert_frames("german", [0, 100, 200], 40)
        self.assertEqual(self.contents_of("german"), self.contents_of("plain"))

    def test_walls_are_the_second_part_of_every_frame(self):
        self.simulate(*sets(TANK), "--frame-every", 10, steps=10)
        self.assertEqual(self.index("out"), [
            (0, "0", "frames/step_0000000000.vtp"), (0, "1", "frames/walls.vtp"),
            (5e-5, "0", "frames/step_0000000010.vtp"), (5e-5, "1", "frames/walls.vtp")])
        walls = self.read_vtp("out/frames/walls.vtp")
        numbers = walls.GetCellData().GetArray("wall")
        self.assertEqual([numbers.GetValue(k) for k in range(walls.GetNumberOfCells())], [0] + [1] * 6)
        self.assertEqual(walls.GetCell(0).GetBounds(), (-0.05, 0.05, -0.05, 0.05, 0, 0))
        self.assertEqual({tuple(round(x, 15) for x in walls.GetPoint(k)) for k in range(4, walls.GetNumberOfPoints())},
                         {(x, y, z) for x in (-0.04, 0.04) for y in (-0.03, 0.03) for z in (-0.005, 0.05)})

    def test_a_slope_is_drawn_within_the_domain(self):
        self.simulate(*sets("walls.floor.plane.normal=[0.5, 0, 1]", "particles=[]"))
        bounds = self.read_vtp("out/frames/walls.vtp").GetBounds()
        self.assertEqual([round(bound, 12) for bound in bounds], [-0.05, 0.02, -0.05, 0.05, -0.01, 0.025])

    def test_a_scene_without_walls_has_one_part(self):
        self.simulate(*sets("walls=[]"))
        self.assertEqual(self.index("out"), [(0, "0", "frames/step_0000000000.vtp")])

    def test_a_long_index_is_complete_at_the_end(self):
        self.simulate(*sets("particles.grains.count=1", "walls=[]"), "--frame-every", 1, steps=600)
        self.assertEqual([file for _, _, file in self.index("out")],
                         [f"frames/step_{step:010}.vtp" for step in range(601)])

    def test_a_dump_has_the_values_of_the_csv_frame(self):
        self.simulate(*sets(BALLS, "domain.periodic=[y]"), "--format", "dump,csv", "--frame-every", 200,
                      steps=200)
        lines = self.text_of("out/frames/step_0000000200.dump").splitlines()
        self.assertEqual(lines[:5], ["ITEM: TIMESTEP", "200", "ITEM: NUMBER OF ATOMS", "41",
                                     "ITEM: BOX BOUNDS ff pp ff"])
        self.assertEqual([[float(word) for word in line.split()] for line in lines[5:8]],
                         [[-0.05, 0.05], [-0.05, 0.05], [-0.01, 0.1]])
        self.assertEqual(lines[8],
                         "ITEM: ATOMS id type x y z radius vx vy vz omegax omegay omegaz group age frozen density")
        types = {("sand", "0"): "1", ("steel", "1"): "4"}
        self.assertEqual(
            [line.split() for line in lines[9:]],
            [[row["id"], types[row["material"], row["frozen"]],
              *(row[key] for key in "x y z radius vx vy vz wx wy wz".split()),
              {"grains": "0", "balls": "1"}[row["group"]], row["age"], row["frozen"],
              {"sand": "2500", "steel": "7800"}[row["material"]]]
             for row in self.rows_of("out/frames/step_0000000200.csv")])

    def test_format_none_writes_no_frames(self):
        self.simulate("--format", "none", steps=10)
        self.assertEqual(self.names_in("out"), ["final.loads", "final.snap", "scene.yaml", "stats.csv"])


class WallFrameTest(FrameTest):
    """Three frames, at 0, 0.25 and 0.5 s."""

    def walls_in_frames(self, *walls, more=()):
        self.simulate(*sets("particles=[]", "dt=0.001", "walls=[]", *more), "--frame-every", 250, "--force",
                      *sets(*(f"walls.w{k}={{material: steel, {wall}}}" for k, wall in enumerate(walls))), steps=500)
        return [self.read_vtp(f"out/{file}") for _, part, file in self.index("out") if part == "1"]

    def assert_bounds(self, walls, expected):
        self.assertEqual([round(bound, 9) for bound in walls.GetBounds()], expected)

    def test_rings_have_the_area_and_the_bounds_of_their_shapes(self):
        for wall, area, bounds in (
                ("cylinder: {from: [0, 0, 0], to: [0, 0, 0.04], radius: 0.03}", 2 * math.pi * 0.03 * 0.04, [0, 0.04]),
                ("cylinder: {from: [0, 0, 0], to: [0, 0, 0.04], radius: [0.03, 0]}", math.pi * 0.03 * 0.05, [0, 0.04]),
                ("disk: {center: [0, 0, 0.02], normal: [0, 0, 1], radius: 0.03}", math.pi * 9e-4, [0.02, 0.02]),
                ("disk: {center: [0, 0, 0], normal: [0, 0, -1], radius: 0.03, hole: 0.01}", math.pi * 8e-4, [0, 0])):
            with self.subTest(wall):
                walls = self.walls_in_frames(wall)[0]
                areas = [walls.GetCell(k).ComputeArea() for k in range(walls.GetNumberOfCells())]
                self.assert_near(sum(areas), area, 1e-3)
                self.assertGreater(min(areas), 0)
                self.assert_bounds(walls, [-0.03, 0.03, -0.03, 0.03, *bounds])

    def test_a_mesh_keeps_its_triangles_shares_their_corners_and_turns(self):
        self.write("cube.obj", obj_text(cube_faces(0.01)))
        frames = self.walls_in_frames("mesh: {file: cube.obj, translate: [0.03, 0, 0]}, "
                                      "motion: {rotate: {point: [0, 0, 0], axis: [0, 0, 1], rpm: 60}}")
        for walls, across in zip(frames, ([0.02, 0.04, -0.01, 0.01], [-0.01, 0.01, 0.02, 0.04],
                                          [-0.04, -0.02, -0.01, 0.01]), strict=True):
            self.assertEqual(walls.GetNumberOfCells(), 12)
            self.assertLess(walls.GetNumberOfPoints(), 18)
            self.assert_bounds(walls, [*across, -0.01, 0.01])

    def test_planes_boxes_and_spheres_move_too(self):
        tip = "motion: {rotate: {point: [0, 0, 0], axis: [0, 1, 0], rpm: 30}}"
        for wall, bounds in (("plane: {point: [0, 0, 0.01], normal: [0, 0, 1]}", [0.01, 0.01, -0.05, 0.05, -0.01, 0.1]),
                             ("box: {min: [-0.01, 0, 0], max: [0, 0.02, 0.03]}", [0, 0.03, 0, 0.02, 0, 0.01]),
                             ("sphere: {center: [0, 0, 0.03], radius: 0.01}", [0.02, 0.04, -0.01, 0.01, -0.01, 0.01])):
            with self.subTest(wall):
                self.assert_bounds(self.walls_in_frames(f"{wall}, {tip}")[-1], bounds)

    def test_a_wall_is_there_only_between_from_and_until(self):
        disk = "disk: {center: [0, 0, 0], normal: [0, 0, 1], radius: 0.03}"
        frames = self.walls_in_frames(f"{disk}, until: 0.25", f"{disk}, from: 0.5")
        self.assertEqual([{walls.GetCellData().GetArray("wall").GetValue(k) for k in range(walls.GetNumberOfCells())}
                          for walls in frames], [{0}, set(), {1}])

    def test_a_wall_that_drives_off_comes_round_the_period_in_every_tile(self):
        frames = self.walls_in_frames("cylinder: {from: [0, 0, 0], to: [0, 0, 0.04], radius: 0.01}, "
                                      "motion: {translate: {velocity: [0.14, 0, 0]}}",
                                      more=("domain.periodic=[x]", "replicate=[2, 1, 1]"))
        for walls, x in zip(frames, (0, 0.035, -0.03), strict=True):
            self.assert_bounds(walls, [round(x - 0.01, 9), round(x + 0.11, 9), -0.01, 0.01, 0, 0.04])

    def test_a_tube_longer_than_the_period_is_cut_to_it(self):
        walls = self.walls_in_frames("cylinder: {from: [0, -1, 0.04], to: [0, 2, 0.04], radius: 0.03}",
                                     more=["domain.periodic=[y]"])[0]
        self.assert_bounds(walls, [-0.03, 0.03, -0.05, 0.05, 0.01, 0.07])
