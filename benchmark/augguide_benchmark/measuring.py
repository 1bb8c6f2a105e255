"""Measures one technique on one sample of a corpus, with each of its classifiers."""

import json
import random
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import pandas as pd

from augguide.classifiers import WITH_ENCODER, classifier_type
from augguide.corpus import Corpus
from augguide.encoders import ENCODING_VERSION
from augguide.errors import NotApplicableError
from augguide.evaluation.dataset import Dataset
from augguide.evaluation.evaluate import evaluate
from augguide.locale import speaking
from augguide.progress import hushed, listening
from augguide.selection.candidates import with_shared_encoder
from augguide.selection.profile import profile_rows
from augguide.splits import Split, draw_sample
from augguide.techniques import make_technique, technique_class
from augguide.techniques.unlabelled.base import PoolTechnique
from augguide.text.duplicates import duplicate_key
from augguide_benchmark.manifest import Entry
from augguide_rules.pipeline import Pipeline
from augguide_rules.table import Result, spelt

Overrides = dict[str, dict[str, Any]]

# CPU seconds, the seeds of torch and the caches of features are a whole process's, and a Dask worker has threads.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Job:
    entry: Entry
    size: int
    repeat: int
    technique: str
    settings: str
    pipelines: tuple[Pipeline, ...]
    overrides: Overrides


@lru_cache(maxsize=64)
def corpus_of(entry: Entry) -> Corpus:
    with hushed():
        return entry.read()


@lru_cache(maxsize=64)
def _dataset_of(entry: Entry) -> Dataset:
    return Dataset.of(corpus_of(entry).examples, entry.language)


def dataset_of(entry: Entry, seed: int) -> Dataset:
    return replace(_dataset_of(entry), seed=seed)


@lru_cache(maxsize=64)
def _open_rows(entry: Entry) -> Sequence[int]:
    """All but the test rows of a published few-shot split, so that the advice can still be tested on those."""
    texts = corpus_of(entry).texts
    if not entry.few_shot_file.exists():
        return range(len(texts))
    tested = set(pd.read_csv(entry.few_shot_file).query("split == 'test'")["text"].map(duplicate_key))
    return [row for row, text in enumerate(texts) if duplicate_key(text) not in tested]


@lru_cache(maxsize=4)
def sample_of(entry: Entry, size: int, repeat: int) -> Split:
    corpus = corpus_of(entry)
    if not entry.aspects:
        rows = _open_rows(entry)
        split = draw_sample(
            [corpus.examples[row].text for row in rows],
            [corpus.examples[row].label for row in rows],
            size=size,
            seed=repeat,
        )
        return Split(*([rows[at] for at in part] for part in split))
    texts, reviews = [row.whole_text for row in corpus.examples], [row.group for row in corpus.examples]
    split = draw_sample(texts, corpus.labels, size=len(texts), seed=repeat, groups=reviews)
    sentences = dict.fromkeys(texts[row] for row in split.train)
    drawn = set(random.Random(repeat).sample(list(sentences), len(sentences))[:size])
    return split._replace(train=[row for row in split.train if texts[row] in drawn])


def versions(pipeline: Pipeline) -> dict[str, int]:
    """Each rises with the version of anything that its part rests on: the encoders, or the teacher of a pool."""
    technique = make_technique(pipeline.technique)
    parts = [technique.version, *[ENCODING_VERSION] * bool(technique.encoders)]
    if isinstance(technique, PoolTechnique):
        parts.append(_classifier_version(technique.teacher))
    return {"technique_version": _joint(*parts), "classifier_version": _classifier_version(pipeline.classifier)}


def _classifier_version(name: str) -> int:
    return _joint(classifier_type(name).version, *[ENCODING_VERSION] * (name in WITH_ENCODER))


def _joint(*versions: int) -> int:
    return 1 + sum(version - 1 for version in versions)


def _overridden(pipeline: Pipeline, overrides: Overrides) -> list[str]:
    owners = pipeline.technique, pipeline.classifier
    return [f"{owner}.{name}={value}" for owner in owners for name, value in overrides.get(owner, {}).items()]


def is_as_today(result: Result, pipeline: Pipeline, overrides: Overrides) -> bool:
    """Whether the row has today's versions, and just these settings in place of the defaults."""
    wanted, owners = versions(pipeline), (f"{pipeline.technique}.", f"{pipeline.classifier}.")
    recorded = [part for part in result.engine.split("; ") if part.startswith(owners)]
    has_overrides = result.status != "ok" or recorded == _overridden(pipeline, overrides)
    return has_overrides and result.model_dump(include=set(wanted)) == wanted


def _outcome(job: Job, pipeline: Pipeline, dataset: Dataset, split: Split) -> dict[str, Any]:
    owners = pipeline.technique, pipeline.classifier
    technique, classifier = (job.overrides.get(owner, {}) for owner in owners)
    technique = json.loads(job.settings) if job.settings else technique
    used = pipeline.replaced(
        technique_settings=technique, classifier_settings=classifier | pipeline.classifier_settings
    )
    try:
        with speaking("en"):  # the table's reasons are in English
            evaluation = evaluate(with_shared_encoder(used), dataset, [split])
    except NotApplicableError as error:
        return {"status": "not applicable", "reason": str(error)}
    except Exception as error:
        return {"status": "failed", "reason": " ".join(f"{type(error).__name__}: {error}".split())[:200]}
    (fold,) = evaluation.folds
    return {
        "status": "ok",
        "added_rows": fold.added_rows,
        "cpu_seconds": round(fold.cost.cpu_seconds, 2),
        "vector_seconds": round(fold.cost.vector_seconds, 2),
        "engine": "; ".join(filter(None, [fold.engine, *_overridden(pipeline, job.overrides)])),
        **evaluation.scores.model_dump(),
    }


def measure(job: Job) -> list[Result]:
    with _ONE_AT_A_TIME:
        return _measure(job)


def _measure(job: Job) -> list[Result]:
    entry = job.entry
    dataset, split = dataset_of(entry, job.repeat), sample_of(entry, job.size, job.repeat)
    profile = profile_rows(dataset.take(split.train), language=entry.language)
    sample = {
        "corpus": entry.name,
        "family": entry.family,
        "size": job.size,
        "repeat": job.repeat,
        "settings": job.settings,
        "classes": len(profile.classes),
        "test_rows": len(split.test),
        "pool_rows": len(dataset.pool(split)) if technique_class(job.technique).needs_pool else 0,
        **profile.model_dump(
            include={"language", "rows", "mean_words", "imbalance", "formality", "covered", "feelings"}
        ),
    }
    with listening(None), hushed():
        return [
            Result.model_validate(
                sample
                | pipeline.model_dump()
                | {"classifier_settings": spelt(pipeline.classifier_settings)}
                | versions(pipeline)
                | _outcome(job, pipeline, dataset, split)
            )
            for pipeline in job.pipelines
        ]
