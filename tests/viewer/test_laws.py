"""The viewer in a scene that is hot and wet, in a wind."""

from laws import HOT, WET, WIND, WIND_CSV
from support import sets
from window import WindowTest

ALL = sets(*HOT, *WET, *WIND)


class LawsTest(WindowTest):
    def setUp(self):
        super().setUp()
        self.write("wind.csv", WIND_CSV)
        self.simulate(*ALL, "--format", "none", steps=600)

    def open_at_end(self, *arguments):
        window = self.open("out/final.snap", "--pause-at", 0, *arguments)
        window.wait_until_paused(600)
        return window

    def temperatures(self, scene):
        return [float(row["temperature"]) for row in self.exported(scene=scene)]

    def test_edits_go_on_headless_and_a_saved_scene_keeps_the_temperatures_and_the_flow(self):
        window = self.open_at_end()
        saved = window.save("v")
        self.assertEqual(self.temperatures(saved), self.temperatures("out/final.snap"))
        self.assertEqual(self.info(scene=saved)["fluid"]["points"], [1, 1, 2])
        window.press("b", "d")
        edited = window.snapshot()
        self.assertEqual(set(self.temperatures(edited)[40:]), {293.15})
        window.press("period", "period")
        window.wait_until_paused(602)
        self.assertEqual(self.bytes_of(window.snapshot()), self.headless_snapshot(2, scene=edited))

    def test_the_key_for_colours_reaches_temperature(self):
        window = self.open_at_end("--color", "wz")
        window.press("c")
        self.assertIn("color: temperature\n", self.text_of(window.save("v")))
