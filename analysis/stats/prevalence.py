"""The share of speakers whose true effect reaches some size, when each one's is seen through noise.

The true effects may have any distribution (Kiefer & Wolfowitz 1956), which EM fits on a grid (Laird 1978). The interval
has the shares that a likelihood-ratio test does not reject.
"""

import numpy as np
from scipy import special

from .results import ALPHA, Interval

SHARES = np.linspace(0, 1, 101)
POINTS_ON_EACH_SIDE = 20
STEPS = 100
LEAST_RELATIVE_ERROR = 0.05  # Speakers with no noise at all would fall between the grid's points.


def _profile(size: np.ndarray, error: np.ndarray, least: float) -> np.ndarray:
    """For each of SHARES, the log likelihood of the best distribution with that share above `least`."""
    reach = max(np.abs(size - least).max(), 1e-9)
    # The points are closest together near the line, where they decide most.
    distances = reach * np.linspace(0, 1, POINTS_ON_EACH_SIDE) ** 1.5
    points = least + np.concatenate([-distances, distances])
    error = np.maximum(error, LEAST_RELATIVE_ERROR * reach)
    likelihood = np.exp(-0.5 * ((size[:, None] - points) / error[:, None]) ** 2) + 1e-30  # [speaker, point]

    side_mass = np.array([1 - SHARES, SHARES]).T[:, :, None]
    within_side = np.full((len(SHARES), 2, POINTS_ON_EACH_SIDE), 1 / POINTS_ON_EACH_SIDE)

    def marginal() -> np.ndarray:
        return (side_mass * within_side).reshape(len(SHARES), -1) @ likelihood.T

    for _ in range(STEPS):
        within_side *= ((1 / marginal()) @ likelihood).reshape(within_side.shape)
        within_side /= within_side.sum(axis=2, keepdims=True)
        within_side += 1e-30  # Numbers near underflow are slow.
    return np.log(marginal()).sum(axis=1)


def share_reaching(size: np.ndarray, error: np.ndarray, least: float) -> Interval:
    profile = _profile(size, error, least)
    shortfall = profile.max() - profile
    plausible = SHARES[shortfall < special.chdtri(1, ALPHA) / 2].round(2)
    return Interval(float(SHARES[profile.argmax()].round(2)), float(plausible[0]), float(plausible[-1]))
