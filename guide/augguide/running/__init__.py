"""Checks the advice on the user's own data, and trains the pipeline that comes out best."""

import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from augguide import classifiers, techniques
from augguide.advice import applicable
from augguide.errors import AugguideError, chosen
from augguide.evaluation.metrics import METRICS
from augguide.evaluation.splits import Split, inseparable_rows, paired_folds
from augguide.evaluation.trial import Setup
from augguide.profiling import Profile, profile
from augguide.progress import notices
from augguide.running.entrants import Narrowing, entrants
from augguide.running.final import Final
from augguide.running.folder import RunFolder
from augguide.running.models import RunResult
from augguide.running.notebook import Notebook
from augguide.running.outcome import Outcome, verdict_of
from augguide.running.race import FOLDS, Race, Runner
from augguide.running.wording import summary_of
from augguide.tables import Corpus, Source, read
from augguide.tables.cells import column_texts
from augguide.tables.source import path_of
from augguide.techniques.unlabelled.pool import Pool, read_pool
from augguide_rules.guide import shipped_guide
from augguide_rules.pipeline import Pipeline
from augguide_rules.ranking import Ranked

_ROWS_WORTH_TESTING = 3000
_MOST_ROUNDS = 3


def _groups(corpus: Corpus, column: str | None) -> list[str | None] | None:
    if column is None:
        return None
    names = {str(name): name for name in corpus.table.columns}
    by_position = {str(position): name for position, name in enumerate(names, start=1)}
    cells = column_texts(
        corpus.table[
            names[
                by_position[column] if column in by_position.keys() - names.keys() else chosen("column", column, names)
            ]
        ]
    )
    return [cells[position].strip().casefold() or None for position in corpus.positions]


def _splits(bundles: Sequence[list[int]], labels: Sequence[str], seed: int) -> list[Split]:
    """A small corpus is dealt into folds several times, as one deal is too noisy to compare on."""
    rounds = max(1, min(_MOST_ROUNDS, _ROWS_WORTH_TESTING // len(labels)))
    splits = [
        split
        for turn in range(rounds)
        for split in paired_folds(bundles, labels, folds=FOLDS, seed=seed * _MOST_ROUNDS + turn)
    ]
    usable = [split for split in splits if len({labels[row] for row in split.train}) > 1]
    if len(bundles) < FOLDS or not usable:
        raise AugguideError(
            f"There are only {len(bundles)} different texts or groups, too few to hold some out. "
            f"Checking a model needs {FOLDS} at the very least; label more rows."
        )
    return usable


def _narrowing(setup: Setup, technique: str | None, classifier: str | None, class_weights: bool | None) -> Narrowing:
    """What the user fixed, checked before any time is spent."""
    narrowing = Narrowing(
        technique and chosen("technique", technique, techniques.NAMES),
        classifier and chosen("classifier", classifier, classifiers.NAMES),
        class_weights,
    )
    for name, settings in (setup.settings or {}).items():
        if chosen("technique or classifier", name, [*techniques.NAMES, *classifiers.NAMES]) in classifiers.NAMES:
            classifiers.make_classifier(name, **settings)
        else:
            setup.technique(name)
    if narrowing.technique:
        setup.technique(narrowing.technique).check(setup.language, set(setup.labels))
    return narrowing


def _race(
    setup: Setup,
    found: Profile,
    ranking: Sequence[Ranked],
    narrowing: Narrowing,
    splits: list[Split],
    metric: str,
    deadline: float,
    folder: RunFolder,
) -> Race:
    rates = {entry.pipeline: entry.evidence.seconds_per_thousand_words for entry in ranking}

    def guess_seconds(pipeline: Pipeline) -> float:
        return rates.get(pipeline, 0) * found.rows * found.mean_words / 1000

    runners = [Runner(pipeline, narrowing.allows(pipeline)) for pipeline in entrants(ranking, narrowing)]
    if (needed := 2 * guess_seconds(runners[0].pipeline)) > deadline - time.monotonic():
        notices.warning(
            f"The budget is too short: checking and training {runners[0].pipeline} alone needs about {needed:.0f} "
            "s. Going on with that."
        )
    folder.open()
    race = Race(
        setup,
        splits,
        runners,
        chosen("metric", metric, METRICS),
        deadline,
        guess_seconds,
        Notebook(folder.notebook, setup),
    )
    race.run()
    for runner in runners:
        if runner.status == "failed":
            notices.warning(f"Left out {runner.pipeline}, which failed: {runner.reason}")
    return race


def run(
    source: Source | Corpus,
    output: str | os.PathLike[str],
    *,
    technique: str | None = None,
    classifier: str | None = None,
    class_weights: bool | None = None,
    settings: Mapping[str, Mapping[str, Any]] | None = None,
    budget: float = 120,
    metric: str = "macro_f1",
    group: str | None = None,
    test: Source | None = None,
    unlabelled: Pool | None = None,
    seed: int = 0,
    overwrite: bool = False,
    text: str | int | None = None,
    label: str | int | None = None,
    language: str | None = None,
    sheet: str | None = None,
    formality: str | None = None,
) -> RunResult:
    """Race the leading pipelines and the controls, then write the best one's model to the folder `output`.

    `settings` are by the name of a technique or a classifier: `{"eda": {"copies": 4}}`.
    """
    started = time.monotonic()
    if not 0 < budget < float("inf"):
        raise AugguideError("--budget must be a positive number of seconds.")
    metric = chosen("metric", metric, METRICS)
    corpus = read(source, text=text, label=label, language=language, sheet=sheet)
    test_corpus = None if test is None else read(test, like=corpus)
    pool_path = None if isinstance(unlabelled, list | tuple) else path_of(unlabelled)
    inputs = [path for path in (corpus.path, test_corpus and test_corpus.path, pool_path) if path]
    folder = RunFolder(Path(output), inputs=inputs, overwrite=overwrite)
    found = profile(corpus, language=language, formality=formality)
    given = {name: dict(values) for name, values in (settings or {}).items()}
    setup = Setup(corpus.texts, corpus.labels, found.language, seed, read_pool(unlabelled, like=corpus), given)
    narrowing = _narrowing(setup, technique, classifier, class_weights)
    ranking = applicable(shipped_guide(), found, has_pool=bool(setup.unlabelled))
    if narrowing.classifier:
        ranking = (
            applicable(shipped_guide(), found, classifier=narrowing.classifier, has_pool=bool(setup.unlabelled))
            or ranking
        )
    bundles = inseparable_rows(corpus.texts, _groups(corpus, group))

    outcome = Outcome(
        _race(
            setup,
            found,
            ranking,
            narrowing,
            _splits(bundles, corpus.labels, seed),
            metric,
            started + budget,
            folder,
        ),
        bundles,
    )
    final = Final(setup, outcome.winner, test_corpus)
    net_gain = outcome.net_gain()
    result = RunResult(
        **outcome.winner.model_dump(),
        **final.record(),
        macro_f1=outcome.choice.scores["macro_f1"],
        metric=metric,
        score=outcome.choice.scores[metric],
        interval=outcome.choice.interval,
        verdict=verdict_of(net_gain),
        net_gain=net_gain,
        candidates=outcome.candidates(),
        seed=seed,
        group=group,
        profile=found,
        budget=budget,
        seconds=round(time.monotonic() - started, 1),
    )
    result.summary = summary_of(result)
    with folder.draft() as draft:
        final.write(draft, corpus, result)
    return result
