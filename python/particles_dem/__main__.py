"""python -m particles_dem calibrate JOB.yaml"""

import argparse
import signal
import sys
from pathlib import Path

from ._definitions import BACKENDS
from .errors import Error, InputError

# 2 and 3 are as in the program.
BAD_INPUT, RUN_FAILED = 2, 3
STATUSES = {"met": 0, "out of reach": 4, "not fixed": 5, "not confirmed": 6}


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="python -m particles_dem")
    about = "fit values of a scene to measured figures"
    outcomes = {BAD_INPUT: "bad input", RUN_FAILED: "the runs failed"} | {n: name for name, n in STATUSES.items()}
    command = top.add_subparsers(dest="command", required=True).add_parser(
        "calibrate", help=about, description=about,
        epilog="exit status: " + ", ".join(f"{number} {name}" for number, name in sorted(outcomes.items())))
    command.add_argument("job", type=Path, metavar="JOB.yaml", help="with the keys scene, fit, targets and time")
    command.add_argument("--out", type=Path, metavar="DIR", help="default: the job's out, or JOB-fit beside it")
    command.add_argument("--force", action="store_true", help="replace an earlier calibration in that folder")
    command.add_argument("--backend", choices=list(BACKENDS))
    command.add_argument("--threads", type=int, metavar="N")
    command.add_argument("--count", type=int, metavar="N", help="resize the particles to give about N, in every "
                                                                "test that has no count of its own")
    command.add_argument("--quiet", action="store_true", help="print no line for each batch")
    return top


def calibrate(options: argparse.Namespace) -> int:
    from .calibration.job import JobError
    from .calibration.job_file import JobFile
    from .calibration.procedure import carry_out

    flags = {key: value for key in ("out", "backend", "threads", "count")
             if (value := getattr(options, key)) is not None}
    file = JobFile(options.job)
    try:
        job = file.job(flags)
        result = carry_out(job, options.force, None if options.quiet else lambda line: print(line, file=sys.stderr))
    except JobError as error:
        raise error if error.where and error.where[0] in flags else file.placed(error)
    print(f"{result}\nThe files are in {job.out}")
    return STATUSES[result.status]


def main() -> int:
    options = parser().parse_args()
    try:
        return calibrate(options)
    except (Error, OSError) as error:
        print(f"particles_dem: {error}", file=sys.stderr)
        return BAD_INPUT if isinstance(error, InputError) else RUN_FAILED
    except KeyboardInterrupt:
        print("particles_dem: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # or the folders of a batch would stay behind
    sys.exit(main())
