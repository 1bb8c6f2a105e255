"""Races pipelines over paired folds, within a time budget."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from augguide.errors import AugguideError
from augguide.evaluation.metrics import Metric, score
from augguide.evaluation.splits import Split
from augguide.evaluation.statistics import paired_interval
from augguide.evaluation.trial import Setup, Trial
from augguide.neural.tally import counting
from augguide.progress import listening, report
from augguide.running.notebook import Lap, Notebook
from augguide_rules.pipeline import Pipeline

FOLDS = 5
_LEAST_FOLDS = 3
# The last fit has all rows, and fits again on inner folds to calibrate its probabilities.
_REFIT_LAPS = 6


@dataclass
class Runner:
    pipeline: Pipeline
    may_win: bool
    laps: list[Lap] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    status: str = "finished"
    reason: str = ""

    @property
    def pace(self) -> float:
        return self.laps[-1].seconds


@dataclass
class Race:
    setup: Setup
    splits: Sequence[Split]
    runners: list[Runner]
    """The favourite first."""
    metric: Metric
    deadline: float
    guess_seconds: Callable[[Pipeline], float]
    notebook: Notebook

    @property
    def running(self) -> list[Runner]:
        return [runner for runner in self.runners if runner.status == "finished"]

    def run(self) -> None:
        for fold, split in enumerate(self.splits):
            # Folds come in rounds that test each row once. Only the first round may be cut short.
            laps_ahead = 1 if fold < FOLDS else FOLDS if fold % FOLDS == 0 else 0
            if fold and laps_ahead and not self._affords(laps_ahead * sum(runner.pace for runner in self.running)):
                return
            trial = Trial(self.setup, split)
            for runner in self.running:
                if fold or self._admits(runner):
                    self._lap(runner, trial, fold)
            if not any(runner.may_win for runner in self.running):
                raise AugguideError(
                    next(runner.reason for runner in self.runners if runner.may_win and runner.status == "failed")
                )
            if fold + 1 >= _LEAST_FOLDS:
                self._drop_losers()

    def _affords(self, seconds: float) -> bool:
        refit = _REFIT_LAPS * max((runner.pace for runner in self.running if runner.may_win and runner.laps), default=0)
        return time.monotonic() + seconds + refit <= self.deadline

    def _admits(self, runner: Runner) -> bool:
        admitted = [other for other in self.running if other.laps]
        needed = not any(other.may_win for other in admitted) and runner.may_win
        ahead = (FOLDS - 1) * sum(other.pace for other in admitted) + self.guess_seconds(runner.pipeline) * FOLDS
        if needed or self.notebook.find(runner.pipeline, self.splits[0]) or self._affords(ahead):
            return True
        runner.status, runner.reason = "no time", "A larger --budget brings it in."
        return False

    def _lap(self, runner: Runner, trial: Trial, fold: int) -> None:
        split = self.splits[fold]
        left = max(0, self.deadline - time.monotonic())
        report(
            f"Comparing pipelines, {left:.0f} s left at most",
            fold * len(self.runners) + self.runners.index(runner),
            len(self.splits) * len(self.runners),
        )
        if not (lap := self.notebook.find(runner.pipeline, split)):
            started = time.monotonic()
            try:
                with counting() as vectors, listening(None):
                    predicted = trial.predict(runner.pipeline)
            except Exception as error:
                runner.status, runner.reason = "failed", str(error) or type(error).__name__
                return
            lap = Lap(predicted, max(0.01, time.monotonic() - started - vectors.waited))
            self.notebook.keep(runner.pipeline, split, lap)
        runner.laps.append(lap)
        runner.scores.append(getattr(score(trial.test_labels, lap.predicted), self.metric))

    def _drop_losers(self) -> None:
        """A classifier that is clearly behind leaves with all its pipelines, so that each keeps its controls."""
        contenders = [runner for runner in self.running if runner.may_win]
        leader = max(contenders, key=lambda runner: fmean(runner.scores))

        def is_behind(runner: Runner) -> bool:
            differences = [own - best for own, best in zip(runner.scores, leader.scores, strict=True)]
            return paired_interval(differences, 1 / FOLDS)[1] < 0

        staying = {
            runner.pipeline.classifier for runner in contenders if runner is contenders[0] or not is_behind(runner)
        }
        for runner in self.running:
            if runner.may_win and runner.pipeline.classifier not in staying:
                runner.status, runner.reason = "dropped", f"Clearly behind {leader.pipeline}."
