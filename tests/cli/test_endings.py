"""What is said and kept when a run fails, loses its grains, or has no scene to start from."""

import re
from pathlib import Path

from support import BAD_INPUT, RUN_FAILED, ProgramTest, placed, sets

PRESS = sets("walls.press={material: steel, plane: {point: [0, 0, 0.008], normal: [0, 0, -1]}, "
             "motion: {translate: {velocity: [0, 0, -2]}}}")
FAULTS = {
    "crushed between wall 'floor' and wall 'press'": PRESS,
    "overlaps particle": sets("materials.sand.young=1e3", "particles.grains.random_velocity=3", "walls=[]"),
    "further than its radius": sets(placed([[0, 0, 0.09]]), "gravity=[0, 0, -1e6]"),
    "appears with particle": sets("walls.late={material: steel, plane: {point: [0, 0, 0.05], normal: [0, 0, 1]}, "
                                  "from: 0.001}"),
}

SCREW = Path(__file__).resolve().parents[1] / "data/screw/screw.yaml"


class FailedStateTest(ProgramTest):
    def fail_with(self, *arguments, steps=20000, **options):
        """The message and its step."""
        message = self.simulate("--format", "none", *arguments, steps=steps, status=RUN_FAILED, **options).stderr
        return message, int(re.findall(r"at step (\d+) \(", message)[0])

    def test_every_kind_of_fault_leaves_the_step_before(self):
        for symptom, overrides in FAULTS.items():
            with self.subTest(symptom):
                message, step = self.fail_with(*overrides, "--force")
                self.assert_mentions(message, symptom, ", at (", f"out/failed.snap holds step {step - 1}")
                self.simulate(*overrides, "--format", "none", "--force", steps=step - 1, out="sooner")
                self.assertEqual(self.bytes_of("out/failed.snap"), self.bytes_of("sooner/final.snap"))
                self.assertEqual(self.fail_with("--force", scene="out/failed.snap", out="again")[1], step)

    def test_only_the_steps_since_a_checkpoint_are_taken_again(self):
        _, step = self.fail_with(*PRESS)
        message, _ = self.fail_with(*PRESS, "--checkpoint-every", step - 5, "--skin", 0.4, out="other")
        self.assertIn(f"running again from step {step - 5},", message)
        self.assertEqual(self.bytes_of("other/failed.snap"), self.bytes_of("out/failed.snap"))

    def test_a_checkpoint_at_the_step_of_the_fault_is_passed_over(self):
        _, step = self.fail_with(*FAULTS["further than its radius"], "--checkpoint-every", 1)
        self.assertEqual([self.info(scene=f"out/{name}.snap")["step"] for name in ("failed", "checkpoint")],
                         [step - 1, step])

    def test_it_goes_with_the_rest_of_its_run(self):
        options = [*PRESS, "--checkpoint-every", 100, "--stats-every", 100, "--resume"]
        self.fail_with(*options)
        whole = self.contents_of("out")
        self.fail_with(*options)
        self.assertEqual(self.contents_of("out"), whole)
        self.assertIn("this scene's input", self.simulate("--force", scene="out/failed.snap", status=BAD_INPUT).stderr)
        self.simulate(*options, "--format", "none", steps=self.info(scene="out/failed.snap")["step"])
        self.assertNotIn("failed.snap", self.names_in("out"))

        self.fail_with(*PRESS, "--force")
        self.assertIn("--force", self.simulate(status=BAD_INPUT).stderr)
        self.simulate("--force")
        self.assertNotIn("failed.snap", self.names_in("out"))

    def test_a_screw_that_turns_backwards_crushes_a_grain(self):
        message, _ = self.fail_with(scene=SCREW, steps=60000)
        self.assertIn("crushed between wall 'trough' and wall 'screw'", message)
        self.assertNotIn("young", message)
        self.simulate(*sets("walls.screw.motion.rotate.rpm=0"), scene="out/failed.snap", out="stopped")


class LossTest(ProgramTest):
    FALL = sets("walls=[]", "particles.grains.velocity=[0, 0, -20]")

    def test_the_closing_line_gives_the_total(self):
        self.assertRegex(self.simulate(*self.FALL, steps=300).stdout,
                         r"^Reached .*\. 40 particles left the domain\. .*\n$")
        self.assertNotIn("left the domain", self.simulate(steps=300, out="kept").stdout)

    def test_a_quiet_run_warns_of_it(self):
        said = self.simulate(*self.FALL, "--quiet", steps=300)
        self.assertRegex(said.stderr, r"^particles: warning: .*; in all, 40 particles left the domain\n$")
        self.assertEqual(self.simulate("--quiet", scene="out/final.snap", out="later").stderr, "")

    def test_a_run_that_fails_gives_it_too(self):
        late = sets("particles.late={material: sand, radius: 0.001, positions: [[0.03, 0, 0.09]]}",
                    "walls=[{material: steel, plane: {point: [0, 0, 0.095], normal: [0, 0, 1]}, from: 0.002}]")
        self.assertIn("40 particles left the domain",
                      self.simulate(*self.FALL, *late, steps=500, status=RUN_FAILED).stderr)


class NoSceneTest(ProgramTest):
    def test_a_slip_gets_the_nearest_name(self):
        for arguments, nearest in ((["hoper"], "hopper"), (["benc"], "bench"), (["inf", "pile.yaml"], "info"),
                                   (["pile", "--steps", 1], "pile.yaml"), (["bench", "drun"], "drum"),
                                   (["export", "mixr", "a.png"], "mixer")):
            with self.subTest(arguments):
                self.assert_refused(arguments, f"the nearest is '{nearest}'")

    def test_the_scene_is_checked_before_the_display(self):
        self.write("broken.yaml", "gravty: 1\n")
        for arguments, cause in ((["swep"], "no such scene or command"), (["gone.yaml"], "cannot be read"),
                                 (["broken.yaml"], "gravity"), (["view", "gone"], "not the output folder")):
            with self.subTest(arguments):
                message = self.particles(*arguments, status=BAD_INPUT).stderr
                self.assertIn(cause, message)
                self.assertNotIn("window", message)
