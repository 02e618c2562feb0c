"""Calibrations of real scenes, from Python and from job files. One ball has answers in closed form."""

import contextlib
import io
import math
import os
import pickle
import subprocess
import sys
import warnings
from unittest import mock

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads would starve the tests that run alongside

import particles_dem as dem  # noqa: E402
import yaml  # noqa: E402
from particles_dem.__main__ import main  # noqa: E402
from support import BAD_INPUT, RUN_FAILED, ProgramTest  # noqa: E402

OUT_OF_REACH, NOT_FIXED = 4, 5

# While it slides, a ball slows by friction times gravity.
SLIDE = """\
domain: {min: [-0.05, -0.05, -0.01], max: [0.2, 0.05, 0.05]}
materials:
  glass: {density: 2500, young: 1e6, poisson: 0.3, restitution: 0.2, friction: 0.5}
walls:
  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
particles:
  - {name: shot, radius: 0.005, positions: [[0, 0, 0.00498]], velocity: [2, 0, 0]}
probes:
  - {name: ball}
results:
  - {name: speed, last: ball_vx, from: 0.04}
"""
BOUNCE = yaml.safe_load(SLIDE.replace("glass", "bead")) | {
    "gravity": [0, 0, 0], "results": [], "dt": 2e-5,
    "particles": [{"radius": 0.005, "positions": [[0, 0, 0.0051]], "velocity": [0, 0, -0.5]}]}
BOUNCE["materials"]["bead"]["young"] = 1e6

FRICTION = "materials.glass.friction"
SPEED = 2 - 0.3 * 9.81 * 0.05

# Tests of messages count on these line numbers.
JOB = f"""\
scene: slide.yaml
time: 5e-2
fit:
  {FRICTION}: [0.1, 0.9]
targets:
  speed: {SPEED:.5f}
tolerances:
  speed: 1e-3
stats_every: 0.05s
backend: cpu
threads: 1
"""


class JobTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("lab/slide.yaml", SLIDE)

    def calibrate(self, **changes):
        arguments = {"scene": self.folder / "lab/slide.yaml", "fit": {FRICTION: (0.1, 0.9)}, "time": 0.05,
                     "targets": {"speed": SPEED}, "stats_every": "0.05s", "threads": 1, "backend": "cpu"}
        return dem.calibrate(**arguments | changes)

    def command(self, job, *flags, status=0):
        """In this process, as importing SciPy takes longer than the calibration."""
        self.write("lab/job.yaml", job)
        printed = io.StringIO()
        with mock.patch("sys.argv", ["", "calibrate", str(self.folder / "lab/job.yaml"), *flags]), \
                contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            self.assertEqual(main(), status, printed.getvalue())
        return printed.getvalue()


