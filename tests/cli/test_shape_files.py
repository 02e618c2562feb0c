"""Clumps and bonds in frames, exports, particle files, stats.csv and `compare`."""

import json
import math
import re
import shutil
import struct
import subprocess
import unittest

from support import DIFFERENT, sets
from vtp import VtpTest

# The spheres of a peg lie along x, so a quarter turn about z lays them along y.
PEG = [[0.01, 0, 0, 0.002], [0.013, 0, 0, 0.0015]]
WORLD = """\
domain: {min: [-0.05, -0.05, -0.05], max: [0.05, 0.05, 0.05]}
gravity: [0, 0, 0]
dt: 1e-6
materials:
  sand: {density: 2500, young: 1e8, poisson: 0.3, restitution: 0.5, friction: 0.5}
"""
CLUMPS = WORLD + f"""\
shapes:
  peg: {{spheres: {PEG}}}
  '=a, "b" <c>': {{spheres: [[0, 0, 0, 0.001], [0, 0, 0.001, 0.001], [0, 0, 0.002, 0.001]]}}
particles: [{{name: g, file: in.csv}}]
"""
ROWS = """\
id,x,y,z,radius,vx,vy,vz,wx,wy,wz,shape,qw,qx,qy,qz
3,0.01,0.02,0.03,0.004,1,0,0,0,0,100,peg,1,0,0,1
5,-0.01,0,0,0.001,0,2,0,0,0,0,,,,,
8,0,-0.02,0,,0,0,0,0,0,0,"'=a, ""b"" <c>",0.5,0.5,0.5,0.5
"""
# A pair that holds, one that is torn apart, and a loose sphere.
BONDS = WORLD + """\
bonds: [{name: glue, young: 1e8, poisson: 0.3, tensile_strength: 1e5, shear_strength: 1e5, between: [sand, sand]}]
particles: [{name: g, file: bonded.csv}]
"""
BONDED = """\
x,y,z,radius,vx
0,0,0,0.001,0
0.002,0,0,0.001,0
0,0.01,0,0.001,-1
0.002,0.01,0,0.001,1
0,0.02,0,0.001,0
"""
MASS = 2500 * 4 / 3 * math.pi * 1e-9
PLAIN = "id,x,y,z,radius,vx,vy,vz,wx,wy,wz,material,frozen,group,age"
FIRST = "out/frames/step_0000000000"
TURN = ["qw", "qx", "qy", "qz"]


def values(array):
    return [array.GetValue(k) for k in range(array.GetNumberOfValues())]


class ShapeTest(VtpTest):
    def setUp(self):
        super().setUp()
        for name, text in (("clumps.yaml", CLUMPS), ("in.csv", ROWS), ("bonds.yaml", BONDS), ("bonded.csv", BONDED)):
            self.write(name, text)

    def clumps(self, rows=ROWS, *overrides):
        self.write("in.csv", rows)
        return self.exported(*sets(*overrides), scene="clumps.yaml")

    def peg(self):
        """Its centre of mass along x, and its radius, as typed."""
        shape = self.info(scene="clumps.yaml")["shapes"]["peg"]
        return shape["center"][0], (shape["volume"] * 3 / 4 / math.pi) ** (1 / 3)

    def assert_all_near(self, found, expected, delta):
        self.assertEqual(len(found), len(expected))
        for a, b in zip(found, expected):
            self.assertAlmostEqual(float(a), b, delta=delta)

    def dumped(self, name):
        lines = self.text_of(name).splitlines()
        self.assertEqual(int(lines[3]), len(lines) - 9)
        return [dict(zip(lines[8].split()[2:], line.split(), strict=True)) for line in lines[9:]]


