"""What a calibration is asked to do, checked as far as that needs no scene. Python and job files share its form."""

import difflib
import math
import numbers
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._definitions import BACKENDS, Backend, Scene, duration, interval
from ..errors import InputError
from .search import Target
from .space import Range

Where = tuple[str | int, ...]  # the keys that lead to an entry

TEST_KEYS = ("scene", "targets", "tolerances", "set", "count", "time", "steps", "until", "paths")
JOB_KEYS = (*TEST_KEYS, "tests", "fit", "stats_every", "seed", "batch", "max_runs", "out", "backend", "device",
            "threads")
MOST_VALUES = 12
MOST_IN_A_BATCH = 4096


class JobError(InputError):
    def __init__(self, where: Where, cause: str, named: bool = True) -> None:
        """`named` puts the entry's keys before a cause that does not say what it is about."""
        path = "".join(f"[{key}]" if isinstance(key, int) else f": {key}" for key in where).removeprefix(": ")
        super().__init__(f"{path}: {cause}" if path and named else cause)
        self.where = where


@dataclass(frozen=True)
class Test:
    """One scene, and what was measured in the experiment that it stands for."""

    scene: Scene
    targets: dict[str, Target]  # by column or result
    paths: dict[str, list[str]]  # that each fitted value sets
    overrides: dict[str, Any]
    count: int | None
    time: float | None
    steps: int | None
    until: str | None
    where: dict[str, Where]  # each key was given: in the test, or for all of them

    def overrides_at(self, values: Mapping[str, float]) -> dict[str, Any]:
        return self.overrides | {path: value for name, value in values.items() for path in self.paths[name]}


@dataclass(frozen=True)
class Job:
    ranges: list[Range]
    tests: list[Test]
    stats_every: int | str | None
    seed: int
    batch: int | None
    max_runs: int | None
    out: Path | None
    backend: Backend
    device: int
    threads: int | None

    @property
    def targets(self) -> list[Target]:
        return [target for test in self.tests for target in test.targets.values()]


