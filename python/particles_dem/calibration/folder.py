"""The files that a calibration writes."""

import csv
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_args
from urllib.parse import quote

import yaml

from ..errors import InputError
from .result import Calibration, Status, Trial

MATERIAL = ".material.yaml"
LOG = "runs-so-far.csv"
FILES = ("report.txt", "values.yaml", "runs.csv", "response.png", f"*{MATERIAL}", LOG)
VERDICTS = tuple(f"# {status.capitalize()}: ".encode() for status in get_args(Status))


class Folder:
    """It is checked before the first run, but an earlier calibration's files stay until there is a new answer."""

    def __init__(self, path: Path, force: bool) -> None:
        self._path, self._log = path, path / LOG
        try:
            path.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=path).close()
        except OSError as error:
            raise InputError(f"cannot write to the folder {path}: {error.strerror}") from None
        earlier = [file for pattern in FILES for file in path.glob(pattern)]
        if earlier and not force:
            raise InputError(f"{path} already has a calibration's {earlier[0].name}; "
                             "choose another folder, or replace it with --force (force=True)")

    def log(self, trials: Sequence[Trial]) -> None:
        """So that a calibration that is stopped, or fails, leaves its runs."""
        with self._log.open("w", encoding="utf-8", newline="") as file:
            rows = csv.writer(file, lineterminator="\n")
            rows.writerow(map(_as_text, ["batch", "stage", "seed", *trials[0].values, *trials[0].figures, "failure"]))
            rows.writerows([trial.batch, trial.stage, trial.seed, *trial.values.values(), *trial.figures.values(),
                            _as_text(trial.failure)] for trial in trials)

    def finish(self, result: Calibration) -> None:
        for earlier in self._path.glob(f"*{MATERIAL}"):
            if earlier.read_bytes().startswith(VERDICTS):  # or it is the user's own
                earlier.unlink()
        self._log.replace(self._path / "runs.csv")
        (self._path / "report.txt").write_text(f"{result}\n", encoding="utf-8")
        self._write_yaml("values.yaml", result.values, result)
        for name, material in result.materials.items():
            self._write_yaml(quote(name, safe=" ") + MATERIAL, material, result)
        result.plot().savefig(self._path / "response.png", dpi=100)

    def _write_yaml(self, name: str, content: Mapping[str, Any], result: Calibration) -> None:
        """With the verdict, which must not part from values that do not meet their targets."""
        verdict = "".join(f"# {line}\n" for line in result.notes[0].splitlines())
        text = yaml.safe_dump(dict(content), sort_keys=False, allow_unicode=True)
        (self._path / name).write_text(verdict + text, encoding="utf-8")


def _as_text(text: str) -> str:
    """A spreadsheet would take it for a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
