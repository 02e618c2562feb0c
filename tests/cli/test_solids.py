"""Which side of a closed wall gets particles."""

import itertools
import math
import random

from shapes import cube_faces, obj_text, tube_faces
from support import ProgramTest, sets

# Lengths in the tests are in millimetres.
TANK = """\
domain: {min: [-0.01, -0.01, -0.01], max: [0.11, 0.11, 0.2]}
materials:
  a: {density: 2500, young: 5e6, poisson: 0.3, restitution: 0.5, friction: 0.5}
walls:
  - {name: tank, box: {min: [0, 0, 0], max: [0.1, 0.1, 0.19]}}
  - {name: block, mesh: {file: block.obj, scale: 0.001}}
particles:
  - {name: grains, count: 2000, diameter: 0.003, fill: {box: {min: [0, 0, 0], max: [0.1, 0.1, 0.1]}}}
"""
FEED = ("particles=[]", "emitters.feed={diameter: 0.003, count: 300, count_rate: 1e6,"
        " region: {box: {min: [0, 0, 0], max: [0.1, 0.1, 0.1]}}}")
BLOCK = (20, 20, 0), (80, 80, 60)
HALF = "walls.block={box: {min: [-0.005, -0.005, -0.005], max: [0.105, 0.105, 0.05]}}"


def box(low, high):
    return [[tuple(high[k] if corner[k] > 0 else low[k] for k in range(3)) for corner in face]
            for face in cube_faces(1)]


def strips(face, count):
    """Its sides get T-junctions."""
    def between(a, b, k):
        return tuple(p + (q - p) * k / count for p, q in zip(a, b))
    a, b, c, d = face
    return [[between(a, b, k), between(a, b, k + 1), between(d, c, k + 1), between(d, c, k)] for k in range(count)]


def count_in(points, low, high):
    return sum(all(a < x < b for a, x, b in zip(low, point, high)) for point in points)


