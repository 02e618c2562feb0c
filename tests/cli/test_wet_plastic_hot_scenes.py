"""What the scenes of wet grains, plastic powder, heat and wind are there to show, with fewer grains."""

from pathlib import Path

from support import ProgramTest, sets

SCENES = Path(__file__).resolve().parents[2] / "assets/scenes"


class WetPlasticHotTest(ProgramTest):
    def results_of(self, seconds, name, count, *overrides):
        said = self.simulate("--time", seconds, "--count", count, "--format", "none", "--quiet", "--force",
                             *sets(*overrides), scene=SCENES / f"{name}.yaml", steps=None)
        self.assertEqual((said.stderr, self.last("lost")), ("", 0))
        lines = (line.split(": ") for line in said.stdout.splitlines())
        return {name: float(figure.split()[0]) for name, figure in lines}

    def last(self, column):
        return float(self.rows_of("out/stats.csv")[-1][column])

    def test_wet_sand_makes_a_steeper_and_higher_heap_than_dry(self):
        dry = self.results_of(3, "wet-sand", 1500, "materials.sand.liquid_content=0")["angle of repose"]
        dry_height = self.last("pile_z")
        wet = self.results_of(3, "wet-sand", 1500)["angle of repose"]
        self.assertTrue(20 < dry < wet - 5 < 55, (dry, wet))
        self.assertGreater(self.last("pile_z"), 1.2 * dry_height)

    def test_a_powder_that_was_pressed_harder_is_stronger(self):
        strengths = []
        for stress in (50, 100, 200):
            found = self.results_of(0.36, "compaction", 600, f"walls.punch.motion.servo.force={stress}")
            self.assert_near(found["pressing stress"], stress, 0.02)
            strengths.append(found["unconfined strength"])
        weak, middling, strong = strengths
        self.assertTrue(1 < weak < middling / 1.5 < strong / 1.5**2, strengths)

    def test_the_kilns_bed_gains_the_heat_that_its_wall_gives(self):
        self.results_of(1, "kiln", 500)
        rows = self.rows_of("out/stats.csv")
        given = sum(float(row["drum_heat"]) * (float(row["time"]) - float(before["time"]))
                    for before, row in zip(rows, rows[1:]))
        self.assertGreater(self.last("bed_temperature"), 310)
        self.assert_near(given, 0.88 * self.last("mass") * (self.last("bed_temperature") - 300), 0.001)

    def test_the_wind_parts_chaff_from_wheat(self):
        found = self.results_of(2.5, "winnower", 800)
        self.assertGreater(found["wheat kept"], 95)
        self.assertGreater(found["chaff removed"], 80)
