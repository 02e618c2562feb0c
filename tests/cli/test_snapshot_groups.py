"""New groups and other densities on going on from a snapshot."""

import itertools
import math
from pathlib import Path

from support import DT, ProgramTest, sets

DATA = Path(__file__).resolve().parents[1] / "data"
SNAPSHOT = "out/final.snap"
MORE = "{material: steel, count: 30, radius: 0.0007," \
       " fill: {box: {min: [-0.006, -0.006, 0], max: [0.006, 0.006, 0.008]}}}"


def place_of(row):
    return [float(row[axis]) for axis in "xyz"]


class SnapshotGroups(ProgramTest):
    def assert_clear(self, rows, group):
        for a, b in itertools.combinations(rows, 2):
            if group in (a["group"], b["group"]):
                self.assertGreater(math.dist(place_of(a), place_of(b)), float(a["radius"]) + float(b["radius"]))

    def test_a_fill_goes_between_the_stored_particles(self):
        self.simulate(steps=200)
        before = self.exported(scene=SNAPSHOT)
        for pattern in ("random", "lattice"):
            rows = self.exported(*sets(f"particles.more={MORE}", f"particles.more.pattern={pattern}"), scene=SNAPSHOT)
            self.assertEqual(rows[:40], before)
            self.assertEqual([(int(row["id"]), row["group"], float(row["age"])) for row in rows[40:]],
                             [(41 + k, "more", 0) for k in range(30)])
            self.assertLess(max(abs(float(row["vz"])) for row in rows[40:]), 0.01 * 9.81 * DT)
            self.assert_clear(rows, "more")

    def test_the_run_goes_on_with_them_exactly(self):
        self.simulate(steps=200)
        more = sets(f"particles.more={MORE}")
        self.simulate(*more, scene=SNAPSHOT, steps=400, out="whole")
        self.simulate(*more, scene=SNAPSHOT, steps=200, out="half")
        self.simulate(scene="half/final.snap", steps=200, out="rest")
        self.assertEqual(self.bytes_of("rest/final.snap"), self.bytes_of("whole/final.snap"))
        self.assertEqual(self.info(scene="rest/final.snap")["groups"], ["grains", "more"])

    def test_every_tile_is_avoided(self):
        self.simulate(*sets("domain={min: [-0.008, -0.008, -0.01], max: [0.008, 0.008, 0.1], periodic: [x, y]}",
                            "replicate=[2, 1, 1]"), steps=500)
        rows = self.exported(*sets(f"particles.more={MORE}"), scene=SNAPSHOT)
        self.assertEqual(len({row["id"] for row in rows}), 140)
        self.assert_clear(rows, "more")

    def test_positions_and_files(self):
        self.simulate(steps=200)
        before = self.exported(scene=SNAPSHOT)
        self.write("two.csv", "x,y,z,radius\n0.03,0,0.05,0.001\n0.04,0,0.05,0.001\n")
        rows = self.exported(*sets("particles.ball={material: steel, radius: 0.02, positions: [[0, 0, 0.05]]}",
                                   "particles.two={material: sand, file: two.csv}"), scene=SNAPSHOT)
        self.assertEqual([(row["id"], row["group"]) for row in rows[40:]],
                         [("41", "ball"), ("42", "two"), ("43", "two")])
        for row, was in zip(rows, before):
            self.assertLess(math.dist(place_of(row), place_of(was)), 1e-9)
        on_top = f"particles.ball={{material: sand, radius: 0.001, positions: [{place_of(before[6])}]}}"
        self.assert_refused(["info", SNAPSHOT, *sets(on_top)], "overlaps particle 7 of the snapshot")

    def test_ids_from_a_file_are_kept_unless_they_clash(self):
        self.simulate()
        for first in (0, 40):
            self.write(f"{first}.csv", f"id,x,y,z,radius\n{first},0.03,0,0.05,0.001\n99,0.04,0,0.05,0.001\n")
        rows = self.exported(*sets("particles.two={material: sand, file: 0.csv}"), scene=SNAPSHOT)
        self.assertEqual([(int(row["id"]), row["group"]) for row in rows],
                         [(0, "two"), *((k, "grains") for k in range(1, 41)), (99, "two")])
        self.assert_refused(["info", SNAPSHOT, *sets("particles.two={material: sand, file: 40.csv}")],
                            "40.csv:2", "id 40 is already used")

    def test_a_new_group_needs_a_new_name(self):
        self.simulate(*sets(f"particles=[{MORE}]"))
        self.assertEqual(self.info(*sets(f"particles=[{MORE}]"), scene=SNAPSHOT)["groups"], ["group1", "group2"])
        self.assert_refused(["info", SNAPSHOT, *sets("particles.group1.count=5")], "holds its particles already")

    def test_an_old_snapshot_keeps_its_emitters_numbers(self):
        old = DATA / "release-0.2/pour/final.snap"
        one = sets("particles.one={radius: 0.001, positions: [[0.004, 0.004, 0.009]]}")
        self.assertEqual(self.info(*one, scene=old)["groups"], ["ungrouped", "feed", "one"])

    def test_a_stored_dt_is_shortened_when_overrides_outgrow_it(self):
        self.simulate()
        for change in ("materials.sand.density=500", "materials.sand.young=1e10",
                       "particles.fine={material: sand, radius: 0.0001, positions: [[0.004, 0.004, 0.009]]}"):
            with self.subTest(change):
                chosen = self.info(*sets(change), scene=SNAPSHOT)
                self.assertLess(chosen["dt"], DT)
                self.assertEqual(chosen["dt"], self.info(*sets(change, "dt=auto"), scene=SNAPSHOT)["dt"])
                self.assertIn("dt: shortened", " ".join(chosen["warnings"]))
        self.assert_refused(["info", SNAPSHOT, *sets("materials.sand.young=1e10", f"dt={DT}")], "of the limit")

    def test_a_long_dt_is_kept_while_its_limit_is(self):
        self.simulate(*sets(f"dt={2 * DT}"))
        for change in ("gravity=[1, 0, -9.81]", "materials.sand.density=2600"):
            self.assertEqual(self.info(*sets(change), scene=SNAPSHOT)["dt"], 2 * DT)

    def test_another_density_changes_the_masses(self):
        self.simulate(*sets("particles.grains={material: sand, radius: 0.001, positions: [[0, 0, 0.001]]}"), steps=2000)
        self.simulate(*sets("materials.sand.density=5000"), scene=SNAPSHOT, steps=4000, out="heavy")
        light, heavy = self.rows_of("out/stats.csv")[-1], self.rows_of("heavy/stats.csv")[-1]
        self.assert_near(heavy["mass"], 2 * float(light["mass"]), 1e-6)
        self.assert_near(heavy["floor_fz"], -9.81 * float(heavy["mass"]), 0.01)
