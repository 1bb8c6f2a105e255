"""The results table at a glance: techniques side by side, and each run beside its baseline."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from augguide_rules.effects import Cell, Effect, Effects, family_means, pipeline_of
from augguide_rules.intervals import mean_interval
from augguide_rules.table import Result


@dataclass(frozen=True)
class Comparison:
    """Means over the families, in points."""

    technique: str
    class_weights: bool
    gain: float
    net_gain: float
    interval: tuple[float, float] | None
    """Of the gain. One family gives none."""
    families: int


def compare_techniques(results: Iterable[Result], effects: Effects) -> list[Comparison]:
    """The effects that belong to these rows, the largest gain first."""
    wanted = {(pipeline_of(row), row.corpus, row.size) for row in results if not row.classifier_settings}
    found: dict[tuple[str, bool], list[tuple[Cell, Effect]]] = defaultdict(list)
    for pipeline, cells in effects.items():
        for cell, effect in cells.items():
            if (pipeline, cell.corpus, cell.size) in wanted and (
                pipeline.technique != "none" or pipeline.class_weights
            ):
                found[pipeline.technique, pipeline.class_weights].append((cell, effect))
    comparisons = []
    for (technique, class_weights), own in found.items():
        gains = list(family_means((cell, effect.gain) for cell, effect in own).values())
        net_gain = fmean(family_means((cell, effect.net_gain) for cell, effect in own).values())
        interval = mean_interval(gains) if len(gains) > 1 else None
        comparisons.append(Comparison(technique, class_weights, fmean(gains), net_gain, interval, len(gains)))
    return sorted(comparisons, key=lambda comparison: -comparison.gain)


def baselines(runs: Iterable[Result], table: Iterable[Result]) -> list[float | None]:
    """For each run, the score of its classifier on the same rows with nothing added and no class weights."""
    plain = {row.baseline_key: row.macro_f1 for row in table if row.is_bare and not row.class_weights}
    return [plain.get(run.baseline_key) for run in runs]
