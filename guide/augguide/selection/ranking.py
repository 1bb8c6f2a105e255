"""The guide's ranking of pipelines, for one corpus on this machine."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from augguide.classifiers.capabilities import MULTI_LABEL
from augguide.errors import NotApplicableError
from augguide.selection.profile import Profile
from augguide.techniques import make_technique
from augguide_rules.guide import Guide
from augguide_rules.pipeline import FROM_COLLECTION
from augguide_rules.ranking import Ranked, advisable, forecast, order
from augguide_rules.traits import Traits


def with_examples(traits: Traits) -> Traits:
    """As the corpus would be if there were written examples of its classes."""
    return traits.model_copy(update={"coverage": "common"}) if traits.coverage == "own" else traits


def _traits(found: Profile, settings: Mapping[str, Mapping[str, Any]]) -> Traits:
    """The user's own examples, or a word on what each class means, make up for names that the collection lacks."""
    is_told = any(settings.get(name, {}).keys() & {"written", "descriptions", "matches"} for name in FROM_COLLECTION)
    return with_examples(found.traits) if is_told else found.traits


def suited(
    guide: Guide,
    found: Profile,
    *,
    classifier: str | None = None,
    has_pool: bool = False,
    settings: Mapping[str, Mapping[str, Any]] | None = None,
) -> list[Ranked]:
    """The ranking, less what cannot serve this corpus with its `settings`."""

    @cache
    def applies(technique: str) -> bool:
        try:
            made = make_technique(technique, **(settings or {}).get(technique, {}))
            made.check(found.language, found.classes)
        except NotApplicableError:
            return False
        return (made.multi_label or not found.multi_label) and made.is_as_measured(found.language, found.classes)

    # The other encoders and heads were measured with one label a text.
    entries = advisable(guide, _traits(found, settings or {}), with_settings=not found.multi_label)
    usable = [
        entry
        for entry in entries
        if entry.serves(classifier, has_pool)
        and (not found.multi_label or entry.pipeline.classifier in MULTI_LABEL)
        and applies(entry.pipeline.technique)
    ]
    return order(guide, usable)


def applicable(guide: Guide, found: Profile, **narrowed: Any) -> list[Ranked]:
    """What is `suited`, less the techniques that would not run here as they were measured."""
    lacks = cache(lambda technique: make_technique(technique).to_install(found.language))
    return order(guide, [entry for entry in suited(guide, found, **narrowed) if not lacks(entry.pipeline.technique)])


def other_settings(guide: Guide, found: Profile) -> list[Ranked]:
    """The encoders and heads that were measured on such corpora, and helped on some."""
    entries = [] if found.multi_label else forecast(guide, found.traits)
    return [one for one in entries if one.pipeline.classifier_settings and one.finding and one.finding.helped]
