"""Fitting scores to held-out rows: a temperature for probabilities, and weights for an ensemble."""

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax

_PULL_TO_USUAL_WEIGHTS = 2.0


def log_loss(scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Each row's loss under the softmax of its scores."""
    return np.asarray(-log_softmax(scores, axis=1)[np.arange(len(targets)), targets])


def fit_temperature(scores: np.ndarray, targets: np.ndarray, usual: float) -> float:
    """The temperature that suits held-out scores best. The best-scored class stays the likeliest.

    A log-normal prior around `usual` keeps a few rows that all came out right from claiming certainty.
    """

    def loss(shift: float) -> float:
        return float(log_loss(scores / (usual * np.exp(shift)), targets).sum() + shift**2 / 2)

    return float(usual * np.exp(minimize_scalar(loss, bounds=(-6, 6), method="bounded").x))


def fit_weights(scores: np.ndarray, targets: np.ndarray, row_weights: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Positive weights for `scores` by row, class and member, drawn toward the `usual` proportions."""

    def loss(shifts: np.ndarray) -> float:
        prior = _PULL_TO_USUAL_WEIGHTS * len(shifts) * shifts.var() + shifts.mean() ** 2
        return float(row_weights @ log_loss(scores @ (usual * np.exp(shifts)), targets) + prior / 2)

    shifts = minimize(loss, np.zeros(len(usual)), bounds=[(-6, 6)] * len(usual), method="L-BFGS-B").x
    return np.asarray(usual * np.exp(shifts))
