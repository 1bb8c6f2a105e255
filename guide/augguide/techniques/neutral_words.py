"""The words that a model may put into a text: real, common, and of no polarity."""

from collections.abc import Iterator

import simplemma

from augguide.text.frequency import frequencies, zipf
from augguide.text.lexicon import emotion, lemma, opposed, polarity
from augguide.text.synonyms import is_content_word, is_replaceable
from augguide.text.tokens import plain
from augguide.text.words import without_accents

_LEAST_ZIPF = 3.0


def is_neutral(word: str, language: str) -> bool:
    return not polarity(word, language) and not emotion(word, language)


def neutral_words(language: str) -> Iterator[str]:
    """The commonest first."""
    for word in frequencies(language):
        if zipf(word, language) < _LEAST_ZIPF:
            return
        known = word.isalpha() and is_content_word(word, language) and simplemma.is_known(word, lang=language)
        if known and is_neutral(word, language):
            yield word


def neutral_positions(parts: list[str], language: str) -> list[int]:
    """Where a model may put another word. Models rank `good` and `bad` alike, so those stay."""
    return [
        at
        for at in range(1, len(parts), 2)
        if is_replaceable(parts, at, language) and is_neutral(plain(parts[at]), language)
    ]


def may_stand_for(word: str, other: str, language: str) -> bool:
    """Whether `other` is a different word, and not the opposite."""
    same = without_accents(lemma(word, language)) == without_accents(lemma(other, language))
    return not same and not opposed(word, other, language)
