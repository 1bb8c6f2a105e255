"""What classes mean, by their names or in the user's own words."""

import re
from collections.abc import Collection, Mapping

from augguide.errors import NotApplicableError, unknown_name
from augguide.locale import say
from augguide.text.frequency import zipf
from augguide.text.words import NEGATIONS, without_accents

_WORD_BREAK = re.compile(r"[\s_/.-]+|(?<=[a-zá-ú])(?=[A-Z])")
# A longer run of letters is a word, even a trade's own that no frequency list has.
_LONGEST_CODE = 8
# Words that name a class without saying anything about its texts.
_EMPTY_NAMES = {
    "yes",
    "no",
    "si",
    "sim",
    "nao",
    "true",
    "false",
    "pos",
    "neg",
    "neu",
    "label",
    "class",
    "clase",
    "classe",
}


def _is_word(word: str, language: str) -> bool:
    least_zipf = 4.0 if len(word) <= 3 else 2.0
    return len(word) > 2 and word.isalpha() and max(zipf(word, language), zipf(word, "en")) >= least_zipf


def spelt_out(label: str, language: str) -> str | None:
    """`card_arrival` as `card arrival` and `noagresivo` as `no agresivo`; None for a bare code."""
    words = [word.lower() for word in _WORD_BREAK.split(label) if word]
    if len(words) == 1 and not _is_word(words[0], language):
        negations = sorted(negation for negation in NEGATIONS[language] if len(negation) > 1)
        splits = ([negation, words[0].removeprefix(negation)] for negation in negations)
        words = next((split for split in splits if _is_word(split[1], language)), words)
    known = [word for word in words if _is_word(word, language) or (word.isalpha() and len(word) > _LONGEST_CODE)]
    telling = [word for word in known if without_accents(word) not in _EMPTY_NAMES]
    return " ".join(words) if telling and not any(word.isdigit() for word in words) else None


def by_class(descriptions: Mapping[str, str], classes: Collection[str], *, strict: bool = False) -> dict[str, str]:
    """`descriptions` under the classes' own spellings. A fold may lack a class, so only `strict` refuses another."""
    by_spelling = {without_accents(label).casefold(): label for label in classes}
    described = {}
    for given, description in descriptions.items():
        if label := given if given in classes else by_spelling.get(without_accents(given.strip()).casefold()):
            described[label] = description.strip().rstrip(".")
        elif strict:
            raise unknown_name("class", given, sorted(classes))
    return described


def wordings(
    technique: str, descriptions: Mapping[str, str], classes: Collection[str], language: str
) -> dict[str, str]:
    """Each class's description, or else its name spelt out. `technique` cannot do without."""
    described = by_class(descriptions, classes)
    found = {label: described.get(label) or spelt_out(label, language) or "" for label in sorted(classes)}
    if codes := [label for label, wording in found.items() if not wording]:
        raise NotApplicableError(
            say(
                "{technique} does not apply: the label '{codes}' is a bare code. Describe each such class, as in "
                "--describe '{codes}=what these texts are about'.",
                technique=technique,
                codes=codes[0],
            )
        )
    return found
