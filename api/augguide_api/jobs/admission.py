"""What is refused before a job is queued."""

from collections.abc import Mapping
from typing import Any

from augguide import classifiers, read, techniques
from augguide.corpus import Corpus
from augguide.errors import chosen
from augguide.files import Upload
from augguide.files.aspects.corpus import AspectCorpus
from augguide.locale import say
from augguide.models.card import check_exportable
from augguide.selection.grid import duration
from augguide.selection.multi_label import check_multi_label
from augguide.techniques.examples.written import read_written
from augguide.techniques.unlabelled.pool import read_pool
from augguide.text.language import detect_language
from augguide.workflows.compare import checked_grid
from augguide.workflows.options import AugmentOptions, CompareOptions, LabelOptions, RunOptions
from augguide.workflows.run import checked_request
from augguide_api.options import KINDS, JobRequest, corpus_of, fields_of, filled, requested, tables_of
from augguide_api.problems import RefusalError, blaming, validated
from augguide_api.settings import Settings

# Words in any other setting may name a model, a folder or an address. So a new setting starts out closed.
_WORDED_SETTINGS = {"protect", "descriptions", "operations", "mode", "engine", "head", "teacher", "rebalance"}


def _check_named(name: str, value: Any, field: str, models: tuple[str, ...]) -> None:
    for item in value if isinstance(value, list) else [value]:
        if not (item is None or isinstance(item, int | float) or item in models):
            raise RefusalError(
                422,
                say(
                    "{name} can name only a model that the server's operator has listed ({names}). No request can "
                    "name a path, an address or a device.",
                    name=name,
                    names=", ".join(models) or say("there is none"),
                ),
                field,
            )


def _checked_settings(given: Any, models: tuple[str, ...]) -> dict[str, dict[str, Any]]:
    owners = {}
    with blaming("settings"):
        for spelling, settings in requested(RunOptions, {"settings": given}).settings.items():
            owner = chosen("technique or classifier", spelling, [*techniques.NAMES, *classifiers.NAMES])
            for name in settings.keys() - _WORDED_SETTINGS:
                _check_named(f"{owner}.{name}", settings[name], "settings", models)
            if owner in classifiers.NAMES:
                classifiers.classifier_type(owner).check_settings(settings)
            else:
                techniques.make_technique(owner, **settings)
            owners[owner] = settings
    return owners


def _request(values: Mapping[str, Any], files: Mapping[str, Upload], limits: Settings) -> JobRequest:
    """With every name in its proper spelling."""
    request = validated(JobRequest, filled(values))
    model, given = KINDS[request.kind], dict(request.model_extra or {})
    own = ["file", "unlabelled", *fields_of(model), *tables_of(model)]
    own += ["export"] * (request.kind == "run")
    for field in [*given, *files, *["export"] * request.export]:
        if field not in own and field in ["export", *fields_of(*KINDS.values()), *tables_of(*KINDS.values())]:
            raise RefusalError(
                422,
                say("{field} has no effect on a job of the kind {kind}. Leave it out.", field=field, kind=request.kind),
                field,
            )
    settings = _checked_settings(given.pop("settings", None), limits.models)
    options = requested(model, given)
    given = options.given()
    for name, value in given.items():
        if model.flag(name).reach == "model":
            _check_named(name, value, name, limits.models)
    if isinstance(options, RunOptions):
        if given.setdefault("budget", limits.usual_budget) > limits.max_budget:
            raise RefusalError(
                422,
                say("The budget may be {max_budget:,} seconds at most. Lower it.", max_budget=limits.max_budget),
                "budget",
            )
    elif not isinstance(options, CompareOptions) and (others := sorted(settings.keys() - {options.technique})):
        raise RefusalError(
            422, say("Settings for {others} have no effect. Give it as the technique.", others=others[0]), "settings"
        )
    return JobRequest(kind=request.kind, locale=request.locale, export=request.export, settings=settings, **given)


def _no_chat_model(technique: str, models: tuple[str, ...]) -> RefusalError:
    """The library's remedies are a folder or an address, and no request can name either."""
    if models:
        template = "{name} needs a language model. Give it in --set as {name}.model=NAME. This server has {models}."
    else:
        template = (
            "{name} needs a language model, and this server offers none. Use `augguide prompt` instead, and give the "
            "chatbot's answer as --examples."
        )
    return RefusalError(422, say(template, name=technique, models=", ".join(models)), "technique")


def _check_technique(
    name: str, options: RunOptions | AugmentOptions | LabelOptions, corpus: Corpus, limits: Settings, *, has_pool: bool
) -> None:
    if isinstance(options, AugmentOptions):
        settings = options.technique_settings()
    else:
        settings = options.settings.get(name, {}) if isinstance(options, RunOptions) else options.settings
    with blaming("technique", "language"):
        technique = techniques.make_technique(name, **settings)
        if {"endpoint", "model"} <= type(technique).model_fields.keys() and not settings.get("model"):
            raise _no_chat_model(name, limits.models)
        language = corpus.language or detect_language(corpus.texts)
        technique.check_corpus(language, corpus.classes, multi_label=corpus.reading.multi_label)
    if technique.needs_pool and not has_pool:
        raise RefusalError(
            422, say("{name} learns from texts without labels. Send them as --unlabelled.", name=name), "unlabelled"
        )
    if has_pool and not (technique.needs_pool or isinstance(options, RunOptions) or name == "none"):
        raise RefusalError(
            422, say("{name} does not learn from texts without labels. Choose self-training.", name=name), "technique"
        )


def _check_comparison(corpus: Corpus, options: CompareOptions, limits: Settings) -> None:
    with blaming("file", *CompareOptions.model_fields):
        seconds = checked_grid(corpus, options).seconds
    if seconds > (most := 2 * limits.max_budget):
        raise RefusalError(
            422,
            say(
                "This comparison would take roughly {seconds}, and a job is stopped after {most}. Choose fewer "
                "classifiers or techniques: transformer and sentigan take the longest.",
                seconds=duration(seconds),
                most=duration(most),
            ),
            "classifier",
        )


def admitted(values: Mapping[str, Any], files: Mapping[str, Upload], limits: Settings) -> JobRequest:
    """What to store of a job, once nothing is known to stand in its way."""
    request = _request(values, files, limits)
    options = request.options(files)
    with blaming("group"):
        corpus = options.with_groups(corpus_of(files["file"], options))
    if corpus.reading.multi_label and not isinstance(options, RunOptions):
        with blaming("unlabelled"):
            check_multi_label(has_pool="unlabelled" in files)
    if request.export:
        with blaming("export"):
            check_exportable(aspects=isinstance(corpus, AspectCorpus), multi_label=corpus.reading.multi_label)
    if not isinstance(options, CompareOptions) and options.technique:
        _check_technique(options.technique, options, corpus, limits, has_pool="unlabelled" in files)
    for field, reader in (("test", read), ("examples", read_written)):
        with blaming(field):
            if field in files:
                reader(files[field], like=corpus)
    if not isinstance(options, LabelOptions):
        with blaming("unlabelled"):
            read_pool(files.get("unlabelled"), like=corpus)
    elif "unlabelled" not in files:
        raise RefusalError(422, say("Send the texts to label as --unlabelled."), "unlabelled")
    if isinstance(options, RunOptions):
        with blaming("file", *RunOptions.model_fields):
            checked_request(corpus, options)
    elif isinstance(options, CompareOptions):
        _check_comparison(corpus, options, limits)
    return request
