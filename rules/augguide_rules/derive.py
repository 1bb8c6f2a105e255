"""Results table -> guide."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from statistics import fmean, mode

from augguide_rules.contrasts import Contrast, bases, contrasts_of, doubling, usual_of
from augguide_rules.cost import fit_cost
from augguide_rules.effects import Cell, Effects, family_means, measure_effects, pipeline_of, scores_by_cell
from augguide_rules.estimates import Estimate, fit
from augguide_rules.guide import ANY_TASK, Evidence, Finding, Gap, Guide, Scope
from augguide_rules.intervals import t_quantile
from augguide_rules.pipeline import BASELINE, LEAST_ASPECT_FAMILIES, LEAST_FAMILIES, LEAST_GAIN, Pipeline, unaugmented
from augguide_rules.ranking import forecast
from augguide_rules.table import Result, TableError
from augguide_rules.tables import choice_groups, rule_groups
from augguide_rules.traits import TASKS, VALUES, Conditions, Traits, values_of
from augguide_rules.trees import grow_trees

_AS_WIDELY = 0.75
_FAMILIES_A_MARGIN = 10


def _pruned(effects: Effects) -> Effects:
    """One form of each technique with each classifier: the weighted one, unless the other is measured far more widely.

    Unweighted, a technique is mostly judged for the weights that it lacks, and the paper's view shows that.
    """

    def is_kept(pipeline: Pipeline) -> bool:
        plain, weighted = (effects.get(pipeline.replaced(class_weights=on), {}) for on in (False, True))
        return pipeline.technique == "none" or pipeline.class_weights == (len(weighted) >= _AS_WIDELY * len(plain))

    return {pipeline: cells for pipeline, cells in effects.items() if is_kept(pipeline)}


def _families(cells: Collection[Cell], kind: Conditions) -> int:
    return len({cell.family for cell in cells if cell.traits.meet(kind)})


def _gaps(cells: Collection[Cell]) -> Iterator[Gap]:
    for task in TASKS:
        for trait, values in values_of(task).items():
            for value in values:
                if (count := _families(cells, {"task": (task,), trait: (value,)})) < LEAST_FAMILIES:
                    yield Gap(task=task, trait=trait, value=value, families=count)


def _measured_on(cells: Collection[Cell], all_cells: Collection[Cell]) -> Conditions:
    """Where the whole table has few families, a pipeline needs only those."""

    def is_met(kind: Conditions) -> bool:
        return _families(cells, kind) >= min(LEAST_FAMILIES, _families(all_cells, kind))

    return {trait: tuple(value for value in values if is_met({trait: (value,)})) for trait, values in VALUES.items()}


def _scope(runs: dict[Pipeline, list[Result]], cells: Collection[Cell]) -> Scope:
    baseline = runs[BASELINE]
    return Scope(
        corpora=len({result.corpus for result in baseline}),
        families=len({cell.family for cell in cells}),
        languages=sorted({result.language for result in baseline}),
        least_rows=min(result.rows for result in baseline),
        most_rows=max(result.rows for result in baseline),
        gaps=list(_gaps(cells)),
        engines={
            pipeline.classifier: engine
            for pipeline, results in runs.items()
            if pipeline == pipeline.without_settings().replaced(technique="none")
            and (engine := mode(result.engine for result in results))
        },
    )


def _findings(estimate: Estimate | None) -> list[Finding]:
    found = []
    for conditions, by_family, _ in estimate.leaves() if estimate else ():
        found.append(finding := Finding.of(by_family, conditions=conditions))
        if estimate and not estimate.contrast.against and finding.points >= LEAST_GAIN:
            finding.by_family = {family: net_gain for family, (_, net_gain) in by_family.items()}
    return found


def _set_margins(guide: Guide, effects: Effects) -> None:
    """From how far the forecasts miss: at each size, or at all sizes where one has few families."""

    @cache
    def expected(traits: Traits) -> dict[Pipeline, float]:
        return {entry.pipeline: entry.advantage for entry in forecast(guide, traits)}

    def margin(squares: Collection[float]) -> float:
        # The leaves were fitted to these families, and miss a new one by more.
        widening = ((len(squares) + 1) / (len(squares) - 1)) ** 0.5
        return float(round(t_quantile(len(squares)) * widening * fmean(squares) ** 0.5, 2))

    for evidence in guide.evidence:
        own = effects[evidence.pipeline].items()
        missed = [(cell, (one.advantage - expected(cell.traits)[evidence.pipeline]) ** 2) for cell, one in own]
        for size in VALUES["size"]:
            alike = family_means(miss for miss in missed if miss[0].traits.size == size)
            evidence.margins[size] = margin(
                (alike if len(alike) >= _FAMILIES_A_MARGIN else family_means(missed)).values()
            )


def _runs(results: Sequence[Result]) -> dict[Pipeline, list[Result]]:
    """For costs and engines: those of the newest classifier that each pipeline was measured with."""
    runs: dict[Pipeline, list[Result]] = defaultdict(list)
    for result in results:
        if result.status == "ok" and not result.settings:
            runs[pipeline_of(result)].append(result)
    newest = {pipeline: max(result.classifier_version for result in own) for pipeline, own in runs.items()}
    return {one: [run for run in own if run.classifier_version == newest[one]] for one, own in runs.items()}


def estimated(
    results: Sequence[Result], measured: Effects, least: int = LEAST_FAMILIES
) -> tuple[Guide, list[Estimate]]:
    """A guide that can rank, without its tables and trees. `measured` has the effects of `results`."""
    effects = _pruned({pipeline: cells for pipeline, cells in measured.items() if _families(cells, {}) >= least})
    if BASELINE not in effects:
        raise TableError(
            "Rules need a plain svm measured twice or more on {least} families. Run more corpora.", least=least
        )
    runs, usual = _runs(results), usual_of(effects)
    estimates = {estimate.contrast.pipeline: estimate for estimate in fit(contrasts_of(effects), least)}
    for name, base in bases(effects).items():
        if base != usual and base not in estimates:
            template = "Rules need {name} and svm, weighted alike, on the same {least} families. Run more corpora."
            raise TableError(template, name=name, least=least)
    guide = Guide(
        scope=_scope(runs, effects[BASELINE]),
        usual=usual,
        evidence=[
            Evidence(
                pipeline=pipeline,
                against=estimates[pipeline].contrast.against if pipeline in estimates else None,
                findings=_findings(estimates.get(pipeline)),
                cost=fit_cost(runs[pipeline], runs[unaugmented(pipeline.classifier)]),
                measured_on=_measured_on(effects[pipeline], effects[BASELINE]),
                families=_families(effects[pipeline], {}),
            )
            for pipeline in (usual, *estimates)
        ],
    )
    _set_margins(guide, effects)
    return guide, list(estimates.values())


def _papers_view(effects: Effects, least: int) -> list[Estimate]:
    unweighted = (one for one in effects if not (one.class_weights or one.is_control or one.classifier_settings))
    contrasts = (
        Contrast(one, None, {cell: (effect.gain, effect.net_gain) for cell, effect in effects[one].items()})
        for one in unweighted
    )
    return fit(((contrast.pipeline.technique, contrast) for contrast in contrasts), least, by_gain=True)


def derive(results: Sequence[Result], *, aspects: bool = False) -> Guide:
    least, effects = LEAST_ASPECT_FAMILIES if aspects else LEAST_FAMILIES, measure_effects(results)
    guide, estimates = estimated(results, effects, least)
    scores = scores_by_cell(results)
    curves = fit((("doubling", doubling(scores, base)) for base in bases(effects).values()), least)
    by_base = {curve.contrast.pipeline: curve for curve in curves}
    for evidence in guide.evidence:
        evidence.doubling = _findings(by_base.get(evidence.pipeline))
    guide.rules = rule_groups(estimate for estimate in estimates if not estimate.contrast.against)
    guide.plain_rules = rule_groups(_papers_view(effects, least), by_gain=True)
    steps = [estimate for estimate in estimates if estimate.contrast.against]
    guide.choices = {task or ANY_TASK: choice_groups(steps, task) for task in (None, *TASKS)}
    guide.trees = grow_trees(guide)
    return guide
