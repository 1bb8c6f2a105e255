"""Asks a language model for examples of the user's classes: any chatbot, or the one behind `llm`."""

from collections.abc import Collection, Mapping, Sequence

from augguide.locale import say, speaking
from augguide.techniques.descriptions import by_class

ROWS_PER_CLASS = 20


def _task(classes: Collection[str], descriptions: Mapping[str, str], language: str) -> str:
    described = by_class(descriptions, classes)
    listed = "\n".join(
        f'- "{name}"' + (f": {described[name]}" if name in described else "") for name in sorted(classes)
    )
    languages = {"es": say("Spanish"), "pt": say("Portuguese"), "en": say("English")}
    how = say(
        "Write in {language}, as real people do. Vary the subject, length, region and register, and let most texts "
        "show their class without naming it. Each text must fit its own class better than any other. Name no real "
        "person.",
        language=languages.get(language) or say("the language of these class names"),
    )
    return f"{say('I need examples to train a text classifier. Its classes are:')}\n{listed}\n\n{how}"


def chatbot_prompt(
    classes: Collection[str], descriptions: Mapping[str, str], language: str, rows_per_class: int = ROWS_PER_CLASS
) -> str:
    """A prompt whose answer is a file for `--examples`. It holds none of the user's texts."""
    by_class(descriptions, classes, strict=True)
    answer = say(
        "Write {count} different texts for each class. Reply with a CSV file and nothing else: the header text,label "
        "and then one row for each text, with the text in double quotes and the class's name exactly as above. If you "
        "cannot tell what a class means, ask me first.",
        count=rows_per_class,
    )
    return f"{_task(classes, descriptions, language)}\n\n{answer}"


def one_class_prompt(
    label: str,
    count: int,
    classes: Collection[str],
    descriptions: Mapping[str, str],
    language: str,
    *,
    shown: Sequence[str] = (),
    written: Sequence[str] = (),
) -> str:
    """Asks for `count` texts, one a line. `shown` are real texts of the class, and `written` earlier answers."""
    with speaking("en"):  # the new rows must not depend on the language of the messages
        task = _task(classes, descriptions, language)
    lists = {"Here are real texts of that class. Match their kind and length": shown, "Do not repeat these": written}
    return "\n\n".join(
        [
            task,
            f'Write {count} different texts of the class "{label}".',
            *(
                "\n".join([f"{heading}:", *(" ".join(text.split()) for text in texts)])
                for heading, texts in lists.items()
                if texts
            ),
            "Reply with the new texts only, one on each line, with no numbers, quotes or headings.",
        ]
    )
