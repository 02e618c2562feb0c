"""Pictures of a few placed grains, from a camera whose projection is easy to work out by hand."""

import json
import math

from support import ProgramTest

SIZE = WIDTH, HEIGHT = 240, 180
CENTRE = WIDTH / 2, HEIGHT / 2
DISTANCE, FOV = 0.1, 60
FOCAL = HEIGHT / 2 / math.tan(math.radians(FOV / 2))

# It looks along +y at the origin, with x to the right and z up.
VIEW = {"target": [0, 0, 0], "azimuth": -90, "elevation": 0, "distance": DISTANCE, "fov": FOV, "legend": False,
        "occlusion": False}
MATERIAL = {"density": 2500, "young": 1e7, "poisson": 0.3, "restitution": 0.5, "friction": 0.5}


def grain(x, y, z, radius=0.01, material="sand", **more):
    return {"material": material, "radius": radius, "positions": [[x, y, z]], **more}


def scene_text(grains, walls=(), **view):
    return json.dumps({"domain": {"min": [-1, -1, -1], "max": [1, 1, 1]}, "gravity": [0, 0, 0], "dt": 1e-5,
                       "materials": {"sand": MATERIAL, "salt": MATERIAL}, "walls": walls, "particles": grains,
                       "view": {**VIEW, **view}})


def projected(x, y, z):
    return CENTRE[0] + FOCAL * x / (DISTANCE + y), CENTRE[1] - FOCAL * z / (DISTANCE + y)


def around(place, reach=2):
    x, y = map(int, place)
    return {(x + i, y + j) for i in range(-reach, reach) for j in range(-reach, reach)}


class StudioTest(ProgramTest):
    def shoot(self, grains, *arguments, size=SIZE, **scene):
        self.write("studio.yaml", scene_text(grains, **scene))
        return self.exported_picture(*arguments, scene="studio.yaml", size=size)

    def assert_pixels_near(self, found, expected, delta=1):
        self.assertLessEqual(max(abs(a - b) for a, b in zip(found, expected)), delta, f"{found} is not {expected}")
