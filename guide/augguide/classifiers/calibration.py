"""Temperature scaling: scores become probabilities, and the best-scored class stays the likeliest."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax


def log_loss(scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Each row's loss under the softmax of its scores."""
    return np.asarray(-log_softmax(scores, axis=1)[np.arange(len(targets)), targets])


def fit_temperature(scores: np.ndarray, targets: np.ndarray, usual: float) -> float:
    """The temperature that suits held-out scores best.

    A log-normal prior around `usual` keeps a few rows that all came out right from claiming certainty.
    """

    def loss(shift: float) -> float:
        return float(log_loss(scores / (usual * np.exp(shift)), targets).sum() + shift**2 / 2)

    return float(usual * np.exp(minimize_scalar(loss, bounds=(-6, 6), method="bounded").x))
