"""Making, stepping and reading a simulation."""

import copy
import gc
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import particles_dem as dem
import yaml
from base import MEASURED, PackageTest
from PIL import Image
from support import BAD_INPUT, DT, SCENE, sets


class SceneTest(PackageTest):
    def test_a_name_a_path_and_a_dict_end_in_the_bytes_of_the_program(self):
        self.simulate("--set", "materials.sand.friction=0.3", "--seed", 7, "--count", 30, steps=700)
        for scene in ("pile.yaml", Path("pile.yaml"), yaml.safe_load(SCENE)):
            sim = self.sim(scene, set={"materials.sand.friction": 0.3}, seed=7, count=30)
            sim.advance(steps=299)
            sim.advance(time=401 * DT)
            sim.save(Path("state.snap"))
            self.particles("compare", "state.snap", "out/final.snap")
        self.simulate("--count", 200, "--force", scene="hopper", steps=50)
        sim = self.sim("hopper", count=2e2)
        sim.advance(50)
        self.assert_state(sim, "out/final.snap")

    def test_a_path_is_a_file_even_if_a_built_in_scene_has_its_name(self):
        self.write("gas", SCENE)
        self.assertEqual(self.sim(Path("gas")).count, 40)
        self.assertEqual(list(dem.scenes()), [line.split()[0] for line in self.particles("scenes").stdout.splitlines()])

    def test_numpy_values_tuples_and_paths_are_plain_values(self):
        self.write("a: b/it's #1.csv", "x,y,z,radius\n0,0,0.05,0.001\n")
        points = np.array([[0, 0, 0.01], [0, 0, 0.02]])
        sim = self.sim(set={"gravity": (0, np.int64(0), np.float32(-2)), "particles": [
            {"material": np.str_("sand"), "radius": np.float64(1e-3), "positions": points, "frozen": np.True_},
            {"material": "sand", "file": Path("a: b/it's #1.csv")}]})
        np.testing.assert_allclose(sim["position"][:, 2], [0.01, 0.02, 0.05], atol=1e-9)
        self.assert_equal(sim["id"][sim["frozen"]], sim["id"][:2])
        self.assertEqual(sim.get("gravity"), [0, 0, -2])
        self.assertRaisesRegex(TypeError, "cannot hold", self.sim, set={"gravity": object()})

    def test_text_stays_text(self):
        for name in ("null", "a: b", "x, [y] #z", "=1+1", 'say "\\n"', "砂 🪨", "*star"):
            with self.subTest(name):
                sim = self.sim(set={"particles.grains.name": name})
                self.assertEqual(sim.names("group"), [name])

    def test_a_refusal_has_the_message_of_the_program(self):
        self.write("bad.yaml", SCENE.replace("friction: 0.5", "friction: -1"))
        for scene in ("bad.yaml", "missing.yaml"):
            with self.assertRaises(dem.InputError) as caught:
                self.sim(scene)
            self.assertIn(str(caught.exception), self.particles("info", scene, status=BAD_INPUT).stderr)
            self.assertIn(scene, str(caught.exception))

    def test_bad_arguments_are_named(self):
        for options in ({"count": -1}, {"count": 2.5}, {"backend": "gpu"}, {"threads": -1}, {"device": 2**40},
                        {"seed": -1}):
            self.assertRaisesRegex(dem.InputError, next(iter(options)), self.sim, **options)
        self.assertRaisesRegex(dem.InputError, "NUL", self.sim, "pile.yaml\0.txt")
        sim = self.sim()
        for length in ({}, {"steps": 1, "time": 1}, {"steps": -1}, {"steps": 0.1}, {"time": -1}, {"time": np.nan},
                       {"time": np.inf}, {"time": 1e300}):
            self.assertRaisesRegex(dem.InputError, "steps|time", sim.advance, **length)
        self.assertEqual(sim.step, 0)
        self.assertRaisesRegex(TypeError, "snapshot", copy.copy, sim)

    def test_an_unstable_run_raises_and_can_be_rewound(self):
        sim = self.sim(set={"particles.grains.force": [0, 0, -1e4]})
        self.assertRaisesRegex(dem.UnstableError, "step", sim.advance, 1000)
        sim.rewind()
        self.assertEqual((sim.step, sim.stats()["count"]), (0, 40))

    def test_a_lost_particle_is_a_warning_from_the_line_of_the_caller(self):
        sim = self.sim(set={"walls": []})
        with self.assertWarnsRegex(dem.SceneWarning, "left the domain") as caught:
            sim.advance(time=0.03)
        self.assertEqual(caught.filename, __file__)
        sim.advance(100)

    def test_importing_is_light(self):
        loaded = subprocess.check_output([sys.executable, "-B", "-c", "import particles_dem, sys; print(*sys.modules)"])
        self.assertEqual({b"scipy", b"matplotlib", b"yaml"} & set(loaded.split()), set())
        self.assertEqual(dem.__version__, self.particles("--version").stdout.split()[1])


