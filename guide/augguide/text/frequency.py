"""How common a word is in a language."""

import math
from functools import cache

import wordfreq


@cache
def frequencies(language: str) -> dict[str, float]:
    """Each known word's share of running text; empty for a language that wordfreq lacks."""
    known = language in wordfreq.available_languages()
    return wordfreq.get_frequency_dict(language) if known else {}


def zipf(word: str, language: str) -> float:
    """The base-10 logarithm of a lower-case word's uses in a billion words: 3 is rare, 6 very common."""
    share = frequencies(language).get(word)
    return math.log10(share) + 9 if share else 0.0
