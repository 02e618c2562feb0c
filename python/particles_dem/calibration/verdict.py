"""Judges a finished fit, and says why."""

import math
from collections import Counter

import numpy as np

from .fitting import Fit
from .result import Calibration, Check, Status
from .space import Array, Mask


def judge(fit: Fit) -> Calibration:
    search, found = fit.search, fit.confirmation
    acceptable = search.acceptable()
    ends = list(zip(acceptable.min(axis=0), acceptable.max(axis=0)))
    intervals = {span.name: (span.at(low), span.at(high)) for span, (low, high) in zip(fit.ranges, ends)}
    loose, why_loose = _looseness(fit, acceptable)
    uncertainty = {span.name: math.inf if is_loose else (span.at(share + 1e-6) - span.at(share)) * 1e6 * float(error)
                   for span, share, error, is_loose
                   in zip(fit.ranges, search.best, search.deviations(search.error), loose)}

    means = fit.overview().estimate(fit.points()[np.isfinite(fit.figures()).all(axis=1)])[0]
    checks = {target.name: Check(target.value, float(search.tolerances[i]), float(found.means[i]),
                                 float(found.errors[i]), float(found.scatter[i]), bool(fit.meets()[i]),
                                 (float(means[:, i].min()), float(means[:, i].max())))
              for i, target in enumerate(fit.targets)}

    status: Status
    if fit.is_out_of_reach():
        status, notes = "out of reach", _why_out_of_reach(fit, checks)
    elif not fit.meets().all():
        status, notes = "not confirmed", _why_not_confirmed(fit, checks)
    elif loose.any():
        status, notes = "not fixed", [f"the values meet the targets, but so do others, as {why_loose}."]
        notes += [f"{name} can lie between {low:.4g} and {high:.4g}."
                  for (name, (low, high)), is_loose in zip(intervals.items(), loose) if is_loose]
        notes += ["Add a target from another kind of test, or set a value and fit the rest."]
    else:
        status, notes = "met", [f"{found.sound} fresh seeds meet the targets, after {len(fit.trials)} runs in all."]
    notes[0] = f"{status.capitalize()}: {notes[0]}"

    if found.sound > 1 and not found.scatter.any():
        notes.append("Every seed gave the same figures, as with a snapshot or a scene with nothing random in it. "
                     "So the errors do not allow for another packing of the grains.")
    failures = Counter(trial.failure for trial in fit.trials if trial.failure)
    if failures:
        notes.append(f"{failures.total()} of {len(fit.trials)} runs failed and were left out, such as this one: "
                     f"{failures.most_common(1)[0][0]}")
    return Calibration(status, dict(zip(intervals, found.values)), uncertainty, intervals, checks, notes,
                       fit.trials, fit)


def _looseness(fit: Fit, acceptable: Array) -> tuple[Mask, str]:
    """Which values the targets leave open, and why."""
    search = fit.search
    spans = np.ptp(acceptable, axis=0)
    notable = spans >= spans.max() / 4
    if len(fit.ranges) > len(fit.targets):
        return notable, "there are more values than targets"

    alike = search.alike()
    lengths = np.ptp(alike, axis=0)

    # A flat valley counts even if it is short, where only the ends of the ranges stop it.
    at_an_end = np.any((alike == 0) | (alike == 1), axis=1)
    cut_short = at_an_end[alike.argmin(axis=0)] & at_an_end[alike.argmax(axis=0)]
    flat = search.deviations(search.resolution) > 0.5
    loose = (spans > 0.9) | (lengths > 0.6) | (lengths > 0.2) & flat & cut_short
    loose |= [search.is_on_plateau(i) for i in range(len(loose))]
    if loose.any():
        loose |= search.deviations(search.error) > 1
        idle = [span.name for i, span in enumerate(fit.ranges) if loose[i] and search.is_idle(i)]
        if idle:
            return loose, f"{' and '.join(idle)} {'has' if len(idle) == 1 else 'have'} too little effect on them"
    if search.is_divided(acceptable):
        return loose | notable, "there is more than one solution in the ranges"
    return loose, "a change in one value makes up for a change in another" if len(spans) > 1 else \
        "they change little with it"


def _why_out_of_reach(fit: Fit, checks: dict[str, Check]) -> list[str]:
    beyond = [f"{name} is to be {check.target:.6g}, but the ranges give {check.reach[0]:.4g} to {check.reach[1]:.4g}."
              for name, check in checks.items()
              if not check.reach[0] - check.tolerance <= check.target <= check.reach[1] + check.tolerance]
    notes = beyond or ["the ranges can give each target, but not all at once." if len(checks) > 1 else
                       "the figure passes the target by, in a jump or where runs fail."]
    notes.append("The nearest values give " +
                 ", ".join(f"{name} {check.mean:.4g}" for name, check in checks.items()) + ".")
    return notes + [f"{span.name} is at the {'lower' if value == span.low else 'upper'} end of its range."
                    for span, value in zip(fit.ranges, fit.confirmation.values) if value in (span.low, span.high)]


def _why_not_confirmed(fit: Fit, checks: dict[str, Check]) -> list[str]:
    found = fit.confirmation
    if not found.is_sound:
        return [f"{found.seeds - found.sound} of {found.seeds} fresh seeds failed at the best values."]
    notes = [f"fresh seeds give {name} {check.mean:.5g} +- {check.error:.2g}, which is not safely within "
             f"{check.tolerance:.3g} of {check.target:.6g}" for name, check in checks.items() if not check.met]
    advice = ("The response may jump there: look at its plot." if fit.misses().any() else
              f"Allow more than {len(fit.trials)} runs with max_runs, or widen the tolerance.")
    return ["; ".join(notes) + ".", advice]
