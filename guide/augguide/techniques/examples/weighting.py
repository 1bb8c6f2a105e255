"""Lowers the examples' weight where they make the user's own rows harder to predict.

The judge is a ridge head on the sentence vectors, whose leave-one-out errors come from a single fit.
"""

from collections.abc import Sequence

import numpy as np

from augguide.encoders.runtime import unit

# Never 0, since a classifier of words gains from examples that teach the vectors nothing.
_SHARES = (1.0, 0.3, 0.1)
_PENALTY = 2.0
# A constant feature this large is an intercept that the penalty hardly touches.
_CONSTANT = 5.0


def share_to_keep(vectors: np.ndarray, labels: Sequence[str], weights: Sequence[float]) -> float:
    """The examples come last among the rows, and `weights` are theirs."""
    real = len(labels) - len(weights)
    _, classes = np.unique(np.array(labels, object), return_inverse=True)
    sizes = np.bincount(classes[:real], minlength=classes.max() + 1)
    balanced = np.r_[np.ones(real), weights] * real / len(sizes) / np.maximum(1, sizes)[classes]
    roots = np.sqrt(balanced, dtype=np.float32)[:, None]
    features = roots * np.c_[unit(vectors - vectors.mean(axis=0)), np.full(len(labels), _CONSTANT, np.float32)]
    targets = roots * (2 * np.eye(len(sizes), dtype=np.float32)[classes] - 1)
    own, added = features[:real], features[real:]
    own_gram, added_gram = own.T @ own + _PENALTY * np.eye(own.shape[1], dtype=np.float32), added.T @ added
    own_pull, added_pull = own.T @ targets[:real], added.T @ targets[real:]

    def error(share: float) -> float:
        # Not scipy, whose own pool of threads fights numpy's and triples the time.
        solved = np.linalg.solve(own_gram + share * added_gram, np.c_[own.T, own_pull + share * added_pull])
        leverages = (own * solved[:, :real].T).sum(axis=1, keepdims=True)
        left_out = (targets[:real] - own @ solved[:, real:]) / (1 - leverages)
        return float((left_out**2).sum())

    kept, least = _SHARES[0], error(_SHARES[0])
    for share in _SHARES[1:]:
        if (found := error(share)) >= least:
            break
        kept, least = share, found
    return kept
