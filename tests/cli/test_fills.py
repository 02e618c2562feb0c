"""Jitter, the masses of size classes, short bursts, and regions across a periodic face."""

import collections
import itertools

from support import ProgramTest, sand_mass, sets

OPEN = """\
domain: {min: [-0.3, -0.3, -0.3], max: [0.3, 0.3, 0.3]}
gravity: [0, 0, 0]
materials:
  a: {density: 2500, young: 5e6, poisson: 0.3, restitution: 0.5, friction: 0.5}
"""
CUBE = "{box: {min: [-0.2, -0.2, -0.2], max: [0.2, 0.2, 0.2]}}"
TWO_SIZES = "{discrete: [[0.001, 0.5], [0.03, 0.5]]}"
SIEVE = [[0.002, 0], [0.003, 0.3], [0.01, 0.6], [0.02, 0.98], [0.03, 1]]


def fill(sizes, amount):
    return sets(f"particles.mix={{diameter: {sizes}, {amount}, fill: {CUBE}}}")


def feed(sizes, amount):
    return sets(f"emitters.mix={{diameter: {sizes}, {amount}, count_rate: 1e9, region: {CUBE}}}")


class Fills(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("open.yaml", OPEN)

    def emitted(self, *arguments):
        self.simulate(*arguments, "--format", "none", "--force", scene="open.yaml", steps=500)
        return self.exported(scene="out/final.snap")

    def test_a_lattice_column_of_one_size_falls(self):
        column = sets("particles.column={material: sand, count: 250, radius: 0.0024, pattern: lattice,"
                      " fill: {box: {min: [0, 0, 0], max: [0.0305, 0.0305, 0.061]}}}")
        self.simulate(*column, "--time", 0.4, scene="dam-break", steps=None)
        self.assertLess(max(float(row["z"]) for row in self.exported(scene="out/final.snap")), 0.025)

    def test_jitter_is_a_share_of_the_gap(self):
        def places(*overrides):
            rows = self.exported(*fill(0.03, "count: 1000, pattern: lattice"), *sets(*overrides), scene="open.yaml")
            return [float(row[axis]) for row in rows for axis in "xyz"]
        sites = places("particles.mix.jitter=0")
        self.assertEqual(len({round(x, 8) for x in sites}), 10)
        self.assertEqual(places("particles.mix.frozen=true"), sites)
        for keys, share in (((), 0.1), (("particles.mix.jitter=1",), 1)):
            shifts = [x - site for x, site in zip(places(*keys), sites)]
            self.assert_near(max(shifts) - min(shifts), share * 0.01, 0.01)
        self.assertNotEqual(places("seed=2"), places())
        self.assert_refused(["info", "open.yaml", *fill(0.03, "count: 9, jitter: 0.2")], "only for 'pattern: lattice'")

    def test_each_size_gets_its_mass(self):
        for seed in (1, 2, 3):
            rows = self.exported(*fill(TWO_SIZES, "mass: 0.1"), "--seed", seed, scene="open.yaml")
            counts = collections.Counter(round(float(row["radius"]), 6) for row in rows)
            for radius in (0.0005, 0.015):
                self.assertAlmostEqual(counts[radius], 0.05 / sand_mass(radius), delta=1)

    def test_an_emitter_gives_each_size_its_mass_in_every_tile(self):
        tiles = sets("domain.periodic=[x]", "replicate=[2, 1, 1]")
        rows = self.emitted(*feed("{discrete: [[0.005, 0.5], [0.03, 0.5]]}", "mass: 0.1"), *tiles)
        counts = collections.Counter((float(row["x"]) > 0.3, round(float(row["radius"]), 6)) for row in rows)
        for tile in (False, True):
            for radius in (0.0025, 0.015):
                self.assertAlmostEqual(counts[tile, radius], 0.05 / sand_mass(radius), delta=1)

    def test_each_sieve_class_gets_its_mass(self):
        for mass, source in itertools.product((0.05, 0.13, 0.7), (fill, feed)):
            mix = source(f"{{sieve: {SIEVE}}}", f"mass: {mass}")
            rows = self.exported(*mix, scene="open.yaml") if source is fill else self.emitted(*mix)
            radii = [float(row["radius"]) for row in rows]
            for (low, finer), (high, passing) in zip(SIEVE, SIEVE[1:]):
                self.assertAlmostEqual(sum(sand_mass(radius) for radius in radii if low <= 2 * radius < high),
                                       mass * (passing - finer), delta=sand_mass(high / 2))

    def test_too_few_for_a_class_are_refused_with_the_count_needed(self):
        for source in (fill, feed):
            self.assert_refused(["info", "open.yaml", *source(TWO_SIZES, "count: 5000")], "mix.count", "at least 27001")
            self.assert_refused(["info", "open.yaml", *source(TWO_SIZES, "mass: 0.01")], "mix.mass", "0.071 kg")
            self.assert_refused(["info", "open.yaml", *source(f"{{sieve: {SIEVE}}}", "count: 50")], "at least")
        self.assertAlmostEqual(self.info(*fill(TWO_SIZES, "count: 27001"), scene="open.yaml")["mass"],
                               2 * sand_mass(0.015))

    def test_a_wide_sieve_class_keeps_its_coarse_end(self):
        wide = "{sieve: [[0.001, 0], [0.005, 0.5], [0.03, 1]]}"
        for source in (fill, feed):
            self.assert_refused(["info", "open.yaml", *source(wide, "count: 1000")], "at least 2193")
        rows = self.exported(*fill(wide, "count: 2193"), scene="open.yaml")
        self.assertGreater(max(float(row["radius"]) for row in rows), 0.015 / 2)

    def test_a_mass_of_under_half_a_grain_is_named(self):
        for source in (fill, feed):
            warning, = self.info(*source(0.03, "mass: 0.01"), scene="open.yaml")["warnings"]
            self.assertIn("mix.mass: comes to 0.28 of one particle", warning)

    def test_an_emitter_of_a_few_grains_may_have_any_rate(self):
        for limit, radius, count in (("count: 1", 0.016, 1), ("mass: 0.035", 0.016, 1), ("count: 1", 0.015, 1),
                                     ("count: 3", 0.016, 3)):
            self.simulate(*sets(f"emitters.drop={{radius: 0.015, {limit}, count_rate: 10000, velocity: [0, 0, -1],"
                                f" region: {{sphere: {{center: [0, 0, 0.068], radius: {radius}}}}}}}"),
                          "--time", 0.2, "--force", scene="open.yaml", steps=None)
            self.assertEqual(self.info(scene="out/final.snap")["particles"], count)

    def test_a_region_goes_on_across_a_periodic_face(self):
        across = "{box: {min: [0.2, 0, 0], max: [0.4, 0.1, 0.1]}}"
        periodic = sets("domain.periodic=[x]")
        filled = [*fill(0.01, "count: 400"), *sets(f"particles.mix.fill={across}"), *periodic]
        self.assertEqual(self.info(*filled, scene="open.yaml")["warnings"], [])
        for rows in (self.exported(*filled, scene="open.yaml"),
                     self.emitted(*feed(0.01, "count: 400"), *sets(f"emitters.mix.region={across}"), *periodic)):
            places = [float(row["x"]) for row in rows]
            self.assertTrue(all(0.2 < abs(x) <= 0.3 for x in places))
            self.assertAlmostEqual(sum(x < 0 for x in places), 200, delta=40)
            self.assertEqual(len(places), 400)
