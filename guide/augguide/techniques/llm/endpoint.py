"""A chat model behind an OpenAI-compatible endpoint."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event
from typing import Any

import httpx

from augguide.errors import AugguideError
from augguide.techniques.llm.replies import CUT, Reply, Request

KEY_VARIABLE = "AUGGUIDE_LLM_KEY"
_ATTEMPTS = 6
_FIRST_WAIT = 0.5
_LONGEST_WAIT = 120
_KEPT = "Finished replies are kept, and the same command goes on from them."
_FAULTS = {"length": CUT, "content_filter": "the endpoint's content filter stopped the reply"}
# Error codes that concern one text, and so cost one row.
_REFUSALS = {
    "content_filter": _FAULTS["content_filter"],
    "context_length_exceeded": "the request was too long for the model",
}
_REMEDIES = {
    401: f"Put the endpoint's key in {KEY_VARIABLE}.",
    403: f"Check the key in {KEY_VARIABLE}.",
    404: "Check --model, and that --endpoint is the API's base address, which often ends in /v1.",
    429: "Check the account's credit and limits.",
}


class Endpoint:
    def __init__(self, address: str, model: str, *, timeout: float, workers: int) -> None:
        if not _is_plain(address):
            raise AugguideError(
                f"--endpoint takes a plain address such as http://localhost:8000/v1. A key goes in {KEY_VARIABLE}."
            )
        self._url = f"{address.rstrip('/').removesuffix('/chat/completions')}/chat/completions"
        self._model, self._timeout, self._workers = model, timeout, workers
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise AugguideError(f"{KEY_VARIABLE} holds a character that no key has. Set it to the key alone.")
        self._length_field = "max_tokens"
        self._stopping = Event()
        self.engine = f"{model} at {self._url}"

    def write(self, requests: Sequence[Request]) -> Iterator[dict[Request, Reply]]:
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        # With a transport of its own, httpx ignores proxy variables: texts go to the given address alone.
        client = httpx.Client(headers=headers, timeout=self._timeout, transport=httpx.HTTPTransport())
        self._stopping.clear()
        with client, ThreadPoolExecutor(self._workers) as pool:
            asked = {pool.submit(self._ask, client, request): request for request in requests}
            failure = None
            try:
                for future in as_completed(asked):
                    if future.exception():
                        failure = failure or future.exception()
                    elif (reply := future.result()) is not None:
                        yield {asked[future]: reply}
            finally:
                self._stopping.set()
        if failure:
            raise failure

    def _ask(self, client: httpx.Client, request: Request) -> Reply | None:
        """None once another request has failed for good."""
        try:
            return self._ask_patiently(client, request)
        except AugguideError:
            self._stopping.set()
            raise

    def _ask_patiently(self, client: httpx.Client, request: Request) -> Reply | None:
        wait, cause = 0.0, ""
        for attempt in range(_ATTEMPTS):
            if self._stopping.wait(wait):
                return None
            wait = _FIRST_WAIT * 2**attempt * (1 + request.seed % 100 / 400)
            try:
                response = client.post(self._url, json=self._body(request))
            except httpx.RequestError as error:
                cause = (
                    f"no reply in {self._timeout:g} s" if isinstance(error, httpx.TimeoutException) else "no connection"
                )
                continue
            if response.is_success:
                return self._read(response)
            cause = f"status {response.status_code}, {self._detail(response)}"
            if response.status_code == 400 and "max_completion_tokens" in response.text:
                self._length_field = "max_completion_tokens"  # newer OpenAI models refuse the older name
            elif response.status_code == 400 and (codes := [code for code in _REFUSALS if code in response.text]):
                return Reply("", _REFUSALS[codes[0]])
            elif not _is_passing(response) or (wait := max(wait, _asked_wait(response))) > _LONGEST_WAIT:
                remedy = _REMEDIES.get(response.status_code, "Check --endpoint and --model.")
                raise AugguideError(f"{self._url} refused the request: {cause}. {remedy} {_KEPT}")
        raise AugguideError(
            f"{self._url} failed {_ATTEMPTS} times: {cause}. Check that it is up, or raise its timeout with "
            f"--set. {_KEPT}"
        )

    def _body(self, request: Request) -> dict[str, Any]:
        return {
            "model": self._model,
            "messages": [{"role": "user", "content": request.prompt}],
            "temperature": request.temperature,
            "seed": request.seed,
            self._length_field: request.max_tokens,
        }

    def _detail(self, response: httpx.Response) -> str:
        text = response.text.replace(self._key, "[key]") if self._key else response.text
        return " ".join(text.split())[:300] or response.reason_phrase

    def _read(self, response: httpx.Response) -> Reply:
        try:
            choices = response.json()["choices"]
            if not choices:
                return Reply("")
            return Reply(str(choices[0]["message"].get("content") or ""), _FAULTS.get(choices[0].get("finish_reason")))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise AugguideError(
                f"{self._url} did not answer as a chat completions API: {self._detail(response)}. Check --endpoint."
            ) from error


def _is_plain(address: str) -> bool:
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL:
        return False
    return url.scheme in ("http", "https") and bool(url.host) and not url.userinfo and not url.query


def _is_passing(response: httpx.Response) -> bool:
    """Whether trying again may work. An empty account has the status of a rate limit, and does not pass."""
    busy = response.status_code in (408, 409, 429) or response.is_server_error
    return busy and "insufficient_quota" not in response.text


def _asked_wait(response: httpx.Response) -> float:
    for header, units_a_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if (wait := response.headers.get(header, "")).replace(".", "", 1).isdecimal():
            return float(wait) / units_a_second
    return 0
