"""`benchmark` and its subcommands. They load the benchmark package only when they run."""

import pkgutil
from collections import Counter
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from augguide.errors import chosen
from augguide.locale import say
from augguide.locale.names import menu_entry
from augguide.progress import track
from augguide_api.cli import options
from augguide_api.cli.command import Command, Group
from augguide_api.cli.terminal import bulleted, columns, show, show_json, wrapped

if TYPE_CHECKING:
    from augguide_rules.validation import Validation

app = Typer(cls=Group, no_args_is_help=True, rich_markup_mode=None)
Corpora = Annotated[
    Path, Option(help="A folder of corpora with a manifest.json.", envvar="AUGGUIDE_CORPORA", metavar="DIR")
]
Table = Annotated[Path, Option("--results", "-o", help="The results table.", metavar="FILE")]


@app.callback()
def _about(locale: options.LocaleFlag = None) -> None:
    """Measure techniques and classifiers on many corpora, and derive rules."""


@app.command(cls=Command)
def fetch(
    corpora: Corpora = Path("corpora"),
    mirror: Annotated[str | None, Option(help="Serves the files in GitHub's place.", metavar="URL")] = None,
    locale: options.LocaleFlag = None,
) -> None:
    """Download the guide paper's nine corpora from their pinned commit."""
    from augguide_benchmark.fetching import fetch_corpora

    show(
        say(
            "{corpora} has the paper's corpora: {names}.",
            corpora=corpora,
            names=", ".join(fetch_corpora(corpora, mirror)),
        )
    )


@app.command(cls=Command)
def run(
    spec: Annotated[str, Argument(help="A shipped spec's name, or a TOML file.")] = "paper",
    corpora: Corpora = Path("corpora"),
    results: Table = Path("results.csv"),
    workers: Annotated[int, Option(min=1, help="Processes to run at once.", metavar="N")] = 1,
    scheduler: Annotated[
        str | None,
        Option(help="Run on this Dask cluster, whose workers see the same corpora folder.", metavar="ADDRESS"),
    ] = None,
    as_json: options.Json = False,
    locale: options.LocaleFlag = None,
) -> None:
    """Add a spec's rows to the results table. Run it again to go on where it stopped."""
    from augguide_benchmark.runner import run_benchmark
    from augguide_benchmark.spec import read_spec

    rows = run_benchmark(read_spec(spec), corpora, results, workers=workers, scheduler=scheduler)
    statuses = Counter(result.status for result in rows)
    counts = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    show_json(statuses) if as_json else show(
        say("{results} has {count:,} rows: {counts}.", results=results, count=statuses.total(), counts=counts)
    )


def _strategy_title(name: str) -> str:
    """The result names it in English."""
    classifier = name.rpartition(" ")[2]
    titles = {
        "first recommendation": say("first recommendation"),
        "best of the first three": say("best of the first three"),
        "single best pipeline": say("one choice for all data"),
        "the paper's rules": say("the paper's rules"),
        f"always eda, with {classifier}": say("always eda, with {classifier}", classifier=classifier),
        f"plain {classifier}": say("{classifier} with nothing added", classifier=classifier),
    }
    return titles.get(name, name)


def _validation_lines(found: "Validation") -> list[str]:
    from augguide_rules.guide import FREE, POOL_ANSWERS

    classifier = say("Any classifier") if found.classifier == FREE else menu_entry(found.classifier)
    if found.unlabelled == POOL_ANSWERS[True]:
        template = "{classifier}, with unlabelled texts: {datasets} datasets"
    else:
        template = "{classifier}, without unlabelled texts: {datasets} datasets"
    lost = [(_strategy_title(name), f"{regret.points:.2f}", regret.cases) for name, regret in found.regret.items()]
    figures, earned = dict(found), found.earned_by_departing
    remarks = [
        say("The advice differed from the one choice for all data in {departures} cases.", **figures),
        *([] if earned is None else [say("There it earned {points:+.2f} points.", points=earned)]),
        say("It was to augment in {advice_to_augment} cases, and lost over a point in {losing_advice}.", **figures),
        say(
            "Its 90% interval held in {intervals_held} of {cases} cases ({share:.0%}).",
            share=found.intervals_held / found.cases,
            **figures,
        ),
    ]
    return [
        say(template, classifier=classifier, datasets=found.families),
        *columns([(say("choice"), say("regret"), say("cases")), *lost]),
        wrapped(" ".join(remarks), "  "),
        "",
    ]


@app.command(cls=Command)
def report(
    results: Annotated[
        Path | None, Option(help="A results table; the shipped one if left out.", metavar="FILE")
    ] = None,
    as_json: options.Json = False,
    locale: options.LocaleFlag = None,
) -> None:
    """Judge the advice on each dataset, with that dataset left out of the evidence."""
    from augguide_rules.table import SHIPPED, read_results
    from augguide_rules.validation import validate

    found = validate(read_results(results or SHIPPED), lambda families: track(families, say("Leaving datasets out")))
    if as_json:
        return show_json(found)
    key = [
        say("The regret is the points lost to the choice that turned out best. A case is one corpus at one size."),
        say("Corpora that share texts count as one dataset, and are left out together."),
    ]
    return show(*(line for setting in found for line in _validation_lines(setting)), *bulleted(say("Key"), key)[1:])


@app.command(cls=Command)
def derive(
    results: Table,
    output: Annotated[Path, Option("--into", help="The folder to write to.", metavar="DIR")],
    aspects: options.Aspects = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace files that this command did not write.")] = False,
    locale: options.LocaleFlag = None,
) -> None:
    """Write a results table and the guide derived from it, as the package ships them."""
    from augguide_benchmark.results import publish

    guide = publish(results, output, aspects=aspects, overwrite=overwrite)
    show(
        say(
            "Wrote {count} rules from {corpora} corpora to {output}.",
            count=len(guide.rules),
            corpora=guide.scope.corpora,
            output=output,
        )
    )


@app.command(cls=Command)
def study(
    name: Annotated[str, Argument(help="The study; a wrong name lists them.")],
    corpora: Corpora = Path("corpora"),
    rows: Annotated[
        Path | None, Option(help="Where its raw rows are kept. NAME.csv by default.", metavar="FILE")
    ] = None,
    locale: options.LocaleFlag = None,
) -> None:
    """Repeat one of the measurements that the docs quote."""
    from augguide_benchmark import studies

    modules = [module.name for module in pkgutil.iter_modules(studies.__path__) if not module.name.startswith("_")]
    name = chosen("study", name, [module.replace("_", "-") for module in modules])
    summary = import_module(f"{studies.__name__}.{name.replace('-', '_')}").measure(
        corpora, rows or Path(f"{name}.csv")
    )
    show(summary.to_string(index=summary.index.names != [None]))