class FrameTest(ShapeTest):
    def test_a_scene_has_only_the_columns_that_it_needs(self):
        for scene, more in (("pile.yaml", ""), ("clumps.yaml", ",shape,qw,qx,qy,qz"),
                            ("bonds.yaml", ",qw,qx,qy,qz,fragment,fragment_mass")):
            self.assertEqual(",".join(self.exported(scene=scene)[0]), PLAIN + more)

    def test_csv_has_a_row_for_each_clump(self):
        rows = self.clumps()
        self.assertEqual([(row["id"], row["shape"]) for row in rows],
                         [("3", "peg"), ("5", "sphere"), ("8", "'=a, \"b\" <c>")])
        self.assert_all_near([rows[0][key] for key in ["x", "y", "z", "radius"]], [0.01, 0.02, 0.03, 0.004], 1e-9)
        self.assert_all_near([row[key] for row in rows for key in TURN],
                             [0.5**0.5, 0, 0, 0.5**0.5, 1, 0, 0, 0, 0.5, 0.5, 0.5, 0.5], 1e-7)

    def test_vtp_has_each_sphere_where_it_is_and_as_it_moves(self):
        self.particles("export", "clumps.yaml", "a.vtp")
        frame = self.read_vtp("a.vtp")
        data = frame.GetPointData()
        self.assertEqual(values(data.GetArray("id")), [3, 3, 5, 8, 8, 8])
        self.assertEqual(values(data.GetArray("shape")), [1, 1, 0, 2, 2, 2])
        self.assertEqual(values(frame.GetFieldData().GetAbstractArray("shape_names")),
                         ["sphere", "peg", '=a, "b" <c>'])
        centre, radius = self.peg()
        for k, sphere in enumerate(PEG):
            arm = (sphere[0] - centre) * 0.004 / radius
            self.assert_all_near(frame.GetPoint(k), [0.01, 0.02 + arm, 0.03], 3e-9)
            self.assert_all_near(data.GetArray("velocity").GetTuple(k), [1 - 100 * arm, 0, 0], 1e-6)
            self.assert_all_near(data.GetArray("spin").GetTuple(k), [0, 0, 100], 1e-4)
            self.assert_near(data.GetArray("radius").GetValue(k), sphere[3] * 0.004 / radius, 1e-6)
        self.assert_all_near([frame.GetPoint(k)[0] for k in range(2, 6)], [-0.01, -0.001, 0, 0.001], 1e-6)

    def test_a_dump_has_the_same_spheres_with_a_molecule_for_each_particle(self):
        self.simulate("--format", "vtp,dump", scene="clumps.yaml")
        rows, frame = self.dumped(FIRST + ".dump"), self.read_vtp(FIRST + ".vtp")
        self.assertEqual([(int(row["id"]), int(row["mol"])) for row in rows], list(enumerate([3, 3, 5, 8, 8, 8], 1)))
        self.assertEqual([tuple(float(row[axis]) for axis in "xyz") for row in rows],
                         [frame.GetPoint(k) for k in range(6)])

    @unittest.skipUnless(shutil.which("lmp"), "LAMMPS is not installed")
    def test_lammps_reads_the_dump(self):
        self.particles("export", "clumps.yaml", "a.dump")
        self.write("in", """
            atom_style sphere
            region all block -1 1 -1 1 -1 1
            create_box 1 all
            read_dump a.dump 0 x y z add keep box no
            write_dump all custom seen id y modify sort id format float %.17g
            """)
        subprocess.run(["lmp", "-in", "in", "-log", "none"], cwd=self.folder, check=True, stdout=subprocess.DEVNULL)
        self.assertEqual([(row["id"], float(row["y"])) for row in self.dumped("seen")],
                         [(row["id"], float(row["y"])) for row in self.dumped("a.dump")])

    def test_no_file_loses_shapes_or_bonds_unsaid(self):
        self.assert_refused(["export", "clumps.yaml", "a.data"], "a.data", "particle 3 has the shape 'peg'")
        self.assert_refused(["export", "bonds.yaml", "a.data"], "a.data", "the bonds 'glue'")
        self.assertNotIn("a.data", self.names_in("."))
        self.particles("export", "clumps.yaml", "a.dump")
        self.assert_refused(["info", "clumps.yaml", *sets("particles.g.file=a.dump")], "a.dump:9", "clumps", ".csv")

    def test_a_replay_refuses_rows_that_make_no_clump(self):
        self.simulate(scene="clumps.yaml")
        sound = self.bytes_of(FIRST + ".vtp")
        self.assert_refused(["view", "out"], "cannot open a window")
        ids, shapes = struct.pack("6i", 3, 3, 5, 8, 8, 8), struct.pack("6i", 1, 1, 0, 2, 2, 2)
        second = struct.pack("3d", *self.read_vtp(FIRST + ".vtp").GetPoint(1))
        for old, new, particle in ((ids, struct.pack("6i", 3, 4, 5, 8, 8, 8), 3),
                                   (shapes, struct.pack("6i", 1, 1, 3, 2, 2, 2), 5),
                                   (shapes, struct.pack("6i", 1, 1, 0, 0, 2, 2), 8),
                                   (second, struct.pack("3d", 0, 0, 0), 3),
                                   (struct.pack("4f", *[0.5] * 4), struct.pack("4f", *[math.nan] * 4), 8),
                                   (b'Name="shape"', b'Name="shope"', 3)):
            self.assertIn(old, sound)
            self.write(FIRST + ".vtp", sound.replace(old, new))
            self.assert_refused(["view", "out"], FIRST, f"particle {particle} is damaged")