class Solids(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("tank.yaml", TANK)
        self.mesh(box(*BLOCK))

    def mesh(self, faces):
        self.write("block.obj", obj_text(faces, flipped=lambda index: index % 3 == 0))

    def points(self, *overrides, scene="tank.yaml"):
        return [[1000 * float(row[axis]) for axis in "xyz"] for row in self.exported(*sets(*overrides), scene=scene)]

    def emitted(self, *overrides, steps=500):
        self.simulate(*sets(*FEED, "gravity=[0, 0, 0]", "dt=1e-5", *overrides), "--force",
                      scene="tank.yaml", steps=steps)
        return self.points(scene="out/final.snap")

    def sides(self, *overrides):
        return [(side["side"], side["wall"]) for side in self.info(*sets(*overrides), scene="tank.yaml")["sides"]]

    def test_no_grain_starts_in_an_obstacle(self):
        shapes = {"mesh": ((), BLOCK),
                  "box": (("walls.block={box: {min: [0.02, 0.02, 0], max: [0.08, 0.08, 0.06]}}",), BLOCK),
                  "poking out": (("walls.block.mesh.translate=[0.04, 0, 0.06]",), ((60, 20, 60), (120, 80, 120))),
                  "sphere": (("walls.block={sphere: {center: [0.05, 0.05, 0.05], radius: 0.035}}",),
                             ((30, 30, 30), (70, 70, 70)))}
        for name, (wall, solid) in shapes.items():
            for pattern in ("random", "lattice"):
                with self.subTest(name, pattern=pattern):
                    points = self.points(*wall, f"particles.grains.pattern={pattern}")
                    self.assertEqual((len(points), count_in(points, *solid)), (2000, 0))
            self.assertEqual(self.sides(*wall), [("outside", "block")])
        self.assertIn("grains: only outside block", self.particles("info", "tank.yaml").stdout)

    def test_the_keys_choose_a_side(self):
        self.assertGreater(count_in(self.points("walls.block.solid=false"), *BLOCK), 300)
        self.assertEqual(count_in(self.points("particles.grains.inside=block"), *BLOCK), 2000)
        self.assertEqual(self.sides("particles.grains.inside=block"), [("inside", "block")])
        self.assert_refused(["info", "tank.yaml", *sets(HALF)],
                            "tank.yaml:8", "50 %", "'solid: true'", "'inside: block'")
        self.assertGreater(min(z for _, _, z in self.points(HALF, "walls.block.solid=true")), 50)
        self.assertLess(max(z for _, _, z in self.points(HALF, "particles.grains.inside=block")), 50)

    def test_two_thirds_are_enough(self):
        def top(height):
            return HALF, f"walls.block.box.max=[0.105, 0.105, {height}]"
        self.assertEqual(self.sides(*top(0.1 * 2 / 3)), [("inside", "block")])
        self.assertEqual(self.sides(*top(0.1 / 3)), [("outside", "block")])
        for height in (0.034, 0.066):
            self.assert_refused(["info", "tank.yaml", *sets(*top(height))], "in doubt")

    def test_a_wall_that_is_not_closed_is_refused_by_name(self):
        for faces in (box(*BLOCK)[1:], tube_faces(30, 30, 200),
                      [turn for a, b, c, d in box(*BLOCK)[1:] for turn in ([a, b, c, d], [b, c, d, a])]):
            self.mesh(faces)
            self.assertEqual(self.sides(), [])
            for key in ("walls.block.solid=true", "particles.grains.inside=block"):
                self.assert_refused(["info", "tank.yaml", *sets(key)], "wall 'block' is not closed")
        tube = "walls.pipe={cylinder: {from: [0, 0, 0], to: [0, 0, 1], radius: 1}, solid: true}"
        self.assert_refused(["info", "tank.yaml", *sets(tube)], "wall 'pipe' is not closed")
        self.assert_refused(["info", "tank.yaml", *sets("particles.grains.inside=tnak")], "the nearest is 'tank'")
        self.assertEqual(*(self.exported(*sets(f"particles.grains.inside={name}"), scene="tank.yaml")
                           for name in ("tank", "Tank")))

    def test_a_cylinder_with_no_open_end_is_closed(self):
        def in_shaft(*overrides):
            return sum(math.hypot(x - 50, y - 50) < 25 and z < 80 for x, y, z in self.points(*overrides))
        shaft = "walls.block={cylinder: {from: [0.05, 0.05, 0], to: [0.05, 0.05, 0.08], radius: 0.025}}"
        lid = "walls.lid={disk: {center: [0.05, 0.05, 0.08], normal: [0, 0, 1], radius: 0.025}}"
        base = ("walls.block.cylinder.from=[0.05, 0.05, 0.002]",
                "walls.base={disk: {center: [0.05, 0.05, 0.002], normal: [0, 0, 1], radius: 0.025}}")
        endless = "walls.tank=null", "domain={min: [0, 0, 0], max: [0.1, 0.1, 0.08], periodic: [z]}"
        for ends in ((lid,), (lid, *base), ("walls.block.cylinder.to=[0.05, 0.05, 0.19]",), endless):
            with self.subTest(ends):
                self.assertEqual(in_shaft(shaft, *ends), 0)
                self.assertEqual(self.sides(shaft, *ends), [("outside", "block")])
        self.assertEqual(in_shaft(shaft, lid, "particles.grains.inside=block"), 2000)
        for ends in ((), (lid, "walls.lid.disk.hole=0.005"), (lid, "walls.lid.disk.radius=0.024"),
                     (lid, "walls.lid.until=1"), (lid, base[0]), (lid, "walls.block.solid=false")):
            with self.subTest(ends):
                self.assertGreater(in_shaft(shaft, *ends), 200)
        cone = self.points(shaft, "walls.block.cylinder.radius=[0.04, 0]")
        self.assertGreater(min(math.hypot(x - 50, y - 50) - (40 - z / 2) for x, y, z in cone), 0)

    def test_a_shaft_may_stick_out_of_its_vessel(self):
        shaft = "walls.block={cylinder: {from: [-0.008, 0.05, 0.05], to: [0.108, 0.05, 0.05], radius: 0.02}}"
        drum = ["walls.tank=null", *(f"walls.end{k}={{disk: {{center: [{k / 10}, 0.05, 0.05], normal: [1, 0, 0],"
                                     " radius: 0.06}}" for k in (0, 1))]
        for vessel in ((), drum):
            self.assertGreater(min(math.hypot(y - 50, z - 50) for _, y, z in self.points(shaft, *vessel)), 20)
        tilted = "walls.block.cylinder={from: [-0.03, 0.02, 0.05], to: [0.13, 0.08, 0.05], radius: 0.02}"
        self.assertEqual(self.sides(shaft, tilted), [("outside", "block")])
        self.assertEqual(self.sides(shaft, "walls.block.cylinder.to=[0.09, 0.05, 0.05]"), [])

    def test_cylinders_that_meet_rim_to_rim_are_one_body(self):
        def piece(name, low, high, radius):
            ends = f"from: [0.05, 0.05, {low}], to: [0.05, 0.05, {high}]"
            return f"walls.{name}={{cylinder: {{{ends}, radius: {radius}}}}}"

        def in_body(*overrides):
            return sum(math.hypot(x - 50, y - 50) < min(25, z - 5, 95 - z) for x, y, z in self.points(*overrides))
        body = piece("block", 0.03, 0.07, 0.025), piece("tip", 0.03, 0.005, [0.025, 0])
        cap = piece("cap", 0.07, 0.095, [0.025, 0])
        self.assertEqual(in_body(*body, cap), 0)
        self.assertEqual(in_body(*body, "walls.cap={sphere: {center: [0.05, 0.05, 0.07], radius: 0.025}}"), 0)
        self.assertGreater(in_body(*body), 100)
        within = self.points(*body, cap, "particles.grains.inside=block")
        self.assertEqual(in_body(*body, cap, "particles.grains.inside=block"), 2000)
        self.assertLess(min(z for _, _, z in within), 20)

    def test_an_obstacle_may_touch_its_vessel_in_one_mesh(self):
        for obstacle in (BLOCK, ((-5, 30, 30), (105, 70, 70))):
            self.mesh(box((0, 0, 0), (100, 100, 190)) + box(*obstacle))
            for keys in ((), ("particles.grains.inside=block",)):
                points = self.points("walls.tank=null", *keys)
                self.assertEqual((len(points), count_in(points, *obstacle)), (2000, 0))

    def test_filling_the_walls_of_an_open_vessel_is_warned_of(self):
        self.mesh([face for low, high in (((0, 0, 0), (100, 100, 6)), ((0, 0, 6), (6, 100, 100)),
                                          ((94, 0, 6), (100, 100, 100))) for face in box(low, high)])
        warning, = self.info(*sets("particles.grains.inside=block", "particles.grains.count=50"),
                             scene="tank.yaml")["warnings"]
        self.assertIn("this fills the walls", warning)

    def test_dirty_meshes_are_closed(self):
        dice = random.Random(1)
        faces = box(*BLOCK)
        junctions = [strip for k, face in enumerate(faces) for strip in strips(face, k + 2)]
        dirty = {"doubled": faces + [face[1:] + face[:1] for face in faces[:4]] + faces[3:],
                 "T-junctions": junctions,
                 "cracks": [[tuple(x + dice.uniform(-0.002, 0.002) for x in corner) for corner in face]
                            for face in junctions],
                 "fins": faces + [[(20, 20, 0), (20, 20, 60), (5, 5, 60), (5, 5, 0)],
                                  [(10, 50, 10), (90, 50, 10), (90, 50, 30), (10, 50, 30)]],
                 "bricks": [face for x, y, z in itertools.product((20, 40, 60), (20, 40, 60), (0, 20, 40))
                            for face in box((x, y, z), (x + 20, y + 20, z + 20))]}
        for name, faces in dirty.items():
            with self.subTest(name):
                self.mesh(faces)
                self.assertEqual(count_in(self.points(), *BLOCK), 0)
                self.assertEqual(count_in(self.points("particles.grains.inside=block"), *BLOCK), 2000)

    def test_no_grain_leaks_through_many_cracks(self):
        dice = random.Random(2)
        tiles = [tile for face in box(*BLOCK) for a, b, c, d in strips(face, 20) for tile in strips([b, c, d, a], 20)]
        self.mesh([[tuple(x + dice.uniform(-0.01, 0.01) for x in corner) for corner in tile] for tile in tiles])
        points = self.points("particles.grains.count=30000", "particles.grains.diameter=0.001")
        self.assertEqual(count_in(points, *BLOCK), 0)

    def test_parts_may_overlap(self):
        pairs = {"corner": (((10, 10, 10), (60, 60, 60)), ((30, 30, 30), (80, 80, 80))),
                 "in line": (((10, 30, 0), (60, 70, 50)), ((30, 30, 0), (90, 70, 50))),
                 "one edge": (((10, 10, 0), (90, 45, 50)), ((10, 10, 0), (45, 90, 50))),
                 "one face": (((10, 30, 0), (60, 70, 50)), ((10, 30, 0), (90, 70, 50))),
                 "flush": (BLOCK, ((30, 30, 0), (70, 70, 40)))}
        for name, (first, second) in pairs.items():
            with self.subTest(name):
                self.mesh(box(*first) + box(*second))
                points = self.points("walls.block.solid=true")
                self.assertEqual((count_in(points, *first), count_in(points, *second)), (0, 0))

    def test_a_cavity_is_not_material(self):
        outer, cavity = ((5, 5, 5), (95, 95, 95)), ((10, 10, 10), (90, 90, 90))
        within = [((20, 20, 40), (40, 40, 60)), ((60, 60, 10), (85, 85, 40)), ((42, 42, 50), (58, 58, 120))]
        self.mesh([face for part in (*within, cavity, outer) for face in box(*part)])
        for keys in (("walls.block.solid=true",), ("particles.grains.inside=block",),
                     ("walls.block.solid=true", "particles.grains.inside=block")):
            with self.subTest(keys):
                points = self.points(*keys)
                self.assertEqual(count_in(points, *cavity), count_in(points, *outer))
                self.assertGreater(count_in(points, *cavity), 1000 if len(keys) == 1 and "solid" in keys[0] else 1999)
                self.assertEqual([count_in(points, *part) for part in within], [0, 0, 0])
        self.assertEqual(self.sides("particles.grains.fill.box={min: [0.008, 0.008, 0.008], max: [0.09, 0.09, 0.09]}"),
                         [("in the cavity of", "block")])

    def test_the_mixer_has_no_grain_in_its_shaft(self):
        thin = sets("particles.group2=null", "particles.group1.diameter=0.0008",
                    "particles.group1.fill.cylinder.radius=0.008")
        rows = self.exported(*thin, scene="mixer")
        self.assertGreater(min(math.hypot(float(row["x"]), float(row["y"])) for row in rows if float(row["z"]) > 5e-4),
                           0.003)
        self.assertEqual([side["wall"] for side in self.info(scene="mixer")["sides"]], ["blade", "blade"])

    def test_periodic_copies_are_solid_in_every_tile(self):
        tiled = ("walls.tank=null", "domain={min: [0, 0, 0], max: [0.1, 0.1, 0.2], periodic: [x, y]}",
                 "replicate=[2, 1, 1]", "walls.block.mesh.translate=[0.05, 0, 0]")
        for points in (self.points(*tiled), self.emitted(*tiled)):
            self.assertGreaterEqual(len(points), 600)
            self.assertEqual(count_in([((x - 50) % 100, y, z) for x, y, z in points], *BLOCK), 0)

    def test_an_emitter_avoids_a_wall_where_and_when_it_is(self):
        points = self.emitted()
        self.assertEqual((len(points), count_in(points, *BLOCK)), (300, 0))
        self.assertEqual(count_in(self.emitted("emitters.feed.inside=block"), *BLOCK), 300)
        self.assertGreater(count_in(self.emitted("walls.block.until=0.001"), *BLOCK), 30)
        self.assertEqual(count_in(self.emitted("walls.block.from=0.001"), *BLOCK), 0)
        arrives = ("walls.block.mesh.translate=[0, 0, 0.12]",
                   "walls.block.motion={translate: {velocity: [0, 0, -30]}, until: 0.004}", "emitters.feed.from=0.005")
        for early in ((), ("emitters.feed.from=0", "emitters.feed.count_rate=4e4")):
            points = self.emitted(*arrives, *early, steps=1000)
            self.assertEqual((len(points), count_in(points, *BLOCK)), (300, 0))

    def test_placed_particles_are_refused_in_a_solid(self):
        one = "particles.grains={diameter: 0.003, positions: [[0.05, 0.05, 0.03]]}"
        self.assert_refused(["info", "tank.yaml", *sets(one, "walls.block.solid=true")],
                            "inside the solid wall 'block'")
        self.simulate(*sets(one), scene="tank.yaml")
        self.assert_refused(["info", "out/final.snap", *sets("walls.block.solid=true")], "particle 1", "solid wall")

    def test_the_keys_last_through_scenes_and_snapshots(self):
        keys = sets(HALF, "walls.block.solid=true", "walls.tank.solid=false", "particles.grains.inside=tank",
                    "particles.grains.pattern=lattice", "particles.grains.jitter=0.5", "particles.grains.count=100",
                    FEED[1], "emitters.feed.count_rate=2e4", "emitters.feed.inside=tank", "dt=2e-5")
        self.simulate(*keys, scene="tank.yaml", steps=800, out="whole")
        self.assert_mentions(self.text_of("whole/scene.yaml"), "solid: true", "solid: false", "inside: ", "jitter: 0.5")
        self.simulate(scene="whole/scene.yaml", steps=400, out="half")
        self.simulate(scene="half/final.snap", steps=400, out="rest")
        self.assertEqual(self.bytes_of("rest/final.snap"), self.bytes_of("whole/final.snap"))

    def test_a_stored_emitter_in_doubt_goes_on(self):
        self.simulate(*sets(*FEED, HALF, "walls.block.solid=false"), scene="tank.yaml")
        self.assert_refused(["info", "out/final.snap", *sets("emitters.feed.count=400", "walls.block.solid=null")],
                            "in doubt")
        self.assertIn("in doubt", self.info(*sets("walls.block.solid=null"), scene="out/final.snap")["warnings"][0])
