"""The guide paper's eleven claims, each as a paired difference in the shipped results table.

As in the paper, no class is weighted, and a gain is over the same classifier with nothing added.

The shipped table has the transformer on samples only. Its runs on whole corpora take hours, and are read from a results
table beside this study's rows, if there is one.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import pandas as pd

from augguide_benchmark.spec import read_spec
from augguide_benchmark.studies._resumable import record_all
from augguide_rules.effects import Cell, Scores, best_elsewhere, family_means, scores_by_cell
from augguide_rules.intervals import mean_interval
from augguide_rules.pipeline import LEAST_GAIN, Pipeline
from augguide_rules.table import SHIPPED, Result, read_results

_CLASSIFIERS = ("svm", "cnn", "lstm", "bilstm", "transformer")
_EDITS_AND_GENERATION = ("eda", "eda-balance", "sentigan")
_GOOD = 3
_TEST_SHARE = 0.3

Differences = list[tuple[Cell, Scores]]


class Claim(NamedTuple):
    number: int
    classifier: str
    technique: str
    corpora: tuple[str, ...]
    points: float


_SURVEY = tuple(f"es-survey-{name}" for name in ("affect", "aggressiveness", "polarity", "seriousness"))
ON_ONE_CORPUS = (
    Claim(2, "cnn", "sentigan", ("es-aggressiveness",), 18),
    Claim(2, "cnn", "sentigan", ("es-survey-aggressiveness",), 18),
    Claim(2, "cnn", "sentigan", ("es-survey-seriousness",), 18),
    Claim(3, "cnn", "eda", ("es-lyrics",), 11),
    Claim(4, "transformer", "back-translation", ("es-october18",), 10),
    Claim(5, "transformer", "eda", _SURVEY, 4),
)


class Figure(NamedTuple):
    points: float
    low: float
    high: float
    units: str


def _forms(techniques: Iterable[str], classifiers: Iterable[str]) -> list[Pipeline]:
    pairs = product(techniques, classifiers)
    return [Pipeline(technique=technique, classifier=name, class_weights=False) for technique, name in pairs]


class _Table:
    def __init__(self, results: Sequence[Result]) -> None:
        """The corpora and sizes that the paper's grid has run on."""
        (generating,) = _forms(["sentigan"], ["svm"])
        self._scores = {cell: scores for cell, scores in scores_by_cell(results).items() if generating in scores}

    def where(self, **allowed: str) -> list[Cell]:
        conditions = {trait: tuple(values.split()) for trait, values in allowed.items()}
        return [cell for cell in self._scores if cell.traits.meet(conditions)]

    def whole(self, *corpora: str) -> list[Cell]:
        """Each corpus at its largest size."""
        cells = sorted((cell for cell in self._scores if cell.corpus in corpora), key=lambda cell: cell.size)
        return list({cell.corpus: cell for cell in cells}.values())

    def leads(self, cells: Iterable[Cell], one: Pipeline, rivals: Sequence[Pipeline]) -> Differences:
        """Over the rival that is best on the other repeats."""
        found = []
        for cell in cells:
            runs = [self._scores[cell].get(pipeline, {}) for pipeline in (one, *rivals)]
            if len(repeats := set(runs[0]).intersection(*runs)) > 1:
                own, *others = ({at: scores[at] for at in repeats} for scores in runs)
                found.append((cell, {at: own[at] - (best_elsewhere(others, at) or 0) for at in repeats}))
        return found

    def gains(
        self,
        cells: Sequence[Cell],
        techniques: Iterable[str],
        classifiers: Iterable[str],
        over: Sequence[str] = ("none",),
    ) -> Differences:
        return [
            lead
            for pipeline in _forms(techniques, classifiers)
            for lead in self.leads(cells, pipeline, _forms(over, [pipeline.classifier]))
        ]


def _over_repeats(differences: Differences) -> Figure | None:
    if not differences:
        return None
    repeats = set.intersection(*(set(scores) for _, scores in differences))
    means = [fmean(scores[at] for _, scores in differences) for at in repeats]
    return Figure(fmean(means), *mean_interval(means, _TEST_SHARE), f"{len(means)} repeats")


def _by_family(differences: Differences) -> dict[str, float]:
    return family_means((cell, fmean(scores.values())) for cell, scores in differences)


def _over_families(differences: Differences) -> Figure | None:
    means = list(_by_family(differences).values())
    return Figure(fmean(means), *mean_interval(means), f"{len(means)} families") if len(means) > 1 else None


