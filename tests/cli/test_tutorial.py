"""Runs every command of docs/tutorial.md as written, and checks what the text says of the results."""

import math
import os
import re
import shutil
import subprocess
import xml.etree.ElementTree as ElementTree
from pathlib import Path
from statistics import fmean

from support import PROGRAM, ProgramTest

TOP = Path(__file__).resolve().parents[2]
TEXT = (TOP / "docs/tutorial.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^ *```(\w*)\n(.*?)^ *```$", TEXT, re.MULTILINE | re.DOTALL)


def quoted(phrase):
    """The number that the text has where the phrase has {}."""
    pattern = r"\s+".join(re.escape(word) for word in phrase.split()).replace(r"\{\}", r"([\d.,]+)")
    (figure,) = re.findall(pattern, TEXT)
    return float(figure.replace(",", ""))


class TutorialTest(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(TOP / "examples", self.folder / "examples")

    def shell(self, commands):
        """With nothing on the PATH but the program and awk."""
        tools = self.folder / "tools"
        if not tools.exists():
            tools.mkdir()
            (tools / "particles").symlink_to(PROGRAM)
            (tools / "awk").symlink_to(shutil.which("awk"))
        env = {**os.environ, "PATH": str(tools), "OMP_NUM_THREADS": "1"}
        result = subprocess.run(["/bin/sh", "-ec", commands], cwd=self.folder, env=env, check=False,
                                capture_output=True, encoding="utf-8")
        self.assertEqual(result.returncode, 0, commands + result.stderr)
        self.assertNotIn("warning", result.stderr)
        return result.stdout

    def follow(self):
        """A text block holds lines that the commands before it print. Runs are exact, so the digits are too."""
        printed = ""
        for language, block in BLOCKS:
            self.assertIn(language, ("sh", "text", "yaml"))
            if language == "sh":
                printed = self.shell(block)
            for line in block.splitlines() if language == "text" else []:
                with self.subTest(line):
                    self.assertIn(line.split(), [other.split() for other in printed.splitlines()])

    def check_filling(self):
        rows = self.rows_of("filled/stats.csv")
        last = rows[-1]
        self.assert_near(last["mass"], quoted("{} kg of gravel arrives"), 0.001)
        self.assertEqual(round(int(last["count"]), -2), quoted("holds about {} grains"))
        self.assertEqual(round(100 * float(last["max_overlap"])), quoted("about {} % once"))
        full = next(row for row in rows if row["count"] == last["count"])
        self.assert_near(full["time"], quoted("The feed lasts {} s"), 0.04)
        weight = quoted("weight of {} N")
        self.assert_near(9.81 * float(last["mass"]), weight, 0.005)
        self.assert_near(-float(last["hopper_mean_fz"]) - float(last["gate_mean_fz"]), weight, 0.01)

    def check_experiments(self):
        steel, lined = map(float, re.findall(r"^([\d.]+) kg/s$", TEXT, re.MULTILINE))
        self.assertAlmostEqual(100 * (lined / steel - 1), quoted("about {} % faster"), delta=2.5)
        for run in ("steel", "lined"):
            last = self.rows_of(f"{run}/stats.csv")[-1]
            self.assertEqual((last["lost"], float(last["gate_fz"])), ("0", 0))

    def check_frames(self):
        series = list(ElementTree.parse(self.folder / "steel/frames.pvd").iter("DataSet"))
        files = {entry.get("name"): entry.get("file") for entry in series}
        table = re.findall(r"^\| `(\w+)` \|(.*)$", TEXT, re.MULTILINE)
        self.assertEqual([part for part, _ in table], list(files))
        for part, advice in table:
            for array in re.findall(r"`(\w+)`", advice):
                self.assertIn(f'Name="{array}"'.encode(), self.bytes_of("steel/" + files[part]))
        times = sorted({float(entry.get("timestep")) for entry in series})
        self.assert_near(times[3] - times[2], quoted("They are {} s apart"), 0.01)
        self.assertEqual(sum(name.endswith(".png") for name in self.names_in("steel/frames")), len(times))

    def check_wear(self):
        depth = float(re.search(r"^funnel (\S+) m", TEXT, re.MULTILINE)[1])
        seconds = 3600 * quoted("mm in {} hours")
        self.assertAlmostEqual(1000 * depth * seconds / quoted("depths after {} s"), quoted("loses about {} mm"),
                               delta=0.05)
        sides = [math.sqrt(float(cell["area"])) for cell in self.rows_of("lined/maps/hopper.csv")]
        self.assert_near(1000 * fmean(sides), quoted("about {} mm across"), 0.1)
        self.assertIn(b'Name="wear_depth"', self.bytes_of("lined/maps/hopper.vtp"))

    def test_the_commands_give_what_the_text_says(self):
        self.follow()
        self.check_filling()
        self.check_experiments()
        self.check_frames()
        self.check_wear()

    def test_the_scene_in_the_text_is_the_file_less_its_title(self):
        shown = [block for language, block in BLOCKS if language == "yaml"]
        self.assertEqual(shown, [self.text_of("examples/hopper.yaml").split("\n", 1)[1]])

    def test_the_drawing_has_the_sizes_in_the_text(self):
        corners = [[float(word) for word in line.split()[1:]]
                   for line in self.text_of("examples/hopper.stl").splitlines() if "vertex" in line]
        self.assertEqual(2 * max(x for x, _, _ in corners), quoted("a bin {} mm square"))
        self.assertEqual(max(z for _, _, z in corners), quoted("and {} mm tall"))
        self.assertEqual(2 * max(x for x, _, z in corners if z == 0), quoted("an outlet {} mm square"))

    def test_the_scene_is_refused_without_its_scale(self):
        self.write("examples/hopper.yaml", self.text_of("examples/hopper.yaml").replace(", scale: 0.001", ""))
        self.assert_refused(["info", "examples/hopper.yaml"], f"{quoted('would be {} m tall'):g} m", "scale: 0.001")
