"""The one shape that every error takes."""

import errno
import re
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, PlainSerializer, ValidationError

from augguide import AugguideError
from augguide.locale import current, say, translatable, translated
from augguide.workflows.option_model import OptionError

Model = TypeVar("Model", bound=BaseModel)

OPTION = re.compile(r"`[^`]*`|(?<![\w'-])--([a-z]+(?:-[a-z]+)*)")
"""How the library's messages name an option. In a quoted command, the group is empty."""
_ROW = re.compile(r"\b(?:line|row|línea|fila|linha) (\d{1,3}(?:[,\u202f]?\d{3})*)\b", re.IGNORECASE)
_PYDANTIC_PREFIX = "Value error, "
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Problem(BaseModel):
    status: int = Field(description="The HTTP status.")
    # A message that is kept in English is answered in the language of the request.
    message: Annotated[str, PlainSerializer(translated)] = Field(description="The cause and the remedy.")
    field: str | None = Field(default=None, description="The request's field that is at fault.")
    row: int | None = Field(default=None, description="The line or row that is at fault, from 1.")


class Failure(BaseModel):
    error: Problem


def whole(text: str) -> str:
    """Without halves of characters, which a cut-off emoji leaves and UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()


class RefusalError(Exception):
    def __init__(self, status: int, message: str, field: str | None = None, row: int | None = None) -> None:
        super().__init__(message)
        self.problem = Problem(status=status, message=whole(message), field=field and whole(field), row=row)


FULL_DISK = Problem(
    status=507, message=translatable("The server's disk is full. Delete old jobs or free some space, and try again.")
)
UNEXPECTED = Problem(
    status=500, message=translatable("Something went wrong in augguide. The server's log has the details.")
)


def too_large(megabytes: int) -> Problem:
    message = say(
        "The upload is larger than {megabytes:,} MB, the limit. Send a sample, or compress it with gzip.",
        megabytes=megabytes,
    )
    return Problem(status=413, message=message, field="file")


def _is_full_disk(error: BaseException | None) -> bool:
    while error:
        if getattr(error, "errno", 0) in _NO_ROOM or getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_FULL:
            return True
        if "No space left on device" in str(error):  # libraries in Rust and C++ keep only the words
            return True
        error = error.__cause__ or error.__context__
    return False


def _refusal(error: AugguideError, field: str | None, options: Collection[str] = ()) -> RefusalError:
    if isinstance(error, OptionError):
        return RefusalError(422, str(error), error.field or field)
    named = (name for option in OPTION.findall(str(error)) if (name := option.replace("-", "_")) in options)
    row = _ROW.search(str(error))
    return RefusalError(422, str(error), next(named, field), int(re.sub(r"\D", "", row[1])) if row else None)


@contextmanager
def blaming(field: str | None, *options: str) -> Iterator[None]:
    """The library's errors in the block are about `field`, or about the first of `options` that they name."""
    try:
        yield
    except AugguideError as error:
        raise _refusal(error, field, options) from error


def invalid(error: ValidationError) -> RefusalError:
    first = error.errors()[0]
    field = str(first["loc"][0]) if first["loc"] else None
    if current.get() != "en":  # pydantic's own words are English
        return RefusalError(422, say("{name} is missing, or its value is not valid.", name=field or "JSON"), field)
    return RefusalError(422, f"{field}: {first['msg'].removeprefix(_PYDANTIC_PREFIX).rstrip('.')}.", field)


def validated(model: type[Model], values: Mapping[str, Any]) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise invalid(error) from error


def problem_of(error: BaseException) -> Problem:
    if _is_full_disk(error):
        return FULL_DISK
    if isinstance(error, AugguideError):
        error = _refusal(error, None)
    return error.problem if isinstance(error, RefusalError) else UNEXPECTED
