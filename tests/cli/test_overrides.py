"""--set, --count and --seed."""

import yaml

from support import SCENE, ProgramTest, placed, sets

LID = "{material: sand, plane: {point: [0, 0, 0.09], normal: [0, 0, -1]}}"


class SetTest(ProgramTest):
    def scene_as_run(self, *overrides):
        self.simulate("--force", "--format", "none", *sets(*overrides))
        return yaml.safe_load(self.text_of("out/scene.yaml"))

    def test_an_override_equals_an_edit(self):
        self.write("edited.yaml", SCENE.replace("friction: 0.5", "friction: 0.3"))
        self.simulate(scene="edited.yaml", steps=300, out="edited")
        self.simulate(*sets("materials.sand.friction=0.3"), steps=300, out="set")
        self.assertEqual(self.contents_of("set"), self.contents_of("edited"))

    def test_numbers_lists_maps_and_new_keys(self):
        scene = self.scene_as_run("dt=1e-6", "gravity=[1,0,-2]", "contact.clamp=true",
                                  "particles.grains.radius={uniform: [0.0005, 0.001]}")
        self.assertEqual((scene["dt"], scene["gravity"], scene["contact"]["clamp"]), (1e-6, [1, 0, -2], True))
        self.assertEqual(scene["particles"][0]["radius"], {"uniform": [0.0005, 0.001]})

    def test_the_last_one_wins(self):
        self.assertEqual(self.info(*sets("dt=1e-6", "dt=2e-6"))["dt"], 2e-6)

    def test_a_new_name_adds_an_entry_and_null_removes_one(self):
        self.assertEqual(self.info(*sets(f"walls.lid={LID}"))["walls"], ["floor", "lid"])
        self.assertEqual(self.info(*sets(f"walls.lid={LID}", "walls.floor=null"))["walls"], ["lid"])
        self.assertEqual(self.info(*sets("walls=null", f"walls.lid={LID}"))["walls"], ["lid"])

    def test_a_replaced_entry_keeps_its_name_and_place(self):
        self.assertEqual(self.info(*sets(f"walls.lid={LID}", f"walls.floor={LID}"))["walls"], ["floor", "lid"])

    def test_an_entry_can_be_added_key_by_key(self):
        wall = self.scene_as_run("walls.side.material=sand", "walls.side.plane.point=[-0.04, 0, 0]",
                                 "walls.side.plane.normal=[1, 0, 0]")["walls"][1]
        self.assertEqual((wall["name"], wall["plane"]), ("side", {"point": [-0.04, 0, 0], "normal": [1, 0, 0]}))

    def test_an_unnamed_entry_goes_by_its_kind_and_number(self):
        self.write("pile.yaml", SCENE.replace("name: floor, ", "").replace("name: grains\n    ", ""))
        scene = self.scene_as_run("walls.wall1.material=sand", "particles.group1.count=3")
        self.assertEqual((scene["walls"][0]["material"], scene["particles"][0]["count"]), ("sand", 3))

    def test_a_pair_goes_by_its_materials_in_either_order(self):
        def pairs(*overrides):
            steel = "materials.steel={density: 7800, young: 1e7, poisson: 0.3, restitution: 0.5, friction: 0.3}"
            scene = self.scene_as_run(steel, "walls.floor.material=steel", "particles.grains.material=sand",
                                      "pairs.sand.steel.friction=0.1", *overrides)
            return [(pair["between"], pair.get("friction"), pair.get("restitution")) for pair in scene.get("pairs", [])]

        both = ["sand", "steel"]
        self.assertEqual(pairs("pairs.steel.sand.restitution=0.2"), [(both, 0.1, 0.2)])
        self.assertEqual(pairs("pairs.sand.steel={restitution: 0.2}"), [(both, None, 0.2)])
        self.assertEqual(pairs("pairs.sand.sand.friction=0.7", "pairs.steel.sand=null"), [(["sand"] * 2, 0.7, None)])

    def test_a_name_may_hold_dots(self):
        self.write("pile.yaml", SCENE.replace("floor", "sieve_0.5mm").replace("sand", "sand_1.2"))
        scene = self.scene_as_run("walls.sieve_0.5mm.material=sand_1.2", "materials.sand_1.2.friction=0.1")
        self.assertEqual([wall["material"] for wall in scene["walls"]], ["sand_1.2"])
        self.assertEqual(scene["materials"]["sand_1.2"]["friction"], 0.1)

    def test_null_lets_one_key_replace_its_rival(self):
        info = self.info(*sets("particles.grains.radius=null", "particles.grains.diameter=0.001"))
        self.assert_near(info["max_radius"], 0.0005, 1e-7)

    def test_replicate_tiles_a_periodic_scene(self):
        self.assertEqual(self.info(*sets("domain.periodic=[x, y]", "replicate=[3,2,1]"))["particles"], 240)

    def test_mistakes_are_refused_by_the_override_that_made_them(self):
        cases = {
            "dt": "expected PATH=VALUE",
            "dt=": "expected PATH=VALUE",
            "=1": "expected PATH=VALUE",
            "gravity=[0, 0": "not valid YAML",
            "gravity=0,0,-1": "expected a list of 3 numbers",
            "gravity.z=1": "set it as a whole",
            "materials.sand.frction=0.3": "did you mean 'friction'?",
            "materials.sand.friction=-1": "from 0 to",
            "materials.sand.friction=0,3": "decimal point",
            "materials.snad.friction=0.3": "no particle or wall is made of this",
            "pairs.sand.snad.friction=0.3": "snad",
            "pairs.sand.friction=0.3": "the pair's two materials",
            "walls.flor=null": "no 'flor' to remove",
            "walls.flor.material=sand": "needs plane, box, sphere, cylinder, disk or mesh",
            "particles.grains.diameter=0.002": "either 'radius' or 'diameter'",
            "replicate=[2,1,1]": "only a periodic axis",
        }
        for override, message in cases.items():
            with self.subTest(override):
                self.assert_refused(["info", "pile.yaml", "--set", override], f"--set {override}: ", message)

    def test_a_clash_of_names_points_to_the_override(self):
        self.assert_refused(["info", "pile.yaml", "--set", f"walls.grains={LID}"],
                            "'grains' already names the entry in --set walls.grains=")