def _worst_cases(differences: Differences) -> Differences:
    """In each family, the case that is worst on the other repeats, so that bad luck cannot choose it."""
    found = []
    for family in _by_family(differences):
        cells, own = zip(*((cell, scores) for cell, scores in differences if cell.family == family), strict=True)
        repeats = set(own[0]).intersection(*own)
        losses = [{at: -scores[at] for at in repeats} for scores in own]
        found.append((cells[0], {at: -(best_elsewhere(losses, at) or 0) for at in repeats}))
    return found


def verdict(figure: Figure, claimed: float, *, at_most: bool = False) -> str:
    """A claim fails where the whole interval misses it, and holds where the figure meets it beyond chance."""
    points, low, high, _ = figure
    if at_most:
        points, low, high, claimed = -points, -high, -low, -claimed
    return "fails" if high < claimed else "holds" if points >= claimed and low > min(0, claimed) else "unclear"


def _line(claim: int, what: str, figure: Figure | None, claimed: float, *, at_most: bool = False) -> dict[str, Any]:
    line = {"claim": claim, "figure": what, "claimed": f"at {'most' if at_most else 'least'} {claimed:+g}"}
    if figure is None:
        return line | {"verdict": "not measured"}
    rounded = {name: round(getattr(figure, name), 1) for name in ("points", "low", "high")}
    return line | rounded | {"over": figure.units, "verdict": verdict(figure, claimed, at_most=at_most)}


def _on_single_corpora(table: _Table) -> Iterator[dict[str, Any]]:
    paper = read_spec("paper").corpora or []
    for number, classifier, technique, corpora, claimed in ON_ONE_CORPUS:
        gains = table.gains(table.whole(*corpora), [technique], [classifier])
        title = corpora[0] if len(corpora) == 1 else "the survey's corpora"
        yield _line(number, f"gain of {technique} with {classifier} on {title}", _over_repeats(gains), claimed)
    svm, *networks, transformer = _forms(["none"], _CLASSIFIERS)
    leads = table.leads(table.whole(*set(paper) - {"es-lyrics"}), transformer, [svm, *networks])
    yield _line(6, "transformer over the best other baseline, without the lyrics", _over_families(leads), 0)
    yield _line(
        6,
        "svm over transformer on es-lyrics",
        _over_repeats(table.leads(table.whole("es-lyrics"), svm, [transformer])),
        3,
    )


def lines(results: Sequence[Result]) -> Iterator[dict[str, Any]]:
    table, mean = _Table(results), _over_families
    for technique in ("back-translation", "eda"):
        gains = table.gains(table.where(task="EA", size="M"), [technique], ["lstm"])
        yield _line(1, f"gain of {technique} with lstm on EA corpora of size M", mean(gains), _GOOD)
    yield from _on_single_corpora(table)
    gains = table.gains(table.where(length="short"), _EDITS_AND_GENERATION, _CLASSIFIERS)
    yield _line(7, "gain of edits and generation on short texts", mean(gains), _GOOD, at_most=True)
    leads = table.gains(table.where(task="EA"), ["back-translation"], _CLASSIFIERS, _EDITS_AND_GENERATION)
    yield _line(8, "back-translation over the best other technique on EA corpora", mean(leads), -LEAST_GAIN)
    yield _line(8, "the same in each family's worst case", mean(_worst_cases(leads)), -LEAST_GAIN)
    gains = table.gains(table.where(), ["eda-balance"], _CLASSIFIERS)
    yield _line(9, "gain of eda-balance in each family's worst case", mean(_worst_cases(gains)), -_GOOD, at_most=True)
    suited = table.where(task="SA", size="M L", imbalance="low")
    for title, classifiers in (("cnn", ["cnn"]), ("any classifier", _CLASSIFIERS)):
        gains = table.gains(suited, ["sentigan"], classifiers)
        yield _line(10, f"gain of sentigan with {title} on larger, balanced SA corpora", mean(gains), LEAST_GAIN)
    for technique in ("eda", "back-translation", "sentigan"):
        leads = table.gains(table.where(), [technique], _CLASSIFIERS, ["copy"])
        yield _line(11, f"{technique} over as many plain copies", mean(leads), 0)


def measure(corpora: Path, rows: Path) -> pd.DataFrame:
    shipped = [row for row in read_results(SHIPPED) if row.classifier != "transformer"]
    whole = rows.with_name(f"{rows.stem}-transformer.csv")
    found = pd.DataFrame(lines(shipped + (read_results(whole) if whole.exists() else [])))
    record_all(rows, found)
    return found.fillna("")
