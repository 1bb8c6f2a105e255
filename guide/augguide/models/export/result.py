"""What `export` returns, and says."""

from pathlib import Path

from pydantic import BaseModel

from augguide.evaluation.metrics import Metric
from augguide.locale import either, say
from augguide.locale.names import title_of


class Checked(BaseModel):
    score: float
    interval: tuple[float, float]

    def __str__(self) -> str:
        return say(
            "{score:.1f} (90% interval {interval:.1f} to {other_interval:.1f})",
            score=self.score,
            interval=self.interval[0],
            other_interval=self.interval[1],
        )


class Refit(BaseModel):
    """The model was trained again, without what an export cannot hold."""

    left_out: list[str]
    classifier: str
    engine: str
    metric: Metric
    original: Checked
    exported: Checked
    notes: list[str]


class Exported(BaseModel):
    output: Path
    megabytes: float
    refit: Refit | None = None

    def sentences(self) -> list[str]:
        if not (refit := self.refit):
            return [say("The export is the same model, and gives the same predictions.")]
        metric = refit.metric.replace("_f1", "-F1").replace("_", " ")
        return [
            say(
                "An export cannot hold {left_out}, so a model was trained again on the same rows: {classifier}, on "
                "{engine}.",
                left_out=either(refit.left_out),
                classifier=title_of(refit.classifier),
                engine=refit.engine or say("n-grams alone"),
            ),
            say(
                "Checked on held-out rows, the original's {metric} is {original}, and the export's is {exported}.",
                metric=metric,
                original=refit.original,
                exported=refit.exported,
            ),
            *refit.notes,
        ]
