"""A scene with all that a checkpoint must hold, and running it in the background."""

import struct
import subprocess
import time

from shapes import cube_faces, obj_text
from support import PROGRAM, ProgramTest, sets

# The paddle turns, the float is pressed in, the emitter is blocked at times, and grains fall off the disk into the
# sink or out of the domain.
SCENE = """\
domain: {min: [-0.03, -0.03, -0.02], max: [0.03, 0.03, 0.06]}
gravity: [0, 0, -100]
dt: 1e-5
materials:
  sand: {density: 2500, young: 1e7, poisson: 0.3, restitution: 0.5, friction: 0.5, rolling_friction: 0.1}
  steel: {young: rigid, restitution: 0.5, friction: 0.4, rolling_friction: 0.1, wear: 1e-12}
walls:
  - {name: table, material: steel, disk: {center: [0, 0, 0], normal: [0, 0, 1], radius: 0.018}, map: {cell: 0.012}}
  - name: paddle
    material: steel
    mesh: {file: paddle.obj, translate: [0.004, 0, 0.004]}
    motion: {rotate: {point: [0, 0, 0], axis: [0, 0, 1], rpm: 600}}
    map: {cell: 0.006}
  - name: float
    material: steel
    box: {min: [-0.008, -0.002, 0.013], max: [-0.004, 0.002, 0.018]}
    motion: {servo: {direction: [0, 0, -1], force: 0.02, max_speed: 0.4}, until: 0.03}
    body: {density: 2000, free: [x, y, rx, ry, rz], spring: {x: 5, y: 5}}
particles:
  - {name: grains, material: sand, count: 250, radius: {uniform: [0.0008, 0.0011]},
     fill: {box: {min: [-0.013, -0.013, 0], max: [0.013, 0.013, 0.012]}}}
emitters:
  - {name: feed, material: sand, radius: {uniform: [0.0008, 0.001]}, count_rate: 6000, velocity: [0, 0, -0.4],
     region: {box: {min: [-0.004, -0.004, 0.016], max: [0.004, 0.004, 0.02]}}}
sinks:
  - {name: bin, log: true, region: {box: {min: [0, -0.03, -0.02], max: [0.03, 0.03, -0.005]}}}
probes:
  - {name: all}
fields:
  - {name: flow, region: {box: {min: [-0.02, -0.02, 0], max: [0.02, 0.02, 0.012]}}, cell: [0.008, 0.01, 0.004]}
"""
# Takes grains from the first steps on.
NEAR_SINK = sets("sinks.bin.region={box: {min: [0, -0.03, -0.02], max: [0.03, 0.03, 0.003]}}")
ON_CPU = ["--backend", "cpu", "--threads", "1"]


def columns_of(snapshot):
    """The bytes of each column by its name, as docs/output.md lays them out."""
    columns = {}
    for k in range(int.from_bytes(snapshot[24:32], "little")):
        name, _, kind, _, width, count, offset = struct.unpack_from("<48s16sIIQQQ", snapshot, 32 + 96 * k)
        columns[name.rstrip(b"\0").decode()] = snapshot[offset:offset + count * width * (1, 4, 4, 8, 8, 4, 8)[kind]]
    return columns


class LongRunTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("mill.yaml", SCENE)
        self.write("paddle.obj", obj_text(cube_faces(0.003)))

    def mill(self, *arguments, **options):
        return self.simulate(*arguments, scene="mill.yaml", **options)

    def start(self, *arguments, **options):
        return self.launch([PROGRAM, "mill.yaml", *arguments], **options)

    def launch(self, command, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        run = subprocess.Popen(list(map(str, command)), cwd=self.folder, text=True, **options)
        self.addCleanup(run.communicate)
        self.addCleanup(run.kill)
        return run

    def wait_for(self, name, run):
        while not (self.folder / name).exists():
            self.assertIsNone(run.poll(), f"the run ended before it wrote {name}")
            time.sleep(0.001)

    def step_of(self, snapshot):
        return int.from_bytes(columns_of(self.bytes_of(snapshot)).get("clock.step", b""), "little")

    def assert_same_folders(self, first, second):
        found, expected = self.contents_of(first), self.contents_of(second)
        self.assertEqual(sorted(found), sorted(expected))
        self.assertEqual([name for name in expected if found[name] != expected[name]], [])
