import json
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

import pandas as pd
import pytest

from augguide.classifiers.ensemble import Ensemble
from augguide.classifiers.nb import NaiveBayes
from augguide.techniques import NAMES
from augguide.techniques.aeda import Aeda
from augguide_benchmark import measuring, runner
from augguide_benchmark.manifest import Entry
from augguide_benchmark.measuring import is_as_today, measure, sample_of, versions
from augguide_benchmark.results import write_results
from augguide_benchmark.runner import pending_jobs, run_benchmark
from augguide_benchmark.spec import read_spec
from augguide_benchmark.studies import older_rows
from augguide_rules.effects import pipeline_of
from augguide_rules.guide import shipped_guide
from augguide_rules.pipeline import Pipeline
from augguide_rules.table import SHIPPED, read_results

PROGRAMS = Path(sys.executable).parent


@pytest.fixture(scope="module")
def spec(corpora):
    return read_spec(str(corpora / "spec.toml"))


@pytest.fixture(scope="module")
def rows(spec, corpora, tmp_path_factory):
    return run_benchmark(spec, corpora, tmp_path_factory.mktemp("table") / "results.csv")


def untimed(rows):
    return [row.model_dump(exclude={"cpu_seconds", "vector_seconds"}) for row in rows]


def start(corpora, table, *options):
    arguments = ["benchmark", "run", corpora / "spec.toml", "--corpora", corpora, "-o", table, *options]
    return subprocess.Popen([PROGRAMS / "augguide", *arguments])


def wait_for_rows(table, count, process):
    while not table.exists() or len(read_results(table)) < count:
        assert process.poll() is None
        time.sleep(0.02)


def test_there_is_a_row_for_each_corpus_size_repeat_and_pipeline(rows):
    assert Counter(row.size for row in rows) == {40: 128, 120: 128}
    assert {(row.corpus, row.technique) for row in rows if row.status != "ok"} == {("mine0", "label-names")}
    assert {row.status for row in rows} == {"ok", "not applicable"}


def test_a_spec_can_spare_large_samples_and_long_texts(spec, corpora):
    (grid,) = spec.grid
    grids = [
        grid.model_copy(update={"techniques": [name], "most_words": most}) for name, most in [("none", 99), ("eda", 2)]
    ]
    jobs = pending_jobs(spec.model_copy(update={"repeats_by_size": {120: 1}, "grid": grids}), corpora, [])
    assert {(job.size, job.repeat, job.technique) for job in jobs} == {
        (40, 0, "none"),
        (40, 1, "none"),
        (120, 0, "none"),
    }


def test_grids_may_overlap_and_have_fewer_repeats(spec, corpora):
    (grid,) = spec.grid
    once = grid.model_copy(update={"repeats": 1})
    whole = pending_jobs(spec, corpora, [])
    assert pending_jobs(spec.model_copy(update={"grid": [once, grid]}), corpora, []) == whole
    first = pending_jobs(spec.model_copy(update={"grid": [once]}), corpora, [])
    assert first == [job for job in whole if job.repeat == 0] != whole


def test_a_killed_run_loses_no_row_and_goes_on(corpora, spec, rows, tmp_path):
    with start(corpora, table := tmp_path / "results.csv") as process:
        wait_for_rows(table, 40, process)
        process.kill()
    kept = read_results(table)
    assert 40 <= len(kept) < len(rows)
    finished = run_benchmark(spec, corpora, table)
    assert all(row in finished for row in kept)
    assert untimed(finished) == untimed(rows)


def test_a_new_version_reruns_its_own_rows_and_a_failure_is_recorded(corpora, spec, rows, tmp_path, monkeypatch):
    assert pending_jobs(spec, corpora, rows) == []
    write_results(table := tmp_path / "results.csv", rows)
    monkeypatch.setattr(Aeda, "version", Aeda.version + 1)
    monkeypatch.setattr(NaiveBayes, "train", lambda *_: 1 / 0)
    changed = [row for row in run_benchmark(spec, corpora, table) if row not in rows]
    assert {(row.technique, row.classifier, row.status, row.reason[:17]) for row in changed} == {
        ("aeda", "svm", "ok", ""),
        ("aeda", "nb", "failed", "ZeroDivisionError"),
    }


def test_a_dask_cluster_gives_equal_rows_though_a_worker_is_killed(corpora, rows, tmp_path):
    from distributed import LocalCluster

    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        worker = [PROGRAMS / "dask", "worker", cluster.scheduler_address, "--no-nanny", "--no-dashboard"]
        workers = [subprocess.Popen([*worker, "--nthreads=1", "--host=127.0.0.1"]) for _ in range(2)]
        try:
            cluster.wait_for_workers(2)
            with start(corpora, table := tmp_path / "results.csv", "--scheduler", cluster.scheduler_address) as process:
                wait_for_rows(table, 60, process)
                workers[0].kill()
                assert len(read_results(table)) < len(rows)
        finally:
            for each in workers:
                each.kill()
                each.wait()
    assert process.returncode == 0
    assert untimed(read_results(table)) == untimed(rows)


