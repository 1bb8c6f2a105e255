"""The commands on one corpus. Each imports its work only when it runs, which keeps `--help` quick."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import augguide
from augguide.locale import say
from augguide.workflows.options import (
    AugmentOptions,
    CompareOptions,
    ExportOptions,
    LabelOptions,
    PredictOptions,
    ProfileOptions,
    PromptOptions,
    RecommendOptions,
    RulesOptions,
    RunOptions,
)
from augguide_api.cli.options import File, Json, OutputFile, with_flags
from augguide_api.cli.terminal import show, show_json, tell


@with_flags
def profile(file: File, options: ProfileOptions, as_json: Json = False) -> None:
    """Describe a labelled corpus."""
    from augguide_api.cli.advice import profile_lines

    found = augguide.profile(file, **options.given())
    show_json(found) if as_json else show(*profile_lines(found))


@with_flags
def recommend(
    file: File,
    options: RecommendOptions,
    details: Annotated[bool, Option("--details", help="Add the reasons, the alternatives and every caution.")] = False,
    as_json: Json = False,
) -> None:
    """Say whether to augment, how, and with which classifier."""
    from augguide_api.cli.advice import advice_lines

    advice = augguide.recommend(file, **options.given())
    show_json(advice) if as_json else show(*advice_lines(advice, details=details))


@with_flags
def rules(
    options: RulesOptions,
    file: Annotated[
        Path | None, Argument(help="A table of texts and labels, to list only the rules for it.", metavar="FILE")
    ] = None,
    rows: Annotated[int | None, Option(help="Show the benchmark runs behind rule N.", metavar="N")] = None,
    tree: Annotated[bool, Option("--tree", help="Show the decision trees.")] = False,
    choices: Annotated[
        bool, Option("--choices", help="Show only the table on classifiers, encoders and class weights.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List the rules that the benchmark gave."""
    from augguide_api.cli.rules import show_rules, show_trees

    if tree:
        show_trees(options, has_others=bool(file or choices) or rows is not None, as_json=as_json)
    else:
        show_rules(file, options, rows, choices=choices, as_json=as_json)


@with_flags
def prompt(file: File, options: PromptOptions) -> None:
    """Print a request for examples of your classes, to paste into a chatbot."""
    show(augguide.prompt(file, **options.given()))
    tell(say("Save the chatbot's answer as a CSV file, and give that to run or augment with --examples."))


@with_flags
def augment(file: File, output: OutputFile, options: AugmentOptions, as_json: Json = False) -> None:
    """Write the corpus with new rows, for training."""
    from augguide.workflows.augment import augment_file
    from augguide_api.cli.augment import summary_lines

    with options.in_force():
        summary = augment_file(file, output, options).summary()
    show_json(summary) if as_json else show(*summary_lines(summary, str(output)))


@with_flags
def run(
    file: File,
    output: Annotated[Path, Option("--output", "-o", help="The folder for the model and the report.", metavar="DIR")],
    options: RunOptions,
    as_json: Json = False,
) -> None:
    """Check the advice on your data, and train the best model."""
    from augguide_api.cli.run import result_lines

    result = augguide.run(file, output, **options.given())
    show_json(result) if as_json else show(*result_lines(result, output))


@with_flags
def compare(
    file: File,
    output: Annotated[Path, Option("--output", "-o", help="The folder for the table and the figure.", metavar="DIR")],
    options: CompareOptions,
    as_json: Json = False,
) -> None:
    """Make a table of techniques by classifiers on your data, with p-values."""
    from augguide_api.cli.compare import comparison_lines

    result = augguide.compare(file, output, **options.given())
    show_json(result) if as_json else show(*comparison_lines(result, output))


@with_flags
def predict(
    folder: Annotated[Path, Argument(help="The folder that `run` wrote.", metavar="DIR")],
    file: Annotated[Path, Argument(help="A table of texts, or one text a line.", metavar="FILE")],
    output: OutputFile,
    options: PredictOptions,
    as_json: Json = False,
) -> None:
    """Label new texts with a saved model."""
    from augguide.workflows.predict import predict

    rows = predict(folder, file, output, **options.given())
    said = say("Wrote {rows:,} rows with predictions to {output}.", rows=rows, output=output)
    show_json({"rows": rows, "output": str(output)}) if as_json else show(said)


@with_flags
def export(
    folder: Annotated[Path, Argument(help="The folder that `run` wrote.", metavar="DIR")],
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.", metavar="FOLDER")],
    options: ExportOptions,
    as_json: Json = False,
) -> None:
    """Write a model as a folder that predicts without augguide."""
    from augguide.workflows.export import export
    from augguide_api.cli.export import export_lines

    exported = export(folder, output, **options.given())
    show_json(exported) if as_json else show(*export_lines(exported))


@with_flags
def label(
    unlabelled: Annotated[Path, Option(help="The texts to label: a table, or one text a line.", metavar="FILE")],
    output: OutputFile,
    options: LabelOptions,
    file: Annotated[
        Path | None, Argument(help="Labelled rows to learn from. Optional with --emoticons.", metavar="FILE")
    ] = None,
    as_json: Json = False,
) -> None:
    """Label a large file of texts, with confidences."""
    from augguide_api.cli.label import labelling_lines

    done = augguide.label(file, unlabelled, output, **options.given())
    show_json(done) if as_json else show(*labelling_lines(done, output))


ALL = (profile, recommend, rules, prompt, augment, run, compare, predict, export, label)
