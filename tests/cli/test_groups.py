"""The columns group and age: in frames, in particle files and in probes."""

import json
import shutil
import subprocess
import unittest

from support import DT, placed, sets
from vtp import VtpTest

ODD_NAME = '=<a b="é">&, 砂'
PEG = "particles.peg={material: steel, radius: 0.002, positions: [[0.03, 0, 0.01]], frozen: true}"
TAP = "emitters.tap={material: sand, radius: 0.001, count_rate: 400, velocity: [0, 0, -1], " \
      "region: {box: {min: [-0.04, -0.04, 0.0589], max: [-0.01, -0.01, 0.0611]}}}"
FRAME = "out/frames/step_0000002000"


def names_in(frame, array):
    names = frame.GetFieldData().GetAbstractArray(array)
    return [names.GetValue(k) for k in range(names.GetNumberOfValues())]


class FrameTest(VtpTest):
    def pour(self, *more, steps=2000, **options):
        self.simulate(*sets(PEG, TAP, "gravity=[0, 0, 0]"), "--format", "vtp,csv,dump", "--frame-every", 1000,
                      *more, steps=steps, **options)

    def test_every_format_has_the_group_and_the_age(self):
        self.pour()
        rows = self.rows_of(FRAME + ".csv")
        self.assertEqual(list(rows[0])[-4:], ["material", "frozen", "group", "age"])
        self.assertEqual([row["group"] for row in rows], ["grains"] * 40 + ["peg"] + ["tap"] * 4)
        ages = [float(row["age"]) for row in rows]
        self.assertEqual(ages[:41], [2000 * DT] * 41)
        for row in rows[41:]:  # which fall at 1 m/s
            self.assertAlmostEqual(float(row["age"]), 0.06 - float(row["z"]), delta=1.01e-4)
        numbers = [0] * 40 + [1] + [2] * 4

        frame = self.read_vtp(FRAME + ".vtp")
        data = frame.GetPointData()
        self.assertEqual([data.GetArrayName(k) for k in range(data.GetNumberOfArrays())],
                         "id radius material frozen velocity spin group age".split())
        self.assertEqual([data.GetArray("group").GetValue(k) for k in range(45)], numbers)
        self.assertEqual([data.GetArray("age").GetValue(k) for k in range(45)], ages)
        self.assertEqual(names_in(frame, "group_names"), ["grains", "peg", "tap"])
        self.assertEqual(names_in(frame, "material_names"), ["sand", "steel"])

        atoms = [line.split() for line in self.text_of(FRAME + ".dump").splitlines()[9:]]
        self.assertEqual([(int(atom[12]), float(atom[13])) for atom in atoms], list(zip(numbers, ages)))

        for extension in (".csv", ".vtp", ".dump"):
            self.particles("export", "out/final.snap", "a" + extension)
            self.assertEqual(self.bytes_of("a" + extension), self.bytes_of(FRAME + extension))
        self.assertEqual(self.info(scene="out/final.snap")["groups"], ["grains", "peg", "tap"])

    def test_a_resumed_run_has_the_same_frames(self):
        self.pour(out="whole")
        self.pour("--resume", steps=1000)
        self.pour("--resume")
        self.assertEqual(self.contents_of("out/frames"), self.contents_of("whole/frames"))

    def test_a_name_stays_text(self):
        self.simulate(*sets(f"particles.grains.name={json.dumps(ODD_NAME, ensure_ascii=False)}"), "--format", "vtp,csv")
        self.assertEqual(names_in(self.read_vtp("out/frames/step_0000000000.vtp"), "group_names"), [ODD_NAME])
        rows = self.rows_of("out/frames/step_0000000000.csv")
        self.assertEqual({row["group"] for row in rows}, {"'" + ODD_NAME})
        self.assertEqual(rows, self.exported(*sets(f"group_names={json.dumps(['first', ODD_NAME], ensure_ascii=False)}",
                                                   "particles=[{file: out/frames/step_0000000000.csv}]")))

    @unittest.skipUnless(shutil.which("lmp"), "LAMMPS is not installed")
    def test_lammps_reads_the_dump(self):
        self.pour()
        self.particles("export", "out/final.snap", "a.data")
        self.write("in", f"""
            units si
            atom_style sphere
            boundary f f f
            read_data a.data
            set group all x 0 y 0 z 0
            read_dump {FRAME}.dump 2000 x y z
            write_dump all custom seen id z modify sort id format float %.17g
            """)
        subprocess.run(["lmp", "-in", "in", "-log", "none"], cwd=self.folder, check=True, stdout=subprocess.DEVNULL)
        self.assertEqual([float(line.split()[1]) for line in self.text_of("seen").splitlines()[9:]],
                         [float(row["z"]) for row in self.rows_of(FRAME + ".csv")])


