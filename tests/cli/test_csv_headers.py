"""The headings that other programs give a particle CSV, and units that stand apart from them."""

import test_particle_files as files
from support import sets

ROWS = ["7 0.015625 -0.03125 0.0625 0.002 0.5 0 -1.25 0 1200.5 0 0", "3 -0.015625 0.03125 0.03125 0.001 0 0 0 0 0 0 1"]
IN_MM = ["7 15.625 -31.25 62.5 2 50 0 -125 0 1200.5 0 0", "3 -15.625 31.25 31.25 1 0 0 0 0 0 0 1"]
UNITS = "- mm mm mm mm cm/s cm/s cm/s rad/s rad/s rad/s -"
NAMES = " ".join(files.NUMBERS)
SMALL = "x,y,z,radius\n0.01,0.02,0.03,0.002\n"


def table(*rows, separator=","):
    return "".join(separator.join(row.split()) + "\n" for row in rows)


def headed(number, position, size, velocity, spin, axes="XYZ", separator=","):
    x, v, w = ([form.format(axis) for axis in axes] for form in (position, velocity, spin))
    return separator.join([number, *x, size, *v, *w, "frozen"]) + "\n" + table(*ROWS, separator=separator)


def with_diameters(text):
    return text.replace("0.002", "0.004").replace("0.001", "0.002")