class CountTest(ProgramTest):
    def test_grains_are_resized_and_the_mass_stays(self):
        before = self.info(scene="gas")
        for count, scale in ((500, 2), (32000, 0.5)):
            with self.subTest(count):
                after = self.info("--count", count, scene="gas")
                self.assertEqual((before["particles"], after["particles"]), (4000, count))
                self.assert_near(after["max_radius"], scale * before["max_radius"], 1e-6)
                self.assert_near(after["mass"], before["mass"], 1e-6)

    def test_a_given_time_step_shrinks_with_the_grains_unless_it_is_overridden(self):
        info = self.info("--count", 320)
        self.assert_near(info["dt"], 2.5e-6, 1e-12)
        self.assertIn("shortened", info["warnings"][0])
        self.assertEqual(self.info("--count", 320, *sets("dt=3e-6"))["dt"], 3e-6)

    def test_a_full_lattice_keeps_what_it_can_hold(self):
        full = sets("particles.grains={material: sand, diameter: 0.002, count: 1000, pattern: lattice,"
                    " fill: {box: {min: [0, 0, 0], max: [0.02, 0.02, 0.02]}}}")
        self.assertEqual(self.info(*full, "--count", 8000)["particles"], 20**3)
        info = self.info(*full, "--count", 2000)
        self.assertEqual(info["particles"], 12**3)
        self.assertIn("holds 1728 particles, not 2000", info["warnings"][0])

    def test_grains_that_have_outgrown_their_region_are_put_down_to_count(self):
        self.assert_refused(["info", "dam-break", "--count", 1], "only 0 of 1 particles fit",
                            "--count made the grains 20 times as large")

    def test_it_needs_a_fill(self):
        self.assert_refused(["info", "pile.yaml", "--count", 9, "--set", placed([[0, 0, 0.05]])], "has none")


class SeedTest(ProgramTest):
    def test_the_seed_alone_decides_the_filling(self):
        seven = self.exported("--seed", 7)
        self.assertEqual(self.exported(*sets("seed=7")), seven)
        self.assertEqual(self.exported("--seed", 1), self.exported())
        self.assertEqual({row["x"] for row in seven} & {row["x"] for row in self.exported("--seed", 8)}, set())
