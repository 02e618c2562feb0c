"""Times `particles` and LAMMPS through their command lines."""
import json
import math
import os
import re
import shlex
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Optional, Sequence

import machine

# The scene's first state, and its copy on the way to the device.
HOST_BYTES_PER_PARTICLE = 150


class Failed(Exception):
    pass


class DoesNotFit(Exception):
    """This machine cannot make the measurement."""


@dataclass(frozen=True)
class Scene:
    source: str
    overrides: tuple[str, ...] = ()
    count: Optional[int] = None

    @property
    def name(self) -> str:
        return Path(self.source).stem

    def changed(self, path: str, value: object) -> "Scene":
        return replace(self, overrides=(*self.overrides, f"{path}={json.dumps(value, ensure_ascii=False)}"))

    def arguments(self) -> list[str]:
        count = [] if self.count is None else ["--count", str(self.count)]
        return [self.source, *count, *(word for override in self.overrides for word in ("--set", override))]


@dataclass(frozen=True)
class Timing:
    scene: str
    device: str
    particles: int
    steps: int
    seconds: float
    particle_steps_per_second: float
    rebuilds: Optional[int] = None
    bytes_per_particle: Optional[float] = None


def output_of(command: Sequence[object], **options: Any) -> str:
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, capture_output=True, encoding="utf-8", errors="replace", **options)
    except OSError as error:
        raise Failed(f"cannot run {words[0]}: {error.strerror}") from error
    complaint = done.stderr.strip() or done.stdout.strip()[-500:]
    if done.returncode != 0 and re.search(r"out of (\w+ )?memory", complaint):
        raise DoesNotFit(complaint.splitlines()[-1])
    if done.returncode != 0:
        raise Failed(f"{shlex.join(words)}\nexited with {done.returncode}: {complaint}")
    return str(done.stdout)


@dataclass(frozen=True)
class Program:
    path: str
    scratch: Path
    backend: str
    threads: Optional[int] = None
    forced_steps: Optional[int] = None

    def on_cpu(self, threads: int) -> "Program":
        return replace(self, backend="cpu", threads=threads)

    def call(self, *arguments: object) -> str:
        threads = ["--threads", self.threads] if self.threads else []
        return output_of([self.path, *arguments, "--backend", self.backend, *threads])

    def with_backend_resolved(self) -> "Program":
        report = self.call("bench", "gas", "--count", 100, "--steps", 1, "--json")
        return replace(self, backend=json.loads(report)["backend"])

    def info(self, scene: Scene) -> Any:
        return json.loads(output_of([self.path, "info", *scene.arguments(), "--json"]))

    def tiled(self, scene: Scene, count: float) -> Scene:
        """As the nearest to a square of tiles that has about `count` particles, if memory allows."""
        tile = self.info(scene.changed("replicate", [1, 1, 1]))
        tiles = count / max(1, tile["particles"])
        across = max(1, round(math.sqrt(tiles)))
        along = max(1, round(tiles / across))
        self.check_memory(along * across * tile["particles"], along * across * tile["memory_bytes"])
        return scene.changed("replicate", [along, across, 1])

    def check_memory(self, particles: int, device_bytes: float) -> None:
        on_gpu = self.backend == "cuda"
        host_bytes = HOST_BYTES_PER_PARTICLE * particles + (0 if on_gpu else device_bytes)
        if host_bytes > machine.free_host_bytes():
            raise DoesNotFit(f"needs about {host_bytes / 1e9:.1f} GB of main memory")
        if on_gpu and device_bytes > machine.free_gpu_bytes():
            raise DoesNotFit(f"needs about {device_bytes / 1e9:.1f} GB of GPU memory")

    def export_after(self, scene: Scene, steps: int, name: str) -> Path:
        folder, file = self.scratch / "run", self.scratch / name
        self.call(*scene.arguments(), "--steps", self.forced_steps or steps, "--out", folder, "--format", "none",
                  "--force", "--quiet")
        output_of([self.path, "export", folder / "final.snap", file])
        return file

    def warmed(self, scene: Scene, steps: int) -> Scene:
        """Warming one tile up is far quicker than warming all. Only the contacts' histories are lost."""
        file = self.export_after(scene.changed("replicate", [1, 1, 1]), steps, "tile.csv")
        return scene.changed("particles", [{"file": str(file)}])

    def time(self, scene: Scene, warm_up: object, steps: int) -> Timing:
        report = json.loads(self.call("bench", *scene.arguments(), "--warm-up", self.forced_steps or warm_up,
                                      "--steps", self.forced_steps or steps, "--json"))
        return Timing(scene.name, **{key: report[key] for key in Timing.__annotations__ if key != "scene"})


def time_lammps(lmp: str, script: Path, *options: object) -> Timing:
    """The fastest of the script's runs, on one core. It runs in the script's folder, where its data files lie."""
    log = output_of([lmp, "-in", script.name, "-log", "none", "-nocite", *options], cwd=script.parent,
                    env={**os.environ, "OMP_NUM_THREADS": "1"})
    version = re.search(r"^LAMMPS \(.*\)", log, re.MULTILINE)
    timings = [Timing(script.name, version[0] if version else "LAMMPS", int(atoms), int(steps), float(seconds),
                      int(atoms) * int(steps) / float(seconds))
               for seconds, steps, atoms in re.findall(r"Loop time of (\S+) .* for (\d+) steps with (\d+) atoms", log)
               if int(steps) > 0]
    if not timings:
        raise Failed(f"LAMMPS ran no steps of {script}")
    return max(timings, key=lambda timing: timing.particle_steps_per_second)
