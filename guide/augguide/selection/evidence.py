"""The guide that advice rests on, and look-ups in its rules."""

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from augguide.errors import AugguideError, chosen
from augguide.locale import say
from augguide_rules import table
from augguide_rules.guide import ANY_TASK, FREE, Guide, Tree, shipped_guide
from augguide_rules.rules import Choice, Group, Rule
from augguide_rules.table import Result
from augguide_rules.traits import TASKS, Conditions, Task, Traits

if TYPE_CHECKING:
    from augguide_rules.effects import Compared

Results = str | os.PathLike[str] | None
"""A results table of the user's own, which is added to the shipped one."""


def guide_for(results: Results = None, *, aspects: bool = False) -> Guide:
    """Sentences with aspects have evidence of their own."""
    if results is None:
        return shipped_guide(aspects=aspects)
    from augguide_rules.derive import derive  # it loads scipy, which shipped advice does without

    return derive(results_behind(results, aspects=aspects), aspects=aspects)


def trees(
    *, task: str | None = None, classifier: str | None = None, results: Results = None, aspects: bool = False
) -> dict[Task, Tree]:
    """For each task, the tree that leads from a corpus's traits to what to use. A fixed classifier has its own."""
    wanted, grown = [chosen("task", task, TASKS)] if task else TASKS, guide_for(results, aspects=aspects).trees
    own = grown[chosen("classifier", classifier, grown.keys() - {FREE}) if classifier else FREE]
    return {name: tree for name, tree in own.items() if name in wanted}


def rules_of(
    guide: Guide,
    traits: Traits | None = None,
    *,
    technique: str | None = None,
    classifier: str | None = None,
    plain: bool = False,
) -> list[Rule]:
    """Their figures are those of the technique and the classifier that are asked for."""
    groups = (group for group in (guide.plain_rules if plain else guide.rules) if _holds(group.conditions, traits))
    return [rule for group in groups if (rule := group.rule(technique, classifier, plain=plain))]


def choices_of(
    guide: Guide, traits: Traits | None = None, *, classifier: str | None = None, task: str | None = None
) -> list[Choice]:
    """With `classifier`, those in which it stands on either side. With `task`, the figures are of its corpora."""
    found = (
        group.choice(classifier) or (group.against and group.against.classifier == classifier and _rival(group))
        for group in guide.choices[task or ANY_TASK]
        if _holds(group.conditions, traits)
    )
    return [choice for choice in found if choice]


def _rival(group: Group) -> Choice | None:
    """The group's choice, if it is another classifier."""
    choice = group.choice()
    return choice if choice and choice.use.classifier != choice.against.classifier else None


def _holds(conditions: Conditions, traits: Traits | None) -> bool:
    return traits is None or traits.meet(conditions)


def results_behind(results: Results = None, *, aspects: bool = False) -> list[Result]:
    if results is None:
        return _shipped_results(aspects)
    try:
        return table.latest(_shipped_results(aspects) + table.read_results(Path(results)))
    except table.TableError as error:
        raise AugguideError(say(error.template, **error.values)) from error


def runs_behind(rule: Rule, *, results: Results = None, aspects: bool = False) -> "list[Compared]":
    from augguide_rules.effects import behind

    return behind(rule, results_behind(results, aspects=aspects))


@cache
def _shipped_results(aspects: bool) -> list[Result]:
    return table.read_results(table.shipped_folder(aspects=aspects) / table.SHIPPED.name)
