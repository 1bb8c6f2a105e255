"""What the routes share."""

import json

from flask import Response, current_app
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from augguide_api.jobs.queue import Jobs
from augguide_api.settings import Settings

API = "/api/v1"


def settings() -> Settings:
    found: Settings = current_app.extensions["settings"]
    return found


def jobs() -> Jobs:
    found: Jobs = current_app.extensions["jobs"]
    return found


def answer(model: BaseModel, status: int = 200) -> Response:
    # Python's encoder escapes half an emoji in a text, where pydantic's would fail.
    return Response(json.dumps(model.model_dump(), default=to_jsonable_python), status, mimetype="application/json")
