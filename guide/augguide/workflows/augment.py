"""A corpus -> the same table with new rows."""

import os
from dataclasses import dataclass, replace

import pandas as pd

from augguide.corpus import Corpus
from augguide.errors import AugguideError
from augguide.evaluation.drift import without_drift
from augguide.evaluation.focus import rows_in_focus
from augguide.files import Source
from augguide.files.corpora import check_output, table_with_rows, write_with_rows
from augguide.locale import listed, say, translated
from augguide.locale.names import title_of
from augguide.progress import notices
from augguide.reports.advice import on_multi_label
from augguide.reports.augmentation import Summary, summarise, warning_on
from augguide.reports.rules import span
from augguide.selection.evidence import guide_for
from augguide.selection.multi_label import check_multi_label
from augguide.selection.profile import Profile
from augguide.selection.ranking import applicable
from augguide.techniques import Augmentation, Technique, make_technique, technique_class
from augguide.techniques.examples.written import read_written
from augguide.techniques.unlabelled.pool import read_pool
from augguide.workflows.option_model import takes
from augguide.workflows.options import AugmentOptions
from augguide.workflows.profile import profile
from augguide_rules.ranking import Ranked


@dataclass(frozen=True)
class Augmented:
    corpus: Corpus
    technique: Technique
    made: Augmentation
    expectation: str

    def table(self) -> pd.DataFrame:
        return table_with_rows(self.corpus, self.made.rows, self.technique.name)

    def write(self, path: str | os.PathLike[str]) -> None:
        """In the format that the extension names, an aspect file's own among them."""
        write_with_rows(self.corpus, self.made.rows, self.technique.name, path)

    def summary(self) -> Summary:
        return summarise(self.corpus, self.technique, self.made, self.expectation)


def _best_that_adds_rows(ranking: list[Ranked], found: Profile, *, has_pool: bool) -> str:
    """A pool that was given is meant to be used."""
    usable = (entry for entry in ranking if entry.evidence.needs_pool == has_pool and (entry.finding or has_pool))
    for_first = sorted(usable, key=lambda entry: entry.pipeline.classifier != ranking[0].pipeline.classifier)
    names = [entry.pipeline.technique for entry in for_first]
    return next(
        name for name in names if name != "none" and (found.imbalance > 1 or not technique_class(name).balances)
    )


def _expectation(technique: Technique, ranking: list[Ranked]) -> str:
    """The technique's measured effect with the best-ranked classifier and with the rest, each in its best form."""
    name = technique.name
    best = {entry.pipeline.classifier: entry for entry in reversed(ranking) if entry.pipeline.technique == name}
    found = [(entry, entry.finding) for entry in ranking if entry in best.values() and entry.finding]
    if not found or name == "none":
        return say(
            "The benchmark has no figure for {name}. `augguide run` measures it on your data.", name=title_of(name)
        )
    (first, finding), *others = found
    template = (
        "On data like yours, this changed the score of {classifier} by {points:+.1f} points out of 100, against the "
        "best choice without new text."
    )
    sentence = say(template, classifier=title_of(first.pipeline.classifier), points=finding.points)
    if points := [other.points for _, other in others]:
        sentence += " " + say("With other classifiers, the change was {span}.", span=span((min(points), max(points))))
    if changed := sorted(technique.model_dump(exclude_defaults=True).keys() - {"language", "seed"}):
        template = "That was measured with the usual settings, and you changed {settings}."
        sentence += " " + say(template, settings=listed(changed))
    if any(entry.is_backed and not entry.pipeline.is_control for entry, _ in found):
        return sentence
    return f"{sentence} {say('So expect nothing that class weights or repeated rows would not give.')}"


def augment_corpus(corpus: Corpus, options: AugmentOptions) -> Augmented:
    technique, settings = options.technique, options.technique_settings()
    unlabelled, drop_drifted, only = options.unlabelled, options.drop_drifted, options.only
    # Groups matter only where a model is fitted to choose rows.
    if options.group or drop_drifted or only == "errors" or unlabelled is not None:
        corpus = options.with_groups(corpus)
    found, pool = profile(corpus), read_pool(unlabelled, like=corpus)
    if found.multi_label:
        check_multi_label(has_pool=unlabelled is not None)
    ranking = applicable(guide_for(aspects=bool(found.aspects)), found, has_pool=unlabelled is not None)
    if technique is None:
        technique = _best_that_adds_rows(ranking, found, has_pool=unlabelled is not None)
        notices.info(
            say(
                "Applying {technique}, the best-ranked technique that adds rows. --technique names another.",
                technique=title_of(technique),
            )
        )
    if isinstance(technique, str):
        technique = make_technique(technique, **{"language": found.language, **settings})
    else:
        technique = technique.model_copy().set_params(language=technique.language or found.language, **settings)
    if unlabelled is not None:
        if not technique.needs_pool:
            raise AugguideError(
                say("{name} does not use --unlabelled. Leave it out, or choose self-training.", name=technique.name)
            )
        technique.set_params(unlabelled=pool)
    if options.examples is not None:
        technique.set_params(written=read_written(options.examples, like=corpus))
    technique.check_corpus(technique.language or found.language, found.classes, multi_label=found.multi_label)
    made = technique.augment(corpus.examples, rows_in_focus(corpus, only, technique.seed) if only else None)
    for remark in made.remarks:
        notices.info(remark)
    if drop_drifted and made.rows:
        kept, dropped = without_drift(corpus.examples, made.rows, technique.seed)
        made = replace(made, rows=kept, shortfall=made.shortfall | dropped)
    expectation = [_expectation(technique, ranking), *([on_multi_label()] if found.multi_label else [])]
    return Augmented(corpus, technique, made, " ".join(expectation))


def augment_file(source: Source | Corpus, output: str | os.PathLike[str] | None, options: AugmentOptions) -> Augmented:
    corpus, unlabelled = options.read(source), options.unlabelled
    if output:
        inputs = [options.examples, None if isinstance(unlabelled, list | tuple) else unlabelled]
        check_output(corpus, output, inputs, overwrite=options.overwrite)
    augmented = augment_corpus(corpus, options)
    if output:
        augmented.write(output)
    return augmented


@takes(AugmentOptions, positional=("technique",), rest="settings")
def augment(
    source: Source | Corpus, options: AugmentOptions, *, output: str | os.PathLike[str] | None = None
) -> pd.DataFrame:
    """The input's rows, then new ones for training. Other keywords are settings of the technique.

    `output` is a file to write them to as well, which may have an aspect file's own format.
    """
    augmented = augment_file(source, output, options)
    asked = augmented.made.asked
    for reason, count in augmented.made.shortfall.items():
        notices.warning(
            say(
                "{count:,} of the {asked:,} rows asked for were not made: {reason}.",
                count=count,
                asked=asked,
                reason=translated(reason),
            )
        )
    notices.info(f"{augmented.expectation} {translated(warning_on(augmented.made))}")
    return augmented.table()
