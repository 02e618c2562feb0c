"""Restarting from snapshots, and comparing them."""

from support import DIFFERENT, ProgramTest, placed, sets


class RestartTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.simulate("--format", "none", steps=300, out="first")

    def restart(self, *arguments, **options):
        return self.simulate("--format", "none", *arguments, scene="first/final.snap", **options)

    def test_two_legs_equal_one_run_without_the_scene_file(self):
        self.simulate("--stats-every", 50, steps=500, out="whole")
        (self.folder / "pile.yaml").unlink()
        self.restart("--stats-every", 50, "--time", 0.001, steps=None)
        self.assertEqual(self.bytes_of("out/final.snap"), self.bytes_of("whole/final.snap"))
        self.assertEqual(self.rows_of("out/stats.csv")[-1], self.rows_of("whole/stats.csv")[-1])

    def test_cohesion_keeps_its_reach_once_the_largest_particle_has_left(self):
        """In a shallow groove, that reach decides how the two faces share a grain's load."""
        self.write("groove.obj", "v -1 -1 0.1\nv -1 1 0.1\nv 0 -1 0\nv 0 1 0\nv 1 -1 0.1\nv 1 1 0.1\n"
                   "f 1 3 4 2\nf 3 5 6 4\n")
        given = sets("materials.steel=null", "materials.sand.surface_energy=1", "walls=[{mesh: {file: groove.obj}}]",
                     placed([[1e-6, 0, 0.001003]]),
                     "particles.large={radius: 0.004, positions: [[0, 0, 0.0999]], velocity: [0, 0, 1]}")
        self.simulate(*given, steps=200, out="whole")
        self.simulate(*given, "--force", steps=100, out="first")
        self.assertEqual(self.info(scene="first/final.snap")["particles"], 1)
        self.restart(steps=100)
        self.assertEqual(self.exported(scene="out/final.snap"), self.exported(scene="whole/final.snap"))

    def test_restarting_in_the_same_folder_needs_force(self):
        self.assert_refused(["first/final.snap", "--steps", 1, "--out", "first"], "--force")
        self.restart("--force", steps=1, out="first")
        self.assertEqual(self.info(scene="first/final.snap")["step"], 301)

    def test_a_failed_run_keeps_the_snapshot_that_it_started_from(self):
        before = self.bytes_of("first/final.snap")
        self.restart("--force", *sets("gravity=[0, 0, -1e8]"), steps=100, out="first", status=3)
        self.assertEqual(self.bytes_of("first/final.snap"), before)

    def test_set_changes_gravity_friction_and_walls(self):
        self.restart(*sets("gravity=[0, 0, 0]", "materials.sand.friction=0.1", "walls.floor=null",
                           "walls.lid={material: sand, plane: {point: [0, 0, 0.05], normal: [0, 0, -1]}}"),
                     steps=10)
        info = self.info(scene="out/final.snap")
        self.assertEqual((info["step"], info["walls"], info["pairs"][0]["friction"]), (310, ["lid"], 0.1))
        self.assertIn("gravity: [0, 0, 0]", self.text_of("out/scene.yaml"))

    def test_the_clock_goes_on_when_the_time_step_changes(self):
        self.restart(*sets("dt=1e-6"), steps=100)
        self.assertEqual(self.rows_of("out/stats.csv")[-1]["time"], "0.0016")
        self.assertEqual(self.info(scene="out/final.snap")["time"], 0.0016)

    def test_what_contradicts_the_state_is_refused(self):
        cases = {
            "materials.sand=null": "particles are made of it",
            "materials.sand.young=rigid": "only walls can be rigid",
            "particles.grains.count=3": "particles.grains: cannot change",
            "group_names=[other, grains]": "group_names: cannot change",
            "group_names=null": "group_names: cannot change",
            "domain.periodic=[x]": "the period along x cannot change",
            "domain.max=[0.05, 0.05, 0.002]": "would be outside",
            "walls.floor.plane.point=[0, 0, 0.005]": "behind this wall",
        }
        for override, message in cases.items():
            with self.subTest(override):
                self.assert_refused(["info", "first/final.snap", "--set", override], message)
        self.assert_refused(["info", "first/final.snap", "--count", 10], "--count", "snapshot")

    def test_the_scene_as_run_warns_that_it_lacks_the_snapshots_particles(self):
        self.restart()
        self.assertIn("first/final.snap", self.text_of("out/scene.yaml"))
        self.assertEqual(self.info(scene="out/scene.yaml")["warnings"],
                         ["out/scene.yaml:1: the scene has no 'particles'"])

    def test_damage_is_found(self):
        sound = self.bytes_of("first/final.snap")
        cases = {
            "cut off": sound[:-100],
            "checksum": sound[:2000] + bytes([sound[2000] ^ 1]) + sound[2001:],
            "newer version": sound[:8] + b"\x7f" + sound[9:],
            "not a snapshot": sound.replace(b"\r\n", b"\n"),
        }
        for message, content in cases.items():
            with self.subTest(message):
                self.write("bad.snap", content)
                self.assert_refused(["info", "bad.snap"], "bad.snap", message)

    def test_a_flipped_bit_or_a_cut_is_found_anywhere(self):
        sound = self.bytes_of("first/final.snap")
        for at in [*range(0, 160, 5), *range(160, len(sound), 401), len(sound) - 1]:
            flipped = sound[:at] + bytes([sound[at] ^ 1 << at % 8]) + sound[at + 1:]
            for content in (flipped, sound[:at]):
                with self.subTest(at):
                    self.write("bad.snap", content)
                    self.assert_refused(["info", "bad.snap"], "bad.snap", "damaged")


