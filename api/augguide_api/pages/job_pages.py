"""The list of jobs, and each job's progress and result."""

import json
from contextlib import suppress

from flask import Blueprint, Response, redirect, request, url_for
from werkzeug import Response as Redirect

from augguide.files import Upload
from augguide.locale import say
from augguide.reports.comparison import wording
from augguide.reports.summary import summary_of
from augguide.selection.result import RunResult
from augguide.workflows.options import PredictionsOptions, PredictOptions, ProfileOptions
from augguide_api.http.bodies import uploads
from augguide_api.http.context import jobs
from augguide_api.http.jobs import Texts, download, export_job, predicted_file, with_model
from augguide_api.options import fields_of
from augguide_api.pages.forms import form_fields
from augguide_api.pages.rendering import page
from augguide_api.problems import Problem, RefusalError, validated

routes = Blueprint("job_pages", __name__, url_prefix="/jobs")
routes.add_app_template_filter(wording.figures)

# The report brings its own styles and pictures. It may run nothing and fetch nothing.
_REPORT_POLICY = (
    "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"
)


@routes.get("")
def all_jobs() -> Response:
    return page("jobs.html", jobs=jobs().all())


@routes.app_template_global()
def advice_url(job_id: str) -> str | None:
    """The page that the job was started from, while its upload is kept."""
    record = jobs().folder(job_id).record()
    if not (record and record.upload and jobs().uploads.has(record.upload)):
        return None
    given = record.options.given
    reading = {name: given[name] for name in fields_of(ProfileOptions) if name in given}
    return url_for("corpus.advice", upload_id=record.upload, **reading)


@routes.app_template_global()
def model_url(job_id: str) -> str | None:
    """The page of the job whose model this one exports, while that is kept."""
    record = jobs().folder(job_id).record()
    if not (record and record.exports and jobs().folder(record.exports).record()):
        return None
    return url_for("job_pages.job", job_id=record.exports)


def _job_page(job_id: str, problem: Problem | None = None) -> Response:
    found = jobs().get(job_id)
    return page(
        "job.html",
        problem.status if problem else 200,
        job=found,
        problem=problem,
        comparison=wording,
        tool_fields=[field for field in form_fields("label", {}, ()) if field.name in PredictionsOptions.model_fields],
        summary=summary_of(found.result) if isinstance(found.result, RunResult) else [],
        tried=jobs().predictor.attempted(jobs().folder(job_id), request.args.get("tried")),
    )


def _new_texts() -> Upload:
    upload, pasted = uploads("file").get("file"), request.form.get("pasted", "").strip()
    if bool(upload) == bool(pasted):
        raise RefusalError(422, say("Choose a file or paste some texts: one of the two."), "file")
    # As JSON Lines, so that no comma is taken for a column's end and no first line for a header.
    lines = (json.dumps({"text": line}) for line in pasted.splitlines())
    return upload or Upload("pasted", "\n".join(lines).encode())


@routes.route("/<job_id>", methods=["GET", "POST"])
def job(job_id: str) -> Response | Redirect:
    if request.method != "POST":
        return _job_page(job_id)
    folder = with_model(job_id)
    try:
        if "sentence" not in request.form:
            values = {name: request.form.get(name) for name in fields_of(PredictOptions)}
            return predicted_file(job_id, _new_texts(), values)
        (sentence,) = validated(Texts, {"texts": [request.form["sentence"]]}).texts
        # The answer has an address of its own, so that Back, reloading and the language link work.
        return redirect(
            url_for(".job", job_id=job_id, tried=jobs().predictor.attempt(folder, sentence), _anchor="try"), 303
        )
    except RefusalError as refusal:
        return _job_page(job_id, refusal.problem)


@routes.get("/<job_id>/report")
def report(job_id: str) -> Response:
    response = download(job_id, "report.html")
    del response.headers["Content-Disposition"]
    response.headers["Content-Security-Policy"] = _REPORT_POLICY
    return response


@routes.post("/<job_id>/export")
def export(job_id: str) -> Redirect:
    return redirect(url_for(".job", job_id=export_job(job_id).id), 303)


@routes.post("/<job_id>/cancel")
def cancel(job_id: str) -> Redirect:
    """The job's page then shows whether it was cancelled or had finished."""
    jobs().cancel(job_id)
    return redirect(url_for(".job", job_id=job_id), 303)


@routes.post("/<job_id>/delete")
def delete(job_id: str) -> Redirect:
    with suppress(RefusalError):  # a second click finds it gone
        jobs().delete(job_id)
    return redirect(url_for(".all_jobs"), 303)
