"""Which pipelines are worth trying on a corpus, given the evidence and what the user has fixed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from augguide import classifiers, techniques
from augguide.encoders import DEFAULT_ENCODER
from augguide.encoders.spec import BUILT_IN
from augguide.errors import AugguideError, chosen
from augguide.locale import say
from augguide.selection.profile import Profile
from augguide_rules.pipeline import CONTROLS, FROM_COLLECTION, LEAST_GAIN, Pipeline, unaugmented
from augguide_rules.ranking import Ranked

RUN_WIDE_SETTINGS = ("class_weights", "language", "seed", "calibrate")
Settings = Mapping[str, Mapping[str, Any]]
"""By technique or classifier."""

_REAL_CHANCE = LEAST_GAIN / 2
_BEST_CLASSIFIER = "ensemble"
_MOST_TECHNIQUES = 2
_WORDS_THAT_SLOW_NGRAMS = 3_000_000
# A fold cannot be stopped, and one that tunes the encoder takes a minute or more.
_BUDGET_TO_TUNE, _WORDS_A_SECOND_TO_TUNE = 600, 25


@dataclass(frozen=True)
class Constraints:
    """What the user has fixed."""

    technique: str | None = None
    classifier: str | None = None
    class_weights: bool | None = None
    encoders: Sequence[str] = ()
    settings: Settings = field(default_factory=dict)
    budget: float = 0

    @property
    def fixed(self) -> dict[str, Any]:
        parts = {"technique": self.technique, "classifier": self.classifier, "class_weights": self.class_weights}
        return {part: value for part, value in parts.items() if value is not None}

    def allow(self, pipeline: Pipeline) -> bool:
        return all(getattr(pipeline, part) == value for part, value in self.fixed.items())


def checked_settings(given: Settings) -> dict[str, dict[str, Any]]:
    """By the proper name of their owner."""
    settings: dict[str, dict[str, Any]] = {}
    for spelling, values in given.items():
        name = chosen("technique or classifier", spelling, [*techniques.NAMES, *classifiers.NAMES])
        for setting in values.keys() & RUN_WIDE_SETTINGS:
            raise AugguideError(
                say(
                    "{setting} is not {name}'s alone. --seed, --language and --class-weights hold for the whole run.",
                    setting=setting,
                    name=name,
                )
            )
        if name in classifiers.NAMES:
            classifiers.classifier_type(name).check_settings(values)
        else:
            techniques.make_technique(name, **values)
        settings[name] = settings.get(name, {}) | dict(values)
    return settings


class Candidates:
    def __init__(
        self, ranking: Sequence[Ranked], constraints: Constraints, profile: Profile, variants: Sequence[Ranked] = ()
    ) -> None:
        """`variants` are classifiers with other settings that may help."""
        self.constraints, self._profile, self._variants = constraints, profile, variants
        self._advised = {entry.pipeline.classifier: entry.settings for entry in ranking}
        self._ranked = {entry.pipeline: entry for entry in ranking}
        is_huge = profile.rows * profile.mean_words > _WORDS_THAT_SLOW_NGRAMS and not profile.multi_label
        self._small_model = "nb" if is_huge else "ngrams"
        if constraints.encoders and not _has_encoder(self._first_classifier):
            raise AugguideError(
                say(
                    "{first_classifier} uses no encoder. Leave out --encoder, or choose the classifier ensemble.",
                    first_classifier=self._first_classifier,
                )
            )

    @property
    def _first_classifier(self) -> str:
        ranked = (pipeline.classifier for pipeline in self._ranked)
        usable = (name for name in ranked if not self.constraints.encoders or _has_encoder(name))
        return self.constraints.classifier or next(usable, _BEST_CLASSIFIER)

    def preferences(self) -> list[Pipeline]:
        """The guide's first choice, then what to fall back on where that fails or does not fit the budget."""
        is_fixed = self.constraints.classifier or self.constraints.encoders
        names = [self._first_classifier, *([] if is_fixed else [self._small_model])]
        bare = self.constraints.technique or "none"
        forms = (form for best in map(self._best, names) for form in (best, best.replaced(technique=bare)))
        return list(dict.fromkeys(map(self._with_settings, forms)))

    def controls(self, favourite: Pipeline) -> list[Pipeline]:
        """Its classifier with no new text: with class weights, and in each other way that may well score higher."""
        weighted = unaugmented(favourite.classifier, class_weights=True)
        forms = [weighted.replaced(technique=name, class_weights=name != "oversample") for name in CONTROLS]
        if self._profile.multi_label:
            forms = [form for form in forms if techniques.technique_class(form.technique).multi_label]
        if self._profile.imbalance > 1:
            forms.insert(1, weighted.replaced(class_weights=False))
        likely = (
            form
            for form in forms
            if form.technique == "none" or weighted not in self._ranked or self._lead(form, weighted) >= _REAL_CHANCE
        )
        return [form.replaced(classifier_settings=favourite.classifier_settings) for form in likely]

    def rivals(self, favourite: Pipeline) -> list[Pipeline]:
        """What to compare the favourite with, the most telling first."""
        constraints = self.constraints
        tried = [] if constraints.technique else self._techniques(favourite)
        controls = self.controls(favourite)
        if favourite.is_control and not tried:
            controls = list(filter(constraints.allow, controls))
        others = [] if constraints.classifier else [self._with_settings(self._best(self._small_model))]
        encoders = [self._with_settings(favourite, encoder) for encoder in constraints.encoders[1:]]
        rivals = [
            *controls[:1],
            *encoders,
            *self._other_heads(favourite),
            *tried,
            *controls[1:],
            *others,
            *self._tuned(favourite),
        ]
        return [rival for rival in dict.fromkeys(rivals) if rival != favourite]

    def expected_lead(self, pipeline: Pipeline, other: Pipeline) -> float | None:
        """By the evidence, where it has both."""
        entries = [self._ranked.get(one.without_settings()) for one in (pipeline, other)]
        known = [entry.advantage for entry in entries if entry and (entry.finding or entry.pipeline.is_control)]
        return known[0] - known[1] if len(known) == 2 else None

    def _other_heads(self, favourite: Pipeline) -> list[Pipeline]:
        """They cost no more encoding, and differ too much between corpora for the evidence to choose."""
        own = favourite.classifier_settings
        found = (
            variant.pipeline.classifier_settings
            for variant in self._variants
            if variant.pipeline.classifier == favourite.classifier and not self.constraints.classifier
        )
        return [
            favourite.replaced(classifier_settings=own | one)
            for one in found
            if one.keys().isdisjoint({"encoder", *own})
        ]

    def _tuned(self, favourite: Pipeline) -> list[Pipeline]:
        """What a large budget buys: the favourite with its built-in encoder tuned on the rows."""
        constraints, profile, settings = self.constraints, self._profile, favourite.classifier_settings
        needed = max(_BUDGET_TO_TUNE, profile.rows * profile.mean_words / _WORDS_A_SECOND_TO_TUNE)
        can_tune = (
            favourite.classifier == _BEST_CLASSIFIER
            and settings.get("encoder", DEFAULT_ENCODER) in BUILT_IN
            and settings.keys().isdisjoint({"contrastive", "fine_tune"})
            and not (profile.multi_label or profile.aspects)
        )
        is_open = constraints.fixed.keys() < {"technique", "classifier", "class_weights"}
        tuned = favourite.replaced(classifier_settings=settings | {"contrastive": True})
        return [tuned] if can_tune and is_open and constraints.budget >= needed else []

    def _lead(self, pipeline: Pipeline, other: Pipeline) -> float:
        return self.expected_lead(pipeline, other) or 0

    def _techniques(self, favourite: Pipeline) -> list[Pipeline]:
        """Those that the evidence gives a real chance. A pool that was given is meant to be used."""
        weighted = unaugmented(favourite.classifier, class_weights=True)
        adding = [entry for entry in self._ranked.values() if not entry.pipeline.is_control]
        adding.sort(key=lambda entry: entry.pipeline.classifier != favourite.classifier)
        pooled = [entry.pipeline for entry in adding if entry.evidence.needs_pool]
        likely = [
            entry.pipeline
            for entry in adding
            if entry.pipeline.classifier == favourite.classifier
            and not entry.evidence.needs_pool
            and self._lead(entry.pipeline, weighted) >= _REAL_CHANCE
            and self._lead(favourite, entry.pipeline) < _REAL_CHANCE
        ]
        # Where the evidence is silent on examples, as when the labels are codes, only the rows can tell.
        if self._profile.size != "L":
            written = (self._ranked.get(weighted.replaced(technique=name)) for name in FROM_COLLECTION)
            likely += [entry.pipeline for entry in written if entry and not entry.finding]
        own = {"classifier": favourite.classifier, **self.constraints.fixed}
        return [self._with_settings(pipeline.replaced(**own)) for pipeline in [*pooled[:1], *likely[:_MOST_TECHNIQUES]]]

    def _best(self, classifier: str) -> Pipeline:
        """What the user names may be unmeasured with this classifier, which then takes it with class weights."""
        own = (pipeline for pipeline in self._ranked if pipeline.classifier == classifier)
        unmeasured = unaugmented(classifier, class_weights=True).replaced(**self.constraints.fixed)
        return next(filter(self.constraints.allow, own), unmeasured)

    def _with_settings(self, pipeline: Pipeline, encoder: str | None = None) -> Pipeline:
        settings, name = self.constraints.settings, pipeline.classifier
        own = dict(settings.get(name, {}))
        if _has_encoder(name) and (encoder := encoder or next(iter(self.constraints.encoders), None)):
            own["encoder"] = encoder
        elif "encoder" not in own:
            own = self._advised.get(name, {}) | own
        for_technique = dict(settings.get(pipeline.technique, {}))
        return with_shared_encoder(pipeline.replaced(technique_settings=for_technique, classifier_settings=own))


def with_shared_encoder(pipeline: Pipeline) -> Pipeline:
    """A technique that can use the classifier's encoder does, unless it was given its own."""
    encoder = pipeline.classifier_settings.get("encoder")
    if not (encoder and techniques.technique_class(pipeline.technique).shares_encoder):
        return pipeline
    return pipeline.replaced(technique_settings={"encoder": encoder} | pipeline.technique_settings)


def _has_encoder(classifier: str) -> bool:
    return classifier in classifiers.WITH_ENCODER
