"""With no display, the viewer points to what works without one."""

import os
import subprocess

from support import BAD_INPUT, PROGRAM, SCENE, ProgramTest, placed, sets

# The suggested run lasts a second, which these make quick.
LONG_STEPS = sets("dt=0.001", "gravity=[0, 0, 0]", "materials.sand.young=1e3", "materials.steel.young=1e3",
                  placed([[0, 0, 0.05]]))


class NoDisplayTest(ProgramTest):
    def suggestion(self, *arguments):
        result = self.particles(*arguments, status=BAD_INPUT)
        self.assert_mentions(result.stderr, "cannot open a window", "headless")
        return result.stderr.splitlines()[-1].strip()

    def test_the_suggested_command_runs_in_a_shell_as_it_is_printed(self):
        scene = "Ann's $pile (2).yaml"
        self.write(scene, SCENE)
        command = self.suggestion(scene, *LONG_STEPS, "--seed", 7)
        self.assertEqual(self.names_in("."), [scene, "pile.yaml"])

        (self.folder / "bin").mkdir()
        (self.folder / "bin/particles").symlink_to(PROGRAM)
        # A hundred full-sized pictures would take most of a minute.
        result = subprocess.run(f"{command} --frame-every 1s --backend cpu", shell=True, cwd=self.folder, text=True,
                                env={**os.environ, "PATH": str(self.folder / "bin")}, capture_output=True, check=False)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("step_0000001000.png", self.names_in("out/frames"))
        self.simulate(*LONG_STEPS, "--seed", 7, steps=1000, out="direct")
        self.assertEqual(self.bytes_of("out/final.snap"), self.bytes_of("direct/final.snap"))

    def test_the_suggestion_keeps_the_count(self):
        self.assertRegex(self.suggestion("gas", "--count", 500), r"^particles gas .*--count 500\b")

    def test_the_suggestion_keeps_the_size_and_the_colour(self):
        self.assert_mentions(self.suggestion("gas", "--size", "640x480", "--color", "spin"),
                             "--size 640x480", "--color spin")

    def test_a_replay_is_pointed_to_other_ways_of_seeing_it(self):
        self.simulate()
        self.assert_refused(["view", "out"], "cannot open a window", "ParaView", "png")
