"""Rules in plain words. `rules` prints them without loading what reads a corpus."""

from collections.abc import Sequence

from augguide.locale import capitalised, either, say, translatable, translated
from augguide.locale.names import settings_title, title_of
from augguide.reports.traits import condition, key_to_traits
from augguide_rules.rules import Choice, Rule
from augguide_rules.traits import Conditions

_LEVELS = {
    "Very good": translatable("Very good"),
    "Good": translatable("Good"),
    "Slight": translatable("Slight"),
    "Poor": translatable("Poor"),
}


def level_title(level: str) -> str:
    return translated(_LEVELS[level])


def status_title(status: str) -> str:
    """Of a run that has no score."""
    return {"failed": say("failed"), "not applicable": say("not applicable")}.get(status, status)


def _when(conditions: Conditions) -> str:
    kinds = "; ".join(condition(trait, values) for trait, values in conditions.items())
    return f" {say('When you have: {conditions}.', conditions=kinds)}" if kinds else ""


def span(interval: tuple[float, float], sign: str = "+") -> str:
    low, high = (f"{end:{sign}z.1f}" for end in interval)
    return say("{low} to {high}", low=low, high=high)


def rule_subject(rule: Rule) -> str:
    """What it is about, and when it holds."""
    subject = say(
        "{what}, for {classifiers}",
        what=either(list(map(title_of, rule.techniques))),
        classifiers=either(list(map(title_of, rule.classifiers))),
    )
    if len(rule.class_weights) == 1:
        subject += ", " + (say("with class weights") if rule.class_weights[0] else say("without class weights"))
    return f"{capitalised(subject)}.{_when(rule.conditions)}"


def rule_sentence(rule: Rule) -> str:
    return f"{level_title(rule.level)}. {rule_subject(rule)}"


def rule_evidence(rule: Rule) -> str:
    if rule.graded_by == "gain":
        template = "{points:+.1f} points against the same classifier with nothing added (90% interval {span})."
    else:
        template = "{points:+.1f} points against the best choice without new text (90% interval {span})."
    return " ".join(
        [
            say(template, points=rule.points, span=span(rule.interval)),
            *[say("It does harm.")] * rule.harmful,
            say("It helped on {helped} of {families} datasets.", **dict(rule)),
            *[say("Too few had this number of classes, so those with any number count.")] * rule.pooled,
        ]
    )


def choice_parts(choice: Choice) -> tuple[str, str]:
    """What is chosen, and what it is compared with."""
    use, against = choice.use, choice.against
    if use.classifier != against.classifier:
        return title_of(use.classifier), title_of(against.classifier)
    if use.classifier_settings:
        what, other = settings_title(use.classifier_settings), say("the usual settings")
    elif use.technique == "none":
        what, other = say("class weights"), say("no weights")
    else:
        what, other = title_of(use.technique), say("class weights alone")
    return say(
        "{what}, for {classifiers}", what=what, classifiers=either(list(map(title_of, choice.classifiers)))
    ), other


def choice_sentence(choice: Choice) -> str:
    what, other = choice_parts(choice)
    template = "{what}: {points:+.1f} points against {other}."
    return say(template, what=capitalised(what), points=choice.points, other=other) + _when(choice.conditions)


def choice_evidence(choice: Choice) -> str:
    template = "It was better on {helped} of {families} datasets (90% interval {span})."
    return say(template, span=span(choice.interval), **dict(choice))


def on_points() -> str:
    return say("Points are of macro-F1, a score from 0 to 100 in which all classes count alike.")


def key_to_notation() -> str:
    template = (
        "The line with WHEN is the same rule in the notation of the paper that Augguide builds on: DA is the "
        "technique, Samples the rows (XS, S, M and L begin at 0, 60, 300 and 1,500), SA two classes and EA more."
    )
    return say(template)


def key_to_rules(rules: Sequence[Rule], choices: Sequence[Choice] = (), *, plain: bool = False) -> list[str]:
    grading = translatable(
        "A technique is compared with adding nothing, and with the best choice without new text, which is the best "
        "of adding nothing, class weights and repeated rows. The smaller gain counts."
    )
    return [
        on_points(),
        *[
            say("Very good is 5 points or more, good is 3 to 5, slight is 1 to 3, and poor is less."),
            say("Each technique is compared with adding nothing, and no class is weighted.") if plain else say(grading),
        ]
        * bool(rules),
        say("Datasets that share texts count as one. To help or to be better on one is to gain a point or more."),
        *key_to_traits(set[str]().union(*(one.conditions for one in rules), *(one.conditions for one in choices))),
    ]


def key_to_runs() -> list[str]:
    return [
        say("The gain is the points over the same classifier with nothing added."),
        say("“From new text” is the lead over the same classifier's best choice without new text."),
        say(
            "A rule averages them over the repeats, then within each set of datasets that share texts, then "
            "over those sets."
        ),
    ]
