"""Predicts a pipeline's advantage from a corpus's traits.

Pipelines are measured on different corpora, so their plain means cannot be compared. A forecast is the sum
of three paired steps: from a plain svm to the anchor classifier, from there to this classifier, and from
there to this technique. Each step is a ridge regression, which falls back on its overall mean where a
trait has little evidence, and the more so where traits do not predict that step on left-out families.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from statistics import fmean

import numpy as np

from augguide_rules.effects import Effects, family_means, t_quantile
from augguide_rules.guide import FEATURES, features
from augguide_rules.pipeline import BASELINE, Pipeline

# In families' worth of evidence. Size varies within each family, so it is measured far more exactly.
_PENALTIES = np.diag([1e-9, *(1.0 if trait in ("size", "support") else 4.0 for trait, _ in FEATURES)])
_STIFFNESSES = (1, 4, 16, 64)


@dataclass(frozen=True)
class Forecast:
    coefficients: np.ndarray
    """Of `features`."""
    margin: float
    """Half the width of a 90% interval, from how far it misses the families that it was not fitted on."""


def _bases(effects: Effects) -> dict[str, Pipeline]:
    """By classifier, its weighted form, or its plain one where only that was measured."""
    unaugmented_ones = (pipeline for pipeline in effects if pipeline.technique == "none")
    return {pipeline.classifier: pipeline for pipeline in sorted(unaugmented_ones, key=lambda p: p.class_weights)}


def forecasts(effects: Effects) -> dict[Pipeline, Forecast]:
    bases = _bases(effects)
    anchor = max(bases.values(), key=lambda base: (len(effects[base]), base.classifier == BASELINE.classifier))
    features_of = {cell: features(cell.traits) for cell in set().union(*effects.values())}
    families = sorted({cell.family for cell in features_of})

    @cache
    def step(start: Pipeline, end: Pipeline) -> np.ndarray:
        """Coefficients without each family in turn, and last with all."""
        before, after = effects[start], effects[end]
        cells = [cell for cell in after if cell in before]
        sizes = Counter(cell.family for cell in cells)
        design = np.array([features_of[cell] for cell in cells]).reshape(-1, len(_PENALTIES))
        weights = np.array([[(cell.family != out) / sizes[cell.family] for cell in cells] for out in [*families, None]])
        weighted = design.T * weights[:, None, :]
        differences = np.array([after[cell].advantage - before[cell].advantage for cell in cells])
        left_out = [families.index(cell.family) for cell in cells]
        fits = (
            np.linalg.solve(weighted @ design + stiffness * _PENALTIES, (weighted @ differences)[..., None])[..., 0]
            for stiffness in _STIFFNESSES
        )
        return min(fits, key=lambda fit: weights[-1] @ ((fit[left_out] * design).sum(axis=1) - differences) ** 2)

    def forecast(pipeline: Pipeline) -> Forecast:
        base = bases[pipeline.classifier]
        *left_out, whole = step(BASELINE, anchor) + step(anchor, base) + step(base, pipeline)
        without = dict(zip(families, left_out, strict=True))
        squares = family_means(
            (cell, (effect.advantage - float(without[cell.family] @ features_of[cell])) ** 2)
            for cell, effect in effects[pipeline].items()
        )
        return Forecast(whole, t_quantile(len(squares)) * fmean(squares.values()) ** 0.5)

    return {pipeline: forecast(pipeline) for pipeline in effects}
