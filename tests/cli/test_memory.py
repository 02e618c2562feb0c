"""A run that finds too little memory, or too few threads, says so or carries on. It never crashes."""

import ctypes
import os
import re
import resource
import subprocess

from support import PROGRAM, RUN_FAILED, ProgramTest, caps_address_space, sets

MB = 10**6
SHORTAGE = (r"out of {} memory at step (?P<step>\d+): .+ more could not be had, with (?P<held>\d+) MB in use.*"
            r"The whole run needs (about|at least) (?P<need>\d+) MB, and ")

# About 500 grains a step, which meet nothing.
FOUNTAIN = """\
domain: {min: [-0.5, -0.5, -100], max: [0.5, 0.5, 0.1]}
gravity: [0, 0, 0]
dt: 1e-5
contact: {model: linear}
materials:
  sand: {density: 2500, stiffness: 100, restitution: 0.5, friction: 0.5}
emitters:
  - {name: feed, material: sand, radius: 0.001, count_rate: 5e7, velocity: [0, 0, -20],
     region: {box: {min: [-0.3, -0.3, 0], max: [0.3, 0.3, 0.006]}}}
"""
BED = ["bed", *sets("replicate=[2,1,1]")]


def limits(space, stack=8 << 20):
    def apply():
        resource.setrlimit(resource.RLIMIT_AS, (space, space))
        resource.setrlimit(resource.RLIMIT_STACK, (stack, stack))  # which is that of each thread too
    return apply


@caps_address_space
class MemoryTest(ProgramTest):
    def attempt(self, *arguments, prefix=(), **options):
        """Loads on one thread."""
        command = [*prefix, PROGRAM, *arguments, "--out", "out", "--force", "--format", "none"]
        return subprocess.run(list(map(str, command)), cwd=self.folder, env={**os.environ, "OMP_NUM_THREADS": "1"},
                              capture_output=True, text=True, check=False, timeout=300, **options)

    def least_space(self):
        """For the program with its libraries, and a small scene."""
        return next(space for space in range(16 * MB, 2000 * MB, 8 * MB) if self.attempt(
            "pile.yaml", "--steps", 0, "--backend", "cpu", preexec_fn=limits(space)).returncode == 0)

    def shortage_in(self, result, kind="main"):
        self.assertEqual(result.returncode, RUN_FAILED, result.stderr)
        self.assertEqual(result.stderr.count("out of"), 1, result.stderr)
        self.assertRegex(result.stderr, SHORTAGE.format(kind))
        return {key: int(value) for key, value in re.search(SHORTAGE.format(kind), result.stderr).groupdict().items()}


