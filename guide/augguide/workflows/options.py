"""Each command's options. Python, the command line, HTTP and the forms all take them from here.

A new option is one field. If it names a path, an address or a device, give its `Flag` the reach `local`.
`--help` imports this file, so it imports nothing heavy until a value is checked.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Annotated, Any, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from augguide.errors import AugguideError, chosen
from augguide.locale import Locale, say
from augguide.workflows.option_model import (
    Flag,
    OptionError,
    Options,
    parse_owned_settings,
    parse_pairs,
    parse_settings,
)
from augguide_rules.pipeline import LEVELS
from augguide_rules.traits import TASKS, Formality

if TYPE_CHECKING:
    from augguide.corpus import Corpus
    from augguide.evaluation.metrics import Metric
    from augguide.files import Source
else:
    Metric = str


def _techniques() -> Iterable[str]:
    from augguide.techniques import NAMES

    return NAMES


def _classifiers() -> Iterable[str]:
    from augguide.classifiers import NAMES

    return NAMES


def _metrics() -> Iterable[str]:
    from augguide.evaluation.metrics import ALL_METRICS

    return ALL_METRICS


def _count_metrics() -> Iterable[str]:
    from augguide.evaluation.metrics import METRICS

    return METRICS


def _each_of(kind: str, choices: Callable[[], Iterable[str]]) -> AfterValidator:
    def spelt(names: list[str]) -> list[str]:
        try:
            return list(dict.fromkeys(chosen(kind, name, choices()) for name in names))
        except AugguideError as error:
            raise ValueError(str(error)) from error

    return AfterValidator(spelt)


def _language_code(spelling: str | None) -> str | None:
    from augguide.text.language import language_code

    try:
        return language_code(spelling) if spelling else None
    except AugguideError as error:
        raise ValueError(str(error)) from error


def _as_text(value: object) -> object:
    return str(value) if type(value) is int or isinstance(value, os.PathLike) else value


def _as_list(value: object) -> object:
    items = [value] if isinstance(value, str | os.PathLike) else value or []
    return list(map(_as_text, items)) if isinstance(items, Iterable) else items


def _as_dict(value: object) -> object:
    return {str(name): item for name, item in value.items()} if isinstance(value, Mapping) else value or {}


_TECHNIQUE = Flag("NAME", choices=_techniques)
_CLASSIFIER = Flag("NAME", choices=_classifiers)
Column = Annotated[str | int | None, Flag("COLUMN")]
Name = Annotated[str | None, BeforeValidator(_as_text)]
Names = Annotated[list[str], BeforeValidator(_as_list)]
Table = Annotated[Any, Flag("FILE", reach="table")]
"""A path, an upload or a DataFrame. A pool may also be a list of texts."""
Settings = Annotated[dict[str, Any], BeforeValidator(_as_dict), Flag("NAME=VALUE", "--set", parse=parse_settings)]


class TableOptions(Options):
    text: Column = Field(default=None, description="The text column: a header, or a position from 1.")
    sheet: Annotated[Name, Flag("NAME")] = Field(default=None, description="The workbook's sheet.")


class ReaderOptions(TableOptions):
    label: Column = Field(default=None, description="The label column: a header, or a position from 1.")
    language: Annotated[str | None, AfterValidator(_language_code), Flag("CODE")] = Field(
        default=None, description="The texts' language, such as es, pt or en. Detected if left out."
    )
    exact_labels: bool = Field(default=False, description="Keep labels apart that differ only in case or accents.")
    multi_label: bool | None = Field(
        default=None, description="Whether a text can have several labels. Told from the label cells if left out."
    )

    def read(self, source: "Source | Corpus") -> "Corpus":
        from augguide.files import read

        return read(source, **self.given(*ReaderOptions.model_fields))


class WriterOptions(Options):
    overwrite: Annotated[bool, Flag(reach="local")] = Field(default=False, description="Replace an existing output.")


class DeviceOptions(Options):
    device: Annotated[str | None, Flag("NAME", reach="local")] = Field(
        default=None, description="Where pretrained models run, such as cpu, cuda or mps. Chosen if left out."
    )

    def in_force(self) -> AbstractContextManager[None]:
        from augguide.encoders import on_device

        return on_device(self.device)


class EvidenceOptions(Options):
    results: Annotated[Any, Flag("FILE", reach="local")] = Field(
        default=None, description="A results table of your own, added to the shipped one."
    )


class PoolOptions(Options):
    unlabelled: Table = Field(default=None, description="Texts without labels: a table, or one text a line.")


class SeedOptions(Options):
    seed: Annotated[int, Flag("N")] = Field(
        default=0, ge=0, le=2**31 - 1, description="The same seed gives the same result."
    )


class GroupOptions(Options):
    group: Annotated[Name, Flag("COLUMN")] = Field(
        default=None,
        description="Rows with one value in this column stay together, so that the model is tested on other ones.",
    )
    no_group: bool = Field(default=False, description="Do not group rows by a column of authors or products.")

    @model_validator(mode="after")
    def _check_groups(self) -> Self:
        if self.group and self.no_group:
            raise OptionError(say("--group and --no-group contradict each other. Give one of them."), "no_group")
        return self

    def with_groups(self, corpus: "Corpus") -> "Corpus":
        from augguide.files import with_groups

        return corpus if self.no_group else with_groups(corpus, self.group)


class DescriptionOptions(Options):
    descriptions: Annotated[
        dict[str, str], BeforeValidator(_as_dict), Flag("LABEL=TEXT", "--describe", parse=parse_pairs)
    ] = Field(default={}, description="What a class means, in a few words.")


class PromptOptions(DescriptionOptions, ReaderOptions):
    command = "prompt"

    copies: Annotated[int, Flag("N")] = Field(default=30, ge=1, description="Texts to ask for in each class.")


class AddedRowOptions(DescriptionOptions, PoolOptions):
    """What techniques take new rows from."""

    examples: Table = Field(
        default=None, description="Labelled rows that you or a chatbot wrote. They train, and are never tested on."
    )

    @model_validator(mode="before")
    @classmethod
    def _with_their_technique(cls, given: dict[str, Any]) -> dict[str, Any]:
        if given.get("examples") is None:
            return given
        if (technique := given.get("technique") or "examples") != "examples":
            raise OptionError(
                say(
                    "--examples is for the technique examples. Leave out --technique {technique}.", technique=technique
                ),
                "technique",
            )
        return given | {"technique": technique}


class ProfileOptions(ReaderOptions):
    command = "profile"

    formality: Annotated[Formality | None, Flag("REGISTER", choices=lambda: get_args(Formality))] = Field(
        default=None, description="formal or informal. Measured if left out."
    )


class RecommendOptions(PoolOptions, ProfileOptions, EvidenceOptions):
    command = "recommend"

    classifier: Annotated[str | None, _CLASSIFIER] = Field(default=None, description="Advise for this classifier only.")


class RuleFilters(EvidenceOptions):
    command = "rules"

    task: Annotated[str | None, Flag("SA|EA", choices=lambda: TASKS)] = Field(
        default=None, description="SA for two classes, or EA for more."
    )
    level: Annotated[str | None, Flag("LEVEL", choices=lambda: LEVELS)] = Field(
        default=None, description="very-good, good, slight or poor."
    )
    technique: Annotated[str | None, _TECHNIQUE] = Field(default=None, description="Only rules on this technique.")
    classifier: Annotated[str | None, _CLASSIFIER] = Field(
        default=None, description="Only rules or trees for this classifier."
    )
    baseline: Annotated[str, Flag("control|plain", choices=lambda: ("control", "plain"))] = Field(
        default="control",
        description="Compare with the best choice without new text (control), or with adding nothing (plain).",
    )
    aspects: bool = Field(default=False, description="The evidence on sentences with aspects.")


class RulesOptions(RuleFilters, ProfileOptions):
    """With those that say how to read a corpus."""


class AugmentOptions(AddedRowOptions, GroupOptions, SeedOptions, ReaderOptions, DeviceOptions, WriterOptions):
    command = "augment"

    technique: Annotated[Any, _TECHNIQUE] = Field(
        default=None, description="By default, the best-ranked one that adds rows."
    )
    copies: Annotated[int | None, Flag("N")] = Field(
        default=None,
        ge=1,
        description="New rows for each of your rows. For examples and label-names, the most for each class. "
        "Techniques that balance classes or use unlabelled texts take it as a limit.",
    )
    share: Annotated[float | None, Flag("SHARE")] = Field(
        default=None, gt=0, le=1, description="Augment only this share of the rows, from 0 to 1."
    )
    minority: bool = Field(default=False, description="Augment only classes below the average size.")
    only: Annotated[str | None, Flag("WHICH", choices=lambda: ("rare-aspects", "errors"))] = Field(
        default=None, description="Augment only rare-aspects, or only the errors of an svm."
    )
    protect: Annotated[Names, Flag("PHRASE")] = Field(default=[], description="A word or phrase that stays as it is.")
    drop_drifted: Annotated[bool, Flag(name="--filter")] = Field(
        default=False, description="Drop new rows that drift in meaning or label."
    )
    model: Annotated[Name, Flag("NAME", reach="model")] = Field(
        default=None, description="For llm, contextual and syn-chain: the model."
    )
    endpoint: Annotated[str | None, Flag("URL", reach="local")] = Field(
        default=None, description="For llm: an OpenAI-compatible address. Texts are sent there."
    )
    settings: Settings = Field(default={}, description="Any setting of the technique.")

    def technique_settings(self) -> dict[str, Any]:
        """Only what was given, so that a technique keeps its own defaults."""
        named = self.given("seed", "copies", "share", "minority", "protect", "descriptions", "model", "endpoint")
        return named | self.settings


class GoalOptions(Options):
    """What the model is for, and so what its candidates are compared by."""

    metric: Annotated[Metric, Flag("NAME", choices=_metrics)] = Field(
        default="macro_f1", description="macro-f1, weighted-f1, accuracy, average-precision or weighted-kappa."
    )
    positive: Annotated[Name, Flag("LABEL")] = Field(
        default=None, description="The class to catch, such as a rare one. It needs a recall or a precision."
    )
    recall: Annotated[float | None, Flag("P")] = Field(
        default=None, gt=0, le=1, description="The share of that class to catch, as in 0.9."
    )
    precision: Annotated[float | None, Flag("P")] = Field(
        default=None, gt=0, le=1, description="The share of the flagged texts that must be of that class, as in 0.9."
    )
    ordinal: bool = Field(default=False, description="The classes are a scale, such as stars: use their order.")
    order: Annotated[Names, Flag("LABELS")] = Field(
        default=[], description="A scale from its lowest class, as in low,medium,high, where the names do not tell."
    )

    @model_validator(mode="before")
    @classmethod
    def _with_their_metric(cls, given: dict[str, Any]) -> dict[str, Any]:
        given = given | ({"ordinal": True} if given.get("order") else {})
        if isinstance(given.get("positive"), bool):
            given["positive"] = str(given["positive"])
        if given.get("positive") not in (None, ""):
            return {"metric": "average_precision"} | given
        is_ordinal = str(given.get("ordinal")).lower() in ("true", "1", "yes", "on")
        return ({"metric": "weighted_kappa"} if is_ordinal else {}) | given

    @model_validator(mode="after")
    def _check_goal(self) -> Self:
        if self.positive and bool(self.recall) == bool(self.precision):
            raise OptionError(say("--positive needs --recall or --precision: one of the two, as in 0.9."), "recall")
        if (self.recall or self.precision) and not self.positive:
            raise OptionError(
                say("--recall and --precision are those of one class. Name it with --positive."), "positive"
            )
        if self.positive and self.ordinal:
            raise OptionError(say("--positive and --ordinal choose a text's class in two ways. Give one."), "ordinal")
        if self.metric == "weighted_kappa" and not self.ordinal:
            raise OptionError(say("Weighted kappa needs classes with an order. Add --ordinal."), "metric")
        return self


class TrainingOptions(AddedRowOptions):
    """What the commands that train several pipelines share."""

    settings: Annotated[
        dict[str, dict[str, Any]],
        BeforeValidator(_as_dict),
        Flag("OWNER.NAME=VALUE", "--set", parse=parse_owned_settings),
    ] = Field(default={}, description="A setting of a technique or a classifier, as in eda.copies=4.")
    locale: Annotated[Locale | None, Flag("CODE", choices=lambda: get_args(Locale))] = Field(
        default=None, description="The language of messages and reports: en, es or pt."
    )


class RunOptions(
    GoalOptions,
    TrainingOptions,
    GroupOptions,
    SeedOptions,
    ProfileOptions,
    EvidenceOptions,
    DeviceOptions,
    WriterOptions,
):
    command = "run"

    technique: Annotated[str | None, _TECHNIQUE] = Field(
        default=None, description="Apply this technique, and compare it with adding no new text."
    )
    classifier: Annotated[str | None, _CLASSIFIER] = Field(default=None, description="Train this classifier.")
    class_weights: bool | None = Field(default=None, description="Whether small classes count as much as large ones.")
    encoder: Annotated[Names, Flag("NAME", reach="model")] = Field(
        default=[], description="A pretrained model that turns texts into vectors. Several are compared."
    )
    budget: Annotated[float, Flag("SECONDS")] = Field(
        default=120, gt=0, allow_inf_nan=False, description="The most seconds for the whole run, downloads aside."
    )
    test: Table = Field(default=None, description="Labelled rows to score once, after the choice.")
    workbook: Annotated[bool, Flag(reach="local")] = Field(
        default=False, description="Write the training rows as training.xlsx too."
    )


class CompareOptions(TrainingOptions, GroupOptions, SeedOptions, ReaderOptions, DeviceOptions, WriterOptions):
    command = "compare"

    technique: Annotated[Names, _each_of("technique", _techniques), _TECHNIQUE] = Field(
        default=[],
        description="A technique to compare. By default: eda, eda-balance, back-translation, sentigan and examples.",
    )
    classifier: Annotated[Names, _each_of("classifier", _classifiers), _CLASSIFIER] = Field(
        default=[],
        description="A classifier to train. By default: svm, cnn, lstm, bilstm, ensemble and the slow transformer.",
    )
    class_weights: bool = Field(default=False, description="Train with class weights beside each technique.")
    metric: Annotated[Metric, Flag("NAME", choices=_count_metrics)] = Field(
        default="macro_f1", description="macro-f1, weighted-f1 or accuracy."
    )

    @model_validator(mode="before")
    @classmethod
    def _with_their_technique(cls, given: dict[str, Any]) -> dict[str, Any]:
        named = _as_list(given.get("technique"))
        if given.get("examples") is None or not named or not isinstance(named, list):
            return given
        return given | {"technique": [*named, "examples"]}


class PredictionsOptions(WriterOptions):
    tool: Annotated[str | None, Flag("NAME", choices=lambda: ("label-studio", "doccano"))] = Field(
        default=None, description="Write the file that label-studio or doccano imports, to correct the labels there."
    )
    question: Annotated[str, Flag("NAME")] = Field(
        default="sentiment", description="For label-studio: the name of the project's Choices tag."
    )


class PredictOptions(TableOptions, DeviceOptions, PredictionsOptions):
    command = "predict"


class ExportOptions(WriterOptions):
    command = "export"


class LabelOptions(GroupOptions, SeedOptions, ReaderOptions, DeviceOptions, PredictionsOptions):
    command = "label"

    technique: Annotated[str, _TECHNIQUE] = Field(
        default="self-training", description="self-training, co-training, em or none."
    )
    classifier: Annotated[str, _CLASSIFIER] = Field(
        default="ensemble", description="Teaches and labels. For a million rows, choose nb or svm."
    )
    threshold: Annotated[float, Flag("CONFIDENCE")] = Field(
        default=0.65, ge=0, le=1, description="Leave a row unlabelled below this confidence."
    )
    time: Annotated[Name, Flag("COLUMN")] = Field(
        default=None, description="The column of dates, to learn in time order."
    )
    window: Annotated[str | None, Flag("SPAN")] = Field(
        default=None, description="How far back to learn from: 12h, 7d, 3months."
    )
    dates: Annotated[str | None, Flag("ORDER")] = Field(
        default=None, description="day-first or month-first, where the dates do not tell."
    )
    emoticons: bool = Field(default=False, description="Take first labels from emoticons and emoji.")
    positive: Annotated[Name, Flag("LABEL")] = Field(default=None, description="The class of happy emoticons.")
    negative: Annotated[Name, Flag("LABEL")] = Field(default=None, description="The class of unhappy emoticons.")
    settings: Settings = Field(default={}, description="A setting of the technique.")
    unlabelled_text: Column = Field(default=None, description="The text column of the texts to label.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.time) != bool(self.window):
            raise OptionError(say("--time and --window go together. Give both, or neither."), "window")
        if (self.positive or self.negative) and not self.emoticons:
            raise OptionError(
                say("--positive and --negative name the classes of emoticons. Add --emoticons."), "emoticons"
            )
        return self
