"""What a Python user would write to find a graph. Positions are [sample, agent, axis]."""

from itertools import pairwise

import numpy as np
import ruptures
import scipy.optimize
from numpy.typing import NDArray
from statsmodels.tsa.statespace.varmax import VARMAX
from tigramite.data_processing import DataFrame
from tigramite.independence_tests.parcorr import ParCorr
from tigramite.pcmci import PCMCI

from harness import Floats, Graphs

Adjacency = NDArray[np.bool_]
"""Row i holds whom agent i follows."""

RIDGE = 0.01
"""The λ of Liu et al."""
SIGNIFICANCE = 0.001
SHORTEST_SEGMENT = 30


def fixed(adjacency: Adjacency, first: int = 0) -> Graphs:
    return [(first, {(i, j) for i, j in np.argwhere(adjacency).tolist() if i != j})]


def strong(weights: Floats) -> Adjacency:
    """The upper cluster of an exact 2-means on the entries off the diagonal."""
    ordered = np.sort(weights[~np.eye(len(weights), dtype=bool)])
    below = np.arange(1, ordered.size)
    centred_sums = np.cumsum(ordered - ordered.mean())[:-1]
    between_clusters = centred_sums**2 / (below * (ordered.size - below))
    upper: Adjacency = weights > ordered[between_clusters.argmax()]
    return upper


def with_intercept(track: Floats) -> Floats:
    return np.column_stack([track, np.ones(len(track))])


def ridge_perron(positions: Floats) -> Floats:
    """The regression of Liu et al.'s Algorithm 1, averaged over the axes."""
    _, agents, axes = positions.shape
    total: Floats = np.zeros((agents, agents))
    for axis in range(axes):
        before, after = with_intercept(positions[:-1, :, axis]), np.ascontiguousarray(positions[1:, :, axis])
        total += np.linalg.solve(before.T @ before + RIDGE * np.eye(agents + 1), before.T @ after)[:-1].T
    total /= axes
    return total


def l2ls(positions: Floats) -> Adjacency:
    return strong(ridge_perron(positions))


def distance_curve(positions: Floats, window: int) -> Floats:
    """DWLS up to its slicing: a fit for each window, and the distance from each to the next."""
    samples, agents, _ = positions.shape
    fits = np.array([ridge_perron(positions[first : first + window + 1]) for first in range(samples - window)])
    curve: Floats = np.abs(np.diff(fits, axis=0))[:, ~np.eye(agents, dtype=bool)].mean(axis=1)
    return curve


def nnls(positions: Floats) -> Adjacency:
    """Each agent's steps, regressed on its gaps to the others with weights that are not negative."""
    agents = positions.shape[1]
    places, steps = (
        (part - part.mean(axis=0)).swapaxes(1, 2).reshape(-1, agents)
        for part in (positions[:-1], np.diff(positions, axis=0))
    )
    rows = [scipy.optimize.nnls(places - places[:, [agent]], steps[:, agent])[0] for agent in range(agents)]
    return strong(np.array(rows))


def pcmci(positions: Floats) -> Adjacency:
    """Significant positive links at lag 1, by partial correlation, with each axis as a data set."""
    data = DataFrame(np.moveaxis(positions - positions.mean(axis=0), 2, 0).copy(), analysis_mode="multiple")
    result = PCMCI(data, ParCorr()).run_pcmci(tau_min=1, tau_max=1, pc_alpha=0.05)
    causes: Adjacency = (result["p_matrix"][..., 1] < SIGNIFICANCE) & (result["val_matrix"][..., 1] > 0)
    return causes.T


def varmax(positions: Floats) -> Adjacency:
    """A first-order state-space model with sensor noise for each axis, by maximum likelihood."""
    transitions = []
    for track in np.moveaxis(positions, 2, 0):
        model = VARMAX(
            track, order=(1, 0), error_cov_type="diagonal", measurement_error=True, enforce_stationarity=False
        )
        # The Perron matrix has the eigenvalue 1, so there is no stationary state to start from.
        model.ssm.initialize_approximate_diffuse()
        transitions.append(model.fit(maxiter=500, disp=False).coefficient_matrices_var[0])
    return strong(np.mean(transitions, axis=0))


class StepCost(ruptures.base.BaseCost):  # type: ignore[misc]
    """The squared residuals of one linear law over a stretch."""

    model = "step"
    min_size = SHORTEST_SEGMENT

    def __init__(self, positions: Floats) -> None:
        self.tracks = [(with_intercept(track[:-1]), track[1:]) for track in np.moveaxis(positions, 2, 0)]

    def fit(self, signal: Floats) -> "StepCost":
        self.signal = signal
        return self

    def error(self, start: int, end: int) -> float:
        fits = (np.linalg.lstsq(before[start:end], after[start:end]) for before, after in self.tracks)
        return float(sum(residuals.sum() for _, residuals, _, _ in fits))


def segmented_nnls(positions: Floats, switches: int) -> Graphs:
    """The best cuts by ruptures, which is told their number, and NNLS between them."""
    search = ruptures.Dynp(custom_cost=StepCost(positions), jump=5)
    ends = search.fit(positions[:-1, :, 0]).predict(switches)
    return [graph for first, end in pairwise([0, *ends]) for graph in fixed(nnls(positions[first : end + 1]), first)]
