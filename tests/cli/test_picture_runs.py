"""The commands that draw with no window: a run with png, export, and bench --render."""

import json

from PIL import Image

from support import FIXED_VIEW, HOST_COPY_NOTICE, RUN_FAILED, ProgramTest

PNG = ["--format", "png", "--size", "96x64", "--frame-every", 100]


class PictureRunTest(ProgramTest):
    def test_every_frame_is_a_png_of_the_size_asked_for(self):
        self.simulate("--format", "png", "--size", "101x67", "--frame-every", 200, steps=400)
        self.assertEqual(self.names_in("out/frames"), [f"step_{step:010}.png" for step in (0, 200, 400)])
        frames = self.contents_of("out/frames")
        self.assertEqual(len(set(frames.values())), 3)
        for name in frames:
            # Pillow also vouches for the small reader that the other tests use.
            with Image.open(self.folder / "out/frames" / name) as image:
                self.assertEqual(image.size, (101, 67))
                self.assertEqual(image.tobytes(), b"".join(self.picture_of(f"out/frames/{name}").rows))

    def test_the_default_size_is_720p(self):
        self.particles("export", "pile.yaml", "pile.PNG")
        with Image.open(self.folder / "pile.PNG") as image:
            self.assertEqual(image.size, (1280, 720))

    def test_drawing_does_not_change_the_run(self):
        self.simulate("--format", "none", "--frame-every", 100, steps=1000, out="plain")
        for field in ("speed", "load"):
            with self.subTest(field):
                self.simulate(*PNG, "--color", field, steps=1000, out=field)
                for name in ("final.snap", "stats.csv"):
                    self.assertEqual(self.bytes_of(f"{field}/{name}"), self.bytes_of(f"plain/{name}"))

    def test_the_last_frame_is_the_export_of_the_final_snapshot_in_the_same_view(self):
        self.simulate(*PNG, *FIXED_VIEW, steps=300)
        self.assertEqual(self.exported_picture(scene="out/final.snap", size=(96, 64)),
                         self.picture_of("out/frames/step_0000000300.png"))

    def test_force_removes_our_frames_but_not_a_picture_of_the_user(self):
        self.simulate(*PNG, steps=200)
        self.write("out/frames/best.png", self.bytes_of("out/frames/step_0000000100.png"))
        self.simulate(*PNG, "--force", steps=100)
        self.assertEqual(self.names_in("out/frames"), ["best.png", "step_0000000000.png", "step_0000000100.png"])

        Image.new("RGB", (96, 64)).save(self.folder / "out/frames/step_0000000150.png")
        self.simulate("--format", "none", "--force")
        self.assertEqual(self.names_in("out/frames"), ["best.png", "step_0000000150.png"])

    def test_the_notice_of_a_host_copy_comes_once_and_not_when_quiet(self):
        self.assertEqual(self.simulate(*PNG, steps=300).stderr.count(HOST_COPY_NOTICE), 1)
        self.assertEqual(self.simulate(*PNG, "--quiet", out="quiet").stderr, "")

    def test_bench_times_every_side_and_reports_the_worst(self):
        report = json.loads(self.particles("bench", "pile.yaml", "--render", "--json", "--size", "48x32",
                                           "--backend", "cpu", "--threads", 1).stdout)
        self.assertEqual([report[key] for key in ("particles", "width", "height", "occlusion", "interop", "backend")],
                         [40, 48, 32, True, False, "cpu"])
        self.assertLessEqual({"+x", "-x", "+y", "-y", "+z", "-z"}, set(report["sides"]))
        self.assertGreater(min(report["sides"].values()), 0)
        self.assertEqual(report["frame_ms"], max(report["sides"].values()))
        self.assertEqual(self.names_in("."), ["pile.yaml"])

    def test_bad_and_misplaced_options_are_refused_and_write_nothing(self):
        run = ["pile.yaml", "--steps", 1, "--out", "out"]
        cases = [(run + ["--format", "png", "--size", size], "--size: expected")
                 for size in ("640", "640x", "0x0", "-64x64", "64x64x3", "99999x64")]
        cases += [
            (run + ["--format", "png", "--color", "heat"], "speed, layer, radius, material, spin, load, group, age"),
            (run + ["--size", "64x64"], "--size needs png"),
            (run + ["--color", "spin"], "--color needs png"),
            (run + ["--host-copy"], "--host-copy needs png"),
            (run + ["--pause-at", 5], "--pause-at applies only to the viewer"),
            (run + ["--render"], "--render does not apply"),
            (["pile.yaml", "--format", "png"], "needs --steps or --time, and --out"),
            (["export", "pile.yaml", "a.csv", "--color", "spin"], "--color applies only to a .png"),
            (["info", "pile.yaml", "--size", "64x64"], "--size does not apply"),
            (["bench", "pile.yaml", "--size", "64x64"], "only with --render"),
            (["bench", "pile.yaml", "--render", "--steps", 5], "--warm-up"),
            (["view", "out", "--steps", 5], "--steps does not apply"),
            (["view"], "the output folder of a run"),
        ]
        for arguments, message in cases:
            with self.subTest(arguments):
                self.assert_refused(arguments, message)
                self.assertEqual(self.names_in("."), ["pile.yaml"])


class NoOpenGlTest(ProgramTest):
    NO_EGL = {"__EGL_VENDOR_LIBRARY_FILENAMES": "missing.json"}

    def test_a_run_without_png_needs_none(self):
        self.simulate(steps=10, env=self.NO_EGL)
        self.simulate(steps=10, out="usual")
        self.assertEqual(self.contents_of("out"), self.contents_of("usual"))

    def test_a_run_with_png_says_what_to_install_before_it_touches_an_earlier_run(self):
        self.simulate(steps=10)
        before = self.contents_of("out")
        result = self.simulate(*PNG, "--force", env=self.NO_EGL, status=RUN_FAILED)
        self.assert_mentions(result.stderr, "EGL", "install")
        self.assertEqual(self.contents_of("out"), before)

    def test_export_fails_and_leaves_no_file(self):
        self.assertIn("EGL", self.particles("export", "pile.yaml", "a.png", env=self.NO_EGL, status=RUN_FAILED).stderr)
        self.assertEqual(self.names_in("."), ["pile.yaml"])
