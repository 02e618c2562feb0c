"""Runs that are killed at random moments and resumed. PARTICLES_KILLS sets how many times."""

import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

from long_run import ON_CPU, LongRunTest
from support import PROGRAM, sets

KILLS = int(os.environ.get("PARTICLES_KILLS", "20"))
STEPS, FRAME_EVERY = 6000, 150
RUN = ["--steps", 2 * STEPS, "--until", f"step>={STEPS}",
       "--frame-every", FRAME_EVERY, "--stats-every", 35, "--checkpoint-every", 200,
       "--format", "vtp,csv,dump,contacts"]

# Each is a scene with its overrides, and the columns that show it to be lively.
MILL = ["mill.yaml"], ["paddle_power"]
SHAPES = ([Path(__file__).resolve().parent.parent / "data" / "scenes" / "shapes.yaml",
           *sets("dt=4e-6", "walls.paddle.until=0.02", "sinks.drain.log=true",
                 "walls.floor.map={cell: 0.004}", "fields.all={cell: 0.008}")],
          ["binder_intact", "binder_broken", "cement_intact", "cement_broken"])
HOT = (["mill.yaml", *sets("materials.sand.conductivity=500", "materials.sand.heat_capacity=500",
                           "materials.steel.conductivity=50", "walls.paddle.temperature=500",
                           "emitters.feed.temperature=250", "particles.grains.count=60",
                           "fluid={density: 10, viscosity: 1e-4, velocity: [0, 1, 0]}")], ["paddle_heat"])


class KillTest(LongRunTest):
    def kill_at_random(self, run, out, draw):
        """While it loads or mends the folder, or soon after a frame. False if it ended first."""
        if draw.random() < 0.75:
            frame = self.folder / f"{out}/frames/step_{draw.randrange(0, STEPS + 1, FRAME_EVERY):010}.vtp"
            while not frame.exists() and run.poll() is None:
                time.sleep(0.0005)
        time.sleep(draw.uniform(0, 0.03))
        run.kill()
        errors = run.communicate()[1]
        self.assertIn(run.returncode, (0, -signal.SIGKILL), errors)
        return run.returncode != 0

    def check_kills(self, backends, scene=MILL, most=KILLS):
        draw = random.Random(6)
        source, columns = scene
        self.particles(*source, *RUN, "--out", "whole", *ON_CPU)
        last = self.rows_of("whole/stats.csv")[-1]
        for column in ("emitted", "removed", "lost", "contacts", *columns):
            self.assertGreater(float(last[column]), 0, column)
        kills = rounds = 0
        checkpoints = set()
        while kills < most:
            out, rounds, resume = f"out{rounds}", rounds + 1, []
            while True:
                backend = backends[(kills + rounds) % len(backends)]
                run = self.launch([PROGRAM, *source, *RUN, "--out", out, *resume, "--backend", backend,
                                   "--threads", draw.randint(1, 2), "--skin", draw.choice(["auto", 0.05, 0.4])])
                resume = ["--resume"]
                if not self.kill_at_random(run, out, draw):
                    break
                kills += 1
                if (self.folder / out / "checkpoint.snap").exists():
                    checkpoints.add(self.step_of(f"{out}/checkpoint.snap"))
                if kills >= most or draw.random() < 0.2:
                    self.particles(*source, *RUN, "--out", out, "--resume", "--backend", draw.choice(backends))
                    break
            self.assert_same_folders(out, "whole")
        self.assertGreater(len(checkpoints), 1)
        print(f"{kills} kills of {rounds} runs on {backends}, at {len(checkpoints)} checkpoints", file=sys.stderr)

    def test_killed_runs_end_in_the_same_bytes(self):
        self.check_kills(["cpu"])

    def test_so_do_those_with_clumps_and_bonds(self):
        self.check_kills(["cpu"], SHAPES, KILLS // 2)

    def test_so_do_those_with_heat_and_a_fluid(self):
        self.check_kills(["cpu"], HOT, KILLS // 2)

    def need_gpu(self):
        trial = subprocess.run([PROGRAM, "pile.yaml", "--steps", "0", "--out", "trial", "--backend", "cuda"],
                               cwd=self.folder, capture_output=True, text=True, check=False)
        if trial.returncode != 0:
            self.assertNotEqual(os.environ.get("PARTICLES_REQUIRE_GPU"), "1", trial.stderr)
            self.skipTest(trial.stderr.strip())

    def test_on_the_gpu(self):
        self.need_gpu()
        self.check_kills(["cuda"])

    def test_on_each_back_end_in_turn(self):
        self.need_gpu()
        self.check_kills(["cuda", "cpu"])

    def test_clumps_and_bonds_on_each_back_end_in_turn(self):
        self.need_gpu()
        self.check_kills(["cuda", "cpu"], SHAPES, KILLS // 2)
