"""Colour and shade carry information. No test knows a colour: each compares two pictures."""

from picture import contrast
from studio import CENTRE, SIZE, StudioTest, around, grain, projected, scene_text

PLAIN_TO_SEE = 20  # of 255


class FieldTest(StudioTest):
    def test_each_field_tells_apart_grains_that_differ_only_in_it(self):
        # The grain in the middle is compared with itself, so that the light on it is the same. The others
        # set the ranges, from out of sight.
        others = [grain(0.5, 0, 0, 0.002, velocity=[0, 0, 1], spin=[0, 0, 100]), grain(-0.5, 0, 0, 0.004)]
        small = {"radius": 0.002}
        touching = grain(0, 0.0039, 0, **small)
        cases = {
            "speed": ([grain(0, 0, 0, **small)], [grain(0, 0, 0, **small, velocity=[0, 0, 1])]),
            "spin": ([grain(0, 0, 0, **small)], [grain(0, 0, 0, **small, spin=[0, 0, 100])]),
            "radius": ([grain(0, 0, 0, **small)], [grain(0, 0, 0, 0.004)]),
            "material": ([grain(0, 0, 0, **small)], [grain(0, 0, 0, **small, material="salt")]),
            "layer": ([grain(0, 0, 0, **small), grain(0, 0, 0.5, **small)],
                      [grain(0, 0, 0, **small), grain(0, 0, -0.5, **small)]),
            "load": ([grain(0, 0, 0, **small)], [grain(0, 0, 0, **small), touching]),
            "group": ([grain(0, 0, 0, **small), grain(0, 0, 0.5, **small)],
                      [grain(0, 0, 0.5, **small), grain(0, 0, 0, **small)]),
            "frozen": ([grain(0, 0, 0, **small)], [grain(0, 0, 0, **small, frozen=True)]),
        }
        for field, pair in cases.items():
            with self.subTest(field):
                unmoved = "material" if field == "speed" else "speed"
                self.assertGreater(self.contrast_between(pair, others, field), PLAIN_TO_SEE)
                self.assertLess(self.contrast_between(pair, others, unmoved), PLAIN_TO_SEE)

    def contrast_between(self, pair, others, field):
        # An odd size puts a pixel on the point that faces the camera.
        a, b = (self.shoot(grains + others, "--color", field, size=(65, 65), fov=10) for grains in pair)
        return contrast(a[32, 32], b[32, 32])

    def test_a_given_range_sets_the_ends_of_the_colours(self):
        def at(speed, top):
            return self.shoot([grain(0, 0, 0, velocity=[speed, 0, 0])], range=[0, top])

        self.assertEqual(at(1, top=4), at(0.5, top=2))
        self.assertNotEqual(at(1, top=4), at(1, top=2))
        self.assertEqual(at(3, top=2), at(2, top=2))

    def test_a_grain_keeps_its_colour_while_another_speeds_up(self):
        # Gravity turns the first grain round, so that it ends at the place and speed with which it began.
        self.write("throw.yaml", scene_text([grain(-0.03, 0, 0, velocity=[0, 0, 0.25]), grain(0.03, 0, 0.012)]))
        self.simulate("--set", "gravity=[0, 0, -10]", "--format", "png", "--size", "{}x{}".format(*SIZE),
                      "--frame-every", 5000, scene="throw.yaml", steps=5000)
        first, last = (self.picture_of(f"out/frames/step_{step:010}.png") for step in (0, 5000))
        thrown = projected(-0.03, 0, 0)
        self.assertGreater(contrast(first[thrown], first[0, 0]), PLAIN_TO_SEE)
        self.assertLessEqual(contrast(first[thrown], last[thrown]), 3)
        self.assertGreater(contrast(first[projected(0.03, 0, 0.012)], last[projected(0.03, 0, 0)]), PLAIN_TO_SEE)


class AgeTest(StudioTest):
    def test_a_film_by_age_changes_colour_and_is_the_same_when_resumed(self):
        self.write("still.yaml", scene_text([grain(0, 0, 0)]))
        tap = "emitters.tap={material: sand, radius: 0.002, count_rate: 100, count: 2, " \
              "region: {box: {min: [0.4, 0, 0], max: [0.5, 0.1, 0.1]}}}"
        film = ["--set", tap, "--format", "png", "--color", "age", "--size", "65x65", "--frame-every", 1000, "--resume"]
        self.simulate(*film, scene="still.yaml", steps=2000, out="whole")
        for steps in (1000, 2000):
            self.simulate(*film, scene="still.yaml", steps=steps)
        self.assertEqual(self.contents_of("out/frames"), self.contents_of("whole/frames"))
        first, middle, last = (self.picture_of(f"out/frames/step_{step:010}.png")[32, 32] for step in (0, 1000, 2000))
        self.assertGreater(min(contrast(first, middle), contrast(middle, last)), PLAIN_TO_SEE)


class ShadeTest(StudioTest):
    def test_occlusion_darkens_a_crevice_more_than_an_open_face(self):
        ring = [grain(x, 0, z) for x in (-0.0101, 0.0101) for z in (-0.0101, 0.0101)]
        flat, shaded = (self.shoot(ring + [grain(0, 0.0145, 0)], occlusion=on) for on in (False, True))
        crevice, face = (shaded.brightness(spot) / flat.brightness(spot)
                         for spot in (around(CENTRE), around(projected(0.0101, -0.01, 0.0101))))
        self.assertLess(crevice, 0.9)
        self.assertLess(crevice, face - 0.1)

    def marks(self, spin, distance):
        still, spinning = (self.shoot([grain(0, 0, 0, spin=given)], color="material", distance=distance)
                           for given in ([0, 0, 0], spin))
        return spinning.differences(still, above=PLAIN_TO_SEE), still.drawn()

    def test_up_close_a_mark_shows_the_axis_of_spin(self):
        about_x, disc = self.marks([50, 0, 0], distance=0.03)
        about_z, _ = self.marks([0, 0, 50], distance=0.03)
        self.assertTrue(0.01 * len(disc) < len(about_x) < 0.5 * len(disc), f"{len(about_x)} of {len(disc)}")
        self.assertGreater(len(about_x ^ about_z), len(about_x) / 2)

    def test_from_afar_there_is_no_mark_to_speckle_the_picture(self):
        marked, disc = self.marks([50, 0, 0], distance=0.6)
        self.assertTrue(disc)
        self.assertFalse(marked)
