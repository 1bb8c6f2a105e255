"""The traits of a corpus that rules are conditioned on."""

from typing import Literal, get_args

from pydantic import BaseModel

Task = Literal["SA", "EA"]
Size = Literal["XS", "S", "M", "L"]
Length = Literal["short", "medium", "long"]
Formality = Literal["formal", "informal"]
Support = Literal["few", "enough"]
Skew = Literal["low", "medium", "high"]
Coverage = Literal["own", "common", "feelings"]
Classes = Literal["some", "many"]
Language = Literal["other", "en"]

TASKS: tuple[Task, ...] = get_args(Task)
VALUES: dict[str, tuple[str, ...]] = {
    "size": get_args(Size),
    "coverage": get_args(Coverage),
    "imbalance": get_args(Skew),
    "support": get_args(Support),
    "length": get_args(Length),
    "formality": get_args(Formality),
    "classes": get_args(Classes),
    "language": get_args(Language),
}
"""Each trait but the task, with its values in order."""
SIZES: dict[str, int] = {"XS": 0, "S": 60, "M": 300, "L": 1500}
"""The rows from which each begins."""
TITLES = {
    "size": "Samples",
    "coverage": "Class names",
    "imbalance": "Imbalance",
    "support": "Rows a class",
    "length": "Length",
    "formality": "Formality",
    "classes": "Classes",
    "language": "Language",
}
MEASURES = {"rows", "mean_words", "formality", "imbalance", "covered", "feelings", "language"}
"""What `traits_of` takes beside the count of classes. A profile and a result both have them."""

Conditions = dict[str, tuple[str, ...]]
"""By trait, the values that are allowed. A trait that is absent may have any."""


class Traits(BaseModel, frozen=True):
    task: Task
    size: Size
    length: Length
    formality: Formality
    imbalance: Skew
    support: Support
    coverage: Coverage = "own"
    classes: Classes = "some"
    language: Language = "other"

    def meet(self, conditions: Conditions) -> bool:
        return all(getattr(self, trait) in values for trait, values in conditions.items())


def traits_of(
    *,
    rows: int,
    classes: int,
    mean_words: float,
    formality: Formality,
    imbalance: float,
    covered: float,
    feelings: float,
    language: str,
) -> Traits:
    """`imbalance` is the largest class's rows over the smallest's. `covered` and `feelings` are shares of classes."""
    return Traits(
        task="SA" if classes == 2 else "EA",
        size=next(size for size in reversed(get_args(Size)) if rows >= SIZES[size]),
        length="short" if mean_words < 15 else "medium" if mean_words <= 40 else "long",
        formality=formality,
        imbalance="low" if imbalance < 1.5 else "medium" if imbalance < 5 else "high",
        support="few" if classes > 2 and rows < 20 * classes else "enough",
        coverage="feelings" if feelings > 0.5 else "common" if covered >= 0.5 else "own",
        classes="many" if classes >= 25 else "some",
        language="en" if language == "en" else "other",
    )


def values_of(task: Task) -> Conditions:
    """With two classes, the size alone tells how many rows each has."""
    return VALUES | {"support": ("enough",), "classes": ("some",)} if task == "SA" else VALUES


def cuts(values: tuple[str, ...]) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
    """The ways to cut ordered values in two."""
    return [(values[:at], values[at:]) for at in range(1, len(values))]
