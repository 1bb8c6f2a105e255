"""A command's flags, made from its options model, and the arguments that commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

from typer import Argument, Option

from augguide.workflows.option_model import Options

File = Annotated[
    Path,
    Argument(
        help="A table of texts and labels: CSV, TSV, Excel, JSON Lines or Parquet; or an aspect file.", metavar="FILE"
    ),
]
Aspects = Annotated[bool, Option("--aspects", help="The evidence on sentences with aspects.")]
LocaleFlag = Annotated[
    str | None, Option("--locale", help="The language of messages and reports: en, es or pt.", metavar="CODE")
]
"""`main` reads it before the command is parsed."""
Json = Annotated[bool, Option("--json", help="Print one JSON value.")]
OutputFile = Annotated[
    Path, Option("--output", "-o", help="The file to write; its extension sets the format.", metavar="OUT")
]


def _parameter(model: type[Options], name: str) -> inspect.Parameter:
    field, flag, spelling = model.model_fields[name], model.flag(name), model.spelling(name)
    kinds = {field.annotation, *get_args(field.annotation)}
    about, default = field.description, field.default
    kind: Any = Path if flag.metavar == "FILE" else str
    if get_origin(field.annotation) in (list, dict):
        kind, default = list[str], None
    elif str not in kinds:
        kind = next((plain for plain in (bool, int, float) if plain in kinds), kind)
    if kind is bool and default is None:
        spelling += f"/--no-{spelling[2:]}"
    option = Option(spelling, help=about, metavar=flag.metavar)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind | None, option]
    )


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Puts a flag for each field of the model in the place of the command's parameter `options`."""
    declared = inspect.signature(command).parameters
    model: type[Options] = declared["options"].annotation
    flags = [_parameter(model, name) for name in model.names()]
    parameters = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for name, own in declared.items()
        for parameter in (flags if name == "options" else [own])
    ]
    if "locale" not in model.model_fields:
        parameters.append(
            inspect.Parameter("locale", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=LocaleFlag)
        )

    @wraps(command)
    def flagged(**arguments: Any) -> None:
        given = {}
        for flag in flags:
            if (value := arguments.pop(flag.name)) not in (flag.default, []):
                parse = model.flag(flag.name).parse
                given[flag.name] = parse(value) if parse else value
        arguments.pop("locale", None)
        command(**arguments, options=model(**given))

    flagged.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    flagged.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return flagged
