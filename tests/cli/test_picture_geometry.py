"""Things are where, and as large as, a pinhole camera would show them."""

import math

from picture import bounds, contrast, middle
from studio import CENTRE, DISTANCE, FOCAL, HEIGHT, WIDTH, StudioTest, around, grain, projected


def tangents(aside, depth, radius):
    """In pixels from the centre, the two planes through the eye that touch a sphere."""
    towards, half = math.atan2(aside, depth), math.asin(radius / math.hypot(aside, depth))
    return FOCAL * math.tan(towards - half), FOCAL * math.tan(towards + half)


def outline(x, y, z, radius):
    (left, right), (low, high) = tangents(x, DISTANCE + y, radius), tangents(z, DISTANCE + y, radius)
    return CENTRE[0] + left, CENTRE[1] - high, CENTRE[0] + right, CENTRE[1] - low


def depth_along(column, x, y, radius):
    """Where the ray through the middle row meets a sphere at z = 0."""
    slope, depth = (column + 0.5 - CENTRE[0]) / FOCAL, DISTANCE + y
    a, b, c = 1 + slope**2, slope * x + depth, x**2 + depth**2 - radius**2
    return (b - math.sqrt(b * b - a * c)) / a if b * b > a * c else math.inf


class OutlineTest(StudioTest):
    def test_a_sphere_in_the_middle_is_a_disc_of_the_predicted_size(self):
        # So close that the tangent cone is 5 pixels wider than radius over distance would make it.
        drawn = self.shoot([grain(0, 0, 0, 0.04)]).drawn()
        radius = tangents(0, DISTANCE, 0.04)[1]
        self.assert_pixels_near(bounds(drawn), outline(0, 0, 0, 0.04))
        self.assertAlmostEqual(math.sqrt(len(drawn) / math.pi), radius, delta=0.5)

    def test_a_sphere_off_centre_is_stretched_into_the_predicted_ellipse(self):
        for sphere in ((0.05, 0, 0, 0.018), (-0.06, 0.03, 0.04, 0.02)):
            with self.subTest(sphere):
                left, top, right, bottom = expected = outline(*sphere)
                self.assertGreater(right - left, bottom - top + 2)
                self.assert_pixels_near(bounds(self.shoot([grain(*sphere)]).drawn()), expected)

    def test_edges_are_smoothed_with_values_between_the_grain_and_the_background(self):
        # Over two backgrounds, a pixel differs by the share of it that the grain leaves open.
        dark, light = (self.shoot([grain(0, 0, 0, 0.03)], background=name) for name in ("dark", "light"))
        radius, whole = tangents(0, DISTANCE, 0.03)[1], contrast(dark[0, 0], light[0, 0])
        partial = [place for place in dark.drawn() if 0.2 < contrast(dark[place], light[place]) / whole < 0.8]
        self.assertGreater(len(partial), math.pi * radius / 2)
        for x, y in partial:
            self.assertAlmostEqual(math.dist((x + 0.5, y + 0.5), CENTRE), radius, delta=1)

    def test_the_scale_bar_is_a_round_length_at_the_depth_of_the_target(self):
        for distance in (0.1, 0.37):
            with self.subTest(distance):
                picture = self.shoot([], size=(2 * WIDTH, 2 * HEIGHT), distance=distance, legend=True)
                corner = {(x, y) for x, y in picture.drawn() if x > WIDTH and y > 1.6 * HEIGHT}
                lowest = max(y for _, y in corner)
                pixels = sum(y == lowest for _, y in corner)
                round_lengths = [digit * 10.0**power for digit in (1, 2, 5) for power in range(-4, 1)]
                self.assertGreater(pixels, 30)
                self.assertLessEqual(min(abs(metres * 2 * FOCAL / distance - pixels) for metres in round_lengths), 1)


class DepthTest(StudioTest):
    def test_the_nearer_of_two_hides_the_farther_in_either_order(self):
        near, far = grain(0, 0, 0, 0.02), grain(0.02, 0.05, 0, 0.02, "salt")
        alone = self.shoot([near], color="material")
        both = self.shoot([near, far], color="material")
        from_centre = [math.dist(place, CENTRE) for place in both.differences(alone)]
        self.assertGreater(len(from_centre), 100)
        self.assertAlmostEqual(min(from_centre), tangents(0, DISTANCE, 0.02)[1], delta=2)
        self.assertEqual(self.shoot([far, near], color="material"), both)

    def test_two_that_intersect_meet_where_their_surfaces_cross(self):
        left, right = (-0.012, 0, 0.025), (0.014, 0.004, 0.022)
        pair = [grain(x, y, 0, radius, material, frozen=True)
                for (x, y, radius), material in ((left, "sand"), (right, "salt"))]
        changed = self.shoot(pair, color="material").differences(self.shoot(pair[:1], color="material"))
        seam = next(x for x in range(WIDTH) if depth_along(x, *right) < depth_along(x, *left))
        # Flat discs, sorted by depth, would meet at the edge of the nearer one.
        self.assertLess(seam, outline(left[0], left[1], 0, left[2])[2] - 5)
        self.assertAlmostEqual(min(x for x, y in changed if y == HEIGHT // 2), seam, delta=1)

    def test_a_clip_plane_hides_the_grains_on_the_side_of_its_normal(self):
        pair = [grain(-0.03, 0, 0), grain(0.03, 0, 0)]
        for side, kept in ((1, -0.03), (-1, 0.03)):
            with self.subTest(side):
                picture = self.shoot(pair, clip={"point": [0, 0, 0], "normal": [side, 0, 0]})
                self.assert_pixels_near(bounds(picture.drawn()), outline(kept, 0, 0, 0.01))

    def test_the_camera_follows_its_azimuth_elevation_and_target(self):
        lone = [grain(0.03, 0.02, 0.01, 0.003)]
        for view, seen_as in (({"azimuth": 0}, (0.02, -0.03, 0.01)), ({"elevation": 90}, (0.03, -0.01, 0.02)),
                              ({"target": [0.03, 0, -0.01]}, (0, 0.02, 0.02))):
            with self.subTest(view):
                self.assert_pixels_near(middle(self.shoot(lone, **view).drawn()), projected(*seen_as))


class WallTest(StudioTest):
    BOX = [{"material": "salt", "box": {"min": [-0.03, -0.03, -0.03], "max": [0.03, 0.03, 0.03]}}]

    def test_a_grain_shows_through_glass_almost_as_it_does_without(self):
        glass, hidden = (self.shoot([grain(0, 0, 0)], "--set", f"view.walls={style}", walls=self.BOX)
                         for style in ("glass", "hidden"))
        for place in around(CENTRE):
            self.assertLess(contrast(glass[place], hidden[place]), contrast(hidden[place], hidden[0, 0]) / 3)

    def test_glass_has_faces_an_outline_has_only_edges_and_hidden_has_nothing(self):
        glass, edges, hidden = (self.shoot([], "--set", f"view.walls={style}", walls=self.BOX).drawn()
                                for style in ("glass", "outline", "hidden"))
        near_face = (*projected(-0.03, -0.03, 0.03), *projected(0.03, -0.03, -0.03))
        self.assert_pixels_near(bounds(glass), near_face, delta=2)
        self.assert_pixels_near(bounds(edges), near_face, delta=2)
        self.assertLessEqual(around(CENTRE), glass)
        self.assertFalse(around(CENTRE) & edges)
        self.assertFalse(hidden)
