"""The `shapes` key: spheres that are typed or in a file."""

import csv
import itertools
import math
from pathlib import Path

from support import ProgramTest, sets

REFERENCE = Path(__file__).parent.parent / "data" / "reference" / "m3_clump_mass.csv"
BALL = 4 / 3 * math.pi
SEED = [[0, 0, 0, 0.0012], [0.0015, 0, 0.0002, 0.001]]
GLUE = "bonds=[{name: glue, young: 1e8, gap: 0.1}]"


class ShapeTest(ProgramTest):
    def shape(self, entry, *more):
        return self.info(*sets(f"shapes={{a: {entry}}}", *more))["shapes"]["a"]

    def typed(self, spheres):
        return self.shape(f"{{spheres: {spheres}}}")

    def assert_shape_refused(self, entry, *parts):
        self.assert_refused(["info", "pile.yaml", *sets(f"shapes={{a: {entry}}}", GLUE)], *parts)


class Typed(ShapeTest):
    def test_unions_have_the_reference_mass_and_inertia(self):
        with open(REFERENCE, encoding="utf-8") as file:
            rows = [{key: float(text) for key, text in row.items() if text} for row in csv.DictReader(file)]
        for row in rows:
            shape = self.typed([[row["x" + k], row["y" + k], 0, row["R" + k]] for k in "123" if "R" + k in row])
            density = row["rho_kg_m3"]
            self.assert_near(density * shape["volume"], row["mass_kg"], 1e-6)
            self.assertLess(math.dist(shape["center"], (row["cx"], row["cy"], 0)), 1e-9)
            inertia = [row["Ixx"], row["Ixy"], 0, row["Ixy"], row["Iyy"], 0, 0, 0, row["Izz"]]
            for found, expected in zip(itertools.chain(*shape["inertia"]), inertia):
                self.assertAlmostEqual(density * found, expected, delta=1e-6 * row["Izz"])

    def test_a_lattice_far_from_the_origin_is_exact(self):
        """Only neighbours along the axes overlap, each in a lens."""
        shape = self.typed([[1000 + x, y, z, 0.6] for x, y, z in itertools.product(range(3), repeat=3)])
        lens = 2 * math.pi * 0.1**2 * (0.6 - 0.1 / 3)
        self.assert_near(shape["volume"], 27 * BALL * 0.6**3 - 54 * lens, 1e-12)
        self.assertLess(math.dist(shape["center"], (1001, 1, 1)), 1e-12)

    def test_a_long_dense_row_is_a_capsule(self):
        self.write("row.csv", "".join(f"{k / 4095},0,0,1\n" for k in range(4096)))
        self.assert_near(self.shape("{file: row.csv}")["volume"], BALL + math.pi, 1e-8)

    def test_spheres_that_add_nothing_do_no_harm(self):
        shape = self.typed([[0.5, 0, 0, 1], [0, 0, 0, 2], [0, 0, 0, 2], [0, 0, 0, 1]])
        self.assertEqual((shape["spheres"], shape["radius"]), ([[0, 0, 0, 2]], 2))
        pair = [[-3, 0, 0, 5], [3, 0, 0, 5]]
        self.assert_near(self.typed(pair + [[0, 0, 0, 4]])["volume"], self.typed(pair)["volume"], 1e-12)

    def test_spheres_may_touch_as_typed(self):
        self.assert_near(self.typed([[0, 0, 0, 1], [1, 1.733, 0, 1]])["volume"], 2 * BALL, 1e-12)

    def test_a_bonded_shape_is_the_sum_of_its_spheres(self):
        shape = self.shape("{spheres: [[0, 0, 0, 1], [1, 0, 0, 1], [3.2, 0, 0, 1]], bonds: glue}", GLUE)
        self.assertEqual(shape["bonds"], "glue")
        self.assert_near(shape["volume"], 3 * BALL, 1e-12)
        self.assert_near(shape["inertia"][1][1], BALL * (3 * 0.4 + 1.4**2 + 0.4**2 + 1.8**2), 1e-12)

    def test_a_gap_is_refused_at_its_line(self):
        self.write("gap.yaml", self.text_of("pile.yaml") + "shapes:\n  a:\n    spheres:\n      - [0, 0, 0, 1]\n"
                   "      - [4, 0, 0, 1]\n      - [1.5, 0, 0, 1]\n")
        self.assert_refused(["info", "gap.yaml"], "gap.yaml:21", "sphere 2 is 0.5 m clear of sphere 3")

    def test_bad_shapes_are_refused(self):
        for entry, cause in [("{spheres: []}", "one or more spheres"),
                             ("{spheres: [[0, 0, 0]]}", "[x, y, z, radius]"),
                             ("{spheres: [[0, 0, 0, -1]]}", "radius must be"),
                             ("{spheres: [[0, 0, 0, 1]], count: 3}", "count"),
                             ("{spheres: [[0, 0, 0, 1]], bonds: glu}", "the nearest is 'glue'"),
                             ("{spheres: [[0, 0, 0, 1], [0, 0, 0, 2]], bonds: glue}", "the same centre"),
                             ("{spheres: [[0, 0, 0, 1], [2.4, 0, 0, 1]], bonds: glue}", "0.2 diameters")]:
            with self.subTest(cause):
                self.assert_shape_refused(entry, cause)
        self.assert_refused(["info", "pile.yaml", *sets(f"shapes={{sphere: {{spheres: {SEED}}}}}")], "plain sphere")
        self.write("many.yaml", self.text_of("pile.yaml") + f"shapes: {{a: {{spheres: {[[0, 0, 0, 1]] * 4097}}}}}")
        self.assert_refused(["info", "many.yaml"], "many.yaml:17", "the limit is 4096")

    def test_a_run_keeps_its_shapes_without_their_files(self):
        self.write("seed.csv", "0,0,0,1.2\n1.5,0,0.2,1\n")
        given = sets("shapes={a: {file: seed.csv, scale: 0.0007}, b: {file: seed.csv, bonds: glue}}", GLUE)
        shapes = self.info(*given)["shapes"]
        self.simulate(*given)
        (self.folder / "seed.csv").unlink()
        for kept in ("out/scene.yaml", "out/final.snap"):
            self.assertEqual(self.info(scene=kept)["shapes"], shapes)


