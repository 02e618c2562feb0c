"""A scene's `results`, on a grain whose fall is known in closed form."""

from support import BAD_INPUT, DT, SCENE, ProgramTest, placed, sets

# It falls for 4 ms, which are 800 steps. The last two rows are closer than the others.
FALL = [*sets(placed([[0, 0, 0.05]]), "probes=[{name: all}]"), "--stats-every", 30, "--frame-every", 100,
        "--format", "none"]
END = 800 * DT
RESULTS = sets("results=[{name: speed, last: all_vz, factor: -1, unit: m/s}, {name: all, mean: all_vz, from: 0.001},"
               " {name: 'a: \"%s\"', peak: max_speed, over: count, unit: '%n \\ µ'}]")


class ResultsTest(ProgramTest):
    def lines(self, *arguments, steps=800, **options):
        return self.simulate(*FALL, "--quiet", *arguments, steps=steps, **options).stdout.splitlines()

    def figure(self, keys, *arguments, **options):
        (line,) = self.lines("--force", *sets(f"results.x={{{keys}}}"), *arguments, **options)
        return line.removeprefix("x: ")

    def test_they_are_the_last_lines_with_names_and_units_as_typed(self):
        lines = self.simulate(*FALL, *RESULTS, steps=800).stdout.splitlines()
        self.assertRegex(lines[0], "^Reached step 800")
        self.assertEqual(lines[1::2], ["speed: 0.03924 m/s", 'a: "%s": 0.03924 %n \\ µ'])

    def test_each_kind(self):
        for keys, expected in (("last: ALL_VZ", -9.81 * END), ("last: all_vz, over: time, from: 0.004", -9.81),
                               ("mean: all_vz, over: time, factor: 2", -2 * 9.81),
                               ("peak: all_vz, factor: -1", 9.81 * END),
                               ("peak: all_vz, from: 0.0014", -9.81 * 300 * DT), ("peak: count, over: step", 1 / 30)):
            with self.subTest(keys):
                self.assert_near(self.figure(keys), expected, 1e-4)

    def test_a_row_counts_in_a_mean_for_the_time_that_it_covers(self):
        self.assert_near(self.figure("mean: step, from: 0.0037"), (750 * 10 + 780 * 30 + 800 * 20) / 60, 1e-4)

    def test_rows_with_no_value(self):
        below = sets("probes.all.region={box: {min: [-0.01, -0.01, 0], max: [0.01, 0.01, 0.04999]}}")
        self.assert_near(self.figure("mean: all_vz, over: time", *below), -9.81, 1e-4)
        self.assertRegex(self.figure("last: all_vz", *below, steps=30), "^none, .* nan")
        self.assertRegex(self.figure("mean: count, over: lost"), "^none, .* divisor of 0")

    def test_a_condition_voids_a_figure_only_in_the_rows_that_count(self):
        self.assertEqual(self.figure("mean: count, unless: step < 100, reason: it is early"), "none, as it is early")
        self.assertEqual(self.figure("last: count, unless: step >= 800"), "none, as step >= 800")
        self.assertEqual(self.lines(scene="out/scene.yaml", out="again"), ["x: none, as step >= 800"])
        for keys in ("last: count", "peak: count, from: 0.001"):
            self.assertEqual(self.figure(f"{keys}, unless: step < 100"), "1")

    def test_a_figure_may_wait_for_a_condition(self):
        self.assertEqual(self.figure("peak: count, once: step < 100, reason: never"), "1")
        self.assertEqual(self.figure("peak: count, once: step > 800, reason: it is early"), "none, as it is early")
        self.assertEqual(self.lines(scene="out/scene.yaml", out="again"), ["x: none, as it is early"])

    def test_a_figure_may_ask_for_closer_rows(self):
        def steps_of_rows(*options, **where):
            self.simulate("--format", "none", *options, steps=800, **where)
            return [row["step"] for row in self.rows_of(where["out"] + "/stats.csv")[:3]]
        results = sets("results=[{name: x, peak: count, every: 1.5e-5}, {name: y, last: count, every: 1}]")
        self.assertEqual(steps_of_rows(*results, out="close"), ["0", "3", "6"])
        self.assertEqual(steps_of_rows(scene="close/scene.yaml", out="again"), ["0", "3", "6"])
        self.assertEqual(steps_of_rows(*results, "--stats-every", "20", out="given"), ["0", "20", "40"])

    def test_an_area_is_that_of_each_tile(self):
        tiles = sets("domain.periodic=[x]", "replicate=[3, 1, 1]")
        self.assertEqual(self.figure("last: count, area: 0.5", *tiles), "2")

    def test_a_run_that_ends_too_soon_says_what_it_needs(self):
        for kind in ("last", "mean", "peak"):
            self.assertRegex(self.figure(f"{kind}: step, from: 0.01"), "^none, .* --time above 0.01$")
        later = self.simulate("--quiet", scene="out/final.snap", steps=1, out="later")
        self.assertRegex(later.stdout, "^x: none, .* --time above 0.006\n$")

    def test_a_resumed_run_and_the_saved_scene_give_the_same(self):
        whole = self.lines(*RESULTS, out="whole")
        self.assertNotEqual(self.lines(*RESULTS, steps=410), whole)
        for _ in ("made longer", "already ended"):
            self.assertEqual(self.lines(*RESULTS, "--resume"), whole)
        self.assertEqual(self.lines(scene="whole/scene.yaml", out="again"), whole)
        self.assertEqual(self.bytes_of("again/final.snap"), self.bytes_of("whole/final.snap"))
        self.write("out/stats.csv", "")
        refused = self.simulate(*FALL, *RESULTS, "--resume", steps=800, status=BAD_INPUT)
        self.assertIn("stats.csv: has no rows", refused.stderr)

    def test_a_scene_without_them_is_stored_without_the_key(self):
        self.assertEqual(self.lines(steps=0), [])
        self.assertNotIn(b"results", self.bytes_of("out/final.snap"))

    def test_a_bad_entry_is_refused_by_line_and_makes_no_folder(self):
        for entry, *parts in (("{last: flor_fz}", "no column 'flor_fz'; the nearest is 'floor_fz'"),
                              ("{mean: mass, over: cont}", "over", "the nearest is 'count'"),
                              ("{name: x}", "needs", "peak"), ("{last: mass, mean: mass}", "not both"),
                              ("{last: [mass]}", "expected a column"), ("{last: mass, unit: {}}", "expected a unit"),
                              ("{last: mass, from: -1}", "from"), ("mass",),
                              ("{last: mass, unless: cont < 1}", "the nearest is 'count'"),
                              ("{last: mass, unless: count}", "and a number"), ("{last: mass, area: 0}", "area"),
                              ("{last: mass, once: count > 1}", "needs a 'reason'"),
                              ("{name: x, last: mass}, {name: x, last: count}", "already names")):
            with self.subTest(entry):
                self.write("bad.yaml", f"{SCENE}results: [{entry}]\n")
                self.assert_mentions(self.simulate(scene="bad.yaml", status=BAD_INPUT).stderr, "bad.yaml:17:", *parts)
        self.assertNotIn("out", self.names_in("."))
