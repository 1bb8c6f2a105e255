"""What the technique `examples` adds on the corpora that the collection covers, and how it bears bad names.

The gains with each classifier are read from the results table. The other conditions are measured here, at 100 rows
with class weights, each against the same pipeline without examples.
"""

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from augguide.classifiers.feature_store import sharing_features
from augguide.corpus import Example
from augguide.evaluation.dataset import Dataset
from augguide.evaluation.evaluate import Evaluation, evaluate
from augguide.evaluation.metrics import class_counts, f1_by_class
from augguide.progress import hushed, listening, track
from augguide.splits import Split
from augguide.techniques.examples.names import named_classes
from augguide.techniques.examples.shipped import sentences
from augguide_benchmark.manifest import Entry, read_manifest
from augguide_benchmark.measuring import dataset_of, sample_of
from augguide_benchmark.studies._resumable import record
from augguide_benchmark.studies._scoring import tuning_families
from augguide_rules.effects import measure_effects
from augguide_rules.intervals import mean_interval
from augguide_rules.pipeline import unaugmented
from augguide_rules.table import SHIPPED, Result, read_results

SIZE = 100
CONDITIONS = {"names": 2, "codes": 2, "two names swapped": 2, "one class unmatched": 2, "no labelled row": 1, "pool": 1}
"""With `ensemble`, and their repeats."""
_MOST_WORDS = 60
_POOL_ROWS = 1_000


def _by_name(dataset: Dataset) -> dict[str, str]:
    named = named_classes(dict.fromkeys(dataset.classes))
    return {label: found.classes[0] for label, found in named.items() if found.classes}


def _is_covered(entry: Entry) -> bool:
    dataset = dataset_of(entry, 0)
    return 2 * len(_by_name(dataset)) > len(dataset.classes)


def measure(corpora: Path, rows: Path) -> pd.DataFrame:
    entries = read_manifest(corpora).values()
    tuning, covered = tuning_families(entries), list(filter(_is_covered, entries))
    short = [
        one
        for one in covered
        if pd.Series(row.text for row in dataset_of(one, 0).examples).str.count(" ").mean() < _MOST_WORDS
    ]
    runs = [
        (entry, "ensemble", name, repeat)
        for entry in short
        for name, repeats in CONDITIONS.items()
        for repeat in range(repeats)
    ]
    for entry, classifier, condition, repeat in track(runs, "Runs"):
        key = {
            "corpus": entry.name,
            "family": entry.family,
            "classifier": classifier,
            "condition": condition,
            "repeat": repeat,
        }
        with hushed(), listening(None), sharing_features():
            record(rows, key, partial(_pair, entry, classifier, condition, repeat))
    measured = pd.read_csv(rows).assign(size=SIZE, gain=lambda found: found["with"] - found["without"])
    gains = pd.concat([pd.DataFrame(_from_table(read_results(SHIPPED), {entry.name for entry in covered})), measured])
    by_family = gains.groupby(["classifier", "condition", "size", "family"])["gain"].mean().reset_index()
    cases = by_family.groupby(["classifier", "condition", "size"])
    return pd.DataFrame({case: _figures(found, tuning) for case, found in cases}).T.rename_axis(
        ["classifier", "condition", "rows"]
    )


def _from_table(table: list[Result], corpora: set[str]) -> Iterator[dict[str, Any]]:
    effects = measure_effects(table)
    for classifier in sorted({one.classifier for one in effects if one.technique == "examples"}):
        weighted = unaugmented(classifier, class_weights=True)
        names = effects.get(weighted.replaced(technique="label-names"), {})
        for cell, effect in effects[weighted.replaced(technique="examples")].items():
            gains = {"net gain": effect.net_gain} | (
                {"over label-names": effect.gain - names[cell].gain} if cell in names else {}
            )
            for condition, gain in gains.items() if cell.corpus in corpora else ():
                yield {
                    "family": cell.family,
                    "classifier": classifier,
                    "condition": condition,
                    "size": cell.size,
                    "gain": gain,
                }


def _figures(by_family: pd.DataFrame, tuning: set[str]) -> dict[str, Any]:
    gains, untuned = by_family["gain"], by_family["gain"][~by_family["family"].isin(tuning)]
    return {
        "families": len(gains),
        "gain": f"{gains.mean():+.1f} ± {mean_interval(list(gains))[1] - gains.mean():.1f}",
        "untuned families": len(untuned),
        "their gain": f"{untuned.mean():+.1f}",
        "worst": f"{gains.min():+.1f}",
        "under -1.5": int((gains < -1.5).sum()),
    }


def _pair(entry: Entry, classifier: str, condition: str, repeat: int) -> dict[str, float]:
    dataset, split = dataset_of(entry, repeat), sample_of(entry, SIZE, repeat)
    plain = unaugmented(classifier, class_weights=True)
    written = plain.replaced(technique="examples")
    one, other = random.Random(repeat).sample(sorted(_by_name(dataset)), 2)

    def score(added: list[Example] | None = None, real: list[int] = split.train) -> float:
        """Of `plain` with these rows added."""
        places = range(len(dataset.examples), len(dataset.examples) + len(added or ()))
        extended = replace(dataset, examples=[*dataset.examples, *(added or ())])
        return evaluate(plain, extended, [Split([*real, *places], split.test, [])]).scores.macro_f1

    if condition == "pool":
        pool = sorted(set(sample_of(entry, SIZE + _POOL_ROWS, repeat).train).difference(split.train))
        guessed = dataset.augment(plain.replaced(technique="self-training"), split._replace(pool=pool))[0].rows
        return {"without": score(guessed), "with": score(guessed + dataset.augment(written, split)[0].rows)}
    if condition == "no labelled row":
        rows = [
            Example(text, label, ())
            for label, name in _by_name(dataset).items()
            for text in sentences(name, entry.language)
        ]
        return {"without": score(), "with": score(rows, [])}
    if condition == "one class unmatched":
        # Only that class's own F1 counts.
        both = plain, written.replaced(technique_settings={"matches": {one: "none"}})
        return dict(
            zip(("without", "with"), (_f1_of(one, evaluate(each, dataset, [split])) for each in both), strict=True)
        )
    codes = {
        label: f"c{number}"
        for number, label in enumerate(random.Random(repeat).sample(dataset.classes, len(dataset.classes)))
    }
    names = {"codes": codes, "two names swapped": {one: other, other: one}}.get(condition, {})
    renamed = replace(
        dataset, examples=[row._replace(label=names.get(row.label, row.label)) for row in dataset.examples]
    )
    return {"without": score(), "with": evaluate(written, renamed, [split]).scores.macro_f1}


def _f1_of(label: str, evaluation: Evaluation) -> float:
    classes = evaluation.dataset.classes
    return float(f1_by_class(class_counts(evaluation.true, evaluation.predicted, len(classes)))[classes.index(label)])
