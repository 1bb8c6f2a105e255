"""Texts as token ids, and back. What lies between two words is one token, so protected ones stay whole."""

import re
from collections import Counter
from collections.abc import Sequence

from augguide.text.tokens import split_words

END, UNKNOWN = 0, 1
MOST_TOKENS = 32
_CLOSES = re.compile(r"[.,;:!?…)»]+")
_OPENS = ("¿", "¡", "(", "«")


def token_runs(text: str, protect: tuple[str, ...]) -> list[list[str]]:
    """The text's tokens in runs short enough for a generator to learn."""
    tokens = [token for part in split_words(text, protect) if (token := part.strip())]
    return [tokens[start : start + MOST_TOKENS - 1] for start in range(0, len(tokens), MOST_TOKENS - 1)]


def joined(tokens: Sequence[str]) -> str:
    text = ""
    for before, token in zip(["", *tokens], tokens, strict=False):
        attaches = (before.isalpha() and _CLOSES.fullmatch(token)) or (before.endswith(_OPENS) and token.isalpha())
        text += token if attaches or not text else f" {token}"
    return text


class Vocabulary:
    def __init__(self, runs: Sequence[list[str]], size: int) -> None:
        commonest = Counter(token for run in runs for token in run).most_common(size)
        self.tokens = ["", "", *(token for token, _ in commonest)]
        self._ids = {token: number for number, token in enumerate(self.tokens) if token}

    def ids(self, tokens: Sequence[str]) -> list[int]:
        return [self._ids.get(token, UNKNOWN) for token in tokens]

    def padded(self, runs: Sequence[list[str]]) -> list[list[int]]:
        return [self.ids(run) + [END] * (MOST_TOKENS - len(run)) for run in runs]

    def text(self, ids: Sequence[int]) -> str:
        return joined([self.tokens[number] for number in ids if number != END])
