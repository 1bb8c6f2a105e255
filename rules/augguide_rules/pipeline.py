"""What is compared, and how its effect is graded."""

from typing import Literal, get_args

from pydantic import BaseModel

Level = Literal["Very good", "Good", "Slight", "Poor"]
LEVELS: tuple[Level, ...] = get_args(Level)
CONTROLS = ("none", "oversample", "copy")
LEAST_GAIN = 1.0
LEAST_FAMILIES = 4
LEAST_ASPECT_FAMILIES = 3
"""No more have been measured, and advice on aspects says so."""


class Pipeline(BaseModel, frozen=True):
    """A technique at its default settings, a classifier, and whether classes are weighted."""

    technique: str
    classifier: str
    class_weights: bool

    @property
    def is_control(self) -> bool:
        return self.technique in CONTROLS

    def __str__(self) -> str:
        extras = [
            *(["class weights"] if self.class_weights else []),
            *([self.technique] if self.technique != "none" else []),
        ]
        return f"{self.classifier} with {' and '.join(extras)}" if extras else f"plain {self.classifier}"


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
