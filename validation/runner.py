"""Runs the scenes of the cases, each into a scratch folder."""
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterable, TypeVar

import particles_dem as dem

from validation.tables import ROOT, TEST_DATA, Row, read_rows

Item = TypeVar("Item")
Value = TypeVar("Value")

SCENES = Path(__file__).resolve().parent / "scenes"
BUILT_IN = ROOT / "assets" / "scenes"
LAB = TEST_DATA / "scenes" / "lab.yaml"
SEEDS = (1, 2, 3)


class RunFailed(dem.Error):
    pass


@dataclass(frozen=True)
class Runner:
    backend: dem.Backend
    scratch: Path
    pool: Executor

    def run(self, name: str, scene: dem.Scene, formats: str = "none", **options: Any) -> dem.Outcome:
        # The scenes are small, so cores are better spent on runs side by side than on threads.
        run = dem.run(scene, self.scratch / name, formats=formats, backend=self.backend, threads=1, **options)
        if run.last["lost"] > 0:
            raise RunFailed(f"{name}: {run.last['lost']} grains left the domain")
        return run

    def lab(self, changes: dict[str, object]) -> dem.Simulation:
        """An empty, weightless room with these changes, for a case that steps it itself."""
        return dem.Simulation(LAB, set=changes, backend=self.backend, threads=1)

    def each(self, work: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
        return list(self.pool.map(work, items))


def final_grains(run: dem.Output) -> list[Row]:
    path = run.folder / "final.csv"
    dem.Simulation(run.snapshot, backend="cpu", threads=1).export(path)
    return read_rows(path)
