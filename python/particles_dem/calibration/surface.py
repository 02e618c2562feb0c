"""A smooth response surface through scattered runs: Gaussian process regression, with a Matérn 5/2 kernel."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve, solve_triangular
from scipy.optimize import minimize

from .space import Array, Window


def _matern(offsets: Array) -> tuple[Array, Array]:
    """The correlation, and its derivative by an offset over minus that offset."""
    r = np.sqrt(5 * np.einsum("ijk,ijk->ij", offsets, offsets))
    decay = np.exp(-r)
    return (1 + r + r * r / 3) * decay, 5 / 3 * (1 + r) * decay


class Surface:
    """The mean of one figure over a window. The runs decide how smooth it is, and how much of them is scatter."""

    def __init__(self, points: Array, figures: Array, window: Window) -> None:
        # An energy or a rate may span decades, of which a straight scale would show only the top one.
        self._logarithmic = bool(figures.min() > 0 and figures.max() > 100 * figures.min())
        heights = np.log(figures) if self._logarithmic else figures
        self._level = float(heights.mean())
        self._unit = float(heights.std()) or 1e-9 * (abs(self._level) or 1)
        heights = (heights - self._level) / self._unit

        # Runs at one point count as their mean and their spread, which keeps the matrices small.
        self._points, group, self._counts = np.unique(points, axis=0, return_inverse=True, return_counts=True)
        self._means = np.bincount(group.ravel(), heights) / self._counts
        self._spread = float(np.sum((heights - self._means[group.ravel()]) ** 2))
        self._repeats = len(heights) - len(self._means)

        # The logarithms of the lengths, the amplitude and the scatter, with normal priors. These favour
        # a surface that bends little within the window, so that a few runs are not followed into their noise.
        lengths = np.log(window.width)
        self._prior = np.array([*(lengths + 0.7), 0.7, -2.0])
        self._prior_width = np.array([*np.ones_like(lengths), 1.5, 3.0])
        bounds = [*zip(lengths - 3, lengths + 5), (-4, 4), (-8, 1)]

        # From the prior alone, the search can end on a flat surface that takes a peak for scatter.
        starts = self._prior, np.array([*(lengths - 1), 0, -1])
        fits = [minimize(self._cost, start, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-5) for start in starts]
        self._adopt(min(fits, key=lambda fit: float(fit.fun)).x)

    def _adopt(self, logarithms: Array) -> tuple[Array, Array, Array]:
        self._lengths = np.exp(logarithms[:-2])
        self._variance, self._noise = np.exp(2 * logarithms[-2:])
        offsets = self._offsets(self._points)
        correlation, slope = _matern(offsets)
        diagonal = self._noise / self._counts + 1e-12 * self._variance
        self._factor = cho_factor(self._variance * correlation + np.diag(diagonal), lower=True)
        self._weights = cho_solve(self._factor, self._means)
        return offsets, correlation, slope

    def _cost(self, logarithms: Array) -> tuple[float, Array]:
        """Minus the logarithm of the posterior, and its gradient."""
        offsets, correlation, slope = self._adopt(logarithms)
        from_prior = (logarithms - self._prior) / self._prior_width
        cost = (self._means @ self._weights + self._spread / self._noise + from_prior @ from_prior) / 2
        cost += np.log(np.diag(self._factor[0])).sum() + self._repeats * logarithms[-1]

        excess = cho_solve(self._factor, np.eye(len(self._means))) - np.outer(self._weights, self._weights)
        by_lengths = self._variance / 2 * np.einsum("ij,ijk->k", excess * slope, offsets * offsets)
        by_amplitude = self._variance * np.sum(excess * correlation)
        by_scatter = self._noise * np.sum(np.diag(excess) / self._counts) + self._repeats - self._spread / self._noise
        return float(cost), np.array([*by_lengths, by_amplitude, by_scatter]) + from_prior / self._prior_width

    def _offsets(self, points: Array) -> Array:
        return np.asarray((points[:, None, :] - self._points) / self._lengths)

    def _figures(self, correlation: Array) -> tuple[Array, Array]:
        """The figures, and their derivatives by the scaled heights."""
        heights = self._level + self._unit * self._variance * (correlation @ self._weights)
        if self._logarithmic:
            figures = np.exp(heights + self._unit ** 2 * self._noise / 2)  # the mean of a log-normal
            return figures, self._unit * figures
        return heights, np.full_like(heights, self._unit)

    def tangent(self, points: Array) -> tuple[Array, Array]:
        """The mean figure at each point, and its gradient."""
        offsets = self._offsets(points)
        correlation, slope = _matern(offsets)
        figures, stretch = self._figures(correlation)
        gradients = -self._variance * np.einsum("ij,ijk->ik", slope * self._weights, offsets) / self._lengths
        return figures, stretch[:, None] * gradients

    def estimate(self, points: Array) -> tuple[Array, Array, Array]:
        """The mean figure at each point, its standard error, and the standard deviation between seeds."""
        correlation, _ = _matern(self._offsets(points))
        figures, stretch = self._figures(correlation)
        known = solve_triangular(self._factor[0], self._variance * correlation.T, lower=True)
        errors = np.sqrt(np.maximum(self._variance - np.sum(known * known, axis=0), self._noise / 1e6))

        # The noise also takes up what the surface cannot follow, which runs at one point show not to be scatter.
        scatter = min(self._noise, 2 * self._spread / self._repeats) if self._repeats >= 3 else self._noise
        return figures, stretch * errors, stretch * np.sqrt(scatter)
