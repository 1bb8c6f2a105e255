"""A result's mistakes, as the report and the terminal show them."""

from augguide.locale import listed, say
from augguide.selection.result import RunResult

_MOST_IN_MATRIX, _MOST_PAIRS, _WEAKEST = 40, 5, 3


class Confusion:
    def __init__(self, result: RunResult) -> None:
        self._counts = result.confusion_counts
        self._rows = {scores.label: scores.rows for scores in result.class_scores}
        self.tested, self.classes = int(result.review["held_out"].sum()), list(self._rows)
        self.in_matrix = [label for label in result.profile.largest(_MOST_IN_MATRIX) if label in self._rows]

    def share(self, true: str, predicted: str) -> float:
        return self._counts[true].get(predicted, 0) / self._rows[true]

    def commonest(self) -> list[tuple[str, str]]:
        pairs = [(true, guess) for true, guesses in self._counts.items() for guess in guesses if guess != true]
        return sorted(pairs, key=lambda pair: -self._counts[pair[0]][pair[1]])[:_MOST_PAIRS]


def on_mistakes(result: RunResult) -> list[str]:
    """The weakest classes, and how many labels deserve a second look."""
    ranked = sorted(result.class_scores, key=lambda scores: scores.f1)
    weakest = [
        say("“{label}” (F1 {f1:.0f}; it finds {recall:.0f}% of these texts)", **dict(scores))
        if scores.recall <= scores.precision
        else say("“{label}” (F1 {f1:.0f}; it is right {precision:.0f}% of the times that it says so)", **dict(scores))
        for scores in ranked[: min(_WEAKEST, len(ranked) // 2)]
        if scores.f1 < ranked[-1].f1
    ]
    sentences = [say("The model is weakest at {classes}.", classes=listed(weakest))] if weakest else []
    if result.suspect_rows:
        template = "Labels that may be wrong: {rows:,}. They come first in review.csv."
        sentences.append(say(template, rows=len(result.suspect_rows)))
    return sentences
