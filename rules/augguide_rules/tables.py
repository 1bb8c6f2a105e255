"""Summarises the estimates as the tables of rules and of choices. What fared alike is joined with OR."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

from augguide_rules.contrasts import Contrast
from augguide_rules.estimates import Estimate, Part
from augguide_rules.figures import ByFamily, Figures
from augguide_rules.merging import joined
from augguide_rules.pipeline import LEAST_GAIN, LEVELS, Level, Pipeline, level_of
from augguide_rules.rules import Group
from augguide_rules.traits import TASKS, Task

Block = dict[Pipeline, Part]
"""Its parts have the same conditions."""


def _blocks(parts: Iterable[tuple[Hashable, Pipeline, Part]]) -> Iterator[Block]:
    """Those with one verdict, whose techniques, weights and classifiers can each be joined with OR."""
    alike: dict[object, Block] = defaultdict(dict)
    for verdict, pipeline, part in parts:
        alike[verdict, part.pooled, frozenset(part.conditions.items())][pipeline] = part
    for by_pipeline in alike.values():
        yield from ({pipeline: by_pipeline[pipeline] for pipeline in block} for block in joined(by_pipeline))


def _group(block: Block, *, by_gain: bool = False, against: Pipeline | None = None) -> Group:
    conditions, _, pooled = next(iter(block.values()))
    found = {pipeline: part.found for pipeline, part in block.items()}
    return Group.of(found, by_gain=by_gain, conditions=conditions, pooled=pooled, against=against)


def _whole(group: Group) -> Figures:
    return next(iter(group.figures.values()))


def rule_groups(estimates: Iterable[Estimate], *, by_gain: bool = False) -> list[Group]:
    """Numbered, and best first within each task."""

    def level(found: ByFamily) -> Level:
        return level_of(Figures.of(found, by_gain=by_gain).points)

    def verdicts(estimate: Estimate) -> Iterator[tuple[Hashable, Pipeline, Part]]:
        for part in (part for task in TASKS for part in estimate.summary(level, task, unknown="Poor")):
            figures = Figures.of(part.found, by_gain=by_gain)
            # Among poor rules, only a loss of a point or more is worth a rule of its own.
            harms = figures.is_loss and figures.points <= -LEAST_GAIN
            yield (level(part.found), harms), estimate.contrast.pipeline, estimate.claimed(part)

    groups = []
    for block in _blocks(verdict for estimate in estimates for verdict in verdicts(estimate)):
        group = _group(block, by_gain=by_gain)
        # Pipelines that were measured on different families can average to another level than their own.
        if len({level_of(figures.points) for figures in group.figures.values()}) == 1:
            groups.append(group)
        else:
            groups += [_group({pipeline: part}, by_gain=by_gain) for pipeline, part in block.items()]

    def place(group: Group) -> tuple[bool, int, float, str]:
        points = _whole(group).points
        return group.conditions["task"] != ("SA",), LEVELS.index(level_of(points)), -points, str(group.pipelines[0])

    return [group.model_copy(update={"number": at}) for at, group in enumerate(sorted(groups, key=place), 1)]


def _as_read(contrast: Contrast) -> Contrast:
    """The ranking steps from class weights to none, and a reader asks what the weights add."""
    pipeline, weighted = contrast.pipeline, contrast.pipeline.replaced(class_weights=True)
    if contrast.against != weighted:
        return contrast
    return Contrast(weighted, pipeline, {cell: (-lead, -lead) for cell, (lead, _) in contrast.cells.items()})


def _is_better(found: ByFamily) -> bool:
    return Figures.of(found).points >= LEAST_GAIN


def choice_groups(estimates: Iterable[Estimate], task: Task | None) -> list[Group]:
    """Classifiers and their settings have a line each. The classifiers that a control serves alike share one."""
    own, controls, against = [], [], {}
    for estimate in estimates:
        contrast = _as_read(estimate.contrast)
        pipeline = contrast.pipeline
        parts = replace(estimate, contrast=contrast).summary(_is_better, task, unknown=None)
        for part in (part for part in parts if not part.pooled):
            if pipeline.classifier_settings or (contrast.against or pipeline).classifier != pipeline.classifier:
                own.append(_group({pipeline: estimate.claimed(part)}, against=contrast.against))
            else:
                against[pipeline] = contrast.against
                controls.append(((pipeline.technique, pipeline.class_weights, _is_better(part.found)), pipeline, part))
    shared = [_group(block, against=against[next(iter(block))]) for block in _blocks(controls)]
    own.sort(key=lambda one: (bool(one.pipelines[0].classifier_settings), str(one.against), -_whole(one).points))
    return own + sorted(shared, key=lambda one: (one.pipelines[0].technique != "none", -_whole(one).points))
