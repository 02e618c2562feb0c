"""Tests of the package run in a folder of their own, beside the program, and on a GPU if there is one."""

import os
import warnings

import numpy as np
import particles_dem as dem
from support import ProgramTest

BACKEND = "cuda" if os.environ.get("PARTICLES_REQUIRE_GPU") == "1" else "auto"

MEASURED = {"walls.floor.map": {"cell": 0.02},
            "fields": [{"name": "flow", "cell": 0.004,
                        "region": {"box": {"min": [-0.008, -0.008, 0], "max": [0.008, 0.008, 0.008]}}}]}


class PackageTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        strict = warnings.catch_warnings()
        strict.__enter__()
        self.addCleanup(strict.__exit__)
        warnings.simplefilter("error", dem.SceneWarning)

    def sim(self, scene="pile.yaml", **options):
        sim = dem.Simulation(scene, **{"backend": BACKEND, "threads": 1, **options})
        self.addCleanup(sim.close)
        return sim

    def assert_equal(self, found, expected):
        np.testing.assert_array_equal(found, expected)

    def assert_state(self, sim, snapshot):
        sim.save("state.snap")
        self.assertTrue(self.bytes_of("state.snap") == self.bytes_of(snapshot))
