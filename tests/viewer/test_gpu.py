"""CUDA-GL interop, and the copy through the host that stands in for it. Run as a script, it exits with 77 if
there is no GPU."""

import json
import os
import subprocess
import sys
import unittest

from support import BAD_INPUT, HOST_COPY_NOTICE, PROGRAM, ProgramTest, sets
from window import WindowTest

SKIPPED = 77
LLVMPIPE = {"__GLX_VENDOR_LIBRARY_NAME": "mesa", "LIBGL_ALWAYS_SOFTWARE": "1", "__NV_PRIME_RENDER_OFFLOAD": "0"}


def why_skipped():
    probe = subprocess.run([PROGRAM, "bench", "gas", "--count", "50", "--steps", "1", "--backend", "cuda"],
                           capture_output=True, text=True, check=False)
    # A GPU that is there but fails is left for the tests to report.
    may_skip = probe.returncode == BAD_INPUT and os.environ.get("PARTICLES_REQUIRE_GPU") != "1"
    return probe.stderr.strip() if may_skip else None


def setUpModule():
    reason = why_skipped()
    if reason:
        raise unittest.SkipTest(reason)


class HeadlessTest(ProgramTest):
    def film(self, out, backend, *arguments):
        # With no floor, the grains fall out of the domain a few at a time.
        result = self.particles("pile.yaml", *sets("walls=[]"), "--steps", 5000, "--frame-every", 500, "--format",
                                "png", "--size", "320x240", "--out", out, "--backend", backend, *arguments)
        return result.stderr.count(HOST_COPY_NOTICE), self.contents_of(out)

    def test_interop_draws_the_same_frames_as_a_host_copy_and_the_cpu_while_grains_are_lost(self):
        for field in ("speed", "load"):
            with self.subTest(field):
                notices, files = self.film(field, "cuda", "--color", field)
                self.assertEqual(notices, 0)
                self.assertGreater(len({row["lost"] for row in self.rows_of(f"{field}/stats.csv")}), 2)
                for out, *options in (("copy", "cuda", "--host-copy"), ("cpu", "cpu")):
                    notices, others = self.film(f"{field}-{out}", *options, "--color", field)
                    self.assertEqual(notices, 1, out)
                    self.assertEqual([name for name in files if files[name] != others[name]], [], out)

    def test_export_draws_the_same_in_every_field(self):
        self.simulate(steps=1000)
        for field in ("layer", "radius", "material", "spin"):
            with self.subTest(field):
                on_gpu, on_cpu = (self.exported_picture("--color", field, "--backend", backend, scene="out/final.snap",
                                                        size=(640, 480)) for backend in ("cuda", "cpu"))
                self.assertEqual(on_gpu, on_cpu)

    def test_a_walls_map_is_drawn_the_same(self):
        self.simulate("--count", 2000, "--format", "none", scene="chute", steps=6000)
        pictures = {(backend, shown): self.exported_picture("--map", shown, "--backend", backend, size=(320, 240),
                                                            scene="out/final.snap")
                    for backend in ("cuda", "cpu") for shown in ("pressure", "none")}
        self.assertEqual(pictures["cuda", "pressure"], pictures["cpu", "pressure"])
        self.assertNotEqual(pictures["cuda", "pressure"], pictures["cuda", "none"])

    def test_bench_reports_whether_interop_is_in_use(self):
        for options, interop in (([], True), (["--host-copy"], False)):
            with self.subTest(options):
                report = json.loads(self.particles("bench", "pile.yaml", "--render", "--json", "--size", "64x48",
                                                   "--backend", "cuda", *options).stdout)
                self.assertEqual([report["backend"], report["interop"]], ["cuda", interop])


class InWindowTest(WindowTest):
    def tour(self, backend, *arguments, env=None):
        """Changes the particle count and the size of the picture, and keeps a picture and the state at each stop."""
        window = self.open_paused("--count", 500, *arguments, scene="dam-break", step=200, backend=backend, env=env)
        seen = {}

        def keep(stop):
            seen[f"picture {stop}"] = self.bytes_of(window.save("p"))
            seen[f"state {stop}"] = self.bytes_of(window.snapshot())

        keep("at first")
        window.press("d", "period")
        window.wait_until_paused(201)
        keep("with a clump")
        window.press("2")
        window.wait_until_paused(200, name="gas")
        keep("of another scene")
        for size in ((500, 450), (200, 150)):
            window.resize_picture(*size)
            keep(f"at {size}")
        window.quit()
        self.assertEqual(len({seen[name] for name in seen if name.startswith("picture")}), 5)
        return window, seen

    def assert_same(self, seen, others):
        self.assertEqual([name for name in seen if seen[name] != others[name]], [])

    def test_interop_shows_the_same_as_a_host_copy_and_the_cpu(self):
        window, seen = self.tour("cuda")
        self.assertNotIn(HOST_COPY_NOTICE, window.stderr)
        self.assertIn("CUDA-GL interop", window.stdout)
        for options in (["cuda", "--host-copy"], ["cpu"]):
            with self.subTest(options):
                window, others = self.tour(*options)
                self.assertEqual(window.stderr.count(HOST_COPY_NOTICE), 1)
                self.assert_same(seen, others)

    def test_on_llvmpipe_it_copies_through_the_host_with_one_notice(self):
        window, seen = self.tour("cuda", env=LLVMPIPE)
        self.assertEqual(window.stderr.count(HOST_COPY_NOTICE), 1)
        self.assertIn("llvmpipe", window.stderr)
        self.assertIn("host copy", window.stdout)
        self.assert_same(seen, self.tour("cpu", env=LLVMPIPE)[1])


if __name__ == "__main__":
    if skipped := why_skipped():
        print(f"Skipped: {skipped}")
        sys.exit(SKIPPED)
    unittest.main()
