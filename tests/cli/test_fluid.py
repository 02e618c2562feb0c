"""A fluid and the file of its flow, through the program's commands."""

from laws import WIND, WIND_CSV
from support import BAD_INPUT, ProgramTest, sets

COPY = "scene.yaml.flow.csv"


class FluidTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("wind.csv", WIND_CSV)

    def test_info_describes_it(self):
        self.assertIsNone(self.info()["fluid"])
        self.assertEqual(self.info(*sets(*WIND))["fluid"], {"density": 100, "viscosity": 0.001, "top_speed": 2,
                                                            "points": [1, 1, 2], "min": [0, 0, 0], "max": [0, 0, 0.01]})
        self.assertIn("100 kg/m^3, 0.001 Pa s, at up to 2 m/s on 1 x 1 x 2 points",
                      self.particles("info", "pile.yaml", *sets(*WIND)).stdout)

    def test_a_folder_and_a_snapshot_need_no_other_file(self):
        self.simulate(*sets(*WIND), steps=200, out="whole")
        self.simulate(*sets(*WIND), steps=100, out="half")
        (self.folder / "wind.csv").unlink()
        self.simulate(scene="half/final.snap", steps=100, out="rest")
        self.simulate("--force", scene="half/scene.yaml", steps=200, out="half")
        for name in ("rest", "half"):
            self.assertEqual(self.bytes_of(f"{name}/final.snap"), self.bytes_of("whole/final.snap"))

    def test_an_override_swaps_a_grid_for_a_velocity_and_back(self):
        self.simulate(*sets(*WIND), out="grid")
        self.simulate(*sets("fluid.velocity=[0, 3, 0]"), scene="grid/final.snap", out="even")
        self.assertEqual(self.info(scene="even/final.snap")["fluid"]["velocity"], [0, 3, 0])
        self.assertNotIn(COPY, self.names_in("even"))
        self.simulate(*sets("fluid.file=wind.csv"), scene="even/final.snap")
        self.assertEqual(self.bytes_of("out/final.snap"), self.bytes_of("grid/final.snap"))
        self.assertIsNone(self.info(*sets("fluid=null"), scene="out/final.snap")["fluid"])

    def test_a_scene_cannot_give_both(self):
        self.write("both.yaml", self.text_of("pile.yaml") +
                   "fluid: {density: 1, viscosity: 1e-5, file: wind.csv, velocity: [1, 0, 0]}\n")
        self.assert_refused(["info", "both.yaml"], "both.yaml:17: fluid: give either 'velocity' or 'file'")

    def test_a_run_is_not_resumed_in_another_flow(self):
        self.simulate(*sets(*WIND), steps=10)
        self.write("wind.csv", WIND_CSV.replace("2,", "3,"))
        self.simulate(*sets(*WIND), "--resume", steps=20, status=BAD_INPUT)

    def test_force_removes_the_copy_but_not_a_file_of_the_user_with_its_name(self):
        self.simulate(*sets(*WIND))
        self.simulate("--force")
        self.assertNotIn(COPY, self.names_in("out"))
        self.write(f"out/{COPY}", WIND_CSV)
        self.simulate("--force")
        self.assertIn("was not written by a run", self.simulate(*sets(*WIND), "--force", status=BAD_INPUT).stderr)
        self.assertEqual(self.text_of(f"out/{COPY}"), WIND_CSV)

    def test_a_sweep_takes_files_or_velocities(self):
        self.write("back.csv", WIND_CSV.replace("1,0,0", "-1,0,0").replace("2,0,0", "-2,0,0"))
        self.simulate(*sets(*WIND, "probes.bed={}", "particles.grains.random_velocity=0"), out="start")
        for values in ("fluid.file=[back.csv, wind.csv]", "fluid.velocity=[[-1, 0, 0], [1, 0, 0]]"):
            self.particles("sweep", "start/final.snap", "--vary", values, "--steps", 20, "--out", "out", "--force",
                           "--backend", "cpu", "--threads", 1)
            self.assertEqual([float(row["bed_vx"]) > 0 for row in self.rows_of("out/sweep.csv")], [False, True])