class MemoryTest(ShapeTest):
    def test_the_estimate_is_a_little_above_what_a_run_takes(self):
        fill = "radius: 0.001, count: 2744, pattern: lattice, fill: {box: {min: [0, 0, 0], max: [%g, %g, %g]}}"
        for scene, keys in (("clumps.yaml", "shape: peg, " + fill % (0.05, 0.05, 0.05)),
                            ("bonds.yaml", fill % (0.0281, 0.0281, 0.0281))):
            with self.subTest(scene):
                change = sets(f"particles.g={{{keys}}}")
                report = self.particles("bench", scene, "--backend", "cpu", "--steps", 2, *change).stdout
                taken = 2744 * int(re.search(r"(\d+) bytes a particle", report)[1])
                self.assertTrue(taken < self.info(*change, scene=scene)["memory_bytes"] < 2 * taken, report)


class ParticleFileTest(ShapeTest):
    def test_an_export_comes_back_the_same_and_with_no_warning(self):
        rows = self.clumps("x,y,z,shape,qw,qx,qy,qz\n" + "".join(
            f"{k % 9 / 100 - 0.04},{k // 9 % 9 / 100 - 0.04},{k // 81 / 100 - 0.04},peg,{k},1,-2,{k % 7}\n"
            for k in range(700)))
        self.assert_all_near([row["qw"] for row in rows], [k / math.hypot(k, 1, 2, k % 7) for k in range(700)], 1e-7)
        self.assertEqual(self.clumps(self.text_of("exported.csv")), rows)
        self.assertEqual(self.particles("info", "clumps.yaml").stderr, "")

    def test_other_spellings_give_the_same(self):
        expected = self.clumps("x,y,z,shape,qw,qx,qy,qz\n0,0,0,peg,0.5,-0.5,0.5,0.5\n")
        for text in ("QZ;Qy;qX;QW;Shape;X;Y;Z\r\n0,25;0,25;-0,25;0,25; peg ;0;0;0\r\n",
                     "x y z particle_shape quatw quati quatj quatk\n0 0 0 peg 3 -3 3 3\n",
                     "x,y,z,diameter,Shape Name,q_w,q_x,q_y,q_z\n0,0,0,,peg,1,-1,1,1\n"):
            self.assertEqual(self.clumps(text), expected, text)
        self.assert_near(expected[0]["radius"], self.peg()[1], 1e-6)

    def test_what_a_row_leaves_out_is_the_groups(self):
        own = "particles.g.shape=peg", "particles.g.orientation=[0, 1, 0, 0]"
        rows = self.clumps("x,y,z,r,shape,qw,qx,qy,qz\n0,0,0,,,,,,\n0,0,0.01,0.001,sphere\n0,0,0.02,,,0,0,1,0\n", *own)
        self.assertEqual([row["shape"] for row in rows], ["peg", "sphere", "peg"])
        self.assertEqual([[row[key] for key in TURN] for row in rows[::2]], [list("0100"), list("0010")])
        self.assertEqual(self.clumps("x,y,z\n0,0,0\n", *own), rows[:1])

    def test_bad_rows_are_refused_with_their_line(self):
        for text, *parts in (("x,y,z,shape\n0,0,0,peg\n0,0,0.01,pag\n", "in.csv:3", "'pag'; the nearest is 'peg'"),
                             ("x,y,z,shape\n0,0,0,sphere\n", "in.csv:2", "plain sphere", "radius or diameter"),
                             ("x,y,z,radius,shape\n0,0,0,,\n", "in.csv:2", "radius: expected"),
                             ("x,y,z,shape,qx,qy,qz\n0,0,0,peg,1,0,0\n", "in.csv:1", "no qw"),
                             ("x,y,z,shape,qw,qx,qy,qz\n0,0,0,peg,1,0,,0\n", "in.csv:2", "qy: expected"),
                             ("x,y,z,shape,qw,qx,qy,qz\n0,0,0,peg,0,0,0,0\n", "in.csv:2", "all 0"),
                             ("0,0,0.01,peg\nx,y,z,shape\n0,0,0,peg\n", "in.csv:1", "above the header")):
            self.write("in.csv", text)
            self.assert_refused(["info", "clumps.yaml"], *parts)

    def test_a_scene_with_no_shapes_refuses_clumps_and_passes_over_the_rest(self):
        own = sets("particles=[{material: sand, file: in.csv}]")
        self.assert_refused(["info", "pile.yaml", *own], "in.csv:2", "none called 'peg'")
        self.write("in.csv", "x,y,z,radius,qx\n0,0,0.01,0.001,5\n")
        self.assertIn("qx", self.particles("info", "pile.yaml", *own).stderr)
        self.particles("export", "bonds.yaml", "in.csv")
        self.assertEqual(self.particles("info", "bonds.yaml", *sets("particles.g.file=in.csv")).stderr, "")