def hint(typed: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(typed.lower(), known, n=1)
    return f"did you mean '{close[0]}'?" if close else f"there are {', '.join(known)}"


def parse_job(given: object) -> Job:
    job = _entries(given, (), JOB_KEYS)
    ranges = [_range(name, ends) for name, ends in _entries(job.get("fit", {}), ("fit",)).items()]
    if not 1 <= len(ranges) <= MOST_VALUES:
        raise JobError(("fit",), f"give 1 to {MOST_VALUES} values to fit, as in materials.sand.friction: [0.1, 0.9]")

    tests = _tests(job, [span.name for span in ranges])
    for span in ranges:
        if not any(test.paths[span.name] for test in tests):
            raise JobError(("fit", span.name), "no test uses this value")

    backend = job.get("backend", "auto")
    if backend not in tuple(BACKENDS):
        raise JobError(("backend",), f"expected one of {', '.join(BACKENDS)}, but found {backend!r}")
    least_batch = 2 * len(ranges) + 2
    batch = _whole(job.get("batch"), ("batch",), least_batch, MOST_IN_A_BATCH)
    try:
        interval("stats_every", job.get("stats_every"))
    except (InputError, TypeError):
        raise JobError(("stats_every",), "expected a number of steps, or of seconds as in 0.01s") from None
    if not isinstance(job.get("out", ""), str | os.PathLike):
        raise JobError(("out",), f"expected the name of a folder, but found {job['out']!r}")
    return Job(ranges, tests, job.get("stats_every"), seed=_whole(job.get("seed", 1), ("seed",), 0) or 0, batch=batch,
               max_runs=_whole(job.get("max_runs"), ("max_runs",), 3 * (batch or least_batch)),
               out=Path(job["out"]) if "out" in job else None, backend=backend,
               device=_whole(job.get("device"), ("device",), 0) or 0,
               threads=_whole(job.get("threads"), ("threads",), 0))


def _tests(job: dict[str, Any], values: list[str]) -> list[Test]:
    if "tests" in job and "scene" in job:
        raise JobError(("scene",), "give either a scene or tests, each with its scene")
    listed = job.get("tests", [{}])
    if not _is_list(listed) or not listed:
        raise JobError(("tests",), f"expected a list of test scenes, but found {listed!r}")
    places: list[Where] = [("tests", i) for i in range(len(listed))] if "tests" in job else [()]
    own = [_entries(test if isinstance(test, Mapping) else {"scene": test}, where, (*TEST_KEYS, "name"))
           for test, where in zip(listed, places)]

    names = [str(test.get("name", _name_of(test.get("scene")))) for test in own]
    prefixes = [""] if len(own) == 1 else [f"{name} {i + 1}: " if len(set(names)) < len(names) else f"{name}: "
                                           for i, name in enumerate(names)]
    tests = [_test(test, job, where, prefix, values) for test, where, prefix in zip(own, places, prefixes)]

    for name in _entries(job.get("tolerances", {}), ("tolerances",)):
        known = [target for test in tests for target in test.targets]
        if name not in known:
            raise JobError(("tolerances", name), f"this is not a target; {hint(name, known)}")
    return tests


def _test(own: dict[str, Any], job: dict[str, Any], at: Where, prefix: str, values: list[str]) -> Test:
    """What a test does not give is the job's. Its `set`, `tolerances` and `paths` add to the job's."""
    test = {key: job[key] for key in TEST_KEYS if key in job and not (key in ("time", "steps") and
                                                                      own.keys() & {"time", "steps"})} | own
    where = {key: (key,) if key in job and key not in own else (*at, key) for key in TEST_KEYS}

    def merged(key: str) -> dict[str, Any]:
        return _entries(job.get(key, {}), (key,)) | _entries(own.get(key, {}), where[key])

    if not isinstance(test.get("scene"), str | os.PathLike | Mapping):
        raise JobError(where["scene"], "give the name of a built-in scene, or a file")
    if ("time" in test) == ("steps" in test):
        raise JobError(where["time"], "give the length of a run as either time, in seconds, or steps")
    time = _number(test["time"], where["time"], above=0) if "time" in test else None
    try:
        duration(None, time)
    except InputError as error:
        raise JobError(where["time"], str(error), named=False) from None
    if not isinstance(test.get("until", ""), str):
        raise JobError(where["until"], "expected a condition, as in kinetic_energy<1e-7")

    measured = _entries(test.get("targets", {}), where["targets"])
    if not measured:
        raise JobError(where["targets"], "give at least one measured figure, as in pile_slope: 30")
    for name in _entries(own.get("tolerances", {}), where["tolerances"]).keys() - measured.keys():
        raise JobError((*where["tolerances"], name), f"this is not a target; {hint(name, measured)}")
    targets = {}
    for name, figure in measured.items():
        value = _number(figure, (*where["targets"], name))
        tolerance = _tolerance(merged("tolerances").get(name), value, (*where["tolerances"], name))
        targets[name] = Target(prefix + name, value, tolerance)

    overrides = merged("set")
    for path in overrides:
        if path.lower() == "seed":
            raise JobError((*where["set"], path), "each run has a seed of its own; give the first as seed, outside set")
    return Test(test["scene"], targets, _paths(merged("paths"), where["paths"], values, overrides), overrides,
                _whole(test.get("count"), where["count"], 1), time, _whole(test.get("steps"), where["steps"], 1),
                test.get("until"), where)


def _paths(given: dict[str, Any], where: Where, values: list[str], overrides: Collection[str]) -> dict[str, list[str]]:
    """A value's name is its path, unless the test gives it another, several or none."""
    paths = {name: [name] for name in values}
    for name, path in given.items():
        if name not in values:
            raise JobError((*where, name), f"this is not a fitted value; {hint(name, values)}")
        paths[name] = [] if path is None else list(path) if _is_list(path) else [path]
        if not all(isinstance(one, str) for one in paths[name]):
            raise JobError((*where, name), f"expected a path or a list of paths, but found {path!r}")

    taken = {_canonical(path): "has a value under set" for path in overrides} | {"seed": "differs from run to run"}
    for name in values:
        for path in paths[name]:
            if _canonical(path) in taken:
                raise JobError(("fit", name), f"{path} cannot be fitted, as it {taken[_canonical(path)]}")
            taken[_canonical(path)] = f"is already fitted as {name}"
    return paths


def _canonical(path: str) -> str:
    """As pt_canonical_path: a pair's materials may come in either order, and their names may have dots."""
    first, *rest = path.lower().split(".")
    if first != "pairs" or not rest:
        return path.lower()
    names, key = (rest[:-1], rest[-1:]) if len(rest) > 2 else (rest, [])
    return ".".join([first, *min(names[k:] + names[:k] for k in range(len(names))), *key])


def _name_of(scene: object) -> str:
    return os.path.splitext(os.path.basename(scene))[0] if isinstance(scene, str | os.PathLike) else "test"


def _range(name: str, ends: Any) -> Range:
    where = ("fit", name)
    if not _is_list(ends) or len(ends) != 2:
        raise JobError(where, f"expected a range of two numbers, as in [0.1, 0.9], but found {ends!r}")
    low, high = (_number(end, where) for end in ends)
    if not 1e-6 * abs(low) < high - low < math.inf:
        raise JobError(where, f"a range must rise from its lower end to its upper, but is {low:g} to {high:g}")
    return Range(name, low, high)


def _tolerance(given: object, target: float, where: Where) -> float | None:
    if isinstance(given, str) and given.endswith("%"):
        if target == 0:
            raise JobError(where, "a target of 0 needs a tolerance in its own unit, not in %")
        try:
            given = float(given[:-1]) / 100 * abs(target)
        except ValueError:
            pass  # and be refused as no number
    return None if given is None else _number(given, where, above=0)


def _is_list(given: Any) -> bool:
    return isinstance(given, Sequence) and not isinstance(given, str | bytes) or getattr(given, "ndim", 0) == 1


def _entries(given: object, where: Where, keys: Collection[str] = ()) -> dict[str, Any]:
    """Where `keys` are given, only those are allowed, and one with no value counts as absent."""
    if not isinstance(given, Mapping):
        raise JobError(where, f"expected names, each with its value, but found {given!r}")
    for key in given:
        if not isinstance(key, str):
            raise JobError(where, f"expected a name, but found {key!r}")
        if keys and key not in keys:
            raise JobError((*where, key), f"unknown key; {hint(key, keys)}")
    return {key: value for key, value in given.items() if value is not None or not keys}


def _number(given: object, where: Where, above: float = -math.inf) -> float:
    if isinstance(given, bool) or not isinstance(given, numbers.Real) or not abs(float(given)) < math.inf:
        found = "nothing" if given is None else repr(given)
        raise JobError(where, f"expected a number, with a decimal point and no unit or quotes, but found {found}")
    if float(given) <= above:
        raise JobError(where, f"must be above {above:g}, but is {float(given):g}")
    return float(given)


def _whole(given: object, where: Where, least: int, most: int = 2 ** 31 - 1) -> int | None:
    if given is None:
        return None
    number = _number(given, where)
    if number % 1 or not least <= number <= most:
        raise JobError(where, f"must be a whole number from {least} to {most:,}, but is {number:g}")
    return int(number)
