"""Runs a spec into a results table, skipping the rows that it already has."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from statistics import fmean

from joblib import Parallel, delayed, parallel_config

from augguide.errors import AugguideError, unknown_name
from augguide.locale import say
from augguide.progress import notices, report
from augguide_benchmark.manifest import Entry, read_manifest
from augguide_benchmark.measuring import Job, corpus_of, is_as_today, measure, sample_of
from augguide_benchmark.results import append_results, write_results
from augguide_benchmark.spec import Spec
from augguide_rules.pipeline import Pipeline
from augguide_rules.table import Result, latest, read_results, spelt

_LEAST_GROWTH = 1.2


def _entries(spec: Spec, corpora: Path) -> list[Entry]:
    if spec.corpus:
        return [entry.model_copy(update={"file": corpora.resolve() / entry.file}) for entry in spec.corpus]
    manifest = read_manifest(corpora)
    for name in set(spec.corpora or ()).union(*(grid.corpora or () for grid in spec.grid)) - manifest.keys():
        raise unknown_name("corpus", name, manifest)
    return [manifest[name] for name in spec.corpora or manifest]


def _sizes(spec: Spec, entry: Entry) -> Iterator[int]:
    """The spec's sizes, as long as the corpus has clearly more rows for the next one."""
    available = len(sample_of(entry, max(spec.sizes), 0).train)
    previous = 0
    for size in sorted(spec.sizes):
        if available >= _LEAST_GROWTH * previous:
            yield size
        previous = size


def pending_jobs(spec: Spec, corpora: Path, results: list[Result]) -> list[Job]:
    """Breadth first, so that whatever part has finished covers all corpora alike."""
    known = {result.key: result for result in results}

    def is_current(entry: Entry, size: int, repeat: int, settings: str, pipeline: Pipeline) -> bool:
        run = (entry.name, size, repeat, pipeline.technique, settings, pipeline.classifier)
        result = known.get((*run, spelt(pipeline.classifier_settings), pipeline.class_weights))
        return result is not None and result.status != "failed" and is_as_today(result, pipeline, spec.overrides)

    cells = [(entry, size) for entry in _entries(spec, corpora) for size in _sizes(spec, entry)]
    largest, jobs = dict(cells), []
    words = {entry: fmean(len(text.split()) for text in corpus_of(entry).texts) for entry in largest}
    for repeat, (entry, size) in product(range(spec.repeats), cells):
        if repeat < spec.repeats_by_size.get(size, spec.repeats):
            # Grids that share a technique share a job, and so its rows.
            missing: dict[tuple[str, str], list[Pipeline]] = {}
            for settings, pipeline in spec.runs(entry.name, size, repeat, size == largest[entry], words[entry]):
                if not is_current(entry, size, repeat, settings, pipeline):
                    missing.setdefault((pipeline.technique, settings), []).append(pipeline)
            jobs += [Job(entry, size, repeat, *key, tuple(found), spec.overrides) for key, found in missing.items()]
    return jobs


@contextmanager
def _cluster(address: str) -> Iterator[None]:
    try:
        from distributed import Client
    except ImportError as error:
        raise AugguideError(
            say("--scheduler needs Dask. Install augguide with its extra: pip install '.[dask]'")
        ) from error
    try:
        client = Client(address)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise AugguideError(
            say("Cannot reach a Dask scheduler at {address}: {error}. Check --scheduler.", address=address, error=error)
        ) from error
    with client:
        if not (threads := client.nthreads()):  # type: ignore[no-untyped-call]
            raise AugguideError(
                say("The Dask cluster at {address} has no workers. Start one: dask worker {address}", address=address)
            )
        if max(threads.values()) > 1:
            notices.info(
                say(
                    "A Dask worker measures one run at a time. To use every core, start it with: dask worker "
                    "{address} --nworkers -1 --nthreads 1",
                    address=address,
                )
            )
        with parallel_config(backend="dask", n_jobs=-1):
            yield


def run_benchmark(
    spec: Spec, corpora: Path, table: Path, *, workers: int = 1, scheduler: str | None = None
) -> list[Result]:
    """Measure what `table` lacks, or has from an older version of a technique or classifier."""
    results = read_results(table) if table.exists() else []
    jobs = pending_jobs(spec, corpora, results)
    notices.info(
        say(
            "{table} has {count:,} rows; {other_count:,} are to be measured.",
            table=table,
            count=len(results),
            other_count=sum(len(job.pipelines) for job in jobs),
        )
    )
    try:
        table.parent.mkdir(parents=True, exist_ok=True)
        write_results(table, results)
    except OSError as error:
        raise AugguideError(
            say("Cannot write {table}: {strerror}. Give --results another path.", table=table, strerror=error.strerror)
        ) from error
    with _cluster(scheduler) if scheduler else parallel_config(n_jobs=workers):
        finished = Parallel(return_as="generator_unordered", batch_size=1)(delayed(measure)(job) for job in jobs)
        for done, rows in enumerate(finished, start=1):
            append_results(table, rows)
            results += rows
            report(say("Benchmark"), done, len(jobs))
    write_results(table, results)
    return latest(results)
