"""What the routes share."""

from typing import Any

from flask import Response, current_app
from pydantic import BaseModel

from augguide_api.settings import Settings

API = "/api/v1"


def settings() -> Settings:
    found: Settings = current_app.extensions["settings"]
    return found


def answer(model: BaseModel, status: int = 200) -> Response:
    # Python's encoder escapes half an emoji in a label, where pydantic's would fail.
    content: Any = model.model_dump()
    response: Response = current_app.json.response(content)  # type: ignore[assignment]
    response.status_code = status
    return response
