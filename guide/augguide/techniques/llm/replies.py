"""Replies of a language model, each stored as it arrives so that an interruption loses none."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from hashlib import sha256
from typing import NamedTuple, Protocol

from augguide.cache import cache_folder
from augguide.progress import report

CUT = "the reply was cut off at max_tokens"


class Request(NamedTuple):
    prompt: str
    seed: int
    temperature: float
    max_tokens: int


class Reply(NamedTuple):
    text: str
    fault: str | None = None


class Writer(Protocol):
    engine: str

    def write(self, requests: Sequence[Request]) -> Iterator[dict[Request, Reply]]:
        """The replies, in groups as they are finished."""


def replies(writer: Writer, requests: Sequence[Request]) -> list[Reply]:
    """A reply for each request; only those that no earlier run finished are asked for."""
    keys = {request: sha256(json.dumps([writer.engine, *request]).encode()).hexdigest() for request in requests}
    with closing(sqlite3.connect(cache_folder("llm") / "replies.sqlite", timeout=60)) as store:
        store.execute("CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply TEXT NOT NULL)")
        stored = {
            request: store.execute("SELECT reply FROM replies WHERE key = ?", (key,)).fetchone()
            for request, key in keys.items()
        }
        found = {request: Reply(*json.loads(row[0])) for request, row in stored.items() if row}
        for finished in writer.write([request for request in keys if request not in found]):
            with store:
                store.executemany(
                    "INSERT OR REPLACE INTO replies VALUES (?, ?)",
                    [(keys[request], json.dumps(reply)) for request, reply in finished.items()],
                )
            found |= finished
            report("Asking the model", len(found), len(keys))
    return [found[request] for request in requests]
