"""bench/table.py, run from a copy of its folder. No test depends on how long anything takes."""

import json
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from support import PROGRAM, ProgramTest

BENCH = Path(__file__).resolve().parents[2] / "bench"
GPU_ROWS = ["small", "large", "dense", "huge", "mixed", "drum", "driven", "clumps", "bonds", "wet", "plastic", "hot",
            "air", "runs64", "runs256"]

TILE = """\
domain: {min: [0, 0, -0.002], max: [0.02, 0.02, 0.03], periodic: [x, y]}
materials:
  sand: {density: 2500, young: 1e7, poisson: 0.3, restitution: 0.5, friction: 0.5}
particles:
  - {count: 500, radius: 0.0005, fill: {box: {min: [0, 0, 0], max: [0.02, 0.02, 0.02]}}}
"""

# Loads each scene that it is asked to time, and answers as a GPU would.
STAND_IN = f"""\
#!{sys.executable}
import json, subprocess, sys
words = sys.argv[1:]
if words[0] != "bench":
    sys.exit(subprocess.call([{PROGRAM!r}, *("cpu" if word == "cuda" else word for word in words)]))
scene = words[1:min(words.index(word) for word in ("--warm-up", "--steps") if word in words)]
particles = json.loads(subprocess.check_output([{PROGRAM!r}, "info", *scene, "--json"]))["particles"]
if particles > 1.5e6:
    sys.exit("particles: out of GPU memory")
print(json.dumps(dict(backend="cuda", device="a GPU", particles=particles, steps=int(words[words.index("--steps") + 1]),
                      seconds=1, particle_steps_per_second=particles, rebuilds=1, bytes_per_particle=1)))
"""


class TableTest(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(BENCH, self.folder / "bench")
        self.write("tile.yaml", TILE)

    def table(self, *arguments, program=PROGRAM, backend="cpu", status=0):
        # With -S, only the standard library can be imported.
        result = subprocess.run([sys.executable, "-B", "-S", "bench/table.py", "--program", program, "--backend",
                                 backend, "--steps", "3", "--out", "out.json", *arguments],
                                cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def records(self, kind="rows"):
        return json.loads(self.text_of("out.json"))[kind]

    def assert_timed(self, timing, scene, particles):
        self.assertEqual([timing[key] for key in ("scene", "particles", "steps")], [scene, particles, 3])
        self.assert_near(timing["particle_steps_per_second"], particles * 3 / timing["seconds"], 1e-6)

    def test_with_no_gpu_the_cpu_rows_run_on_the_given_scene(self):
        text = self.table("--scene", "tile.yaml").stdout
        *on_gpu, rigid, core, cores, runs64, runs256, shared, python = self.records()
        self.assertEqual(python["skipped"], "needs particles_dem")
        self.assertEqual([*on_gpu, runs64, runs256],
                         [{"row": row, "skipped": "needs a GPU"} for row in GPU_ROWS])
        self.assert_timed(rigid["timing"], "clump-bed", 10_368)
        if shutil.which("lmp"):
            self.assert_timed(rigid["beside"], "clump-bed.lammps", 10_368)
        self.assert_timed(core["timing"], "tile", 500)
        self.assertIsNone(core["beside"])
        self.assertRegex(text, r"\ncore +tile +500 .* 1 CPU thread; LAMMPS")
        if "skipped" not in cores:
            self.assert_timed(cores["timing"], "tile", 512_000)
            self.assert_timed(cores["beside"], "tile", 512_000)
            self.assert_timed(shared["beside"], "4 drums", 14_400)

    def test_gpu_rows_run_where_they_fit(self):
        self.write("gpu", STAND_IN)
        (self.folder / "gpu").chmod(0o755)
        self.table("--only", "small", "--only", "dense", "--only", "mixed", program="./gpu", backend="auto")
        small, dense, mixed = self.records()
        self.assertEqual(small["timing"]["particles"], 32_000)
        self.assertIn("memory", dense["skipped"])
        self.assertEqual([(mixed[side]["scene"], mixed[side]["particles"]) for side in ("timing", "beside")],
                         [("mixed-bed", 1_000_000), ("equal-bed", 1_000_000)])

    @unittest.skipUnless(shutil.which("lmp"), "LAMMPS is not installed")
    def test_lammps_runs_the_same_bed(self):
        text = self.table("--only", "core").stdout
        [core] = self.records()
        self.assert_timed(core["timing"], "bed", 32_000)
        self.assert_timed(core["beside"], "bed.lammps", 32_000)
        ratio = core["beside"]["seconds"] / core["timing"]["seconds"]
        self.assert_near(text.split(" times")[0].split()[-1], ratio, 0.006 / ratio)

    def test_the_sweep_cuts_and_tiles_the_bed(self):
        self.table("--sweep", "--most", "2e5", "--threads", "1")
        points = self.records("sweep")
        self.assertEqual(len(points), 5)
        for point, particles in zip(points, (1000, 3240, 10_240, 32_000, 128_000)):
            self.assert_timed(point, "bed", particles)

    def test_a_row_that_fails_does_not_stop_the_next(self):
        result = self.table("--scene", "gone.yaml", "--only", "core", "--only", "small", status=1)
        core, small = self.records()
        self.assert_mentions(result.stderr, "gone.yaml", "cannot be read")
        self.assertIn("gone.yaml", core["failed"])
        self.assertIn("skipped", small)

    def test_bad_usage_is_explained(self):
        self.assertIn("cannot run ./gone", self.table(program="./gone", status=1).stderr)
        self.assertIn("invalid choice", self.table("--only", "tiny", status=2).stderr)
        self.assertIn("only to --sweep", self.table("--most", "10", status=2).stderr)
