"""The paired differences that are estimated. A pipeline's forecast is their sum along its way from the usual one.

Pipelines are measured on different corpora, so their plain means cannot be compared. The usual pipeline is the best
classifier with class weights. Other classifiers, settings and controls are each one step from a pipeline like them, and
a technique is one step from its classifier's best control.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, pvariance

from augguide_rules.effects import Cell, Effects, Scores, family_means
from augguide_rules.figures import ByFamily
from augguide_rules.pipeline import BASELINE, Pipeline
from augguide_rules.traits import Conditions

_AS_WIDELY = 0.5


@dataclass(frozen=True)
class Contrast:
    pipeline: Pipeline
    against: Pipeline | None
    """None for a technique that adds text."""
    cells: dict[Cell, tuple[float, float]]
    """The gain and the net gain, or one difference twice."""

    def within(self, conditions: Conditions) -> ByFamily:
        found = defaultdict(list)
        for cell, pair in self.cells.items():
            if cell.traits.meet(conditions):
                found[cell.family].append(pair)
        return {
            family: (round(fmean(gain for gain, _ in pairs), 2), round(fmean(net for _, net in pairs), 2))
            for family, pairs in sorted(found.items())
        }


def between(effects: Effects, pipeline: Pipeline, against: Pipeline) -> Contrast:
    own, other = effects[pipeline], effects[against]
    leads = {cell: own[cell].advantage - other[cell].advantage for cell in own if cell in other}
    return Contrast(pipeline, against, {cell: (lead, lead) for cell, lead in leads.items()})


def bases(effects: Effects) -> dict[str, Pipeline]:
    """By classifier, its weighted form, or its plain one where only that was measured."""
    unaugmented = (one for one in effects if one.technique == "none" and not one.classifier_settings)
    return {one.classifier: one for one in sorted(unaugmented, key=lambda one: (one.classifier, one.class_weights))}


def usual_of(effects: Effects) -> Pipeline:
    """The best of the classifiers that were widely measured."""
    found = bases(effects)
    simplest = found[BASELINE.classifier]
    everywhere = effects[simplest].keys()
    wide = [one for one in found.values() if len(effects[one].keys() & everywhere) >= _AS_WIDELY * len(everywhere)]

    def lead(pipeline: Pipeline) -> float:
        cells = between(effects, pipeline, simplest).cells
        return fmean(family_means((cell, lead) for cell, (lead, _) in cells.items()).values())

    return max(wide, key=lead)


def _closest(effects: Effects, pipeline: Pipeline, others: Collection[Pipeline]) -> Contrast:
    """Against the one whose scores it follows most closely, so that easy corpora cannot flatter it."""
    found = (between(effects, pipeline, other) for other in others if other != pipeline)
    return min(found, key=lambda one: pvariance([lead for lead, _ in one.cells.values()]) if one.cells else math.inf)


def contrasts_of(effects: Effects) -> Iterator[tuple[str, Contrast]]:
    """One for each pipeline but the usual one, with the name of the kind that shares its tree."""
    base_of, usual = bases(effects), usual_of(effects)
    for pipeline, cells in effects.items():
        base = base_of.get(pipeline.classifier)
        if pipeline == usual or base is None:
            continue
        if pipeline.classifier_settings:
            if pipeline.without_settings() == base:
                yield str(pipeline.classifier_settings), between(effects, pipeline, base)
        elif pipeline == base:
            yield pipeline.classifier, _closest(effects, pipeline, [usual, base_of[BASELINE.classifier]])
        elif pipeline.is_control:
            yield pipeline.technique, between(effects, pipeline, base)
        else:
            pairs = {cell: (effect.gain, effect.net_gain) for cell, effect in cells.items()}
            yield pipeline.technique, Contrast(pipeline, None, pairs)


def doubling(scores: dict[Cell, dict[Pipeline, Scores]], pipeline: Pipeline) -> Contrast:
    """The points for each doubling of the rows, from a sample to the next larger one of its corpus."""
    found = {}
    cells = sorted((cell for cell in scores if pipeline in scores[cell]), key=lambda cell: (cell.corpus, cell.size))
    for small, large in pairwise(cells):
        before, after = scores[small][pipeline], scores[large][pipeline]
        if small.corpus == large.corpus and large.rows > small.rows and (repeats := before.keys() & after.keys()):
            points = fmean(after[at] - before[at] for at in repeats) / math.log2(large.rows / small.rows)
            found[small] = points, points
    return Contrast(pipeline, pipeline, found)
