"""Bodies and servos as a user meets them: in `info`, stats.csv, frames and messages."""

import math

from support import RUN_FAILED, ProgramTest, sets

POSE = ["x", "y", "z", "qw", "qx", "qy", "qz", "vx", "vy", "vz", "wx", "wy", "wz"]
BALL = "walls.ball={material: steel, sphere: {center: [0.03, 0, 0.05], radius: 0.005}, body: {spin: [0, 0, 10]}}"


class DrivenWallTest(ProgramTest):
    def test_info_gives_a_body_from_its_material(self):
        body, = self.info(*sets(BALL))["bodies"]
        mass = 7800 * 4 / 3 * math.pi * 0.005**3
        self.assertEqual((body["name"], body["center"]), ("ball", [0.03, 0, 0.05]))
        self.assert_near(body["mass"], mass, 1e-12)
        self.assert_near(body["inertia"][1][1], 0.4 * mass * 0.005**2, 1e-12)

    def test_only_a_wall_that_moves_has_a_pose_in_the_statistics(self):
        self.simulate(*sets(BALL), steps=2000)
        row = self.rows_of("out/stats.csv")[-1]
        self.assertEqual(list(row)[-len(POSE):], [f"ball_{part}" for part in POSE])
        self.assertNotIn("floor_x", row)
        self.assert_near(row["ball_z"], -9.81 * 0.01**2 / 2, 1e-9)
        self.assert_near(row["ball_vz"], -9.81 * 0.01, 1e-9)
        self.assert_near(row["ball_qz"], math.sin(0.05), 1e-9)

    def test_each_frame_has_walls_of_its_own(self):
        self.simulate(*sets(BALL), "--frame-every", 1000, steps=2000)
        walls = {self.bytes_of(f"out/frames/{name}") for name in self.names_in("out/frames") if "walls" in name}
        self.assertEqual(len(walls), 3)

    def test_the_written_scene_gives_the_same_run(self):
        self.write("lift.csv", "Lift\n\nTime (ms);Z [mm]\n0;0\n10;0,5\n")
        self.simulate(*sets(BALL, "walls.floor.motion=[{path: {file: lift.csv}}, "
                                  "{servo: {direction: [0, 0, 1], force: [[0, 0.01], [0.01, 0.1]]}}]"), steps=2000)
        (self.folder / "lift.csv").unlink()
        self.simulate(scene="out/scene.yaml", steps=2000, out="again")
        self.assertEqual(self.bytes_of("again/final.snap"), self.bytes_of("out/final.snap"))

    def test_compare_sees_a_body_that_differs(self):
        self.simulate(*sets(BALL), steps=10)
        self.simulate(*sets(BALL, "walls.ball.body.spin=[0, 0, 11]"), steps=10, out="other")
        result = self.particles("compare", "out/final.snap", "other/final.snap", status=1)
        self.assert_mentions(result.stdout + result.stderr, "wall 'ball'")
        self.particles("compare", "out/final.snap", "other/final.snap", "--tolerance", 1e-3)
        self.particles("compare", "out/final.snap", "other/final.snap", "--tolerance", 1e-5, status=1)

    def test_a_body_that_falls_out_leaves_the_state_before(self):
        result = self.simulate(*sets(BALL), "--format", "none", steps=30000, status=RUN_FAILED)
        self.assert_mentions(result.stderr, "the body 'ball' has left the domain", "'limits'", "failed.snap")

    def test_bad_input_names_its_line(self):
        self.write("bad.yaml", self.text_of("pile.yaml").replace("particles:", """\
  - name: flap
    material: steel
    disk: {center: [0, 0, 0.05], normal: [0, 0, 1], radius: 0.01}
    body: {mass: 1,
           inertia: [1, 1, 5]}
particles:"""))
        self.assert_refused(["info", "bad.yaml"], "bad.yaml:13: walls.flap.body.inertia", "no body can have")
