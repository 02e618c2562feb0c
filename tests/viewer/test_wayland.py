"""The viewer on a scaled monitor under Wayland, in a private sway."""

import os
import re
import subprocess

from support import PROGRAM, ProgramTest
from window import PATIENCE, wait_for


class WaylandTest(ProgramTest):
    def start(self, command, log, env):
        with open(self.folder / log, "wb") as file:
            process = subprocess.Popen(command, cwd=self.folder, env=env, stdout=file, stderr=file)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def start_desktop(self, scale):
        """Returns the environment of its clients."""
        self.write("sway.conf", f"output * mode 1400x1000 scale {scale}\nxwayland disable\nswaybg_command -\n"
                                "for_window [title=particles] floating enable\n")
        env = {**os.environ, "XDG_RUNTIME_DIR": str(self.folder), "WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman"}
        env.pop("SWAYSOCK", None)
        self.start(["sway", "--unsupported-gpu", "--config", "sway.conf"], "sway.log", env)
        socket = wait_for("sway to start", lambda: next(self.folder.glob("wayland-?"), None))
        return {**env, "WAYLAND_DISPLAY": socket.name, "XDG_SESSION_TYPE": "wayland"}

    def assert_picture_has_size(self, scale, size):
        env = self.start_desktop(scale)
        command = [PROGRAM, "pile.yaml", "--pause-at", "0", "--backend", "cpu", "--size", "{}x{}".format(*size)]
        viewer = self.start(command, "viewer.log", {**env, "WAYLAND_DEBUG": "client"})
        wait_for("a window", lambda: re.search(r"wl_surface.\d+\.enter", self.text_of("viewer.log")))

        # Each call plugs in a new keyboard, whose key is lost if the viewer is slow to take it up.
        def press_p():
            subprocess.run(["wtype", "-s", "300", "p", "-s", "100"], env=env, check=True, timeout=PATIENCE)
            return "Saved pile-0.png" in self.text_of("viewer.log")

        wait_for("the picture", press_p, is_hopeless=lambda: viewer.poll() is not None)
        self.assertEqual(self.picture_of("pile-0.png").size, size)

    def test_at_scale_2_the_picture_has_the_size_asked_for(self):
        self.assert_picture_has_size(2, (701, 601))

    def test_at_a_fractional_scale_the_picture_has_the_size_asked_for(self):
        self.assert_picture_has_size(1.25, (322, 403))
