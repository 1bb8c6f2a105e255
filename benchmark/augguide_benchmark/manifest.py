"""The corpora that a benchmark or a study runs on, as a folder's `manifest.json` lists them."""

from pathlib import Path

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

import augguide
from augguide.corpus import Corpus
from augguide.errors import AugguideError
from augguide.locale import say

MANIFEST = "manifest.json"


class Entry(BaseModel, frozen=True):
    """One corpus: a table with `text` and `label` columns. Corpora of one family share texts."""

    name: str
    file: Path
    family: str
    language: str
    formality: str | None = Field(default=None, alias="register")
    aspects: bool = False
    """Whether it is an aspect file instead. Its sizes then count sentences."""

    @property
    def few_shot_file(self) -> Path:
        """Where its published few-shot splits are, if it has any."""
        return self.file.parent / "fewshot" / self.file.name

    def read(self) -> Corpus:
        columns = {} if self.aspects else {"text": "text", "label": "label"}
        return augguide.read(self.file, text=columns.get("text"), label=columns.get("label"), language=self.language)


def read_manifest(folder: Path) -> dict[str, Entry]:
    """The folder's corpora by name, with their files' full paths."""
    path = folder / MANIFEST
    try:
        entries = TypeAdapter(list[Entry]).validate_json(path.read_bytes())
    except OSError as error:
        raise AugguideError(
            say(
                "Cannot read {path}: {strerror}. Give --corpora a folder with a manifest.",
                path=path,
                strerror=error.strerror,
            )
        ) from error
    except ValidationError as error:
        problem = error.errors()[0]
        raise AugguideError(
            say("{path} is not a corpus manifest: {msg} at {loc}.", path=path, msg=problem["msg"], loc=problem["loc"])
        ) from error
    return {entry.name: entry.model_copy(update={"file": folder.resolve() / entry.file}) for entry in entries}
