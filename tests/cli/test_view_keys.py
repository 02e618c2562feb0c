"""The `view:` of a scene."""

from picture import Picture
from support import SCENE, ProgramTest, placed, sets

VIEW = {"target": "[0, 0, 0.004]", "azimuth": 30, "elevation": 40, "distance": 0.05, "fov": 25, "color": "layer",
        "range": "[0, 0.01]", "clip": "{point: [0, 0, 0], normal: [1, 0, 0]}", "walls": "outline",
        "occlusion": "false", "legend": "false", "background": "light"}


class ViewKeysTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("viewed.yaml", SCENE + "view:\n" + "".join(f"  {key}: {value}\n" for key, value in VIEW.items()))

    def test_every_key_changes_the_picture(self):
        whole = self.exported_picture(scene="viewed.yaml")
        for key in VIEW:
            with self.subTest(key):
                self.assertNotEqual(self.exported_picture(*sets(f"view.{key}=null"), scene="viewed.yaml"), whole)

    def test_overrides_give_the_same_picture_as_the_file(self):
        overrides = sets(*(f"view.{key}={value}" for key, value in VIEW.items()))
        self.assertEqual(self.exported_picture(*overrides), self.exported_picture(scene="viewed.yaml"))

    def test_the_view_is_kept_in_a_snapshot_and_in_the_scene_of_a_run(self):
        self.simulate(scene="viewed.yaml")
        for overrides in ([], sets("view.azimuth=100")):
            expected = self.exported_picture(*overrides, scene="viewed.yaml")
            for scene in ("out/final.snap", "out/scene.yaml"):
                with self.subTest(scene, overrides=overrides):
                    self.assertEqual(self.exported_picture(*overrides, scene=scene), expected)

    def test_the_color_option_wins_and_leaves_the_range_to_its_own_field(self):
        expected = self.exported_picture(*sets("view.color=radius", "view.range=null"), scene="viewed.yaml")
        for options in (["--color", "radius"], sets("view.color=radius")):
            self.assertEqual(self.exported_picture(*options, scene="viewed.yaml"), expected)

    def test_none_turns_the_clip_plane_off(self):
        self.assertEqual(*(self.exported_picture(*sets(f"view.clip={word}"), scene="viewed.yaml")
                           for word in ("none", "null")))

    def test_the_automatic_view_shows_where_a_falling_grain_lands(self):
        scene = sets(placed([[0, 0, 0.05]]), "view={legend: false, walls: hidden}")
        self.simulate(*scene, "--format", "png", "--size", "160x120", "--time", 0.1, "--frame-every", "1s", steps=None)
        landing = Picture.from_png(self.bytes_of("out/frames/step_0000020000.png"))
        empty = self.exported_picture(*scene, *sets("particles=[]"), size=(160, 120))
        self.assertTrue(landing.differences(empty))

    def test_a_bad_view_is_refused_by_file_and_line(self):
        line = SCENE.count("\n") + 3
        for entry, *parts in [
            ("azimut: 10", "azimut", "azimuth"),
            ("elevation: 91", "view.elevation", "-90", "90"),
            ("fov: 0", "view.fov"),
            ("distance: -1", "view.distance", "auto"),
            ("target: [0, 0]", "view.target"),
            ("color: heat", "view.color", "speed", "load"),
            ("range: [2, 1]", "view.range", "must rise"),
            ("range: [0, 1]\n  color: material", "view.range", "no range"),
            ("clip: {point: [0, 0, 0], normal: [0, 0, 0]}", "view.clip.normal"),
            ("walls: solid", "view.walls", "glass", "outline", "hidden"),
            ("map: heat", "view.map", "pressure", "wear_depth", "none"),
            ("map_range: [2, 1]", "view.map_range", "must rise"),
            ("background: blue", "view.background", "dark", "light"),
            ("occlusion: some", "view.occlusion"),
        ]:
            with self.subTest(entry):
                self.write("bad.yaml", f"{SCENE}view:\n  legend: true\n  {entry}\n")
                self.assert_refused(["export", "bad.yaml", "bad.png"], f"bad.yaml:{line}: ", *parts)
                self.assertFalse((self.folder / "bad.png").exists())
