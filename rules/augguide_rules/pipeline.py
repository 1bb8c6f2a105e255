"""What is compared, and how its effect is graded."""

from operator import not_
from typing import Any, Literal, Self, get_args

from pydantic import BaseModel, Field

Level = Literal["Very good", "Good", "Slight", "Poor"]
LEVELS: tuple[Level, ...] = get_args(Level)
CONTROLS = ("none", "oversample", "copy")
FROM_COLLECTION = ("examples",)
"""They have texts only for classes that they know by name, so their rules are about such corpora alone."""
LEAST_GAIN = 1.0
LEAST_FAMILIES = 4
LEAST_ASPECT_FAMILIES = 3
"""No more have been measured, and advice on aspects says so."""


class Pipeline(BaseModel, frozen=True):
    """A technique and a classifier, each with the settings that differ from its defaults, and the weighting."""

    technique: str
    classifier: str
    class_weights: bool
    technique_settings: dict[str, Any] = Field(default={}, exclude_if=not_)
    classifier_settings: dict[str, Any] = Field(default={}, exclude_if=not_)

    @property
    def is_control(self) -> bool:
        return self.technique in CONTROLS

    def replaced(self, **parts: object) -> Self:
        return self.model_copy(update=parts)

    def without_settings(self) -> Self:
        return self.replaced(technique_settings={}, classifier_settings={})

    def __str__(self) -> str:
        parts = [*["class weights"] * self.class_weights, *[self.technique] * (self.technique != "none")]
        return f"{self.classifier} with {' and '.join(parts)}" if parts else f"plain {self.classifier}"

    def __hash__(self) -> int:
        return hash((self.technique, self.classifier, self.class_weights))


class OfPipeline(BaseModel):
    """The base of results that are about one pipeline."""

    technique: str
    classifier: str
    class_weights: bool

    @property
    def pipeline(self) -> Pipeline:
        return Pipeline(technique=self.technique, classifier=self.classifier, class_weights=self.class_weights)


def unaugmented(classifier: str, *, class_weights: bool = False) -> Pipeline:
    return Pipeline(technique="none", classifier=classifier, class_weights=class_weights)


BASELINE = unaugmented("svm")


def level_of(points: float) -> Level:
    return "Very good" if points >= 5 else "Good" if points >= 3 else "Slight" if points >= LEAST_GAIN else "Poor"
