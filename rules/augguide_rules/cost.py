"""Fits how a pipeline's CPU seconds grow with the words that it is given."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import nnls

from augguide_rules.guide import Cost
from augguide_rules.table import Result

# Shorter runs are mostly the clock's rounding.
_NOISE_SECONDS = 0.1


def _fit(results: Sequence[Result], rows: Sequence[tuple[int, int]], test_rate: float = 0) -> list[float]:
    """A fixed part, and the seconds of a thousand words for each of the two counts of rows, by relative error."""
    seconds = np.array([(result.cpu_seconds or 0) + (result.vector_seconds or 0) for result in results])
    thousands = np.array([result.mean_words / 1000 for result in results])
    design = np.c_[np.ones(len(rows)), np.array(rows) * thousands[:, None]]
    testing = test_rate * thousands * [result.test_rows for result in results]
    weights = 1 / (seconds + _NOISE_SECONDS)
    return [float(value) for value in nnls(design * weights[:, None], (seconds - testing) * weights)[0]]


def fit_cost(results: Sequence[Result], unaugmented: Sequence[Result]) -> Cost:
    """A run's seconds include its test rows. What those cost is told by the same classifier's `unaugmented` runs."""
    _, test_rate, _ = _fit(unaugmented, [(result.rows + result.test_rows, result.rows) for result in unaugmented])
    fixed, labelled, pool = _fit(results, [(result.rows, result.pool_rows) for result in results], test_rate)
    return Cost(
        fixed=round(fixed, 2),
        per_thousand_words=round(labelled, 4),
        per_thousand_pool_words=round(pool, 4),
        pool_rows=max(result.pool_rows for result in results),
    )
