"""The built-in powder, pressed at three stresses and then crushed: the harder it was pressed, the stronger it is."""
from itertools import pairwise
from statistics import fmean

import particles_dem as dem

from validation.measures import MM
from validation.results import Figure, Outcome, above
from validation.runner import BUILT_IN, SEEDS, RunFailed, Runner
from validation.tables import rows_of

SCENE = BUILT_IN / "compaction.yaml"
STRESSES = (50, 100, 200)  # in kPa, which on this punch are as many N
CRUSHING_FROM, DURATION = 0.22, 0.5
STRESS_TOLERANCE = 0.02
LOOSE_STRENGTH = 0.1  # in kPa, which is less than the sample's own weight gives


def press(runner: Runner, stress: int, seed: int, sticks: bool = True) -> dem.Outcome:
    changes = {"walls.punch.motion.servo.force": stress}
    if not sticks:
        changes["materials.powder.adhesive_stiffness"] = 0
    return runner.run(f"compaction-{stress}-{seed}-{sticks}", SCENE, set=changes, seed=seed, time=DURATION)


def result(run: dem.Outcome, name: str) -> float:
    if (value := run.results[name]) is None:
        raise RunFailed(f"{run.folder.name} gave no {name}")
    return value


def measure(runner: Runner) -> Outcome:
    outcome = Outcome()
    strengths = {}
    for stress in STRESSES:
        runs = runner.each(lambda seed: press(runner, stress, seed), SEEDS)
        strengths[stress] = [result(run, "unconfined strength") for run in runs]
        outcome.figures.append(Figure(f"{stress} kPa: pressing stress, kPa",
                                      fmean(result(run, "pressing stress") for run in runs), stress, STRESS_TOLERANCE))
        crushing = [row for row in rows_of(runs[0].stats) if row["time"] > CRUSHING_FROM]
        outcome.add_curve("crushing", "particles", f"pressed at {stress} kPa",
                          ((MM * (crushing[0]["punch_z"] - row["punch_z"]), row["punch_mean_fz"]) for row in crushing))
        outcome.add_curve("strength", "particles", f"{stress} kPa", ((stress, each) for each in strengths[stress]))

    loose = result(press(runner, STRESSES[1], SEEDS[0], sticks=False), "unconfined strength")
    outcome.figures += [
        Figure(f"{STRESSES[1]} kPa, no adhesion: strength, kPa", loose, 0, LOOSE_STRENGTH, relative=False),
        above(f"{STRESSES[0]} kPa: least strength, kPa", min(strengths[STRESSES[0]]), LOOSE_STRENGTH),
        *(above(f"{high} kPa: least strength, against the most at {low}", min(strengths[high]), max(strengths[low]))
          for low, high in pairwise(STRESSES))]
    return outcome
