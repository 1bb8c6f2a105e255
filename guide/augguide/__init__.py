"""Should you augment a small text corpus, how, and with which classifier?"""

from augguide.advice import recommend
from augguide.advice.evidence import rules
from augguide.augmenting import augment
from augguide.corpora import read
from augguide.errors import AugguideError
from augguide.labelling import label
from augguide.profiling import profile
from augguide.running import run
from augguide.saved import load

__all__ = ["AugguideError", "augment", "label", "load", "profile", "read", "recommend", "rules", "run"]
