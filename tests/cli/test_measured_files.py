"""The files of maps, fields and sinks' logs."""

import json
import math
import re
import resource

from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkIOXML import vtkXMLImageDataReader

from long_run import NEAR_SINK, LongRunTest
from support import BAD_INPUT, DT, RUN_FAILED, placed, sand_mass, sets
from vtp import VtpTest

QUANTITIES = ["pressure", "shear", "sliding_work", "impact_energy", "wear_depth"]
FILES = ["fields/flow.csv", "fields/flow.vti", "maps/paddle.csv", "maps/paddle.vtp", "maps/table.csv",
         "maps/table.vtp", "sinks/bin.csv"]
BOX = "{box: {min: [-0.05, -0.05, 0], max: [0.05, 0.05, 0.04]}}"


class MeasuredTest(LongRunTest, VtpTest):
    def measured_in(self, out):
        return {name: content for name, content in self.contents_of(out).items()
                if name.startswith(("maps/", "fields/", "sinks/"))}

    def assert_columns(self, array, rows, *names):
        self.assertEqual((array.GetNumberOfTuples(), array.GetNumberOfComponents()), (len(rows), len(names)))
        self.assertEqual([[float(f"{value:.9g}") for value in array.GetTuple(k)] for k in range(len(rows))],
                         [[float(row[name]) for name in names] for row in rows])
        self.assertTrue(all(any(float(row[name]) != 0 for row in rows) for name in names), names)


class ContentTest(MeasuredTest):
    def test_a_map_has_the_same_values_in_both_files_and_lies_on_its_wall(self):
        self.mill("--format", "none", steps=1500)
        rows, drawn = self.rows_of("out/maps/table.csv"), self.read_vtp("out/maps/table.vtp")
        self.assertEqual(list(rows[0]), ["x", "y", "z", "area", *QUANTITIES, *(f"traction_{axis}" for axis in "xyz")])
        self.assert_near(sum(float(row["area"]) for row in rows), math.pi * 0.018**2, 0.01)
        data = drawn.GetCellData()
        cells = [data.GetArray("cell").GetValue(k) for k in range(drawn.GetNumberOfCells())]
        for name in QUANTITIES:
            self.assert_columns(data.GetArray(name), [rows[cell] for cell in cells], name)
        self.assert_columns(data.GetVectors(), [rows[cell] for cell in cells], *(f"traction_{axis}" for axis in "xyz"))
        for number, row in enumerate(rows):
            parts = [data.GetArray("area").GetValue(k) for k, cell in enumerate(cells) if cell == number]
            self.assert_near(sum(parts), float(row["area"]), 1e-8)

        paddle = self.read_vtp("out/maps/paddle.vtp")
        sizes = vtkCellSizeFilter()
        sizes.SetInputData(paddle)
        sizes.ComputeSumOn()
        sizes.Update()
        self.assert_near(sizes.GetOutput().GetFieldData().GetArray("Area").GetValue(0), 6 * 0.006**2, 1e-5)
        for found, expected in zip(paddle.GetBounds(), (0.001, 0.007, -0.003, 0.003, 0.001, 0.007)):
            self.assert_near(found, expected, 1e-5)
        self.assert_near(paddle.GetFieldData().GetArray("seconds").GetValue(0), 0.015, 1e-9)

    def test_a_field_has_the_same_values_in_both_files(self):
        self.mill("--format", "none", steps=1500)
        rows, grid = self.rows_of("out/fields/flow.csv"), self.read_vtp("out/fields/flow.vti", vtkXMLImageDataReader)
        self.assertEqual(",".join(rows[0]), "x,y,z,packing,vx,vy,vz,granular_temperature,sxx,syy,szz,sxy,sxz,syz")
        data = grid.GetCellData()
        for name in list(rows[0])[3:]:
            self.assert_columns(data.GetArray(name), rows, name)
        self.assert_columns(data.GetVectors(), rows, "vx", "vy", "vz")
        self.assert_columns(data.GetTensors(), rows, "sxx", "syy", "szz", "sxy", "syz", "sxz")
        for k, row in enumerate(rows):
            bounds = grid.GetCell(k).GetBounds()
            for axis, name in enumerate("xyz"):
                self.assertAlmostEqual((bounds[2 * axis] + bounds[2 * axis + 1]) / 2, float(row[name]), delta=1e-12)

    def test_a_log_has_the_time_and_place_of_a_known_flight(self):
        self.simulate(*sets(placed([[0.01, 0, 0.050502], [-0.01, 0, 0.050502], [0, 0, 0.050252]], [0, 0, -1]),
                            "gravity=[0, 0, 0]",
                            "sinks=[{name: quiet, region: {sphere: {center: [0.03, 0, 0.09], radius: 0.001}}},"
                            "{name: idle, log: true, region: {sphere: {center: [0, 0, 0.09], radius: 0.001}}},"
                            "{name: bin, log: true, region: {box: {min: [-1, -1, 0], max: [1, 1, 0.05]}}}]"), steps=200)
        self.assertEqual(self.names_in("out/sinks"), ["bin.csv", "idle.csv"])
        self.assertEqual(self.text_of("out/sinks/idle.csv"), "time,id,radius,mass,material,group,age,x,y,z,vx,vy,vz\n")
        rows = self.rows_of("out/sinks/bin.csv")
        self.assertEqual([(row["id"], row["material"], row["group"], row["vx"], row["vz"]) for row in rows],
                         [(number, "sand", "grains", "0", "-1") for number in "312"])
        for row, step, x in zip(rows, (51, 101, 101), (0, 0.01, -0.01)):
            for name, expected in (("time", step * DT), ("age", step * DT), ("radius", 0.001), ("z", 0.049997),
                                   ("mass", sand_mass(0.001)), ("x", x)):
                self.assertAlmostEqual(float(row[name]), expected, delta=1e-6 * abs(expected) or 1e-9, msg=name)

    def test_the_intervals_change_none_of_them(self):
        self.mill(*NEAR_SINK, "--format", "none", "--stats-every", 10**6, steps=1000, out="sparse")
        self.mill(*NEAR_SINK, "--frame-every", 333, "--stats-every", 7, "--checkpoint-every", 450, steps=1000)
        files = self.measured_in("out")
        self.assertEqual(sorted(files), FILES)
        self.assertEqual(files, self.measured_in("sparse"))
        self.assertEqual(self.bytes_of("out/final.snap"), self.bytes_of("sparse/final.snap"))
        self.assertEqual([name for name in files if name.endswith(".csv") and re.search(rb"-0[,\n]", files[name])], [])
        log, last = self.rows_of("out/sinks/bin.csv"), self.rows_of("out/stats.csv")[-1]
        self.assertEqual(len(log), int(last["removed"]))
        self.assertGreater(len(log), 5)
        self.assert_near(sum(float(row["mass"]) for row in log), float(last["bin_mass"]), 1e-8)

    def test_a_run_that_fails_leaves_those_of_its_last_sound_state(self):
        late = sets("walls.lid={material: steel, plane: {point: [0, 0, 0.05], normal: [0, 0, 1]}, from: 0.01}")
        late += NEAR_SINK
        self.mill(*late, "--checkpoint-every", 600, "--format", "none", steps=2000, status=RUN_FAILED)
        self.mill(*late, "--format", "none", steps=self.step_of("out/failed.snap"), out="sooner")
        self.assertGreater(len(self.rows_of("out/sinks/bin.csv")), 5)
        self.assertEqual(self.measured_in("out"), self.measured_in("sooner"))

    def test_one_that_covers_no_time_is_pointed_out(self):
        said = self.mill(*sets("walls.table.map.from=1", "fields.flow.from=1"), "--quiet", steps=10).stderr
        self.assertEqual(re.findall(r"warning: the (.*) covers no time", said), ["map of wall 'table'", "field 'flow'"])

    def test_info_counts_their_cells(self):
        self.mill()
        info = self.info(scene="mill.yaml")
        self.assertEqual(info["maps"], [{"name": name, "cells": len(self.rows_of(f"out/maps/{name}.csv"))}
                                        for name in ("table", "paddle")])
        self.assertEqual(info["fields"], [{"name": "flow", "cells": 60, "grid": [5, 4, 3]}])
        self.assertRegex(self.particles("info", "mill.yaml").stdout,
                         r"map +table: \d+ cells\n.*\nfield +flow: 60 cells")