class ParticleFileTest(VtpTest):
    OWN = "particles=[{name: bed, material: sand, file: own.csv}]"
    NAMES = "group_names=[fine, coarse]"

    def origins(self, *overrides):
        return [(row["group"], float(row["age"])) for row in self.exported(*sets(self.OWN, *overrides))]

    def test_an_export_comes_back_new_and_with_no_warning(self):
        self.simulate(*sets(PEG), steps=100)
        self.particles("export", "out/final.snap", "own.csv")
        self.assertEqual(self.origins(), [("bed", 0)] * 41)
        self.assertEqual(self.info(*sets(self.OWN))["warnings"], [])

    def test_other_columns_of_those_names_are_passed_over(self):
        self.write("own.csv", "x,y,z,radius,group,age,age\n0,0,0.01,0.001,B 7,old,-3\n")
        self.assertEqual(self.origins(), [("bed", 0)])
        self.assert_mentions(" ".join(self.info(*sets(self.OWN))["warnings"]), "'group' is not used",
                             "'age' is not used")

    def test_with_group_names_they_are_read(self):
        self.write("own.csv", "Group,x,y,z,radius,age\ncoarse,0,0,0.01,0.001,2.5\n,0,0,0.02,0.001,\n"
                              "fine,0,0,0.03,0.001,0.125\n")
        self.assertEqual(self.origins(self.NAMES), [("coarse", 2.5), ("bed", 0), ("fine", 0.125)])
        self.simulate(*sets(self.OWN, self.NAMES), steps=100)
        self.assertEqual([float(row["age"]) for row in self.exported(scene="out/final.snap")],
                         [age + 100 * DT for age in (2.5, 0, 0.125)])

    def test_with_group_names_a_bad_cell_is_refused(self):
        for cells, cause in (("medium,1", "group: the scene has none called 'medium'"), ("fine,-1", "age: expected"),
                             ("fine,old", "age: expected")):
            with self.subTest(cells):
                self.write("own.csv", f"x,y,z,radius,group,age\n0,0,0.01,0.001,{cells}\n")
                self.assert_refused(["info", "pile.yaml", *sets(self.OWN, self.NAMES)], "own.csv:2", cause)


class ProbeTest(VtpTest):
    def test_a_probe_counts_its_group_only_also_after_a_restart(self):
        more = "particles.more={material: sand, radius: 0.001, positions: [[0.02, 0, 0.05], [0.03, 0, 0.05]]}"
        self.simulate(*sets(placed([[0, 0, 0.05]]), more, TAP, "probes.a={group: more}", "probes.b={group: tap}",
                            "probes.c={group: more, material: steel}"), steps=1000, out="first")
        self.simulate(*sets("probes.d={group: grains}"), scene="first/final.snap", steps=1000)
        row = self.rows_of("out/stats.csv")[-1]
        self.assertEqual([row[name + "_count"] for name in "abcd"], ["2", "4", "0", "1"])
        self.assert_near(row["a_x"], 0.025, 1e-6)

    def test_what_is_no_group_is_refused(self):
        for entry, parts in (("probes.a={group: grain}", ["probes.a.group", "the nearest is 'grains'"]),
                             ("probes.a={group: floor}", ["no group or emitter 'floor'"]),
                             ("probes.a={group: [grains]}", ["expected the name"]),
                             ("group_names=[a, a]", ["'a' is given twice"])):
            with self.subTest(entry):
                self.assert_refused(["info", "pile.yaml", *sets(entry)], *parts)
