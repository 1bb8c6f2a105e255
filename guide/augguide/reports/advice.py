"""Advice in sentences."""

from collections.abc import Sequence

from augguide.locale import capitalised, listed, named, say, translatable, translated
from augguide.locale.names import CLASS_WEIGHTS, description_of, settings_title, title_of
from augguide.reports.rules import on_points
from augguide.reports.samples import on_sample
from augguide.reports.traits import on_gaps
from augguide.selection.advice import Help, Recommendation
from augguide.selection.profile import LEAST_ROWS_TO_LEARN, Profile
from augguide_rules.guide import Scope
from augguide_rules.pipeline import LEAST_GAIN, Pipeline

MOST_WORDS = 150
"""Of all that `recommend` prints, its next step included."""
_WORDS_OF_NEXT_STEP = 32
_FEW_FAMILIES = 10
_HELPS = {
    "examples": translatable("written examples"),
    "unlabelled texts": translatable("unlabelled texts"),
    "twice the labels": translatable("labelling twice as many rows"),
}


def _points(points: float) -> str:
    whole = round(points)
    return say("about 1 point") if whole <= 1 else say("about {points} points", points=whole)


def _on_technique(first: Recommendation, found: Profile) -> str:
    technique = first.technique
    if technique == "none":
        return say("Don't augment: train on your rows as they are.")
    if first.pipeline.is_control:
        opening = say("Don't augment with new text: use {technique}.", technique=title_of(technique))
    else:
        opening = say("Augment with {technique}.", technique=title_of(technique))
    return f"{opening} {description_of(technique)} {on_sample(technique, found)}".strip()


def _on_classifier(first: Recommendation) -> str:
    use = f"{say('Use {classifier}.', classifier=title_of(first.classifier))} {description_of(first.classifier)}"
    return f"{use} {translated(CLASS_WEIGHTS)}" if first.technique == "none" and first.class_weights else use


def _on_reason(first: Recommendation, found: Profile, *, has_rivals: bool) -> str:
    sentences = [say("You have {rows:,} rows in {classes} classes.", rows=found.rows, classes=len(found.classes))]
    if not first.pipeline.is_control:
        template = "On similar data, the new rows raised the score by {points} out of 100."
        sentences.append(say(template, points=_points(min(first.gain, first.net_gain))))
    elif has_rivals:
        sentences.append(say("On similar data, no kind of new text clearly helped this classifier."))
    else:
        sentences.append(say("No kind of new text that suits them has been measured with this classifier."))
    if first.advantage >= LEAST_GAIN:
        template = "Overall, expect {points} more than a basic word classifier gets (likely {low:+} to {high:+})."
        low, high = map(round, first.interval)
        sentences.append(say(template, points=_points(first.advantage), low=low, high=high))
    elif first.advantage > -LEAST_GAIN:
        sentences.append(say("Expect about the score of a basic word classifier."))
    else:
        sentences.append(
            say("Expect {points} less than a basic word classifier gets.", points=_points(-first.advantage))
        )
    return " ".join(sentences)


def _rivals(recommendations: Sequence[Recommendation]) -> list[Recommendation]:
    classifier = recommendations[0].classifier
    return [item for item in recommendations if item.classifier == classifier and not item.pipeline.is_control]


def _on_helps(helps: Sequence[Help]) -> list[str]:
    gains = [f"{translated(_HELPS[one.what])} ({round(one.gain):+})" for one in helps]
    return [say("What would help most, in points: {gains}.", gains=", ".join(gains))] if gains else []


def summary(
    found: Profile, recommendations: Sequence[Recommendation], helps: Sequence[Help], *, lacks_examples: bool
) -> list[str]:
    """What to do and what that is, why, and what to expect."""
    first = recommendations[0]
    template = "A chatbot can write examples of your classes: see `augguide prompt` and --examples."
    return [
        _on_technique(first, found),
        _on_classifier(first),
        _on_reason(first, found, has_rivals=bool(_rivals(recommendations))),
        *_on_helps(helps),
        *[say(template)] * lacks_examples,
    ]


def with_room_for(sentences: list[str], cautions: Sequence[str]) -> list[str]:
    """The summary, and those of `cautions` that it has room for."""
    kept = list(sentences)
    for caution in cautions:
        if len(" ".join([*kept, caution]).split()) <= MOST_WORDS - _WORDS_OF_NEXT_STEP:
            kept.append(caution)
    return kept


