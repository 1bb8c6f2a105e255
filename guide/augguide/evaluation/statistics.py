"""How sure a comparison is."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, variance

import numpy as np

from augguide.evaluation.metrics import Metric, weighted_scores

_DRAWS = 500
_MOST_CELLS = 10_000_000
# A rival must lead the favourite by this many standard errors: a one-sided test at 5%.
_LEAD_NEEDED = 1.645


def paired_interval(differences: Sequence[float], test_share: float, comparisons: int = 1) -> tuple[float, float]:
    """The 90% interval of a mean difference over folds that share training rows (Nadeau and Bengio 2003).

    For the best of several `comparisons` it is as wide as the first step of Holm's procedure.
    """
    from scipy.stats import t as student

    folds = len(differences)
    error = ((1 / folds + test_share / (1 - test_share)) * variance(differences)) ** 0.5
    margin = float(student.ppf(1 - 0.05 / comparisons, folds - 1)) * error
    return fmean(differences) - margin, fmean(differences) + margin


@dataclass(frozen=True)
class Choice:
    winner: int
    scores: dict[Metric, float]
    """The winner's, less what picking it added."""
    interval: tuple[float, float]


class Bootstrap:
    """Resamples out-of-fold predictions by bundle of inseparable rows. `bundles` has each prediction's."""

    def __init__(self, true: Sequence[str], bundles: Sequence[int], seed: int) -> None:
        self._true = true
        _, codes = np.unique(bundles, return_inverse=True)
        count = int(codes.max()) + 1
        draws = min(_DRAWS, max(100, _MOST_CELLS // len(true)))
        counts = np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), draws)
        counts = counts[(counts == 0).any(axis=1)]
        self._in_bag = counts[:, codes] if len(counts) else np.ones((1, len(true)))
        self._out_of_bag = self._in_bag == 0 if len(counts) else self._in_bag

    def _scores(self, predictions: Sequence[Sequence[str]], weights: np.ndarray, metric: Metric) -> np.ndarray:
        return np.array([weighted_scores(self._true, predicted, weights, metric) for predicted in predictions])

    def interval(self, predicted: Sequence[str], metric: Metric) -> tuple[float, float]:
        """The 90% interval of one pipeline's score, taken alone."""
        low, high = np.percentile(self._scores([predicted], self._in_bag, metric), [5, 95])
        return round(float(low), 2), round(float(high), 2)

    def choose(self, predictions: Sequence[Sequence[str]], metric: Metric) -> Choice:
        """Pick among pipelines, the first being the favourite, and correct the score for the picking.

        The pick is repeated in each bag and scored on the rows left out of it (Tsamardinos et al. 2018).
        """
        whole = np.ones((1, len(self._true)))
        in_bag = self._scores(predictions, self._in_bag, metric)
        handicaps = _LEAD_NEEDED * (in_bag - in_bag[0]).std(axis=1, keepdims=True)
        winner = int((self._scores(predictions, whole, metric) - handicaps).argmax())
        picks = (in_bag - handicaps).argmax(axis=0)

        def corrected(measure: Metric) -> np.ndarray:
            left_out = self._scores(predictions, self._out_of_bag, measure)
            # Macro-F1 runs lower on a third of the rows. That bias is not the picking's, so it is put back.
            bias = self._scores([predictions[winner]], whole, measure)[0, 0] - left_out[winner].mean()
            optimism = max(0, left_out[winner].mean() - left_out[picks, np.arange(len(picks))].mean())
            return np.asarray(np.clip(left_out[winner] + bias - optimism, 0, 100))

        by_metric = {measure: corrected(measure) for measure in dict.fromkeys([metric, "macro_f1"])}
        low, high = np.percentile(by_metric[metric], [5, 95])
        scores = {measure: round(float(values.mean()), 2) for measure, values in by_metric.items()}
        return Choice(winner, scores, (round(float(low), 2), round(float(high), 2)))
