"""The camera, what is laid over the picture, and the size of the window."""

import contextlib
import math
import os
import unittest

import panel
import x11
from picture import bounds, contrast, middle
from studio import DISTANCE, FOV, grain, scene_text
from support import FIXED_VIEW
from window import MIDDLE, WindowTest, in_picture

WIDTH, HEIGHT = panel.PICTURE_SIZE
FOCAL = HEIGHT / 2 / math.tan(math.radians(FOV / 2))
RIGHT_BUTTON, WHEEL_UP, WHEEL_DOWN = 3, 4, 5


class LookingTest(WindowTest):
    def open_studio(self, *grains, **options):
        self.write("studio.yaml", scene_text(grains))
        return self.open_paused(scene="studio.yaml", **options)

    def assert_same_view(self, shown, exported):
        """The window and EGL may have different drivers, which round differently."""
        if "PARTICLES_TEST_DISPLAY" in os.environ:
            self.assertLess(len(shown.differences(exported, above=8)), 0.002 * shown.width * shown.height)
        else:
            self.assertEqual(shown, exported)


class CameraTest(LookingTest):
    def test_dragging_orbits_round_the_target_and_home_goes_back(self):
        window = self.open_studio(grain(0, -0.03, 0, 0.005))
        before = window.screenshot()
        window.drag(MIDDLE, by=(100, 50))
        # The near side follows the hand.
        x, y = middle(window.screenshot().drawn())
        self.assertGreater(x, WIDTH / 2 + 10)
        self.assertGreater(y, HEIGHT / 2 + 10)
        scene = window.save("v")
        self.assertEqual(self.numbers_in(scene, "target") + self.numbers_in(scene, "distance"), [0, 0, 0, DISTANCE])
        window.press("h")
        self.assertEqual(window.screenshot(), before)

    def test_panning_keeps_the_target_under_the_cursor(self):
        window = self.open_studio(grain(0, 0, 0, 0.005))
        window.drag(MIDDLE, by=(60, -40), button=RIGHT_BUTTON)
        self.assertLess(math.dist(middle(window.screenshot().drawn()), (WIDTH / 2 + 60, HEIGHT / 2 - 40)), 1.5)

    def test_the_wheel_zooms_in_and_out_and_f_fits_the_grains(self):
        window = self.open_studio(grain(0, 0, 0))
        before = len(window.screenshot().drawn())
        window.click(MIDDLE, WHEEL_UP)
        self.assertGreater(len(window.screenshot().drawn()), 1.1 * before)
        window.click(MIDDLE, WHEEL_DOWN)
        self.assert_near(len(window.screenshot().drawn()), before, 0.01)
        window.press("f")
        left, _, right, _ = bounds(window.screenshot().drawn())
        self.assertTrue(0.4 * WIDTH < right - left < WIDTH, (left, right))

    def test_x_y_and_z_look_along_the_axes(self):
        window = self.open_studio(grain(0.03, 0.02, 0.01, 0.003))
        for key, right, up, nearer in (("x", 0.02, 0.01, 0.03), ("x", -0.02, 0.01, -0.03), ("y", 0.03, 0.01, -0.02),
                                       ("z", 0.03, 0.02, 0.01)):
            window.press(key)
            scale = FOCAL / (DISTANCE - nearer)
            expected = WIDTH / 2 + scale * right, HEIGHT / 2 - scale * up
            self.assertLess(math.dist(middle(window.screenshot().drawn()), expected), 1.5, key)


