"""A default `run` with and without `--examples`, on corpora that the shipped collection does not cover.

The rows in `written/` were written by a language model from the class names alone. Each line has a class's place
among the sorted names, a tab and a text. A corpus with a published few-shot split is measured on that split.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

import augguide
from augguide.progress import hushed, listening, track
from augguide_benchmark.manifest import Entry, read_manifest
from augguide_benchmark.measuring import corpus_of, sample_of
from augguide_benchmark.studies._resumable import record

WRITTEN = Path(__file__).parents[1] / "written"
SIZES, REPEATS = (100, 500), 3


def measure(corpora: Path, rows: Path) -> pd.DataFrame:
    manifest = read_manifest(corpora)
    for file in track(sorted(WRITTEN.glob("*.tsv")), "Corpora"):
        entry = manifest[file.stem]
        names = sorted(set(corpus_of(entry).labels))
        lines = [line.split("\t", 1) for line in file.read_text("utf-8").splitlines()]
        written = pd.DataFrame([(text, names[int(place)]) for place, text in lines], columns=["text", "label"])
        for repeat, train, test in _samples(entry):
            for examples in (None, written):
                key = {"corpus": entry.name, "rows": len(train), "repeat": repeat, "examples": examples is not None}
                record(rows, key, partial(_scores, train, test, examples))
    return pd.read_csv(rows).pivot_table(["accuracy", "macro_f1"], ["corpus", "rows"], "examples").round(1)


def _samples(entry: Entry) -> Iterator[tuple[int, pd.DataFrame, pd.DataFrame]]:
    if entry.few_shot_file.exists():
        parts = {name: part[["text", "label"]] for name, part in pd.read_csv(entry.few_shot_file).groupby("split")}
        test = parts.pop("test")
        yield from ((0, train, test) for train in parts.values())
        return
    table = pd.DataFrame({"text": corpus_of(entry).texts, "label": corpus_of(entry).labels})
    for repeat in range(REPEATS):
        for size in SIZES:
            split = sample_of(entry, size, repeat)
            yield repeat, table.iloc[split.train], table.iloc[split.test]


def _scores(train: pd.DataFrame, test: pd.DataFrame, examples: pd.DataFrame | None) -> dict[str, Any]:
    with TemporaryDirectory() as folder, hushed(), listening(None):
        result = augguide.run(train, folder, test=test, examples=examples, text="text", label="label")
    tested = result.test.model_dump(include={"accuracy", "macro_f1", "seen_in_training"}) if result.test else {}
    return tested | {
        "expected": result.score,
        "added_rows": result.added_rows,
        "pipeline": str(result.pipeline),
        "engine": result.engine,
    }
