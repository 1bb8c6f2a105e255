"""`recommend` on 2,000 rows against merely importing nlpaug's word augmenters, as whole processes in turn."""

import sys
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from augguide_benchmark.manifest import read_manifest
from augguide_benchmark.studies._processes import AUGGUIDE, measured
from augguide_benchmark.studies._resumable import record

CORPUS = "es-emoevales"
_ROWS, _RUNS = 2_000, 7


def measure(corpora: Path, rows: Path) -> pd.DataFrame:
    with TemporaryDirectory() as folder:
        file = Path(folder) / "corpus.csv"
        read_manifest(corpora)[CORPUS].read().table.head(_ROWS).to_csv(file, index=False)
        commands = {
            "recommend": [AUGGUIDE, "recommend", str(file)],
            "import nlpaug": [sys.executable, "-c", "import nlpaug.augmenter.word"],
        }
        for run, name in product(range(_RUNS), commands):
            record(rows, {"run": run, "command": name}, partial(measured, commands[name]))
    medians = pd.read_csv(rows).groupby("command")[["seconds"]].median()
    return medians.assign(ratio=medians["seconds"] / medians["seconds"]["import nlpaug"]).round(2)
