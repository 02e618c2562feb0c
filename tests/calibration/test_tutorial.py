"""Runs every command of docs/calibration.md: as written where there is a GPU, and everywhere with a few soft grains."""

import contextlib
import io
import os
import re
import shutil
import subprocess
import sys
import warnings
from pathlib import Path
from unittest import mock

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads would starve the tests that run alongside

import particles_dem as dem  # noqa: E402
import yaml  # noqa: E402
from particles_dem.calibration.job_file import JobFile  # noqa: E402
from particles_dem.calibration.running import Laboratory  # noqa: E402
from support import PROGRAM, ProgramTest  # noqa: E402

TOP = Path(__file__).resolve().parents[2]
TEXT = (TOP / "docs/calibration.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^```(\w*)\n(.*?)^```$", TEXT, re.MULTILINE | re.DOTALL)
JOB, SEVERAL_TESTS = (block for language, block in BLOCKS if language == "yaml")
(REPORT,) = (block for language, block in BLOCKS if language == "text")
FRICTION = "materials.sand.friction"


class TutorialTest(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(TOP / "examples", self.folder / "examples")

    def follow(self, tolerated=""):
        """Gives the variables of the Python example."""
        tools = self.folder / "tools"
        self.write("tools/python", f'#!/bin/sh\n"{sys.executable}" -B "$@" {tolerated}\n')
        (tools / "python").chmod(0o755)
        (tools / "particles").symlink_to(PROGRAM)
        variables = {}
        for language, block in BLOCKS:
            self.assertIn(language, ("sh", "python", "text", "yaml"))
            if language == "sh":
                done = subprocess.run(["/bin/sh", "-ec", self.scaled(block)], cwd=self.folder, check=False,
                                      env={**os.environ, "PATH": f"{tools}:{os.defpath}"}, capture_output=True,
                                      encoding="utf-8")
                self.assertEqual(done.returncode, 0, block + done.stdout + done.stderr)
            if language == "python":
                with contextlib.redirect_stdout(io.StringIO()):
                    exec(block, variables)

        fit, material = variables["fit"], yaml.safe_load(self.text_of("fit/sand.material.yaml"))
        self.assertEqual(f"{fit}\n", self.text_of("fit/report.txt"))
        self.assertEqual((material["density"], material["friction"]), (2650, fit.values[FRICTION]))
        self.assertEqual(yaml.safe_load(self.text_of("hopper/scene.yaml"))["materials"]["sand"], material)
        self.assertEqual(variables["sim"].get(FRICTION), material["friction"])
        self.assertGreater(float(self.rows_of("hopper/stats.csv")[-1]["outlet_mass"]), 0)
        self.assertIn("response.png", self.names_in("fit"))
        return fit

    def scaled(self, command):
        return command

    def test_the_job_in_the_text_is_the_file_less_its_title(self):
        self.assertEqual(JOB, self.text_of("examples/sand.yaml").split("\n", 1)[1])

    def test_the_job_of_several_tests_is_valid(self):
        self.write("job.yaml", SEVERAL_TESTS)
        job = JobFile(self.folder / "job.yaml").job({"backend": "cpu", "threads": 1})
        self.assertGreater(Laboratory(job).particles, 5000)

    def test_the_commands_work_with_a_few_soft_grains(self):
        """Too few runs of too few grains to confirm anything, so any status that has values will do."""
        soft = {"materials.sand.young": 2e5}
        less = {"count": 200, "batch": 6, "max_runs": 18, "stats_every": "0.1s", "backend": "cpu", "threads": 1}
        job = yaml.safe_load(JOB)
        self.write("examples/sand.yaml", yaml.safe_dump(job | less | {"set": job["set"] | soft}, sort_keys=False))
        self.scaled = lambda command: command.replace("particles hopper", "particles hopper --count 1000 --threads 1")
        calibrate = dem.calibrate
        with mock.patch("particles_dem.calibrate", lambda scene, set, **rest: calibrate(
                scene, set=set | soft, **rest, **less)), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            fit = self.follow(tolerated='|| case $? in 4|5|6) ;; *) exit 1;; esac')
        self.assertEqual(list(fit.checks), ["angle of repose", "bulk density"])
        self.assert_near(fit.checks["bulk density"].mean, 1470, 0.05)

    def test_the_commands_give_what_the_text_says(self):
        if dem.Simulation("repose", count=200).backend != "cuda":
            self.assertFalse(os.environ.get("PARTICLES_REQUIRE_GPU"), "there is no GPU")
            self.skipTest("it takes an hour of a core")
        fit = self.follow()
        self.assertEqual(fit.status, "met")
        for path, value in fit.values.items():
            quoted, error = map(float, re.search(rf"^{path} +(\S+) +\+- (\S+)", REPORT, re.MULTILINE).groups())
            self.assertAlmostEqual(value, quoted, delta=4 * error)
