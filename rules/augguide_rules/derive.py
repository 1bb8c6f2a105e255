"""Results table -> guide."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from augguide_rules.effects import measure_effects, pipeline_of
from augguide_rules.forecast import forecasts, margins
from augguide_rules.guide import FILE_NAME, Evidence, Guide, Scope
from augguide_rules.induction import induce
from augguide_rules.pipeline import BASELINE, LEAST_ASPECT_FAMILIES, LEAST_FAMILIES, Pipeline
from augguide_rules.table import SHIPPED, Result, TableError, read_results, write_results
from augguide_rules.traits import TASKS
from augguide_rules.trees import grow_tree


def _seconds_per_thousand_words(results: Sequence[Result]) -> float:
    """Of training and predicting together, by the words of all rows given."""
    return median(
        1000
        * ((result.cpu_seconds or 0) + (result.vector_seconds or 0))
        / ((result.rows + result.test_rows) * result.mean_words)
        for result in results
    )


def derive(results: Sequence[Result], *, aspects: bool = False) -> Guide:
    least = LEAST_ASPECT_FAMILIES if aspects else LEAST_FAMILIES
    measured = measure_effects(results)
    families = {pipeline: len({cell.family for cell in cells}) for pipeline, cells in measured.items()}
    effects = {pipeline: cells for pipeline, cells in measured.items() if families[pipeline] >= least}
    if BASELINE not in effects:
        raise TableError(f"Rules need a plain svm measured twice or more on {least} families. Run more corpora.")
    runs: dict[Pipeline, list[Result]] = defaultdict(list)
    for result in results:
        if result.status == "ok" and not result.settings:
            runs[pipeline_of(result)].append(result)
    rules, findings = induce(effects, least)
    margin_of = margins(effects)
    baseline = runs[BASELINE]
    guide = Guide(
        scope=Scope(
            corpora=len({result.corpus for result in baseline}),
            families=families[BASELINE],
            languages=sorted({result.language for result in baseline}),
            least_rows=min(result.rows for result in baseline),
            most_rows=max(result.rows for result in baseline),
        ),
        rules=rules,
        plain_rules=induce(effects, least, plain=True)[0],
        evidence=[
            Evidence(
                pipeline=pipeline,
                needs_pool=any(result.pool_rows for result in runs[pipeline]),
                findings=findings.get(pipeline, []),
                # Adding 0.0 turns a rounded -0.0 into 0.0.
                coefficients=[round(float(value), 3) + 0.0 for value in coefficients],
                margin=round(margin_of[pipeline], 2),
                seconds_per_thousand_words=round(_seconds_per_thousand_words(runs[pipeline]), 4),
                families=families[pipeline],
            )
            for pipeline, coefficients in forecasts(effects).items()
        ],
    )
    guide.trees = {task: grow_tree(guide, task) for task in TASKS}
    return guide


def publish(table: Path, folder: Path, *, aspects: bool = False) -> Guide:
    """Write the table and its guide into `folder`, under the names that the package ships them by."""
    results = read_results(table)
    guide = derive(results, aspects=aspects)
    folder.mkdir(parents=True, exist_ok=True)
    write_results(folder / SHIPPED.name, results)
    (folder / FILE_NAME).write_text(guide.model_dump_json(exclude_defaults=True) + "\n", encoding="utf-8")
    return guide
