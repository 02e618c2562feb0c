"""From Python's arguments to the library's definitions."""
import json
import numbers
import os
import re
from typing import Any, Iterable, Literal, Mapping

import numpy as np

from ._calls import FilePath, Kept, c_path, c_text, choice, constants, text_of, whole
from ._capi import ffi, lib
from .errors import InputError

Scene = FilePath | Mapping[str, Any]
Overrides = Mapping[str, Any]
Backend = Literal["auto", "cuda", "cpu"]

BACKENDS = constants("pt_backend", "PT_BACKEND_")
FORMATS = {text_of(lib.pt_format_name(1 << bit)): 1 << bit for bit in range(32) if lib.pt_format_name(1 << bit)}
MOST_IN_AN_INT = 2**31 - 1
LONGEST_TIME = 1e9

# JSON leaves these bare, and YAML refuses them or takes them for line breaks.
UNFIT_FOR_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    if isinstance(value, np.floating):
        return float(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a scene cannot hold {value!r}: use numbers, text, lists and dicts")


def yaml_of(value: object) -> str:
    """As JSON, in which text stays text whatever it holds."""
    return UNFIT_FOR_YAML.sub(lambda letter: f"\\u{ord(letter[0]):04x}",
                              json.dumps(value, ensure_ascii=False, default=plain))


def assignments(overrides: Overrides | None, seed: int | None = None) -> list[str]:
    if overrides is not None and not isinstance(overrides, Mapping):
        raise TypeError(f"expected a dict, as in {{'materials.sand.friction': 0.3}}, but found {overrides!r}")
    pairs = [*(overrides or {}).items(), *([] if seed is None else [("seed", seed)])]
    return [f"{path}={yaml_of(value)}" for path, value in pairs]


def scene_def(kept: Kept, scene: Scene | None, overrides: Iterable[str], count: int | None) -> Any:
    made = lib.pt_default_scene_def()
    if isinstance(scene, Mapping):
        made.yaml = kept(c_text(yaml_of(scene)))
    elif scene is not None:
        # Path drops the "./" that tells a file from a built-in scene.
        is_shadowed = not isinstance(scene, str) and lib.pt_builtin_named(c_path(scene))
        made.source = kept(c_path(os.path.join(".", scene) if is_shadowed else scene))
    made.overrides, made.override_count = kept.texts(overrides)
    made.count = 0 if count is None else whole("count", count, 1)
    return made


def sim_def(backend: Backend, device: int, threads: int | None, skin: float | None = None,
            block_size: int | None = None) -> Any:
    made = lib.pt_default_sim_def()
    made.backend = choice("backend", backend, BACKENDS)
    made.device = whole("device", device, most=MOST_IN_AN_INT)
    if threads is not None:
        made.threads = whole("threads", threads, most=MOST_IN_AN_INT)
    if skin is not None:
        made.skin = skin
    if block_size is not None:
        made.block_size = whole("block_size", block_size, most=MOST_IN_AN_INT)
    return made


def duration(steps: int | None, time: float | None, name: str = "steps") -> Any:
    made = ffi.new("pt_duration *")[0]
    if steps is not None and time is not None:
        raise InputError("give steps or time, but not both")
    if not isinstance(time, numbers.Real | None):
        raise TypeError(f"time must be a number of seconds, but is {time!r}")
    if time is not None and not 0 <= time <= LONGEST_TIME:
        raise InputError(f"a time must be from 0 to {LONGEST_TIME:g} seconds, but is {time}")
    made.given, made.in_seconds = steps is not None or time is not None, time is not None
    made.amount = (time or 0) if steps is None else whole(name, steps)
    return made


def interval(name: str, every: int | str | None) -> Any:
    """Steps, or seconds as in "0.01s", as the program takes them."""
    if every is None:
        return duration(None, None)
    if isinstance(every, str) and re.fullmatch(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?s", every) and float(every[:-1]) > 0:
        return duration(None, float(every[:-1]))
    if isinstance(every, str) or every < 1:
        raise InputError(f"{name} must be a number of steps, or of seconds as in '0.01s', but is {every!r}")
    return duration(every, None, name)


def format_flags(formats: str | Iterable[str]) -> int:
    """Pictures are the program's, as they need OpenGL."""
    known = {**{name: flag for name, flag in FORMATS.items() if flag != lib.PT_FORMAT_PNG}, "none": 0}
    names = formats.split(",") if isinstance(formats, str) else formats
    return sum({choice("a format", name.strip(), known) for name in names})


def run_def(kept: Kept, out: FilePath, *, steps: int | None, time: float | None, until: str | None,
            formats: str | Iterable[str], frame_every: int | str | None, stats_every: int | str | None,
            checkpoint_every: int | str | None, force: bool, resume: bool) -> Any:
    made = lib.pt_default_run_def()
    made.output.folder, made.output.formats = kept(c_path(out)), format_flags(formats)
    made.output.replace, made.output.resume = bool(force), bool(resume)
    made.output.until = ffi.NULL if until is None else kept(c_text(until))
    made.length = duration(steps, time)
    made.frame_every = interval("frame_every", frame_every)
    made.stats_every = interval("stats_every", stats_every)
    made.checkpoint_every = interval("checkpoint_every", checkpoint_every)
    return made
