"""Whether the shipped rows of an earlier version may stay: some are measured again, on the same samples and seeds.

A change is a technique or a classifier whose version has risen. It is checked on rows in which nothing else changed,
at the smallest size of the twelve families that cost the least.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path

import pandas as pd

from augguide.progress import track
from augguide_benchmark import measuring
from augguide_benchmark.manifest import Entry, read_manifest
from augguide_benchmark.studies._resumable import record
from augguide_rules.effects import pipeline_of
from augguide_rules.intervals import mean_interval
from augguide_rules.table import SHIPPED, Result, read_results

LEAST_FAMILIES, MOST_POINTS = 10, 0.3
_FAMILIES, _REPEATS, _SECONDS_A_FAMILY = 12, 2, 25


def changes_since(row: Result) -> list[str]:
    today = measuring.versions(pipeline_of(row))
    then = {part: getattr(row, f"{part}_version") for part in ("technique", "classifier")}
    return [
        f"{getattr(row, part)} {version} to {today[f'{part}_version']}"
        for part, version in then.items()
        if version != today[f"{part}_version"]
    ]


def _seconds(row: Result) -> float:
    return row.cpu_seconds or 0


def _of_family(rows: Sequence[Result]) -> list[Result]:
    smallest = min(row.size for row in rows)
    corpus = min((row for row in rows if row.size == smallest), key=_seconds).corpus
    own = [row for row in rows if (row.corpus, row.size) == (corpus, smallest) and row.repeat < _REPEATS]
    own.sort(key=lambda row: (row.repeat, row.technique != "none", row.class_weights))
    spent = accumulate(map(_seconds, own), initial=0.0)
    return [row for row, before in zip(own, spent, strict=False) if before < _SECONDS_A_FAMILY]


def to_check(results: Iterable[Result]) -> Iterator[tuple[str, Result]]:
    found: dict[str, dict[str, list[Result]]] = defaultdict(lambda: defaultdict(list))
    for row in results:
        if row.status == "ok" and len(changes := changes_since(row)) == 1:
            found[changes[0]][row.family].append(row)
    for change, by_family in sorted(found.items()):
        # Those with the most classifiers come first, since a change may move one of them alone.
        chosen = sorted(
            map(_of_family, by_family.values()),
            key=lambda rows: (-len({row.classifier for row in rows}), sum(map(_seconds, rows))),
        )
        yield from ((change, row) for rows in chosen[:_FAMILIES] for row in rows)


def _again(row: Result, entry: Entry) -> dict[str, float | None]:
    job = measuring.Job(entry, row.size, row.repeat, row.technique, row.settings, (pipeline_of(row),), {})
    return {"then": row.macro_f1, "now": measuring.measure(job)[0].macro_f1}


def summarise(rows: Path) -> pd.DataFrame:
    table = pd.read_csv(rows).assign(moved=lambda found: found["now"] - found["then"])
    by_change = table.groupby(["change", "family"])["moved"].mean().groupby("change")
    summary = pd.DataFrame({"families": by_change.count(), "moved": by_change.mean()})
    return summary.round(2).assign(
        interval=by_change.agg(lambda found: "{:+.2f} to {:+.2f}".format(*mean_interval(list(found)))),
        may_stay=(summary["families"] >= LEAST_FAMILIES) & (summary["moved"].abs() < MOST_POINTS),
    )


def measure(corpora: Path, rows: Path) -> pd.DataFrame:
    manifest = read_manifest(corpora)
    for change, row in track(list(to_check(read_results(SHIPPED))), "Runs"):
        run = row.model_dump(include={"corpus", "family", "size", "repeat", "technique", "classifier", "class_weights"})
        record(rows, {"change": change} | run, partial(_again, row, manifest[row.corpus]))
    return summarise(rows)
