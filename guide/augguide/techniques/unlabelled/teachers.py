"""What labels a pool: a classifier, or the published naive Bayes on hashed features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from augguide.classifiers import make_classifier

_HASHED_FEATURES = 2**20


class Lesson(NamedTuple):
    """Texts, the real ones first. `beliefs` has a row for each, and a column for each class."""

    texts: list[str]
    beliefs: np.ndarray
    real: int

    def extended(self, texts: Sequence[str], beliefs: np.ndarray) -> "Lesson":
        return Lesson([*self.texts, *texts], np.vstack([self.beliefs, beliefs]), self.real)


class Teacher(Protocol):
    engine: str

    def beliefs(self, lesson: Lesson, pool: Sequence[str]) -> np.ndarray:
        """Learn `lesson`, and give each pool text's class probabilities."""


@dataclass
class BayesTeacher:
    """Multinomial naive Bayes on hashed runs of `words` words. It learns from soft labels as they are."""

    words: int = 1
    engine: str = ""

    def _counts(self, texts: Sequence[str]) -> Any:
        from sklearn.feature_extraction.text import HashingVectorizer

        from augguide.classifiers.features import TOKEN_PATTERN

        return HashingVectorizer(
            token_pattern=TOKEN_PATTERN,
            ngram_range=(self.words, self.words),
            n_features=_HASHED_FEATURES,
            alternate_sign=False,
            norm=None,
        ).transform(texts)

    def beliefs(self, lesson: Lesson, pool: Sequence[str]) -> np.ndarray:
        from scipy.special import softmax

        counts = self._counts(lesson.texts)
        # Smoothing over every empty bucket would drown a few hundred rows.
        seen = np.unique(counts.indices)
        by_class = counts[:, seen].T @ lesson.beliefs + 1
        likelihoods = self._counts(pool)[:, seen] @ np.log(by_class / by_class.sum(axis=0))
        return np.asarray(softmax(likelihoods + np.log(lesson.beliefs.sum(axis=0)), axis=1))


@dataclass
class ClassifierTeacher:
    """Any classifier. It needs hard labels, so one is drawn from each soft one."""

    name: str
    language: str
    seed: int
    engine: str = ""

    def beliefs(self, lesson: Lesson, pool: Sequence[str]) -> np.ndarray:
        draws = np.random.default_rng(self.seed).random((len(lesson.texts), 1))
        targets = (lesson.beliefs.cumsum(axis=1)[:, :-1] <= draws).sum(axis=1)
        sources = [None if row < lesson.real else () for row in range(len(targets))]
        classifier = make_classifier(self.name, class_weights=True, language=self.language, seed=self.seed)
        self.engine = classifier.fit(lesson.texts, targets, sources).engine
        return classifier.predict_proba(pool)


def make_teacher(name: str, language: str, seed: int) -> Teacher:
    return BayesTeacher() if name == "nb" else ClassifierTeacher(name, language, seed)
