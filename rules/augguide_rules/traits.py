"""The traits of a corpus that rules are conditioned on."""

from typing import Literal, get_args

from pydantic import BaseModel

Task = Literal["SA", "EA"]
Size = Literal["S", "M", "L"]
Length = Literal["short", "medium", "long"]
Formality = Literal["formal", "informal"]
Support = Literal["few", "enough"]
Skew = Literal["low", "medium", "high"]

TASKS: tuple[Task, ...] = get_args(Task)
VALUES: dict[str, tuple[str, ...]] = {
    "size": get_args(Size),
    "length": get_args(Length),
    "formality": get_args(Formality),
    "imbalance": get_args(Skew),
    "support": get_args(Support),
}
"""Each trait but the task, with its values in order."""
TITLES = {
    "size": "Samples",
    "length": "Length",
    "formality": "Formality",
    "imbalance": "Imbalance",
    "support": "Rows a class",
}

Conditions = dict[str, tuple[str, ...]]
"""By trait, the values that are allowed. A trait that is absent may have any."""


class Traits(BaseModel, frozen=True):
    task: Task
    size: Size
    length: Length
    formality: Formality
    imbalance: Skew
    support: Support

    def meet(self, conditions: Conditions) -> bool:
        return all(getattr(self, trait) in values for trait, values in conditions.items())


def traits_of(*, rows: int, classes: int, mean_words: float, formality: Formality, imbalance: float) -> Traits:
    """`imbalance` is the largest class's rows over the smallest's."""
    return Traits(
        task="SA" if classes == 2 else "EA",
        size="S" if rows < 300 else "M" if rows < 1500 else "L",
        length="short" if mean_words < 15 else "medium" if mean_words <= 40 else "long",
        formality=formality,
        imbalance="low" if imbalance < 1.5 else "medium" if imbalance < 5 else "high",
        support="few" if classes > 2 and rows < 20 * classes else "enough",
    )


def values_of(task: Task) -> dict[str, tuple[str, ...]]:
    """With two classes, the size alone tells how many rows each has."""
    return VALUES | {"support": ("enough",)} if task == "SA" else VALUES


def cuts(values: tuple[str, ...]) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
    """The ways to cut ordered values in two."""
    return [(values[:at], values[at:]) for at in range(1, len(values))]