def _on_closest(closest: Recommendation) -> str:
    template = (
        "The closest kind of new text, {technique}, scored {net_gain:+.1f} points against the best choice without."
    )
    sentence = say(template, technique=title_of(closest.technique), net_gain=closest.net_gain)
    return (
        f"{sentence} {say('That is too little, or too uncertain, to count on.')}" if closest.net_gain > 0 else sentence
    )


def _on_pool(first: Recommendation, use: Recommendation) -> str:
    template = "With about 2,000 unlabelled texts, {technique} would be expected to add {net_gain:+.1f} points."
    sentence = say(template, technique=title_of(use.technique), net_gain=min(use.gain, use.net_gain))
    if use.backed and use.advantage > first.advantage:
        return f"{sentence} {say('If you have such texts, give them with --unlabelled.')}"
    return f"{sentence} {say('That is no clear gain on this advice.')}"


def details(recommendations: Sequence[Recommendation], pool_uses: Sequence[Recommendation]) -> list[str]:
    first, rivals, found = recommendations[0], _rivals(recommendations), []
    if first.pipeline.is_control and rivals:
        found.append(_on_closest(max(rivals, key=lambda item: item.net_gain)))
    if first.classifier_settings:
        template = "On data like yours, it did better using {settings}, so `augguide run` sets that."
        found.append(say(template, settings=settings_title(first.classifier_settings)))
    return found + [_on_pool(first, use) for use in pool_uses if use.classifier == first.classifier]


def key_to_leaders() -> list[str]:
    return [
        on_points(),
        say("“Expected” is the lead over the basic word classifier. Nine datasets in ten fall within its interval."),
        say("“From new text” is the lead over the same classifier's best choice without new text."),
    ]


def on_installing(pipeline: Pipeline, points: float, command: str) -> str:
    template = "With Apertium installed, {pipeline} would be expected to add {points:+.1f} points more. {command}"
    return say(template, pipeline=named(pipeline), points=points, command=command)


def on_models(classifier: str, scope: Scope) -> str:
    template = "{classifier} was measured with {engine}. With another model, check it on your own data."
    return say(template, classifier=capitalised(title_of(classifier)), engine=scope.engines[classifier])


def on_multi_label() -> str:
    template = (
        "Your texts can have several labels, and these figures come from datasets with one label a text. Only methods "
        "that keep several labels are offered, and `augguide run` measures them on your own rows."
    )
    return say(template)


def on_extrapolating(pipeline: Pipeline) -> str:
    template = "{pipeline} was measured on few corpora like this one, so its figures are an extrapolation."
    return say(template, pipeline=capitalised(named(pipeline)))


def on_language(profile: Profile, measured: list[str]) -> list[str]:
    """It comes before anything else that is said."""
    if not measured or profile.language in measured:
        return []
    template = "The evidence has no corpus in this language ({language}), only in {measured}."
    return [say(template, language=profile.language, measured=listed(measured))]


def on_rows(profile: Profile) -> list[str]:
    """What the user can put right."""
    found = []
    if profile.small_classes:
        template = "With fewer than {least} rows, {classes} can hardly be learnt. Label more rows, or merge classes."
        found.append(say(template, least=LEAST_ROWS_TO_LEARN, classes=listed(list(map(repr, profile.small_classes)))))
    if profile.conflicts:
        template = "Texts that occur with more than one label: {count:,}. No classifier can get all their rows right."
        found.append(say(template, count=profile.conflicts))
    return found


def on_evidence(profile: Profile, scope: Scope, first: Recommendation) -> list[str]:
    """Where the corpus lies outside what was measured."""
    found = [on_multi_label()] if profile.multi_label else []
    if not scope.least_rows / 2 <= profile.rows <= 2 * scope.most_rows:
        template = (
            "The evidence runs from {least_rows:,} to {most_rows:,} rows, so for {rows:,} it is an extrapolation."
        )
        found.append(say(template, rows=profile.rows, **dict(scope)))
    if profile.aspects:
        template = "For aspects the evidence is thin: only {corpora} corpora of reviews. Check it on your own data."
        found.append(say(template, corpora=scope.corpora))
    elif first.families < _FEW_FAMILIES:
        found.append(say("This rests on only {families} datasets, so check it on your own data.", **dict(first)))
    if not profile.aspects and (gaps := [gap for gap in scope.gaps if gap.holds_for(profile.traits)]):
        found.append(f"{on_gaps(gaps)} {say('So the advice leans on other kinds of corpora.')}")
    return found
