"""Sweeps from Python."""

import gc

import numpy as np
import particles_dem as dem
import yaml
from base import BACKEND, MEASURED, PackageTest
from support import SCENE

FRICTION = "materials.sand.friction"


class SweepTest(PackageTest):
    def test_a_sweep_has_the_bytes_of_the_program(self):
        self.particles("sweep", "pile.yaml", "--vary", f"{FRICTION}=[0.25, 0.5]", "--seeds", 2, "--steps", 600,
                       "--out", "out", "--backend", "cpu")
        table = dem.sweep("pile.yaml", vary={FRICTION: np.linspace(0.25, 0.5, 2)}, seeds=2, steps=600, out="mine",
                          backend=BACKEND)
        self.assertTrue(self.contents_of("mine/case_0003") == self.contents_of("out/case_0003"))
        self.assertEqual(self.text_of("mine/sweep.csv"), self.text_of("out/sweep.csv"))
        self.assert_equal(table[FRICTION], [0.25, 0.25, 0.5, 0.5])
        self.assert_equal(table["seed"], [1, 2, 1, 2])
        self.assert_equal(table["status"], ["ok"] * 4)
        self.assertEqual(list(table["kinetic_energy"]), [case.last["kinetic_energy"] for case in table.cases])
        self.assertEqual([case.stats["kinetic_energy"][-1] for case in dem.read("out").cases],
                         list(table["kinetic_energy"]))
        again = dem.sweep("pile.yaml", vary={FRICTION: (0.25, 0.5)}, seeds=2, steps=600, out="mine", resume=True)
        self.assert_equal(again["kinetic_energy"], table["kinetic_energy"])

    def test_cases_have_their_own_scenes_and_lengths_and_one_may_fail(self):
        results = {"results": [{"name": "grains", "last": "count"}]}
        with self.assertWarnsRegex(dem.SceneWarning, "case 3"):
            table = dem.sweep(cases=[dem.Case(yaml.safe_load(SCENE), set=results, seed=5, count=20, steps=30),
                                     dem.Case("gas", count=100, time=0),
                                     dem.Case("pile.yaml", set={"particles.grains.force": [0, 0, -1e4]}, steps=1000)],
                              backend=BACKEND)
        first, second, failed = table.cases
        self.assertEqual([case.status for case in table.cases], ["ok", "ok", "failed"])
        self.assertEqual((first.results, first.message, second.last["count"]), ({"grains": 20}, None, 100))
        self.assertIn("step", failed.message)
        sim = self.sim(set=results, seed=5, count=20)
        sim.advance(30)
        self.assert_equal(self.sim(first.snapshot)["position"], sim["position"])

    def test_cases_come_from_dicts_or_a_file(self):
        self.write("cases.csv", f"{FRICTION}\n0.1\n0.9\n")
        for cases in ("cases.csv", ({FRICTION: friction} for friction in (0.1, 0.9))):
            self.assert_equal(dem.sweep("pile.yaml", cases=cases, steps=1)[FRICTION], [0.1, 0.9])

    def test_with_no_folder_the_files_last_as_long_as_the_result(self):
        case = dem.sweep("pile.yaml", seeds=2, steps=10).cases[1]
        gc.collect()
        self.assertEqual(case.stats["step"][-1], 10)
        folder = case.folder.parent
        del case
        gc.collect()
        self.assertFalse(folder.exists())

    def test_a_map_outlives_its_sweep(self):
        maps = dem.sweep("pile.yaml", set=MEASURED, steps=10).cases[0].maps
        gc.collect()
        self.assert_equal(maps["floor"]["area"], [0.0004] * 25)

    def test_names_that_look_like_numbers_stay_text_and_seeds_are_whole(self):
        table = dem.sweep("pile.yaml", vary={"particles.grains.name": ["007", "1e3"]}, seed=2**53 - 1, steps=1)
        self.assertEqual(list(table["particles.grains.name"]), ["007", "1e3"])
        self.assertEqual((table["seed"].dtype, table["seed"][0]), (np.int64, 2**53 - 1))

    def test_a_name_is_text_in_any_letter_case_and_a_result_is_a_number_by_any_name(self):
        table = dem.sweep("pile.yaml", vary={"particles.grains.Name": ["304"]}, steps=1,
                          set={"results": [{"name": "shape", "last": "count"}]})
        self.assertEqual((table["particles.grains.Name"][0], table["shape"][0]), ("304", table["count"][0]))

    def test_a_snapshot_outlives_its_sweep(self):
        snapshot = dem.sweep("pile.yaml", steps=10).cases[0].snapshot
        gc.collect()
        self.assertEqual(self.sim(snapshot).step, 10)

    def test_a_sweep_beside_a_run_has_its_own_table(self):
        dem.run("pile.yaml", "out", steps=3)
        self.assert_equal(dem.sweep("pile.yaml", steps=10, seeds=2, out="out")["step"], [10, 10])
        output = dem.read("out")
        self.assertEqual((output.stats["step"][-1], output.sweep.row_count, len(output.cases)), (3, 2, 2))

    def test_a_warning_does_not_wait_for_the_end(self):
        still = {"particles.grains": {"material": "sand", "radius": 0.001, "positions": [[0, 0, 0.02]]}}
        self.assertRaisesRegex(dem.SceneWarning, "seed", dem.sweep, "pile.yaml", set=still, seeds=2, steps=10**12)

    def test_a_bad_case_is_refused_before_any_runs(self):
        for options, cause in (({"vary": {FRICTION: [0.3, -1]}}, "friction"), ({"vary": {FRICTION: 0.3}}, "list"),
                               ({"vary": {FRICTION: []}}, "friction"), ({"cases": []}, "empty"),
                               ({"cases": {FRICTION: [0.3]}}, "list"), ({"vary": [FRICTION]}, "dict"),
                               ({"seeds": 0}, "seeds"), ({"steps": None}, "steps|time")):
            self.assertRaisesRegex(dem.InputError, cause, dem.sweep, "pile.yaml", out="out", **{"steps": 1, **options})
        self.assertRaisesRegex(dem.InputError, "scene", dem.sweep, seeds=2, steps=1)
        self.assertEqual(self.names_in("."), ["pile.yaml"])

    def test_an_exception_in_progress_stops_the_sweep(self):
        self.assertRaises(ZeroDivisionError, dem.sweep, "pile.yaml", steps=10**12, progress=lambda share: 1 / 0)

    def test_an_interval_of_frames_asks_for_them(self):
        for options, frames in ({}, 0), ({"frame_every": 10}, 3), ({"frame_every": 10, "formats": "none"}, 0):
            self.assertEqual(len(dem.sweep("pile.yaml", steps=20, backend=BACKEND, **options).cases[0].frames), frames)