class HeaderTest(files.FileTest):
    name = "start.csv"

    def test_the_spellings_of_other_programs(self):
        cases = {
            "short": headed("id", "{}", "r", "v_{}", "w_{}"),
            "d": with_diameters(headed("ID", "{}p", "d", "V{}", "omega{}")),
            "run together": headed("Id", "Pos{}[m]", "Radius[m]", "Vel{}[m/s]", "AngVel{}[rad/s]", separator=" "),
            "paraview": headed('"id"', '"Points:{}"', '"radius"', '"velocity:{}"', '"spin:{}"', "012"),
            "paraview's sheet": headed("id", "Points_{}", "radius", "v_{}", "omega_{}", "012"),
            "matlab": headed("id", "Position_{}", "Rad", "Velocity_{}", "Spin_{}", "123"),
            "indices": headed("id", "pos[{}]", "r_m", "vel[{}]", "angVel[{}]", "012"),
            "ovito": "# " + headed('"Particle Identifier"', "Position.{}", "Radius", "Velocity.{}",
                                   '"Angular Velocity.{}"', separator=" "),
            "words": with_diameters(headed("Particle ID", "Particle Position {} (m)", "Particle Diameter (m)",
                                           "Particle Velocity {}", "Particle Angular Velocity {}")),
            "colons": with_diameters(headed("Particle ID", "Coordinate : {} (m)", "Particle Size (m)",
                                            "Velocity : Translational : {} (m/s)", "Velocity : Rotational : {}")),
            "axis first": headed("id", "{}_center", "particle_radius", "{}-velocity", "{} Angular Velocity"),
            "yade": "#format " + NAMES.replace("radius", "r").replace(" ", "_") + "\n" + table(*ROWS, separator="\t"),
            "percent": "% " + table(NAMES, *ROWS, separator=" "),
            "a title that lists columns": "# x y z r of each bead\n\n" + table(NAMES, *ROWS),
        }
        self.assert_all_read(cases)
        for case, content in cases.items():
            self.assertEqual(self.info(*self.given(content))["warnings"], [], case)

    def test_our_own_names_win(self):
        self.assert_all_read({
            extra: table(f"{extra} {NAMES}", *("9 9 9 " + row for row in ROWS))
            for extra in ("r d pos_x", "Points:0 Points:1 Points:2", "V1 V2 V3", "x_w y_w z_w")})

    def test_paraview_numbers_the_materials_of_a_frame(self):
        self.write(self.name, "radius,material,Points:0,Points:1,Points:2\n0.001,1,0,0,0.01\n0.001,0,0,0,0.02\n")
        rows = self.exported(*sets("particles=[{file: start.csv}]"))
        self.assertEqual([row["material"] for row in rows], ["steel", "sand"])

    def test_a_row_of_units_is_used(self):
        bracketed = " ".join(f"[{unit}]" for unit in UNITS.split())
        self.assert_all_read({
            "above": table(UNITS, NAMES, *IN_MM),
            "below": table(NAMES, UNITS, *IN_MM),
            "in brackets, between spaces": table(bracketed, NAMES, *IN_MM, separator=" "),
            "as a comment": "# " + table(NAMES, separator=" ") + "# " + table(UNITS, *IN_MM, separator=" "),
            "spelt out, among titles": "Trial 4\n" + table(UNITS.replace("mm", "Millimetres"), "", NAMES, *IN_MM),
            "dashes": table(NAMES, "- - - - -", *ROWS),
            "si": table(NAMES, "- m m m m", *ROWS),
        })

    def test_a_title_may_give_a_measurement_or_a_date(self):
        self.assert_all_read({title: title + "\n" + table(NAMES, *ROWS) for title in (
            "2 mm beads in a 6-inch drum at 30 rpm", "Date (dd/mm/yyyy hh:mm) or YYYY-MM-DD", "Units: m, m/s",
            "# SI units; 2 mm beads", "# converted from mm to m", "From inches to SI", "[Data]",
            "# 1 2 3 4 5 6 7 8 9 10 11 12")})
        self.assert_all_read({"the header says": "From mm\n" + files.in_millimetres()})

    def test_what_would_change_the_meaning_is_refused(self):
        self.assert_all_refused([
            *((f"Trial 4\n{note}\n{SMALL}", 2, f"mentions the unit '{unit}'") for note, unit in (
                ("Units:mm", "mm"), ("# all lengths in millimetres", "millimetres"), (",,,cm", "cm"), ("[in]", "in"),
                ("mm mm mm mm", "mm"), ("unit = 1 \xb5m", "\xb5m"), ("x/mm", "mm"),
                ("Trial 4 - cm", "cm"), ("in pixels", "pixels"), ("from m to mm", "mm"),
                ("Dimensions in in.", "in"), ("En millim\xe8tres", "millim\xe8tres"))),
            *((header + "\n" + row, 1, "mentions the unit 'mm'") for header, row in (
                ("x,y,z,r,all in mm", "1,2,3,1"), ("x,y,z,r,,Units: mm", "1,2,3,1,,"), ("# x y z r in mm", "1 2 3 1"))),
            ("10^-3 m,10^-3 m,10^-3 m,10^-3 m\n" + SMALL, 1, "but found '10^-3 m'"),
            ("spins in rpm\n" + table(NAMES, *ROWS), 1, "mentions the unit 'rpm'"),
            (SMALL + "# in mm\n", 3, "mentions the unit 'mm'"),
            ("x,y,z,r,unit\n0,0,0.01,0.001,m\n0,0,0.02,0.001,mm\n", 3, "mentions the unit 'mm'"),
            ("px,px,px,px\n" + SMALL, 1, "x: expected the unit m, cm, mm, um or in, but found 'px'"),
            ("mm,mm,mm\n" + SMALL, 1, "x is in mm, but radius has no unit"),
            ("mm,mm,mm,mm\n" + SMALL.replace("x", "x (cm)"), 1, "gives x in 'mm', but it is in 'cm' already"),
            ("0,0,0.01,0.001\n" + SMALL, 1, "this row is above the header on line 2"),
            ("Columns: x y z radius mass\n0.01 0.02 0.03 0.002 0.001\n", 2, "5 cells, but the header has 6 words"),
            ("x (m),y (m),z (m),r,d (m)\n0.003,0.004,0.01,0.005,0.002\n", 2, "disagree"),
            ("x,y,z,r,g,b\n0,0,0.01,0.001,0,0\n", 1, "no column called radius or diameter"),
            ("PosX,Position.X,y,z,r\n", 1, "two columns for 'x'"),
        ])
