"""Which pipelines enter the race."""

from collections.abc import Sequence
from dataclasses import dataclass

from augguide_rules.pipeline import BASELINE, Pipeline, unaugmented
from augguide_rules.ranking import Ranked

_LEADERS = 3
_TECHNIQUES = 2


@dataclass(frozen=True)
class Narrowing:
    """What the user has fixed."""

    technique: str | None = None
    classifier: str | None = None
    class_weights: bool | None = None

    def allows(self, pipeline: Pipeline) -> bool:
        return all(fixed in (None, getattr(pipeline, part)) for part, fixed in vars(self).items())


def controls_of(classifier: str) -> list[Pipeline]:
    return [
        unaugmented(classifier, class_weights=True),
        unaugmented(classifier),
        Pipeline(technique="oversample", classifier=classifier, class_weights=False),
        Pipeline(technique="copy", classifier=classifier, class_weights=True),
    ]


def _first_of_each(pipelines: Sequence[Pipeline], part: str) -> list[Pipeline]:
    return sorted({getattr(pipeline, part): pipeline for pipeline in reversed(pipelines)}.values(), key=pipelines.index)


def entrants(ranking: Sequence[Ranked], narrowing: Narrowing) -> list[Pipeline]:
    """The favourite, then the others in the order in which a short budget admits them."""
    ranked = [entry.pipeline for entry in ranking]
    fixed = {part: value for part, value in vars(narrowing).items() if value is not None}
    # What the user names may be unmeasured: it then takes the place of its part in the ranked pipelines.
    allowed = list(filter(narrowing.allows, ranked)) or list(
        dict.fromkeys(
            pipeline.model_copy(update=fixed)
            for pipeline in sorted(ranked, key=lambda pipeline: pipeline.technique != "none")
        )
    )
    favourite = allowed[0]
    own = [pipeline for pipeline in allowed if pipeline.classifier == favourite.classifier]
    techniques = _first_of_each([pipeline for pipeline in own if not pipeline.is_control], "technique")[:_TECHNIQUES]
    leaders = _first_of_each(allowed, "classifier")[:_LEADERS]
    controls = controls_of(favourite.classifier)
    return list(
        dict.fromkeys(
            [
                favourite,
                controls[0],
                *techniques[:1],
                *controls[1:],
                BASELINE,
                *(
                    pipeline
                    for leader in leaders
                    for pipeline in (leader, *([] if leader.is_control else controls_of(leader.classifier)))
                ),
                *techniques[1:],
                *own[:_LEADERS],
            ]
        )
    )
