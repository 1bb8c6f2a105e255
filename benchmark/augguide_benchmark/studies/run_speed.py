"""A default `run` against the plain recipe's training, as whole processes in turn, with none of the texts cached.

The shipped examples' vectors are cached: a short run on the same classes comes first.
"""

import shutil
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pandas as pd

from augguide import read
from augguide.progress import hushed, track
from augguide.selection.result import RunResult
from augguide.splits import stratified_order
from augguide_benchmark.manifest import read_manifest
from augguide_benchmark.studies._processes import AUGGUIDE, cache_without_texts, measured, plain_recipe_script
from augguide_benchmark.studies._resumable import record


class Case(NamedTuple):
    corpora: tuple[str, ...]
    rows: int
    runs: int = 3
    options: tuple[str, ...] = ()


CASES = {
    "100 tweets": Case(("es-emoevales",), 100),
    "500 tweets": Case(("es-emoevales",), 500),
    "500 tweets in 3 classes": Case(("pt-tweets-mg",), 500, 1),
    "500 English tweets": Case(("en-airline",), 500, 1),
    "2,000 tweets": Case(("es-emoevales",), 2_000, 1),
    "20,000 short texts": Case(("en-mpqa", "en-sst2"), 20_000, 1),
    "770 questions in 77 classes": Case(("en-banking77",), 770, 1),
    "200 long texts": Case(("es-fakenews",), 200, 1),
    # The recipe takes each set of labels as a class.
    "500 texts with several labels": Case(("multilabel/es-xed.csv.gz",), 500, 1),
    "500 comments, --positive": Case(("es-offendes",), 500, 1, ("--positive", "offensive_person", "--recall", "0.9")),
    "500 titles, --ordinal": Case(("pt-b2w-titles",), 500, 1, ("--ordinal",)),
}
_ROWS_TO_WARM_UP = 40


def measure(corpora: Path, rows: Path) -> pd.DataFrame:
    manifest, recipe = read_manifest(corpora), plain_recipe_script(corpora)
    for name, case in track(list(CASES.items()), "Cases"):
        for run in range(case.runs):
            files = [manifest[corpus].file if corpus in manifest else corpora / corpus for corpus in case.corpora]
            record(rows, {"case": name, "run": run}, partial(_both, files, case, run, recipe))
    medians = pd.read_csv(rows).groupby("case", sort=False).median(numeric_only=True).drop(columns="run")
    return medians.assign(ratio=medians["seconds"] / medians["plain_seconds"]).round(2)


def _both(files: list[Path], case: Case, run: int, recipe: Path) -> dict[str, Any]:
    with hushed():
        table = pd.concat(pd.DataFrame({"text": one.texts, "label": one.labels}) for one in map(read, files))
    table = table.iloc[stratified_order(range(len(table)), list(table["label"]), run)]
    with TemporaryDirectory() as scratch:
        file, out, cache = Path(scratch, "rows.csv"), Path(scratch, "out"), cache_without_texts(Path(scratch, "cache"))
        command: list[str | Path] = ["env", f"AUGGUIDE_CACHE={cache}", AUGGUIDE, "run", file, "-o", out, *case.options]
        if not run:
            table.head(max(_ROWS_TO_WARM_UP, 2 * table["label"].nunique())).to_csv(file, index=False)
            measured(command)
            for folder in (out, cache / "vectors"):
                shutil.rmtree(folder, ignore_errors=True)
        table.head(case.rows).to_csv(file, index=False)
        ours, plain = measured(command), measured([sys.executable, recipe, "train", file, Path(scratch, "plain")])
        result = RunResult.model_validate_json((out / "result.json").read_bytes())
    return {
        **{name: ours[name] for name in ("seconds", "peak_mb")},
        **{f"plain_{name}": plain[name] for name in ("seconds", "peak_mb", "outcome")},
        "pipeline": str(result.pipeline),
        "left_out": sum(candidate.status != "finished" for candidate in result.candidates),
    }
