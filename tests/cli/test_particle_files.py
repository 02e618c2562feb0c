"""Particle CSV and LAMMPS data files: as people save them, and as export writes them."""

import csv
import io
import math
import random
import re

from support import SCENE, ProgramTest, placed, read_back, sets, single

CSV = """\
id,x,y,z,radius,vx,vy,vz,wx,wy,wz,material,frozen
7,0.015625,-0.03125,0.0625,0.002,0.5,0,-1.25,0,1200.5,0,sand,0
3,-0.015625,0.03125,0.03125,0.001,0,0,0,0,0,0,sand,1
"""

# As LAMMPS's write_data lays it out.
DATA = """\
LAMMPS data file via write_data, version 29 Sep 2021, timestep = 0

2 atoms
2 atom types

-0.05 0.05 xlo xhi
-0.05 0.05 ylo yhi
-0.01 0.1 zlo zhi

Atoms # sphere

7 1 0.004 2500 0.015625 -0.03125 0.0625 0 0 0
3 2 0.002 2500 -0.015625 0.03125 0.03125 0 0 0

Velocities

3 0 0 0 0 0 0
7 0.5 0 -1.25 0 1200.5 0
"""

HEAD, ATOMS, VELOCITIES = re.split("(?=Atoms|Velocities)", DATA)
AS_EDGES = re.sub("(?s)-0.05 0.05 xlo.*zhi",
                  "0.1 0 0 avec\n0 0.1 0 bvec\n0 0 0.11 cvec\n-0.05 -0.05 -0.01 abc origin", DATA)

NUMBERS = "id x y z radius vx vy vz wx wy wz frozen".split()
PARTICLES = [[3, -0.015625, 0.03125, 0.03125, single(0.001), 0, 0, 0, 0, 0, 0, 1],
             [7, 0.015625, -0.03125, 0.0625, single(0.002), 0.5, 0, -1.25, 0, 1200.5, 0, 0]]


def lines(text, change):
    return "".join(change(line) + "\n" for line in text.splitlines())


def as_numpy_writes(text):
    header, *rows = text.replace(",material", "").replace(",sand", "").splitlines()
    body = [" ".join(f"{float(cell):.18e}" for cell in row.split(",")) for row in rows]
    return "\n".join(["# " + header.replace(",", " "), *body])


def with_note(note):
    """In a column before the others, on the first particle's row."""
    header, first, second = CSV.splitlines()
    return f"note,{header}\n{note},{first}\n,{second}\n"


def in_millimetres(length="{} (mm)", speed="{} (cm/s)", separator=","):
    header = ["id", *map(length.format, ["x", "y", "z", "radius"]), *map(speed.format, ["vx", "vy", "vz"]),
              "wx", "wy", "wz", "frozen"]
    rows = ["7 15.625 -31.25 62.5 2 50 0 -125 0 1200.5 0 0", "3 -15.625 31.25 31.25 1 0 0 0 0 0 0 1"]
    return "\n".join(separator.join(cells) for cells in [header, *map(str.split, rows)])


class FileTest(ProgramTest):
    name, keys = None, ""

    def given(self, content):
        self.write(self.name, content)
        return sets(f"particles=[{{material: sand, file: {self.name}{self.keys}}}]")

    def assert_all_read(self, cases):
        for case, content in cases.items():
            with self.subTest(case):
                rows = self.exported(*self.given(content))
                self.assertEqual([[single(row[key]) for key in NUMBERS] for row in rows], PARTICLES)

    def assert_all_refused(self, cases):
        for content, line, message in cases:
            with self.subTest(message):
                place = f"{self.name}:{line}: " if line else f"{self.name}: "
                self.assert_refused(["info", "pile.yaml", *self.given(content)], place, message)


