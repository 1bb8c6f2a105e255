"""Macro-F1 over the plain `fused` recipe, and calibration, on families that no setting was chosen on.

Of the 31 families in alphabetical order, every third from the first served to choose the settings of
`embedding`, `fused`, `linguistic` and `ensemble`. The other twenty are measured here, one corpus each.
"""

import time
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from augguide.classifiers import make_classifier
from augguide.progress import track
from augguide_benchmark.manifest import read_manifest
from augguide_benchmark.studies._resumable import record
from augguide_benchmark.studies._scoring import RECIPES, Labelled, plain_recipe, scores

CORPORA = (
    "en-banking77 es-headlines es-cuba-hotel-titles es-emoevales pt-fakebr en-goemotions es-intertass "
    "es-irosva en-mpqa es-muchocine es-offendes en-tweeteval-offensive en-sst2 es-santander es-emoji "
    "es-news-topics es-survey-affect en-trec pt-tweetsentbr en-airline"
)
REPEATS = {100: 5, 500: 3}
CLASSIFIERS: dict[str, dict[str, Any]] = {
    "svm": {"name": "svm"},
    "nb": {"name": "nb"},
    "linguistic": {"name": "linguistic"},
    "embedding": {"name": "embedding"},
    "embedding rbf": {"name": "embedding", "head": "rbf"},
    "fused": {"name": "fused"},
    "ensemble": {"name": "ensemble"},
}
# Every repeat splits the same rows anew, so that their vectors are computed once.
_ROWS_A_CORPUS = 1_000
_TEST_ROWS = 300


def measure(corpora: Path, rows: Path) -> pd.DataFrame:
    manifest = read_manifest(corpora)
    for name in track(CORPORA.split(), "Corpora"):
        corpus = manifest[name].read()
        drawn, _ = Labelled(list(corpus.texts), list(corpus.labels)).sample(_ROWS_A_CORPUS, 0, test_rows=0)
        for size, method in product(REPEATS, [*RECIPES, *CLASSIFIERS]):
            for repeat in range(REPEATS[size]):
                key = {"corpus": name, "size": size, "repeat": repeat, "method": method}
                train, test = drawn.sample(size, repeat, _TEST_ROWS)
                record(rows, key, partial(_score, method, train, test, manifest[name].language, repeat))
    return _summary(pd.read_csv(rows))


def _score(method: str, train: Labelled, test: Labelled, language: str, repeat: int) -> dict[str, Any]:
    started, error = time.process_time(), np.nan
    if method in RECIPES:
        version, predicted = 0, plain_recipe(train, test, RECIPES[method])
    else:
        # Calibrating leaves predictions as they are and takes five more fits, so one repeat measures it.
        classifier = make_classifier(
            **CLASSIFIERS[method], class_weights=True, language=language, seed=repeat, calibrate=repeat == 0
        ).fit(*train)
        probabilities = classifier.predict_proba(test.texts)
        version, predicted = classifier.version, classifier.classes_[probabilities.argmax(axis=1)]
        if classifier.calibrate:
            error = _calibration_error(probabilities.max(axis=1), predicted == np.array(test.labels))
    return scores(test.labels, predicted) | {
        "calibration_error": error,
        "version": version,
        "cpu_seconds": time.process_time() - started,
    }


def _calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over five equal bins of confidence."""
    bins = np.array_split(np.argsort(confidence), 5)
    return float(100 * np.mean([abs(confidence[rows].mean() - right[rows].mean()) for rows in bins]))


def _summary(measured: pd.DataFrame) -> pd.DataFrame:
    lines = []
    for size, group in measured.groupby("size"):
        table = group.pivot_table("macro_f1", "corpus", "method")
        baseline = table[table[list(RECIPES)].mean().idxmax()]
        for method in [*RECIPES, *CLASSIFIERS]:
            gains = table[method] - baseline
            lines.append(
                {
                    "rows": size,
                    "method": method,
                    "macro_f1": table[method].mean(),
                    "gain": gains.mean(),
                    "margin_90": stats.t.ppf(0.95, len(gains) - 1) * gains.sem(),
                    "ahead_in": f"{(gains > 0).sum()} of {len(gains)}",
                    "calibration_error": group.loc[group["method"] == method, "calibration_error"].mean(),
                }
            )
    return pd.DataFrame(lines).round(2)