class CompareTest(ProgramTest):
    def compare(self, *arguments, status=0):
        return self.particles("compare", "a/final.snap", "b/final.snap", *arguments, status=status).stdout

    def test_options_of_speed_and_output_change_no_bit(self):
        self.simulate(steps=300, out="a")
        self.simulate("--threads", 3, "--skin", 0.5, "--block-size", 32, "--format", "none", "--stats-every", 7,
                      steps=300, out="b")
        self.assertIn("Identical", self.compare())
        self.assertEqual(self.compare("--quiet"), "")
        self.assertEqual(self.bytes_of("a/final.snap"), self.bytes_of("b/final.snap"))

    def test_a_large_snapshot_is_the_same_from_several_threads(self):
        for out, threads in (("a", 1), ("b", 3)):
            self.simulate(*sets("replicate=[2, 2, 1]", "gravity=[0, 0, -1e4]"), "--format", "none",
                          "--threads", threads, scene="bed", steps=20, out=out)
        self.assertGreater(int(self.rows_of("a/stats.csv")[-1]["contacts"]), 1000)
        self.assertIn("Identical", self.compare())

    def test_tolerance_in_position_is_in_diameters(self):
        self.simulate(*sets(placed([[0, 0, 0.05], [0.01, 0, 0.05]])), out="a")
        self.simulate(*sets(placed([[0, 0, 0.05], [0.01002, 0, 0.05]])), out="b")
        self.assert_mentions(self.compare(status=DIFFERENT), "particle 2", "position", "0.01 diameters")
        self.assertIn("Different", self.compare("--tolerance", 0.0099, status=DIFFERENT))
        self.assertIn("Within tolerance", self.compare("--tolerance", 0.0101))

    def test_tolerance_in_velocity_is_in_rms_speeds(self):
        self.simulate(*sets(placed([[0, 0, 0.05]], velocity=[3, 0, 4])), out="a")
        self.simulate(*sets(placed([[0, 0, 0.05]], velocity=[3, 0.005, 4])), out="b")
        self.assert_mentions(self.compare("--tolerance", 0.00099, status=DIFFERENT), "particle 1", "velocity")
        self.assertIn("Within tolerance", self.compare("--tolerance", 0.00101))

    def test_groups_are_compared_by_name(self):
        entry = "particles=[{name: %s, material: sand, radius: 0.001, positions: [[0, 0, 0.05]]}]"
        self.simulate(*sets(entry % "fines"), out="a")
        self.simulate(*sets(entry % "fines", "group_names=[spare]"), out="b")
        self.assertIn("Identical", self.compare())
        self.simulate(*sets(entry % "coarse"), "--force", out="b")
        self.assertIn("particle 1 differs in its group", self.compare(status=DIFFERENT))

    def test_no_tolerance_excuses_a_missing_particle(self):
        self.simulate(*sets(placed([[0, 0, 0.05], [0.01, 0, 0.05]])), out="a")
        self.simulate(*sets(placed([[0, 0, 0.05]])), out="b")
        self.assertIn("particle 2 is only in the first", self.compare("--tolerance", 1e9, status=DIFFERENT))

    def test_different_steps_are_pointed_out(self):
        self.simulate(steps=1, out="a")
        self.simulate(steps=2, out="b")
        self.assert_mentions(self.compare(status=DIFFERENT), "step 1 ", "step 2 ")

    def test_what_cannot_be_read_is_not_a_difference(self):
        self.simulate(out="a")
        self.assert_refused(["compare", "a/final.snap", "gone.snap"], "gone.snap: cannot be read")
        self.assert_refused(["compare", "a", "a"], "such as final.snap")
