"""Temperatures and the fluid, from Python."""

import numpy as np
import particles_dem as dem
from base import PackageTest
from laws import WIND_CSV

SAND = {"materials.sand.conductivity": 2000, "materials.sand.heat_capacity": 100}
HEAT = {**SAND, "materials.steel.conductivity": 2000, "walls.floor.temperature": 500}
HOT = {**HEAT, "particles.grains.temperature": 300}
PEG = {"particles.peg": {"material": "steel", "radius": 0.001, "frozen": True, "positions": [[0.02, 0, 0.01]]}}


class HeatTest(PackageTest):
    def test_the_column_takes_one_value_or_many_and_the_statistics_follow(self):
        sim = self.sim(set={**HOT, "probes.bed": {}})
        sim["temperature"] = 600
        self.assertAlmostEqual(sim.stats()["bed_temperature"], 600, places=3)
        sim.advance(steps=600)
        self.assertLess(sim.stats()["floor_heat"], 0)
        sim["temperature"] = np.arange(300, 340)
        with self.assertRaisesRegex(dem.InputError, "particle 1, .* kelvin"):
            sim["temperature"] = 0
        self.assert_equal(sim["temperature"], np.arange(300, 340))

    def test_a_frozen_grain_gets_a_temperature_only_if_it_can_conduct(self):
        sim = self.sim(set={**SAND, **PEG})
        sim["temperature"] = np.where(sim["frozen"], 0, 400)
        with self.assertRaisesRegex(dem.InputError, "steel: 'conductivity' is missing"):
            sim["temperature"] = 500
        self.assert_equal(sim["temperature"], [400] * 40 + [0])
        sim.set("materials.steel.conductivity", 50)
        sim["temperature"] = 500
        self.assert_equal(sim["temperature"], [500] * 41)

    def test_added_particles_take_temperatures(self):
        sim = self.sim(set=HOT)
        sim.add([[0, 0, 0.02], [0, 0, 0.03]], radius=0.001, temperature=[350, 360])
        sim.add([0, 0, 0.04], radius=0.001)
        sim.add([0, 0, 0.05], radius=0.001, frozen=True)
        sim.add([0, 0, 0.06], radius=0.001, frozen=True, temperature=700)
        with self.assertRaisesRegex(dem.InputError, "row 0 has a temperature of 0"):
            sim.add([0, 0, 0.07], radius=0.001, temperature=0)
        self.assert_equal(sim["temperature"][39:], [300, 350, 360, 293.15, 0, 700])

    def test_a_scene_with_no_heat_says_so(self):
        sim = self.sim()
        with self.assertRaisesRegex(dem.InputError, "'conductivity'"):
            sim.add([0, 0, 0.02], radius=0.001, temperature=300)
        with self.assertRaisesRegex(dem.InputError, "heat"):
            sim["temperature"] = 300
        with self.assertRaises(dem.InputError):
            sim.picture(color="temperature")

    def test_turning_heat_on_and_off_keeps_the_mean_loads(self):
        sim, plain = self.sim(), self.sim()
        for overrides in (HEAT, dict.fromkeys(HEAT), {}):
            sim.advance(steps=400)
            plain.advance(steps=400)
            self.assertEqual(sim.stats()["floor_mean_fz"], plain.stats()["floor_mean_fz"])
            sim.set(overrides)

    def test_the_colours_span_walls_and_emitters_but_not_what_insulates(self):
        feed = {"material": "sand", "radius": 0.001, "count_rate": 1, "temperature": 250,
                "region": {"box": {"min": [0, 0, 0.02], "max": [0.01, 0.01, 0.03]}}}
        sim = self.sim(set={**HOT, **PEG, "emitters.feed": feed})
        pictures = [np.asarray(sim.picture((80, 60), color="temperature", range=ends))
                    for ends in (None, (250, 500), (300, 500))]
        self.assertEqual([np.array_equal(pictures[0], other) for other in pictures[1:]], [True, False])

    def test_set_and_get_reach_walls_and_the_fluid(self):
        self.write("wind.csv", WIND_CSV)
        sim = self.sim(set={**HOT, "fluid": {"density": 100, "viscosity": 0.001, "file": "wind.csv"}})
        (self.folder / "wind.csv").unlink()
        sim.set({"walls.floor.temperature": 250, "fluid.density": 50})
        self.assertEqual(sim.get("walls.floor.temperature"), 250)
        sim.set("fluid", sim.get("fluid"))
        self.assertEqual([sim.info()["fluid"][key] for key in ("density", "points")], [50, [1, 1, 2]])
        sim.set("fluid.velocity", [0, 0, 1])
        self.assertEqual(sim.get("fluid"), {"density": 50, "viscosity": 0.001, "velocity": [0, 0, 1]})
        sim.rewind()
        self.assertEqual(sim.info()["fluid"]["top_speed"], 2)
