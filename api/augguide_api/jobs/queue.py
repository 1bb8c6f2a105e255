"""The durable queue. DBOS keeps the order in SQLite, and starts again what a crash cut short. It holds no text."""

import json
import logging
import re
import subprocess
import threading
import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, get_args

from dbos import DBOS, DBOSPortableJSONSerializer, SetWorkflowID, WorkflowStatus
from dbos import error as dbos_errors
from filelock import FileLock, Timeout
from sqlalchemy import URL

from augguide import AugguideError
from augguide.files import Upload
from augguide.locale import current, say, speaking, translatable
from augguide_api.jobs.admission import admitted
from augguide_api.jobs.folders import ID_PATTERN, JobFolder, Uploads, new_id, remove
from augguide_api.jobs.models import Job, JobKind, Outcome, Progress, Record, Status
from augguide_api.jobs.predicting import Predictor
from augguide_api.jobs.workers import Workers
from augguide_api.options import JobRequest, filled
from augguide_api.problems import Problem, RefusalError
from augguide_api.settings import Settings

_QUEUE = "jobs"
# DBOS resumes only work of its own version, and by default each change to the code makes a new one.
_STORE_VERSION = "1"
_WORKER_LIVES, _SERVER_LIVES = 3, 10
_GRACE_SECONDS = 60
_UNFINISHED: dict[str, Status] = {"ENQUEUED": "queued", "PENDING": "running"}
_CUT_SHORT = Problem(
    status=500,
    message=translatable(
        "The server stopped during this job too often, or could not write to its disk. Send the job again."
    ),
)
_DEADLY = Problem(
    status=500,
    message=translatable(
        "The worker died each time that it tried this job, most likely for lack of memory. "
        "Send fewer rows, or choose a lighter classifier such as svm."
    ),
)


def _fingerprint(source_id: str, request: JobRequest, files: Mapping[str, Upload]) -> str:
    tables = {field: (upload.name, sha256(upload.content).hexdigest()) for field, upload in files.items()}
    return sha256(json.dumps([source_id, request.model_dump(), tables], sort_keys=True).encode()).hexdigest()


def _is_news(entry: logging.LogRecord) -> bool:
    """A job may be deleted in the moment before its workflow returns."""
    return not (entry.exc_info and isinstance(entry.exc_info[1], dbos_errors.DBOSNonExistentWorkflowError))


