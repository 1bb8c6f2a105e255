"""What is known of single words in Spanish, Portuguese and English: word class, polarity, emotion, antonyms."""

import json
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from augguide.cache import cached
from augguide.locale import say
from augguide.progress import notices
from augguide.text.lemmas import lemma
from augguide.text.tokens import plain
from augguide.text.wordnet import distil

_VERSION = 4


class Lexicon(NamedTuple):
    """Tables by lemma. Word classes are `n`, `v`, `a` (adjective) and `r` (adverb)."""

    synonyms: dict[str, dict[str, list[str]]]
    classes: dict[str, str]
    polarities: dict[str, int]
    antonyms: dict[str, list[str]]
    emotions: dict[str, str]
    set_phrases: frozenset[str]


@cache
def lexicon(language: str) -> Lexicon:
    """The language's tables, indexed into the user's cache on first use."""

    def index() -> bytes:
        notices.info(say("Indexing the word lists of this language. This is done once."))
        return json.dumps(distil(language)).encode()

    tables = json.loads(cached(f"words/lexicon-{_VERSION}-{language}", index))
    return Lexicon(**tables | {"set_phrases": frozenset(tables["set_phrases"])})


@cache
def thesaurus(language: str) -> dict[tuple[str, str], list[str]]:
    """Synonyms by lemma and word class: the wordnet's, overruled by the project's own everyday groups."""
    everyday: dict[tuple[str, str], list[str]] = {}
    for line in (files("augguide.text") / "thesaurus" / f"{language}.txt").read_text("utf-8").splitlines():
        word_class, *group = line.split()
        for word in group if word_class != "#" else ():
            others = [] if word.endswith("*") else [other.rstrip("*") for other in group if other != word]
            everyday.setdefault((word.rstrip("*"), word_class), []).extend(others)
    from_wordnet = lexicon(language).synonyms.items()
    return {(word, word_class): found for word_class, words in from_wordnet for word, found in words.items()} | everyday


@lru_cache(maxsize=200_000)
def polarity(word: str, language: str) -> int:
    """1 for a positive lower-case word, -1 for a negative one, otherwise 0."""
    polarities = lexicon(language).polarities
    return polarities.get(word) or polarities.get(lemma(word, language), 0)


def emotion(word: str, language: str) -> str | None:
    """Which of anger, disgust, fear, joy, sadness and surprise a lower-case word names, if any."""
    emotions = lexicon(language).emotions
    return emotions.get(word) or emotions.get(lemma(word, language))


@lru_cache(maxsize=200_000)
def _contrasts(word: str, language: str) -> tuple[int, list[str]]:
    word = plain(word)
    return polarity(word, language), lexicon(language).antonyms.get(lemma(word, language), [])


def opposed(one: str, other: str, language: str) -> bool:
    """Whether two words, in any letter case, are antonyms, or of opposite polarity."""
    if len(other) < len(one):
        one, other = other, one  # the shorter is likelier to be cached and neutral, which settles it
    sign, antonyms = _contrasts(one, language)
    if sign and polarity(plain(other), language) == -sign:
        return True
    return bool(antonyms) and lemma(plain(other), language) in antonyms
