"""What each setting of `eda` and `back-translation` adds to class weights, from the spec `defaults`."""

from pathlib import Path

import pandas as pd

from augguide_benchmark.runner import run_benchmark
from augguide_benchmark.spec import read_spec


def measure(corpora: Path, rows: Path) -> pd.DataFrame:
    table = pd.DataFrame(map(dict, run_benchmark(read_spec("defaults"), corpora, rows)))
    scores = table.pivot_table("macro_f1", ["classifier", "size", "corpus"], ["technique", "settings"])
    gains = scores.drop(columns="none", level=0).sub(scores["none", ""], axis=0)
    return gains.groupby(["classifier", "size"]).mean().T.round(2)
