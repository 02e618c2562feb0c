"""Pausing, stepping, pacing and closing."""

import re
import time

import panel
import x11
from support import DT, HOST_COPY_NOTICE, RUN_FAILED, placed, sets
from window import WindowTest

# Nothing ever leaves the domain, however long a test takes.
WEIGHTLESS = sets(placed([[0, 0, 0.05]]), "gravity=[0, 0, 0]")


class SteppingTest(WindowTest):
    def test_untouched_steps_end_in_the_same_bytes_as_a_headless_run(self):
        window = self.open_paused(step=3000)
        self.assertEqual(self.bytes_of(window.snapshot()), self.headless_snapshot(3000))
        window.quit()
        self.assertIn(f"Closed at step 3000 ({3000 * DT:g} s)", window.stdout)
        self.assertEqual(window.stderr.count(HOST_COPY_NOTICE), 1)

    def test_space_goes_on_and_pauses_without_changing_the_run(self):
        window = self.open_paused()
        window.press("space")
        window.wait_until_running()
        window.wait_for("some steps", lambda: window.step() > 0)
        window.press("space")
        step = window.wait_until_paused(r"[1-9]\d*")
        self.assertEqual(self.bytes_of(window.snapshot()), self.headless_snapshot(step))

    def test_a_full_stop_takes_one_step(self):
        window = self.open_paused(step=100)
        window.press("period")
        window.wait_until_paused(101)
        window.press("period", "period", "period")
        window.wait_until_paused(104)
        self.assertEqual(self.bytes_of(window.snapshot()), self.headless_snapshot(104))

    def test_reset_undoes_steps_clumps_and_the_ball(self):
        window = self.open_paused(step=500)
        window.press("d", "b", "period")
        window.wait_until_paused(501)
        window.press("r")
        window.wait_until_paused(0)
        self.assertEqual(self.bytes_of(window.snapshot()), self.headless_snapshot(0))

    def test_the_buttons_step_reset_and_run(self):
        window = self.open_paused(step=100)
        for button, step in ((panel.STEP, 101), (panel.RESET, 0), (panel.RUN, 100)):
            window.click_control(button)
            self.assertEqual(window.wait_until_paused(step), step)

    def test_an_unstable_run_stops_with_the_reason_on_screen_and_fails(self):
        # It sinks into the floor only after a second, when no input is causing frames to be drawn any more.
        window = self.open_paused(*sets(placed([[0, 0, 0.05]], velocity=[0, 0, -0.05]), "gravity=[0, 0, 0]",
                                        "dt=0.001", "materials.sand.young=0.1"))
        before = window.grab_picture()
        window.press("space")
        window.wait_for_title(r"pile \(stopped at step \d+\)")
        upper_half = 0, 0, before.width, before.height // 2
        window.wait_for("the reason to be laid over the picture", lambda: len(
            window.grab_picture().crop(*upper_half).differences(before.crop(*upper_half), above=20)) > 10000)
        window.quit(status=RUN_FAILED)
        self.assertEqual(window.stderr.count("unstable at step"), 1)


class PaceTest(WindowTest):
    def test_it_never_runs_faster_than_real_time(self):
        # Unchecked, these 150 steps would be over within a frame or two.
        window = self.open_paused(*WEIGHTLESS, *sets("dt=0.01", "materials.sand.young=1", "materials.steel.young=1"),
                                  step=1)
        started = time.monotonic()
        window.press("space")
        window.wait_for("150 steps", lambda: window.step() > 150)
        window.quit()
        simulated = float(re.search(r"Closed at step \d+ \((\S+) s\)", window.stdout)[1])
        # It had taken one step before, and may have had a frame's worth in hand.
        self.assertLessEqual(simulated, time.monotonic() - started + 0.05)

    def test_paused_and_untouched_it_uses_almost_no_cpu(self):
        window = self.open_paused(step=10)

        # It may still be refining its picture, so the first quiet second counts.
        def is_idle_for_a_second():
            before = window.cpu_seconds()
            time.sleep(1)
            return window.cpu_seconds() - before < 0.025

        window.wait_for("a second with under 2.5 % of a core", is_idle_for_a_second)
        window.press("period")
        self.assertEqual(window.wait_until_paused(11), 11)


class ClosingTest(WindowTest):
    def test_the_close_button_ends_a_running_viewer_and_leaves_no_files(self):
        window = self.open("pile.yaml", *WEIGHTLESS)
        x11.ask_to_close(self.display, window.id)
        window.wait_for_exit()
        self.assertIn("Closed at step", window.stdout)
        self.assertEqual(self.names_in("."), ["pile.yaml"])

    def test_what_was_asked_for_just_before_quitting_is_saved(self):
        window = self.open_paused(step=10)
        window.press("s", "v", "p", "q")
        window.wait_for_exit()
        self.assertEqual(self.names_in("."), ["pile-10.png", "pile-10.snap", "pile-10.yaml", "pile.yaml"])
