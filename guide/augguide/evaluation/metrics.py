"""Scores in points, 0 to 100. Rows can be weighted, which makes a bootstrap cheap."""

from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np
from pydantic import BaseModel

Metric = Literal["macro_f1", "weighted_f1", "accuracy"]
METRICS: tuple[Metric, ...] = get_args(Metric)


class Scores(BaseModel):
    accuracy: float
    macro_f1: float
    weighted_f1: float


def weighted_scores(true: Sequence[str], predicted: Sequence[str], weights: np.ndarray, metric: Metric) -> np.ndarray:
    """A score for each row of `weights`, which says how often each text counts.

    Macro-F1 averages over the classes that are among the true labels.
    """
    classes, codes = np.unique(np.array([*true, *predicted], dtype=object), return_inverse=True)
    actual, guessed = codes[: len(true)], codes[len(true) :]

    def by_class(of: np.ndarray, counted: np.ndarray) -> np.ndarray:
        return np.array([np.bincount(of, row, len(classes)) for row in counted])

    support, hits = by_class(actual, weights), by_class(actual, weights * (actual == guessed))
    if metric == "accuracy":
        return np.asarray(100 * hits.sum(1) / support.sum(1))
    f1 = 2 * hits / np.maximum(support + by_class(guessed, weights), 1e-12)
    return np.asarray(100 * np.average(f1, axis=1, weights=support if metric == "weighted_f1" else support > 0))


def score(true: Sequence[str], predicted: Sequence[str]) -> Scores:
    once = np.ones((1, len(true)))
    return Scores(**{metric: round(float(weighted_scores(true, predicted, once, metric)[0]), 2) for metric in METRICS})
