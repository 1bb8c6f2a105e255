"""The Flask application."""

from importlib.metadata import version
from typing import NoReturn

from flask import Response, current_app, request
from flask_openapi.openapi import OpenAPI
from jinja2 import StrictUndefined
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from augguide.locale import say, translatable
from augguide_api.http import advice, guard, jobs
from augguide_api.http.context import API, answer
from augguide_api.http.reference import in_locale
from augguide_api.jobs.queue import Jobs
from augguide_api.pages import corpus, evidence, job_pages, rendering
from augguide_api.problems import UNEXPECTED, Failure, Problem, invalid, problem_of
from augguide_api.settings import MEGABYTE, Settings

_ON_LANGUAGES = translatable(
    "Messages, advice and pictures follow `?lang=` (`en`, `es` or `pt`), or else `Accept-Language`. They are in "
    "English by default. Keys, names and codes are always English."
)


def _refuse_invalid(error: ValidationError) -> NoReturn:
    raise invalid(error)


def _explain(error: Exception) -> Response:
    headers = {}
    if isinstance(error, HTTPException):
        messages = {
            400: say("The request could not be read."),
            404: say("There is no such page. Check the address."),
            405: say("This address does not take the method {method}.", method=request.method),
            413: say("The request is too large. Send less at a time."),
        }
        status = error.code or 500
        problem = Problem(status=status, message=messages.get(status) or error.description or error.name)
        headers = {name: value for name, value in error.get_headers() if name != "Content-Type"}
    elif (problem := problem_of(error)) is UNEXPECTED:
        current_app.logger.exception("A request failed")
    if problem.field == "file" and request.is_json:
        problem = problem.model_copy(update={"field": "rows"})
    is_api = request.path.startswith("/api/")
    response = answer(Failure(error=problem), problem.status) if is_api else rendering.problem_page(problem)
    response.headers.update(headers | ({"Retry-After": "60"} if problem.status == 429 else {}))
    return response


def create_app(settings: Settings) -> OpenAPI:
    app = OpenAPI(
        __name__,
        info={"title": "augguide", "version": version("augguide"), "description": _ON_LANGUAGES},
        security_schemes={"token": {"type": "http", "scheme": "bearer"}},
        openapi_extensions={"security": [{"token": []} if settings.token else {}]},
        validation_error_model=Failure,
        validation_error_callback=_refuse_invalid,
        doc_ui=False,
        static_folder=None,
    )
    app.openapi_version = "3.1.0"
    app.config["MAX_FORM_MEMORY_SIZE"] = settings.max_upload_mb * MEGABYTE  # pasted texts
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    app.extensions |= {"settings": settings, "jobs": Jobs(settings)}
    app.before_request(rendering.choose_locale)
    app.before_request(guard.admit)
    app.after_request(guard.protect)
    app.register_error_handler(Exception, _explain)
    app.register_api(advice.routes)
    app.register_api(jobs.routes)
    for pages in (rendering, corpus, evidence, job_pages):
        app.register_blueprint(pages.routes)
    app.add_url_rule(f"{API}/openapi.json", "openapi", lambda: in_locale(app.api_doc))
    return app
