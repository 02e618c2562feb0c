"""Past a limit, a scene is refused at once. Short of memory, loading says how much it needs."""

import os
import re
import resource
import struct
import subprocess

from support import BAD_INPUT, PROGRAM, RUN_FAILED, SCENE, ProgramTest, caps_address_space, sets

MB = 10**6
FROM_FILE = "particles.grains={material: sand, file: %s}"
WITH_MESH = "walls.part={material: steel, mesh: {file: %s, scale: 0.001}}"
ROOMY = "particles.grains.fill.box={min: [-0.05, -0.05, 0], max: [0.05, 0.05, 0.1]}"


@caps_address_space
class CappedTest(ProgramTest):
    def capped(self, *arguments, space=700 * MB, threads=1, **options):
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (space, space))
            resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        return subprocess.run([PROGRAM, "info", *map(str, arguments)], cwd=self.folder, preexec_fn=cap, check=False,
                              env={**os.environ, "OMP_NUM_THREADS": str(threads)}, capture_output=True, text=True,
                              **options)


class LimitTest(CappedTest):
    def assert_past_limit(self, arguments, *parts, **options):
        result = self.capped(*arguments, **options)
        self.assertEqual(result.returncode, BAD_INPUT, result.stderr)
        self.assert_mentions(result.stderr, *parts)

    def sparse(self, name, size, start=b""):
        self.write(name, start)
        os.truncate(self.folder / name, size)

    def test_files_that_are_too_large(self):
        self.sparse("big.yaml", (256 << 20) + 1, SCENE.encode())
        self.sparse("big.snap", (256 << 30) + 1, b"PTSNAP\r\n")
        self.sparse("big.csv", (256 << 30) + 1, b"x,y,z,radius\n")
        self.sparse("big.stl", 84 + 50 * (2**26 + 1))
        self.assert_past_limit(["big.yaml"], "big.yaml: ", "limit of 256 MiB")
        self.assert_past_limit(["big.snap"], "big.snap: ", "limit of 262144 MiB")
        self.assert_past_limit(["pile.yaml", *sets(FROM_FILE % "big.csv")], "big.csv", "limit of 262144 MiB")
        self.assert_past_limit(["pile.yaml", *sets(WITH_MESH % "big.stl")], "big.stl", "limit of 3200 MiB")

    def test_input_that_never_ends(self):
        for arguments in (["/dev/zero"], ["pile.yaml", *sets(FROM_FILE % "/dev/zero")],
                          ["pile.yaml", *sets(WITH_MESH % "/dev/zero")]):
            self.assert_past_limit(arguments, "/dev/zero", "limit of 16 MiB for a device")
        with subprocess.Popen(["yes", "# more"], stdout=subprocess.PIPE) as endless:
            self.assert_past_limit(["/dev/stdin"], "limit of 256 MiB", stdin=endless.stdout)

    def test_a_pipe_is_read_whole(self):
        for size in (65535, 65536, 65537, 300000):
            self.assertIn("40, of which", self.capped("/dev/stdin", input=SCENE.rjust(size, "\n")).stdout)

    def test_yaml_that_is_too_deep_or_repeats_too_much(self):
        bomb = "a0: &a0 [1, 1, 1, 1]\n" + "".join(f"a{k}: &a{k} [{f'*a{k - 1}, ' * 9}]\n" for k in range(1, 20))
        merges = "a0: &a0 {x: 1}\n" + "".join(f"a{k}: &a{k} {{<<: [{f'*a{k - 1}, ' * 9}], k{k}: *a{k - 1}}}\n"
                                              for k in range(1, 30))
        for content, cause in (("[" * MB, "32 deep"), ("{a: " * MB, "32 deep"), ("- " * MB, "32 deep"),
                               (bomb, "aliases repeat more than 1000000"), (merges, "aliases repeat"),
                               ("dt: " + "1" * MB, "more than 4096 bytes"),
                               ("<<: {%s}" % ", ".join(f"k{k}: 1" for k in range(10**5)), "more than 256 keys")):
            with self.subTest(content[:20]):
                self.write("bad.yaml", content)
                self.assert_past_limit(["bad.yaml"], "bad.yaml:", cause)

    def test_too_many_values(self):
        self.write("bad.yaml", "[" + "~," * 8 * MB + "~]")
        self.assert_past_limit(["bad.yaml"], "more than 8000000 values", space=1500 * MB)

    def test_many_anchors_keys_and_objects_are_within_the_time(self):
        self.write("bad.yaml", "".join(f"k{k}: &a{k} 1\n" for k in range(300000)))
        self.assert_past_limit(["bad.yaml"], "k0: unknown key")
        self.write("parts.obj", "".join(f"o part{k}\nusemtl m{k}\nv {k / 1e4} 0 0\nv 0 1 0\nv 0 0 1\nf -1 -2 -3\n"
                                        for k in range(50000)))
        self.assertRegex(self.capped("pile.yaml", *sets(WITH_MESH % "parts.obj")).stdout, r"triangles +50000\n")

    def test_too_many_particles(self):
        periodic = ["domain.periodic=[x, y]", "replicate=[1e6, 1e6, 1]"]
        by_mass = ["particles.grains.count=null", "particles.grains.mass=1e6"]
        one = "particles.grains={material: sand, radius: 0.001, positions: [[0, 0, 0.01]]}"
        for arguments in (sets("particles.grains.count=134217729"), sets(*by_mass), ["--count", 10**12],
                          sets(*periodic), sets(*periodic, one), sets(*by_mass, "particles.grains.pattern=lattice")):
            with self.subTest(arguments):
                self.assert_past_limit(["pile.yaml", *arguments], "134217728")

    def test_the_spheres_of_all_groups_count_together(self):
        fill = "{material: sand, shape: pair, count: 3e7, fill: {box: {min: [0, 0, 0], max: [9, 9, 9]}}}"
        change = sets("shapes.pair.spheres=[[0, 0, 0, 0.001], [0, 0, 0.001, 0.001]]",
                      f"particles.grains={fill}", f"particles.more={fill}")
        self.assert_past_limit(["pile.yaml", *change], "particles.more", "180000000 spheres and centres", "134217728")

    def test_a_fill_far_beyond_its_region_is_refused_without_drawing_it_all(self):
        for pattern in ("random", "lattice"):
            change = sets("particles.grains.count=1e8", f"particles.grains.pattern={pattern}")
            self.assert_past_limit(["pile.yaml", *change], "of 100000000 particles fit")

    def test_headers_that_claim_billions_of_triangles(self):
        self.write("claim.stl", bytes(80) + struct.pack("<I", 4 * 10**9) + bytes(50))
        self.write("claim.ply", "ply\nformat ascii 1.0\nelement face 4000000000\n"
                                "property list uchar int vertex_indices\nend_header\n3 0 1 2\n")
        self.assert_past_limit(["pile.yaml", *sets(WITH_MESH % "claim.stl")], "more triangles than the limit")
        self.assert_past_limit(["pile.yaml", *sets(WITH_MESH % "claim.ply")], "claim.ply", "cut off")


