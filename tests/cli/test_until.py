"""--until, on a grain whose fall is known in closed form."""

import math
import os
import shutil

from long_run import LongRunTest
from support import BAD_INPUT, DT, placed, sets

# It falls for 4 ms, which are 800 steps, and so no faster than 0.04 m/s.
FALL = sets(placed([[0, 0, 0.05]]), "probes=[{name: all}]")
EVERY = ["--stats-every", 30, "--frame-every", 100]
FAST = "max_speed>0.02"
MET_AT = 30 * math.ceil(0.02 / 9.81 / DT / 30)


class UntilTest(LongRunTest):
    def fall(self, condition, *arguments, steps=800, **options):
        until = [] if condition is None else ["--until", condition]
        return self.simulate(*FALL, *EVERY, *until, *arguments, steps=steps, **options)

    def end_of(self, condition, *arguments):
        self.fall(condition, "--force", *arguments)
        return self.step_of("out/final.snap")

    def test_it_ends_as_a_run_of_that_length_does(self):
        said = self.fall(FAST)
        self.assertRegex(said.stdout, rf"^Reached step {MET_AT} .*, and met 'max_speed>0.02' there\. The output")
        self.assertNotIn("warning", said.stderr)
        self.fall(None, steps=MET_AT, out="plain")
        self.assert_same_folders("out", "plain")

    def test_each_comparison_however_it_is_typed(self):
        for condition, step in (("step>60", 90), ("step>=60", 60), (" Step >= 6E1 ", 60), ("ALL_VZ<-0.02", MET_AT),
                                ("time > = 0.0003", 60), ("all_z<=+.06e0", 800)):
            with self.subTest(condition):
                self.assertEqual(self.end_of(condition), step)

    def test_the_number_counts_as_it_is_printed(self):
        self.fall(None, out="plain")
        printed = self.rows_of("plain/stats.csv")[5]["all_vz"]
        self.assertEqual([self.end_of(f"all_vz{sign}{printed}") for sign in ("<=", "<")], [150, 180])

    def test_a_condition_that_held_from_the_start_runs_to_the_cap_and_says_so(self):
        said = self.fall("kinetic_energy<1")
        self.assertRegex(said.stdout, r"^Reached step 800 .*, the cap, without meeting 'kinetic_energy<1'")
        self.assertIn("without meeting", self.fall("kinetic_energy<1", "--quiet", "--force").stderr)

    def test_a_row_with_no_value_is_passed_over(self):
        below = sets("probes.all.region={box: {min: [-0.01, -0.01, 0], max: [0.01, 0.01, 0.049999]}}")
        self.assertEqual(self.end_of("all_vz<0", *below), 800)
        self.assertEqual(self.rows_of("out/stats.csv")[0]["all_vz"], "nan")
        self.assertEqual(self.end_of("all_vz<-0.02", *below), MET_AT)

    def test_a_column_is_found_under_any_name(self):
        for name in ('a<b, "c"', "=x", "ALL"):
            with self.subTest(name):
                probes = sets(f"probes=[{{name: all, material: steel}}, {{name: '{name}'}}]")
                self.assertEqual(self.end_of(f"{name}_vz<-0.02", *probes), MET_AT)

    def test_a_bad_condition_makes_no_folder(self):
        for condition in ("", "step", "step=5", "<5", "step<", "step<five", "step<nan", "step<5 s"):
            with self.subTest(condition):
                self.assertIn("--until: expected a column", self.fall(condition, status=BAD_INPUT).stderr)
        self.assertIn("no column 'kinetic energy'; the nearest is 'kinetic_energy'",
                      self.fall("kinetic energy<1", status=BAD_INPUT).stderr)
        self.assertNotIn("out", self.names_in("."))
        self.assert_refused(["pile.yaml", "--until", FAST, "--out", "out"], "needs --steps or --time", f"'{FAST}'")

    def test_it_is_met_again_from_any_checkpoint(self):
        for every in (MET_AT - 20, MET_AT):
            with self.subTest(every):
                self.fall(FAST, "--checkpoint-every", every, "--force", out="whole")
                shutil.copytree(self.folder / "whole", self.folder / f"out{every}")
                (self.folder / f"out{every}/final.snap").unlink()
                self.fall(FAST, "--checkpoint-every", every, "--resume", out=f"out{every}")
                self.assert_same_folders(f"out{every}", "whole")

    def test_a_run_that_has_met_it_is_left_as_it_is(self):
        self.fall(FAST)
        files = [path for path in (self.folder / "out").rglob("*") if path.is_file()]
        for path in files:
            os.utime(path, (0, 0))
        for cap in (MET_AT, 800, 5000):
            self.assertRegex(self.fall(FAST, "--resume", steps=cap).stdout, rf"^Reached step {MET_AT} .*, and met")
        self.assertEqual({path.stat().st_mtime for path in files}, {0})

    def test_a_run_goes_on_with_a_larger_cap_another_condition_or_none(self):
        self.fall(FAST, steps=MET_AT - 20)
        for condition in (FAST, "max_speed>0.03", None):
            with self.subTest(condition):
                self.fall(condition, "--resume")
                self.fall(condition, "--force", out="whole")
                self.assert_same_folders("out", "whole")

    def test_a_condition_that_earlier_rows_meet_is_refused(self):
        self.fall(None, steps=600)
        before = self.contents_of("out")
        self.assert_mentions(self.fall(FAST, "--resume", status=BAD_INPUT).stderr, f"stats.csv:{MET_AT // 30 + 2}: ",
                             f"at step {MET_AT}, but the run has gone on to step 600")
        self.assertEqual(self.contents_of("out"), before)
