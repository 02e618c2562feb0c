"""A name stays text, whatever it would mean to YAML, CSV, JSON, XML, printf or a spreadsheet."""

import json
from xml.etree import ElementTree

import yaml

from support import SCENE, ProgramTest, read_back, sets

PLAIN_IN_CSV = ["null", "1e3", "a: b", "# c", "{[*&", 'say "x", y; z', "back\\slash", " padded ", "%s%n",
                "<a>&amp;", "../up", "Gr\xf6\xdfe \u7802 \U0001faa8", '"' * 200, "\u7802" * 66]
LIKE_FORMULAS = ["=1+1", "+x", "-x", "@x", "'x", "=A1,B1", " =1", '="a"&' + "b" * 195]


class NameTest(ProgramTest):
    def write_scene(self, name):
        quoted = json.dumps(name, ensure_ascii=False)
        self.write("named.yaml", SCENE.replace("sand", quoted).replace("floor", quoted))

    def test_names_come_back_from_every_file(self):
        for name in PLAIN_IN_CSV + LIKE_FORMULAS:
            with self.subTest(name):
                self.write_scene(name)
                self.simulate("--format", "csv,vtp", "--force", scene="named.yaml")
                in_csv = "'" + name if name in LIKE_FORMULAS else name
                frame = "out/frames/step_0000000000.csv"
                self.assertEqual({row["material"] for row in self.rows_of(frame)}, {in_csv})
                self.assertEqual(list(self.rows_of("out/stats.csv")[0])[12], in_csv + "_fx")
                self.assertEqual(len(ElementTree.parse(self.folder / "out/frames.pvd").findall(".//DataSet")), 2)

                scene = yaml.safe_load(self.text_of("out/scene.yaml"))
                self.assertEqual((list(scene["materials"]), scene["walls"][0]["name"]), ([name, "steel"], name))
                for source in ("out/scene.yaml", "out/final.snap"):
                    info = self.info(scene=source)
                    self.assertEqual((info["materials"][0]["name"], info["walls"]), (name, [name]))
                self.assertEqual(self.exported(*sets(f"particles=[{{file: {frame}}}]"), scene="named.yaml"),
                                 read_back(self.rows_of(frame)))
                self.particles("export", "out/final.snap", "a.data")
                self.assertEqual(self.exported(*sets("particles=[{file: a.data}]"), scene="named.yaml"),
                                 read_back(self.rows_of(frame)))

    def test_a_name_is_one_line(self):
        for escape in (r"\n", r"\t", r"\e", r"\x7f", r"\x85", r"\x9f", r"\u2028", r"\u2029", r"\uffff", "x" * 199):
            with self.subTest(escape):
                self.write("named.yaml", SCENE.replace("floor", f'"a{escape}b"'))
                self.assert_refused(["info", "named.yaml"], "named.yaml:8: ", "a name is one line of text")

    def test_a_nul_does_not_cut_a_name_short(self):
        self.write("named.yaml", SCENE.replace("floor", r'"a\0b"'))
        self.assert_refused(["info", "named.yaml"], "named.yaml:8: ", "NUL")

    def test_json_stays_utf_8_when_it_quotes_a_file_that_is_not(self):
        self.write("start.csv", "x,y,z,radius,Gr\xf6\xdfe\n0,0,0.01,0.001,1\n".encode("cp1252"))
        warning, = self.info(*sets("particles=[{material: sand, file: start.csv}]"))["warnings"]
        self.assertIn("the column 'Gr\ufffd\ufffde' is not used", warning)

    def test_an_odd_path_survives_in_the_scene_as_run(self):
        folder = 'a "b": #c\\d'
        self.write(f"{folder}/start.csv", "x,y,z,radius\n0,0,0.01,0.001\n")
        self.write(f"{folder}/pile.yaml", SCENE + "  - {material: sand, file: start.csv}\n")
        self.simulate(scene=f"{folder}/pile.yaml")
        self.assertEqual(self.info(scene="out/scene.yaml")["particles"], 41)
