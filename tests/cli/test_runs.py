"""A headless run: its length, its folder, its statistics, its messages and its failures."""

import os
import pty
import re
import resource
import subprocess

import yaml

from support import BAD_INPUT, DT, PROGRAM, RUN_FAILED, ProgramTest, placed, sand_mass, sets


class LengthTest(ProgramTest):
    def stats_steps(self):
        return [int(row["step"]) for row in self.rows_of("out/stats.csv")]

    def frame_steps(self):
        return [int(name[5:15]) for name in self.names_in("out/frames") if name.startswith("step_")]

    def test_by_default_there_are_100_frames_after_the_first_each_with_a_row(self):
        self.simulate(steps=300)
        self.assertEqual(self.frame_steps(), list(range(0, 301, 3)))
        self.assertEqual(self.stats_steps(), self.frame_steps())

    def test_the_first_and_last_steps_are_always_written(self):
        self.simulate("--frame-every", 40, "--stats-every", 25, steps=90)
        self.assertEqual(self.frame_steps(), [0, 40, 80, 90])
        self.assertEqual(self.stats_steps(), [0, 25, 50, 75, 90])

    def test_lengths_and_intervals_in_seconds(self):
        self.simulate("--time", 0.02, "--frame-every", "0.01s", "--stats-every", "7.5e-3s", steps=None)
        self.assertEqual(self.frame_steps(), [0, 2000, 4000])
        self.assertEqual([row["time"] for row in self.rows_of("out/stats.csv")],
                         ["0", "0.0075", "0.015", "0.02"])

    def test_an_interval_shorter_than_a_step_is_one_step(self):
        self.simulate("--frame-every", "1e-9s", steps=2)
        self.assertEqual(self.frame_steps(), [0, 1, 2])

    def test_no_steps_write_the_start_once(self):
        self.simulate(steps=0)
        self.assertEqual((self.frame_steps(), self.stats_steps()), ([0], [0]))


class StatsTest(ProgramTest):
    def test_columns(self):
        self.simulate()
        self.assertEqual(self.text_of("out/stats.csv").splitlines()[0],
                         "step,time,count,mass,kinetic_energy,rotational_energy,contacts,max_overlap,max_speed,"
                         "emitted,removed,lost,floor_fx,floor_fy,floor_fz,floor_tx,floor_ty,floor_tz,floor_mean_fx,"
                         "floor_mean_fy,floor_mean_fz,floor_mean_tx,floor_mean_ty,floor_mean_tz,floor_power")

    def test_a_wall_named_like_a_mean_keeps_its_columns(self):
        walls = ", ".join(f"{{name: {name}, material: steel, plane: {{point: [0, 0, {z}], normal: [0, 0, 1]}}}}"
                          for name, z in (("a", -0.001), ("a_mean", 0)))
        self.simulate(*sets(f"walls=[{walls}]"))
        headings = self.text_of("out/stats.csv").splitlines()[0].split(",")
        self.assertEqual(len(set(headings)), len(headings))
        self.assertEqual(headings[12::6][:3] + headings[31:32], ["a_fx", "a_mean_fx", "a_fx_mean", "a_mean_mean_fx"])

    def test_two_spinning_grains_that_touch(self):
        self.simulate(*sets(placed([[0, 0, 0.05], [0.00199, 0, 0.05]], velocity=[0, 3, 4]),
                            "particles.grains.spin=[100, 0, 0]"))
        row, = self.rows_of("out/stats.csv")
        mass = 2 * sand_mass(0.001)
        self.assertEqual([row[key] for key in ("count", "contacts", "emitted", "removed", "lost")],
                         ["2", "1", "0", "0", "0"])
        self.assert_near(row["mass"], mass, 1e-6)
        self.assert_near(row["kinetic_energy"], mass * 5**2 / 2, 1e-6)
        self.assert_near(row["rotational_energy"], 0.4 * mass * 0.001**2 * 100**2 / 2, 1e-6)
        self.assert_near(row["max_speed"], 5, 1e-6)
        self.assert_near(row["max_overlap"], 0.005, 1e-4)

    def test_a_wall_bears_the_weight_of_a_grain_at_rest(self):
        self.simulate(*sets(placed([[0.02, 0, 0.001]])), "--format", "none", steps=10000)
        row = self.rows_of("out/stats.csv")[-1]
        weight = 9.81 * sand_mass(0.001)
        self.assert_near(row["floor_fz"], -weight, 1e-3)
        self.assert_near(row["floor_ty"], 0.02 * weight, 1e-3)


