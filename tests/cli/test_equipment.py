"""What a run with equipment writes and says."""

import json
import math
import shutil

from rig import BLADE, RIG, RIG_DT, RigTest, stl
from support import sand_mass, sets

GRAIN = sand_mass(0.001)
WALLS = ["gate", "side", "blade"]
OPEN_GATE = "walls.gate.until=0.01"
CHOKED = sets("emitters.feed.region.box={min: [-0.004, 0.001, 0], max: [0.004, 0.004, 0.003]}",
              "emitters.feed.count_rate=1000")

SILO = """\
domain: {min: [-0.1, -0.1, -0.05], max: [0.1, 0.1, 0.4], periodic: []}
gravity: [0, 0, -9.81]
dt: auto
seed: 1
contact: {model: hertz}
materials:
  sand:  {density: 2500, young: 1e8, poisson: 0.3, restitution: 0.5, friction: 0.5, rolling_friction: 0.1}
  steel: {young: rigid, restitution: 0.5, friction: 0.3}
pairs:
  - {between: [sand, steel], friction: 0.4}
walls:
  - {name: gate, material: steel, plane: {point: [0, 0, 0], normal: [0, 0, 1]}, until: 0.6}
  - {name: floor, material: steel, disk: {center: [0, 0, 0], normal: [0, 0, 1], radius: 0.05, hole: 0.015}, from: 0.6}
  - {name: side, material: steel, cylinder: {from: [0, 0, 0], to: [0, 0, 0.3], radius: 0.05}}
  - name: blade
    material: steel
    mesh: {file: blade.stl, scale: 0.001}
    motion: {rotate: {point: [0, 0, 0], axis: [0, 0, 1], rpm: 30}}
particles:
  - {material: sand, count: 5000, radius: {uniform: [0.002, 0.003]},
     fill: {box: {min: [-0.03, -0.03, 0], max: [0.03, 0.03, 0.3]}}}
  - {material: sand, file: start.csv}
emitters:
  - {material: sand, radius: 0.002, mass_rate: 0.01, velocity: [0, 0, -0.5],
     region: {box: {min: [-0.01, -0.01, 0.3], max: [0.01, 0.01, 0.32]}}}
sinks:
  - {name: outlet, region: {box: {min: [-0.1, -0.1, -0.05], max: [0.1, 0.1, -0.02]}}}
probes:
  - {name: core, material: sand, region: {sphere: {center: [0, 0, 0.05], radius: 0.02}}}
"""


def columns(name, suffixes):
    return [f"{name}_{suffix}" for suffix in suffixes.split()]


def equipment_columns(walls, sink, probe, emitter):
    return [column for wall in walls for column in columns(wall, "fx fy fz tx ty tz")] + columns(sink, "mass") \
        + columns(probe, "count mass packing coordination x y z vx vy vz") + columns(emitter, "count mass shortfall") \
        + [column for wall in walls
           for column in columns(wall, "mean_fx mean_fy mean_fz mean_tx mean_ty mean_tz power")] \
        + columns(walls[-1], "x y z qw qx qy qz vx vy vz wx wy wz")


