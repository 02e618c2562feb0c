"""Runs the program that $PARTICLES names, in a folder of its own for each test."""

import csv
import json
import math
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from picture import Picture

PROGRAM = os.path.abspath(os.environ["PARTICLES"])
DIFFERENT, BAD_INPUT, RUN_FAILED = 1, 2, 3
HOST_COPY_NOTICE = "copied through the host"
SANITIZED = os.environ.get("PARTICLES_SANITIZED") == "1"

caps_address_space = unittest.skipIf(SANITIZED, "sanitizers need address space without limit")
long_run_of_common_code = unittest.skipIf(SANITIZED, "too slow under sanitizers")

# A slip in a command line opens the viewer, which must never land on the developer's own screen.
for variable in ("DISPLAY", "WAYLAND_DISPLAY"):
    os.environ.pop(variable, None)
# Idle threads that spin would starve the tests that run alongside.
os.environ["OMP_WAIT_POLICY"] = "passive"

# Tests of messages count on these line numbers.
SCENE = """\
domain: {min: [-0.05, -0.05, -0.01], max: [0.05, 0.05, 0.1]}
gravity: [0, 0, -9.81]
dt: 5e-6
materials:
  sand: {density: 2500, young: 1e8, poisson: 0.3, restitution: 0.5, friction: 0.5}
  steel: {density: 7800, young: 2e8, poisson: 0.3, restitution: 0.8, friction: 0.2}
walls:
  - {name: floor, material: steel, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
particles:
  - name: grains
    material: sand
    count: 40
    radius: {uniform: [0.001, 0.0012]}
    velocity: [0, 0, -0.5]
    random_velocity: 0.3
    fill: {box: {min: [-0.006, -0.006, 0], max: [0.006, 0.006, 0.008]}}
"""
DT = 5e-6


def single(value):
    """The nearest single-precision number, as the engine stores radii and velocities."""
    return struct.unpack("f", struct.pack("f", float(value)))[0]


def sand_mass(radius):
    return 2500 * 4 / 3 * math.pi * radius**3


def sets(*overrides):
    return [word for override in overrides for word in ("--set", override)]


# Leaves nothing to be chosen from the first state, which differs between a scene and its later snapshots. The
# range of spin also sizes the marks.
FIXED_VIEW = sets("view={target: [0, 0, 0.003], distance: 0.06, color: spin, range: [0, 300], walls: hidden}")


def placed(positions, velocity=(0, 0, 0)):
    """An override that puts 1 mm grains of sand in place of the scene's."""
    return f"particles.grains={{material: sand, radius: 0.001, positions: {positions}, " \
           f"velocity: {list(velocity)}}}"


def read_back(rows):
    """As a scene's one group gives them, from a file."""
    return [{**row, "group": "group1", "age": "0"} for row in rows]


class ProgramTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.write("pile.yaml", SCENE)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def bytes_of(self, name):
        return (self.folder / name).read_bytes()

    def text_of(self, name):
        return self.bytes_of(name).decode()

    def picture_of(self, name):
        return Picture.from_png(self.bytes_of(name))

    def rows_of(self, name):
        with open(self.folder / name, newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def names_in(self, name):
        return sorted(path.name for path in (self.folder / name).iterdir())

    def contents_of(self, name):
        top = self.folder / name
        return {str(path.relative_to(top)): path.read_bytes() for path in top.rglob("*") if path.is_file()}

    def particles(self, *arguments, status=0, env=None, **options):
        env = {**os.environ, **(env or {})}
        options = {"stdout": subprocess.PIPE, **options}
        result = subprocess.run([PROGRAM, *map(str, arguments)], cwd=self.folder, env=env, check=False,
                                stderr=subprocess.PIPE, encoding="utf-8", errors="surrogateescape", **options)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def simulate(self, *arguments, scene="pile.yaml", steps=0, out="out", **options):
        """On one CPU thread, which for scenes this small is quicker than starting a GPU."""
        length = [] if steps is None else ["--steps", steps]
        return self.particles(scene, *length, "--out", out, "--backend", "cpu", "--threads", 1, *arguments,
                              **options)

    def info(self, *arguments, scene="pile.yaml"):
        # Encoding fails on any byte that was not UTF-8.
        return json.loads(self.particles("info", scene, "--json", *arguments).stdout.encode())

    def exported(self, *arguments, scene="pile.yaml"):
        self.particles("export", scene, "exported.csv", *arguments)
        return self.rows_of("exported.csv")

    def exported_picture(self, *arguments, scene="pile.yaml", size=(160, 120)):
        self.particles("export", scene, "exported.png", "--size", "{}x{}".format(*size), "--threads", 1, *arguments)
        return self.picture_of("exported.png")

    def assert_mentions(self, text, *parts):
        for part in parts:
            self.assertIn(part, text)

    def assert_refused(self, arguments, *parts):
        result = self.particles(*arguments, status=BAD_INPUT)
        self.assertEqual(result.stdout, "")
        self.assert_mentions(result.stderr, *parts)

    def assert_near(self, value, expected, relative):
        self.assertAlmostEqual(float(value), expected, delta=relative * abs(expected))