def test_a_dask_cluster_without_workers_is_explained(corpora, command, tmp_path):
    from distributed import LocalCluster

    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        options = ["--corpora", corpora, "-o", tmp_path / "results.csv", "--scheduler", cluster.scheduler_address]
        code, _, error = command("benchmark", "run", corpora / "spec.toml", *options)
    assert (code, "has no workers" in error) == (1, True)


def test_own_corpora_enlarge_the_evidence(command, rows, example_file, tmp_path):
    write_results(table := tmp_path / "results.csv", rows)
    _, output, _ = command("recommend", example_file, "--classifier", "svm", "--results", table, "--json")
    assert max(item["families"] for item in json.loads(output)["recommendations"]) == shipped_guide().scope.families + 4


@pytest.mark.parametrize(
    "name", [file.name.removesuffix(".toml") for file in (files("augguide_benchmark") / "specs").iterdir()]
)
def test_shipped_specs_name_what_exists(shared, name):
    spec = read_spec(name)
    corpora = {entry["name"] for entry in json.loads((shared / "corpora" / "manifest.json").read_bytes())}
    assert corpora >= set(spec.corpora or ())
    assert set(NAMES) >= {technique for grid in spec.grid for technique in grid.techniques}


@pytest.fixture(scope="module")
def shipped():
    return read_results(SHIPPED)


@pytest.mark.parametrize(
    "name",
    ["core", "edits", "encoders", "pool", "networks-paper", "networks", "transformer-paper", "transformer", "others"],
)
def test_the_shipped_table_has_every_run_of_its_specs(shared, shipped, name, monkeypatch):
    monkeypatch.setattr(runner, "is_as_today", lambda *_: True)  # the next test is about that
    assert pending_jobs(read_spec(name), shared / "corpora", shipped) == []


def test_a_shipped_row_is_current_or_its_changes_were_checked(shipped):
    checked = older_rows.summarise(Path(__file__).parents[2] / "benchmark" / "measurements" / "older-rows.csv")
    for row in {
        (row.technique, row.technique_version, row.classifier, row.classifier_version, row.engine): row
        for row in shipped
    }.values():
        changes = older_rows.changes_since(row)
        assert checked.loc[changes, "may_stay"].all()
        assert changes or is_as_today(row, pipeline_of(row), {})


@pytest.mark.parametrize(
    ("part", "name", "stale"),
    [
        (Ensemble, "version", {("self-training", "svm"), ("none", "ensemble")}),
        (measuring, "ENCODING_VERSION", {("self-training", "svm"), ("examples", "svm"), ("none", "ensemble")}),
    ],
)
def test_a_version_covers_the_teacher_and_the_encoder(part, name, stale, monkeypatch):
    forms = [("none", "svm"), ("eda", "svm"), ("self-training", "svm"), ("examples", "svm"), ("none", "ensemble")]
    pipelines = {form: Pipeline(technique=form[0], classifier=form[1], class_weights=True) for form in forms}
    before = {form: versions(pipeline) for form, pipeline in pipelines.items()}
    monkeypatch.setattr(part, name, getattr(part, name) + 1)
    assert {form for form, pipeline in pipelines.items() if versions(pipeline) != before[form]} == stale


def test_a_row_with_other_settings_than_the_spec_has_is_measured_again(spec, corpora, tmp_path):
    (grid,) = spec.grid
    small = spec.model_copy(update={"sizes": [40], "grid": [grid.model_copy(update={"techniques": ["aeda"]})]})
    cheaper = small.model_copy(update={"overrides": {"aeda": {"share": 0.5}}})
    rows = run_benchmark(cheaper, corpora, tmp_path / "results.csv")
    assert pending_jobs(cheaper, corpora, rows) == []
    assert pending_jobs(small, corpora, rows) == pending_jobs(small, corpora, [])


def test_threads_are_not_charged_for_each_other(spec, corpora):
    jobs = [job for job in pending_jobs(spec, corpora, []) if job.size == 120][:16]
    started = time.process_time()
    with ThreadPoolExecutor(4) as threads:
        rows = [row for found in threads.map(measure, jobs) for row in found if row.technique == "none"]
    assert 0 < sum(row.cpu_seconds for row in rows) <= time.process_time() - started + 0.005 * len(rows)


def test_published_test_rows_stay_out_of_the_benchmark(corpora, tmp_path):
    table = pd.read_csv(corpora / "1.csv")
    (tmp_path / "fewshot").mkdir()
    table.to_csv(tmp_path / "mine.csv", index=False)
    table[:50].assign(split="test").to_csv(tmp_path / "fewshot" / "mine.csv", index=False)
    split = sample_of(Entry(name="mine", file=tmp_path / "mine.csv", family="own", language="es"), 40, 0)
    assert min(row for part in split for row in part) == 50


def test_a_table_of_format_1_opens_whole_and_is_continued(tmp_path):
    stored = Path(__file__).parent / "format-1.csv"
    rows, cells = read_results(stored), pd.read_csv(stored, dtype=str, keep_default_na=False)
    write_results(again := tmp_path / "results.csv", rows)
    rewritten = pd.read_csv(again, dtype=str, keep_default_na=False)
    assert set(rewritten["format"]) == {"2"}
    assert rewritten[cells.columns[1:]].equals(cells[cells.columns[1:]])
    assert read_results(again) == rows
