"""Input that comes faster than frames, and what the viewer must not lose or keep quiet about."""

import panel
from support import RUN_FAILED, placed, sets
from window import MIDDLE, WindowTest


class HasteTest(WindowTest):
    def test_keys_pressed_at_once_act_in_their_order(self):
        window = self.open_paused(step=50)
        window.press("period", "period", "s", "p", "r", "s", "2", "p", "q")
        window.wait_for_exit()
        self.assertEqual(window.saved_files()[:3], ["pile-52.snap", "pile-52.png", "pile-0.snap"])
        self.assertRegex(window.saved_files()[3], r"gas-\d+\.png")
        self.assertEqual(self.bytes_of("pile-52.snap"), self.headless_snapshot(52))

    def test_a_quick_click_lands_where_it_was_made(self):
        window = self.open_paused(step=50)

        def move(place):
            return "mousemove", "--window", window.id, *place

        window.xdotool(*move(MIDDLE), "mousedown", 1, "mouseup", 1, *move(panel.RESET))
        window.xdotool(*move(panel.STEP), "mousedown", 1, "mouseup", 1, *move(panel.RESET))
        window.wait_until_paused(51)

    def test_a_run_goes_on_from_the_step_to_pause_at_however_it_got_there(self):
        window = self.open_paused(step=2)
        window.press("r", "period", "period")
        window.snapshot()
        window.wait_until_paused(2)
        window.press("space")
        window.wait_for("more steps", lambda: window.step() > 2)


class NothingLostTest(WindowTest):
    def test_it_survives_sizes_that_change_the_legends_font(self):
        window = self.open_paused()
        for size in ((900, 700), panel.PICTURE_SIZE):
            window.resize_picture(*size)
            picture = window.screenshot()
            self.assertEqual((picture.width, picture.height), size)
        window.quit()

    def test_a_scene_saved_from_a_snapshot_has_its_particles(self):
        self.simulate(steps=300)
        (self.folder / "out/final.snap").rename(self.folder / "mu0.5.snap")
        window = self.open("mu0.5.snap", "--pause-at", 0)
        window.wait_until_paused(300)
        self.assertEqual(window.save("v"), "mu0.5-300.yaml")
        saved, stored = ([[row[key] for key in ("id", "x", "y", "z", "radius", "material")]
                          for row in self.exported(scene=scene)] for scene in ("mu0.5-300.yaml", "mu0.5.snap"))
        self.assertEqual(len(saved), 40)
        self.assertEqual(saved, stored)

    def test_lost_grains_are_warned_of_once(self):
        window = self.open_paused(*sets("walls=[]"), step=6000)
        window.quit()
        self.assertEqual(window.stderr.count("left the domain"), 1)

    def test_it_says_that_an_unstable_state_is_not_saved(self):
        window = self.open("pile.yaml", *sets(placed([[0, 0, 0.002]], velocity=[0, 0, -0.05]), "gravity=[0, 0, 0]",
                                              "dt=0.001", "materials.sand.young=0.1"))
        window.wait_for_title(r"pile \(stopped at step \d+\)")
        window.press("s")
        window.quit(status=RUN_FAILED)
        self.assertIn("cannot be saved", window.stderr)
        self.assertEqual(window.saved_files(), [])
