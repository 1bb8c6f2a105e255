"""The OpenAPI document in the reader's language."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from augguide.locale import translated

_NOT_OURS = {"", *(status.phrase for status in HTTPStatus), "Default Response"}


def reworded(part: Any, word: Callable[[str], str]) -> Any:
    """With `word` applied to each summary and description."""
    if isinstance(part, list):
        return [reworded(item, word) for item in part]
    if not isinstance(part, dict):
        return part
    ours = {key: part[key] for key in ("summary", "description") if isinstance(part.get(key), str)}
    inner = {key: reworded(value, word) for key, value in part.items()}
    return inner | {key: word(text) for key, text in ours.items() if text not in _NOT_OURS}


def in_locale(document: dict[str, Any]) -> dict[str, Any]:
    """The routes and their fields. The types of the answers are described as in the code, in English."""
    return document | {key: reworded(document[key], translated) for key in ("info", "paths")}
