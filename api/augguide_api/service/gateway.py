"""Waitress, made to refuse in the API's shape what it refuses before Flask sees a request."""

import socket
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any
from urllib.parse import parse_qs

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.task import ErrorTask
from waitress.utilities import Error

from augguide.locale import speaking
from augguide_api.http.language import wished_locale
from augguide_api.problems import Failure, Problem, problem_of, too_large
from augguide_api.settings import MEGABYTE

# A file of exactly the limit comes with a form around it.
_FORM_BYTES = 20_000


def _in_language_of(request: HTTPRequestParser) -> AbstractContextManager[None]:
    wishes = parse_qs(getattr(request, "query", "")).get("lang", [])  # a broken first line leaves it unset
    return speaking(wished_locale(*wishes, accept_language=request.headers.get("ACCEPT_LANGUAGE")))


class _JsonError(Error):
    def __init__(self, problem: Problem) -> None:
        super().__init__(Failure(error=problem).model_dump_json())
        self.code, self.reason = problem.status, "Refused"

    def to_response(self, ident: str | None = None) -> Any:
        return f"{self.code} {self.reason}", [("Content-Type", "application/json")], self.body.encode()


class _Parser(HTTPRequestParser):
    def received(self, data: bytes) -> int:
        try:
            taken = super().received(data)
        except OSError as error:  # a large body waits in a temporary file
            with _in_language_of(self):
                self.error, self.completed = _JsonError(problem_of(error)), True
            taken = len(data)
        # Otherwise a client that asks first would be told to send what is already refused.
        self.expect_continue = self.expect_continue and not self.error
        return taken


class _Refusal(ErrorTask):
    def execute(self) -> None:
        request: Any = self.request
        with _in_language_of(request):
            if request.error.code == 413:
                request.error = _JsonError(too_large(request.adj.max_request_body_size // MEGABYTE))
            elif not isinstance(request.error, _JsonError):
                request.error = _JsonError(Problem(status=request.error.code, message=f"{request.error.reason}."))
        super().execute()


class _Channel(HTTPChannel):
    parser_class = _Parser
    error_task_class = _Refusal


def gateway(app: Any, listener: socket.socket, max_upload_mb: int) -> Callable[[], None]:
    """What to call to serve until interrupted."""
    server: Any = create_server(
        app, sockets=[listener], ident="augguide", max_request_body_size=max_upload_mb * MEGABYTE + _FORM_BYTES
    )
    server.channel_class = _Channel
    run: Callable[[], None] = server.run
    return run