class ReadingTest(PackageTest):
    def test_columns_and_stats_are_those_of_the_files(self):
        self.simulate("--format", "csv", "--frame-every", 900, steps=900)
        sim = self.sim()
        sim.advance(900)
        rows = self.rows_of("out/frames/step_0000000900.csv")
        for name, headings in (("id", ["id"]), ("position", "xyz"), ("spin", ["wx", "wy", "wz"])):
            expected = np.array([[row[heading] for heading in headings] for row in rows]).astype(sim[name].dtype)
            self.assert_equal(sim[name], expected.squeeze())
        self.assertEqual(sim.stats(), {key: float(cell) for key, cell in self.rows_of("out/stats.csv")[-1].items()})
        self.assertIsInstance(sim.stats()["contacts"], int)
        self.assertEqual((sim.step, sim.time, sim.dt, sim.count), (900, 900 * DT, DT, 40))
        self.assertEqual(list(dict(sim))[:3], ["id", "position", "radius"])
        self.assertRaisesRegex(KeyError, "'positon'", sim.__getitem__, "positon")

    def test_info_is_that_of_the_program(self):
        given, info = self.info("--count", 50, scene="tablets"), self.sim("tablets", count=50).info()
        for key in ("model", "particles", "dt"):
            self.assertEqual(info[key], given[key])
        self.assert_near(info["dt_limit"], given["dt_limit"], 1e-8)
        self.assertEqual([shape["name"] for shape in info["shapes"]], list(given["shapes"]))

    def test_an_array_outlives_steps_and_its_simulation_and_refuses_writes(self):
        sim = dem.Simulation("pile.yaml", threads=1)
        kept = sim["position"]
        before = kept.copy()
        sim.advance(100)
        self.assertFalse(np.array_equal(sim["position"], before))
        with self.assertRaisesRegex(ValueError, "read-only"):
            sim["velocity"][0] = 1
        del sim
        gc.collect()
        self.sim(seed=3)["position"]
        self.assert_equal(kept, before)

    def test_a_closed_simulation_says_so(self):
        with self.sim() as sim:
            pass
        for use in (sim.stats, sim.picture, sim.contacts, sim.maps, lambda: sim.advance(1), lambda: sim["id"],
                    lambda: sim.time, lambda: sim.set("gravity", [0, 0, 0])):
            self.assertRaisesRegex(dem.Error, "closed", use)
        self.assertIn("closed", repr(sim))

    def test_contacts_add_up_to_the_load_on_the_floor(self):
        sim = self.sim()
        sim.advance(900)
        contacts, stats = sim.contacts(), sim.stats()
        self.assertEqual(np.count_nonzero(contacts["wall"] < 0), stats["contacts"])
        self.assertLess(stats["floor_fz"], 0)
        self.assert_near(contacts["normal_force"][contacts["wall"] == 0, 2].sum(), -stats["floor_fz"], 1e-5)

    def test_maps_and_fields_are_those_of_the_files(self):
        self.simulate(*sets(*(f"{path}={json.dumps(value)}" for path, value in MEASURED.items())), steps=900)
        sim, output = self.sim(set=MEASURED), dem.read("out")
        sim.advance(900)
        for live, stored, quantity in ((sim.maps()["floor"], output.maps["floor"], "pressure"),
                                       (sim.fields()["flow"], output.fields["flow"], "szz")):
            self.assertCountEqual(live, stored)
            self.assertGreater(stored[quantity].max(), 0)
            for name in (*stored, "position"):
                np.testing.assert_allclose(live[name], stored[name], rtol=1e-8)

    def test_a_scene_with_no_particles_has_empty_columns(self):
        sim = self.sim(set={"particles": []})
        sim.advance(10)
        self.assertEqual((sim["position"].shape, sim.contacts().row_count), ((0, 3), 0))
        sim["velocity"] = 0

    def test_a_picture_is_a_png_of_its_pixels(self):
        sim = self.sim("hopper", count=300)
        picture = sim.picture((120, 80), color="z")
        picture.save("hopper.png")
        with Image.open("hopper.png") as image:
            self.assert_equal(np.asarray(image), np.asarray(picture))
        self.assertEqual(picture.pixels.shape, (80, 120, 3))
        for change in ({"color": "radius"}, {"color": "z", "azimuth": 10}, {"color": "z", "range": (0, 9)}):
            self.assertFalse(np.array_equal(picture, sim.picture((120, 80), **change)))
        self.assertEqual(sim._repr_png_(), sim.picture().png())
        self.assertRaisesRegex(dem.InputError, "speed", sim.picture, color="red")
        self.assertRaisesRegex(dem.InputError, "fragment", sim.picture, color="fragment")
        self.assertRaisesRegex(dem.InputError, "rise", sim.picture, range=(1, 0))
        self.assertRaisesRegex(dem.InputError, ".png", picture.save, "hopper.jpg")

    def test_layers_keep_their_colours_through_a_change(self):
        sim = self.sim(set={"view": {"target": [0, 0, 0], "distance": 0.08}})
        sim.advance(2000)
        before = sim.picture((60, 40), color="layer")
        sim.set("materials.sand.friction", 0.4)
        self.assert_equal(sim.picture((60, 40), color="layer"), before)

    def test_a_stored_mesh_is_refused_in_another_scene(self):
        walls = self.sim("chute").get("walls")
        self.assertRaisesRegex(dem.InputError, "stored:0' stands for", self.sim, "chute", set={"walls": walls})

    def test_no_scene_and_a_time_with_a_unit_are_refused(self):
        self.assertRaisesRegex(TypeError, "None", dem.Simulation, None)
        self.assertRaisesRegex(TypeError, "seconds", self.sim().advance, time="0.1s")
