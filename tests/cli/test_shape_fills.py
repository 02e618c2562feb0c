"""Clumps and pellets from fills, positions and emitters."""

import collections
import itertools
import math

from support import ProgramTest, sand_mass, sets

R = 0.001
SHAPES = {"rod": [(R * (2 * k - 9), 0, 0, R) for k in range(10)],
          "ell": [(0, 0, 0, R), (2 * R, 0, 0, R), (4 * R, 0, 0, R), (0, 1.5 * R, 0, R / 2)],
          "sphere": [(0, 0, 0, 1)]}
SCENE = f"""\
domain: {{min: [0, 0, -0.01], max: [0.1, 0.1, 0.1]}}
gravity: [0, 0, 0]
materials:
  a: {{density: 2500, young: 5e6, poisson: 0.3, restitution: 0.5, friction: 0.5}}
bonds:
  - {{name: glue, young: 5e6, poisson: 0.3}}
shapes:
  rod: {{spheres: {list(map(list, SHAPES["rod"]))}}}
  ell: {{spheres: {list(map(list, SHAPES["ell"]))}}}
  pellet: {{spheres: {list(map(list, SHAPES["ell"]))}, bonds: glue}}
"""
UPRIGHT = "[1, 0, 1, 0]"
PERIODIC = "domain={min: [0, 0, -0.01], max: [0.03, 0.03, 0.1], periodic: [x, y]}"


def box(*high, low=(0, 0, 0)):
    return f"{{box: {{min: {list(low)}, max: {list(high)}}}}}"


def group(keys, name="g"):
    return f"particles.{name}={{{keys}}}"


def vector(row, keys="xyz"):
    return [float(row[key]) for key in keys]


def cross(a, b):
    return [a[k - 2] * b[k - 1] - a[k - 1] * b[k - 2] for k in range(3)]


def turned(row, arm):
    w, *v = vector(row, ("qw", "qx", "qy", "qz"))
    once = cross(v, arm)
    return [a + 2 * (w * b + c) for a, b, c in zip(arm, once, cross(v, once))]


def spheres_of(rows):
    """Each with its particle's id. The spheres of these shapes only touch, so their volumes add up."""
    for row in rows:
        typed = SHAPES[row["shape"]]
        cubes = sum(sphere[3]**3 for sphere in typed)
        middle = [sum(sphere[k] * sphere[3]**3 for sphere in typed) / cubes for k in range(3)]
        scale = float(row["radius"]) / cubes**(1 / 3)
        for *centre, radius in typed:
            arm = turned(row, [scale * (a - b) for a, b in zip(centre, middle)])
            yield row["id"], [a + b for a, b in zip(vector(row), arm)], scale * radius