class StatisticsTest(RigTest):
    def test_each_piece_has_its_columns(self):
        self.simulate()
        self.assertEqual(list(self.stats_of()[0])[12:], equipment_columns(WALLS, "outlet", "core", "feed"))

    def test_odd_names_stay_text(self):
        for odd, in_csv in (('a, "b"', 'a, "b"'), ("=1+1", "'=1+1"), ("=A1,B1", "'=A1,B1")):
            with self.subTest(odd):
                names = WALLS + ["outlet", "core", "feed"]
                scene = RIG
                for name in names:
                    scene = scene.replace(f"name: {name}", "name: " + json.dumps(odd + name))
                self.write("odd.yaml", scene)
                expected = [in_csv + name for name in names]
                for k, source in enumerate(("odd.yaml", "0/scene.yaml", "0/final.snap")):
                    self.simulate("--force", scene=source, out=k)
                    self.assertEqual(list(self.stats_of(str(k))[0])[12:],
                                     equipment_columns(expected[:3], *expected[3:]))

    def test_every_grain_is_accounted_for(self):
        self.simulate(*sets(OPEN_GATE), "--format", "none", steps=3000)
        rows = self.stats_of()
        for row in rows:
            self.assertEqual((row["count"] + row["removed"], row["lost"]), (40 + row["emitted"], 0))
            self.assertEqual((row["feed_count"], row["feed_shortfall"]), (row["emitted"], 0))
            self.assertAlmostEqual(row["emitted"], 500 * row["time"], delta=1.5)
            self.assert_near(row["feed_mass"], row["emitted"] * GRAIN, 1e-6)
            self.assert_near(row["outlet_mass"], row["removed"] * GRAIN, 1e-6)
        self.assertGreater(rows[-1]["removed"], 20)
        self.assertLess(min(row["gate_fz"] for row in rows), 0)
        self.assertEqual({row["gate_fz"] for row in rows if row["time"] >= 0.01}, {0})

    def test_a_probe_reads_the_grains_of_the_frame(self):
        self.simulate("--format", "csv,contacts", "--frame-every", 2000, steps=2000)
        row = self.stats_of()[-1]
        grains = self.rows_of("out/frames/step_0000002000.csv")
        away = [1000 * math.dist([float(grain[axis]) for axis in "xyz"], (0, 0, 0.002)) for grain in grains]
        inside = [grain for grain, mm in zip(grains, away) if mm <= 5]
        shares = [1 if mm <= 4 else (6 - mm)**2 * (mm**2 + 12 * mm - 48) / (16 * mm) for mm in away if mm < 6]
        self.assertEqual(row["core_count"], len(inside))
        self.assert_near(row["core_mass"], len(inside) * GRAIN, 1e-6)
        self.assert_near(row["core_packing"], sum(shares) / 5**3, 1e-6)
        for name in ("x", "y", "z", "vx", "vy", "vz"):
            self.assert_near(row["core_" + name], sum(float(grain[name]) for grain in inside) / len(inside), 1e-4)
        touching = [contact[end] for contact in self.contacts_of() if contact["wall"] < 0 for end in ("id", "partner")]
        self.assertGreater(row["core_coordination"], 0)
        self.assert_near(row["core_coordination"],
                         sum(touching.count(int(grain["id"])) for grain in inside) / len(inside), 1e-8)

    def test_an_empty_probe_has_no_means(self):
        self.simulate(*sets("probes.core.region.sphere.center=[0, 0, 0.02]"))
        row, = self.stats_of()
        self.assertEqual((row["core_count"], row["core_mass"], row["core_packing"]), (0, 0, 0))
        self.assertTrue(all(math.isnan(row[name]) for name in columns("core", "coordination x y z vx vy vz")))


class ContactsTest(RigTest):
    def test_the_index_has_a_part_for_each_kind_of_file(self):
        for formats, names in (("vtp,contacts", ["particles", "walls", "contacts"]),
                               ("contacts", ["walls", "contacts"]), ("vtp", ["particles", "walls"])):
            with self.subTest(formats):
                self.simulate("--format", formats, "--frame-every", 10, "--force", steps=20)
                parts = self.parts_of()
                self.assertEqual([(round(float(part["timestep"]) / RIG_DT), int(part["part"]), part["name"])
                                  for part in parts],
                                 [(step, k, name) for step in (0, 10, 20) for k, name in enumerate(names)])
                self.assertEqual(sorted(part["file"] for part in parts),
                                 ["frames/" + name for name in self.names_in("out/frames")])
                for part in parts:
                    self.read_vtp("out/" + part["file"])

    def test_no_contacts_make_an_empty_file(self):
        for overrides in ([], ["particles=[]"], ["particles=[]", "walls=[]"]):
            with self.subTest(overrides):
                self.simulate(*sets(*overrides), "--format", "contacts", "--force")
                self.assertEqual(self.contacts_of(), [])

    def test_contacts_agree_with_the_frame_and_the_statistics(self):
        self.simulate("--format", "csv,contacts", "--frame-every", 2500, steps=2500)
        row = self.stats_of()[-1]
        contacts = self.contacts_of()
        centres = {int(grain["id"]): [float(grain[axis]) for axis in "xyz"]
                   for grain in self.rows_of("out/frames/step_0000002500.csv")}
        pairs = [contact for contact in contacts if contact["wall"] < 0]
        self.assertEqual(len({frozenset((pair["id"], pair["partner"])) for pair in pairs}), row["contacts"])
        self.assertEqual(len(pairs), row["contacts"])
        self.assert_near(max(pair["overlap"] for pair in pairs) / 0.002, row["max_overlap"], 1e-6)
        for contact in contacts:
            own, other = contact["ends"]
            self.assertEqual(list(own), centres[contact["id"]])
            self.assertLess(math.dist(other, centres.get(contact["partner"], contact["point"])), 1e-9)
            self.assertAlmostEqual(math.dist(own, contact["point"]), 0.001, delta=contact["overlap"] + 1e-9)
            self.assert_near(abs(contact["force"]), math.hypot(*contact["normal_force"]), 1e-6)
        for index, wall in enumerate(WALLS):
            forces = [contact[part] for contact in contacts if contact["wall"] == index
                      for part in ("normal_force", "tangential_force")]
            load = [row[name] for name in columns(wall, "fx fy fz")]
            self.assertLess(math.dist([-sum(along) for along in zip(*forces)], load), 1e-5 * math.hypot(*load))


