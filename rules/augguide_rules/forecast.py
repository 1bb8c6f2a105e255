"""Predicts a pipeline's advantage from a corpus's traits.

Pipelines are measured on different corpora, so their plain means cannot be compared. A forecast is the sum
of three paired steps: from a plain svm to the anchor classifier, from there to this classifier, and from
there to this technique. Each step is a ridge regression, which falls back on its overall mean where a
trait has little evidence.
"""

from collections import Counter
from statistics import fmean

import numpy as np

from augguide_rules.effects import Cell, Effects, family_means, t_quantile
from augguide_rules.guide import FEATURES, features
from augguide_rules.pipeline import BASELINE, Pipeline

# In families' worth of evidence. Size varies within each family, so it is measured far more exactly.
_PENALTIES = np.diag([1e-9, *(1.0 if trait in ("size", "support") else 4.0 for trait, _ in FEATURES)])


def _step(effects: Effects, start: Pipeline, end: Pipeline, left_out: str | None) -> np.ndarray:
    cells = [cell for cell in effects[end] if cell in effects[start] and cell.family != left_out]
    sizes = Counter(cell.family for cell in cells)
    design = np.array([features(cell.traits) for cell in cells]).reshape(-1, len(_PENALTIES))
    weighted = design.T * [1 / sizes[cell.family] for cell in cells]
    differences = np.array([effects[end][cell].advantage - effects[start][cell].advantage for cell in cells])
    return np.linalg.solve(weighted @ design + _PENALTIES, weighted @ differences)


def _bases(effects: Effects) -> dict[str, Pipeline]:
    """By classifier, its weighted form, or its plain one where only that was measured."""
    unaugmented_ones = (pipeline for pipeline in effects if pipeline.technique == "none")
    return {pipeline.classifier: pipeline for pipeline in sorted(unaugmented_ones, key=lambda p: p.class_weights)}


def forecasts(effects: Effects, left_out: str | None = None) -> dict[Pipeline, np.ndarray]:
    """By pipeline, the coefficients of `features`, fitted without the family `left_out`."""
    bases = _bases(effects)
    anchor = max(bases.values(), key=lambda base: (len(effects[base]), base.classifier == BASELINE.classifier))
    to_anchor = _step(effects, BASELINE, anchor, left_out)
    to_base = {name: to_anchor + _step(effects, anchor, base, left_out) for name, base in bases.items()}
    return {
        pipeline: to_base[pipeline.classifier] + _step(effects, bases[pipeline.classifier], pipeline, left_out)
        for pipeline in effects
    }


def margins(effects: Effects) -> dict[Pipeline, float]:
    """Half widths of 90% intervals, from how far forecasts miss the families that they were not fitted on."""
    misses: dict[Pipeline, list[tuple[Cell, float]]] = {pipeline: [] for pipeline in effects}
    for family in sorted({cell.family for cell in effects[BASELINE]}):
        for pipeline, coefficients in forecasts(effects, family).items():
            misses[pipeline] += [
                (cell, (effect.advantage - float(coefficients @ features(cell.traits))) ** 2)
                for cell, effect in effects[pipeline].items()
                if cell.family == family
            ]
    squares = {pipeline: list(family_means(found).values()) for pipeline, found in misses.items()}
    return {
        pipeline: t_quantile(len(found)) * fmean(found) ** 0.5 for pipeline, found in squares.items() if len(found) > 1
    }
