"""Pictures coloured by shape and by fragment."""

import itertools

from picture import contrast
from studio import WIDTH, StudioTest, grain, projected
from support import sets

PLAIN_TO_SEE = 20  # of 255
SHAPES = sets("shapes={rod: {spheres: [[0, 0, -0.004, 0.005], [0, 0, 0.004, 0.005]]}, "
              "bar: {spheres: [[0, 0, 0, 0.005], [0, 0, 0.001, 0.005]]}}")
GLUE = sets("bonds=[{name: glue, young: 1e7, poisson: 0.3, between: [sand, sand]}]")


class ColourTest(StudioTest):
    def colours(self, grains, field, *arguments):
        """Of each grain, from a camera that faces it."""
        return [self.shoot(grains, "--color", field, *arguments, size=(33, 33), fov=10,
                           target=each["positions"][0])[16, 16] for each in grains]

    def assert_all_differ(self, colours):
        for a, b in itertools.combinations(colours, 2):
            self.assertGreater(contrast(a, b), PLAIN_TO_SEE)

    def test_each_shape_has_a_colour_for_all_its_spheres_and_a_line_of_the_key(self):
        grains = [grain(-0.04, 0, 0), grain(0, 0, 0, shape="rod"), grain(0.04, 0, 0, shape="bar")]
        picture = self.shoot(grains, "--color", "shape", *SHAPES)
        self.assert_all_differ([picture[projected(x, 0, 0.004)] for x in (-0.04, 0, 0.04)])
        keyed = self.shoot(grains, "--color", "shape", *SHAPES, legend=True)
        self.assert_all_differ([keyed[WIDTH - 22, 19 + 15.4 * k] for k in range(4)])
        bonded = sets("shapes.pellet={spheres: [[0, 0, 0, 0.005], [0, 0, 0.01, 0.005]], bonds: glue}")
        self.assertEqual(self.shoot(grains, "--color", "shape", *SHAPES, *GLUE, *bonded, legend=True), keyed)

    def test_the_key_has_no_sphere_where_all_are_clumps(self):
        rod = grain(0, 0, 0, shape="rod")
        mixed, alone = (self.shoot(grains, "--color", "shape", *SHAPES, legend=True)
                        for grains in ([rod, grain(0.04, 0, 0)], [rod]))
        self.assert_pixels_near(alone[WIDTH - 22, 19], mixed[WIDTH - 22, 19 + 15.4])

    def test_fragments_differ_and_their_parts_do_not(self):
        grains = [grain(x, 0, 0, 0.005) for x in (0, 0.01, 0.03, 0.05)]
        first, joined, *loose = self.colours(grains, "fragment", *GLUE)
        self.assert_pixels_near(first, joined)
        self.assert_all_differ([first, *loose])

    def test_a_heavier_fragment_has_another_colour(self):
        grains = [grain(x, 0, 0, 0.005) for x in (0, 0.01, 0.02, 0.04, 0.06)]
        first, _, last, loose, other = self.colours(grains, "fragment_mass", *GLUE)
        self.assert_pixels_near(first, last)
        self.assert_pixels_near(loose, other)
        self.assert_all_differ([first, loose])

    def test_a_field_that_the_scene_lacks_gives_one_colour(self):
        grains = [grain(0, 0, 0), grain(0.04, 0, 0)]
        for field in ("shape", "fragment", "fragment_mass"):
            self.assert_pixels_near(*self.colours(grains, field))
        self.assertEqual(*(self.shoot([], "--color", field, legend=True) for field in ("fragment", "fragment_mass")))
