"""What `augment` tells of the rows that it made."""

import random
from statistics import fmean
from typing import Annotated

from pydantic import BaseModel, JsonValue, PlainSerializer

from augguide.classifiers.base import Classifier
from augguide.classifiers.features import Terms
from augguide.classifiers.linear import Linear, fit_linear
from augguide.classifiers.rows import Rows
from augguide.corpus import Corpus
from augguide.evaluation.drift import judge
from augguide.locale import translatable, translated
from augguide.techniques import Augmentation, Technique
from augguide.techniques.augmentation import one_per_text
from augguide.text.similarity import diversity, novelty

_WITH_SOURCES = translatable(
    "These rows are for training only. Split first, and augment the training part alone: "
    "a new row that is tested against its source gives a score that is far too good."
)
_WITHOUT_SOURCES = translatable(
    "These rows are for training only. Split first, and augment the training part alone: "
    "test a model only on real labelled rows that were kept aside."
)
_MEASURED_ROWS = 500
_EXAMPLES = 3


class _WordRidge(Classifier):
    """It stands in for `svm`, whose library takes longer to import than a small corpus takes to augment."""

    name = "word-ridge"

    @property
    def multi_label(self) -> bool:
        return True

    def train(self, rows: Rows) -> Linear:
        return fit_linear([Terms.fit(rows.texts, "word", (1, 1))], rows, alpha=1.0, balanced=self.class_weights)


class ShownRow(BaseModel):
    label: str
    before: str | None
    after: str


class Quality(BaseModel):
    """Shares from 0 to 1, measured on a sample of `rows` new rows."""

    rows: int
    novelty: float
    diversity: float
    label_agreement: float | None
    """How often a word model that never saw a new row's source gives the row its label."""
    original_agreement: float | None
    """The same for the original rows, which is all that can be hoped for."""


class Summary(BaseModel):
    technique: str
    settings: dict[str, JsonValue]
    seed: int
    engine: str
    rows: int
    asked: int
    added: int
    shortfall: dict[str, int]
    """By reason, the rows that were asked for and are not there."""
    quality: Quality | None
    figures: dict[str, float]
    examples: list[ShownRow]
    expectation: str
    warning: Annotated[str, PlainSerializer(translated)]
    """It is kept in English, and shown in the reader's language."""


def warning_on(made: Augmentation) -> str:
    return _WITH_SOURCES if any(row.sources for row in made.rows) else _WITHOUT_SOURCES


def summarise(corpus: Corpus, technique: Technique, made: Augmentation, expectation: str) -> Summary:
    added = one_per_text(made.rows)
    sample = random.Random(technique.seed).sample(added, min(len(added), _MEASURED_ROWS))
    quality = None
    if sample:
        texts = [row.whole_text for row in sample]
        judgement = judge(corpus.examples, sample, _WordRidge, technique.seed)
        sources = [corpus.examples[source].whole_text for row in sample for source in row.sources or ()]
        quality = Quality(
            rows=len(sample),
            novelty=round(novelty(texts, [row.whole_text for row in corpus.examples], sources), 3),
            diversity=round(diversity(texts), 3),
            label_agreement=judgement and round(fmean(judgement.new), 3),
            original_agreement=judgement and round(fmean(judgement.real.values()), 3),
        )
    return Summary(
        technique=technique.name,
        settings=technique.settings(),
        seed=technique.seed,
        engine=made.engine,
        rows=len(corpus.texts),
        asked=made.asked,
        added=len(added),
        shortfall=made.shortfall,
        quality=quality,
        figures={name: round(value, 3) for name, value in made.figures.items()},
        examples=[
            ShownRow(
                label=row.label,
                before=corpus.examples[row.sources[0]].whole_text if row.sources else None,
                after=row.whole_text,
            )
            for row in sample[:_EXAMPLES]
        ],
        expectation=expectation,
        warning=warning_on(made),
    )
