"""What `augment` prints."""

from textwrap import shorten

from augguide.locale import say, translated
from augguide.locale.names import title_of
from augguide.models.card import on_engine
from augguide.reports.augmentation import Summary
from augguide_api.cli.terminal import columns, wrapped


def summary_lines(summary: Summary, output: str) -> list[str]:
    template = "Wrote {output}: your rows, and {added:,} new ones from {technique}."
    lines = [wrapped(say(template, output=output, added=summary.added, technique=title_of(summary.technique)))]
    for reason, count in summary.shortfall.items():
        lines.append(
            wrapped(
                say(
                    "{count:,} of the {asked:,} asked for are missing: {reason}.",
                    count=count,
                    asked=summary.asked,
                    reason=translated(reason),
                ),
                "  ",
            )
        )
    if not summary.asked and summary.technique != "none":
        lines.append(say("  None was called for: no class is smaller than the others."))
    for example in summary.examples:
        pair = [(say("Before"), example.before or ""), (say("After"), example.after)]
        texts = pair if example.before else [(say("New text"), example.after)]
        lines += [
            "",
            *columns((name, shorten(text, 160)) for name, text in [(say("Label"), example.label), *texts]),
        ]
    if quality := summary.quality:
        figures = [
            (say("how unlike your texts they are"), f"{quality.novelty:.2f}"),
            (say("how unlike each other they are"), f"{quality.diversity:.2f}"),
        ]
        if quality.label_agreement is not None:
            figures.append(
                (
                    say("how often a word classifier agrees with their label"),
                    say(
                        "{label_agreement:.2f} (your own rows: {original_agreement:.2f})",
                        label_agreement=quality.label_agreement,
                        original_agreement=quality.original_agreement,
                    ),
                )
            )
        figures += [(translated(name), f"{value:.2f}") for name, value in summary.figures.items()]
        lines += ["", say("From 0 to 1, on {rows:,} new rows:", rows=quality.rows), *columns(figures)]
    if summary.engine:
        lines += ["", wrapped(on_engine(summary.engine))]
    return [*lines, "", wrapped(summary.expectation), "", wrapped(translated(summary.warning))]
