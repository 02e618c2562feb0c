"""A disk that is full or cannot be written, and what reaches it before a checkpoint counts."""

import re
import resource
import shutil
import subprocess

from long_run import ON_CPU, LongRunTest
from support import PROGRAM, RUN_FAILED, SANITIZED

INTERVALS = ["--frame-every", 100, "--checkpoint-every", 200]
RUN = ["--steps", 1500, *INTERVALS]
NO_SPACE = r"cannot write disk/out/\S+: No space left on device; it needs [\d.]+ \w+, with [\d.]+ \w+ free\n"


class FullDiskTest(LongRunTest):
    def on_small_disk(self, options, script):
        """Runs a script whose arguments are a run into `disk`, which exists only meanwhile."""
        (self.folder / "disk").mkdir(exist_ok=True)
        inside = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
        mount = f"mount -t tmpfs -o {options} none disk"
        if subprocess.run([*inside, mount], cwd=self.folder, capture_output=True, check=False).returncode != 0:
            self.skipTest("this user cannot mount a small disk")
        run = self.launch([*inside, f"{mount}; {script}", "sh", PROGRAM, "mill.yaml", *RUN, *ON_CPU, "--out",
                           "disk/out"])
        errors = run.communicate()[1]
        return run.returncode, errors

    def fill_disk(self, size, command):
        """Returns what the run said, and leaves what it wrote in `out`."""
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        status, errors = self.on_small_disk(f"size={size}", f"{command}; status=$?; cp -r disk/out .; exit $status")
        self.assertEqual(status, RUN_FAILED, errors)
        self.assertRegex(errors, NO_SPACE)
        self.assertEqual([name for name in self.contents_of("out") if name.endswith(".partial")], [])
        return errors

    def test_it_says_what_is_needed_and_the_run_resumes_once_there_is_room(self):
        self.mill(*RUN, steps=None, out="whole")
        # Later frames may take the room of a run's first checkpoint, so that one is written beforehand.
        self.mill(*INTERVALS, steps=200, out="begun")
        for name in ("final.snap", "final.loads"):
            (self.folder / "begun" / name).unlink()
        for size in ("230k", "280k", "330k"):
            with self.subTest(size):
                errors = self.fill_disk(size, 'cp -r begun disk/out && "$@" --resume')
                self.assertRegex(errors, NO_SPACE + ".*--resume")
                self.assertIn("resuming at step", self.mill(*RUN, "--resume", steps=None).stderr)
                self.assert_same_folders("out", "whole")

    def test_a_new_run_offers_to_resume_only_if_a_checkpoint_fitted(self):
        self.mill(*RUN, steps=None, out="whole")
        # At 230k it races with the frames before the next checkpoint, which waits for it.
        for size, may_fit in (("120k", [False]), ("230k", [False, True]), ("280k", [True]), ("330k", [True])):
            with self.subTest(size):
                errors = self.fill_disk(size, '"$@"')
                has_checkpoint = (self.folder / "out/checkpoint.snap").exists()
                self.assertIn(has_checkpoint, may_fit, errors)
                self.assertEqual("--resume" in errors, has_checkpoint, errors)
                self.assertEqual("resuming at step" in self.mill(*RUN, "--resume", steps=None).stderr, has_checkpoint)
                self.assert_same_folders("out", "whole")

    def test_a_folder_that_cannot_be_written(self):
        status, errors = self.on_small_disk("ro", '"$@"')
        self.assertEqual(status, RUN_FAILED)
        self.assertIn("cannot write disk/out: Read-only file system", errors)

    def test_a_checkpoint_that_does_not_fit_leaves_the_last_one_whole(self):
        options = "--format", "none", "--stats-every", 1000, "--checkpoint-every", 200
        self.mill(*options, steps=200)
        self.mill(*options, steps=1000, out="whole")
        (self.folder / "out/final.snap").unlink()
        before = self.bytes_of("out/checkpoint.snap")
        needed = len(self.bytes_of("whole/checkpoint.snap"))
        result = self.mill(*options, "--resume", "--checkpoint-every", 1000, steps=1000, status=RUN_FAILED,
                           preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (needed - 1000, needed - 1000)))
        self.assertIn(f"out/checkpoint.snap: File too large; it needs {needed / 1000:.3g} kB", result.stderr)
        self.assertEqual(self.bytes_of("out/checkpoint.snap"), before)
        self.mill(*options, "--resume", steps=1000)
        self.assert_same_folders("out", "whole")


class SyncTest(LongRunTest):
    def test_a_checkpoint_and_all_before_it_are_synced_before_it_replaces_the_last(self):
        if shutil.which("strace") is None or SANITIZED:
            self.skipTest("needs strace, and no leak checker")
        run = self.launch(["strace", "-f", "-y", "-o", "calls", "-e", "trace=fsync,/^rename", PROGRAM, "mill.yaml",
                           *RUN, *ON_CPU, "--out", "out"])
        self.assertEqual(run.wait(), 0)
        synced, steps = [], iter([*range(200, 1500, 200), 1500])
        for call in self.text_of("calls").splitlines():
            synced += re.findall(r"fsync\(\d+<.*/out/?(.*?)>", call)
            snapshot = re.search(r'rename.*"out/(\w+\.snap\.partial)"', call)
            if snapshot is not None:
                step = next(steps)
                frames = {f"frames/{part}_{earlier:010}.vtp" for part in ("step", "walls")
                          for earlier in range((step - 1) // 200 * 200, step, 100)}
                self.assertLessEqual({snapshot[1], "stats.csv", "frames.pvd", "frames", "", *frames, "maps",
                                      "maps/table.vtp", "fields/flow.csv", "sinks", "sinks/bin.csv"}, set(synced))
                synced = []
        self.assertEqual((next(steps, None), synced), (None, [""]))
