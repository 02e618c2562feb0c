"""Works a viewer as a user would. Every wait is for a condition, so a slow machine only takes longer."""

import contextlib
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

import panel
import x11
from picture import Picture
from support import PROGRAM, ProgramTest

PATIENCE = 60  # seconds


def wait_for(what, condition, is_hopeless=lambda: False):
    deadline = time.monotonic() + PATIENCE
    while True:
        is_last_try = is_hopeless() or time.monotonic() > deadline
        found = condition()
        if found:
            return found
        if is_last_try:
            raise AssertionError(f"waited in vain for {what}")
        time.sleep(0.02)


def in_picture(x, y):
    return panel.WIDTH + round(x), round(y)


MIDDLE = in_picture(panel.PICTURE_SIZE[0] / 2, panel.PICTURE_SIZE[1] / 2)


class Window:
    def __init__(self, display, folder, logs, arguments, env):
        self.display, self.folder, self.logs = display, folder, logs
        self.env = {**os.environ, "DISPLAY": display, **env}
        with open(logs / "stdout", "wb") as stdout, open(logs / "stderr", "wb") as stderr:
            self.process = subprocess.Popen([PROGRAM, *map(str, arguments)], cwd=folder, env=self.env, stdout=stdout,
                                            stderr=stderr)
        self.id = None

    def attach(self):
        # The title gets its colon once the viewer listens for input.
        search = ["search", "--all", "--onlyvisible", "--pid", self.process.pid, "--name", "^particles: "]
        self.id = int(self.wait_for("a window", lambda: self.xdotool(*search, check=False)))
        # A test that failed may have left the button down.
        self.xdotool("mouseup", 1, "windowfocus", self.id)
        self.move_to(MIDDLE)

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def stdout(self):
        return (self.logs / "stdout").read_text()

    @property
    def stderr(self):
        return (self.logs / "stderr").read_text()

    def xdotool(self, *words, check=True):
        return subprocess.run(["xdotool", *map(str, words)], env=self.env, capture_output=True, text=True,
                              check=check, timeout=PATIENCE).stdout.strip()

    def wait_for(self, what, condition):
        try:
            return wait_for(what, condition, is_hopeless=lambda: self.process.poll() is not None)
        except AssertionError as failure:
            raise AssertionError(f"{failure}; the title is '{self.title()}' and the exit status "
                                 f"{self.process.poll()}\n{self.stdout}{self.stderr}") from None

    def title(self):
        return self.xdotool("getwindowname", self.id, check=False) if self.id else ""

    def wait_for_title(self, pattern):
        return self.wait_for(f"the title '{pattern}'", lambda: re.fullmatch(f"particles: {pattern}", self.title()))

    def wait_until_paused(self, step=r"\d+", name=".*"):
        return int(self.wait_for_title(rf"{name} \(paused at step ({step})\)")[1])

    def wait_until_running(self):
        self.wait_for_title(r"[^(]*")

    def size(self):
        return tuple(map(int, re.search(r"(\d+)x(\d+)", self.xdotool("getwindowgeometry", self.id)).groups()))

    def resize_picture(self, width, height):
        self.xdotool("windowsize", self.id, panel.WIDTH + width, height)
        self.wait_for("the new size", lambda: self.size() == (panel.WIDTH + width, height))

    def grab(self, box=None):
        return x11.grab(self.display, self.id, *(box or (0, 0, *self.size())))

    def grab_picture(self):
        """What is on the screen beside the panel, with anything that is laid over it."""
        return self.grab((panel.WIDTH, 0, *self.size()))

    def press(self, *keys):
        self.xdotool("key", "--delay", 0, *keys)

    def move_to(self, place):
        self.xdotool("mousemove", "--window", self.id, *place)

    def click(self, place, button=1):
        self.xdotool("mousemove", "--window", self.id, *place, "mousedown", button, "mouseup", button)

    def drag(self, start, by, button=1):
        self.move_to(start)
        self.xdotool("mousedown", button)
        self.move_to((start[0] + by[0], start[1] + by[1]))
        self.xdotool("mouseup", button)

    def until_redrawn(self, place, *words):
        box = place[0] - 8, place[1] - 8, place[0] + 8, place[1] + 8
        before = self.grab(box)
        self.xdotool(*words)
        self.wait_for(f"the panel at {place} to answer {words[0]}", lambda: self.grab(box) != before)

    def click_control(self, place):
        """Dear ImGui samples the mouse once a frame, so each part waits until the control has lit up for it."""
        self.until_redrawn(place, "mousemove", "--window", self.id, *place)
        self.until_redrawn(place, "mousedown", 1)
        self.until_redrawn(place, "mouseup", 1)

    def choose(self, place, item):
        """A closed list does not light up when pressed, so this waits for it to open."""
        self.until_redrawn(place, "mousemove", "--window", self.id, *place)
        self.until_redrawn(item, "mousedown", 1, "mouseup", 1)
        self.click_control(item)

    def saved_files(self):
        return re.findall(r"^Saved (.*)\n", self.stdout, re.MULTILINE)

    def save(self, key):
        """Returns the name of the file. Input is taken in order, so the file reflects all that came before."""
        count = len(self.saved_files())
        self.press(key)
        return self.wait_for(f"key {key} to save a file", lambda: self.saved_files()[count:])[0]

    def snapshot(self):
        return self.save("s")

    def screenshot(self):
        return Picture.from_png((self.folder / self.save("p")).read_bytes())

    def step(self):
        """The title has it only once the viewer has settled, but the name of a picture always does."""
        return int(re.search(r"-(\d+)", self.save("p"))[1])

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def wait_for_exit(self, status=0):
        self.wait_for(f"it to exit with status {status}", lambda: self.process.poll() == status)

    def quit(self, status=0):
        self.press("q")
        self.wait_for_exit(status)


class WindowTest(ProgramTest):
    open_display = staticmethod(x11.display_for_tests)

    @classmethod
    def setUpClass(cls):
        stack = contextlib.ExitStack()
        cls.addClassCleanup(stack.close)
        cls.display = stack.enter_context(cls.open_display())

    def open(self, *arguments, backend="cpu", display=None, env=None):
        logs = tempfile.TemporaryDirectory()
        self.addCleanup(logs.cleanup)
        common = ["--size", "{}x{}".format(*panel.PICTURE_SIZE), "--backend", backend, "--threads", 1]
        window = Window(display or self.display, self.folder, Path(logs.name), [*arguments, *common], env or {})
        self.addCleanup(window.kill)
        window.attach()
        return window

    def open_paused(self, *arguments, scene="pile.yaml", step=0, **options):
        window = self.open(scene, "--pause-at", step, *arguments, **options)
        window.wait_until_paused(step)
        return window

    def headless_snapshot(self, steps, *arguments, scene="pile.yaml"):
        self.simulate("--format", "none", "--force", *arguments, scene=scene, steps=steps, out="headless")
        return self.bytes_of("headless/final.snap")

    def numbers_in(self, name, key):
        """Those after the first `key:` in a scene file that the program wrote. A bare Python has no YAML."""
        value = re.search(rf"^(?!#).*?\b{key}: (\[.*?\]|[^,}}\n]*)", self.text_of(name), re.MULTILINE)[1]
        return [float(number) for number in value.strip("[]").split(",")]
