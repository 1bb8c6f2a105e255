"""What `profile` and `recommend` print."""

from augguide.files.aspects.rows import AspectCounts
from augguide.locale import capitalised, listed, named, say, translated
from augguide.locale.names import key_to, title_of
from augguide.reports.advice import key_to_leaders
from augguide.reports.rules import key_to_rules, span
from augguide.reports.traits import condition
from augguide.selection.advice import Advice
from augguide.selection.profile import LEAST_ROWS_TO_LEARN, Profile
from augguide.text.formality import INFORMAL_FROM
from augguide.text.signals import SIGNALS
from augguide_api.cli.rules import choice_lines, rule_lines
from augguide_api.cli.terminal import bulleted, columns, wrapped

_SHOWN_CLASSES = 30


def _on_aspects(counts: AspectCounts) -> str:
    if counts.reviews:
        template = (
            "a row each, in {sentences:,} sentences of {reviews:,} reviews; {implicit:,} implicit; {kinds} categories"
        )
    else:
        template = "a row each, in {sentences:,} sentences; {implicit:,} implicit; {kinds} categories"
    return say(template, kinds=len(counts.categories), **dict(counts))


def _on_formality(found: Profile) -> str:
    informality = found.informality
    template = "{score:.1f} informal marks in 100 words, in {texts:,} texts; informal from {limit}"
    measured = say(template, limit=INFORMAL_FROM, **dict(informality))
    given = f", {say('as you gave it')}" * found.formality_given
    return f"{condition('formality', [found.formality])}{given} ({measured})"


def profile_lines(found: Profile) -> list[str]:
    shown, count = found.largest(_SHOWN_CLASSES), len(found.classes)
    label_sets = say("{labels_a_text:.1f} on average; {rows_without_label:,} texts have none", **dict(found))
    facts = [
        (say("Rows"), found.rows),
        *([(say("Aspects"), _on_aspects(found.aspects))] if found.aspects else []),
        *([(say("Labels a text"), label_sets)] if found.multi_label else []),
        (say("Language"), found.language),
        (say("Words a text"), f"{found.mean_words:.1f} ({condition('length', [found.length])})"),
        (say("Imbalance"), f"{found.imbalance:.1f} ({say('largest class over smallest')})"),
        (say("Duplicates"), found.duplicates),
        (say("Near-duplicates"), f"{found.near_duplicates} ({say('nearly the same as another row')})"),
        (say("Equal texts, other labels"), found.conflicts),
        (say("Classes under {least} rows", least=LEAST_ROWS_TO_LEARN), listed(found.small_classes) or "0"),
        (say("Formality"), _on_formality(found)),
    ]
    title = say("{count} classes", count=count)
    if count > _SHOWN_CLASSES:
        title = say("{count} classes, the largest {shown} of them", count=count, shown=_SHOWN_CLASSES)
    return [
        *columns(facts, indent=""),
        "",
        say("Informal marks in 100 words"),
        *columns((translated(SIGNALS[name]), f"{rate:.1f}") for name, rate in found.informality.signals.items()),
        "",
        title,
        *columns((label, rows, f"{rows / found.rows:.0%}") for label, rows in shown.items()),
    ]


def advice_lines(advice: Advice, *, details: bool) -> list[str]:
    lines = [
        *(line for sentence in advice.summary for line in (wrapped(sentence), "")),
        say("Next, check this on your rows and get a model:"),
        f"  {advice.next_step}",
        "",
    ]
    cautions = [caveat for caveat in advice.caveats if caveat not in advice.summary]
    if details:
        return lines + _detail_lines(advice) + bulleted(say("Keep in mind:"), cautions)
    more = say("--details has the reasons and more cautions.") if cautions else say("--details has the reasons.")
    return [*lines, more]


def _detail_lines(advice: Advice) -> list[str]:
    first, leaders = advice.recommendations[0], advice.leaders
    heads = (say("Expected"), say("90% interval"), say("From new text"), say("To train"), say("Choice"))
    cells = (
        (
            f"{item.advantage:+.1f}",
            span(item.interval),
            "" if item.pipeline.is_control else f"{min(item.gain, item.net_gain):+.1f}",
            f"{max(1, item.seconds):.0f} s",
            capitalised(named(item.pipeline)),
        )
        for item in leaders
    )
    lines = [
        say("The leading choices, in points"),
        *columns([heads, *cells]),
        *(line for sentence in advice.details for line in ("", wrapped(sentence))),
        "",
        say("To train exactly the first choice:"),
        f"  {first.command}",
    ]
    for title, cited in (
        (say("The rule behind it"), first.rules),
        (say("Avoid with {classifier}", classifier=title_of(first.classifier)), advice.avoid),
    ):
        lines += ["", title, *(line for rule in cited for line in rule_lines(rule, notation=False))] if cited else []
    key = key_to_leaders() + key_to_rules([*first.rules, *advice.avoid], advice.choices)
    key += key_to([*(item.pipeline for item in leaders), *(choice.use for choice in advice.choices)])
    return lines + choice_lines(advice.choices) + bulleted(say("Key"), dict.fromkeys(key))