class SavingTest(LookingTest):
    def test_a_screenshot_is_what_the_window_shows_and_what_export_draws(self):
        window = self.open_paused(*FIXED_VIEW, step=200)
        screenshot = window.screenshot()
        self.assert_same_view(screenshot, self.exported_picture(scene=window.snapshot(), size=panel.PICTURE_SIZE))
        # The note of what was saved lies over the bottom.
        top = 0, 0, WIDTH, HEIGHT - 80
        window.wait_for("the same on screen", lambda: window.grab_picture().crop(*top) == screenshot.crop(*top))

    def test_a_saved_scene_keeps_the_camera_and_the_colours(self):
        window = self.open_paused()
        before = window.screenshot()
        window.drag(MIDDLE, by=(70, 30))
        window.drag(MIDDLE, by=(10, 20), button=RIGHT_BUTTON)
        window.press("plus", "plus", "c", "k", "w", "o")
        screenshot, scene = window.screenshot(), window.save("v")
        self.assertNotEqual(screenshot, before)
        self.assert_mentions(self.text_of(scene), "color: layer", "clip:", "walls: outline", "occlusion: false")
        self.assert_same_view(screenshot, self.exported_picture(scene=scene, size=panel.PICTURE_SIZE))

    def test_the_colour_key_reaches_group_and_age_and_skips_what_the_scene_lacks(self):
        window = self.open_paused()
        for presses, field in ((6, "group"), (1, "age"), (13, "wz"), (1, "speed")):
            window.press(*["c"] * presses)
            self.assertIn(f"color: {field}\n", self.text_of(window.save("v")))

    def test_saving_never_replaces_a_file(self):
        self.write("pile-0.snap", "mine")
        window = self.open_paused()
        self.assertEqual([window.snapshot(), window.snapshot()], ["pile-0-2.snap", "pile-0-3.snap"])
        self.assertEqual(self.text_of("pile-0.snap"), "mine")


class OverlayTest(LookingTest):
    def test_a_click_marks_a_grain_and_shows_its_state_until_a_click_on_nothing(self):
        window = self.open_studio(grain(-0.02, 0, -0.02), grain(0.02, 0, -0.02))
        plain = window.screenshot()
        top = 0, 0, WIDTH, HEIGHT // 2

        def card():
            return window.grab_picture().crop(*top)

        cards = [plain.crop(*top)]
        for side in (-1, 1):
            centre = WIDTH / 2 + side * 0.2 * FOCAL, HEIGHT / 2 + 0.2 * FOCAL
            window.click(in_picture(*centre))
            self.assertLess(math.dist(middle(window.screenshot().differences(plain)), centre), 5)
            window.wait_for("a card of this grain's own", lambda: card() not in cards)
            cards.append(card())
        window.click(MIDDLE)
        self.assertEqual(window.screenshot(), plain)
        window.wait_for("the card to go", lambda: card() == cards[0])

    def test_a_question_mark_lists_the_keys_until_escape(self):
        window = self.open_studio()
        self.assertFalse(window.grab_picture().drawn())
        window.press("question")
        window.wait_for("the list", lambda: len(window.grab_picture().drawn()) > 5000)
        window.press("Escape")
        window.wait_for("the list to go", lambda: not window.grab_picture().drawn())


class SizeTest(LookingTest):
    def test_the_picture_follows_the_size_of_the_window(self):
        window = self.open_studio(grain(0.01, 0, 0))
        for size in ((451, 433), (120, 90)):
            window.resize_picture(*size)
            self.assert_same_view(window.screenshot(), self.exported_picture(scene="studio.yaml", size=size))
        window.press("Tab")
        self.assertEqual(window.screenshot().size, (panel.WIDTH + 120, 90))

    def test_a_window_narrower_than_the_panel_does_no_harm(self):
        window = self.open_paused()
        before = window.screenshot()
        window.resize_picture(-200, 20)
        window.save("p")  # so that it draws at this size
        window.resize_picture(WIDTH, HEIGHT)
        self.assertEqual(window.screenshot(), before)

    @unittest.skipIf("PARTICLES_TEST_DISPLAY" in os.environ, "it would change a display that is not ours")
    def test_at_twice_the_dpi_the_panel_and_its_buttons_are_twice_as_large(self):
        stack = contextlib.ExitStack()
        self.addCleanup(stack.close)
        display = stack.enter_context(x11.private_display())
        x11.set_dpi(display, 192)
        window = self.open_studio(display=display)
        self.assertEqual(window.size(), (2 * panel.WIDTH + WIDTH, HEIGHT))
        screen = window.grab()
        background = screen[screen.width - 1, 2]
        self.assertEqual(max(x for x in range(screen.width) if contrast(screen[x, 2], background)) + 1,
                         2 * panel.WIDTH)
        window.click_control((2 * panel.STEP[0], 2 * panel.STEP[1]))
        window.wait_until_paused(1)
