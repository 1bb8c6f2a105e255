"""What the classifier studies share: rows of a corpus, and scores in points."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import accuracy_score, f1_score

from augguide.evaluation.splits import draw_sample


class Labelled(NamedTuple):
    texts: list[str]
    labels: list[str]

    def take(self, positions: Sequence[int]) -> "Labelled":
        return Labelled([self.texts[row] for row in positions], [self.labels[row] for row in positions])

    def sample(self, size: int, seed: int, test_rows: int) -> tuple["Labelled", "Labelled"]:
        """Training and test rows that share no twin."""
        split = draw_sample(self.texts, self.labels, size=size, seed=seed, test_rows=test_rows)
        return self.take(split.train), self.take(split.test)


def scores(truth: Sequence[str], predicted: Any) -> dict[str, float]:
    present = np.unique(truth)
    return {
        "accuracy": 100 * accuracy_score(truth, predicted),
        "macro_f1": 100 * f1_score(truth, predicted, labels=present, average="macro", zero_division=0),
        "weighted_f1": 100 * f1_score(truth, predicted, labels=present, average="weighted", zero_division=0),
    }
