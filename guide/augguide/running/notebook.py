"""Finished comparisons, kept so that an interrupted run goes on from them."""

import json
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from augguide.classifiers import classifier_type
from augguide.evaluation.splits import Split
from augguide.evaluation.trial import Setup
from augguide_rules.pipeline import Pipeline


class Lap(NamedTuple):
    """One pipeline on one fold."""

    predicted: list[str]
    seconds: float
    """What the next fold should take, with the vectors now cached."""


class Notebook:
    def __init__(self, path: Path, setup: Setup) -> None:
        self._path, self._setup = path, setup
        self._corpus = sha256(
            json.dumps([setup.texts, setup.labels, setup.unlabelled, setup.language, setup.seed]).encode()
        )
        # What follows the last line end was cut short.
        lines = path.read_text(encoding="utf-8").split("\n")[:-1] if path.exists() else []
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        self._laps = {key: Lap(predicted, seconds) for key, predicted, seconds in map(json.loads, lines)}

    def _key(self, pipeline: Pipeline, split: Split) -> str:
        technique = self._setup.technique(pipeline.technique)
        classifier = (
            classifier_type(pipeline.classifier).version,
            self._setup.settings_of(pipeline.classifier),
        )
        digest = self._corpus.copy()
        digest.update(
            json.dumps(
                [pipeline.model_dump(), technique.version, technique.settings(), classifier, split.test]
            ).encode()
        )
        return digest.hexdigest()

    def find(self, pipeline: Pipeline, split: Split) -> Lap | None:
        return self._laps.get(self._key(pipeline, split))

    def keep(self, pipeline: Pipeline, split: Split, lap: Lap) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps([self._key(pipeline, split), *lap]) + "\n")
