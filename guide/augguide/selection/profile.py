"""The profile of a corpus: what rules are conditioned on, and what its owner should know."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import get_args

from pydantic import BaseModel

from augguide.corpus import Example, Reading
from augguide.errors import chosen
from augguide.files.aspects.rows import AspectCounts, count_aspects, sentences_of
from augguide.files.scales import natural_order
from augguide.techniques.examples.names import coverage
from augguide.text.duplicates import duplicate_groups
from augguide.text.formality import INFORMAL_FROM, Informality, measure_informality
from augguide.text.language import detect_language, language_code
from augguide.text.near_duplicates import near_duplicate_groups
from augguide_rules.traits import MEASURES, Formality, Length, Size, Task, Traits, traits_of

LEAST_ROWS_TO_LEARN = 5


class Profile(BaseModel):
    rows: int
    classes: dict[str, int]
    """Rows by label: in their order if they are numbers or a known scale, and otherwise the largest first."""
    multi_label: bool = False
    """Whether a text can have several labels. `classes` then counts a row under each of its own."""
    labels_a_text: float = 1
    rows_without_label: int = 0
    language: str
    mean_words: float
    size: Size
    length: Length
    formality: Formality
    formality_given: bool
    informality: Informality
    task: Task
    imbalance: float
    """The largest class's rows over the smallest's."""
    duplicates: int
    """Rows that repeat an earlier text, ignoring case, spacing, punctuation, URLs, mentions and `RT`."""
    near_duplicates: int = 0
    """Further rows that are nearly the same as another, such as a copy with a few words changed."""
    conflicts: int
    """Texts that occur with more than one label."""
    small_classes: list[str]
    """Classes with too few rows to learn."""
    covered: float = 0
    """The share of the classes that the shipped examples know by name."""
    feelings: float = 0
    """The share that are polarities, emotions or offence."""
    aspects: AspectCounts | None = None
    """Where each row is an aspect. Words, formality and duplicates are then those of the sentences."""
    reading: Reading | None = None

    @property
    def traits(self) -> Traits:
        measured = self.model_dump(include=MEASURES)
        return traits_of(classes=len(self.classes), **measured)

    def largest(self, count: int) -> dict[str, int]:
        """So many of `classes` at most, in the order that they have there."""
        kept = dict(Counter(self.classes).most_common(count))
        return {label: rows for label, rows in self.classes.items() if label in kept}


def _conflicts(duplicates: Sequence[int], labels: Sequence[str]) -> int:
    first: dict[int, str] = {}
    return len({text for text, label in zip(duplicates, labels, strict=True) if first.setdefault(text, label) != label})


def profile_rows(
    examples: Sequence[Example],
    *,
    language: str | None = None,
    formality: str | None = None,
    groups: Sequence[Hashable] | None = None,
) -> Profile:
    """`groups` spares finding the near-duplicates again. It must join them alone, and not the rows of an author."""
    texts, labels = [example.text for example in examples], [example.label for example in examples]
    classes = dict(Counter(label for example in examples for label in example.labels).most_common())
    classes = {label: classes[label] for label in natural_order(classes) or classes}
    if sentences := sentences_of(examples):
        texts = [sentence.text for sentence in sentences]
        labels = [str(sorted({aspect.polarity.casefold() for aspect in sentence.aspects})) for sentence in sentences]
    language = language_code(language) if language else detect_language(texts)
    mean_words = round(sum(len(text.split()) for text in texts) / len(texts), 2)
    imbalance = round(max(classes.values()) / min(classes.values()), 2)
    informality = measure_informality(texts, language)
    measured = "informal" if informality.score >= INFORMAL_FROM else "formal"
    covered, feelings = coverage(dict.fromkeys(classes))
    traits = traits_of(
        rows=len(examples),
        classes=len(classes),
        mean_words=mean_words,
        formality=chosen("formality", formality or measured, get_args(Formality)),
        imbalance=imbalance,
        covered=covered,
        feelings=feelings,
        language=language,
    )
    duplicates = duplicate_groups(texts)
    different = max(duplicates) + 1
    return Profile(
        **traits.model_dump(include={"task", "size", "length", "formality"}),
        rows=len(examples),
        multi_label=examples[0].multi_label,
        labels_a_text=round(sum(classes.values()) / len(examples), 2),
        rows_without_label=labels.count(""),
        aspects=count_aspects(sentences) if sentences else None,
        classes=classes,
        language=language,
        mean_words=mean_words,
        formality_given=formality is not None,
        informality=informality,
        imbalance=imbalance,
        covered=covered,
        feelings=feelings,
        duplicates=len(texts) - different,
        near_duplicates=different - len(set(near_duplicate_groups(texts, duplicates) if groups is None else groups)),
        conflicts=_conflicts(duplicates, labels),
        small_classes=[label for label, rows in classes.items() if rows < LEAST_ROWS_TO_LEARN],
    )
