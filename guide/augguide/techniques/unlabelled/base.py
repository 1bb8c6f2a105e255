from collections.abc import Sequence

from pydantic import Field

from augguide.techniques.base import Technique


class PoolTechnique(Technique):
    unlabelled: Sequence[str] = Field(default=(), exclude=True, repr=False)
