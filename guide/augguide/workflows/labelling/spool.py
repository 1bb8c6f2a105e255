"""A pool too large for memory: its texts wait on disk, and only a few numbers a row are held."""

import sqlite3
from collections.abc import Sequence

import numpy as np

from augguide.errors import AugguideError
from augguide.locale import say
from augguide.techniques.unlabelled.pool import sampling_key
from augguide.text.emoticons import mood, without_emoticons


class Spool:
    def __init__(self, *, seed: int, use_emoticons: bool) -> None:
        self._seed, self._use_emoticons = seed, use_emoticons
        # With no name, SQLite makes a private temporary file, which even a kill leaves no trace of.
        self._store = sqlite3.connect("")
        self._store.execute("CREATE TABLE texts (text BLOB)")
        self._chunks: list[np.ndarray] = []
        self.rows = np.empty(0, [("key", np.uint64), ("mood", np.int8), ("has_text", bool)])
        """For each row: the sampling key that its duplicates share, and the mood of its emoticons."""

    def add(self, texts: Sequence[str]) -> None:
        moods = [mood(text) if self._use_emoticons else 0 for text in texts]
        texts = [without_emoticons(text) for text in texts] if self._use_emoticons else texts
        facts = [
            (sampling_key(text, self._seed), sign, bool(text.strip())) for text, sign in zip(texts, moods, strict=True)
        ]
        self._chunks.append(np.array(facts, self.rows.dtype))
        try:
            self._store.executemany(
                "INSERT INTO texts VALUES (?)", [(text.encode(errors="replace"),) for text in texts]
            )
        except sqlite3.Error as error:
            raise AugguideError(
                say("Cannot keep the texts in the temporary folder: {error}. Free some space.", error=error)
            ) from error

    def finish(self) -> None:
        self.rows = np.concatenate([self.rows, *self._chunks])
        self._chunks.clear()

    def close(self) -> None:
        self._store.close()

    def texts(self, positions: np.ndarray) -> list[str]:
        query = "SELECT text FROM texts WHERE rowid = ?"
        return [self._store.execute(query, (at + 1,)).fetchone()[0].decode() for at in positions.tolist()]

    def distinct(self, positions: np.ndarray) -> np.ndarray:
        """One of each set of duplicates among `positions`, in an order whose every start is a random sample."""
        _, firsts = np.unique(self.rows["key"][positions], return_index=True)
        return np.asarray(positions[firsts])
