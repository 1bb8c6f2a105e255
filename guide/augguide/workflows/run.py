"""Checks the advice on the user's own data, and trains the pipeline that comes out best."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from augguide import techniques
from augguide.classifiers.feature_store import sharing_features
from augguide.corpus import Corpus, Example
from augguide.evaluation.checkpoint import Checkpoint, fingerprint
from augguide.evaluation.curve import gain_a_doubling, learning_curve
from augguide.evaluation.dataset import Dataset, Trained
from augguide.evaluation.metrics import METRICS
from augguide.files import Source, read
from augguide.files.source import path_of
from augguide.locale import current, named, say, speaking
from augguide.models.card import library_versions
from augguide.models.run_folder import REPORT, RESULT, RunFolder, checksums
from augguide.models.run_outputs import write_model_and_rows
from augguide.progress import each_notice_once, hushed, notices, report
from augguide.reports.advice import on_language
from augguide.reports.findings import Findings
from augguide.reports.page import write_report
from augguide.reports.summary import notes_on, summary_of
from augguide.selection.budget import Budget
from augguide.selection.candidates import RUN_WIDE_SETTINGS, Candidates, Constraints, checked_settings
from augguide.selection.choice import Choice, select
from augguide.selection.evidence import guide_for
from augguide.selection.final import score_test, train_on_all
from augguide.selection.findings import class_scores, confusion_counts, review_table
from augguide.selection.goals import goal_of, operating_point, ordinal_scores
from augguide.selection.multi_label import check_multi_label
from augguide.selection.profile import Profile, profile_rows
from augguide.selection.ranking import applicable, other_settings
from augguide.selection.result import RunResult, verdict_of
from augguide.selection.scheduler import Scheduler, deal_folds, is_quick
from augguide.selection.standings import is_tuned, standings
from augguide.splits import grouped
from augguide.techniques.descriptions import by_class
from augguide.techniques.examples.written import read_written
from augguide.techniques.unlabelled.pool import read_pool
from augguide.text.near_duplicates import near_duplicate_groups
from augguide.workflows.option_model import takes
from augguide.workflows.options import RunOptions, TrainingOptions
from augguide_rules.guide import Guide
from augguide_rules.pipeline import Pipeline


@dataclass(frozen=True)
class Request:
    """What a run was asked for, read and checked."""

    corpus: Corpus
    test: Corpus | None
    profile: Profile
    dataset: Dataset
    candidates: Candidates
    measured_languages: list[str]

    @property
    def test_rows(self) -> Sequence[Example]:
        return self.test.examples if self.test else ()


def checked_request(source: Source | Corpus, options: RunOptions) -> Request:
    """Raises whatever can be known to be wrong before any training."""
    corpus = options.with_groups(options.read(source))
    goal = goal_of(corpus, **options.given("positive", "recall", "precision", "ordinal", "order"))
    test = None if options.test is None else read(options.test, like=corpus, **options.given("exact_labels"))
    similar = near_duplicate_groups([example.whole_text for example in corpus.examples])
    language = options.language or corpus.language
    profile = profile_rows(corpus.examples, language=language, formality=options.formality, groups=similar)
    profile.reading = corpus.reading
    profile.classes = {label: profile.classes[label] for label in goal.order or profile.classes}
    pool = read_pool(options.unlabelled, like=corpus)
    dataset = Dataset(grouped(corpus.examples, similar), profile.language, options.seed, pool, goal)
    deal_folds(dataset, quick=False)

    technique, settings = options.technique, settings_of(options, corpus)
    if technique:
        asked_for = techniques.make_technique(technique, **settings.get(technique, {}))
        asked_for.check_corpus(profile.language, profile.classes, multi_label=profile.multi_label)
    results, has_aspects = options.results, bool(profile.aspects)
    guide = results if isinstance(results, Guide) else guide_for(results, aspects=has_aspects)
    narrowed: dict[str, Any] = {"has_pool": bool(pool), "settings": settings}
    # A fixed classifier has a first choice of its own.
    ranking = applicable(guide, profile, classifier=options.classifier, **narrowed)[:1]
    ranking += applicable(guide, profile, **narrowed)
    constraints = Constraints(
        technique, options.classifier, options.class_weights, options.encoder, settings, options.budget
    )
    candidates = Candidates(ranking, constraints, profile, other_settings(guide, profile))
    if profile.multi_label:
        check_multi_label(dataset.classifier(candidates.preferences()[0]), has_pool=bool(pool), metric=options.metric)
    return Request(corpus, test, profile, dataset, candidates, guide.scope.languages)


def settings_of(options: TrainingOptions, corpus: Corpus) -> dict[str, dict[str, Any]]:
    settings = checked_settings(options.settings)
    by_class(options.descriptions, corpus.classes, strict=True)
    for name in techniques.NAMES if options.descriptions else ():
        if "descriptions" in techniques.technique_class(name).model_fields:
            settings.setdefault(name, {}).setdefault("descriptions", options.descriptions)
    if options.examples is not None:
        settings.setdefault("examples", {})["written"] = read_written(options.examples, like=corpus)
    return settings


def input_paths(corpus: Corpus, options: TrainingOptions) -> list[Path]:
    tables = (getattr(options, name) for name in options.names() if options.flag(name).reach == "table")
    paths = (path_of(table) for table in tables if not isinstance(table, list | tuple))
    return [path for path in (corpus.path, *paths) if path]


@takes(RunOptions)
def run(source: Source | Corpus, output: str | os.PathLike[str], options: RunOptions) -> RunResult:
    """Check the advice on this corpus, then write the best pipeline's model to the folder `output`.

    `settings` are by the name of a technique or a classifier: `{"eda": {"copies": 4}}`. `results` is a
    results table to add to the shipped one, or a whole guide to use in its place.
    """
    budget = Budget(options.budget)
    with speaking(options.locale or current.get()), each_notice_once(), sharing_features():
        request = checked_request(source, options)
        for warning in on_language(request.profile, request.measured_languages):
            notices.warning(warning)
        inputs = input_paths(request.corpus, options)
        folder = RunFolder(Path(output).expanduser(), inputs=inputs, overwrite=options.overwrite)
        with folder.claimed(), resumable(folder, request.dataset) as checkpoint:
            scheduler = Scheduler(request.dataset, budget, checkpoint, [row.text for row in request.test_rows])
            choice = select(request.candidates, scheduler, options.metric)
            if checkpoint.reused:
                notices.info(say("Reused {reused:,} comparisons of an unfinished run.", reused=checkpoint.reused))
            report(say("Training {pipeline} on all rows", pipeline=named(choice.winner.pipeline)), 0, None)
            trained = train_on_all(choice.winner, request.test_rows)
            result = _result(request, options, choice, trained, scheduler.notes)
            report(say("Writing the model and the report"), 0, None)
            with folder.draft() as draft:
                write_model_and_rows(draft, request.corpus, trained, result, workbook=options.workbook)
                result.seconds = round(budget.spent, 1)
                write_report(draft / REPORT, result, Findings(request.corpus, choice, list(result.profile.classes)))
                result.files = checksums(draft)
                (draft / RESULT).write_text(result.model_dump_json(indent=2) + "\n", encoding="utf-8")
    return result


@contextmanager
def resumable(folder: RunFolder, dataset: Dataset) -> Iterator[Checkpoint]:
    checkpoint = Checkpoint(folder.checkpoint, dataset)
    try:
        yield checkpoint
    except KeyboardInterrupt:
        checkpoint.write()
        notices.warning(
            say(
                "Stopped. {reused:,} finished comparisons are kept in {path}; the same command goes on from them.",
                reused=checkpoint.reused + checkpoint.kept,
                path=folder.path,
            )
        )
        raise


def _result(request: Request, options: RunOptions, choice: Choice, trained: Trained, notes: list[str]) -> RunResult:
    corpus, dataset, test, metric = request.corpus, request.dataset, request.test, options.metric
    pipeline, classifier = choice.winner.pipeline, trained.classifier
    technique = dataset.technique(pipeline)
    report(say("Drawing the learning curve"), 0, None)
    with hushed():
        curve = learning_curve(choice.winner, metric, thorough=is_quick(pipeline, dataset))
    rows = {
        "labelled": (corpus.texts, corpus.labels),
        "unlabelled": dataset.unlabelled,
        "test": test and (test.texts, test.labels),
        "examples": pipeline.technique_settings.get("written"),
    }
    result = RunResult(
        **pipeline.without_settings().model_dump(),
        fine_tuned=is_tuned(pipeline),
        notes=[*notes, *trained.added.remarks, *notes_on(corpus, test, dataset)],
        macro_f1=choice.estimates["macro_f1"].points,
        metric=metric,
        score=choice.estimates[metric].points,
        interval=choice.estimates[metric].interval,
        verdict=verdict_of(choice.net_gain),
        net_gain=choice.net_gain,
        candidates=standings(choice, metric),
        first_choice=request.candidates.preferences()[0].without_settings(),
        fixed=request.candidates.constraints.fixed,
        curve=curve,
        next_doubling=choice.estimates[metric].next_doubling if metric in METRICS else gain_a_doubling(curve),
        operating_point=operating_point(choice.winner),
        ordinal=ordinal_scores(choice.winner),
        measured_languages=request.measured_languages,
        test=score_test(trained, dataset.examples, test.examples) if test else None,
        class_scores=class_scores(choice.winner, request.profile.classes),
        confusion_counts=confusion_counts(choice.winner, request.profile.classes),
        technique_settings=technique.settings(),
        classifier_settings={
            name: value for name, value in classifier.get_params().items() if name not in RUN_WIDE_SETTINGS
        },
        versions={"technique": technique.version, "classifier": classifier.version},
        engine=trained.engine,
        libraries=library_versions(),
        fingerprints={name: fingerprint(content) for name, content in rows.items() if content},
        command=_repeating_command(request, options, pipeline),
        seed=options.seed,
        group=corpus.reading.group_column,
        added_rows=len(trained.added.rows),
        shortfall=trained.added.shortfall,
        profile=request.profile,
        budget=options.budget,
        seconds=0,
    )
    result.keep_review(review_table(corpus, choice.winner, choice.evaluations))
    result.summary = summary_of(result)
    for note in result.notes:
        notices.info(note)
    return result


def _repeating_command(request: Request, options: RunOptions, pipeline: Pipeline) -> str:
    """Files are named without their folders, since a report is shared."""
    corpus, reading = request.corpus, request.corpus.reading
    public = request.dataset.technique(pipeline).settings()
    settings = {
        pipeline.technique: {name: public[name] for name in pipeline.technique_settings if name in public},
        pipeline.classifier: pipeline.classifier_settings,
    }
    kept = options.given(
        "text", "label", "sheet", "exact_labels", "multi_label", "no_group", "metric", "test", "unlabelled", "examples"
    )
    columns = (
        {"text": reading.text_column, "label": reading.label_column}
        if reading.header and not request.profile.aspects
        else {}
    )
    repeating = RunOptions(
        **request.dataset.goal.model_dump(exclude_defaults=True),
        **kept | columns | pipeline.without_settings().model_dump(),
        group=reading.group_column,
        language=request.dataset.language,
        seed=options.seed,
        settings=settings,
    )
    return repeating.command_line(corpus.path or "FILE", "-o", "DIR", folders=False)
