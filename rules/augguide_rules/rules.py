"""Rules and choices: what the estimator found, in the form that a reader cites."""

from collections.abc import Sequence
from itertools import product
from typing import Self

from pydantic import BaseModel, computed_field

from augguide_rules.figures import ByFamily, Figures, mean_by_family
from augguide_rules.pipeline import Level, Pipeline, level_of
from augguide_rules.traits import TASKS, TITLES, VALUES, Conditions, Task, values_of


class Rule(Figures):
    """What techniques that add text are worth with some classifiers, on one kind of corpus."""

    number: int
    """Its place in the whole list, from 1. A filter does not change it."""
    text: str
    """In the guide paper's notation."""
    task: Task
    level: Level
    harmful: bool
    held: int
    """The families that fell on the rule's side of 1 point."""
    pooled: bool
    """Whether the other task's corpora count too, as this task has too few families."""
    techniques: list[str]
    classifiers: list[str]
    class_weights: list[bool]
    conditions: Conditions

    @computed_field  # type: ignore[prop-decorator]
    @property
    def points(self) -> float:
        """The graded figure, which sets the level."""
        return super().points


class Choice(BaseModel):
    """What a classifier, an encoder or a weighting is worth against its alternative, in points."""

    use: Pipeline
    against: Pipeline
    """Where several classifiers share the figures, these two name the first."""
    classifiers: list[str]
    conditions: Conditions
    """The task can be one of them."""
    points: float
    interval: tuple[float, float]
    families: int
    helped: int
    """The families in which it led by a point or more."""


class Group(BaseModel):
    """Pipelines that fared alike. It gives a rule or a choice for all of them, or for those that a filter leaves."""

    number: int = 0
    conditions: Conditions
    pooled: bool = False
    against: Pipeline | None = None
    """In a choice, that of the first pipeline."""
    pipelines: list[Pipeline]
    figures: dict[str, Figures]
    """For each set of pipelines that a filter can leave, by their positions."""

    @classmethod
    def of(cls, found: dict[Pipeline, ByFamily], *, by_gain: bool = False, **rest: object) -> Self:
        group = cls.model_validate({"pipelines": list(found), "figures": {}, **rest})
        for technique, classifier in product(*([None, *_each(list(found), part)] for part in _FILTERS)):
            key, left = group._left(technique, classifier)
            if key not in group.figures:
                group.figures[key] = Figures.of(mean_by_family([found[one] for one in left]), by_gain=by_gain)
        return group

    def _left(self, technique: str | None, classifier: str | None) -> tuple[str, list[Pipeline]]:
        left = {
            at: one
            for at, one in enumerate(self.pipelines)
            if technique in (None, one.technique) and classifier in (None, one.classifier)
        }
        return " ".join(map(str, left)), list(left.values())

    def rule(self, technique: str | None = None, classifier: str | None = None, *, plain: bool = False) -> Rule | None:
        """In the paper's view, which is `plain`, no class is weighted."""
        key, left = self._left(technique, classifier)
        if not left:
            return None
        figures, task = self.figures[key], next(task for task in TASKS if task in self.conditions["task"])
        level, weights = level_of(figures.points), sorted({one.class_weights for one in left})
        # Two classes meet some conditions anyway, which matter only where other corpora are counted too.
        possible = VALUES if self.pooled else values_of(task)
        conditions = {
            trait: self.conditions[trait]
            for trait, values in possible.items()
            if not set(values) <= set(self.conditions.get(trait, values))
        }
        techniques, classifiers = (_each(left, part) for part in _FILTERS)
        return Rule.model_validate(
            {
                **dict(figures),
                "number": self.number,
                "text": _notation(level, task, techniques, classifiers, [] if plain else weights, conditions),
                "task": task,
                "level": level,
                "harmful": figures.is_loss,
                "held": figures.families - figures.helped if level == "Poor" else figures.helped,
                "pooled": self.pooled,
                "techniques": techniques,
                "classifiers": classifiers,
                "class_weights": weights,
                "conditions": conditions,
            }
        )

    def choice(self, classifier: str | None = None) -> Choice | None:
        key, left = self._left(None, classifier)
        if not (left and self.against):
            return None
        figures, is_control = self.figures[key], self.against.classifier == self.pipelines[0].classifier
        return Choice(
            use=left[0],
            against=self.against.replaced(classifier=left[0].classifier) if is_control else self.against,
            classifiers=_each(left, "classifier"),
            conditions=self.conditions,
            points=figures.points,
            **figures.model_dump(include={"interval", "families", "helped"}),
        )


_FILTERS = ("technique", "classifier")


def _each(pipelines: Sequence[Pipeline], part: str) -> list[str]:
    return sorted({getattr(pipeline, part) for pipeline in pipelines})


def _notation(
    level: Level,
    task: Task,
    techniques: list[str],
    classifiers: list[str],
    weights: Sequence[bool],
    conditions: Conditions,
) -> str:
    clauses: dict[str, Sequence[str]] = {
        "DA": techniques,
        "Classification": classifiers,
        "Weights": ["on" if weighted else "off" for weighted in weights] if len(weights) == 1 else [],
        "Task": [task],
        **{TITLES[trait]: list(conditions[trait]) for trait in VALUES if trait in conditions},
    }
    return f"{level} WHEN " + " & ".join(
        f"{name} IS {' OR '.join(values)}" for name, values in clauses.items() if values
    )