class FolderTest(ProgramTest):
    def test_what_a_run_writes(self):
        result = self.simulate("--frame-every", 10, steps=10, out="new/folder")
        self.assertEqual(sorted(self.contents_of("new/folder")), [
            "final.loads", "final.snap", "frames.pvd", "frames/step_0000000000.vtp", "frames/step_0000000010.vtp",
            "frames/walls.vtp", "scene.yaml", "stats.csv"])
        self.assert_mentions(result.stdout, "step 10", "new/folder")

    def test_an_earlier_run_is_left_alone(self):
        self.simulate(steps=10)
        before = self.contents_of("out")
        result = self.simulate(steps=20, status=BAD_INPUT)
        self.assert_mentions(result.stderr, "earlier run", "--force")
        self.assertEqual(self.contents_of("out"), before)

    def test_force_replaces_all_of_an_earlier_run_and_nothing_else(self):
        own = {"notes.txt": b"mine", "frames/step_1.csv": b"also mine", "frames/step_0000000001.png": b"too"}
        for name, content in own.items():
            self.write(f"out/{name}", content)
        self.simulate("--format", "vtp,csv,dump", steps=20)
        self.simulate("--format", "csv", "--force", steps=5)
        self.simulate("--format", "csv", steps=5, out="fresh")
        self.assertEqual(self.contents_of("out"), {**self.contents_of("fresh"), **own})

    def test_not_even_force_replaces_a_scene_that_the_user_wrote(self):
        self.write("out/scene.yaml", self.bytes_of("pile.yaml"))
        result = self.simulate("--force", scene="out/scene.yaml", status=BAD_INPUT)
        self.assertIn("was not written by a run", result.stderr)
        self.assertEqual(self.contents_of("out"), {"scene.yaml": self.bytes_of("pile.yaml")})

    def test_not_even_force_replaces_a_file_that_only_has_a_runs_name(self):
        for k, name in enumerate(["stats.csv", "frames.pvd", "final.snap", "checkpoint.snap",
                                  "frames/walls.vtp", "frames/step_0000000007.csv"]):
            with self.subTest(name):
                self.write(f"out{k}/{name}", "mine")
                result = self.simulate("--force", out=f"out{k}", status=BAD_INPUT)
                self.assertIn(f"{name} was not written by a run", result.stderr)
                self.assertEqual(self.contents_of(f"out{k}"), {name: b"mine"})

    def test_force_knows_a_runs_files_without_its_scene(self):
        self.simulate("--format", "vtp,csv,dump,contacts", steps=2)
        (self.folder / "out/scene.yaml").unlink()
        self.simulate("--force", "--format", "none")
        self.assertEqual(sorted(self.contents_of("out")), ["final.loads", "final.snap", "scene.yaml", "stats.csv"])

    def test_force_removes_a_checkpoint_and_half_written_files(self):
        self.simulate("--checkpoint-every", 10, steps=20)
        for name in ("final.snap.partial", "frames/step_0000000030.vtp.partial", "notes.partial"):
            self.write(f"out/{name}", "half")
        self.simulate("--force", steps=5)
        self.simulate(steps=5, out="fresh")
        self.assertEqual(self.contents_of("out"), {**self.contents_of("fresh"), "notes.partial": b"half"})

    def test_not_even_force_removes_a_frame_that_the_scene_reads(self):
        self.simulate("--format", "csv", steps=10)
        before = self.contents_of("out")
        source = sets("particles.grains={file: out/frames/step_0000000010.csv}")
        self.assertIn("is this scene's input", self.simulate("--force", *source, status=BAD_INPUT).stderr)
        self.assertEqual(self.contents_of("out"), before)

    def test_a_bad_scene_does_not_cost_the_earlier_run(self):
        self.simulate(steps=10)
        before = self.contents_of("out")
        self.simulate("--force", *sets("dt=1"), status=BAD_INPUT)
        self.assertEqual(self.contents_of("out"), before)

    def test_a_file_is_not_a_folder(self):
        self.assertIn("pile.yaml is a file", self.simulate(out="pile.yaml/out", status=BAD_INPUT).stderr)

    def test_the_scene_as_run_gives_the_same_snapshot(self):
        self.write("start.csv", "x,y,z,radius\n0.03,0.03,0.01,0.002\n")
        cases = {
            "plain": [],
            "resized": ["--count", 100, "--seed", 7],
            "tiled": sets("domain.periodic=[x, y]", "replicate=[2, 1, 1]", "dt=auto", "contact.clamp=true"),
            "linear": sets("contact.model=linear", "materials.sand.stiffness=1e3", "materials.steel.stiffness=3e3",
                           "pairs=[{between: [steel, sand], stiffness: 2e3, damping_rate: 100}]"),
            "sources": sets(
                "particles.read={material: steel, file: start.csv}",
                "particles.put={material: sand, diameter: 0.003, positions: [[-0.03, 0, 0.01]], frozen: true}",
                "particles.ball={material: sand, radius: 0.001, mass: 1e-4, pattern: lattice,"
                " fill: {sphere: {center: [0, 0, 0.03], radius: 0.006}}}",
                "particles.cone={material: sand, radius: 0.001, count: 9, spin: [1, 2, 3],"
                " fill: {cylinder: {from: [0, 0, 0.05], to: [0, 0.01, 0.06], radius: [0.003, 0.006]}}}",
                "walls.tank={material: steel, box: {min: [-0.04, -0.04, -0.005], max: [0.04, 0.04, 0.09]},"
                " torque_about: [0, 0, 0.1]}"),
        }
        for name, arguments in cases.items():
            with self.subTest(name):
                self.simulate(*arguments, "--format", "none", steps=200, out=name)
                self.simulate("--format", "none", scene=f"{name}/scene.yaml", steps=200, out=f"{name}/again")
                for file in ("final.snap", "stats.csv", "scene.yaml"):
                    self.assertEqual(self.bytes_of(f"{name}/again/{file}"), self.bytes_of(f"{name}/{file}"))

    def test_the_scene_as_run_has_its_defaults_and_derived_values(self):
        self.simulate(*sets("dt=auto", "gravity=null"))
        scene = yaml.safe_load(self.text_of("out/scene.yaml"))
        self.assertEqual(scene["dt"], self.info(*sets("dt=auto"))["dt"])
        self.assertEqual((scene["gravity"], scene["seed"], scene["contact"]),
                         ([0, 0, -9.81], 1, {"model": "hertz", "clamp": False}))
        self.assertEqual(scene["particles"][0]["pattern"], "random")