class BondTest(ShapeTest):
    def test_stats_and_frames_follow_a_break(self):
        self.simulate("--format", "csv,contacts", "--frame-every", 200, scene="bonds.yaml", steps=200)
        rows = self.rows_of("out/stats.csv")
        self.assertEqual(list(rows[0])[-4:], ["glue_intact", "glue_broken", "fragments", "largest_fragment"])
        self.assertEqual([list(row.values())[-4:-1] for row in rows], [["2", "0", "3"], ["1", "1", "4"]])
        self.assert_near(rows[-1]["largest_fragment"], 2 * MASS, 1e-6)
        last = self.rows_of("out/frames/step_0000000200.csv")
        self.assertEqual([row["fragment"] for row in last], list("11345"))
        self.assert_all_near([float(row["fragment_mass"]) / MASS for row in last], [2, 2, 1, 1, 1], 1e-5)
        lines = self.read_vtp("out/frames/contacts_0000000200.vtp").GetCellData()
        self.assertEqual([values(lines.GetArray(name)) for name in ("id", "partner", "bond")], [[1], [2], [0]])

    def test_frames_give_the_turn_made_while_bonded_and_read_back(self):
        # The pair spins about the line of its centres, and the third sphere is loose.
        self.write("bonded.csv", "x,y,z,radius,wx\n0,0,0,0.001,1000\n0.002,0,0,0.001,1000\n0,0.02,0,0.001,1000\n")
        self.simulate("--format", "csv,dump,vtp", "--frame-every", 200, scene="bonds.yaml", steps=200)
        last = "out/frames/step_0000000200"
        self.assert_all_near([row[key] for row in self.rows_of(last + ".csv") for key in TURN],
                             [math.cos(0.1), math.sin(0.1), 0, 0] * 2 + [1, 0, 0, 0], 1e-3)
        for name in (last + ".csv", last + ".dump"):
            self.assertEqual(self.particles("info", "bonds.yaml", *sets(f"particles.g.file={name}")).stderr, "")
        self.assert_refused(["view", "out"], "cannot open a window")

    def test_the_columns_end_a_run_and_give_results(self):
        results = sets("results=" + json.dumps([{"name": "pieces", "last": "fragments"}]))
        run = self.simulate("--until", "glue_broken>0", "--stats-every", 50, *results, scene="bonds.yaml", steps=900)
        self.assertEqual([row["step"] for row in self.rows_of("out/stats.csv")], ["0", "50"])
        self.assertIn("pieces: 4", run.stdout)


class CompareTest(ShapeTest):
    def snapshots(self, scene, name, text, old, new, steps=0):
        for out, rows in (("a", text), ("b", text.replace(old, new))):
            self.write(name, rows)
            self.simulate("--force", "--format", "none", scene=scene, out=out, steps=steps)

    def compared(self, *arguments, status=DIFFERENT):
        return self.particles("compare", "a/final.snap", "b/final.snap", *arguments, status=status).stdout

    def test_a_turn_counts_by_how_far_it_moves_the_tip(self):
        centre, radius = self.peg()
        tip = max(abs(sphere[0] - centre) + sphere[3] for sphere in PEG)
        diameters = 2 * tip * math.sin(math.atan(0.01)) / (2 * radius)
        self.snapshots("clumps.yaml", "in.csv", "x,y,z,shape,qw,qx,qy,qz\n0,0,0,peg,1,0,0,0\n", ",0\n", ",0.01\n")
        self.assertIn("particle 1, whose orientation differs", self.compared())
        self.compared("--tolerance", 0.99 * diameters)
        self.compared("--tolerance", 1.01 * diameters, status=0)

    def test_no_tolerance_covers_a_shape_or_a_bond(self):
        self.snapshots("clumps.yaml", "in.csv", ROWS, "peg", "sphere")
        self.assertIn("particle 3 differs in shape", self.compared("--tolerance", 100))
        self.snapshots("bonds.yaml", "bonded.csv", BONDED, "0.002,0,0,", "0.003,0,0,")
        self.assertIn("'glue' of particles 1 and 2 is only in the first", self.compared("--tolerance", 100))

    def test_equal_runs_agree_in_every_bit(self):
        for scene, name, text in (("clumps.yaml", "in.csv", ROWS), ("bonds.yaml", "bonded.csv", BONDED)):
            self.snapshots(scene, name, text, "", "", steps=50)
            self.assertIn("every bit", self.compared(status=0))
