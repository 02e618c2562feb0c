"""Changing a run while it is shown."""

import json
import math

import panel
from picture import middle
from studio import grain, scene_text
from window import MIDDLE, WindowTest, in_picture


class EditingTest(WindowTest):
    def resolved_scene(self, snapshot):
        self.simulate("--force", "--format", "none", scene=snapshot, out="resolved")
        return "resolved/scene.yaml"

    def ball_x(self, snapshot):
        added_at = self.numbers_in(self.resolved_scene(snapshot), "center")[0]
        return added_at + float(self.rows_of("resolved/stats.csv")[0]["dragged_ball_x"])

    def test_sliders_change_the_run_and_its_snapshot_goes_on_headless(self):
        window = self.open_paused(step=300)
        window.click_control(panel.GRAVITY_X_NEAR_ITS_TOP)
        window.click_control(panel.FRICTION_NEAR_ITS_TOP)
        edited = window.snapshot()
        scene = self.resolved_scene(edited)
        x, y, z = self.numbers_in(scene, "gravity")
        self.assertGreater(x, 9.81)
        self.assertEqual([y, z], [0, -9.81])
        self.assertGreater(self.numbers_in(scene, "friction")[0], 1)

        window.press(*["period"] * 20)
        window.wait_until_paused(320)
        self.assertEqual(self.bytes_of(window.snapshot()), self.headless_snapshot(20, scene=edited))

    def test_a_clump_adds_grains_and_leaves_the_others_as_they_were(self):
        window = self.open_paused(step=300)
        before, picture = self.exported(scene=window.snapshot()), window.screenshot()
        window.press("d")
        dropped = window.snapshot()
        after = self.exported(scene=dropped)
        self.assertGreater(len(after), len(before) + 10)
        self.assertEqual(after[:len(before)], before)
        self.assertNotEqual(window.screenshot(), picture)

        window.press("period")
        window.wait_until_paused(301)
        self.assertEqual(self.bytes_of(window.snapshot()), self.headless_snapshot(1, scene=dropped))

    def test_a_dragged_ball_follows_the_cursor_and_knocks_a_grain_aside(self):
        scene = json.loads(scene_text([grain(x, 0, 0, 0.004) for x in (-0.025, 0.025)]))
        self.write("two.yaml", json.dumps({**scene, "domain": {"min": [-0.1] * 3, "max": [0.1] * 3,
                                                               "periodic": ["x", "y", "z"]}}))
        window = self.open_paused(scene="two.yaml")
        without = window.screenshot()
        window.press("b")
        ball = in_picture(*middle(window.screenshot().differences(without)))
        self.assertLess(math.dist(ball, MIDDLE), 5)

        window.drag(ball, by=(100, 0))
        window.press("space")
        window.wait_for("the ball to pass the grain's place", lambda: self.ball_x(window.snapshot()) > 0.025)
        self.assertTrue(any(float(row["vx"]) for row in self.exported(scene=window.snapshot())))
        self.assertEqual(self.numbers_in(window.save("v"), "azimuth"), [-90])
        window.press("b")
        self.assertEqual(self.info(scene=window.snapshot())["walls"], [])

    def test_a_built_in_scene_chosen_by_key_or_from_the_list_runs_as_it_does_headless(self):
        window = self.open_paused("--count", 200, scene="bed", step=20)
        window.choose(panel.SCENE_LIST, panel.SECOND_SCENE)
        window.wait_until_paused(20, name="gas")
        self.assertEqual(self.bytes_of(window.snapshot()), self.headless_snapshot(20, "--count", 200, scene="gas"))
        window.press("1")
        window.wait_until_paused(20, name="dam-break")
        self.assertEqual(self.bytes_of(window.snapshot()),
                         self.headless_snapshot(20, "--count", 200, scene="dam-break"))

    def test_the_default_scene_shrinks_to_suit_a_cpu_unless_a_count_is_given(self):
        whole = self.info(scene="dam-break")["particles"]
        window = self.open("--pause-at", 0)
        self.assertLess(self.info(scene=window.snapshot())["particles"], whole)
        window.quit()
        self.assertIn("--count", window.stderr)
        window = self.open("--pause-at", 0, "--count", 3000)
        self.assertEqual(self.bytes_of(window.snapshot()),
                         self.headless_snapshot(0, "--count", 3000, scene="dam-break"))
