"""What a rule or a forecast reports of a difference in score."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Literal, Self

from pydantic import BaseModel

from augguide_rules.intervals import mean_interval
from augguide_rules.pipeline import LEAST_GAIN

ByFamily = dict[str, tuple[float, float]]
"""Each family's gain and net gain. Where a difference has only one figure, it stands for both."""


class Figures(BaseModel):
    """Means over families, in points."""

    gain: float
    net_gain: float
    graded_by: Literal["gain", "net_gain"]
    """The lesser of the two. In the guide paper's view, it is always the gain."""
    interval: tuple[float, float]
    """Of the graded one."""
    families: int
    helped: int
    """The families whose own graded figure was a point or more."""

    @property
    def points(self) -> float:
        return self.gain if self.graded_by == "gain" else self.net_gain

    @property
    def is_loss(self) -> bool:
        """Whether the whole interval is below 0, to the one decimal that a reader sees."""
        return round(self.interval[1], 1) < 0

    @classmethod
    def of(cls, found: ByFamily, *, by_gain: bool = False, **rest: object) -> Self:
        gains, net_gains = zip(*found.values(), strict=True)
        gain, net_gain = _rounded(fmean(gains)), _rounded(fmean(net_gains))
        is_gain = by_gain or gain <= net_gain
        low, high = mean_interval(gains if is_gain else net_gains)
        return cls(
            gain=gain,
            net_gain=net_gain,
            graded_by="gain" if is_gain else "net_gain",
            interval=(_rounded(low), _rounded(high)),
            families=len(found),
            helped=sum((pair[0] if by_gain else min(pair)) >= LEAST_GAIN for pair in found.values()),
            **rest,
        )


def mean_by_family(parts: Sequence[Mapping[str, tuple[float, float]]]) -> ByFamily:
    def mean(family: str, at: int) -> float:
        return _rounded(fmean(part[family][at] for part in parts if family in part))

    return {family: (mean(family, 0), mean(family, 1)) for family in sorted(set().union(*parts))}


def _rounded(points: float) -> float:
    return round(points, 2) + 0.0  # which turns -0.0 into 0.0