class EmitterTest(RigTest):
    def test_a_blocked_emitter_is_warned_of_once_and_its_shortfall_is_given(self):
        by_mass = sets("emitters.feed.count_rate=null", f"emitters.feed.mass_rate={1000 * GRAIN}")
        for rate, column, unit, due in (([], "feed_count", "particles", 30), (by_mass, "feed_mass", "kg", 30 * GRAIN)):
            with self.subTest(unit):
                said = self.simulate(*CHOKED, *rate, "--format", "none", "--quiet", "--force", steps=3000).stderr
                row = self.stats_of()[-1]
                self.assertEqual(said.count("emitter 'feed' found no room at step"), 1)
                self.assertIn(f"shortfall of {row['feed_shortfall']:.4g} {unit}", said)
                self.assertGreater(row["feed_shortfall"], due / 2)
                self.assert_near(row[column] + row["feed_shortfall"], due, 0.07)

    def test_an_emitter_catches_up_once_it_has_room(self):
        said = self.simulate(*CHOKED, *sets("walls.gate.until=0.015", "emitters.feed.until=0.1",
                                            "emitters.feed.count=20"), "--format", "none", steps=8000).stderr
        rows = self.stats_of()
        self.assertGreater(max(row["feed_shortfall"] for row in rows), 3)
        self.assertEqual((rows[-1]["feed_count"], rows[-1]["feed_shortfall"]), (20, 0))
        self.assertIn("found no room", said)
        self.assertNotIn("shortfall", said)

    def test_an_emitter_with_room_says_nothing(self):
        self.assertEqual(self.simulate("--format", "none", "--quiet", steps=2000).stderr, "")

    def test_count_resizes_an_emitter_and_keeps_its_mass(self):
        for limit in (["emitters.feed.count=10"], ["emitters.feed.until=0.02"], [f"emitters.feed.mass={10 * GRAIN}"],
                      ["emitters.feed.count_rate=null", f"emitters.feed.mass_rate={500 * GRAIN}",
                       "emitters.feed.until=0.02"]):
            with self.subTest(limit):
                self.simulate(*sets(*limit), "--count", 150, "--time", 0.023, "--format", "none", "--force", steps=None)
                row = self.stats_of()[-1]
                self.assertEqual((row["count"], row["emitted"]), (150, 30))
                self.assert_near(row["feed_mass"], 10 * GRAIN, 1e-5)
                self.assert_near(row["mass"], 50 * GRAIN, 1e-5)

    def test_count_gives_an_endless_emitter_the_size_of_the_fill(self):
        self.simulate("--count", 120, "--time", 0.02, "--format", "none", steps=None)
        first, *_, last = self.stats_of()
        self.assertEqual(first["count"], 120)
        self.assert_near(last["feed_mass"], last["emitted"] * GRAIN / 3, 1e-5)
        self.assert_near(last["feed_mass"], 10 * GRAIN, 0.1)
        self.assert_refused(["info", "rig.yaml", "--count", 120, *sets("particles=[]")], "--count",
                            "emitters that stop")


