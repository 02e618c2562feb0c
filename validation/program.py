"""Drives `particles` through its command line."""
import json
import shlex
import subprocess
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterable, TypeVar

from validation.tables import Row, read_rows

Item = TypeVar("Item")
Value = TypeVar("Value")

SCENES = Path(__file__).resolve().parent / "scenes"
SEEDS = (1, 2, 3)
BAD_INPUT = 2


class RunFailed(Exception):
    pass


class RunRefused(RunFailed):
    """The program would not start on what it was given."""


@dataclass(frozen=True)
class Run:
    folder: Path

    @property
    def snapshot(self) -> Path:
        return self.folder / "final.snap"

    def stats(self) -> list[Row]:
        return read_rows(self.folder / "stats.csv")

    def frames(self) -> list[list[Row]]:
        return [read_rows(path) for path in sorted((self.folder / "frames").glob("*.csv"))]


@dataclass(frozen=True)
class Program:
    path: Path
    backend: str
    scratch: Path
    pool: Executor

    def call(self, *arguments: object) -> str:
        command = [str(word) for word in (self.path, *arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        if done.returncode != 0:
            failure = RunRefused if done.returncode == BAD_INPUT else RunFailed
            raise failure(f"{shlex.join(command)}\nexited with {done.returncode}: {done.stderr.strip()}")
        return done.stdout

    def backend_taken(self) -> str:
        report = self.call("bench", "gas", "--count", 100, "--steps", 1, "--backend", self.backend, "--json")
        return str(json.loads(report)["backend"])

    def info(self, scene: Path, *options: object) -> Any:
        return json.loads(self.call("info", scene, "--json", *options))

    def run(self, name: str, scene: Path, *options: object, frames: str = "none") -> Run:
        # The scenes are small, so cores are better spent on runs side by side than on threads.
        run = Run(self.scratch / name)
        self.call(scene, "--out", run.folder, "--format", frames, "--backend", self.backend, "--threads", 1,
                  "--quiet", *options)
        lost = run.stats()[-1]["lost"]
        if lost > 0:
            raise RunFailed(f"{name}: {lost:.0f} grains left the domain")
        return run

    def final_grains(self, run: Run) -> list[Row]:
        path = run.folder / "final.csv"
        self.call("export", run.snapshot, path)
        return read_rows(path)

    def each(self, work: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
        return list(self.pool.map(work, items))


def setting(path: str, value: object) -> tuple[str, str]:
    return "--set", f"{path}={json.dumps(value)}"
