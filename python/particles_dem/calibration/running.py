"""Runs the test scenes of a job, a batch at a time, as one ensemble."""

import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from .._definitions import Backend
from ..errors import InputError, SceneWarning
from ..runs import Case, Outcome, sweep
from ..simulation import Simulation
from .fitting import Values
from .job import Job, JobError, Test, Where, hint


@contextmanager
def _collecting_warnings() -> Iterator[list[warnings.WarningMessage]]:
    """Most runs are at values that are then dropped, and their warnings with them."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SceneWarning)
        yield caught


class Laboratory:
    """Making one loads every test at the ends of the ranges, so that a mistake is refused before any run."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self.backend: Backend = "cpu"
        self.particles = 0  # in all the tests together
        self.warnings: list[str] = []  # of the last batch
        for test in job.tests:
            for share in (0, 1):
                with self._checked(test, share, "cpu"):
                    pass
            with self._checked(test, math.sqrt(0.2), job.backend) as sim:  # no whole number, which a count needs
                _check_targets(test, sim)
                self.backend = sim.backend
                self.particles += test.count or sim.count
            if test.until:
                self._check_until(test)

    def run(self, trials: Sequence[tuple[Values, int]]) -> list[tuple[list[float], str]]:
        names, tests = [span.name for span in self._job.ranges], self._job.tests
        cases = [Case(test.scene, set=test.overrides_at(dict(zip(names, values))), seed=seed, count=test.count,
                      time=test.time, steps=test.steps, until=test.until) for values, seed in trials for test in tests]
        outcomes = iter(self._outcomes(cases))
        read = [[figure for test in tests for figure in _figures(test, next(outcomes))] for _ in trials]
        return [([value for value, _ in figures], next((why for _, why in figures if why), "")) for figures in read]

    def materials(self, values: Mapping[str, float]) -> dict[str, dict[str, Any]]:
        """Each material that has a fitted value: as in the first test that fits it, with what the others fit."""
        found: dict[str, dict[str, Any]] = {}
        for test in self._job.tests:
            paths = [path.lower() for paths in test.paths.values() for path in paths]
            with self._loaded(Case(test.scene, set=test.overrides_at(values), count=test.count)) as sim:
                for name, material in sim.get("materials").items():
                    start = f"materials.{name.lower()}."
                    if keys := {path.removeprefix(start) for path in paths if path.startswith(start)}:
                        found.setdefault(name, material).update({key: material[key] for key in keys & material.keys()})
        return found

    def _outcomes(self, cases: list[Case]) -> list[Outcome | str]:
        """A sweep refuses all of its cases if one is invalid, as a mix of values that are each valid can be."""
        try:
            return list(self._sweep(cases))
        except InputError:
            refusals = [self._refusal(case) for case in cases]
            valid = [case for case, refusal in zip(cases, refusals) if not refusal]
            if len(valid) == len(cases):
                raise
        outcomes = iter(self._sweep(valid) if valid else [])
        return [refusal or next(outcomes) for refusal in refusals]

    def _sweep(self, cases: list[Case]) -> list[Outcome]:
        job = self._job
        with _collecting_warnings() as caught:
            outcomes = sweep(cases=cases, stats_every=job.stats_every, backend=self.backend, device=job.device,
                             threads=job.threads).cases
        failures = {outcome.message for outcome in outcomes if outcome.message}
        self.warnings = [text for text in (str(warning.message) for warning in caught)
                         if not any(failure in text for failure in failures)]
        return outcomes

    def _check_until(self, test: Test) -> None:
        overrides = test.overrides_at({span.name: span.low for span in self._job.ranges})
        try:
            self._sweep([Case(test.scene, set=overrides, count=test.count, steps=1, until=test.until)])
        except InputError as error:
            raise JobError(test.where["until"], str(error), named=False) from None

    def _refusal(self, case: Case) -> str:
        try:
            with self._loaded(case):
                return ""
        except InputError as error:
            return str(error)

    @contextmanager
    def _loaded(self, case: Case, backend: Backend = "cpu") -> Iterator[Simulation]:
        assert case.scene is not None
        with _collecting_warnings(), Simulation(case.scene, set=case.set, count=case.count, seed=case.seed,
                                                backend=backend, device=self._job.device,
                                                threads=self._job.threads) as sim:
            yield sim

    @contextmanager
    def _checked(self, test: Test, share: float, backend: Backend) -> Iterator[Simulation]:
        values = {span.name: span.at(share) for span in self._job.ranges}
        overrides = test.overrides_at(values)
        try:
            with self._loaded(Case(test.scene, set=overrides, count=test.count), backend) as sim:
                yield sim
        except JobError:
            raise
        except InputError as error:
            raise self._blamed(test, overrides, str(error), backend) from None

    def _blamed(self, test: Test, overrides: dict[str, Any], message: str, backend: Backend) -> JobError:
        """A refusal of the library's, with the entry that it is about."""
        entries: dict[str, Where] = {path: (*test.where["set"], path) for path in test.overrides}
        entries |= {path: ("fit", name) if path == name else (*test.where["paths"], name)
                    for name, paths in test.paths.items() for path in paths}
        for path, where in entries.items():
            if f"--set {path}=" in message:
                return JobError(where, message, named=False)
        if "--count" in message or backend != "cpu":
            return JobError(test.where["count"] if "--count" in message else ("backend",), message, named=False)

        # An override may spoil another part of the scene, as a misspelt material does a wall that names none.
        for path, where in entries.items():
            others = {key: value for key, value in overrides.items() if key != path}
            if not self._refusal(Case(test.scene, set=others, count=test.count)):
                return JobError(where, f"with this, the scene is refused: {message}")
        return JobError(test.where["scene"], message, named=False)


def _check_targets(test: Test, sim: Simulation) -> None:
    results = {result["name"]: result for result in sim.get().get("results", [])}
    known = [*results, *sim.stats()]
    end = sim.time + (test.time or (test.steps or 0) * sim.dt)
    for name in test.targets:
        if name not in known:
            raise JobError((*test.where["targets"], name),
                           f"the scene has no such result or column of statistics; {hint(name, known)}")
        if end < (start := results.get(name, {}).get("from", 0)):
            raise JobError(test.where["time" if test.time else "steps"],
                           f"'{name}' is measured from {start:g} s, but the runs would end at {end:g} s")


def _figures(test: Test, outcome: Outcome | str) -> Iterator[tuple[float, str]]:
    """Each target's figure, and why it has none."""
    for name, target in test.targets.items():
        if isinstance(outcome, str):
            yield math.nan, outcome
        elif outcome.status != "ok":
            yield math.nan, outcome.message or outcome.status
        elif test.until and not outcome.has_met_until:
            yield math.nan, f"the run ended before {test.until}"
        else:
            figure = float((outcome.last | outcome.results)[name])
            why = outcome.reasons.get(name, "the last row of statistics has no number for it")
            yield figure, "" if math.isfinite(figure) else f"there is no {target.name}: {why}"
