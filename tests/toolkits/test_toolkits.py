"""Which CUDA toolkit the build takes, among scripts that stand in for nvcc."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

CMAKE = shutil.which("cmake")
SCRIPT = Path(__file__).resolve().with_name("choose.cmake")

NVCC = """#!/bin/sh
case "$*" in
--version) echo "Cuda compilation tools, release {version}, V{version}.1" ;;
{compiles_with}) ;;
*) echo "host_config.h:143:2: error: unsupported GNU version" >&2; exit 1 ;;
esac
"""


class ToolkitTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(suffix=" with spaces")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def toolkit(self, place, version, compiles_with="*"):
        nvcc = self.folder / place / "bin/nvcc"
        nvcc.parent.mkdir(parents=True)
        nvcc.write_text(NVCC.format(version=version, compiles_with=compiles_with))
        nvcc.chmod(0o755)
        return nvcc

    def configure(self, *options, path=(), status=0, **env):
        env["PATH"] = ":".join(str(nvcc.parent) for nvcc in path)
        command = [CMAKE, "-DPARTICLES_CUDA=AUTO", f"-DPARTICLES_CUDA_FOLDERS={self.folder}/cuda*", *options]
        result = subprocess.run([*command, "-P", SCRIPT], cwd=self.folder, env=env, text=True, check=False,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(result.returncode, status, result.stdout)
        return result.stdout

    def assert_takes(self, nvcc, output):
        self.assertIn(f"found=ON compiler={nvcc}\n", output)

    def assert_says(self, output, *parts):
        for part in parts:
            self.assertIn(part, re.sub(r"\s+", " ", output))

    def test_an_old_toolkit_on_the_path_gives_way_to_the_newest(self):
        old, later = self.toolkit("usr", "11.5"), self.toolkit("home", "12.0")
        self.toolkit("cuda", "12.9")
        newest = self.toolkit("cuda-12.10", "12.10")
        output = self.configure(path=[old, later])
        self.assert_takes(newest, output)
        self.assert_says(output, f"{old} is CUDA 11.5, and 11.8 or later is needed")

    def test_the_newest_may_be_later_on_the_path(self):
        self.toolkit("cuda", "12.4")
        path = [self.toolkit("usr", "9.2"), self.toolkit("home", "13.0")]
        self.assert_takes(path[1], self.configure(path=path))

    def test_a_toolkit_that_fails_with_the_host_compiler_gives_way_to_an_older_one(self):
        self.toolkit("cuda-13.0", "13.0", compiles_with="nothing")
        usable = self.toolkit("cuda-11.8", "11.8")
        output = self.configure()
        self.assert_takes(usable, output)
        self.assert_says(output, "CUDA 13.0", "unsupported GNU version")

    def test_the_host_compiler_and_flags_that_were_given_are_tried(self):
        nvcc = self.toolkit("cuda", "12.0", compiles_with="*-ccbin=g++-12* | *-allow-unsupported-compiler*")
        self.assertIn("found=OFF", self.configure())
        self.assert_takes(nvcc, self.configure("-DCMAKE_CUDA_HOST_COMPILER=g++-12"))
        self.assert_takes(nvcc, self.configure(CUDAHOSTCXX="g++-12"))
        self.assert_takes(nvcc, self.configure("-DCMAKE_CUDA_FLAGS=-O2 -allow-unsupported-compiler"))
        self.assert_takes(nvcc, self.configure(CUDAFLAGS="-allow-unsupported-compiler"))

    def test_a_usable_toolkit_that_the_environment_points_to_comes_before_a_newer_one(self):
        self.toolkit("cuda", "13.0")
        on_path, named = self.toolkit("module", "12.2"), self.toolkit("named", "11.8")
        self.assert_takes(on_path, self.configure(path=[on_path]))
        self.assert_takes(named, self.configure(path=[on_path], CUDA_PATH=named.parents[1]))

    def test_with_no_usable_toolkit_the_build_is_for_the_cpu_unless_cuda_is_required(self):
        self.assertEqual(self.configure(), "-- found=OFF compiler=\n")
        old, broken = self.toolkit("usr", "11.7"), self.toolkit("cuda", "unknown")
        reasons = f"{old} is CUDA 11.7", f"{broken} does not run"
        self.assert_says(self.configure(path=[old]), "found=OFF", "runs on the CPU", *reasons)
        self.assert_says(self.configure("-DPARTICLES_CUDA=ON", path=[old], status=1), "no usable nvcc", *reasons)

    def test_a_compiler_that_is_named_is_used_or_refused(self):
        old, usable, newest = self.toolkit("old", "11.5"), self.toolkit("own", "12.0"), self.toolkit("cuda", "13.0")
        self.assert_takes(usable, self.configure(f"-DCMAKE_CUDA_COMPILER={usable}", path=[newest]))
        self.assert_takes("", self.configure(path=[newest], CUDACXX=usable))  # CMake reads the variable itself
        self.assert_says(self.configure(f"-DCMAKE_CUDA_COMPILER={old}", status=1), f"{old} is CUDA 11.5",
                         "-UCMAKE_CUDA_COMPILER")
        self.assert_says(self.configure(CUDACXX=old, status=1), f"{old} is CUDA 11.5", "unset CUDACXX")
        self.assert_says(self.configure(CUDACXX="/no/nvcc", status=1), "/no/nvcc does not run")


if __name__ == "__main__":
    unittest.main()
