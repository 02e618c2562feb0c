"""Whole runs, as the program makes them: one, or a sweep of many."""
import os
import shutil
import tempfile
import weakref
from contextlib import ExitStack
from dataclasses import KW_ONLY, dataclass
from typing import Any, Callable, Iterable, Mapping

from ._calls import Callbacks, FilePath, Kept, c_path, c_text, create, fetch, row_of, text_of, warn, whole
from ._capi import ffi, lib
from ._definitions import Backend, Overrides, Scene, assignments, duration, run_def, scene_def, sim_def, yaml_of
from .errors import InputError
from .output import Output
from .simulation import Simulation
from .table import Table


class Outcome(Output):
    """The folder of a run that was just made, and how it ended."""

    status: str = "ok"
    """Or in a sweep, "failed"."""
    message: str | None = None
    """Why it failed."""
    has_met_until: bool = False
    last: dict[str, float]
    """The last row of its statistics, if it has one."""
    results: dict[str, float]
    """The figures of the scene's `results`, by name. One that the run does not give is NaN."""
    reasons: dict[str, str]
    """Why each of those is NaN."""
    _scratch: object = None

    def _take_results(self, results: Iterable[Any]) -> None:
        self.results, self.reasons = {}, {}
        for result in results:
            self.results[name := text_of(result.name)] = result.value
            if result.is_too_early:
                self.reasons[name] = f"the run ended too soon; it needs a time above {result.seconds_needed:.9g}"
            elif result.value != result.value:
                self.reasons[name] = text_of(result.why_void) or "stats.csv has nan for it, or a divisor of 0"


def run(scene: Scene, out: FilePath, *, steps: int | None = None, time: float | None = None, until: str | None = None,
        set: Overrides | None = None, count: int | None = None, seed: int | None = None,
        formats: str | Iterable[str] = "vtp", frame_every: int | str | None = None,
        stats_every: int | str | None = None, checkpoint_every: int | str | None = None, force: bool = False,
        resume: bool = False, backend: Backend = "auto", device: int = 0, threads: int | None = None) -> Outcome:
    """Runs a scene into a folder, with the bytes that the program writes. Ctrl-C leaves a checkpoint for `resume`."""
    kept, outcome = Kept(), Outcome(out)
    made = ffi.new("pt_run_def *", run_def(kept, out, steps=steps, time=time, until=until, formats=formats,
                                           frame_every=frame_every, stats_every=stats_every,
                                           checkpoint_every=checkpoint_every, force=force, resume=resume))
    if not made.length.given:
        raise InputError("a run needs steps or time")
    made.quiet = True
    with Simulation(scene, set=set, count=count, seed=seed, backend=backend, device=device, threads=threads) as sim:
        with Callbacks() as callbacks:
            callbacks.attach(made, "watch", lambda context, info: not callbacks.raised)
            callbacks.attach(made, "say", lambda context, kind, text: warn(text_of(text)))
            outcome.has_met_until = fetch("pt_run_info", lib.pt_run, sim._sim, made).has_met_until
        loaded = lib.pt_sim_scene(sim._sim)
        outcome._take_results(fetch("pt_result", lib.pt_scene_result, loaded, index, made.output.folder)
                              for index in range(lib.pt_scene_describe(loaded).result_count))
    outcome.last = {name: column[-1].item() for name, column in outcome.stats.items()}
    return outcome


@dataclass(frozen=True)
class Case:
    """One run of a sweep. What it leaves out is the sweep's, and its `set` comes after the sweep's."""

    scene: Scene | None = None
    _: KW_ONLY
    set: Overrides | None = None
    seed: int | None = None
    count: int | None = None
    steps: int | None = None
    time: float | None = None
    until: str | None = None


class Sweep(Table):
    """The columns of sweep.csv, with a row for each case."""

    cases: list[Outcome]


class Scratch:
    """A folder that lasts for as long as anything refers to it."""

    def __init__(self) -> None:
        self.path = tempfile.mkdtemp(prefix="particles-sweep-")
        self.remove = weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


def case_def(kept: Kept, given: Case | Overrides) -> Any:
    case, made = given if isinstance(given, Case) else Case(set=given), ffi.new("pt_case_def *")[0]
    made.scene = scene_def(kept, case.scene, assignments(case.set, case.seed), case.count)
    made.length = duration(case.steps, case.time)
    made.until = ffi.NULL if case.until is None else kept(c_text(case.until))
    return made


