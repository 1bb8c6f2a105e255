"""The table's cells and its key, in the words that the terminal, the page and the files share."""

from collections import defaultdict
from typing import NamedTuple

from augguide.evaluation.significance import SIGNIFICANCE
from augguide.locale import listed, named, say
from augguide.reports.summary import metric_name
from augguide.selection.comparison import Cell, CompareResult
from augguide_rules.pipeline import unaugmented


class Figures(NamedTuple):
    score: str
    gain: str = ""
    net_gain: str = ""
    interval: str = ""
    p_value: str = ""


def is_clear(cell: Cell) -> bool:
    return cell.p_value is not None and cell.p_value < SIGNIFICANCE


def row_title(cell: Cell) -> str:
    if cell.technique == "none":
        return say("class weights") if cell.class_weights else say("nothing added")
    return say("{technique} and class weights", technique=cell.technique) if cell.class_weights else cell.technique


def heads(result: CompareResult) -> Figures:
    return Figures(metric_name(result.metric), say("gain"), say("net gain"), say("90% interval"), "p")


def figures(cell: Cell) -> Figures:
    if not cell.interval or cell.p_value is None:
        return Figures(say("not run"))
    if cell.pipeline == unaugmented(cell.classifier):
        return Figures(f"{cell.score:.1f}")
    return Figures(
        f"{cell.score:.1f}{'*' * is_clear(cell)}",
        f"{cell.gain:+z.1f}",
        "" if cell.pipeline.is_control else f"{cell.net_gain:+z.1f}",
        say("{low:+.1f} to {high:+.1f}", low=cell.interval[0], high=cell.interval[1]),
        "<0.001" if cell.p_value < 0.001 else f"{cell.p_value:.3f}",
    )


def rows(result: CompareResult) -> list[tuple[Cell, ...]]:
    """A row for each technique, with a cell for each classifier."""
    return list(zip(*result.by_classifier().values(), strict=True))


def caption(result: CompareResult) -> str:
    return say(
        "Techniques by classifiers on {name}, in points of {metric} over {rows:,} held-out rows.",
        name="".join(filter(str.isprintable, result.name)),
        metric=metric_name(result.metric),
        rows=result.tested_rows,
    )


def findings(result: CompareResult) -> list[str]:
    ran = [cell for cell in [*result.cells, *result.controls] if cell.status == "ok"]
    best, adding = max(ran, key=lambda cell: cell.score or 0), [cell for cell in ran if not cell.pipeline.is_control]
    said = [say("The highest score is {score:.1f}, of {pipeline}.", score=best.score, pipeline=named(best.pipeline))]
    helped, harmed = (
        [named(cell.pipeline) for cell in adding if is_clear(cell) and sign * (cell.net_gain or 0) > 0]
        for sign in (1, -1)
    )
    if helped:
        said.append(say("New text clearly helped in these cases: {pipelines}.", pipelines=listed(helped)))
    elif adding:
        said.append(
            say(
                "No technique clearly beat training without new text. The intervals show "
                "how large a gain may have been missed."
            )
        )
    if harmed:
        said.append(
            say("These did clearly worse than training without new text: {pipelines}.", pipelines=listed(harmed))
        )
    return said


def not_run(result: CompareResult) -> list[str]:
    by_reason = defaultdict(list)
    for cell in [*result.cells, *result.controls]:
        if cell.status != "ok":
            by_reason[cell.reason].append(named(cell.pipeline))
    return [
        say("Not run: {pipelines}. {reason}", pipelines=listed(pipelines), reason=reason)
        for reason, pipelines in by_reason.items()
    ]


def key(result: CompareResult) -> list[str]:
    groups = [say("Rows with the same {column} stayed in one fold.", column=result.group)] if result.group else []
    return [
        " ".join([say("Every score comes from the same held-out rows, which the model had not trained on."), *groups]),
        say("The gain is the points over the same classifier with nothing added."),
        say(
            "The net gain is the points over that classifier's best control, a way to train that needs no new text: "
            "nothing added, class weights, or repeated rows (oversample and copy). It is what the new text itself adds."
        ),
        say(
            "The interval and p are about a technique's net gain, and about a control's gain. p is the chance of a "
            "difference this large from luck alone, corrected for the number of comparisons in the table (Holm's "
            "method). A star marks p below 0.05. A larger p does not show that there is no effect."
        ),
    ]
