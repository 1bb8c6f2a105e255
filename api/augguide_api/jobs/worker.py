"""The process that does one job. A process of its own can be stopped at once, and gives all its memory back."""

import gc
import json
import logging
import os
import signal
import sys
import tempfile
import threading
import time
import traceback
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from filelock import FileLock

import augguide
from augguide.cache import keep_texts_in
from augguide.corpus import Corpus
from augguide.errors import AugguideError
from augguide.files import write_if_it_fits
from augguide.files.corpora import own_extension
from augguide.files.predictions import TOOL_EXTENSIONS
from augguide.locale import say, speaking
from augguide.models.run_folder import RESULT
from augguide.progress import listening, notices, report
from augguide.reports.augmentation import Summary
from augguide.selection.comparison import CompareResult
from augguide.selection.result import RunResult
from augguide.storage import flush
from augguide.workflows.augment import augment_corpus
from augguide.workflows.label import Labelling
from augguide.workflows.options import AugmentOptions, CompareOptions, RunOptions
from augguide_api.jobs.folders import JobFolder, remove
from augguide_api.jobs.models import Export, Outcome, Progress, Record
from augguide_api.options import corpus_of
from augguide_api.problems import UNEXPECTED, problem_of
from augguide_api.settings import limit_unpacking

_SECONDS_BETWEEN_REPORTS = 0.3
_USUALLY_NEEDED = ("clevercsv", "xlsxwriter", "simplemma", "sklearn.svm", "matplotlib.figure", "onnxruntime")
"""Imported while the worker waits for its job."""


class _Observer(logging.Handler):
    """Keeps the library's notices, and passes on its progress."""

    def __init__(self, folder: JobFolder) -> None:
        super().__init__()
        self._folder, self._reported = folder, 0.0
        self.notices: dict[str, None] = {}

    def emit(self, record: logging.LogRecord) -> None:
        self.notices[record.getMessage()] = None

    def __call__(self, step: str, done: int, total: int | None) -> None:
        if time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS or not done:
            self._folder.report(Progress(step=step, done=done, total=total))
            self._reported = time.monotonic()


def _run(corpus: Corpus, options: RunOptions, output: Path) -> RunResult:
    if (output / RESULT).exists():  # an earlier worker got this far
        return RunResult.model_validate_json((output / RESULT).read_bytes())
    result: RunResult = augguide.run(corpus, output, **options.given(), workbook=True)
    return result


def _compare(corpus: Corpus, options: CompareOptions, output: Path) -> CompareResult:
    if (output / RESULT).exists():
        return CompareResult.model_validate_json((output / RESULT).read_bytes())
    result: CompareResult = augguide.compare(corpus, output, **options.given())
    return result


def _augment(corpus: Corpus, options: AugmentOptions, output: Path) -> Summary:
    augmented = augment_corpus(corpus, options)
    for extension in {".csv", own_extension(corpus)}:
        augmented.write(output / f"augmented{extension}")
    write_if_it_fits(augmented.table(), output / "augmented.xlsx")
    return augmented.summary()


def _pack(folder: Path) -> None:
    with ZipFile(folder.with_suffix(".zip"), "w") as archive:
        for path in sorted(folder.rglob("*")):
            # Weights hardly shrink, and trying takes seconds.
            method = ZIP_STORED if path.suffix in (".safetensors", ".onnx", ".data") else ZIP_DEFLATED
            archive.write(path, path.relative_to(folder.parent), method)


def _export(run: JobFolder, output: Path) -> Export:
    report(say("Exporting the model"), 0, None)
    try:
        exported = augguide.load(run.output).export(output / "export", overwrite=True)
    except Exception:
        if run.record():
            raise
        raise AugguideError(say("The job that trained this model was deleted. Train it again to export it.")) from None
    _pack(output / "export")
    remove(output / "export")
    return Export(**exported.model_dump(exclude={"output"}), summary=exported.sentences())


def _downloads(output: Path) -> list[str]:
    report(say("Packing the downloads"), 0, None)
    for path in list(output.glob("[!.]*/")):
        _pack(path)
    for path in [*output.rglob("*"), output]:
        flush(path)
    return sorted(path.name for path in output.glob("[!.]*") if path.is_file())


def work(folder: JobFolder, record: Record) -> Outcome:
    output = folder.output
    if record.exports:
        output.mkdir(exist_ok=True)
        return Outcome(result=_export(JobFolder(folder.path.parent / record.exports), output), files=_downloads(output))
    files = folder.files(record)
    options = record.options.options(files)
    corpus = corpus_of(files["file"], options)
    if isinstance(options, RunOptions):
        trained = _run(corpus, options, output)
        if record.options.export:
            for sentence in _export(folder, output).summary:
                notices.info("%s", sentence)
        return Outcome(result=trained, files=_downloads(output))
    if isinstance(options, CompareOptions):
        return Outcome(result=_compare(corpus, options, output), files=_downloads(output))
    remove(output)  # what an earlier worker left
    output.mkdir()
    result: Summary | Labelling
    if isinstance(options, AugmentOptions):
        result = _augment(corpus, options, output)
    else:
        name = f"labelled{TOOL_EXTENSIONS[options.tool] if options.tool else '.csv'}"
        result = augguide.label(corpus, files["unlabelled"], output / name, **options.given())
    (output / RESULT).write_text(json.dumps(result.model_dump(), indent=2) + "\n", encoding="utf-8")
    return Outcome(result=result, files=_downloads(output))


def _outcome(folder: JobFolder, record: Record) -> Outcome:
    observer = _Observer(folder)
    notices.addHandler(observer)
    notices.setLevel(logging.INFO)
    notices.propagate = False
    try:
        with speaking(record.options.locale), listening(observer):
            outcome = work(folder, record)
    except Exception as error:
        if (problem := problem_of(error)) is UNEXPECTED:
            traceback.print_exc()
        outcome = Outcome(error=problem)
    return outcome.model_copy(update={"notices": list(observer.notices)})


def _listen(job_ids: "SimpleQueue[str]") -> None:
    """The server sends the job's id, and holds the other end of standard input until it dies, however it does."""
    while sent := os.read(sys.stdin.fileno(), 100):
        job_ids.put(sent.decode())
    os.killpg(os.getpid(), signal.SIGKILL)


def main(jobs: str, max_unpacked_mb: str) -> None:
    job_ids: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=[job_ids], daemon=True).start()
    limit_unpacking(int(max_unpacked_mb))
    for module in _USUALLY_NEEDED:
        if job_ids.empty():
            import_module(module)
    gc.freeze()
    folder = JobFolder(Path(jobs) / job_ids.get())
    # What a killed worker leaves in caches and temporary files is then deleted with the job.
    keep_texts_in(folder.cache)
    tempfile.tempdir = os.environ["TMPDIR"] = str(folder.path)
    with FileLock(folder.lock):  # a killed server's worker may still be on its way out
        if (record := folder.record()) and not folder.outcome():
            folder.finish(_outcome(folder, record))
    os._exit(0)  # the next job need not wait while Python takes its modules apart


if __name__ == "__main__":
    main(*sys.argv[1:])
