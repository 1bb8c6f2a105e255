"""What `run` returns, and writes as `result.json`."""

from typing import Literal

from pydantic import BaseModel, JsonValue

from augguide.evaluation.metrics import Metric, Scores
from augguide.profiling import Profile
from augguide_rules.pipeline import OfPipeline, Pipeline

Verdict = Literal["helps", "no clear effect", "hurts", "not tried"]


class Candidate(OfPipeline):
    """A pipeline in the race. `score` is out of fold, in the run's metric, and not corrected for the picking."""

    status: Literal["finished", "dropped", "failed", "no time"]
    folds: int
    score: float | None = None
    interval: tuple[float, float] | None = None
    seconds: float = 0
    reason: str = ""


class NetGain(BaseModel):
    """What new text added over the same classifier's best control, over paired folds."""

    pipeline: Pipeline
    control: Pipeline
    points: float
    interval: tuple[float, float]


class TestScores(Scores):
    __test__ = False

    rows: int
    seen_in_training: int
    """Test rows whose text also occurs among the training rows."""
    unseen: Scores | None
    """The scores without those rows."""


class RunResult(OfPipeline):
    format: Literal[1] = 1
    summary: list[str] = []
    macro_f1: float
    metric: Metric
    score: float
    interval: tuple[float, float]
    """Of `score`. Both are corrected for having picked the best."""
    verdict: Verdict
    net_gain: NetGain | None
    candidates: list[Candidate]
    test: TestScores | None = None
    technique_settings: dict[str, JsonValue]
    classifier_settings: dict[str, JsonValue]
    versions: dict[str, int]
    engine: str
    seed: int
    group: str | None
    added_rows: int
    shortfall: dict[str, int]
    profile: Profile
    budget: float
    seconds: float