class ShortageTest(CappedTest):
    def assert_amount_is_given(self, *arguments, threads=1):
        """From the least in which the program starts, up to success."""
        least = next(space for space in range(16 * MB, 2000 * MB, 4 * MB)
                     if self.capped("pile.yaml", space=space).returncode == 0)
        amounts = []
        for space in range(least, least + 500 * MB, 3 * MB):
            result = self.capped(*arguments, space=space, threads=threads)
            if result.returncode == 0:
                break
            self.assertEqual(result.returncode, RUN_FAILED, f"{space}: {result.stderr}")
            amounts.append(int(re.search(r"out of main memory; loading it needs about (\d+) MB", result.stderr)[1]))
        self.assertEqual(result.returncode, 0)
        self.assertGreater(len(amounts), 2)
        self.assertGreaterEqual(min(amounts) * MB, space)
        self.assertLess(max(amounts) * MB, 2 * space)

    def test_a_fill(self):
        self.assert_amount_is_given("pile.yaml", *sets(ROOMY, "dt=auto"), "--count", 150000, threads=2)

    def test_threads_that_cannot_start_are_done_without(self):
        result = self.capped("pile.yaml", *sets(ROOMY, "dt=auto"), "--count", 50000, threads=4096)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("50000, of which", result.stdout)

    def test_a_snapshot(self):
        lattice = sets(ROOMY, "dt=auto", "particles.grains.pattern=lattice")
        self.simulate(*lattice, "--count", 200000, "--format", "none")
        self.assert_amount_is_given("out/final.snap")

    def grid(self, count):
        return [(k % 40 / 400 - 0.049, k // 40 % 40 / 400 - 0.049, 0.001 + k // 1600 / 1000) for k in range(count)]

    def test_a_particle_file(self):
        self.write("many.csv", "x,y,z,radius\n" + "".join("%.4f,%.4f,%.4f,0.0004\n" % at for at in self.grid(100000)))
        self.assert_amount_is_given("pile.yaml", *sets(FROM_FILE % "many.csv", "dt=auto"), threads=2)

    def test_positions(self):
        self.write("many.yaml", SCENE[:SCENE.index("    count: 40")] + "    radius: 0.0004\n    positions:\n"
                   + "".join("      - [%.4f, %.4f, %.4f]\n" % at for at in self.grid(30000)))
        self.assert_amount_is_given("many.yaml", *sets("dt=auto"))

    def test_meshes(self):
        corners = [(k % 200 / 10, k // 200 / 10, 50) for k in range(200 * 150)]
        quads = [(k, k + 1, k + 201, k + 200) for k in range(200 * 149) if k % 200 < 199]
        self.write("sheet.obj", "".join("v %g %g %g\n" % corner for corner in corners)
                   + "".join("f %d %d %d %d\n" % tuple(k + 1 for k in quad) for quad in quads))
        triangles = [part for a, b, c, d in quads for part in ((a, b, c), (a, c, d))]
        self.write("sheet.stl", bytes(80) + struct.pack("<I", len(triangles)) + b"".join(
            struct.pack("<12fH", 0, 0, 0, *corners[a], *corners[b], *corners[c], 0) for a, b, c in triangles))
        for name in ("sheet.obj", "sheet.stl"):
            with self.subTest(name):
                self.assert_amount_is_given("pile.yaml", *sets(WITH_MESH % name))
