"""A repeatable sample of a corpus, for measures that need not read all of it."""

import random
from collections.abc import Sequence

_MOST_TEXTS = 2000
_MOST_CHARACTERS = 2000


def sample_texts(texts: Sequence[str], words: int) -> list[str]:
    """Random texts, long ones by their opening, until they hold about `words` words."""
    sample = []
    for position in random.Random(0).sample(range(len(texts)), min(len(texts), _MOST_TEXTS)):
        if words <= 0:
            break
        sample.append(texts[position][:_MOST_CHARACTERS])
        words -= sample[-1].count(" ") + 1
    return sample
