"""A build without graphics says why it cannot draw, and writes nothing. Only such a build runs these."""

import shlex

from support import BAD_INPUT, ProgramTest

CAUSE = "built without graphics"


class NoGraphicsTest(ProgramTest):
    def test_the_viewer_suggests_a_run_that_works(self):
        message = self.particles("pile.yaml", status=BAD_INPUT).stderr
        self.assertIn(CAUSE, message)
        self.particles(*shlex.split(message.splitlines()[-1])[1:], "--time", 0.001)
        self.assertIn("final.snap", self.names_in("out"))

    def test_pictures_are_refused_before_anything_is_written(self):
        for arguments in (["pile.yaml", "--steps", 1, "--out", "out", "--format", "vtp,png"],
                          ["export", "pile.yaml", "pile.png"], ["bench", "pile.yaml", "--render"]):
            with self.subTest(arguments):
                self.assert_refused(arguments, CAUSE)
                self.assertEqual(self.names_in("."), ["pile.yaml"])

    def test_an_earlier_run_is_left_as_it_is(self):
        self.simulate(steps=1)
        before = self.contents_of("out")
        self.assertIn(CAUSE, self.simulate("--format", "png", "--force", status=BAD_INPUT).stderr)
        self.assert_refused(["view", "out"], CAUSE, "ParaView")
        self.assertEqual(self.contents_of("out"), before)
