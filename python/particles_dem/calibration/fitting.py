"""Chooses the runs of a calibration, batch by batch. It knows nothing of scenes: `run` gives it their figures.

The first batch covers the ranges. Each later one covers the region that the surfaces have not ruled out, and the
surfaces are fitted anew in a window around that. Once the best point is known well enough, fresh seeds run there."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .result import CalibrationError, Trial
from .search import Search, Target, spread_over
from .space import Array, Range, Window

Values = tuple[float, ...]

# Runs each of the values with its seed. For each it gives the targets' figures, and why any of them is NaN.
Runner = Callable[[Sequence[tuple[Values, int]]], Sequence[tuple[Sequence[float], str]]]


@dataclass(frozen=True)
class Confirmation:
    """Fresh seeds at one set of values. No surface has seen them when they are judged."""

    values: Values
    seeds: int
    sound: int  # how many gave all their figures
    means: Array
    scatter: Array
    errors: Array

    @property
    def is_sound(self) -> bool:
        return 4 * self.sound >= 3 * self.seeds


class Fit:
    """Making one makes all its runs, at most `budget` of them."""

    def __init__(self, ranges: Sequence[Range], targets: Sequence[Target], run: Runner, *, batch: int, budget: int,
                 seed: int = 1, say: Callable[[str], object] = lambda line: None,
                 log: Callable[[Sequence[Trial]], None] = lambda trials: None) -> None:
        self.ranges, self.targets = ranges, targets
        self.trials: list[Trial] = []
        self._runner, self._batch, self._budget, self._first_seed = run, batch, budget, seed
        self._say, self._log = say, log
        self._goals = np.array([target.value for target in targets])
        self._fewest_seeds = max(4, batch // 2)

        # A large batch repeats its points, which measures the scatter and keeps the surfaces quick to fit.
        self._points_per_batch = min(batch, 16 * len(ranges))

        self._explore()
        self._spans = np.nanmax(self.figures(), axis=0) - np.nanmin(self.figures(), axis=0)
        self.search = self.overview()
        while True:
            while self._can_refine():
                self._refine()
                if self._is_settled():
                    break
            self.confirmation = self._confirm()
            if self.meets().all() or self.is_out_of_reach() or not self._can_refine():
                break
            self.search = self._search(self.search.window)
        del self._runner, self._say, self._log  # so that a result can be pickled

    def points(self) -> Array:
        return np.array([[span.share_of(trial.values[span.name]) for span in self.ranges] for trial in self.trials])

    def figures(self) -> Array:
        return np.array([list(trial.figures.values()) for trial in self.trials])

    def overview(self) -> Search:
        """The surfaces over the whole of the ranges."""
        return Search(self.points(), self.figures(), self.targets, self._spans, Window.whole(len(self.ranges)))

    def meets(self) -> Array:
        """For each target, whether the fresh seeds are within its tolerance, with a standard error to spare."""
        found = self.confirmation
        close = np.abs(found.means - self._goals) + found.errors <= self.search.tolerances
        return np.asarray(close & (found.errors <= self.search.tolerances / 2) & found.is_sound)

    def misses(self) -> Array:
        """For each target, whether the fresh seeds are outside its tolerance by more than chance."""
        found = self.confirmation
        return np.asarray(np.abs(found.means - self._goals) - 2 * found.errors > self.search.tolerances)

    def is_out_of_reach(self) -> bool:
        """The surfaces and the fresh seeds must agree, and the search must not have been held back by its window."""
        search = self.search
        expected = np.any(search.miss - 2 * search.error > 1) and not search.window.cuts_off(search.best)
        return bool(expected and self.misses().any())

    def _search(self, window: Window) -> Search:
        """Runs that miss far more than most in the window are left out, as if they had failed.

        A column that stands at 90° in a corner of the window would warp the surface of the heaps."""
        points, figures = self.points(), self.figures()
        misses = np.abs(figures - self._goals)
        near = misses[window.is_near(points) & np.isfinite(misses).all(axis=1)]
        if len(near) >= self._points_per_batch:
            figures[misses > 10 * (np.median(near, axis=0) + self.search.tolerances)] = math.nan
        return Search(points, figures, self.targets, self._spans, window)

    def _run(self, stage: str, points: Array, count: int, window: Window) -> list[Trial]:
        """Takes the points in turn. Every run has a seed of its own, so that no seed's luck shifts a whole surface."""
        seeds = itertools.count(self._first_seed + len(self.trials))
        cases = [(window.values_at(points[i % len(points)], self.ranges), next(seeds)) for i in range(count)]
        batch = self.trials[-1].batch + 1 if self.trials else 1
        names = [span.name for span in self.ranges]
        self._say(f"batch {batch}: {stage}, {count} runs, " + ", ".join(
            f"{name} {min(column):.4g}" + (f" to {max(column):.4g}" if max(column) > min(column) else "")
            for name, column in zip(names, zip(*(values for values, _ in cases)))))
        trials = [Trial(batch, stage, seed, dict(zip(names, values)),
                        {target.name: figure if math.isfinite(figure) else math.nan
                         for target, figure in zip(self.targets, figures)}, failure)
                  for (values, seed), (figures, failure) in zip(cases, self._runner(cases), strict=True)]
        self.trials += trials
        self._log(self.trials)
        return trials

    def _explore(self) -> None:
        """With the corners, where there is room, as the ends of what can be reached mostly lie there."""
        whole, count = Window.whole(len(self.ranges)), self._points_per_batch
        corners = np.array(list(itertools.product((0.0, 1.0), repeat=len(self.ranges))))
        if len(corners) > count // 2:
            corners = corners[:0]
        self._run("explore", np.vstack([corners, spread_over(whole, count - len(corners))]), self._batch, whole)
        sound = int(np.isfinite(self.figures()).all(axis=1).sum())
        if sound < len(self.ranges) + 2:
            failures = Counter(trial.failure for trial in self.trials if trial.failure)
            raise CalibrationError(f"{len(self.trials) - sound} of the first {len(self.trials)} runs failed, "
                                   f"which leaves too few to fit: {failures.most_common(1)[0][0]}")

    def _refine(self) -> None:
        """Half of the batch outlines the plausible region, a quarter is at the best point, and a quarter anywhere."""
        # Doubt that two batches have left elsewhere is mostly misfit, as to a jump, which a smaller window cures.
        plausible, count = self.search.plausible(anywhere=self.trials[-1].batch <= 2), self._points_per_batch
        window = self.search.window.around(plausible)
        points = np.vstack([np.tile(self.search.best, (count // 4, 1)),
                            window.far_apart(plausible, count - 2 * (count // 4)),
                            spread_over(window, len(self.trials) + count // 4)[len(self.trials):]])
        self._run("refine", points, min(self._batch, self._spare()), window)
        self.search = self._search(window)

    def _is_settled(self) -> bool:
        """Whether the best point is known as well as one batch can tell, or is plainly far from the targets."""
        search = self.search
        if search.window.cuts_off(search.best):
            return False
        wanted = max(min(0.4, 1.4 / math.sqrt(self._batch)), (search.miss.max() - 1) / 4)
        return bool(search.error.max() <= wanted)

    def _seeds_to_confirm(self) -> int:
        """Enough for a standard error of a third of the tolerance, within a third of the budget."""
        needed = math.ceil(float(np.max(3 * self.search.scatter / self.search.tolerances)) ** 2)
        return max(self._fewest_seeds, min(needed, self._budget // 3))

    def _spare(self) -> int:
        return self._budget - len(self.trials) - self._seeds_to_confirm()

    def _can_refine(self) -> bool:
        return self._spare() >= self._batch // 2

    def _confirm(self) -> Confirmation:
        count = min(self._seeds_to_confirm(), self._budget - len(self.trials))
        trials = self._run("confirm", self.search.best[None], count, self.search.window)
        figures = self.figures()[-count:]
        figures = figures[np.isfinite(figures).all(axis=1)]
        means, scatter = np.full((2, len(self.targets)), math.nan)
        if len(figures) > 1:
            means, scatter = figures.mean(axis=0), (figures - figures[0]).std(axis=0, ddof=1)  # 0 if all agree
        return Confirmation(tuple(trials[0].values.values()), count, len(figures), means, scatter,
                            scatter / math.sqrt(max(len(figures), 1)))