class MainMemoryTest(MemoryTest):
    def test_a_flow_file_counts_in_what_loading_needs(self):
        self.write("wind.csv", "x,y,z,vx,vy,vz\n" + "".join(f"{k % 1000},{k // 1000},0,1,0,0\n" for k in range(500000)))
        run = ["pile.yaml", "--steps", 0, "--backend", "cpu", "--threads", 1,
               *sets("fluid={density: 1, viscosity: 1e-5, file: wind.csv}")]
        refusal = self.attempt(*run, preexec_fn=limits(self.least_space())).stderr
        need = int(re.search(r"loading it needs about (\d+) MB", refusal)[1])
        self.assertEqual(self.attempt(*run, preexec_fn=limits(need * MB)).returncode, 0)

    def test_a_field_whose_files_could_not_be_written_is_refused_before_the_steps(self):
        field = sets("fields.fine={cell: 0.01, region: {box: {min: [0, 0, 0], max: [1, 1, 2]}}}")
        result = self.attempt("pile.yaml", *field, "--steps", 3, "--backend", "cpu", preexec_fn=limits(1500 * MB))
        self.assertEqual(result.returncode, 2, result.stderr)
        self.assertRegex(result.stderr, r"2e\+06 cells, which need about 2\d\d\d MB")

    def test_each_limit_gives_the_right_result_or_the_amount_needed(self):
        run = ["bed", *sets("replicate=[3,1,1]"), "--steps", 3, "--backend", "cpu"]
        self.assertEqual(self.attempt(*run).returncode, 0)
        right = self.bytes_of("out/final.snap")
        least = self.least_space()
        shortages = []
        for space in range(least, least + 400 * MB, 3 * MB):
            result = self.attempt(*run, preexec_fn=limits(space))
            if result.returncode == 0:
                break
            self.assertEqual(result.returncode, RUN_FAILED, result.stderr)
            self.assertIn("memory", result.stderr)
            if "at step" in result.stderr:
                shortages.append(self.shortage_in(result))
                self.assertIn(f"ulimit -v allows {space // MB} MB", result.stderr)
        self.assertEqual(result.returncode, 0)
        self.assertTrue(self.bytes_of("out/final.snap") == right)
        self.assertIn(0, [shortage["step"] for shortage in shortages])
        for shortage in shortages:
            self.assertTrue(0.7 < shortage["need"] * MB / (space - least) < 2, (shortage, space - least))

    def test_an_emitter_that_fills_the_memory_ends_the_run(self):
        self.write("fountain.yaml", FOUNTAIN)
        result = self.attempt("fountain.yaml", "--steps", 1000, "--backend", "cpu",
                              preexec_fn=limits(self.least_space() + 100 * MB))
        shortage = self.shortage_in(result)
        self.assertGreater(shortage["step"], 0)
        self.assertGreater(shortage["held"], 0)
        self.assertIn("needs at least", result.stderr)

    def test_threads_that_cannot_start_are_done_without(self):
        run = [*BED, "--steps", 3, "--backend", "cpu", "--threads"]
        self.assertEqual(self.attempt(*run, 1).returncode, 0)
        right = self.bytes_of("out/final.snap")
        result = self.attempt(*run, 4096, preexec_fn=limits(8000 * MB, stack=256 << 20))
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stderr, r"\(\d\d? CPU threads\)")
        self.assertTrue(self.bytes_of("out/final.snap") == right)

    def test_loading_does_without_them_too(self):
        self.simulate(*BED[1:], scene="bed", out="alone", env={"OMP_NUM_THREADS": "1"})
        self.simulate(*BED[1:], scene="bed", env={"OMP_NUM_THREADS": "200"},
                      preexec_fn=limits(8000 * MB, stack=256 << 20))
        self.assertTrue(self.bytes_of("out/final.snap") == self.bytes_of("alone/final.snap"))

    def test_a_thread_that_only_openmp_cannot_start_fails_the_run(self):
        result = self.particles(*BED, "--steps", 1, "--out", "out", "--backend", "cpu", "--threads", 2,
                                env={"OMP_STACKSIZE": "16G"}, preexec_fn=limits(8000 * MB), status=RUN_FAILED)
        self.assertIn("OMP_STACKSIZE", result.stderr)


class ControlGroupTest(MemoryTest):
    """A folder of our own stands in for the system's, where only this process sees it."""

    def job_of(self, megabytes):
        for name in ("memory.max", "memory/memory.limit_in_bytes"):
            self.write("groups/" + name, f"{megabytes * MB}\n")
        return ["unshare", "-rm", "sh", "-ec", 'mount --bind groups /sys/fs/cgroup; exec "$@"', "sh"]

    def setUp(self):
        super().setUp()
        if subprocess.run([*self.job_of(1), "true"], cwd=self.folder, capture_output=True, check=False).returncode:
            self.skipTest("this system allows no private mounts")
        with open("/proc/meminfo", encoding="ascii") as facts:
            if not re.search(r"SwapTotal: +0 ", facts.read()):
                self.skipTest("a job can go beyond its limit into this machine's swap")

    def test_a_run_that_cannot_fit_its_job_is_refused_before_it_takes_memory(self):
        run = [*BED, "--steps", 3, "--backend", "cpu"]
        result = self.attempt(*run, prefix=self.job_of(12))
        shortage = self.shortage_in(result)
        self.assertEqual((shortage["step"], shortage["held"]), (0, 0))
        self.assertIn("the job has 12 MB", result.stderr)
        self.assertEqual(self.attempt(*run, prefix=self.job_of(shortage["need"])).returncode, 0)

    def test_a_scene_that_its_job_cannot_load_is_refused_before_it_is_killed(self):
        for name, start in (("big.snap", b"PTSNAP\r\n"), ("big.csv", b"x,y,z,radius\n")):
            self.write(name, start)
            os.truncate(self.folder / name, 200 * MB)
        for scene in (["gas", "--count", 10**6], ["big.snap"],
                      ["pile.yaml", *sets("particles.grains={material: sand, file: big.csv}")]):
            result = self.attempt(*scene, "--steps", 0, prefix=self.job_of(100))
            self.assertEqual(result.returncode, RUN_FAILED, result.stderr)
            self.assertIn("loading it needs about", result.stderr)

    def test_a_run_that_outgrows_its_job_stops_itself(self):
        self.write("fountain.yaml", FOUNTAIN)
        result = self.attempt("fountain.yaml", "--steps", 1000, "--backend", "cpu", prefix=self.job_of(40))
        self.assertGreater(self.shortage_in(result)["step"], 0)