def varied(path: str, values: Iterable[Any]) -> str:
    if isinstance(values, (str, Mapping)) or not isinstance(values, Iterable):
        raise InputError(f"vary takes a list of values for '{path}', but was given {values!r}")
    return f"{path}={yaml_of(list(values))}"


def outcome_of(case: Any, scratch: Scratch | None) -> Outcome:
    outcome = Outcome(ffi.string(case.folder).decode(errors="surrogateescape"))
    outcome.status, outcome.message = text_of(case.status), text_of(case.message) or None
    outcome.has_met_until, outcome.last, outcome._scratch = case.has_met_until, row_of(case.stats), scratch
    outcome._take_results(case.results[index] for index in range(case.result_count))
    return outcome


def sweep(scene: Scene | None = None, *, vary: Mapping[str, Iterable[Any]] | None = None,
          cases: Iterable[Case | Overrides] | FilePath | None = None, seeds: int | None = None,
          seed: int | None = None, steps: int | None = None, time: float | None = None, until: str | None = None,
          set: Overrides | None = None, count: int | None = None, out: FilePath | None = None,
          formats: str | Iterable[str] | None = None, frame_every: int | str | None = None,
          stats_every: int | str | None = None, checkpoint_every: int | str | None = None, force: bool = False,
          resume: bool = False, backend: Backend = "auto", device: int = 0, threads: int | None = None,
          progress: Callable[[float], object] | None = None) -> Sweep:
    """Runs every combination of a case, a value of each of `vary`, and a seed, together as one ensemble.

    `cases` are dicts as `set` takes, or of Case, or a CSV file with paths as its header. A case that fails has that
    as its status, with a warning, and the rest go on. With no `out`, the folders last for as long as the result.
    `progress` is called about ten times a second with the share that is done.
    """
    kept, made, failures = Kept(), ffi.new("pt_sweep_def *", lib.pt_default_sweep_def()), []
    made.scene = scene_def(kept, scene, assignments(set, seed), count)
    if isinstance(cases, Mapping | Case) or hasattr(cases, "columns"):
        raise InputError("cases takes a list, with a dict or a Case for each; for a DataFrame, .to_dict('records')")
    if not isinstance(vary, Mapping | None):
        raise InputError(f"vary takes a dict, as in {{'materials.sand.friction': [0.3, 0.5]}}, but was given {vary!r}")
    listed = list(cases) if isinstance(cases, Iterable) and not isinstance(cases, str) else []
    if isinstance(cases, (str, os.PathLike)):
        made.cases_file = kept(c_path(cases))
    elif cases is not None:
        if not listed:
            raise InputError("the list of cases is empty")
        made.cases = kept(ffi.new("pt_case_def[]", [case_def(kept, case) for case in listed]))
        made.case_count = len(listed)
    if scene is None and not (listed and all(isinstance(case, Case) and case.scene is not None for case in listed)):
        raise InputError("a sweep needs a scene, unless each of its cases has one")
    if resume and out is None:
        raise InputError("resume needs the `out` of the sweep to go on with")
    made.vary, made.vary_count = kept.texts(varied(*pair) for pair in (vary or {}).items())
    made.seeds = 0 if seeds is None else whole("seeds", seeds, 1)
    made.sim = sim_def(backend, device, threads)

    def watch(context: Any, info: Any) -> bool:
        if progress is not None and not callbacks.raised:
            progress(info.share)
        return not callbacks.raised

    with ExitStack() as on_failure:
        scratch = None
        if out is None:
            scratch = Scratch()
            out = scratch.path
            on_failure.callback(scratch.remove)
        output = Output(out)
        if formats is None:
            formats = "none" if frame_every is None else "vtp"
        made.run = run_def(kept, out, steps=steps, time=time, until=until, formats=formats, frame_every=frame_every,
                           stats_every=stats_every, checkpoint_every=checkpoint_every, force=force, resume=resume)
        with Callbacks() as callbacks:
            callbacks.attach(made, "watch", watch)
            callbacks.attach(made, "warn", lambda context, text: warn(text_of(text)))
            callbacks.attach(made, "report_failure", lambda context, text: failures.append(text_of(text)))
            done = create("pt_sweep", lib.pt_sweep_free, lib.pt_run_sweep, made)
        on_failure.pop_all()
    with done:
        table = Sweep(output.sweep)
        table.cases = [outcome_of(lib.pt_sweep_case(done, index), scratch)
                       for index in range(lib.pt_sweep_describe(done).count)]
    for text in failures:  # only now, so that the rest go on even if warnings are errors
        warn(text)
    return table
