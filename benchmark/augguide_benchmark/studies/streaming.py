"""Time and memory of `predict` and `label` on 100,000 and 1,000,000 made-up tweets, beside `pandas.read_csv`."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from augguide_benchmark.studies._processes import AUGGUIDE, measured, write_tweets
from augguide_benchmark.studies._resumable import record

SIZES = (100_000, 1_000_000)


def measure(corpora: Path, rows: Path) -> pd.DataFrame:
    with TemporaryDirectory() as name:
        labelled, pool, model, output = (Path(name, file) for file in ("labelled.csv", "pool.csv", "run", "out.csv"))
        write_tweets(labelled, 500)
        fixed = ["--classifier", "svm", "--technique", "none"]
        subprocess.run([AUGGUIDE, "run", labelled, "-o", model, *fixed], check=True, capture_output=True)
        label: list[str | Path] = [AUGGUIDE, "label", labelled, "--unlabelled", pool, "-o", output, "--classifier=nb"]
        commands: dict[str, list[str | Path]] = {
            "pandas": [sys.executable, "-c", "import pandas, sys; pandas.read_csv(sys.argv[1])", pool],
            "predict": [AUGGUIDE, "predict", model, pool, "-o", output],
            "label": label,
            "label in windows": [*label, "--time=date", "--window=30d"],
        }
        for size in SIZES:
            write_tweets(pool, size, dated=True)
            for program, command in commands.items():
                record(rows, {"rows": size, "program": program}, partial(measured, command))
    table = pd.read_csv(rows)
    peer = table[table["program"] == "pandas"].set_index("rows")
    ratios = {
        f"{figure}_ratio": table[figure] / table["rows"].map(peer[figure]) for figure in ("cpu_seconds", "peak_mb")
    }
    return table.assign(**ratios).round(1)
