"""The built-in scenes as a user first meets them. What takes seconds of simulated time to show is not here."""

from support import BAD_INPUT, ProgramTest, long_run_of_common_code

EQUIPMENT = ["hopper", "drum", "mixer", "heap", "conveyor", "shaker", "cohesive", "chute", "screw", "repose",
             "shear-cell", "triaxial", "wheel"]
CLUMPS = ["tablets", "gravel"]
LAWS = ["wet-sand", "compaction", "kiln", "winnower"]
SHOWN = [*EQUIPMENT, *CLUMPS, "crush", *LAWS]
QUIETLY = ["--format", "none", "--quiet", "--force"]


class BuiltInScenesTest(ProgramTest):
    def test_each_is_listed_with_a_sentence(self):
        listed = dict(line.split(maxsplit=1) for line in self.particles("scenes").stdout.splitlines())
        self.assertEqual(list(listed), ["dam-break", "gas", "bed", *SHOWN])
        for sentence in listed.values():
            self.assertRegex(sentence, r"^[A-Z].*\.$")

    def test_each_comes_to_life_without_a_warning_and_its_printed_copy_does_the_same(self):
        for name in SHOWN:
            with self.subTest(name):
                self.write("copy.yaml", self.particles("scenes", name).stdout)
                for scene, out in ((name, "built-in"), ("copy.yaml", "copy")):
                    self.assertEqual(self.simulate(*QUIETLY, scene=scene, steps=300, out=out).stderr, "")
                self.assertEqual(self.bytes_of("copy/final.snap"), self.bytes_of("built-in/final.snap"))
                last = self.rows_of("copy/stats.csv")[-1]
                self.assertGreater(float(last["kinetic_energy"]), 0)
                self.assertEqual(last["lost"], "0")

    @long_run_of_common_code
    def test_each_takes_fewer_and_more_grains_without_a_warning(self):
        for name in [*EQUIPMENT, *CLUMPS, *LAWS]:
            for count, steps in ((1000, 300), (10000 if name in CLUMPS else 100000, 1)):
                with self.subTest(name, count=count):
                    self.assertEqual(self.simulate(*QUIETLY, "--count", count, scene=name, steps=steps).stderr, "")

    def test_the_pellet_has_no_grains_to_resize(self):
        refused = self.simulate("--count", 1000, scene="crush", status=BAD_INPUT)
        self.assert_mentions(refused.stderr, "--count", "this scene has none", "set shapes.pellet.count")
