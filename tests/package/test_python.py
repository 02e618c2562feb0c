"""The wheel and pip's installs, in an environment that has only their dependencies."""

import zipfile

from installed import SCRATCH, InstalledTest

PYTHON = SCRATCH / "environment/bin/python"
(WHEEL,) = SCRATCH.glob("*.whl")

USE = """\
import sys
import numpy as np
import particles_dem as dem
sim = dem.Simulation("pile.yaml")
sim.advance(steps=600)
sim.save("state.snap")
assert np.array_equal(np.from_dlpack(sim.device_column("position")), sim["position"])
assert sim._repr_png_().startswith(b"\\x89PNG")
assert list(dem.sweep("pile.yaml", seeds=2, steps=10)["status"]) == ["ok", "ok"]
print(dem.__version__, dem.__file__, sep="\\n")
print(open("/proc/self/maps").read())
"""


class PythonTest(InstalledTest):
    def test_every_install_gives_the_bytes_of_the_program(self):
        self.simulate(steps=600)
        for folder in ("environment", "from-folder", "from-git"):
            with self.subTest(folder):
                version, path, *_ = self.output_of(PYTHON, "-B", "-c", USE, PYTHONPATH=SCRATCH / folder).splitlines()
                self.assertEqual(version, self.version())
                self.assertIn(str(SCRATCH / folder), path)
                self.assertTrue(self.bytes_of("state.snap") == self.bytes_of("out/final.snap"))

    def test_the_wheel_loads_its_own_libraries_and_has_their_terms(self):
        loaded = self.output_of(PYTHON, "-B", "-c", USE, PYTHONPATH="").splitlines()
        with zipfile.ZipFile(WHEEL) as wheel:
            names = wheel.namelist()
        for library in ("libyaml", "libcsv", "libxxhash", "libgomp"):
            places = {"particles_dem.libs/" in line for line in loaded if library in line}
            self.assertEqual(places, {True}, library)
            self.assertTrue(any(f".dist-info/licenses/{library}" in name for name in names), library)
        self.assertIn("particles_dem/py.typed", names)
        self.assertRegex(WHEEL.name, "^particles_dem-.*-cp310-abi3-manylinux")

    def test_calibration_finds_its_dependencies(self):
        self.assertIn("calibrate", self.output_of(PYTHON, "-B", "-m", "particles_dem", "--help", PYTHONPATH=""))
        self.tool(PYTHON, "-B", "-c", "import matplotlib.figure, scipy.optimize, yaml", PYTHONPATH="")
