"""Bridges, the plastic model and heat, through the program's commands."""

from laws import HEAT, HOT, PLASTIC, WET
from support import DIFFERENT, ProgramTest, sets

SAND = "materials.sand."
NO_HEAT = [f"{override.split('=')[0]}=null" for override in (*HEAT, HOT[-1])]


class KeyTest(ProgramTest):
    def test_refusals_name_the_place_and_the_cause(self):
        for overrides, *parts in (
                ([HEAT[0]], "pile.yaml:5: materials.sand: 'heat_capacity' is missing"),
                ([*HOT, "materials.steel.conductivity=null"], "pile.yaml:6: materials.steel: 'conductivity'"),
                ([*HEAT, "walls.floor.temperature=0"], "walls.floor.temperature:", "kelvin"),
                (["walls.floor.temperature=300"], "walls.floor.temperature: needs", "'conductivity'"),
                ([*WET, SAND + "liquid_content=5"], "liquid_content: 5 is beyond", "not in per cent"),
                ([WET[0]], "surface_tension:", "also need 'liquid_content'"),
                ([*WET, SAND + "surface_energy=0.1"], "both capillary bridges and 'surface_energy'"),
                ([*PLASTIC, SAND + "exponent=2"], "exponent:", "1.5"),
                ([*PLASTIC, SAND + "stiffness=1e4"], "pile.yaml:5: materials.sand.young:", "either 'young' or")):
            with self.subTest(overrides[-1]):
                self.assert_refused(["info", "pile.yaml", *sets(*overrides)], *parts)

    def test_a_key_that_does_nothing_gets_a_warning(self):
        for overrides, part in (
                ([SAND + "contact_angle=20"], "without 'liquid_content' or 'bridge_volume'"),
                (["materials.steel.surface_tension=0.07"], "without 'liquid_content'"),
                (["pairs.sand.steel.viscosity=0.1"], "without 'liquid_content'"),
                ([*WET, SAND + "viscous_gap=0.1"], "without 'viscosity'"),
                ([SAND + "real_young=7e10"], "without 'conductivity'"),
                (["contact.model=plastic", "dt=auto", "pairs.sand.sand.adhesive_stiffness=10"], "without 'plasticity'"),
                ([SAND + "adhesive_stiffness=10"], "the hertz contact model does not use this")):
            with self.subTest(overrides[-1]):
                warning, = self.info(*sets(*overrides))["warnings"]
                self.assert_mentions(warning, overrides[-1], part)
        self.assertEqual(self.info(*sets(*WET, SAND + "liquid_content=0"))["warnings"], [])

    def test_info_gives_what_each_pair_uses(self):
        pair = self.info(*sets(*HOT, *WET, *PLASTIC))["pairs"][1]
        self.assertEqual([pair[key] for key in ("conductivity", "liquid_content", "plasticity")], [2000, 0.05, 0.5])


class RunTest(ProgramTest):
    def test_the_written_scene_and_a_longer_run_give_the_same_files(self):
        run = [*sets(*HOT, *WET, *PLASTIC, "probes.bed={}"), "--frame-every", 400]
        self.simulate(*run, steps=1200, out="whole")
        self.assertGreater(float(self.rows_of("whole/stats.csv")[-1]["floor_heat"]), 0)
        self.simulate("--frame-every", 400, scene="whole/scene.yaml", steps=1200, out="again")
        self.simulate(*run, steps=1000)
        self.simulate(*run, "--resume", steps=1200)
        for name in ("again/stats.csv", "again/final.snap", "out/stats.csv", "out/final.snap"):
            self.assertEqual(self.bytes_of(name), self.bytes_of("whole/" + name.split("/")[1]), name)

    def test_heat_that_is_turned_off_leaves_no_trace_and_starts_again_at_room_temperature(self):
        self.simulate(steps=500, out="plain")
        self.simulate(*sets(*HOT), steps=400, out="hot")
        self.simulate(*sets(*NO_HEAT), scene="hot/final.snap", steps=100)
        self.particles("compare", "out/final.snap", "plain/final.snap")
        self.assertEqual({float(row["temperature"]) for row in self.exported(*sets(*HEAT), scene="out/final.snap")},
                         {293.15})

    def test_a_snapshot_takes_another_temperature_for_a_wall(self):
        self.simulate(*sets(*HOT), steps=400, out="hot")
        self.simulate(*sets("walls.floor.temperature=100"), "--frame-every", 800, scene="hot/final.snap", steps=400)
        self.assertLess(float(self.rows_of("out/stats.csv")[-1]["floor_heat"]), 0)

    def test_a_snapshot_takes_another_model_and_warns_only_of_what_was_given(self):
        self.simulate(steps=400, out="dry")
        self.assertEqual(self.info(*sets(*PLASTIC, *WET), scene="dry/final.snap")["warnings"], [])
        self.simulate(*sets(*PLASTIC, *WET), scene="dry/final.snap", steps=400)
        back = self.info(*sets("contact.model=hertz", SAND + "liquid_content=0"), scene="out/final.snap")
        self.assertEqual(len(back["warnings"]), 1)
        self.assertIn("plasticity", back["warnings"][0])

    def test_a_comparison_with_a_tolerance_looks_at_temperatures(self):
        self.simulate(*sets(*HOT), out="a")
        self.simulate(*sets(*HOT, "particles.grains.temperature=400"), out="b")
        both = ["compare", "a/final.snap", "b/final.snap", "--tolerance"]
        self.assertIn("temperature differs by 0.25", self.particles(*both, 0.2, status=DIFFERENT).stdout)
        self.particles(*both, 0.3)

    def test_a_sweep_from_zero_has_results_and_an_end_from_the_new_columns(self):
        self.particles("sweep", "pile.yaml", *sets(*HOT, *WET, "probes.bed={}", "results.gain={peak: floor_heat}"),
                       "--vary", SAND + "conductivity=[0, 2000]", "--vary", SAND + "liquid_content=[0, 0.05]",
                       "--until", "bed_temperature>300.1", "--steps", 1000, "--stats-every", 100, "--out", "out",
                       "--backend", "cpu", "--threads", 1)
        self.assertEqual([(float(row["gain"]) > 0, int(row["step"]) < 1000) for row in self.rows_of("out/sweep.csv")],
                         [(False, False)] * 2 + [(True, True)] * 2)
