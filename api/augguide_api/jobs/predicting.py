"""Predicting with finished jobs' models. The last one stays loaded, until its job is deleted."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel

from augguide.files import Upload, stream_texts
from augguide.files.predictions import TOOL_EXTENSIONS
from augguide.files.sinks import json_rows
from augguide.files.source import extension_of
from augguide.locale import say
from augguide.models import Model, load
from augguide.workflows.options import PredictOptions
from augguide_api.jobs.folders import JobFolder, new_id
from augguide_api.problems import RefusalError, blaming

_KEPT_FORMATS = {".tsv", ".xlsx", ".jsonl", ".ndjson", ".parquet", ".xml"}
_WORKBOOKS = {".xls": ".xlsx", ".xlsm": ".xlsx", ".xlsb": ".xlsx", ".ods": ".xlsx"}
_REMEMBERED_TRIES = 100


class Prediction(BaseModel):
    text: str
    predicted: str | None
    confidence: float | None
    """A text of spaces has neither."""


class Predictor:
    def __init__(self, max_rows: int) -> None:
        self._max_rows, self._busy = max_rows, threading.Lock()
        self._loaded: dict[Path, Model] = {}
        self._tries: deque[tuple[Path, str, Prediction]] = deque(maxlen=_REMEMBERED_TRIES)

    @contextmanager
    def _model(self, folder: JobFolder) -> Iterator[Model]:
        """One request at a time, so that the server holds one model at most."""
        with self._busy:
            try:
                if not (model := self._loaded.get(folder.path)):
                    self._loaded.clear()
                    model = self._loaded[folder.path] = load(folder.output)
                yield model
            finally:
                if not folder.record():  # deleted meanwhile
                    self.forget(folder)

    def forget(self, folder: JobFolder) -> None:
        """It does not wait for a prediction to end."""
        self._loaded.pop(folder.path, None)
        self._tries = deque((one for one in list(self._tries) if one[0] != folder.path), _REMEMBERED_TRIES)

    def texts(self, folder: JobFolder, texts: list[str]) -> list[Prediction]:
        with blaming("texts"), self._model(folder) as model:
            return [Prediction.model_validate(row) for row in json_rows(model.predict(texts))]

    def attempt(self, folder: JobFolder, text: str) -> str:
        """A key to the prediction, which a page's address can hold where the text must not go."""
        (prediction,) = self.texts(folder, [text])
        self._tries.append((folder.path, key := new_id(), prediction))
        return key

    def attempted(self, folder: JobFolder, key: str | None) -> Prediction | None:
        return next((found for *whose, found in list(self._tries) if whose == [folder.path, key]), None)

    def file(self, folder: JobFolder, upload: Upload, options: PredictOptions, scratch: Path) -> Upload:
        """The file with its predictions, for a labelling tool or in its own format where that can be written."""
        extension = extension_of(upload.name)
        own = extension if extension in _KEPT_FORMATS else _WORKBOOKS.get(extension, ".csv")
        output = scratch / f"predictions{TOOL_EXTENSIONS[options.tool] if options.tool else own}"
        with blaming("file", *PredictOptions.model_fields), self._model(folder) as model:
            if not model.is_for_aspects:
                self._check_rows(upload, options, model.card.text_column)
            model.predict_file(upload, output, **options.given())
        return Upload(output.name, output.read_bytes())

    def _check_rows(self, upload: Upload, options: PredictOptions, text_column: str | None) -> None:
        rows = 0
        for chunk in stream_texts(upload, text=options.text, sheet=options.sheet, prefer=text_column):
            if (rows := rows + len(chunk.texts)) > self._max_rows:
                raise RefusalError(
                    422,
                    say(
                        "{name} has more than {max_rows:,} rows, the limit. Send it in parts, or download the model "
                        "and use `augguide predict`.",
                        name=upload.name,
                        max_rows=self._max_rows,
                    ),
                    "file",
                )
