"""Self-training (as in Iosifidis and Ntoutsi 2020)."""

import numpy as np

from augguide.progress import track
from augguide.techniques.unlabelled.base import PoolTechnique
from augguide.techniques.unlabelled.teachers import Lesson, Teacher


class SelfTraining(PoolTechnique):
    """The teacher labels the pool. In further rounds it first learns from its own surest labels."""

    name = "self-training"

    def teach(self, teacher: Teacher, lesson: Lesson, pool: list[str], language: str) -> np.ndarray:
        beliefs = teacher.beliefs(lesson, pool)
        for done in track(range(1, self.rounds), self.name):
            beliefs = teacher.beliefs(self.next_lesson(lesson, pool, beliefs, done, language), pool)
        return beliefs
