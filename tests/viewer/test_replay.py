"""`particles view DIR`."""

import signal
import subprocess

import panel
from support import BAD_INPUT, PROGRAM, sets
from window import PATIENCE, WindowTest, wait_for

# From this far, and by layer, a picture depends only on positions, which a frame keeps exactly.
VIEW = sets("view={target: [0, 0, 0.003], distance: 0.12, color: layer}")


class ReplayTest(WindowTest):
    def open_played(self):
        self.simulate(*VIEW, "--frame-every", 100, steps=400)
        window = self.open("view", "out")
        window.wait_until_paused(400, name="out")
        return window

    def test_the_keys_go_from_frame_to_frame_and_the_folder_is_left_alone(self):
        window = self.open_played()
        before = self.contents_of("out")
        for key, step in (("Left", 300), ("Home", 0), ("Right", 100), ("End", 400), ("r", 0), ("space", 400)):
            window.press(key)
            window.wait_until_paused(step)
        window.quit()
        self.assertEqual(self.contents_of("out"), before)

    def test_the_slider_goes_to_a_frame_which_looks_as_it_did_live(self):
        window = self.open_played()
        last = window.screenshot()
        window.click_control(panel.REPLAY_TIME_HALFWAY)
        window.wait_until_paused(200)
        replayed = window.screenshot()
        window.quit()
        self.assertNotEqual(replayed, last)
        self.assertEqual(replayed, self.open_paused(*VIEW, step=200).screenshot())

    def test_it_follows_a_run_that_is_still_writing(self):
        endless = [PROGRAM, "gas", "--count", "50", "--steps", "1e12", "--frame-every", "20000", "--out", "out",
                   "--backend", "cpu", "--threads", "1", "--quiet"]
        run = subprocess.Popen(endless, cwd=self.folder)
        self.addCleanup(run.wait)
        self.addCleanup(run.kill)
        # By the time of the second frame, the index lists the first.
        wait_for("two frames", (self.folder / "out/frames/step_0000020000.vtp").exists)
        run.send_signal(signal.SIGSTOP)
        window = self.open("view", "out")
        written = max(int(path.stem.removeprefix("step_")) for path in self.folder.glob("out/frames/step_*.vtp"))
        self.assertLessEqual(window.step(), written)
        run.send_signal(signal.SIGCONT)
        window.wait_for("a frame that was written after it opened", lambda: window.step() > written)
        window.quit()

    def test_a_folder_with_no_frames_is_refused(self):
        self.simulate("--format", "csv", steps=10)
        (self.folder / "empty").mkdir()
        for folder, message in (("out", "no .vtp frames"), ("empty", "not the output folder of a run"),
                                ("missing", "not the output folder of a run")):
            with self.subTest(folder):
                result = self.particles("view", folder, "--backend", "cpu", status=BAD_INPUT, timeout=PATIENCE,
                                        env={"DISPLAY": self.display})
                self.assert_mentions(result.stderr, folder, message)