class FullGpuTest(MemoryTest):
    """These take the whole card, so nothing else may use it meanwhile."""

    def setUp(self):
        super().setUp()
        probe = self.attempt("pile.yaml", "--steps", 0, "--backend", "cuda")
        if probe.returncode != RUN_FAILED and probe.returncode != 0 and os.environ.get("PARTICLES_REQUIRE_GPU") != "1":
            self.skipTest(probe.stderr.strip())
        self.assertEqual(probe.returncode, 0, probe.stderr)
        self.driver = ctypes.CDLL("libcuda.so.1")
        self.blocks = []
        context = ctypes.c_void_p()
        self.call("cuInit", 0)
        self.call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self.addCleanup(self.call, "cuDevicePrimaryCtxRelease_v2", 0)
        self.call("cuCtxSetCurrent", context)
        self.addCleanup(lambda: self.free_blocks(len(self.blocks)))
        block = ctypes.c_uint64()
        while self.driver.cuMemAlloc_v2(ctypes.byref(block), ctypes.c_size_t(64 << 20)) == 0:
            self.blocks.append(block.value)

    def call(self, name, *arguments):
        self.assertEqual(getattr(self.driver, name)(*arguments), 0, name)

    def free_blocks(self, count):
        for _ in range(count):
            self.call("cuMemFree_v2", ctypes.c_uint64(self.blocks.pop()))

    def leave_room_for_a_small_run(self):
        while True:
            self.free_blocks(2)
            result = self.attempt("pile.yaml", "--steps", 10, "--backend", "cuda")
            if result.returncode == 0:
                return
            self.assertEqual(result.returncode, RUN_FAILED, result.stderr)
            self.assertIn("memory", result.stderr)

    def test_with_no_room_for_a_context_cuda_fails_and_auto_takes_the_cpu(self):
        result = self.attempt("pile.yaml", "--steps", 0, "--backend", "cuda")
        self.assertEqual(result.returncode, RUN_FAILED, result.stderr)
        self.assert_mentions(result.stderr, "out of memory", "needs about 1 MB", "--backend cpu")
        result = self.attempt("pile.yaml", "--steps", 0)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stderr, "back end cpu .*because .*out of memory")

    def test_a_run_that_is_too_large_does_not_start(self):
        self.leave_room_for_a_small_run()
        result = self.attempt("bed", *sets("replicate=[8,8,1]"), "--steps", 10, "--backend", "cuda")
        shortage = self.shortage_in(result, "GPU")
        self.assertEqual(shortage["step"], 0)
        self.assertGreater(shortage["need"], 500)
        self.assertRegex(result.stderr, r"GPU 0 has \d+ MB free of \d+ [MG]B.*--backend cpu")

    def test_an_emitter_that_fills_the_card_ends_the_run(self):
        self.leave_room_for_a_small_run()
        self.write("fountain.yaml", FOUNTAIN)
        result = self.attempt("fountain.yaml", "--steps", 10000, "--backend", "cuda")
        self.assertGreater(self.shortage_in(result, "GPU")["step"], 0)
