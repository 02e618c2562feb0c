"""What an engineer reads from a run with the default rows, against balances of momentum, energy and mass."""

import math
from pathlib import Path
from statistics import fmean

from support import ProgramTest, sets

PLATE = Path(__file__).resolve().parents[1] / "data/scenes/plate.yaml"


def mean(rows, column):
    return fmean(float(row[column]) for row in rows)


class AnswersTest(ProgramTest):
    def run_for(self, seconds, scene, *arguments):
        return self.simulate("--time", seconds, "--format", "none", "--quiet", "--force", *arguments, scene=scene,
                             steps=None)

    def results_of(self, seconds, scene, *arguments):
        said = self.run_for(seconds, scene, *arguments)
        self.assertEqual((said.stderr, self.rows_of("out/stats.csv")[-1]["lost"]), ("", "0"))
        lines = (line.split(": ") for line in said.stdout.splitlines())
        return {name: float(figure.split()[0]) for name, figure in lines}

    def rows_after(self, time, name="stats.csv"):
        return [row for row in self.rows_of(f"out/{name}") if float(row["time"]) > time]

    def test_the_mean_load_of_a_stream_on_a_plate_counts_the_impacts_between_rows(self):
        """The load would be 0.02 kg/s × 1.5 × 1.6 m/s × 0.8 = 0.0384 N if the whole feed struck. But 7 % of it
        leaves the domain first, and rebounds deflect more."""
        for seed in (1, 2, 3):
            with self.subTest(seed=seed):
                self.run_for(2, PLATE, "--seed", seed)
                self.assert_near(mean(self.rows_after(0.1), "f_mean_fz"), -0.034, 0.05)

    def test_the_chutes_belt_draws_the_power_to_speed_up_its_feed_and_its_liner_wears_where_that_lands(self):
        self.assertEqual(self.run_for(2, "chute", "--count", 6000).stderr, "")
        feed, speed = 0.6, 1
        self.assert_near(mean(self.rows_after(1), "belt_power"), feed * speed**2, 0.03)

        plate, load_height = 0.115, 0.01
        landing = load_height - 9.81 / 2 * (plate / speed)**2
        deepest = max(self.rows_of("out/maps/liner.csv"), key=lambda cell: float(cell["wear_depth"]))
        self.assertLess(math.dist([float(deepest[axis]) for axis in "xyz"], (plate, 0, landing)), 0.025)

    def test_the_screws_residence_time_is_its_hold_up_over_its_feed_and_its_power_is_torque_times_speed(self):
        self.assertEqual(self.run_for(5, "screw", "--count", 2000).stderr, "")
        rows = self.rows_after(2.5)
        feed, speed = 0.09, math.tau * 120 / 60
        self.assert_near(mean(self.rows_after(2.5, "sinks/outlet.csv"), "age"), mean(rows, "mass") / feed, 0.03)
        self.assert_near(mean(rows, "screw_power"), mean(rows, "screw_mean_tx") * speed, 0.001)

    def test_the_lifted_cylinder_leaves_a_heap_at_rest_and_prints_its_slope(self):
        said = self.run_for(2, "repose", "--count", 1500)
        last = self.rows_of("out/stats.csv")[-1]
        angle, density = said.stdout.splitlines()
        self.assertEqual(angle, f"angle of repose: {float(last['pile_slope']):.5g} degrees")
        self.assertRegex(density, r"^bulk density: \S+ kg/m3$")
        self.assert_near(density.split()[2], 2500 * float(self.rows_after(0.3)[0]["cup_packing"]), 0.01)
        self.assertAlmostEqual(float(last["pile_slope"]), 31, delta=4)
        self.assertEqual((said.stderr, last["lost"], float(last["tube_fz"])), ("", "0", 0))
        self.assert_near(last["floor_mean_fz"], -9.81 * float(last["mass"]), 0.01)

    def test_the_shear_cell_holds_its_stress_and_shears_its_bed_at_the_friction_of_sand(self):
        """Spheres that resist rolling a little flow at 22° to 29°. With no slip, mid-depth has half the speed."""
        middle = "probes.middle={region: {box: {min: [0, 0, 0.02], max: [0.1, 0.05, 0.04]}}}"
        found = self.results_of(1, "shear-cell", "--count", 1000, *sets("materials.sand.young=1e7", middle))
        self.assert_near(found["normal stress"], 10, 0.01)
        self.assertAlmostEqual(math.degrees(math.atan(found["shear over normal stress"])), 25.5, delta=3.5)
        rows = self.rows_after(0.4)
        self.assert_near(mean(rows, "base_mean_fx"), -mean(rows, "lid_mean_fx"), 0.01)
        self.assert_near(mean(rows, "middle_vx"), 0.125 / 2, 0.4)

    def test_the_triaxial_sample_yields_at_the_friction_of_loose_sand_while_its_sides_hold_their_load(self):
        """By Mohr and Coulomb, stress ratios of 2.1 and 3 are friction angles of 21° and 30°."""
        found = self.results_of(0.65, "triaxial", "--count", 1000, *sets("materials.sand.young=3e7"))
        self.assert_near(found["confining stress"], 128 / 0.08**2 / 1000, 0.15)
        self.assertTrue(2.1 < found["final stress ratio"] <= found["peak stress ratio"] < 3, found)
        rows = self.rows_after(0.15)
        for column, sign in (("left_mean_fx", -1), ("right_mean_fx", 1), ("front_mean_fy", -1), ("back_mean_fy", 1)):
            self.assert_near(mean(rows, column), sign * 128, 0.01)

    def test_the_sand_carries_the_wheel_which_slips_as_it_pulls_its_load(self):
        found = self.results_of(1.6, "wheel", "--count", 1500)
        radius, tip_speed = 50, 58 * math.tau * 30 / 60
        self.assertTrue(0 < found["sinkage"] < radius / 3, found)
        self.assertTrue(0.05 < 1 - found["speed"] / tip_speed < 0.5, found)
        rows = self.rows_after(0.8)
        weight, drawbar = 1.5 * 9.81, 1.5
        self.assert_near(mean(rows, "wheel_mean_fz"), weight, 0.03)
        self.assert_near(mean(rows, "wheel_mean_fx"), drawbar, 0.2)

    def test_the_pellet_splits_in_two_at_a_strength_that_follows_that_of_its_bonds(self):
        def crush(seconds, bond_strength):
            return self.results_of(seconds, "crush", *sets(
                "shapes.pellet.count=150", f"bonds.cement.tensile_strength={bond_strength}",
                f"bonds.cement.shear_strength={4 * bond_strength}"))

        weak, strong = crush(0.007, 2e6), crush(0.009, 4e6)
        self.assert_near(strong["tensile strength"], 2 * weak["tensile strength"], 0.15)
        self.assert_near(strong["tensile strength"], 2 * strong["peak force"] / (math.pi * 20 * 6), 0.001)
        self.assertAlmostEqual(strong["largest piece"], 50, delta=15)
        loaded = max(self.rows_of("out/stats.csv"), key=lambda row: float(row["platen_mean_fz"]))
        self.assert_near(loaded["anvil_mean_fz"], -strong["peak force"], 0.02)
