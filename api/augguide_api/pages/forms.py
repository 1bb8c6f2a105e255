"""The forms that start a job: their fields, from the options models, and what they send."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, get_args, get_origin

from werkzeug.datastructures import MultiDict

from augguide.locale import say, translatable, translated
from augguide.locale.names import menu_entry
from augguide.reports.summary import metric_name
from augguide.techniques import technique_class
from augguide.workflows.option_model import parse_owned_settings, parse_pairs
from augguide.workflows.options import ProfileOptions
from augguide_api.http.bodies import values_of
from augguide_api.options import KINDS, Kind, fields_of, tables_of
from augguide_api.problems import blaming

_USUAL: dict[Kind, tuple[str, ...]] = {
    "run": ("technique", "classifier", "budget", "examples", "unlabelled", "test"),
    "augment": ("technique", "copies", "examples", "unlabelled"),
    "label": ("technique", "classifier", "threshold"),
    "compare": ("technique", "classifier", "class_weights", "metric"),
}
"""A form's other fields are folded away."""
_LINES = ("descriptions", "settings", "protect")
"""The fields that take an entry a line."""
_HELP = {
    "descriptions": translatable("One class a line, as in urgent=needs an answer today."),
    "settings": translatable("One setting of a technique or a classifier a line, as in eda.copies=4."),
    "protect": translatable("One word or phrase a line. They stay as they are in the new rows."),
    "only": translatable("Augment only the rows of rare aspects, or only those that a first model gets wrong."),
    "tool": translatable(
        "The download is then a file that the tool imports, so that you can correct the labels there."
    ),
    "metric": translatable("Left alone, it is macro-F1, a score from 0 to 100 in which all classes count alike."),
    "label.settings": translatable("One setting of the chosen technique a line, as in self-training.rounds=3."),
    "label.technique": translatable("Left alone, it is self-training."),
}
"""Where the command line's help does not suit a form."""


@dataclass(frozen=True)
class FormField:
    name: str
    widget: str
    """`select`, `several` for a checkbox a choice, `lines`, or the type of an input."""
    help: str
    choices: dict[str, str]
    """By value, what is shown."""
    bounds: dict[str, Any]
    """As the attributes of an input."""
    is_usual: bool


def choice_title(name: str, value: Any) -> str:
    """A value of the option `name`, as a page shows it."""
    if name == "metric":
        return metric_name(value)
    if name in ("technique", "classifier"):
        return menu_entry(value)
    return f"{value:g}" if isinstance(value, float) else str(value)


def _choices(kind: Kind, name: str, columns: dict[str, str], models: tuple[str, ...]) -> dict[str, str] | None:
    field, flag = KINDS[kind].model_fields[name], KINDS[kind].flag(name)
    if name == "group":
        return columns
    if flag.reach == "model":
        return {model: model for model in models}
    if field.annotation == bool | None:
        return {"true": say("yes"), "false": say("no")}
    if not flag.choices:
        return None
    values = list(flag.choices())
    if (kind, name) == ("label", "technique"):
        values = [value for value in values if value == "none" or technique_class(value).needs_pool]
    titles = {"rare-aspects": say("Rare aspects"), "errors": say("Mistakes"), "label-studio": "Label Studio"}
    return {value: titles.get(value) or choice_title(name, value) for value in values}


def _field(kind: Kind, name: str, choices: dict[str, str] | None) -> FormField:
    field = KINDS[kind].model_fields[name]
    types = {field.annotation, *get_args(field.annotation)}
    widgets = {
        "file": name in tables_of(KINDS[kind]),
        "lines": name in _LINES,
        "several": choices and get_origin(field.annotation) is list,
        "select": choices,
        "checkbox": bool in types,
        "number": types & {int, float} and str not in types,
        "text": True,
    }
    bounds = {
        attribute: getattr(mark, bound)
        for mark in field.metadata
        for bound, attribute in (("ge", "min"), ("gt", "min"), ("le", "max"))
        if hasattr(mark, bound)
    }
    if type(field.default) in (int, float, str):
        bounds["placeholder"] = field.default
    return FormField(
        name,
        next(widget for widget, fits in widgets.items() if fits),
        translated(_HELP.get(f"{kind}.{name}") or _HELP.get(name) or field.description or ""),
        choices or {},
        bounds | ({"step": "any"} if float in types else {}),
        name in _USUAL[kind],
    )


def form_fields(kind: Kind, columns: dict[str, str], models: tuple[str, ...]) -> list[FormField]:
    """Every option of the job but those on reading the file, and those that have nothing to choose from."""
    left_out = {*ProfileOptions.model_fields, "locale", *([] if columns else ["no_group"])}
    names = dict.fromkeys([*_USUAL[kind], *fields_of(KINDS[kind]), *tables_of(KINDS[kind])])
    choices = {name: _choices(kind, name, columns, models) for name in names}
    return [_field(kind, name, found) for name, found in choices.items() if name not in left_out and found != {}]


def _setting(typed: Any) -> Any:
    """A number must be one, since words in a setting could name a model or a folder, and are refused."""
    with suppress(TypeError, ValueError):
        if isinstance(value := json.loads(typed), int | float):
            return value
    return typed


def _parsed(name: str, lines: list[str]) -> object:
    if name == "settings":
        owners = parse_owned_settings(lines)
        return {owner: {key: _setting(value) for key, value in own.items()} for owner, own in owners.items()}
    return parse_pairs(lines) if name == "descriptions" else lines


def form_values(form: "MultiDict[str, str]") -> dict[str, Any]:
    values = values_of(form)
    for name in values.keys() & _LINES:
        with blaming(name):
            values[name] = _parsed(name, [line.strip() for line in form[name].splitlines() if line.strip()]) or None
    return values
