"""Usage, and the commands info, scenes and bench."""

import json
import math
import re

from support import RUN_FAILED, ProgramTest, placed, sand_mass, sets

RUN = ["pile.yaml", "--steps", 1, "--out", "out"]


class UsageTest(ProgramTest):
    def test_help_and_version(self):
        self.assert_mentions(self.particles("--help").stdout, "compare", "--frame-every", "contacts", "Exit status")
        self.assertRegex(self.particles("--version").stdout, r"^particles \d+\.\d+\.\d+\n$")

    def test_bad_usage_is_explained_and_writes_nothing(self):
        cases = [
            ([], "particles dam-break --time 1 --out out"),
            (["pile.yaml", "--steps", 5], "--out"),
            (RUN + ["--time", 1], "either --steps or --time"),
            (RUN + ["--steps", -1], "--steps: expected a whole number"),
            (RUN + ["--steps", 1.5], "--steps: expected a whole number"),
            (["pile.yaml", "--out", "out", "--time", "0,5"], "--time: expected seconds"),
            (RUN + ["--frame-every", 0], "--frame-every: expected"),
            (RUN + ["--frame-every", 0.01], "as in 0.01s"),
            (RUN + ["--stats-every", "10ms"], "--stats-every: expected"),
            (RUN + ["--format", "vtp,vtk"], "vtp, csv, dump, png and contacts"),
            (RUN + ["--backend", "opencl"], "auto, cuda or cpu"),
            (RUN + ["--threads", 0], "--threads: expected"),
            (RUN + ["--block-size", 33], "multiple of 32"),
            (RUN + ["--skin", "nan"], "--skin: expected"),
            (RUN + ["--count", 0], "--count: expected"),
            (RUN + ["--colour"], "--colour"),
            (RUN + ["--json"], "--json does not apply"),
            (RUN + ["--out", ""], "empty"),
            (["comapre", "a", "b"], "'comapre' is not a command"),
            (["compare", "a"], "two snapshots"),
            (["compare", "a", "b", "--tolerance", -1], "--tolerance: expected"),
            (["export", "pile.yaml", "out.xyz"], ".csv, .vtp, .data or .dump"),
            (["info", "dambreak"], "particles scenes"),
            (["bench", "--steps", 0], "at least one step"),
        ]
        for arguments, message in cases:
            with self.subTest(arguments):
                self.assert_refused(arguments, message)
                self.assertEqual(self.names_in("."), ["pile.yaml"])

    def test_output_that_cannot_be_written_is_a_failure(self):
        with open("/dev/full", "wb") as full:
            self.assertIn("standard output", self.particles("scenes", stdout=full, status=RUN_FAILED).stderr)
        self.assertIn("cannot write gone/a.csv",
                      self.particles("export", "pile.yaml", "gone/a.csv", status=RUN_FAILED).stderr)


class InfoTest(ProgramTest):
    TWO_GRAINS = sets(placed([[0, 0, 0.05], [0.01, 0, 0.02]]))

    def test_json(self):
        info = self.info(*self.TWO_GRAINS)
        self.assertEqual([info[key] for key in ("particles", "frozen", "step", "dt", "model", "walls", "warnings")],
                         [2, 0, 0, 5e-6, "hertz", ["floor"], []])
        self.assert_near(info["mass"], 2 * sand_mass(0.001), 1e-6)
        self.assert_near(info["dt_limit"], 2.737e-5, 1e-3)
        self.assert_near(info["expected_speed"], math.sqrt(2 * 9.81 * 0.05), 1e-6)
        self.assertEqual([(entry["name"], entry["particles"]) for entry in info["materials"]],
                         [("sand", 2), ("steel", 0)])
        self.assertEqual([pair["between"] for pair in info["pairs"]], [["sand", "sand"], ["sand", "steel"]])
        self.assert_near(info["pairs"][1]["friction"], math.sqrt(0.5 * 0.2), 1e-12)

    def test_the_expected_overlap_is_that_of_hertz(self):
        info = self.info(*sets(placed([[0, 0, 0.05]], velocity=[0, 0, -1]), "gravity=[0, 0, 0]"))
        self.assert_near(info["expected_overlap"], 31.68e-6 / 0.002, 1e-3)

    def test_text(self):
        text = self.particles("info", "pile.yaml", *self.TWO_GRAINS).stdout
        for line in (r"particles +2, of which 0 frozen", r"mass +2.0944e-05 kg",
                     r"time step +5e-06 s, 18 % of the limit of 2.737e-05 s", r"expected overlap +1.57 % .*",
                     r"memory +about .* MB", r"pair +sand on steel: .* friction 0.316228", r"wall +floor"):
            self.assertRegex(text, re.compile(f"^{line}$", re.MULTILINE))
        self.assertEqual(self.names_in("."), ["pile.yaml"])

    def test_with_nothing_to_move_the_time_step_has_no_limit(self):
        self.assertIsNone(self.info(*sets("particles=[]"))["dt_limit"])


class ScenesTest(ProgramTest):
    def test_each_printed_scene_is_the_built_in_one_and_runs_without_a_warning(self):
        names = [line.split()[0] for line in self.particles("scenes").stdout.splitlines()]
        self.assertEqual(names[:2], ["dam-break", "gas"])
        for name in names:
            with self.subTest(name):
                self.write("copy.yaml", self.particles("scenes", name).stdout)
                for scene, out in ((name, "built-in"), ("copy.yaml", "copy")):
                    result = self.simulate("--format", "none", "--quiet", "--force", scene=scene, steps=2, out=out)
                    self.assertEqual(result.stderr, "")
                self.assertEqual(self.bytes_of("copy/final.snap"), self.bytes_of("built-in/final.snap"))

    def test_the_default_is_the_dam_break(self):
        self.assertEqual(self.particles("info").stdout, self.particles("info", "dam-break").stdout)

    def test_an_unknown_name_gets_the_list(self):
        self.assert_refused(["scenes", "volcano"], "'volcano'", "dam-break", "gas")


class BenchTest(ProgramTest):
    def test_json(self):
        report = json.loads(self.particles("bench", "pile.yaml", "--steps", 400, "--json", "--backend", "cpu",
                                           "--threads", 1).stdout)
        self.assertEqual([report[key] for key in ("particles", "steps", "backend")], [40, 400, "cpu"])
        self.assert_near(report["particle_steps_per_second"], 40 * 400 / report["seconds"], 1e-7)
        self.assertIn("CPU", report["device"])
        self.assertIn(report["rebuilds"], range(1, 400))
        self.assertGreater(report["bytes_per_particle"], 64)

    def test_with_no_scene_it_times_the_bed(self):
        text = self.particles("bench", "--steps", 2, "--backend", "cpu").stdout
        self.assert_mentions(text, "particle-steps/s", f"{self.info(scene='bed')['particles']} particles, 2 steps")
        self.assertEqual(self.names_in("."), ["pile.yaml"])
