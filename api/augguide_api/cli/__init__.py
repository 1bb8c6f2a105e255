"""The `augguide` command."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer

from augguide import AugguideError
from augguide_api.cli import advice, augment, benchmark, label, rules, run, serve, terminal
from augguide_rules.table import TableError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    advice.profile,
    advice.recommend,
    rules.rules,
    augment.augment,
    run.run,
    run.predict,
    label.label,
    serve.serve,
):
    app.command()(command)
app.add_typer(benchmark.app, name="benchmark")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"augguide {version('augguide')}")
        raise typer.Exit


@app.callback()
def _about(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Should you augment a small text corpus, how, and with which classifier?"""


def main(arguments: list[str] | None = None) -> None:
    with terminal.showing_notices():
        try:
            app(arguments, prog_name="augguide")
        except (AugguideError, TableError) as error:
            terminal.tell(f"Error: {error}")
            sys.exit(1)
