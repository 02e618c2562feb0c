"""Where in a window the response surfaces meet the targets. It takes no runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.stats import qmc

from .space import Array, Mask, Window
from .surface import Surface


@dataclass(frozen=True)
class Target:
    name: str
    value: float
    tolerance: float | None = None

    def tolerance_for(self, scatter: float, span: float) -> float:
        """By default a target is met as closely as one seed agrees with the rest, but to between 1 and 5 %."""
        size = abs(self.value) or span or 1
        return self.tolerance or min(max(scatter, 0.01 * size), 0.05 * size)


def spread_over(window: Window, count: int) -> Array:
    return np.asarray(window.low + window.width * qmc.Halton(len(window.low), scramble=False).random(count + 1)[1:])


class Search:
    """The surfaces of all targets over a window, and the best point on them. Misses and errors are in tolerances."""

    def __init__(self, points: Array, figures: Array, targets: Sequence[Target], spans: Array, window: Window) -> None:
        """`spans` are those of the figures over the whole ranges."""
        self.window = window
        self._goals = np.array([target.value for target in targets])
        self._tried = KDTree(points / window.width)
        self._sound = np.isfinite(figures).all(axis=1)

        inside = window.is_near(points)
        self.surfaces = []
        for column in figures.T:
            known = np.isfinite(column)
            used = known & inside if np.sum(known & inside) > len(window.low) + 2 else known
            self.surfaces.append(Surface(points[used], column[used], window))

        self._starts = spread_over(window, 64 * len(window.low))
        known_points = np.unique(np.clip(points[self._sound], window.low, window.high), axis=0)

        # A default tolerance follows the scatter at the best point, which in turn follows the tolerances.
        self.tolerances = np.array([target.tolerance_for(0, span) for target, span in zip(targets, spans)])
        self.best = self._best_of(known_points)
        self.scatter = self.estimate(self.best[None])[2][0]
        self.tolerances = np.array([target.tolerance_for(scatter, span)
                                    for target, scatter, span in zip(targets, self.scatter, spans)])
        self.resolution = np.clip(self.scatter / self.tolerances, 0.25, 1)  # the least difference that counts
        self._solutions = self._descend(self._starts, 0)
        self.best = self._best_of(np.vstack([self._solutions, known_points]))
        self._even_out()
        (self.miss,), (self.error,) = self._misses(self.best[None])

    def estimate(self, points: Array) -> Array:
        """Means, standard errors and scatters, each with a row for a point and a column for a target."""
        return np.stack([surface.estimate(points) for surface in self.surfaces], axis=-1)

    def _misses(self, points: Array) -> tuple[Array, Array]:
        means, errors, _ = self.estimate(points)
        return np.abs(means - self._goals) / self.tolerances, errors / self.tolerances

    def _tangents(self, points: Array) -> tuple[Array, Array]:
        means, gradients = (np.stack(part, axis=1) for part in zip(*(s.tangent(points) for s in self.surfaces)))
        return (means - self._goals) / self.tolerances, gradients / self.tolerances[:, None]

    def _runnable(self, points: Array) -> Mask:
        """Whether most of the nearest runs gave their figures. All are, if none is."""
        _, nearest = self._tried.query(points / self.window.width, k=3)
        runnable: Mask = np.take(self._sound, nearest).sum(axis=1) >= 2
        return runnable if runnable.any() else ~runnable

    def _best_of(self, points: Array) -> Array:
        """The least expected square of the miss. So of equal solutions it is the one that is best known."""
        points = points[self._runnable(points)]
        misses, errors = self._misses(points)
        return np.array(points[np.argmin(np.sum(misses ** 2 + errors ** 2, axis=1))])

    def _even_out(self) -> None:
        """Least squares may miss one target, though all can be met at the cost of the others."""
        both = np.vstack([self.best, self._descend(self.best[None], 0.7)])
        before, after = self._misses(both)[0].max(axis=1)
        if before > 0.7 and after < min(before, 1) and self._runnable(both)[1]:
            self.best = both[1]

    def _descend(self, starts: Array, slack: Array | float) -> Array:
        """Moves each start until no miss exceeds its slack, or as near as it gets: Levenberg-Marquardt on all at once.

        One call of SciPy's for each of the hundreds of starts would take longer than a batch of runs on a GPU."""
        window, points = self.window, starts.copy()

        def excess(at: Array) -> tuple[Array, Array]:
            misses, gradients = self._tangents(at)
            over = misses - np.clip(misses, -slack, slack)
            return over, gradients * window.width * (over != 0)[:, :, None]

        over, jacobians = excess(points)
        damping = np.full(len(points), 0.01)
        moving = np.arange(len(points))
        for _ in range(60):
            at, jacobian = points[moving], jacobians[moving]
            uphill = np.einsum("ij,ijk->ik", over[moving], jacobian)
            free = ~((at <= window.low) & (uphill > 0) | (at >= window.high) & (uphill < 0))
            jacobian = jacobian * free[:, None, :]
            normal = jacobian.transpose(0, 2, 1) @ jacobian
            size = damping[moving] * np.trace(normal, axis1=1, axis2=2) + 1e-12
            steps = np.linalg.solve(normal + size[:, None, None] * np.eye(at.shape[1]), (uphill * free)[:, :, None])
            tried = np.clip(at - steps[:, :, 0] * window.width, window.low, window.high)

            new_over, new_jacobians = excess(tried)
            better = np.sum(new_over ** 2, axis=1) < np.sum(over[moving] ** 2, axis=1)
            taken = moving[better]
            points[taken], over[taken], jacobians[taken] = tried[better], new_over[better], new_jacobians[better]
            damping[moving] = np.maximum(damping[moving] * np.where(better, 0.2, 8), 1e-12)
            moving = moving[(np.abs(steps).max(axis=(1, 2)) > 1e-6) & (np.abs(over[moving]).max(axis=1) > 1e-3)]
            if not moving.size:
                break
        return points

    def _region(self, slack: Array, doubt: float) -> Array:
        """Points on the outline of the region where no miss exceeds its slack by `doubt` standard errors, or in it."""
        starts = np.vstack([self._starts, np.clip(2 * self._starts - self.window.low - self.window.width / 2,
                                                  self.window.low, self.window.high)])
        points = self._descend(starts, slack + doubt * self.error)
        points = np.vstack([points, starts, self._solutions])
        misses, errors = self._misses(points)
        within = np.all(misses <= 1.02 * (slack + doubt * errors), axis=1) & self._runnable(points)
        return np.vstack([self.best, points[within]])

    def plausible(self, anywhere: bool) -> Array:
        """Where more runs may yet do as well as the best point: given the errors `anywhere`, or only its scatter."""
        if anywhere:
            return self._region(self.miss + 1, 2)
        return self._region(self.miss + 1 + np.minimum(3 * self.error, self.scatter / self.tolerances), 0)

    def acceptable(self) -> Array:
        """Where the targets are met, or missed no more than at the best point."""
        return self._region(np.maximum(self.miss, 1), 0)

    def alike(self) -> Array:
        """Where the figures can hardly be told from those of the best point."""
        return self._region(self.miss + self.resolution, 0)

    def is_divided(self, region: Array) -> bool:
        """Whether it has parts between which every straight way leads well out of it."""
        points = np.vstack([self.best, self.window.far_apart(region, 23)])
        blocked = np.zeros(len(points) ** 2, bool)
        for share in (0.25, 0.5, 0.75):
            misses, errors = self._misses(np.vstack([point + share * (points - point) for point in points]))
            blocked |= np.any(misses - 2 * errors > 2 * np.maximum(self.miss, 1), axis=1)
        return bool(connected_components(~blocked.reshape(len(points), -1), directed=False)[0] > 1)

    def _leeway(self, value: int, slack: float) -> float:
        """The share of its range that one value alone can cross from the best point, within so many tolerances."""
        line = np.tile(self.best, (101, 1))
        line[:, value] = np.linspace(self.window.low[value], self.window.high[value], len(line))
        within = np.all(self._misses(line)[0] <= slack * np.maximum(self.miss, 1), axis=1)
        return float(within.mean() * self.window.width[value])

    def is_idle(self, value: int) -> bool:
        return self._leeway(value, 1) > 0.4

    def is_on_plateau(self, value: int) -> bool:
        """Whether the figures level off at the targets. On a slope, wider tolerances would give far more leeway."""
        narrow, wide = self._leeway(value, 1), self._leeway(value, 3)
        return bool(narrow > 0.3 and wide < min(1.3 * narrow, 0.99 * self.window.width[value]))

    def deviations(self, errors: Array) -> Array:
        """How far errors in the figures, in tolerances, move the best point. Huge where the figures do not hold it."""
        jacobian = self._tangents(self.best[None])[1][0]
        normal = jacobian.T @ jacobian
        floor = 1e-12 * (1 + np.trace(normal))
        inverse = np.linalg.inv(normal + floor * np.eye(len(normal)))
        unheld = np.sqrt(floor) * np.linalg.norm(inverse, axis=1) * errors.max()  # where the figures do not change
        return np.asarray(np.hypot(np.linalg.norm(inverse @ jacobian.T * errors, axis=1), unheld))
