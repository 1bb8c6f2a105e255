"""Expectation-maximisation (as in Iosifidis and Ntoutsi 2020)."""

import numpy as np
from pydantic import Field

from augguide.progress import track
from augguide.techniques.unlabelled.base import PoolTechnique
from augguide.techniques.unlabelled.teachers import Lesson, Teacher

_SCALING_STEPS = 20


def _in_proportions(beliefs: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """`beliefs` scaled by class until they add up to `shares`."""
    for _ in range(_SCALING_STEPS):
        beliefs = (beliefs + 1e-12) * shares / (beliefs.mean(axis=0) + 1e-12)
        beliefs /= beliefs.sum(axis=1, keepdims=True)
    return beliefs


class ExpectationMaximisation(PoolTechnique):
    """Each round the teacher learns from its soft labels of the whole pool."""

    name = "em"
    rounds: int = Field(default=2, ge=1, le=100)

    def teach(self, teacher: Teacher, lesson: Lesson, pool: list[str], language: str) -> np.ndarray:
        beliefs = teacher.beliefs(lesson, pool)
        for _ in track(range(1, self.rounds), self.name):
            soft = _in_proportions(beliefs, lesson.beliefs.mean(axis=0)) if self.proportions else beliefs
            beliefs = teacher.beliefs(self.rebalanced(lesson.extended(pool, soft), language), pool)
        return beliefs
