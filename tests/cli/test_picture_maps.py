"""Wall maps in pictures."""

import json
import math

from long_run import LongRunTest
from picture import bounds, contrast, middle
from studio import HEIGHT, MATERIAL, SIZE, WIDTH, StudioTest, grain, projected, scene_text
from support import BAD_INPUT, sets

RADIUS, CELL, GRAVITY = 0.002, 0.01, 10
PRESSURE = MATERIAL["density"] * 4 / 3 * math.pi * RADIUS ** 3 * GRAVITY / CELL ** 2

# It faces the eye, and gravity presses a grain on it, in the middle of a cell.
PLATE = {"name": "plate", "material": "salt", "box": {"min": [-0.03, 0, -0.03], "max": [0.03, 0.001, 0.03]},
         "map": {"cell": CELL, "from": 0.02}}
SEAT = 0.015, 0, 0.005
SEATED = grain(SEAT[0], -RADIUS, SEAT[2], RADIUS)
BESIDE_GRAIN = projected(0.0185, 0, 0.0085)
WITHOUT_GRAINS = sets("view.clip={point: [0, -0.001, 0], normal: [0, -1, 0]}")
ALL_COLD = sets("view.map_range=[0, 1e20]")


class MapPictureTest(StudioTest):
    def rest(self, *arguments, wall=PLATE, steps=4000, out="out", status=0, **more):
        scene = json.loads(scene_text([SEATED], [wall]))
        self.write("plate.yaml", json.dumps({**scene, "gravity": [0, GRAVITY, 0], **more}))
        return self.simulate("--format", "none", *arguments, scene="plate.yaml", steps=steps, out=out, status=status)

    def look(self, *arguments, size=SIZE):
        return self.exported_picture(*arguments, scene="out/final.snap", size=size)

    def hot_pixels(self, *arguments):
        return self.look(*arguments).differences(self.look(*arguments, *ALL_COLD), above=40)


class CellTest(MapPictureTest):
    def test_the_hot_cell_is_the_one_under_the_grain_in_every_style(self):
        self.rest()
        for look in ("walls=glass", "walls=outline", "walls=hidden", "background=light"):
            with self.subTest(look):
                self.assert_pixels_near(bounds(self.hot_pixels(*sets(f"view.{look}"))),
                                        (*projected(0.01, 0, 0.01), *projected(0.02, 0, 0)))

    def test_its_colour_is_that_of_the_weight_over_its_area(self):
        self.rest()
        wide, narrow, lower = (self.look(*sets(f"view.map_range={[low * PRESSURE, high * PRESSURE]}"))[BESIDE_GRAIN]
                               for low, high in ((0, 2), (0.9, 1.1), (0, 3)))
        self.assertLessEqual(contrast(wide, narrow), 2)
        self.assertGreater(contrast(wide, lower), 10)

    def test_the_automatic_range_ends_at_the_next_round_number(self):
        self.rest()
        self.assertTrue(8 < PRESSURE < 10)
        self.assertEqual(*(self.look(*sets("view.legend=true", f"view.map_range={given}"))
                           for given in ("auto", [0, 10])))

    def test_a_cell_shows_through_its_grain_but_hardly_through_one_far_in_front(self):
        far = 0.6 * SEAT[0], -0.04, 0.6 * SEAT[2]
        tints = []
        for more in ([], [grain(*far, 0.0008, frozen=True)]):
            self.rest("--force", particles=[SEATED, *more])
            tints.append(contrast(*(self.look(*options)[projected(*SEAT)] for options in ([], ALL_COLD))))
        self.assertGreater(tints[0], 100)
        self.assertLess(tints[1], tints[0] / 2)

    def test_the_clip_plane_uncovers_a_cell_and_leaves_it_whole(self):
        self.rest()
        bare = self.look(*sets("view.clip={point: [0, 1, 0], normal: [0, -1, 0]}"))
        self.assertEqual(bare[projected(*SEAT)], self.look()[BESIDE_GRAIN])

    def test_a_cold_cell_leaves_the_grain_behind_it_as_it_is(self):
        self.rest()
        behind, on_grain = sets("view.azimuth=90"), projected(-SEAT[0], RADIUS, SEAT[2])
        self.assertEqual(*(self.look(*behind, *options)[on_grain] for options in (ALL_COLD, ["--map", "none"])))

    def test_from_behind_the_cell_shows_and_so_does_the_grain_through_it(self):
        self.rest()
        behind = sets("view.azimuth=90", "view.walls=hidden")
        self.assert_pixels_near(middle(self.hot_pixels(*behind)), projected(-SEAT[0], 0, SEAT[2]))
        picture, bare = self.look(*behind), self.look(*behind, *WITHOUT_GRAINS)
        outline = picture.differences(bare)
        self.assertGreater(len(picture.differences(bare, above=25)), len(outline) / 4)
        self.assert_pixels_near(bounds(outline), (*projected(-SEAT[0] - RADIUS, RADIUS, SEAT[2] + RADIUS),
                                                  *projected(-SEAT[0] + RADIUS, RADIUS, SEAT[2] - RADIUS)))

    def test_the_cell_turns_with_its_wall(self):
        turn = {"rotate": {"point": [0, 0, 0], "axis": [0, 1, 0], "rpm": 1500}, "from": 0.03}
        self.rest(wall={**PLATE, "map": {"cell": CELL, "until": 0.03}, "motion": turn})
        self.assert_pixels_near(middle(self.hot_pixels(*WITHOUT_GRAINS)), projected(SEAT[2], 0, -SEAT[0]))

    def test_an_endless_wall_is_mapped_across_each_tile_wherever_its_middle_is(self):
        self.rest(wall={**PLATE, "box": {"min": [-0.05, 0, -0.03], "max": [0.09, 0.001, 0.03]}}, replicate=[2, 1, 1],
                  domain={"min": [-0.04, -1, -1], "max": [0, 1, 1], "periodic": ["x"]})
        self.assert_pixels_near(bounds(self.look(*sets("view.walls=hidden")).drawn()),
                                (*projected(-0.04, 0, 0.03), *projected(0.04, 0, -0.03)))
        self.assert_pixels_near(bounds(self.hot_pixels()), (*projected(-0.03, 0, 0.01), *projected(0.02, 0, 0)))

    def test_the_cells_of_a_sliding_plane_come_round_through_the_period(self):
        plane = {"material": "salt", "plane": {"point": [0, 0, 0], "normal": [0, -1, 0]},
                 "map": {"cell": CELL, "until": 0.03}, "motion": {"translate": {"velocity": [3.5, 0, 0]}, "from": 0.03}}
        self.rest(wall=plane, domain={"min": [-0.03, -0.01, -0.03], "max": [0.03, 0.01, 0.03], "periodic": ["x"]})
        self.assert_pixels_near(bounds(self.look(*sets("view.walls=hidden")).drawn()),
                                (*projected(-0.03, 0, 0.03), *projected(0.03, 0, -0.03)))
        self.assert_pixels_near(middle(self.hot_pixels(*WITHOUT_GRAINS)), projected(-0.01, 0, SEAT[2]))


