"""Judges the advice on corpora that it never saw: each family is left out of the evidence in turn."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean

from pydantic import BaseModel

from augguide_rules.derive import estimated
from augguide_rules.effects import (
    Cell,
    Effect,
    Effects,
    Scores,
    best_elsewhere,
    family_means,
    measure_effects,
    scores_by_cell,
)
from augguide_rules.guide import FREE, POOL_ANSWERS
from augguide_rules.pipeline import BASELINE, LEAST_GAIN, Pipeline, unaugmented
from augguide_rules.ranking import Ranked, advisable, order
from augguide_rules.table import Result
from augguide_rules.traits import Traits

FIRST, SINGLE_BEST = "first recommendation", "single best pipeline"


class Regret(BaseModel):
    points: float
    """Lost to the best pipeline, which is picked on other repeats than it is scored on. A mean over families."""
    cases: int


class Validation(BaseModel):
    """For one answer to the tree's first two questions. A case is one left-out corpus at one size."""

    classifier: str
    unlabelled: str
    families: int
    cases: int
    regret: dict[str, Regret]
    departures: int
    """Cases where the advice is not the single best pipeline."""
    earned_by_departing: float | None
    advice_to_augment: int
    losing_advice: int
    """Those of `advice_to_augment` that lost more than a point to the best control."""
    intervals_held: int


@dataclass(frozen=True)
class _Case:
    cell: Cell
    first: Ranked
    used: Pipeline
    single_best: Pipeline
    regrets: dict[str, float]


def papers_technique(traits: Traits, classifier: str) -> str:
    """What the guide paper's prose advises."""
    if traits.task == "EA":
        return "back-translation"
    if traits.length == "short":
        return "none"
    return "sentigan" if classifier == "cnn" and traits.size != "S" and traits.imbalance == "low" else "eda"


def _duels(effects: Effects, left_out: str) -> Callable[[Sequence[Pipeline]], Pipeline]:
    """Names the single best of some pipelines, by duels on the other families' corpora that both were measured on."""

    @cache
    def lead(one: Pipeline, other: Pipeline) -> float:
        shared = (cell for cell in effects[one] if cell in effects[other] and cell.family != left_out)
        leads = family_means((cell, effects[one][cell].advantage - effects[other][cell].advantage) for cell in shared)
        return fmean(leads.values() or [0])

    def winner(pipelines: Sequence[Pipeline]) -> Pipeline:
        best, *rivals = sorted(pipelines, key=lambda pipeline: (-len(effects[pipeline]), str(pipeline)))
        for rival in rivals:
            best = rival if lead(rival, best) > 0 else best
        return best

    return winner


def _regret(chosen: Sequence[Scores], field: Sequence[Scores]) -> float | None:
    pairs = [(best_elsewhere(field, repeat), best_elsewhere(chosen, repeat)) for repeat in field[0]]
    lost = [best - got for best, got in pairs if best is not None and got is not None]
    return fmean(lost) if lost else None


def _case(cell: Cell, ranking: list[Ranked], field: dict[Pipeline, Scores], single_best: Pipeline, fixed: str) -> _Case:
    """`field` has every pipeline that could have been used, those that the guide prunes too."""
    pipelines = [entry.with_settings if entry.with_settings in field else entry.pipeline for entry in ranking]
    usual = BASELINE.classifier if fixed == FREE else fixed
    # The paper would use BETO. Its rules get the strongest classifier here instead.
    strongest = single_best.classifier
    choices = {
        FIRST: pipelines[:1],
        "best of the first three": pipelines[:3],
        SINGLE_BEST: [single_best],
        "the paper's rules": [
            Pipeline(technique=papers_technique(cell.traits, strongest), classifier=strongest, class_weights=False)
        ],
        f"always eda, with {usual}": [Pipeline(technique="eda", classifier=usual, class_weights=False)],
        f"plain {usual}": [unaugmented(usual)],
    }
    # An unfinished repeat would be judged against a field that lacks most pipelines.
    repeats = set.intersection(*(set(scores) for scores in field.values()))

    def runs(of: Sequence[Pipeline]) -> list[Scores]:
        return [{at: got for at, got in field.get(pipeline, {}).items() if at in repeats} for pipeline in of]

    regrets = {name: _regret(runs(chosen), runs(list(field))) for name, chosen in choices.items()}
    known = {name: lost for name, lost in regrets.items() if lost is not None}
    return _Case(cell, ranking[0], pipelines[0], single_best, known)