class PythonTest(JobTest):
    def test_a_sliding_ball_gives_its_friction_on_any_back_end_and_threads(self):
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            result = self.calibrate(tolerances={"speed": "0.05%"}, batch=10)
        self.assertAlmostEqual(result.values[FRICTION], 0.3, delta=0.005)
        self.assertAlmostEqual(result.checks["speed"].tolerance, 0.0005 * SPEED)
        self.assertEqual(result.checks["speed"].scatter, 0)
        self.assertEqual(result.materials["glass"]["friction"], result.values[FRICTION])
        self.assertEqual(pickle.loads(pickle.dumps(result)), result)
        self.assertEqual(self.calibrate(tolerances={"speed": "0.05%"}, batch=10, threads=2, backend="auto"), result)

    def test_tests_have_their_own_scenes_lengths_targets_and_paths(self):
        result = self.calibrate(
            scene=None, targets=None, fit={"mu": (0.1, 0.9), "e": (0.2, 0.95)},
            tests=[{"scene": self.folder / "lab/slide.yaml", "targets": {"speed": SPEED - 0.5},
                    "tolerances": {"speed": 0.002}, "set": {"particles.shot.velocity": [1.5, 0, 0]},
                    "paths": {"mu": FRICTION, "e": []}},
                   {"name": "drop", "scene": BOUNCE, "steps": 200, "targets": {"ball_vz": 0.35},
                    "paths": {"mu": "materials.bead.friction", "e": "materials.bead.restitution"}}])
        self.assertEqual((result.status, list(result.checks)), ("met", ["slide: speed", "drop: ball_vz"]))
        self.assertAlmostEqual(result.values["mu"], 0.3, delta=0.005)
        self.assertAlmostEqual(result.values["e"], 0.7, delta=0.01)
        self.assertEqual(result.materials["bead"]["restitution"], result.values["e"])

    def test_a_material_has_the_values_of_every_test_whatever_the_letter_case(self):
        drop = BOUNCE | {"materials": {"glass": BOUNCE["materials"]["bead"]}}
        result = self.calibrate(
            scene=None, targets=None, fit={"mu": (0.1, 0.9), "e": (0.2, 0.95)},
            tests=[{"scene": drop, "steps": 200, "targets": {"ball_vz": 0.35},
                    "paths": {"mu": [], "e": "Materials.Glass.restitution"}},
                   {"scene": self.folder / "lab/slide.yaml", "targets": {"speed": SPEED},
                    "tolerances": {"speed": 0.002}, "paths": {"mu": "materials.glass.Friction", "e": []}}])
        glass = result.materials["glass"]
        self.assertEqual((glass["friction"], glass["restitution"]), (result.values["mu"], result.values["e"]))

    def test_the_friction_on_a_wall_is_fitted_as_a_pair(self):
        steel = {"materials.steel": BOUNCE["materials"]["bead"], "walls.floor.material": "steel",
                 "particles.shot.material": "glass"}
        result = self.calibrate(set=steel, fit={"pairs.steel.glass.friction": (0.1, 0.9)}, tolerances={"speed": 0.002})
        self.assertAlmostEqual(result.values["pairs.steel.glass.friction"], 0.3, delta=0.005)
        self.assertIn("Every seed gave the same", str(result))

    def test_each_run_has_its_seed_and_gives_what_it_would_alone(self):
        scene, path = self.folder / "pile.yaml", "particles.grains.random_velocity"
        result = self.calibrate(scene=scene, fit={path: (0.1, 1)}, targets={"kinetic_energy": 1.5e-4}, time=None,
                                steps=5, tolerances={"kinetic_energy": "10%"})
        self.assertEqual(result.status, "met")
        self.assertGreater(result.checks["kinetic_energy"].scatter, 0)
        trial = result.trials[-1]
        alone = dem.run(scene, self.folder / "alone", steps=5, set=trial.values, seed=trial.seed, threads=1)
        self.assertEqual(alone.last["kinetic_energy"], trial.figures["kinetic_energy"])

    def test_a_miss_warns(self):
        with self.assertWarnsRegex(dem.CalibrationWarning, "Out of reach: speed is to be 1,"):
            self.assertFalse(self.calibrate(targets={"speed": 1}).ok)

    def test_runs_with_no_figure_are_left_out_with_the_reason(self):
        void = {"results.speed.unless": "ball_vx < 1.7", "results.speed.reason": "too slow"}
        result = self.calibrate(set=void)
        self.assertAlmostEqual(result.values[FRICTION], 0.3, delta=0.005)
        self.assertIn("there is no speed: too slow", str(result))
        self.assertTrue(math.isnan(result.trials[1].figures["speed"]))

    def test_a_mix_of_values_that_the_scene_refuses_fails_only_its_own_runs(self):
        with self.assertWarns(dem.CalibrationWarning):
            result = self.calibrate(fit={"walls.floor.from": (0, 0.03), "walls.floor.until": (0.02, 0.08)})
        failed = [trial for trial in result.trials if trial.values["walls.floor.from"] >
                  trial.values["walls.floor.until"]]
        self.assertTrue(failed and all("until" in trial.failure for trial in failed))
        self.assertFalse(result.trials[-1].failure)

    def test_until_makes_the_time_a_target(self):
        result = self.calibrate(until="ball_vx<1.9", targets={"time": 0.1 / 0.3 / 9.81}, time=0.06, stats_every=2,
                                fit={FRICTION: (0.1, 0.5)})
        self.assertAlmostEqual(result.values[FRICTION], 0.3, delta=0.01)
        self.assertIn("the run ended before ball_vx<1.9", str(result))

    def test_a_mistake_is_refused_before_any_run(self):
        with mock.patch("particles_dem.calibration.running.sweep") as sweep:
            with self.assertRaisesRegex(dem.InputError, "targets: ball_vxx: .*did you mean 'ball_vx'"):
                self.calibrate(targets={"ball_vxx": 1})
            with self.assertRaisesRegex(dem.InputError, "targets: speed: expected a number"):
                self.calibrate(targets={"speed": math.nan})
        sweep.assert_not_called()


