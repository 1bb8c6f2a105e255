"""What the techniques that label a pool share: which texts are used, and which labels are trusted."""

import heapq
from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, Field

from augguide import classifiers
from augguide.corpus import Example
from augguide.errors import NotApplicableError, chosen
from augguide.locale import say, translatable
from augguide.progress import notices
from augguide.splits import grouped
from augguide.techniques.base import Copies, Technique
from augguide.techniques.quota import Quota
from augguide.techniques.registry import make_technique
from augguide.techniques.unlabelled.pool import distinct, sampling_key
from augguide.techniques.unlabelled.teachers import Teacher, TrainingSet, make_teacher

POOL_ROWS = 2000
"""What the evidence was measured with."""


class PoolTechnique(Technique):
    """Its rows are pool texts, unchanged, with a teacher's label. `copies` caps them for each labelled row."""

    any_language = True
    needs_pool = True

    unlabelled: Sequence[str] = Field(default=(), exclude=True, repr=False)
    copies: Copies = None
    share: float = Field(default=0.75, gt=0, le=1)
    """Of the pool: the surest texts."""
    teacher: Annotated[str, AfterValidator(lambda name: chosen("teacher", name, classifiers.NAMES))] = "ensemble"
    """A classifier's name. `nb` gives the published form."""
    rounds: int = Field(default=1, ge=1, le=100)
    pool_rows: int = Field(default=POOL_ROWS, ge=1)
    """A larger pool is sampled."""
    threshold: float = Field(default=0, ge=0, le=1)
    """The least confidence that a text's label needs."""
    proportions: bool = True
    """Whether each class gets no more than its share among the labelled rows."""
    rebalance: Literal["none", "blankout", "oversample"] = "none"
    """Fills up the small classes before each refit of the teacher."""

    @abstractmethod
    def predict_pool(self, teacher: Teacher, training: TrainingSet, pool: list[str], language: str) -> np.ndarray:
        """Each pool text's class probabilities after the last round."""

    def generate(self, quota: Quota) -> None:
        wanted, room = {quota.labels[source] for source in quota.remaining}, sum(quota.remaining.values())
        quota.remaining.clear()
        pool, training = self._pool(quota.texts), TrainingSet.of(grouped(quota.examples))
        teacher = make_teacher(self.teacher, quota.language, self.seed)
        probabilities = self.predict_pool(teacher, training, pool, quota.language)
        trusted = self.trusted(probabilities, training, self.share)
        rows = [Example(pool[at], training.classes[probabilities[at].argmax()], ()) for at in trusted]
        rows = [row for row in rows if row.label in wanted]
        quota.rows += rows[:room] if self.copies else rows
        quota.unmade[translatable("the teacher was not sure enough of the text's label")] += len(pool) - len(trusted)
        quota.engine = "; ".join(filter(None, [f"teacher {self.teacher}", teacher.engine]))

    def _pool(self, labelled: Sequence[str]) -> list[str]:
        if not (pool := distinct(self.unlabelled, labelled)):
            raise NotApplicableError(
                say("{name} needs unlabelled texts. Give them with --unlabelled FILE.", name=self.name)
            )
        if len(pool) > self.pool_rows:
            notices.info(
                say(
                    "Using a sample of {pool_rows:,} unlabelled texts. The setting pool_rows takes more.",
                    pool_rows=self.pool_rows,
                )
            )
        return heapq.nsmallest(self.pool_rows, pool, key=lambda text: sampling_key(text, self.seed))

    def trusted(self, probabilities: np.ndarray, training: TrainingSet, share: float = 1) -> np.ndarray:
        """The positions of the pool texts whose label is taken, surest first: `share` of them at most."""
        confidence, guesses = probabilities.max(axis=1), probabilities.argmax(axis=1)
        order = np.argsort(-confidence, kind="stable")
        count = share * (confidence >= self.threshold).sum()
        if not self.proportions:
            return order[: int(np.ceil(count))]
        # The threshold sets how many are taken, and the proportions which: small classes are seldom the surest.
        quotas = np.ceil(count * training.class_shares).astype(int)
        places = np.concatenate([np.flatnonzero(guesses[order] == at)[:quota] for at, quota in enumerate(quotas)])
        return order[np.sort(places)]

    def next_training(
        self, training: TrainingSet, pool: list[str], probabilities: np.ndarray, done: int, language: str
    ) -> TrainingSet:
        """The real rows with the labels trusted after `done` rounds. Each round trusts more of the pool."""
        taken = self.trusted(probabilities, training, done / self.rounds)
        labels = np.eye(probabilities.shape[1])[probabilities[taken].argmax(axis=1)]
        return self.rebalanced(training.extended([pool[at] for at in taken], labels), language)

    def rebalanced(self, training: TrainingSet, language: str) -> TrainingSet:
        if self.rebalance == "none":
            return training
        targets = [str(target) for target in training.targets.argmax(axis=1)]
        sizes = Counter(targets)
        missing = {target: max(sizes.values()) - size for target, size in sizes.items()}
        enough = {"copies": -(-max(sizes.values()) // min(sizes.values())), "minority": True}
        technique = make_technique(
            self.rebalance, language=language, seed=self.seed, **(enough if self.rebalance == "blankout" else {})
        )
        made = technique.augment(list(map(Example, training.texts, targets))).rows
        added = []
        for at in np.random.default_rng(self.seed).permutation(len(made)):
            if missing[made[at].label]:
                missing[made[at].label] -= 1
                added.append(made[at])
        return training.extended(
            [row.text for row in added], training.targets[[source for row in added for source in row.sources or ()]]
        )
