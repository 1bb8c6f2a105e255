"""The formality measure against each corpus's stated register, and against people's ratings of sentences.

Each corpus is judged by a threshold fitted on the other families. The shipped threshold is fitted on all.
"""

from functools import partial
from itertools import pairwise
from pathlib import Path

import pandas as pd

from augguide.text.formality import measure_informality
from augguide_benchmark.manifest import Entry, read_manifest
from augguide_benchmark.studies._resumable import record

_RATINGS = Path("formality") / "en-pavlick-sample.csv.gz"
_SENTENCES_A_GROUP = 20


def measure(corpora: Path, rows: Path) -> pd.DataFrame:
    for entry in read_manifest(corpora).values():
        if entry.formality in ("formal", "informal"):
            record(rows, {"corpus": entry.name}, partial(_measured, entry))
    scored = pd.read_csv(rows)
    right = scored["register"] == pd.Series(left_out_verdicts(scored))
    figures = {
        "corpora": len(scored),
        "agreement with each family left out, %": round(100 * right.mean(), 1),
        "misjudged": ", ".join(scored[~right]["corpus"]),
        "threshold fitted on all": fit_threshold(scored),
        **_correlations(pd.read_csv(corpora / _RATINGS, keep_default_na=False)),
    }
    return pd.DataFrame({"figure": figures.keys(), "value": figures.values()})


def _measured(entry: Entry) -> dict[str, object]:
    score = measure_informality(entry.read().texts, entry.language).score
    return {"family": entry.family, "register": entry.formality, "score": score}


def fit_threshold(scored: pd.DataFrame) -> float:
    """The middle of the gap between scores that misjudges fewest corpora, and of those the widest."""
    informal = scored["register"] == "informal"
    low, high = max(
        pairwise(sorted(set(scored["score"]))),
        key=lambda gap: (((scored["score"] >= gap[1]) == informal).sum(), gap[1] - gap[0]),
    )
    return float(round((low + high) / 2, 1))


def left_out_verdicts(scored: pd.DataFrame) -> list[str]:
    return [
        "informal" if score >= fit_threshold(scored[scored["family"] != family]) else "formal"
        for score, family in zip(scored["score"], scored["family"], strict=True)
    ]


def _correlations(ratings: pd.DataFrame) -> dict[str, float]:
    """Most single sentences have no mark at all, so groups of like rating stand in for corpora too."""
    ratings = ratings.sort_values("label", kind="stable", ignore_index=True)
    figures = {}
    for name, size in (("sentences", 1), (f"groups of {_SENTENCES_A_GROUP} of like rating", _SENTENCES_A_GROUP)):
        groups = ratings.groupby(ratings.index // size)
        formality = groups["text"].agg(lambda texts: -measure_informality(list(texts), "en").score)
        figures[f"Spearman with the ratings, {name}"] = round(formality.corr(groups["label"].mean(), "spearman"), 2)
    return figures
