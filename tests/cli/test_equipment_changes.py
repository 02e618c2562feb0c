"""Changing the equipment when restarting from a snapshot."""

import math

from rig import BLADE_TIP, RigTest, stl
from support import sand_mass, sets

FIRST_STEPS = 2500
FIRST_ANGLE = 22.5  # degrees, at 150 rpm
TIP = [0.001 * x for x in BLADE_TIP]
SHELF = [[(-7, -7, 0), (7, -7, 0), (7, 7, 0)], [(-7, -7, 0), (7, 7, 0), (-7, 7, 0)]]
OUTPUT = ["--format", "csv,contacts", "--frame-every", 10000, "--stats-every", 100, "--force"]
SECOND_FEED = "emitters.more={material: sand, radius: %g, count_rate: 100, velocity: [0, 0, -0.5], " \
              "region: {box: {min: [-0.004, -0.004, 0.016], max: [0.004, 0.004, 0.024]}}}"


def turned(degrees, shift=(0, 0, 0)):
    angle = math.radians(degrees)
    return TIP[0] * math.cos(angle) + shift[0], TIP[0] * math.sin(angle) + shift[1], TIP[2] + shift[2]


class ChangeTest(RigTest):
    def setUp(self):
        super().setUp()
        self.simulate(*OUTPUT, steps=FIRST_STEPS, out="first")
        (self.folder / "blade.stl").unlink()
        self.before = self.stats_of("first")[-1]

    def overlaps(self, out, frame):
        walls = self.info(scene=f"{out}/final.snap")["walls"]
        return sorted((contact["id"], str(contact["partner"]) if contact["wall"] < 0 else walls[int(contact["wall"])],
                       contact["overlap"]) for contact in self.contacts_of(out, frame))

    def restart(self, *overrides, steps=1000, source="first", out="out", gone=None):
        """Checks that nothing jumps as the run starts, and that its snapshots hold the change."""
        self.simulate(*OUTPUT, *sets(*overrides), scene=f"{source}/final.snap", steps=steps, out=out)
        before = [overlap for overlap in self.overlaps(source, -1) if overlap[1] != gone]
        after = self.overlaps(out, 0)
        self.assertEqual([overlap[:2] for overlap in after], [overlap[:2] for overlap in before])
        for was, now in zip(before, after):
            self.assertAlmostEqual(now[2], was[2], delta=1e-9)
        rows = self.stats_of(out)
        for name in ("step", "time", "count", "mass", "emitted", "removed"):
            self.assertEqual(rows[0][name], self.stats_of(source)[-1][name])

        self.simulate(*OUTPUT, *sets(*overrides), scene=f"{source}/final.snap", steps=steps // 3, out="part")
        self.simulate(*OUTPUT, scene="part/final.snap", steps=steps - steps // 3, out="rest")
        self.assertEqual(self.bytes_of("rest/final.snap"), self.bytes_of(f"{out}/final.snap"))
        return rows

    def assert_tip(self, expected, out="out"):
        walls = self.read_part(out, "walls", -1)
        self.assertLess(min(math.dist(walls.GetPoint(k), expected) for k in range(walls.GetNumberOfPoints())), 1e-8)

    def test_the_first_run_touches_every_wall(self):
        self.assertLess({"gate", "side", "blade"}, {partner for _, partner, _ in self.overlaps("first", -1)})
        self.assert_tip(turned(FIRST_ANGLE), "first")

    def test_a_gate_opens_at_an_absolute_time(self):
        rows = self.restart("walls.gate.until=0.03", steps=2500)
        self.assertEqual([row["gate_fz"] < 0 for row in rows], [row["step"] < 3000 for row in rows])
        self.assertGreater(rows[-1]["removed"], 10)

    def test_a_wall_is_removed_and_the_others_keep_their_histories(self):
        first, *_, last = self.restart("walls.gate=null", steps=2000, gone="gate")
        for name in ("side_fz", "blade_fz", "blade_tz"):
            self.assertEqual(first[name], self.before[name])
        self.assertGreater(last["removed"], 10)

    def test_a_wall_or_a_mesh_is_added(self):
        self.write("shelf.stl", stl(SHELF))
        for shape in ("plane: {point: [0, 0, -0.002], normal: [0, 0, 1]}",
                      "mesh: {file: shelf.stl, scale: 0.001, translate: [0, 0, -0.002]}"):
            with self.subTest(shape):
                rows = self.restart("walls.gate.until=0.026", f"walls.shelf={{material: steel, {shape}}}", steps=2000)
                self.assertEqual((rows[0]["shelf_fz"], rows[-1]["removed"]), (0, 0))
                self.assertLess(rows[-1]["shelf_fz"], 0)

    def test_a_mesh_is_removed_and_another_stays_itself(self):
        self.write("shelf.stl", stl(SHELF))
        self.restart("walls.gate=null", "walls.shelf={material: steel, mesh: {file: shelf.stl, scale: 0.001, "
                     "translate: [0, 0, -0.002]}}", steps=2000, out="second", gone="gate")
        (self.folder / "shelf.stl").unlink()
        rows = self.restart("walls.blade=null", source="second", gone="blade")
        self.assertEqual(rows[0]["shelf_fz"], self.stats_of("second")[-1]["shelf_fz"])
        self.assertEqual(rows[-1]["removed"], 0)

    def test_a_changed_motion_starts_from_the_stored_pose(self):
        cases = {
            "walls.blade.motion.rotate.rpm=-300": turned(FIRST_ANGLE - 18),
            "walls.blade.motion.until=0.03": turned(FIRST_ANGLE + 4.5),
            "walls.blade.motion.until=0.01": turned(FIRST_ANGLE),
            "walls.blade.motion.from=0.03": turned(FIRST_ANGLE + 4.5),
            "walls.blade.motion=null": turned(FIRST_ANGLE),
            "walls.blade.motion={translate: {velocity: [0, 0, 0.1]}}": turned(FIRST_ANGLE, (0, 0, 0.001)),
            "walls.blade.motion={oscillate: {amplitude: [0, 0, 5e-4], frequency: 25}}":
                turned(FIRST_ANGLE, (0, 0, 5e-4)),
            "walls.blade.motion=[{rotate: {point: [0, 0, 0], axis: [0, 0, 1], rpm: 150}}, "
            "{translate: {velocity: [0, 0, 0.1]}}]": turned(FIRST_ANGLE + 9, (0, 0, 0.001)),
        }
        for override, tip in cases.items():
            with self.subTest(override):
                self.restart(override)
                self.assert_tip(tip)

    def test_a_turning_wall_keeps_its_own_axis_when_a_move_comes_or_goes(self):
        turn = "{rotate: {point: [0, 0, 0], axis: [0, 0, 1], rpm: 150}}"
        slide = "{translate: {velocity: [0.02, 0, 0]}}"
        self.restart(f"walls.blade.motion=[{turn}, {slide}]", out="second")
        self.restart(f"walls.blade.motion={turn}", source="second")
        self.assert_tip(turned(FIRST_ANGLE + 18, (2e-4, 0, 0)))
        self.restart(f"walls.blade.motion=[{{translate: {{velocity: [0, 0, 0.1]}}}}, {turn}, {slide}]", source="second")
        self.assert_tip(turned(FIRST_ANGLE + 18, (4e-4, 0, 0.001)))
        self.restart(f"walls.blade.motion={slide}", out="second")
        self.restart(f"walls.blade.motion=[{turn}, {slide}]", source="second")
        self.assert_tip(turned(FIRST_ANGLE + 9, (4e-4, 0, 0)))

    def test_a_wall_that_has_travelled_far_is_no_faster_for_it(self):
        far = "walls.far={material: steel, sphere: {center: [0, 0, 0.1], radius: 0.002}, motion: [{rotate: " \
              "{point: [0, 0, 0.1], axis: [0, 0, 1], rpm: 20000}}, {translate: {velocity: [10, 0, 0]}}]}"
        self.restart(far)
        at_first, after_travel = self.info(*sets(far), scene="first/final.snap"), self.info(scene="out/final.snap")
        # A wall throws a particle at twice its speed: 10 m/s, and its rim at 20,000 rpm.
        self.assertGreater(at_first["expected_speed"], 2 * (10 + 20000 * math.pi / 30 * 0.002))
        self.assert_near(after_travel["expected_speed"], at_first["expected_speed"], 0.01)

    def test_a_wall_that_is_gone_or_to_come_minds_no_grain_in_its_place(self):
        self.simulate("--format", "csv", scene="first/final.snap", out="now")
        grain = self.rows_of(f"now/frames/step_{FIRST_STEPS:010}.csv")[0]
        without = [row["kinetic_energy"] for row in self.restart(steps=300)]
        for when in ("until: 0.01", "from: 1"):
            pin = f"walls.pin={{material: steel, sphere: {{center: [{grain['x']}, {grain['y']}, {grain['z']}], " \
                  f"radius: 5e-4}}, {when}}}"
            rows = self.restart(pin, steps=300)
            self.assertEqual({row[name] for row in rows for name in ("pin_fx", "pin_fy", "pin_fz")}, {0})
            self.assertEqual([row["kinetic_energy"] for row in rows], without)

    def test_a_stopped_wall_starts_again_from_where_it_rests(self):
        self.restart("walls.blade.motion=null", out="second")
        self.restart("walls.blade.motion={rotate: {point: [0, 0, 0], axis: [0, 0, 1], rpm: 150}}", source="second")
        self.assert_tip(turned(FIRST_ANGLE + 9))

    def test_a_still_wall_gets_a_motion(self):
        rows = self.restart("walls.gate.motion={translate: {velocity: [0, 0, 0.05]}}")
        lowest = min(float(grain["z"]) for grain in self.rows_of(f"out/frames/step_{int(rows[-1]['step']):010}.csv"))
        self.assertAlmostEqual(lowest, 0.0015, delta=2e-5)

    def test_a_changed_emitter_owes_nothing_from_before(self):
        grain = sand_mass(0.001)
        for overrides, more in ((["emitters.feed.count_rate=1000"], 20), (["emitters.feed.count_rate=0"], 0),
                                (["emitters.feed.from=0.035"], 5), (["emitters.feed.until=0.035"], 5),
                                ([f"emitters.feed.count={self.before['emitted'] + 3:.0f}"], 3),
                                (["emitters.feed.count_rate=null", f"emitters.feed.mass_rate={750 * grain}"], 15)):
            with self.subTest(overrides):
                rows = self.restart(*overrides, steps=2000)
                self.assertEqual(rows[0]["feed_mass"], self.before["feed_mass"])
                self.assertLessEqual(rows[2]["emitted"] - self.before["emitted"], 2)
                self.assertAlmostEqual(rows[-1]["feed_count"] - self.before["emitted"], more, delta=1)

    def test_an_emitter_that_is_given_room_drops_its_shortfall(self):
        buried = "emitters.feed.region.box={min: [-0.001, -0.001, -0.0005], max: [0.0011, 0.0011, 0.0016]}"
        self.assertGreater(self.restart(buried, out="second")[-1]["feed_shortfall"], 3)
        first, *_, last = self.restart("emitters.feed.region.box={min: [-0.004, -0.004, 0.02], max: [0.004, 0.004, "
                                       "0.026]}", source="second")
        self.assertEqual(first["feed_shortfall"], 0)
        self.assertAlmostEqual(last["emitted"] - first["emitted"], 5, delta=1)

    def test_a_new_emitter_whose_time_has_passed_is_warned_of(self):
        warning, = self.info(*sets(SECOND_FEED % 0.001, "emitters.more.until=0.01"),
                             scene="first/final.snap")["warnings"]
        self.assert_mentions(warning, "emitters.more.until", "has passed", "0.025 s")

    def test_an_emitter_is_added_or_removed(self):
        for radius in (0.001, 0.003):
            with self.subTest(radius=radius):
                first, *_, last = self.restart("emitters.feed=null", SECOND_FEED % radius)
                self.assertNotIn("feed_count", first)
                self.assertEqual((first["more_count"], last["more_count"]), (0, 1))
                self.assertEqual(last["emitted"], self.before["emitted"] + 1)

    def test_sinks_keep_their_masses_by_name(self):
        taken = self.restart("walls.gate.until=0.026", steps=1500, out="second")[-1]["outlet_mass"]
        self.assertGreater(taken, 0)
        low = "region: {box: {min: [-0.01, -0.01, -0.012], max: [0.01, 0.01, -0.006]}}"
        high = "region: {box: {min: [-0.01, -0.01, -0.006], max: [0.01, 0.01, -0.004]}}"
        first, *_, last = self.restart(f"sinks=[{{name: early, {high}}}, {{name: outlet, {low}}}]", source="second")
        self.assertEqual((first["early_mass"], first["outlet_mass"], last["outlet_mass"]), (0, taken, taken))
        self.assert_near(last["early_mass"] + taken, last["removed"] * sand_mass(0.001), 1e-6)
        first, *_, last = self.restart("sinks.outlet=null", source="second", steps=2000)
        self.assertEqual(last["removed"], first["removed"])
        self.assertGreater(last["lost"], 0)

    def test_walls_and_emitters_keep_time_when_the_time_step_changes(self):
        rows = self.restart("dt=4e-6", "walls.gate.until=0.031", steps=2500)
        self.assert_near(rows[-1]["time"], 0.035, 1e-14)
        self.assertAlmostEqual(rows[-1]["emitted"], 500 * 0.035, delta=1)
        self.assertEqual([row["gate_fz"] < 0 for row in rows], [row["step"] < 4000 for row in rows])
        self.assert_tip(turned(FIRST_ANGLE + 9))

    def test_rolling_and_cohesion_come_and_go(self):
        self.restart("materials.sand.rolling_friction=0", "materials.steel.rolling_friction=0",
                     "materials.sand.surface_energy=0.5", "materials.steel.surface_energy=0.5", out="second")
        self.assertLess(min(contact["force"] for contact in self.contacts_of("second")), 0)
        self.simulate(*OUTPUT, *sets("materials.sand.rolling_friction=0.1", "materials.sand.surface_energy=0"),
                      scene="second/final.snap", steps=100)
        self.assertGreater(min(contact["overlap"] for contact in self.contacts_of("out", 0)), 0)
