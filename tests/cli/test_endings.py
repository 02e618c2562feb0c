"""What is said and kept when a run fails, loses its grains, or has no scene to start from."""

import math
import re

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

SCREW = """\
domain: {min: [-0.01, -0.03, -0.03], max: [0.07, 0.03, 0.03]}
materials:
  pellet: {density: 1200, young: 3e6, poisson: 0.3, restitution: 0.3, friction: 0.5}
  steel: {young: rigid, restitution: 0.3, friction: 0.3}
walls:
  - {name: casing, material: steel, cylinder: {from: [0, 0, 0], to: [0.06, 0, 0], radius: 0.02}}
  - {name: end, material: steel, disk: {center: [0, 0, 0], normal: [1, 0, 0], radius: 0.02}}
  - {name: screw, material: steel, mesh: {file: screw.obj},
     motion: {rotate: {point: [0, 0, 0], axis: [1, 0, 0], rpm: -240}}}
particles:
  - {material: pellet, diameter: 0.005, count: 80, fill: {cylinder: {from: [0, 0, 0], to: [0.06, 0, 0], radius: 0.02}}}
"""


def flight():
    """Two right-handed turns about x, so that turning them backwards drives grains towards x = 0."""
    points = [f"v {0.03 * k / 24} {radius * math.cos(k * math.pi / 12)} {radius * math.sin(k * math.pi / 12)}"
              for k in range(49) for radius in (0.001, 0.0198)]
    return "\n".join(points + [f"f {k} {k + 1} {k + 2}" for k in range(1, 97)]) + "\n"


class FailedStateTest(ProgramTest):
    def fail_with(self, *arguments, **options):
        """The message and its step."""
        message = self.simulate("--format", "none", *arguments, steps=20000, status=RUN_FAILED, **options).stderr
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
        self.write("screw.yaml", SCREW)
        self.write("screw.obj", flight())
        message, _ = self.fail_with(scene="screw.yaml")
        self.assertRegex(message, "crushed between wall '(end|casing)' and wall 'screw'")
        self.assertNotIn("young", message)
        self.assertEqual(len(self.exported(scene="out/failed.snap")), self.info(scene="out/failed.snap")["particles"])


class LossTest(ProgramTest):
    FALL = sets("walls=[]", "particles.grains.velocity=[0, 0, -20]")

    def test_the_closing_line_gives_the_total(self):
        self.assertRegex(self.simulate(*self.FALL, steps=300).stdout, r"^Reached .*\. 40 particles left the domain\. .*\n$")
        self.assertNotIn("left the domain", self.simulate(steps=300, out="kept").stdout)

    def test_a_quiet_run_gives_it_as_a_warning(self):
        self.assertIn("warning: 40 particles left the domain", self.simulate(*self.FALL, "--quiet", steps=300).stderr)


class NoSceneTest(ProgramTest):
    def test_a_slip_gets_the_nearest_name(self):
        for arguments, nearest in ((["hoper"], "hopper"), (["benc"], "bench"), (["inf", "pile.yaml"], "info"),
                                   (["pile", "--steps", 1], "pile.yaml"), (["bench", "drun"], "drum"),
                                   (["export", "mixr", "a.png"], "mixer")):
            with self.subTest(arguments):
                self.assert_refused(arguments, "no such scene", f"the nearest is '{nearest}'")

    def test_the_scene_is_checked_before_the_display(self):
        self.write("broken.yaml", "gravty: 1\n")
        for arguments, cause in ((["swep"], "no such scene or command"), (["gone.yaml"], "cannot be read"),
                                 (["broken.yaml"], "gravity"), (["view", "gone"], "not the output folder")):
            with self.subTest(arguments):
                message = self.particles(*arguments, status=BAD_INPUT).stderr
                self.assertIn(cause, message)
                self.assertNotIn("window", message)
