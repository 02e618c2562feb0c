"""Changing a simulation between steps."""

import numpy as np
import particles_dem as dem
from base import MEASURED, PackageTest
from support import DT, sand_mass

FLOATING = {"gravity": [0, 0, 0], "particles.grains": {"material": "sand", "radius": 0.001,
                                                       "positions": [[0, 0, 0.02], [0.01, 0, 0.02]]}}


class EditingTest(PackageTest):
    def test_set_is_a_restart_with_overrides(self):
        self.simulate(steps=500, out="first")
        self.simulate("--set", "materials.sand.friction=0.1", "--set", f"walls.floor.until={500 * DT}",
                      scene="first/final.snap", steps=300)
        sim = self.sim()
        sim.advance(500)
        sim.set("materials.sand.friction", np.float64(0.1))
        sim.set({"walls.floor.until": sim.time})
        sim.advance(300)
        self.assert_state(sim, "out/final.snap")
        self.assertEqual(sim.get("materials.sand")["friction"], 0.1)
        sim.set("pairs.sand.sand.friction", 0.25)
        self.assertEqual(sim.get("pairs.sand.sand.friction"), 0.25)
        sim.set("walls.floor", None)
        self.assertNotIn("floor_fz", sim.stats())

    def test_a_velocity_moves_a_particle_and_a_force_speeds_it_up(self):
        sim = self.sim(set=FLOATING)
        sim["velocity"] = [[0.1, 0, 0], [0, 0, 0]]
        sim["external_force"] = np.array([[0, 0, 0], [0, 0, 1e-4]])
        sim.advance(time=0.01)
        self.assert_near(sim["position"][0, 0], 0.001, 1e-5)
        self.assert_near(sim["velocity"][1, 2], 1e-4 / sand_mass(0.001) * 0.01, 1e-3)
        sim["velocity"] = 0
        self.assertLess(np.abs(sim["velocity"]).max(), 1e-9)

    def test_augmented_assignment_sets_a_column_but_a_write_to_a_part_is_refused(self):
        sim = self.sim(set=FLOATING)
        before = sim["velocity"]
        sim["velocity"] += (0, 0, 1)
        sim["velocity"] *= 0.5
        sim["position"] %= 0.015
        sim["frozen"] ^= False
        np.testing.assert_allclose(sim["position"][:, 2], 0.005, rtol=1e-5)
        with self.assertRaisesRegex(ValueError, "copy"):
            sim["velocity"][:, 2] += 1
        self.assert_equal(sim["velocity"], [[0, 0, 0.5]] * 2)
        self.assert_equal(before, 0)
        mine = before.copy()
        part = mine[0]
        part += 1
        self.assert_equal(mine, [[1, 1, 1], [0, 0, 0]])
        self.assertEqual([type(value) for value in (before + 1, before.max(), before.mean(axis=0), before[0, 0])],
                         [np.ndarray, np.float32] * 2)

    def test_a_column_of_names_takes_names(self):
        sim = self.sim(set=FLOATING)
        sim["material"] = ["steel", "sand"]
        self.assertEqual([sim.names("material")[number] for number in sim["material"]], ["steel", "sand"])
        sim["frozen"] = sim["material"] == 1
        self.assert_equal(sim["frozen"], [True, False])

    def test_a_refused_edit_changes_nothing(self):
        sim = self.sim()
        sim.advance(500)
        sim.save("before.snap")
        for name, values, cause in (("velocity", np.zeros((39, 3)), "shape"), ("velocity", np.nan, "velocity"),
                                    ("velocity", 1e300, "velocity"), ("velocity", "fast", "numbers"),
                                    ("velocity", 1j, "numbers"), ("material", 0.5, "whole"), ("material", 2, "0 to 1"),
                                    ("material", "gold", "sand, steel"), ("id", 0, "id"), ("colour", 0, "colour")):
            self.assertRaisesRegex(dem.InputError, cause, sim.__setitem__, name, values)
        self.assertRaisesRegex(dem.InputError, "friction", sim.set, "materials.sand.friction", -1)
        self.assertRaises(TypeError, sim.set, "materials.sand.friction")
        self.assertRaisesRegex(dem.InputError, "999", sim.remove, [1, 999])
        self.assertRaisesRegex(dem.InputError, "mask", sim.remove, [True, False])
        self.assertRaisesRegex(dem.InputError, "ids or a mask", sim.remove, np.where(sim["id"] > 5))
        self.assertRaisesRegex(dem.InputError, "one value", sim.add, [0, 0, 0.05], radius=0.001, frozen=[False])
        self.assertRaisesRegex(dem.InputError, "position", sim.add, [0, 0], radius=0.001)
        self.assertRaisesRegex(dem.InputError, "gold", sim.add, [0, 0, 0.05], radius=0.001, material="gold")
        self.assert_state(sim, "before.snap")

    def test_particles_are_added_and_removed(self):
        sim = self.sim(set=FLOATING)
        old = sim["id"]
        new = sim.add([[0, 0.01, 0.02], [0, 0.02, 0.02]], radius=[0.001, 0.0015], velocity=(0, 0, 0.1), group="late")
        self.assert_equal(sim["id"], [*old, *new])
        self.assertEqual(sim.names("group")[sim["group"][-1]], "late")
        sim.advance(time=0.01)
        np.testing.assert_allclose(sim["position"][:, 2], [0.02, 0.02, 0.021, 0.021], rtol=1e-5)
        sim.remove({old[0]})
        sim.remove(sim["radius"] > 0.0012)
        sim.remove([])
        self.assertEqual(len(sim.add([], radius=0.001)), 0)
        self.assert_equal(sim["id"], [old[1], new[0]])
        self.assertGreater(sim.add((0, 0, 0.05), radius=0.001)[0], new[-1])
        self.assertEqual((sim.count, sim.stats()["removed"]), (3, 2))

    def test_a_steered_run_is_recorded(self):
        sim = self.sim(set=FLOATING)
        with sim.record("out") as recorder:
            for height in (0.03, 0.04):
                sim.add([0, 0, height], radius=0.001)
                sim.set("gravity", [0, 0, -height])
                sim.advance(10)
                recorder.frame()
            sim.advance(10)
            recorder.row()
        output = dem.read("out")
        self.assertEqual([(frame.step, frame.row_count) for frame in output.frames], [(10, 3), (20, 4)])
        self.assert_equal(output.stats["step"], [10, 20, 30])
        self.assert_state(sim, output.snapshot)
        self.assertRaisesRegex(dem.Error, "closed", recorder.frame)
        self.assertRaises(dem.InputError, sim.record, "out")
        recorder = sim.record("out", force=True)
        sim.close()
        self.assertRaisesRegex(dem.Error, "closed", recorder.frame)

    def test_a_step_has_one_row_and_closing_completes_the_folder(self):
        drain = {"name": "drain", "log": True, "region": {"box": {"min": [-1, -1, -1], "max": [1, 1, 0.002]}}}
        sim = self.sim(set={"sinks": [drain]})
        recorder = sim.record("out")
        sim.advance(10)
        recorder.row()
        recorder.frame()
        recorder.frame()
        sim.advance(900)
        recorder.close()
        recorder.close()
        output = dem.read("out")
        self.assertEqual((list(output.stats["step"]), output.frames.steps), ([10, 910], [10]))
        self.assertEqual(self.text_of("out/frames.pvd").count("step_"), 1)
        self.assertGreater(sim.stats()["removed"], 0)
        self.assertEqual(output.sinks["drain"].row_count, sim.stats()["removed"])
        self.assert_state(sim, output.snapshot)

    def test_a_rewind_or_another_recording_ends_a_recording(self):
        sim = self.sim(set=FLOATING)
        first = sim.record("out")
        second = sim.record("out", force=True)
        self.assertRaisesRegex(dem.InputError, "closed", first.frame)
        first.close()
        sim.advance(5)
        second.frame()
        sim.rewind()
        self.assertRaisesRegex(dem.InputError, "rewound", second.frame)
        self.assert_equal(dem.read("out").stats["step"], [5])

    def test_every_end_of_a_recording_completes_the_folder(self):
        ends = {"rewound": lambda sim: sim.rewind(), "anew": lambda sim: sim.record("other"),
                "closed": dem.Simulation.close}
        for name, end in ends.items():
            sim = self.sim(set=MEASURED)
            sim.record(name)
            sim.advance(20)
            end(sim)
            output = dem.read(name)
            self.assertEqual((list(output.stats["step"]), list(output.maps)), ([20], ["floor"]))
            self.assertEqual(self.sim(output.snapshot).step, 20)

    def test_a_recording_that_an_edit_has_stopped_gives_way_to_another(self):
        sim = self.sim(set=FLOATING)
        sim.record("before").row()
        sim.set("walls.floor", None)
        sim.record("after").close()
        self.assertEqual(["floor_fz" in dem.read(name).stats for name in ("before", "after")], [True, False])

    def test_a_row_and_a_frame_are_never_spoilt_from_outside(self):
        sim = self.sim(set=FLOATING)
        with sim.record("out") as recorder:
            recorder.frame()
            self.assertRaisesRegex(dem.InputError, "row", sim.restart_means)
            sim.remove([1])
            self.assertRaisesRegex(dem.InputError, "step 0 was recorded", recorder.frame)
            sim.advance(1)
            recorder.frame()
        sim.restart_means()
        output = dem.read("out")
        self.assertEqual([[frame.row_count for frame in output.frames], list(output.stats["count"])], [[2, 1]] * 2)