class Jobs:
    """One process has one of these, as DBOS is a singleton."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._root = settings.data_dir / "jobs"
        self._changing = threading.Lock()
        self._workers = Workers(self._root, settings.max_unpacked_mb)
        self.predictor = Predictor(settings.max_predict_rows)
        self._ownership = FileLock(settings.data_dir / "server.lock", timeout=3)
        try:
            settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._ownership.acquire()
            self._root.mkdir(mode=0o700, exist_ok=True)
            self.uploads = Uploads(settings.data_dir / "uploads", settings.upload_seconds)
        except OSError as error:
            cause = say("another server is using it") if isinstance(error, Timeout) else error.strerror
            raise AugguideError(
                say(
                    "Cannot keep jobs in {data_dir}: {cause}. Choose another --data-dir.",
                    data_dir=settings.data_dir,
                    cause=cause,
                )
            ) from error
        self._workers.prepare()
        self._launch()
        threading.Thread(target=self._expire_uploads, daemon=True).start()

    def _launch(self) -> None:
        DBOS(
            config={
                "name": "augguide",
                "system_database_url": str(
                    URL.create("sqlite", database=str(self._settings.data_dir / "queue.sqlite"))
                ),
                "application_version": _STORE_VERSION,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "ERROR",
            }
        )

        def workflow_of(kind: JobKind) -> Callable[[str], None]:
            @DBOS.workflow(name=kind, max_recovery_attempts=_SERVER_LIVES)
            def workflow(job_id: str) -> None:
                self._see_through(job_id)

            return workflow

        self._workflows = {kind: workflow_of(kind) for kind in get_args(JobKind)}
        DBOS.logger.addFilter(_is_news)
        DBOS.launch()
        DBOS.register_queue(_QUEUE, worker_concurrency=1, polling_interval_sec=0.2)
        # A crash between the folder and the queue leaves a job half accepted, or half deleted.
        kept = {job.id for job in self.all() if job.status != "cancelled"}
        for path in self._root.iterdir():
            if re.fullmatch(ID_PATTERN, path.name) and path.name not in kept:
                remove(path)

    def _expire_uploads(self) -> None:
        while True:
            try:
                self.uploads.expire()
            except OSError:
                logging.getLogger(__name__).exception("Could not remove an old upload")
            time.sleep(min(60, self._settings.upload_seconds / 2))

    def _see_through(self, job_id: str) -> None:
        """Start workers until one ends the job. It is safe to repeat, as the outcome is written once."""
        folder = self.folder(job_id)
        problem = _DEADLY
        for _ in range(_WORKER_LIVES):
            with self._changing:
                if not (record := folder.record()) or folder.outcome():
                    break
                worker = self._workers.start(job_id)
            try:
                worker.wait(seconds := 2 * self._settings.max_budget + _GRACE_SECONDS)
            except subprocess.TimeoutExpired:
                with speaking(record.options.locale):
                    message = say(
                        "The job was stopped after {seconds:,} seconds, the limit. Send fewer rows.", seconds=seconds
                    )
                problem = Problem(status=422, message=message)
                break
            finally:
                with self._changing:
                    self._workers.kill(job_id)
        with self._changing:
            if folder.record() and not folder.outcome():
                folder.finish(Outcome(error=problem))
            self._workers.prepare()

    def _entries(self, **which: Any) -> list[WorkflowStatus]:
        return DBOS.list_workflows(sort_desc=True, load_input=False, load_output=False, **which)

    def _check_room(self) -> None:
        unfinished = sum(self._job(entry).is_unfinished for entry in self._entries(status=list(_UNFINISHED)))
        if unfinished >= self._settings.max_jobs:
            raise RefusalError(429, say("The queue is full. Try again when a job has ended."))

    def _job(self, entry: WorkflowStatus) -> Job:
        folder = self.folder(entry.workflow_id)
        record, outcome = folder.record(), folder.outcome()
        status: Status
        if not record:
            status, outcome = "cancelled", None
        elif not outcome and entry.status in _UNFINISHED:
            status = _UNFINISHED[entry.status]
        else:
            outcome = outcome or Outcome(error=_CUT_SHORT)
            status = "failed" if outcome.error else "done"
        return Job(
            **dict(outcome or Outcome()),
            id=entry.workflow_id,
            kind=entry.name,
            status=status,
            created=datetime.fromtimestamp((entry.created_at or 0) // 1000, UTC),
            name=record.names["file"] if record else None,
            options=record.asked if record else {},
            locale=record.options.locale if record else None,
            progress=(folder.progress() or Progress()) if status == "running" else None,
        )

    def folder(self, job_id: str) -> JobFolder:
        return JobFolder(self._root / job_id)

    def _sent_before(self, fingerprint: str | None) -> Job | None:
        for entry in self._entries() if fingerprint else ():
            record = self.folder(entry.workflow_id).record()
            if record and record.fingerprint == fingerprint and not (job := self._job(entry)).error:
                return job
        return None

    def submit(self, values: Mapping[str, Any], files: Mapping[str, Upload], upload_id: str | None = None) -> Job:
        """When it returns, the job is on the disk. The same request on one of the pages' uploads gives the same job."""
        if not upload_id:
            self._check_room()
        request = admitted({"locale": current.get()} | filled(values), files, self._settings)
        names = {field: upload.name for field, upload in files.items()}
        fingerprint = _fingerprint(upload_id, request, files) if upload_id else None
        record = Record(options=request, names=names, upload=upload_id, fingerprint=fingerprint)
        return self._enqueue(request.kind, record, files)

    def export(self, run: Job) -> Job:
        """It is a job of its own, as the model may have to be trained again. Asking twice gives the same one."""
        request = JobRequest(locale=current.get())
        fingerprint = _fingerprint(run.id, request, {})
        record = Record(options=request, names={"file": run.name or ""}, fingerprint=fingerprint, exports=run.id)
        return self._enqueue("export", record, {})

    def _enqueue(self, kind: JobKind, record: Record, files: Mapping[str, Upload]) -> Job:
        folder = self.folder(job_id := new_id())
        try:
            folder.create(record, files)
            with self._changing, SetWorkflowID(job_id):
                if earlier := self._sent_before(record.fingerprint):
                    remove(folder.path)
                    return earlier
                self._check_room()
                DBOS.enqueue_workflow(_QUEUE, self._workflows[kind], job_id)
        except Exception:
            remove(folder.path)
            raise
        return self.get(job_id)

    def all(self) -> list[Job]:
        """The newest first."""
        return [self._job(entry) for entry in self._entries()]

    def get(self, job_id: str) -> Job:
        for entry in self._entries(workflow_ids=[job_id]):
            return self._job(entry)
        raise RefusalError(404, say("There is no such job. It may have been deleted."), "id")

    def cancel(self, job_id: str) -> Job:
        """Stop an unfinished job and remove its files. It stays listed. One that has ended is left as it is."""
        with self._changing:
            return self._cancel(job_id)

    def _cancel(self, job_id: str) -> Job:
        if self.get(job_id).is_unfinished:
            self._workers.kill(job_id)
            if not (folder := self.folder(job_id)).outcome():  # it may have ended just now
                folder.delete()  # its workflow finds no record, and ends
        return self.get(job_id)

    def delete(self, job_id: str) -> Job | None:
        """Remove all its files. A job that this cuts short stays listed as cancelled, and is returned."""
        with self._changing:
            if self.get(job_id).is_unfinished and (job := self._cancel(job_id)).status == "cancelled":
                return job
            # The files go first, so that deleting works on a full disk.
            (folder := self.folder(job_id)).delete()
            self.predictor.forget(folder)
            DBOS.delete_workflow(job_id)
            return None
