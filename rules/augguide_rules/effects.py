"""From scores to effects: the gain, net gain and advantage of each pipeline on each corpus and size."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product, starmap
from statistics import fmean
from typing import NamedTuple

from augguide_rules.pipeline import BASELINE, CONTROLS, Pipeline, unaugmented
from augguide_rules.rules import Rule
from augguide_rules.table import Result
from augguide_rules.traits import MEASURES, Traits, traits_of

Scores = dict[int, float]
"""Macro-F1 by repeat."""


@dataclass(frozen=True)
class Cell:
    """One corpus at one size."""

    corpus: str
    size: int
    family: str
    rows: int = field(compare=False)
    traits: Traits = field(compare=False)


class Effect(NamedTuple):
    """In points: of one repeat, or their mean."""

    gain: float
    net_gain: float
    advantage: float


Effects = dict[Pipeline, dict[Cell, Effect]]


def pipeline_of(result: Result) -> Pipeline:
    return _pipeline(result.technique, result.classifier, result.class_weights, result.classifier_settings)


@cache
def _pipeline(technique: str, classifier: str, class_weights: bool, settings: str = "") -> Pipeline:
    pipeline = Pipeline(technique=technique, classifier=classifier, class_weights=class_weights)
    return pipeline.replaced(classifier_settings=json.loads(settings or "{}"))


def scores_by_cell(results: Sequence[Result]) -> dict[Cell, dict[Pipeline, Scores]]:
    """A row of an earlier classifier version keeps its lead over that version's unaugmented score."""
    bare = {(*row.baseline_key, row.class_weights): row.macro_f1 for row in results if row.is_bare}
    newest = {(*key[:-2], key[-1]): score for key, score in sorted(bare.items())}
    cells: dict[tuple[str, int], Cell] = {}
    scores: dict[Cell, dict[Pipeline, Scores]] = defaultdict(lambda: defaultdict(dict))
    for result in results:
        if result.macro_f1 is not None and not result.settings:
            if (key := (result.corpus, result.size)) not in cells:
                traits = traits_of(classes=result.classes, **result.model_dump(include=MEASURES))
                cells[key] = Cell(result.corpus, result.size, result.family, result.rows, traits)
            then = bare.get((*result.baseline_key, result.class_weights))
            now = newest.get((*result.baseline_key[:-1], result.class_weights))
            change = 0 if then is None or now is None else now - then
            scores[cells[key]][pipeline_of(result)][result.repeat] = result.macro_f1 + change
    return scores


def best_elsewhere(rivals: Sequence[Scores], repeat: int) -> float | None:
    """The score at `repeat` of the rival that is best on the other repeats, so that luck cannot choose it."""
    others = {other for scores in rivals for other in scores} - {repeat}
    complete = [scores for scores in rivals if others and scores.keys() >= others | {repeat}]
    return max(complete, key=lambda scores: sum(scores[other] for other in others))[repeat] if complete else None


def _by_repeat(by_pipeline: dict[Pipeline, Scores], pipeline: Pipeline) -> dict[int, Effect]:
    baseline, plain = (by_pipeline.get(other, {}) for other in (BASELINE, unaugmented(pipeline.classifier)))
    controls = [
        scores
        for other, scores in by_pipeline.items()
        if other.is_control
        and other.classifier == pipeline.classifier
        and other.classifier_settings == pipeline.classifier_settings
    ]
    return {
        repeat: Effect(score - plain[repeat], score - control, score - baseline[repeat])
        for repeat, score in by_pipeline.get(pipeline, {}).items()
        if repeat in plain and repeat in baseline and (control := best_elsewhere(controls, repeat)) is not None
    }


def measure_effects(results: Sequence[Result]) -> Effects:
    effects: Effects = defaultdict(dict)
    for cell, by_pipeline in scores_by_cell(results).items():
        for pipeline in by_pipeline:
            if paired := _by_repeat(by_pipeline, pipeline).values():
                effects[pipeline][cell] = Effect(*map(fmean, zip(*paired, strict=True)))
    return dict(effects)


class Compared(Result):
    gain: float
    net_gain: float


def behind(rule: Rule, results: Sequence[Result]) -> list[Compared]:
    """The rows that `rule` was computed from, each with its differences from the rows that it was compared with."""
    techniques, classifiers = {*rule.techniques, *CONTROLS}, {*rule.classifiers, BASELINE.classifier}
    compared = [run for run in results if run.technique in techniques and run.classifier in classifiers]
    effects = {
        (pipeline, cell.corpus, cell.size, repeat): effect
        for cell, by_pipeline in scores_by_cell(compared).items()
        if cell.traits.meet(rule.conditions) and (rule.pooled or cell.traits.task == rule.task)
        for pipeline in starmap(_pipeline, product(rule.techniques, rule.classifiers, rule.class_weights))
        for repeat, effect in _by_repeat(by_pipeline, pipeline).items()
    }
    return [
        Compared(**dict(run), gain=round(effect.gain, 2), net_gain=round(effect.net_gain, 2))
        for run in compared
        if not run.settings and (effect := effects.get((pipeline_of(run), run.corpus, run.size, run.repeat)))
    ]


def family_means(values: Iterable[tuple[Cell, float]]) -> dict[str, float]:
    """Corpora of one family are one piece of evidence."""
    grouped = defaultdict(list)
    for cell, value in values:
        grouped[cell.family].append(value)
    return {family: fmean(found) for family, found in sorted(grouped.items())}
