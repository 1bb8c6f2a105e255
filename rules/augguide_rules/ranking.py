"""Orders pipelines for a corpus's traits, by adding up the estimator's leaves."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import starmap
from statistics import fmean
from typing import Any

from augguide_rules.guide import Evidence, Finding, Guide, finding_for
from augguide_rules.pipeline import BASELINE, LEAST_GAIN, Pipeline
from augguide_rules.traits import Traits


@dataclass(frozen=True)
class Ranked:
    evidence: Evidence
    advantage: float
    """The points expected over a plain svm, with `settings`."""
    margin: float
    """Half the width of a 90% interval for `advantage` on one new corpus."""
    finding: Finding | None
    """None for the usual pipeline, and for new text that has too little evidence on such corpora."""
    is_backed: bool
    """Whether it may be advised: it is its classifier with class weights, or clearly better than that."""
    is_measured: bool
    """Whether it was measured on corpora with these traits, so that `advantage` is no extrapolation."""
    settings: dict[str, Any] = field(default_factory=dict)
    """The best of its classifier's for such corpora, such as an encoder."""

    @property
    def pipeline(self) -> Pipeline:
        return self.evidence.pipeline

    @property
    def with_settings(self) -> Pipeline:
        return self.pipeline.replaced(classifier_settings=self.settings)

    def serves(self, classifier: str | None, has_pool: bool) -> bool:
        return classifier in (None, self.pipeline.classifier) and (has_pool or not self.evidence.needs_pool)


def _changes_classifier(evidence: Evidence) -> bool:
    return bool(evidence.against and evidence.against.classifier != evidence.pipeline.classifier)


def _is_clear(evidence: Evidence, finding: Finding | None) -> bool:
    """What costs the user something must be worth a point, and added rows must be sure to help."""
    pipeline = evidence.pipeline
    if _changes_classifier(evidence):
        return True
    if not finding:
        return pipeline.is_control and not evidence.against
    is_sure, is_worth_it = finding.interval[0] > 0, finding.points >= LEAST_GAIN
    return is_worth_it if pipeline.classifier_settings else is_sure and (pipeline.is_control or is_worth_it)


def forecast(guide: Guide, traits: Traits) -> list[Ranked]:
    """Every pipeline that has evidence, those with other settings too, in no order."""
    known = {evidence.pipeline: evidence for evidence in guide.evidence}
    findings = {pipeline: finding_for(evidence.findings, traits) for pipeline, evidence in known.items()}
    backed = {pipeline: _is_clear(evidence, findings[pipeline]) for pipeline, evidence in known.items()}

    @cache
    def best_control(classifier: str) -> Pipeline:
        controls = (one for one in known if one.classifier == classifier and one.is_control and backed[one])
        return max((one for one in controls if not one.classifier_settings), key=over_usual)

    @cache
    def over_usual(pipeline: Pipeline) -> float:
        before = known[pipeline].against if pipeline.is_control else best_control(pipeline.classifier)
        return (over_usual(before) if before else 0) + (finding.points if (finding := findings[pipeline]) else 0)

    def ranked(pipeline: Pipeline, evidence: Evidence) -> Ranked:
        advantage, margin = over_usual(pipeline) - over_usual(BASELINE), evidence.margins.get(traits.size, 0)
        is_measured = traits.meet(evidence.measured_on)
        return Ranked(evidence, advantage, margin, findings[pipeline], backed[pipeline], is_measured)

    return list(starmap(ranked, known.items()))


def _with_best_settings(entries: Sequence[Ranked]) -> list[Ranked]:
    """A classifier's best settings are taken to add as much to each of its pipelines."""
    best: dict[str, tuple[float, dict[str, Any]]] = {}
    for entry in sorted(entries, key=lambda entry: entry.advantage):
        if entry.pipeline.classifier_settings and entry.finding and entry.is_backed:
            best[entry.pipeline.classifier] = entry.finding.points, entry.pipeline.classifier_settings
    return [
        replace(entry, advantage=entry.advantage + points, settings=settings) if settings else entry
        for entry in entries
        for points, settings in [best.get(entry.pipeline.classifier, (0, {}))]
    ]


def _by_family(entry: Ranked) -> dict[str, float]:
    return entry.finding.by_family if entry.finding else {}


def _lead(entry: Ranked, other: Ranked) -> float:
    """On the families that both were measured on, so that easy ones cannot flatter a technique."""
    own, others = _by_family(entry), _by_family(other)
    return fmean(
        [own[family] - others[family] for family in own if family in others] or [entry.advantage - other.advantage]
    )


def _best_classifier(guide: Guide, backed: Sequence[Ranked]) -> str:
    """The usual one, unless another is a point better without new text. An extrapolation is too weak a reason."""
    controls = [entry for entry in backed if entry.pipeline.is_control] or backed
    usual = next((entry for entry in controls if entry.pipeline.classifier == guide.usual.classifier), controls[0])
    ahead = (entry for entry in controls if entry.is_measured and entry.advantage >= usual.advantage + LEAST_GAIN)
    return next(ahead, usual).pipeline.classifier


def order(guide: Guide, entries: Sequence[Ranked]) -> list[Ranked]:
    """The first choice, then the rest by their forecasts, and what is not backed last.

    Techniques within a point of each other are a tie, which goes to the one that was measured on the most families.
    """
    found = sorted(entries, key=lambda entry: (not entry.is_backed, -entry.advantage, str(entry.pipeline)))
    if not (backed := [entry for entry in found if entry.is_backed]):
        return found
    classifier = _best_classifier(guide, backed)
    own = [entry for entry in backed if entry.pipeline.classifier == classifier]
    widest = max(own, key=lambda entry: len(_by_family(entry)))
    first = widest if _lead(own[0], widest) < LEAST_GAIN else own[0]
    return [first, *(entry for entry in found if entry is not first)]


def advisable(guide: Guide, traits: Traits, *, with_settings: bool = True) -> list[Ranked]:
    """An entry for each technique, classifier and weighting."""
    entries = forecast(guide, traits)
    entries = _with_best_settings(entries) if with_settings else entries
    return [entry for entry in entries if not entry.pipeline.classifier_settings]
