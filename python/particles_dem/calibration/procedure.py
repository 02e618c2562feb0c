"""A calibration from its job to its files."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from .fitting import Fit
from .folder import Folder
from .job import Job
from .result import Calibration, Trial
from .running import Laboratory
from .verdict import judge

GPU_BATCH = 64
PARTICLES_THAT_FILL_A_GPU = 320_000
BATCHES = 8
WARNINGS_SHOWN = 3


def default_batch(job: Job, laboratory: Laboratory) -> int:
    """It does not follow the number of cores, so that the answer does not. A GPU runs many for the price of a few."""
    least = max(8 * len(job.ranges), 10)
    free = PARTICLES_THAT_FILL_A_GPU // max(laboratory.particles, 1) if laboratory.backend == "cuda" else 0
    batch = max(least, min(free, GPU_BATCH))
    return batch if job.max_runs is None else min(batch, job.max_runs // 3)


def carry_out(job: Job, force: bool, progress: Callable[[str], object] | None) -> Calibration:
    laboratory = Laboratory(job)
    folder = None if job.out is None else Folder(job.out, force)

    def log(trials: Sequence[Trial]) -> None:
        if folder:
            folder.log(trials)

    batch = job.batch or default_batch(job, laboratory)
    result = judge(Fit(job.ranges, job.targets, laboratory.run, batch=batch, budget=job.max_runs or BATCHES * batch,
                       seed=job.seed, say=progress or (lambda line: None), log=log))
    warnings = [f"Warning at the fitted values: {text}" for text in laboratory.warnings[:WARNINGS_SHOWN]]
    result = replace(result, materials=laboratory.materials(result.values), notes=result.notes + warnings)
    if folder:
        folder.finish(result)
    return result
