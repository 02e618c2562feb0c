"""Measures the speed of `particles`: the rows that fit this machine, or a sweep over the particle count."""
import argparse
import json
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any, Iterator

from rows import FOLDER, OWN_BED, OWN_DENSE_BED, ROWS, Result, Setup, sweep
from timing import DoesNotFit, Failed, Program, Scene, Timing

Record = dict[str, Any]

LINE = "{:<8}{:<12}{:>12}{:>18}{:>8}  {}"
MOST_IN_A_SWEEP = {"cuda": 1e8, "cpu": 1e6}


def positive(text: str) -> int:
    number = float(text)
    if not 1 <= number < 1e18:
        raise ValueError(text)
    return int(number)


def parse_arguments() -> argparse.Namespace:
    built = FOLDER.parent / "build" / "particles"
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="rows:\n" + "\n".join(f"  {name:<8}{row.__doc__}" for name, row in ROWS.items()))
    add = parser.add_argument
    add("--program", default=str(built) if built.exists() else "particles", help="by default, the one in build/")
    add("--scene", type=Scene, default=OWN_BED, help="in place of the built-in bed; periodic in x and y")
    add("--dense-scene", type=Scene, default=OWN_DENSE_BED, metavar="SCENE", help="in place of dense-bed.yaml")
    add("--lammps-input", type=Path, metavar="FILE", help="the same case as --scene; its fastest run counts")
    add("--backend", choices=("auto", "cpu", "cuda"), default="auto")
    add("--steps", type=positive, metavar="N", help="cut every warm-up and run to N steps, to try the set-up")
    add("--out", type=Path, metavar="FILE", help="write the results as JSON too")
    choice = parser.add_mutually_exclusive_group().add_argument
    choice("--only", choices=ROWS, action="append", metavar="ROW", help="run this row alone; may be repeated")
    choice("--sweep", action="store_true", help="measure the rate against the particle count")
    add("--most", type=positive, metavar="N", help="end the sweep here; by default 1e8 on a GPU and 1e6 on a CPU")
    add("--threads", type=positive, metavar="N", help="for a sweep on the CPU; by default every core")
    given = parser.parse_args()
    if not given.sweep and (given.most or given.threads):
        parser.error("--most and --threads apply only to --sweep")
    if given.lammps_input is not None and not given.lammps_input.is_file():
        parser.error(f"there is no file {given.lammps_input}")
    return given


def show(row: str, timing: Timing, remark: str = "") -> None:
    size = "" if timing.bytes_per_particle is None else f"{timing.bytes_per_particle:.0f}"
    print(LINE.format(row, timing.scene, f"{timing.particles:,}", f"{timing.particle_steps_per_second:.3g}", size,
                      f"{timing.device}; {remark}" if remark else timing.device), flush=True)


def show_result(row: str, result: Result) -> None:
    if result.beside is None:
        show(row, result.timing, result.note)
        return
    ratio = result.timing.particle_steps_per_second / result.beside.particle_steps_per_second
    show(row, result.timing, "; ".join(filter(None, (f"{ratio:.2f} times the next line", result.note))))
    show("", result.beside)


def run_rows(setup: Setup, names: list[str]) -> Iterator[Record]:
    """One row's failure does not cost the others."""
    for name in names:
        try:
            result = ROWS[name](setup)
            show_result(name, result)
            yield {"row": name, **asdict(result)}
        except DoesNotFit as reason:
            print(f"{name:<8}skipped: {reason}", flush=True)
            yield {"row": name, "skipped": str(reason)}
        except Failed as reason:
            print(f"{name:<8}failed: {reason}", file=sys.stderr)
            yield {"row": name, "failed": str(reason)}


def run_sweep(setup: Setup, most: float) -> Iterator[Record]:
    try:
        for timing in sweep(setup, most):
            show("sweep", timing)
            yield asdict(timing)
    except DoesNotFit as reason:
        print(f"sweep   ends here: {reason}")


def measure(given: argparse.Namespace, scratch: Path) -> bool:
    records: list[Record] = []

    def save() -> None:
        if given.out is not None:
            given.out.write_text(json.dumps({"sweep" if given.sweep else "rows": records}, indent=1) + "\n")

    program = Program(given.program, scratch, given.backend, given.threads, given.steps).with_backend_resolved()
    setup = Setup(program, given.scene, given.dense_scene, given.lammps_input)
    # From the start and after each record, so that a bad path shows at once and a cut run keeps what it has.
    save()
    print(LINE.format("row", "scene", "particles", "particle-steps/s", "bytes", "on"), flush=True)
    for record in (run_sweep(setup, given.most or MOST_IN_A_SWEEP[program.backend]) if given.sweep
                   else run_rows(setup, given.only or list(ROWS))):
        records.append(record)
        save()
    return not any("failed" in record for record in records)


def main() -> int:
    given = parse_arguments()
    try:
        with tempfile.TemporaryDirectory(prefix="particles-bench-") as scratch:
            return 0 if measure(given, Path(scratch)) else 1
    except (Failed, DoesNotFit, OSError) as reason:
        print(reason, file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
