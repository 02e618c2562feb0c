"""Wall maps in the window."""

import panel
from support import BAD_INPUT, FIXED_VIEW, sets
from window import WindowTest


class MapTest(WindowTest):
    def exported_at(self, window, *options):
        return self.exported_picture(*options, scene=window.snapshot(), size=panel.PICTURE_SIZE)

    def test_a_map_follows_the_run_its_key_and_a_reset(self):
        window = self.open_paused(*FIXED_VIEW, *sets("walls.floor.map={cell: 0.004}"), step=3000)
        pressure = window.screenshot()
        self.assertEqual(pressure, self.exported_at(window))
        window.press("m")
        self.assertEqual(window.screenshot(), self.exported_at(window, "--map", "shear"))
        self.assertNotEqual(window.screenshot(), pressure)
        self.assertIn("\n  map: shear\n", self.text_of(window.save("v")))
        window.press("r")
        window.wait_until_paused(0)
        self.assertEqual(window.screenshot(), self.exported_at(window, "--map", "shear"))

    def test_a_scene_with_no_map_refuses_the_option(self):
        refusal = self.particles("pile.yaml", "--map", "shear", status=BAD_INPUT, env={"DISPLAY": self.display})
        self.assert_mentions(refusal.stderr, "--map shear", "has none")
        self.assert_refused(["view", "out", "--map", "shear"], "--map does not apply to a replay")
