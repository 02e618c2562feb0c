"""Columns through DLPack. Each library that is installed is tried on the GPU."""

import gc
import importlib.util
import os
import unittest
import weakref

import numpy as np
import particles_dem as dem
from base import PackageTest
from particles_dem import device

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"


class HostTest(PackageTest):
    def test_numpy_shares_a_copy_that_outlives_its_simulation(self):
        sim = self.sim(backend="cpu")
        expected = dict(sim)
        columns = {name: sim.device_column(name) for name in sim}
        sim.advance(10)
        sim.close()
        self.assertEqual(columns["id"].__dlpack_device__(), (1, 0))
        arrays = {name: np.from_dlpack(column) for name, column in columns.items()}
        self.assertTrue(np.shares_memory(arrays["spin"], np.from_dlpack(columns["spin"])))
        del columns
        gc.collect()
        for name, array in arrays.items():
            self.assert_equal(array, expected[name])

    def test_the_copy_is_freed_with_its_last_user(self):
        column = self.sim(backend="cpu").device_column("position")
        memory = weakref.ref(column._owner)
        users = [np.from_dlpack(column), column.__dlpack__()]
        del column
        while users:
            self.assertIsNotNone(memory())
            users.pop()
        self.assertIsNone(memory())

    def test_a_device_column_sets_a_column(self):
        sim = self.sim()
        sim["spin"] = sim.device_column("velocity")
        np.testing.assert_allclose(sim["spin"], sim["velocity"], rtol=1e-6)

    def test_a_tensor_is_borrowed_only_if_it_fits(self):
        column = self.sim()._column("velocity")
        array = np.zeros((41, 3), np.float32)[1:]
        device.borrow(array, column)
        self.assertEqual(int(device.ffi.cast("uintptr_t", column.data)), array.ctypes.data)
        for unfit in (array[1:], array.astype(float), array.view(np.int32), np.asfortranarray(array), array.ravel()):
            self.assertRaisesRegex(dem.InputError, r"float32 with shape \(40, 3\)", device.borrow, unfit, column)


class GpuTest(PackageTest):
    def check(self, name, to_host):
        sim = self.sim()
        if sim.backend != "cuda" or importlib.util.find_spec(name.split(".")[0]) is None:
            raise unittest.SkipTest(f"needs a GPU and {name}")
        library = importlib.import_module(name)
        sim.advance(900)
        velocity, expected = library.from_dlpack(sim.device_column("velocity")), sim["velocity"]
        self.assertEqual(velocity.__dlpack_device__(), (2, 0))
        sim["external_force"] = velocity * -1e-4
        np.testing.assert_allclose(sim["external_force"], expected * -1e-4, rtol=1e-6)
        self.assertRaisesRegex(dem.InputError, "shape", sim.__setitem__, "velocity", velocity[1:])
        sim.advance(100)
        sim.close()
        self.assert_equal(to_host(velocity), expected)

    def test_torch(self):
        self.check("torch", lambda tensor: tensor.cpu().numpy())

    def test_cupy(self):
        self.check("cupy", lambda array: array.get())

    def test_jax(self):
        self.check("jax.numpy", np.asarray)
