"""Formality: how many marks of informal writing a hundred words hold."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel

from augguide.text.sampling import sample_texts
from augguide.text.signals import SIGNALS, count_signals

# Fitted by the `formality` study; a test holds it to that fit.
INFORMAL_FROM = 2.7
_SAMPLE_WORDS = 20_000


class Informality(BaseModel):
    """Marks in a hundred words, in all and by signal, measured on `texts` texts."""

    score: float
    signals: dict[str, float]
    texts: int


def measure_informality(texts: Sequence[str], language: str) -> Informality:
    sample = sample_texts(texts, _SAMPLE_WORDS)
    counts: Counter[str] = Counter()
    for text in sample:
        counts.update(count_signals(text, language))
    hundreds = max(1, sum(len(text.split()) for text in sample)) / 100
    return Informality(
        score=round(counts.total() / hundreds, 2),
        signals={name: round(counts[name] / hundreds, 2) for name in SIGNALS},
        texts=len(sample),
    )