class CommandTest(JobTest):
    def test_it_writes_a_material_that_gives_the_target_and_replaces_it_only_by_force(self):
        self.write("lab/job.yaml", JOB)
        done = subprocess.run([sys.executable, "-B", "-m", "particles_dem", "calibrate", "lab/job.yaml"],
                              cwd=self.folder, check=True, capture_output=True, encoding="utf-8")
        self.assertEqual(self.names_in("lab/job-fit"),
                         ["glass.material.yaml", "report.txt", "response.png", "runs.csv", "values.yaml"])
        self.assertIn(self.text_of("lab/job-fit/report.txt"), done.stdout)
        self.assertEqual(self.bytes_of("lab/job-fit/response.png")[1:4], b"PNG")
        fitted = yaml.safe_load(self.text_of("lab/job-fit/values.yaml"))[FRICTION]
        self.assertEqual(float(self.rows_of("lab/job-fit/runs.csv")[-1][FRICTION]), fitted)
        self.simulate("--time", 0.05, "--set", "materials.glass=" + self.text_of("lab/job-fit/glass.material.yaml"),
                      "--format", "none", scene="lab/slide.yaml", steps=None)
        self.assertAlmostEqual(float(self.rows_of("out/stats.csv")[-1]["ball_vx"]), SPEED, delta=1e-3)

        before = self.contents_of("lab/job-fit")
        self.assertIn("--force", self.command(JOB, status=BAD_INPUT))
        self.command(JOB + "set: {results.speed.unless: ball_vx > 0, results.speed.reason: no}", "--force",
                     status=RUN_FAILED)
        self.assertLess(before.items(), self.contents_of("lab/job-fit").items())
        self.assertEqual(self.rows_of("lab/job-fit/runs-so-far.csv")[0]["failure"], "there is no speed: no")

        self.write("lab/job-fit/stale.material.yaml", self.text_of("lab/job-fit/glass.material.yaml"))
        self.write("lab/job-fit/mine.material.yaml", "friction: 0.2")
        self.command(JOB.replace(f"{SPEED:.5f}", "3"), "--force", status=OUT_OF_REACH)
        self.assertEqual(self.contents_of("lab/job-fit").keys(), before.keys() | {"mine.material.yaml"})
        self.assertRegex(self.text_of("lab/job-fit/glass.material.yaml"), "^# Out of reach")

    def test_names_stay_text_and_an_idle_value_has_its_own_status(self):
        job = JOB.replace("fit:", "fit:\n  '=$x^$, y': [0.2, 0.4]") + "paths: {'=$x^$, y': materials.glass.poisson}"
        self.command(job.replace("1e-3", "1 %") + "\nout: a/b", status=NOT_FIXED)
        self.assertIn("'=$x^$, y", self.rows_of("lab/a/b/runs.csv")[0])

    def test_a_job_may_be_saved_and_typed_in_other_ways(self):
        from particles_dem.calibration.job_file import JobFile

        def read(content):
            self.write("lab/job.yaml", content)
            return JobFile(self.folder / "lab/job.yaml").job({})

        for variant in (JOB.encode("utf-16"), JOB.encode("utf-8-sig"), JOB.replace("\n", "\r\n\r\n"), "---\n" + JOB,
                        JOB.replace("5e-2", ".05  # s"), JOB + "set:\n", JOB.replace("slide", ".\\slide"),
                        JOB.replace("threads: 1", "<<: {threads: 1, time: 9}")):
            self.assertEqual(read(variant), read(JOB))
        with mock.patch.dict(os.environ, HOME=str(self.folder / "lab")):
            self.assertEqual(read(JOB.replace("slide", "~/slide") + "out: ~/job-fit"), read(JOB))

    def test_a_mistake_is_refused_with_its_line_and_cause(self):
        bomb = "".join(f"a{i}: &a{i} [{', '.join([f'*a{i - 1}' if i else '0'] * 9)}]\n" for i in range(9))
        for old, new, line, cause in (
                ("slide.yaml", "slid.yaml", 1, "slid.yaml"),
                ("time: 5e-2", "time: 0,05", 2, "decimal point"),
                ("time: 5e-2", "time: 0.01", 2, "'speed' is measured from 0.04 s"),
                ("time: 5e-2", "time: 1e30", 2, "must be from 0"),
                ("threads: 1", "set: {Seed: 3}", 11, "a seed of its own"),
                ("time: 5e-2", "", 1, "either time"),
                ("glass.friction", "glass.fricton", 4, "did you mean 'friction'"),
                ("glass.friction", "glas.friction", 4, "fit: materials.glas.friction: with this"),
                ("[0.1, 0.9]", "[0.9, 0.1]", 4, "must rise"),
                ("[0.1, 0.9]", "[-1, 0.9]", 4, "expected a number from 0"),
                ("[0.1, 0.9]", "[0,1, 0,9]", 4, "two numbers"),
                ("[0.1, 0.9]", "[0.1, 0.9", 5, "on line 4"),
                ("targets", "Targets", 5, "did you mean 'targets'"),
                ("speed: 1.", "Sped: 1.", 8, "not a target"),
                ("speed", "Sped", 6, "did you mean 'speed'"),
                (f"{SPEED:.5f}", "1.8 m/s", 6, "no unit"),
                ("1e-3", "0", 8, "must be above 0"),
                ("  speed: 1e-3", "\tspeed: 1e-3", 8, "use plain spaces"),
                ("time: 5e-2", "time:\xa05e-2", 3, "no-break space"),
                ("0.05s", "0.05", 9, "as in 0.01s"),
                ("cpu", "gpu", 10, "expected one of"),
                ("threads: 1", "time: 1", 11, "given twice"),
                ("threads: 1", "batch: 2", 11, "from 4 to"),
                ("threads: 1", "count: 100", 11, "--count"),
                ("threads: 1", "until: bal_vx<1", 11, "bal_vx"),
                ("threads: 1", "set:\n  gravity: down", 12, "gravity"),
                ("threads: 1", f"set: {{{FRICTION}: 0.2}}", 4, "has a value under set"),
                (f"{FRICTION}:", "pairs.glass.sand.friction: [0, 1]\n  pairs.sand.glass.friction:", 5,
                 "already fitted as pairs.glass.sand.friction"),
                ("threads: 1", f"set: {{pairs.a_0.5mm.b.friction: 1}}\npaths: {{{FRICTION}: Pairs.b.a_0.5mm.friction}}",
                 4, "has a value under set"),
                ("threads: 1", "set: &loop {a: *loop}", 11, "levels"),
                ("scene: slide.yaml", bomb, 1, "entries"),
                ("scene: slide.yaml", "tests:\n- slide.yaml\n- scene: slide.yaml\n  tim: 1", 4, "did you mean 'time'"),
                (JOB, "", 1, "values to fit"),
                (JOB, "repose", 1, "expected a job")):
            with self.subTest(new):
                self.assert_mentions(self.command(JOB.replace(old, new), status=BAD_INPUT), f"job.yaml:{line}: ", cause)
                self.assertEqual(self.names_in("lab"), ["job.yaml", "slide.yaml"])
        self.assertIn("UTF-8", self.command((JOB + "# 30°").encode("latin-1"), status=BAD_INPUT))
        self.assertIn("cannot write", self.command(JOB, "--out", str(self.folder / "pile.yaml"), status=BAD_INPUT))
