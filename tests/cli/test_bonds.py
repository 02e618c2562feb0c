"""The `bonds` key, and restarts that change the shapes, bonds and loads of a snapshot."""

from support import DIFFERENT, ProgramTest, sand_mass, sets

DIMER = "dimer: {spheres: [[-0.0005, 0, 0, 0.001], [0.0005, 0, 0, 0.001]]}"
PELLET = "pellet: {spheres: [[-0.001, 0, 0, 0.001], [0.001, 0, 0, 0.001]], bonds: binder}"
BINDER = "{name: binder, young: 1e6}"
CRUST = "{name: crust, young: 1e6, shear_strength: 20, between: [lower, upper]}"

# One dimer rides on another, a pellet rolls, and the crust breaks as one sphere slides off another.
SCENE = f"""\
domain: {{min: [-0.02, -0.02, -0.01], max: [0.02, 0.02, 0.02]}}
gravity: [0, 0, -9.81]
dt: 1e-5
materials:
  ore: {{density: 2500, young: 1e7, poisson: 0.3, restitution: 0.5, friction: 0.5}}
shapes: {{{DIMER}, {PELLET}}}
bonds: [{BINDER}, {CRUST}]
walls:
  - {{name: floor, plane: {{point: [0, 0, 0], normal: [0, 0, 1]}}}}
particles:
  - {{name: clumps, shape: dimer, positions: [[0, 0, 0.001], [0, 0.0001, 0.003]]}}
  - {{name: pellets, shape: pellet, positions: [[0, 0.01, 0.001]], velocity: [0, 0.01, 0]}}
  - {{name: lower, radius: 0.001, positions: [[0, -0.01, 0.001]]}}
  - {{name: upper, radius: 0.001, positions: [[0, -0.01, 0.003]], velocity: [0.01, 0, 0]}}
  - {{name: kite, radius: 0.001, positions: [[0.01, 0, 0.01]], force: [1e-4, 0, 0]}}
"""
FIRST = "first/final.snap"


class BondTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("bonded.yaml", SCENE)

    def last_row(self, *overrides, scene, steps, out="out"):
        self.simulate("--format", "none", "--force", *sets(*overrides), scene=scene, steps=steps, out=out)
        return self.rows_of(f"{out}/stats.csv")[-1]

    def assert_all_refused(self, scene, cases):
        for override, message in cases.items():
            with self.subTest(override):
                self.assert_refused(["info", scene, "--set", override], message)


class Entries(BondTest):
    def test_bad_entries_are_refused(self):
        self.assert_all_refused("bonded.yaml", {
            "bonds.crust.young=null": "young",
            "bonds.crust.young=0": "bonds.crust.young",
            "bonds.crust.poisson=0.6": "bonds.crust.poisson",
            "bonds.crust.tensile_strength=-1": "bonds.crust.tensile_strength",
            "bonds.crust.radius=0": "bonds.crust.radius",
            "bonds.crust.gap=1.5": "bonds.crust.gap",
            "bonds.crust.damping=-0.1": "bonds.crust.damping",
            "bonds.crust.at=-1": "bonds.crust.at",
            "bonds.crust.strength=5": "bonds.crust.strength",
            "bonds.crust.between=[lower]": "expected two materials or groups",
            "bonds.crust.between=[lower, uper]": "the nearest is 'upper'",
            "shapes.pellet.bonds=bindr": "the nearest is 'binder'",
            f"bonds=[{BINDER}, {BINDER}]": "binder",
        })

    def test_a_step_that_is_too_long_for_the_bonds_is_refused(self):
        stiff = "bonds.binder.young=1e10"
        self.assert_refused(["info", "bonded.yaml", *sets(stiff)], "too long for the bonds 'binder'")
        self.assertLess(self.info(*sets(stiff, "dt=auto"), scene="bonded.yaml")["dt"], 1e-6)

    def test_damping_lowers_the_limit_on_the_step(self):
        stiff = "bonds.binder.young=1e10"
        limit = self.info(*sets(stiff, "bonds.binder.damping=0", "dt=auto"), scene="bonded.yaml")["dt_limit"]
        self.assert_refused(["info", "bonded.yaml", *sets(stiff, "bonds.binder.damping=1", f"dt={0.6 * limit}")],
                            "is too long for the bonds 'binder'")

    def test_a_period_that_is_too_short_for_the_bonds_is_refused(self):
        narrow = ["domain={min: [0.007, -0.02, -0.01], max: [0.013, 0.02, 0.02], periodic: [x]}"]
        self.info(*sets(*narrow, "bonds.crust.gap=0.1"), scene="bonded.yaml")
        self.assert_refused(["info", "bonded.yaml", *sets(*narrow, "bonds.crust.gap=0.5")],
                            "bonds.crust", "need a period of 0.0075 m")