class CsvTest(FileTest):
    name = "start.csv"

    def test_the_ways_that_people_save_it(self):
        self.assert_all_read({
            "plain": CSV,
            "excel": "\ufeff" + CSV.replace("\n", "\r\n").replace("sand,1", "sand,TRUE") + ",,,,,,\r\n",
            "old mac": CSV.replace("\n", "\r"),
            "no last newline": CSV.rstrip(),
            "german excel": CSV.replace(",", ";").replace(".", ","),
            "sep line": "sep=;\n" + CSV.replace(",", ";"),
            "tabs": CSV.replace(",", "\t"),
            "aligned": lines(CSV, lambda line: "".join(f"{cell:>12}" for cell in line.split(","))),
            "spaces after commas": CSV.replace(",", ", "),
            "quoted": lines(CSV, lambda line: '"' + line.replace(",", '","') + '"'),
            "title and blank rows": "Trial 4, dry\n\n" + CSV.replace("\n", "\n\n") + "# the end\n",
            "capitals": CSV.upper(),
            "columns reversed": lines(CSV, lambda line: ",".join(reversed(line.split(",")))),
            "pandas index": lines(CSV, lambda line: ("," if line[0] == "i" else "0,") + line),
            "numpy": as_numpy_writes(CSV),
            "diameters": CSV.replace("radius", "diameter").replace("0.002", "0.004").replace("0.001", "0.002"),
            "padded within quotes": lines(CSV, lambda line: '" ' + line.replace(",", ' "," ') + ' "'),
            "a note of several lines": with_note('"wet,\r\n\r\n# or ""damp""\n"'),
            "ditto marks": lines(CSV, lambda line: line + (",note" if line[0] == "i" else ',"')),
            "ditto marks in short rows": lines(CSV, lambda line: line + (",note,by" if line[0] == "i" else ',"')),
            "inches in a note": with_note('from the 2" pipe'),
            "a quote in a title": 'Trial "B\n' + CSV + '# 2" "\n#\n',
            "windows-1252": with_note("20 \xb0C").encode("cp1252"),
            "after 300 other columns": lines(CSV, lambda line: "a," * 300 + line),
            "si units": CSV.replace(",x,y,", ",x (m),y [m],").replace("wy", "wy (rad/s)"),
            "millimetres": in_millimetres(),
            "units on a second line": in_millimetres('"{}\n[MM]"', '"{}\n[cm/s]"', ";"),
            "units after spaces": in_millimetres(separator=" "),
            "units as suffixes": in_millimetres("{}_mm", "{}_cm_s"),
            "units in words": in_millimetres("{} in mm", "{} / cm/s", "\t"),
            "the column it was converted from": lines(
                CSV, lambda line: ("x (mm),diameter (px)," if line[0] == "i" else "5,5,") + line),
        })

    def test_random_dialects_with_random_notes(self):
        def saved(seed):
            draw = random.Random(seed)
            separator, mark = draw.choice(",;\t"), draw.choice(".,")
            order = draw.sample(range(15), 15)
            text = io.StringIO()
            writer = csv.writer(text, delimiter=separator, quoting=draw.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]))
            for line in CSV.splitlines():
                cells = [cell.replace(".", mark) for cell in line.split(",")]
                cells += ["n" + "".join(draw.choices('a1 ,;\t""\n\r', k=draw.randrange(6))) for _ in range(2)]
                writer.writerow(cells[k] for k in order)
            return text.getvalue()

        self.assert_all_read({seed: saved(seed) for seed in range(40)})

    def test_other_units(self):
        content = "x (in),y (cm),z (\xb5m),diameter (um),vx (mm/s),wx (rpm),wy (deg/s)\n1,2,30000,500,250,60,90\n"
        row, = self.exported(*self.given(content))
        for key, value in dict(x=0.0254, y=0.02, z=0.03, radius=250e-6, vx=0.25, wx=math.tau, wy=math.pi / 2).items():
            self.assert_near(row[key], value, 1e-7)

    def test_three_digits_after_a_mark_are_decimals_if_the_file_shows_it(self):
        wide = sets("domain={min: [0, 0, 0], max: [9, 9, 9]}")
        for content in ("x,y,z,radius\n1.250,2,3,1", "x y z radius\n1.250 2 3 1", "x;y;z;radius\n1,250;2,5;3;1",
                        "x\ty\tz\tradius\n1.250\t2\t3\t1.000", "x;y;z;radius\n1,2500;2;3;1"):
            with self.subTest(content):
                self.assertEqual(self.exported(*self.given(content), *wide)[0]["x"], "1.25")

    def test_a_path_may_have_spaces_and_accents(self):
        self.name = "Gr\xf6\xdfe 2/\u7802 (copy).CSV"
        self.assert_all_read({"plain": CSV})

    def test_what_could_be_misread_is_refused(self):
        self.assert_all_refused([
            ('x,y,z,radius\n0,0,1,1\n0,0,"1,200",1', 3, "'1,200' may have a decimal mark or a thousands separator"),
            ("x (um);y (um);z (um);radius (um)\n0;0;5.000;1.200", 2, "'5.000' may have a decimal mark"),
            (CSV.replace("1200.5", '"1,200.5"'), 2, "found '1,200.5'; save it without thousands separators"),
            (CSV.replace("1200.5", "1\xa0200.5"), 2, "without thousands separators"),
            (CSV.replace("1200.5", "1'200.5"), 2, "without thousands separators"),
            (CSV.replace("1200.5", "1,200.5"), 2, "or thousands separators?"),
            (CSV.replace("-1.25", "\u22121.25"), 2, "its minus sign"),
            (CSV.replace("radius", "radius (px)"), 1, "radius: expected the unit m, cm, mm, um or in, but found 'px'"),
            (CSV.replace("vx", "vx (mm)"), 1, "vx: expected the unit m/s"),
            (CSV.replace("radius", "radius (\xb5m)").encode("cp1252"), 1, "saved as UTF-8?"),
            (CSV.replace("sand", "L\xf6ss").encode("cp1252"), 2, "saved as UTF-8?"),
            (CSV.replace("radius", "radius (mm)"), 1, "radius is in mm, but x has no unit"),
            (CSV.replace("\n3,", "\n,mm,mm,mm,mm\n3,"), 3, "units go in the header"),
            (with_note("") + "Total,10,0,0,0.09375,0.003,0.5,0,-1.25,0,1200.5,0,,1\n", 4, "a row of totals"),
            (CSV.replace("sand,1", '"sand,1'), 3, "starts with a quote, but does not end with one"),
            (lines(CSV, lambda line: ("note," if line[0] == "i" else '",') + line), 2, "starts with a quote"),
            (with_note('"a\r\nb\rc\nd"').replace("sand,1", "\x1b[1m,1"), 6, r"none called '\x1b[1m'"),
            (CSV.replace("0.0625", ""), 2, "z: expected a number"),
            (CSV.replace("0.0625", "NaN"), 2, "found 'NaN'"),
            (CSV.replace("0.002", "2 mm"), 2, "found '2 mm'"),
            (CSV.replace("7,", "#N/A,"), 2, "found '#N/A'"),
            (CSV.replace(".", ","), 2, "decimal commas"),
            (CSV.replace(",", ";").replace("1200.5", "1,200"), 2, "use one of them"),
            (CSV.replace("sand,1", "sand,2"), 3, "frozen: expected"),
            (CSV.replace("sand,1", "clay,1"), 3, "none called 'clay'"),
            (CSV.replace("\n3,", "\n7,"), 3, "id 7 is already used at start.csv:2"),
            (CSV.replace("0.0625", "62.5"), 2, "outside the domain"),
            (CSV.replace("0.0625", "0.100001"), 2, "outside the domain"),
            (CSV.replace("vx", "x"), 1, "two columns called 'x'"),
            ("Trial 4\n" + CSV.replace("radius", "size"), 2, "no column called radius or diameter"),
            (CSV.replace(",z,", ",height,"), 1, "no column called z"),
            (CSV.split("\n", 1)[1], 1, "expected a particle CSV"),
            ("x,y,z,radius,diameter\n0,0,0.01,0.001,0.001\n", 2, "disagree"),
            (CSV.encode("utf-16"), None, "not UTF-8"),
            ("", None, "is empty"),
        ])

    def test_what_goes_unused_is_warned_of(self):
        warning, = self.info(*self.given(CSV.replace("vx", "fx")))["warnings"]
        self.assertIn("the column 'fx' is not used", warning)
        warning, = self.info(*self.given("x,y,z,radius\n"))["warnings"]
        self.assertIn("start.csv holds no particles", warning)

    def test_a_path_is_relative_to_the_scene_and_other_ids_follow_the_highest(self):
        self.write("case/start.csv", CSV)
        self.write("case/pile.yaml", SCENE + "  - {file: start.csv}\n")
        self.assertEqual([int(row["id"]) for row in self.exported(scene="case/pile.yaml")], [3, *range(7, 48)])

    def test_a_missing_file_is_refused_where_the_scene_names_it(self):
        self.write("pile.yaml", SCENE + "  - {file: gone.csv}\n")
        self.assert_refused(["info", "pile.yaml"], "pile.yaml:17: ", "cannot read gone.csv")


