"""How sure a comparison is."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, variance

import numpy as np

from augguide.evaluation.metrics import Metric, weighted_scores

Interval = tuple[float, float]

_MOST_DRAWS, _LEAST_DRAWS = 500, 50
_MOST_CELLS = 2_000_000
_TAIL = 0.05


def quantile(units: int, comparisons: int = 1) -> float:
    """The standard errors on one side of a 90% interval, for a mean over `units`.

    For the best of several `comparisons` it is the first step of Holm's procedure.
    """
    from scipy.special import stdtrit

    return float(stdtrit(max(1, units - 1), 1 - _TAIL / comparisons))


def fold_error(differences: Sequence[float], test_share: float) -> float:
    """The standard error of a mean difference over folds that share training rows (Nadeau and Bengio 2003)."""
    return float(((1 / len(differences) + test_share / (1 - test_share)) * variance(differences)) ** 0.5)


def paired_interval(differences: Sequence[float], test_share: float) -> Interval:
    """The 90% interval of that mean difference."""
    margin = quantile(len(differences)) * fold_error(differences, test_share)
    return fmean(differences) - margin, fmean(differences) + margin


def mcnemar(only_one_right: int, only_other_right: int) -> float:
    """The p-value for two classifiers on one test set, with the continuity correction."""
    disagreements = only_one_right + only_other_right
    excess = max(0, abs(only_one_right - only_other_right) - 1)
    return 2 * NormalDist().cdf(-excess / disagreements**0.5) if disagreements else 1.0


def _wilson(points: float, rows: int) -> Interval:
    share, spread = points / 100, NormalDist().inv_cdf(1 - _TAIL) ** 2 / rows
    margin = (spread * share * (1 - share) + spread**2 / 4) ** 0.5
    return 100 * (share + spread / 2 - margin) / (1 + spread), 100 * (share + spread / 2 + margin) / (1 + spread)


@dataclass(frozen=True)
class Estimate:
    points: float
    interval: Interval


class Bootstrap:
    """Resamples out-of-fold predictions by bundle of inseparable rows. `bundles` has each prediction's.

    A row that was tested in several rounds keeps its bundle, so more rounds do not pass for more rows.
    """

    def __init__(self, true: Sequence[str], bundles: Sequence[int], seed: int, rows: int | None = None) -> None:
        self._true, self._rows = true, rows or len(true)
        _, codes = np.unique(bundles, return_inverse=True)
        self.bundles = int(codes.max()) + 1
        draws = min(_MOST_DRAWS, max(_LEAST_DRAWS, _MOST_CELLS // len(true)))
        counts = np.random.default_rng(seed).multinomial(self.bundles, np.full(self.bundles, 1 / self.bundles), draws)
        counts = counts[(counts == 0).any(axis=1)]
        self._whole = np.ones((1, len(true)))
        self._in_bag = counts[:, codes] if len(counts) else self._whole
        self._out_of_bag = self._in_bag == 0 if len(counts) else self._whole

    def _scores(self, predictions: Sequence[Sequence[str]], weights: np.ndarray, metric: Metric) -> np.ndarray:
        return np.array([weighted_scores(self._true, predicted, weights, metric) for predicted in predictions])

    def difference(self, predicted: Sequence[str], other: Sequence[str], metric: Metric) -> tuple[float, float]:
        """The points by which `predicted` leads `other`, and their standard error. One bundle cannot tell it."""
        whole, in_bag = (self._scores([predicted, other], weights, metric) for weights in (self._whole, self._in_bag))
        return float(whole[0, 0] - whole[1, 0]), float((in_bag[0] - in_bag[1]).std()) if self.bundles > 1 else 100.0

    def choose(self, predictions: Sequence[Sequence[str]], metric: Metric) -> tuple[int, np.ndarray]:
        """The pick among pipelines, and the pick in each bag. The first is left only for a significant lead."""
        in_bag = self._scores(predictions, self._in_bag, metric)
        errors = (in_bag - in_bag[0]).std(axis=1, keepdims=True)
        handicaps = quantile(self.bundles, max(1, len(predictions) - 1)) * errors
        winner = int((self._scores(predictions, self._whole, metric) - handicaps).argmax())
        return winner if self.bundles > 1 else 0, (in_bag - handicaps).argmax(axis=0)

    def estimate(
        self, predictions: Sequence[Sequence[str]], metric: Metric, winner: int = 0, picks: np.ndarray | None = None
    ) -> Estimate:
        """The winner's score, less what picking it added.

        Each bag's pick is scored on the rows left out of that bag (Tsamardinos et al. 2018).
        """
        left_out = self._scores(predictions, self._out_of_bag, metric)
        picked = left_out[winner] if picks is None else left_out[picks, np.arange(len(picks))]
        # Macro-F1 runs lower on a third of the rows, so only the difference is taken from them.
        optimism = max(0, left_out[winner].mean() - picked.mean())
        points = max(0.0, float(self._scores([predictions[winner]], self._whole, metric)[0, 0] - optimism))
        margin = quantile(self.bundles) * float(picked.std()) if self.bundles > 1 else 100
        # Resampling rows that all came out right would claim certainty.
        low, high = _wilson(points, self._rows)
        low, high = max(0.0, min(low, points - margin)), min(100.0, max(high, points + margin))
        return Estimate(round(points, 2), (round(low, 2), round(high, 2)))
