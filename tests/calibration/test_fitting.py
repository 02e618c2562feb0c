"""The choice of runs and the verdict, on made-up responses whose answers are known."""

import math
import os
import unittest
from statistics import fmean

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads would starve the tests that run alongside

import numpy as np  # noqa: E402
from particles_dem import CalibrationError  # noqa: E402
from particles_dem.calibration.fitting import Fit  # noqa: E402
from particles_dem.calibration.search import Target  # noqa: E402
from particles_dem.calibration.space import Range  # noqa: E402
from particles_dem.calibration.verdict import judge  # noqa: E402

SAND = {"friction": (0.1, 0.9), "rolling": (0.01, 0.5)}
UNIT = {"x": (0, 1)}
SCATTER = (0.9, 2.5)


def heap(friction, rolling):
    """A slope and a bulk density, which level off as those of a real heap do."""
    grip = rolling * friction / (rolling + 0.9 * friction)
    return (13 + 9 * (1 - math.exp(-friction / 0.25)) + 50 * grip,
            1620 - 220 * (1 - math.exp(-friction / 0.3)) - 520 * grip * friction / (friction + 0.3))


def fit(response, scatter, ranges, goals, tolerances=None, batch=16, budget=None, seed=1):
    def run(cases):
        figures = [response(*values) + np.multiply(scatter, np.random.default_rng(seed).normal(size=len(goals)))
                   for values, seed in cases]
        return [(row.tolist(), "" if np.isfinite(row).all() else "it blew up") for row in figures]

    targets = [Target(name, goal, tolerances and tolerances[i]) for i, (name, goal) in enumerate(zip("abcd", goals))]
    return judge(Fit([Range(name, *ends) for name, ends in ranges.items()], targets, run, batch=batch,
                     budget=budget or 8 * batch, seed=seed))


