"""Standard errors and Satterthwaite's degrees of freedom, from differences of the exact gradient."""

from dataclasses import dataclass

import numpy as np

from .kernel.problem import FittingProblem
from .kernel.search import Optimum, probe
from .optimum import one_thread

STEP = 2e-5


@dataclass(frozen=True)
class Uncertainty:
    covariance: np.ndarray  # of the coefficients
    # For a linear model: [source, coefficient, coefficient], how far one standard error of each independent source
    # of doubt about the variances moves the covariance.
    wobble: np.ndarray | None = None

    def degrees_of_freedom(self, contrasts: np.ndarray) -> np.ndarray:
        """Satterthwaite's value for each row of weights on the coefficients; infinite outside linear models."""
        if self.wobble is None:
            return np.full(len(contrasts), np.inf)
        variances = ((contrasts @ self.covariance) * contrasts).sum(axis=-1)
        shifts = ((contrasts @ self.wobble) * contrasts).sum(axis=-1)
        return 2 / ((shifts / variances) ** 2).sum(axis=0)


def uncertainty_given_variances(problem: FittingProblem, optimum: Optimum, to_coefficients: np.ndarray) -> Uncertainty:
    with one_thread(problem):
        _, _, covariances = probe(problem, optimum.parameters[None].copy(), optimum.u)
    return Uncertainty(to_coefficients @ covariances[0] @ to_coefficients.T)


def measure_uncertainty(problem: FittingProblem, optimum: Optimum, to_coefficients: np.ndarray) -> Uncertainty:
    centre = optimum.parameters
    variances = len(problem.entries)
    steps = np.full(len(centre), STEP)
    steps[:variances] *= (10 if problem.linear else 1) * np.maximum(np.abs(centre[:variances]), 1)
    with one_thread(problem):
        _, gradients, covariances = probe(problem, np.concatenate([centre[None], centre + np.diag(steps)]), optimum.u)
    hessian = (gradients[1:] - gradients[0]) / steps[:, None]
    hessian = (hessian + hessian.T) / 2

    # Where a variance is zero or can't be identified the objective is flat, and the direction adds no doubt.
    curvatures, directions = np.linalg.eigh(
        hessian[:variances, :variances] * np.outer(steps, steps)[:variances, :variances]
    )
    curved = curvatures > 1e-5 * max(curvatures[-1], STEP**2)
    spread = steps[:variances, None] * directions[:, curved] / np.sqrt(curvatures[curved])

    if problem.linear:
        covariances = to_coefficients @ covariances @ to_coefficients.T
        derivatives = (covariances[1:] - covariances[0]) / steps[:, None, None]
        residual_degrees = len(problem.y) - (len(problem.x) if problem.reml else 0)
        from_residual = covariances[:1] * np.sqrt(2 / residual_degrees)
        from_random_effects = np.einsum("ks,kij->sij", spread, derivatives)
        return Uncertainty(covariances[0], np.concatenate([from_random_effects, from_residual]))

    borrowed = hessian[variances:, :variances] @ spread
    own = hessian[variances:, variances:]
    curvatures, directions = np.linalg.eigh(own - borrowed @ borrowed.T)
    if curvatures[0] <= 0:  # Like lme4, fall back on treating the variances as known.
        curvatures, directions = np.linalg.eigh(own)
    half = to_coefficients @ directions / np.sqrt(np.maximum(curvatures, 1e-10))
    return Uncertainty(half @ half.T)
