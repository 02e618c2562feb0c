"""A bad scene is refused before its first step, by file, line and key."""

from support import SCENE, ProgramTest, sets

FILL = SCENE[SCENE.index("    count: 40"):]


class BadSceneTest(ProgramTest):
    def assert_edits_refused(self, cases):
        for old, new, line, *parts in cases:
            with self.subTest(new):
                self.assertIn(old, SCENE)
                self.write("bad.yaml", SCENE.replace(old, new, 1))
                self.assert_refused(["bad.yaml", "--steps", 1, "--out", "out"], f"bad.yaml:{line}: ", *parts)
                self.assertFalse((self.folder / "out").exists())

    def test_a_value_out_of_range_gets_the_range(self):
        self.assert_edits_refused([
            ("restitution: 0.5", "restitution: 1.5", 5, "materials.sand.restitution", "above 0 and at most 1"),
            ("restitution: 0.5", "restitution: 0", 5, "materials.sand.restitution", "above 0 and at most 1"),
            ("poisson: 0.3", "poisson: 0.9", 5, "materials.sand.poisson", "above -1 and at most 0.5"),
            ("density: 2500", "density: .nan", 5, "materials.sand.density", "'.nan'"),
            ("density: 2500", "density: NaN", 5, "materials.sand.density", "'NaN'"),
            ("young: 1e8", "young: 100 MPa", 5, "materials.sand.young", "rigid or a number"),
            ("{uniform: [0.001, 0.0012]}", "0", 13, "particles.grains.radius", "from 1e-08"),
            ("[0.001, 0.0012]", "[0.0012, 0.001]", 13, "the smaller size comes first"),
            ("count: 40", "count: 40.5", 12, "particles.grains.count", "a whole number"),
            ("count: 40", "count: 4,000", 12, "no commas"),
            ("dt: 5e-6", "dt: fast", 3, "dt: expected auto or a number"),
            ("dt: 5e-6", "dt:", 3, "dt: ", "found nothing"),
            ("dt: 5e-6", "contact: {model: hooke}", 3, "contact.model", "hertz, linear or plastic"),
            ("[0, 0, -9.81]", "[0, 0, -9,81]", 2, "gravity", "expected 3 numbers"),
            ("[0, 0, -9.81]", "[0 0 -9.81]", 2, "gravity", "commas between"),
            ("max: [0.05, 0.05, 0.1]", "max: [0.05, -0.06, 0.1]", 1, "domain.max", "y runs from"),
            ("normal: [0, 0, 1]", "normal: [0, 0, 0]", 8, "walls.floor.plane.normal", "zero"),
        ])

    def test_an_unknown_word_gets_the_nearest(self):
        self.assert_edits_refused([
            ("gravity", "gravty", 2, "gravty: unknown key; did you mean 'gravity'?"),
            ("poisson", "poison", 5, "materials.sand.poison", "'poisson'"),
            ("normal", "normale", 8, "walls.floor.plane.normale", "'normal'"),
            ("material: sand", "material: snad", 11, "particles.grains.material", "the nearest is 'sand'"),
            ("dt: 5e-6", "temperature: 300", 3, "unknown key; expected domain, gravity"),
            ("friction: 0.5", "friction: 0,5", 5, "decimal point"),
            ("friction: 0.5", "friction:0.5", 5, "space after the colon"),
        ])

    def test_what_is_missing_or_given_twice(self):
        self.assert_edits_refused([
            ("density: 2500, ", "", 5, "materials.sand", "'density' is missing"),
            (", friction: 0.2", "", 6, "materials.steel", "'friction' is missing"),
            ("    count: 40\n", "", 10, "particles.grains", "needs count or mass"),
            ("dt: 5e-6", "gravity: [0, 0, 0]", 3, "given twice; the first is on line 2"),
            ("  steel:", "  sand:", 6, "given twice; the first is on line 5"),
            ("name: grains", "name: floor", 10, "already names the entry on line 8"),
            ("young: 1e8", "young: rigid", 5, "only walls can be rigid"),
        ])

    def test_what_is_not_one_yaml_document(self):
        self.assert_edits_refused([
            ("  sand:", "\tsand:", 5, "not valid YAML", "not tabs"),
            ("-9.81]", "-9.81", 3, "not valid YAML", "from line 2"),
            ("walls:", "---\nwalls:", 7, "a second YAML document"),
            ("[0, 0, -9.81]", "&loop [*loop]", 2, "nested"),
            (SCENE, "", 1, "found nothing"),
            (SCENE, "x,y,z,radius\n", 1, "expected keys and values"),
        ])
        self.write("latin.yaml", SCENE.replace("dt: 5e-6", "# 5 \xb5s").encode("latin-1"))
        self.assert_refused(["info", "latin.yaml"], "latin.yaml:3: not UTF-8")

    def test_particles_that_cannot_be_where_they_are_put(self):
        positions = "    radius: 0.001\n    positions:\n      - [0, 0, 0.01]\n      - "
        self.assert_edits_refused([
            (FILL, positions + "[0, 0, 0.01]", 15, "overlaps the one from bad.yaml:14"),
            (FILL, positions + "[0, 0, 10]", 15, "z = 10 is outside the domain"),
            (FILL, positions + "[0, 0, -0.005]", 15, "behind wall 'floor'"),
            ("count: 40", "count: 400", 16, "particles.grains.fill", "of 400 particles fit"),
        ])

    def test_a_long_time_step_is_warned_of_and_one_past_the_limit_is_refused(self):
        steel = sets("materials.steel.young=2e11", "particles.grains.material=steel",
                     "particles.grains.radius=0.001")
        self.assert_refused(["info", "pile.yaml", *steel], "pile.yaml:3: dt: ", "1.081e-06 s", "use 2.1e-07 s")
        warning, = self.info(*steel, *sets("dt=5e-7"))["warnings"]
        self.assertIn("46 % of the limit", warning)

    def test_a_coefficient_of_the_other_model_is_warned_of(self):
        warning, = self.info(*sets("materials.sand.stiffness=1e4"))["warnings"]
        self.assertIn("materials.sand.stiffness: the hertz contact model does not use this", warning)


class GoodSceneTest(ProgramTest):
    def test_the_ways_that_editors_save_and_people_type_a_scene(self):
        expected = self.exported()
        cases = {
            "windows": "\ufeff" + SCENE.replace("\n", "\r\n"),
            "utf-16": SCENE.encode("utf-16"),
            "document marks": f"---\n{SCENE}...\n",
            "capitals": SCENE.replace("density", "Density").replace("1e8", "1E+8"),
            "quoted numbers": SCENE.replace("count: 40", 'count: "40"'),
            "aliases": SCENE.replace("poisson: 0.3", "poisson: &nu 0.3", 1).replace("poisson: 0.3", "poisson: *nu"),
        }
        for name, content in cases.items():
            with self.subTest(name):
                self.write("other.yaml", content)
                self.assertEqual(self.exported(scene="other.yaml"), expected)
