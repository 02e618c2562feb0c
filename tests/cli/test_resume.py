"""Checkpoints, signals and --resume."""

import os
import shutil
import signal

from long_run import NEAR_SINK, ON_CPU, LongRunTest
from support import BAD_INPUT, PROGRAM, RUN_FAILED, placed, sets

EVERY = ["--frame-every", 100, "--stats-every", 30]
ENDLESS = ["--steps", 10**9, "--out", "out", *EVERY, *ON_CPU]


class SignalTest(LongRunTest):
    def assert_resumes(self):
        steps = self.step_of("out/checkpoint.snap") + 250
        self.assertIn("resuming at step", self.mill(*EVERY, "--resume", steps=steps).stderr)
        self.mill(*EVERY, "--force", steps=steps, out="whole")
        self.assert_same_folders("out", "whole")
        self.assertNotIn("checkpoint.snap", self.names_in("out"))

    def test_a_signal_writes_a_checkpoint_and_is_the_exit_status(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1, signal.SIGHUP, signal.SIGXCPU):
            with self.subTest(number.name):
                run = self.start(*ENDLESS, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
                self.wait_for("out/frames/step_0000000200.vtp", run)
                run.send_signal(number)
                printed, errors = run.communicate(timeout=60)
                self.assertEqual((run.returncode, printed), (128 + number, ""))
                self.assert_mentions(errors, f"stopped at step {self.step_of('out/checkpoint.snap')} ", "--resume")
                self.assertNotIn("final.snap", self.names_in("out"))
                self.assertIn("flow.vti", self.names_in("out/fields"))
                self.assert_resumes()
                shutil.rmtree(self.folder / "out")

    def test_more_signals_and_a_closed_pipe_do_not_cost_the_checkpoint(self):
        reader, writer = os.pipe()
        run = self.start(*ENDLESS, stderr=writer)
        os.close(writer)
        self.wait_for("out/frames/step_0000000200.vtp", run)
        os.close(reader)
        while run.poll() is None:
            run.terminate()
        self.assertEqual(run.returncode, 128 + signal.SIGTERM)
        self.assert_resumes()

    def test_a_signal_is_not_kept_waiting_for_the_next_frame(self):
        run = self.start("--steps", 10**12, "--out", "out", *ON_CPU)
        self.wait_for("out/frames.pvd", run)
        run.terminate()
        self.assertEqual(run.wait(timeout=60), 128 + signal.SIGTERM)

    def test_nor_by_steps_that_turn_slow_as_an_emitter_starts(self):
        pour = sets("particles=[]", "emitters.feed.from=2", "sinks=null", "emitters.feed.count_rate=1e4",
                    "walls.paddle=null", "walls.table={material: steel, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}")
        run = self.start("--steps", 10**12, "--out", "out", *pour, *ON_CPU)
        self.assertTrue(any("found no room" in line for line in run.stderr))
        run.terminate()
        self.assertEqual(run.wait(timeout=60), 128 + signal.SIGTERM)
        self.assertLess(self.step_of("out/checkpoint.snap"), 230000)

    def test_under_nohup_a_hang_up_is_ignored(self):
        run = self.start(*ENDLESS, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
        self.wait_for("out/frames.pvd", run)
        run.send_signal(signal.SIGHUP)
        run.terminate()
        self.assertEqual(run.wait(timeout=60), 128 + signal.SIGTERM)

    def test_a_signal_while_the_scene_loads_ends_the_program_at_once(self):
        (self.folder / "mill.yaml").unlink()
        os.mkfifo(self.folder / "mill.yaml")
        run = self.start(*ENDLESS)
        with open(self.folder / "mill.yaml", "wb"):
            run.send_signal(signal.SIGUSR1)
            self.assertEqual(run.wait(timeout=60), 128 + signal.SIGUSR1)
        self.assertNotIn("out", self.names_in("."))

    def test_a_folder_in_use_is_refused_until_its_run_dies(self):
        run = self.start(*ENDLESS, "--checkpoint-every", 100)
        self.wait_for("out/checkpoint.snap", run)
        run.send_signal(signal.SIGSTOP)
        os.waitpid(run.pid, os.WUNTRACED)
        before = self.contents_of("out")
        for extra in ([], ["--resume"], ["--force"]):
            self.assert_refused(["mill.yaml", *ENDLESS, *extra], "out is in use by another run")
        self.assertEqual(self.contents_of("out"), before)
        run.kill()
        run.wait()
        self.assert_resumes()


class ResumeTest(LongRunTest):
    RUN = [*EVERY, "--checkpoint-every", 400]

    def run_to(self, steps, *arguments, **options):
        return self.mill(*self.RUN, *arguments, steps=steps, **options)

    def break_off(self, *arguments):
        """Leaves `out` with a checkpoint at step 400 and output up to 700, and the same run whole."""
        self.run_to(700, *arguments, out="whole")
        shutil.copytree(self.folder / "whole", self.folder / "out")
        (self.folder / "out/final.snap").unlink()

    def assert_not_resumed(self, arguments, *parts, steps=700):
        before = self.contents_of("out")
        self.assert_mentions(self.run_to(steps, "--resume", *arguments, status=BAD_INPUT).stderr, *parts)
        self.assertEqual(self.contents_of("out"), before)

    def test_a_checkpoint_is_the_snapshot_of_its_step(self):
        self.mill("--checkpoint-every", "0.004s", steps=700)
        self.mill("--format", "none", steps=400, out="short")
        self.simulate(scene="out/checkpoint.snap", out="same")
        self.assertEqual(self.bytes_of("same/final.snap"), self.bytes_of("short/final.snap"))

    def test_with_no_checkpoint_it_starts(self):
        self.assertIn("no checkpoint yet", self.run_to(300, "--resume").stderr)
        (self.folder / "out/final.snap").unlink()
        self.run_to(300, "--resume")
        self.run_to(300, out="whole")
        self.assert_same_folders("out", "whole")

    def test_it_starts_too_if_only_the_copy_of_a_mesh_was_written(self):
        self.run_to(300, out="whole")
        self.write("out/scene.yaml.wall2.stl", self.bytes_of("whole/scene.yaml.wall2.stl"))
        self.write("out/run.lock", "")
        self.run_to(300, "--resume")
        self.assert_same_folders("out", "whole")

    def test_only_what_follows_the_checkpoint_is_made_again(self):
        self.break_off()
        early = self.folder / "out/frames/step_0000000300.vtp"
        os.utime(early, (0, 0))
        for name in ("frames/step_0000000500.vtp", "frames/walls_0000000400.vtp", "frames.pvd",
                     "frames/step_0000000600.vtp.partial", "checkpoint.snap.partial", "maps/table.vtp",
                     "fields/flow.csv.partial", "final.loads"):
            self.write(f"out/{name}", "torn")
        self.write("out/stats.csv", self.bytes_of("out/stats.csv")[:-40])
        self.assertIn("resuming at step 400", self.run_to(700, "--resume").stderr)
        self.assert_same_folders("out", "whole")
        self.assertEqual(early.stat().st_mtime, 0)

    def test_a_finished_run_is_left_as_it_is(self):
        self.run_to(700)
        files = [path for path in (self.folder / "out").rglob("*") if path.is_file()]
        for path in files:
            os.utime(path, (0, 0))
        self.assertIn("Reached step 700", self.run_to(700, "--resume").stdout)
        self.assertEqual({path.stat().st_mtime for path in files}, {0})

    def test_a_finished_run_can_be_made_longer(self):
        self.mill(*EVERY, steps=0)
        for step, last in ((0, 250), (250, 255), (255, 300), (300, 700)):
            self.assertIn(f"resuming at step {step}", self.mill(*EVERY, "--resume", steps=last).stderr)
        self.mill(*EVERY, steps=700, out="whole")
        self.assert_same_folders("out", "whole")

    def test_only_a_longer_run_needs_the_last_loads(self):
        self.run_to(710, out="other")
        self.run_to(700)
        sound = self.bytes_of("out/final.loads")
        for content in (sound[:-1], sound[:99] + bytes([sound[99] ^ 1]) + sound[100:],
                        self.bytes_of("other/final.loads")):
            self.write("out/final.loads", content)
            self.assert_not_resumed([], "out/final.loads: is damaged", steps=800)
        (self.folder / "out/final.loads").unlink()
        self.assert_not_resumed([], "out/final.loads: is missing", steps=800)
        self.assertIn("Reached step 700", self.run_to(700, "--resume").stdout)

    def test_a_log_is_cut_back_and_refused_if_it_lacks_rows(self):
        self.break_off(*NEAR_SINK)
        lines = self.text_of("out/sinks/bin.csv").splitlines(keepends=True)
        self.assertTrue(float(lines[3].split(",")[0]) < 0.004 < float(lines[-2].split(",")[0]))
        for content, message in ((lines[:3], "bin.csv: its rows up to step 400 do not add up"),
                                 (lines[:2] + lines[3:], "do not add up"), (lines[1:], "bin.csv:1: the header")):
            with self.subTest(message):
                self.write("out/sinks/bin.csv", "".join(content))
                self.assert_not_resumed(NEAR_SINK, message)
        self.write("out/sinks/bin.csv", "".join(lines)[:-9])
        self.run_to(700, *NEAR_SINK, "--resume")
        self.assert_same_folders("out", "whole")

    def test_a_run_can_end_sooner_but_not_before_its_checkpoint(self):
        self.break_off()
        self.assert_not_resumed([], "out/checkpoint.snap: is at step 400", steps=399)
        self.run_to(400, "--resume")
        self.run_to(400, out="short")
        self.assert_same_folders("out", "short")

    def test_force_on_the_command_line_does_not_cost_the_checkpoint(self):
        self.break_off()
        self.assert_not_resumed(["--force", "--seed", 2], "another scene")
        self.assertIn("resuming at step 400", self.run_to(700, "--force", "--resume").stderr)
        self.assert_same_folders("out", "whole")

    def test_nor_a_finished_run_that_was_to_be_made_longer(self):
        self.mill(steps=300)
        before = self.contents_of("out")
        self.assertIn("--frame-every 3'", self.mill("--resume", "--force", steps=600, status=BAD_INPUT).stderr)
        self.assertEqual(self.contents_of("out"), before)

    def test_an_export_among_the_frames_is_the_users(self):
        self.run_to(100)
        self.particles("export", "out/final.snap", "out/frames/step_0000000100.csv")
        for option in ("--resume", "--force"):
            self.run_to(200, option)
            self.assertIn("step_0000000100.csv", self.names_in("out/frames"))

    def test_without_resume_the_checkpoint_is_pointed_out(self):
        self.break_off()
        self.assertIn("add --resume", self.run_to(700, status=BAD_INPUT).stderr)

    def test_another_scene_is_refused(self):
        self.break_off()
        for change in (["--seed", 2], ["--count", 200], sets("materials.sand.friction=0.51"),
                       sets("particles.grains.velocity=[0, 0, -1e-3]"), sets("emitters.feed.until=5")):
            with self.subTest(change):
                self.assert_not_resumed(change, "cannot resume in out", "another scene")
        self.write("paddle.obj", self.text_of("paddle.obj").replace("0.003", "0.0031"))
        self.assert_not_resumed([], "another scene")

    def test_another_scene_is_refused_before_the_first_checkpoint_too(self):
        self.run_to(300)
        self.assert_not_resumed(["--seed", 2], "another scene")
        self.run_to(300, "--seed", 2, "--resume", "--force")

    def test_the_same_scene_may_have_moved_and_been_retyped(self):
        self.break_off()
        self.write("mill.yaml", "# A comment\n" + self.text_of("mill.yaml").replace("1e7", "10000000"))
        moved = self.folder / "moved"
        (self.folder / "out").rename(moved)
        self.run_to(700, "--resume", out=moved)
        self.assert_same_folders("moved", "whole")

    def test_other_output_is_refused_by_name(self):
        self.break_off()
        self.assert_not_resumed(["--frame-every", 50], "has '--frame-every 100', and this one has '--frame-every 50'")
        self.assert_not_resumed(["--stats-every", 3], "--stats-every 30")
        self.assert_not_resumed(["--format", "vtp,csv"], "'--format vtp'")

    def test_a_checkpoint_that_is_damaged_or_foreign_is_refused(self):
        self.break_off()
        sound = self.bytes_of("out/checkpoint.snap")
        self.run_to(400, *sets("gravity=[0, 0, -99]"), out="other")
        self.simulate(steps=400, out="pile")
        for content, message in ((sound[:-1], "cut off"), (b"", "not a snapshot"),
                                 (sound[:5000] + bytes([sound[5000] ^ 4]) + sound[5001:], "checksum"),
                                 (self.bytes_of("other/final.snap"), "another scene"),
                                 (self.bytes_of("pile/final.snap"), "another scene")):
            with self.subTest(message):
                self.write("out/checkpoint.snap", content)
                self.assert_not_resumed([], "out/checkpoint.snap", message)
        self.run_to(700, "--force")
        self.assert_same_folders("out", "whole")

    def test_a_checkpoint_alone_is_a_scene_but_no_run(self):
        self.break_off()
        (self.folder / "out/scene.yaml").unlink()
        self.assert_not_resumed(["--force"], "scene.yaml is gone")
        self.assert_refused(["out/checkpoint.snap", "--steps", 300, "--out", "out", "--force"], "this scene's input")
        self.simulate(scene="out/checkpoint.snap", steps=300, out="rest")
        self.assertEqual(self.bytes_of("rest/final.snap"), self.bytes_of("whole/final.snap"))

    def test_statistics_that_lack_earlier_rows_are_refused(self):
        self.break_off()
        lines = self.text_of("out/stats.csv").splitlines(keepends=True)
        for content, message in ((lines[:5], "stats.csv:6: the row of step 120 is missing"),
                                 (lines[:14] + [lines[14][:-9]], "stats.csv:15: the row of step 390 is missing"),
                                 ([line.replace(",", ";") for line in lines], "stats.csv:1: the header has changed")):
            with self.subTest(message):
                self.write("out/stats.csv", "".join(content))
                self.assert_not_resumed([], message)

    def test_frames_that_were_removed_to_make_room_are_no_longer_listed(self):
        self.break_off()
        shutil.rmtree(self.folder / "out/frames")
        self.assertIn("4 of the earlier frames are gone", self.run_to(700, "--resume").stderr)
        listed = [line for line in self.text_of("whole/frames.pvd").splitlines()
                  if not any(f"_{step:010}.vtp" in line for step in (0, 100, 200, 300))]
        self.assertEqual(self.text_of("out/frames.pvd").splitlines(), listed)
        self.assertEqual(self.bytes_of("out/final.snap"), self.bytes_of("whole/final.snap"))

    def test_a_changed_run_from_a_snapshot(self):
        self.mill(steps=130, out="first")
        options = [*self.RUN, *sets("dt=8e-6", "walls.paddle.motion.rotate.rpm=-200", "emitters.feed.count_rate=900")]
        for out in ("out", "whole"):
            self.simulate(*options, scene="first/final.snap", steps=600, out=out)
        (self.folder / "out/final.snap").unlink()
        self.simulate(*options, "--resume", scene="first/final.snap", steps=600)
        self.assert_same_folders("out", "whole")

    def test_a_run_from_the_folders_own_final_snapshot_goes_no_further_than_asked(self):
        self.mill(steps=130)
        start = self.bytes_of("out/final.snap")
        command = [*self.RUN, "--force"]
        self.simulate(*command, scene="out/final.snap", steps=600)
        whole = self.contents_of("out")
        self.write("out/final.snap", start)
        self.simulate(*command, "--resume", scene="out/final.snap", steps=600)
        self.assertEqual(self.contents_of("out"), whole)
        self.simulate(*command, "--resume", scene="out/final.snap", steps=600, status=BAD_INPUT)
        self.assertEqual(self.contents_of("out"), whole)

    def test_an_unstable_run_keeps_its_last_sound_checkpoint(self):
        crash = [*sets(placed([[0, 0, 0.0102]], velocity=[0, 0, -100]), "materials.sand.young=1e5"),
                 "--checkpoint-every", 1, "--resume"]
        first, again = (self.simulate(*crash, steps=100, status=RUN_FAILED).stderr.splitlines()[-1] for _ in "ab")
        self.assertIn("unstable at step 21", first)
        self.assertEqual((again, self.step_of("out/checkpoint.snap")), (first, 20))


class SlurmTest(LongRunTest):
    SCRIPT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "../../examples/long-run.slurm")

    def submit(self, steps):
        """As Slurm starts it, with an scontrol that notes its arguments."""
        self.write("bin/scontrol", '#!/bin/sh\necho "$@" >> requests\n')
        (self.folder / "bin/scontrol").chmod(0o755)
        path = os.pathsep.join([str(self.folder / "bin"), os.path.dirname(PROGRAM), os.environ["PATH"]])
        return self.launch(["bash", self.SCRIPT, "mill.yaml", "--steps", steps, "--out", "my out", *EVERY, *ON_CPU],
                           env={**os.environ, "PATH": path, "SLURM_JOB_ID": "42"})

    def test_the_warning_of_the_time_limit_requeues_the_job_and_it_resumes(self):
        job = self.submit(10**9)
        self.wait_for("my out/frames/step_0000000200.vtp", job)
        job.send_signal(signal.SIGUSR1)
        job.wait(timeout=60)
        self.assertEqual(self.text_of("requests"), "requeue 42\n")
        steps = self.step_of("my out/checkpoint.snap") + 200
        self.assertEqual(self.submit(steps).wait(timeout=60), 0)
        self.mill(*EVERY, steps=steps, out="whole")
        self.assert_same_folders("my out", "whole")
        self.assertEqual(self.text_of("requests"), "requeue 42\n")

    def test_a_cancelled_job_writes_a_checkpoint_and_stays_cancelled(self):
        job = self.submit(10**9)
        self.wait_for("my out/frames/step_0000000200.vtp", job)
        job.terminate()
        self.assertEqual(job.wait(timeout=60), 128 + signal.SIGTERM)
        self.assertIn("checkpoint.snap", self.names_in("my out"))
        self.assertNotIn("requests", self.names_in("."))

    def test_a_job_that_fails_is_not_requeued(self):
        self.assertEqual(self.submit("many").wait(timeout=60), BAD_INPUT)
        self.assertNotIn("requests", self.names_in("."))