class LammpsTest(FileTest):
    name, keys = "start.data", ", frozen_types: [2]"

    def test_the_ways_that_people_save_it(self):
        self.assert_all_read({
            "write_data": DATA,
            "windows": "\ufeff" + DATA.replace("\n", "\r\n"),
            "tabs": DATA.replace(" ", "\t"),
            "no style or image flags": DATA.replace(" # sphere", "").replace("25 0 0 0", "25"),
            "comments": lines(DATA, lambda line: f"  {line} # checked" if line[:1].isdigit() else line),
            "short title": "Bed\n" + DATA.split("\n", 1)[1],
            **{f"titled {title}": title + DATA[DATA.index("\n"):]
               for title in ("Atoms", "Velocities", "0 atoms", "5 atoms", "1 0 0 xy xz yz", "ITEM: TIMESTEP", "")},
            "edges": AS_EDGES,
            "cgs": HEAD.replace("= 0", "= 0, units = cgs") + "Atoms\n7 1 0.4 2.5 1.5625 -3.125 6.25\n"
            "3 2 0.2 2.5 -1.5625 3.125 3.125\n" + VELOCITIES.replace("0.5 0 -1.25", "50 0 -125"),
            "no tilt": DATA.replace("zhi\n", "zhi\n0 0 0 xy xz yz\n"),
            "masses": DATA.replace("Atoms #", "Masses\n\n1 1\n2 1\n\nAtoms #"),
            "coefficients last": DATA + "\nPairIJ Coeffs # zero\n\n1 1 0.01\n1 2 0.01\n2 2 0.01\n",
            "velocities first": "\n".join([HEAD, VELOCITIES, ATOMS]),
            "a remark for a style": DATA.replace("# sphere", "# settled, by hand"),
            "comment lines": DATA.replace("\n\n", "\n\n# type 1 is coarse\n"),
            "images": DATA.replace("25 0 0 0", "25 -1 12 0"),
        })

    def test_what_could_be_misread_is_refused(self):
        self.assert_all_refused([
            (DATA.replace("2 atoms", "3 atoms"), 18, "promises 3 atoms, but there are 2"),
            (DATA[:DATA.index("7 0.5")], 17, "2 atoms, but 1 velocities"),
            (DATA.replace("7 0.5", "8 0.5"), 18, "atom 8 is not in the Atoms section"),
            (DATA.replace("# sphere", "# full"), 10, "the atom style is 'full'"),
            (DATA.replace("0.004 2500", "1 -0.8"), 12, "density: expected a number above 0"),
            (DATA.replace("0.004 2500 ", ""), 12, "found 8 values"),
            (DATA.replace("zhi\n", "zhi\n0.01 0 0 xy xz yz\n"), 9, "tilted"),
            (DATA.replace("zhi\n", "zhi\n0.01 0.1 0 bvec\n"), 9, "tilted"),
            (DATA.replace("2 atoms", "1 atoms"), 13, "promises 1 atoms, but there are more"),
            (DATA.replace("2 atoms\n", ""), 1, "no line 'N atoms'"),
            (DATA.replace("25 0 0 0", "25 0.5 0 0"), 12, "image flag: expected a whole number"),
            (DATA.replace("0.004", "0,004"), 12, "found '0,004'"),
            (HEAD + VELOCITIES.replace("7 0.5", "8 0.5") + ATOMS, 13, "atom 8 is not in the Atoms section"),
            (DATA[DATA.index("2 atoms"):], 1, "which is its title"),
            (DATA.replace("= 0", "= 0, units = metal"), 1, "units: expected si, cgs, micro, nano or lj"),
            (DATA + ATOMS, 19, "one Atoms section"),
        ])

    def test_what_disagrees_with_the_scene_is_warned_of(self):
        content = DATA.replace("2500", "1000").replace("3 2 ", "3 1 ").replace("0.05 xlo", "0.15 xlo")
        box, density, types = self.info(*self.given(content), *sets("domain.periodic=[x]"))["warnings"]
        self.assertIn("its box is 0.2 long in x, but the domain's period is 0.1", box)
        self.assertIn("line 12 has density 1000, but that of sand, 2500, is used", density)
        self.assertIn("no atom has type 2", types)

    def test_a_box_that_is_given_by_its_edges_is_compared_with_the_period(self):
        periodic = sets("domain.periodic=[x, y]")
        self.assertEqual(self.info(*self.given(AS_EDGES), *periodic)["warnings"], [])
        box, = self.info(*self.given(AS_EDGES.replace("0 0.1 0 b", "0 0.2 0 b")), *periodic)["warnings"]
        self.assertIn("its box is 0.2 long in y, but the domain's period is 0.1", box)