class FittingTest(unittest.TestCase):
    def assert_verdict(self, result, status, *parts):
        self.assertEqual((result.status, result.ok), (status, status == "met"), result)
        for part in parts:
            self.assertIn(part, str(result))

    def test_known_values_anywhere_in_the_ranges_are_met_in_a_few_batches(self):
        for known in ((0.1, 0.01), (0.9, 0.5), (0.12, 0.45), (0.85, 0.02), (0.4, 0.2), (0.25, 0.06)):
            for batch, degrees in ((16, 0.7), (64, 0.35)):
                with self.subTest(known, batch=batch):
                    result = fit(heap, SCATTER, SAND, heap(*known), batch=batch)
                    slope, density = heap(**result.values)
                    self.assertAlmostEqual(slope, heap(*known)[0], delta=degrees)
                    self.assertAlmostEqual(density / heap(*known)[1], 1, delta=0.005)
                    self.assertTrue(all(check.met for check in result.checks.values()), result)
                    self.assertLessEqual(result.trials[-1].batch, 7)

    def test_the_standard_errors_are_the_size_of_the_real_ones(self):
        known = {"friction": 0.3, "rolling": 0.12}
        results = [fit(heap, SCATTER, SAND, heap(**known), seed=1000 * i) for i in range(20)]
        for name, value in known.items():
            squares = [((result.values[name] - value) / result.uncertainty[name]) ** 2 for result in results]
            self.assertAlmostEqual(math.log2(fmean(squares)) / 2, 0, delta=1, msg=name)

    def test_a_line_gives_its_interval_reach_and_scatter(self):
        result = fit(lambda x: 10 + 20 * x, [0.3], UNIT, [18], [1], batch=64)
        self.assert_verdict(result, "met")
        np.testing.assert_allclose([result.values["x"], *result.intervals["x"]], [0.4, 0.35, 0.45], atol=0.01)
        np.testing.assert_allclose(result.checks["a"].reach, [10, 30], atol=0.5)
        self.assertAlmostEqual(result.checks["a"].scatter, 0.3, delta=0.1)

    def test_the_default_tolerance_is_the_scatter_between_1_and_5_percent(self):
        for scatter, tolerance in ((0.1, 1), (2.5, 2.5), (9, 5)):
            check = fit(lambda x: 50 + 100 * x, [scatter], UNIT, [100], batch=64).checks["a"]
            self.assertAlmostEqual(check.tolerance, tolerance, delta=0.2 * tolerance)
        self.assertAlmostEqual(fit(lambda x: 8 * x - 3, [0], UNIT, [0]).checks["a"].tolerance, 0.08)

    def test_the_seeds_that_confirm_are_fresh_and_ran_the_values_that_are_given(self):
        result = fit(heap, SCATTER, SAND, heap(0.3, 0.1), seed=7)
        self.assertEqual([trial.seed for trial in result.trials], list(range(7, 7 + len(result.trials))))
        last = [trial for trial in result.trials if trial.batch == result.trials[-1].batch]
        self.assertTrue(all(trial.stage == "confirm" and trial.values == result.values for trial in last))
        self.assertAlmostEqual(result.checks["a"].mean, fmean(trial.figures["a"] for trial in last))

    def test_it_repeats(self):
        self.assertEqual(*(fit(heap, SCATTER, SAND, heap(0.3, 0.1)) for _ in range(2)))

    def test_a_response_with_no_scatter_is_met_to_a_fine_tolerance(self):
        result = fit(heap, (0, 0), SAND, heap(0.4, 0.2), (1e-4, 1e-3))
        self.assert_verdict(result, "met")
        np.testing.assert_allclose(list(result.values.values()), [0.4, 0.2], atol=2e-5)

    def test_ranges_and_figures_may_span_decades(self):
        result = fit(lambda young: young ** -1.5, [0], {"young": (1e5, 1e9)}, [1e-12], batch=10)
        self.assert_verdict(result, "met")
        self.assertAlmostEqual(result.values["young"] / 1e8, 1, delta=0.007)

    def test_four_values(self):
        result = fit(lambda a, b, c, d: (*heap(a, b), 10 + 8 * c + a, 5 + 5 * d * d + b), (*SCATTER, 0.1, 0.05),
                     {**SAND, "c": (0, 1), "d": (0, 1)}, (*heap(0.3, 0.2), 14.3, 7), batch=32)
        self.assert_verdict(result, "met")
        np.testing.assert_allclose(list(result.values.values()), [0.3, 0.2, 0.5, 0.6], atol=0.03)

    def test_a_target_beyond_the_ranges_is_out_of_reach(self):
        result = fit(lambda x: 10 + 20 * x, [0.01], UNIT, [35])
        self.assert_verdict(result, "out of reach", "a is to be 35, but the ranges give", "x is at the upper end")
        self.assertEqual(result.values, {"x": 1})

    def test_so_is_one_above_a_peak_inside_them(self):
        result = fit(lambda x: 20 - 30 * (x - 0.6) ** 2, [0.2], UNIT, [22])
        self.assert_verdict(result, "out of reach")
        self.assertAlmostEqual(result.values["x"], 0.6, delta=0.05)

    def test_so_are_targets_that_conflict(self):
        self.assert_verdict(fit(heap, SCATTER, SAND, [33, 1500]), "out of reach", "not all at once")

    def test_targets_that_least_squares_would_not_all_meet_are_met(self):
        result = fit(lambda x: (20 * x,) * 4, [0] * 4, UNIT, [10, 10, 10, 11.6], [1] * 4)
        self.assert_verdict(result, "met")

    def test_more_values_than_targets_are_not_fixed(self):
        result = fit(lambda *values: heap(*values)[0], [0.9], SAND, [28])
        self.assert_verdict(result, "not fixed", "more values than targets")
        self.assertAlmostEqual(heap(**result.values)[0], 28, delta=0.7)

    def test_a_value_with_no_effect_is_not_fixed_but_the_other_is(self):
        result = fit(lambda friction, rolling: heap(0.5, rolling), SCATTER, SAND, heap(0.5, 0.2))
        self.assert_verdict(result, "not fixed", "friction has too little effect")
        self.assertEqual(result.uncertainty["friction"], math.inf)
        self.assertLess(result.uncertainty["rolling"], 0.02)

    def test_a_figure_that_never_changes_fixes_nothing_and_reaches_nothing_else(self):
        self.assert_verdict(fit(lambda x: 0, [0], UNIT, [0]), "not fixed", "x has too little effect")
        self.assert_verdict(fit(lambda x: 5, [0], UNIT, [6]), "out of reach", "the ranges give 5 to 5")

    def test_two_targets_that_say_the_same_do_not_fix_two_values(self):
        for total in (1, 0.35):  # the second cuts only a corner of the ranges
            result = fit(lambda x, y: (10 + 9 * (x + y), 20 + 18 * (x + y)), (0.1, 0.2), {**UNIT, "y": (0, 1)},
                         [10 + 9 * total, 20 + 18 * total])
            self.assert_verdict(result, "not fixed", "makes up for")

    def test_nor_do_two_that_say_exactly_the_same(self):
        result = fit(lambda x, y: (10 + 9 * (x + y),) * 2, (0, 0), {**UNIT, "y": (0, 1)}, [24.4, 24.4])
        self.assert_verdict(result, "not fixed")
        self.assertEqual(list(result.uncertainty.values()), [math.inf] * 2)

    def test_a_plateau_does_not_fix_a_value(self):
        for high in (0.5, 0.6, 0.7, 0.9):
            result = fit(lambda x: 1 - min(x, 2 / 7) + 0.004 * math.sin(9 * x), [0], {"x": (0.05, high)}, [5 / 7])
            self.assert_verdict(result, "not fixed")

    def test_a_slope_does_even_in_a_narrow_range(self):
        for goal in (100.5, 101, 101.5, 102):
            self.assert_verdict(fit(lambda x: 100 + 4 * x, [0], UNIT, [goal]), "met")

    def test_two_solutions_do_not_fix_a_value(self):
        result = fit(lambda x: 10 + 100 * (x - 0.5) ** 2, [0.1], UNIT, [13])
        self.assert_verdict(result, "not fixed", "more than one solution")

    def test_a_bent_region_is_one_solution(self):
        result = fit(lambda x, y: (100 + 300 * (y - 0.3 - 4 * (x - 0.5) ** 2), 10 + x), (0, 0), {**UNIT, "y": (0, 1)},
                     [100, 10.5], [1, 0.2])
        self.assert_verdict(result, "met")
        np.testing.assert_allclose(result.intervals["x"], [0.3, 0.7], atol=0.02)

    def test_a_tolerance_too_fine_for_the_scatter_is_not_confirmed_within_the_budget(self):
        result = fit(heap, SCATTER, SAND, heap(0.4, 0.2), (0.05, 10), budget=100)
        self.assert_verdict(result, "not confirmed", "max_runs")
        self.assertLessEqual(len(result.trials), 100)

    def test_the_least_budget_is_kept_to(self):
        for budget in range(12, 20):
            self.assertLessEqual(len(fit(lambda x: 10 + x, [2], UNIT, [10.5], batch=4, budget=budget).trials), budget)

    def test_a_jump_over_the_target_is_no_success(self):
        self.assertIn(fit(lambda x: 10 + x + 10 * (x > 0.4), [0.1], UNIT, [15]).status,
                      ("not confirmed", "out of reach"))

    def test_a_region_that_fails_or_stands_as_a_column_does_not_spoil_the_rest(self):
        for spoilt in ((90, 1300), (math.inf, 1300), (math.nan, math.nan)):
            result = fit(lambda *values: heap(*values) if sum(values) < 0.9 else spoilt, SCATTER, SAND, heap(0.35, 0.2))
            self.assert_verdict(result, "met")
            self.assertAlmostEqual(heap(**result.values)[0], heap(0.35, 0.2)[0], delta=0.7)
        self.assert_verdict(result, "met", "runs failed and were left out", "it blew up")

    def test_a_target_where_runs_fail_is_out_of_reach(self):
        result = fit(lambda x: 10 + 20 * x if x < 0.6 else math.nan, [0.2], UNIT, [27])
        self.assert_verdict(result, "out of reach", "it blew up")
        self.assertLess(result.values["x"], 0.6)

    def test_values_at_which_many_seeds_fail_are_not_confirmed(self):
        dice = np.random.default_rng(1)
        result = fit(lambda x: 10 + 20 * x if dice.random() < 0.5 else math.nan, [0.1], UNIT, [20], batch=64)
        self.assert_verdict(result, "not confirmed", "fresh seeds failed")

    def test_if_all_runs_fail_the_error_says_why(self):
        with self.assertRaisesRegex(CalibrationError, "16 of the first 16 runs failed.*it blew up"):
            fit(lambda x: math.nan, [0], UNIT, [1])

    def test_the_plot_has_the_response_through_the_answer(self):
        result = fit(heap, SCATTER, SAND, heap(0.3, 0.1), batch=64)
        panels = result.plot().axes
        self.assertEqual([(axes.get_xlabel(), axes.get_ylabel()) for axes in panels[:3]],
                         [("friction", "a"), ("rolling", "a"), ("friction", "rolling")])
        (line,) = (line for line in panels[1].lines if line.get_label() == "response")
        np.testing.assert_allclose(line.get_ydata(), [heap(0.3, x)[0] for x in line.get_xdata()], atol=1.5)