class ShapeFills(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("shapes.yaml", SCENE)

    def placed(self, *overrides, scene="shapes.yaml"):
        return self.exported(*sets(*overrides), scene=scene)

    def run_for(self, steps, *overrides, scene="shapes.yaml", out="out"):
        self.simulate(*sets(*overrides), "--format", "none", "--force", scene=scene, steps=steps, out=out)
        return self.rows_of(f"{out}/stats.csv")[-1]

    def refused(self, overrides, *parts):
        self.assert_refused(["info", "shapes.yaml", *sets(*overrides)], *parts)

    def assert_apart(self, rows, periods=(1, 1, 1), owner=lambda number: number):
        spheres = list(spheres_of(rows))
        counts = [int(period / (2 * max(radius for *_, radius in spheres))) for period in periods]
        cells = collections.defaultdict(list)
        for number, centre, radius in spheres:
            cell = [math.floor(x / period * count) for x, period, count in zip(centre, periods, counts)]
            for near in itertools.product(*([(k + step) % count for step in (-1, 0, 1)]
                                            for k, count in zip(cell, counts))):
                for other, at, size in cells.get(near, ()):
                    if owner(other) != owner(number):
                        apart = math.hypot(*map(math.remainder, (a - b for a, b in zip(centre, at)), periods))
                        self.assertGreater(apart, radius + size, (number, other))
            cells[tuple(k % count for k, count in zip(cell, counts))].append((number, centre, radius))

    def assert_within(self, rows, *high):
        for _, centre, radius in spheres_of(rows):
            for x, end in zip(centre, high):
                self.assertLessEqual(abs(x - end / 2) + radius, end / 2 + 1e-8)

    def test_rods_fill_more_than_their_bounding_spheres_would(self):
        region = box(0.04, 0.04, 0.04)
        rows = self.placed(group(f"shape: rod, count: 150, fill: {region}"),
                           group(f"shape: ell, count: 100, fill: {region}", "h"),
                           group(f"radius: 0.001, count: 300, fill: {region}", "i"))
        self.assertEqual(collections.Counter(row["shape"] for row in rows), {"rod": 150, "ell": 100, "sphere": 300})
        self.assert_near(rows[0]["radius"], R * 10**(1 / 3), 1e-6)
        self.assert_apart(rows)
        self.assert_within(rows, 0.04, 0.04, 0.04)

    def test_rods_lie_down_in_a_thin_layer(self):
        for height, orientation in ((0.003, "random"), (0.002, "[3, 0, 0, 1]")):
            rows = self.placed(group(f"shape: rod, count: 40, orientation: {orientation}, "
                                     f"fill: {box(0.1, 0.1, height)}"))
            self.assertEqual(len(rows), 40)
            self.assert_apart(rows)
            self.assert_within(rows, 0.1, 0.1, height)
        self.assert_near(rows[0]["qw"], 3 / math.sqrt(10), 1e-6)

    def test_rings_are_not_linked_but_may_be_threaded_by_hand(self):
        def circle(count):
            return [[4 * R * math.cos(math.tau * k / count), 4 * R * math.sin(math.tau * k / count), 0]
                    for k in range(count)]

        def are_linked(a, b):
            """The one's centre line passes an odd number of times through the other."""
            normal = turned(a, (0, 0, 1))
            line = [[x + y - z for x, y, z in zip(turned(b, arm), vector(b), vector(a))] for arm in circle(60)]
            above = [sum(x * y for x, y in zip(point, normal)) > 0 for point in line]
            return sum(above[k - 1] != above[k] and math.hypot(*line[k]) < 4 * R for k in range(60)) % 2

        ring = f"shapes.ring={{spheres: {[[*centre, 0.7 * R] for centre in circle(20)]}}}"
        region = box(0.03, 0.03, 0.03)
        self.run_for(600, ring, f"emitters.e={{shape: ring, count_rate: 1e7, count: 40, region: {region}}}")
        for rows in (self.placed(ring, group(f"shape: ring, count: 40, fill: {region}")),
                     self.placed(scene="out/final.snap")):
            self.assertEqual(len(rows), 40)
            self.assertFalse(any(are_linked(a, b) for a, b in itertools.combinations(rows, 2)
                                 if math.dist(vector(a), vector(b)) < 8 * R))
        wire = "walls.wire={box: {min: [0.0149, 0.0149, -1], max: [0.0151, 0.0151, 1]}}"
        for row in self.placed(ring, wire, group("shape: ring, count: 30, orientation: [1, 0, 0, 0], "
                                                 f"fill: {box(0.03, 0.03, 0.03, low=(0.008, 0.008, 0))}")):
            self.assertGreater(math.dist(vector(row, "xy"), (0.015, 0.015)), 4 * R)
        at = "positions: [[0.05, 0.05, 0.05]]"
        self.assertEqual(len(self.placed(group(f"shape: rod, orientation: {UPRIGHT}, {at}"), ring,
                                         group(f"shape: ring, {at}", "h"))), 2)

    def test_rods_keep_within_a_narrow_tube_and_clear_of_walls(self):
        rows = self.placed("walls.ball={sphere: {center: [0.05, 0.05, 0.05], radius: 0.005}, solid: true}",
                           group("shape: rod, count: 25, fill: {cylinder: {from: [0.05, 0.05, 0], "
                                 "to: [0.05, 0.05, 0.1], radius: 0.007}}"))
        self.assert_apart(rows)
        for _, centre, radius in spheres_of(rows):
            self.assertLess(math.dist(centre[:2], (0.05, 0.05)) + radius, 0.007 + 1e-8)
            self.assertGreater(math.dist(centre, (0.05, 0.05, 0.05)) - radius, 0.005)

    def test_sizes_scale_a_shape_and_a_mass_is_met(self):
        fill = group(f"shape: ell, diameter: {{uniform: [0.002, 0.006]}}, mass: 0.03, fill: {box(0.06, 0.06, 0.06)}")
        rows = self.placed(fill)
        radii = [float(row["radius"]) for row in rows]
        self.assertTrue(0.001 <= min(radii) < 0.0011 and 0.0029 < max(radii) <= 0.003)
        self.assertAlmostEqual(sum(sand_mass(radius) for *_, radius in spheres_of(rows)), 0.03,
                               delta=sand_mass(0.003) / 2)
        self.assert_apart(rows)
        for shape, spheres in (("ell", 1), ("pellet", 4)):
            fill = group(f"shape: {shape}, count: 100, fill: {box(0.06, 0.06, 0.06)}")
            info = self.info(*sets(fill), "--count", 800, scene="shapes.yaml")
            self.assertEqual(info["particles"], 800 * spheres)
            self.assert_near(info["mass"], 100 * 3.125 * sand_mass(R), 1e-6)

    def test_random_orientations_are_uniform(self):
        rows = self.placed(group(f"shape: ell, radius: 1e-4, count: 4000, fill: {box(0.1, 0.1, 0.1)}"))
        for arm, axis in itertools.product(((1, 0, 0), (0, 1, 0), (0, 0, 1)), range(3)):
            parts = sorted(turned(row, arm)[axis] for row in rows)
            # Each is even from -1 to 1. Kolmogorov's distance passes 1.95 / sqrt(n) once in a thousand.
            distance = max(abs((part + 1) / 2 - k / len(parts)) for k, part in enumerate(parts))
            self.assertLess(distance, 1.95 / math.sqrt(len(parts)))

    def test_a_fill_follows_its_seed_and_not_the_threads(self):
        def state(threads, *overrides):
            fill = group(f"shape: ell, radius: 7e-4, count: 17000, fill: {box(0.06, 0.06, 0.06)}")
            self.particles("export", "shapes.yaml", "state.csv", *sets(fill, *overrides),
                           env={"OMP_NUM_THREADS": str(threads)})
            return self.bytes_of("state.csv")
        first = state(1)
        self.assertTrue(state(3) == first)
        self.assertFalse(state(1, "seed=2") == first)

    def test_a_lattice_is_spaced_by_the_shape_as_it_is_turned(self):
        def lattice(keys, region=box(0.01, 0.008, 0.04)):
            return group(f"pattern: lattice, {keys}, fill: {region}")
        for keys, count in ((f"shape: rod, orientation: {UPRIGHT}", 5 * 4 * 2),
                            ("shape: ell, orientation: [1, 0, 0, 0], jitter: 1", 1 * 2 * 20)):
            rows = self.placed(lattice(f"{keys}, count: {count}"))
            self.assert_apart(rows)
            self.assert_within(rows, 0.01, 0.008, 0.04)
            self.refused([lattice(f"{keys}, count: {count + 1}")], f"only {count} of {count + 1} particles fit")
        self.assert_apart(self.placed(lattice("shape: rod, count: 27", box(0.06, 0.06, 0.06))))
        self.refused([lattice("shape: rod, count: 28", box(0.06, 0.06, 0.06))], "only 27 of 28", "room to turn in")

    def test_shapes_cross_periodic_faces_and_are_tiled(self):
        rows = self.placed(PERIODIC, "replicate=[2, 1, 1]",
                           group(f"shape: rod, count: 50, fill: {box(0.03, 0.03, 0.03)}"),
                           group(f"shape: pellet, count: 50, fill: {box(0.03, 0.03, 0.03)}", "h"))
        self.assertEqual([int(row["id"]) for row in rows], list(range(1, 501)))
        self.assertTrue(any(centre[1] < 0 for _, centre, _ in spheres_of(rows)))
        self.assertTrue(all(0 <= float(row["x"]) <= 0.06 and 0 <= float(row["y"]) <= 0.03 for row in rows))

        def whole(number):
            tile, place = divmod(int(number) - 1, 250)
            return tile, place if place < 50 else 50 + (place - 50) // 4
        self.assert_apart(rows, (0.06, 0.03, 1), whole)
        for first, second in zip(rows, rows[250:]):
            self.assertAlmostEqual((float(second["x"]) - float(first["x"])) % 0.06, 0.03, delta=1e-9)
            self.assertEqual(first["qx"], second["qx"])

    def test_a_pellet_is_bonded_spheres_that_move_as_one(self):
        pellets = group("shape: pellet, orientation: [1, 0, 0, 1], velocity: [0.1, 0, 0], spin: [0, 0, 30], "
                        "positions: [[0.05, 0.05, 0.05], [0.02, 0.02, 0.02]]")
        rows = self.placed(pellets)
        self.assertEqual([(int(row["id"]), row["shape"]) for row in rows], [(k, "sphere") for k in range(1, 9)])
        for row, (x, y, _, radius) in zip(rows, SHAPES["ell"]):
            arm = (0.06 * R - y, x - 1.92 * R, 0)
            self.assertLess(math.dist(vector(row), [0.05 + part for part in arm]), 1e-9)
            self.assertLess(math.dist(vector(row, ("vx", "vy", "vz")), (0.1 - 30 * arm[1], 30 * arm[0], 0)), 1e-7)
            self.assertEqual(float(row["wz"]), 30)
            self.assert_near(row["radius"], radius, 1e-6)
        self.assertEqual(self.run_for(0, pellets)["glue_intact"], "6")
        frozen = group("shape: pellet, frozen: true, positions: [[0.08, 0.08, 0.08]]", "h")
        self.assertEqual(self.run_for(0, pellets, frozen)["glue_intact"], "6")

    def test_new_shapes_join_a_snapshot(self):
        def fills(suffix, rods):
            return [group(f"shape: {shape}, count: {count}, fill: {box(0.03, 0.03, 0.03)}", shape + suffix)
                    for shape, count in (("pellet", 40), ("rod", rods))]
        self.run_for(0, *fills("1", 40), out="first")
        stats = self.run_for(0, *fills("2", 15), scene="first/final.snap")
        self.assertEqual((stats["count"], stats["glue_intact"], stats["contacts"]), ("375", "240", "0"))

    def test_emitters_give_whole_particles_across_a_restart(self):
        emitters = ["dt=1e-5"] + [
            f"emitters.{shape}s={{shape: {shape}, count_rate: 5000, count: 30, velocity: [0, 0, 0.5], "
            f"region: {box(0.1, 0.1, 0.006)}}}" for shape in ("rod", "pellet")]
        stats = self.run_for(1000, *emitters)
        self.assertEqual([stats[key] for key in ("count", "emitted", "rods_count", "pellets_count", "glue_intact")],
                         ["150", "150", "30", "30", "90"])
        self.assertEqual(float(stats["contacts"]), 0)
        self.run_for(300, *emitters, out="half")
        self.run_for(700, scene="half/final.snap", out="rest")
        self.assertTrue(self.bytes_of("rest/final.snap") == self.bytes_of("out/final.snap"))

    def test_the_written_scene_gives_the_same_particles(self):
        self.run_for(0, group(f"shape: rod, count: 9, orientation: [1, 2, 3, 4], fill: {box(0.1, 0.1, 0.05)}"),
                     group("shape: ell, orientation: random, positions: [[0.05, 0.05, 0.08]]", "h"))
        rows = self.placed(scene="out/scene.yaml")
        self.assertEqual(rows, self.placed(scene="out/final.snap"))
        self.assertNotEqual(float(rows[-1]["qw"]), 1)

    def test_a_file_takes_its_groups_shape_and_orientation(self):
        self.write("two.csv", "id,x,y,z,radius\n1,0.02,0.02,0.02,0.002\n4,0.06,0.06,0.06,0.002\n")
        rows = self.placed(group("file: two.csv, shape: rod, orientation: random"))
        self.assertEqual([row["shape"] for row in rows], ["rod", "rod"])
        self.assertNotEqual(rows[0]["qw"], rows[1]["qw"])
        self.refused([group("file: two.csv, shape: pellet")], "two.csv:3", "id 4 is already used",
                     "each of its spheres")

    def test_placed_shapes_are_checked_by_their_spheres(self):
        def rods(*positions, keys="shape: rod"):
            return group(f"{keys}, positions: {list(positions)}")
        floor = "walls.floor={plane: {point: [0, 0, 0], normal: [0, 0, 1]}}"
        rows = self.placed(floor, rods([0.05, 0.05, 0.001], [0.05, 0.0515, 0.001]))
        self.assertEqual([float(row["qw"]) for row in rows], [1, 1])
        self.refused([rods([0.05, 0.05, 0.05], [0.068, 0.0505, 0.05])], "by more than a radius")
        self.refused([floor, rods([0.05, 0.05, 0.008], keys=f"shape: rod, orientation: {UPRIGHT}")],
                     "one of this particle's spheres", "behind wall 'floor'")
        self.refused([rods([0.001, 0.05, 0.05], keys="shape: pellet")], "spheres, is outside the domain")

    def test_refusals(self):
        fill = f"count: 1, fill: {box(0.03, 0.03, 0.03)}"
        feed = f"count_rate: 1, region: {box(0.03, 0.03, 0.03)}"
        small = box(0.01, 0.01, 0.01)
        too_long = "'rod' is too long for the period along x"
        for overrides, *parts in (
                ([group(f"radius: 0.001, orientation: random, {fill}")], "orientation", "with a 'shape'"),
                ([group(f"shape: rod, orientation: [0, 0, 0, 0], {fill}")], "length 0"),
                ([group(f"shape: rod, orientation: any, {fill}")], "expected 'random'"),
                ([group(f"shape: rods, {fill}")], "'rod'"),
                ([group(f"shape: ell, radius: 1e-8, {fill}")], "has a sphere of radius"),
                ([PERIODIC, group(f"shape: rod, radius: {{uniform: [0.001, 0.0033]}}, {fill}")], too_long),
                ([PERIODIC, group("shape: rod, radius: 0.0033, positions: [[0, 0, 0]]")], too_long),
                ([PERIODIC, f"emitters.e={{shape: rod, radius: 0.0033, {feed}}}"], too_long),
                ([group(f"shape: rod, count: 1, fill: {small}")], "too little for the shape 'rod'"),
                ([f"emitters.e={{shape: rod, orientation: {UPRIGHT}, count_rate: 1, region: {small}}}"],
                 "needs 0.002 by 0.002 by 0.02 m"),
                ([group(f"shape: rod, count: 500, fill: {box(0.03, 0.03, 0.03)}")], "of 500 particles fit", "long")):
            with self.subTest(overrides):
                self.refused(overrides, *parts)
