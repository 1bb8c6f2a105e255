"""Commands that follow `--locale`, in their help and in what Typer says of a mistake too."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise, takewhile
from typing import Any, get_args

from typer import BadParameter, Exit, TyperException
from typer.core import TyperCommand, TyperGroup

from augguide.errors import chosen
from augguide.locale import Locale, capitalised, current, say, translatable, translated
from augguide.locale.names import CLASSIFIERS, TECHNIQUES, description_of, title_of
from augguide_api.cli.terminal import tell

_ON_HELP = translatable("Show this message and exit.")
_MARKS = (translatable("required"), translatable("default"), translatable("env var"))
"""Typer's words in the brackets that end an option's help."""
_MISTAKES = {
    r"No such option: (?P<name>\S+) \(Possible options: (?P<nearest>.+)\)": translatable(
        "There is no option {name}. Did you mean {nearest}?"
    ),
    r"No such option: (?P<name>.+)": translatable("There is no option {name}."),
    r"No such command (?P<name>.+)\. Did you mean (?P<nearest>.+)\?": translatable(
        "There is no command {name}. Did you mean {nearest}?"
    ),
    r"No such command (?P<name>.+)\.": translatable("There is no command {name}."),
    r"Missing command\.": translatable("The command is missing."),
    r"Got unexpected extra argument\S* \((?P<words>.+)\)": translatable("These words were not expected: {words}."),
    r"Option (?P<name>\S+) requires an argument\.": translatable("The option {name} needs a value."),
    r"Option (?P<name>\S+) does not take a value\.": translatable("The option {name} takes no value."),
}


def locale_in(arguments: Sequence[str]) -> Locale:
    """It is read before all else, wherever it stands, so that it holds for `--help` and for any mistake."""
    words = [part for word in takewhile("--".__ne__, arguments) for part in word.split("=", 1)]
    given = [value for name, value in pairwise(words) if name == "--locale" and value]
    found: Locale = chosen("locale", given[-1], get_args(Locale)) if given else "en"
    return found


def _cause(error: Any) -> str:
    if isinstance(error, BadParameter) and error.param:
        name = error.param.opts[0] if error.param.param_type_name == "option" else error.param.metavar
        # Typer gives a reason, in English, only where there was a value.
        template = (
            translatable("The value of {name} is not valid.") if error.message else translatable("{name} is missing.")
        )
        return say(template, name=name or error.param.name)
    english: str = error.format_message()
    matches = ((re.fullmatch(pattern, english), template) for pattern, template in _MISTAKES.items())
    return next((say(template, **match.groupdict()) for match, template in matches if match), english)


@contextmanager
def _explaining_mistakes(ctx: Any) -> Iterator[None]:
    try:
        yield
    except TyperException as error:
        ctx = getattr(error, "ctx", None) or ctx
        # A group that is given nothing raises its help as a mistake.
        if current.get() == "en" or str(error).startswith(ctx.get_usage()):
            raise
        hint = say("For help, try '{command} --help'.", command=ctx.command_path)
        tell(f"{ctx.get_usage()}\n{hint}\n\n{say('Error: {cause}', cause=_cause(error))}")
        raise Exit(2) from error


def _with_marks_translated(about: str) -> str:
    start, bracket, marks = about.rpartition("  [")
    if not bracket:
        return about
    return start + bracket + re.sub(rf"(?:^|(?<=; ))(?:{'|'.join(_MARKS)})", lambda word: translated(word[0]), marks)


def _write_list(formatter: Any, title: str, rows: Sequence[tuple[str, str]]) -> None:
    if rows:
        with formatter.section(title):
            formatter.write_dl(rows)


class _Translated:
    """What a command and a group of commands share."""

    def parse_args(self, ctx: Any, args: list[str]) -> Any:
        with _explaining_mistakes(ctx):
            return super().parse_args(ctx, args)  # type: ignore[misc]

    def format_usage(self: Any, ctx: Any, formatter: Any) -> None:
        pieces = " ".join(self.collect_usage_pieces(ctx))
        pieces = pieces.replace("[OPTIONS]", say("[OPTIONS]")).replace("COMMAND [ARGS]", say("COMMAND [ARGS]"))
        formatter.write_usage(ctx.command_path, pieces, prefix=f"{say('Usage')}: ")

    def format_help_text(self: Any, ctx: Any, formatter: Any) -> None:
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(translated(self.help))

    def format_options(self: Any, ctx: Any, formatter: Any) -> None:
        rows: dict[str, list[tuple[str, str]]] = {"argument": [], "option": []}
        for parameter in self.get_params(ctx):
            parameter.help = translated(_ON_HELP if parameter.name == "help" else parameter.help)
            parameter.help += f" {say('Repeatable.')}" * parameter.multiple
            spelling, about = parameter.get_help_record(ctx)
            rows[parameter.param_type_name].append((spelling, _with_marks_translated(about)))
        _write_list(formatter, say("Arguments"), rows["argument"])
        _write_list(formatter, say("Options"), rows["option"])


class Command(_Translated, TyperCommand):
    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        """Where it takes a technique or a classifier, its help ends with what each of them is."""
        takes = {parameter.name for parameter in self.params}
        menus = {"technique": (say("Techniques"), TECHNIQUES), "classifier": (say("Classifiers"), CLASSIFIERS)}
        for title, names in (menu for option, menu in menus.items() if option in takes):
            rows = [(name, f"{capitalised(title_of(name))}. {description_of(name)}") for name in names]
            _write_list(formatter, title, rows)


class Group(_Translated, TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        with _explaining_mistakes(ctx):
            return super().invoke(ctx)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        rows = [(name, translated(command.help or "")) for name, command in self.commands.items()]
        _write_list(formatter, say("Commands"), rows)
