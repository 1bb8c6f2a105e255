"""The routes of jobs."""

from threading import Lock
from typing import Annotated

from flask import Response, send_file, url_for
from flask_openapi.blueprint import APIBlueprint
from pydantic import BaseModel, Field, RootModel

import augguide
from augguide_api.http.bodies import described, received
from augguide_api.http.context import API, answer, jobs
from augguide_api.jobs.models import Job
from augguide_api.options import JobOptions
from augguide_api.problems import Failure, RefusalError, blaming

routes = APIBlueprint(
    "jobs", __name__, url_prefix=API, abp_tags=[{"name": "Jobs"}], abp_responses={"422": Failure, "default": Failure}
)
_predicting = Lock()
_A_FILE = {"content": {"*/*": {"schema": {"type": "string", "format": "binary"}}}}


class JobList(RootModel[list[Job]]):
    pass


class JobPath(BaseModel):
    id: str


class FilePath(JobPath):
    name: str = Field(description="One of the job's `files`.")


class Texts(BaseModel, extra="forbid"):
    texts: list[Annotated[str, Field(min_length=1, max_length=5000)]] = Field(min_length=1, max_length=100)


class Prediction(BaseModel):
    text: str
    predicted: str
    confidence: float


class Predictions(RootModel[list[Prediction]]):
    pass


def _done(job_id: str) -> Job:
    if (job := jobs().get(job_id)).status != "done":
        raise RefusalError(409, f"The job's status is {job.status}. Only a job that is done has a result.", "id")
    return job


def download(job_id: str, name: str) -> Response:
    if name not in (files := _done(job_id).files):
        raise RefusalError(404, f"The job has no such file, only {', '.join(files)}.", "name")
    return send_file(jobs().folder(job_id).output / name, as_attachment=True)


def predictions(job_id: str, given: Texts) -> list[Prediction]:
    if _done(job_id).kind != "run":
        raise RefusalError(409, "This job trained no model. Only a job of the kind run does.", "id")
    # One at a time, as each loads a model into the server.
    with _predicting, blaming("texts"):
        table = augguide.load(jobs().folder(job_id).output).predict(given.texts)
    return [Prediction.model_validate(row) for row in table.to_dict("records")]


@routes.post("/jobs", request_body=described(JobOptions, "test", "unlabelled"), responses={202: Job})
def submit() -> Response:
    """Queue a job
    A `run` checks the advice on the corpus and trains a model. An `augment` only adds rows.
    """
    job = jobs().submit(*received(JobOptions, "test", "unlabelled"))
    response = answer(job, 202)
    response.location = url_for(".job", id=job.id)
    return response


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


@routes.get("/jobs/<id>/files/<name>", responses={200: _A_FILE})
def file(path: FilePath) -> Response:
    """Download one of a job's files"""
    return download(path.id, path.name)


@routes.post("/jobs/<id>/predict", responses={200: Predictions})
def predict(path: JobPath, body: Texts) -> Response:
    """Try a job's model on a few texts"""
    return answer(Predictions(predictions(path.id, body)))