class InFiles(ShapeTest):
    def test_files_are_read_as_people_write_them(self):
        for text in ["0,0,0,0.0012\n0.0015,0,0.0002,0.001\n",
                     "# x y z r\n0 0 0 0.0012\n0.0015\t0  0.0002 0.001\n",
                     "\ufeffA seed\r\n\r\nid;X (mm);Y (mm);Z (mm);Diameter (mm)\r\n1;0;0;0;2,4\r\n2;1,5;0;0,2;2\r\n",
                     "radius,x,y,z\nmm,mm,mm,mm\n1.2,0,0,0\n1,1.5,0,0.2\n"]:
            with self.subTest(text):
                self.write("seed.csv", text)
                self.assertEqual(self.shape("{file: seed.csv}")["spheres"], SEED)

    def test_scale_gives_the_unit(self):
        self.write("seed.csv", "All in mm\nx,y,z,r\n0,0,0,1.2\n1.5,0,0.2,1\n")
        self.assertEqual(self.shape("{file: seed.csv, scale: 0.001}")["spheres"], SEED)
        self.assert_shape_refused("{file: seed.csv}", "seed.csv:1", "'mm'")

    def test_bad_files_are_refused_at_their_lines(self):
        for text, *parts in [("x,y,z,r\n", "seed.csv:1", "no sphere"),
                             ("x,y,z,r,d\n0,0,0,1,2\n", "seed.csv:1", "two columns"),
                             ("x (mm),y,z,r\n0,0,0,1\n", "seed.csv:1", "y has none"),
                             ("0,0,O,1\n1,0,0,1\n", "seed.csv:1", "expected a header"),
                             ("0,0,0,1\n1,0,0,1,5\n", "seed.csv:2", "5 cells"),
                             ("x,y,z,r\n0,0,0,1\n1,0,0,0\n", "seed.csv:3", "radius must be"),
                             ("x,y,z,r\n0,0,0,1\n3,0,0,1\n", "seed.csv:3", "1 m clear"),
                             ("0,0,0,1\n" * 4097, "seed.csv:4097", "limit of 4096")]:
            with self.subTest(parts[1]):
                self.write("seed.csv", text)
                self.assert_shape_refused("{file: seed.csv}", *parts)

    def test_an_exported_shape_reads_back(self):
        self.exported("--shape", "a", *sets(f"shapes={{a: {{spheres: {SEED}}}}}", "particles=[]"))
        spheres = self.shape("{file: exported.csv}")["spheres"]
        self.assertLess(math.dist(sum(spheres, []), sum(SEED, [])), 1e-10)
        self.assert_refused(["export", "pile.yaml", "a.csv", "--shape", "a"], "there is no shape 'a'")
