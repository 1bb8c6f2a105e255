"""The routes of jobs."""

from collections.abc import Mapping
from io import BytesIO
from typing import Annotated, Any

from flask import Response, send_file, url_for
from flask_openapi.blueprint import APIBlueprint
from pydantic import BaseModel, Field, RootModel

from augguide.files import Upload
from augguide.locale import say
from augguide.models.card import check_exportable
from augguide.selection.result import RunResult
from augguide.workflows.options import PredictOptions
from augguide_api.http import schemas
from augguide_api.http.bodies import received
from augguide_api.http.context import API, answer, jobs
from augguide_api.jobs.folders import JobFolder
from augguide_api.jobs.models import Job
from augguide_api.jobs.predicting import Prediction
from augguide_api.options import KINDS, requested, tables_of
from augguide_api.problems import Failure, RefusalError, blaming

routes = APIBlueprint(
    "jobs", __name__, url_prefix=API, abp_tags=[{"name": "Jobs"}], abp_responses={"422": Failure, "default": Failure}
)
_A_FILE: dict[str, Any] = {"content": {"*/*": {"schema": {"description": "The file."}}}}
_JOB = schemas.body(
    *KINDS.values(),
    more={
        "kind": {"type": "string", "enum": list(KINDS), "description": "run if left out."},
        "export": {"type": "boolean", "description": "For run: also give export.zip, which predicts without augguide."},
        "settings": {"type": "object", "description": 'By technique or classifier, as in {"eda": {"copies": 4}}.'},
    },
    examples={
        "run": schemas.example(classifier="svm", budget=30),
        "augment": schemas.example(kind="augment", technique="eda", copies=2),
        "label": schemas.example(kind="label", classifier="svm", unlabelled=["Llegó roto", "Muy recomendable"]),
        "compare": schemas.example(kind="compare", technique=["eda", "typos"], classifier=["svm", "nb"]),
    },
)
_NEW_ROWS = schemas.body(
    PredictOptions, about="Texts to label.", examples={"rows": {"rows": [{"text": "Llegó roto"}, {"text": "Genial"}]}}
)


class JobList(RootModel[list[Job]]):
    pass


class JobPath(BaseModel):
    id: str


class FilePath(JobPath):
    name: str = Field(description="One of the job's `files`.", examples=["result.json"])


class Texts(BaseModel, extra="forbid"):
    texts: list[Annotated[str, Field(min_length=1, max_length=5000)]] = Field(
        min_length=1, max_length=100, examples=[["Llegó roto", "Muy recomendable"]]
    )


class Predictions(RootModel[list[Prediction]]):
    pass


def _done(job_id: str) -> Job:
    if (job := jobs().get(job_id)).status != "done":
        raise RefusalError(
            409, say("The job's status is {status}. Only a job that is done has a result.", status=job.status), "id"
        )
    return job


def download(job_id: str, name: str) -> Response:
    if name not in (files := _done(job_id).files):
        raise RefusalError(404, say("The job has no such file, only {names}.", names=", ".join(files)), "name")
    return send_file(jobs().folder(job_id).output / name, as_attachment=True)


def with_model(job_id: str) -> JobFolder:
    if _done(job_id).kind != "run":
        raise RefusalError(409, say("This job trained no model. Only a job of the kind run does."), "id")
    return jobs().folder(job_id)


def export_job(job_id: str) -> Job:
    with_model(job_id)
    run = jobs().get(job_id)
    assert isinstance(run.result, RunResult)
    with blaming("id"):
        check_exportable(aspects=bool(run.result.profile.aspects), multi_label=run.result.profile.multi_label)
    return jobs().export(run)


def _accepted(job: Job) -> Response:
    response = answer(job, 202)
    response.location = url_for(".job", id=job.id)
    return response


def predicted_file(job_id: str, upload: Upload, values: Mapping[str, Any]) -> Response:
    with jobs().uploads.scratch() as scratch:
        labelled = jobs().predictor.file(with_model(job_id), upload, requested(PredictOptions, values), scratch)
    return send_file(BytesIO(labelled.content), as_attachment=True, download_name=labelled.name)


@routes.post("/jobs", request_body=_JOB, responses={202: Job})
def submit() -> Response:
    """Queue a job
    A `run` checks the advice on the corpus and trains a model. An `augment` only adds rows. A `label` learns from
    the corpus and from the `unlabelled` texts, and labels those. A `compare` makes a table of techniques by
    classifiers, and takes several of each.
    """
    return _accepted(jobs().submit(*received(*tables_of(*KINDS.values()))))


@routes.get("/jobs", responses={200: JobList})
def all_jobs() -> Response:
    """List the jobs, the newest first"""
    return answer(JobList(jobs().all()))


@routes.get("/jobs/<id>", responses={200: Job})
def job(path: JobPath) -> Response:
    """Get a job's status, progress and result"""
    return answer(jobs().get(path.id))


@routes.delete("/jobs/<id>", responses={200: Job, 204: None})
def delete(path: JobPath) -> Response:
    """Cancel a job and delete its files
    An unfinished job stays listed as `cancelled`, with no text, until it is deleted again.
    """
    cancelled = jobs().delete(path.id)
    return answer(cancelled) if cancelled else Response(status=204)


@routes.post("/jobs/<id>/cancel", responses={200: Job})
def cancel(path: JobPath) -> Response:
    """Cancel a job, unless it has ended
    The answer's `status` tells which it was.
    """
    return answer(jobs().cancel(path.id))


@routes.get("/jobs/<id>/files/<name>", responses={200: _A_FILE})
def file(path: FilePath) -> Response:
    """Download one of a job's files"""
    return download(path.id, path.name)


@routes.post("/jobs/<id>/predict", responses={200: Predictions})
def predict(path: JobPath, body: Texts) -> Response:
    """Try a job's model on a few texts"""
    return answer(Predictions(jobs().predictor.texts(with_model(path.id), body.texts)))


@routes.post("/jobs/<id>/predict-file", request_body=_NEW_ROWS, responses={200: _A_FILE})
def predict_file(path: JobPath) -> Response:
    """Label a whole file with a job's model
    It comes back with the columns `predicted` and `confidence`.
    """
    values, files = received()
    return predicted_file(path.id, files["file"], values)


@routes.post("/jobs/<id>/export", responses={202: Job})
def export(path: JobPath) -> Response:
    """Export a job's model
    The answer is a new job, whose `export.zip` predicts without augguide.
    """
    return _accepted(export_job(path.id))
