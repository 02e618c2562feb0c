"""Bad equipment is refused before the first step, and doubtful equipment is warned of."""

import struct

from rig import BLADE, RIG, RigTest, stl
from support import RUN_FAILED, sets

ROTATE = "{rotate: {point: [0, 0, 0], axis: [0, 0, 1], rpm: 150}}"


def binary_stl(triangles):
    return bytes(80) + struct.pack("<I", len(triangles)) + b"".join(
        struct.pack("<12fH", 0, 0, 0, *(x for corner in corners for x in corner), 0) for corners in triangles)


class BadEquipmentTest(RigTest):
    def assert_run_refused(self, scene, *parts):
        self.assert_refused([scene, "--steps", 1, "--out", "out"], *parts)
        self.assertFalse((self.folder / "out").exists())

    def assert_edits_refused(self, cases):
        for old, new, line, *parts in cases:
            with self.subTest(new):
                self.assertIn(old, RIG)
                self.write("bad.yaml", RIG.replace(old, new, 1))
                self.assert_run_refused("bad.yaml", f"bad.yaml:{line}: ", *parts)

    def warning(self, *overrides):
        warning, = self.info(*sets(*overrides))["warnings"]
        return warning

    def test_the_rig_itself_is_sound(self):
        for content in (stl(BLADE), binary_stl(BLADE)):
            self.write("blade.stl", content)
            self.assertEqual(self.info()["warnings"], [])

    def test_a_mesh_that_is_cut_off_or_empty(self):
        cases = [(binary_stl(BLADE)[:-20], "cut off"), (stl(BLADE)[:-60], "cut off"), ("", "the file is empty"),
                 (stl([]), "no triangles"), (binary_stl([]), "empty"), (stl(BLADE, 0), "no triangles")]
        for content, message in cases:
            with self.subTest(content):
                self.write("blade.stl", content)
                self.assert_run_refused("rig.yaml", "blade.stl: ", message)

    def test_a_mesh_that_is_missing_or_of_another_kind(self):
        self.write("blade.step", "ISO-10303-21;\n")
        self.assert_edits_refused([
            ("blade.stl", "blad.stl", 12, "walls.blade.mesh.file", "cannot read blad.stl", "No such file"),
            ("blade.stl", "[blade.stl]", 12, "walls.blade.mesh.file", "the path of an STL, OBJ or PLY file"),
            ("file: blade.stl, ", "", 12, "walls.blade.mesh", "'file' is missing"),
        ])
        self.assert_refused(["info", "rig.yaml", *sets("walls.blade.mesh.file=blade.step")], "blade.step: ",
                            ".stl, .obj or .ply")

    def test_a_mesh_in_the_wrong_units_gets_a_hint(self):
        self.assert_edits_refused([
            (", scale: 0.001", "", 12, "walls.blade.mesh", "13 m across", "'scale: 0.001'"),
            ("scale: 0.001", "scale: 0", 12, "walls.blade.mesh.scale"),
        ])
        still = "walls.blade.motion=null"
        self.assert_mentions(self.warning(still, "walls.blade.mesh.scale=1"), "13 m across", "'scale: 0.001'")
        self.assert_mentions(self.warning("walls.blade.mesh.scale=1e-6"), "smaller than any particle", "'scale'")
        for motion in ([still], []):
            self.assert_mentions(self.warning(*motion, "walls.blade.mesh.translate=[0, 0, 5]"), "outside the domain",
                                 "'translate'")
        swings_in = sets("walls.blade.mesh.translate=[0.04, 0, 0]", "walls.blade.motion.rotate.point=[0.02, 0, 0]")
        self.assertEqual(self.info(*swings_in)["warnings"], [])

    def test_a_sheet_that_overhangs_the_period_is_warned_of(self):
        periodic = "domain.periodic=[x]"
        tube = "walls.more={material: steel, cylinder: {from: [-0.02, 0, 0.02], to: [0.02, 0, 0.02], radius: %s}}"
        self.assert_mentions(self.warning(periodic, "walls.blade.mesh.scale=0.002"), "walls.blade", "spans 0.026 m")
        self.assert_mentions(self.warning(periodic, tube % "[0.001, 0.002]"), "the period is 0.02 m")
        self.assert_mentions(self.warning("domain.periodic=[y]", "walls.blade.mesh.scale=0.002"), "0.026 m along y")
        self.assertEqual(self.info(*sets(periodic, tube % "0.001"))["warnings"], [])

    def test_a_shape_that_cannot_be(self):
        self.assert_edits_refused([
            ("1], radius: 0.007", "1], radius: 0.007, hole: 0.007", 8, "walls.gate.disk.hole", "is a radius"),
            ("to: [0, 0, 0.025]", "to: [0, 0, -0.01]", 9, "walls.side.cylinder"),
            ("0.025], radius: 0.007", "0.025], radius: [0.007]", 9, "walls.side.cylinder.radius"),
            ("name: gate,", "name: gate, from: 2, until: 1,", 8, "walls.gate.until"),
        ])

    def test_grains_that_do_not_fit(self):
        self.assert_edits_refused([
            ("count: 40", "count: 400", 16, "particles.bed.fill", "of 400 particles fit"),
            ("0.004, 0.014]", "0.004, 0.011]", 23, "emitters.feed.region", "0.001 m along z", "make it larger"),
        ])

    def test_an_emitter_needs_one_rate_that_it_can_meet(self):
        self.assert_edits_refused([
            ("count_rate: 500", "count_rate: 1e6", 21, "emitters.feed.count_rate", "can never be met", "particles"),
            ("count_rate: 500", "mass_rate: 5", 21, "emitters.feed.mass_rate", "can never be met", " kg a second"),
            ("count_rate: 500", "count_rate: -1", 21, "emitters.feed.count_rate"),
            ("count_rate: 500", "count: 5", 18, "emitters.feed", "count_rate or mass_rate"),
            ("count_rate: 500", "count_rate: 500\n    mass_rate: 1", 22, "emitters.feed", "mass_rate"),
        ])

    def test_a_wall_that_moves_too_far_in_a_step(self):
        self.assert_edits_refused([
            ("rpm: 150", "rpm: 1e5", 13, "walls.blade.motion", "more than half the smallest radius", "'auto'"),
            (ROTATE, "{translate: {velocity: [0, 0, 60]}}", 13, "60 m/s", "0.0006 m in a step"),
            (ROTATE, "{oscillate: {amplitude: [0, 0, 1e-6], frequency: 2e4}}", 13, "20000 Hz", "under 8 steps"),
        ])
        self.assertLess(self.info(*sets("dt=auto", "walls.blade.motion={translate: {velocity: [0, 0, 60]}}"))["dt"],
                        0.0005 / 60)

    def test_a_motion_with_the_wrong_keys(self):
        self.assert_edits_refused([
            ("{rotate:", "{rotation:", 13, "walls.blade.motion.rotation", "'rotate'"),
            ("rpm: 150", "speed: 150", 13, "walls.blade.motion.rotate.speed", "rpm"),
            (", rpm: 150", "", 13, "'rpm' is missing"),
            ("axis: [0, 0, 1]", "axis: [0, 0, 0]", 13, "walls.blade.motion.rotate.axis", "zero"),
            ("rpm: 150}", "rpm: 150, until: 1}", 13, "walls.blade.motion.rotate.until", "unknown key"),
            ("rpm: 150}", "rpm: 150}, translate: {velocity: [1, 0, 0]}", 13, "rotate", "translate"),
            (ROTATE, "{from: 1}", 13, "rotate, translate, oscillate, conveyor"),
            (ROTATE, "{translate: [1, 0, 0]}", 13, "walls.blade.motion.translate", "velocity"),
            (ROTATE, "{oscillate: {amplitude: 0.001, frequency: 5}}", 13, "oscillate.amplitude", "3 numbers"),
            (ROTATE, "rotate", 13, "walls.blade.motion"),
        ])

    def test_names_are_unique_across_kinds(self):
        self.assert_edits_refused([
            ("name: feed", "name: blade", 18, "'blade' already names the entry on line 10"),
            ("name: outlet", "name: feed", 25, "'feed' already names the entry on line 18"),
            ("name: core", "name: outlet", 27, "'outlet' already names the entry on line 25"),
            ("name: core", "name: bed", 27, "'bed' already names the entry on line 15"),
        ])

    def test_a_clamp_forbids_cohesion(self):
        for override in ("materials.sand.surface_energy=0.1", "pairs=[{between: [sand, steel], surface_energy: 0.1}]"):
            self.assert_refused(["info", "rig.yaml", *sets("contact.clamp=true", override)], "surface_energy",
                                "'clamp: true'")

    def test_a_surface_energy_that_vanishes_in_a_mean_is_warned_of(self):
        override = "materials.sand.surface_energy=0.1"
        self.assert_mentions(self.warning(override), "materials.sand.surface_energy", "vanishes against steel")
        meant = "pairs=[{between: [sand, steel], surface_energy: 0}]"
        self.assertEqual(self.info(*sets(override, meant))["warnings"], [])

    def test_a_sink_outside_the_domain_is_warned_of(self):
        for region in ("box: {min: [0, 0, -2], max: [1, 1, -1]}", "sphere: {center: [0, 0, 2], radius: 1}",
                       "cylinder: {from: [2, 0, 0], to: [2, 0, 1], radius: 1}"):
            self.assert_mentions(self.warning(f"sinks.outlet.region={{{region}}}"), "sinks.outlet.region",
                                 "outside the domain")
        under_floor = "sinks.outlet.region.box={min: [-1, -1, -1], max: [1, 1, -0.012]}"
        self.assertEqual(self.info(*sets(under_floor))["warnings"], [])

    def test_a_wall_that_cuts_into_grains_is_warned_of(self):
        shelf = "walls.late={material: steel, disk: {center: [0, 0, 0.0023], normal: [0, 0, 1], radius: 0.007}%s}"
        self.assertNotIn("cuts", self.simulate(steps=200, out="first").stderr)
        for scene, start, step in (("rig.yaml", ", from: 0.001", 100), ("first/final.snap", "", 200)):
            said = self.simulate("--force", *sets(shelf % start), scene=scene, steps=1 + step % 200).stderr
            self.assert_mentions(said, "wall 'late' cuts deep into particle", f"at step {step},")
        self.assertNotIn("cuts", self.simulate(scene="out/final.snap", steps=1, out="again").stderr)

    def test_a_plane_that_appears_over_grains_ends_the_run(self):
        late = "walls.late={material: steel, plane: {point: [0, 0, 0.005], normal: [0, 0, 1]}, from: 0.001}"
        said = self.simulate(*sets(late), steps=200, status=RUN_FAILED).stderr
        self.assert_mentions(said, "at step 100 ", "wall 'late' appears with particle")
