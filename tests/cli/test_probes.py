"""The keys `stress`, `mixing` and `slope` of a probe, and their columns."""

import yaml

from support import SCENE, ProgramTest, sets

BLEND = SCENE + """\
  - {name: shot, material: steel, count: 900, radius: 0.001, pattern: lattice,
     fill: {box: {min: [0.01, 0, 0], max: [0.04, 0.03, 0.01]}}}
probes:
  - {name: plain}
  - {name: full, stress: true, mixing: {of: steel, cell: 0.03}, slope: plane}
  - {name: blend, stress: false, mixing: {of: grains, cell: [0.1, 0.1, 0.1]}}
  - {name: pile, slope: heap}
"""


class ProbeTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("pile.yaml", BLEND)

    def test_a_probe_has_the_columns_that_it_asks_for_after_all_others(self):
        self.simulate()
        row, = self.rows_of("out/stats.csv")
        self.assertEqual(list(row)[-11:], ["floor_power", "full_sxx", "full_syy", "full_szz", "full_sxy", "full_sxz",
                                           "full_syz", "full_lacey", "full_slope", "blend_lacey", "pile_slope"])
        self.assertEqual(row["full_lacey"], "0")
        self.assert_near(row["blend_lacey"], 940 / 939, 1e-8)  # of a single cell

    def test_the_scene_as_run_and_a_snapshot_read_the_same(self):
        self.simulate("--format", "none", steps=20)
        self.simulate("--format", "none", scene="out/scene.yaml", steps=20, out="again")
        self.assertEqual(self.contents_of("again"), self.contents_of("out"))
        self.assertEqual(yaml.safe_load(self.text_of("out/scene.yaml"))["probes"][0], {"name": "plain"})
        self.simulate("--format", "none", scene="out/final.snap", out="later")
        before, after = self.rows_of("out/stats.csv")[-1], self.rows_of("later/stats.csv")[0]
        self.assertEqual(list(after.items())[-10:], list(before.items())[-10:])
        self.assertNotIn("nan", (after["full_szz"], after["full_lacey"], after["full_slope"]))

    def test_bad_keys_are_refused(self):
        for keys, part in (("stress: much", "true or false"),
                           ("slope: cone", "heap"),
                           ("mixing: sand", "mixing"),
                           ("mixing: {of: sand}", "'cell' is missing"),
                           ("mixing: {cell: 0.01}", "'of' is missing"),
                           ("mixing: {of: [sand], cell: 0.01}", "expected the name of"),
                           ("mixing: {of: grain, cell: 0.01}", "the nearest is 'grains'"),
                           ("mixing: {of: sand, cell: 0}", "cell"),
                           ("mixing: {of: sand, cell: [0.01, 0.01]}", "cell"),
                           ("mixing: {of: sand, cell: 1e-6}", "too small to hold two particles"),
                           ("mixing: {of: sand, cell: [1, 1e-300, 1]}", "makes more than")):
            with self.subTest(keys):
                self.write("bad.yaml", SCENE + f"probes: [{{{keys}}}]\n")
                self.assert_refused(["info", "bad.yaml"], "bad.yaml:17: ", part)

    def test_a_name_of_a_material_and_of_other_grains_is_warned_of(self):
        self.write("same.yaml", BLEND.replace("name: shot", "name: steel"))
        self.assertEqual(self.info(scene="same.yaml")["warnings"], [])
        warning, = self.info(*sets("particles.grains.material=steel"), scene="same.yaml")["warnings"]
        self.assertIn("stands for the material", warning)