class FolderTest(MeasuredTest):
    def with_logs(self, names):
        self.write("logs.yaml", self.text_of("pile.yaml") + "sinks:\n" + "".join(
            f"  - {{name: {json.dumps(name)}, log: true, region: {BOX}}}\n" for name in names))
        return {"scene": "logs.yaml", "steps": 2}

    def test_any_name_gets_a_file_of_its_own_in_the_folder(self):
        run = self.with_logs(["../../up", "..", "a/b", "a_b", "A_B", "a_b~3", " Gr\xf6\xdfe, %s ", "/" * 200])
        self.simulate("--format", "none", **run)
        self.assertEqual(self.names_in("out/sinks"), sorted(
            f"{name}.csv" for name in ("_._.._up~1", "_.~2", "a_b~3", "a_b", "A_B~5", "a_b_3~6", " Gr\xf6\xdfe, %s ",
                                       "_" * 200 + "~8")))
        self.simulate("--format", "none", "--force")
        self.assertEqual(self.names_in("out"), ["final.loads", "final.snap", "scene.yaml", "stats.csv"])

    def test_many_logs_need_few_open_files(self):
        run = self.with_logs([f"bin{k}" for k in range(100)])
        self.simulate("--format", "none", **run,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)))
        self.assertEqual((len(self.names_in("out/sinks")), len(self.rows_of("out/sinks/bin0.csv"))), (100, 40))

    def test_force_clears_an_earlier_runs_files_and_keeps_the_users(self):
        self.mill()
        self.write("out/maps/kept.csv", self.bytes_of("out/maps/table.csv"))
        self.write("out/maps/table.csv", "my notes")
        self.write("out/fields/flow.vti.partial", "torn")
        self.simulate("--force")
        self.assertEqual(sorted(self.measured_in("out")), ["maps/kept.csv", "maps/table.csv"])

    def test_a_users_file_is_not_replaced(self):
        for name in FILES:
            with self.subTest(name):
                self.write(f"out/{name}", "my notes")
                self.assertIn(f"out/{name} was not written by a run", self.mill("--force", status=BAD_INPUT).stderr)
                self.assertEqual(self.contents_of("out"), {name: b"my notes"})
                (self.folder / "out" / name).unlink()

    def test_a_users_copy_of_a_field_is_not_replaced_by_a_new_field_of_its_name(self):
        self.mill()
        self.write("out/fields/kept.csv", self.bytes_of("out/fields/flow.csv"))
        ran = self.mill("--force", *sets("fields.kept={cell: 1}"), status=BAD_INPUT)
        self.assertIn("out/fields/kept.csv was not written by a run", ran.stderr)

    def test_a_log_that_is_the_scenes_input_is_not_replaced(self):
        run = self.with_logs(["bin"])
        self.simulate(**run)
        again = sets("particles=[{file: out/sinks/bin.csv}]")
        self.assertIn("this scene's input", self.simulate(*again, "--force", **run, status=BAD_INPUT).stderr)