def _summary(classifier: str, has_pool: bool, cases: list[_Case], effects: Effects) -> Validation:
    by_choice: dict[str, list[tuple[Cell, float]]] = defaultdict(list)
    for case in cases:
        for name, lost in case.regrets.items():
            by_choice[name].append((case.cell, lost))
    earned = [c.regrets[SINGLE_BEST] - c.regrets[FIRST] for c in cases if c.used != c.single_best]
    outcomes = [(case.first, effects[case.used][case.cell]) for case in cases]
    augmenting = [effect.net_gain for first, effect in outcomes if not first.pipeline.is_control]
    return Validation(
        classifier=classifier,
        unlabelled=POOL_ANSWERS[has_pool],
        families=len({case.cell.family for case in cases}),
        cases=len(cases),
        regret={
            name: Regret(points=round(fmean(family_means(lost).values()), 2), cases=len(lost))
            for name, lost in by_choice.items()
        },
        departures=len(earned),
        earned_by_departing=round(fmean(earned), 2) if earned else None,
        advice_to_augment=len(augmenting),
        losing_advice=sum(net_gain < -LEAST_GAIN for net_gain in augmenting),
        intervals_held=sum(abs(effect.advantage - first.advantage) <= first.margin for first, effect in outcomes),
    )


def _without(family: str, cells: dict[Cell, Effect]) -> dict[Cell, Effect]:
    return {cell: effect for cell, effect in cells.items() if cell.family != family}


def validate(results: Sequence[Result], track: Callable[[list[str]], Iterable[str]] = iter) -> list[Validation]:
    """With the classifier free and with each one fixed, without unlabelled text and with it.

    `track` is given the families, and yields those to judge.
    """
    effects, scores = measure_effects(results), scores_by_cell(results)
    settings = [(name, pool) for name in [FREE, *sorted({p.classifier for p in effects})] for pool in POOL_ANSWERS]
    cases: dict[tuple[str, bool], list[_Case]] = {setting: [] for setting in settings}
    pool_techniques = {result.technique for result in results if result.pool_rows}
    for family in track(sorted({cell.family for cell in scores})):
        others = {pipeline: _without(family, cells) for pipeline, cells in effects.items()}
        guide, _ = estimated([result for result in results if result.family != family], others)
        single_best = _duels(effects, family)
        advised = {cell: advisable(guide, cell.traits) for cell in scores if cell.family == family}
        for cell, (name, has_pool) in ((cell, at) for cell in advised for at in settings):
            field = {
                pipeline: found
                for pipeline, found in scores[cell].items()
                if name in (FREE, pipeline.classifier) and (has_pool or pipeline.technique not in pool_techniques)
                # The best is picked on other repeats, so a pipeline that is still being measured needs the first two.
                if cell in effects.get(pipeline, ()) and found.keys() >= {0, 1}
            }
            ranking = order(guide, [entry for entry in advised[cell] if entry.pipeline in field])
            if ranking and has_pool == any(entry.evidence.needs_pool for entry in ranking):
                # One pipeline for every corpus cannot have an encoder that serves only some.
                rival = single_best([pipeline for pipeline in field if not pipeline.classifier_settings])
                cases[name, has_pool].append(_case(cell, ranking, field, rival, name))
    return [_summary(*setting, found, effects) for setting, found in cases.items() if found]