class FolderTest(RigTest):
    def test_the_scene_as_run_gives_the_same_run_from_anywhere(self):
        self.write("parts/lid.obj", "v -5 -5 0\nv 5 -5 0\nv 5 5 1\nv -5 5 1\nf 1 2 3 4\n")
        self.simulate(*sets("walls.lid={material: steel, from: 0.002, motion: [{translate: {velocity: [0, 0, 0.1]}}, "
                            "{oscillate: {amplitude: [1e-4, 0, 0], frequency: 30}, until: 0.01}], mesh: "
                            "{file: parts/lid.obj, scale: 7e-4, rotate: {axis: [1, 2, 0], degrees: 10}, "
                            "translate: [0, 0, 0.008]}}"), "--format", "none", steps=1500)
        self.assertNotEqual({row["lid_fz"] for row in self.stats_of()}, {0})
        shutil.rmtree(self.folder / "parts")
        (self.folder / "blade.stl").unlink()
        (self.folder / "kept").mkdir()
        (self.folder / "out").rename(self.folder / "kept/first")
        self.simulate("--format", "none", scene="kept/first/scene.yaml", steps=1500, out="again")
        self.assertEqual(self.contents_of("again"), self.contents_of("kept/first"))

    def test_the_scene_as_run_can_replace_its_own_run(self):
        self.simulate(steps=100)
        before = self.contents_of("out")
        self.simulate("--force", scene="out/scene.yaml", steps=100)
        self.assertEqual(self.contents_of("out"), before)

    def test_a_snapshot_needs_no_other_file(self):
        self.simulate("--format", "none", "--stats-every", 100, steps=2000, out="whole")
        self.simulate("--format", "none", steps=777, out="first")
        self.write("alone.snap", self.bytes_of("first/final.snap"))
        shutil.rmtree(self.folder / "first")
        (self.folder / "blade.stl").unlink()
        self.simulate("--format", "none", "--stats-every", 100, scene="alone.snap", steps=1223)
        self.assertEqual(self.bytes_of("out/final.snap"), self.bytes_of("whole/final.snap"))
        self.assertEqual(self.rows_of("out/stats.csv")[-1], self.rows_of("whole/stats.csv")[-1])

    def test_force_removes_contacts_walls_and_meshes_and_nothing_else(self):
        self.simulate("--format", "vtp,contacts", "--frame-every", 5, steps=10)
        self.assertLess({"scene.yaml.wall3.stl", "frames/walls_0000000005.vtp", "frames/contacts_0000000005.vtp"},
                        set(self.contents_of("out")))
        own = ["blade.stl", "scene.yaml.wall7.stl", "scene.yaml.wall3.stl.bak", "frames/walls_mine.vtp",
               "frames/contacts_1.vtp", "frames/contacts_0000000005.csv", "frames/walls_0000000005.vtp.old"]
        for name in own:
            self.write(f"out/{name}", stl(BLADE))
        self.simulate("--force", "--format", "none", scene="pile.yaml")
        self.assertEqual(sorted(self.contents_of("out")),
                         sorted(own + ["final.loads", "final.snap", "scene.yaml", "stats.csv"]))

    def test_each_new_kind_of_file_marks_an_earlier_run(self):
        self.simulate("--format", "contacts", out="first")
        for k, name in enumerate(["scene.yaml.wall3.stl", "frames/walls_0000000000.vtp",
                                  "frames/contacts_0000000000.vtp"]):
            self.write(f"{k}/{name}", self.bytes_of(f"first/{name}"))
            self.assert_refused(["rig.yaml", "--steps", 0, "--out", k], name, "--force")

    def test_a_mesh_of_the_users_own_is_never_overwritten(self):
        self.write("out/scene.yaml.wall3.stl", stl(BLADE, 2))
        self.assert_refused(["rig.yaml", "--steps", 0, "--out", "out", "--force"], "scene.yaml.wall3.stl",
                            "not written by a run")
        self.assertEqual(self.contents_of("out"), {"scene.yaml.wall3.stl": stl(BLADE, 2).encode()})


class SiloTest(RigTest):
    def setUp(self):
        super().setUp()
        self.write("silo.yaml", SILO)
        self.write("blade.stl", stl(BLADE, 6))
        self.write("start.csv", "x,y,z,radius\n0,0,0.35,0.002\n")

    def test_it_runs_as_written(self):
        self.simulate("--format", "none", scene="silo.yaml", steps=20)
        self.assertEqual(self.stats_of()[-1]["count"], 5001)

    def test_it_empties_once_its_gate_has_gone(self):
        self.simulate(*sets("particles.group1.count=300", "materials.sand.young=2e7"), "--time", 0.8, "--format",
                      "none", scene="silo.yaml", steps=None)
        rows = self.stats_of()
        self.assertEqual({row["outlet_mass"] for row in rows if row["time"] < 0.6}, {0})
        self.assertGreater(rows[-1]["outlet_mass"], 0)
        self.assertLess(rows[-1]["floor_fz"], 0)
        self.assert_near(rows[-1]["emitter1_mass"], 0.008, 0.02)
