"""What a request may say: the library's options, less those that name a path, an address or a device."""

import json
from collections.abc import Mapping
from typing import Any, Literal, TypeVar, get_origin

from pydantic import BaseModel

from augguide.corpus import Corpus
from augguide.files import Upload
from augguide.locale import Locale, say
from augguide.workflows.option_model import Options
from augguide.workflows.options import (
    AugmentOptions,
    CompareOptions,
    LabelOptions,
    ReaderOptions,
    RunOptions,
    TrainingOptions,
)
from augguide_api.problems import RefusalError, blaming

Model = TypeVar("Model", bound=Options)
Kind = Literal["run", "augment", "label", "compare"]
JobOptions = RunOptions | AugmentOptions | LabelOptions | CompareOptions
KINDS: dict[Kind, type[JobOptions]] = {
    "run": RunOptions,
    "augment": AugmentOptions,
    "label": LabelOptions,
    "compare": CompareOptions,
}

_LONGEST_VALUE = 500


def fields_of(*models: type[Options]) -> list[str]:
    """Those that are sent as values."""
    reaches = {name: model.flag(name).reach for model in models for name in model.names()}
    return [name for name, reach in reaches.items() if reach in ("anywhere", "model")]


def tables_of(*models: type[Options]) -> list[str]:
    """Those that are sent as files, or as rows."""
    return list({name: None for model in models for name in model.names() if model.flag(name).reach == "table"})


def filled(values: Mapping[str, Any]) -> dict[str, Any]:
    """A field that was left blank counts as left out."""
    return {name: value for name, value in values.items() if value not in ("", None)}


def _value(model: type[Options], name: str, value: Any) -> Any:
    if isinstance(value, str) and get_origin(model.model_fields[name].annotation) is dict:
        try:
            return json.loads(value)
        except (ValueError, RecursionError) as error:
            raise RefusalError(
                422, say("{name} must be a JSON object: {error}.", name=name, error=error), name
            ) from error
    if isinstance(value, str) and len(value) > _LONGEST_VALUE:
        raise RefusalError(
            422,
            say("{name} may have {longest_value} characters at most.", name=name, longest_value=_LONGEST_VALUE),
            name,
        )
    is_list = get_origin(model.model_fields[name].annotation) is list
    return str(value) if model.flag(name).choices and not is_list else value


def requested(model: type[Model], values: Mapping[str, Any], files: Mapping[str, Upload] | None = None) -> Model:
    given, fields = filled(values), fields_of(model)
    for name in given:
        if name not in fields:
            raise RefusalError(
                422,
                say("{name} is not permitted here. The fields are: {names}.", name=name, names=", ".join(fields)),
                name,
            )
    tables = {name: upload for name, upload in (files or {}).items() if name in tables_of(model)}
    with blaming(None):
        return model(**{name: _value(model, name, value) for name, value in given.items()}, **tables)


class JobRequest(BaseModel, extra="allow"):
    """A job's options as they are sent and stored. `settings` are by technique or classifier, whatever the kind."""

    kind: Kind = "run"
    locale: Locale = "en"
    export: bool = False
    """Whether a run's model is exported too."""

    @property
    def given(self) -> dict[str, Any]:
        """Those of its kind. A stored job may list the other kinds' too."""
        fields = fields_of(KINDS[self.kind])
        return {name: value for name, value in filled(self.model_extra or {}).items() if name in fields}

    def options(self, files: Mapping[str, Upload] | None = None) -> JobOptions:
        given = self.given
        if not issubclass(KINDS[self.kind], TrainingOptions):  # only the technique has settings
            given["settings"] = next(iter(given.get("settings", {}).values()), {})
        return requested(KINDS[self.kind], given, files)


def corpus_of(upload: Upload, options: ReaderOptions) -> Corpus:
    with blaming("file", *ReaderOptions.model_fields):
        return options.read(upload)
