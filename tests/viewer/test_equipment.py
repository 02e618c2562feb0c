"""Scenes with moving walls and emitters, in the window."""

import math

import panel
from support import sets
from window import WindowTest

SCENES = {"4": "hopper", "5": "drum", "6": "mixer", "7": "heap", "8": "conveyor", "9": "shaker", "0": "cohesive"}
COUNT = "--count", 2000

# From this far, and by material, a picture depends only on positions, which a frame keeps exactly.
FEED_AND_FLAP = sets(
    "particles=[]", "view={target: [0, 0, 0.02], distance: 0.2, color: material}",
    "emitters.feed={material: sand, radius: 0.001, count_rate: 2e4, velocity: [0, 0, -1], "
    "region: {box: {min: [-0.02, -0.02, 0.04], max: [0.02, 0.02, 0.05]}}}",
    "walls.flap={material: steel, disk: {center: [0, 0, 0.015], normal: [0, 0, 1], radius: 0.01}, "
    "motion: {rotate: {point: [0, 0, 0.015], axis: [1, 0, 0], rpm: 2000}}}")


class EquipmentTest(WindowTest):
    def test_each_scene_opens_by_its_key_and_takes_a_clump_and_a_reset(self):
        window = self.open_paused(*COUNT, scene="gas", step=200)
        for key, name in SCENES.items():
            with self.subTest(name):
                window.press(key)
                window.wait_until_paused(200, name=name)
                before = self.info(scene=window.snapshot())
                window.press("d", "period")
                window.wait_until_paused(201)
                if name not in ("drum", "cohesive"):  # their grains still fill all the room
                    self.assertGreater(self.info(scene=window.snapshot())["particles"], before["particles"])
                window.press("r")
                window.wait_until_paused(0)
                self.assertEqual(self.bytes_of(window.snapshot()), self.headless_snapshot(0, *COUNT, scene=name))

    def test_a_key_goes_from_the_tenth_scene_through_the_rest_to_the_first(self):
        names = [line.split()[0] for line in self.particles("scenes").stdout.splitlines()]
        window = self.open_paused(*COUNT, scene=names[9])
        for name in [*names[10:], names[0]]:
            window.press("n")
            window.wait_until_paused(0, name=name)

    def test_a_clump_goes_inside_a_drum_once_its_bed_has_fallen(self):
        window = self.open_paused("--count", 1000, scene="drum", step=2500)
        window.press("d")
        grains = self.exported(scene=window.snapshot())
        self.assertGreater(len(grains), 1000)
        self.assertLess(max(math.hypot(float(row["x"]), float(row["z"])) for row in grains), 0.1)

    def test_the_ball_and_a_clump_go_into_a_drum_that_has_no_grains_yet(self):
        window = self.open_paused(*sets(
            "particles=[]", "emitters.feed={material: sand, radius: 0.003, count_rate: 100, "
            "region: {sphere: {center: [0, 0.02, 0.05], radius: 0.015}}}"), scene="drum")
        window.press("b", "d")
        edited = window.snapshot()
        self.assertEqual(len(self.info(scene=edited)["walls"]), 2)
        self.assertLess(max(math.hypot(float(row["x"]), float(row["z"])) for row in self.exported(scene=edited)), 0.1)

    def test_the_list_reaches_the_last_scene_and_draws_its_own_walls(self):
        window = self.open_paused(*COUNT, scene="hopper")
        window.press("6")
        window.wait_until_paused(0, name="mixer")
        self.assertEqual(window.screenshot(), self.exported_picture(*COUNT, scene="mixer", size=panel.PICTURE_SIZE))
        window.choose(panel.SCENE_LIST, panel.TENTH_SCENE)
        window.wait_until_paused(0, name="cohesive")

    def test_a_blocked_emitter_is_warned_of_once_a_run(self):
        plug = sets("emitters.feed.region={sphere: {center: [0, 0, 0.04], radius: 0.004}}",
                    "emitters.feed.count_rate=5000",
                    "particles.plug={material: sand, radius: 0.004, positions: [[0, 0, 0.04]], frozen: true}")
        window = self.open_paused(*FEED_AND_FLAP, *plug, step=1000)
        self.assertEqual(window.stderr.count("warning: emitter 'feed' found no room"), 1)
        window.press("r")
        window.wait_until_paused(0)
        window.press("space")
        window.wait_until_paused(1000)
        self.assertEqual(window.stderr.count("warning: emitter 'feed' found no room"), 2)

    def test_a_replay_from_an_empty_start_looks_as_it_did_live(self):
        self.simulate(*FEED_AND_FLAP, "--frame-every", 500, steps=1000)
        window = self.open("view", "out")
        window.wait_until_paused(1000, name="out")
        last = window.screenshot()
        window.press("Home")
        window.wait_until_paused(0)
        first = window.screenshot()
        window.quit()
        live = self.open_paused(*FEED_AND_FLAP, step=1000)
        self.assertEqual(live.screenshot(), last)
        live.press("r")
        live.wait_until_paused(0)
        self.assertEqual(live.screenshot(), first)
