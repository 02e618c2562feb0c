"""Temperatures in particle files and in the logs of sinks."""

from laws import HEAT, HOT
from support import ProgramTest, sets

FROM_FILE = "particles.grains={material: sand, file: in.txt, temperature: 350}"


class TemperatureFileTest(ProgramTest):
    def write_cells(self, heading, *cells, title=""):
        rows = "".join(f"{0.003 * k},0,0.01,0.001,{cell}\n" for k, cell in enumerate(cells))
        self.write("in.txt", f"{title}x,y,z,radius,{heading}\n{rows}")

    def temperatures(self, *overrides):
        return [float(row["temperature"]) for row in self.exported(*sets(*HEAT, FROM_FILE, *overrides))]

    def assert_file_refused(self, *parts):
        self.assert_refused(["info", "pile.yaml", *sets(*HEAT, FROM_FILE)], *parts)

    def test_a_cell_wins_over_the_group_and_an_empty_one_leaves_it(self):
        self.write_cells("temperature", "", 400, "")
        self.assertEqual(self.temperatures(), [350, 400, 350])
        self.assertEqual(self.temperatures("particles.grains.temperature=null"), [293.15, 400, 293.15])

    def test_cells_stay_with_their_rows_in_a_long_file_after_another_group(self):
        cells = [400 + k if k % 700 == 0 else "" for k in range(1500)]
        self.write("in.txt", "id,x,y,z,radius,temperature\n" + "".join(
            f"{2000 - k},{k % 40 * 1e-3},{k // 40 * 1e-3},0.01,4e-4,{cell}\n" for k, cell in enumerate(cells)))
        found = self.temperatures("particles=[{material: sand, radius: 0.001, positions: [[0, 0, 0.05]]}, "
                                  "{material: sand, file: in.txt, temperature: 350}]", "dt=1e-7")
        self.assertEqual(found, [cell or 350 for cell in reversed(cells)] + [293.15])

    def test_other_units_are_converted(self):
        for heading, cell in (("Temperature (°C)", 100), ("temp_C", 100), ("temperature [deg C]", 100),
                              ("temperature in Fahrenheit", 212), ("temperature/K", 373.15),
                              ("temperature\nm,m,m,m,°C", 100), ("temperature (C),temperature (K)", "5,373.15")):
            with self.subTest(heading):
                self.write_cells(heading, cell)
                self.assertAlmostEqual(self.temperatures()[0], 373.15, places=9)

    def test_what_could_be_misread_is_refused(self):
        for heading, cell, title, *parts in (
                ("temperature", 0, "", "in.txt:2: temperature: expected a number from 0.001", "kelvin"),
                ("temperature (C)", -300, "", "in.txt:2: temperature: expected a number from -273.1"),
                ("temperature (mK)", 20, "", "in.txt:1: temperature: expected the unit K, C or F"),
                ("temperature", 20, "# temperatures in °C\n", "in.txt:1:", "'temperature (C)'"),
                ("temperature (K)\nm,m,m,m,°C", 20, "", "in.txt:2:", "in 'K' already")):
            with self.subTest(heading):
                self.write_cells(heading, cell, title=title)
                self.assert_file_refused(*parts)

    def test_exports_come_back_with_their_temperatures_and_warn_where_there_is_no_heat(self):
        peg = "particles.peg={material: sand, radius: 0.001, frozen: true, positions: [[0.02, 0, 0.01]]}"
        self.simulate(*sets(*HOT, peg), "--format", "csv,dump", steps=600)
        expected = [float(row["temperature"]) for row in self.exported(scene="out/final.snap")]
        self.assertEqual(expected[-1], 0)
        self.assertGreater(max(expected), 301)
        for ending in ("csv", "dump"):
            with self.subTest(ending):
                self.write("in.txt", self.bytes_of(f"out/frames/step_0000000600.{ending}"))
                self.assertEqual(self.temperatures(), expected)
                warning, = self.info(*sets("particles.grains={material: sand, file: in.txt}"))["warnings"]
                self.assertIn("the column 'temperature' is not used", warning)
        self.assertEqual(self.temperatures("particles.grains.frozen_types=[]")[-1], 293.15)

    def test_a_dump_with_a_temperature_below_zero_is_refused(self):
        self.write("in.txt", "ITEM: ATOMS x y z radius temperature\n0 0 0.01 0.001 -5\n")
        self.assert_file_refused("in.txt:2: temperature in kelvin: expected")


class SinkLogTest(ProgramTest):
    """A sphere and a clump slide over the hot floor, and are still warming when the sink takes them."""

    SLIDING = sets(*HOT, "materials.steel.friction=0",
                   "shapes.dimer={spheres: [[0, 0, 0, 0.001], [0.001, 0, 0, 0.001]]}",
                   "particles=[{material: sand, radius: 0.001, velocity: [1, 0, 0], positions: [[0, 0, 0.0009997]]}, "
                   "{material: sand, shape: dimer, velocity: [1, 0, 0], positions: [[-1e-4, 0.01, 0.0009997]]}]")
    SINK = sets("sinks.end={log: true, region: {box: {min: [0.000502, -1, -1], max: [1, 1, 1]}}}")

    def test_the_temperature_is_that_of_the_step_in_the_row_on_any_skin(self):
        for skin in (0.02, 1):
            self.simulate(*self.SLIDING, *self.SINK, "--skin", skin, "--frame-every", 300, steps=300, out=f"skin{skin}")
        self.assertEqual(self.text_of("skin0.02/sinks/end.csv"), self.text_of("skin1/sinks/end.csv"))
        rows = self.rows_of("skin1/sinks/end.csv")
        self.assertEqual([list(row)[-1] for row in rows], ["temperature"] * 2)
        for k, row in enumerate(rows):
            self.simulate(*self.SLIDING, "--force", "--format", "none", steps=round(float(row["time"]) / 5e-6))
            kept = float(self.exported(scene="out/final.snap")[k]["temperature"])
            self.assertGreater(kept, 294)
            self.assert_near(row["temperature"], kept, 1e-9)

    def test_a_log_goes_on_in_a_longer_run(self):
        run = [*self.SLIDING, *self.SINK, "--frame-every", 100]
        self.simulate(*run, steps=300, out="whole")
        self.simulate(*run, steps=110)
        self.simulate(*run, "--resume", steps=300)
        self.assertEqual(self.text_of("out/sinks/end.csv"), self.text_of("whole/sinks/end.csv"))
