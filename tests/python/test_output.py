"""Whole runs, and reading their folders."""

import math

import numpy as np
import particles_dem as dem
from base import BACKEND, PackageTest
from support import DT, sets

SINK = "sinks=[{name: drain, log: true, region: {box: {min: [-1, -1, -1], max: [1, 1, 0.002]}}}]"


class RunTest(PackageTest):
    def test_a_run_has_the_bytes_of_the_program(self):
        self.simulate("--format", "vtp,csv", "--frame-every", "0.001s", "--stats-every", 50, "--seed", 2, steps=500)
        dem.run("pile.yaml", "mine", time=500 * DT, formats=["vtp", "csv"], frame_every="0.001s", stats_every=50,
                seed=2, backend=BACKEND, threads=1)
        self.assertTrue(self.contents_of("mine") == self.contents_of("out"))
        self.assertRaises(dem.InputError, dem.run, "pile.yaml", "mine", steps=1)
        self.assertEqual(dem.run("pile.yaml", "mine", steps=1, force=True).last["step"], 1)

    def test_results_and_conditions_come_back(self):
        results = [{"name": "grains", "last": "count", "factor": 2}, {"name": "late", "last": "count", "from": 9}]
        outcome = dem.run("pile.yaml", "out", steps=5000, until="contacts>0", set={"results": results}, threads=1)
        self.assertTrue(outcome.has_met_until)
        self.assertLess(outcome.last["step"], 5000)
        self.assertEqual(outcome.results["grains"], 80)
        self.assertTrue(math.isnan(outcome.results["late"]))
        self.assertEqual(list(outcome.reasons), ["late"])

    def test_bad_options_write_nothing(self):
        for options in ({}, {"formats": "png"}, {"frame_every": 0.01}, {"stats_every": "often"}, {"until": "nope<1"}):
            self.assertRaises(dem.InputError, dem.run, "pile.yaml", "out", steps=1 if options else None, **options)
        self.assertEqual(self.names_in("."), ["pile.yaml"])


class ReadTest(PackageTest):
    def test_stats_have_every_cell_and_awkward_names(self):
        self.simulate(*sets("walls.floor.name='=a, \"b\"'", "probes=[{name: none, region: {box: {min: [0, 0, 0.09], "
                            "max: [0.01, 0.01, 0.1]}}}]"), steps=900)
        stats, rows = dem.read("out").stats, self.rows_of("out/stats.csv")
        self.assertEqual(list(stats), [name.lstrip("'") for name in rows[0]])
        self.assertIn('=a, "b"_fz', stats)
        for name in rows[0]:
            self.assert_equal(stats[name.lstrip("'")], [float(row[name]) for row in rows])
        self.assertEqual((stats["step"].dtype, stats["time"].dtype), (np.int64, np.float64))
        self.assertEqual(list(stats.rows())[-1]["step"], 900)
        self.assertIn("=a, &quot;b&quot;_fz", stats._repr_html_())
        self.assertRaisesRegex(KeyError, "kinetic_energy", stats.__getitem__, "energy")

    def test_frames_are_the_columns_of_the_simulation(self):
        sim = self.sim()
        sim.advance(900)
        for formats in ("vtp,contacts", "csv"):
            self.simulate("--format", formats, "--frame-every", 400, steps=900, out=formats)
            frames = dem.read(formats).frames
            self.assertEqual(frames.steps, [0, 400, 800, 900])
            self.assertEqual([frame.step for frame in frames[1:3]], [400, 800])
            self.assert_near(frames[-1].time, sim.time, 1e-12)
            for name in ("id", "position", "velocity", "radius"):
                self.assert_equal(frames[-1][name].astype(sim[name].dtype), sim[name])
            self.assert_equal(frames[-1]["z"], sim["position"][:, 2])
        self.assertEqual(set(frames[0]["material"]), {"sand"})
        output = dem.read("vtp,contacts")
        self.assertEqual(output.frames[0].names, {"material": ("sand", "steel"), "group": ("grains",)})
        self.assert_equal(output.contacts[-1]["force"], sim.contacts()["force"])

    def test_a_frame_in_csv_has_its_time_and_types_whatever_its_values(self):
        self.simulate("--format", "csv", "--frame-every", 7, "--stats-every", 10, steps=20)
        output = dem.read("out")
        np.testing.assert_allclose([frame.time for frame in output.frames], np.array([0, 7, 14, 20]) * DT)
        frame = output.frames[0]
        self.assertEqual([frame[name].dtype for name in ("id", "spin", "age")], [np.int64, np.float64, np.float64])
        self.assertEqual(len(frame["z"][~frame["frozen"]]), 40)
        self.assertEqual(len(frame["z"][frame["frozen"]]), 0)
        self.assertEqual([output.stats[name].dtype for name in ("lost", "floor_tz")], [np.int64, np.float64])

    def test_a_log_keeps_its_names_as_text(self):
        self.simulate(*sets(SINK, "particles.grains.name='007'"), "--format", "none", steps=900)
        output = dem.read("out")
        log = output.sinks["drain"]
        self.assertEqual(log.row_count, output.stats["removed"][-1])
        self.assertEqual(set(log["group"]), {"007"})
        self.assertEqual((len(output.frames), dict(output.maps)), (0, {}))
        self.assertRaisesRegex(IndexError, "formats", output.frames.__getitem__, 0)

    def test_a_folder_of_no_run_is_refused(self):
        self.assertRaisesRegex(dem.InputError, "no such folder", dem.read, "missing")
        self.assertRaisesRegex(dem.InputError, "no stats.csv", dem.read, ".")
        self.assertRaisesRegex(dem.InputError, "is a file", dem.read, "pile.yaml")

    def test_a_table_that_was_saved_again_is_the_same_or_refused(self):
        self.simulate(steps=10)
        text, expected = self.text_of("out/stats.csv"), dem.read("out").stats
        for same in (text.replace("\n", "\r\n\r\n").encode("utf-8-sig"), text.encode("utf-16"),
                     text.rstrip() + "\n,,,"):
            self.write("out/stats.csv", same)
            self.assertEqual(list(dem.read("out").stats.rows()), list(expected.rows()))
        for other, cause in ((text.replace(",", ";"), ":1: .*commas"), ("My run\n" + text, ":1: .*header"),
                             (text + "11,2\n", ":13: .*2 cells"), (text.rstrip() + ",1\n", ":12: .*more cells"),
                             (text.replace(",", ";").replace(".", ","), ":1: .*commas"), ("", "header")):
            self.write("out/stats.csv", other)
            self.assertRaisesRegex(dem.InputError, cause, lambda: dem.read("out").stats)

    def test_a_frame_that_is_cut_off_is_refused(self):
        self.simulate(steps=1)
        name = "out/frames/step_0000000001.vtp"
        whole = self.bytes_of(name)
        for broken in (whole[:-100], whole.replace(b'offset="0"', b'offset="99999"'), b""):
            self.write(name, broken)
            self.assertRaisesRegex(dem.InputError, name, dem.read("out").frames.__getitem__, 1)
