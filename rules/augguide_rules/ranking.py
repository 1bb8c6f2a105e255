"""Orders pipelines for a corpus's traits."""

import math
from dataclasses import dataclass

from augguide_rules.guide import Evidence, Finding, Guide, Rule, features
from augguide_rules.pipeline import LEAST_GAIN, Pipeline
from augguide_rules.traits import Traits

# Twice the time must buy this many points, so that the cheaper of two equals comes first.
_PRICE_OF_DOUBLING = 0.15
_UNNOTICED_SECONDS = 10
_USUAL_ROWS, _USUAL_WORDS = 500, 20
# The controls differ mostly by noise, and class weights alone are the simplest.
_PRICE_OF_ADDED_ROWS = 0.4


@dataclass(frozen=True)
class Ranked:
    evidence: Evidence
    advantage: float
    finding: Finding | None
    rule: Rule | None
    """Both are None for a classifier with nothing added, which is what gains are measured from."""
    is_measured: bool
    """Whether it was measured on corpora with these traits, so that `advantage` is no extrapolation."""

    @property
    def pipeline(self) -> Pipeline:
        return self.evidence.pipeline

    @property
    def is_backed(self) -> bool:
        """Whether its rule allows advising it. New text must clearly beat the controls."""
        if not (self.rule and self.finding):
            return True
        if self.pipeline.is_control:
            return not self.rule.harmful
        # A net gain above the gain only says that the control was picked badly.
        return self.rule.level != "Poor" and self.finding.interval[0] > 0 and self.finding.gain >= LEAST_GAIN

    def serves(self, classifier: str | None, has_pool: bool) -> bool:
        return classifier in (None, self.pipeline.classifier) and (has_pool or not self.evidence.needs_pool)

    @property
    def merit(self) -> float:
        seconds = self.evidence.cost.seconds(_USUAL_ROWS, _USUAL_WORDS)
        price = _PRICE_OF_DOUBLING * math.log2(1 + seconds / _UNNOTICED_SECONDS)
        return self.advantage - price - _PRICE_OF_ADDED_ROWS * (self.pipeline.technique != "none")


def _ranked(guide: Guide, evidence: Evidence, traits: Traits) -> Ranked:
    advantage = math.fsum(weight * value for weight, value in zip(evidence.coefficients, features(traits), strict=True))
    is_measured = traits.meet(evidence.measured_on)
    for finding in evidence.findings:
        rule = guide.rules[finding.rule]
        if rule.task == traits.task and traits.meet(rule.conditions):
            return Ranked(evidence, advantage, finding, rule, is_measured)
    return Ranked(evidence, advantage, None, None, is_measured)


def by_merit(guide: Guide, traits: Traits) -> list[Ranked]:
    """Best first. A pipeline that its rule does not back never precedes its classifier's best control."""
    entries = [_ranked(guide, evidence, traits) for evidence in guide.evidence]
    controls = sorted(
        (entry for entry in entries if entry.pipeline.is_control and entry.is_backed), key=lambda entry: entry.merit
    )
    best = {entry.pipeline.classifier: entry for entry in controls}

    def place(entry: Ranked) -> tuple[float, bool, float]:
        merit = entry.merit if entry.is_backed else min(entry.merit, best[entry.pipeline.classifier].merit)
        return merit, entry.is_backed, entry.merit

    return sorted(entries, key=place, reverse=True)


def rank(guide: Guide, traits: Traits, *, classifier: str | None = None, has_pool: bool = False) -> list[Ranked]:
    """What can be used, best first. The tree names the first, so that the two never disagree."""
    _, leaf = guide.trees[traits.task].follow(traits, classifier, has_pool)
    serving = [entry for entry in by_merit(guide, traits) if entry.serves(classifier, has_pool)]
    return sorted(serving, key=lambda entry: entry.pipeline != leaf.use)
