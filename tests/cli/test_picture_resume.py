"""The pictures of a resumed run."""

from long_run import LongRunTest
from support import BAD_INPUT


class PictureResumeTest(LongRunTest):
    def test_the_camera_and_the_layers_stay_those_of_the_first_step(self):
        options = "--format", "png", "--size", "160x120", "--color", "layer", "--frame-every", 300
        self.mill(*options, steps=900, out="whole")
        self.mill(*options, steps=450)
        refusal = self.mill(*options, "--color", "speed", "--resume", steps=900, status=BAD_INPUT)
        self.assertIn("that run has '--size 160x120 --color layer'", refusal.stderr)
        self.mill(*options, "--resume", steps=900)
        self.assert_same_folders("out", "whole")
