"""Which of the collection's classes a label's name or description points to."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from augguide.techniques.examples.shipped import known_classes, schemes
from augguide.text.words import without_accents

Words = tuple[str, ...]

_WORD = re.compile(r"[a-z]+|\d+")
_NEGATING = ("non", "not", "nao", "sin", "sem", "no", "without")
_FILLER = frozenset(["does", "do", "is", "es", "e", "esta", "label", "class", "clase", "classe"])
_SHORTEST_PART = 4


class Named(NamedTuple):
    classes: list[str]
    """The likeliest first. Empty where the name says nothing."""
    is_whole: bool
    """Whether the whole name is known, and not just some word in it."""


def _words(name: str) -> Words:
    spaced = re.sub(r"(?<=[a-zá-ú])(?=[A-Z])", " ", name)
    words = _WORD.findall(without_accents(spaced).lower())
    return tuple(word.removesuffix("s") if len(word) > 4 else word for word in words if word not in _FILLER)


@cache
def _index() -> dict[Words, list[str]]:
    found: dict[Words, dict[str, None]] = defaultdict(dict)
    for name, known in known_classes().items():
        for spelling in known.names:
            found[_words(spelling)][name] = None
    return {words: list(names) for words, names in found.items()}


def _whole(words: Words) -> list[str]:
    if words in _index() or not words:
        return _index().get(words, [])
    for negation in _NEGATING:
        rest = words[1:] if words[0] == negation else (words[0].removeprefix(negation), *words[1:])
        if opposites := [known_classes()[name].opposite for name in _index().get(rest, [])]:
            return [name for name in opposites if name]
    return []


def _named(name: str) -> Named:
    words = _words(name)
    if whole := _whole(words):
        return Named(whole, True)
    found: list[str] = []
    start = 0
    while start < len(words):
        parts = (words[start:end] for end in range(min(len(words), start + 4), start, -1))
        part = next((part for part in parts if len("".join(part)) >= _SHORTEST_PART and _whole(part)), ())
        is_negated = not found and any(word in _NEGATING for word in words[max(0, start - 3) : start])
        found += _whole(("not", *part) if is_negated else part) if part else []
        start += len(part) or 1
    return Named(list(dict.fromkeys(found)), False)


def coverage(labels: Mapping[str, str | None]) -> tuple[float, float]:
    """The share of the labels that the collection knows, and the share that are polarities, emotions or offence."""
    feelings = {name for scheme in schemes() if scheme.feelings for name in scheme.classes}
    known = [named.classes[0] for named in named_classes(labels).values() if named.classes]
    return round(len(known) / len(labels), 2), round(sum(name in feelings for name in known) / len(labels), 2)


def named_classes(labels: Mapping[str, str | None]) -> dict[str, Named]:
    """`labels` has each one's description, which counts for more than its name."""
    found = {}
    for label, description in labels.items():
        described = _named(description).classes if description else []
        found[label] = Named(described, True) if described else _named(label)
    company = {
        name: max(
            sum(not set(scheme.classes).isdisjoint(named.classes) for named in found.values())
            for scheme in schemes()
            if name in scheme.classes
        )
        for named in found.values()
        for name in named.classes
    }
    # Beside anger, "neutral" means no emotion, and beside "positive" no opinion. A class that is taken comes last.
    taken = {named.classes[0] for named in found.values() if named.is_whole and len(named.classes) == 1}
    return {
        label: named._replace(classes=sorted(named.classes, key=lambda name: (-company[name], name in taken)))
        for label, named in found.items()
    }