class Restarts(BondTest):
    def setUp(self):
        super().setUp()
        first = self.last_row(scene="bonded.yaml", steps=300, out="first")
        self.assertEqual((first["binder_intact"], first["crust_broken"]), ("1", "1"))

    def restart(self, *overrides, steps=100, out="out"):
        return self.last_row(*overrides, scene=FIRST, steps=steps, out=out)

    def test_shapes_and_bonds_are_matched_by_name(self):
        self.last_row(scene="bonded.yaml", steps=400, out="whole")
        row = self.restart(f"shapes={{rod: {{spheres: [[0, 0, 0, 1], [1, 0, 0, 1]]}}, {PELLET}, {DIMER}}}",
                           f"bonds=[{{name: later, young: 1e5, at: 1}}, {CRUST}, {BINDER}]")
        self.assertEqual([row[key] for key in ("binder_intact", "crust_broken", "later_intact")], ["1", "1", "0"])
        self.particles("compare", "whole/final.snap", "out/final.snap")

    def test_what_the_particles_have_cannot_change(self):
        self.assert_all_refused(FIRST, {
            "shapes.dimer=null": "whose clumps have this shape",
            "shapes.dimer.spheres=[[-0.0006, 0, 0, 0.001], [0.0006, 0, 0, 0.001]]": "whose clumps have this shape",
            "shapes.dimer.bonds=binder": "whose clumps have this shape",
        })
        self.assert_refused(["info", FIRST, *sets("shapes.pellet=null", "bonds.binder=null")],
                            "bonds.binder: cannot be removed")

    def test_a_pellet_outlives_its_shape(self):
        """Its bonds, which now hold no shape, must not cement the rest instead."""
        self.restart(out="same")
        self.assertEqual(self.restart("shapes.pellet=null")["binder_intact"], "1")
        self.particles("compare", "same/final.snap", "out/final.snap")

    def test_an_entry_whose_bonds_have_all_broken_can_go(self):
        self.restart(out="same")
        self.assertNotIn("crust_broken", self.restart("bonds.crust=null"))
        self.particles("compare", "same/final.snap", "out/final.snap")

    def test_a_new_entry_cements_at_once_and_only_once(self):
        weld = "bonds.weld={young: 1e5, between: [clumps, clumps]}"
        self.assertEqual(self.restart(weld, steps=0, out="welded")["weld_intact"], "2")
        wider = self.last_row("bonds.weld.gap=0.5", scene="welded/final.snap", steps=10)
        self.assertEqual(wider["weld_intact"], "2")
        self.assertEqual(self.restart(weld, "bonds.weld.gap=0.5", steps=0)["weld_intact"], "4")

    def test_a_new_entry_waits_for_its_time(self):
        weld = "bonds.weld={young: 1e5, between: [clumps, clumps], at: 0.0035}"
        self.assertEqual([self.restart(weld, steps=steps)["weld_intact"] for steps in (49, 50)], ["0", "2"])

    def test_a_weaker_bond_breaks(self):
        self.assertEqual(self.restart("bonds.binder.tensile_strength=1e-6", "bonds.binder.shear_strength=1e-6")
                         ["binder_broken"], "1")

    def test_a_stiffer_bond_shortens_the_step(self):
        info = self.info(*sets("bonds.binder.young=1e10"), scene=FIRST)
        self.assertLess(info["dt"], 1e-6)
        self.assert_mentions(info["warnings"][0], "shortened from 1e-05 s")
        self.assertLess(float(self.restart("bonds.binder.young=1e10", steps=500)["max_speed"]), 0.1)

    def kite_speed(self, *overrides):
        self.restart(*overrides)
        return float(self.exported(scene="out/final.snap")[-1]["vx"])

    def test_the_load_on_a_group_goes_on_until_it_is_changed(self):
        """A kick is centred on its step, so a change counts from half a step earlier."""
        per_step = 1e-4 / sand_mass(0.001) * 1e-5
        self.assert_near(self.kite_speed(), 400 * per_step, 1e-4)
        self.assert_near(self.kite_speed("group_loads.kite.force=[-1e-4, 0, 0]"), 199 * per_step, 1e-4)
        self.assert_near(self.kite_speed("group_loads=null"), 299.5 * per_step, 1e-4)
        self.assert_refused(["info", FIRST, *sets("group_loads.kit={force: [1, 0, 0]}")], "the scene's groups")

    def test_a_bond_that_only_one_has_is_a_difference_at_any_tolerance(self):
        self.restart("bonds.weld={young: 1e5, between: [clumps, clumps]}", steps=0)
        result = self.particles("compare", FIRST, "out/final.snap", "--tolerance", 1, status=DIFFERENT)
        self.assert_mentions(result.stdout, "the bond 'weld' of particles 1 and 2 is only in the second")
