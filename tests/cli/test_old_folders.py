"""--resume on a folder that release 0.2 wrote."""

import os
import shutil
import subprocess
from pathlib import Path

from support import BAD_INPUT, PROGRAM, ProgramTest

OLD = Path(__file__).resolve().parent.parent / "data/release-0.2"
OUTPUT = ["--format", "vtp,csv", "--frame-every", 500, "--stats-every", 250]
ONE_PARTICLE = """\
domain: {min: [-1, -1, -1], max: [1, 1, 1]}
group_names: [feed]
materials: {sand: {density: 2500, young: 1e7, poisson: 0.3, restitution: 0.5, friction: 0.5}}
particles: [{file: one.csv}]
emitters: [{name: feed, radius: 0.001, count_rate: 1, region: {sphere: {center: [0, 0, 0], radius: 0.1}}}]
"""


class OldFolderTest(ProgramTest):
    """The run has 1,500 steps, and a checkpoint at step 800."""

    def copy(self, out, *without):
        shutil.copytree(OLD / "pour", self.folder / out, ignore=shutil.ignore_patterns(*without))

    def pour(self, *arguments, **options):
        return self.simulate(*OUTPUT, *arguments, scene=OLD / "pour.yaml", **options)

    def refusal(self, *arguments, steps=1500, out="out"):
        before = self.contents_of(out)
        message = self.pour("--resume", *arguments, steps=steps, out=out, status=BAD_INPUT).stderr
        self.assertEqual(self.contents_of(out), before)
        self.assertIn("release 0.2 wrote it", message)
        return message

    def obey(self, message):
        path = os.pathsep.join([os.path.dirname(PROGRAM), os.environ["PATH"]])
        subprocess.run(message.split("run:\n")[1], shell=True, check=True, cwd=self.folder, capture_output=True,
                       env={**os.environ, "PATH": path})

    def assert_identical(self, first, second):
        self.assertIn("Identical", self.particles("compare", f"{first}/final.snap", f"{second}/final.snap").stdout)

    def assert_continued(self, out):
        self.simulate("--force", scene=OLD / "pour/checkpoint.snap", steps=700, out="direct")
        self.assert_identical(out, "direct")

    def test_the_command_that_it_gives_goes_on_from_the_checkpoint(self):
        self.copy("out", "final.snap")
        message = self.refusal()
        self.assertEqual(message.splitlines()[-1], "  particles out/checkpoint.snap --steps 700 --out out-continued "
                         "--format vtp,csv --frame-every 500 --stats-every 250 --resume")
        self.assertEqual(self.refusal("--force"), message)
        self.obey(message)
        self.assert_continued("out-continued")
        self.assertEqual([int(row["step"]) for row in self.rows_of("out-continued/stats.csv")],
                         [800, 1000, 1250, 1500])
        self.assertEqual(sorted(name for name in self.names_in("out-continued/frames") if name.endswith(".csv")),
                         [f"step_{step:010}.csv" for step in (800, 1000, 1500)])

    def test_the_message_says_that_the_command_is_for_the_folders_own_scene(self):
        self.copy("out", "final.snap")
        message = self.refusal("--set", "gravity=[0, 0, -1]")
        self.assertIn("the scene and options of that run in place of those given now", message)
        self.obey(message)
        self.assert_continued("out-continued")

    def test_ages_that_a_file_gave_are_not_taken_for_unknown_ones(self):
        for out, age in (("young", 0), ("old", 5)):
            self.write("one.csv", f"x,y,z,radius,group,age\n0,0,0.5,0.001,feed,{age}\n")
            self.write("one.yaml", ONE_PARTICLE)
            self.simulate(scene="one.yaml", steps=1, out=out)
        self.assertIn("birth_time", self.particles("compare", "young/final.snap", "old/final.snap", status=1).stdout)

    def test_any_name_of_a_folder_stays_a_name(self):
        for name in ("it's $(touch x) *", "-out", "two\nlines"):
            with self.subTest(name):
                self.copy(name, "final.snap")
                self.obey(self.refusal(out=name + "/"))
                self.assert_continued(f"./{name}-continued")
        self.assertNotIn("x", self.names_in("."))

    def test_the_command_has_the_options_that_the_run_had(self):
        self.copy("out", "final.snap")
        scene = self.text_of("out/scene.yaml")
        for color, given in (("of the scene", ""), ("speed", " --color speed")):
            self.write("out/scene.yaml", scene.replace("vtp,csv", "png").replace(
                "--stats-every 250\n", f"--stats-every 250\n#   --size 160x120 --color {color}\n"))
            self.assertIn(f" --format png --frame-every 500 --stats-every 250 --size 160x120{given} --resume\n",
                          self.refusal())

    def test_a_checkpoint_beyond_the_last_step_gets_no_command(self):
        self.copy("out", "final.snap")
        self.assertIn("checkpoint is at step 800, so there is nothing to run up to step 799", self.refusal(steps=799))

    def test_a_finished_run_is_kept_and_can_be_made_longer_elsewhere(self):
        self.copy("out", "checkpoint.snap")
        for force in ([], ["--force"]):
            self.assertIn("has ended, at step 1500, so there is nothing to run", self.refusal(*force))
        self.obey(self.refusal(steps=1600))
        self.simulate(scene=OLD / "pour/final.snap", steps=100, out="direct")
        self.assert_identical("out-continued", "direct")

    def test_a_run_with_no_checkpoint_is_replaced_only_by_force(self):
        self.copy("out", "*.snap")
        self.assertIn("has no checkpoint", self.refusal())
        self.pour("--resume", "--force", steps=1500)
        self.pour(steps=1500, out="whole")
        self.assertEqual(self.contents_of("out"), self.contents_of("whole"))

    def test_a_damaged_checkpoint_is_named(self):
        self.copy("out", "final.snap")
        self.write("out/checkpoint.snap", self.bytes_of("out/checkpoint.snap")[:-1])
        self.assertIn("out/checkpoint.snap: the snapshot is damaged",
                      self.pour("--resume", "--force", steps=1500, status=BAD_INPUT).stderr)
