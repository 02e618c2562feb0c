"""Shapes that are fitted to meshes."""

import itertools
import math

from shapes import cube_faces, obj_text
from support import sets
from test_shapes import BALL, GLUE, ShapeTest


def revolved(profile, sides=32):
    """Of points (radius, z)."""
    rings = [[(r * math.cos(math.tau * k / sides), r * math.sin(math.tau * k / sides), z) for k in range(sides)]
             for r, z in profile]
    return [[a[k - 1], a[k], b[k], b[k - 1]] for a, b in zip(rings, rings[1:]) for k in range(sides)]


def capsule(half_length):
    cap = [(math.sin(math.pi * k / 24), half_length + math.cos(math.pi * k / 24)) for k in range(13)]
    return revolved(cap + [(r, -z) for r, z in cap[::-1]])


def moved(faces, by):
    return [[tuple(map(sum, zip(corner, by))) for corner in face] for face in faces]


class Fitted(ShapeTest):
    def fitted(self, faces, count, more=""):
        self.write("a.obj", obj_text(faces))
        return self.shape(f"{{mesh: {{file: a.obj}}, count: {count}{more}}}", GLUE)

    def test_a_ball_needs_one_sphere(self):
        for count in (1, 10):
            (sphere,) = self.fitted(moved(capsule(0), (5, 6, 7)), count)["spheres"]
            self.assertLess(math.dist(sphere, (5, 6, 7, 1)), 0.005)

    def test_a_capsule_gives_a_row(self):
        spheres = sorted(self.fitted(capsule(2), 5)["spheres"], key=lambda sphere: sphere[2])
        for sphere, z in zip(spheres, range(-2, 3), strict=True):
            self.assertLess(math.hypot(*sphere[:2]), 0.01)
            self.assertLess(math.dist(sphere[2:], (z, 1)), 0.1)

    def test_a_torus_gives_a_ring(self):
        tube = [(1 + 0.3 * math.cos(math.tau * k / 16), 0.3 * math.sin(math.tau * k / 16)) for k in range(17)]
        shape = self.fitted(revolved(tube), 16)
        self.assertLess(shape["inertia_error"], 0.01)
        for x, y, z, _ in shape["spheres"]:
            self.assertLess(math.hypot(math.hypot(x, y) - 1, z), 0.03)

    def test_errors_are_those_against_the_mesh(self):
        radius = (8 / BALL)**(1 / 3)
        shape = self.fitted(cube_faces(1), 1)
        self.assertAlmostEqual(shape["volume_error"], 0, delta=1e-12)
        self.assert_near(shape["inertia_error"], 1 - 0.4 * radius**2 / (2 / 3), 1e-9)

    def test_a_cube_is_fitted_closely_with_no_tiny_spheres(self):
        shape = self.fitted(cube_faces(1), 100)
        self.assert_near(shape["volume"], 8, 1e-9)
        self.assertLess(shape["inertia_error"], 0.01)
        self.assertLessEqual(len(shape["spheres"]), 100)
        for *centre, radius in shape["spheres"]:
            self.assertGreater(radius, 0.65 * (8 / 100 / BALL)**(1 / 3))
            self.assertLess(max(map(abs, centre)) + radius, 1.1)

    def test_built_in_meshes_are_fitted_the_same_everywhere(self):
        radii = {name: self.shape(f"{{mesh: {{file: 'builtin:{name}.obj'}}, count: 12}}")["spheres"][0][3]
                 for name in ("rock1", "rock2", "rock3", "tablet")}
        self.assertEqual(radii, {"rock1": 0.30843843644287, "rock2": 0.195430949519873, "rock3": 0.171513665014604,
                                 "tablet": 0.189663326426996})

    def test_too_few_spheres_stay_joined_and_warn(self):
        self.write("a.obj", obj_text(capsule(10)))
        info = self.info("--set", "shapes={a: {mesh: {file: a.obj}, count: 2}}")
        a, b = info["shapes"]["a"]["spheres"]
        self.assertLess(math.dist(a[:3], b[:3]), 0.91 * (a[3] + b[3]))
        self.assertIn("too few spheres", info["warnings"][0])

    def test_a_bonded_shape_is_a_packing(self):
        shape = self.fitted(cube_faces(1), 200, ", bonds: glue")
        (radius,) = {sphere[3] for sphere in shape["spheres"]}
        self.assert_near(shape["volume"], 200 * BALL * radius**3, 1e-12)
        self.assertAlmostEqual(shape["volume_error"], -0.38, delta=0.04)
        self.assertGreater(min(math.dist(*pair) for pair in itertools.combinations(shape["spheres"], 2)), 1.75 * radius)
        self.assertLess(max(abs(x) for sphere in shape["spheres"] for x in sphere[:3]), 1 - 0.8 * radius)

    def test_a_packing_warns_of_a_lost_shape_but_not_of_its_pores(self):
        self.write("a.obj", obj_text(capsule(10)))
        few, enough = (self.info(*sets(f"shapes={{a: {{mesh: {{file: a.obj}}, count: {count}, bonds: glue}}}}", GLUE))
                       for count in (4, 100))
        self.assertIn("too few spheres", few["warnings"][0])
        self.assertGreater(enough["shapes"]["a"]["inertia_error"], 0.3)
        self.assertEqual(enough["warnings"], [])

    def test_a_packing_may_have_the_most_spheres(self):
        self.assertEqual(len(self.fitted(cube_faces(1), 4096, ", bonds: glue")["spheres"]), 4096)

    def test_parts_that_overlap_are_one_solid(self):
        shape = self.fitted(cube_faces(1) + moved(cube_faces(1), (1, 0.5, 0.5)), 10)
        self.assert_near(shape["volume"], 16 - 1.5**2, 1e-3)

    def test_bad_meshes_are_refused(self):
        cube = cube_faces(1)
        for faces, cause in [(cube[1:], "is not closed"), (cube + moved(cube[:1], (-1, 0, 0)), "2 of its 14"),
                             (cube + moved(cube, (3, 0, 0)), "2 separate pieces")]:
            self.write("a.obj", obj_text(faces))
            self.assert_shape_refused("{mesh: {file: a.obj}, count: 5}", cause)
        self.assert_shape_refused("{mesh: {file: a.obj}}", "'count' is missing")
        self.assert_shape_refused("{mesh: {file: a.obj}, count: 4097}", "4096")