def allow_only_small_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))


class FailureTest(ProgramTest):
    def test_an_unstable_run_says_why_and_keeps_what_it_wrote(self):
        # At 100 m/s it moves half a radius a step, and sand is far too soft to stop it.
        result = self.simulate(*sets(placed([[0, 0, 0.0102]], velocity=[0, 0, -100]), "materials.sand.young=1e5"),
                               "--frame-every", 10, steps=100, status=RUN_FAILED)
        self.assert_mentions(result.stderr, "unstable at step 21", "particle 1 ", "wall 'floor'", "too soft")
        self.assertEqual(result.stdout, "")
        self.assertEqual([row["step"] for row in self.rows_of("out/stats.csv")], ["0", "10", "20"])
        self.assertIn("step_0000000020.vtp", self.text_of("out/frames.pvd"))
        self.assertEqual(self.names_in("out"), ["failed.snap", "frames", "frames.pvd", "scene.yaml", "stats.csv"])

    def test_a_grain_too_fast_for_the_time_step(self):
        result = self.simulate(*sets(placed([[0, 0, 0.05]], velocity=[300, 0, 0])), steps=9, status=RUN_FAILED)
        self.assert_mentions(result.stderr, "unstable at step 0", "particle 1 ", "dt is too long")

    def test_a_full_disk_fails_the_run_and_leaves_no_half_file(self):
        result = self.simulate(steps=10, status=RUN_FAILED, preexec_fn=allow_only_small_files)
        self.assertIn("cannot write out/frames/step_0000000000.vtp", result.stderr)
        self.assertEqual(self.names_in("out/frames"), [])

    def test_a_full_disk_leaves_only_whole_rows_of_statistics(self):
        options = "--format", "none", "--stats-every", 1
        self.simulate(*options, steps=50, out="whole")
        result = self.simulate(*options, steps=50, status=RUN_FAILED, preexec_fn=allow_only_small_files)
        self.assertIn("cannot write out/stats.csv: File too large", result.stderr)
        that_fit = self.text_of("whole/stats.csv")[:2000]
        self.assertFalse(that_fit.endswith("\n"))
        self.assertEqual(self.text_of("out/stats.csv"), that_fit[:that_fit.rindex("\n") + 1])

    def test_a_frame_that_cannot_be_written_is_reported_before_a_later_instability(self):
        self.write("out/frames/step_0000000020.vtp.partial/obstacle", "")
        result = self.simulate(*sets(placed([[0, 0, 0.0102]], velocity=[0, 0, -100]), "materials.sand.young=1e5"),
                               "--frame-every", 10, steps=100, status=RUN_FAILED)
        self.assertIn("cannot write out/frames/step_0000000020.vtp", result.stderr)
        self.assertEqual(re.findall(r"step_0*(\d+)", self.text_of("out/frames.pvd")), ["0", "10"])

    def test_a_failed_write_stops_the_run_long_before_the_next_frame(self):
        self.write("out/frames/step_0000000000.vtp.partial/obstacle", "")
        result = self.simulate("--frame-every", 10**12, steps=10**12, status=RUN_FAILED, timeout=120)
        self.assertIn("cannot write out/frames/step_0000000000.vtp", result.stderr)

    def test_lost_particles_are_counted_and_warned_of_once(self):
        result = self.simulate(*sets(placed([[0.04912, 0, 0.05], [0.045, 0, 0.05], [-0.04, 0, 0.05]], [10, 0, 0])),
                               "--frame-every", 60, "--quiet", steps=120)
        warning, = result.stderr.splitlines()
        self.assertIn("particle 1 left the domain at step 18", warning)
        self.assertEqual([(row["count"], row["lost"]) for row in self.rows_of("out/stats.csv")],
                         [("3", "0"), ("2", "1"), ("1", "2")])

    def test_a_particle_lost_in_the_last_step_is_warned_of(self):
        result = self.simulate(*sets(placed([[0.04912, 0, 0.05]], [10, 0, 0])), steps=18)
        self.assertIn("particle 1 left the domain at step 18", result.stderr)
        self.assertEqual(self.rows_of("out/stats.csv")[-1]["lost"], "1")


