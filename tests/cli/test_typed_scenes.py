"""A scene as people type or paste it gives the clean one's result, or a message with the cause."""

import os

from rig import BLADE, RIG, RigTest, stl
from support import SCENE, ProgramTest, sets

SAND = "{density: 2500, young: 1e8, poisson: 0.3, restitution: 0.5, friction: 0.5}"
STEEL = "{density: 7800, young: 2e8, poisson: 0.3, restitution: 0.8, friction: 0.2}"
OWN_STEEL = "density: 7800, Young: 2e8, restitution: 0.8, friction: 0.2"


def edited(*pairs):
    scene = SCENE
    for old, new in pairs:
        assert old in scene, old
        scene = scene.replace(old, new, 1)
    return scene


class TypedSceneTest(ProgramTest):
    def snapshot_of(self, content, *arguments):
        self.write("typed.yaml", content)
        self.simulate("--force", "--format", "none", *arguments, scene="typed.yaml")
        return self.bytes_of("out/final.snap")

    def assert_all_as_clean(self, contents):
        clean = self.snapshot_of(SCENE)
        for content in contents:
            with self.subTest(content):
                self.assertEqual(self.snapshot_of(content), clean)

    def assert_edits_refused(self, cases):
        for old, new, line, *parts in cases:
            with self.subTest(new):
                self.write("bad.yaml", edited((old, new)))
                self.assert_refused(["info", "bad.yaml"], f"bad.yaml:{line}: ", *parts)

    def test_harmless_habits(self):
        self.assert_all_as_clean([
            SCENE.replace("\n", "\r"), SCENE.replace(": ", ":\t"), SCENE.replace(", ", ",").replace(",max", ", max"),
            ("\ufeff" + SCENE).encode("utf-16-be"), f"%YAML 1.1\n---\n{SCENE}---\n", f"---\n# title\n---\n{SCENE}",
            edited(("-9.81", "\u22129.81"), ("5e-6", "5e\u20136")),
            edited(("[0, 0, -9.81]", "[0,0, -9.81]"), ("[0, 0, 1]", "[0, 0,1]"), ("[0, 0, 0]", "[0,0, 0]")),
            edited(("material: sand", "MATERIAL: Sand"), ("box:", "Box:"), ("count: 40", "count: 40.0")),
        ])

    def test_merge_keys(self):
        self.assert_all_as_clean([
            edited((SAND, "&sand " + SAND), (STEEL, "{<<: *sand, %s}" % OWN_STEEL)),
            edited((SAND, "&sand " + SAND), (STEEL, "{%s, <<: *sand}" % OWN_STEEL)),
            edited((SAND, "&sand " + SAND), (STEEL, "{<<: [{%s}, *sand]}" % OWN_STEEL)),
            edited((SAND, "{<<: &usual {friction: 9, poisson: 0.3, restitution: 0.5, young: 1e8}, density: 2500, "
                          "friction: 0.5}"), (STEEL, "{<<: *usual, %s}" % OWN_STEEL)),
            edited(("poisson: 0.3", "poisson: &a 0.3"), ("restitution: 0.5", "restitution: &a 0.5"),
                   ("friction: 0.5", "friction: *a")),
        ])
        self.assert_edits_refused([
            (STEEL, "{<<: sand}", 6, "'<<' takes keys and values"),
            (STEEL, "{<<: *sand}", 6, "*sand needs an earlier &sand"),
            (STEEL, "{<<: {young: 1}, <<: {young: 2}}", 6, "given twice"),
            (STEEL, "{<<: {young: 1, young: 2}}", 6, "materials.steel.young", "given twice"),
        ])

    def test_an_override_of_a_merged_value_changes_one_material(self):
        merged = edited((SAND, "&sand " + SAND), (STEEL, "{<<: *sand, %s}" % OWN_STEEL))
        change = sets("materials.sand.poisson=0.2")
        self.assertEqual(self.snapshot_of(merged, *change), self.snapshot_of(SCENE, *change))

    def test_commas_and_points_of_other_countries(self):
        self.assert_edits_refused([
            ("[0, 0, -0.5]", "[0,5, 1, 0]", 14, "found 4", "decimal points"),
            ("[0, 0, -0.5]", "[0; 0,5; 1]", 14, "commas between"),
            ("random_velocity: 0.3", "random_velocity: 0,3", 15, "decimal point"),
            ("count: 40", "count: 4.000", 12, "may mean 4 or 4000"),
        ])
        self.write("tight.yaml", edited(("[0, 0, -0.5]", "[0,5,1]"), ("random_velocity: 0.3", "random_velocity: 0")))
        first = self.exported(*sets("gravity=[0,0,0]"), scene="tight.yaml")[0]
        self.assertEqual([float(first[key]) for key in ("vx", "vy", "vz")], [0, 5, 1])

    def test_a_list_of_the_right_length_is_read_however_it_is_spaced_but_warned_of(self):
        for typed, doubtful, read in (("[0, -9,81]", "-9,81", [0, -9, 81]), ("[0,5, 1]", "0,5", [0, 5, 1]),
                                      ("[0,05,1]", "0,05", [0, 5, 1])):
            with self.subTest(typed):
                self.write("typed.yaml", edited(("[0, 0, -9.81]", typed)))
                warning, = self.info(scene="typed.yaml")["warnings"]
                self.assertIn(f"typed.yaml:2: gravity: '{doubtful}' is read as two numbers", warning)
                self.assertEqual(self.snapshot_of(self.text_of("typed.yaml")),
                                 self.snapshot_of(SCENE, *sets(f"gravity={read}")))

    def test_pasted_characters_and_units_are_named(self):
        self.assert_edits_refused([
            ("material: sand", "material: \u201csand\u201d", 11, "curly quotes"),
            ("dt: 5e-6", "dt:\u00a05e-6", 4, "no-break"),
            ("dt: 5e-6", "dt: 5e-6\u00a0", 3, "no-break"),
            ("young: 1e8", "young:\u00a01e8", 5, "no-break"),
            ("  steel", "\u00a0\u00a0steel", 6, "no-break"),
            ("  - name", "  \u2013 name", 11, "dash"),
            ("gravity", "gra\u200bvity", 2, "invisible"),
            ("  - name", "  \t- name", 10, "not tabs"),
            ("domain", "```yaml\ndomain", 1, "Markdown"),
            ("dt: 5e-6", "dt: 5 us", 3, "SI units", "no unit"),
            ("density: 2500", "density: 2500kg/m3", 5, "SI units"),
            ("density: 2500", "density: 2 500", 5, "one plain number"),
        ])

    def test_a_name_from_an_override_must_be_utf_8(self):
        self.assert_refused(["info", "pile.yaml", *sets(os.fsdecode(b"probes.caf\xe9.material=sand"))], "UTF-8")


