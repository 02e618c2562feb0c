"""Other threads, other processes, and Ctrl-C. What would not end by itself is left to CTest's limit."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import particles_dem as dem
from base import BACKEND, PackageTest

FOREVER = 10**12


def interrupt_once(has_happened):
    def wait():
        while not has_happened():
            threading.Event().wait(0.005)
        os.kill(os.getpid(), signal.SIGINT)
    threading.Thread(target=wait, daemon=True).start()


def step_on_two_threads(_=None):
    with dem.Simulation("gas", count=20_000, backend="cpu", threads=2) as sim:
        sim.advance(3)
        return sim.stats()["kinetic_energy"]


class ThreadTest(PackageTest):
    def setUp(self):
        super().setUp()
        # A shell starts its background jobs with Ctrl-C ignored.
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))

    def test_ctrl_c_leaves_a_simulation_that_goes_on_to_the_same_bytes(self):
        sim = self.sim()
        interrupt_once(lambda: sim.step > 200)
        self.assertRaises(KeyboardInterrupt, sim.advance, FOREVER)
        sim.advance(100)
        self.simulate("--format", "none", steps=sim.step)
        self.assert_state(sim, "out/final.snap")

    def test_ctrl_c_leaves_a_run_that_can_be_resumed(self):
        interrupt_once((self.folder / "out/stats.csv").exists)
        self.assertRaises(KeyboardInterrupt, dem.run, "pile.yaml", "out", steps=FOREVER, backend=BACKEND, threads=1)
        self.assertIn("checkpoint.snap", self.names_in("out"))

    def test_ctrl_c_stops_a_sweep(self):
        interrupt_once((self.folder / "out/case_0001/stats.csv").exists)
        self.assertRaises(KeyboardInterrupt, dem.sweep, "pile.yaml", seeds=3, steps=FOREVER, out="out", backend=BACKEND)
        self.assertIn("checkpoint.snap", self.names_in("out/case_0001"))

    def test_threads_share_one_simulation(self):
        def work(_):
            for _ in range(20):
                sim.advance(10)
                self.assertEqual((len(sim["position"]), sim.stats()["count"]), (40, 40))

        sim = self.sim()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, range(4)))
        self.simulate(steps=800)
        self.assert_state(sim, "out/final.snap")

    def test_closing_ends_the_steps_of_another_thread(self):
        sim = self.sim()
        with ThreadPoolExecutor(1) as pool:
            stepping = pool.submit(sim.advance, FOREVER)
            while sim.step == 0:
                pass
            sim.close()
            self.assertRaisesRegex(dem.Error, "closed", stepping.result)

    def test_a_forked_process_can_step(self):
        expected = step_on_two_threads()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            self.assertEqual(pool.apply_async(step_on_two_threads).get(timeout=120), expected)
