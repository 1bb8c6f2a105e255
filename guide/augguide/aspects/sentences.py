"""Sentences with their aspects, whatever file they came from."""

from collections.abc import Iterable, Mapping, MutableMapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from augguide.tables.cells import cell_text
from augguide.tables.names import fold
from augguide.text.spans import Span

IMPLICIT = "NULL"
_KEYS = {
    "start": ("from", "start", "begin"),
    "end": ("to", "end"),
    "target": ("target", "term", "text"),
    "category": ("category", "aspect"),
    "polarity": ("polarity", "sentiment", "label"),
}


class Aspect(NamedTuple):
    number: int
    """Its place among the aspects of the file's own sentence."""
    target: str
    """Empty where it is implicit."""
    span: Span | None
    """None too where the file's offsets do not match the target."""
    category: str
    polarity: str


@dataclass(frozen=True)
class Sentence:
    origin: int
    """Its place in the file or, if it is new, its source's."""
    id: str
    text: str
    aspects: tuple[Aspect, ...]
    review: str | None = None
    technique: str | None = None
    """What made it, if `augment` did."""
    source: str | None = None
    """Its source's id, where the file gives one."""

    @property
    def misplaced(self) -> list[str]:
        """The targets whose offsets are wrong."""
        return [aspect.target for aspect in self.aspects if aspect.target and not aspect.span]


def key_of(names: Iterable[str], fields: Iterable[str]) -> str | None:
    """The first of `names` that is among `fields`, as the file spells it."""
    spellings = {fold(field).replace("_", ""): field for field in fields}
    return next((spellings[name] for name in names if name in spellings), None)


def describes_aspect(fields: Mapping[str, Any]) -> bool:
    return any(key_of(_KEYS[part], fields) for part in ("start", "polarity"))


def read_aspect(number: int, fields: Mapping[str, Any], text: str) -> Aspect:
    """From an XML element's attributes, or a JSON object."""
    given = {part: cell_text(fields.get(key_of(names, fields) or "")) for part, names in _KEYS.items()}
    offsets = given["start"].strip(), given["end"].strip()
    start, end = map(int, offsets) if all(at.isdecimal() and len(at) < 10 for at in offsets) else (0, 0)
    target = given["target"] if key_of(_KEYS["target"], fields) else text[start:end] or "?" * (start != end)
    target = "" if target.strip().upper() in ("", IMPLICIT) and text[start:end] != target else target
    matches = bool(target) and end <= len(text) and text[start:end] == target
    return Aspect(number, target, (start, end) if matches else None, given["category"], given["polarity"].strip())


def move_aspect(fields: MutableMapping[str, Any], aspect: Aspect) -> None:
    """Give a copy of its source's fields the aspect's new place, in the types that the file uses."""
    if aspect.span:
        for part, value in zip(("start", "end", "target"), (*aspect.span, aspect.target), strict=True):
            if key := key_of(_KEYS[part], fields):
                fields[key] = str(value) if isinstance(fields[key], str) else value
