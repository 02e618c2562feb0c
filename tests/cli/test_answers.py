"""What an engineer reads from a run with the default rows, against balances of momentum, energy and mass."""

import math
from pathlib import Path
from statistics import fmean

from support import ProgramTest

PLATE = Path(__file__).resolve().parents[1] / "data/scenes/plate.yaml"


def mean(rows, column):
    return fmean(float(row[column]) for row in rows)


class AnswersTest(ProgramTest):
    def run_for(self, seconds, scene, *arguments):
        return self.simulate("--time", seconds, "--format", "none", "--quiet", "--force", *arguments, scene=scene,
                             steps=None)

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
        self.assertEqual(said.stdout, f"angle of repose: {float(last['pile_slope']):.5g} degrees\n")
        self.assertAlmostEqual(float(last["pile_slope"]), 31, delta=4)
        self.assertEqual((said.stderr, last["lost"], float(last["tube_fz"])), ("", "0", 0))
        self.assert_near(last["floor_mean_fz"], -9.81 * float(last["mass"]), 0.01)