class PathTest(RigTest):
    def snapshot_with(self, file):
        self.write("other.yaml", RIG.replace("blade.stl", file))
        self.simulate("--force", scene="other.yaml")
        return self.bytes_of("out/final.snap")

    def test_spaces_accents_backslashes_and_urls(self):
        clean = self.snapshot_with("blade.stl")
        self.write("my parts/lame é.STL", stl(BLADE))
        self.write("odd\\name.stl", stl(BLADE))
        for file in ("my parts/lame é.STL", "my parts\\lame é.STL", "'.\\my parts\\lame é.STL'", "odd\\name.stl",
                     f'"{(self.folder / "my parts/lame é.STL").as_uri()}"'):
            with self.subTest(file):
                self.assertEqual(self.snapshot_with(file), clean)

    def test_paths_that_cannot_work_here(self):
        for file, cause in (("C:\\parts\\blade.stl", "Windows drive"), ('"parts\\blade.stl"', "backslash"),
                            ('"C:\\Users\\blade.stl"', "backslash"), ("~/blade.stl", "'~'"),
                            ("\u201cblade.stl\u201d", "curly quotes")):
            with self.subTest(file):
                self.write("bad.yaml", RIG.replace("blade.stl", file))
                self.assert_refused(["info", "bad.yaml"], "bad.yaml:12: ", cause)

    def test_the_scene_of_a_run_reads_back_from_any_folder(self):
        scene = SCENE[:SCENE.index("    count: 40")] + "    file: start.csv\n"
        for folder in (os.fsdecode(b"caf\xe9 100%41"), "two\nlines\u2028\x7f", 'é "\\'):
            with self.subTest(ascii(folder)):
                self.write(f"{folder}/start.csv", "x,y,z,radius\n0,0,0.01,0.001\n")
                self.write(f"{folder}/pile.yaml", scene)
                self.simulate("--force", scene=f"{folder}/pile.yaml", out=f"{folder}/out")
                self.simulate("--force", scene=f"{folder}/out/scene.yaml")
                self.assertEqual(self.bytes_of("out/final.snap"), self.bytes_of(f"{folder}/out/final.snap"))
                self.simulate("--force", scene=f"{folder}/out/final.snap")
                self.assertEqual(self.info(scene="out/scene.yaml")["walls"], ["floor"])