class LargeFileTest(FileTest):
    """So many lines that threads share them, which must change no value and no message."""

    name, count = "start.txt", 40_000

    @staticmethod
    def place(k):
        return [(k % 40 - 20) / 512, (k // 40 % 40 - 20) / 512, (k // 1600 + 1) / 512]

    def rows(self):
        return ["id;x;y;z;radius;vx", *(";".join(map(str, [k, *self.place(k), 0.0005, k])) for k in range(self.count))]

    def data_lines(self):
        return ["title", f"{self.count} atoms", "Atoms",
                *(" ".join(map(str, [k, 1, 0.001, 2500, *self.place(k)])) for k in range(self.count)),
                "Velocities", *(f"{k} {k} 0 0 0 0 0" for k in reversed(range(self.count)))]

    @staticmethod
    def changed(rows, changes):
        return "\n".join(changes.get(number, row) for number, row in enumerate(rows, 1))

    def test_every_line_is_read(self):
        for content in "\n".join(self.rows()), "\r\n".join(self.rows()).replace(".", ","), "\n".join(self.data_lines()):
            rows = self.exported(*self.given(content))
            self.assertEqual(len(rows), self.count)
            for k, row in enumerate(rows):
                self.assertEqual([single(row[key]) for key in ("id", "x", "y", "z", "vx")], [k, *self.place(k), k])

    def test_the_first_fault_is_named(self):
        rows = self.rows()

        def twin_of(line):
            return "99999;" + rows[line - 1].split(";", 1)[1]

        commas_later = rows[:1025] + [row.replace(".", ",") for row in rows[1025:]]
        self.assert_all_refused([
            (self.changed(rows, {20_000: "1;2;x", 700: "1;y;3"}), 700, "found 'y'"),
            ("\n".join(commas_later), 1026, "point on line 2 and a decimal comma on line 1026"),
            (self.changed(rows, {30_000: twin_of(5)}), 30_000, "overlaps the one from start.txt:5 "),
            (self.changed(rows, {30_000: twin_of(29_990), 30_005: "99998;9;0;0;0.001;0"}), 30_000,
             "overlaps the one from start.txt:29990 "),
            (self.changed(self.data_lines(), {20_000: "1 1 x 1 0 0 0", 30_000: "1 2 3 4"}), 20_000, "found 'x'"),
        ])


class ExportTest(ProgramTest):
    def assert_round_trip(self, name, group, *overrides):
        self.simulate(*sets(*overrides), "--format", "csv", "--frame-every", 300, "--force", steps=300)
        self.particles("export", "out/final.snap", name)
        self.assertEqual(self.exported(*sets(*overrides, f"particles=[{group}]")),
                         read_back(self.rows_of("out/frames/step_0000000300.csv")))

    def test_a_csv_loses_nothing(self):
        peg = "particles.peg={material: steel, radius: 0.002, positions: [[0.03, 0, 0.01]], frozen: true}"
        self.assert_round_trip("a.csv", "{file: a.csv}", peg)
        self.assert_round_trip("a.CSV", "{file: a.CSV}", peg, "domain.periodic=[x, y]")

    def test_a_data_file_loses_nothing(self):
        peg = "particles.peg={material: sand, radius: 0.002, positions: [[0.03, 0, 0.01]], frozen: true}"
        self.assert_round_trip("a.data", "{material: sand, file: a.data, frozen_types: [3]}", peg)
        self.assertIn("\n41 atoms\n4 atom types\n", self.text_of("a.data"))

    def test_particles_on_the_sides_of_the_domain_come_back(self):
        corners = sets(placed([[0.05, 0.05, 0.1], [-0.05, -0.05, 0.01]]))
        for name in ("a.csv", "a.data"):
            self.particles("export", "pile.yaml", name, *corners)
            self.assertEqual(self.exported(*sets(f"particles=[{{file: {name}}}]")), read_back(self.exported(*corners)))

    def export_mixture(self):
        """Its materials have one density, so only their names tell them apart."""
        self.write("pile.yaml", SCENE.replace("7800", "2500") + """\
  - {material: steel, radius: 0.002, positions: [[0.03, 0, 0.01]]}
  - {material: steel, radius: 0.002, positions: [[0.03, 0, 0.02]], frozen: true}
""")
        self.particles("export", "pile.yaml", "a.data")

    def test_a_data_file_keeps_its_materials(self):
        self.export_mixture()
        for keys in "", ", frozen_types: [4]":
            back = sets(f"particles=[{{file: a.data{keys}}}]")
            self.assertEqual(self.exported(*back), read_back(self.exported()))
            self.assertEqual(self.info(*back)["warnings"], [])

    def test_an_empty_list_thaws_a_data_file_and_is_saved_with_the_scene(self):
        self.export_mixture()
        self.simulate(*sets("particles=[{file: a.data, frozen_types: []}]"))
        self.assertEqual({row["frozen"] for row in self.exported(scene="out/scene.yaml")}, {"0"})

    def test_what_a_data_file_would_lose_is_said(self):
        self.export_mixture()
        as_sand, as_named = (sets(f"particles=[{{file: a.data{keys}}}]")
                             for keys in (", material: sand, frozen_types: []", ""))
        material, frozen = self.info(*as_sand)["warnings"]
        self.assertIn("type 2 is 'steel', but sand is used; without the group's 'material'", material)
        self.assertIn("type 4 was frozen when it was exported", frozen)
        text = self.text_of("a.data")
        self.write("a.data", text.replace("steel", "iron"))
        self.assert_refused(["info", "pile.yaml", *as_named], "type 2 is 'iron', but the scene has no such material")
        self.write("a.data", re.sub("# type.*", "", text))
        self.assert_refused(["info", "pile.yaml", *as_named], "2 of the scene's have the density 2500")
        self.assertIn("types 1 and 2 both become sand", self.info(*as_sand)["warnings"][0])

    def test_a_file_is_replaced_unless_the_scene_reads_it(self):
        self.write("start.csv", CSV)
        (self.folder / "link").symlink_to(".")
        self.write("pile.yaml", SCENE + "  - {file: start.csv}\n")
        self.write("scene.data", SCENE)
        for scene, target in ("pile.yaml", "start.csv"), ("pile.yaml", "link/./start.csv"), ("scene.data",) * 2:
            self.assert_refused(["export", scene, target], f"{target} is an input of this scene", "--force")
        self.assertEqual((self.text_of("start.csv"), self.text_of("scene.data")), (CSV, SCENE))
        self.write("other.csv", CSV)
        self.particles("export", "pile.yaml", "other.csv")
        self.particles("export", "pile.yaml", "start.csv", "--force")
        self.assertEqual([len(self.rows_of(name)) for name in ("other.csv", "start.csv")], [42, 42])

    def test_no_particles_come_back_as_none(self):
        for name in ("a.csv", "a.data"):
            self.assert_round_trip(name, f"{{material: sand, file: {name}}}", "particles=[]")

    def test_an_id_that_lammps_would_refuse_is_not_written(self):
        self.write("start.csv", CSV.replace("\n3,", "\n0,"))
        self.assert_refused(["export", "pile.yaml", "a.data", *sets("particles=[{file: start.csv}]")], "id 0")
        self.assertEqual(self.names_in("."), ["pile.yaml", "start.csv"])
