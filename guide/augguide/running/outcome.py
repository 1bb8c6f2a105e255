"""Reads a finished race: who won, and whether new text helped."""

from collections.abc import Sequence
from statistics import fmean

from augguide.evaluation.metrics import score
from augguide.evaluation.statistics import Bootstrap, Choice, paired_interval
from augguide.running.models import Candidate, NetGain, Verdict
from augguide.running.race import FOLDS, Race, Runner
from augguide_rules.pipeline import Pipeline


class Outcome:
    def __init__(self, race: Race, bundles: Sequence[list[int]]) -> None:
        self._race = race
        self._bundle_of = {row: number for number, bundle in enumerate(bundles) for row in bundle}
        contenders = [runner for runner in race.running if runner.may_win]
        self.choice: Choice = self._bootstrap(contenders[0]).choose(
            [_predicted(runner) for runner in contenders], race.metric
        )
        self.winner: Pipeline = contenders[self.choice.winner].pipeline

    def _tested(self, runner: Runner) -> list[int]:
        return [row for split in self._race.splits[: len(runner.laps)] for row in split.test]

    def _true(self, runner: Runner) -> list[str]:
        return [self._race.setup.labels[row] for row in self._tested(runner)]

    def _bootstrap(self, runner: Runner) -> Bootstrap:
        return Bootstrap(
            self._true(runner), [self._bundle_of[row] for row in self._tested(runner)], self._race.setup.seed
        )

    def candidates(self) -> list[Candidate]:
        """Best first."""
        found = []
        for runner in self._race.runners:
            fields = runner.pipeline.model_dump() | {
                "status": runner.status,
                "folds": len(runner.laps),
                "reason": runner.reason,
            }
            if runner.laps:
                fields["score"] = getattr(score(self._true(runner), _predicted(runner)), self._race.metric)
                fields["interval"] = self._bootstrap(runner).interval(_predicted(runner), self._race.metric)
                fields["seconds"] = round(sum(lap.seconds for lap in runner.laps), 1)
            found.append(Candidate.model_validate(fields))
        return sorted(found, key=lambda candidate: -(candidate.score or -1))

    def net_gain(self) -> NetGain | None:
        """Of the winner if it adds text, or else of the best pipeline that does, with the winner's classifier first."""
        running = sorted(self._race.running, key=lambda runner: -fmean(runner.scores))
        controls = {runner.pipeline.classifier: runner for runner in reversed(running) if runner.pipeline.is_control}
        tried = [
            runner for runner in running if not runner.pipeline.is_control and runner.pipeline.classifier in controls
        ]
        if not tried or len(tried[0].scores) < 2:
            return None
        subject = min(
            tried,
            key=lambda runner: (
                runner.pipeline != self.winner,
                runner.pipeline.classifier != self.winner.classifier,
            ),
        )
        control = controls[subject.pipeline.classifier]
        differences = [new - old for new, old in zip(subject.scores, control.scores, strict=True)]
        low, high = paired_interval(differences, 1 / min(FOLDS, len(self._race.splits)), len(tried))
        return NetGain(
            pipeline=subject.pipeline,
            control=control.pipeline,
            points=round(fmean(differences), 2),
            interval=(round(low, 2), round(high, 2)),
        )


def _predicted(runner: Runner) -> list[str]:
    return [label for lap in runner.laps for label in lap.predicted]


def verdict_of(net_gain: NetGain | None) -> Verdict:
    if net_gain is None:
        return "not tried"
    return "helps" if net_gain.interval[0] > 0 else "hurts" if net_gain.interval[1] < 0 else "no clear effect"
