"""Filters, or a corpus -> the rules and the choices that match."""

from typing import TYPE_CHECKING, NamedTuple

from augguide.errors import AugguideError
from augguide.locale import say
from augguide.selection.evidence import choices_of, guide_for, rules_of
from augguide.workflows.option_model import takes
from augguide.workflows.options import ProfileOptions, RulesOptions
from augguide_rules.guide import Gap
from augguide_rules.rules import Choice, Rule

if TYPE_CHECKING:
    from augguide.corpus import Corpus
    from augguide.files import Source


class Matches(NamedTuple):
    rules: list[Rule]
    choices: list[Choice]
    gaps: list[Gap]
    aspects: bool
    """Whether the evidence is that on aspects."""


def matching(options: RulesOptions, source: "Source | Corpus | None" = None) -> Matches:
    """A corpus gets those of the classifier that is advised for it, unless another is asked for."""
    reading, classifier = options.given(*ProfileOptions.model_fields), options.classifier
    if source is None:
        if reading:
            template = "{name} says how to read a file. Give the file too, or leave it out."
            raise AugguideError(say(template, name=options.spelling(next(iter(reading)))))
        traits, aspects = None, options.aspects
        guide = guide_for(options.results, aspects=aspects)
    else:
        # They load what reads a corpus, which the whole list does without.
        from augguide.selection.ranking import applicable
        from augguide.workflows.profile import profile

        found = profile(source, **reading)
        traits, aspects = found.traits, bool(found.aspects)
        guide = guide_for(options.results, aspects=aspects)
        if options.baseline != "plain":
            classifier = classifier or applicable(guide, found)[0].pipeline.classifier
    is_plain = options.baseline == "plain"
    rules = rules_of(guide, traits, technique=options.technique, classifier=classifier, plain=is_plain)
    choices = [] if is_plain or options.level else choices_of(guide, traits, classifier=classifier, task=options.task)
    return Matches(
        [rule for rule in rules if options.task in (None, rule.task) and options.level in (None, rule.level)],
        [choice for choice in choices if options.technique in (None, choice.use.technique)],
        [] if aspects else [gap for gap in guide.scope.gaps if not traits or gap.holds_for(traits)],
        aspects,
    )


@takes(RulesOptions)
def rules(source: "Source | Corpus | None" = None, *, options: RulesOptions) -> list[Rule]:
    """The rules that match, or the few that apply to the corpus `source`.

    With `baseline="plain"`, the paper's view: unweighted pipelines, graded by gain.
    """
    return matching(options, source).rules
