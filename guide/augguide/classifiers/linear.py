"""Linear heads over blocks of features."""

from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from scipy import sparse
from sklearn.linear_model import RidgeClassifier

from augguide.classifiers.base import Scorer
from augguide.classifiers.features import Style, Terms, Vectors
from augguide.classifiers.rows import Rows

Block = Terms | Vectors | Style
Fitted = tuple[Block, Any]
"""A block, and its features of the training texts."""


class Linear(Scorer):
    kind: Literal["linear"] = "linear"
    blocks: list[Block]
    coefficients: np.ndarray
    """A row for each feature of each block in turn, and a column for each class."""
    intercepts: np.ndarray

    @classmethod
    def of(cls, blocks: Sequence[Block], head: Any) -> Self:
        """From a fitted scikit-learn model, which keeps only the second class's side when there are two."""
        coefficients, intercepts = np.atleast_2d(head.coef_), head.intercept_
        if len(coefficients) == 1:
            coefficients, intercepts = np.r_[-coefficients, coefficients], np.r_[-intercepts, intercepts]
        return cls(blocks=list(blocks), coefficients=np.ascontiguousarray(coefficients.T), intercepts=intercepts)

    def scores(self, texts: Sequence[str]) -> np.ndarray:
        total, start = self.intercepts, 0
        for block in self.blocks:
            features = block.transform(texts)
            total = total + features @ self.coefficients[start : start + features.shape[1]]
            start += features.shape[1]
        return total

    def engines(self) -> list[str]:
        return [engine for block in self.blocks for engine in block.engines()]


def fit_ridge(blocks: Sequence[Fitted], rows: Rows, *, alpha: float, balanced: bool) -> Linear:
    """Least squares on the blocks side by side, one class against the rest."""
    parts = [features for _, features in blocks]
    wide = any(map(sparse.issparse, parts))
    joined = sparse.hstack(parts, format="csr") if wide else np.hstack(parts)
    head = RidgeClassifier(alpha=alpha).fit(joined, rows.targets, rows.weights(balanced))
    return Linear.of([block for block, _ in blocks], head)
