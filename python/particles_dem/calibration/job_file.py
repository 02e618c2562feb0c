"""Reads a job from YAML, and keeps the line of every entry for messages."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from .._calls import c_path
from .._capi import lib
from ..errors import InputError
from .job import Job, JobError, Test, Where, parse_job

MOST_ENTRIES = 100_000  # aliases can make a short file unfold without end
MOST_LEVELS = 40

# PyYAML's own rules are those of YAML 1.1, in which 1e-3 is text, 010 is 8 and "no" is false.
WORDS: dict[str, object] = {"": None, "~": None, "null": None, "true": True, "false": False}
WHOLE = re.compile(r"[-+]?[0-9]{1,20}")
DECIMAL = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")


def scalar_of(node: yaml.ScalarNode) -> Any:
    text = str(node.value)
    if node.style:
        return text
    if WHOLE.fullmatch(text):
        return int(text)
    return float(text) if DECIMAL.fullmatch(text) else WORDS.get(text.lower(), text)


def syntax_error(error: Any) -> str:
    line = error.problem_mark.line
    if re.search("[\t\xa0]", "".join(error.problem_mark.buffer.splitlines()[max(line - 1, 0):line + 1])):
        return f"{line + 1}: {error.problem}; here or on the line before is a tab or a no-break space: use plain spaces"
    context = f", {error.context} on line {error.context_mark.line + 1}" if error.context_mark else ""
    return f"{line + 1}: {error.problem}{context}"


class JobFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines: dict[Where, int] = {}
        self._entries = 0
        try:
            root = yaml.compose(path.read_bytes(), Loader=yaml.BaseLoader)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        except yaml.MarkedYAMLError as error:
            raise InputError(f"{path}:{syntax_error(error)}") from None
        except yaml.YAMLError:
            raise InputError(f"{path}: this is not text in UTF-8 or UTF-16; save it as UTF-8") from None
        except RecursionError:
            raise InputError(f"{path}: its entries are nested too deeply") from None
        self._content = {} if root is None else self._unfold(root, (), root.start_mark.line + 1)

    def job(self, flags: dict[str, Any]) -> Job:
        """Its paths are relative to the file, and those of the flags are not."""
        if not isinstance(self._content, dict):
            raise JobError((), "expected a job, with the keys scene, fit, targets and time")
        job = parse_job(self._content | flags)
        out = flags.get("out") or self._found(str(job.out or f"{self.path.stem}-fit"))
        return replace(job, tests=[self._located(test) for test in job.tests], out=out)

    def _located(self, test: Test) -> Test:
        if not isinstance(test.scene, str):
            raise JobError(test.where["scene"], "give the name of a built-in scene, or a file")
        if lib.pt_builtin_named(c_path(test.scene)):
            return test
        return replace(test, scene=self._found(test.scene))

    def _found(self, typed: str) -> Path:
        """No shell has seen it, and it may have been typed on Windows."""
        return self.path.parent / os.path.expanduser(typed.replace("\\", "/"))

    def placed(self, error: JobError) -> InputError:
        """With the line of the entry, or if that is missing, of the one that should hold it."""
        lines = (self._lines.get(error.where[:depth]) for depth in range(len(error.where), -1, -1))
        return InputError(f"{self.path}:{next(filter(None, lines), 1)}: {error}")

    def _unfold(self, node: yaml.Node, where: Where, line: int) -> Any:
        self._lines.setdefault(where, line)
        self._entries += 1
        if self._entries > MOST_ENTRIES or len(where) > MOST_LEVELS:
            raise InputError(f"{self.path}:{line}: there are more than {MOST_ENTRIES:,} entries, "
                             f"or {MOST_LEVELS} levels")
        if isinstance(node, yaml.ScalarNode):
            return scalar_of(node)
        if isinstance(node, yaml.SequenceNode):
            return [self._unfold(item, (*where, i), item.start_mark.line + 1) for i, item in enumerate(node.value)]

        entries: dict[str, Any] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise InputError(f"{self.path}:{line}: a key must be a name")
            if key.value in entries:
                raise InputError(f"{self.path}:{line}: '{key.value}' is given twice")
            entries[key.value] = self._unfold(value, (*where, key.value), line)
        merged = entries.pop("<<", [])
        for other in merged if isinstance(merged, list) else [merged]:
            if not isinstance(other, dict):
                raise InputError(f"{self.path}:{self._lines[(*where, '<<')]}: << takes the alias of a mapping")
            entries = other | entries
        return entries