class ChoiceTest(MapPictureTest, LongRunTest):
    def test_none_gives_the_picture_of_a_wall_without_a_map_and_otherwise_there_is_a_second_bar(self):
        legend, size = sets("view.legend=true"), (2 * WIDTH, 2 * HEIGHT)
        self.rest(*sets("walls.plate.map=null"))
        plain = self.look(*legend, size=size)
        self.rest("--force")
        for options in (["--map", "none"], sets("view.map=none")):
            self.assertEqual(self.look(*legend, *options, size=size), plain)
        mapped = self.look(*legend, size=size)
        bar = [mapped[x, y] for x, y in mapped.differences(plain) if x == size[0] - 20]
        self.assertGreater(len({colour for colour in bar if colour[1] > max(colour[0], colour[2])}), 50)

    def test_the_default_is_wear_where_a_mapped_wall_wears(self):
        for overrides, quantity in (([], "pressure"), (["materials.sand.wear=1e-9"], "pressure"),
                                    (["materials.salt.wear=1e-9"], "wear_depth")):
            with self.subTest(overrides):
                self.rest("--force", *sets(*overrides), steps=1)
                self.assertIn(f"\n  map: {quantity}\n", self.text_of("out/scene.yaml"))

    def test_a_range_is_kept_in_a_snapshot_and_stays_with_its_own_quantity(self):
        self.rest(*sets("view.legend=true", "view.map=shear", "view.map_range=[0, 500]"))
        self.assertIn("\n  map: shear\n  map_range: [0, 500]\n", self.text_of("out/scene.yaml"))
        self.assertEqual(self.look("--map", "shear"), self.look())
        expected = self.look(*sets("view.map=pressure", "view.map_range=auto"))
        for options in (["--map", "pressure"], sets("view.map=pressure")):
            self.assertEqual(self.look(*options), expected)

    def test_a_scene_with_no_map_refuses_the_option_and_writes_no_key(self):
        self.rest(*sets("walls.plate.map=null"), steps=1)
        self.assertNotIn("map:", self.text_of("out/scene.yaml"))
        self.assert_refused(["export", "out/final.snap", "a.png", "--map", "shear"], "--map shear", "has none")
        self.assertFalse((self.folder / "a.png").exists())

    def test_a_resumed_run_draws_the_same_pictures(self):
        options = "--format", "png", "--size", "160x120", "--frame-every", 1000, *sets("view.legend=true")
        self.rest(*options, out="whole")
        self.rest(*options, steps=2500)
        self.rest(*options, "--resume", "--map", "shear", status=BAD_INPUT)
        self.rest(*options, "--resume")
        self.assert_same_folders("out", "whole")
