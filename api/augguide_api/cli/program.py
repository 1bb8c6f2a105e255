"""Puts the commands together, and runs one."""

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

from augguide.errors import AugguideError
from augguide.locale import current, say, speaking
from augguide_api.cli import benchmark, commands, serve, terminal
from augguide_api.cli.command import Command, Group, locale_in
from augguide_api.cli.options import LocaleFlag
from augguide_rules.table import TableError

app = typer.Typer(
    cls=Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
for command in (*commands.ALL, serve.serve):
    app.command(cls=Command)(command)
app.add_typer(benchmark.app, name="benchmark")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"augguide {version('augguide')}")
        raise typer.Exit


@app.callback()
def _about(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
    locale: LocaleFlag = None,
) -> None:
    """Should you augment a small text corpus, how, and with which classifier?"""


def main(arguments: list[str] | None = None) -> None:
    # Arrow's own allocator reserves gigabytes of address space, which fails under a memory cap.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if arguments is None:
        # Libraries make a million objects that last. Searching them for garbage slows imports and the exit.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    with speaking("en"), terminal.showing_notices():
        try:
            current.set(locale_in(sys.argv[1:] if arguments is None else arguments))
            app(arguments, prog_name="augguide")
        except (AugguideError, TableError) as error:
            cause = say(error.template, **error.values) if isinstance(error, TableError) else error
            terminal.tell(say("Error: {cause}", cause=cause))
            sys.exit(1)
