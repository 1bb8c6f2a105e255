"""The guide paper's claims 2 to 5 on its own training and validation files, over several seeds.

If a split's luck explained a claim, the gain would come back here, though it does not on fresh splits. The validation
rows are as published. A training row that equals one of them is left out.
"""

from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from augguide.corpus import Example
from augguide.evaluation.dataset import Dataset
from augguide.evaluation.evaluate import evaluate
from augguide.progress import hushed, listening, track
from augguide.splits import Split
from augguide.text.duplicates import duplicate_key
from augguide_benchmark.fetching import joined, published_files
from augguide_benchmark.studies._resumable import record
from augguide_benchmark.studies.claims import ON_ONE_CORPUS
from augguide_rules.intervals import mean_interval
from augguide_rules.pipeline import Pipeline

SEEDS = range(3)
_METRICS = ("macro_f1", "weighted_f1", "accuracy")


def fixed_split(train: pd.DataFrame, test: pd.DataFrame, seed: int) -> tuple[Dataset, Split]:
    kept = train[~train["text"].map(duplicate_key).isin(set(test["text"].map(duplicate_key)))]
    rows = [Example(text, label) for text, label in pd.concat([kept, test]).to_numpy()]
    return Dataset.of(rows, "es", seed), Split(list(range(len(kept))), list(range(len(kept), len(rows))), [])


def _scores(files: list[Path], pipeline: Pipeline, seed: int) -> dict[str, Any]:
    train, test = (joined([file]) for file in files)
    dataset, split = fixed_split(train, test, seed)
    with hushed(), listening(None):
        evaluation = evaluate(pipeline, dataset, [split])
    sizes = {"rows": len(split.train), "left_out": len(train) - len(split.train), "test_rows": len(test)}
    return sizes | evaluation.scores.model_dump() | {"engine": evaluation.folds[0].engine}


def summarise(rows: Path) -> pd.DataFrame:
    table = pd.read_csv(rows).set_index(["claim", "corpus", "seed"])
    is_plain = table["technique"] == "none"
    gains = (table.loc[~is_plain, list(_METRICS)] - table.loc[is_plain, list(_METRICS)]).dropna()
    cases = gains.groupby(["claim", "corpus"])
    macro_f1 = cases["macro_f1"]
    return (
        cases.mean()
        .assign(
            seeds=cases.size(),
            interval=macro_f1.agg(lambda found: "{:+.1f} to {:+.1f}".format(*mean_interval(list(found)))),
            best_of_all=cases.max().max(axis=1),
        )
        .round(1)
    )


def measure(corpora: Path, rows: Path) -> pd.DataFrame:
    runs = [(claim, corpus) for claim in ON_ONE_CORPUS for corpus in claim.corpora]
    for seed, (claim, corpus) in track(list(product(SEEDS, runs)), "Runs"):
        for technique in ("none", claim.technique):
            pipeline = Pipeline(technique=technique, classifier=claim.classifier, class_weights=False)
            key = {"claim": claim.number, "corpus": corpus, "seed": seed} | pipeline.model_dump()
            record(rows, key, partial(_scores, published_files(corpora, corpus), pipeline, seed))
    return summarise(rows)