class MessageTest(ProgramTest):
    def test_quiet_prints_nothing(self):
        result = self.simulate("--quiet", steps=10)
        self.assertEqual((result.stdout, result.stderr), ("", ""))

    def test_auto_says_which_back_end_it_took_and_why(self):
        result = self.particles("pile.yaml", "--steps", 0, "--out", "out", env={"CUDA_VISIBLE_DEVICES": ""})
        self.assertRegex(result.stderr, r"back end cpu \(.+\), because \w+")

    def test_cuda_without_a_gpu_is_an_error(self):
        result = self.particles("pile.yaml", "--steps", 0, "--out", "out", "--backend", "cuda",
                                env={"CUDA_VISIBLE_DEVICES": ""}, status=BAD_INPUT)
        self.assertIn("needs a GPU", result.stderr)
        self.assertEqual(self.names_in("."), ["pile.yaml"])

    def test_a_pipe_gets_no_terminal_codes(self):
        result = self.simulate("--format", "none", steps=20000)
        self.assertIn(f"40 particles, 20000 steps of {DT:g} s", result.stderr)
        self.assertNotIn("\x1b", result.stderr)

    def test_a_terminal_gets_a_bar_with_the_rate_and_the_time_left(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        # The run is endless, so a machine of any speed shows a bar.
        endless = [PROGRAM, "gas", "--count", "50", "--steps", "1e12", "--out", "out", "--backend", "cpu",
                   "--threads", "1"]
        with subprocess.Popen(endless, cwd=self.folder, stderr=terminal) as run:
            os.close(terminal)
            shown = b""
            try:
                while b"left\x1b[K" not in shown:
                    shown += os.read(screen, 1000)
            finally:
                run.kill()
        self.assertRegex(shown, re.compile(rb"\r\[[#.]{20}\] +0 % +\S+ particle-steps/s +\d+:\d\d:\d\d left"))
